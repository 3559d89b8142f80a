//! A linear layer with its bias, activation and residual fused into the product.

use std::ops::Range;

use super::math::activate;
use super::matrix::{Matrix, Shared, to_lines};
use super::product::{self, Panels, Sink};
use super::quantize::{
    self, BLOCK_LINES, QuantizedPanels, QuantizedRows, ROWS, RowBlock, TILES_AT_ONCE, quantize_block, quantize_row,
};
use super::simd::{LANES, Line, Simd, vectorised};
use super::{Arithmetic, Cpu};
use crate::device::{Activation, Readers, Tensor};
use crate::error::Result;
use crate::job::ranges;

enum Weights {
    F32(Panels),
    Int8(QuantizedPanels),
}

pub struct Linear {
    weights: Weights,
    bias: Vec<Line>,
    outputs: usize,
}

impl Linear {
    pub(super) fn load(cpu: &Cpu, tensors: &[Tensor], bias: &[f32]) -> Result<Self> {
        let (depth, outputs) = (tensors[0].columns, bias.len());
        let mut weights = match cpu.arithmetic {
            Arithmetic::F32 => {
                let mut panels = Panels::default();
                panels.reshape(depth, outputs)?;
                Weights::F32(panels)
            }
            Arithmetic::Int8 => Weights::Int8(QuantizedPanels::new(depth, outputs)?),
        };
        pack(cpu.isa, tensors, &mut weights);
        tensors.iter().for_each(Tensor::release);
        Ok(Self { weights, bias: to_lines(bias), outputs })
    }

    pub(super) fn apply(
        &self,
        cpu: &Cpu,
        quantized: &mut QuantizedRows,
        input: &Matrix,
        activation: Activation,
        residual: Option<&Matrix>,
        out: &mut Matrix,
    ) -> Result<()> {
        let (count, threads) = (self.outputs.div_ceil(LANES), cpu.pool.threads());
        // Small enough for the cache, and for every thread to get some.
        let part_size = |in_cache: usize| count.div_ceil(count.div_ceil(in_cache).max(threads));
        let epilogue = Epilogue { bias: &self.bias, activation };
        let weights = match &self.weights {
            Weights::Int8(weights) => weights,
            Weights::F32(weights) => {
                out.reshape(input.rows, self.outputs)?;
                let sink = ToLines { epilogue, residual, out: out.shared() };
                cpu.pool.share(ranges(0..count, part_size(weights.panels_in_cache())), |panels| {
                    multiply_f32(cpu.isa, input, weights, panels, &mut { sink });
                });
                return Ok(());
            }
        };
        if !input.is_quantized {
            quantized.reshape(input.rows, input.columns)?;
            let tiles = ranges(0..input.rows, ROWS).zip(quantized.tiles_mut());
            cpu.pool.share(tiles, |(rows, tile)| quantize_tile(cpu.isa, input, rows, tile));
        }
        let left = if input.is_quantized { &input.quantized } else { &*quantized };
        // Wide tiles take two panels.
        let size = part_size(weights.panels_in_cache()).next_multiple_of(2);
        if out.readers == Readers::OnlyLinear && residual.is_none() && self.outputs.is_multiple_of(BLOCK_LINES * LANES)
        {
            out.reshape_quantized(input.rows, self.outputs)?;
            let blocks = size.div_ceil(BLOCK_LINES);
            let parts = ranges(0..count, blocks * BLOCK_LINES).zip(out.quantized.parts_mut(blocks));
            cpu.pool.share(parts, |(panels, tiles)| {
                let mut sink = ToCodes { epilogue, first_panel: panels.start, tiles, blocks: Default::default() };
                multiply_to_codes(cpu.isa, left, weights, panels, &mut sink);
            });
        } else {
            out.reshape(input.rows, self.outputs)?;
            let sink = ToLines { epilogue, residual, out: out.shared() };
            cpu.pool
                .share(ranges(0..count, size), |panels| multiply_int8(cpu.isa, left, weights, panels, &mut { sink }));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Epilogue<'a> {
    bias: &'a [Line],
    activation: Activation,
}

impl Epilogue<'_> {
    #[inline(always)]
    fn apply<V: Simd, const HEIGHT: usize>(self, first_panel: usize, tile: &mut [[V; HEIGHT]]) {
        for (place, values) in tile.iter_mut().enumerate() {
            let bias = V::load(&self.bias[first_panel + place]);
            for values in values {
                *values = *values + bias;
            }
        }
        activate(self.activation, tile.as_flattened_mut());
    }
}

#[derive(Clone, Copy)]
struct ToLines<'a> {
    epilogue: Epilogue<'a>,
    residual: Option<&'a Matrix>,
    out: Shared<'a>,
}

impl Sink for ToLines<'_> {
    #[inline(always)]
    fn put<V: Simd, const HEIGHT: usize, const PANELS: usize>(
        &mut self,
        rows: Range<usize>,
        first_panel: usize,
        mut tile: [[V; HEIGHT]; PANELS],
    ) {
        self.epilogue.apply(first_panel, &mut tile);
        let panels = first_panel..first_panel + PANELS;
        for (place, row) in rows.take(HEIGHT).enumerate() {
            if let Some(residual) = self.residual {
                for (values, line) in tile.iter_mut().zip(&residual.lines(row)[panels.clone()]) {
                    values[place] = values[place] + V::load(line);
                }
            }
            // SAFETY: each panel belongs to one part.
            for (line, values) in unsafe { self.out.lines(row, panels.clone()) }.iter_mut().zip(&tile) {
                *line = values[place].line();
            }
        }
    }

    #[inline(always)]
    fn expect<V: Simd>(&self, rows: Range<usize>, panels: Range<usize>) {
        if let Some(residual) = self.residual {
            for row in rows {
                panels.clone().for_each(|panel| V::prefetch(residual.address(row, panel)));
                panels.clone().for_each(|panel| V::prefetch(self.out.address(row, panel)));
            }
        }
    }
}

/// Quantises each block of outputs while it is in the first-level cache.
struct ToCodes<'a> {
    epilogue: Epilogue<'a>,
    first_panel: usize,
    tiles: Vec<&'a mut [RowBlock]>,
    blocks: [[[Line; BLOCK_LINES]; ROWS]; TILES_AT_ONCE],
}

impl Sink for ToCodes<'_> {
    #[inline(always)]
    fn put<V: Simd, const HEIGHT: usize, const PANELS: usize>(
        &mut self,
        rows: Range<usize>,
        first_panel: usize,
        mut tile: [[V; HEIGHT]; PANELS],
    ) {
        self.epilogue.apply(first_panel, &mut tile);
        let block = &mut self.blocks[rows.start / ROWS % TILES_AT_ONCE];
        for (panel, values) in (first_panel..).zip(tile) {
            for (lines, values) in block.iter_mut().zip(values) {
                lines[panel % BLOCK_LINES] = values.line();
            }
        }
        if (first_panel + PANELS).is_multiple_of(BLOCK_LINES) {
            let out = &mut self.tiles[rows.start / ROWS][(first_panel - self.first_panel) / BLOCK_LINES];
            quantize_block::<V>(block, out);
        }
    }
}

vectorised! {
    fn pack<V>(tensors: &[Tensor], weights: &mut Weights) {
        let depth = tensors[0].columns;
        let mut lines = vec![Line::default(); depth.div_ceil(LANES)];
        let rows = tensors.iter().flat_map(|tensor| (0..tensor.rows).map(move |row| (tensor, row)));
        for (column, (tensor, row)) in rows.enumerate() {
            let values = &mut bytemuck::cast_slice_mut(&mut lines)[..depth];
            tensor.read_rows(row, values);
            match weights {
                Weights::F32(panels) => panels.set_column(column, values),
                Weights::Int8(panels) => _ = panels.set_column::<V>(column, &lines),
            }
        }
    }
}

vectorised! {
    fn quantize_tile<V>(input: &Matrix, rows: Range<usize>, tile: &mut [RowBlock]) {
        for (place, row) in rows.enumerate() {
            quantize_row::<V>(input.lines(row), tile, place);
        }
    }
}

vectorised! {
    fn multiply_f32<V>(input: &Matrix, weights: &Panels, panels: Range<usize>, sink: &mut ToLines) {
        product::multiply::<V>(input.view(0..input.rows, 0), weights, panels, sink);
    }
}

vectorised! {
    fn multiply_int8<V>(input: &QuantizedRows, weights: &QuantizedPanels, panels: Range<usize>, sink: &mut ToLines) {
        quantize::multiply::<V>(input, weights, panels, sink);
    }
}

vectorised! {
    fn multiply_to_codes<V>(input: &QuantizedRows, weights: &QuantizedPanels, panels: Range<usize>, sink: &mut ToCodes) {
        quantize::multiply::<V>(input, weights, panels, sink);
    }
}
