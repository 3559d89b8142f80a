//! The kernels' parameters and table entries, field for field as kernels/ declares and explains them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::driver::Address;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Rows {
    pub first: u32,
    pub count: u32,
}

impl Rows {
    /// Consecutive parts of at most `size` rows.
    pub fn split(self, size: u32) -> impl Iterator<Item = Self> {
        let part = move |done| Self { first: self.first + done, count: size.min(self.count - done) };
        (0..self.count).step_by(size as usize).map(part)
    }
}

impl From<Range<u32>> for Rows {
    fn from(range: Range<u32>) -> Self {
        Self { first: range.start, count: range.len() as u32 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Norm {
    pub gain: Address,
    pub bias: Address,
    pub epsilon: f32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Embed {
    pub tokens: Address,
    pub words: Address,
    pub positions: Address,
    pub norm: Norm,
    pub out: [Address; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LayerNorm {
    pub values: [Address; 2],
    pub rows: u64,
    pub norm: Norm,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Normalize {
    pub values: Address,
    pub rows: u32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Pool {
    pub groups: Address,
    pub states: Address,
    pub out: Address,
    pub width: u32,
    pub out_pitch: u32,
    pub mode: u32,
    pub unit_length: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct QueryTile {
    pub queries: Rows,
    pub keys: Rows,
    pub out_row: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Attention {
    pub tiles: Address,
    pub queries: Address,
    pub keys: Address,
    pub values: Address,
    pub out: Address,
    pub pitch: u32,
    pub heads: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Operand {
    pub values: Address,
    pub rows: u32,
    pub pitch: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Operands {
    pub maps: [[u64; 16]; 2],
    pub a: Operand,
    pub b: Operand,
    pub depth: u32,
    pub padding: [u32; 7],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Linear {
    pub operands: Operands,
    pub bias: Address,
    pub residual: Address,
    pub out: Address,
    pub rows: u32,
    pub columns: u32,
    pub activation: u32,
    pub scale: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CellTile {
    pub source: Rows,
    pub target: Rows,
    pub first_cell: u32,
    pub pitch: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Similarities {
    pub tiles: Address,
    pub vectors: Address,
    pub cells: Address,
    pub width: u32,
    pub scale: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Pair {
    pub m: u32,
    pub n: u32,
    pub first_cell: u32,
    pub first_line: u32,
    pub header: u32,
    pub room: u32,
}

pub type Line = [u32; 5];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Links {
    pub pairs: Address,
    pub cells: Address,
    pub planes: Address,
    pub lines: Address,
    pub links: Address,
    pub rule: u32,
    pub setting: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Lists {
    pub keys: Address,
    pub floors: Address,
    pub rows: u32,
    pub k: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Sample {
    pub operands: Operands,
    pub lists: Lists,
    pub columns: u32,
    pub padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Listing {
    pub sides: [Lists; 2],
    pub first_row: u32,
    pub first_column: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Search {
    pub operands: Operands,
    pub listing: Listing,
}

/// A scale and an allowance.
pub type RowTerms = [f32; 2];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RoundRows {
    pub vectors: Address,
    pub centres: [Address; 2],
    pub codes: Address,
    pub terms: Address,
    pub rows: u32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Doubts {
    pub listing: Listing,
    pub vectors: [Address; 2],
    pub terms: [Address; 2],
    pub keys: Address,
    pub rows: Address,
    pub count: Address,
    pub room: u32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SearchInt8 {
    pub operands: Operands,
    pub doubts: Doubts,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct NeighbourMeans {
    pub lists: Address,
    pub means: Address,
    pub rows: u32,
    pub k: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Margins {
    pub lists: Address,
    pub means: Address,
    pub other_means: Address,
    pub out: Address,
    pub rows: u32,
    pub k: u32,
    pub margin: u32,
    pub padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct AddAndNorm {
    pub stream: Address,
    pub addend: Address,
    pub out: Address,
    pub norm: Norm,
    pub rows: u32,
    pub factor: f32,
    pub starts: u32,
    pub centred: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Multiply {
    pub factors: Address,
    pub values: Address,
    pub rows: u32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Remember {
    pub rows: Address,
    pub from: Address,
    pub cache: Address,
    pub pitch: u32,
    pub width: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Reach {
    pub keys: Rows,
    pub position: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Attend {
    pub reaches: Address,
    pub rows: Address,
    pub queries: Address,
    pub keys: Address,
    pub bias: Address,
    pub out: Address,
    pub query_pitch: u32,
    pub key_pitch: u32,
    pub heads: u32,
    pub size: u32,
    pub radius: u32,
    pub scale: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Constraint {
    pub banned: Rows,
    pub seed: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Choose {
    pub constraints: Address,
    pub banned: Address,
    pub logits: Address,
    pub out: Address,
    pub pitch: u32,
    pub vocabulary: u32,
    pub choices: u32,
    pub top_k: u32,
    pub temperature: f32,
    pub top_p: f32,
}
