//! Word retrieval: translations for words that no sentence pair holds, from the encoder's vectors of the words.
//!
//! A word has two vectors, one alone and one in context. Each has its language's mean taken off, and side by side they
//! go to the shared neighbour search. CSLS (Conneau et al. 2018) then discounts the words that are near to many.

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::CorpusWords;
use super::pieces::pieces_of;
use super::similarity::AloneVectors;
use super::words::Words;
use crate::counts::Word;
use crate::device::cpu::{self, Isa};
use crate::device::{Neighbour, Neighbours};
use crate::error::Result;
use crate::job::{Job, ranges};
use crate::model::SentenceVectors;
use crate::search::search;
use crate::storage::{Array, Memory};
use crate::text::likeness;

/// The neighbours whose mean cosine tells how much of a hub a word is. Its best by CSLS are nearly always among them.
const NEIGHBOURHOOD: usize = 10;
/// The targets that are weighed for each source.
const PROPOSALS: usize = 6;
const CHUNK_ROWS: usize = 512;
/// Retrieval is judged by the commonest fifth of a side's words, within these bounds.
const JUDGED_WORDS: [usize; 2] = [20, 500];
/// The CSLS and the cosine from which two words that are each other's best are a sure translation.
const SURE_CSLS: f32 = 0.2;
const SURE_COSINE: f32 = 0.5;
/// The share of those words with a sure translation. It is about a half or more for languages that the model knows, a
/// fifth for a close relative of one, and a twentieth for any other.
const LEAST_SURE_SHARE: f32 = 0.3;
/// Fewer could be chance.
const LEAST_SURE_WORDS: usize = 5;
/// Words that are spelled more alike than this are near for any model, and so tell nothing of it.
const ALIKE_SPELLING: f32 = 0.7;
/// Within one language nearly all of so many commonest words find themselves, and between two about a third at most.
const COMMONEST_WORDS: usize = 50;
const MOST_COPIED_SHARE: f32 = 0.8;

/// Why retrieval was not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Distrust {
    OneLanguage,
    UnknownLanguage,
}

impl Distrust {
    pub fn note(self) -> &'static str {
        match self {
            Self::OneLanguage => {
                "the two corpora seem to be in the same language, so the lexicon has only linked words"
            }
            Self::UnknownLanguage => {
                "the model finds too few sure translations among the common words, so the lexicon has only linked \
                 words; it may not know one of the languages, or there is too little text"
            }
        }
    }
}

/// What retrieval says of two words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nearness {
    /// The cosines of the two kinds of vector.
    pub alone: f32,
    pub in_context: f32,
    pub csls: f32,
    /// The best CSLS that the source, and the target, has with any other word.
    pub rivals: [f32; 2],
}

/// The words that take part, in an order that does not depend on that of the text: first the corpus's, commonest first,
/// and then those that links have joined from them.
pub fn retrievable<'a>(words: &'a Words, corpus: &CorpusWords, memory: &Memory) -> Result<Array<Word<'a>>> {
    let of_corpus = words.vocabulary.words().filter(|word| words.in_corpus(word.id) > 0);
    let mut all = Array::collect(of_corpus.filter(|word| corpus.sum_of(word.id).is_some()), memory)?;
    let first_joined = all.len();
    let is_joined = |word: &Word| words.in_corpus(word.id) == 0 && words.in_bitext(word.id) > 0;
    all.extend(words.vocabulary.words().filter(is_joined).filter(|&word| sums_of(word, words, corpus).is_some()))?;
    all[first_joined..]
        .sort_unstable_by(|a, b| (words.in_bitext(b.id), a.folded()).cmp(&(words.in_bitext(a.id), b.folded())));
    // They are no more than the corpus's words, so that the limit on those bounds the search.
    all.truncate(2 * first_joined);
    Ok(all)
}

/// A word's own states, or those of all its pieces.
fn sums_of<'c>(word: Word, words: &Words, corpus: &'c CorpusWords) -> Option<Vec<&'c [i16]>> {
    let sum_of = |word: Word| (words.in_corpus(word.id) > 0).then(|| corpus.sum_of(word.id))?;
    if let Some(own) = sum_of(word) {
        return Some(vec![own]);
    }
    let of_pieces = pieces_of(word).into_iter().map(|piece| sum_of(words.find(piece.of(word.folded()))?));
    of_pieces.collect::<Option<Vec<_>>>().filter(|sums| !sums.is_empty())
}

struct Side<'a> {
    /// The word of each row.
    words: Array<Word<'a>>,
    /// The row of each word of the vocabulary.
    rows: Array<Option<u32>>,
    vectors: SentenceVectors,
}

pub struct Retrieval<'a> {
    sides: [Side<'a>; 2],
    /// Each row's nearest rows of the other side, by CSLS.
    nearest: [Neighbours; 2],
    hubness: [Array<f32>; 2],
    alone_width: usize,
    isa: Isa,
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

fn scale_to_unit_length(values: &mut [f32]) {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= length);
}

impl<'a> Side<'a> {
    fn new(side: usize, all: &'a Words, corpus: &CorpusWords, alone: &AloneVectors, job: &Job) -> Result<Self> {
        let words = retrievable(all, corpus, job.memory())?;
        let mut rows = Array::filled(None, all.vocabulary.words().len(), job.memory())?;
        (0..).zip(words.iter()).for_each(|(row, word)| rows[word.id as usize] = Some(row));
        let (pool, alone_width) = (alone.model.device().pool(), alone.model.dimension());
        let width = alone_width + corpus.width();
        let row_of = |word: Word| {
            let mut row = alone.of(side, word).0.to_f32_vec();
            row.resize(width, 0.0);
            for sum in sums_of(word, all, corpus).into_iter().flatten() {
                let mut state = Vec::from_iter(sum.iter().map(|&value| f32::from(value)));
                scale_to_unit_length(&mut state);
                add(&mut row[alone_width..], &state);
            }
            scale_to_unit_length(&mut row[alone_width..]);
            row
        };
        let chunks = || ranges(0..words.len(), CHUNK_ROWS).map(|rows| Ok(&words[rows]));
        let mut total = vec![0.0; width];
        pool.run(
            job,
            chunks(),
            |chunk, _| {
                let mut sum = vec![0.0; width];
                chunk.iter().for_each(|&word| add(&mut sum, &row_of(word)));
                Ok(sum)
            },
            |sum| {
                add(&mut total, &sum);
                job.advance(0)
            },
        )?;
        let centred = |&word: &Word| {
            let mut row = row_of(word);
            row.iter_mut().zip(&total).for_each(|(value, total)| *value -= total / words.len() as f32);
            let (alone, in_context) = row.split_at_mut(alone_width);
            scale_to_unit_length(alone);
            scale_to_unit_length(in_context);
            row
        };
        let mut vectors = SentenceVectors::new(words.len(), width, job.memory())?;
        for chunk in chunks() {
            let chunk: &[Word] = chunk?;
            vectors.extend(&pool.install(|| chunk.par_iter().map(centred).collect::<Vec<_>>()).concat(), pool)?;
            job.advance(0)?;
        }
        Ok(Self { words, rows, vectors })
    }

    fn row_of(&self, word: Word) -> Option<usize> {
        self.rows[word.id as usize].map(|row| row as usize)
    }
}

impl<'a> Retrieval<'a> {
    /// `alone` has every [`retrievable`] word. `None` if a side has none.
    pub fn search(
        words: &'a [Words; 2],
        corpora: &[CorpusWords; 2],
        alone: &AloneVectors,
        job: &Job,
    ) -> Result<Option<Self>> {
        let side = |side: usize| Side::new(side, &words[side], &corpora[side], alone, job);
        let (sides, device) = ([side(0)?, side(1)?], alone.model.device());
        let vectors = sides.each_ref().map(|side| &side.vectors);
        let Some(mut nearest) = search(device, vectors, NEIGHBOURHOOD, None, job)? else { return Ok(None) };
        let hubness =
            [Array::collect(nearest[0].means(), job.memory())?, Array::collect(nearest[1].means(), job.memory())?];
        for (side, nearest) in nearest.iter_mut().enumerate() {
            for (list, own) in nearest.lists.chunks_exact_mut(nearest.k).zip(hubness[side].iter()) {
                for near in list.iter_mut() {
                    near.score = 2.0 * near.score - (own + hubness[1 - side][near.index as usize]);
                }
                list.sort_by(|a, b| b.score.total_cmp(&a.score));
            }
        }
        Ok(Some(Self { sides, nearest, hubness, alone_width: alone.model.dimension(), isa: device.isa }))
    }

    /// A source's likeliest targets.
    pub fn proposals(&self, source: Word) -> impl Iterator<Item = Word<'a>> {
        let nearest = self.sides[0].row_of(source).map_or(&[][..], |row| self.nearest[0].row(row));
        nearest.iter().take(PROPOSALS).map(|near| self.sides[1].words[near.index as usize])
    }

    /// `None` unless both words have a row.
    pub fn nearness(&self, words: [Word; 2]) -> Option<Nearness> {
        let rows = [self.sides[0].row_of(words[0])?, self.sides[1].row_of(words[1])?];
        let [source, target] = [0, 1].map(|side| self.sides[side].vectors.row(rows[side]).split_at(self.alone_width));
        // Each half of a row has half of its squared length.
        let cosine = |source: &[f16], target: &[f16]| 2.0 * cpu::score(self.isa, source, target);
        let (alone, in_context) = (cosine(source.0, target.0), cosine(source.1, target.1));
        let csls = alone + in_context - (self.hubness[0][rows[0]] + self.hubness[1][rows[1]]);
        let rivals = [0, 1].map(|side| {
            let is_other = |near: &&Neighbour| near.index as usize != rows[1 - side];
            self.nearest[side].row(rows[side]).iter().find(is_other).map_or(csls, |near| near.score)
        });
        Some(Nearness { alone, in_context, csls, rivals })
    }

    /// Each of a side's commonest words, with its best neighbour and the likeness of their spelling.
    fn commonest(&self, side: usize, count: usize) -> impl Iterator<Item = (usize, Neighbour, f32)> + Clone {
        self.sides[side].words.iter().take(count).enumerate().map(move |(row, &word)| {
            let best = self.nearest[side].row(row)[0];
            (row, best, likeness(word.folded(), self.sides[1 - side].words[best.index as usize].folded()))
        })
    }

    fn finds_itself(&self, side: usize) -> bool {
        let judged = self.commonest(side, COMMONEST_WORDS);
        let copies = judged.clone().filter(|&(_, _, spelling)| spelling == 1.0).count();
        copies as f32 > MOST_COPIED_SHARE * judged.count() as f32
    }

    fn finds_sure_translations(&self, side: usize) -> bool {
        let count = (self.sides[side].words.len() / 5).clamp(JUDGED_WORDS[0], JUDGED_WORDS[1]);
        let judged = self.commonest(side, count).filter(|&(_, _, spelling)| spelling < ALIKE_SPELLING);
        let is_sure = |&(row, best, _): &(usize, Neighbour, f32)| {
            let cosine = (best.score + self.hubness[side][row] + self.hubness[1 - side][best.index as usize]) / 2.0;
            let is_mutual = self.nearest[1 - side].row(best.index as usize)[0].index as usize == row;
            is_mutual && best.score > SURE_CSLS && cosine > SURE_COSINE
        };
        let sure = judged.clone().filter(is_sure).count();
        sure >= LEAST_SURE_WORDS && sure as f32 >= LEAST_SURE_SHARE * judged.count() as f32
    }

    /// A small corpus has its translations in a large one, but not the reverse, so either side may show the answer.
    pub fn distrust(&self) -> Option<Distrust> {
        if (0..2).any(|side| self.finds_itself(side)) {
            Some(Distrust::OneLanguage)
        } else if (0..2).any(|side| self.finds_sure_translations(side)) {
            None
        } else {
            Some(Distrust::UnknownLanguage)
        }
    }
}
