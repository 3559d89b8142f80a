//! Each row's nearest neighbours, block by block. Lists merge exactly, so the blocks' size changes nothing.

mod approximate;

use std::time::{Duration, Instant};

pub use approximate::IndexOptions;
use bytemuck::cast_slice;

use crate::device::{Device, Neighbour, Neighbours, Vectors};
use crate::error::{Error, Result};
use crate::job::{Job, Stage, ranges};
use crate::model::SentenceVectors;
use crate::storage::{Folder, Key};

const STAGE: &str = "neighbours";
/// Writing the lists to the work folder takes at most this share of the time.
const WORK_PER_SAVE: u32 = 30;
const LEAST_BLOCK_ROWS: usize = 64;

/// The lists so far. Offering a neighbour again changes nothing, so work may be repeated from any earlier `position`.
struct Search<'a> {
    pub found: [Neighbours; 2],
    /// Its meaning is the method's. It starts as zeros.
    pub position: [usize; 3],
    key: Key,
    folder: Option<&'a Folder>,
    next_save: Instant,
}

impl<'a> Search<'a> {
    fn resume(sides: [&SentenceVectors; 2], k: usize, method: Key, job: &'a Job) -> Result<Self> {
        let unfilled =
            |side: usize| Neighbours::unfilled(sides[side].rows(), k.min(sides[1 - side].rows()), job.memory());
        let mut search = Self {
            found: [unfilled(0)?, unfilled(1)?],
            position: [0; 3],
            key: method,
            folder: job.folder(),
            next_save: Instant::now(),
        };
        if let Some(folder) = job.folder() {
            search.key = method.and(&sides).and_values(&[k]);
            if let Some(piece) = folder.find(STAGE, search.key)? {
                (0..2).for_each(|side| search.found[side].lists.copy_from_slice(piece.section(side)));
                search.position.copy_from_slice(piece.section(2));
            }
        }
        Ok(search)
    }

    pub fn reach(&mut self, position: [usize; 3], is_finished: bool) -> Result<()> {
        let start = Instant::now();
        if let Some(folder) = self.folder.filter(|_| is_finished || start >= self.next_save) {
            let [source, target] = self.found.each_ref().map(|side| cast_slice(&side.lists));
            folder.keep(STAGE, self.key, &[source, target, cast_slice(&position)])?;
            self.next_save = Instant::now() + WORK_PER_SAVE * start.elapsed().max(Duration::from_millis(1));
        }
        self.position = position;
        Ok(())
    }
}

/// `None` if a side is empty.
pub fn search(
    device: &Device,
    sides: [&SentenceVectors; 2],
    k: usize,
    index: Option<&IndexOptions>,
    job: &Job,
) -> Result<Option<[Neighbours; 2]>> {
    let [source, target] = sides.map(SentenceVectors::width);
    if source != target {
        return Err(Error::input(format!("source vectors have {source} values, target vectors {target}")));
    } else if sides.iter().any(|side| side.rows() == 0) {
        return job.begin(Stage::Search, 0).map(|()| None);
    }
    let mut search = Search::resume(sides, k, device.key().and_options(&index), job)?;
    match index {
        Some(index) => approximate::search(device, sides, index, &mut search, job)?,
        None => exact(device, sides, k, &mut search, job)?,
    }
    Ok(Some(search.found))
}

/// The position is the sources that are finished, then the sources and the targets up to which the rest have met.
fn exact(device: &Device, sides: [&SentenceVectors; 2], k: usize, search: &mut Search, job: &Job) -> Result<()> {
    let (rows, width) = (sides.map(SentenceVectors::rows), sides[0].width());
    let (most_rows, value_bytes) = device.search_blocks();
    let copy_bytes = if sides.iter().any(|side| side.is_in_pieces()) { size_of::<half::f16>() } else { 0 };
    let both_rows_bytes = 2 * (width * (value_bytes + copy_bytes) + (2 * k + 1) * size_of::<Neighbour>());
    let block_rows = (job.memory().spare() / both_rows_bytes).clamp(LEAST_BLOCK_ROWS, most_rows);
    let blocks = |side: usize, first: usize| {
        let size = rows[side].div_ceil(rows[side].div_ceil(block_rows));
        ranges(first..rows[side], size)
    };
    let [finished, met_sources, met_targets] = search.position;
    job.begin(Stage::Search, rows[0] as u64 * rows[1] as u64)?;
    job.advance(finished as u64 * rows[1] as u64)?;
    for sources in blocks(0, finished) {
        let (source, first) =
            (sides[0].block(sources.clone())?, if sources.end <= met_sources { met_targets } else { 0 });
        job.advance(sources.len() as u64 * first as u64)?;
        for targets in blocks(1, first) {
            let target = sides[1].block(targets.clone())?;
            let [source, target] = [&source, &target].map(|values| Vectors { values, width });
            let [of_sources, of_targets] = device.neighbours(source, target, k, &job.continued())?;
            search.found[0].merge(sources.start, &of_sources, targets.start, device.pool());
            search.found[1].merge(targets.start, &of_targets, sources.start, device.pool());
            let position =
                if targets.end < rows[1] { [sources.start, sources.end, targets.end] } else { [sources.end, 0, 0] };
            search.reach(position, position[0] == rows[0])?;
        }
    }
    Ok(())
}
