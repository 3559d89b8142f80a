//! Which target words share a sentence pair with each source word, and how often.
//!
//! Going by source word lets one plain array hold its counts, where going by sentence takes a hash for every two words.

use std::ops::Range;

use super::WordCorpus;
use crate::error::Result;
use crate::job::Stop;
use crate::storage::{Array, Memory};

/// For each source word, the pairs that hold it, once for each time that they do.
pub struct Postings<'a> {
    corpus: &'a WordCorpus,
    first_pair: usize,
    starts: Array<usize>,
    pairs: Array<u32>,
}

/// One source word's counts.
pub struct Tally<'a> {
    /// In no order.
    pub targets: &'a mut [u32],
    /// By target word.
    pub counts: &'a [u64],
}

impl<'a> Postings<'a> {
    pub fn new(corpus: &'a WordCorpus, pairs: Range<usize>, memory: &Memory, stop: &Stop) -> Result<Self> {
        let mut starts = Array::filled(0, corpus.vocabularies[0].words().len() + 1, memory)?;
        let places = &mut *starts;
        for pair in pairs.clone() {
            stop.check()?;
            corpus.pair(pair)[0].iter().for_each(|&word| places[word as usize] += 1);
        }
        // Each word's end, which filling from the back turns into its start.
        (1..places.len()).for_each(|word| places[word] += places[word - 1]);
        let mut listed = Array::filled(0, places[places.len() - 1], memory)?;
        let slots = &mut *listed;
        for pair in pairs.clone().rev() {
            stop.check()?;
            for &word in corpus.pair(pair)[0] {
                places[word as usize] -= 1;
                slots[places[word as usize]] = (pair - pairs.start) as u32;
            }
        }
        Ok(Self { corpus, first_pair: pairs.start, starts, pairs: listed })
    }

    /// All source words, in about so many ranges of equal work.
    pub fn shards(&self, count: usize) -> impl Iterator<Item = Range<u32>> {
        let (words, all) = (self.starts.len() - 1, self.pairs.len());
        let border = move |shard: usize| match shard {
            _ if shard == count => words as u32,
            _ => self.starts.partition_point(|&start| start < all / count * shard) as u32,
        };
        (0..count).map(move |shard| border(shard)..border(shard + 1)).filter(|shard| !shard.is_empty())
    }

    /// Calls `visit` for each of those words that occurs. Two copies of it and three of a target count six times.
    pub fn tally(&self, sources: Range<u32>, stop: &Stop, mut visit: impl FnMut(u32, Tally)) -> Result<()> {
        let (words, memory) = (self.corpus.vocabularies[1].words().len(), self.pairs.memory());
        let (mut counts, mut targets) = (Array::filled(0u64, words, memory)?, Array::filled(0, words + 1, memory)?);
        let (counts, targets) = (&mut *counts, &mut *targets);
        for source in sources {
            let (pairs, mut met) = (&self.pairs[self.starts[source as usize]..self.starts[source as usize + 1]], 0);
            for same in pairs.chunk_by(u32::eq) {
                stop.check()?;
                for &target in self.corpus.pair(self.first_pair + same[0] as usize)[1] {
                    // No branch, which would be guessed wrong half the time.
                    targets[met] = target;
                    met += usize::from(counts[target as usize] == 0);
                    counts[target as usize] += same.len() as u64;
                }
            }
            if met > 0 {
                visit(source, Tally { targets: &mut targets[..met], counts });
                targets[..met].iter().for_each(|&target| counts[target as usize] = 0);
            }
        }
        Ok(())
    }
}
