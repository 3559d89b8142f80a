//! An aligned bitext as it was written, for the results that quote it.

use crate::error::Result;
use crate::storage::{Key, Keyed, Memory};
use crate::text::{Ragged, Sentences, Span, Texts};

pub struct Written {
    texts: [Sentences; 2],
    words: [Ragged<Span>; 2],
}

impl Keyed for Written {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self.texts).and(&self.words)
    }
}

impl Written {
    pub fn new(memory: &Memory) -> Self {
        Self { texts: [memory; 2].map(Sentences::new), words: [memory; 2].map(Ragged::new) }
    }

    pub fn push(&mut self, texts: [&str; 2], words: &[Vec<Span>; 2]) -> Result<()> {
        (0..2).try_for_each(|side| self.texts[side].push(texts[side]).and(self.words[side].push(&words[side])))
    }

    pub fn texts(&self, pair: usize) -> [&str; 2] {
        self.texts.each_ref().map(|side| side.get(pair))
    }

    pub fn words(&self, pair: usize) -> [&[Span]; 2] {
        self.words.each_ref().map(|side| side.get(pair))
    }
}
