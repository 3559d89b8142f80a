//! The subwords or words of one side that are compared, and the encoder rows that each comes from.

use std::ops::Range;

use super::{Level, check_word_count};
use crate::error::{Error, Result};
use crate::model::{Frame, MAX_SUBWORDS, Model, PairBatch, Readout};
use crate::text::{Sentence, Span, Token, Words};

pub struct Units<'a> {
    pub words: Vec<Span>,
    /// Each unit's word.
    pub owners: Vec<u32>,
    /// Each unit's subwords.
    ranges: Vec<Range<usize>>,
    tokens: Vec<Token>,
    frame: &'a Frame,
    /// The subwords that the encoder sees at once.
    window: usize,
}

impl<'a> Units<'a> {
    pub fn find(model: &'a Model, sentence: &Sentence, side: usize, level: Level) -> Result<Self> {
        let Sentence { text, words, .. } = sentence;
        let given = matches!(words, Words::Given(_)).then(|| words.spans(text)).transpose()?;
        let tokens = match &given {
            Some(spans) => model.tokenizer.tokenize_words(text, spans.iter().copied(), MAX_SUBWORDS)?,
            None => model.tokenizer.tokenize(text, MAX_SUBWORDS)?,
        };
        if tokens.len() > MAX_SUBWORDS {
            return Err(Error::limit(format!("more than {MAX_SUBWORDS} subwords, the most that can be aligned")));
        }
        let words = given.map_or_else(|| words.spans(text), Ok)?;
        check_word_count(&words)?;
        let (mut owners, mut ranges) = (Vec::new(), Vec::<Range<usize>>::new());
        for (index, token) in tokens.iter().enumerate() {
            let word = words.partition_point(|word| word.end <= token.anchor);
            if words.get(word).is_none_or(|word| token.anchor < word.start) {
                continue;
            }
            match ranges.last_mut() {
                Some(range) if level == Level::Word && owners.last() == Some(&(word as u32)) => range.end = index + 1,
                _ => {
                    owners.push(word as u32);
                    ranges.push(index..index + 1);
                }
            }
        }
        let frame = model.frame(Readout::MeanState, side)?;
        Ok(Self { words, owners, ranges, tokens, frame, window: model.positions() - frame.len() })
    }

    /// A subword reaches back to the one before it, or to the start of its word.
    pub fn span_of(&self, unit: usize) -> Span {
        let (word, subwords) = (self.words[self.owners[unit] as usize], &self.ranges[unit]);
        let start = subwords.start.checked_sub(1).map_or(0, |before| self.tokens[before].anchor + 1);
        Span { start: start.max(word.start), end: self.tokens[subwords.end - 1].anchor + 1 }
    }

    /// A sentence longer than the encoder's window is seen through windows that overlap by half.
    fn windows(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.window.min(self.tokens.len());
        let last = self.tokens.len() - size;
        (0..last).step_by(size.div_ceil(2).max(1)).chain([last]).map(move |start| start..start + size)
    }

    /// The rows that this side takes in a batch.
    pub fn rows(&self) -> usize {
        self.windows().map(|window| window.len() + self.frame.len()).sum()
    }

    /// Returns this side's range of the batch's units. Each unit is read from the window that it is most central in.
    pub fn append_to(&self, batch: &mut PairBatch) -> Range<u32> {
        let first_unit = batch.units.len() as u32;
        let (mut windows, mut ranges) = (self.windows().peekable(), self.ranges.iter().peekable());
        while let Some(window) = windows.next() {
            let first_row = batch.sentences.ids.len() + self.frame.before.len();
            batch.sentences.push(self.frame.around(&self.tokens[window.clone()]));
            let border = windows.peek().map_or(window.end, |next| (next.start + window.end) / 2);
            while let Some(range) = ranges.next_if(|range| range.start < border) {
                let row = |token: usize| (first_row + token.min(window.end) - window.start) as u32;
                batch.units.push(row(range.start)..row(range.end));
            }
        }
        first_unit..batch.units.len() as u32
    }
}
