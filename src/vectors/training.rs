//! What fastText, BIVEC and SENTID share: sizes, noise, subsampling, and epochs on all threads.

use crate::device::cpu::Isa;
use crate::device::cpu::skipgram::{Lesson, Scratch, Table, learn};
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Pool, Stage};
use crate::random::Random;

/// Sentences in one task.
const CHUNK: usize = 512;

/// What is not set follows the method and the corpus's size.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrainOptions {
    pub dimension: Option<usize>,
    pub epochs: Option<usize>,
    pub window: Option<usize>,
    pub negatives: Option<usize>,
    pub min_count: Option<u64>,
    /// Training repeats only on one thread.
    pub random_seed: u64,
}

impl TrainOptions {
    /// A small corpus cannot fill many dimensions.
    pub(super) fn dimension_for(&self, tokens: usize) -> usize {
        self.dimension.unwrap_or(if tokens < 30_000_000 { 100 } else { 300 })
    }

    pub(super) fn vocabulary_of(&self, tokens: &crate::counts::Tokens) -> Result<usize> {
        let least = self.min_count.unwrap_or(5);
        Some(tokens.frequent(least))
            .filter(|&words| words > 1)
            .ok_or_else(|| Error::input(format!("too little text: fewer than two words occur {least} times")))
    }
}

/// Draws outputs in proportion to a power of their counts, by Walker's alias method.
pub struct Noise(Vec<(u32, u32)>);

impl Noise {
    pub fn new(counts: impl Iterator<Item = u64>, power: f64) -> Self {
        let mut weights: Vec<f64> = counts.map(|count| (count as f64).powf(power)).collect();
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let mut slots: Vec<(u32, u32)> = (0..weights.len() as u32).map(|own| (u32::MAX, own)).collect();
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..weights.len()).partition(|&index| weights[index] < mean);
        while let (Some(small), Some(&large)) = (light.pop(), heavy.last()) {
            slots[small] = ((weights[small] / mean * f64::from(u32::MAX)) as u32, large as u32);
            weights[large] -= mean - weights[small];
            light.extend(heavy.pop_if(|large| weights[*large] < mean));
        }
        Self(slots)
    }

    fn draw(&self, random: &mut Random) -> u32 {
        let bits = random.next_u64();
        let slot = (((bits >> 32) * self.0.len() as u64) >> 32) as u32;
        let (share, alias) = self.0[slot as usize];
        if bits as u32 <= share { slot } else { alias }
    }
}

/// The side that is predicted.
pub struct Outputs {
    pub table: Table,
    pub noise: Noise,
    pub negatives: usize,
}

/// The chance that each word of the vocabulary is kept.
pub fn keep_shares(counts: &[u64], threshold: f32) -> Vec<f32> {
    let total = counts.iter().sum::<u64>() as f32;
    counts.iter().map(|&count| threshold * total / count as f32).map(|ratio| ratio.sqrt() + ratio).collect()
}

/// One task's state.
pub struct Learner {
    pub random: Random,
    pub rate: f32,
    isa: Isa,
    scratch: Scratch,
    targets: Vec<u32>,
}

impl Learner {
    /// The place and the word of each token that survives subsampling.
    pub fn subsample(&mut self, sentence: &[u32], keep: &[f32]) -> Vec<(usize, u32)> {
        let is_kept = |&(_, word): &(usize, u32)| {
            keep.get(word as usize).is_some_and(|&share| self.random.signed().abs() < share)
        };
        sentence.iter().copied().enumerate().filter(is_kept).collect()
    }

    /// The words within a random distance of `centre`.
    pub fn around<'a>(
        &mut self,
        kept: &'a [(usize, u32)],
        centre: usize,
        window: usize,
    ) -> impl Iterator<Item = u32> + use<'a> {
        let radius = 1 + self.random.below(window);
        kept[centre.saturating_sub(radius)..centre]
            .iter()
            .chain(kept[centre + 1..].iter().take(radius))
            .map(|&(_, word)| word)
    }

    pub fn teach(
        &mut self,
        (inputs, rows): (&Table, &[u32]),
        outputs: &Outputs,
        true_ones: impl Iterator<Item = u32>,
        weight: f32,
    ) {
        self.targets.clear();
        for target in true_ones {
            self.targets.push(target);
            self.targets.extend((0..outputs.negatives).map(|_| outputs.noise.draw(&mut self.random)));
        }
        if !self.targets.is_empty() {
            let (targets, group, rate) = (&self.targets, outputs.negatives + 1, weight * self.rate);
            learn(self.isa, Lesson { inputs, rows, outputs: &outputs.table, targets, group, rate }, &mut self.scratch);
        }
    }
}

pub struct Schedule {
    pub sentences: usize,
    pub epochs: usize,
    pub first_rate: f32,
    pub random_seed: u64,
}

impl Schedule {
    /// Visits the sentences in a new order in each epoch, with a rate that falls linearly.
    pub fn run(&self, pool: &Pool, job: &Job, visit: impl Fn(usize, &mut Learner) + Sync) -> Result<()> {
        let (total, isa, mut random) = (self.sentences * self.epochs, Isa::chosen()?, Random(self.random_seed));
        let mut order = random.epochs((0..self.sentences as u32).collect());
        let tasks = (0..total)
            .step_by(CHUNK)
            .map(|done| Ok((done, Vec::from_iter(order.by_ref().take(CHUNK.min(total - done))))));
        let work = |(done, sentences): (usize, Vec<u32>)| {
            let (rate, random) = (
                self.first_rate * (1.0 - done as f32 / total as f32),
                Random(Random(self.random_seed ^ done as u64).next_u64()),
            );
            let mut learner = Learner { random, rate, isa, scratch: Scratch::default(), targets: Vec::new() };
            sentences.iter().for_each(|&sentence| visit(sentence as usize, &mut learner));
            Ok(sentences.len() as u64)
        };
        job.begin(Stage::Train, total as u64)?;
        match pool.threads() {
            // The pool may start tasks in any order.
            1 => tasks.into_iter().try_for_each(|task: Result<_>| job.advance(work(task?)?)),
            _ => pool.run(job, tasks, |task, _| work(task), |done| job.advance(done)),
        }
    }
}

pub fn finite(values: Vec<f32>) -> Result<Vec<f32>> {
    match values.iter().all(|value| value.is_finite()) {
        true => Ok(values),
        false => Err(Error::new(ErrorKind::NotFinite, "training diverged; try a smaller window or fewer negatives")),
    }
}
