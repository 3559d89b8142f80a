//! A bitext with its words and links.

use super::Written;
use crate::align::Alignment;
use crate::counts::WordCorpus;
use crate::error::Result;
use crate::storage::{Key, Keyed, Memory};
use crate::text::{Link, Pair, Ragged, texts};

pub struct Aligned {
    pub corpus: WordCorpus,
    pub links: Ragged<Link>,
    /// Empty unless it was asked for.
    pub written: Written,
    keeps_text: bool,
    pub(super) memory: Memory,
}

impl Aligned {
    pub fn new(keeps_text: bool, memory: &Memory) -> Self {
        let (corpus, links, written) = (WordCorpus::new(memory), Ragged::new(memory), Written::new(memory));
        Self { corpus, links, written, keeps_text, memory: memory.clone() }
    }

    pub fn push(&mut self, pair: &Pair, alignment: &Alignment) -> Result<()> {
        if self.keeps_text {
            self.written.push(pair, &alignment.words)?;
        }
        self.corpus.push(texts(pair), &alignment.words)?;
        self.links.push(&alignment.links)
    }

    /// Stands for all that counting depends on.
    pub(super) fn counts_key(&self) -> Key {
        Key::default().and(&self.corpus).and(&self.links)
    }
}

impl Keyed for Aligned {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self.counts_key()).and(&self.written)
    }
}
