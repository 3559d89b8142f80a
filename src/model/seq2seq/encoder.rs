//! The encoder half of a translator, as a model for embedding and alignment.

use std::sync::Arc;

use super::config::Shape;
use super::stack::{Space, Stack};
use super::weights::{ENCODER, StackWeights};
use crate::device::decoding::Decoding;
use crate::device::{Batch, Part, Pooling};
use crate::error::Result;
use crate::job::Stop;
use crate::model::encoder::{
    Compared, Comparison, Network, Output, PairBatch, Purpose, Readout, Wanted, compare_units,
};
use crate::model::workspaces::Workspaces;

pub struct StackEncoder<B: Decoding> {
    stack: Stack<B>,
    batch_tokens: usize,
    workspaces: Workspaces<Workspace<B>>,
}

struct Workspace<B: Decoding> {
    space: Space<B>,
    /// The words or subwords that are gathered.
    units: B::Matrix,
    vectors: B::Matrix,
}

impl<B: Decoding> StackEncoder<B> {
    pub fn new(backend: Arc<B>, shape: &Shape, weights: &StackWeights) -> Result<Self> {
        let stack = Stack::load(backend, shape, ENCODER, weights)?;
        let capacity = stack.backend.capacity(6 * shape.width + 2 * shape.feed_forward[ENCODER]);
        Ok(Self { stack, batch_tokens: capacity.tokens, workspaces: Workspaces::new(capacity.lanes) })
    }

    fn lend<R>(&self, work: impl FnOnce(&mut Workspace<B>) -> Result<R>) -> Result<R> {
        let create = || {
            let [units, vectors] = Default::default();
            Ok(Workspace { space: Space::new(&*self.stack.backend)?, units, vectors })
        };
        self.workspaces.lend(create, work)
    }

    /// As in transformers, only the last layer's states have passed through a norm.
    fn states_after<'s>(&self, layer: usize, space: &'s mut Space<B>) -> Result<(&'s mut B::Lane, &'s B::Matrix)> {
        if layer == self.stack.layers() {
            return Ok((&mut space.lane, &space.states));
        }
        self.stack.copy_stream(space)?;
        Ok((&mut space.lane, &space.wide))
    }
}

impl<B: Decoding> Network for StackEncoder<B> {
    fn batch_tokens(&self) -> usize {
        self.batch_tokens
    }

    fn is_loaded(&self, _layer: usize, _: Purpose) -> bool {
        true
    }

    fn load(&self, _layer: usize, _: Purpose) -> Result<()> {
        Ok(())
    }

    fn embed(&self, batch: &Batch, wanted: Wanted, stop: &Stop) -> Result<Output> {
        let backend = &*self.stack.backend;
        let depth = if wanted.readout.is_some() { self.stack.layers() } else { wanted.word_layer };
        self.lend(|Workspace { space, units, vectors }| {
            self.stack.encode(batch, depth, space, stop, |number, space| {
                if wanted.has_words_at(number) {
                    let (lane, states) = self.states_after(number, space)?;
                    wanted.gather_words(backend, lane, states, units)?;
                }
                Ok(())
            })?;
            let mut sentences = Vec::new();
            if let Some(readout) = wanted.readout {
                backend.pool(&mut space.lane, &space.states, &[Pooling::Mean], vectors)?;
                if readout == Readout::Sentence {
                    backend.normalize(&mut space.lane, vectors)?;
                }
                sentences = backend.read(&mut space.lane, vectors)?;
            }
            Ok(Output { sentences, words: wanted.read_words(backend, &mut space.lane, units)? })
        })
    }

    fn compare(&self, batch: &PairBatch, comparison: &Comparison, stop: &Stop) -> Result<Vec<Compared>> {
        let ((first, last), backend) = (comparison.layers.clone().into_inner(), &*self.stack.backend);
        self.lend(|Workspace { space, units, .. }| {
            self.stack.encode(&batch.sentences, last, space, stop, |number, space| {
                let Some(index) = number.checked_sub(first) else { return Ok(()) };
                let (lane, states) = self.states_after(number, space)?;
                let part = Part { index, count: last - first + 1 };
                backend.gather(lane, states, &batch.units, comparison.cosine, part, units)
            })?;
            compare_units(backend, &mut space.lane, units, batch, comparison, stop)
        })
    }
}
