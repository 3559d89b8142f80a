//! Sentences, words, spans and links.

mod folding;
pub mod grammar;
pub mod language;
pub mod paragraphs;
mod ragged;
pub mod running;
mod sentences;
mod spelling;
mod words;

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
pub use folding::{ambiguous_capitals, fold, lower_case, lower_case_in};
pub use ragged::Ragged;
pub use sentences::{Sentences, Texts, row_chunks};
use serde::{Deserialize, Serialize};
pub use spelling::{is_hyphen, is_lexical, is_punctuation, likeness, spelling, without_edge_punctuation};
pub use words::{Span, Words, hyphenated_words, lexical_words, split_at_spaces};

use crate::storage::{Key, Keyed};

/// The longest line or sentence, in bytes.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// Says that a source word (or subword) translates a target one. Indices start at zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Link {
    pub source: u32,
    pub target: u32,
    pub score: f32,
}

impl Link {
    pub fn new(source: usize, target: usize, score: f32) -> Self {
        Self { source: source as u32, target: target as u32, score }
    }

    /// The source's index for side 0, the target's for side 1.
    pub fn end(&self, side: usize) -> usize {
        [self.source, self.target][side] as usize
    }

    pub fn cell(&self) -> (u32, u32) {
        (self.source, self.target)
    }
}

/// A subword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub id: u32,
    /// Where its last byte is in the sentence, which tells the word that it belongs to.
    pub anchor: u32,
}

/// One side of a sentence pair.
#[derive(Clone, Debug)]
pub struct Sentence<'a> {
    pub text: Cow<'a, str>,
    pub words: Words,
    /// In order. Only examples show them.
    pub placeholders: Vec<Placeholder>,
    /// What examples call it. It may be empty.
    pub id: String,
}

/// Where placeholders were taken out of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder {
    /// The space that is left in their place. At either end of the sentence it is empty.
    pub gap: Span,
    /// With the spaces around them.
    pub written: String,
}

impl<'a> Sentence<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, words: Words) -> Self {
        Self { text: text.into(), words, placeholders: Vec::new(), id: String::new() }
    }
}

impl Keyed for Sentence<'_> {
    fn add_to(&self, key: Key) -> Key {
        match &self.words {
            Words::Spaces => key.and("spaces"),
            Words::Raw => key.and("raw"),
            Words::Given(spans) => key.and_values(spans),
        }
        .and(&*self.text)
    }
}

/// Source and target.
pub type Pair<'a> = [Sentence<'a>; 2];

pub fn texts<'p>([source, target]: &'p Pair) -> [&'p str; 2] {
    [&source.text, &target.text]
}

pub fn pair_bytes([source, target]: &Pair) -> usize {
    source.text.len() + target.text.len()
}

/// Such as "1 line" or "2 entries".
pub fn counted(count: usize, thing: &str) -> String {
    match (count, thing.strip_suffix('y')) {
        (1, _) => format!("1 {thing}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {thing}s"),
    }
}
