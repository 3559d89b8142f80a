//! The mining route in shares that run anywhere and merge exactly, for a cluster's scheduler to hand out.

mod counting;
mod mining;
mod origin;
mod part;
mod words;

pub use counting::{align, count, lexicon};
pub use mining::{embed, mine, search};
pub use part::Part;
pub use words::{CorpusParts, count_words, screen, states};

use crate::error::{Error, Result};
use crate::job::{Job, Pool};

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
