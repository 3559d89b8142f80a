//! The default score's networks, trained further on a seed lexicon. They start from their fitted weights and take steps
//! in proportion to the seed, so a small one changes little.

use super::{BATCH, Lessons, train};
use crate::error::Result;
use crate::job::{Job, Stage};
use crate::lexicon::Cut;
use crate::lexicon::candidates::Candidate;
use crate::lexicon::inputs::{Inputs, NETWORKS};
use crate::lexicon::score::{self, Networks, Scoring};
use crate::mlp::{Mlp, sigmoid};
use crate::random::Random;
use crate::stored::Stored;

pub const KIND: &str = "tuned-lexicon-filter";
const EPOCHS: usize = 10;
const MOST_STEPS: usize = 100_000;
/// The right examples at which the seed's best threshold counts as much as the default one.
const HALF_TRUST: f32 = 500.0;

#[derive(Debug)]
pub struct TunedFilter {
    networks: Networks,
    /// The least score of a source's further entries.
    threshold: f32,
}

impl TunedFilter {
    pub(super) fn train(lessons: &Lessons, scoring: &Scoring, random: &mut Random, job: &Job) -> Result<Self> {
        let mut taught: Vec<(Inputs, bool)> = Vec::new();
        for example in &lessons.examples {
            let candidate = example.candidate;
            // Most dictionaries list no translation of several words, however right it is.
            if !example.is_right && candidate.words[1].folded().contains([' ', '-']) {
                continue;
            }
            taught.push((scoring.inputs(candidate), example.is_right));
            // So that the filter also serves a bitext without its corpora.
            if candidate.nearness.is_some() && candidate.counts.linked > 0 {
                taught.push((Inputs::of_links(candidate, scoring.has_vectors), example.is_right));
            }
        }
        let mut networks = score::FITTED.clone();
        job.begin(Stage::Train, 0)?;
        for (place, network) in networks.iter_mut().enumerate() {
            let own = taught.iter().filter(|(inputs, _)| inputs.network() == place);
            let epoch = Vec::from_iter(own.map(|(inputs, is_right)| (inputs.values(), *is_right)));
            let steps = (EPOCHS * epoch.len().div_ceil(BATCH)).min(MOST_STEPS);
            if steps > 0 {
                *network = train(network.clone(), epoch, steps, random, job)?;
            }
        }
        let (logit, _) =
            lessons.best_cut(|candidate| score::logit(&networks, &scoring.inputs(candidate)), [usize::MAX]);
        let right = lessons.examples.iter().filter(|example| example.is_right).count() as f32;
        let trust = right / (right + HALF_TRUST);
        Ok(Self { networks, threshold: trust * sigmoid(logit) + (1.0 - trust) * score::CUT.further })
    }

    pub fn score(&self, candidates: &mut [Candidate], scoring: &Scoring) -> Cut {
        score::score(candidates, &self.networks, scoring);
        Cut { first: self.threshold.min(score::CUT.first), further: self.threshold, ..score::CUT }
    }

    pub fn store(&self) -> Stored {
        let mut stored = Stored::new(KIND);
        NETWORKS.iter().zip(&self.networks).for_each(|((name, _), network)| network.store(&mut stored, name));
        stored.put("threshold", &[self.threshold]);
        stored
    }

    pub fn restore(stored: &Stored) -> Result<Self> {
        let [links, with_vectors, retrieval] =
            NETWORKS.map(|(name, inputs)| Mlp::restore(stored, name, 0, inputs.len()));
        Ok(Self { networks: [links?, with_vectors?, retrieval?], threshold: stored.get_one("threshold")? })
    }
}
