//! How many of the mined pairs to keep, from the scores' own distribution.
//!
//! Mining again without each sentence's partner gives *decoys*: pairs that are not translations, scored by the same
//! model in the same corpora. Scores of chance pairs fall off exponentially above the decoys' median, at a rate that
//! the decoys' spread tells. The cut goes where a pair is as likely to be chance as not.

use super::{MinedPair, Taken};
use crate::device::Neighbours;
use crate::error::Result;
use crate::storage::Array;

/// Minus the log of the probability at which an excess over chance is believed.
const SIGNIFICANCE: f64 = 10.0;
/// Fewer decoys than this give too rough a spread to replace a first estimate.
const ENOUGH_DECOYS: usize = 50;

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

/// Both lists are sorted, best first. Returns zero if the scores are what chance alone would give.
pub fn pairs_to_keep(pairs: &[MinedPair], mut decoys: Array<MinedPair>, rows: [usize; 2]) -> Result<usize> {
    let kept = beyond_chance(pairs, &decoys);
    // The runner-up to a translation spreads wider than the runner-up to a chance pair, and the rule is made for that.
    let mut taken = Taken::new(rows, decoys.memory())?;
    pairs[..kept].iter().for_each(|pair| taken.add(pair));
    decoys.retain(|pair| taken.is_free(pair));
    Ok(if kept > 0 && decoys.len() >= ENOUGH_DECOYS { beyond_chance(pairs, &decoys) } else { kept })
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
    let (mut kept, mut best_gain, mut is_significant) = (0, 0.0, false);
    for (count, pair) in (1..).zip(pairs) {
        // Each chance pair counts twice: it is no gain, and it is a loss.
        let (found, expected) = (count as f64, 2.0 * above_median * ((median - f64::from(pair.score)) / spread).exp());
        if found - expected > best_gain {
            (kept, best_gain) = (count, found - expected);
            // The Chernoff bound on a Poisson count.
            is_significant |= found * (found / expected).ln() - best_gain > SIGNIFICANCE;
        }
    }
    if is_significant { kept } else { 0 }
}
