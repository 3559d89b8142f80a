//! The operations that the stages need, on the CPU and on a GPU.

mod backend;
pub mod check;
pub mod cpu;
pub mod cuda;
pub mod decoding;
pub(crate) mod faiss;
mod neighbours;
mod open;
mod rows;
mod tensor;

pub use backend::{Activation, Backend, Batch, Capacity, LinkRule, PairRows, Part, Pooling, Queries, Readers};
pub use neighbours::{MAX_NEIGHBOURS, Margin, Neighbour, Neighbours};
pub(crate) use open::{AnyBackend, Needs};
pub use open::{Device, DeviceChoice, DeviceOptions, Precision};
pub use rows::{Picked, Rows, Vectors, Window};
pub use tensor::{Element, LowRank, Tensor};
