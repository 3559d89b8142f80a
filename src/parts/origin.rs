//! What a part was made with and from, so that one that does not belong, or comes twice, is refused.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::storage::{Key, Keyed};

/// The names of settings, as messages give them. They are part of the format.
pub const MODEL: &str = "model";
pub const INDEX: &str = "search index";
pub const BLOCK: &str = "block";
pub const ALIGNMENT: &str = "choice of alignment options";
pub const RANKING: &str = "preset or filter";
pub const FIRST_ROUND: &str = "first round";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// A hash of each setting that the part depends on.
    settings: BTreeMap<String, u128>,
    /// A hash of each block or shard that has gone into it.
    pub shares: BTreeSet<u128>,
    /// The sum of its rows' hashes, which is the same however they were divided.
    pub rows: u128,
    /// It holds a part of version 0.1.0, which recorded none of this.
    pub has_gaps: bool,
}

impl Origin {
    pub fn unknown() -> Self {
        Self { has_gaps: true, ..Self::default() }
    }

    /// Of one block or shard. `place` tells it from another with the same rows.
    pub fn of_rows(rows: impl Iterator<Item = impl Keyed>, place: Key) -> Self {
        let mut origin = Self::default();
        rows.for_each(|row| origin.add_row(&row, place));
        origin.into_one_share()
    }

    pub fn add_row(&mut self, row: &impl Keyed, place: Key) {
        self.rows = self.rows.wrapping_add(place.and(row).0);
    }

    /// An empty share can come any number of times.
    pub fn into_one_share(mut self) -> Self {
        self.shares.extend(Some(self.rows).filter(|&rows| rows != 0));
        self
    }

    pub fn with(mut self, name: &str, value: Key) -> Self {
        self.settings.insert(name.into(), value.0);
        self
    }

    pub fn setting(&self, name: &str) -> Option<u128> {
        self.settings.get(name).copied()
    }

    /// Refuses another value than the one on record.
    pub fn require(&self, name: &str, value: u128) -> Result<()> {
        if self.setting(name).is_some_and(|recorded| recorded != value) {
            return Err(Error::argument(format!("a part was made with another {name}")));
        }
        Ok(())
    }

    pub fn require_all_of(&self, other: &Self) -> Result<()> {
        other.settings.iter().try_for_each(|(name, &value)| self.require(name, value))
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        self.require_all_of(&other)?;
        if !self.shares.is_disjoint(&other.shares) {
            return Err(Error::argument(
                "a block or shard has come twice; if two shards do have the same pairs, give each its own `shard`",
            ));
        }
        self.settings.extend(other.settings);
        self.shares.extend(other.shares);
        self.rows = self.rows.wrapping_add(other.rows);
        self.has_gaps |= other.has_gaps;
        Ok(())
    }
}
