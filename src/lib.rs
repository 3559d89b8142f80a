//! Bilingual lexicon induction: embed sentences, mine the pairs that translate each other, align their words and
//! rank word translations.
//!
//! The stable interfaces are the C header and the `bli` command. This Rust interface may change in any release.

pub mod align;
pub mod api;
pub mod choice;
pub mod cleaning;
pub mod counts;
pub mod device;
pub mod documents;
pub mod error;
pub mod eval;
pub mod ffi;
pub mod formats;
pub mod induce;
pub mod job;
pub mod lexicon;
pub mod mine;
mod mlp;
pub mod model;
pub mod parts;
pub mod random;
pub mod search;
pub mod smt;
pub mod storage;
pub mod stored;
pub mod termbase;
pub mod text;
pub mod vectors;

pub use error::{Error, ErrorKind, Result};
