//! An aligned bitext as it was written, for the results that quote it.

use crate::error::Result;
use crate::storage::{Key, Keyed, Memory};
use crate::text::{Pair, Ragged, Sentences, Span, Texts};

pub struct Written {
    texts: [Sentences; 2],
    words: [Ragged<Span>; 2],
    /// Each placeholder's gap in the text, and its place in `shown`.
    placeholders: [Ragged<[Span; 2]>; 2],
    /// The text with its placeholders, or nothing if it has none.
    shown: [Sentences; 2],
    ids: [Sentences; 2],
}

impl Keyed for Written {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self.texts).and(&self.words).and(&self.shown).and(&self.ids)
    }
}

impl Written {
    pub fn new(memory: &Memory) -> Self {
        Self {
            texts: [memory; 2].map(Sentences::new),
            words: [memory; 2].map(Ragged::new),
            placeholders: [memory; 2].map(Ragged::new),
            shown: [memory; 2].map(Sentences::new),
            ids: [memory; 2].map(Sentences::new),
        }
    }

    pub fn push(&mut self, pair: &Pair, words: &[Vec<Span>; 2]) -> Result<()> {
        for (side, sentence) in pair.iter().enumerate() {
            let (mut shown, mut places, mut copied) = (String::new(), Vec::new(), 0);
            for placeholder in &sentence.placeholders {
                shown += &sentence.text[copied..placeholder.gap.start as usize];
                places.push([placeholder.gap, Span::new(shown.len(), shown.len() + placeholder.written.len())]);
                shown += &placeholder.written;
                copied = placeholder.gap.end as usize;
            }
            shown += if places.is_empty() { "" } else { &sentence.text[copied..] };
            self.texts[side].push(&sentence.text).and(self.words[side].push(&words[side]))?;
            self.shown[side].push(&shown).and(self.placeholders[side].push(&places))?;
            self.ids[side].push(&sentence.id)?;
        }
        Ok(())
    }

    /// The texts as examples show them.
    pub fn shown(&self, pair: usize) -> [&str; 2] {
        [0, 1].map(|side| {
            Some(self.shown[side].get(pair)).filter(|shown| !shown.is_empty()).unwrap_or(self.texts[side].get(pair))
        })
    }

    /// Where a span of a text is in the shown one.
    pub fn shown_span(&self, pair: usize, side: usize, span: Span) -> Span {
        let moved = |offset: u32| {
            let before = self.placeholders[side].get(pair).iter().rfind(|[gap, _]| gap.end <= offset);
            before.map_or(offset, |[gap, place]| offset - gap.end + place.end)
        };
        Span { start: moved(span.start), end: moved(span.end - 1) + 1 }
    }

    pub fn ids(&self, pair: usize) -> [&str; 2] {
        self.ids.each_ref().map(|side| side.get(pair))
    }

    pub fn texts(&self, pair: usize) -> [&str; 2] {
        self.texts.each_ref().map(|side| side.get(pair))
    }

    pub fn words(&self, pair: usize) -> [&[Span]; 2] {
        self.words.each_ref().map(|side| side.get(pair))
    }
}
