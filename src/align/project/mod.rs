//! Carries spans of a source sentence, such as inline tags, placeholders and names, over to its translation.
//!
//! Spans are placed from the outside in. One whose text stands in the translation goes there. Any other takes the run of
//! target words that holds the most of its own link weight and the least of other words'. It stays inside the span that
//! contains it and clear of its siblings, so the result nests as the input did, and a span that finds no word becomes an
//! empty one rather than being lost.

mod clauses;
mod edges;
mod gaps;
mod parts_of_words;
mod runs;

use std::cmp::Reverse;
use std::ops::Range;

use super::Alignment;
use crate::error::{Error, Result};
use crate::text::{Link, Span, is_lexical};

/// The most spans of one sentence.
pub const MAX_SPANS: usize = 4096;
/// A weaker link only attaches a function word.
const SURE_LINK: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    pub span: Span,
    /// From 0 to 1. Zero says that a span with words has found none.
    pub confidence: f32,
}

/// A pair whose words are cut wherever a span may have a border.
struct Projection<'a> {
    texts: [&'a str; 2],
    words: [Vec<Span>; 2],
    links: Vec<Link>,
    /// Links between subwords that were too weak to keep. They decide where the others say nothing.
    hints: Vec<Link>,
}

/// The part of the target that a span's container has, and what its siblings have taken of it.
struct Room {
    /// The container in the source, and its place.
    bounds: [Span; 2],
    taken: Vec<Span>,
}

impl Room {
    fn has(&self, span: Span) -> bool {
        let is_clear = |other: &Span| span.end <= other.start || other.end <= span.start;
        self.bounds[1].start <= span.start && span.end <= self.bounds[1].end && self.taken.iter().all(is_clear)
    }
}

/// Each span's innermost container. Of equal spans the earlier contains the later, and an empty span at a border is
/// outside. Of two spans that cross, neither contains the other.
fn parents(spans: &[Span]) -> Vec<Option<usize>> {
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by_key(|&index| (spans[index].start, !spans[index].is_empty(), Reverse(spans[index].end)));
    let (mut parents, mut open) = (vec![None; spans.len()], Vec::<usize>::new());
    for index in order {
        while open
            .pop_if(|outer| spans[*outer].end < spans[index].end || spans[*outer].end <= spans[index].start)
            .is_some()
        {}
        parents[index] = open.last().copied();
        open.push(index);
    }
    parents
}

/// The spans that lie directly in each span, and last those that lie in none.
pub(crate) fn children(spans: &[Span]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); spans.len() + 1];
    for (span, parent) in parents(spans).into_iter().enumerate() {
        children[parent.unwrap_or(spans.len())].push(span);
    }
    children
}

impl Alignment {
    /// The place in the target of each span of the source, in the same order.
    pub fn project(&self, texts: [&str; 2], spans: &[Span]) -> Result<Vec<Projected>> {
        if spans.len() > MAX_SPANS {
            return Err(Error::limit(format!("more than {MAX_SPANS} spans")));
        }
        if let Some(index) = spans.iter().position(|span| span.start > span.end) {
            return Err(Error::input(format!("span {index} ends before it starts")));
        }
        let children = children(spans);
        let within = |span: &Span| {
            Span::new(
                texts[0].floor_char_boundary(span.start as usize),
                texts[0].floor_char_boundary(span.end as usize),
            )
        };
        let spans = Vec::from_iter(spans.iter().map(within));
        let projection = parts_of_words::split(self, texts, &spans);
        let mut found = vec![Projected { span: Span::new(0, 0), confidence: 0.0 }; spans.len()];
        let mut pending = vec![(spans.len(), texts.map(|text| Span::new(0, text.len())))];
        while let Some((parent, bounds)) = pending.pop() {
            let siblings = Vec::from_iter(children[parent].iter().map(|&child| spans[child]));
            for (&child, place) in children[parent].iter().zip(projection.place_siblings(&siblings, bounds)) {
                found[child] = place;
                pending.push((child, [spans[child], place.span]));
            }
        }
        Ok(found)
    }
}

impl Projection<'_> {
    /// The words that a span touches. An empty span touches none, and lies before the range's start.
    fn touched(&self, side: usize, span: Span) -> Range<usize> {
        let words = &self.words[side];
        let first = words.partition_point(|word| word.end <= span.start);
        first..if span.is_empty() { first } else { words.partition_point(|word| word.start < span.end).max(first) }
    }

    fn word(&self, side: usize, index: usize) -> &str {
        self.words[side][index].of(self.texts[side])
    }

    /// How many sure links come to these target words from lexical source words other than `own`.
    fn foreign_links(&self, own: &Range<usize>, targets: Range<usize>) -> usize {
        let is_foreign = |link: &&Link| {
            link.score > SURE_LINK
                && !own.contains(&link.end(0))
                && targets.contains(&link.end(1))
                && is_lexical(self.word(0, link.end(0)))
        };
        self.links.iter().filter(is_foreign).count()
    }

    /// The spans with the most evidence choose first, and those that get no word go last.
    fn place_siblings(&self, siblings: &[Span], bounds: [Span; 2]) -> Vec<Projected> {
        let mut room = Room { bounds, taken: Vec::new() };
        let evidence = |span: Span| self.place_on_words(span, &room).map_or(0.0, |(_, evidence)| evidence);
        let mut order = Vec::from_iter(siblings.iter().enumerate().map(|(index, &span)| (evidence(span), index)));
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut places = vec![None; siblings.len()];
        for (_, index) in order {
            places[index] = self.place_on_words(siblings[index], &room).map(|(place, _)| place);
            room.taken.extend(places[index].map(|place: Projected| place.span));
        }
        // Links cannot tell two spans of the same text apart, so those keep their order.
        let mut twins = Vec::from_iter((0..siblings.len()).filter(|&index| places[index].is_some()));
        twins.sort_by_key(|&index| (siblings[index].of(self.texts[0]), siblings[index].start));
        for same in twins.chunk_by(|&a, &b| siblings[a].of(self.texts[0]) == siblings[b].of(self.texts[0])) {
            let mut sorted = Vec::from_iter(same.iter().map(|&index| places[index]));
            sorted.sort_by_key(|place| place.map(|place| place.span.start));
            same.iter().zip(sorted).for_each(|(&index, place)| places[index] = place);
        }
        let mut used_gaps = Vec::new();
        let mut placed = Vec::new();
        // Codes that touch stay together.
        let is_code = |span: Span| self.touched(0, span).is_empty();
        for run in siblings.chunk_by(|&a, &b| a.end == b.start && is_code(a) && is_code(b)) {
            let span = Span { start: run[0].start, end: run[run.len() - 1].end };
            let place = places[placed.len()].unwrap_or_else(|| {
                let place = self.place_in_gap(span, &room, &used_gaps);
                used_gaps.push((span, place.span.start));
                place
            });
            placed.extend(run.iter().map(|_| place));
        }
        placed
    }
}
