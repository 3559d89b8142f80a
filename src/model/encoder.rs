//! The post-norm transformer encoder of BERT and XLM-R, written once over a device's operations.

use std::mem::swap;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::config::Config;
use super::modules::{Head, Step};
use super::weights::{EncoderWeights, LayerWeights, LinearWeights, NormWeights};
use super::workspaces::Workspaces;
use crate::device::{Activation, Backend, Batch, LinkRule, PairRows, Part, Pooling, Queries, Readers};
use crate::error::Result;
use crate::job::Stop;
use crate::text::Link;

/// Which vector stands for a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Readout {
    /// What the model's sentence-transformers modules make of it.
    Sentence,
    /// The mean of the last layer, as it is.
    MeanState,
}

/// What a pass over a batch of sentences gives.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// A vector for each sentence. Without them, the pass ends at `word_layer`.
    pub readout: Option<Readout>,
    /// The rows of each word whose state is wanted.
    pub words: &'a [Range<u32>],
    pub word_layer: usize,
}

impl Wanted<'_> {
    pub fn has_words_at(&self, layer: usize) -> bool {
        layer == self.word_layer && !self.words.is_empty()
    }

    /// Leaves each word's mean state, at unit length, on the device.
    pub fn gather_words<B: Backend>(
        &self,
        backend: &B,
        lane: &mut B::Lane,
        states: &B::Matrix,
        words: &mut B::Matrix,
    ) -> Result<()> {
        backend.gather(lane, states, self.words, true, Part { index: 0, count: 1 }, words)
    }

    pub fn read_words<B: Backend>(&self, backend: &B, lane: &mut B::Lane, words: &B::Matrix) -> Result<Vec<f32>> {
        if self.words.is_empty() { Ok(Vec::new()) } else { backend.read(lane, words) }
    }
}

/// What was [`Wanted`], row-major.
pub struct Output {
    pub sentences: Vec<f32>,
    pub words: Vec<f32>,
}

/// How the two sides of each pair are compared.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Similarities are averaged over these layers. Layer 0 is the embedding layer.
    pub layers: RangeInclusive<usize>,
    /// Cosines, or else dot products.
    pub cosine: bool,
    pub rule: Option<LinkRule>,
    pub keep_matrix: bool,
}

/// A batch of sentence pairs.
#[derive(Default)]
pub struct PairBatch {
    pub sentences: Batch,
    /// The rows of `sentences` that are averaged into each subword or word that is compared.
    pub units: Vec<Range<u32>>,
    /// Ranges of `units`.
    pub pairs: Vec<PairRows>,
}

/// What a `Comparison` asked for; the rest is empty.
#[derive(Default)]
pub struct Compared {
    pub links: Vec<Link>,
    pub matrix: Vec<f32>,
}

/// What a pass is for. An adapter changes the weights of alignment alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Vectors,
    Alignment,
}

/// An encoder on any device.
pub trait Network: Send + Sync {
    fn batch_tokens(&self) -> usize;
    fn is_loaded(&self, layer: usize, purpose: Purpose) -> bool;
    /// Gives a layer's weights to the device, unless that is done.
    fn load(&self, layer: usize, purpose: Purpose) -> Result<()>;
    fn embed(&self, batch: &Batch, wanted: Wanted, stop: &Stop) -> Result<Output>;
    fn compare(&self, batch: &PairBatch, comparison: &Comparison, stop: &Stop) -> Result<Vec<Compared>>;
}

struct Layer<B: Backend> {
    qkv: B::Linear,
    attention_out: B::Linear,
    attention_norm: B::Norm,
    expand: B::Linear,
    contract: B::Linear,
    output_norm: B::Norm,
}

/// Loaded on first use, since alignment never needs the upper layers.
struct LazyLayer<B: Backend> {
    weights: LayerWeights,
    loading: Mutex<()>,
    loaded: OnceLock<Layer<B>>,
}

struct Workspace<B: Backend> {
    lane: B::Lane,
    states: B::Matrix,
    /// Q, K and V, and then the feed-forward's inner values.
    wide: B::Matrix,
    mixed: B::Matrix,
    attended: B::Matrix,
    result: B::Matrix,
    words: B::Matrix,
}

pub struct Encoder<B: Backend> {
    backend: Arc<B>,
    config: Config,
    embeddings: B::Embeddings,
    norm: B::Norm,
    layers: Vec<LazyLayer<B>>,
    adapted_layers: Option<Vec<LazyLayer<B>>>,
    pooling: Vec<Pooling>,
    steps: Vec<Step<B::Linear>>,
    batch_tokens: usize,
    workspaces: Workspaces<Workspace<B>>,
}

impl<B: Backend> Encoder<B> {
    pub fn new(
        backend: Arc<B>,
        config: &Config,
        weights: EncoderWeights,
        adapted: Option<Vec<LayerWeights>>,
        head: &Head,
    ) -> Result<Self> {
        backend.check_head_size(config.width / config.heads)?;
        let load_step = |step: &Step<LinearWeights>| match step {
            Step::Dense(linear, activation) => {
                Ok(Step::Dense(backend.load_linear(&linear.weights, &linear.bias)?, *activation))
            }
            Step::Normalize => Ok(Step::Normalize),
        };
        let lazy = |weights| LazyLayer { weights, loading: Mutex::default(), loaded: OnceLock::new() };
        let embeddings = backend.load_embeddings(&weights.words, &weights.positions)?;
        let capacity = backend.capacity(config.values_per_token());
        Ok(Self {
            config: config.clone(),
            embeddings,
            norm: backend.load_norm(&weights.norm.gain, &weights.norm.bias, config.epsilon)?,
            layers: weights.layers.into_iter().map(lazy).collect(),
            adapted_layers: adapted.map(|layers| layers.into_iter().map(lazy).collect()),
            pooling: head.pooling.clone(),
            steps: head.steps.iter().map(load_step).collect::<Result<_>>()?,
            batch_tokens: capacity.tokens,
            workspaces: Workspaces::new(capacity.lanes),
            backend,
        })
    }

    /// Layers count from one.
    fn lazy_layer(&self, number: usize, purpose: Purpose) -> &LazyLayer<B> {
        &self.adapted_layers.as_ref().filter(|_| purpose == Purpose::Alignment).unwrap_or(&self.layers)[number - 1]
    }

    fn layer(&self, number: usize, purpose: Purpose) -> Result<&Layer<B>> {
        let LazyLayer { weights, loading, loaded } = self.lazy_layer(number, purpose);
        if let Some(layer) = loaded.get() {
            return Ok(layer);
        }
        let _only_loader = loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(layer) = loaded.get() {
            return Ok(layer);
        }
        let norm = |norm: &NormWeights| self.backend.load_norm(&norm.gain, &norm.bias, self.config.epsilon);
        let linear = |linear: &LinearWeights| self.backend.load_inner_linear(&linear.weights, &linear.bias);
        let layer = Layer {
            qkv: linear(&weights.qkv)?,
            attention_out: linear(&weights.attention_out)?,
            attention_norm: norm(&weights.attention_norm)?,
            expand: linear(&weights.expand)?,
            contract: linear(&weights.contract)?,
            output_norm: norm(&weights.output_norm)?,
        };
        Ok(loaded.get_or_init(|| layer))
    }

    /// Runs the embedding layer, then hands the workspace to `work`.
    fn start<R>(&self, batch: &Batch, work: impl FnOnce(&mut Workspace<B>) -> Result<R>) -> Result<R> {
        let create = || {
            let [mut states, wide, mut mixed, mut attended, result, words] = Default::default();
            self.backend.set_readers(&mut states, Readers::AlsoLinear);
            self.backend.set_readers(&mut attended, Readers::AlsoLinear);
            self.backend.set_readers(&mut mixed, Readers::OnlyLinear);
            Ok(Workspace { lane: self.backend.lane()?, states, wide, mixed, attended, result, words })
        };
        self.workspaces.lend(create, |space| {
            self.backend.begin(&mut space.lane, batch)?;
            self.backend.embed(&mut space.lane, &self.embeddings, &self.norm, &mut space.states)?;
            let result = work(space)?;
            // Otherwise every workspace would in time grow to the longest pair.
            if batch.ids.len() > self.batch_tokens {
                *space = create()?;
            }
            Ok(result)
        })
    }

    fn run_layer(&self, layer: &Layer<B>, queries: Queries, space: &mut Workspace<B>, stop: &Stop) -> Result<()> {
        let backend = &*self.backend;
        let Workspace { lane, states, wide, mixed, attended, result, .. } = space;
        let linear = |lane: &mut B::Lane,
                      input: &B::Matrix,
                      weights,
                      activation,
                      residual: Option<&B::Matrix>,
                      out: &mut B::Matrix| {
            stop.check()?;
            backend.linear(lane, input, weights, activation, residual, out)
        };
        backend.set_readers(wide, Readers::Any);
        linear(lane, states, &layer.qkv, Activation::Identity, None, wide)?;
        backend.attention(lane, wide, self.config.heads, queries, mixed)?;
        let residual = match queries {
            Queries::All => &*states,
            Queries::First => {
                backend.pool(lane, states, &[Pooling::First], result)?;
                result
            }
        };
        linear(lane, mixed, &layer.attention_out, Activation::Identity, Some(residual), attended)?;
        backend.layer_norm(lane, &layer.attention_norm, attended)?;
        backend.set_readers(wide, Readers::OnlyLinear);
        linear(lane, attended, &layer.expand, self.config.activation, None, wide)?;
        linear(lane, wide, &layer.contract, Activation::Identity, Some(attended), states)?;
        backend.layer_norm(lane, &layer.output_norm, states)
    }

    /// From the last layer's states, which it computed for `queries`, to the sentences' vectors.
    fn read_out(&self, readout: Readout, queries: Queries, space: &mut Workspace<B>) -> Result<Vec<f32>> {
        let (pooling, steps) = match readout {
            Readout::Sentence => (&self.pooling[..], &self.steps[..]),
            Readout::MeanState => (&[Pooling::Mean][..], &[][..]),
        };
        let Workspace { lane, states, result, .. } = space;
        // References are swapped, not matrices, so that each batch uses the same memory for the same step.
        let (mut vectors, mut spare) = (states, result);
        if queries == Queries::All {
            self.backend.pool(lane, vectors, pooling, spare)?;
            swap(&mut vectors, &mut spare);
        }
        for step in steps {
            match step {
                Step::Dense(linear, activation) => {
                    self.backend.linear(lane, vectors, linear, *activation, None, spare)?;
                    swap(&mut vectors, &mut spare);
                }
                Step::Normalize => self.backend.normalize(lane, vectors)?,
            }
        }
        self.backend.read(lane, vectors)
    }
}

impl<B: Backend> Network for Encoder<B> {
    fn batch_tokens(&self) -> usize {
        self.batch_tokens
    }

    fn is_loaded(&self, layer: usize, purpose: Purpose) -> bool {
        self.lazy_layer(layer, purpose).loaded.get().is_some()
    }

    fn load(&self, layer: usize, purpose: Purpose) -> Result<()> {
        self.layer(layer, purpose).map(drop)
    }

    fn embed(&self, batch: &Batch, wanted: Wanted, stop: &Stop) -> Result<Output> {
        let depth = if wanted.readout.is_some() { self.config.layers } else { wanted.word_layer };
        // Where pooling reads only each sentence's first row, the last layer computes no other.
        let reads_first_rows = wanted.readout == Some(Readout::Sentence) && self.pooling == [Pooling::First];
        let last_queries = if reads_first_rows && !wanted.has_words_at(depth) { Queries::First } else { Queries::All };
        self.start(batch, |space| {
            for number in 1..=depth {
                let queries = if number == depth { last_queries } else { Queries::All };
                self.run_layer(self.layer(number, Purpose::Vectors)?, queries, space, stop)?;
                if wanted.has_words_at(number) {
                    wanted.gather_words(&*self.backend, &mut space.lane, &space.states, &mut space.words)?;
                }
            }
            let sentences = match wanted.readout {
                Some(readout) => self.read_out(readout, last_queries, space)?,
                None => Vec::new(),
            };
            Ok(Output { sentences, words: wanted.read_words(&*self.backend, &mut space.lane, &space.words)? })
        })
    }

    fn compare(&self, batch: &PairBatch, comparison: &Comparison, stop: &Stop) -> Result<Vec<Compared>> {
        let (first, last) = comparison.layers.clone().into_inner();
        let count = last - first + 1;
        self.start(&batch.sentences, |space| {
            for number in 0..=last {
                if number > 0 {
                    self.run_layer(self.layer(number, Purpose::Alignment)?, Queries::All, space, stop)?;
                }
                if let Some(index) = number.checked_sub(first) {
                    let Workspace { lane, states, result, .. } = space;
                    self.backend.gather(
                        lane,
                        states,
                        &batch.units,
                        comparison.cosine,
                        Part { index, count },
                        result,
                    )?;
                }
            }
            compare_units(&*self.backend, &mut space.lane, &space.result, batch, comparison, stop)
        })
    }
}

/// `units` has the compared layers side by side, so that one dot product is the sum of theirs.
pub fn compare_units<B: Backend>(
    backend: &B,
    lane: &mut B::Lane,
    units: &B::Matrix,
    batch: &PairBatch,
    comparison: &Comparison,
    stop: &Stop,
) -> Result<Vec<Compared>> {
    let scale = 1.0 / comparison.layers.clone().count() as f32;
    let mut compared: Vec<Compared> = batch.pairs.iter().map(|_| Compared::default()).collect();
    if let Some(rule) = comparison.rule {
        let links = backend.links(lane, units, &batch.pairs, scale, rule, stop)?;
        compared.iter_mut().zip(links).for_each(|(pair, links)| pair.links = links);
    }
    if comparison.keep_matrix {
        let matrices = backend.similarities(lane, units, &batch.pairs, scale)?;
        compared.iter_mut().zip(matrices).for_each(|(pair, matrix)| pair.matrix = matrix);
    }
    Ok(compared)
}
