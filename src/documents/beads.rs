//! The best division of two documents into beads.

use rayon::prelude::*;

use super::Bead;
use super::band::Band;
use super::scores::Scores;
use crate::error::Result;
use crate::job::Stop;

/// The most sentences on a side of a bead. Both sides together have at most one more.
const MOST_SENTENCES: usize = 5;

/// Runs on the current thread pool.
pub fn best(scores: &Scores, band: &Band, stop: &Stop) -> Result<Vec<Bead>> {
    let groups = (1..=MOST_SENTENCES)
        .flat_map(|sources| (1..=MOST_SENTENCES + 1 - sources).map(move |targets| [sources, targets]));
    let shapes = Vec::from_iter(groups.chain([[1, 0], [0, 1]]));
    let gains_in = |(row, columns): (usize, &std::ops::Range<usize>)| {
        stop.check()?;
        let gain = |column: usize, [sources, targets]: [usize; 2]| {
            let start = [row.checked_sub(sources)?, column.checked_sub(targets)?];
            band.place(start).map(|_| scores.gain([start[0]..row, start[1]..column]))
        };
        Ok(Vec::from_iter(
            columns.clone().flat_map(|column| shapes.iter().map(move |&shape| gain(column, shape).unwrap_or(0.0))),
        ))
    };
    let gains: Vec<Vec<f32>> = band.0.par_iter().enumerate().map(gains_in).collect::<Result<_>>()?;
    let path = band.best_path(&shapes, |point, place, shape| gains[point[0]][place * shapes.len() + shape]);
    let bead = |&[from, to]: &[[usize; 2]; 2]| {
        let sides = [0, 1].map(|side| from[side]..to[side]);
        Bead { score: scores.cosine(&sides), sides }
    };
    Ok(path.array_windows().map(bead).collect())
}
