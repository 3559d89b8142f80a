//! One language's words, told apart by neither case nor Unicode composition.

use super::Names;
use crate::error::Result;
use crate::storage::{Array, Key, Keyed, Memory};
use crate::text::{fold, spelling, without_edge_punctuation};

#[derive(Clone, Copy)]
pub struct Word<'a> {
    vocabulary: &'a Vocabulary,
    pub id: u32,
}

impl<'a> Word<'a> {
    pub fn folded(self) -> &'a str {
        self.vocabulary.folded.name(self.id)
    }

    pub fn frequency(self) -> u64 {
        self.vocabulary.words[self.id as usize].count
    }

    /// Of equally common spellings the last in byte order, which is the one in lower case.
    pub fn commonest_spelling(self) -> &'a str {
        self.vocabulary.spelled.name(self.vocabulary.words[self.id as usize].other)
    }
}

/// The key of a word as it stands in a sentence.
pub fn folded_form(written: &str) -> String {
    fold(without_edge_punctuation(&spelling(written)))
}

#[derive(Clone, Copy)]
struct Counted {
    count: u64,
    /// A word's commonest spelling, or a spelling's word.
    other: u32,
}

pub struct Vocabulary {
    folded: Names,
    words: Array<Counted>,
    spelled: Names,
    spellings: Array<Counted>,
    /// The bytes as written and the spelling of each, so that folding happens once per form.
    written: Names,
    written_spellings: Array<u32>,
}

impl Vocabulary {
    pub fn new(memory: &Memory) -> Self {
        let ([folded, spelled, written], [words, spellings]) =
            ([memory; 3].map(Names::new), [memory; 2].map(Array::new));
        Self { folded, words, spelled, spellings, written, written_spellings: Array::new(memory) }
    }

    /// Counts one occurrence and returns the word's id.
    pub fn add(&mut self, written: &str) -> Result<u32> {
        let form = self.written.add(written)? as usize;
        if form == self.written_spellings.len() {
            let spelling = self.learn(without_edge_punctuation(&spelling(written)))?;
            self.written_spellings.push(spelling)?;
        }
        Ok(self.count(self.written_spellings[form], 1))
    }

    /// The same for one of another vocabulary's `spellings`.
    pub fn add_spelling(&mut self, spelled: &str, count: u64) -> Result<u32> {
        self.learn(spelled).map(|spelling| self.count(spelling, count))
    }

    fn learn(&mut self, spelled: &str) -> Result<u32> {
        let spelling = self.spelled.add(spelled)?;
        if spelling as usize == self.spellings.len() {
            let word = self.folded.add(&fold(spelled))?;
            if word as usize == self.words.len() {
                self.words.push(Counted { count: 0, other: spelling })?;
            }
            self.spellings.push(Counted { count: 0, other: word })?;
        }
        Ok(spelling)
    }

    fn count(&mut self, spelling: u32, count: u64) -> u32 {
        self.spellings[spelling as usize].count += count;
        let id = self.spellings[spelling as usize].other;
        let rank = |spelling: u32| {
            (self.spellings[spelling as usize].count, self.spelled.all().bytes().get(spelling as usize))
        };
        let word = &mut self.words[id as usize];
        word.count += count;
        if word.other != spelling && rank(spelling) > rank(word.other) {
            word.other = spelling;
        }
        id
    }

    /// Each with its word's id and its own count.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, u32, u64)> {
        self.spelled.iter().zip(self.spellings.iter()).map(|(spelled, counted)| (spelled, counted.other, counted.count))
    }

    pub fn id(&self, folded: &str) -> Option<u32> {
        self.folded.id(folded)
    }

    pub fn word(&self, id: u32) -> Word<'_> {
        Word { vocabulary: self, id }
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = Word<'_>> {
        (0..self.words.len() as u32).map(|id| self.word(id))
    }
}

impl Keyed for Vocabulary {
    fn add_to(&self, key: Key) -> Key {
        self.spellings.iter().fold(key.and(self.spelled.all()), |key, spelling| key.and_values(&[spelling.count]))
    }
}
