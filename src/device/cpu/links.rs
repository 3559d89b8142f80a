//! Similarity matrices of sentence pairs, and the rules that draw links from them.

use super::matrix::Matrix;
use super::product::{Panels, multiply};
use super::simd::vectorised;
use crate::device::{LinkRule, PairRows};
use crate::error::Result;
use crate::job::{Stop, ranges};
use crate::text::Link;

vectorised! {
    /// The pair's dot products times `scale`, row-major.
    pub fn similarity<V>(vectors: &Matrix, pair: &PairRows, scale: f32, panels: &mut Panels, out: &mut Matrix) -> Result<()> {
        panels.reshape(vectors.columns, pair.target.len())?;
        for (column, row) in pair.target.clone().enumerate() {
            panels.set_column(column, vectors.row(row as usize));
        }
        out.reshape(pair.source.len(), pair.target.len())?;
        let sources = vectors.view(pair.source.start as usize..pair.source.end as usize, 0);
        for cached in ranges(0..panels.count, panels.panels_in_cache()) {
            multiply::<V>(sources, panels, cached, out);
        }
        for row in 0..out.rows {
            super::math::scale::<V>(out.lines_mut(row), scale);
        }
        Ok(())
    }
}

/// A pair's matrix, with a row per source.
pub struct Grid {
    pub values: Vec<f32>,
    pub columns: usize,
}

impl Grid {
    /// A pass over the largest matrix takes a fraction of a second, so `stop` is checked between passes.
    pub fn links(&self, rule: LinkRule, stop: &Stop) -> Result<Vec<Link>> {
        stop.check()?;
        Ok(match rule {
            LinkRule::Argmax { distortion } => self.shifted(distortion).mutual_best(|_, _| 1.0),
            LinkRule::Itermax { distortion } => self.shifted(distortion).itermax(),
            LinkRule::Softmax { threshold } => self.softmax_links(threshold, stop)?,
            LinkRule::Context { floor } => {
                let shares = self.shares_in_context(stop)?;
                shares
                    .cells()
                    .filter(|&(_, _, share)| share > floor)
                    .map(|(i, j, share)| Link::new(i, j, share))
                    .collect()
            }
        })
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let rows = self.values.chunks_exact(self.columns).enumerate();
        rows.flat_map(|(i, row)| row.iter().enumerate().map(move |(j, &value)| (i, j, value)))
    }

    fn map(&self, change: impl Fn(usize, usize, f32) -> f32) -> Self {
        Self { values: self.cells().map(|(i, j, value)| change(i, j, value)).collect(), columns: self.columns }
    }

    pub fn at(&self, i: usize, j: usize) -> f32 {
        self.values[i * self.columns + j]
    }

    /// SimAlign's S.
    pub fn shifted(&self, distortion: f32) -> Self {
        let (last_row, last_column) = (self.rows() as f32 - 1.0, self.columns as f32 - 1.0);
        self.map(|i, j, cosine| {
            let distance =
                if last_row * last_column > 0.0 { i as f32 / last_row - j as f32 / last_column } else { 0.0 };
            (cosine + 1.0) / 2.0 * (1.0 - distortion * distance * distance)
        })
    }

    /// The largest weighted value of each row and of each column, and where it is.
    fn peaks(&self, weight: impl Fn(usize, usize) -> f32) -> [Vec<(f32, usize)>; 2] {
        let [mut rows, mut columns] = [self.rows(), self.columns].map(|count| vec![(f32::NEG_INFINITY, 0); count]);
        self.cells().for_each(|(i, j, value)| {
            let value = value * weight(i, j);
            if value > rows[i].0 {
                rows[i] = (value, j);
            }
            if value > columns[j].0 {
                columns[j] = (value, i);
            }
        });
        [rows, columns]
    }

    fn mutual_best(&self, weight: impl Fn(usize, usize) -> f32) -> Vec<Link> {
        let [rows, columns] = self.peaks(&weight);
        let mutual = rows.iter().enumerate().filter(|&(i, &(_, j))| columns[j].1 == i && weight(i, j) > 0.0);
        mutual.map(|(i, &(_, j))| Link::new(i, j, self.at(i, j))).collect()
    }

    fn itermax(&self) -> Vec<Link> {
        let mut links = self.mutual_best(|_, _| 1.0);
        let shorter = self.rows().min(self.columns);
        if shorter > 2 && links.len() < shorter {
            let [mut free_rows, mut free_columns] = [self.rows(), self.columns].map(|count| vec![0.9f32; count]);
            for link in &links {
                (free_rows[link.source as usize], free_columns[link.target as usize]) = (0.0, 0.0);
            }
            links.extend(self.mutual_best(|i, j| (free_rows[i] + free_columns[j]).min(1.0)));
            links.sort_by_key(Link::cell);
        }
        links
    }

    /// Gives a cell its share in the softmax of its row and in that of its column, each with its own factor.
    fn softmaxes(&self, row_factor: f32, column_factor: f32, stop: &Stop) -> Result<impl Fn(usize, usize) -> [f32; 2]> {
        stop.check()?;
        let [row_peaks, column_peaks] = self.peaks(|_, _| 1.0);
        let weights = move |i: usize, j: usize| {
            let value = self.at(i, j);
            [(row_factor * (value - row_peaks[i].0)).exp(), (column_factor * (value - column_peaks[j].0)).exp()]
        };
        let [mut row_sums, mut column_sums] = [self.rows(), self.columns].map(|count| vec![0.0; count]);
        self.cells().for_each(|(i, j, _)| {
            let [in_row, in_column] = weights(i, j);
            row_sums[i] += in_row;
            column_sums[j] += in_column;
        });
        stop.check()?;
        Ok(move |i, j| {
            let [in_row, in_column] = weights(i, j);
            [in_row / row_sums[i], in_column / column_sums[j]]
        })
    }

    fn shares(&self, stop: &Stop) -> Result<Self> {
        let softmaxes = self.softmaxes(1.0, 1.0, stop)?;
        let shares = self.map(|i, j, _| softmaxes(i, j).iter().product::<f32>().sqrt());
        stop.check().map(|()| shares)
    }

    fn sum_around(&self, i: usize, j: usize) -> f32 {
        let near = |middle: usize, count: usize| middle.saturating_sub(1)..count.min(middle + 2);
        let row_sum = |row: usize| self.values[row * self.columns..][near(j, self.columns)].iter().sum::<f32>();
        near(i, self.rows()).map(row_sum).sum::<f32>() - self.at(i, j)
    }

    fn shares_in_context(&self, stop: &Stop) -> Result<Self> {
        let average = |term: &dyn Fn(f64) -> f64| {
            self.values.iter().map(|&value| term(value.into())).sum::<f64>() / self.values.len() as f64
        };
        let mean = average(&|value| value);
        let factor = 4.0 / (average(&|value| (value - mean).powi(2)).sqrt() as f32).max(0.01);
        let logits = self.map(|_, _, value| factor * value);
        (0..2).try_fold(logits.shares(stop)?, |shares, _| {
            logits.map(|i, j, logit| logit + 2.0 * shares.sum_around(i, j)).shares(stop)
        })
    }

    fn softmax_links(&self, threshold: f32, stop: &Stop) -> Result<Vec<Link>> {
        let sharp = self.softmaxes(1.0, 1.0, stop)?;
        let soft = self.softmaxes(1.0 / (self.columns as f32).sqrt(), 1.0 / (self.rows() as f32).sqrt(), stop)?;
        let linked = self.cells().filter(|&(i, j, _)| sharp(i, j).iter().all(|&share| share > threshold));
        let scored = linked.map(|(i, j, _)| {
            let [in_row, in_column] = soft(i, j);
            Link::new(i, j, 2.0 * in_row * in_column / (in_row + in_column))
        });
        Ok(scored.collect())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::job::{Job, Pool};

    #[test]
    fn a_cancelled_call_stops_between_passes() {
        let (grid, flag) = (Grid { values: vec![0.5; 4], columns: 2 }, AtomicBool::new(false));
        let outcomes = Pool::new(1).unwrap().watch(&Job::default().with_cancel(&flag), |stop| {
            let before = grid.shares_in_context(stop).is_ok();
            flag.store(true, Ordering::Relaxed);
            let after = grid.shares_in_context(stop).is_ok();
            flag.store(false, Ordering::Relaxed);
            Ok([before, after])
        });
        assert_eq!(outcomes.unwrap(), [true, false]);
    }
}
