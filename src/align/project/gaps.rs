//! The place of a code that stands alone, or of a span that found no words.
//!
//! It goes where the fewest links cross it, and where the translation looks as the source does around it. Often the
//! translation still shows where a code was: by two spaces, or by two words without one.

use super::{Projected, Projection, Room};
use crate::text::{Span, is_punctuation};

/// In the weight of links that cross.
const SAME_MARK: f32 = 1.0;
const SAME_SPACING: f32 = 0.3;
const TRACE: f32 = 4.0;
const AT_EDGE: f32 = 3.0;
const BESIDE_PARTNER: f32 = 0.5;

/// What stands on one side of a place: whether a space does, and the nearest other character.
#[derive(Clone, Copy, PartialEq)]
struct Neighbour {
    is_spaced: bool,
    letter: Option<char>,
}

fn neighbours(text: &str, span: Span) -> [Neighbour; 2] {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    [
        Neighbour { is_spaced: before.ends_with(char::is_whitespace), letter: before.trim_end().chars().next_back() },
        Neighbour { is_spaced: after.starts_with(char::is_whitespace), letter: after.trim_start().chars().next() },
    ]
}

impl Neighbour {
    fn mark(self) -> Option<char> {
        self.letter.filter(|letter| !letter.is_alphanumeric())
    }
}

/// Whether no translator would have written this without a code between.
fn is_trace([before, after]: [Neighbour; 2]) -> bool {
    let is = |neighbour: Neighbour, test: fn(char) -> bool| neighbour.letter.is_some_and(test);
    match (before.is_spaced, after.is_spaced) {
        (true, true) => true,
        (true, false) => after.letter.is_none_or(|letter| ".,)-".contains(letter)),
        (false, true) => before.letter.is_none_or(|letter| letter == '('),
        (false, false) => {
            is(before, |letter| letter.is_lowercase() || ".:!?".contains(letter)) && is(after, char::is_uppercase)
                || is(before, |letter| "(\"„“[".contains(letter)) && is(after, |letter| ")\"“”]".contains(letter))
        }
    }
}

impl Projection<'_> {
    /// The borders of words and of spaces, and the places inside a word where a capital starts another.
    fn gaps(&self, room: &Room) -> Vec<u32> {
        let (bounds, text) = (room.bounds[1], self.texts[1]);
        let letters = Vec::from_iter(bounds.of(text).char_indices());
        let is_gap = |&&[(_, before), (_, after)]: &&[(usize, char); 2]| {
            before.is_whitespace() && after.is_whitespace()
                || (before.is_lowercase() || is_punctuation(before.encode_utf8(&mut [0; 4]))) && after.is_uppercase()
        };
        let inner = letters.array_windows().filter(is_gap).map(|[_, (offset, _)]| bounds.start + *offset as u32);
        let borders = self.words[1].iter().chain(&room.taken).chain([&bounds]).flat_map(|span| [span.start, span.end]);
        let mut gaps = Vec::from_iter(borders.chain(inner).filter(|&gap| room.has(Span { start: gap, end: gap })));
        gaps.sort_unstable();
        gaps.dedup();
        gaps
    }

    /// `earlier` has the siblings that are in gaps already.
    pub(super) fn place_in_gap(&self, span: Span, room: &Room, earlier: &[(Span, u32)]) -> Projected {
        let ([source, target], [sources, targets]) = (self.texts, &self.words);
        let (own, outer, wanted) = (self.touched(0, span), self.touched(0, room.bounds[0]), neighbours(source, span));
        // For each target word: the weight of the links that would cross a gap before it, and of its links to the two neighbours.
        let (mut crossing, mut partners) = (vec![0.0; targets.len() + 1], vec![[0f32; 2]; targets.len() + 1]);
        let mut changes = vec![0.0; targets.len() + 1];
        for link in self.links.iter().filter(|link| !own.contains(&link.end(0))) {
            let precedes = link.end(0) < own.start;
            let distance = if precedes { own.start - link.end(0) } else { link.end(0) + 1 - own.end };
            // Word order differs, so far words say less.
            let weight = link.score / (distance as f32).sqrt();
            changes[0] += if precedes { weight } else { 0.0 };
            changes[link.end(1) + 1] += if precedes { -weight } else { weight };
            if distance == 1 {
                partners[link.end(1) + usize::from(precedes)][usize::from(!precedes)] = link.score;
            }
        }
        crossing.iter_mut().zip(changes).fold(0.0, |sum, (crossing, change)| {
            *crossing = sum + change;
            *crossing
        });
        let is_code = own.is_empty();
        let score = |gap: u32| {
            let (next, found) =
                (targets.partition_point(|word| word.start < gap), neighbours(target, Span { start: gap, end: gap }));
            let likeness = |side: usize| {
                let has_same_mark = wanted[side].mark().is_some() && wanted[side].mark() == found[side].mark()
                    || wanted[side].letter.is_none() && found[side].letter.is_none();
                let has_other_mark = wanted[side].mark().is_some() != found[side].mark().is_some();
                SAME_MARK * (f32::from(has_same_mark) - 0.3 * f32::from(has_other_mark))
                    + SAME_SPACING * f32::from(wanted[side].is_spaced == found[side].is_spaced)
                    + BESIDE_PARTNER * partners[next][side]
            };
            let is_in_word = next > 0 && gap < targets[next - 1].end;
            let trace = if is_code && is_trace(found) { TRACE } else { -TRACE * f32::from(is_in_word) };
            // Codes keep apart, and mostly in order.
            let is_shared = earlier.iter().any(|&(_, place)| place == gap);
            let company =
                -TRACE * f32::from(is_shared) - 0.5 * f32::from(earlier.last().is_some_and(|&(_, place)| gap < place));
            // What opens or closes the whole does so in any word order.
            let is_at_edge = own.end == outer.start && gap == room.bounds[1].start
                || own.start == outer.end && gap == room.bounds[1].end;
            let drift = (gap as f32 / (target.len() + 1) as f32 - span.start as f32 / (source.len() + 1) as f32).abs();
            likeness(0) + likeness(1) + trace + company + AT_EDGE * f32::from(is_at_edge && !sources.is_empty())
                - crossing[next]
                - drift
        };
        let scores = Vec::from_iter(self.gaps(room).into_iter().map(|gap| (gap, score(gap))));
        let (gap, best) =
            scores.iter().copied().min_by(|a, b| b.1.total_cmp(&a.1)).unwrap_or((room.bounds[1].start, 0.0));
        // A space to one side or the other is no doubt about the place.
        let is_elsewhere =
            |other: u32| !Span { start: gap.min(other), end: gap.max(other) }.of(target).trim().is_empty();
        let rivals: f32 = scores
            .iter()
            .filter(|(other, _)| is_elsewhere(*other))
            .map(|(_, score)| (2.0 * (score - best)).exp())
            .sum();
        Projected { span: Span { start: gap, end: gap }, confidence: if is_code { 1.0 / (1.0 + rivals) } else { 0.0 } }
    }
}
