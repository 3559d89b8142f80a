//! Terms of several words: spans that the links pair off, and that behave as units.
//!
//! A span is a unit if the other language has one word for it, or else if its words keep each other's company and it is
//! not always part of something longer.

mod frequencies;
mod roles;
mod spans;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;
use frequencies::Frequencies;
use rayon::prelude::*;
pub(crate) use roles::{Role, roles};
use spans::SpanFinder;

use super::{Aligned, Entry, Features, examples};
use crate::error::Result;
use crate::job::{Stop, ranges};
use crate::storage::{Array, Key};
use crate::text::{Span, spelling};

pub const MOST_WORDS: usize = 8;
/// The share of a term's occurrences that its translation must have, as the Dice coefficient of the two.
const LEAST_AGREEMENT: f32 = 0.3;
/// The share of its rarest word's occurrences that a term must have.
const LEAST_COHESION: f32 = 0.2;
/// The memory in which the two spans of a recurring term are counted.
const TERM_BYTES: usize = 128;
const PAIRS_PER_TASK: usize = 256;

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

    fn occurrences(&self, pairs: Range<usize>) -> Vec<Filed> {
        let (mut finder, mut filed) = (SpanFinder::default(), Vec::new());
        for pair in pairs {
            finder.find(self.bitext, [&self.roles[0], &self.roles[1]], pair, self.most_words, |words| {
                let found = Occurrence { pair, words };
                let term = self.ids(&found).into_iter().fold(Key::default(), Key::and_values);
                filed.push(Filed {
                    term,
                    pair,
                    words: found.words.map(|words| [words.start as u16, words.end as u16]),
                });
            });
        }
        filed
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
        let written = |one: &Occurrence| self.spans(one)[side].of(self.bitext.written.texts(one.pair)[side]);
        let (mut forms, mut counts) = (Vec::from_iter(found.iter().map(written)), BTreeMap::<String, usize>::new());
        forms.sort_unstable();
        for same in forms.chunk_by(|a, b| a == b) {
            let spelled = spelling(&Vec::from_iter(same[0].split_whitespace()).join(" ")).into();
            *counts.entry(spelled).or_default() += same.len();
        }
        counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default().0
    }

    fn entry(&self, filed: &[Filed], counted: &[Frequencies; 2], most_examples: usize) -> Option<Entry> {
        let ids = self.ids(&filed[0].occurrence());
        let frequencies = [0, 1].map(|side| counted[side].of(ids[side]));
        let agreement = 2.0 * filed.len() as f32 / (frequencies[0] + frequencies[1]) as f32;
        if agreement < LEAST_AGREEMENT {
            return None;
        }
        let found = &Vec::from_iter(filed.iter().map(Filed::occurrence));
        let is_one_word = |ids: &[u32], side: usize| {
            ids.iter().skip(1).step_by(2).all(|&id| self.roles[side][id as usize] == Role::Hyphen)
        };
        let has_one_word = ids.into_iter().zip(0..).any(|(ids, side)| is_one_word(ids, side));
        if !has_one_word && !(0..2).all(|side| self.is_unit(side, frequencies[side], found)) {
            return None;
        }
        let sentences: HashSet<&[u32]> = found.iter().map(|one| self.bitext.corpus.pair(one.pair)[0]).collect();
        (sentences.len() >= if has_one_word { 2 } else { 3 }).then(|| {
            let (count, mut shown) = (found.len() as u64, Vec::new());
            for one in found.iter().filter(|_| most_examples > 0) {
                examples::offer(&mut shown, one.pair, || self.spans(one), most_examples, self.bitext);
            }
            Entry {
                source: self.commonest_spelling(0, found),
                target: self.commonest_spelling(1, found),
                score: agreement.sqrt() * sentences.len() as f32 / (sentences.len() as f32 + 0.5),
                count,
                features: Features { frequencies, one_to_one: count, together: count, ..Features::default() },
                examples: shown,
                details: None,
            }
        })
    }
}

/// Runs on the current thread pool.
pub fn find(bitext: &Aligned, most_words: usize, most_examples: usize, stop: &Stop) -> Result<Vec<Entry>> {
    let (sources, targets) = rayon::join(|| roles(bitext, 0), || roles(bitext, 1));
    let (finder, mut filed) = (Finder { bitext, roles: [sources?, targets?], most_words }, Array::new(&bitext.memory));
    // A few tasks for each thread at a time, since all their results are on the heap.
    for pairs in ranges(0..bitext.corpus.len(), 8 * PAIRS_PER_TASK * rayon::current_num_threads()) {
        stop.check()?;
        let tasks = Vec::from_iter(ranges(pairs, PAIRS_PER_TASK)).into_par_iter();
        let found: Vec<Vec<Filed>> = tasks.map(|pairs| finder.occurrences(pairs)).collect();
        found.iter().try_for_each(|found| filed.extend_from_slice(found))?;
    }
    filed.par_sort_unstable();
    let is_same = |a: &Filed, b: &Filed| a.term == b.term;
    let recurring = || filed.chunk_by(is_same).filter(|same| same.len() > 1);
    bitext.memory.charge(recurring().count() * TERM_BYTES, "finding terms")?;
    let count = |side: usize| {
        Frequencies::count(bitext, side, recurring().map(|same| finder.ids(&same[0].occurrence())[side]), stop)
    };
    let (sources, targets) = rayon::join(|| count(0), || count(1));
    let counted = [sources?, targets?];
    let entry = |same: &[Filed]| {
        stop.check()?;
        let entry = finder.entry(same, &counted, most_examples);
        entry.map(|entry| bitext.memory.charge_more(2 * Entry::BYTES, "finding terms").map(|()| entry)).transpose()
    };
    let recurring = filed.par_chunk_by(is_same).filter(|same| same.len() > 1);
    let mut entries: Vec<Entry> = recurring.filter_map(|same| entry(same).transpose()).collect::<Result<_>>()?;
    entries.par_sort_by(|a, b| (&a.source, &a.target).cmp(&(&b.source, &b.target)));
    Ok(entries)
}
