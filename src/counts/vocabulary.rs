//! One language's words, each with its spellings.

use super::Names;
use crate::error::Result;
use crate::storage::{Array, Key, Keyed, Memory};
use crate::text::{fold, is_lexical, spelling, without_edge_punctuation};

/// Anything longer is a key, an address or run-on text.
const LONGEST_WORD_BYTES: usize = 200;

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

    /// Whether it can stand in a lexicon.
    pub fn can_be_listed(self) -> bool {
        self.folded().len() <= LONGEST_WORD_BYTES && is_lexical(self.folded())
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
        self.add_times(written, 1)
    }

    pub fn add_times(&mut self, written: &str, count: u64) -> Result<u32> {
        let form = self.written.add(written)? as usize;
        if form == self.written_spellings.len() {
            let spelling = self.learn(without_edge_punctuation(&spelling(written)))?;
            self.written_spellings.push(spelling)?;
        }
        Ok(self.count(self.written_spellings[form], count))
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
        let word = &mut self.words[id as usize];
        word.count += count;
        let (counted, bytes) = (|spelling: u32| self.spellings[spelling as usize].count, self.spelled.all().bytes());
        let by_bytes = || bytes.get(spelling as usize).cmp(bytes.get(word.other as usize));
        if word.other != spelling && counted(spelling).cmp(&counted(word.other)).then_with(by_bytes).is_gt() {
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

    /// The word that stands in a sentence like this.
    pub fn find(&self, written: &str) -> Option<Word<'_>> {
        let known = self.spelled.id(written).map(|spelling| self.spellings[spelling as usize].other);
        known.or_else(|| self.id(&folded_form(written))).map(|id| self.word(id))
    }

    /// The occurrences of all words.
    pub fn total(&self) -> u64 {
        self.words.iter().map(|word| word.count).sum()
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
