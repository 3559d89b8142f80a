//! Ranked word translations.

mod aligned;
mod bitext;
mod candidates;
mod corpus_words;
mod details;
mod examples;
mod filter;
mod index;
mod inputs;
mod link_odds;
mod merge;
mod pieces;
mod rank;
mod retrieval;
mod score;
mod similarity;
mod tables;
mod terms;
mod words;
mod written;

use std::sync::Arc;

pub use aligned::Aligned;
pub use bitext::Bitext;
pub use corpus_words::CorpusWords;
pub(crate) use corpus_words::{Sample, add_states};
pub use details::{Details, Fact, Form, TermKind};
pub(crate) use examples::{Occurrences, offer as offer_example, quote as quote_examples, quote_apart};
pub use filter::Filter;
use foldhash::HashMap;
pub use index::Index;
pub use inputs::{Inputs, NETWORKS};
use rank::Cut;
pub(crate) use rank::{Evidence, Ranked, rank};
pub use retrieval::Distrust;
use serde::{Deserialize, Serialize};
pub use tables::{NULL_WORD, TableRow};
pub use terms::MOST_WORDS;
pub(crate) use terms::{Role, roles};
pub use written::Written;

use crate::error::{Error, Result};
use crate::model::Engine;
use crate::text::{Span, fold};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub source: String,
    pub target: String,
    pub score: f32,
    /// How often the two words were linked.
    pub count: u64,
    pub features: Features,
    pub examples: Vec<Example>,
    /// Only a termbase has them, and no work folder keeps one.
    #[serde(skip)]
    pub details: Option<Box<Details>>,
}

impl Entry {
    /// The memory that one takes, with its words and while it is sorted and written.
    const BYTES: usize = size_of::<Self>() + 144;

    pub fn word(&self, side: usize) -> &str {
        [&self.source, &self.target][side]
    }

    /// Whether the target only repeats the source.
    pub fn is_copy(&self) -> bool {
        fold(&self.source) == fold(&self.target)
    }
}

/// What an entry's score rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    /// In the monolingual corpora, or else in the bitext.
    pub frequencies: [u64; 2],
    pub one_to_one: u64,
    pub together: u64,
    pub cosine: Option<f32>,
    pub spelling: Option<f32>,
    /// Those of the default score.
    pub inputs: Option<Inputs>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Indexes the lexicon's sentences. Those of an entry without links do not translate each other.
    pub pair: usize,
    /// Where the entry's source and target stand.
    pub spans: [Span; 2],
}

/// A sentence pair that examples quote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quoted {
    pub texts: [String; 2],
    /// Each sentence's id in its file, or else its number from one. That of a generated pair is empty.
    pub ids: [String; 2],
}

/// A histogram of the scores of all candidate sentence pairs, in equal bins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MiningScores {
    pub low: f32,
    pub high: f32,
    pub counts: Vec<usize>,
    /// The lowest score that was kept.
    pub cut: Option<f32>,
    pub kept: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    /// Frequent sources first, and each source's best target first.
    pub entries: Vec<Entry>,
    pub sentences: Vec<Quoted>,
    pub languages: [Option<String>; 2],
    /// p(target | source) and p(source | target), if they were asked for.
    pub tables: Option<[Vec<TableRow>; 2]>,
    pub mining: Option<MiningScores>,
    /// Why it has only what the links support, though retrieval was tried.
    pub distrust: Option<Distrust>,
    /// The names of the files that it was made from, without their folders.
    #[serde(skip)]
    pub files: Vec<String>,
}

impl Lexicon {
    /// These entries in this order, with their features and examples. It has no lexical tables.
    pub fn subset(&self, entries: &[usize]) -> Result<Self> {
        let mut subset = Self {
            languages: self.languages.clone(),
            mining: self.mining.clone(),
            files: self.files.clone(),
            ..Self::default()
        };
        let mut new_places = HashMap::default();
        for &index in entries {
            let mut entry = self.entry(index)?.clone();
            for example in &mut entry.examples {
                example.pair = *new_places.entry(example.pair).or_insert_with(|| {
                    subset.sentences.push(self.sentences[example.pair].clone());
                    subset.sentences.len() - 1
                });
            }
            subset.entries.push(entry);
        }
        Ok(subset)
    }

    pub fn entry(&self, index: usize) -> Result<&Entry> {
        let missing = || Error::argument(format!("there is no entry {index}: the lexicon has {}", self.entries.len()));
        self.entries.get(index).ok_or_else(missing)
    }

    /// Adds a sentence pair from a file, and makes an example of it unless the spans do not fit its text.
    pub fn quote(&mut self, quoted: Quoted, spans: [Span; 2]) -> Option<Example> {
        let example = Example { pair: self.sentences.len(), spans };
        example.fits(&quoted).then(|| self.sentences.push(quoted)).map(|()| example)
    }
}

impl Example {
    pub fn fits(&self, quoted: &Quoted) -> bool {
        quoted
            .texts
            .iter()
            .zip(self.spans)
            .all(|(text, span)| text.get(span.start as usize..span.end as usize).is_some())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ranking {
    /// The fitted score of links, similarity and retrieval, on whole words.
    #[default]
    Evidence,
    /// The odds of the links alone, on which some saved filters were trained.
    LinkOdds,
    /// Shi, Zettlemoyer and Wang 2021: the smoothed ratio, or with a seed their seven features.
    Paper,
}

#[derive(Clone, Debug, Default)]
pub struct LexiconOptions {
    pub ranking: Ranking,
    /// Known translations to train a filter on.
    pub seed: Option<Arc<Lexicon>>,
    /// A filter trained earlier, which brings its own ranking.
    pub filter: Option<Arc<Filter>>,
    /// The least score of any entry, in place of the ranking's own cut.
    pub min_score: Option<f32>,
    pub min_count: u64,
    /// The most translations of a word.
    pub top: Option<usize>,
    pub random_seed: u64,
    /// The most words on a side of an entry. Zero means one.
    pub max_words: usize,
    /// The most example sentences of an entry.
    pub examples: usize,
    pub tables: Tables,
    /// The commonest words of each corpus that take part in retrieval. By default [`DEFAULT_VOCABULARY`].
    pub max_vocabulary: Option<usize>,
}

pub const DEFAULT_VOCABULARY: usize = 100_000;

/// Whether lexical tables are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tables {
    #[default]
    No,
    BesideEntries,
    Only,
}

impl LexiconOptions {
    pub fn needs_model(&self) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.uses_model())
    }

    /// A filter brings its own.
    fn ranking(&self) -> Ranking {
        self.filter.as_ref().map_or(self.ranking, |filter| filter.ranking())
    }

    /// Whether neighbouring pieces that are linked to one word count as one word.
    pub(crate) fn joins_pieces(&self) -> bool {
        self.ranking() == Ranking::Evidence && self.tables != Tables::Only
    }

    /// A filter that was trained without word vectors must not get any.
    fn takes_vectors(&self) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.uses_model())
    }

    /// How many words of each corpus take part in retrieval, if any do.
    pub fn retrieved_words(&self) -> Option<usize> {
        let retrieves = self.ranking() == Ranking::Evidence && self.tables != Tables::Only && self.takes_vectors();
        retrieves.then(|| self.max_vocabulary.unwrap_or(DEFAULT_VOCABULARY))
    }

    fn is_filtered(&self) -> bool {
        self.seed.is_some() || self.filter.is_some()
    }

    pub fn quotes_text(&self) -> bool {
        self.max_words > 1 || self.examples > 0 || self.tables != Tables::No
    }

    pub fn check(&self, engine: Engine) -> Result<()> {
        match (&self.seed, &self.filter) {
            (Some(_), Some(_)) => Err(Error::argument("give a seed lexicon or a trained filter, not both")),
            (Some(seed), _) if seed.entries.is_empty() => Err(Error::input("the seed lexicon is empty")),
            (_, Some(filter)) => filter.check(engine),
            _ => Ok(()),
        }
    }
}
