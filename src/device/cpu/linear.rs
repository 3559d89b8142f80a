//! A linear layer with its bias, activation and residual fused into the product.

use std::ops::Range;

use super::math::activate;
use super::matrix::{Matrix, Shared, to_lines};
use super::product::{self, Panels, Sink};
use super::quantize::{self, QuantizedPanels, QuantizedRows, ROWS, RowBlock, quantize_row};
use super::simd::{LANES, Line, Simd, vectorised};
use super::{Arithmetic, Cpu};
use crate::device::{Activation, Tensor};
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
        out.reshape(input.rows, self.outputs)?;
        let epilogue = Epilogue { bias: &self.bias, activation, residual, out: out.shared() };
        let count = self.outputs.div_ceil(LANES);
        // Small enough for the cache, and for every thread to get some.
        let parts =
            |in_cache: usize| ranges(0..count, count.div_ceil(count.div_ceil(in_cache).max(cpu.pool.threads())));
        match &self.weights {
            Weights::F32(weights) => cpu.pool.share(parts(weights.panels_in_cache()), |panels| {
                multiply_f32(cpu.isa, input, weights, panels, &mut { epilogue });
            }),
            Weights::Int8(weights) => {
                quantized.reshape(input.rows, input.columns)?;
                let tiles = ranges(0..input.rows, ROWS).zip(quantized.tiles_mut());
                cpu.pool.share(tiles, |(rows, tile)| quantize_tile(cpu.isa, input, rows, tile));
                cpu.pool.share(parts(weights.panels_in_cache()), |panels| {
                    multiply_int8(cpu.isa, quantized, weights, panels, &mut { epilogue });
                });
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Epilogue<'a> {
    bias: &'a [Line],
    activation: Activation,
    residual: Option<&'a Matrix>,
    out: Shared<'a>,
}

impl Sink for Epilogue<'_> {
    #[inline(always)]
    fn put<V: Simd>(&mut self, row: usize, panel: usize, mut values: V) {
        if let Some(residual) = self.residual {
            values = values + V::load(&residual.lines(row)[panel]);
        }
        // SAFETY: each panel belongs to one part.
        unsafe { self.out.lines(row, panel..panel + 1)[0] = values.line() };
    }

    #[inline(always)]
    fn put_tile<V: Simd, const ROWS: usize, const PANELS: usize>(
        &mut self,
        rows: Range<usize>,
        first_panel: usize,
        mut tile: [[V; ROWS]; PANELS],
    ) {
        for (values, bias) in tile.iter_mut().zip(&self.bias[first_panel..][..PANELS]) {
            for values in values {
                *values = *values + V::load(bias);
            }
        }
        activate(self.activation, tile.as_flattened_mut());
        if rows.len() < ROWS {
            return product::put_each(self, rows, first_panel, tile);
        }
        for place in 0..ROWS {
            let (row, panels) = (rows.start + place, first_panel..first_panel + PANELS);
            if let Some(residual) = self.residual {
                for (values, line) in tile.iter_mut().zip(&residual.lines(row)[panels.clone()]) {
                    values[place] = values[place] + V::load(line);
                }
            }
            // SAFETY: each panel belongs to one part.
            for (line, values) in unsafe { self.out.lines(row, panels) }.iter_mut().zip(&tile) {
                *line = values[place].line();
            }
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
    fn multiply_f32<V>(input: &Matrix, weights: &Panels, panels: Range<usize>, epilogue: &mut Epilogue) {
        product::multiply::<V>(input.view(0..input.rows, 0), weights, panels, epilogue);
    }
}

vectorised! {
    fn multiply_int8<V>(input: &QuantizedRows, weights: &QuantizedPanels, panels: Range<usize>, epilogue: &mut Epilogue) {
        quantize::multiply::<V>(input, weights, panels, epilogue);
    }
}
