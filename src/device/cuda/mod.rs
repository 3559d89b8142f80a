//! The operations on an NVIDIA GPU, through the driver alone. The kernels are in kernels/.

mod card;
mod decoding;
mod driver;
mod encoder;
mod fp8;
mod graphs;
mod kernels;
mod links;
mod margins;
mod matrix;
mod neighbours;
mod open;
mod parameters;
mod product;
mod queue;
mod search_block;
mod weights;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{
    Activation, Backend, Batch, Capacity, LinkRule, Margin, Neighbour, Neighbours, PairRows, Part, Pooling, Queries,
    Readers, Rows, Tensor,
};
use crate::error::Result;
use crate::job::{Job, Pool, Stop};
use crate::storage::Array;
use crate::text::Link;
pub use kernels::KernelPath;
use kernels::Kernels;
pub use matrix::Matrix;
pub use open::{Footprint, Settings};
use queue::Queue;
pub use weights::{Embeddings, Linear, Norm};

/// One batch computes, one waits behind it, and one is with the host.
const LANES: usize = 3;

/// One open GPU.
pub struct Cuda {
    kernels: Arc<Kernels>,
    /// The threads that make data ready for it.
    pool: Arc<Pool>,
    /// A product with fewer large tiles would leave much of the GPU idle, and takes small ones.
    fewest_large_tiles: usize,
    /// What the weights that are not loaded yet will take.
    promised_bytes: AtomicUsize,
    /// A small search takes less time than allocating for it does, and mapping word vectors makes thousands.
    idle_search: Mutex<Option<[search_block::Block; 3]>>,
}

pub struct Lane {
    queue: Queue,
    sentences: encoder::Sentences,
    scratch: links::Scratch,
    step: decoding::Step,
}

impl Cuda {
    /// The GPU, the kernel path, and any arithmetic other than f16.
    pub fn name(&self) -> String {
        let Kernels { path, fp8, int8, .. } = &*self.kernels;
        let (fp8, int8) = (fp8.map_or("", |_| ", fp8"), int8.map_or("", |_| ", int8 search"));
        format!("{}, {path} kernels{fp8}{int8}", self.kernels.context().card.name)
    }

    fn spare_bytes(&self) -> Result<usize> {
        Ok(self.kernels.context().free_bytes()?.saturating_sub(self.promised_bytes.load(Relaxed)))
    }

    fn load_weights(&self, weights: &[Tensor], bias: &[f32], in_fp8: bool) -> Result<Linear> {
        let linear = Linear::load(&mut Queue::new(&self.kernels)?, weights, bias, in_fp8)?;
        let taken = linear.weights.bytes();
        let _ = self.promised_bytes.fetch_update(Relaxed, Relaxed, |promised| Some(promised.saturating_sub(taken)));
        Ok(linear)
    }

    /// Two rows of large tiles for each multiprocessor, so that a product ends on a full wave whatever its width.
    fn rows_for_all_multiprocessors(&self) -> usize {
        2 * self.kernels.f16.linear_large.shape.rows as usize * self.kernels.context().card.multiprocessors
    }
}

impl Backend for Cuda {
    type Embeddings = Embeddings;
    type Linear = Linear;
    type Norm = Norm;
    type Matrix = Matrix;
    type Lane = Lane;

    fn load_embeddings(&self, words: &Tensor, positions: &Tensor) -> Result<Embeddings> {
        Embeddings::load(self, words, positions)
    }

    fn load_linear(&self, weights: &[Tensor], bias: &[f32]) -> Result<Linear> {
        self.load_weights(weights, bias, false)
    }

    fn load_inner_linear(&self, weights: &[Tensor], bias: &[f32]) -> Result<Linear> {
        self.load_weights(weights, bias, self.kernels.fp8.is_some())
    }

    fn load_norm(&self, gain: &[f32], bias: &[f32], epsilon: f32) -> Result<Norm> {
        Norm::load(&mut Queue::new(&self.kernels)?, gain, bias, epsilon)
    }

    fn check_head_size(&self, size: usize) -> Result<()> {
        encoder::check_head_size(size)
    }

    fn capacity(&self, values_per_token: usize) -> Capacity {
        // Half of the free memory is left to growth, the search and the host's other work.
        let budget = self.spare_bytes().unwrap_or(0) / 2;
        let fitting = budget / LANES / (values_per_token.max(1) * size_of::<half::f16>());
        Capacity {
            tokens: fitting.min(self.rows_for_all_multiprocessors()).max(1),
            lanes: LANES,
            // With fewer, a half's products would wait for their weights.
            hypotheses_to_split: 4 * self.kernels.context().card.multiprocessors,
        }
    }

    fn lane(&self) -> Result<Lane> {
        Ok(Lane {
            queue: Queue::new(&self.kernels)?,
            sentences: Default::default(),
            scratch: Default::default(),
            step: Default::default(),
        })
    }

    fn set_readers(&self, matrix: &mut Matrix, readers: Readers) {
        if self.kernels.fp8.is_some() {
            matrix.readers = readers;
        }
    }

    fn begin(&self, lane: &mut Lane, batch: &Batch) -> Result<()> {
        lane.sentences.begin(&mut lane.queue, batch)
    }

    fn embed(&self, lane: &mut Lane, embeddings: &Embeddings, norm: &Norm, out: &mut Matrix) -> Result<()> {
        encoder::embed(self, &mut lane.queue, embeddings, &lane.sentences.tokens, Some(norm), out)
    }

    fn linear(
        &self,
        lane: &mut Lane,
        input: &Matrix,
        linear: &Linear,
        activation: Activation,
        residual: Option<&Matrix>,
        out: &mut Matrix,
    ) -> Result<()> {
        encoder::linear(self, &mut lane.queue, input, linear, activation, residual, out)
    }

    fn attention(&self, lane: &mut Lane, qkv: &Matrix, heads: usize, queries: Queries, out: &mut Matrix) -> Result<()> {
        encoder::attention(self, lane, qkv, heads, queries, out)
    }

    fn layer_norm(&self, lane: &mut Lane, norm: &Norm, rows: &mut Matrix) -> Result<()> {
        encoder::layer_norm(self, &mut lane.queue, norm, rows)
    }

    fn pool(&self, lane: &mut Lane, states: &Matrix, modes: &[Pooling], out: &mut Matrix) -> Result<()> {
        encoder::pool(self, lane, states, modes, out)
    }

    fn normalize(&self, lane: &mut Lane, rows: &mut Matrix) -> Result<()> {
        encoder::normalize(self, &mut lane.queue, rows);
        Ok(())
    }

    fn gather(
        &self,
        lane: &mut Lane,
        states: &Matrix,
        groups: &[Range<u32>],
        unit_length: bool,
        part: Part,
        out: &mut Matrix,
    ) -> Result<()> {
        encoder::gather(self, &mut lane.queue, states, groups, unit_length, part, out)
    }

    fn write(&self, lane: &mut Lane, values: &[f32], columns: usize, out: &mut Matrix) -> Result<()> {
        out.write(&mut lane.queue, values, columns)
    }

    fn read(&self, lane: &mut Lane, rows: &Matrix) -> Result<Vec<f32>> {
        rows.read(&mut lane.queue)
    }

    fn similarities(&self, lane: &mut Lane, vectors: &Matrix, pairs: &[PairRows], scale: f32) -> Result<Vec<Vec<f32>>> {
        links::similarities(self, lane, vectors, pairs, scale)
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
        stop.check()?;
        links::links(self, lane, vectors, pairs, scale, rule)
    }

    fn neighbours(&self, sides: [&dyn Rows; 2], k: usize, job: &Job) -> Result<[Neighbours; 2]> {
        neighbours::search(self, sides, k, job)
    }

    fn margins(&self, neighbours: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]> {
        margins::best(self, neighbours, margin)
    }
}
