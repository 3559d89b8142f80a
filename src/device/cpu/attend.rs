//! Attention for queries that each have their own list of keys. A key's row is read once for all heads.

use std::ops::Range;

use super::Cpu;
use super::math::{softmax, sum};
use super::matrix::{Matrix, Shared};
use super::simd::{LANES, Line, Simd, vectorised};
use crate::device::decoding::{Heads, Reaches};
use crate::error::Result;
use crate::job::ranges;

const QUERIES_PER_PART: usize = 8;

pub struct Bias {
    pub(super) values: Vec<f32>,
    pub(super) radius: usize,
}

impl Bias {
    fn at(&self, head: usize, key: usize, query: usize) -> f32 {
        self.values[head * (2 * self.radius + 1) + (key + self.radius).saturating_sub(query).min(2 * self.radius)]
    }
}

pub fn attend(cpu: &Cpu, inputs: [&Matrix; 2], reaches: &Reaches, heads: &Heads<Bias>, out: &mut Matrix) -> Result<()> {
    out.reshape(reaches.queries.len(), heads.count * heads.size)?;
    let (parts, out) = (ranges(0..out.rows, QUERIES_PER_PART), out.shared());
    cpu.pool.share(parts, |queries| attend_some(cpu.isa, inputs, reaches, heads, queries, out));
    Ok(())
}

#[inline(always)]
fn dot<V: Simd>(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut total) = (a.as_chunks(), b.as_chunks(), V::splat(0.0));
    for (a, b) in a.iter().zip(b) {
        total = V::load(&Line(*a)).mul_add(V::load(&Line(*b)), total);
    }
    a_rest.iter().zip(b_rest).fold(sum(total), |total, (a, b)| total + a * b)
}

#[inline(always)]
fn add_scaled<V: Simd>(sums: &mut [f32], values: &[f32], weight: f32) {
    let ((sums, sums_rest), (values, values_rest)) = (sums.as_chunks_mut(), values.as_chunks());
    for (sums, values) in sums.iter_mut().zip(values) {
        *sums = V::load(&Line(*values)).mul_add(V::splat(weight), V::load(&Line(*sums))).line().0;
    }
    sums_rest.iter_mut().zip(values_rest).for_each(|(sum, value)| *sum += weight * value);
}

vectorised! {
    fn attend_some<V>(inputs: [&Matrix; 2], reaches: &Reaches, heads: &Heads<Bias>, queries: Range<usize>, out: Shared) {
        let (size, width, memory, mut weights) = (heads.size, heads.count * heads.size, inputs[1], Vec::new());
        for query in queries {
            let (reach, asking) = (&reaches.queries[query], &inputs[0].row(query)[..width]);
            let rows = &reaches.rows[reach.keys.start as usize..reach.keys.end as usize];
            let lines = rows.len().div_ceil(LANES);
            weights.resize(heads.count * lines, Line::default());
            for (key, &row) in rows.iter().enumerate() {
                let keys = memory.row(row as usize)[memory.columns - 2 * width..].chunks_exact(size);
                for (head, (asking, keys)) in asking.chunks_exact(size).zip(keys).enumerate() {
                    let bias = heads.bias.map_or(0.0, |bias| bias.at(head, key, reach.position as usize));
                    weights[head * lines + key / LANES].0[key % LANES] = heads.scale * dot::<V>(asking, keys) + bias;
                }
            }
            for weights in weights.chunks_exact_mut(lines) {
                softmax::<V>(weights, rows.len(), 1.0);
            }
            // SAFETY: each query belongs to one part.
            let sums = unsafe { out.cells(query, 0..width) };
            sums.fill(0.0);
            for (key, &row) in rows.iter().enumerate() {
                let values = memory.row(row as usize)[memory.columns - width..].chunks_exact(size);
                for (head, (sums, values)) in sums.chunks_exact_mut(size).zip(values).enumerate() {
                    add_scaled::<V>(sums, values, weights[head * lines + key / LANES].0[key % LANES]);
                }
            }
        }
    }
}
