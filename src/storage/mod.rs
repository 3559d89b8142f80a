//! Where a call keeps its data: in memory up to a limit, in scratch files beyond it, and in a work folder across runs.

mod array;
mod folder;
mod hash_index;
mod key;
mod machine;
mod memory;
mod piece;
mod spot_check;

pub use array::Array;
pub use folder::{Folder, Tally};
pub use hash_index::HashIndex;
pub use key::{Key, Keyed};
pub use machine::memory_bytes;
pub use memory::{Memory, scratch_folder};
pub use piece::Piece;
pub use spot_check::spot_sample;
