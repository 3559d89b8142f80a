//! Each row's nearest neighbours, block by block. Lists merge exactly, so the blocks' size changes nothing.

mod approximate;

use std::time::{Duration, Instant};

pub use approximate::IndexOptions;
use bytemuck::cast_slice;

use crate::device::{Device, Neighbour, Neighbours, Rows, Window};
use crate::error::{Error, Result};
use crate::job::{Job, Stage, ranges};
use crate::model::{SentenceVectors, Unrounded};
use crate::storage::{Folder, Key, Piece};

const STAGE: &str = "neighbours";
/// Writing the lists to the work folder takes at most this share of the time.
const WORK_PER_SAVE: u32 = 30;
const LEAST_BLOCK_ROWS: usize = 64;
/// The sources that are searched again, to check another build's lists.
const CHECKED_ROWS: usize = 64;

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
    /// It is kept nowhere.
    fn new(rows: [usize; 2], k: usize, job: &Job) -> Result<Self> {
        let unfilled = |side: usize| Neighbours::unfilled(rows[side], k.min(rows[1 - side]), job.memory());
        let found = [unfilled(0)?, unfilled(1)?];
        Ok(Self { found, position: [0; 3], key: Key::default(), folder: None, next_save: Instant::now() })
    }

    fn resume(
        device: &Device,
        sides: [&SentenceVectors; 2],
        k: usize,
        index: Option<&IndexOptions>,
        job: &'a Job,
    ) -> Result<Self> {
        let mut search = Self { folder: job.folder(), ..Self::new(sides.map(Rows::rows), k, job)? };
        let Some(folder) = job.folder() else { return Ok(search) };
        search.key = device.key(folder).and_options(&index).and(&sides).and_values(&[k]);
        let still_holds = |kept: &Piece| Ok(index.is_none() && finds_again(kept, device, sides, k, job)?);
        if let Some(piece) = folder.find(STAGE, search.key, still_holds)? {
            (0..2).for_each(|side| search.found[side].lists.copy_from_slice(piece.section(side)));
            search.position.copy_from_slice(piece.section(2));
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

/// Whether the first sources still have the neighbours that an exact search kept, among the targets that they had met.
fn finds_again(kept: &Piece, device: &Device, sides: [&SentenceVectors; 2], k: usize, job: &Job) -> Result<bool> {
    let &[finished, met_sources, met_targets] = kept.section::<usize>(2) else { return Ok(false) };
    let [sources, targets] = if finished > 0 { [finished, sides[1].rows()] } else { [met_sources, met_targets] };
    let rows = [sources.min(CHECKED_ROWS), targets];
    let mut fresh = Search::new(rows, k, job)?;
    let windows = [0, 1].map(|side| Window(sides[side], 0..rows[side]));
    exact(device, [&windows[0], &windows[1]], true, k, &mut fresh, &job.within_stage())?;
    let kept_lists = kept.section::<Neighbour>(0).chunks_exact(k.min(sides[1].rows()));
    Ok(fresh.found[0].rows().zip(kept_lists).all(|(fresh, kept)| kept.starts_with(fresh)))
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
    let mut search = Search::resume(device, sides, k, index, job)?;
    match index {
        Some(index) => approximate::search(device, sides, index, &mut search, job)?,
        None => exact(device, [sides[0], sides[1]], sides.iter().any(|side| side.is_in_pieces()), k, &mut search, job)?,
    }
    Ok(Some(search.found))
}

/// The same. A GPU searches so fast that rounding the vectors first would keep it waiting, and takes them as they come.
pub fn search_unrounded(
    device: &Device,
    sides: [Unrounded; 2],
    k: usize,
    index: Option<&IndexOptions>,
    job: &Job,
) -> Result<Option<[Neighbours; 2]>> {
    let is_plain = index.is_none() && job.folder().is_none() && sides[0].width == sides[1].width;
    if device.is_gpu() && is_plain && sides.iter().all(|side| !side.values.is_empty()) {
        let mut search = Search::new(sides.each_ref().map(Rows::rows), k, job)?;
        return exact(device, [&sides[0], &sides[1]], true, k, &mut search, job).map(|()| Some(search.found));
    }
    let [source, target] = sides.map(|Unrounded { name, values, width }| {
        SentenceVectors::from_rows(values, width, device.pool(), job.memory()).map_err(|error| error.at(name))
    });
    search(device, [&source?, &target?], k, index, job)
}

/// The position is the sources that are finished, then the sources and the targets up to which the rest have met.
fn exact(
    device: &Device,
    sides: [&dyn Rows; 2],
    is_scattered: bool,
    k: usize,
    search: &mut Search,
    job: &Job,
) -> Result<()> {
    let (rows, width) = (sides.map(Rows::rows), sides[0].width());
    let (most_rows, value_bytes) = device.search_blocks(is_scattered);
    let both_rows_bytes = 2 * (width * value_bytes + (2 * k + 1) * size_of::<Neighbour>());
    let block_rows = (job.memory().spare() / both_rows_bytes).clamp(LEAST_BLOCK_ROWS, most_rows);
    let blocks = |side: usize, first: usize| {
        let size = rows[side].div_ceil(rows[side].div_ceil(block_rows));
        ranges(first..rows[side], size)
    };
    let [finished, met_sources, met_targets] = search.position;
    job.begin(Stage::Search, rows[0] as u64 * rows[1] as u64)?;
    job.advance(finished as u64 * rows[1] as u64)?;
    for sources in blocks(0, finished) {
        let first = if sources.end <= met_sources { met_targets } else { 0 };
        job.advance(sources.len() as u64 * first as u64)?;
        for targets in blocks(1, first) {
            let windows = [Window(sides[0], sources.clone()), Window(sides[1], targets.clone())];
            let [of_sources, of_targets] = device.neighbours([&windows[0], &windows[1]], k, &job.continued())?;
            search.found[0].merge(sources.start, &of_sources, targets.start, device.pool());
            search.found[1].merge(targets.start, &of_targets, sources.start, device.pool());
            let position =
                if targets.end < rows[1] { [sources.start, sources.end, targets.end] } else { [sources.end, 0, 0] };
            search.reach(position, position[0] == rows[0])?;
        }
    }
    Ok(())
}
