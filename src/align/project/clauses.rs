//! Lengthens a place by words that no link accounts for, where the shape of the source's span calls for them.

use std::ops::Range;

use super::{Projection, Room, SURE_LINK};
use crate::text::{Span, is_lexical};

const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', ':', '。', '！', '？'];
/// A shorter span that stands alone is more likely a label than a sentence.
const FEWEST_WORDS: usize = 4;

impl Projection<'_> {
    /// For each word of the span that has no link in the run, the run takes an unclaimed neighbour, if the span's words
    /// hint at one or a mark stands right behind it.
    pub(super) fn with_unlinked(
        &self,
        mut run: Range<usize>,
        weights: &[[f32; 2]],
        source: Span,
        room: &Room,
    ) -> Range<usize> {
        let is_missing = |word: &usize| {
            let is_placed = self
                .links
                .iter()
                .any(|link| link.end(0) == *word && run.contains(&link.end(1)) && link.score > SURE_LINK);
            is_lexical(self.word(0, *word)) && !is_placed
        };
        let missing = if run.is_empty() { 0 } else { self.touched(0, source).filter(is_missing).count() };
        let is_unclaimed = |&word: &usize| {
            self.words[1]
                .get(word)
                .is_some_and(|&span| room.has(span) && is_lexical(self.word(1, word)) && weights[word][0] < SURE_LINK)
        };
        let is_last = |word: usize| word + 1 == self.words[1].len() || !is_lexical(self.word(1, word + 1));
        let ends_clause = !self.texts[0][source.end as usize..].trim_start().starts_with(char::is_alphanumeric);
        for _ in 0..missing {
            let before = run
                .start
                .checked_sub(1)
                .filter(is_unclaimed)
                .filter(|&word| self.word(1, word).starts_with(char::is_uppercase) && word > 0);
            let after = Some(run.end).filter(is_unclaimed).filter(|&word| {
                weights[word][1] > 0.0 && (self.word(1, word).len() > 3 || is_last(word))
                    || ends_clause && is_last(word) && missing > 1
            });
            match (before.filter(|&word| weights[word][1] > 0.0), after) {
                (Some(word), _) => run.start = word,
                (None, Some(word)) => run.end = word + 1,
                (None, None) => break,
            }
        }
        run
    }

    /// A span of whole sentences goes onto whole sentences, unless those hold much else.
    pub(super) fn as_sentences(&self, place: Span, source: Span, room: &Room) -> Span {
        let (text, own) = (self.texts[0], self.touched(0, source));
        let (before, after) = (text[..source.start as usize].trim_end(), text[source.end as usize..].trim_start());
        let has_mark = source.of(text).ends_with(SENTENCE_ENDS);
        let is_sentence = (before.is_empty() || before.ends_with(SENTENCE_ENDS))
            && (has_mark || after.is_empty() || after.starts_with(SENTENCE_ENDS));
        if !is_sentence || own.len() < FEWEST_WORDS {
            return place;
        }
        let (inside, words) = (self.touched(1, place), self.touched(1, room.bounds[1]));
        let is_end = |word: &usize| self.word(1, *word).ends_with(SENTENCE_ENDS);
        let goes_on = |word: &usize| !is_end(word) && room.has(self.words[1][*word]);
        let first = (words.start..inside.start).rev().take_while(goes_on).last().unwrap_or(inside.start);
        let mut end = (inside.end..words.end)
            .take_while(|word| goes_on(word) && !is_end(&(inside.end - 1)))
            .last()
            .map_or(inside.end, |last| last + 1);
        end += usize::from(has_mark && end < words.end && is_end(&end) && !is_end(&(end - 1)));
        let is_clean = |added: Range<usize>| 2 * self.foreign_links(&own, added.clone()) <= added.len();
        let start = if first < inside.start && is_clean(first..inside.start) {
            self.words[1][first].start
        } else {
            place.start
        };
        let longer = Span {
            start,
            end: if end > inside.end && is_clean(inside.end..end) { self.words[1][end - 1].end } else { place.end },
        };
        if room.has(longer) { longer } else { place }
    }
}
