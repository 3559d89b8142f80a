//! Terms of several words: spans that the links pair off, and that behave as units.
//!
//! A span is a unit if the other language has one word for it, or else if its words keep each other's company and it is
//! not always part of something longer.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Aligned, Entry, Example, Features, examples};
use crate::error::Result;
use crate::job::Stop;
use crate::storage::{Array, Key};
use crate::text::{Span, is_hyphen, is_lexical, spelling};

pub const MOST_WORDS: usize = 8;
/// The share of a term's occurrences that its translation must have, as the Dice coefficient of the two.
const LEAST_AGREEMENT: f32 = 0.3;
/// The share of its rarest word's occurrences that a term must have.
const LEAST_COHESION: f32 = 0.2;
/// The memory in which the two spans of a recurring term are counted.
const TERM_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Content,
    /// May stand inside a term, but not at its edge.
    Function,
    Hyphen,
    /// Punctuation and numbers, which end a term.
    Break,
}

/// With no list for the language: function words are frequent, and are either very short or hardly ever end a clause.
fn roles(bitext: &Aligned, side: usize) -> Result<Array<Role>> {
    let words = Array::collect(bitext.corpus.vocabularies[side].words(), &bitext.memory)?;
    let is_word = Array::collect(words.iter().map(|word| is_lexical(word.folded())), &bitext.memory)?;
    let mut clause_ends = Array::filled(0u64, words.len(), &bitext.memory)?;
    for ids in (0..bitext.corpus.len()).map(|pair| bitext.corpus.pair(pair)[side]) {
        let ends_clause =
            |next: &u32| [".", ",", ":", ";", "!", "?", "。", "，", "।", "،"].contains(&words[*next as usize].folded());
        (0..ids.len())
            .filter(|&place| ids.get(place + 1).is_none_or(ends_clause))
            .for_each(|place| clause_ends[ids[place] as usize] += 1);
    }
    let total = words.iter().map(|word| word.frequency()).sum::<u64>() as f32;
    let usual_ending = (0..words.len()).filter(|&id| is_word[id]).map(|id| clause_ends[id]).sum::<u64>() as f32 / total;
    let role = |id: usize| {
        let (folded, count) = (words[id].folded(), words[id].frequency() as f32);
        let (share, ending) = (count / total, clause_ends[id] as f32 / count / usual_ending);
        let is_name = words[id].commonest_spelling().starts_with(char::is_uppercase) && folded.len() > 1;
        let is_function = !is_name
            && count >= 10.0
            && folded.chars().count() <= 6
            && share > 0.0005
            && (ending < 0.35 || share > 0.002 && folded.len() <= 3);
        match folded {
            _ if is_hyphen(folded) => Role::Hyphen,
            _ if !is_word[id] => Role::Break,
            _ if is_function => Role::Function,
            _ => Role::Content,
        }
    };
    Array::collect((0..words.len()).map(role), &bitext.memory)
}

struct Occurrence {
    pair: usize,
    words: [Range<usize>; 2],
}

/// An occurrence under the hash of its words, as it is sorted. A sentence's length fits 16 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Filed {
    term: Key,
    pair: usize,
    words: [[u16; 2]; 2],
}

impl Filed {
    fn occurrence(&self) -> Occurrence {
        Occurrence { pair: self.pair, words: self.words.map(|[start, end]| start.into()..end.into()) }
    }
}

struct Finder<'a> {
    bitext: &'a Aligned,
    roles: [Array<Role>; 2],
    most_words: usize,
}

impl<'a> Finder<'a> {
    fn ids(&self, Occurrence { pair, words }: &Occurrence) -> [&'a [u32]; 2] {
        [0, 1].map(|side| &self.bitext.corpus.pair(*pair)[side][words[side].clone()])
    }

    fn spans(&self, Occurrence { pair, words }: &Occurrence) -> [Span; 2] {
        let all = self.bitext.written.words(*pair);
        [0, 1].map(|side| Span { start: all[side][words[side].start].start, end: all[side][words[side].end - 1].end })
    }

    /// The spans whose content words are all linked, and only to each other's.
    fn occurrences(&self, pair: usize) -> Vec<Occurrence> {
        let (ids, words) = (self.bitext.corpus.pair(pair), self.bitext.written.words(pair));
        let role = |side: usize, place: usize| match self.roles[side][ids[side][place] as usize] {
            Role::Hyphen if place == 0 || words[side][place - 1].end != words[side][place].start => Role::Break,
            role => role,
        };
        let mut reach = ids.map(|side| vec![None::<Range<usize>>; side.len()]);
        for link in self
            .bitext
            .links
            .get(pair)
            .iter()
            .filter(|link| (0..2).all(|side| role(side, link.end(side)) == Role::Content))
        {
            for (side, reach) in reach.iter_mut().enumerate() {
                let (held, partner) = (&mut reach[link.end(side)], link.end(1 - side));
                *held = Some(
                    held.as_ref()
                        .map_or(partner..partner + 1, |held| held.start.min(partner)..held.end.max(partner + 1)),
                );
            }
        }
        let partners = |side: usize, span: &Range<usize>| {
            let length = span.clone().take(2 * MOST_WORDS).filter(|&place| role(side, place) != Role::Hyphen).count();
            let cuts_a_word = [span.start.wrapping_sub(1), span.end]
                .iter()
                .any(|&place| place < ids[side].len() && role(side, place) == Role::Hyphen);
            let fits =
                length <= self.most_words && !cuts_a_word && span.clone().all(|place| role(side, place) != Role::Break);
            let mut content = span
                .clone()
                .filter(|&place| role(side, place) == Role::Content)
                .map(|place| reach[side][place].clone());
            let first = content.next().flatten().filter(|_| fits)?;
            content.try_fold(first, |all, one| one.map(|one| all.start.min(one.start)..all.end.max(one.end)))
        };
        let linked =
            |from: usize| (from..ids[0].len()).take(2 * self.most_words).filter(|&place| reach[0][place].is_some());
        let starts = (0..ids[0].len()).filter(|&place| reach[0][place].is_some());
        let closed = |source: Range<usize>| {
            let target = partners(0, &source).filter(|target| source.len() + target.len() > 2)?;
            (partners(1, &target)? == source).then_some(Occurrence { pair, words: [source, target] })
        };
        starts.flat_map(|start| linked(start).map(move |last| start..last + 1)).filter_map(closed).collect()
    }

    /// How often each of the spans occurs on its side, linked or not.
    fn frequencies(
        &self,
        side: usize,
        spans: impl Iterator<Item = &'a [u32]>,
        stop: &Stop,
    ) -> Result<HashMap<&'a [u32], u64>> {
        let mut counts: HashMap<&[u32], u64> = spans.map(|ids| (ids, 0)).collect();
        for ids in (0..self.bitext.corpus.len()).map(|pair| self.bitext.corpus.pair(pair)[side]) {
            stop.check()?;
            for span in (1..2 * self.most_words).flat_map(|length| ids.windows(length)) {
                counts.get_mut(span).into_iter().for_each(|count| *count += 1);
            }
        }
        Ok(counts)
    }

    fn is_unit(&self, side: usize, frequency: u64, found: &[Occurrence]) -> bool {
        let is_content = |id: &&u32| self.roles[side][**id as usize] == Role::Content;
        let words = self.ids(&found[0])[side].iter().filter(is_content);
        let rarest = words.map(|&id| self.bitext.corpus.vocabularies[side].word(id).frequency()).min().unwrap_or(0);
        let is_always_beside = |place: fn(&Range<usize>) -> usize| {
            let neighbour = |one: &Occurrence| {
                self.bitext.corpus.pair(one.pair)[side].get(place(&one.words[side])).filter(is_content)
            };
            neighbour(&found[0]).is_some_and(|first| found.iter().all(|one| neighbour(one) == Some(first)))
        };
        frequency as f32 >= LEAST_COHESION * rarest as f32
            && !is_always_beside(|span| span.start.wrapping_sub(1))
            && !is_always_beside(|span| span.end)
    }

    fn commonest_spelling(&self, side: usize, found: &[Occurrence]) -> String {
        if let [id] = self.ids(&found[0])[side] {
            return self.bitext.corpus.vocabularies[side].word(*id).commonest_spelling().into();
        }
        let mut counts = BTreeMap::<String, usize>::new();
        for one in found {
            let written = self.spans(one)[side].of(self.bitext.written.texts(one.pair)[side]);
            *counts.entry(spelling(&Vec::from_iter(written.split_whitespace()).join(" ")).into()).or_default() += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default().0
    }

    fn entry(&self, found: &[Occurrence], frequencies: [u64; 2], most_examples: usize) -> Option<Entry> {
        let sentences: HashSet<&[u32]> = found.iter().map(|one| self.bitext.corpus.pair(one.pair)[0]).collect();
        let is_one_word = |ids: &[u32], side: usize| {
            ids.iter().skip(1).step_by(2).all(|&id| self.roles[side][id as usize] == Role::Hyphen)
        };
        let has_one_word = self.ids(&found[0]).into_iter().zip(0..).any(|(ids, side)| is_one_word(ids, side));
        let is_unit =
            has_one_word || sentences.len() >= 3 && (0..2).all(|side| self.is_unit(side, frequencies[side], found));
        let agreement = 2.0 * found.len() as f32 / (frequencies[0] + frequencies[1]) as f32;
        (sentences.len() >= 2 && is_unit && agreement >= LEAST_AGREEMENT).then(|| {
            let (count, mut shown) = (found.len() as u64, Vec::new());
            found.iter().for_each(|one| {
                examples::offer(
                    &mut shown,
                    Example { pair: one.pair, spans: self.spans(one) },
                    most_examples,
                    self.bitext,
                )
            });
            Entry {
                source: self.commonest_spelling(0, found),
                target: self.commonest_spelling(1, found),
                score: agreement.sqrt() * sentences.len() as f32 / (sentences.len() as f32 + 0.5),
                count,
                features: Features { frequencies, one_to_one: count, together: count, ..Features::default() },
                examples: shown,
            }
        })
    }
}

pub fn find(bitext: &Aligned, most_words: usize, most_examples: usize, stop: &Stop) -> Result<Vec<Entry>> {
    let finder = Finder { bitext, roles: [roles(bitext, 0)?, roles(bitext, 1)?], most_words };
    let mut filed = Array::new(&bitext.memory);
    for pair in 0..bitext.corpus.len() {
        stop.check()?;
        filed.extend(finder.occurrences(pair).into_iter().map(|found| Filed {
            term: finder.ids(&found).into_iter().fold(Key::default(), Key::and_values),
            pair,
            words: found.words.map(|words| [words.start as u16, words.end as u16]),
        }))?;
    }
    filed.par_sort_unstable();
    let recurring = || filed.chunk_by(|a, b| a.term == b.term).filter(|same| same.len() > 1);
    bitext.memory.charge(recurring().count() * TERM_BYTES, "finding terms")?;
    let [sources, targets] = [0, 1]
        .map(|side| finder.frequencies(side, recurring().map(|same| finder.ids(&same[0].occurrence())[side]), stop));
    let (sources, targets, mut entries) = (sources?, targets?, Vec::new());
    for found in recurring().map(|same| Vec::from_iter(same.iter().map(Filed::occurrence))) {
        let [source, target] = finder.ids(&found[0]);
        if let Some(entry) = finder.entry(&found, [sources[source], targets[target]], most_examples) {
            bitext.memory.charge_more(2 * Entry::BYTES, "finding terms").and(stop.check())?;
            entries.push(entry);
        }
    }
    entries.sort_by(|a, b| (&a.source, &a.target).cmp(&(&b.source, &b.target)));
    Ok(entries)
}
