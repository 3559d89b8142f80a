//! Activations in memory.

use std::marker::PhantomData;
use std::ops::Range;

use super::quantize::QuantizedRows;
use super::simd::{LANES, Line};
use crate::device::Readers;
use crate::error::Result;

/// The most rows that a tile of a product reads at once.
pub const TALLEST_TILE: usize = 12;

/// Rows of whole cache lines. The lanes after a row's last column are zero, and a tile that starts at any row may read
/// on past the last one.
#[derive(Default)]
pub struct Matrix {
    lines: Vec<Line>,
    /// In lines.
    stride: usize,
    pub rows: usize,
    pub columns: usize,
    pub(super) readers: Readers,
    /// If `is_quantized`, this holds the rows, and the lines hold nothing.
    pub(super) quantized: QuantizedRows,
    pub(super) is_quantized: bool,
}

impl Matrix {
    /// Leaves the values unspecified, and keeps those of the rows that stay if the width is the same.
    pub fn reshape(&mut self, rows: usize, columns: usize) -> Result<()> {
        // An odd stride spreads a tile's rows over the cache's sets.
        let stride = columns.div_ceil(LANES) | 1;
        grow(&mut self.lines, (rows + TALLEST_TILE) * stride)?;
        (self.rows, self.columns, self.stride, self.is_quantized) = (rows, columns, stride, false);
        if !columns.is_multiple_of(LANES) {
            (0..rows).for_each(|row| self.lines[row * stride + columns / LANES].0[columns % LANES..].fill(0.0));
        }
        Ok(())
    }

    pub(super) fn reshape_quantized(&mut self, rows: usize, columns: usize) -> Result<()> {
        self.quantized.reshape(rows, columns)?;
        (self.rows, self.columns, self.is_quantized) = (rows, columns, true);
        Ok(())
    }

    pub fn lines(&self, row: usize) -> &[Line] {
        &self.lines[row * self.stride..][..self.columns.div_ceil(LANES)]
    }

    pub fn lines_mut(&mut self, row: usize) -> &mut [Line] {
        &mut self.lines[row * self.stride..][..self.columns.div_ceil(LANES)]
    }

    /// For a prefetch.
    #[inline(always)]
    pub fn address(&self, row: usize, line: usize) -> *const Line {
        self.lines.as_ptr().wrapping_add(row * self.stride + line)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &bytemuck::cast_slice(self.lines(row))[..self.columns]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut bytemuck::cast_slice_mut(self.lines_mut(row))[..columns]
    }

    pub fn to_vec(&self) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.rows * self.columns);
        (0..self.rows).for_each(|row| values.extend_from_slice(self.row(row)));
        values
    }

    /// The left operand of a product: `rows`, from column `first` on.
    pub fn view(&self, rows: Range<usize>, first: usize) -> View<'_> {
        let values = &bytemuck::cast_slice(&self.lines[rows.start * self.stride..])[first..];
        View { values, stride: self.stride * LANES, rows: rows.len() }
    }

    pub fn shared(&mut self) -> Shared<'_> {
        Shared { start: self.lines.as_mut_ptr(), stride: self.stride, rows: self.rows, borrow: PhantomData }
    }
}

/// Lengthens a buffer that never shrinks, so that steady use allocates nothing.
pub fn grow<T: bytemuck::Zeroable + Clone>(buffer: &mut Vec<T>, length: usize) -> Result<()> {
    if buffer.len() < length {
        buffer.try_reserve_exact(length - buffer.len())?;
        buffer.resize(length, T::zeroed());
    }
    Ok(())
}

/// Zero-padded whole lines.
pub fn to_lines(values: &[f32]) -> Vec<Line> {
    let mut lines = vec![Line::default(); values.len().div_ceil(LANES)];
    bytemuck::cast_slice_mut(&mut lines)[..values.len()].copy_from_slice(values);
    lines
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    /// In values.
    pub stride: usize,
    pub rows: usize,
}

/// A matrix that several threads write, each to its own cells.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    start: *mut Line,
    stride: usize,
    rows: usize,
    borrow: PhantomData<&'a mut Matrix>,
}

// SAFETY: the only access is through the methods below, whose callers keep to separate cells.
unsafe impl Send for Shared<'_> {}
unsafe impl Sync for Shared<'_> {}

impl<'a> Shared<'a> {
    /// For a prefetch.
    #[inline(always)]
    pub fn address(self, row: usize, line: usize) -> *const Line {
        self.start.wrapping_add(row * self.stride + line)
    }

    /// # Safety
    /// No one else uses these lines while the result lives.
    #[inline(always)]
    pub unsafe fn lines(self, row: usize, lines: Range<usize>) -> &'a mut [Line] {
        assert!(row < self.rows && lines.start <= lines.end && lines.end <= self.stride);
        unsafe { std::slice::from_raw_parts_mut(self.start.add(row * self.stride + lines.start), lines.len()) }
    }

    /// # Safety
    /// No one else uses these cells while the result lives.
    #[inline(always)]
    pub unsafe fn cells(self, row: usize, columns: Range<usize>) -> &'a mut [f32] {
        assert!(row < self.rows && columns.start <= columns.end && columns.end <= self.stride * LANES);
        unsafe {
            let row = self.start.add(row * self.stride).cast::<f32>();
            std::slice::from_raw_parts_mut(row.add(columns.start), columns.len())
        }
    }
}
