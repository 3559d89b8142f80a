//! Neighbours from a FAISS index. It only proposes them: every score is exact.

use std::ops::Range;

use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::Search;
use crate::device::faiss::Index;
use crate::device::{Device, Neighbour, Rows, cpu};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage, ranges};
use crate::model::SentenceVectors;
use crate::storage::Memory;

/// Those that are rescored for each row, beside the neighbours that are wanted.
const SPARE_CANDIDATES: usize = 28;
/// Rows that go to the index in one call, between which the work can be cancelled.
const BATCH_ROWS: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct IndexOptions {
    /// For FAISS's index factory, such as `PCA128,IVF4096,PQ64x4fs`.
    pub factory: String,
    /// Such as `nprobe=16,efSearch=64`.
    pub parameters: Option<String>,
}

impl IndexOptions {
    /// Refuses strings that FAISS cannot read.
    pub fn check(&self, width: usize) -> Result<()> {
        Index::new(width, &self.factory, self.parameters.as_deref()).map(drop)
    }

    /// An untrained index, if it suits these rows and the memory.
    pub(crate) fn open(&self, rows: [usize; 2], width: usize, memory: &Memory) -> Result<Index> {
        let (index, all_rows) = (Index::new(width, &self.factory, self.parameters.as_deref())?, rows[0] + rows[1]);
        if all_rows < index.lists() && !rows.contains(&0) {
            return Err(Error::input(format!("index {}: more lists than the {all_rows} sentences", self.factory)));
        }
        // FAISS makes copies of the sample.
        let training = 2 * index.training_rows().min(all_rows) * width * size_of::<f32>();
        memory.require(index.bytes(rows[0].max(rows[1])).max(index.bytes(0) + training), "the index").map(|()| index)
    }
}

/// A side as the index sees it. Each language's vectors lie off to one side, and left there, most of the lists nearest
/// to a sentence would hold only its own language.
struct Centred<'a> {
    vectors: &'a SentenceVectors,
    centre: Vec<f32>,
}

impl<'a> Centred<'a> {
    fn new(vectors: &'a SentenceVectors) -> Result<Self> {
        let mut side = Self { vectors, centre: vec![0.0; vectors.width()] };
        let (count, mut sample) = (vectors.rows().min(BATCH_ROWS), Vec::new());
        side.append(side.spaced(count), &mut sample)?;
        sample
            .iter()
            .zip((0..vectors.width()).cycle())
            .for_each(|(value, place)| side.centre[place] += value / count as f32);
        Ok(side)
    }

    fn spaced(&self, count: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        let rows = self.vectors.rows();
        (0..count).map(move |place| place * rows / count)
    }

    fn append(&self, rows: impl ExactSizeIterator<Item = usize>, values: &mut Vec<f32>) -> Result<()> {
        values.try_reserve_exact(rows.len() * self.centre.len())?;
        for row in rows.map(|row| self.vectors.row(row).to_f32_vec()) {
            values.extend(row.iter().zip(&self.centre).map(|(value, centre)| value - centre));
        }
        Ok(())
    }

    fn batch(&self, rows: &Range<usize>) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        self.append(rows.clone(), &mut values).map(|()| values)
    }
}

/// On both sides, which share a space, so that one training serves both directions.
fn trained(sides: &[Centred; 2], options: &IndexOptions, pool: &Pool, job: &Job) -> Result<Index> {
    let (rows, width) = (sides.each_ref().map(|side| side.vectors.rows()), sides[0].centre.len());
    let mut index = options.open(rows, width, job.memory())?;
    let count = index.training_rows().min(rows[0] + rows[1]);
    let (of_source, mut sample) = (count * rows[0] / (rows[0] + rows[1]), Vec::new());
    sides
        .iter()
        .zip([of_source, count - of_source])
        .try_for_each(|(side, count)| side.append(side.spaced(count), &mut sample))?;
    pool.watch(job, |_| index.train(&sample, pool)).map(|()| index)
}

/// The position is the side that is being looked up, and its rows that are finished.
pub(super) fn search(
    device: &Device,
    sides: [&SentenceVectors; 2],
    options: &IndexOptions,
    search: &mut Search,
    job: &Job,
) -> Result<()> {
    let (pool, all_rows) = (device.pool(), (sides[0].rows() + sides[1].rows()) as u64);
    job.begin(Stage::Index, 2 * all_rows)?;
    if search.position[0] == sides.len() {
        return Ok(());
    }
    let centred = [Centred::new(sides[0])?, Centred::new(sides[1])?];
    let mut index = trained(&centred, options, pool, job)?;
    job.advance(search.position[0] as u64 * all_rows + search.position[1] as u64)?;
    while let [side @ 0..2, first, _] = search.position {
        let (own, other, k) = (sides[side], sides[1 - side], search.found[side].k);
        pool.watch(job, |_| index.empty(pool))?;
        for batch in ranges(0..other.rows(), BATCH_ROWS) {
            pool.watch(job, |_| index.add(&centred[1 - side].batch(&batch)?, pool))?;
            job.advance(batch.len() as u64)?;
        }
        let proposed = k + SPARE_CANDIDATES;
        let rescore = |row: usize, candidates: &[Option<u32>]| {
            let scored = |index: u32| Neighbour {
                score: cpu::score(device.isa, own.row(row), other.row(index as usize)),
                index,
            };
            let mut found = Vec::from_iter(candidates.iter().flatten().copied().map(scored));
            // With poor neighbours to fill its list, the row's margins would look better than they are.
            if found.len() < k {
                found = vec![Neighbour::NONE; k];
                (0..other.rows() as u32).for_each(|index| scored(index).offer_to(&mut found));
            }
            found
        };
        for batch in ranges(first..own.rows(), BATCH_ROWS) {
            let found: Vec<Vec<Neighbour>> = pool.watch(job, |stop| {
                let candidates = index.search(&centred[side].batch(&batch)?, proposed, pool)?;
                let rows = batch.clone().into_par_iter().zip(candidates.par_chunks(proposed));
                rows.map(|(row, candidates)| stop.check().map(|()| rescore(row, candidates))).collect()
            })?;
            for (row, neighbours) in batch.clone().zip(found) {
                for neighbour in neighbours {
                    neighbour.offer_once(search.found[side].row_mut(row));
                    Neighbour { index: row as u32, ..neighbour }
                        .offer_once(search.found[1 - side].row_mut(neighbour.index as usize));
                }
            }
            let is_last = batch.end == own.rows();
            search.reach(if is_last { [side + 1, 0, 0] } else { [side, batch.end, 0] }, is_last)?;
            job.advance(batch.len() as u64)?;
        }
    }
    Ok(())
}
