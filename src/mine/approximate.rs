//! Neighbours from a FAISS index. It only proposes them: every score is exact.

use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::search::Search;
use crate::device::faiss::Index;
use crate::device::{Device, Neighbour, cpu};
use crate::error::{Result, try_filled};
use crate::job::{Job, Progress, Stage};
use crate::model::SentenceVectors;

/// Those that are rescored for each row, beside the neighbours that are wanted.
const SPARE_CANDIDATES: usize = 28;
/// Rows that go to the index in one call, between which the work can be cancelled.
const BATCH_ROWS: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct IndexOptions {
    /// For FAISS's index factory, such as `IVF4096,PQ64`.
    pub factory: String,
    /// Such as `nprobe=16,efSearch=64`.
    pub parameters: Option<String>,
}

impl IndexOptions {
    /// Refuses what FAISS would, before any text is embedded.
    pub fn check(&self, width: usize) -> Result<()> {
        Index::new(width, &self.factory, self.parameters.as_deref()).map(drop)
    }
}

fn widened(vectors: &SentenceVectors, rows: impl ExactSizeIterator<Item = usize>) -> Result<Vec<f32>> {
    let mut values = try_filled(0.0, rows.len() * vectors.width())?;
    rows.zip(values.chunks_exact_mut(vectors.width()))
        .for_each(|(row, out)| vectors.row(row).convert_to_f32_slice(out));
    Ok(values)
}

fn batches(first: usize, rows: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (first..rows).step_by(BATCH_ROWS).map(move |start| start..rows.min(start + BATCH_ROWS))
}

fn build(device: &Device, vectors: &SentenceVectors, options: &IndexOptions, job: &Job) -> Result<Index> {
    let (pool, rows, width) = (device.pool(), vectors.rows(), vectors.width());
    let mut index = Index::new(width, &options.factory, options.parameters.as_deref())?;
    let sample = index.training_rows().min(rows);
    // FAISS makes copies of the sample.
    job.memory().require((rows * index.row_bytes()).max(2 * sample * width * size_of::<f32>()), "the index")?;
    pool.watch(job, |_| index.train(&widened(vectors, (0..sample).map(|place| place * rows / sample))?, pool))?;
    for batch in batches(0, rows) {
        pool.watch(job, |_| index.add(&widened(vectors, batch.clone())?, pool))?;
        job.advance(batch.len() as u64)?;
    }
    Ok(index)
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
    while let [side @ 0..2, first, _] = search.position {
        let (own, other, k) = (sides[side], sides[1 - side], search.found[side].k);
        job.report(Progress { stage: Stage::Index, done: side as u64 * all_rows + first as u64, total: 2 * all_rows })?;
        let (mut index, proposed) = (build(device, other, options, job)?, k + SPARE_CANDIDATES);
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
        for batch in batches(first, own.rows()) {
            let found: Vec<Vec<Neighbour>> = pool.watch(job, |stop| {
                let candidates = index.search(&widened(own, batch.clone())?, proposed, pool)?;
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
