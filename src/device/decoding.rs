//! The further operations of encoder-decoder models. They keep the promises of [`Backend`].

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Backend, Neighbour};
use crate::error::Result;

/// The most continuations that are chosen for a row.
pub const MAX_CHOICES: usize = 64;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Placed {
    pub id: u32,
    pub position: u32,
}

/// How `add_and_norm` changes the stream.
pub enum Addend<'a, Matrix> {
    /// The stream starts as these rows.
    Start(&'a Matrix),
    Scaled(&'a Matrix, f32),
    Nothing,
}

/// What `add_and_norm` makes of the stream.
pub enum Normed<'a, Norm> {
    Layer(&'a Norm),
    /// Without taking off the mean.
    RootMeanSquare(&'a Norm),
    AsItIs,
}

/// One query's keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// A range of `Reaches::rows`, not empty.
    pub keys: Range<u32>,
    /// The query's own place among them, from which distances count.
    pub position: u32,
}

/// Which rows of a memory each query attends to. Beams that share a past list the same rows, so no cache is reordered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reaches {
    pub queries: Vec<Reach>,
    pub rows: Vec<u32>,
}

pub struct Heads<'a, Bias> {
    pub count: usize,
    pub size: usize,
    /// Of the dot products.
    pub scale: f32,
    pub bias: Option<&'a Bias>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChoiceRule {
    /// So many tokens, best first, and of equal ones the lowest first.
    Best(usize),
    /// One token, drawn from the `top_k` likeliest, cut again to the fewest that hold `top_p` of their probability. Tokens
    /// that tie with the last one stay. The draw is the greatest logit / temperature + [`gumbel`].
    Sample { temperature: f32, top_k: usize, top_p: f32 },
}

/// For each row: the tokens that it may not take, and the seed of its draw.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    pub rows: Vec<(Range<u32>, u64)>,
    pub banned: Vec<u32>,
}

/// Noise that makes the greatest noisy logit a draw from the softmax (Gumbel 1954).
pub fn gumbel(seed: u64, token: u32) -> f32 {
    let uniform = ((crate::random::Random(seed ^ u64::from(token)).next_u64() >> 41) as f32 + 0.5) / (1 << 23) as f32;
    -(-uniform.ln()).ln()
}

pub trait Decoding: Backend {
    /// The residual stream. It is f32 on every device, because T5's outgrows f16.
    type Stream: Default + Send;
    type Bias: Send + Sync;

    /// For each head, what is added at each distance from −r to r of a key from its query. Further keys count as at ±r.
    fn load_bias(&self, values: &[f32], heads: usize) -> Result<Self::Bias>;
    /// Each token's word row plus its position row.
    fn look_up(
        &self,
        lane: &mut Self::Lane,
        embeddings: &Self::Embeddings,
        tokens: &[Placed],
        out: &mut Self::Matrix,
    ) -> Result<()>;
    fn add_and_norm(
        &self,
        lane: &mut Self::Lane,
        stream: &mut Self::Stream,
        addend: Addend<Self::Matrix>,
        normed: Normed<Self::Norm>,
        out: &mut Self::Matrix,
    ) -> Result<()>;
    /// Value by value.
    fn multiply(&self, lane: &mut Self::Lane, factors: &Self::Matrix, rows: &mut Self::Matrix) -> Result<()>;
    /// Writes the keys and values of `qkv` to the cache from row `rows.start` on, and keeps the rows before. The cache
    /// will hold at most `rows.end`, which stays the same until it starts again at row zero.
    fn remember(
        &self,
        lane: &mut Self::Lane,
        qkv: &Self::Matrix,
        rows: Range<usize>,
        cache: &mut Self::Matrix,
    ) -> Result<()>;
    /// softmax(scale·Q·Kᵀ + bias)·V. Q is the first columns of the first input; K and V are the last of the second.
    fn attend(
        &self,
        lane: &mut Self::Lane,
        inputs: [&Self::Matrix; 2],
        reaches: &Reaches,
        heads: &Heads<Self::Bias>,
        out: &mut Self::Matrix,
    ) -> Result<()>;
    /// Sets the device to finding each row's next tokens among the first `vocabulary` columns. The logits are spoiled.
    fn start_choosing(
        &self,
        lane: &mut Self::Lane,
        logits: &mut Self::Matrix,
        vocabulary: usize,
        rule: ChoiceRule,
        constraints: &Constraints,
    ) -> Result<()>;
    /// Waits for those tokens, each with its log probability before any ban. A place for which no token is left holds
    /// [`Neighbour::NONE`].
    fn choices(&self, lane: &mut Self::Lane) -> Result<Vec<Neighbour>>;
}

impl ChoiceRule {
    pub fn choices(self) -> usize {
        if let Self::Best(count) = self { count } else { 1 }
    }
}
