//! One sentence's hypotheses, from step to step. Beam search follows the rules of transformers.

use super::generation::Generation;
use crate::device::Neighbour;

#[derive(Clone)]
pub struct Hypothesis {
    /// From the start token on.
    pub tokens: Vec<u32>,
    /// The cache's row for each token that has been decoded.
    pub rows: Vec<u32>,
    log_probability: f32,
}

pub struct Beam<'a> {
    /// Empty once the search is over.
    pub live: Vec<Hypothesis>,
    /// Best first, with their scores.
    finished: Vec<(f32, Vec<u32>)>,
    pub limit: usize,
    width: usize,
    end: u32,
    generation: &'a Generation,
}

impl<'a> Beam<'a> {
    pub fn new(start: u32, end: u32, limit: usize, width: usize, generation: &'a Generation) -> Self {
        let first = Hypothesis { tokens: vec![start], rows: Vec::new(), log_probability: 0.0 };
        Self { live: vec![first], finished: Vec::new(), limit, width, end, generation }
    }

    fn score(&self, log_probability: f32, length: usize) -> f32 {
        log_probability / (length as f32).powf(self.generation.length_penalty.unwrap_or(1.0))
    }

    /// `choices` has equally many continuations for each live hypothesis.
    pub fn advance(&mut self, choices: &[Neighbour]) {
        let parents = std::mem::take(&mut self.live);
        let length = parents[0].tokens.len();
        let forced = self
            .generation
            .forced_eos_token_id
            .filter(|_| length == self.limit)
            .map(|index| [Neighbour { score: 0.0, index }]);
        let mut candidates: Vec<(f32, &Hypothesis, u32)> = (parents
            .iter()
            .zip(choices.chunks_exact(choices.len() / parents.len())))
        .flat_map(|(parent, own)| {
            let possible =
                forced.as_ref().map_or(own, |forced| forced).iter().filter(|choice| **choice != Neighbour::NONE);
            possible.map(move |choice| (parent.log_probability + choice.score, parent, choice.index))
        })
        .collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (rank, (log_probability, parent, token)) in candidates.into_iter().take(2 * self.width).enumerate() {
            let (tokens, ends) =
                (|| [&parent.tokens[..], &[token]].concat(), token == self.end || length == self.limit);
            if ends && rank < self.width {
                let score = self.score(log_probability, length);
                self.finished.insert(self.finished.partition_point(|held| held.0 >= score), (score, tokens()));
                self.finished.truncate(self.width);
            } else if !ends && self.live.len() < self.width {
                self.live.push(Hypothesis { tokens: tokens(), rows: parent.rows.clone(), log_probability });
            }
        }
        if let (Some(best), Some(&(worst, _))) = (self.live.first(), self.finished.get(self.width - 1)) {
            let may_grow = self.generation.early_stopping == "never"
                && self.generation.length_penalty.is_none_or(|power| power > 0.0);
            let hope = self.score(best.log_probability, if may_grow { self.limit } else { length });
            if self.generation.early_stopping == true || hope <= worst {
                self.live.clear();
            }
        }
    }

    /// The best translation, without its start token.
    pub fn best(&self) -> Vec<u32> {
        self.finished.first().map_or(Vec::new(), |(_, tokens)| tokens[1..].into())
    }
}
