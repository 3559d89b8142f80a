//! The f32 matrix product. Each output sums its whole depth in order in one lane, whatever the tile around it.

use std::ops::Range;

use super::matrix::{Matrix, TALLEST_TILE, View, grow};
use super::simd::{LANES, Line, Simd};
use crate::error::Result;

/// Bytes of the right operand that stay in the second-level cache while all rows pass over them.
pub const CACHED_BYTES: usize = 200 << 10;

/// Receives a product while it is still in registers.
pub trait Sink {
    /// Takes a tile, panel by panel. A panel is sixteen columns. The tile's rows beyond `rows` mean nothing.
    fn put<V: Simd, const HEIGHT: usize, const PANELS: usize>(
        &mut self,
        rows: Range<usize>,
        first_panel: usize,
        tile: [[V; HEIGHT]; PANELS],
    );

    /// Is told of a later tile, in time to fetch what that will need. It may lie beyond the last row.
    #[inline(always)]
    fn expect<V: Simd>(&self, _rows: Range<usize>, _panels: Range<usize>) {}
}

impl Sink for Matrix {
    #[inline(always)]
    fn put<V: Simd, const HEIGHT: usize, const PANELS: usize>(
        &mut self,
        rows: Range<usize>,
        first_panel: usize,
        tile: [[V; HEIGHT]; PANELS],
    ) {
        for (panel, values) in (first_panel..).zip(tile) {
            for (row, values) in rows.clone().zip(values) {
                self.lines_mut(row)[panel] = values.line();
            }
        }
    }
}

/// The right operand, in panels of sixteen columns that each run through the whole depth.
#[derive(Default)]
pub struct Panels {
    lines: Vec<Line>,
    pub depth: usize,
    pub count: usize,
}

impl Panels {
    pub fn reshape(&mut self, depth: usize, columns: usize) -> Result<()> {
        (self.depth, self.count) = (depth, columns.div_ceil(LANES));
        grow(&mut self.lines, self.count * depth)?;
        self.lines[(self.count - 1) * depth..self.count * depth].fill(Line::default());
        Ok(())
    }

    pub fn set_column(&mut self, column: usize, values: &[f32]) {
        let panel = &mut self.lines[column / LANES * self.depth..][..self.depth];
        panel.iter_mut().zip(values).for_each(|(line, &value)| line.0[column % LANES] = value);
    }

    pub fn panels_in_cache(&self) -> usize {
        (CACHED_BYTES / (self.depth * size_of::<Line>())).max(1)
    }
}

#[inline(always)]
pub fn multiply<V: Simd>(left: View, right: &Panels, panels: Range<usize>, sink: &mut impl Sink) {
    if V::WIDE {
        multiply_tiles::<V, TALLEST_TILE>(left, right, panels, sink);
    } else {
        multiply_tiles::<V, { TALLEST_TILE / 2 }>(left, right, panels, sink);
    }
}

#[inline(always)]
fn multiply_tiles<V: Simd, const ROWS: usize>(left: View, right: &Panels, panels: Range<usize>, sink: &mut impl Sink) {
    for first in (0..left.rows).step_by(ROWS) {
        let rows = &left.values[first * left.stride..][..(ROWS - 1) * left.stride + right.depth];
        for panel in panels.clone() {
            let mut sums = [V::splat(0.0); ROWS];
            for (step, line) in right.lines[panel * right.depth..][..right.depth].iter().enumerate() {
                let columns = V::load(line);
                for (row, sum) in sums.iter_mut().enumerate() {
                    // SAFETY: `rows` was cut to end at the last step of the last row.
                    let value = unsafe { *rows.get_unchecked(row * left.stride + step) };
                    *sum = V::splat(value).mul_add(columns, *sum);
                }
            }
            sink.put(first..left.rows, panel, [sums]);
        }
    }
}
