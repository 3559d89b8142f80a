//! The part of the grid of all sentence pairs through which the alignment can run. Its size grows with the length.

use std::ops::Range;

use rayon::prelude::*;

use super::encoded::{cosine, rounded};
use crate::error::Result;
use crate::job::Stop;

/// A grid of at most so many cells is searched whole.
const WHOLE_CELLS: usize = 1 << 16;
/// How far the band reaches from a path: from a coarser one, and from the last.
const COARSE_REACH: usize = 16;
const REACH: usize = 4;
/// The least cosine of two centred vectors that suggests a translation.
const LEAST_COSINE: f32 = 0.2;

/// For each number of source sentences from zero on, the numbers of target sentences that may go with it.
pub struct Band(pub Vec<Range<usize>>);

impl Band {
    /// `path` goes from corner to corner, and never back.
    fn around(path: &[[usize; 2]], reach: usize) -> Self {
        let [rows, columns] = path[path.len() - 1];
        let row = |row: usize| {
            let first = path.partition_point(|point| point[0] + reach < row);
            let last = path.partition_point(|point| point[0] <= row + reach) - 1;
            path[first][1].saturating_sub(reach / 2)..columns.min(path[last][1] + reach / 2) + 1
        };
        Self((0..=rows).map(row).collect())
    }

    /// From corner to corner by these steps. `gain` takes a step's end, its place in its row, and the step's index.
    pub fn best_path(&self, steps: &[[usize; 2]], gain: impl Fn([usize; 2], usize, usize) -> f32) -> Vec<[usize; 2]> {
        let mut best = Vec::from_iter(self.0.iter().map(|columns| vec![(f64::NEG_INFINITY, 0); columns.len()]));
        best[0][0].0 = 0.0;
        for (row, columns) in self.0.iter().enumerate() {
            for (place, column) in columns.clone().enumerate() {
                for (index, step) in steps.iter().enumerate().filter(|(_, step)| step[0] <= row && step[1] <= column) {
                    let Some(from) = self.place([row - step[0], column - step[1]]) else { continue };
                    let sum = best[row - step[0]][from].0 + f64::from(gain([row, column], place, index));
                    if sum > best[row][place].0 {
                        best[row][place] = (sum, index);
                    }
                }
            }
        }
        let mut path = vec![[self.0.len() - 1, self.0[self.0.len() - 1].end - 1]];
        while let Some(&[row, column]) = path.last().filter(|&&point| point != [0, 0]) {
            let step = steps[best[row][column - self.0[row].start].1];
            path.push([row - step[0], column - step[1]]);
        }
        path.reverse();
        path
    }

    pub fn place(&self, [row, column]: [usize; 2]) -> Option<usize> {
        self.0[row].contains(&column).then(|| column - self.0[row].start)
    }
}

/// Sums of so many neighbours, less what all have in common, at unit length.
fn pooled(vectors: &[i8], width: usize, neighbours: usize) -> Vec<i8> {
    let sums = |rows: &[i8]| {
        let mut sums = vec![0f32; width];
        rows.chunks(width).for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f32::from(value)));
        sums
    };
    // The mean of a few sentences says more of them than of their document.
    let (total, count) = (sums(vectors), (vectors.len() / width + 20) as f32);
    let group = |rows: &[i8]| {
        let share = (rows.len() / width) as f32 / count;
        let centred = Vec::from_iter(sums(rows).iter().zip(&total).map(|(sum, total)| sum - share * total));
        let length = centred.iter().map(|value| value * value).sum::<f32>().sqrt();
        centred.into_iter().map(move |value| rounded(value / length))
    };
    vectors.par_chunks(neighbours * width).flat_map_iter(group).collect()
}

/// The path with the greatest sum of likeness. Leaving out is free, so a missing chapter costs nothing.
fn best_path([source, target]: &[Vec<i8>; 2], width: usize, band: &Band) -> Vec<[usize; 2]> {
    let gain = |row: usize, column: usize| match (row.checked_sub(1), column.checked_sub(1)) {
        // Where nothing is alike, the diagonal is the best guess.
        (Some(i), Some(j)) => {
            (cosine(&source[i * width..][..width], &target[j * width..][..width]) - LEAST_COSINE).max(1e-3)
        }
        _ => 0.0,
    };
    let gains: Vec<Vec<f32>> = band
        .0
        .par_iter()
        .enumerate()
        .map(|(row, columns)| columns.clone().map(|column| gain(row, column)).collect())
        .collect();
    band.best_path(&[[1, 1], [1, 0], [0, 1]], |point, place, step| if step == 0 { gains[point[0]][place] } else { 0.0 })
}

/// Runs on the current thread pool.
pub fn find(vectors: [&[i8]; 2], width: usize, stop: &Stop) -> Result<Band> {
    let sizes = |neighbours: usize| vectors.map(|side| (side.len() / width).div_ceil(neighbours));
    let mut neighbours = 1;
    while sizes(neighbours).iter().product::<usize>() > WHOLE_CELLS {
        neighbours *= 2;
    }
    let [rows, columns] = sizes(neighbours);
    let mut band = Band(vec![0..columns + 1; rows + 1]);
    loop {
        stop.check()?;
        let path = best_path(&vectors.map(|side| pooled(side, width, neighbours)), width, &band);
        if neighbours == 1 {
            return Ok(Band::around(&path, REACH));
        }
        neighbours /= 2;
        let [rows, columns] = sizes(neighbours);
        band = Band::around(
            &Vec::from_iter(path.iter().map(|[i, j]| [rows.min(2 * i), columns.min(2 * j)])),
            COARSE_REACH,
        );
    }
}
