//! Launches the similarity matrices of sentence pairs, and the links drawn from them.

use super::matrix::{Matrix, check_finite};
use super::parameters::{self, CellTile, Line, Pair};
use super::queue::Buffer;
use super::{Cuda, Lane};
use crate::device::{LinkRule, PairRows};
use crate::error::{Error, ErrorKind, Result};
use crate::text::Link;

/// The side of the square that a warp of kernels/similarities.cu takes.
const CELLS_PER_SIDE: u32 = 32;
/// The count that kernels/links.cu reports for a pair with an infinity or a NaN.
const NOT_FINITE: u32 = u32::MAX;

#[derive(Default)]
pub struct Scratch {
    cells: Buffer,
    planes: Buffer,
    lines: Buffer,
    links: Buffer,
}

/// Takes `count` places after the first `total`, within what a kernel's 32-bit offsets reach.
fn claim(total: &mut u32, count: u64) -> Result<u32> {
    let end = i32::try_from(u64::from(*total) + count)
        .map_err(|_| Error::new(ErrorKind::OutOfMemory, "the sentence pairs are too large for one batch"))?;
    Ok(std::mem::replace(total, end as u32))
}

/// Leaves each pair's Z in the lane's cells. Returns where they lie, and the number of cells.
fn multiply(
    cuda: &Cuda,
    lane: &mut Lane,
    vectors: &Matrix,
    pairs: &[PairRows],
    scale: f32,
) -> Result<(Vec<Pair>, usize)> {
    let (mut places, mut tiles, mut cell_count) = (Vec::with_capacity(pairs.len()), Vec::new(), 0);
    for pair in pairs {
        let (rows, columns) =
            (vectors.checked_rows(&pair.source, "links")?, vectors.checked_rows(&pair.target, "links")?);
        let (m, n) = (rows.count, columns.count);
        let first_cell = claim(&mut cell_count, u64::from(m) * u64::from(n))?;
        // Only a low threshold finds more links than this, and the kernel then runs again.
        places.push(Pair { m, n, first_cell, first_line: 0, header: 0, room: 2 * (m + n) });
        for source in rows.split(CELLS_PER_SIDE) {
            tiles.extend(columns.split(CELLS_PER_SIDE).map(|target| {
                let first_cell = first_cell + (source.first - rows.first) * n + (target.first - columns.first);
                CellTile { source, target, first_cell, pitch: n }
            }));
        }
    }
    let Lane { queue, scratch, .. } = lane;
    queue.reserve::<f32>(&mut scratch.cells, cell_count as usize)?;
    let (table, kernel) = (queue.table(&tiles)?, cuda.kernels.f16.similarities);
    let parameters = parameters::Similarities {
        tiles: table.address,
        vectors: queue.hold(&vectors.values),
        cells: queue.hold(&scratch.cells),
        width: vectors.columns as u32,
        scale,
    };
    queue.launch(kernel.with(kernel.blocks(table.padded_entries), &parameters));
    Ok((places, cell_count as usize))
}

pub fn similarities(
    cuda: &Cuda,
    lane: &mut Lane,
    vectors: &Matrix,
    pairs: &[PairRows],
    scale: f32,
) -> Result<Vec<Vec<f32>>> {
    let (places, cell_count) = multiply(cuda, lane, vectors, pairs, scale)?;
    let cells: Vec<f32> = lane.queue.download_all(&lane.scratch.cells, cell_count)?;
    check_finite(&cells)?;
    Ok(places.iter().map(|pair| cells[pair.first_cell as usize..][..(pair.m * pair.n) as usize].to_vec()).collect())
}

pub fn links(
    cuda: &Cuda,
    lane: &mut Lane,
    vectors: &Matrix,
    pairs: &[PairRows],
    scale: f32,
    rule: LinkRule,
) -> Result<Vec<Vec<Link>>> {
    let (mut places, cell_count) = multiply(cuda, lane, vectors, pairs, scale)?;
    let planes = if matches!(rule, LinkRule::Context { .. }) { 2 * cell_count } else { 1 };
    lane.queue.reserve::<f32>(&mut lane.scratch.planes, planes)?;
    let mut found = draw(cuda, lane, &mut places, rule)?;
    let count = |found: &[Link], pair: &Pair| found[pair.header as usize].source;
    if places.iter().any(|pair| count(&found, pair) == NOT_FINITE) {
        return Err(Error::not_finite());
    }
    if places.iter().any(|pair| count(&found, pair) > pair.room) {
        places.iter_mut().for_each(|pair| pair.room = count(&found, pair));
        found = draw(cuda, lane, &mut places, rule)?;
    }
    let sorted = |pair: &Pair| {
        let mut links = found[pair.header as usize + 1..][..count(&found, pair).min(pair.room) as usize].to_vec();
        links.sort_unstable_by_key(|link| (link.source, link.target));
        links
    };
    Ok(places.iter().map(sorted).collect())
}

/// Gives each pair its room, and returns all of it.
fn draw(cuda: &Cuda, lane: &mut Lane, places: &mut [Pair], rule: LinkRule) -> Result<Vec<Link>> {
    let (mut line_count, mut link_count) = (0, 0);
    for pair in places.iter_mut() {
        pair.first_line = claim(&mut line_count, (pair.m + pair.n).into())?;
        pair.header = claim(&mut link_count, 1 + u64::from(pair.room))?;
    }
    let Lane { queue, scratch, .. } = lane;
    queue.reserve::<Line>(&mut scratch.lines, line_count as usize)?;
    queue.reserve::<Link>(&mut scratch.links, link_count as usize)?;
    let (table, kernel) = (queue.table(places)?, cuda.kernels.f16.links);
    let (rule, setting) = match rule {
        LinkRule::Argmax { distortion } => (0, distortion),
        LinkRule::Itermax { distortion } => (1, distortion),
        LinkRule::Softmax { threshold } => (2, threshold),
        LinkRule::Context { floor } => (3, floor),
    };
    let parameters = parameters::Links {
        pairs: table.address,
        cells: queue.hold(&scratch.cells),
        planes: queue.hold(&scratch.planes),
        lines: queue.hold(&scratch.lines),
        links: queue.hold(&scratch.links),
        rule,
        setting,
    };
    queue.launch(kernel.with(kernel.blocks(table.padded_entries), &parameters));
    queue.download_all(&scratch.links, link_count as usize)
}
