//! The place of a span that has words.

use std::ops::Range;

use super::{Projected, Projection, Room, SURE_LINK};
use crate::text::grammar::is_unspaced;
use crate::text::{Span, is_lexical, is_punctuation};

/// What a target word inside a span costs in link weight: a little if it is unlinked, so that a span stays tight.
const UNLINKED_COST: f32 = 0.05;
/// The same for each unit of weight from outside the span. Below one, so that a span can bridge a foreign word.
const FOREIGN_COST: f32 = 0.6;

/// More than any run's gain.
const CERTAIN: f32 = 1e4;
/// The most places at which a span's text is looked for.
const MOST_COPIES: usize = 64;

fn trimmed(span: Span, text: &str) -> Span {
    let start = span.end as usize - span.of(text).trim_start().len();
    Span::new(start, start + span.of(text).trim().len())
}

impl Projection<'_> {
    /// For each target word, the strongest link from outside these source words, and from inside.
    fn weights(&self, own: &Range<usize>) -> Vec<[f32; 2]> {
        let mut weights = vec![[0f32; 2]; self.words[1].len()];
        for link in &self.links {
            let weight = &mut weights[link.end(1)][usize::from(own.contains(&link.end(0)))];
            *weight = weight.max(link.score.max(2.0 * UNLINKED_COST));
        }
        let linked = weights.clone();
        for hint in self.hints.iter().filter(|hint| linked[hint.end(1)].iter().all(|&weight| weight < SURE_LINK)) {
            let weight = &mut weights[hint.end(1)][usize::from(own.contains(&hint.end(0)))];
            *weight = weight.max(hint.score);
        }
        weights
    }

    fn best_run(&self, weights: &[[f32; 2]], room: &Room) -> (f32, Range<usize>) {
        let (mut best, mut start, mut gain) = ((0.0, 0..0), 0, 0.0);
        for word in self.touched(1, room.bounds[1]) {
            let [foreign, own] = weights[word];
            (start, gain) = if gain > 0.0 { (start, gain) } else { (word, 0.0) };
            gain += if own > 0.5 * foreign {
                own - UNLINKED_COST * f32::from(gain > 0.0)
            } else {
                -UNLINKED_COST - FOREIGN_COST * foreign
            };
            if !room.has(self.words[1][word]) {
                gain = 0.0;
            } else if gain > best.0 {
                best = (gain, start..word + 1);
            }
        }
        best
    }

    /// A span that has all of its container's words gets all of that one's place, less any marks that it leaves out.
    fn whole(&self, span: Span, room: &Room) -> Option<Span> {
        let [source, target] = self.texts;
        let (outer, own) = (room.bounds[0], self.touched(0, span));
        let [before, after] = [
            source.get(outer.start as usize..span.start as usize)?,
            source.get(span.end as usize..outer.end as usize)?,
        ]
        .map(str::trim);
        let (mut words, mut place) = (self.touched(1, room.bounds[1]), trimmed(room.bounds[1], target));
        let is_mark = |word: &usize| is_punctuation(self.word(1, *word));
        for _ in 0..before.chars().count() {
            words.clone().next().filter(is_mark).inspect(|_| words.start += 1);
        }
        for _ in 0..after.chars().count() {
            words.clone().next_back().filter(is_mark).inspect(|_| words.end -= 1);
        }
        if place.is_empty() {
            return None;
        }
        if !words.is_empty() {
            place = Span {
                start: place.start.max(self.words[1][words.start].start),
                end: place.end.min(self.words[1][words.end - 1].end),
            };
        }
        (!own.is_empty() && is_punctuation(before) && is_punctuation(after) && room.has(place)).then_some(place)
    }

    /// Where the span's own text stands in the translation. For a span inside a word, the whole word must.
    fn copy(&self, span: Span, run: Option<Span>, room: &Room) -> Option<Span> {
        let [source, target] = self.texts;
        let joins = |letter: char| letter.is_alphanumeric() && !is_unspaced(letter);
        let start = source[..span.start as usize].trim_end_matches(joins).len();
        let end = source.len() - source[span.end as usize..].trim_start_matches(joins).len();
        let wanted = &source[start..end];
        let is_apart = |text: &str, at: usize| {
            // Korean particles cling to a name.
            let clings = |letter: char| joins(letter) && letter < '\u{ac00}';
            !(wanted.starts_with(joins) && text[..at].ends_with(clings)
                || wanted.ends_with(joins) && text[at + wanted.len()..].starts_with(clings))
        };
        let place = |at: usize| Span::new(at + span.start as usize - start, at + span.end as usize - start);
        let overlaps = |found: &Span| run.is_some_and(|run| found.start < run.end && run.start < found.end);
        let copies = |text| {
            Vec::from_iter(
                str::match_indices(text, wanted).map(|(at, _)| at).filter(|&at| is_apart(text, at)).take(MOST_COPIES),
            )
        };
        let (own, found) = (copies(source), copies(target));
        let free = Vec::from_iter(found.iter().map(|&at| place(at)).filter(|&place| room.has(place)));
        // An ordinary word may stand there by chance, so it needs its links.
        let is_odd = wanted.chars().skip(1).any(char::is_uppercase) || !wanted.chars().all(char::is_alphabetic);
        let in_order = own
            .iter()
            .position(|&at| at == start)
            .filter(|_| own.len() == found.len())
            .map(|index| place(found[index]));
        let unlinked = in_order
            .filter(|&place| room.has(place))
            .or(free.first().copied())
            .filter(|_| is_odd || run.is_none() && wanted.len() > 3);
        free.into_iter().find(overlaps).or(unlinked)
    }

    /// Also the weight of its evidence. `None` if the span has no words, or finds none.
    pub(super) fn place_on_words(&self, span: Span, room: &Room) -> Option<(Projected, f32)> {
        let span = trimmed(span, self.texts[0]);
        let own = Some(self.touched(0, span)).filter(|own| !own.is_empty())?;
        let weights = self.weights(&own);
        let (gain, run) = self.best_run(&weights, room);
        let linked = (!run.is_empty())
            .then(|| Span { start: self.words[1][run.start].start, end: self.words[1][run.end - 1].end });
        if let Some(place) = self.whole(span, room) {
            return Some((Projected { span: place, confidence: 1.0 }, CERTAIN));
        }
        if let Some(copy) = self.copy(span, linked, room) {
            return Some((Projected { span: self.with_brackets(copy, span, room), confidence: 1.0 }, CERTAIN + gain));
        }
        let place =
            self.with_whole_edges(self.with_unlinked(run.clone(), &weights, span, room), &weights, span, room)?;
        let place = self.as_sentences(self.with_brackets(place, span, room), span, room);
        // How much of its links the run has, how much of the run they are, and how many of its words have any.
        let sum = |words: Range<usize>, which: usize| weights[words].iter().map(|weight| weight[which]).sum::<f32>();
        let inside = sum(run.clone(), 1);
        let words = Vec::from_iter(own.filter(|&word| is_lexical(self.word(0, word))));
        let found = words.iter().filter(|&&word| self.links.iter().any(|link| link.end(0) == word)).count();
        let confidence = inside / sum(0..weights.len(), 1) * inside / (inside + sum(run.clone(), 0))
            * (found + 1) as f32
            / (words.len() + 1) as f32;
        Some((Projected { span: place, confidence: confidence * (inside / run.len() as f32).sqrt().min(1.0) }, gain))
    }
}
