//! What the neighbour search takes and gives.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::choice::choice;
use crate::error::Result;
use crate::job::Pool;
use crate::storage::{Array, Memory};

/// The most neighbours that a search keeps per row.
pub const MAX_NEIGHBOURS: usize = 64;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Neighbour {
    pub score: f32,
    pub index: u32,
}

impl Neighbour {
    /// An unfilled place, which every real neighbour beats.
    pub const NONE: Self = Self { score: f32::NEG_INFINITY, index: u32::MAX };

    pub fn beats(self, other: Self) -> bool {
        self.score > other.score || (self.score == other.score && self.index < other.index)
    }

    /// Enters a list that is sorted best first, if it is good enough.
    pub fn offer_to(self, list: &mut [Self]) {
        let place = list.partition_point(|held| held.beats(self));
        if place < list.len() {
            list[place..].rotate_right(1);
            list[place] = self;
        }
    }

    /// The same, unless the list has it already.
    pub fn offer_once(self, list: &mut [Self]) {
        if list.last().is_some_and(|&last| self.beats(last)) && list.iter().all(|held| held.index != self.index) {
            self.offer_to(list);
        }
    }
}

/// `k` neighbours per row, best first, and of equal scores the lowest index first.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbours {
    pub k: usize,
    pub lists: Array<Neighbour>,
}

impl Neighbours {
    pub fn unfilled(rows: usize, k: usize, memory: &Memory) -> Result<Self> {
        Array::filled(Neighbour::NONE, rows * k, memory).map(|lists| Self { k, lists })
    }

    /// Takes in what a search of one block found for the rows from `first_row` on. Its indices count from `first_index`.
    pub fn merge(&mut self, first_row: usize, found: &Self, first_index: usize, pool: &Pool) {
        let rows =
            self.lists[first_row * self.k..].par_chunks_exact_mut(self.k).zip(found.lists.par_chunks_exact(found.k));
        pool.install(|| {
            rows.for_each(|(list, found)| {
                for new in found.iter().filter(|&&new| new != Neighbour::NONE) {
                    Neighbour { index: new.index + first_index as u32, ..*new }.offer_once(list);
                }
            });
        });
    }

    pub fn row(&self, row: usize) -> &[Neighbour] {
        &self.lists[row * self.k..][..self.k]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [Neighbour] {
        &mut self.lists[row * self.k..][..self.k]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Neighbour> {
        self.lists.chunks_exact(self.k)
    }

    /// Each row's mean score, summed best first.
    pub fn means(&self) -> impl Iterator<Item = f32> {
        self.rows().map(|list| list.iter().map(|neighbour| neighbour.score).sum::<f32>() / self.k as f32)
    }
}

choice! {
    /// How a pair's cosine is set against the mean cosine of both sentences' neighbours.
    pub enum Margin as "margin" {
        /// The cosine over the mean cosine of both sentences' neighbours.
        Ratio = 0,
        /// The cosine minus that mean.
        Distance = 1,
        /// The cosine itself.
        Absolute = 2,
    }
}

impl Margin {
    /// A ratio to a mean that is not positive says nothing, and is −∞ so that no threshold keeps it.
    pub fn score(self, cosine: f32, source_mean: f32, target_mean: f32) -> f32 {
        let mean = (source_mean + target_mean) / 2.0;
        match self {
            Self::Ratio if mean > 0.0 => cosine / mean,
            Self::Ratio => f32::NEG_INFINITY,
            Self::Distance => cosine - mean,
            Self::Absolute => cosine,
        }
    }
}
