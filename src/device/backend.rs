//! The operations that a device implements.
//!
//! Every operation keeps one promise: a row's result depends on neither its place in the batch, the batch's size nor
//! the thread count. An operation that runs out of memory returns `ErrorKind::OutOfMemory` and leaves its lane usable,
//! so that the caller can retry with a smaller batch.

use std::ops::Range;

use super::decoding::Placed;
use super::{Margin, Neighbour, Neighbours, Rows, Tensor};
use crate::error::Result;
use crate::job::{Job, Stop};
use crate::storage::Array;
use crate::text::Link;

/// Sentences packed end to end, without padding. None is empty.
#[derive(Clone, Debug)]
pub struct Batch {
    pub ids: Vec<u32>,
    /// Sentence `s` owns rows `bounds[s]..bounds[s + 1]`.
    pub bounds: Vec<u32>,
}

impl Default for Batch {
    fn default() -> Self {
        Self { ids: Vec::new(), bounds: vec![0] }
    }
}

impl Batch {
    pub fn push(&mut self, ids: impl IntoIterator<Item = u32>) {
        self.ids.extend(ids);
        self.bounds.push(self.ids.len() as u32);
    }

    /// Each token with its position in its sentence.
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        self.sentences().flat_map(|rows| self.ids[rows].iter().zip(0..).map(|(&id, position)| Placed { id, position }))
    }

    pub fn sentences(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        self.bounds.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
    }
}

/// The sizes that keep a device busy.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// Tokens in one batch.
    pub tokens: usize,
    /// Lanes in use at once.
    pub lanes: usize,
    /// The hypotheses from which a batch is decoded in two halves, so that the host works on one while the device runs
    /// the other.
    pub hypotheses_to_split: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Identity,
    /// x·Φ(x), the erf form.
    Gelu,
    /// The tanh approximation of it.
    GeluTanh,
    Relu,
    Tanh,
}

/// Who will read a matrix. A device that multiplies in eight bits can then write it in that form at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readers {
    #[default]
    Any,
    /// `linear` as its input, among others.
    AlsoLinear,
    /// Nothing but `linear`, as its input.
    OnlyLinear,
}

/// The rows of each sentence that attend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queries {
    All,
    /// Only the first, which gives one output row per sentence.
    First,
}

/// How a sentence's n rows become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    First,
    Max,
    Mean,
    /// The sum over √n.
    SumOverRoot,
    /// The mean with weights 1, 2, …, n.
    WeightedMean,
    Last,
}

/// Where `gather` writes: part `index` of `count` equally wide parts of each output row.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub index: usize,
    pub count: usize,
}

/// The rows of the two sides of a sentence pair. Neither is empty.
#[derive(Clone, Debug)]
pub struct PairRows {
    pub source: Range<u32>,
    pub target: Range<u32>,
}

/// How links are drawn from the m×n matrix Z of a pair's scaled dot products. Ties go to the lowest index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkRule {
    /// SimAlign (Jalili Sabet et al. 2020) on S = (Z + 1)/2 · (1 − distortion·(i/(m−1) − j/(n−1))²): mutual argmaxes.
    /// The distortion is skipped if a side has one row. A link's score is its S.
    Argmax { distortion: f32 },
    /// `Argmax`, then one more round on S weighted by 1 where row and column are both unlinked, 0.9 where one is and 0
    /// elsewhere. That round is skipped if min(m, n) ≤ 2, or if no row or no column is unlinked.
    Itermax { distortion: f32 },
    /// awesome-align (Dou and Neubig 2021): cells where the row and the column softmax of Z both exceed the threshold.
    /// A link's score is the harmonic mean of the row softmax of Z/√n and the column softmax of Z/√m.
    Softmax { threshold: f32 },
    /// Cells whose share P exceeds the floor, with P as their score. L = 4·Z/σ, where σ is the standard deviation of the
    /// pair's cells but at least 0.01, which makes the rule the same for every model. P is the geometric mean of the row
    /// and the column softmax of L. It is then twice worked out again, from L plus twice the sum of P over each cell's
    /// eight neighbours.
    Context { floor: f32 },
}

pub trait Backend: Send + Sync + 'static {
    type Embeddings: Send + Sync;
    type Linear: Send + Sync;
    type Norm: Send + Sync;
    /// Rows of activations on the device. An operation gives its output the right shape and reuses its memory.
    /// A matrix is used with one lane only.
    type Matrix: Default + Send;
    /// What one batch in flight needs to itself: scratch memory, and on a card a stream. It may move between threads.
    /// Operations may be deferred until one of them returns values to the host.
    type Lane: Send;

    /// `positions` has one row per position from zero, with any token-type row already added.
    fn load_embeddings(&self, words: &Tensor, positions: &Tensor) -> Result<Self::Embeddings>;
    /// `weights` are stacked to one matrix with a row per output.
    fn load_linear(&self, weights: &[Tensor], bias: &[f32]) -> Result<Self::Linear>;
    /// The same for a layer of an encoder, whose input is always written for `linear`: see `set_readers`.
    fn load_inner_linear(&self, weights: &[Tensor], bias: &[f32]) -> Result<Self::Linear> {
        self.load_linear(weights, bias)
    }
    fn load_norm(&self, gain: &[f32], bias: &[f32], epsilon: f32) -> Result<Self::Norm>;

    /// Refuses a head size that `attention` cannot run.
    fn check_head_size(&self, size: usize) -> Result<()>;
    /// For a model whose activations, summed over its live matrices, have `values_per_token` values.
    fn capacity(&self, values_per_token: usize) -> Capacity;
    fn lane(&self) -> Result<Self::Lane>;

    /// Holds for all that is written to the matrix from now on. What those readers compute changes by rounding at most.
    fn set_readers(&self, matrix: &mut Self::Matrix, readers: Readers);

    /// Makes `batch` the one that `embed`, `attention` and `pool` work on.
    fn begin(&self, lane: &mut Self::Lane, batch: &Batch) -> Result<()>;
    /// The layer norm of each token's word row plus its position row.
    fn embed(
        &self,
        lane: &mut Self::Lane,
        embeddings: &Self::Embeddings,
        norm: &Self::Norm,
        out: &mut Self::Matrix,
    ) -> Result<()>;
    /// activation(input·weightsᵀ + bias) + residual.
    fn linear(
        &self,
        lane: &mut Self::Lane,
        input: &Self::Matrix,
        linear: &Self::Linear,
        activation: Activation,
        residual: Option<&Self::Matrix>,
        out: &mut Self::Matrix,
    ) -> Result<()>;
    /// softmax(Q·Kᵀ/√head size)·V within each sentence and head. A row of `qkv` is all of Q, then K, then V.
    fn attention(
        &self,
        lane: &mut Self::Lane,
        qkv: &Self::Matrix,
        heads: usize,
        queries: Queries,
        out: &mut Self::Matrix,
    ) -> Result<()>;
    fn layer_norm(&self, lane: &mut Self::Lane, norm: &Self::Norm, rows: &mut Self::Matrix) -> Result<()>;
    /// One row per sentence: the results of `modes`, side by side.
    fn pool(
        &self,
        lane: &mut Self::Lane,
        states: &Self::Matrix,
        modes: &[Pooling],
        out: &mut Self::Matrix,
    ) -> Result<()>;
    /// Scales each row to unit length. A zero row stays zero.
    fn normalize(&self, lane: &mut Self::Lane, rows: &mut Self::Matrix) -> Result<()>;
    /// One output row per group: the mean of that non-empty range of rows, scaled to unit length if asked. Parts are
    /// written in order and with the same groups, and each leaves the others as they are.
    fn gather(
        &self,
        lane: &mut Self::Lane,
        states: &Self::Matrix,
        groups: &[Range<u32>],
        unit_length: bool,
        part: Part,
        out: &mut Self::Matrix,
    ) -> Result<()>;

    fn write(&self, lane: &mut Self::Lane, values: &[f32], columns: usize, out: &mut Self::Matrix) -> Result<()>;
    /// Fails on a value that is not finite, as do `similarities` and `links`.
    fn read(&self, lane: &mut Self::Lane, rows: &Self::Matrix) -> Result<Vec<f32>>;
    /// Each pair's Z = scale·source·targetᵀ, row-major.
    fn similarities(
        &self,
        lane: &mut Self::Lane,
        vectors: &Self::Matrix,
        pairs: &[PairRows],
        scale: f32,
    ) -> Result<Vec<Vec<f32>>>;
    /// Each pair's links by `rule` from that Z, sorted, with indices counted from the start of each side.
    fn links(
        &self,
        lane: &mut Self::Lane,
        vectors: &Self::Matrix,
        pairs: &[PairRows],
        scale: f32,
        rule: LinkRule,
        stop: &Stop,
    ) -> Result<Vec<Vec<Link>>>;

    /// By dot product, each source's `k` nearest targets and each target's `k` nearest sources, with `k` clamped to
    /// the size of the other side. Neither side is empty, and rows are at most of unit length. `job` advances by the
    /// number of pairs compared.
    fn neighbours(&self, sides: [&dyn Rows; 2], k: usize, job: &Job) -> Result<[Neighbours; 2]>;
    /// For each source and then each target, the neighbour with the best margin, and that margin as its score.
    /// Of equal margins the lowest index wins.
    fn margins(&self, neighbours: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]>;
}
