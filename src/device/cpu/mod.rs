//! The operations on the CPU.

mod attend;
mod attention;
mod choose;
mod decoding;
mod embed;
mod isa;
mod linear;
mod links;
mod margins;
mod math;
mod matrix;
mod neighbours;
mod norm;
mod pool;
mod product;
mod quantize;
mod simd;
pub(crate) mod skipgram;

use std::ops::Range;
use std::sync::Arc;

pub use isa::Isa;
pub(crate) use links::Grid;
use matrix::Matrix;
pub use neighbours::score;

use super::{
    Activation, Backend, Batch, Capacity, LinkRule, Margin, Neighbour, Neighbours, PairRows, Part, Pooling, Queries,
    Readers, Rows, Tensor, Vectors,
};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stop};
use crate::storage::Array;
use crate::text::Link;
pub use margins::best_by_margin;

/// Enough tokens to pay for streaming the weights, and few enough for a batch to stay in the last-level cache.
const BATCH_TOKENS: usize = 512;

/// How linear layers multiply. Everything else is f32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    F32,
    Int8,
}

pub struct Cpu {
    pool: Arc<Pool>,
    arithmetic: Arithmetic,
    isa: Isa,
}

impl Cpu {
    pub fn new(pool: Arc<Pool>, arithmetic: Arithmetic, isa: Isa) -> Self {
        Self { pool, arithmetic, isa }
    }

    /// Compares kernels that have never run on real hardware with the portable ones.
    pub fn checked(self) -> Result<Self> {
        if self.isa.is_unproven() {
            let portable = Self::new(self.pool.clone(), self.arithmetic, Isa::PORTABLE);
            let check = super::check::agree(&self, &portable, 0.02);
            check
                .map_err(|error| error.at(format_args!("{} (BLI_CPU chooses another instruction set)", self.name())))?;
        }
        Ok(self)
    }

    pub fn arithmetic(&self) -> Arithmetic {
        self.arithmetic
    }

    pub fn name(&self) -> String {
        let arithmetic = if self.arithmetic == Arithmetic::F32 { "f32" } else { "int8" };
        let threads = self.pool.threads();
        format!("cpu ({}, {arithmetic}, {threads} thread{})", self.isa.name(), if threads == 1 { "" } else { "s" })
    }

    fn similarity(&self, lane: &mut Lane, vectors: &Matrix, pair: &PairRows, scale: f32) -> Result<Vec<f32>> {
        links::similarity(self.isa, vectors, pair, scale, &mut lane.panels, &mut lane.similarity)?;
        finite_values(&lane.similarity)
    }
}

fn finite_values(matrix: &Matrix) -> Result<Vec<f32>> {
    let values = matrix.to_vec();
    if values.iter().all(|value| value.is_finite()) { Ok(values) } else { Err(Error::not_finite()) }
}

#[derive(Default)]
pub struct Lane {
    batch: Batch,
    quantized: quantize::QuantizedRows,
    panels: product::Panels,
    similarity: Matrix,
    choices: Vec<Neighbour>,
}

impl Backend for Cpu {
    type Embeddings = embed::Embeddings;
    type Linear = linear::Linear;
    type Norm = norm::Norm;
    type Matrix = Matrix;
    type Lane = Lane;

    fn load_embeddings(&self, words: &Tensor, positions: &Tensor) -> Result<Self::Embeddings> {
        Ok(embed::Embeddings { words: words.clone(), positions: positions.to_vec() })
    }

    fn load_linear(&self, weights: &[Tensor], bias: &[f32]) -> Result<Self::Linear> {
        linear::Linear::load(self, weights, bias)
    }

    fn load_norm(&self, gain: &[f32], bias: &[f32], epsilon: f32) -> Result<Self::Norm> {
        Ok(norm::Norm::new(gain, bias, epsilon))
    }

    fn check_head_size(&self, _size: usize) -> Result<()> {
        Ok(())
    }

    fn capacity(&self, _values_per_token: usize) -> Capacity {
        // A thread that waits for its helpers may start another batch, so a limit on lanes could deadlock.
        Capacity { tokens: BATCH_TOKENS, lanes: usize::MAX, hypotheses_to_split: usize::MAX }
    }

    fn lane(&self) -> Result<Lane> {
        Ok(Lane::default())
    }

    fn set_readers(&self, matrix: &mut Matrix, readers: Readers) {
        matrix.readers = readers;
    }

    fn begin(&self, lane: &mut Lane, batch: &Batch) -> Result<()> {
        lane.batch.ids.clone_from(&batch.ids);
        lane.batch.bounds.clone_from(&batch.bounds);
        Ok(())
    }

    fn embed(&self, lane: &mut Lane, embeddings: &Self::Embeddings, norm: &Self::Norm, out: &mut Matrix) -> Result<()> {
        embeddings.look_up(lane.batch.placed(), lane.batch.ids.len(), out)?;
        self.layer_norm(lane, norm, out)
    }

    fn linear(
        &self,
        lane: &mut Lane,
        input: &Matrix,
        linear: &Self::Linear,
        activation: Activation,
        residual: Option<&Matrix>,
        out: &mut Matrix,
    ) -> Result<()> {
        linear.apply(self, &mut lane.quantized, input, activation, residual, out)
    }

    fn attention(&self, lane: &mut Lane, qkv: &Matrix, heads: usize, queries: Queries, out: &mut Matrix) -> Result<()> {
        attention::attend(self, &lane.batch, qkv, heads, queries, out)
    }

    fn layer_norm(&self, _lane: &mut Lane, norm: &Self::Norm, rows: &mut Matrix) -> Result<()> {
        norm.apply(self, rows);
        Ok(())
    }

    fn pool(&self, lane: &mut Lane, states: &Matrix, modes: &[Pooling], out: &mut Matrix) -> Result<()> {
        pool::pool(&lane.batch, states, modes, out)
    }

    fn normalize(&self, _lane: &mut Lane, rows: &mut Matrix) -> Result<()> {
        (0..rows.rows).for_each(|row| norm::to_unit_length(self.isa, rows.lines_mut(row)));
        Ok(())
    }

    fn gather(
        &self,
        _lane: &mut Lane,
        states: &Matrix,
        groups: &[Range<u32>],
        unit_length: bool,
        part: Part,
        out: &mut Matrix,
    ) -> Result<()> {
        pool::gather(self, states, groups, unit_length, part, out)
    }

    fn write(&self, _lane: &mut Lane, values: &[f32], columns: usize, out: &mut Matrix) -> Result<()> {
        out.reshape(values.len() / columns, columns)?;
        values.chunks_exact(columns).enumerate().for_each(|(row, values)| out.row_mut(row).copy_from_slice(values));
        Ok(())
    }

    fn read(&self, _lane: &mut Lane, rows: &Matrix) -> Result<Vec<f32>> {
        finite_values(rows)
    }

    fn similarities(&self, lane: &mut Lane, vectors: &Matrix, pairs: &[PairRows], scale: f32) -> Result<Vec<Vec<f32>>> {
        pairs.iter().map(|pair| self.similarity(lane, vectors, pair, scale)).collect()
    }

    fn links(
        &self,
        lane: &mut Lane,
        vectors: &Matrix,
        pairs: &[PairRows],
        scale: f32,
        rule: LinkRule,
        stop: &Stop,
    ) -> Result<Vec<Vec<Link>>> {
        let links_of = |pair| {
            let values = self.similarity(lane, vectors, pair, scale)?;
            Grid { values, columns: pair.target.len() }.links(rule, stop)
        };
        pairs.iter().map(links_of).collect()
    }

    fn neighbours(&self, sides: [&dyn Rows; 2], k: usize, job: &Job) -> Result<[Neighbours; 2]> {
        let [source, target] = sides.map(|side| side.block(0..side.rows(), &self.pool));
        let (values, width) = ([source?, target?], sides[0].width());
        let [source, target] = values.each_ref().map(|values| Vectors { values, width });
        neighbours::search(self, source, target, k, job)
    }

    fn margins(&self, neighbours: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]> {
        best_by_margin(neighbours, margin)
    }
}
