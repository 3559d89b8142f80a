//! Links from an encoder's token states.

use super::attach::{WEAKEST_ATTACHMENT, sure_and_attached};
use super::matching::best_matching;
use super::units::Units;
use super::{AlignOptions, Alignment, Level, Method, PieceLink};
use crate::device::cpu::Grid;
use crate::device::{LinkRule, PairRows};
use crate::error::{Error, Result};
use crate::job::{Job, Stage, Stop};
use crate::model::{Compared, Comparison, Model, PairBatch, Purpose, Readout, chunks};
use crate::text::{Link, Pair, pair_bytes};

/// The share that makes a link of the context method stand by itself.
const CONTEXT_THRESHOLD: f32 = 0.4;
/// The most that any method holds for each cell of a pair's matrix.
const CELL_BYTES: usize = 28;
/// What a thread may always spend on a pair, which is enough for any that fits a batch on the CPU.
const LEAST_ROOM: usize = 2 << 20;

enum Outcome<R> {
    Done(Result<R>),
    NeedsBytes(usize),
}

pub struct EncoderAligner<'m> {
    pub model: &'m Model,
    pub comparison: Comparison,
    pub level: Level,
    method: Method,
    distortion: f32,
    threshold: f32,
    keep_similarities: bool,
    pub keep_pieces: bool,
}

impl<'m> EncoderAligner<'m> {
    pub fn new(model: &'m Model, options: &AlignOptions) -> Result<Self> {
        let &AlignOptions { method, level, distortion, keep_similarities, .. } = options;
        (0..2).try_for_each(|side| model.frame(Readout::MeanState, side).map(drop))?;
        let best = if options.published_layer { model.profile.published_layer } else { model.profile.layer };
        let spread = usize::from(matches!(method, Method::Context | Method::Mlp));
        let layers = options.layers.clone().unwrap_or((best - spread).max(1)..=model.layers().min(best + spread));
        if layers.is_empty() || *layers.end() > model.layers() {
            return Err(Error::argument(format!("no layer {}: the model has 0 to {}", layers.end(), model.layers())));
        }
        let usual = if method == Method::Softmax { model.profile.softmax_threshold } else { CONTEXT_THRESHOLD };
        let threshold = options.threshold.unwrap_or(usual);
        let rule = match method {
            Method::Context => Some(LinkRule::Context { floor: threshold.min(WEAKEST_ATTACHMENT) }),
            Method::Argmax => Some(LinkRule::Argmax { distortion }),
            Method::Itermax => Some(LinkRule::Itermax { distortion }),
            Method::Softmax => Some(LinkRule::Softmax { threshold }),
            Method::Match | Method::Mlp | Method::FastAlign => None,
        };
        let cosine = !matches!(method, Method::Softmax | Method::Mlp);
        let comparison = Comparison { layers, cosine, rule, keep_matrix: rule.is_none() || keep_similarities };
        Ok(Self { model, comparison, level, method, distortion, threshold, keep_similarities, keep_pieces: false })
    }

    /// Encodes and compares each pair, calls `finish` on a worker thread, and hands its result to `consume` in order.
    /// A pair with no subwords on a side is not compared, and has no links and no matrix.
    pub fn run<'a, R: Send>(
        &self,
        pairs: impl Iterator<Item = Result<Pair<'a>>>,
        total: usize,
        job: &Job,
        finish: impl Fn(&Pair, [Units; 2], Compared, &Stop) -> Result<R> + Sync,
        mut consume: impl FnMut(Pair<'a>, Result<R>) -> Result<()>,
    ) -> Result<()> {
        self.model.load_layers(*self.comparison.layers.end(), Purpose::Alignment, job)?;
        job.begin(Stage::Align, total as u64)?;
        // The threads share a quarter of the spare memory. A pair that needs more waits for its turn at the rest.
        let pool = self.model.device().pool();
        let room = LEAST_ROOM.max(job.memory().spare() / 4 / pool.threads());
        pool.run(
            job,
            chunks(pairs, self.model.budget.chunk_bytes(), pair_bytes),
            |chunk, stop| Ok((self.run_chunk(&chunk, room, &finish, stop)?, chunk)),
            |(outcomes, chunk)| {
                let count = chunk.len();
                for (pair, mut outcome) in chunk.into_iter().zip(outcomes) {
                    let result = loop {
                        let bytes = match outcome {
                            Outcome::Done(result) => break result,
                            Outcome::NeedsBytes(bytes) => bytes,
                        };
                        job.memory().require(bytes / 3 * 4, &format!("the long pair \"{:.40}...\"", pair[0].text))?;
                        let alone = std::slice::from_ref(&pair);
                        outcome = pool.watch(job, |stop| self.run_chunk(alone, bytes, &finish, stop))?.remove(0);
                    };
                    consume(pair, result)?;
                }
                job.advance(count as u64)
            },
        )
    }

    fn run_chunk<R>(
        &self,
        chunk: &[Pair],
        room: usize,
        finish: &impl Fn(&Pair, [Units; 2], Compared, &Stop) -> Result<R>,
        stop: &Stop,
    ) -> Result<Vec<Outcome<R>>> {
        let prepared: Vec<Result<[Units; 2]>> = chunk.iter().map(|pair| self.units(pair)).collect();
        let compared = self.compare(&prepared, room, stop)?;
        let outcomes = chunk.iter().zip(prepared).zip(compared).map(|((pair, sides), found)| match sides {
            Ok(sides) if self.bytes(&sides) > room => Ok(Outcome::NeedsBytes(self.bytes(&sides))),
            Ok(sides) => finish(pair, sides, found, stop).map(|result| Outcome::Done(Ok(result))),
            Err(error) => Ok(Outcome::Done(Err(error))),
        });
        outcomes.collect()
    }

    /// An estimate of what the pair takes beyond a thread's usual batch.
    fn bytes(&self, sides: &[Units; 2]) -> usize {
        let [source, target] = sides.each_ref().map(|side| side.owners.len());
        let cells = if self.method == Method::Mlp { (source + target).pow(2) / 2 } else { source * target };
        CELL_BYTES * cells + self.model.bytes_beyond_batch(batch_rows(sides))
    }

    fn units<'p>(&'p self, [source, target]: &'p Pair) -> Result<[Units<'p>; 2]> {
        let find = |sentence, side| {
            Units::find(self.model, sentence, side, self.level).map_err(|error| error.at(["source", "target"][side]))
        };
        Ok([find(source, 0)?, find(target, 1)?])
    }

    fn compare(&self, prepared: &[Result<[Units; 2]>], room: usize, stop: &Stop) -> Result<Vec<Compared>> {
        let comparable: Vec<(usize, &[Units; 2])> = (prepared.iter().enumerate())
            .filter_map(|(index, sides)| Some((index, sides.as_ref().ok()?)))
            .filter(|(_, sides)| sides.iter().all(|side| !side.owners.is_empty()) && self.bytes(sides) <= room)
            .collect();
        let lengths: Vec<usize> = comparable.iter().map(|(_, sides)| batch_rows(sides)).collect();
        let mut results: Vec<Compared> = prepared.iter().map(|_| Compared::default()).collect();
        self.model.budget.pack(&lengths, |members| {
            let mut batch = PairBatch::default();
            for &member in members {
                let [source, target] = comparable[member].1.each_ref().map(|side| side.append_to(&mut batch));
                // The learned aligner needs the lengths of word vectors too, so it compares all units with all.
                let all = PairRows { source: source.start..target.end, target: source.start..target.end };
                batch.pairs.push(if self.method == Method::Mlp { all } else { PairRows { source, target } });
            }
            let compared = self.model.network.compare(&batch, &self.comparison, stop)?;
            members.iter().zip(compared).for_each(|(&member, found)| results[comparable[member].0] = found);
            Ok(())
        })?;
        Ok(results)
    }

    /// The result of the methods that need no training.
    pub fn alignment(
        &self,
        pair: &Pair,
        sides: [Units; 2],
        Compared { mut links, matrix }: Compared,
        stop: &Stop,
    ) -> Result<Alignment> {
        let similarities = if self.keep_similarities { word_similarities(&matrix, &sides) } else { Vec::new() };
        if self.method == Method::Match && !matrix.is_empty() {
            links =
                best_matching(&Grid { values: matrix, columns: sides[1].owners.len() }.shifted(self.distortion), stop)?;
        }
        let piece = |link: &Link| PieceLink {
            spans: [0, 1].map(|side| sides[side].span_of(link.end(side))),
            score: link.score,
        };
        let pieces = links.iter().filter(|_| self.keep_pieces).map(piece).collect();
        let links = word_links(links, &sides, matches!(self.method, Method::Context | Method::Softmax));
        let words = sides.map(|side| side.words);
        let links =
            if self.method == Method::Context { sure_and_attached(links, self.threshold, pair, &words) } else { links };
        Ok(Alignment { words, links, similarities, pieces })
    }
}

fn batch_rows(sides: &[Units; 2]) -> usize {
    sides.iter().map(Units::rows).sum()
}

fn word_similarities(matrix: &[f32], [source, target]: &[Units; 2]) -> Vec<f32> {
    let mut best = vec![f32::NAN; source.words.len() * target.words.len()];
    let cells = source
        .owners
        .iter()
        .flat_map(|&i| target.owners.iter().map(move |&j| i as usize * target.words.len() + j as usize));
    cells.zip(matrix).for_each(|(cell, &cosine)| best[cell] = best[cell].max(cosine));
    best.into_iter().map(|cosine| if cosine.is_nan() { 0.0 } else { cosine }).collect()
}

/// A word link scores the best of its units' links, or else their mean.
pub fn word_links(mut links: Vec<Link>, [source, target]: &[Units; 2], take_best: bool) -> Vec<Link> {
    for link in &mut links {
        (link.source, link.target) = (source.owners[link.source as usize], target.owners[link.target as usize]);
    }
    links.sort_by_key(Link::cell);
    let merge = |same: &[Link]| {
        let scores = same.iter().map(|link| link.score);
        Link {
            score: if take_best { scores.fold(0.0, f32::max) } else { scores.sum::<f32>() / same.len() as f32 },
            ..same[0]
        }
    };
    links.chunk_by(|a, b| a.cell() == b.cell()).map(merge).collect()
}
