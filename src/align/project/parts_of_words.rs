//! Cuts words where a span has its border inside one, or where a compound translates both a span and what is beside it.

use std::sync::LazyLock;

use regex::Regex;

use super::{Projection, SURE_LINK};
use crate::align::{Alignment, PieceLink};
use crate::text::grammar::is_unspaced;
use crate::text::{Link, Span, is_lexical};

/// A shorter piece of an alphabetic word is an ending, not a part of a compound.
const SHORTEST_PART: usize = 4;

fn cut(words: &[Span], cuts: &[u32]) -> Vec<Span> {
    let mut parts = Vec::new();
    for word in words {
        let inner = cuts[cuts.partition_point(|&cut| cut <= word.start)..].iter().take_while(|&&cut| cut < word.end);
        let borders = Vec::from_iter([&word.start].into_iter().chain(inner).chain([&word.end]));
        parts.extend(borders.windows(2).map(|pair| Span { start: *pair[0], end: *pair[1] }));
    }
    parts
}

fn holder(words: &[Span], offset: u32) -> usize {
    words.partition_point(|word| word.end <= offset)
}

/// Between two subwords of one word whose partners lie on different sides of a border.
fn target_cuts(alignment: &Alignment, texts: [&str; 2], borders: &[u32]) -> Vec<u32> {
    let has_meaning = |piece: &&PieceLink| {
        texts[0].get(piece.spans[0].start as usize..piece.spans[0].end as usize).is_some_and(is_lexical)
    };
    let mut pieces =
        Vec::from_iter(alignment.pieces.iter().filter(has_meaning).filter(|piece| piece.score > SURE_LINK));
    pieces.sort_by(|a, b| a.spans[1].start.cmp(&b.spans[1].start).then(b.score.total_cmp(&a.score)));
    pieces.dedup_by_key(|piece| piece.spans[1].start);
    let region = |piece: &PieceLink| borders.partition_point(|&border| border < piece.spans[0].end);
    let cut_between = |&[before, after]: &[&PieceLink; 2]| {
        // Subwords between the two go with the first if they are a short ending, or hint at its side.
        let is_hint =
            |piece: &&PieceLink| piece.spans[1].end <= after.spans[1].start && region(piece) == region(before);
        let hinted =
            alignment.pieces.iter().filter(is_hint).map(|piece| piece.spans[1].end).fold(before.spans[1].end, u32::max);
        let offset = if after.spans[1].start.saturating_sub(hinted) < SHORTEST_PART as u32 {
            after.spans[1].start
        } else {
            hinted
        };
        let word = *alignment.words[1].get(holder(&alignment.words[1], before.spans[1].start))?;
        let parts =
            [texts[1].get(word.start as usize..offset as usize)?, texts[1].get(offset as usize..word.end as usize)?];
        let is_part = |part: &&str| {
            part.starts_with(|letter| is_unspaced(letter) && letter != 'ー') || part.chars().count() >= SHORTEST_PART
        };
        (after.spans[1].start < word.end && region(before) != region(after) && parts.iter().all(is_part))
            .then_some(offset)
    };
    pieces.array_windows().filter_map(cut_between).collect()
}

/// Where two words of the translation have grown together, as when a list loses its tags. A name such as `OmegaT` or
/// `JavaScript` is in the source too.
fn seams([source, target]: [&str; 2]) -> impl Iterator<Item = u32> {
    static SEAM: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\p{Ll}{2}\.?)\p{Lu}").expect("a valid pattern"));
    let seams = SEAM.captures_iter(target).filter(move |found| !source.contains(&found[0]));
    seams.filter_map(|found| Some(found.get(1)?.end() as u32))
}

pub fn split<'a>(alignment: &Alignment, texts: [&'a str; 2], spans: &[Span]) -> Projection<'a> {
    let mut borders =
        Vec::from_iter(spans.iter().filter(|span| !span.is_empty()).flat_map(|span| [span.start, span.end]));
    borders.sort_unstable();
    borders.dedup();
    // A source word is cut only where its subwords are.
    let is_between_pieces =
        |border: &u32| alignment.pieces.iter().any(|piece| [piece.spans[0].start, piece.spans[0].end].contains(border));
    let mut cuts =
        [borders.iter().copied().filter(is_between_pieces).collect(), target_cuts(alignment, texts, &borders)];
    cuts[1].extend(seams(texts));
    cuts[1].sort_unstable();
    cuts[1].dedup();
    let words = [0, 1].map(|side| cut(&alignment.words[side], &cuts[side]));
    let mut links = Vec::new();
    for link in &alignment.links {
        let wholes = [0, 1].map(|side| alignment.words[side][link.end(side)]);
        let parts = [0, 1].map(|side| holder(&words[side], wholes[side].start));
        if (0..2).all(|side| words[side].get(parts[side]) == Some(&wholes[side])) {
            links.push(Link::new(parts[0], parts[1], link.score));
            continue;
        }
        let is_inside = |piece: &&PieceLink| {
            (0..2).all(|side| (wholes[side].start..wholes[side].end).contains(&(piece.spans[side].end - 1)))
        };
        for piece in
            alignment.pieces.iter().filter(is_inside).filter(|piece| piece.score > SURE_LINK.min(link.score / 2.0))
        {
            let [source, target] = [0, 1].map(|side| holder(&words[side], piece.spans[side].end - 1));
            links.push(Link::new(source, target, piece.score));
        }
    }
    let hint = |piece: &PieceLink| {
        let [source, target] = [0, 1].map(|side| holder(&words[side], piece.spans[side].end - 1));
        Link::new(source, target, piece.score)
    };
    let hints = alignment.pieces.iter().map(hint).collect();
    Projection { texts, words, links, hints }
}
