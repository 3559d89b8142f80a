//! Expectation maximisation. Expected counts are added as integers, whose sums do not depend on the threads' order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::posterior::{Posterior, Prior};
use super::{CHUNK_BYTES, FastAlign, LEAST_PROBABILITY, Settings, find_words};
use crate::counts::{PairTable, WordCorpus};
use crate::error::{Result, try_filled};
use crate::job::{Job, Pool, Stage, Stop, ranges};
use crate::model::chunks;
use crate::text::{Pair, pair_bytes, texts};

/// λ feeds on itself, since rare words link wherever the prior points. The original allows 14, but a slip in its
/// statistics keeps it well below that; with them right, it would climb until reordered words are lost.
const MOST_TENSION: f64 = 7.0;
/// The integer that stands for a count of one. It leaves room for 17 billion words.
const ONE: f64 = (1u64 << 30) as f64;
/// Sentence pairs in one task.
pub(super) const CHUNK: usize = 256;

struct Expectations {
    pairs: Vec<[AtomicU64; 2]>,
    from_null: [Vec<AtomicU64>; 2],
}

fn zeros<T: Default>(length: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(length)?;
    values.resize_with(length, T::default);
    Ok(values)
}

fn add(count: &AtomicU64, probability: f64) {
    // Most cells round to nothing after the first iteration, and then cost no write.
    if let share @ 1.. = (probability * ONE) as u64 {
        count.fetch_add(share, Relaxed);
    }
}

/// exp(ψ(x)), by the digamma function's recurrence and asymptotic series.
fn exp_digamma(mut x: f64) -> f64 {
    let mut shift = 0.0;
    while x < 6.0 {
        shift -= 1.0 / x;
        x += 1.0;
    }
    let inverse_square = 1.0 / (x * x);
    x * (shift - 0.5 / x - inverse_square * (1.0 / 12.0 - inverse_square * (1.0 / 120.0 - inverse_square / 252.0)))
        .exp()
}

/// The estimate's term for `outcomes` words whose counts add up to `count`.
fn smoothed(count: u64, outcomes: usize, concentration: Option<f64>) -> f64 {
    let count = count as f64 / ONE;
    concentration.map_or(count, |concentration| exp_digamma(count + concentration * outcomes as f64))
}

impl FastAlign {
    /// Pairs that cannot be aligned are left out here, and get their error when they are aligned.
    pub(in crate::align) fn train(pairs: &[Pair], pool: &Pool, job: &Job) -> Result<Self> {
        job.begin(Stage::Train, 0)?;
        let mut corpus = WordCorpus::new(job.memory());
        pool.run(
            job,
            chunks(pairs.iter().map(Ok), CHUNK_BYTES, |pair| pair_bytes(pair)),
            |chunk, _| {
                Ok(chunk.into_iter().filter_map(|pair| Some((pair, find_words(pair).ok()?))).collect::<Vec<_>>())
            },
            |found| {
                found.into_iter().try_for_each(|(pair, words)| corpus.push(texts(pair), &words)).and(job.advance(0))
            },
        )?;
        Self::train_on(&corpus, Settings::default(), 2, pool, job)
    }

    pub(super) fn train_on(
        corpus: &WordCorpus,
        settings: Settings,
        directions: usize,
        pool: &Pool,
        job: &Job,
    ) -> Result<Self> {
        let table = PairTable::of_cooccurrences(corpus, pool, job)?.0;
        let [sources, targets] = table.word_counts();
        let mut counts =
            Expectations { pairs: zeros(table.pairs.len())?, from_null: [zeros(targets)?, zeros(sources)?] };
        // Any constant gives the same first posteriors, but an untrained model must not claim certainty.
        let first = if settings.updates == 0 { LEAST_PROBABILITY } else { 1.0 };
        let probabilities = try_filled([first; 2], table.pairs.len())?;
        let mut model = Self {
            settings,
            directions,
            table,
            probabilities,
            from_null: [vec![first; targets], vec![first; sources]],
            tensions: [settings.tension; 2],
        };

        let mut lengths: BTreeMap<[usize; 2], usize> = BTreeMap::new();
        let sizes = (0..corpus.len()).map(|index| corpus.pair(index).map(<[u32]>::len));
        sizes.filter(|sizes| !sizes.contains(&0)).for_each(|sizes| *lengths.entry(sizes).or_default() += 1);
        job.begin(Stage::Train, (settings.updates * corpus.len()) as u64)?;
        for iteration in 0..settings.updates {
            let closeness = model.expect(corpus, &counts, pool, job)?;
            if settings.favours_diagonal && settings.fits_tension && iteration > 0 && !lengths.is_empty() {
                let (forward, reverse) = pool.watch(job, |stop| {
                    let fit = |direction: usize| match model.tensions[direction] {
                        tension if direction < directions => {
                            fit_tension(tension, closeness[direction], &lengths, direction, stop)
                        }
                        unused => Ok(unused),
                    };
                    Ok(pool.join(|| fit(0), || fit(1)))
                })?;
                model.tensions = [forward?, reverse?];
            }
            pool.watch(job, |stop| model.maximise(&mut counts, stop))?;
        }
        drop(counts);
        let is_above_floor = |both: &[f32; 2]| both[..directions].iter().any(|&t| t > LEAST_PROBABILITY);
        let (table, probabilities) =
            pool.watch(job, |stop| model.table.retain(model.probabilities, is_above_floor, stop))?;
        Ok(Self { table, probabilities, ..model })
    }

    /// Adds up the expected counts, and returns each direction's expected sum of h.
    fn expect(&self, corpus: &WordCorpus, counts: &Expectations, pool: &Pool, job: &Job) -> Result<[f64; 2]> {
        let mut total = [0.0; 2];
        pool.run(
            job,
            ranges(0..corpus.len(), CHUNK).map(Ok),
            |chunk, stop| {
                let mut closeness = [0.0; 2];
                for ids in chunk.clone().map(|index| corpus.pair(index)) {
                    stop.check()?;
                    self.for_each_posterior(ids, |direction, Posterior { j, null, given, .. }| {
                        add(&counts.from_null[direction][ids[1 - direction][j] as usize], null);
                        for &(slot, h, probability) in given {
                            add(&counts.pairs[slot as usize][direction], probability);
                            closeness[direction] += probability * h;
                        }
                    });
                }
                Ok((closeness, chunk.len()))
            },
            |(closeness, done)| {
                total = [total[0] + closeness[0], total[1] + closeness[1]];
                job.advance(done as u64)
            },
        )?;
        Ok(total)
    }

    /// Sets t from the counts, and clears them.
    fn maximise(&mut self, counts: &mut Expectations, stop: &Stop) -> Result<()> {
        let concentration = self.settings.concentration;
        let smoothed = |count, outcomes| smoothed(count, outcomes, concentration);
        let mut totals = self.table.word_counts().map(|words| vec![(0u64, 0usize); words]);
        for (words, counts) in self.table.pairs.iter().zip(&mut counts.pairs) {
            stop.check()?;
            for direction in 0..2 {
                let (sum, outcomes) = &mut totals[direction][words[direction] as usize];
                (*sum, *outcomes) = (*sum + *counts[direction].get_mut(), *outcomes + 1);
            }
        }
        let divisors = totals
            .map(|words| words.into_iter().map(|(sum, outcomes)| smoothed(sum, outcomes.max(1))).collect::<Vec<_>>());
        let estimate = |count: &mut AtomicU64, divisor: f64| {
            (smoothed(std::mem::take(count.get_mut()), 1) / divisor.max(f64::MIN_POSITIVE)) as f32
        };
        (&mut self.probabilities, &self.table.pairs, &mut counts.pairs).into_par_iter().try_for_each(
            |(both, words, counts)| {
                *both = [0, 1]
                    .map(|direction| estimate(&mut counts[direction], divisors[direction][words[direction] as usize]));
                stop.check()
            },
        )?;
        for (probabilities, counts) in self.from_null.iter_mut().zip(&mut counts.from_null) {
            let divisor = smoothed(counts.iter_mut().map(|count| *count.get_mut()).sum(), counts.len().max(1));
            probabilities.iter_mut().zip(counts).for_each(|(t, count)| *t = estimate(count, divisor));
        }
        Ok(())
    }
}

/// Moves λ until the prior's expected h is the posteriors', by the original's eight gradient steps.
fn fit_tension(
    mut tension: f64,
    closeness: f64,
    lengths: &BTreeMap<[usize; 2], usize>,
    direction: usize,
    stop: &Stop,
) -> Result<f64> {
    let emitted_words: usize = lengths.iter().map(|(sizes, pairs)| sizes[1 - direction] * pairs).sum();
    for _ in 0..8 {
        let under_prior = lengths.iter().map(|(sizes, &pairs)| {
            let prior = Prior::new(sizes[direction], sizes[1 - direction], tension);
            let sums =
                |j| prior.of(j).fold((0.0, 0.0), |(weighted, all), [h, weight]| (weighted + h * weight, all + weight));
            stop.check()?;
            Ok(pairs as f64 * (0..prior.emitted).map(sums).map(|(weighted, all)| weighted / all).sum::<f64>())
        });
        tension = (tension + 20.0 * (closeness - under_prior.sum::<Result<f64>>()?) / emitted_words as f64)
            .clamp(0.1, MOST_TENSION);
    }
    Ok(tension)
}

#[cfg(test)]
mod tests {
    #[test]
    fn digamma_has_its_known_values() {
        let euler = 0.577_215_664_901_532_9;
        for (x, expected) in [(1.0, -euler), (0.5, -euler - 2.0 * 2f64.ln()), (11.0, 7381.0 / 2520.0 - euler)] {
            assert!((super::exp_digamma(x).ln() - expected).abs() < 1e-8, "{x}");
        }
    }
}
