//! What readers leave out, counted by its reason.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::job::{Note, NoteKind};
use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Malformed,
    EmptySide,
    Copy,
    BlankRow,
    BlankEnd,
    Title,
    Header,
    /// Nothing is left out, but the user may have meant it to be.
    PossibleHeader,
    Untranslated,
    NotToTranslate,
    Fuzzy,
    Obsolete,
    ZeroForm,
    OtherLanguages,
    Alternative,
    OnlyCode,
    BrokenWord,
}

impl Skip {
    fn note(self, count: usize, first: &str) -> String {
        let (thing, reason) = match self {
            Self::Malformed => {
                return format!("passed over {}; the first is {first}", counted(count, "malformed line"));
            }
            Self::Header => return format!("{first}: read as a header"),
            Self::PossibleHeader => {
                return format!("{first}: read as data, but could be a header; a header needs source and target");
            }
            Self::EmptySide => ("pair", "with an empty side"),
            Self::Copy => ("pair", "whose target copies the source"),
            Self::BlankRow => ("row", "with no text"),
            Self::BlankEnd => ("blank line", "past the end of the other file"),
            Self::Title => ("row", "above the table"),
            Self::Untranslated => ("unit", "with no translation yet"),
            Self::NotToTranslate => ("unit", "marked translate=\"no\""),
            Self::Fuzzy => ("message", "marked fuzzy"),
            Self::Obsolete => ("message", "marked obsolete"),
            Self::ZeroForm => ("plural form", "for zero alone"),
            Self::OtherLanguages => ("unit", "without both languages"),
            Self::Alternative => ("further translation", "of the same unit"),
            Self::OnlyCode => ("unit", "with only codes and placeholders on a side"),
            Self::BrokenWord => ("word", "with invalid UTF-8"),
        };
        format!("left out {} {reason}; the first is at {first}", counted(count, thing))
    }
}

#[derive(Debug)]
struct Tally {
    skip: Skip,
    count: usize,
    first: String,
}

#[derive(Debug, Default)]
pub struct Skipped(Mutex<Vec<Tally>>);

impl Skipped {
    fn tallies(&self) -> MutexGuard<'_, Vec<Tally>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, skip: Skip, place: impl Display) {
        let mut tallies = self.tallies();
        // A file has one of these at most, and each file's is named.
        let is_named_each_time = matches!(skip, Skip::Header | Skip::PossibleHeader);
        match tallies.iter_mut().find(|tally| tally.skip == skip && !is_named_each_time) {
            Some(tally) => tally.count += 1,
            None => tallies.push(Tally { skip, count: 1, first: place.to_string() }),
        }
    }

    pub fn count(&self, skip: Skip) -> usize {
        self.tallies().iter().filter(|tally| tally.skip == skip).map(|tally| tally.count).sum()
    }

    /// Of lines, rows and units, for any reason.
    pub fn total(&self) -> usize {
        self.tallies().iter().filter(|tally| tally.skip != Skip::PossibleHeader).map(|tally| tally.count).sum()
    }

    /// A line for each reason. Counting then starts again.
    pub fn take_notes(&self) -> Vec<Note> {
        self.tallies()
            .drain(..)
            .map(|tally| NoteKind::Skipped.note(tally.skip.note(tally.count, &tally.first)))
            .collect()
    }
}
