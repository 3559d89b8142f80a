//! Settles between a word and its pieces. Each sentence pair joins pieces by its own links, so `history` may be linked
//! to `lịch sử` in most pairs and to `sử` in a few, and `Haus` mostly to `house` but once to `the house`.

use std::cmp::Reverse;

use super::words::Words;
use crate::align::MOST_PIECES;
use crate::counts::{CountedPair, Counts, Word};
use crate::error::Result;
use crate::job::{Pool, Stop};
use crate::storage::{Array, Memory};
use crate::text::{self, Span, is_lexical};

/// The words that one is split into where no links join them. It is not a piece of itself.
pub fn pieces_of(word: Word) -> Vec<Span> {
    let folded = word.folded();
    if folded.bytes().all(|byte| byte.is_ascii_alphanumeric()) || !word.can_be_listed() {
        return Vec::new();
    }
    let mut pieces = text::Words::Raw.spans(folded).unwrap_or_default();
    pieces.retain(|piece| is_lexical(piece.of(folded)));
    pieces.retain(|piece| piece.of(folded) != folded);
    pieces
}

/// The known words that a word's shorter runs of pieces make.
pub fn parts_of<'a>(word: Word, words: &'a Words) -> Vec<Word<'a>> {
    let pieces = pieces_of(word);
    let runs = (1..=pieces.len().min(MOST_PIECES)).flat_map(|length| pieces.windows(length));
    let text_of = |run: &[Span]| Span { start: run[0].start, end: run[run.len() - 1].end }.of(word.folded());
    runs.filter_map(|run| words.find(text_of(run))).filter(|part| part.id != word.id).collect()
}

/// Where a word and a part of it are linked to the same partner, the one with more links takes the other's too.
pub fn settle(words: &mut [Words; 2], counts: Counts, pool: &Pool, memory: &Memory, stop: &Stop) -> Result<Counts> {
    let pairs = counts.pairs();
    // Of equally many links the whole wins, unless a single pair is all that joins it across spaces. Ids take no part, as
    // they follow the order of the text.
    let strength = |place: usize| {
        let [source, target] = [0, 1].map(|side| words[side].vocabulary.word(pairs[place].words[side]).folded());
        let linked = pairs[place].counts.linked;
        let doubtful_spaces = if linked > 1 { 0 } else { source.matches(' ').count() + target.matches(' ').count() };
        (linked, Reverse(doubtful_spaces), source.len() + target.len(), source, target)
    };
    let mut heirs = Array::collect(0..pairs.len(), memory)?;
    for (side, words) in words.iter().enumerate() {
        let mut parts = text::Ragged::new(memory);
        for word in words.vocabulary.words() {
            stop.check()?;
            let known = if words.in_bitext(word.id) > 0 { parts_of(word, words) } else { Vec::new() };
            parts.push(&Vec::from_iter(known.iter().map(|part| part.id)))?;
        }
        for (whole, pair) in pairs.iter().enumerate() {
            for &part in parts.get(pair.words[side] as usize) {
                let mut rival = pair.words;
                rival[side] = part;
                let Some(rival) = counts.place_of(rival) else { continue };
                let (weaker, stronger) =
                    if strength(rival) < strength(whole) { (rival, whole) } else { (whole, rival) };
                if strength(heirs[weaker]) < strength(stronger) {
                    heirs[weaker] = stronger;
                }
            }
        }
    }
    let mut settled = Array::collect(pairs.iter().map(|pair| pair.words), memory)?;
    for (place, pair) in pairs.iter().enumerate() {
        let mut heir = place;
        while heirs[heir] != heir {
            heir = heirs[heir];
        }
        settled[place] = pairs[heir].words;
        for (side, words) in words.iter_mut().enumerate() {
            words.move_occurrences(pair.counts.linked, pair.words[side], settled[place][side]);
        }
    }
    Ok(counts.rewritten(|place, pair| CountedPair { words: settled[place], ..*pair }, pool))
}
