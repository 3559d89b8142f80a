//! The log odds that a linked pair of words is right, by the bitext alone. The score builds on them.
//!
//! Links give a first opinion. Similarity in meaning and spelling then corrects it, by a linear discriminant between
//! the corpus's own surest entries and its stray links. That makes the correction fit any model and pair of scripts:
//! where a similarity tells nothing, it gets no weight.

use super::candidates::Candidate;

/// Examples per class at which the discriminant is half trusted.
const HALF_TRUST: f64 = 10.0;
/// Keeps a similarity that hardly varies from getting a huge weight, as a share of its variance over all candidates.
const RIDGE: f64 = 0.02;

/// The log of the geometric mean of the link weight and its share of each word's occurrences, the source's twice over.
fn link_evidence(candidate: &Candidate) -> f64 {
    let weight = f64::from(candidate.counts.weight()).max(1e-6);
    let [source, target] = candidate.frequencies.map(|frequency| weight / (frequency + 1) as f64);
    (weight * source * source * target).ln() / 3.0
}

fn similarities(candidate: &Candidate) -> [f64; 2] {
    [candidate.cosine.into(), candidate.spelling.into()]
}

struct Class {
    count: f64,
    mean: [f64; 2],
    /// The two variances and the covariance.
    spread: [f64; 3],
}

impl Class {
    fn of(candidates: &[Candidate], belongs: impl Fn(&Candidate) -> bool) -> Self {
        let members = || candidates.iter().filter(|candidate| belongs(candidate)).map(similarities);
        let count = members().count() as f64;
        let average = |term: &dyn Fn([f64; 2]) -> f64| members().map(term).sum::<f64>() / count.max(1.0);
        let mean = [0, 1].map(|axis| average(&|point| point[axis]));
        let spread =
            [(0, 0), (1, 1), (0, 1)].map(|(a, b)| average(&|point| (point[a] - mean[a]) * (point[b] - mean[b])));
        Self { count, mean, spread }
    }
}

/// Every candidate is linked.
pub fn estimate(candidates: &mut [Candidate]) {
    let sure = Class::of(candidates, |candidate| {
        candidate.best_weights.iter().all(|&best| candidate.counts.weight() >= best.max(2.0))
    });
    let stray = Class::of(candidates, |candidate| candidate.counts.linked == 1 && candidate.best_weights[0] >= 3.0);
    let all = Class::of(candidates, |_| true);
    let pooled = |term: usize| (sure.spread[term] + stray.spread[term]) / 2.0;
    let [a, b] = [0, 1].map(|axis| pooled(axis) + RIDGE * all.spread[axis] + 1e-12);
    let (covariance, gap) = (pooled(2), [0, 1].map(|axis| sure.mean[axis] - stray.mean[axis]));
    let slopes = [b * gap[0] - covariance * gap[1], a * gap[1] - covariance * gap[0]]
        .map(|term| term / (a * b - covariance * covariance));
    // Spelling alone misleads more than it helps, so without word vectors the links decide.
    let examples = if all.spread[0] > 0.0 { sure.count.min(stray.count) } else { 0.0 };
    let trust = examples / (examples + HALF_TRUST);

    for candidate in candidates {
        let (links, point) = (link_evidence(candidate), similarities(candidate));
        let log_odds: f64 =
            (0..2).map(|axis| slopes[axis] * (point[axis] - (sure.mean[axis] + stray.mean[axis]) / 2.0)).sum();
        // With nothing to back it, a single link is wrong about as often as not.
        let doubt = if candidate.counts.linked == 1 { 1.5 } else { 0.0 };
        // The two lines turn evidence into the log odds of being listed in a German-English dictionary.
        candidate.link_odds =
            (trust * (0.7 * (links + log_odds) + 0.6) + (1.0 - trust) * (1.5 * links + 2.5 - doubt)) as f32;
    }
}
