//! A bitext as word ids.

use super::Vocabulary;
use crate::error::Result;
use crate::storage::{Key, Keyed, Memory};
use crate::text::{Ragged, Span};

pub struct WordCorpus {
    pub vocabularies: [Vocabulary; 2],
    sentences: [Ragged<u32>; 2],
}

impl Default for WordCorpus {
    fn default() -> Self {
        Self::new(&Memory::default())
    }
}

impl WordCorpus {
    pub fn new(memory: &Memory) -> Self {
        Self { vocabularies: [memory; 2].map(Vocabulary::new), sentences: [memory; 2].map(Ragged::new) }
    }

    pub fn push(&mut self, texts: [&str; 2], words: &[Vec<Span>; 2]) -> Result<()> {
        let mut ids = |side: usize| -> Result<Vec<u32>> {
            words[side].iter().map(|word| self.vocabularies[side].add(word.of(texts[side]))).collect()
        };
        let ids = [ids(0)?, ids(1)?];
        self.push_ids([&ids[0], &ids[1]])
    }

    /// For words that the vocabularies have counted already.
    pub fn push_ids(&mut self, ids: [&[u32]; 2]) -> Result<()> {
        self.sentences.iter_mut().zip(ids).try_for_each(|(side, ids)| side.push(ids))
    }

    pub fn len(&self) -> usize {
        self.sentences[0].len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn pair(&self, index: usize) -> [&[u32]; 2] {
        [self.sentences[0].get(index), self.sentences[1].get(index)]
    }
}

impl Keyed for WordCorpus {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self.vocabularies).and(&self.sentences)
    }
}
