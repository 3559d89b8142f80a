//! How often some runs of words occur on one side of a bitext, linked or not.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::error::Result;
use crate::job::Stop;
use crate::lexicon::Aligned;

pub struct Frequencies<'a> {
    bitext: &'a Aligned,
    side: usize,
    /// A trie, from a run and its next word to the longer run. A run of one word has that word's id, and the others are
    /// numbered on from there.
    longer: HashMap<(u32, u32), u32>,
    counts: Vec<AtomicU64>,
}

impl<'a> Frequencies<'a> {
    pub fn count(bitext: &'a Aligned, side: usize, runs: impl Iterator<Item = &'a [u32]>, stop: &Stop) -> Result<Self> {
        let (words, mut longer) = (bitext.corpus.vocabularies[side].words().len(), HashMap::default());
        for run in runs {
            stop.check()?;
            run[1..].iter().fold(run[0], |so_far, &word| {
                let next = (words + longer.len()) as u32;
                *longer.entry((so_far, word)).or_insert(next)
            });
        }
        let counts = Vec::from_iter((0..longer.len()).map(|_| AtomicU64::new(0)));
        (0..bitext.corpus.len()).into_par_iter().try_for_each(|pair| {
            let ids = bitext.corpus.pair(pair)[side];
            for (start, &first) in ids.iter().enumerate() {
                let mut so_far = first;
                for &word in &ids[start + 1..] {
                    let Some(&run) = longer.get(&(so_far, word)) else { break };
                    counts[run as usize - words].fetch_add(1, Relaxed);
                    so_far = run;
                }
            }
            stop.check()
        })?;
        Ok(Self { bitext, side, longer, counts })
    }

    /// Of a run that was counted.
    pub fn of(&self, run: &[u32]) -> u64 {
        let vocabulary = &self.bitext.corpus.vocabularies[self.side];
        let found = run[1..].iter().fold(run[0], |so_far, &word| self.longer[&(so_far, word)]);
        match (found as usize).checked_sub(vocabulary.words().len()) {
            Some(place) => self.counts[place].load(Relaxed),
            None => vocabulary.word(found).frequency(),
        }
    }
}
