//! Exact nearest neighbours in both directions from one 8-bit product.
//!
//! The product gives an upper bound on each dot product, since the quantisers report how much they lost. Only a pair
//! whose bound reaches its row's or its column's k-th best so far is scored exactly, so the result is that of scoring
//! every pair exactly, in any order. Each side is centred first: where all vectors point much the same way, as raw BERT
//! states do, that shrinks the rounding error along with the spread of the scores.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::Cpu;
use super::math::{dot, sum};
use super::matrix::to_lines;
use super::product::Sink;
use super::quantize::{QuantizedPanels, QuantizedRows, ROWS, multiply, quantize_row};
use super::simd::{LANES, Line, Simd, vectorised};
use crate::device::{Neighbour, Neighbours, Rows, Vectors};
use crate::error::{Error, Result};
use crate::job::{Job, ranges};

/// Rows a side in one task.
const BLOCK_ROWS: usize = 16 * ROWS * LANES;
/// Covers the f32 rounding of the bound and of the exact score.
const ROUNDING: f32 = 5e-5;

struct Block<Codes> {
    rows: Range<usize>,
    codes: Codes,
    /// Per row, the part of the dot product that centring took out, and the length of what rounding lost.
    offsets: Vec<f32>,
    losses: Vec<f32>,
    /// At least the length of any centred row, before or after rounding.
    longest: f32,
    lists: Mutex<Vec<Neighbour>>,
}

pub fn search(cpu: &Cpu, source: Vectors, target: Vectors, k: usize, job: &Job) -> Result<[Neighbours; 2]> {
    let (source_k, target_k) = (k.min(target.rows()), k.min(source.rows()));
    let (source_centre, target_centre) = (to_lines(&source.centre()?), to_lines(&target.centre()?));
    let (mut sources, mut targets) = (Vec::new(), Vec::new());
    cpu.pool.run(
        job,
        ranges(0..source.rows(), BLOCK_ROWS).map(Ok),
        |rows, _| source_block(cpu.isa, source, rows, [&source_centre, &target_centre], source_k),
        |block| {
            sources.push(block);
            Ok(())
        },
    )?;
    cpu.pool.run(
        job,
        ranges(0..target.rows(), BLOCK_ROWS).map(Ok),
        |rows, _| target_block(cpu.isa, target, rows, [&target_centre, &source_centre], target_k),
        |block| {
            targets.push(block);
            Ok(())
        },
    )?;
    // Along diagonals, so that tasks that run together start from each other's finished thresholds.
    let tasks = (0..targets.len()).flat_map(|shift| (0..sources.len()).map(move |index| Ok((index, index + shift))));
    cpu.pool.run(
        job,
        tasks,
        |(i, j): (usize, usize), _| Ok(compare(cpu.isa, [source, target], &sources[i], &targets[j % targets.len()])),
        |compared| job.advance(compared),
    )?;
    Ok([joined(sources, source_k), joined(targets, target_k)])
}

fn joined<Codes>(blocks: Vec<Block<Codes>>, k: usize) -> Neighbours {
    Neighbours {
        k,
        lists: Vec::from_iter(blocks.into_iter().flat_map(|block| std::mem::take(&mut *block.lock()))).into(),
    }
}

impl<Codes> Block<Codes> {
    fn new(rows: Range<usize>, codes: Codes, k: usize) -> Self {
        let lists = Mutex::new(vec![Neighbour::NONE; rows.len() * k]);
        Self { rows, codes, offsets: Vec::new(), losses: Vec::new(), longest: 0.0, lists }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Neighbour>> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&mut self, Centred { offset, length }: Centred, loss: f32) -> Result<()> {
        self.offsets.push(offset);
        self.losses.push(loss);
        self.longest = self.longest.max(length + loss);
        if (offset + length + loss).is_finite() { Ok(()) } else { Err(Error::not_finite()) }
    }

    /// This block's part in a task against rows no longer than `longest_other`.
    fn side(&self, longest_other: f32) -> Side {
        let lists = self.lock().clone();
        let k = lists.len() / self.rows.len();
        let allowance = |(offset, loss): (&f32, &f32)| offset + loss * longest_other + ROUNDING;
        let allowances: Vec<f32> = self.offsets.iter().zip(&self.losses).map(allowance).collect();
        let thresholds: Vec<f32> = lists.chunks_exact(k).map(|list| list[k - 1].score).collect();
        Side { rows: self.rows.clone(), k, lists, allowances: to_lines(&allowances), thresholds: to_lines(&thresholds) }
    }

    /// Takes over the neighbours that a task found among `others`.
    fn merge(&self, side: &Side, others: &Range<usize>) {
        for (list, found) in self.lock().chunks_exact_mut(side.k).zip(side.lists.chunks_exact(side.k)) {
            found.iter().filter(|new| others.contains(&(new.index as usize))).for_each(|new| new.offer_to(list));
        }
    }
}

struct Centred {
    offset: f32,
    length: f32,
}

/// With x = x' + μ and y = y' + ν, x·y = x'·y' + (x'·ν + μ·ν/2) + (y'·μ + μ·ν/2). Each bracket is one side's offset.
#[inline(always)]
fn centre_row<V: Simd>(row: &[f16], [own, other]: [&[Line]; 2], out: &mut [Line]) -> Centred {
    row.convert_to_f32_slice(&mut bytemuck::cast_slice_mut(out)[..row.len()]);
    for (line, centre) in out.iter_mut().zip(own) {
        *line = (V::load(line) - V::load(centre)).line();
    }
    Centred { offset: dot::<V>(out, other) + dot::<V>(own, other) / 2.0, length: dot::<V>(out, out).sqrt() }
}

vectorised! {
    fn source_block<V>(vectors: Vectors, rows: Range<usize>, centres: [&[Line]; 2], k: usize) -> Result<Block<QuantizedRows>> {
        let (mut block, mut lines) = (Block::new(rows.clone(), QuantizedRows::default(), k), centres[0].to_vec());
        let mut codes = QuantizedRows::default();
        codes.reshape(rows.len(), vectors.width)?;
        for (first, tile) in rows.clone().step_by(ROWS).zip(codes.tiles_mut()) {
            for (place, row) in (first..rows.end).take(ROWS).enumerate() {
                let centred = centre_row::<V>(vectors.row(row), centres, &mut lines);
                block.record(centred, quantize_row::<V>(&lines, tile, place))?;
            }
        }
        Ok(Block { codes, ..block })
    }
}

vectorised! {
    fn target_block<V>(vectors: Vectors, rows: Range<usize>, centres: [&[Line]; 2], k: usize) -> Result<Block<QuantizedPanels>> {
        let codes = QuantizedPanels::new(vectors.width, rows.len())?;
        let (mut block, mut lines) = (Block::new(rows.clone(), codes, k), centres[0].to_vec());
        for (column, row) in rows.enumerate() {
            let centred = centre_row::<V>(vectors.row(row), centres, &mut lines);
            let loss = block.codes.set_column::<V>(column, &lines);
            block.record(centred, loss)?;
        }
        Ok(block)
    }
}

/// One block's running state within a task.
struct Side {
    rows: Range<usize>,
    k: usize,
    lists: Vec<Neighbour>,
    /// What each row adds to the 8-bit product to make it an upper bound.
    allowances: Vec<Line>,
    /// The score of each row's k-th neighbour.
    thresholds: Vec<Line>,
}

impl Side {
    fn offer(&mut self, row: usize, index: usize, score: f32) {
        let threshold = &mut self.thresholds[row / LANES].0[row % LANES];
        if score >= *threshold {
            let list = &mut self.lists[row * self.k..][..self.k];
            Neighbour { score, index: index as u32 }.offer_to(list);
            *threshold = list[self.k - 1].score;
        }
    }
}

struct Selection<'a> {
    vectors: [Vectors<'a>; 2],
    sources: Side,
    targets: Side,
}

impl Sink for Selection<'_> {
    #[inline(always)]
    fn put<V: Simd, const HEIGHT: usize, const PANELS: usize>(
        &mut self,
        rows: Range<usize>,
        first_panel: usize,
        tile: [[V; HEIGHT]; PANELS],
    ) {
        for (panel, values) in (first_panel..).zip(tile) {
            for (row, values) in rows.clone().zip(values) {
                self.consider(row, panel, values);
            }
        }
    }
}

impl Selection<'_> {
    #[inline(always)]
    fn consider<V: Simd>(&mut self, row: usize, panel: usize, values: V) {
        let Self { vectors, sources, targets } = self;
        let allowance = V::splat(sources.allowances[row / LANES].0[row % LANES]) + V::load(&targets.allowances[panel]);
        let threshold = V::splat(sources.thresholds[row / LANES].0[row % LANES]);
        let mut hopeful = (values + allowance).reaches(threshold.at_most(V::load(&targets.thresholds[panel])));
        while hopeful != 0 {
            let column = panel * LANES + hopeful.trailing_zeros() as usize;
            hopeful &= hopeful - 1;
            if column < targets.rows.len() {
                let (i, j) = (sources.rows.start + row, targets.rows.start + column);
                let score = exact_dot::<V>(vectors[0].row(i), vectors[1].row(j));
                sources.offer(row, j, score);
                targets.offer(column, i, score);
            }
        }
    }
}

vectorised! {
    /// Returns the number of pairs compared.
    fn compare<V>(vectors: [Vectors; 2], sources: &Block<QuantizedRows>, targets: &Block<QuantizedPanels>) -> u64 {
        let mut selection =
            Selection { vectors, sources: sources.side(targets.longest), targets: targets.side(sources.longest) };
        for panels in ranges(0..targets.codes.count(), targets.codes.panels_in_cache()) {
            multiply::<V>(&sources.codes, &targets.codes, panels, &mut selection);
        }
        sources.merge(&selection.sources, &targets.rows);
        targets.merge(&selection.targets, &sources.rows);
        (sources.rows.len() * targets.rows.len()) as u64
    }
}

#[inline(always)]
fn exact_dot<V: Simd>(a: &[f16], b: &[f16]) -> f32 {
    let ((a_whole, a_rest), (b_whole, b_rest)) = (a.as_chunks(), b.as_chunks());
    // Two sums hide the latency of one.
    let (mut next, mut other) = (V::splat(0.0), V::splat(0.0));
    for (a, b) in a_whole.iter().zip(b_whole) {
        (next, other) = (other, V::widen(a).mul_add(V::widen(b), next));
    }
    let mut total = sum(next + other);
    if let (Some(a_last), Some(b_last)) = (a.last_chunk(), b.last_chunk()) {
        for product in &(V::widen(a_last) * V::widen(b_last)).line().0[LANES - a_rest.len()..] {
            total += product;
        }
        return total;
    }
    a_rest.iter().zip(b_rest).fold(total, |total, (a, b)| total + a.to_f32() * b.to_f32())
}

vectorised! {
    /// The score that the search gives this pair.
    pub fn score<V>(a: &[f16], b: &[f16]) -> f32 {
        exact_dot::<V>(a, b)
    }
}
