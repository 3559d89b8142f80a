//! How a word is printed, and what counts as a word.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

pub(super) fn category(letter: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(letter)
}

/// Control and format characters, except the two joiners, which are part of Persian and Indic spelling.
pub(super) fn is_invisible(letter: char) -> bool {
    matches!(category(letter), GeneralCategory::Control | GeneralCategory::Format)
        && !matches!(letter, '\u{200c}' | '\u{200d}')
}

/// The text as it is printed: composed, without soft hyphens and the like.
pub fn spelling(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let visible = text.chars().filter(|&letter| !is_invisible(letter));
    Cow::Owned(ComposingNormalizerBorrowed::new_nfc().normalize_iter(visible).collect())
}

/// Whether a word can stand in a lexicon: punctuation, symbols and bare numbers cannot.
pub fn is_lexical(word: &str) -> bool {
    word.chars().any(|letter| letter.is_ascii_alphabetic() || GeneralCategoryGroup::Letter.contains(category(letter)))
}

/// Whether a word is only marks that are not read aloud.
pub fn is_punctuation(word: &str) -> bool {
    word.chars()
        .all(|letter| GeneralCategoryGroup::Punctuation.contains(category(letter)) && !"%％‰&§#@".contains(letter))
}

pub fn is_hyphen(word: &str) -> bool {
    matches!(word, "-" | "‐" | "‑")
}

/// Takes off the punctuation that clings to a word of untokenised text.
pub fn without_edge_punctuation(word: &str) -> &str {
    let trimmed = word.trim_matches(|letter| GeneralCategoryGroup::Punctuation.contains(category(letter)));
    if trimmed.is_empty() { word } else { trimmed }
}

/// One minus the edit distance over the longer length. Only the start of an overlong word counts.
pub fn likeness(one: &str, other: &str) -> f32 {
    const MOST_BYTES: usize = 200;
    let [one, other] = [one, other].map(|word| &word[..word.floor_char_boundary(MOST_BYTES)]);
    strsim::normalized_levenshtein(one, other) as f32
}
