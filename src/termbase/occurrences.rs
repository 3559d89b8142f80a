//! The places where a term could stand in the source, each with its translation there.

use std::ops::Range;

use rayon::prelude::*;

use super::Text;
use super::side::{Role, Word};
use crate::error::Result;
use crate::job::{Stop, ranges};
use crate::storage::{Array, Memory};
use crate::text::grammar::is_unspaced;
use crate::text::{Span, is_hyphen};

const PAIRS_PER_TASK: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    /// Of the source's and the target's words. The second is zero if the words have no translation of their own here.
    pub keys: [u64; 2],
    pub pair: usize,
    /// A sentence's length fits 16 bits.
    bounds: [[u16; 2]; 2],
}

impl Occurrence {
    pub fn words(&self, side: usize) -> Range<usize> {
        self.bounds[side][0].into()..self.bounds[side][1].into()
    }
}

impl Text<'_> {
    pub fn sentence(&self, found: &Occurrence, side: usize) -> &[u32] {
        self.bitext.corpus.pair(found.pair)[side]
    }

    pub fn ids(&self, found: &Occurrence, side: usize) -> &[u32] {
        &self.sentence(found, side)[found.words(side)]
    }

    pub fn folded(&self, id: u32, side: usize) -> &str {
        self.bitext.corpus.vocabularies[side].word(id).folded()
    }

    pub fn span(&self, found: &Occurrence, side: usize) -> Span {
        let spans = &self.bitext.written.words(found.pair)[side][found.words(side)];
        Span { start: spans[0].start, end: spans[spans.len() - 1].end }
    }

    pub fn written(&self, found: &Occurrence, side: usize) -> &str {
        self.span(found, side).of(self.bitext.written.texts(found.pair)[side])
    }
}

struct Finder<'a> {
    text: &'a Text<'a>,
    pair: usize,
    words: [Vec<Word>; 2],
    /// Each word's partners.
    links: [Vec<Vec<usize>>; 2],
}

impl<'a> Finder<'a> {
    fn new(text: &'a Text<'a>, pair: usize) -> Self {
        let ids = text.bitext.corpus.pair(pair);
        let words = [0, 1].map(|side| Vec::from_iter(ids[side].iter().map(|&id| *text.sides[side].word(id))));
        let mut links = ids.map(|ids| vec![Vec::new(); ids.len()]);
        for link in text.bitext.links.get(pair) {
            (0..2).for_each(|side| links[side][link.end(side)].push(link.end(1 - side)));
        }
        Self { text, pair, words, links }
    }

    /// What stands between a word and the one before it, placeholders included.
    fn gap_before(&self, side: usize, word: usize) -> &str {
        let written = &self.text.bitext.written;
        let [before, own] =
            [word - 1, word].map(|word| written.shown_span(self.pair, side, written.words(self.pair)[side][word]));
        written.shown(self.pair)[side].get(before.end as usize..own.start as usize).unwrap_or("?")
    }

    /// Whether a hyphen stands for the rest of the word before this place, as in `Such- und Filterregeln`.
    fn is_cut_short(&self, side: usize, next: usize) -> bool {
        let id = self.text.bitext.corpus.pair(self.pair)[side].get(next);
        id.is_some_and(|&id| is_hyphen(self.text.folded(id, side)) && self.gap_before(side, next).is_empty())
    }

    /// Whether they are content words, perhaps with a connector between two of them.
    fn can_be_term(&self, side: usize, range: &Range<usize>) -> bool {
        let words = &self.words[side][range.clone()];
        let fits = |place: usize| match words[place] {
            Word { role: Role::Content, .. } | Word { is_negation: true, .. } => true,
            Word { is_connector: true, .. } => place > 0,
            Word { is_determiner: true, .. } => place > 0 && words[place - 1].is_connector && side == 1,
            _ => false,
        };
        words.last().is_some_and(|last| last.is_content() || side == 1 && last.is_negation && words.len() > 1)
            && (0..words.len()).all(fits)
            && !self.is_cut_short(side, range.end)
            && (range.start + 1..range.end).all(|word| self.gap_before(side, word).trim().is_empty())
    }

    fn carries_meaning(&self, side: usize, word: usize) -> bool {
        self.words[side][word].is_content() || self.words[side][word].is_negation
    }

    /// Whether an unlinked neighbour belongs to the translation: a negation, or a piece of a word in unspaced text.
    fn clings(&self, neighbour: usize, is_before: bool) -> bool {
        let Some(word) = self.words[1].get(neighbour).filter(|_| self.links[1][neighbour].is_empty()) else {
            return false;
        };
        let folded = self.text.folded(self.text.bitext.corpus.pair(self.pair)[1][neighbour], 1);
        let touches = || self.gap_before(1, neighbour + usize::from(is_before)).is_empty();
        word.is_negation && is_before || word.is_content() && folded.starts_with(is_unspaced) && touches()
    }

    /// The target words that translate exactly these source words.
    fn translation(&self, source: &Range<usize>) -> Option<Range<usize>> {
        let (mut first, mut last) = (usize::MAX, 0);
        for word in source.clone().filter(|&word| self.carries_meaning(0, word)) {
            let partners = || self.links[0][word].iter().copied().filter(|&partner| self.carries_meaning(1, partner));
            (first, last) = (first.min(partners().min()?), last.max(partners().max()?));
        }
        let start = first - usize::from(first > 0 && self.clings(first - 1, true));
        let target = start..last + 1 + usize::from(self.clings(last + 1, false));
        let is_foreign = |&partner: &usize| !source.contains(&partner) && self.carries_meaning(0, partner);
        let is_shared = |word: usize| self.carries_meaning(1, word) && self.links[1][word].iter().any(is_foreign);
        let is_clean = target.len() <= 2 * source.len() + 3 && !target.clone().any(is_shared);
        (is_clean && self.can_be_term(1, &target)).then_some(target)
    }

    fn occurrences(&self, most_words: usize) -> impl Iterator<Item = Occurrence> {
        let (ids, length) = (self.text.bitext.corpus.pair(self.pair), self.words[0].len());
        let runs =
            (0..length).flat_map(move |start| (start + 1..=length.min(start + most_words)).map(move |end| start..end));
        runs.filter(|source| self.can_be_term(0, source)).map(move |source| {
            let ranges = [source.clone(), self.translation(&source).unwrap_or_default()];
            let key = |side: usize| {
                if ranges[side].is_empty() { 0 } else { self.text.sides[side].key(&ids[side][ranges[side].clone()]) }
            };
            Occurrence {
                keys: [key(0), key(1)],
                pair: self.pair,
                bounds: ranges.map(|range| [range.start as u16, range.end as u16]),
            }
        })
    }
}

/// Sorted. It runs on the current thread pool.
pub fn find_all(text: &Text, most_words: usize, memory: &Memory, stop: &Stop) -> Result<Array<Occurrence>> {
    let mut all = Array::new(memory);
    let in_pairs = |pairs: Range<usize>| {
        let mut found = Vec::new();
        pairs.for_each(|pair| found.extend(Finder::new(text, pair).occurrences(most_words)));
        found
    };
    // A few tasks for each thread at a time, since all their results are on the heap.
    for pairs in ranges(0..text.bitext.corpus.len(), 8 * PAIRS_PER_TASK * rayon::current_num_threads()) {
        stop.check()?;
        let found: Vec<_> = Vec::from_iter(ranges(pairs, PAIRS_PER_TASK)).into_par_iter().map(in_pairs).collect();
        found.iter().try_for_each(|found| all.extend_from_slice(found))?;
    }
    all.par_sort_unstable();
    Ok(all)
}
