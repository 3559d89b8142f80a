//! How much a bead's two sides look like translations.
//!
//! As in IBM's first model, a word is explained by the mean of its affinities to the other side's words. That is set against
//! its mean over all sentences nearby, so that common words say nothing, and a needless sentence dilutes all the others.
//! The constants were chosen, not fitted, on the development article of Text+Berg.

use std::ops::Range;

use rayon::prelude::*;

use super::band::Band;
use super::encoded::{Encoded, cosine};
use crate::error::Result;
use crate::job::Stop;

/// An affinity is the exponential of so many times what a cosine has above [`CHANCE_COSINE`].
const SHARPNESS: f32 = 20.0;
const CHANCE_COSINE: f32 = 0.3;
/// The share of words that have a partner in a translation.
const LINKED_SHARE: f32 = 0.7;
const WORD_WEIGHT: f32 = 0.25;
const COSINE_WEIGHT: f32 = 8.0;
/// Sentences whose cosine is lower are better left alone.
const LEAST_COSINE: f32 = 0.35;
const LENGTH_WEIGHT: f32 = 3.0;
/// For each sentence beyond a side's first.
const GROUP_COST: f32 = 1.0;
const ALONE_COST: f32 = 1.0;

/// A source sentence beside a target sentence.
struct Cell {
    cosine: f32,
    /// For each word of each side, the sum of its affinities to the other's.
    affinities: [Vec<f32>; 2],
}

pub struct Scores<'a> {
    sides: &'a [Encoded; 2],
    /// For each source sentence: the first target sentence near it, and the cells from there on.
    cells: Vec<(usize, Vec<Cell>)>,
    /// Each word's mean affinity to all words nearby.
    backgrounds: [Vec<Vec<f32>>; 2],
    /// The target's length for each byte of the source.
    length_ratio: f32,
}

fn cell([source, target]: &[Encoded; 2], [i, j]: [usize; 2]) -> Cell {
    let mut affinities = [vec![0.0; source.words(i).len()], vec![0.0; target.words(j).len()]];
    for (row, word) in source.words(i).enumerate() {
        for (column, other) in target.words(j).enumerate() {
            let affinity = (SHARPNESS * (cosine(word, other) - CHANCE_COSINE)).exp();
            affinities[0][row] += affinity;
            affinities[1][column] += affinity;
        }
    }
    Cell { cosine: cosine(source.vector(i), target.vector(j)), affinities }
}

impl<'a> Scores<'a> {
    /// Runs on the current thread pool.
    pub fn new(sides: &'a [Encoded; 2], band: &Band, stop: &Stop) -> Result<Self> {
        let row = |(i, rows): (usize, &[Range<usize>])| {
            let columns = rows[0].start..rows[1].end - 1;
            Ok((
                columns.start,
                columns.into_par_iter().map(|j| stop.check().map(|()| cell(sides, [i, j]))).collect::<Result<_>>()?,
            ))
        };
        let cells: Vec<(usize, Vec<Cell>)> = band.0.par_windows(2).enumerate().map(row).collect::<Result<_>>()?;
        let mut backgrounds = sides
            .each_ref()
            .map(|side| Vec::from_iter((0..side.lengths.len()).map(|index| vec![0.0; side.words(index).len()])));
        let mut partners = sides.each_ref().map(|side| vec![0; side.lengths.len()]);
        let mut ratios = Vec::new();
        for (i, (first, row)) in cells.iter().enumerate() {
            for (j, cell) in (*first..).zip(row) {
                for (side, index) in [(0, i), (1, j)] {
                    backgrounds[side][index]
                        .iter_mut()
                        .zip(&cell.affinities[side])
                        .for_each(|(sum, affinity)| *sum += affinity);
                    partners[side][index] += cell.affinities[1 - side].len();
                }
            }
            let best = (*first..).zip(row).max_by(|a, b| a.1.cosine.total_cmp(&b.1.cosine));
            ratios.extend(best.map(|(j, cell)| (cell.cosine, sides[1].lengths[j] / sides[0].lengths[i].max(1.0))));
        }
        for (sums, &count) in backgrounds.iter_mut().flatten().zip(partners.iter().flatten()) {
            // The one keeps a word's best partner by chance from counting, and a short document's from not counting.
            sums.iter_mut().for_each(|sum| *sum = *sum / (count + 100) as f32 + 1.0);
        }
        // The median of the surer half.
        ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
        ratios.truncate(ratios.len().div_ceil(2));
        ratios.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(Self { sides, cells, backgrounds, length_ratio: ratios.get(ratios.len() / 2).map_or(1.0, |ratio| ratio.1) })
    }

    fn cell(&self, [i, j]: [usize; 2]) -> Option<&Cell> {
        self.cells[i].1.get(j.checked_sub(self.cells[i].0)?)
    }

    /// Of the sums of each side's vectors, in which a longer sentence weighs more.
    pub fn cosine(&self, bead: &[Range<usize>; 2]) -> f32 {
        let product = |[a, b]: [usize; 2]| {
            let term = |i: usize, j: usize| {
                let known = if a == b { (i == j).then_some(1.0) } else { self.cell([i, j]).map(|cell| cell.cosine) };
                let cosine = known.unwrap_or_else(|| cosine(self.sides[a].vector(i), self.sides[b].vector(j)));
                cosine * (self.sides[a].lengths[i] * self.sides[b].lengths[j]).sqrt()
            };
            bead[a].clone().map(|i| bead[b].clone().map(|j| term(i, j)).sum::<f32>()).sum::<f32>()
        };
        if bead.iter().any(Range::is_empty) {
            0.0
        } else {
            (product([0, 1]) / (product([0, 0]) * product([1, 1])).sqrt().max(1e-6)).min(1.0)
        }
    }

    /// The log-odds that one side's words come from the other side and not from text nearby.
    fn word_odds(&self, bead: &[Range<usize>; 2], side: usize) -> f32 {
        let partners =
            bead[1 - side].clone().map(|index| self.sides[1 - side].words(index).len()).sum::<usize>() as f32 + 3.0;
        let of_sentence = |own: usize| {
            let cells = bead[1 - side]
                .clone()
                .filter_map(|other| self.cell(if side == 0 { [own, other] } else { [other, own] }));
            let cells = Vec::from_iter(cells.map(|cell| &cell.affinities[side]));
            let odds = |(word, background): (usize, &f32)| {
                let affinity = cells.iter().map(|affinities| affinities[word]).sum::<f32>() / partners;
                (1.0 - LINKED_SHARE + LINKED_SHARE * affinity / background).ln()
            };
            self.backgrounds[side][own].iter().enumerate().map(odds).sum::<f32>()
        };
        bead[side].clone().map(of_sentence).sum()
    }

    pub fn gain(&self, bead: [Range<usize>; 2]) -> f32 {
        if bead.iter().any(Range::is_empty) {
            return -ALONE_COST;
        }
        let [source, target] = [0, 1].map(|side| self.sides[side].lengths[bead[side].clone()].iter().sum::<f32>());
        let imbalance = ((target + 10.0) / (source * self.length_ratio + 10.0)).ln();
        let sentences = (bead[0].len() + bead[1].len()) as f32;
        WORD_WEIGHT * (self.word_odds(&bead, 0) + self.word_odds(&bead, 1))
            + COSINE_WEIGHT * sentences / 2.0 * (self.cosine(&bead) - LEAST_COSINE)
            - LENGTH_WEIGHT * imbalance * imbalance
            - GROUP_COST * (sentences - 2.0)
    }
}
