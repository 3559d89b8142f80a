//! The counts of the pairs of words that are linked. All are integers, so shards add up exactly, in any order.

use std::ops::{AddAssign, Range};

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::WordCorpus;
use super::together::{Postings, Tally};
use crate::error::Result;
use crate::job::{Job, Pool, ranges};
use crate::storage::{Array, Memory};
use crate::text::{Link, Ragged};

/// The least and the most sentence pairs in one task, and the memory that each takes there while a thread's tasks wait.
const CHUNK: [usize; 2] = [16, 2048];
const PAIR_BYTES: usize = 12 << 10;
/// The same for the pairs whose co-occurrences are counted together. The most about fill a processor's last cache.
const BLOCK: [usize; 2] = [1 << 10, 1 << 17];
const BLOCK_PAIR_BYTES: usize = 2 << 10;
const WEIGHT_UNITS: f32 = 65_536.0;

/// Counts of token pairs: two copies of a source word and three of a target word co-occur six times.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct PairCounts {
    /// Links that are the only one of both their words.
    pub one_to_one: u64,
    /// All links.
    pub linked: u64,
    pub together: u64,
    /// See `weight`.
    weight_units: u64,
}

impl PairCounts {
    /// The sum of the links' scores, each times its share of the scores at either of its words. A sure one-to-one link
    /// weighs 1, and each half of a compound about a half.
    pub fn weight(&self) -> f32 {
        self.weight_units as f32 / WEIGHT_UNITS
    }
}

impl AddAssign for PairCounts {
    fn add_assign(&mut self, added: Self) {
        self.one_to_one += added.one_to_one;
        self.linked += added.linked;
        self.together += added.together;
        self.weight_units += added.weight_units;
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct CountedPair {
    pub words: [u32; 2],
    pub counts: PairCounts,
}

impl CountedPair {
    pub fn uncounted(words: [u32; 2]) -> Self {
        Self { words, counts: PairCounts::default() }
    }

    fn order(&self) -> u64 {
        u64::from(self.words[0]) << 32 | u64::from(self.words[1])
    }
}

/// What each link of a sentence pair adds.
pub fn link_counts(words: [&[u32]; 2], links: &[Link]) -> impl Iterator<Item = CountedPair> {
    // Each word's number of links and their total score.
    let mut totals = words.map(|side| vec![(0, 0.0); side.len()]);
    for link in links {
        for (side, totals) in totals.iter_mut().enumerate() {
            totals[link.end(side)].0 += 1;
            totals[link.end(side)].1 += link.score;
        }
    }
    links.iter().map(move |link| {
        let [source, target] = [0, 1].map(|side| totals[side][link.end(side)]);
        let counts = PairCounts {
            one_to_one: u64::from(source.0 == 1 && target.0 == 1),
            linked: 1,
            together: 0,
            weight_units: (WEIGHT_UNITS * link.score * (link.score / source.1) * (link.score / target.1)) as u64,
        };
        CountedPair { words: [0, 1].map(|side| words[side][link.end(side)]), counts }
    })
}

/// No pair but one that is linked somewhere can become an entry, so co-occurrence is counted for no other.
pub struct Counts {
    /// Sorted by word ids and without repeats, up to `settled`.
    pairs: Array<CountedPair>,
    settled: usize,
}

fn chunks(pairs: usize, pool: &Pool, job: &Job) -> impl Iterator<Item = Result<Range<usize>>> {
    let size = (job.memory().limit() / 16 / pool.threads() / PAIR_BYTES).clamp(CHUNK[0], CHUNK[1]);
    ranges(0..pairs, size).map(Ok)
}

impl Counts {
    pub fn new(memory: &Memory) -> Self {
        Self { pairs: Array::new(memory), settled: 0 }
    }

    /// Sorting stays within the array and sweeps it in order, which suits a file. `finish` must follow.
    pub fn add(&mut self, pairs: impl IntoIterator<Item = CountedPair>, pool: &Pool) -> Result<()> {
        self.pairs.extend(pairs)?;
        if self.pairs.len() > 2 * self.settled {
            self.finish(pool);
        }
        Ok(())
    }

    pub fn finish(&mut self, pool: &Pool) {
        pool.install(|| self.pairs.par_sort_unstable_by_key(CountedPair::order));
        self.pairs.fold_runs(|last, next| {
            last.filter(|last| last.words == next.words).map(|last| last.counts += next.counts).is_none()
        });
        self.settled = self.pairs.len();
    }

    /// Replaces each pair, given with its place, and adds up those that then have the same words.
    pub fn rewritten(mut self, rewrite: impl Fn(usize, &CountedPair) -> CountedPair, pool: &Pool) -> Self {
        self.pairs.iter_mut().enumerate().for_each(|(place, pair)| *pair = rewrite(place, pair));
        self.finish(pool);
        self
    }

    /// Counts the first `pairs` sentence pairs, for the words that they link and those that are here already.
    /// `job` advances by twice their number.
    pub fn count(
        mut self,
        corpus: &WordCorpus,
        links: &Ragged<Link>,
        pairs: usize,
        pool: &Pool,
        job: &Job,
    ) -> Result<Self> {
        self.add_links(corpus, links, pairs, pool, job)?;
        self.add_cooccurrences(corpus, pairs, pool, job).map(|()| self)
    }

    pub fn add_links(
        &mut self,
        corpus: &WordCorpus,
        links: &Ragged<Link>,
        pairs: usize,
        pool: &Pool,
        job: &Job,
    ) -> Result<()> {
        let count = |chunk: Range<usize>| {
            let mut part: HashMap<[u32; 2], PairCounts> = HashMap::default();
            for pair in chunk.flat_map(|index| link_counts(corpus.pair(index), links.get(index))) {
                *part.entry(pair.words).or_default() += pair.counts;
            }
            Vec::from_iter(part.into_iter().map(|(words, counts)| CountedPair { words, counts }))
        };
        pool.run(
            job,
            chunks(pairs, pool, job),
            |chunk, _| Ok((chunk.len(), count(chunk))),
            |(done, part)| self.add(part, pool).and_then(|()| job.advance(done as u64)),
        )?;
        pool.watch(job, |_| {
            self.finish(pool);
            Ok(())
        })
    }

    fn add_cooccurrences(&mut self, corpus: &WordCorpus, pairs: usize, pool: &Pool, job: &Job) -> Result<()> {
        let memory = job.memory();
        for block in ranges(0..pairs, (memory.limit() / BLOCK_PAIR_BYTES).clamp(BLOCK[0], BLOCK[1])) {
            pool.watch(job, |stop| {
                let (postings, mut rest) = (Postings::new(corpus, block.clone(), memory, stop)?, &mut *self.pairs);
                let with_pairs = |sources: Range<u32>| {
                    let own;
                    let end = rest.partition_point(|pair| pair.words[0] < sources.end);
                    (own, rest) = std::mem::take(&mut rest).split_at_mut(end);
                    (sources, own)
                };
                let shards = Vec::from_iter(postings.shards(4 * pool.threads()).map(with_pairs));
                shards.into_par_iter().try_for_each(|(sources, own)| {
                    postings.tally(sources, stop, |source, Tally { counts, .. }| {
                        let first = own.partition_point(|pair| pair.words[0] < source);
                        for pair in own[first..].iter_mut().take_while(|pair| pair.words[0] == source) {
                            pair.counts.together += counts[pair.words[1] as usize];
                        }
                    })
                })
            })?;
            job.advance(block.len() as u64)?;
        }
        Ok(())
    }

    pub fn pairs(&self) -> &[CountedPair] {
        &self.pairs
    }

    /// The pairs of one source word.
    pub fn of_source(&self, source: u32) -> &[CountedPair] {
        let rest = &self.pairs[self.pairs.partition_point(|pair| pair.words[0] < source)..];
        &rest[..rest.partition_point(|pair| pair.words[0] == source)]
    }

    pub fn place_of(&self, words: [u32; 2]) -> Option<usize> {
        self.pairs.binary_search_by_key(&words, |pair| pair.words).ok()
    }

    pub fn get(&self, words: [u32; 2]) -> PairCounts {
        self.place_of(words).map(|place| self.pairs[place].counts).unwrap_or_default()
    }
}
