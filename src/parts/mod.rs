//! The mining route in shares that run anywhere and merge exactly, for a cluster's scheduler to hand out.

mod counting;
mod mining;
mod words;

pub use counting::{align, count, lexicon};
pub use mining::{embed, mine, search};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use words::{CorpusParts, count_words, screen, states};

use crate::error::{Error, Result};
use crate::job::{Job, Pool};
use crate::stored::{Stored, damaged};

const SUMMARY: &str = "summary";

/// One share of a stage's result.
pub struct Part(pub Stored);

impl Part {
    fn new(kind: &str, summary: &impl Serialize) -> Result<Self> {
        let mut stored = Stored::new(kind);
        stored.put(SUMMARY, &postcard::to_stdvec(summary).map_err(Error::limit)?);
        Ok(Self(stored))
    }

    fn summary<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        if self.0.kind != kind {
            return Err(Error::argument(format!("expected a {kind}, not a {}", self.0.kind)));
        }
        postcard::from_bytes(&self.0.get::<u8>(SUMMARY)?).map_err(damaged)
    }
}

/// The neighbours of one block, the counts of one round, or words or states of any blocks.
pub fn merge(parts: &[&Part], pool: &Pool, job: &Job) -> Result<Part> {
    match parts.first().map(|part| &*part.0.kind) {
        Some(mining::NEIGHBOURS) => mining::merge(parts, pool, job),
        Some(counting::COUNTS) => counting::merge(parts, pool, job),
        Some(words::WORDS) => words::merge_words(parts, job),
        Some(words::STATES) => words::merge_states(parts, job),
        _ => {
            Err(Error::argument("only parts with neighbours, counts, words or states can be merged, and at least one"))
        }
    }
}
