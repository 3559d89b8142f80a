//! TBX. We write TBX-Basic in the 2008 form that terminology tools import, and also read the form of 2019.

mod reader;
mod writer;

pub use reader::read;
pub use writer::write;
