//! A segment has two forms: the original, with its inline codes and placeholders, and the view of it that models read.

mod icu_message;
mod original;
mod view;

pub use original::{Code, Original, Part, Role};

use crate::error::Result;
use crate::text::{Pair, Placeholder, Sentence, Words};

impl Role {
    /// That of a paired code, whose `native` form or type may show that it encloses a block.
    pub fn or_border(self, native: &str) -> Self {
        if view::has_block_tag(native) { Self::Border } else { self }
    }
}

pub type SegmentPairs = Box<dyn Iterator<Item = Result<SegmentPair>>>;

/// A source and its translation. The default stands in the place of a line or row that gives no pair.
#[derive(Clone, Debug, Default)]
pub struct SegmentPair {
    /// Empty where the file has none.
    pub id: String,
    /// Where a memory or catalogue has it. `None` for a line or row, which is known by its number.
    pub line: Option<usize>,
    /// What models read.
    pub texts: [String; 2],
    pub placeholders: [Vec<Placeholder>; 2],
    /// `None` where the texts are all that there is.
    pub originals: Option<[Original; 2]>,
}

impl SegmentPair {
    pub fn plain(texts: [String; 2]) -> Self {
        Self { texts, ..Self::default() }
    }

    pub(super) fn of(id: String, originals: [Original; 2]) -> Self {
        let [(source, in_source), (target, in_target)] = view::of_pair(&originals);
        Self {
            id,
            line: None,
            texts: [source, target],
            placeholders: [in_source, in_target],
            originals: Some(originals),
        }
    }

    pub fn into_sentences(self, words: &Words) -> Pair<'static> {
        let ([source, target], [in_source, in_target]) = (self.texts, self.placeholders);
        [(source, in_source), (target, in_target)].map(|(text, placeholders)| Sentence {
            placeholders,
            id: self.id.clone(),
            ..Sentence::new(text, words.clone())
        })
    }
}
