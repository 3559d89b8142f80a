//! Numbered texts: a caller's, our own, or a choice of another's.

use std::ops::Range;

use super::Ragged;
use crate::error::Result;
use crate::job::ranges;
use crate::storage::{Key, Keyed, Memory};

pub trait Texts: Sync {
    fn count(&self) -> usize;
    fn get(&self, index: usize) -> &str;
}

impl dyn Texts + '_ {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.count()).map(|index| self.get(index))
    }
}

/// A thread's shares of a light pass over the texts.
pub fn row_chunks(texts: &dyn Texts) -> impl Iterator<Item = Result<Range<usize>>> + use<> {
    const CHUNK_ROWS: usize = 1024;
    ranges(0..texts.count(), CHUNK_ROWS).map(Ok)
}

impl Texts for Vec<&str> {
    fn count(&self) -> usize {
        self.len()
    }

    fn get(&self, index: usize) -> &str {
        self[index]
    }
}

/// Texts in one array.
#[derive(Clone, Debug, Default)]
pub struct Sentences(Ragged<u8>);

impl Sentences {
    pub fn new(memory: &Memory) -> Self {
        Self(Ragged::new(memory))
    }

    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut sentences = Self::default();
        texts.into_iter().try_for_each(|text| sentences.push(text.as_ref())).map(|()| sentences)
    }

    pub fn push(&mut self, sentence: &str) -> Result<()> {
        self.0.push(sentence.as_bytes())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.count()).map(|index| self.get(index))
    }

    pub fn to_vec(&self) -> Vec<&str> {
        self.iter().collect()
    }

    pub fn bytes(&self) -> &Ragged<u8> {
        &self.0
    }
}

impl Texts for Sentences {
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn get(&self, index: usize) -> &str {
        // SAFETY: each list is a whole `str` that was pushed. Checking it would cost a long line's length for each of
        // its sentences.
        unsafe { str::from_utf8_unchecked(self.0.get(index)) }
    }
}

impl Keyed for Sentences {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self.0)
    }
}
