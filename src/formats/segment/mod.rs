//! A segment has two forms: the original, with its inline codes and placeholders, and the view of it that models read.

mod icu_message;
mod view;

use super::xml::escaped;
use crate::text::{Pair, Placeholder, Sentence, Words};

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Code(Code),
}

/// An inline element of TMX or XLIFF.
#[derive(Clone, Debug)]
pub struct Code {
    pub role: Role,
    /// As TMX writes it.
    pub markup: String,
    /// What it stands for in the document that was translated, if the file says.
    pub native: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Opening,
    Closing,
    /// A variable, a picture or a line break.
    Alone,
    /// The border of a block or of a segment.
    Border,
}

impl Role {
    /// That of a paired code, whose `native` form or type may show that it encloses a block.
    pub fn or_border(self, native: &str) -> Self {
        if view::has_block_tag(native) { Self::Border } else { self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Original {
    /// Empty where the file does not say.
    pub language: String,
    pub parts: Vec<Part>,
}

impl Original {
    pub fn plain(language: &str, text: &str) -> Self {
        Self { language: language.into(), parts: vec![Part::Text(text.into())] }
    }

    pub fn is_blank(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Text(text) if text.trim().is_empty()))
    }

    /// The content of its `<seg>` in TMX.
    pub fn markup(&self) -> String {
        String::from_iter(self.parts.iter().map(|part| match part {
            Part::Text(text) => escaped(text),
            Part::Code(code) => code.markup.as_str().into(),
        }))
    }
}

/// A source and its translation. The default stands in the place of a line or row that gives no pair.
#[derive(Clone, Debug, Default)]
pub struct SegmentPair {
    /// Empty where the file has none.
    pub id: String,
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
        Self { id, texts: [source, target], placeholders: [in_source, in_target], originals: Some(originals) }
    }

    pub fn into_sentences(self, words: &Words) -> Pair<'static> {
        let ([source, target], [in_source, in_target]) = (self.texts, self.placeholders);
        [(source, in_source), (target, in_target)]
            .map(|(text, placeholders)| Sentence { placeholders, ..Sentence::new(text, words.clone()) })
    }
}
