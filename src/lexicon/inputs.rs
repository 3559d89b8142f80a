//! What the score's networks see of a candidate. Every input is bounded, so that a corpus far larger than those that
//! they were fitted to takes them nowhere new, and none depends on the scale of a model's cosines.

use serde::{Deserialize, Serialize};

use super::candidates::Candidate;
use super::retrieval::Nearness;
use super::words::Words;

/// More links or occurrences than these tell nothing more.
const MOST_WEIGHT: f32 = 30.0;
const MOST_FREQUENCY: f32 = 300.0;

pub const LINK_INPUTS: [&str; 13] = [
    "link_odds",
    "log_weight",
    "weight_per_link",
    "one_to_one_share",
    "single_link",
    "source_covered",
    "target_covered",
    "share_of_source_best",
    "share_of_target_best",
    "log_source_count",
    "log_target_count",
    "spelling",
    "copy",
];

pub const RETRIEVAL_INPUTS: [&str; 17] = [
    "csls",
    "behind_source_best",
    "ahead_for_source",
    "behind_target_best",
    "ahead_for_target",
    "cosine_alone",
    "cosine_in_context",
    "log_weight",
    "source_covered",
    "target_covered",
    "source_linked_elsewhere",
    "target_linked_elsewhere",
    "log_source_count",
    "log_target_count",
    "frequency_gap",
    "spelling",
    "copy",
];

/// The inputs of one of the networks, and which it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inputs {
    Links([f32; LINK_INPUTS.len()]),
    /// The same, where a model's word vectors have corrected the odds.
    LinksAndVectors([f32; LINK_INPUTS.len()]),
    Retrieval([f32; RETRIEVAL_INPUTS.len()]),
}

/// Those of the kinds of [`Inputs`], with the names of their inputs.
pub const NETWORKS: [(&str, &[&str]); 3] =
    [("links", &LINK_INPUTS), ("links_and_vectors", &LINK_INPUTS), ("retrieval", &RETRIEVAL_INPUTS)];

fn log_weight(weight: f32) -> f32 {
    weight.clamp(0.0, MOST_WEIGHT).ln_1p() / 2.0
}

fn log_count(count: u64) -> f32 {
    (count as f32).clamp(1.0, MOST_FREQUENCY).ln() / 3.0
}

/// The share of each word's occurrences in the bitext that these links take.
fn covered(candidate: &Candidate) -> [f32; 2] {
    candidate.frequencies.map(|frequency| (candidate.counts.weight() / (frequency as f32 + 0.5)).min(1.0))
}

impl Inputs {
    /// For a candidate that has links.
    pub(super) fn of_links(candidate: &Candidate, has_vectors: bool) -> Self {
        let (weight, linked) = (candidate.counts.weight(), candidate.counts.linked);
        let [source_covered, target_covered] = covered(candidate);
        let [source_share, target_share] = candidate.best_weights.map(|best| (weight / best.max(1e-6)).sqrt());
        let inputs = [
            candidate.link_odds.clamp(-8.0, 8.0) / 3.0,
            log_weight(weight),
            weight / linked as f32,
            candidate.counts.one_to_one as f32 / linked as f32,
            f32::from(linked == 1),
            source_covered,
            target_covered,
            source_share,
            target_share,
            log_count(candidate.frequencies[0]),
            log_count(candidate.frequencies[1]),
            candidate.spelling,
            f32::from(candidate.is_copy()),
        ];
        if has_vectors { Self::LinksAndVectors(inputs) } else { Self::Links(inputs) }
    }

    pub(super) fn of_retrieval(candidate: &Candidate, nearness: Nearness, words: &[Words; 2]) -> Self {
        let weight = candidate.counts.weight();
        let [source_covered, target_covered] = covered(candidate);
        let [source_lead, target_lead] = nearness.rivals.map(|rival| 5.0 * (nearness.csls - rival));
        let counts = [0, 1].map(|side| words[side].frequency(candidate.words[side].id).max(1));
        let [source_rate, target_rate] = [0, 1].map(|side| counts[side] as f32 / words[side].corpus_total as f32);
        Self::Retrieval([
            3.0 * nearness.csls,
            source_lead.clamp(-5.0, 0.0),
            source_lead.clamp(0.0, 1.5),
            target_lead.clamp(-5.0, 0.0),
            target_lead.clamp(0.0, 1.5),
            3.0 * (nearness.alone - 0.5),
            3.0 * (nearness.in_context - 0.5),
            log_weight(weight),
            source_covered,
            target_covered,
            log_weight(candidate.best_weights[0] - weight),
            log_weight(candidate.best_weights[1] - weight),
            log_count(counts[0]),
            log_count(counts[1]),
            (source_rate / target_rate).ln().abs().min(6.0) / 3.0,
            candidate.spelling,
            f32::from(candidate.is_copy()),
        ])
    }

    /// Those of the network with this name, if it takes so many.
    pub fn named(network: &str, values: &[f32]) -> Option<Self> {
        match NETWORKS.iter().position(|&(name, _)| name == network)? {
            0 => values.try_into().ok().map(Self::Links),
            1 => values.try_into().ok().map(Self::LinksAndVectors),
            _ => values.try_into().ok().map(Self::Retrieval),
        }
    }

    /// Its place among the [`NETWORKS`].
    pub fn network(&self) -> usize {
        match self {
            Self::Links(_) => 0,
            Self::LinksAndVectors(_) => 1,
            Self::Retrieval(_) => 2,
        }
    }

    pub fn values(&self) -> &[f32] {
        match self {
            Self::Links(values) | Self::LinksAndVectors(values) => values,
            Self::Retrieval(values) => values,
        }
    }
}
