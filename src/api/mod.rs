//! What the command and the C interface both call. All that they would otherwise decide is decided here.
//!
//! A request has a file of its own, with its work on text in memory and its way from files to files.

pub mod align;
mod call;
mod carrying;
mod check;
mod context;
mod convert;
mod costs;
mod documents;
mod early;
pub mod embed;
mod eval;
mod eval_align;
mod files;
mod filter;
pub mod induce;
pub mod lexicon;
mod lexicon_outputs;
pub mod machine;
pub mod mine;
mod models;
pub mod options;
mod pair_outputs;
pub mod project;
mod recipe;
mod request;
pub mod score;
mod smt;
pub mod spec;
mod terms;
pub mod translate;
mod vectors;

pub use call::{Call, Caller, perform};
pub use check::VIOLATIONS;
pub use context::{Context, Need};
pub use files::Output;
pub use request::Request;
