//! The word pairs that may become entries.

use rayon::prelude::*;

use super::Ranking;
use super::pieces::parts_of;
use super::retrieval::{Nearness, Retrieval};
use super::words::Words;
use crate::counts::{CountedPair, Counts, PairCounts, Vocabulary, Word};
use crate::error::Result;
use crate::job::Stop;
use crate::mlp::sigmoid;
use crate::storage::{Array, Memory};

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub words: [Word<'a>; 2],
    /// In the bitext.
    pub frequencies: [u64; 2],
    pub counts: PairCounts,
    /// Where mined and generated pairs are joined: what `paper_counts` gives for the mined ones alone.
    pub mined: Option<[u64; 5]>,
    /// The greatest link weight that each of the two words has with any partner.
    pub best_weights: [f32; 2],
    /// Of the words' vectors. Zero without a model.
    pub cosine: f32,
    pub dot: f32,
    pub spelling: f32,
    /// See `link_odds`.
    pub link_odds: f32,
    pub nearness: Option<Nearness>,
    pub score: f32,
    /// Rises with the score, and still tells apart scores that round to the same number.
    pub order: f64,
}

impl<'a> Candidate<'a> {
    fn new(words: [Word<'a>; 2], frequencies: [u64; 2], counts: PairCounts) -> Self {
        Self {
            words,
            frequencies,
            counts,
            mined: None,
            best_weights: [0.0; 2],
            cosine: 0.0,
            dot: 0.0,
            spelling: 0.0,
            link_odds: 0.0,
            nearness: None,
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

    pub fn set_logit(&mut self, logit: f64) {
        (self.order, self.score) = (logit, sigmoid(logit as f32));
    }

    pub fn is_copy(&self) -> bool {
        self.words[0].folded() == self.words[1].folded()
    }
}

/// Byte order, so that nothing depends on the order of the corpus.
fn sort(candidates: &mut [Candidate]) {
    candidates.par_sort_unstable_by_key(|candidate| candidate.words.map(Word::folded));
}

/// Makes candidates.
pub struct Gatherer<'a> {
    words: &'a [Words; 2],
    counts: Counts,
    ranking: Ranking,
    can_be_listed: [Array<bool>; 2],
    best_weights: [Array<f32>; 2],
}

impl<'a> Gatherer<'a> {
    pub fn new(words: &'a [Words; 2], counts: Counts, ranking: Ranking, memory: &Memory) -> Result<Self> {
        let listed = |side: usize| Array::collect(words[side].vocabulary.words().map(Word::can_be_listed), memory);
        let zeros = |side: usize| Array::filled(0f32, words[side].vocabulary.words().len(), memory);
        let mut gatherer =
            Self { words, counts, ranking, can_be_listed: [listed(0)?, listed(1)?], best_weights: Default::default() };
        let mut best_weights = [zeros(0)?, zeros(1)?];
        for pair in gatherer.linked_pairs() {
            for (best, word) in best_weights.iter_mut().zip(pair.words) {
                best[word as usize] = best[word as usize].max(pair.counts.weight());
            }
        }
        gatherer.best_weights = best_weights;
        Ok(gatherer)
    }

    fn is_candidate(&self, pair: &CountedPair) -> bool {
        (self.ranking != Ranking::Paper || pair.counts.one_to_one > 0)
            && (0..2).all(|side| self.can_be_listed[side][pair.words[side] as usize])
    }

    fn linked_pairs(&self) -> impl Iterator<Item = &CountedPair> {
        self.counts.pairs().iter().filter(|pair| self.is_candidate(pair))
    }

    fn candidate(&self, CountedPair { words, counts }: CountedPair) -> Candidate<'a> {
        let frequencies = [0, 1].map(|side| self.words[side].in_bitext(words[side]));
        let best_weights = [0, 1].map(|side| self.best_weights[side][words[side] as usize]);
        let words = [0, 1].map(|side| self.words[side].vocabulary.word(words[side]));
        Candidate { best_weights, ..Candidate::new(words, frequencies, counts) }
    }

    /// The published filter also weighs each word as its own translation, which `with_copies` adds.
    pub fn linked(&self, with_copies: bool, memory: &Memory, stop: &Stop) -> Result<Array<Candidate<'a>>> {
        let mut candidates = Array::new(memory);
        candidates.reserve(self.counts.pairs().len())?;
        candidates.extend(self.linked_pairs().map(|&pair| self.candidate(pair)))?;
        if with_copies {
            let is_listed =
                |word: &Word| self.can_be_listed[0][word.id as usize] && self.words[0].in_bitext(word.id) > 0;
            for source in self.words[0].vocabulary.words().filter(is_listed) {
                stop.check()?;
                candidates.extend(self.copy(source))?;
            }
        }
        sort(&mut candidates);
        Ok(candidates)
    }

    /// `None` if it is a candidate already.
    fn copy(&self, source: Word<'a>) -> Option<Candidate<'a>> {
        let twin = self.words[1].vocabulary.id(source.folded());
        let known =
            twin.map(|twin| CountedPair { words: [source.id, twin], counts: self.counts.get([source.id, twin]) });
        if known.is_some_and(|pair| self.is_candidate(&pair)) {
            return None;
        }
        let frequencies = [self.words[0].in_bitext(source.id), twin.map_or(0, |twin| self.words[1].in_bitext(twin))];
        Some(Candidate::new([source; 2], frequencies, known.unwrap_or_default().counts))
    }

    /// The pairs of a linked word's parts with its partner. The links have shown that those are not whole words.
    fn fragments(&self, memory: &Memory, stop: &Stop) -> Result<Array<[u32; 2]>> {
        let mut fragments = Array::new(memory);
        for pair in self.linked_pairs() {
            stop.check()?;
            for (side, words) in self.words.iter().enumerate() {
                for part in parts_of(words.vocabulary.word(pair.words[side]), words) {
                    let mut fragment = pair.words;
                    fragment[side] = part.id;
                    fragments.push(fragment)?;
                }
            }
        }
        fragments.par_sort_unstable();
        Ok(fragments)
    }

    /// Adds what retrieval proposes, and gives every candidate the nearness that it has.
    pub fn add_retrieved(
        &self,
        candidates: &mut Array<Candidate<'a>>,
        retrieval: &Retrieval,
        stop: &Stop,
    ) -> Result<()> {
        let fragments = self.fragments(candidates.memory(), stop)?;
        let is_new = |pair: &[u32; 2]| self.counts.place_of(*pair).is_none() && fragments.binary_search(pair).is_err();
        // Words that only links have joined are sources only of their links.
        for source in self.words[0].vocabulary.words().filter(|word| self.words[0].in_corpus(word.id) > 0) {
            stop.check()?;
            let pairs = retrieval.proposals(source).map(|target| [source.id, target.id]).filter(is_new);
            candidates.extend(pairs.map(|words| self.candidate(CountedPair::uncounted(words))))?;
        }
        candidates.par_iter_mut().for_each(|candidate| candidate.nearness = retrieval.nearness(candidate.words));
        sort(candidates);
        Ok(())
    }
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
