//! From the units of a translation memory or catalogue, in any number of languages, to sentence pairs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::lines::TextFile;
use super::segment::{Original, SegmentPair, SegmentPairs};
use super::skipped::Skip;
use crate::error::{Error, Result};
use crate::text::language::{is_same_language, is_same_tag};

/// The languages that a reader has settled on.
pub type Languages = Arc<OnceLock<[Option<String>; 2]>>;

/// Only this many are named in a message.
const MOST_LANGUAGES: usize = 200;

pub struct Unit {
    pub line: usize,
    /// Its bytes in an XML file.
    pub extent: Range<usize>,
    pub id: String,
    /// The file's source language comes first.
    pub variants: Vec<Original>,
}

pub trait UnitReader {
    fn next_unit(&mut self) -> Result<Option<Unit>>;
}

/// The places of the source and the target among `present`. A side that is not `wanted` takes the first place that is
/// left, and a place without a language can stand for any.
pub fn places(present: &[&str], wanted: &[Option<String>; 2]) -> [Option<usize>; 2] {
    type Fits = fn(Option<&str>, &str) -> bool;
    let rules: [Fits; 3] = [
        |wanted, present| wanted.is_some_and(|wanted| is_same_tag(wanted, present)),
        |wanted, present| wanted.is_some_and(|wanted| is_same_language(wanted, present)),
        |wanted, present| wanted.is_none() || present.is_empty(),
    ];
    let mut places = [None; 2];
    for (fits, side) in rules.into_iter().flat_map(|rule| [(rule, 0), (rule, 1)]) {
        let is_free_and_fits =
            |&place: &usize| places[1 - side] != Some(place) && fits(wanted[side].as_deref(), present[place]);
        places[side] = places[side].or((0..present.len()).find(is_free_and_fits));
    }
    places
}

pub fn too_many_languages<'a>(present: impl IntoIterator<Item = &'a str>) -> Error {
    let present = Vec::from_iter(present).join(", ");
    Error::input(format!("the file has the languages {present}; name two with `source_language` and `target_language`"))
}

struct Picker {
    chosen: Languages,
    seen: BTreeSet<String>,
    file: TextFile,
}

impl Picker {
    fn pick(&mut self, Unit { line, extent, id, mut variants }: Unit) -> Result<Option<SegmentPair>> {
        let asked = &self.file.reading.languages;
        let present: Vec<&str> = variants.iter().map(|variant| &*variant.language).collect();
        for &language in present.iter().filter(|language| !language.is_empty()) {
            if self.seen.len() < MOST_LANGUAGES && !self.seen.contains(language) {
                self.seen.insert(language.into());
            }
        }
        let places = places(&present, self.chosen.get().unwrap_or(asked));
        let is_taken = |language: &&str| places.iter().flatten().any(|&place| is_same_tag(present[place], language));
        let is_settled = self.chosen.get().is_some() || !places.contains(&None);
        if is_settled && asked.contains(&None) && !present.iter().all(is_taken) {
            return Err(too_many_languages(self.seen.iter().map(String::as_str)));
        }
        let [Some(source), Some(target)] = places else {
            self.file.skip_at(line, Skip::OtherLanguages);
            return Ok(None);
        };
        (2..present.iter().filter(|language| is_taken(language)).count())
            .for_each(|_| self.file.skip_at(line, Skip::Alternative));
        let named = |place: usize| Some(present[place].to_string()).filter(|language| !language.is_empty());
        self.chosen.get_or_init(|| [asked[0].clone().or(named(source)), asked[1].clone().or(named(target))]);
        let originals = [source, target].map(|place| std::mem::take(&mut variants[place]));
        let is_blank = originals.iter().any(Original::is_blank);
        let pair = SegmentPair { line: Some(line), extent, ..SegmentPair::of(id, originals) };
        let skip = match why_untranslated(pair.texts.each_ref().map(String::as_str)) {
            None => return Ok(Some(pair)),
            _ if self.file.reading.keeps_all => return Ok(Some(pair)),
            Some(Skip::EmptySide) if is_blank => Skip::Untranslated,
            Some(Skip::EmptySide) => Skip::OnlyCode,
            Some(other) => other,
        };
        self.file.skip_at(line, skip);
        Ok(None)
    }
}

/// A target that copies its source is how many tools fill in what is not translated yet.
pub fn why_untranslated(texts: [&str; 2]) -> Option<Skip> {
    match texts.map(str::trim) {
        ["", _] | [_, ""] => Some(Skip::EmptySide),
        [source, target] => (source == target).then_some(Skip::Copy),
    }
}

pub fn pairs(mut reader: impl UnitReader + 'static, file: &TextFile, chosen: Languages) -> SegmentPairs {
    let mut picker = Picker { chosen, seen: BTreeSet::new(), file: file.clone() };
    let (name, mut has_given) = (file.name(), false);
    let mut next = move || {
        while let Some(unit) = reader.next_unit()? {
            let line = unit.line;
            if let Some(pair) = picker.pick(unit).map_err(|error| error.at(format_args!("{name}:{line}")))? {
                has_given = true;
                return Ok(Some(pair));
            }
        }
        if std::mem::replace(&mut has_given, true) {
            return Ok(None);
        }
        let seen = Vec::from_iter(picker.seen.iter().cloned()).join(", ");
        Err(Error::input(match picker.file.reading.languages.iter().any(Option::is_some) && !seen.is_empty() {
            true => format!("no translated units in the languages asked for; the file has {seen}"),
            false => "no translated units".into(),
        })
        .at(&name))
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}
