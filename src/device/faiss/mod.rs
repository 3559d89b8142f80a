//! Approximate indexes, in a build with the feature `faiss`.

#[cfg_attr(feature = "faiss", path = "linked.rs")]
#[cfg_attr(not(feature = "faiss"), path = "absent.rs")]
mod index;

pub use index::Index;
