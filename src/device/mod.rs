//! The operations that the stages need, on the CPU and on a card.

mod backend;
pub mod check;
pub mod cpu;
pub mod cuda;
pub mod decoding;
pub(crate) mod faiss;
mod neighbours;
mod open;
mod tensor;

pub use backend::{Activation, Backend, Batch, Capacity, LinkRule, PairRows, Part, Pooling, Queries};
pub use neighbours::{MAX_NEIGHBOURS, Margin, Neighbour, Neighbours, Vectors};
pub(crate) use open::AnyBackend;
pub use open::{Device, DeviceChoice, DeviceOptions, Precision};
pub use tensor::{Element, Tensor};
