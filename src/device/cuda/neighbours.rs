//! Drives the search over sides of any size.
//!
//! As many targets as fit stay on the GPU, and the sources pass by in chunks. Two queues take the chunks in turn, so
//! that one is filled while the other multiplies. The targets arrive while the first chunk is compared with them.

use std::ops::Range;
use std::sync::PoisonError;

use super::Cuda;
use super::matrix::{WIDTH_STEP, require};
use super::search_block::{Block, DOUBT_BYTES, Layout};
use crate::device::{MAX_NEIGHBOURS, Neighbour, Neighbours, Rows};
use crate::error::{Error, ErrorKind, Result, try_filled};
use crate::job::{Job, ranges};

/// The share of the second-level cache that the targets of one launch fill. In a longer launch the blocks drift apart,
/// and no longer find each other's tiles there. On an H100 this is 12,672 rows of 768 halves.
const CACHE_SHARE: f64 = 0.375;
/// The log has room for one in so many of a launch's pairs. A side's first launches leave about one in 70 in doubt.
const PAIRS_PER_DOUBT: usize = 48;
const LEAST_DOUBTS: usize = 1 << 12;
const MOST_DOUBTS: usize = 1 << 25;
/// The memory of a search that is kept for the next one.
const MOST_IDLE_BYTES: usize = 64 << 20;

struct Workspace {
    chunks: [Block; 2],
    targets: Block,
    chunk_rows: usize,
    target_rows: usize,
    launch_rows: usize,
}

impl Workspace {
    /// Takes most of the spare memory, and less each time that the GPU refuses.
    fn new(cuda: &Cuda, rows: [usize; 2], layouts: [Layout; 2]) -> Result<Self> {
        let mut idle = cuda.idle_search.lock().unwrap_or_else(PoisonError::into_inner).take();
        let free = cuda.spare_bytes()? + idle.iter().flatten().map(Block::bytes).sum::<usize>();
        let mut chunk_rows =
            (free / 8 / layouts[0].row_bytes()).min(cuda.rows_for_all_multiprocessors()).clamp(1, rows[0]);
        let mut target_rows = (free / 2 / layouts[1].row_bytes()).clamp(1, rows[1]);
        let (cache, tile) = (cuda.kernels.context().card.cache_bytes, cuda.kernels.f16.search.shape.columns as usize);
        let multiplied_bytes = layouts[1].pitch * if layouts[1].is_rounded { 1 } else { 2 };
        let launch_rows = ((cache as f64 * CACHE_SHARE) as usize / multiplied_bytes / tile).max(1) * tile;
        loop {
            let doubts = (chunk_rows * launch_rows.min(target_rows) / PAIRS_PER_DOUBT).clamp(LEAST_DOUBTS, MOST_DOUBTS);
            let doubts = doubts.min(free / 32 / DOUBT_BYTES).min(chunk_rows * target_rows);
            let [first, second, mut targets] = match idle.take() {
                Some(blocks) => blocks,
                None => [Block::new(cuda)?, Block::new(cuda)?, Block::new(cuda)?],
            };
            let mut chunks = [first, second];
            let reserved = (targets.reserve(layouts[1], target_rows, 0))
                .and_then(|()| chunks.iter_mut().try_for_each(|chunk| chunk.reserve(layouts[0], chunk_rows, doubts)));
            match reserved {
                Err(error) if error.kind() == ErrorKind::OutOfMemory && chunk_rows.max(target_rows) > 1 => {
                    let most = chunk_rows.max(target_rows) / 2;
                    (chunk_rows, target_rows) = (chunk_rows.min(most), target_rows.min(most));
                }
                outcome => return outcome.map(|()| Self { chunks, targets, chunk_rows, target_rows, launch_rows }),
            }
        }
    }

    /// Compares every source with these targets.
    fn pass(
        &mut self,
        cuda: &Cuda,
        [source, target]: [&dyn Rows; 2],
        resident: Range<usize>,
        [of_sources, of_targets]: &mut [Neighbours; 2],
        job: &Job,
    ) -> Result<()> {
        let Self { chunks, targets, .. } = self;
        let mut collect = |chunk: &mut Block| {
            let searched = chunk.collect(of_sources, resident.start > 0)?;
            job.advance(searched as u64 * resident.len() as u64)
        };
        targets.start(&resident)?;
        for (turn, rows) in ranges(0..source.rows(), self.chunk_rows).enumerate() {
            let chunk = &mut chunks[turn % 2];
            collect(chunk)?;
            chunk.start(&rows)?;
            chunk.extend(cuda, source, rows.end)?;
            for columns in ranges(resident.clone(), self.launch_rows) {
                if turn == 0 {
                    targets.extend(cuda, target, columns.end)?;
                    targets.set_floors(cuda, columns.clone(), chunk)?;
                    targets.queue.finish()?;
                    job.advance(0)?;
                }
                if columns.start == resident.start {
                    chunk.set_floors(cuda, rows.clone(), targets)?;
                }
                chunk.search(cuda, targets, columns)?;
            }
        }
        chunks.iter_mut().try_for_each(collect)?;
        targets.collect(of_targets, false).map(drop)
    }

    fn keep_if_small(self, cuda: &Cuda) {
        let [first, second] = self.chunks;
        let blocks = [first, second, self.targets];
        let bytes: usize = blocks.iter().map(Block::bytes).sum();
        if bytes <= MOST_IDLE_BYTES.min(cuda.spare_bytes().unwrap_or(0) / 64) {
            *cuda.idle_search.lock().unwrap_or_else(PoisonError::into_inner) = Some(blocks);
        }
    }
}

pub fn search(cuda: &Cuda, sides: [&dyn Rows; 2], k: usize, job: &Job) -> Result<[Neighbours; 2]> {
    let (width, is_rounded) = (sides[0].width(), cuda.kernels.int8.is_some());
    require(width == sides[1].width() && width > 0 && (1..=MAX_NEIGHBOURS).contains(&k), "neighbours")?;
    let rows = sides.map(Rows::rows);
    require(rows.iter().all(|rows| (1..u32::MAX as usize).contains(rows)), "neighbours")?;
    let pitch = width.next_multiple_of(if is_rounded { 2 * WIDTH_STEP } else { WIDTH_STEP });
    let layouts = [rows[1], rows[0]].map(|others| Layout { pitch, k: k.min(others), is_rounded });
    let unfilled = |side: usize| {
        let k = layouts[side].k;
        try_filled(Neighbour::NONE, rows[side] * k).map(|lists| Neighbours { k, lists: lists.into() })
    };
    let (mut found, mut space) = ([unfilled(0)?, unfilled(1)?], Workspace::new(cuda, rows, layouts)?);
    if is_rounded {
        let centres = [sides[0].centre()?, sides[1].centre()?];
        space.chunks.iter_mut().try_for_each(|chunk| chunk.set_centres(&centres[0], &centres[1]))?;
        space.targets.set_centres(&centres[1], &centres[0])?;
    }
    for resident in ranges(0..rows[1], space.target_rows) {
        space.pass(cuda, sides, resident, &mut found, job)?;
    }
    space.keep_if_small(cuda);

    // A NaN enters no list, so its row stays unfilled.
    let finite = found.iter().flat_map(|side| side.lists.iter()).all(|neighbour| neighbour.score.is_finite());
    if finite { Ok(found) } else { Err(Error::not_finite()) }
}
