//! Where exactly a run of words starts and ends: particles, pieces of words, and the marks around a label.

use std::ops::Range;

use icu_properties::props::Script;

use super::{Projection, Room, SURE_LINK};
use crate::text::grammar::{is_unspaced, script_of};
use crate::text::{Span, is_hyphen, is_lexical, is_punctuation};

/// Longer ones first.
const KOREAN_PARTICLES: &str = "에서는 으로는 에서 에게 으로 에는 부터 까지 을 를 은 는 이 가 의 에 와 과 로 도";
const JAPANESE_PARTICLES: &str = "を は が の に で と へ も や から まで では には";
/// What translators put around a label. Brackets are tagged with it, and quotation marks are not.
const ENCLOSURES: [(char, char, bool); 9] = [
    ('[', ']', true),
    ('［', '］', true),
    ('「', '」', true),
    ('『', '』', false),
    ('„', '“', false),
    ('“', '”', false),
    ('«', '»', false),
    ('»', '«', false),
    ('"', '"', false),
];
/// The most bytes of a label that links may have missed at one end.
const MOST_MISSED_BYTES: usize = 60;

impl Projection<'_> {
    /// `None` for an empty run.
    pub(super) fn with_whole_edges(
        &self,
        mut run: Range<usize>,
        weights: &[[f32; 2]],
        source: Span,
        room: &Room,
    ) -> Option<Span> {
        let (words, own) = (&self.words[1], source.of(self.texts[0]));
        let is_particle = |word: usize| JAPANESE_PARTICLES.split(' ').any(|particle| particle == self.word(1, word));
        let is_stray = |word: usize, edge: Option<char>| {
            is_particle(word) || is_punctuation(self.word(1, word)) && edge.is_some_and(char::is_alphanumeric)
        };
        while run.len() > 1
            && (is_stray(run.start, own.chars().next())
                || weights[run.start][1] < SURE_LINK && self.word(1, run.start).len() <= 3)
        {
            run.start += 1;
        }
        while run.len() > 1 && is_stray(run.end - 1, own.chars().next_back()) {
            run.end -= 1;
        }
        run.clone().next()?;
        let is_free = |word: usize| weights[word][0] < SURE_LINK && room.has(words[word]);
        let touch = |left: usize| words[left].end == words[left + 1].start;
        let is_piece = |word: usize| {
            self.word(1, word).starts_with(|letter| is_unspaced(letter) && script_of(letter) != Script::Hiragana)
        };
        // The pieces of one word, which a hyphen joins or a segmenter has cut.
        let joined = |inner: usize, next: Option<usize>, beyond: Option<usize>| {
            let next = next.filter(|&next| next < words.len() && touch(inner.min(next)) && is_free(next))?;
            if is_piece(next) && is_piece(inner) {
                return Some(next);
            }
            beyond.filter(|&beyond| {
                beyond < words.len()
                    && is_hyphen(self.word(1, next))
                    && touch(next.min(beyond))
                    && is_free(beyond)
                    && is_lexical(self.word(1, beyond))
            })
        };
        run.start = joined(run.start, run.start.checked_sub(1), run.start.checked_sub(2)).unwrap_or(run.start);
        run.end = joined(run.end - 1, Some(run.end), Some(run.end + 1)).map_or(run.end, |last| last + 1);
        // The marks that the span itself ends with.
        let marks =
            own.len() - own.trim_end_matches(|letter: char| !letter.is_alphanumeric() && !letter.is_whitespace()).len();
        let mut place = Span { start: words[run.start].start, end: words[run.end - 1].end };
        let with_marks = Span { end: place.end + marks as u32, ..place };
        if self.texts[1][place.end as usize..].starts_with(&own[own.len() - marks..])
            && !place.of(self.texts[1]).ends_with(&own[own.len() - marks..])
            && room.has(with_marks)
        {
            place = with_marks;
        }
        let last = self.word(1, run.end - 1);
        let is_particle_of = |particle: &&str| {
            last.strip_suffix(*particle).is_some_and(|stem| stem.chars().count() >= 2)
                && place.end == words[run.end - 1].end
        };
        Some(Span {
            end: place.end - KOREAN_PARTICLES.split(' ').find(is_particle_of).map_or(0, str::len) as u32,
            ..place
        })
    }

    /// Marks that the translator has added around a place show where the label starts and ends.
    pub(super) fn with_brackets(&self, place: Span, source: Span, room: &Room) -> Span {
        let (target, start, end) = (self.texts[1], place.start as usize, place.end as usize);
        let enclosed = |&(open, close, is_tagged): &(char, char, bool)| {
            let is_mark = |letter: char| letter == open || letter == close;
            let (before, after) = (target[..start].rfind(is_mark)?, end + target[end..].find(is_mark)?);
            let is_pair = target[before..].starts_with(open)
                && target[after..].starts_with(close)
                && (open != close || target[..before].matches(open).count() % 2 == 0);
            let (inner, outer) =
                (Span::new(before + open.len_utf8(), after), Span::new(before, after + close.len_utf8()));
            let own = self.touched(0, source);
            let is_near = start - before <= MOST_MISSED_BYTES && after - end <= MOST_MISSED_BYTES;
            let foreign = self.foreign_links(&own, self.touched(1, inner));
            let is_exact = inner == place || is_near && foreign <= usize::from(is_tagged) * own.len();
            let has_own_marks = self.texts[0][..source.start as usize].ends_with(open);
            let spaces = |text: &str| text.len() - text.trim_start().len();
            let tight = Span::new(
                inner.start as usize + spaces(inner.of(target)),
                inner.start as usize + inner.of(target).trim_end().len(),
            );
            (is_pair && is_exact && !place.of(target).contains(is_mark)).then_some(if is_tagged && !has_own_marks {
                outer
            } else {
                tight
            })
        };
        ENCLOSURES
            .iter()
            .filter_map(enclosed)
            .filter(|&span| span.start < span.end && room.has(span))
            .min_by_key(|span| span.end - span.start)
            .unwrap_or(place)
    }
}
