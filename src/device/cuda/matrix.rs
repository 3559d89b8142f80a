//! Activations on the GPU: rows of f16, as wide as a multiple of 8, and for products in fp8 also rows of e4m3.

use std::ops::Range;

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::fp8;
use super::parameters::Rows;
use super::queue::{Buffer, Queue, padded};
use crate::device::Readers;
use crate::error::{Error, Result, try_filled};

/// The kernels move 16 bytes at a time.
pub const WIDTH_STEP: usize = 8;

pub fn check_width(width: usize) -> Result<()> {
    if width == 0 || !width.is_multiple_of(WIDTH_STEP) {
        return Err(Error::model(format_args!("CUDA needs layer widths that are multiples of 8, and one is {width}")));
    }
    Ok(())
}

/// Refuses shapes that would send a kernel outside its memory.
pub fn require(fits: bool, operation: &str) -> Result<()> {
    if fits { Ok(()) } else { Err(Error::argument(format_args!("the inputs of `{operation}` do not fit each other"))) }
}

/// Where a matrix's rows are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Form {
    #[default]
    Halves,
    Bytes,
    Both,
}

/// It has room for `padded(rows)` rows. Kernels that treat rows alone run over the spare ones too, and nothing reads
/// what they leave there.
#[derive(Default)]
pub struct Matrix {
    pub(super) values: Buffer,
    pub(super) bytes: Buffer,
    pub(super) form: Form,
    /// `Any` unless the GPU multiplies in fp8.
    pub(super) readers: Readers,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Matrix {
    pub(super) fn reshape(&mut self, queue: &mut Queue, rows: usize, columns: usize) -> Result<()> {
        check_width(columns)?;
        self.rows = 0;
        queue.reserve::<f16>(&mut self.values, padded(rows) * columns)?;
        (self.rows, self.columns, self.form) = (rows, columns, Form::Halves);
        Ok(())
    }

    /// Before a kernel that can write e4m3 `form`. Returns whether it should, for the matrix's readers.
    pub(super) fn takes(&mut self, queue: &mut Queue, form: Form) -> Result<bool> {
        let is_wanted =
            self.readers == Readers::OnlyLinear || self.readers == Readers::AlsoLinear && form == Form::Both;
        self.form = Form::Halves;
        if is_wanted {
            queue.reserve::<u8>(&mut self.bytes, padded(self.rows) * self.columns)?;
            self.form = form;
        }
        Ok(is_wanted)
    }

    /// `RowOut` in kernels/common.cuh.
    pub(super) fn hold_both(&self, queue: &mut Queue) -> [u64; 2] {
        [queue.hold(&self.values), queue.hold(&self.bytes)]
    }

    pub(super) fn checked_rows(&self, range: &Range<u32>, operation: &str) -> Result<Rows> {
        require(!range.is_empty() && range.end as usize <= self.rows, operation).map(|()| range.clone().into())
    }

    pub(super) fn write(&mut self, queue: &mut Queue, values: &[f32], columns: usize) -> Result<()> {
        check_width(columns)?;
        require(values.len().is_multiple_of(columns), "write")?;
        self.reshape(queue, values.len() / columns, columns)?;
        let mut halves = try_filled(f16::ZERO, values.len())?;
        halves.convert_from_f32_slice(values);
        if self.takes(queue, Form::Both)? {
            let bytes = Vec::from_iter(values.iter().map(|value| fp8::encode(value / fp8::ACTIVATION_UNIT)));
            queue.upload(&self.bytes, 0, &bytes)?;
        }
        queue.upload(&self.values, 0, &halves)
    }

    pub(super) fn read(&self, queue: &mut Queue) -> Result<Vec<f32>> {
        let mut values = try_filled(0.0, self.rows * self.columns)?;
        if self.form == Form::Bytes {
            let bytes = queue.download_all(&self.bytes, values.len())?;
            values.iter_mut().zip(bytes).for_each(|(value, byte)| *value = fp8::decode(byte) * fp8::ACTIVATION_UNIT);
        } else {
            queue.download(&self.values, values.len(), |first, halves: &[f16]| {
                halves.convert_to_f32_slice(&mut values[first..][..halves.len()]);
            })?;
        }
        check_finite(&values).map(|()| values)
    }
}

pub fn check_finite(values: &[f32]) -> Result<()> {
    // A fold is vectorised, and `all` is not.
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) { Ok(()) } else { Err(Error::not_finite()) }
}
