//! Layer norm, and scaling to unit length.

use super::Cpu;
use super::math::{dot, scale, sum};
use super::matrix::{Matrix, to_lines};
use super::simd::{LANES, Line, vectorised};
use crate::job::ranges;

pub struct Norm {
    gain: Vec<Line>,
    bias: Vec<Line>,
    width: usize,
    epsilon: f32,
}

impl Norm {
    pub(super) fn new(gain: &[f32], bias: &[f32], epsilon: f32) -> Self {
        Self { gain: to_lines(gain), bias: to_lines(bias), width: gain.len(), epsilon }
    }

    pub(super) fn apply(&self, cpu: &Cpu, matrix: &mut Matrix) {
        let (parts, matrix) = (ranges(0..matrix.rows, 64), matrix.shared());
        cpu.pool.share(parts, |rows| {
            // SAFETY: each row belongs to one part.
            rows.for_each(|row| layer_norm(cpu.isa, self, true, unsafe { matrix.lines(row, 0..self.gain.len()) }));
        });
    }
}

vectorised! {
    pub fn layer_norm<V>(norm: &Norm, centred: bool, row: &mut [Line]) {
        let mut total = V::splat(0.0);
        for line in &*row {
            total = total + V::load(line);
        }
        let mean = V::splat(if centred { sum(total) / norm.width as f32 } else { 0.0 });
        for line in &mut *row {
            *line = (V::load(line) - mean).line();
        }
        row[(norm.width - 1) / LANES].0[(norm.width - 1) % LANES + 1..].fill(0.0);
        let factor = V::splat(reciprocal_root(dot::<V>(row, row) / norm.width as f32 + norm.epsilon));
        for (line, (gain, bias)) in row.iter_mut().zip(norm.gain.iter().zip(&norm.bias)) {
            *line = (V::load(line) * factor).mul_add(V::load(gain), V::load(bias)).line();
        }
    }
}

vectorised! {
    pub fn to_unit_length<V>(row: &mut [Line]) {
        let squares = dot::<V>(row, row);
        if squares != 0.0 {
            scale::<V>(row, reciprocal_root(squares));
        }
    }
}

/// An overflow becomes NaN, which is reported, where zero would pass for a result.
fn reciprocal_root(value: f32) -> f32 {
    if value.is_finite() { 1.0 / value.sqrt() } else { f32::NAN }
}
