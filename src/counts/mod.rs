//! Word-pair statistics of an aligned bitext (Shi, Zettlemoyer and Wang 2021, section 4).

mod corpus;
mod names;
mod pairs;
mod raw_text;
mod table;
mod together;
mod tokens;
mod vocabulary;

pub use corpus::WordCorpus;
pub use names::Names;
pub use pairs::{CountedPair, Counts, PairCounts, link_counts};
pub use raw_text::count_words;
pub use table::{PairTable, TRAINING, UNKNOWN};
pub use tokens::{Tokens, tokens_of};
pub use vocabulary::{Vocabulary, Word, folded_form};
