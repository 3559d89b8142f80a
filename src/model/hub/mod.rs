//! The Hugging Face hub and its cache, whose layout and locks are those of Python's `huggingface_hub`.

mod cache;
#[cfg(feature = "hub")]
mod client;
#[cfg(feature = "hub")]
mod download;
mod hash;

pub use cache::{Repository, State};
#[cfg(feature = "hub")]
pub use download::Downloader;

/// The value of an environment variable, unless it is empty.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
