//! Decodes a batch of sentences step by step, with a cache of keys and values.

use std::ops::Range;
use std::sync::Arc;

use super::config::Shape;
use super::generation::Generation;
use super::search::Beam;
use super::stack::{Past, Space, Stack};
use super::weights::{DECODER, ENCODER, StackWeights, output_layer};
use crate::device::decoding::{ChoiceRule, Constraints, Decoding, Placed, Reach, Reaches};
use crate::device::{Activation, Batch, Neighbour};
use crate::error::Result;
use crate::job::Stop;
use crate::model::weights::TensorFile;
use crate::model::workspaces::Workspaces;
use crate::random::Random;

/// Source tokens times the beam's width. A step must have about a hundred rows to pay for streaming the weights.
const LEAST_BATCH: usize = 4096;

/// What is decoded for a batch.
pub struct Plan<'a> {
    /// The start token, and any that are forced after it.
    pub start: &'a [u32],
    pub end: u32,
    pub width: usize,
    pub rule: ChoiceRule,
    pub generation: &'a Generation,
    /// Each sentence's most tokens, and the seed of its draws.
    pub sentences: Vec<(usize, u64)>,
}

/// A translator's network on any device.
pub trait Generator: Send + Sync {
    fn batch_tokens(&self) -> usize;
    fn generate(&self, batch: &Batch, plan: &Plan, stop: &Stop) -> Result<Vec<Vec<u32>>>;
    /// The logits after the plan's start tokens, for one sentence.
    fn logits(&self, batch: &Batch, plan: &Plan) -> Result<Vec<f32>>;
}

struct Workspace<B: Decoding> {
    space: Space<B>,
    caches: Vec<B::Matrix>,
    memories: Vec<B::Matrix>,
    logits: B::Matrix,
}

pub struct Decoder<B: Decoding> {
    stacks: [Stack<B>; 2],
    output: B::Linear,
    vocabulary: usize,
    batch_tokens: usize,
    hypotheses_to_split: usize,
    /// One for each half of a batch.
    workspaces: Workspaces<Vec<Workspace<B>>>,
}

impl<B: Decoding> Decoder<B> {
    /// Loads on the current thread pool.
    pub fn load(backend: Arc<B>, shape: &Shape, file: &TensorFile) -> Result<Self> {
        let (weights, output) = (
            [StackWeights::find(file, shape, ENCODER)?, StackWeights::find(file, shape, DECODER)?],
            output_layer(file, shape)?,
        );
        let load = |stack: usize| Stack::load(backend.clone(), shape, stack, &weights[stack]);
        let (stacks, output) =
            rayon::join(|| [ENCODER, DECODER].map(load), || backend.load_linear(&output.weights, &output.bias));
        let [encoder, decoder] = stacks;
        let capacity = backend.capacity(shape.values_per_token());
        Ok(Self {
            stacks: [encoder?, decoder?],
            output: output?,
            vocabulary: shape.vocabulary,
            batch_tokens: capacity.tokens.max(LEAST_BATCH),
            hypotheses_to_split: capacity.hypotheses_to_split,
            workspaces: Workspaces::new(capacity.lanes),
        })
    }

    fn workspace(&self) -> Result<Workspace<B>> {
        let decoder = &self.stacks[DECODER];
        let matrices = || std::iter::repeat_with(Default::default).take(decoder.layers()).collect();
        let space = Space::new(&*decoder.backend)?;
        Ok(Workspace { space, caches: matrices(), memories: matrices(), logits: Default::default() })
    }
}

/// The search for some sentences of a batch.
struct Run<'a, B: Decoding> {
    network: &'a Decoder<B>,
    plan: &'a Plan<'a>,
    work: &'a mut Workspace<B>,
    beams: Vec<Beam<'a>>,
    /// Each sentence's source rows, and the seed of its draws.
    sources: Vec<(Range<u32>, u64)>,
    source: Reaches,
    free_rows: Range<usize>,
    position: u32,
}

impl<'a, B: Decoding> Run<'a, B> {
    /// Encodes the `members` of the batch.
    fn new(
        network: &'a Decoder<B>,
        (whole, plan): (&Batch, &'a Plan<'a>),
        members: impl Iterator<Item = usize>,
        work: &'a mut Workspace<B>,
        stop: &Stop,
    ) -> Result<Self> {
        let (mut batch, mut beams, mut sources) = (Batch::default(), Vec::new(), Vec::new());
        for member in members {
            let ((limit, seed), first) = (plan.sentences[member], batch.ids.len() as u32);
            batch.push(whole.ids[whole.bounds[member] as usize..whole.bounds[member + 1] as usize].iter().copied());
            beams.push(Beam::new(plan.start[0], plan.end, limit, plan.width, plan.generation));
            sources.push((first..batch.ids.len() as u32, seed));
        }
        let [encoder, decoder] = &network.stacks;
        encoder.encode(&batch, encoder.layers(), &mut work.space, stop, |_, _| Ok(()))?;
        decoder.memorise(&mut work.space, &mut work.memories)?;
        let free_rows = 0..beams.iter().map(|beam| beam.limit * plan.width).sum();
        let source = Reaches { queries: Vec::new(), rows: (0..batch.ids.len() as u32).collect() };
        Ok(Self { network, plan, work, beams, sources, source, free_rows, position: 0 })
    }

    fn hypotheses(&self) -> usize {
        self.beams.iter().map(|beam| beam.live.len()).sum()
    }

    /// Runs the decoder on each hypothesis's last token, and returns what the next one is held to.
    fn decode(&mut self, stop: &Stop) -> Result<Constraints> {
        let (mut tokens, mut own, mut constraints) = (Vec::new(), Reaches::default(), Constraints::default());
        let Self { plan, position, .. } = *self;
        self.source.queries.clear();
        for (beam, (keys, seed)) in self.beams.iter_mut().zip(&self.sources) {
            for hypothesis in &mut beam.live {
                hypothesis.rows.push((self.free_rows.start + tokens.len()) as u32);
                tokens.push(Placed { id: hypothesis.tokens[position as usize], position });
                let (first_key, first_ban) = (own.rows.len() as u32, constraints.banned.len() as u32);
                own.queries.push(Reach { keys: first_key..first_key + position + 1, position });
                own.rows.extend(&hypothesis.rows);
                self.source.queries.push(Reach { keys: keys.clone(), position });
                plan.generation.ban(&hypothesis.tokens, plan.start.len() - 1, plan.end, &mut constraints.banned);
                let draw = Random(seed ^ u64::from(position)).next_u64();
                constraints.rows.push((first_ban..constraints.banned.len() as u32, draw));
            }
        }
        let Workspace { space, caches, memories, .. } = self.work;
        let past = Past { caches, rows: self.free_rows.clone(), own: &own, memories, source: &self.source };
        self.network.stacks[DECODER].decode(&tokens, past, space, stop)?;
        self.free_rows.start += tokens.len();
        Ok(constraints)
    }

    fn advance(&mut self, mut choices: &[Neighbour]) {
        let each = choices.len() / self.hypotheses();
        for beam in self.beams.iter_mut().filter(|beam| !beam.live.is_empty()) {
            let own;
            (own, choices) = choices.split_at(each * beam.live.len());
            beam.advance(own);
        }
        self.position += 1;
    }

    /// Goes on to the logits of the next token that is not forced. `None` once the search is over.
    fn reach_logits(&mut self, stop: &Stop) -> Result<Option<Constraints>> {
        while self.hypotheses() > 0 {
            let constraints = self.decode(stop)?;
            if let Some(&index) = self.plan.start.get(self.position as usize + 1) {
                self.advance(&vec![Neighbour { score: 0.0, index }; self.hypotheses()]);
                continue;
            }
            let (Decoder { stacks, output, .. }, Workspace { space, logits, .. }) = (self.network, &mut *self.work);
            stacks[DECODER].backend.linear(
                &mut space.lane,
                &space.states,
                output,
                Activation::Identity,
                None,
                logits,
            )?;
            return Ok(Some(constraints));
        }
        Ok(None)
    }

    /// Gives the device the next step, if there is one, and does not wait for it.
    fn start_step(&mut self, stop: &Stop) -> Result<()> {
        let Some(constraints) = self.reach_logits(stop)? else { return Ok(()) };
        let (Decoder { stacks, vocabulary, .. }, Workspace { space, logits, .. }) = (self.network, &mut *self.work);
        stacks[DECODER].backend.start_choosing(&mut space.lane, logits, *vocabulary, self.plan.rule, &constraints)
    }

    fn finish_step(&mut self) -> Result<()> {
        self.network.stacks[DECODER].backend.choices(&mut self.work.space.lane).map(|choices| self.advance(&choices))
    }
}

impl<B: Decoding> Generator for Decoder<B> {
    fn batch_tokens(&self) -> usize {
        self.batch_tokens
    }

    fn generate(&self, batch: &Batch, plan: &Plan, stop: &Stop) -> Result<Vec<Vec<u32>>> {
        let count = plan.sentences.len();
        let parts = if count * plan.width >= self.hypotheses_to_split { count.min(2) } else { 1 };
        let search = |spaces: &mut Vec<Workspace<B>>| {
            while spaces.len() < parts {
                spaces.push(self.workspace()?);
            }
            let mut runs = Vec::new();
            for (first, work) in spaces[..parts].iter_mut().enumerate() {
                let mut run = Run::new(self, (batch, plan), (first..count).step_by(parts), work, stop)?;
                run.start_step(stop)?;
                runs.push(run);
            }
            while runs.iter().any(|run| run.hypotheses() > 0) {
                for run in runs.iter_mut().filter(|run| run.hypotheses() > 0) {
                    run.finish_step()?;
                    run.start_step(stop)?;
                }
            }
            Ok((0..count).map(|sentence| runs[sentence % parts].beams[sentence / parts].best()).collect())
        };
        self.workspaces.lend(|| Ok(Vec::new()), search)
    }

    fn logits(&self, batch: &Batch, plan: &Plan) -> Result<Vec<f32>> {
        let (work, stop) = (&mut self.workspace()?, &Stop::default());
        Run::new(self, (batch, plan), 0..1, work, stop)?.reach_logits(stop)?;
        let mut logits = self.stacks[DECODER].backend.read(&mut work.space.lane, &work.logits)?;
        logits.truncate(self.vocabulary);
        Ok(logits)
    }
}
