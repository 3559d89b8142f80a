//! The word pairs that may become entries.

use rayon::prelude::*;

use super::Ranking;
use crate::counts::{CountedPair, Counts, PairCounts, Vocabulary, Word};
use crate::error::Result;
use crate::job::Stop;
use crate::storage::{Array, Memory};
use crate::text::is_lexical;

/// Anything longer is a key, an address or run-on text.
const LONGEST_WORD_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub words: [Word<'a>; 2],
    pub frequencies: [u64; 2],
    pub counts: PairCounts,
    /// Where mined and generated pairs are joined: what `paper_counts` gives for the mined ones alone.
    pub mined: Option<[u64; 5]>,
    /// The greatest link weight that each of the two words has with any partner.
    pub best_weights: [f32; 2],
    /// Of the words' vectors. Zero without a model.
    pub cosine: f32,
    pub dot: f32,
    /// One minus the edit distance over the longer length.
    pub spelling: f32,
    pub score: f32,
    /// Rises with the score, and still tells apart scores that round to the same number.
    pub order: f64,
}

impl<'a> Candidate<'a> {
    fn new(words: [Word<'a>; 2], counts: PairCounts, best_weights: [f32; 2]) -> Self {
        let frequencies = words.map(Word::frequency);
        Self {
            words,
            frequencies,
            counts,
            mined: None,
            best_weights,
            cosine: 0.0,
            dot: 0.0,
            spelling: 0.0,
            score: 0.0,
            order: 0.0,
        }
    }

    pub fn paper_counts(&self) -> [u64; 5] {
        [self.counts.one_to_one, self.counts.linked, self.counts.together, self.frequencies[0], self.frequencies[1]]
    }

    pub fn has_same_source(&self, other: &Self) -> bool {
        self.words[0].id == other.words[0].id
    }
}

/// In byte order of source and target, so that nothing depends on the order of the corpus.
pub fn gather<'a>(
    vocabularies: &'a [Vocabulary; 2],
    counts: &Counts,
    (ranking, is_filtered): (Ranking, bool),
    memory: &Memory,
    stop: &Stop,
) -> Result<Array<Candidate<'a>>> {
    let [sources, targets] = vocabularies;
    let is_fit = |word: Word| word.folded().len() <= LONGEST_WORD_BYTES && is_lexical(word.folded());
    let fitting = |side: &Vocabulary| Array::collect(side.words().map(is_fit), memory);
    let fits = [fitting(sources)?, fitting(targets)?];
    let is_candidate = |pair: &&CountedPair| {
        (ranking == Ranking::Evidence || pair.counts.one_to_one > 0)
            && (0..2).all(|side| fits[side][pair.words[side] as usize])
    };
    let mut best = [Array::filled(0f32, fits[0].len(), memory)?, Array::filled(0f32, fits[1].len(), memory)?];
    for pair in counts.pairs().iter().filter(is_candidate) {
        for (best, word) in best.iter_mut().zip(pair.words) {
            best[word as usize] = best[word as usize].max(pair.counts.weight());
        }
    }
    let mut in_order = Array::collect(sources.words().filter(|word| fits[0][word.id as usize]), memory)?;
    in_order.par_sort_unstable_by_key(|word| word.folded());
    let mut candidates = Array::new(memory);
    candidates.reserve(counts.pairs().len())?;
    for &source in in_order.iter() {
        stop.check()?;
        let start = candidates.len();
        candidates.extend(counts.of_source(source.id).iter().filter(is_candidate).map(|pair| {
            let best_weights = [0, 1].map(|side| best[side][pair.words[side] as usize]);
            Candidate::new([source, targets.word(pair.words[1])], pair.counts, best_weights)
        }))?;
        // The published filter also weighs each word as its own translation.
        let is_twin = |known: &Candidate| known.words[1].folded() == source.folded();
        if ranking == Ranking::Paper && is_filtered && !candidates[start..].iter().any(is_twin) {
            let twin = targets.id(source.folded());
            let known = twin.map(|target| counts.get([source.id, target])).unwrap_or_default();
            let frequencies = [source.frequency(), twin.map_or(0, |target| targets.word(target).frequency())];
            candidates.push(Candidate { frequencies, ..Candidate::new([source; 2], known, [0.0; 2]) })?;
        }
        candidates[start..].sort_by_cached_key(|candidate| candidate.words[1].folded());
    }
    Ok(candidates)
}

/// The counts of the mined pairs alone, and each word's frequency in them.
pub struct MinedCounts {
    pub counts: Counts,
    pub frequencies: [Array<u64>; 2],
}

impl MinedCounts {
    pub fn add_to(&self, candidates: &mut [Candidate], vocabularies: &[Vocabulary; 2]) {
        for candidate in candidates {
            let ids = [0, 1].map(|side| vocabularies[side].id(candidate.words[side].folded()));
            let pair = ids[0].zip(ids[1]).map(|pair| self.counts.get(pair.into()));
            let PairCounts { one_to_one, linked, together, .. } = pair.unwrap_or_default();
            let [source, target] = [0, 1].map(|side| ids[side].map_or(0, |id| self.frequencies[side][id as usize]));
            candidate.mined = Some([one_to_one, linked, together, source, target]);
        }
    }
}
