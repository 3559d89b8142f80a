//! How many of the mined pairs to keep. Two rules each name a number, and the greater counts, so that text which defeats
//! one of them does not empty the result.
//!
//! Mining again without each sentence's partner gives *decoys*: pairs that are not translations, scored by the same
//! model in the same corpora. Scores of chance pairs fall off exponentially above the decoys' median, at a rate that
//! the decoys' spread tells. The first rule cuts a little below where a pair is as likely to be chance as not.
//!
//! A pair is *close* if its sentences are much nearer to each other than to their further neighbours, which chance
//! hardly ever brings about. The second rule keeps pairs for as long as most are close. It serves where paraphrases
//! leave few true decoys, and where there are too few pairs for statistics.

use super::{MinedPair, Taken};
use crate::device::Neighbours;
use crate::error::Result;
use crate::storage::Array;

/// Minus the log of the probability at which an excess over chance is believed.
const SIGNIFICANCE: f64 = 10.0;
/// Fewer decoys than this give too rough a spread to replace a first estimate.
const ENOUGH_DECOYS: usize = 50;
/// How far the cut lies below even odds, in spreads. Where translations reach that low, they are worth the chance
/// pairs among them; where they do not, there are few pairs to take in.
const BELOW_EVEN_ODDS: f64 = 0.5;
/// The neighbour that a pair's distance is set against, counted from one.
const FURTHER_NEIGHBOUR: usize = 5;
/// The ratio of the two distances under which a pair is close, and by how much less or more it is clearly one or other.
const CLOSE: f32 = 0.5;
const CLEARLY: f32 = 0.15;
/// Unrelated corpora may well have so many close pairs.
const STRAY_CLOSE_PAIRS: f64 = 3.0;
/// What rounding to f16 may add to a distance.
const ROUNDING: f32 = 1e-3;

/// The first `k` of each list, passing over the partner that its row has in `pairs`.
pub fn without_partners(neighbours: &[Neighbours; 2], pairs: &[MinedPair], k: [usize; 2]) -> Result<[Neighbours; 2]> {
    let side = |side: usize| -> Result<Neighbours> {
        let memory = neighbours[side].lists.memory();
        let mut partners = Array::filled(None, neighbours[side].rows().len(), memory)?;
        pairs.iter().rev().for_each(|pair| partners[pair.end(side)] = Some(pair.end(1 - side) as u32));
        let rest = neighbours[side].rows().zip(&*partners).flat_map(|(list, partner)| {
            list.iter().filter(move |neighbour| Some(neighbour.index) != *partner).take(k[side])
        });
        Ok(Neighbours { k: k[side], lists: Array::collect(rest.copied(), memory)? })
    };
    Ok([side(0)?, side(1)?])
}

/// The pair's cosine distance over the mean distance of its sentences to their further neighbours (after Lowe 2004).
/// Unlike the cosine, it means the same with any model.
fn distance_ratio(pair: &MinedPair, neighbours: &[Neighbours; 2]) -> f32 {
    let lists = [0, 1].map(|side| neighbours[side].row(pair.end(side)));
    let listed = |side: usize| lists[side].iter().find(|near| near.index as usize == pair.end(1 - side));
    let cosine = listed(0).or_else(|| listed(1)).map_or(0.0, |near| near.score);
    let [source, target] = lists.map(|list| list[list.len().min(FURTHER_NEIGHBOUR) - 1].score);
    let distance = |cosine: f32| (1.0 - cosine).max(0.0) + ROUNDING;
    distance(cosine) / distance((source + target) / 2.0)
}

/// `pairs` and `decoys` come from `neighbours`, best first. Returns zero if chance alone would give the pairs.
pub fn pairs_to_keep(pairs: &[MinedPair], mut decoys: Array<MinedPair>, neighbours: &[Neighbours; 2]) -> Result<usize> {
    // A close decoy is a near-duplicate or a paraphrase of a translation.
    decoys.retain(|decoy| distance_ratio(decoy, neighbours) > CLOSE);
    let close = mostly_close(pairs, neighbours);
    let kept = close.max(beyond_chance(pairs, &decoys));
    // The runner-up to a translation spreads wider than the runner-up to a chance pair, and the rule is made for that.
    let mut taken = Taken::new(neighbours.each_ref().map(|side| side.rows().len()), decoys.memory())?;
    pairs[..kept].iter().for_each(|pair| taken.add(pair));
    decoys.retain(|pair| taken.is_free(pair));
    Ok(if kept > 0 && decoys.len() >= ENOUGH_DECOYS { close.max(beyond_chance(pairs, &decoys)) } else { kept })
}

/// The number of pairs at which the close ones lead the others by most.
fn mostly_close(pairs: &[MinedPair], neighbours: &[Neighbours; 2]) -> usize {
    let (mut kept, mut lead, mut best_lead) = (0, 0.0, STRAY_CLOSE_PAIRS);
    for (count, pair) in (1..).zip(pairs) {
        lead += f64::from((CLOSE - distance_ratio(pair, neighbours)) / CLEARLY).clamp(-1.0, 1.0);
        if lead > best_lead {
            (kept, best_lead) = (count, lead);
        }
    }
    kept
}

fn beyond_chance(pairs: &[MinedPair], decoys: &[MinedPair]) -> usize {
    if decoys.is_empty() {
        return 0;
    }
    let from_top = |share: f64| {
        let place = share * (decoys.len() - 1) as f64;
        let [above, below] = [place.floor(), place.ceil()].map(|place| f64::from(decoys[place as usize].score));
        above + (below - above) * place.fract()
    };
    let median = from_top(0.5);
    let spread = (from_top(0.1) - median).max(1e-6);
    // Hardly any translation scores this low, so these pairs tell how many chance pairs there are above the median.
    let in_first_spread = pairs.iter().filter(|pair| (median..median + spread).contains(&pair.score.into())).count();
    let above_median = (in_first_spread + 1) as f64 / (1.0 - (-1f64).exp());
    let (mut even_odds, mut best_gain, mut is_significant) = (f64::INFINITY, 0.0, false);
    for (count, pair) in (1..).zip(pairs) {
        // Each chance pair counts twice: it is no gain, and it is a loss.
        let (found, expected) = (count as f64, 2.0 * above_median * ((median - f64::from(pair.score)) / spread).exp());
        if found - expected > best_gain {
            (even_odds, best_gain) = (pair.score.into(), found - expected);
            // The Chernoff bound on a Poisson count.
            is_significant |= found * (found / expected).ln() - best_gain > SIGNIFICANCE;
        }
    }
    let cut = even_odds - BELOW_EVEN_ODDS * spread;
    if is_significant { pairs.partition_point(|pair| f64::from(pair.score) >= cut) } else { 0 }
}
