//! Each row's best neighbour by margin.

use crate::device::{Margin, Neighbour, Neighbours};
use crate::error::Result;
use crate::storage::Array;

pub fn best_by_margin(neighbours: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]> {
    let memory = neighbours[0].lists.memory();
    let means = [Array::collect(neighbours[0].means(), memory)?, Array::collect(neighbours[1].means(), memory)?];
    let best = |side: usize| {
        let best_of = |(list, &own_mean): (&[Neighbour], &f32)| {
            let scored = list.iter().map(|&Neighbour { score, index }| Neighbour {
                score: margin.score(score, own_mean, means[1 - side][index as usize]),
                index,
            });
            scored.fold(Neighbour::NONE, |best, next| if next.beats(best) { next } else { best })
        };
        Array::collect(neighbours[side].rows().zip(&*means[side]).map(best_of), memory)
    };
    Ok([best(0)?, best(1)?])
}
