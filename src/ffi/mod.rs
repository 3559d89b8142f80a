//! The C interface: pointer checks and conversions. The comments on public items become `include/bli.h`, whose opening
//! (in `cbindgen.toml`) states the safety rules that hold for every function.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

pub mod align;
mod arguments;
pub mod call;
pub mod files;
pub mod lexicon;
pub mod mine;
pub mod model;
pub mod options;
pub mod parts;
pub mod status;
pub mod trained;
pub mod translate;
