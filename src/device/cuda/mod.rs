//! The operations on an NVIDIA card, through the driver alone. The kernels are in kernels/.

mod card;
mod decoding;
mod driver;
mod encoder;
mod graphs;
mod kernels;
mod links;
mod margins;
mod matrix;
mod neighbours;
mod parameters;
mod product;
mod queue;
mod weights;

use std::ops::Range;
use std::sync::Arc;

use super::cpu::{Arithmetic, Cpu, Isa};
use super::{
    Activation, Backend, Batch, Capacity, LinkRule, Margin, Neighbour, Neighbours, PairRows, Part, Pooling, Queries,
    Tensor, Vectors, check,
};
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Pool, Stop};
use crate::storage::Array;
use crate::text::Link;
use card::Card;
use driver::Context;
pub use kernels::KernelPath;
use kernels::Kernels;
pub use matrix::Matrix;
use queue::Queue;
pub use weights::{Embeddings, Linear, Norm};

/// One batch computes, one waits behind it, and one is with the host.
const LANES: usize = 3;
/// A few roundings to f16 of values up to about four.
const CHECK_TOLERANCE: f32 = 0.03;

/// One open card.
pub struct Cuda {
    kernels: Arc<Kernels>,
    /// A product with fewer large tiles would leave much of the card idle, and takes small ones.
    fewest_large_tiles: usize,
}

pub struct Lane {
    queue: Queue,
    sentences: encoder::Sentences,
    scratch: links::Scratch,
    choices: queue::Buffer,
}

impl Cuda {
    /// Opens a card on the path that `BLI_CUDA_PATH` names, or else on its best one.
    pub fn open(ordinal: usize) -> Result<Self> {
        Self::open_on(ordinal, KernelPath::forced()?)
    }

    /// Opens a card, and checks its kernels against the CPU.
    pub fn open_on(ordinal: usize, path: Option<KernelPath>) -> Result<Self> {
        // A build without nvcc still asks the driver, because the tests' emulator brings kernels of its own.
        let kernels = Self::load_kernels(ordinal, path).map_err(|error| match error.kind() {
            ErrorKind::Device if !cfg!(has_kernels) => error.at("this build has no CUDA kernels (it found no nvcc)"),
            _ => error,
        })?;
        let usual = kernels.context().card.multiprocessors / 2;
        let mut cuda = Self { kernels: Arc::new(kernels), fewest_large_tiles: usual };
        let cpu = Cpu::new(Arc::new(Pool::new(1)?), Arithmetic::F32, Isa::best());
        // The input is tiny, so each size of tile has to be asked for.
        for fewest_large_tiles in [0, usize::MAX] {
            cuda.fewest_large_tiles = fewest_large_tiles;
            check::agree(&cuda, &cpu, CHECK_TOLERANCE).map_err(|error| error.at(cuda.name()))?;
        }
        Ok(Self { fewest_large_tiles: usual, ..cuda })
    }

    fn load_kernels(ordinal: usize, path: Option<KernelPath>) -> Result<Kernels> {
        let card = Card::find(ordinal)?;
        let path = path.unwrap_or_else(|| KernelPath::best_for(&card));
        if !path.runs_on(&card) {
            return Err(Error::argument(format_args!("the {path} kernels do not run on {}", card.name)));
        }
        Kernels::load(Context::retain(card)?, path)
    }

    /// The first card that runs this build's kernels, if it has any. It opens none.
    pub fn first_usable() -> Option<usize> {
        let cards = if cfg!(has_kernels) { card::count().unwrap_or(0) } else { 0 };
        (0..cards).find(|&ordinal| Card::find(ordinal).is_ok())
    }

    /// The card and the kernel path.
    pub fn name(&self) -> String {
        format!("{}, {} kernels", self.kernels.context().card.name, self.kernels.path)
    }

    /// Two rows of large tiles for each multiprocessor, so that a product ends on a full wave whatever its width.
    fn rows_for_all_multiprocessors(&self) -> usize {
        2 * self.kernels.linear_large.shape.rows as usize * self.kernels.context().card.multiprocessors
    }
}

impl Backend for Cuda {
    type Embeddings = Embeddings;
    type Linear = Linear;
    type Norm = Norm;
    type Matrix = Matrix;
    type Lane = Lane;

    fn load_embeddings(&self, words: &Tensor, positions: &Tensor) -> Result<Embeddings> {
        Embeddings::load(&mut Queue::new(&self.kernels)?, words, positions)
    }

    fn load_linear(&self, weights: &[Tensor], bias: &[f32]) -> Result<Linear> {
        Linear::load(&mut Queue::new(&self.kernels)?, weights, bias)
    }

    fn load_norm(&self, gain: &[f32], bias: &[f32], epsilon: f32) -> Result<Norm> {
        Norm::load(&mut Queue::new(&self.kernels)?, gain, bias, epsilon)
    }

    fn check_head_size(&self, size: usize) -> Result<()> {
        encoder::check_head_size(size)
    }

    fn capacity(&self, values_per_token: usize) -> Capacity {
        // Half of the free memory is left to growth, the search and the host's other work.
        let budget = self.kernels.context().free_bytes().unwrap_or(0) / 2;
        let fitting = budget / LANES / (values_per_token.max(1) * size_of::<half::f16>());
        Capacity { tokens: fitting.min(self.rows_for_all_multiprocessors()).max(1), lanes: LANES }
    }

    fn lane(&self) -> Result<Lane> {
        Ok(Lane {
            queue: Queue::new(&self.kernels)?,
            sentences: Default::default(),
            scratch: Default::default(),
            choices: Default::default(),
        })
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

    fn neighbours(&self, source: Vectors, target: Vectors, k: usize, job: &Job) -> Result<[Neighbours; 2]> {
        neighbours::search(self, source, target, k, job)
    }

    fn margins(&self, neighbours: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]> {
        margins::best(self, neighbours, margin)
    }
}
