//! The C interface: pointer checks and conversions. The comments on public items become `include/bli.h`, whose opening
//! (in `cbindgen.toml`) states the safety rules that hold for every function.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod arguments;
/// cbindgen:ignore
pub mod layout;

// The header has them in this order.
pub mod status;

pub mod items;

pub mod handles;

pub mod options;

pub mod machine;

pub mod report;

pub mod call;

pub mod model;

pub mod run;

pub mod text;

pub mod induce;

pub mod lexicon;

pub mod align;

pub mod project;

pub mod mine;

pub mod translate;

pub mod trained;

pub mod parts;

pub mod line_reader;
