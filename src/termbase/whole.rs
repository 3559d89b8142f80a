//! The words of terms: what is hyphenated, or written in katakana without a break, is one.

use crate::align::Alignment;
use crate::text::grammar::is_katakana;
use crate::text::{Link, Span, hyphenated_words};

/// The whole words, and the one that each piece has gone into.
fn joined(text: &str, pieces: &[Span]) -> (Vec<Span>, Vec<u32>) {
    let mut goes_on = vec![false; pieces.len()];
    for run in hyphenated_words(text, pieces) {
        goes_on[run.start + 1..run.end].fill(true);
    }
    let (mut words, mut owners) = (Vec::<Span>::new(), Vec::new());
    for (&piece, goes_on) in pieces.iter().zip(goes_on) {
        let is_one_loan = |word: Span| {
            word.end == piece.start && word.of(text).ends_with(is_katakana) && piece.of(text).starts_with(is_katakana)
        };
        match words.last_mut() {
            Some(word) if goes_on || is_one_loan(*word) => word.end = piece.end,
            _ => words.push(piece),
        }
        owners.push(words.len() as u32 - 1);
    }
    (words, owners)
}

pub fn words_of(text: &str, pieces: &[Span]) -> Vec<Span> {
    joined(text, pieces).0
}

pub fn with_whole_words(alignment: Alignment, texts: [&str; 2]) -> Alignment {
    let [(sources, of_source), (targets, of_target)] = [0, 1].map(|side| joined(texts[side], &alignment.words[side]));
    let moved = |link: &Link| Link { source: of_source[link.end(0)], target: of_target[link.end(1)], ..*link };
    let mut links = Vec::from_iter(alignment.links.iter().map(moved));
    links.sort_by(|a, b| a.cell().cmp(&b.cell()).then(b.score.total_cmp(&a.score)));
    links.dedup_by_key(|link| link.cell());
    Alignment { words: [sources, targets], links, ..Alignment::default() }
}
