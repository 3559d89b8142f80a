//! Margin-based mining of sentence pairs (Artetxe and Schwenk 2019).

mod corpus;
mod cut;
mod screen;

pub(crate) use corpus::sentence_key;
use corpus::{Distinct, EmbeddedSides};
use rayon::prelude::*;
pub use screen::LeftOut;
pub(crate) use screen::{Languages, Screened};

use crate::choice::choice;
use crate::device::{Device, MAX_NEIGHBOURS, Margin, Neighbour, Neighbours, cpu};
use crate::error::{Error, Result};
use crate::job::{Job, Note};
use crate::model::note_on_cut_lines;
use crate::model::{Engine, Model, WordStates};
pub use crate::model::{SentenceVectors, Unrounded};
use crate::search::{IndexOptions, search, search_unrounded};
use crate::storage::{Array, Memory};
use crate::text::Texts;

choice! {
    /// Which best matches become pairs.
    pub enum Retrieval as "retrieval" {
        /// The best pairs of both directions, each sentence used once.
        Max = 0,
        /// Sentences that are each other's best.
        Intersect = 1,
        /// The best target of each source.
        Forward = 2 or "fwd",
        /// The best source of each target.
        Backward = 3 or "bwd",
    }
}

#[derive(Clone, Debug)]
pub struct MineOptions {
    pub neighbours: usize,
    pub margin: Margin,
    pub retrieval: Retrieval,
    /// What a pair's score must exceed. Without this and `share`, the cut follows the scores' distribution.
    pub threshold: Option<f32>,
    /// From 0 to 1: keep only this share of the pairs over the threshold, the best ones.
    pub share: Option<f32>,
    /// Without one, the search is exact.
    pub index: Option<IndexOptions>,
}

impl Default for MineOptions {
    fn default() -> Self {
        Self {
            neighbours: 4,
            margin: Margin::default(),
            retrieval: Retrieval::default(),
            threshold: None,
            share: None,
            index: None,
        }
    }
}

impl MineOptions {
    /// Refuses an index that does not suit vectors of this width, ahead of making or reading them.
    pub fn check_for(&self, width: usize) -> Result<()> {
        self.index.as_ref().map_or(Ok(()), |index| index.check(width))
    }

    pub(crate) fn has_automatic_cut(&self) -> bool {
        self.threshold.is_none() && self.share.is_none()
    }

    /// The decoys of the automatic cut need one neighbour to spare. Lists that `are_kept` have it whatever the cut, so
    /// that they serve any other. So do those of an index, which could otherwise differ from kept ones.
    pub(crate) fn searched_neighbours(&self, are_kept: bool) -> usize {
        MAX_NEIGHBOURS.min(self.neighbours + usize::from(are_kept || self.has_automatic_cut() || self.index.is_some()))
    }
}

/// Indices start at zero. Of repeated lines, a pair names the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MinedPair {
    pub source: usize,
    pub target: usize,
    pub score: f32,
}

impl MinedPair {
    fn end(&self, side: usize) -> usize {
        [self.source, self.target][side]
    }
}

/// The rows of both sides that have a partner.
struct Taken([Array<bool>; 2]);

impl Taken {
    fn new(rows: [usize; 2], memory: &Memory) -> Result<Self> {
        Ok(Self([Array::filled(false, rows[0], memory)?, Array::filled(false, rows[1], memory)?]))
    }

    fn is_free(&self, pair: &MinedPair) -> bool {
        !self.0[0][pair.source] && !self.0[1][pair.target]
    }

    fn add(&mut self, pair: &MinedPair) {
        (self.0[0][pair.source], self.0[1][pair.target]) = (true, true);
    }
}

#[derive(Debug, Default)]
pub struct Mined {
    /// Best first.
    pub pairs: Array<MinedPair>,
    /// The scores of the pairs below the cut, best first.
    pub below_cut: Array<f32>,
    pub left_out: LeftOut,
    /// Distinct lines that were longer than the model's limit.
    pub cut_lines: usize,
}

impl Mined {
    /// What the user should know of the lines that were left out or cut, a line each.
    pub fn notes(&self) -> Vec<Note> {
        self.left_out.notes().into_iter().chain(note_on_cut_lines(self.cut_lines)).collect()
    }

    fn naming_lines(mut self, [source, target]: &[Distinct; 2]) -> Self {
        for pair in self.pairs.iter_mut() {
            (pair.source, pair.target) = (source.first_line(pair.source), target.first_line(pair.target));
        }
        self
    }
}

/// Finds the lines of two corpora that translate each other. Blank and repeated lines take no part, nor do those that
/// are [`LeftOut`].
pub fn mine(model: &Model, lines: [&dyn Texts; 2], options: &MineOptions, job: &Job) -> Result<Mined> {
    options.check_for(model.dimension())?;
    let corpora = Screened::of(lines, !options.has_automatic_cut(), model.device().pool(), job)?;
    mine_screened(model, &corpora, [None, None], options, job)
}

/// The same pass hands on the states of any words that are asked for.
pub(crate) fn mine_screened(
    model: &Model,
    corpora: &Screened,
    states: [Option<WordStates>; 2],
    options: &MineOptions,
    job: &Job,
) -> Result<Mined> {
    let EmbeddedSides { vectors, cut_lines } = corpus::embed(model, &corpora.sides, states, options, job)?;
    let mined = mine_vectors(model.device(), vectors.each_ref(), options, job)?;
    Ok(Mined { cut_lines, left_out: corpora.left_out, ..mined.naming_lines(&corpora.sides) })
}

/// The same with blocks of ready-made vectors of this width, one for every line, in place of a model.
pub fn mine_ready_made(
    device: &Device,
    lines: [&dyn Texts; 2],
    ([source, target], width): ([impl Iterator<Item = Result<Vec<f32>>>; 2], usize),
    options: &MineOptions,
    job: &Job,
) -> Result<Mined> {
    options.check_for(width)?;
    let pool = device.pool();
    let Screened { sides, left_out, .. } = Screened::of(lines, true, pool, job)?;
    let vectors = [&sides[0].choose(source, width, pool, job)?, &sides[1].choose(target, width, pool, job)?];
    Ok(Mined { left_out, ..mine_vectors(device, vectors, options, job)?.naming_lines(&sides) })
}

/// The same from sentence vectors, which the pairs index.
pub fn mine_vectors(
    device: &Device,
    vectors: [&SentenceVectors; 2],
    options: &MineOptions,
    job: &Job,
) -> Result<Mined> {
    let found =
        search(device, vectors, options.searched_neighbours(job.folder().is_some()), options.index.as_ref(), job)?;
    found.map_or(Ok(Mined::default()), |found| mine_neighbours(Engine::Device(device), &found, options, job))
}

/// The same from a caller's own vectors.
pub fn mine_unrounded(device: &Device, vectors: [Unrounded; 2], options: &MineOptions, job: &Job) -> Result<Mined> {
    let k = options.searched_neighbours(job.folder().is_some());
    let found = search_unrounded(device, vectors, k, options.index.as_ref(), job)?;
    found.map_or(Ok(Mined::default()), |found| mine_neighbours(Engine::Device(device), &found, options, job))
}

/// The same from each row's [`MineOptions::searched_neighbours`].
pub(crate) fn mine_neighbours(
    engine: Engine,
    found: &[Neighbours; 2],
    options: &MineOptions,
    job: &Job,
) -> Result<Mined> {
    let pairs_without = |partners: &[MinedPair], spare: usize| {
        engine.pool().watch(job, |stop| {
            let lists = cut::without_partners(
                found,
                partners,
                found.each_ref().map(|side| options.neighbours.min(side.k - spare)),
            )?;
            let best = match engine.device() {
                Ok(device) => device.margins(&lists, options.margin)?,
                Err(_) => cpu::best_by_margin(&lists, options.margin)?,
            };
            drop(lists);
            stop.check().and_then(|()| retrieve(&best, options.retrieval))
        })
    };
    let mut pairs = pairs_without(&[], 0)?;
    let mut kept =
        options.threshold.map_or(pairs.len(), |threshold| pairs.partition_point(|pair| pair.score > threshold));
    if let Some(share) = options.share {
        kept = (kept as f64 * f64::from(share)).round() as usize;
    }
    if options.has_automatic_cut() {
        let decoys = if found.iter().all(|side| side.k > 1) { pairs_without(&pairs, 1)? } else { Array::default() };
        kept = cut::pairs_to_keep(&pairs, decoys, found)?;
    }
    let below_cut = Array::collect(pairs[kept..].iter().map(|pair| pair.score), job.memory())?;
    pairs.truncate(kept);
    Ok(Mined { pairs, below_cut, ..Mined::default() })
}

fn retrieve([forward, backward]: &[Array<Neighbour>; 2], retrieval: Retrieval) -> Result<Array<MinedPair>> {
    let is_mutual = |pair: &MinedPair| {
        forward[pair.source].index as usize == pair.target && backward[pair.target].index as usize == pair.source
    };
    let forward_pairs = (forward.iter().enumerate()).map(|(source, best)| MinedPair {
        source,
        target: best.index as usize,
        score: best.score,
    });
    let backward_pairs = (backward.iter().enumerate()).map(|(target, best)| MinedPair {
        source: best.index as usize,
        target,
        score: best.score,
    });
    let memory = forward.memory();
    let mut pairs = match retrieval {
        Retrieval::Max => Array::collect(forward_pairs.chain(backward_pairs.filter(|pair| !is_mutual(pair))), memory),
        Retrieval::Intersect => Array::collect(forward_pairs.filter(is_mutual), memory),
        Retrieval::Forward => Array::collect(forward_pairs, memory),
        Retrieval::Backward => Array::collect(backward_pairs, memory),
    }?;
    pairs.retain(|pair| pair.score.is_finite());
    pairs
        .par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then((a.source, a.target).cmp(&(b.source, b.target))));
    if retrieval == Retrieval::Max {
        let mut taken = Taken::new([forward.len(), backward.len()], memory)?;
        pairs.retain(|pair| taken.is_free(pair).then(|| taken.add(pair)).is_some());
    }
    Ok(pairs)
}

/// The margin of each given pair against all lines of the other side. A pair with a blank side, or with no meaningful
/// ratio, scores zero. Also gives the number of distinct lines that the model's limit cut.
pub fn score(model: &Model, lines: [&dyn Texts; 2], options: &MineOptions, job: &Job) -> Result<(Array<f32>, usize)> {
    options.check_for(model.dimension())?;
    if lines[0].count() != lines[1].count() {
        return Err(Error::input(format!("{} sources, but {} targets", lines[0].count(), lines[1].count())));
    }
    let sides = Distinct::of_both(lines, model.device().pool(), job)?;
    let corpus::EmbeddedSides { vectors: [source, target], cut_lines } =
        corpus::embed(model, &sides, [None, None], options, job)?;
    let neighbours = match options.margin {
        Margin::Absolute => None,
        _ => search(model.device(), [&source, &target], options.neighbours, options.index.as_ref(), job)?,
    };
    let means = neighbours.iter().flatten().map(|side| Array::collect(side.means(), job.memory()));
    let means: Vec<Array<f32>> = means.collect::<Result<_>>()?;
    let score_of = |line: usize| {
        let (i, j) = (sides[0].row_of(line)?, sides[1].row_of(line)?);
        let cosine = cpu::score(model.device().isa, source.row(i), target.row(j));
        let score = if means.is_empty() { cosine } else { options.margin.score(cosine, means[0][i], means[1][j]) };
        score.is_finite().then_some(score)
    };
    Ok((Array::collect((0..lines[0].count()).map(|line| score_of(line).unwrap_or(0.0)), job.memory())?, cut_lines))
}
