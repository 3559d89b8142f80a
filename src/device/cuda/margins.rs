//! Launches kernels/margins.cu.

use super::matrix::require;
use super::queue::{Buffer, Queue};
use super::{Cuda, parameters};
use crate::device::{Margin, Neighbour, Neighbours};
use crate::error::Result;
use crate::storage::Array;

/// Lists pass through the card in pieces of so many rows. Only the means stay.
const ROWS_PER_PIECE: usize = 1 << 18;

pub fn best(cuda: &Cuda, sides: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]> {
    require(sides.iter().all(|side| side.k > 0 && side.lists.len().is_multiple_of(side.k)), "margins")?;
    let rows = sides.each_ref().map(|side| side.lists.len() / side.k);
    let in_range = |side: usize| sides[side].lists.iter().all(|neighbour| (neighbour.index as usize) < rows[1 - side]);
    require(in_range(0) && in_range(1), "margins")?;

    let queue = &mut Queue::new(&cuda.kernels)?;
    let (mut means, mut lists, mut out) = (<[Buffer; 2]>::default(), Buffer::default(), Buffer::default());
    let pieces = |side: usize| {
        let offsets = (0..).step_by(ROWS_PER_PIECE * size_of::<f32>());
        sides[side].lists.chunks(ROWS_PER_PIECE * sides[side].k).zip(offsets)
    };
    for side in 0..2 {
        queue.reserve::<f32>(&mut means[side], rows[side])?;
        for (piece, offset) in pieces(side) {
            let (count, kernel) = (piece.len() / sides[side].k, cuda.kernels.f16.neighbour_means);
            queue.reserve::<Neighbour>(&mut lists, piece.len())?;
            queue.upload(&lists, 0, piece)?;
            let parameters = parameters::NeighbourMeans {
                lists: queue.hold(&lists),
                means: queue.hold(&means[side]) + offset,
                rows: count as u32,
                k: sides[side].k as u32,
            };
            queue.launch(kernel.with(kernel.blocks(count), &parameters));
        }
    }

    let unfilled = |side: usize| Array::filled(Neighbour::NONE, rows[side], sides[side].lists.memory());
    let mut best = [unfilled(0)?, unfilled(1)?];
    for side in 0..2 {
        for (piece, offset) in pieces(side) {
            let (count, kernel) = (piece.len() / sides[side].k, cuda.kernels.f16.margins);
            queue.reserve::<Neighbour>(&mut out, count)?;
            queue.upload(&lists, 0, piece)?;
            let parameters = parameters::Margins {
                lists: queue.hold(&lists),
                means: queue.hold(&means[side]) + offset,
                other_means: queue.hold(&means[1 - side]),
                out: queue.hold(&out),
                rows: count as u32,
                k: sides[side].k as u32,
                margin: match margin {
                    Margin::Ratio => 0,
                    Margin::Distance => 1,
                    Margin::Absolute => 2,
                },
                padding: 0,
            };
            queue.launch(kernel.with(kernel.blocks(count), &parameters));
            let of_piece = &mut best[side][offset as usize / size_of::<f32>()..];
            queue.download(&out, count, |first, values| of_piece[first..][..values.len()].copy_from_slice(values))?;
        }
    }
    Ok(best)
}
