//! Joins the pieces that a pair's links show to be one word: `rendez-vous`, `lịch sử`, `สนามบิน`.

use std::ops::Range;

use super::Alignment;
use crate::text::{Link, Span, hyphenated_words, is_lexical};

/// A word that only leans on its neighbour's link, as articles do, scores less.
const FIRM_SCORE: f32 = 0.3;
/// A longer run is a phrase.
pub const MOST_PIECES: usize = 5;

/// Each word's best firm link, as the index of its partner.
fn partners(alignment: &Alignment, side: usize) -> Vec<Option<usize>> {
    let mut best: Vec<Option<&Link>> = vec![None; alignment.words[side].len()];
    for link in alignment.links.iter().filter(|link| link.score >= FIRM_SCORE) {
        let held = &mut best[link.end(side)];
        if held.is_none_or(|held| link.score > held.score) {
            *held = Some(link);
        }
    }
    best.into_iter().map(|link| Some(link?.end(1 - side))).collect()
}

/// A hyphen parts two pieces only where they translate to different written words, as in `avez-vous`.
fn hyphenated_runs(alignment: &Alignment, hyphenated: &[Vec<Range<usize>>; 2], side: usize) -> Vec<Range<usize>> {
    let partners = partners(alignment, side);
    let written_word = |piece: usize| {
        let words = &hyphenated[1 - side];
        let around = words.get(words.partition_point(|word| word.end <= piece));
        around.map_or(piece, |word| word.start.min(piece))
    };
    let mut runs = Vec::new();
    for word in &hyphenated[side] {
        let (mut start, mut translation) = (word.start, None);
        for piece in word.clone().step_by(2) {
            let Some(own) = partners[piece].map(written_word) else { continue };
            if translation.is_some_and(|so_far| so_far != own) {
                runs.push(start..piece - 1);
                start = piece;
            }
            translation = Some(own);
        }
        runs.push(start..word.end);
    }
    runs
}

/// Neighbouring words that have the same partner.
fn runs_with_one_partner(alignment: &Alignment, text: &str, side: usize) -> Vec<Range<usize>> {
    let (words, partners) = (&alignment.words[side], partners(alignment, side));
    let continues = |&before: &usize, &after: &usize| {
        let gap = Span { start: words[before].end, end: words[after].start }.of(text);
        partners[before].is_some()
            && partners[before] == partners[after]
            && matches!(gap, "" | " " | "\u{a0}" | "\u{200b}")
            && is_lexical(words[before].of(text))
            && is_lexical(words[after].of(text))
    };
    let places = Vec::from_iter(0..words.len());
    places.chunk_by(continues).filter(|run| run.len() <= MOST_PIECES).map(|run| run[0]..run[0] + run.len()).collect()
}

/// Makes one word of each run. Its link to a partner has the scores of its pieces' links.
fn join(alignment: &mut Alignment, runs: [Vec<Range<usize>>; 2]) {
    if runs.iter().flatten().all(|run| run.len() == 1) {
        return;
    }
    let mut owners = [Vec::new(), Vec::new()];
    for (side, runs) in runs.into_iter().enumerate() {
        let pieces = std::mem::take(&mut alignment.words[side]);
        let (mut runs, mut place) = (runs.into_iter().peekable(), 0);
        while place < pieces.len() {
            let run = runs.next_if(|run| run.start == place).unwrap_or(place..place + 1);
            owners[side].resize(run.end, alignment.words[side].len());
            alignment.words[side].push(Span { start: pieces[run.start].start, end: pieces[run.end - 1].end });
            place = run.end;
        }
    }
    let links = &mut alignment.links;
    links.iter_mut().for_each(|link| *link = Link::new(owners[0][link.end(0)], owners[1][link.end(1)], link.score));
    links.sort_by_key(Link::cell);
    let merged = |same: &[Link]| Link { score: same.iter().map(|link| link.score).sum::<f32>().min(1.0), ..same[0] };
    *links = links.chunk_by(|a, b| a.cell() == b.cell()).map(merged).collect();
}

/// For raw text. The result depends on this pair alone, so the same words may be joined here and not elsewhere.
pub fn join_whole_words(alignment: &mut Alignment, texts: [&str; 2]) {
    let hyphenated = [0, 1].map(|side| hyphenated_words(texts[side], &alignment.words[side]));
    join(alignment, [0, 1].map(|side| hyphenated_runs(alignment, &hyphenated, side)));
    join(alignment, [0, 1].map(|side| runs_with_one_partner(alignment, texts[side], side)));
}
