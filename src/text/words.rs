//! Where the words of a sentence are.

use std::ops::Range;
use std::sync::LazyLock;

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::spelling::{is_hyphen, is_invisible, is_lexical};
use crate::error::{Error, Result};

/// Bytes `start..end` of a sentence.
#[repr(C)]
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable, serde::Serialize, serde::Deserialize,
)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Words {
    /// The text is tokenised: words are what lies between ASCII spaces, tabs and line breaks.
    #[default]
    Spaces,
    /// The text is raw: words are found by Unicode's rules, and each punctuation mark is a word of its own.
    Raw,
    /// The caller's spans, in order and without overlap.
    Given(Vec<Span>),
}

impl Words {
    pub fn spans(&self, text: &str) -> Result<Vec<Span>> {
        match self {
            Self::Spaces => Ok(split_at_spaces(text).collect()),
            Self::Raw => Ok(find_words(text)),
            Self::Given(spans) => {
                let mut reached = 0;
                for (index, &Span { start, end }) in spans.iter().enumerate() {
                    if start < reached || text.get(start as usize..end as usize).is_none() {
                        let fault = "is out of order, outside the text or inside a character";
                        return Err(Error::input(format!("word {index} (bytes {start}..{end}) {fault}")));
                    }
                    reached = end;
                }
                Ok(spans.clone())
            }
        }
    }
}

pub fn split_at_spaces(text: &str) -> impl Iterator<Item = Span> {
    let mut next = 0;
    text.as_bytes().split(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).filter_map(move |word| {
        let start = next;
        next += word.len() + 1;
        (!word.is_empty()).then(|| Span::new(start, start + word.len()))
    })
}

static SEGMENTER: LazyLock<WordSegmenterBorrowed> = LazyLock::new(|| WordSegmenter::new_auto(Default::default()));

fn find_words(text: &str) -> Vec<Span> {
    let mut words = Vec::new();
    for chunk in split_at_spaces(text) {
        if chunk.of(text).bytes().all(|byte| byte.is_ascii_alphabetic()) {
            words.push(chunk);
            continue;
        }
        let mut start = chunk.start as usize;
        for end in SEGMENTER.segment_str(chunk.of(text)).skip(1).map(|offset| chunk.start as usize + offset) {
            let word = Span::new(std::mem::replace(&mut start, end), end);
            if !word.of(text).chars().all(|letter| letter.is_whitespace() || is_invisible(letter)) {
                let cut = word.start as usize + elided_length(word.of(text));
                let parts = [Span::new(word.start as usize, cut), Span::new(cut, end)];
                words.extend(parts.into_iter().filter(|part| !part.is_empty()));
            }
        }
    }
    words
}

/// The runs of `words` that are written as one, with hyphens between their pieces.
pub fn hyphenated_words(text: &str, words: &[Span]) -> Vec<Range<usize>> {
    let is_piece = |word: Span| word.of(text).starts_with(char::is_alphanumeric);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (first, &[before, hyphen, after]) in words.array_windows().enumerate() {
        let is_tight = before.end == hyphen.start && hyphen.end == after.start;
        if is_tight && is_hyphen(hyphen.of(text)) && is_piece(before) && is_piece(after) {
            match runs.last_mut() {
                Some(run) if run.end == first + 1 => run.end += 2,
                _ => runs.push(first..first + 3),
            }
        }
    }
    runs
}

/// What a lexicon could list of raw text. A hyphenated word is there whole and in its pieces, since either may be what
/// another language has a word for.
pub fn lexical_words(text: &str) -> Vec<Span> {
    let mut words = find_words(text);
    let whole = |run: Range<usize>| Span { start: words[run.start].start, end: words[run.end - 1].end };
    let wholes = Vec::from_iter(hyphenated_words(text, &words).into_iter().map(whole));
    words.extend(wholes);
    words.retain(|word| is_lexical(word.of(text)));
    words
}

/// The length of the `l'` in `l'objet`, which Unicode's rules leave attached, or zero. English endings such as `'s` and
/// `'ll` start with a consonant, and so stay with their word.
fn elided_length(word: &str) -> usize {
    const LONGEST_ELIDED: usize = "puisqu".len();
    let Some((before, after)) = word.split_once(['\'', '’']) else { return 0 };
    let first = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(after.chars()).next();
    let opens = first.is_some_and(|letter| "aeiouyhœæ".chars().any(|vowel| letter.to_lowercase().eq([vowel])));
    if opens && before.len() <= LONGEST_ELIDED { word.len() - after.len() } else { 0 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn elided_words_stand_alone_and_contractions_stay_whole() {
        let text = "L’e\u{301}cole qu'il n'a pas aujourd'hui, isn't it?";
        let words: Vec<&str> = super::find_words(text).iter().map(|word| word.of(text)).collect();
        assert_eq!(words.join("|"), "L’|e\u{301}cole|qu'|il|n'|a|pas|aujourd'hui|,|isn't|it|?");
    }
}
