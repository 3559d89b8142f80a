//! A segment has two forms: the original, with its inline codes and placeholders, and the view of it that models read.

mod icu_message;
mod original;
mod view;

pub use original::{Code, Original, Part, Role};
pub(super) use view::has_block_tag;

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
    /// Where a memory, catalogue or sheet has it. `None` in a file of lines, where that is its number.
    pub line: Option<usize>,
    /// Its unit's bytes in an XML file.
    pub extent: std::ops::Range<usize>,
    /// Its whole line in a file of lines, where all is kept.
    pub written: String,
    pub is_header: bool,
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
            texts: [source, target],
            placeholders: [in_source, in_target],
            originals: Some(originals),
            ..Self::default()
        }
    }

    /// The segments as they came, and what models read of them, also where a file has plain lines.
    pub fn forms(&self) -> ([Original; 2], [String; 2]) {
        let originals =
            self.originals.clone().unwrap_or_else(|| self.texts.each_ref().map(|text| Original::plain("", text)));
        let texts = view::of_pair(&originals).map(|(text, _)| text);
        (originals, texts)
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
