//! The default score: the chance that a dictionary lists the entry, by a small network for each kind of evidence.
//! `tools/fit_score.py` fits them, and writes `weights.json`.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::Cut;
use super::candidates::Candidate;
use super::inputs::{Inputs, NETWORKS};
use super::words::Words;
use crate::mlp::Mlp;

const WEIGHTS: &str = include_str!("weights.json");
pub const CUT: Cut = Cut { first: 0.2, further: 0.3, top: usize::MAX };

/// In the order of [`NETWORKS`].
pub type Networks = [Mlp<1>; NETWORKS.len()];

pub static FITTED: LazyLock<Networks> = LazyLock::new(|| {
    let all: serde_json::Value = serde_json::from_str(WEIGHTS).expect("the weights are JSON");
    NETWORKS.map(|(name, inputs)| {
        assert_eq!(all[name]["inputs"], serde_json::json!(inputs), "the weights were fitted to other inputs");
        let parameters = serde_json::from_value(all[name]["parameters"].clone()).expect("parameters are numbers");
        Mlp::from_parameters(0, inputs.len(), parameters).expect("the parameters fit the network")
    })
});

/// What a candidate's inputs depend on, beside itself.
pub struct Scoring<'a> {
    pub words: &'a [Words; 2],
    /// Whether the candidates' cosines were measured.
    pub has_vectors: bool,
}

impl Scoring<'_> {
    pub fn inputs(&self, candidate: &Candidate) -> Inputs {
        match candidate.nearness {
            Some(nearness) => Inputs::of_retrieval(candidate, nearness, self.words),
            None => Inputs::of_links(candidate, self.has_vectors),
        }
    }
}

pub fn logit(networks: &Networks, inputs: &Inputs) -> f32 {
    networks[inputs.network()].logits(inputs.values())[0]
}

/// Call it within a pool.
pub fn score(candidates: &mut [Candidate], networks: &Networks, scoring: &Scoring) {
    candidates
        .par_iter_mut()
        .for_each(|candidate| candidate.set_logit(logit(networks, &scoring.inputs(candidate)).into()));
}

/// A word is as like itself as can be, in meaning and in spelling, so the few pairs that leave it untranslated would
/// outweigh the many that translate it. A copy therefore ranks below the word's commonest translation, if that has
/// many more links.
pub fn demote_copies(candidates: &mut [Candidate]) {
    const JUST_BELOW: f64 = 0.01;
    for targets in candidates.chunk_by_mut(Candidate::has_same_source) {
        let Some(copy) = targets.iter().position(Candidate::is_copy) else { continue };
        let copied = targets[copy].counts;
        let has_many_more = |target: &&Candidate| {
            target.counts.linked >= copied.linked + 2 && target.counts.weight() >= 2.0 * copied.weight().max(0.75)
        };
        let commonest =
            targets.iter().filter(has_many_more).max_by(|a, b| a.counts.weight().total_cmp(&b.counts.weight()));
        if let Some(translation) = commonest.map(|translation| translation.order) {
            targets[copy].set_logit(targets[copy].order.min(translation - JUST_BELOW));
        }
    }
}
