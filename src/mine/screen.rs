//! The lines that cannot be translations: those in the other corpus's language, and those that stand in both.
//!
//! The two corpora are their own samples of the two languages, so this works for any pair.

use rayon::prelude::*;

use super::corpus::{Distinct, key_hash};
use crate::counts::{Vocabulary, count_words};
use crate::error::Result;
use crate::job::{Job, Note, NoteKind, Pool, Stage};
use crate::storage::Array;
use crate::text::{Texts, counted, lexical_words, row_chunks};

/// The log odds that tell a line's language. A few names that stand in the other corpus give less.
const SURE_ODDS: f64 = 5.0;
/// Corpora whose words give lower log odds on average differ in topic, and not in language.
const LEAST_CONTRAST: f64 = 0.5;

/// Numbers of lines, of both corpora together. Each repeated line counts as that alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    pub blank: usize,
    pub repeated: usize,
    pub in_both: usize,
    /// In the other corpus's language, and not in that corpus.
    pub foreign: usize,
}

impl LeftOut {
    pub fn total(self) -> usize {
        self.blank + self.repeated + self.in_both + self.foreign
    }

    pub fn notes(self) -> Vec<Note> {
        let note = |start: &str, kinds: [(usize, &str, &str); 2]| {
            let present = kinds.into_iter().filter(|&(count, ..)| count > 0);
            let kinds = Vec::from_iter(present.map(|(count, thing, reason)| counted(count, thing) + reason));
            (!kinds.is_empty()).then(|| NoteKind::Skipped.note(format!("{start} {}", kinds.join(", and "))))
        };
        let idle = [(self.blank, "blank line", ""), (self.repeated, "repeated line", "")];
        let untranslated = [
            (self.in_both, "line", " found in both corpora"),
            (self.foreign, "line", " in the other corpus's language"),
        ];
        note("left out", idle).into_iter().chain(note("left out as no translations:", untranslated)).collect()
    }
}

/// Naive Bayes on the two corpora's word counts.
pub struct Languages<'a> {
    words: &'a [Vocabulary; 2],
    totals: [f64; 2],
    /// For each side, the mean of `odds` over its text.
    contrasts: [f64; 2],
}

impl<'a> Languages<'a> {
    pub fn new(words: &'a [Vocabulary; 2]) -> Self {
        let totals = words.each_ref().map(|side| side.total().max(1) as f64);
        let mut languages = Self { words, totals, contrasts: [0.0; 2] };
        languages.contrasts = [0, 1].map(|side| {
            // Whole numbers add up alike in any order of the words.
            const UNITS: f64 = 1024.0;
            let of_words = words[side].words().map(|word| {
                let elsewhere = words[1 - side].id(word.folded()).map_or(0, |id| words[1 - side].word(id).frequency());
                (UNITS * word.frequency() as f64 * languages.odds(side, word.frequency(), elsewhere)) as i64
            });
            of_words.sum::<i64>() as f64 / UNITS / totals[side]
        });
        languages
    }

    /// The log odds that a word is of its own corpus's language. Its occurrence does not vouch for itself.
    fn odds(&self, side: usize, count: u64, count_elsewhere: u64) -> f64 {
        let unseen = 0.5 / self.totals[0].min(self.totals[1]);
        let own = count.saturating_sub(1) as f64 / self.totals[side];
        let other = count_elsewhere as f64 / self.totals[1 - side];
        ((own + unseen) / (other + unseen)).ln()
    }

    /// Whether a line of this side stays. One that stands in both corpora stays where it is surely at home.
    pub fn keeps(&self, line: &str, side: usize, is_in_both: bool) -> bool {
        if self.contrasts[side] < LEAST_CONTRAST {
            return !is_in_both;
        }
        let words = lexical_words(line);
        let mut odds = 0.0;
        for word in &words {
            let count = |side: usize| self.words[side].find(word.of(line)).map_or(0, |word| word.frequency());
            odds += self.odds(side, count(side), count(1 - side).saturating_sub(is_in_both.into()));
        }
        // A long line must also look about as foreign as the other corpus's own lines do.
        let foreign_odds = SURE_ODDS.max(words.len() as f64 * self.contrasts[1 - side] / 3.0);
        if is_in_both { odds > SURE_ODDS } else { odds >= -foreign_odds }
    }
}

/// For each row, whether the other side has the same sentence.
fn find_shared(sides: &[Distinct; 2], pool: &Pool, job: &Job) -> Result<[Array<bool>; 2]> {
    let (sources, targets) = (sides[0].count(), sides[1].count());
    let memory = job.memory();
    pool.watch(job, |stop| {
        // 88 bits of hash over the place among the rows of both sides.
        const PLACE_BITS: u32 = 40;
        let mut hashed = Array::filled(0, sources + targets, memory)?;
        hashed.par_iter_mut().enumerate().try_for_each(|(place, hashed)| {
            let text = if place < sources { sides[0].get(place) } else { sides[1].get(place - sources) };
            *hashed = key_hash(text) << PLACE_BITS | place as u128;
            stop.check()
        })?;
        hashed.par_sort_unstable();
        let mut shared = [Array::filled(false, sources, memory)?, Array::filled(false, targets, memory)?];
        for same in hashed.array_windows().filter(|[one, next]| one >> PLACE_BITS == next >> PLACE_BITS) {
            let [source, target] = same.map(|hashed| (hashed % (1 << PLACE_BITS)) as usize);
            shared[0][source] = true;
            shared[1][target - sources] = true;
        }
        Ok(shared)
    })
}

/// Two corpora as mining and retrieval see them.
pub struct Screened<'a> {
    pub sides: [Distinct<'a>; 2],
    pub left_out: LeftOut,
    /// Of the rows that stayed, where those have been counted already.
    words: Option<[Vocabulary; 2]>,
}

impl<'a> Screened<'a> {
    /// With `may_be_one_corpus`, nothing is left out where one side has only lines of the other. The caller then means
    /// to match a corpus with itself, or the lines are only labels.
    pub fn of(lines: [&'a dyn Texts; 2], may_be_one_corpus: bool, pool: &Pool, job: &Job) -> Result<Self> {
        let mut sides = Distinct::of_both(lines, pool, job)?;
        let shared = find_shared(&sides, pool, job)?;
        let [source, target] = sides.each_ref().map(Distinct::blank_and_repeated);
        let mut left_out =
            LeftOut { blank: source[0] + target[0], repeated: source[1] + target[1], ..LeftOut::default() };
        if may_be_one_corpus && shared.iter().any(|side| side.iter().all(|&shared| shared)) {
            return Ok(Self { sides, left_out, words: None });
        }
        job.begin(Stage::Count, 0)?;
        let words = count_both(&sides, pool, job)?;
        let languages = Languages::new(&words);
        left_out.in_both = shared[0].iter().filter(|&&shared| shared).count();
        for (side, (rows, shared)) in sides.iter_mut().zip(&shared).enumerate() {
            let mut stays = Array::new(job.memory());
            pool.run(
                job,
                row_chunks(rows),
                |chunk, _| Ok(Vec::from_iter(chunk.map(|row| languages.keeps(rows.get(row), side, shared[row])))),
                |verdicts| stays.extend_from_slice(&verdicts),
            )?;
            left_out.foreign += stays.iter().zip(shared.iter()).filter(|&(stays, shared)| !stays && !shared).count();
            rows.retain(&stays)?;
        }
        Ok(Self { sides, left_out, words: (left_out.in_both + left_out.foreign == 0).then_some(words) })
    }

    /// The words of the rows that stayed.
    pub fn take_words(&mut self, pool: &Pool, job: &Job) -> Result<[Vocabulary; 2]> {
        self.words.take().map_or_else(|| count_both(&self.sides, pool, job), Ok)
    }
}

fn count_both([source, target]: &[Distinct; 2], pool: &Pool, job: &Job) -> Result<[Vocabulary; 2]> {
    Ok([count_words(source, pool, job)?, count_words(target, pool, job)?])
}
