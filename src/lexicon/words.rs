//! The words that entries are made of, each counted once: those of the bitext and those of the monolingual corpora.

use super::{CorpusWords, Ranking};
use crate::counts::{CountedPair, Counts, Vocabulary, Word};
use crate::error::Result;
use crate::job::Pool;
use crate::storage::{Array, Memory};
use crate::text::{ambiguous_capitals, fold};

/// A function word is at least one in so many of the bitext's words, and occurs at least so often.
const FUNCTION_WORD_RARITY: u64 = 100;
const FUNCTION_WORD_COUNT: u64 = 20;
/// Words that were joined more often than this keep a function word, as `according to` does.
const JOINED_BY_CHANCE: u64 = 3;

#[derive(Clone, Copy, Default)]
struct Frequencies {
    /// It can fall below zero, as one occurrence may have several links to give away.
    in_bitext: i64,
    in_corpus: u64,
}

/// One language's. A corpus's words come first, with the ids that they have there.
pub struct Words {
    pub vocabulary: Vocabulary,
    frequencies: Array<Frequencies>,
    /// The word that each one is counted as: itself, unless it is another one in capitals.
    counted_as: Array<u32>,
    /// The id here of each word of the bitext.
    of_bitext: Array<u32>,
    /// Of the corpus's words.
    pub corpus_total: u64,
}

impl Words {
    fn new(bitext: &Vocabulary, corpus: Option<&Vocabulary>, ranking: Ranking, memory: &Memory) -> Result<Self> {
        let mut vocabulary = Vocabulary::new(memory);
        let mut of_bitext = Array::filled(0, bitext.words().len(), memory)?;
        for word in corpus.into_iter().flat_map(Vocabulary::words) {
            vocabulary.add_spelling(word.commonest_spelling(), word.frequency())?;
        }
        let function_word_count = FUNCTION_WORD_COUNT.max(bitext.total() / FUNCTION_WORD_RARITY);
        let is_function_word =
            |piece: &str| bitext.find(piece).is_some_and(|word| word.frequency() >= function_word_count);
        for (spelled, word, count) in bitext.spellings() {
            let is_rare = bitext.word(word).frequency() <= JOINED_BY_CHANCE;
            let spelled = if is_rare { without_edge_words(spelled, is_function_word) } else { spelled };
            of_bitext[word as usize] = vocabulary.add_spelling(spelled, count)?;
        }
        let mut counted_as = Array::collect(vocabulary.words().map(|word| word.id), memory)?;
        if ranking == Ranking::Evidence {
            undo_capitals(&vocabulary, &mut counted_as);
        }
        let mut frequencies = Array::filled(Frequencies::default(), counted_as.len(), memory)?;
        for word in corpus.into_iter().flat_map(Vocabulary::words) {
            frequencies[counted_as[word.id as usize] as usize].in_corpus += word.frequency();
        }
        for (word, id) in bitext.words().zip(of_bitext.iter_mut()) {
            *id = counted_as[*id as usize];
            frequencies[*id as usize].in_bitext += word.frequency() as i64;
        }
        let corpus_total = corpus.map_or(0, Vocabulary::total);
        Ok(Self { vocabulary, frequencies, counted_as, of_bitext, corpus_total })
    }

    /// Both languages' words, and the counts with their ids.
    pub fn of_both(
        bitext: &[Vocabulary; 2],
        counts: Counts,
        corpora: Option<&[CorpusWords; 2]>,
        ranking: Ranking,
        pool: &Pool,
        memory: &Memory,
    ) -> Result<([Self; 2], Counts)> {
        let side =
            |side: usize| Self::new(&bitext[side], corpora.map(|corpora| &corpora[side].vocabulary), ranking, memory);
        let (source, target) = pool.join(|| side(0), || side(1));
        let words = [source?, target?];
        let renumbered = |_, pair: &CountedPair| CountedPair {
            words: [0, 1].map(|side| words[side].id_of_bitext_word(pair.words[side])),
            ..*pair
        };
        let counts = counts.rewritten(renumbered, pool);
        Ok((words, counts))
    }

    #[inline]
    pub fn id_of_bitext_word(&self, word: u32) -> u32 {
        self.of_bitext[word as usize]
    }

    pub fn find(&self, folded: &str) -> Option<Word<'_>> {
        self.vocabulary.id(folded).map(|id| self.vocabulary.word(self.counted_as[id as usize]))
    }

    pub fn in_bitext(&self, word: u32) -> u64 {
        self.frequencies[word as usize].in_bitext.max(0) as u64
    }

    /// Zero for a word that is counted as another, or is not among the corpus's commonest.
    pub fn in_corpus(&self, word: u32) -> u64 {
        self.frequencies[word as usize].in_corpus
    }

    /// In the corpus, or else in the bitext.
    pub fn frequency(&self, word: u32) -> u64 {
        if self.in_corpus(word) > 0 { self.in_corpus(word) } else { self.in_bitext(word) }
    }

    /// Counts so many of a word's occurrences in the bitext as another's.
    pub fn move_occurrences(&mut self, count: u64, from: u32, to: u32) {
        self.frequencies[from as usize].in_bitext -= count as i64;
        self.frequencies[to as usize].in_bitext += count as i64;
    }
}

/// `the clinic` becomes `clinic`, but `of the` stays as it is.
fn without_edge_words(joined: &str, is_unwanted: impl Fn(&str) -> bool) -> &str {
    if !joined.contains(' ') || joined.split(' ').all(&is_unwanted) {
        return joined;
    }
    let mut rest = joined;
    while let Some((_, after)) = rest.split_once(' ').filter(|(first, _)| is_unwanted(first)) {
        rest = after;
    }
    while let Some((before, _)) = rest.rsplit_once(' ').filter(|(_, last)| is_unwanted(last)) {
        rest = before;
    }
    rest
}

/// A word that is mostly written as another one would be in capitals is that word: `Işık` is `ışık`, and `ΟΔΟΣ` is
/// `οδός`. The text itself thus tells which language's rules hold.
fn undo_capitals<'a>(vocabulary: &'a Vocabulary, counted_as: &mut [u32]) {
    let claim = |word: Word<'a>| (word.frequency(), word.folded());
    for word in vocabulary.words() {
        for capitals in ambiguous_capitals(word.folded()) {
            let Some(other) = vocabulary.id(&fold(&capitals)).map(|id| vocabulary.word(id)) else { continue };
            let held = vocabulary.word(counted_as[other.id as usize]);
            if other.commonest_spelling() == capitals && (held.id == other.id || claim(word) > claim(held)) {
                counted_as[other.id as usize] = word.id;
            }
        }
    }
    // ILIK may be the capitals of Ilık, which is itself ılık.
    for word in 0..counted_as.len() {
        counted_as[word] = counted_as[counted_as[word] as usize];
    }
}
