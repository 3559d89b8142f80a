//! The files that stages read and write.

pub mod arpa;
pub mod bitext;
pub mod corpus;
pub mod known;
pub mod lexicon;
mod line_pairs;
pub mod lines;
pub mod link_file;
pub mod links;
pub mod npy;
pub mod output;
pub mod pairs;
pub mod phrase_table;
mod po;
mod references;
mod report;
pub mod segment;
mod sheet;
pub mod skipped;
pub mod source;
mod tbx;
mod tmx;
pub mod trained;
pub mod translation_table;
mod units;
pub mod vectors;
pub mod word2vec;
mod xliff;
mod xml;

/// For the patterns that are written in the source.
fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("a valid pattern")
}
