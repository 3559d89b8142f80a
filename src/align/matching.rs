//! The one-to-one links of the greatest total similarity, by shortest augmenting paths (Crouse 2016).
//!
//! Crates that solve this cannot be cancelled, and take seconds for the longest pairs.

use crate::device::cpu::Grid;
use crate::error::Result;
use crate::job::Stop;
use crate::text::Link;

pub fn best_matching(similarity: &Grid, stop: &Stop) -> Result<Vec<Link>> {
    let (rows, columns) = (similarity.rows(), similarity.columns);
    let cost = |i: usize, j: usize| -f64::from(similarity.at(i, j));
    let cells: Vec<(usize, usize)> = match rows <= columns {
        true => assign(rows, columns, cost, stop)?.into_iter().enumerate().collect(),
        false => assign(columns, rows, |j, i| cost(i, j), stop)?.into_iter().zip(0..).collect(),
    };
    Ok(cells.into_iter().map(|(i, j)| Link::new(i, j, similarity.at(i, j))).collect())
}

/// A column for each row, at the least total cost. There are no more rows than columns, and costs are finite.
fn assign(rows: usize, columns: usize, cost: impl Fn(usize, usize) -> f64, stop: &Stop) -> Result<Vec<usize>> {
    let (mut row_prices, mut column_prices) = (vec![0.0; rows], vec![0.0; columns]);
    let (mut column_of, mut row_of) = (vec![0; rows], vec![None; columns]);
    for new_row in 0..rows {
        stop.check()?;
        // Dijkstra's search for the nearest free column, over costs less prices.
        let (mut distances, mut reached_from) = (vec![f64::INFINITY; columns], vec![new_row; columns]);
        let (mut open, mut passed) = (Vec::from_iter((0..columns).rev()), Vec::new());
        let (mut row, mut distance) = (new_row, 0.0);
        let mut column = loop {
            let mut nearest = (f64::INFINITY, 0);
            for (place, &column) in open.iter().enumerate() {
                let through_row = distance + cost(row, column) - row_prices[row] - column_prices[column];
                if through_row < distances[column] {
                    (distances[column], reached_from[column]) = (through_row, row);
                }
                if distances[column] < nearest.0 || distances[column] == nearest.0 && row_of[column].is_none() {
                    nearest = (distances[column], place);
                }
            }
            let column = open.swap_remove(nearest.1);
            distance = nearest.0;
            let Some(owner) = row_of[column] else { break column };
            passed.push((owner, column));
            row = owner;
        };
        row_prices[new_row] += distance;
        for (row, column) in passed {
            row_prices[row] += distance - distances[column];
            column_prices[column] -= distance - distances[column];
        }
        loop {
            let row = reached_from[column];
            row_of[column] = Some(row);
            column = std::mem::replace(&mut column_of[row], column);
            if row == new_row {
                break;
            }
        }
    }
    Ok(column_of)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Tries every way to link or leave the rows from `row` on.
    fn best_total(grid: &Grid, row: usize, taken: u32) -> f32 {
        if row == grid.rows() {
            return 0.0;
        }
        let free = (0..grid.columns).filter(|column| taken >> column & 1 == 0);
        let linked = free.map(|column| grid.at(row, column) + best_total(grid, row + 1, taken | 1 << column));
        linked.fold(best_total(grid, row + 1, taken), f32::max)
    }

    #[test]
    fn no_other_matching_has_a_greater_total() {
        let mut random = Random(5);
        for _ in 0..500 {
            let (rows, columns) = (1 + random.below(6), 1 + random.below(6));
            let grid = Grid { values: (0..rows * columns).map(|_| random.below(9) as f32).collect(), columns };
            let links = best_matching(&grid, &Stop::default()).unwrap();
            for side in 0..2 {
                let words = std::collections::BTreeSet::from_iter(links.iter().map(|link| link.end(side)));
                assert_eq!(words.len(), rows.min(columns));
            }
            assert_eq!(links.iter().map(|link| link.score).sum::<f32>(), best_total(&grid, 0, 0));
        }
    }
}
