//! Numbers the word pairs of a bitext, so that a trained aligner can keep its figures in plain arrays.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::together::{Postings, Tally};
use super::{WordCorpus, folded_form};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stop};
use crate::stored::{Stored, damaged};
use crate::text::{Span, fold};

/// The id of a word, or the slot of a pair, that the table lacks. Used as an index, it finds nothing.
pub const UNKNOWN: u32 = u32::MAX;

/// What asks for the memory of a corpus that is held whole.
pub const TRAINING: &str = "training the aligner on all these pairs (a sample would do)";
/// A slot, and the figures that an aligner has for it while it trains.
const TRAINED_PAIR_BYTES: usize = 64;

const WORD_ARRAYS: [&str; 2] = ["source words", "target words"];

#[derive(Debug)]
pub struct PairTable {
    ids: [HashMap<Box<str>, u32>; 2],
    /// The word ids of each slot.
    pub pairs: Vec<[u32; 2]>,
    /// For each source, from target to slot.
    slots: Vec<HashMap<u32, u32>>,
}

impl PairTable {
    /// Every two words that share a sentence pair, and how often they do. Words have the corpus's ids.
    pub fn of_cooccurrences(corpus: &WordCorpus, pool: &Pool, job: &Job) -> Result<(Self, Vec<f32>)> {
        let (memory, mut pairs, mut together) = (job.memory(), Vec::new(), Vec::new());
        let postings = pool.watch(job, |stop| Postings::new(corpus, 0..corpus.len(), memory, stop))?;
        pool.run(
            job,
            postings.shards(16 * pool.threads()).map(Ok),
            |sources, stop| {
                let mut found = Vec::new();
                postings.tally(sources, stop, |source, Tally { targets, counts }| {
                    targets.sort_unstable();
                    found.extend(targets.iter().map(|&target| ([source, target], counts[target as usize] as f32)));
                })?;
                Ok(found)
            },
            |found| {
                memory.charge_more(found.len() * TRAINED_PAIR_BYTES, TRAINING)?;
                pairs.try_reserve(found.len()).and(together.try_reserve(found.len()))?;
                pairs.extend(found.iter().map(|found| found.0));
                together.extend(found.iter().map(|found| found.1));
                Ok(())
            },
        )?;
        pairs.shrink_to_fit();
        let words = corpus.vocabularies.each_ref().map(|side| side.words().map(|word| word.folded().into()));
        let mut table = Self::unindexed(words.map(|words| words.zip(0..).collect()), pairs)?;
        pool.watch(job, |stop| {
            let start = |source: usize| table.pairs.partition_point(|pair| (pair[0] as usize) < source);
            table.slots.par_iter_mut().enumerate().try_for_each(|(source, targets)| {
                stop.check().and_then(|()| index(targets, &table.pairs, start(source)..start(source + 1)))
            })
        })?;
        Ok((table, together))
    }

    fn unindexed(ids: [HashMap<Box<str>, u32>; 2], pairs: Vec<[u32; 2]>) -> Result<Self> {
        if pairs.len() >= UNKNOWN as usize {
            return Err(Error::limit("more than 4 billion different pairs of words"));
        }
        Ok(Self { slots: vec![HashMap::default(); ids[0].len()], ids, pairs })
    }

    fn new(ids: [HashMap<Box<str>, u32>; 2], pairs: Vec<[u32; 2]>, stop: &Stop) -> Result<Self> {
        let (mut table, mut first) = (Self::unindexed(ids, pairs)?, 0);
        for row in table.pairs.chunk_by(|a, b| a[0] == b[0]) {
            stop.check()?;
            index(&mut table.slots[row[0][0] as usize], &table.pairs, first..first + row.len())?;
            first += row.len();
        }
        Ok(table)
    }

    /// Keeps the slots whose value passes, and those values.
    pub fn retain<T>(self, values: Vec<T>, keep: impl Fn(&T) -> bool, stop: &Stop) -> Result<(Self, Vec<T>)> {
        drop(self.slots);
        let (pairs, values) = self.pairs.into_iter().zip(values).filter(|(_, value)| keep(value)).unzip();
        Ok((Self::new(self.ids, pairs, stop)?, values))
    }

    pub fn word_counts(&self) -> [usize; 2] {
        self.ids.each_ref().map(HashMap::len)
    }

    pub fn word_ids(&self, texts: [&str; 2], words: &[Vec<Span>; 2]) -> [Vec<u32>; 2] {
        [0, 1].map(|side| {
            let id = |word: &Span| self.ids[side].get(&*folded_form(word.of(texts[side]))).copied();
            words[side].iter().map(|word| id(word).unwrap_or(UNKNOWN)).collect()
        })
    }

    pub fn slot(&self, source: u32, target: u32) -> u32 {
        self.slots.get(source as usize).and_then(|targets| targets.get(&target)).copied().unwrap_or(UNKNOWN)
    }

    /// The slot of each cell of a sentence pair, row-major.
    pub fn slots(&self, [source, target]: [&[u32]; 2]) -> Vec<u32> {
        let mut slots = Vec::with_capacity(source.len() * target.len());
        source.iter().for_each(|&source| slots.extend(target.iter().map(|&target| self.slot(source, target))));
        slots
    }

    pub fn store(&self, stored: &mut Stored) {
        for (name, ids) in WORD_ARRAYS.into_iter().zip(&self.ids) {
            let mut words = vec![""; ids.len()];
            ids.iter().for_each(|(word, &id)| words[id as usize] = word);
            // Folding leaves no control character in a word.
            stored.put(name, words.iter().flat_map(|&word| [word, "\n"]).collect::<String>().as_bytes());
        }
        stored.put("pairs", &self.pairs);
    }

    pub fn restore(stored: &Stored) -> Result<Self> {
        let [source, target] = WORD_ARRAYS.map(|name| {
            let text = String::from_utf8(stored.get(name)?).map_err(damaged)?;
            let ids = folded_anew(text.split_terminator('\n'));
            if ids.values().all(|&id| (id as usize) < ids.len()) { Ok(ids) } else { Err(damaged(name)) }
        });
        let (ids, pairs): (_, Vec<[u32; 2]>) = ([source?, target?], stored.get("pairs")?);
        let fits = |pair: &[u32; 2]| pair.iter().zip(&ids).all(|(&id, ids)| (id as usize) < ids.len());
        if pairs.iter().all(fits) { Self::new(ids, pairs, &Stop::default()) } else { Err(damaged("pairs")) }
    }
}

/// Enters the slots of one source.
fn index(targets: &mut HashMap<u32, u32>, pairs: &[[u32; 2]], slots: Range<usize>) -> Result<()> {
    targets.try_reserve(slots.len())?;
    targets.extend(slots.map(|slot| (pairs[slot][1], slot as u32)));
    Ok(())
}

/// A file may hold words that were folded less thoroughly. Where two are one word now, the folded one stands for both.
fn folded_anew<'a>(words: impl Iterator<Item = &'a str> + Clone) -> HashMap<Box<str>, u32> {
    let mut ids: HashMap<Box<str>, u32> = words.clone().map(Box::from).zip(0..).collect();
    for (word, id) in words.zip(0..) {
        let folded = fold(word);
        if !ids.contains_key(&*folded) {
            ids.remove(word);
            ids.insert(folded.into(), id);
        }
    }
    ids
}
