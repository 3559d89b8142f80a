//! Weights as a checkpoint stores them.

use std::ops::Range;
use std::sync::Arc;

use half::{bf16, f16};
use memmap2::Mmap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F32,
    F16,
    Bf16,
    /// Codes, which have a scale for each row.
    I8,
}

impl Element {
    fn size(self) -> usize {
        match self {
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
            Self::I8 => 1,
        }
    }
}

#[derive(Clone)]
enum Storage {
    Mapped(Arc<Mmap>, Range<usize>),
    Owned(Arc<[f32]>),
}

/// The product of two thin matrices, both row-major: `up` has `rank` columns, and `down` as many rows.
pub struct LowRank {
    pub up: Vec<f32>,
    pub down: Vec<f32>,
    pub rank: usize,
}

/// A row-major matrix on the host. Cloning shares the values.
#[derive(Clone)]
pub struct Tensor {
    storage: Storage,
    element: Element,
    scale: f32,
    row_scales: Option<Arc<[f32]>>,
    /// What rounding took from the first rows.
    remainder: Option<Arc<Tensor>>,
    update: Option<Arc<LowRank>>,
    pub rows: usize,
    pub columns: usize,
}

impl Tensor {
    /// A view of little-endian values that start `offset` bytes into a mapped file, at any alignment.
    pub fn mapped(file: Arc<Mmap>, offset: usize, element: Element, rows: usize, columns: usize) -> Self {
        let bytes = offset..offset + rows * columns * element.size();
        Self {
            storage: Storage::Mapped(file, bytes),
            element,
            scale: 1.0,
            row_scales: None,
            remainder: None,
            update: None,
            rows,
            columns,
        }
    }

    pub fn from_values(values: &[f32], columns: usize) -> Self {
        Self {
            storage: Storage::Owned(values.into()),
            element: Element::F32,
            scale: 1.0,
            row_scales: None,
            remainder: None,
            update: None,
            rows: values.len() / columns,
            columns,
        }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { scale: self.scale * factor, ..self }
    }

    pub fn with_row_scales(self, scales: Vec<f32>, remainder: Option<Self>) -> Self {
        Self { row_scales: Some(scales.into()), remainder: remainder.map(Arc::new), ..self }
    }

    /// The sum is formed as rows are read.
    pub fn plus(self, update: Arc<LowRank>) -> Self {
        Self { update: Some(update), ..self }
    }

    /// Fills `out` with whole rows, from row `first` on.
    pub fn read_rows(&self, first: usize, out: &mut [f32]) {
        let bytes = match &self.storage {
            Storage::Mapped(file, range) => &file[range.clone()],
            Storage::Owned(values) => bytemuck::cast_slice(values),
        };
        let bytes = &bytes[first * self.columns * self.element.size()..][..out.len() * self.element.size()];
        let halves = bytes.as_chunks().0.iter().copied();
        match self.element {
            Element::F32 => bytemuck::cast_slice_mut(out).copy_from_slice(bytes),
            Element::F16 => out.iter_mut().zip(halves).for_each(|(to, from)| *to = f16::from_le_bytes(from).to_f32()),
            Element::Bf16 => out.iter_mut().zip(halves).for_each(|(to, from)| *to = bf16::from_le_bytes(from).to_f32()),
            Element::I8 => out.iter_mut().zip(bytes).for_each(|(to, &from)| *to = f32::from(from as i8)),
        }
        for (values, row) in out.chunks_mut(self.columns).zip(first..) {
            if let Some(remainder) = self.remainder.as_ref().filter(|remainder| row < remainder.rows) {
                let mut fractions = vec![0.0; self.columns];
                remainder.read_rows(row, &mut fractions);
                values.iter_mut().zip(fractions).for_each(|(value, fraction)| *value += fraction);
            }
            if let Some(scales) = &self.row_scales {
                values.iter_mut().for_each(|value| *value *= scales[row]);
            }
            if let Some(LowRank { up, down, rank }) = self.update.as_deref() {
                for (factor, direction) in up[row * rank..][..*rank].iter().zip(down.chunks(self.columns)) {
                    values.iter_mut().zip(direction).for_each(|(value, step)| *value += factor * step);
                }
            }
        }
        if self.scale != 1.0 {
            out.iter_mut().for_each(|value| *value *= self.scale);
        }
    }

    pub fn to_vec(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.rows * self.columns];
        self.read_rows(0, &mut values);
        values
    }

    /// Takes the mapped pages out of the process's resident set, once a device has its own copy.
    pub fn release(&self) {
        #[cfg(unix)]
        if let Storage::Mapped(file, range) = &self.storage {
            // SAFETY: the mapping is read-only and backed by a file, so a later read brings the same bytes back.
            let _ =
                unsafe { file.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len()) };
        }
    }
}
