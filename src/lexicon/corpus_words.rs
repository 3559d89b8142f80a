//! A monolingual corpus's commonest words, and each one's states in a sample of its sentences.

use std::cmp::Reverse;

use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::counts::{Vocabulary, Word};
use crate::error::Result;
use crate::job::{Job, Pool};
use crate::model::{Model, WordStates};
use crate::storage::{Array, Key, Keyed, Memory};
use crate::text::{Ragged, Span, Texts, lexical_words, row_chunks};

/// A frequent word is sampled from once to twice so many times, on average.
const SAMPLES: u64 = 16;

pub struct CorpusWords {
    /// The commonest first, and equally common ones in byte order.
    pub vocabulary: Vocabulary,
    /// A row for each word. Whole numbers add up alike in any order, and a sample is far too small to overflow them.
    sums: Array<i16>,
    width: usize,
}

/// The occurrences whose states are taken.
pub struct Sample {
    /// For each row of the corpus.
    pub spans: Ragged<Span>,
    /// The word of each of those spans.
    pub words: Array<u32>,
}

/// It depends on the sentence alone and only roughly on the word's frequency, so blocks of a corpus can be sampled
/// apart, and a corpus that grows keeps most of its sample.
fn is_sampled(sentence_hash: u64, place: Span, word: Word) -> bool {
    let halvings = (word.frequency() / SAMPLES).max(1).ilog2();
    xxh3_64_with_seed(bytemuck::bytes_of(&place), sentence_hash).trailing_zeros() >= halvings
}

pub fn add_states<T: Copy + Into<i16>>(sums: &mut [i16], states: &[T]) {
    sums.iter_mut().zip(states).for_each(|(sum, &value)| *sum = sum.wrapping_add(value.into()));
}

impl CorpusWords {
    /// Keeps the `most` commonest of all the words of each side, with no states yet.
    pub fn of_both(all: &[Vocabulary; 2], most: usize, model: &Model, memory: &Memory) -> Result<[Self; 2]> {
        Ok([Self::new(&all[0], most, model, memory)?, Self::new(&all[1], most, model, memory)?])
    }

    fn new(all: &Vocabulary, most: usize, model: &Model, memory: &Memory) -> Result<Self> {
        let (pool, width) = (model.device().pool(), model.state_width());
        let mut commonest = Array::collect(all.words().filter(|word| word.can_be_listed()), memory)?;
        pool.install(|| commonest.par_sort_unstable_by_key(|word| (Reverse(word.frequency()), word.folded())));
        commonest.truncate(most);
        let mut vocabulary = Vocabulary::new(memory);
        for word in commonest.iter() {
            vocabulary.add_spelling(word.commonest_spelling(), word.frequency())?;
        }
        Ok(Self { vocabulary, sums: Array::filled(0, commonest.len() * width, memory)?, width })
    }

    /// From any rows of the corpus.
    pub fn sample(&self, rows: &dyn Texts, pool: &Pool, job: &Job) -> Result<Sample> {
        let sampled_in = |text: &str| {
            let hash = xxh3_64(text.as_bytes());
            let known = lexical_words(text).into_iter().filter_map(|at| Some((at, self.vocabulary.find(at.of(text))?)));
            let sampled = known.filter(|&(at, word)| is_sampled(hash, at, word));
            sampled.map(|(at, word)| (at, word.id)).collect::<(Vec<Span>, Vec<u32>)>()
        };
        let mut sample = Sample { spans: Ragged::new(job.memory()), words: Array::new(job.memory()) };
        pool.run(
            job,
            row_chunks(rows),
            |chunk, _| Ok(Vec::from_iter(chunk.map(|row| sampled_in(rows.get(row))))),
            |chunk| {
                for (spans, words) in chunk {
                    sample.spans.push(&spans)?;
                    sample.words.extend_from_slice(&words)?;
                }
                job.advance(0)
            },
        )?;
        Ok(sample)
    }

    /// What takes the states of the whole sample, in order and in any portions.
    pub fn adder<'a>(&'a mut self, sample: &'a Sample) -> impl FnMut(&[i8]) + 'a {
        let mut words = sample.words.iter();
        move |states| {
            for (state, &word) in states.chunks_exact(self.width).zip(&mut words) {
                self.add(word, state);
            }
        }
    }

    /// Encodes the rows that have sampled words, as far up as their states.
    pub fn encode_sample(
        &mut self,
        model: &Model,
        rows: &dyn Texts,
        side: usize,
        sample: &Sample,
        job: &Job,
    ) -> Result<()> {
        let states = WordStates { words: &sample.spans, consume: &mut self.adder(sample) };
        model.encode_with_states(rows, side, None, Some(states), job).map(drop)
    }

    pub fn add<T: Copy + Into<i16>>(&mut self, word: u32, states: &[T]) {
        add_states(&mut self.sums[word as usize * self.width..][..self.width], states);
    }

    /// `None` for a word that the encoder has not seen.
    pub fn sum_of(&self, word: u32) -> Option<&[i16]> {
        Some(&self.sums[word as usize * self.width..][..self.width]).filter(|sum| sum.iter().any(|&value| value != 0))
    }

    pub fn width(&self) -> usize {
        self.width
    }
}

impl Keyed for CorpusWords {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self.vocabulary).and_values(&self.sums)
    }
}
