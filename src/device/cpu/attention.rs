//! Attention over packed sentences, one sentence and head at a time.
//!
//! The queries lie across the lanes, so the softmax never has to combine lanes, and keys and values are read in place.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;

use super::Cpu;
use super::math::{exp, transposed};
use super::matrix::{Matrix, Shared, View, grow};
use super::simd::{LANES, Line, Simd, vectorised};
use crate::device::{Batch, Queries};
use crate::error::Result;

/// Keys or queries whose sums are in registers at once.
const TILE_ROWS: usize = 6;

thread_local! {
    // Only the handle's own threads get here, so this ends with the handle.
    static SCRATCH: RefCell<Vec<Line>> = RefCell::default();
}

struct Head {
    columns: Range<usize>,
    keys: Range<usize>,
    /// The sentence's first rows attend, and these rows of the output take the result.
    outputs: Range<usize>,
}

pub fn attend(cpu: &Cpu, batch: &Batch, qkv: &Matrix, heads: usize, queries: Queries, out: &mut Matrix) -> Result<()> {
    let size = qkv.columns / 3 / heads;
    out.reshape(if queries == Queries::All { qkv.rows } else { batch.sentences().len() }, qkv.columns / 3)?;
    let parts = batch.sentences().enumerate().flat_map(|(sentence, keys)| {
        let outputs = if queries == Queries::All { keys.clone() } else { sentence..sentence + 1 };
        (0..heads).map(move |head| Head {
            columns: head * size..(head + 1) * size,
            keys: keys.clone(),
            outputs: outputs.clone(),
        })
    });
    let (out, failure) = (out.shared(), OnceLock::new());
    cpu.pool.share(parts, |head| {
        if let Err(error) = SCRATCH.with_borrow_mut(|scratch| attend_head(cpu.isa, qkv, &head, scratch, out)) {
            let _ = failure.set(error);
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

vectorised! {
    fn attend_head<V>(qkv: &Matrix, head: &Head, scratch: &mut Vec<Line>, out: Shared) -> Result<()> {
        let mut first = 0;
        while first < head.outputs.len() {
            if V::WIDE && head.outputs.len() - first > LANES {
                attend_queries::<V, 2>(qkv, head, first, scratch, out)?;
                first += 2 * LANES;
            } else {
                attend_queries::<V, 1>(qkv, head, first, scratch, out)?;
                first += LANES;
            }
        }
        Ok(())
    }
}

/// For the queries that fill so many lines, from `first` on.
#[inline(always)]
fn attend_queries<V: Simd, const LINES: usize>(
    qkv: &Matrix,
    head: &Head,
    first: usize,
    scratch: &mut Vec<Line>,
    out: Shared,
) -> Result<()> {
    let (width, size, keys) = (qkv.columns / 3, head.columns.len(), head.keys.len());
    let count = (head.outputs.len() - first).min(LINES * LANES);
    grow(scratch, (size.next_multiple_of(LANES) + keys + TILE_ROWS) * LINES)?;
    let (queries, weights) = scratch.as_chunks_mut::<LINES>().0.split_at_mut(size.next_multiple_of(LANES));
    let [q, k, v] = [0, 1, 2].map(|part| qkv.view(head.keys.clone(), part * width + head.columns.start));

    turn::<V, LINES>(q, first..first + count, queries);
    for key in (0..keys).step_by(TILE_ROWS) {
        let left = Left { values: &k.values[key * k.stride..], row_step: k.stride, depth_step: 1 };
        let sums = product::<V, LINES>(left, bytemuck::cast_slice(queries), LINES * LANES, size);
        for row in 0..TILE_ROWS {
            for line in 0..LINES {
                weights[key + row][line] = sums[row][line].line();
            }
        }
    }
    for line in 0..LINES {
        // The next head's part of these rows, which the processor would not foresee.
        let fetch = |key: usize| {
            for column in (size + line * LANES..2 * size).step_by(LINES * LANES).filter(|_| first == 0) {
                for part in [q, k, v] {
                    V::prefetch(part.values.as_ptr().wrapping_add(key * part.stride + column));
                }
                V::prefetch(out.address(head.outputs.start + key, (head.columns.start + column) / LANES));
            }
        };
        softmax_down::<V, LINES>(&mut weights[..keys], line, 1.0 / (size as f32).sqrt(), fetch);
    }

    let weights: &[f32] = bytemuck::cast_slice(weights);
    for query in (0..count).step_by(TILE_ROWS) {
        let left = Left { values: &weights[query..], row_step: 1, depth_step: LINES * LANES };
        let rows = head.outputs.start + first + query..head.outputs.start + first + count;
        let mut done = 0;
        while done < size {
            let columns = head.columns.start + done..head.columns.end;
            done += match V::WIDE && size - done > LANES {
                true => mix::<V, 2>(left, v, done, rows.clone(), columns, out),
                false => mix::<V, 1>(left, v, done, rows.clone(), columns, out),
            };
        }
    }
    Ok(())
}

/// Gives each of the rows a lane. Spare lanes repeat the last row.
#[inline(always)]
fn turn<V: Simd, const LINES: usize>(matrix: View, rows: Range<usize>, out: &mut [[Line; LINES]]) {
    for line in 0..LINES {
        for (block, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut square = [V::splat(0.0); LANES];
            for (lane, values) in square.iter_mut().enumerate() {
                let row = (rows.start + line * LANES + lane).min(rows.end - 1);
                *values = V::load(&bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                    &matrix.values[row * matrix.stride + block * LANES..][..LANES],
                )));
            }
            for (out, values) in out.iter_mut().zip(transposed(square)) {
                out[line] = values.line();
            }
        }
    }
}

/// The operand of a product that is read a value at a time.
#[derive(Clone, Copy)]
struct Left<'a> {
    values: &'a [f32],
    row_step: usize,
    depth_step: usize,
}

/// A tile of left·right, where the rows of `right` lie `stride` values apart. Each sum runs through the depth in order.
#[inline(always)]
fn product<V: Simd, const LINES: usize>(
    left: Left,
    right: &[f32],
    stride: usize,
    depth: usize,
) -> [[V; LINES]; TILE_ROWS] {
    assert!((TILE_ROWS - 1) * left.row_step + (depth - 1) * left.depth_step < left.values.len());
    assert!((depth - 1) * stride + LINES * LANES <= right.len());
    let mut sums = [[V::splat(0.0); LINES]; TILE_ROWS];
    for step in 0..depth {
        // SAFETY: the last place of each operand was checked above.
        unsafe {
            let columns: [Line; LINES] = right.as_ptr().add(step * stride).cast::<[Line; LINES]>().read_unaligned();
            for (row, sums) in sums.iter_mut().enumerate() {
                let factor = V::splat(*left.values.get_unchecked(row * left.row_step + step * left.depth_step));
                for line in 0..LINES {
                    sums[line] = factor.mul_add(V::load(&columns[line]), sums[line]);
                }
            }
        }
    }
    sums
}

/// Writes a tile of the weighted values, from their column `first` on. Returns the tile's width.
#[inline(always)]
fn mix<V: Simd, const LINES: usize>(
    weights: Left,
    values: View,
    first: usize,
    rows: Range<usize>,
    columns: Range<usize>,
    out: Shared,
) -> usize {
    let sums = product::<V, LINES>(weights, &values.values[first..], values.stride, values.rows);
    for (row, sums) in rows.zip(sums) {
        // SAFETY: each sentence and head has its own rows and columns.
        let cells = unsafe { out.cells(row, columns.clone()) };
        for (cells, sums) in cells.chunks_mut(LANES).zip(sums) {
            match cells.first_chunk_mut() {
                Some(whole) => *whole = sums.line().0,
                None => cells.copy_from_slice(&sums.line().0[..cells.len()]),
            }
        }
    }
    LINES * LANES
}

/// In each lane of that line, the softmax of `factor` times the rows. It sums in the order of [`super::math::softmax`].
/// It calls `meanwhile` for each row, since it leaves the memory idle.
#[inline(always)]
fn softmax_down<V: Simd, const LINES: usize>(
    rows: &mut [[Line; LINES]],
    line: usize,
    factor: f32,
    meanwhile: impl Fn(usize),
) {
    let mut peak = V::splat(f32::NEG_INFINITY);
    for row in &*rows {
        peak = V::load(&row[line]).at_least(peak);
    }
    let mut totals = [V::splat(0.0); LANES];
    for (place, row) in rows.iter_mut().enumerate() {
        meanwhile(place);
        let weights = exp((V::load(&row[line]) - peak) * V::splat(factor));
        totals[place % LANES] = totals[place % LANES] + weights;
        row[line] = weights.line();
    }
    for half in [8, 4, 2, 1] {
        for place in 0..half {
            totals[place] = totals[place] + totals[place + half];
        }
    }
    let share = V::splat(1.0) / totals[0];
    for row in rows {
        row[line] = (V::load(&row[line]) * share).line();
    }
}
