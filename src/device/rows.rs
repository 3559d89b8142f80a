//! The vectors that a search reads. They are rounded to f16, so that every device searches the same numbers.

use std::borrow::Cow;
use std::ops::Range;

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use crate::error::{Result, try_filled};
use crate::job::Pool;

/// Rows that estimate a side's centre.
const CENTRE_SAMPLE: usize = 1024;
/// Fewer are not worth another thread.
const VALUES_PER_TASK: usize = 1 << 17;

/// Vectors wherever they lie, and in whatever form.
pub trait Rows: Sync {
    fn rows(&self) -> usize;
    fn width(&self) -> usize;
    fn read_row(&self, row: usize, out: &mut [f16]) -> Result<()>;

    /// These rows, if they follow each other in memory as they are wanted.
    fn in_place(&self, _rows: Range<usize>) -> Option<&[f16]> {
        None
    }

    /// Fills `out` with rows from `first` on, each padded with zeros to `pitch`.
    fn read_rows(&self, first: usize, pitch: usize, out: &mut [f16], pool: &Pool) -> Result<()> {
        let read = |(place, out): (usize, &mut [f16])| {
            out[self.width()..].fill(f16::ZERO);
            self.read_row(first + place, &mut out[..self.width()])
        };
        if out.len() <= VALUES_PER_TASK {
            return out.chunks_exact_mut(pitch).enumerate().try_for_each(read);
        }
        let least = VALUES_PER_TASK.div_ceil(pitch);
        pool.install(|| out.par_chunks_exact_mut(pitch).enumerate().with_min_len(least).try_for_each(read))
    }

    fn block(&self, rows: Range<usize>, pool: &Pool) -> Result<Cow<'_, [f16]>> {
        if let Some(values) = self.in_place(rows.clone()) {
            return Ok(values.into());
        }
        let mut copy = try_filled(f16::ZERO, rows.len() * self.width())?;
        self.read_rows(rows.start, self.width(), &mut copy, pool).map(|()| copy.into())
    }

    /// About the mean. A search that rounds to 8 bits takes it off first, and gives the same result with any other.
    fn centre(&self) -> Result<Vec<f32>> {
        let sample = (0..self.rows()).step_by(self.rows().div_ceil(CENTRE_SAMPLE));
        let (mut centre, mut values) = (vec![0.0; self.width()], vec![0.0; self.width()]);
        let (mut halves, share) = (vec![f16::ZERO; self.width()], 1.0 / sample.len() as f32);
        for row in sample {
            self.read_row(row, &mut halves)?;
            halves.convert_to_f32_slice(&mut values);
            centre.iter_mut().zip(&values).for_each(|(centre, value)| *centre += share * value);
        }
        Ok(centre)
    }
}

/// Row-major.
#[derive(Clone, Copy)]
pub struct Vectors<'a> {
    pub values: &'a [f16],
    pub width: usize,
}

impl<'a> Vectors<'a> {
    pub fn row(&self, index: usize) -> &'a [f16] {
        &self.values[index * self.width..][..self.width]
    }
}

impl Rows for Vectors<'_> {
    fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    fn width(&self) -> usize {
        self.width
    }

    fn read_row(&self, row: usize, out: &mut [f16]) -> Result<()> {
        out.copy_from_slice(self.row(row));
        Ok(())
    }

    fn in_place(&self, rows: Range<usize>) -> Option<&[f16]> {
        Some(&self.values[rows.start * self.width..rows.end * self.width])
    }
}

/// Some of the rows, numbered from zero.
pub struct Window<'a>(pub &'a dyn Rows, pub Range<usize>);

impl Rows for Window<'_> {
    fn rows(&self) -> usize {
        self.1.len()
    }

    fn width(&self) -> usize {
        self.0.width()
    }

    fn read_row(&self, row: usize, out: &mut [f16]) -> Result<()> {
        self.0.read_row(self.1.start + row, out)
    }

    fn in_place(&self, rows: Range<usize>) -> Option<&[f16]> {
        self.0.in_place(self.1.start + rows.start..self.1.start + rows.end)
    }
}

/// The rows with these numbers.
pub struct Picked<'a>(pub Vectors<'a>, pub &'a [usize]);

impl Rows for Picked<'_> {
    fn rows(&self) -> usize {
        self.1.len()
    }

    fn width(&self) -> usize {
        self.0.width
    }

    fn read_row(&self, row: usize, out: &mut [f16]) -> Result<()> {
        self.0.read_row(self.1[row], out)
    }
}
