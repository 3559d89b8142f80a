//! Weights on the GPU, in the layouts that the kernels read.

use bytemuck::Pod;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::matrix::{check_width, require};
use super::queue::{Buffer, Queue};
use super::{Cuda, fp8, parameters};
use crate::device::Tensor;
use crate::error::{Error, ErrorKind, Result, try_filled};

/// The rows that kernels/linear.cu wants interleaved.
const INTERLEAVED_ROWS: usize = 32;
/// A word table goes to the GPU if it takes at most one part in so many of what the layers leave.
const TABLE_SHARE: usize = 3;

pub(super) enum WordTable {
    OnGpu(Buffer),
    /// Each batch brings the rows that it needs.
    OnHost(Tensor),
}

pub struct Embeddings {
    pub(super) words: WordTable,
    pub(super) positions: Buffer,
    pub(super) word_count: usize,
    pub(super) position_count: usize,
    pub(super) width: usize,
}

impl Embeddings {
    pub(super) fn load(cuda: &Cuda, words: &Tensor, positions: &Tensor) -> Result<Self> {
        check_width(words.columns)?;
        require(words.columns == positions.columns, "load_embeddings")?;
        let (queue, bytes) = (&mut Queue::new(&cuda.kernels)?, words.rows * words.columns * size_of::<f16>());
        let position_table = load_table(cuda, queue, positions)?;
        let word_table = match (bytes <= cuda.spare_bytes()? / TABLE_SHARE).then(|| load_table(cuda, queue, words)) {
            Some(Ok(buffer)) => WordTable::OnGpu(buffer),
            Some(Err(error)) if error.kind() != ErrorKind::OutOfMemory => return Err(error),
            _ => WordTable::OnHost(words.clone()),
        };
        Ok(Self {
            words: word_table,
            positions: position_table,
            word_count: words.rows,
            position_count: positions.rows,
            width: words.columns,
        })
    }
}

/// `floats` has room for a row.
pub(super) fn read_row(table: &Tensor, row: usize, floats: &mut [f32], out: &mut [f16]) {
    table.read_rows(row, floats);
    out.convert_from_f32_slice(floats);
}

fn load_table(cuda: &Cuda, queue: &mut Queue, table: &Tensor) -> Result<Buffer> {
    let mut buffer = Buffer::default();
    queue.reserve::<f16>(&mut buffer, table.rows * table.columns)?;
    queue.upload_rows(&buffer, 0..table.rows, table.columns, |first, out: &mut [f16]| {
        let (rows, room) = (out.par_chunks_exact_mut(table.columns).enumerate(), vec![0.0; table.columns]);
        cuda.pool.install(|| rows.for_each_with(room, |floats, (row, out)| read_row(table, first + row, floats, out)));
        Ok(())
    })?;
    table.release();
    Ok(buffer)
}

pub struct Linear {
    pub(super) weights: Buffer,
    pub(super) bias: Buffer,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// What the weights count in, if they are in e4m3. It is a floating format, so one unit serves all outputs.
    pub(super) fp8_unit: Option<f32>,
}

impl Linear {
    pub(super) fn load(queue: &mut Queue, weights: &[Tensor], bias: &[f32], in_fp8: bool) -> Result<Self> {
        let (inputs, outputs) = (weights.first().map_or(0, |part| part.columns), bias.len());
        check_width(inputs).and(check_width(outputs))?;
        let rows: usize = weights.iter().map(|part| part.rows).sum();
        require(rows == outputs && weights.iter().all(|part| part.columns == inputs), "load_linear")?;
        if in_fp8 && !inputs.is_multiple_of(fp8::WIDTH_STEP) {
            return Err(Error::model(format_args!(
                "fp8 needs layer widths that are multiples of 16, and one is {inputs}"
            )));
        }
        let peak = |part: &Tensor| part.to_vec().into_iter().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max);
        let fp8_unit = in_fp8.then(|| weights.iter().map(peak).fold(0.0, f32::max) / fp8::LARGEST);
        let buffer = match fp8_unit {
            None => queue.buffer_of(&interleaved(weights, outputs, <[f16]>::convert_from_f32_slice)?)?,
            Some(unit) => queue.buffer_of(&interleaved(weights, outputs, |out: &mut [u8], row| {
                out.iter_mut().zip(row).for_each(|(out, value)| *out = fp8::encode(value / unit));
            })?)?,
        };
        weights.iter().for_each(Tensor::release);
        Ok(Self { weights: buffer, bias: queue.buffer_of(bias)?, inputs, outputs, fp8_unit })
    }

    pub(super) fn stored_rows(&self) -> usize {
        self.outputs.next_multiple_of(INTERLEAVED_ROWS)
    }
}

fn interleaved<T: Pod>(weights: &[Tensor], outputs: usize, convert: impl Fn(&mut [T], &[f32])) -> Result<Vec<T>> {
    let inputs = weights[0].columns;
    let mut stored = try_filled(T::zeroed(), outputs.next_multiple_of(INTERLEAVED_ROWS) * inputs)?;
    let mut floats = try_filled(0.0, inputs)?;
    for (output, (part, row)) in weights.iter().flat_map(|part| (0..part.rows).map(move |row| (part, row))).enumerate()
    {
        let (lane, tile, side) = (output / 8 % 4, output / 2 % 4, output % 2);
        let place = output - output % INTERLEAVED_ROWS + 8 * tile + 2 * lane + side;
        part.read_rows(row, &mut floats);
        convert(&mut stored[place * inputs..][..inputs], &floats);
    }
    Ok(stored)
}

pub struct Norm {
    gain_then_bias: Buffer,
    epsilon: f32,
    pub(super) width: usize,
}

impl Norm {
    pub(super) fn load(queue: &mut Queue, gain: &[f32], bias: &[f32], epsilon: f32) -> Result<Self> {
        check_width(gain.len())?;
        require(gain.len() == bias.len(), "load_norm")?;
        Ok(Self { gain_then_bias: queue.buffer_of(&[gain, bias].concat())?, epsilon, width: gain.len() })
    }

    pub(super) fn hold_or_none(norm: Option<&Self>, width: usize, queue: &mut Queue) -> parameters::Norm {
        norm.map_or(parameters::Norm { gain: 0, bias: 0, epsilon: 0.0, width: width as u32 }, |norm| norm.hold(queue))
    }

    pub(super) fn hold(&self, queue: &mut Queue) -> parameters::Norm {
        let gain = queue.hold(&self.gain_then_bias);
        let bias = gain + (self.width * size_of::<f32>()) as u64;
        parameters::Norm { gain, bias, epsilon: self.epsilon, width: self.width as u32 }
    }
}
