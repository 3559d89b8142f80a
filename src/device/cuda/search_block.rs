//! Some rows of one side of a search on the GPU, and the launches of kernels/neighbours.cu and neighbours_int8.cu.

use std::ops::Range;

use half::f16;

use super::kernels::Int8Kernels;
use super::parameters::{self, Doubts, Listing, Lists, Operand, RowTerms};
use super::queue::{Buffer, Queue};
use super::{Cuda, product};
use crate::device::{Neighbour, Neighbours, Rows};
use crate::error::Result;

/// Sixteen of the widest tiles, whose quads make the 64 groups that the largest k needs for a floor.
const LEAST_SAMPLE_ROWS: usize = 3072;
/// Of a larger side, one row in so many is sampled. The two samples together add twice that share to the work.
const SAMPLE_STEP: usize = 128;
/// A key and a row.
pub const DOUBT_BYTES: usize = size_of::<u64>() + size_of::<u32>();

/// How the rows of one side are kept.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// The width, padded with zeros.
    pub pitch: usize,
    pub k: usize,
    pub is_rounded: bool,
}

impl Layout {
    pub fn row_bytes(self) -> usize {
        let rounded = if self.is_rounded { self.pitch + size_of::<RowTerms>() } else { 0 };
        self.pitch * size_of::<f16>() + self.k * size_of::<u64>() + size_of::<u32>() + rounded
    }
}

#[derive(Default)]
struct Buffers {
    vectors: Buffer,
    keys: Buffer,
    floors: Buffer,
    /// The rest serve the search in int8. This side's centre comes before the other's.
    centres: Buffer,
    codes: Buffer,
    terms: Buffer,
    doubts: Buffer,
    doubt_count: Buffer,
}

/// The addresses of some rows of a block.
#[derive(Clone, Copy)]
struct Held {
    vectors: Operand,
    codes: Operand,
    terms: u64,
    lists: Lists,
    /// The number of the first of them on its side.
    first: u32,
}

pub struct Block {
    pub queue: Queue,
    buffers: Buffers,
    layout: Layout,
    /// Those that have arrived.
    pub rows: Range<usize>,
    room_for_doubts: usize,
}

impl Block {
    pub fn new(cuda: &Cuda) -> Result<Self> {
        let queue = Queue::new(&cuda.kernels)?;
        Ok(Self { queue, buffers: Buffers::default(), layout: Layout::default(), rows: 0..0, room_for_doubts: 0 })
    }

    pub fn reserve(&mut self, layout: Layout, rows: usize, doubts: usize) -> Result<()> {
        (self.layout, self.room_for_doubts) = (layout, doubts);
        let Self { queue, buffers, .. } = self;
        queue.reserve::<f16>(&mut buffers.vectors, rows * layout.pitch)?;
        queue.reserve::<u64>(&mut buffers.keys, rows * layout.k)?;
        queue.reserve::<u32>(&mut buffers.floors, rows)?;
        if layout.is_rounded {
            queue.reserve::<f32>(&mut buffers.centres, 2 * layout.pitch)?;
            queue.reserve::<i8>(&mut buffers.codes, rows * layout.pitch)?;
            queue.reserve::<RowTerms>(&mut buffers.terms, rows)?;
            queue.reserve::<[u8; DOUBT_BYTES]>(&mut buffers.doubts, doubts)?;
            queue.reserve::<u32>(&mut buffers.doubt_count, 1)?;
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let Buffers { vectors, keys, codes, doubts, .. } = &self.buffers;
        [vectors, keys, codes, doubts].map(Buffer::bytes).iter().sum()
    }

    pub fn set_centres(&mut self, own: &[f32], other: &[f32]) -> Result<()> {
        let padding = vec![0.0; self.layout.pitch - own.len()];
        self.queue.upload(&self.buffers.centres, 0, &[own, &padding, other, &padding].concat())
    }

    /// Leaves the block with no rows and empty lists, ready for these.
    pub fn start(&mut self, rows: &Range<usize>) -> Result<()> {
        self.rows = rows.start..rows.start;
        self.queue.zero::<u64>(&self.buffers.keys, rows.len() * self.layout.k)
    }

    /// Adds the side's next rows, up to `end`. They have arrived when it returns, and are being rounded.
    pub fn extend(&mut self, cuda: &Cuda, side: &dyn Rows, end: usize) -> Result<()> {
        let (first, added, pitch) = (self.rows.start, self.rows.end..end, self.layout.pitch);
        let read = |place, out: &mut [f16]| side.read_rows(first + place, pitch, out, &cuda.pool);
        self.queue.upload_rows(&self.buffers.vectors, added.start - first..end - first, pitch, read)?;
        self.rows.end = end;
        if let Some(Int8Kernels { round_rows, .. }) = cuda.kernels.int8 {
            let (held, own) = (self.hold(added.clone()), self.queue.hold(&self.buffers.centres));
            let parameters = parameters::RoundRows {
                vectors: held.vectors.values,
                centres: [own, own + (pitch * size_of::<f32>()) as u64],
                codes: held.codes.values,
                terms: held.terms,
                rows: added.len() as u32,
                width: pitch as u32,
            };
            self.queue.launch(round_rows.with(round_rows.blocks(added.len()), &parameters));
        }
        Ok(())
    }

    fn hold(&mut self, rows: Range<usize>) -> Held {
        self.buffers.hold(&mut self.queue, self.layout, rows.start - self.rows.start, rows)
    }

    /// For a launch on this block's queue.
    fn hold_from(&mut self, other: &Self, rows: Range<usize>) -> Held {
        other.buffers.hold(&mut self.queue, other.layout, rows.start - other.rows.start, rows)
    }

    /// Sets these rows' floors from evenly spaced rows of `other`.
    pub fn set_floors(&mut self, cuda: &Cuda, rows: Range<usize>, other: &Self) -> Result<()> {
        let (own, all) = (self.hold(rows.clone()), self.hold_from(other, other.rows.clone()).vectors);
        let step = (other.rows.len() / LEAST_SAMPLE_ROWS).clamp(1, SAMPLE_STEP) as u32;
        let sample = Operand { rows: all.rows / step, pitch: all.pitch * step, ..all };
        let (kernel, set_floors) = (cuda.kernels.f16.sample, cuda.kernels.f16.set_floors);
        let (operands, blocks) = product::prepare(&cuda.kernels, &kernel, own.vectors, sample, self.layout.pitch)?;
        let parameters = parameters::Sample { operands, lists: own.lists, columns: sample.rows, padding: 0 };
        self.queue.launch(kernel.with(blocks, &parameters));
        self.queue.launch(set_floors.with(set_floors.blocks(rows.len()), &own.lists));
        Ok(())
    }

    /// Compares all its rows with those of the targets, and does not wait.
    pub fn search(&mut self, cuda: &Cuda, targets: &Self, columns: Range<usize>) -> Result<()> {
        let (a, b, pitch) = (self.hold(self.rows.clone()), self.hold_from(targets, columns), self.layout.pitch);
        let listing = Listing { sides: [a.lists, b.lists], first_row: a.first, first_column: b.first };
        let Some(Int8Kernels { search_int8, rescore, search_again, .. }) = cuda.kernels.int8 else {
            let kernel = cuda.kernels.f16.search;
            let (operands, blocks) = product::prepare(&cuda.kernels, &kernel, a.vectors, b.vectors, pitch)?;
            self.queue.launch(kernel.with(blocks, &parameters::Search { operands, listing }));
            return self.queue.submit();
        };
        self.queue.zero::<u32>(&self.buffers.doubt_count, 1)?;
        let log = self.queue.hold(&self.buffers.doubts);
        let doubts = Doubts {
            listing,
            vectors: [a.vectors.values, b.vectors.values],
            terms: [a.terms, b.terms],
            keys: log,
            rows: log + (self.room_for_doubts * size_of::<u64>()) as u64,
            count: self.queue.hold(&self.buffers.doubt_count),
            room: self.room_for_doubts as u32,
            width: pitch as u32,
        };
        for kernel in [search_int8, search_again] {
            let (operands, blocks) = product::prepare(&cuda.kernels, &kernel, a.codes, b.codes, pitch / 2)?;
            self.queue.launch(kernel.with(blocks, &parameters::SearchInt8 { operands, doubts }));
        }
        self.queue.launch(rescore.with(rescore.resident_blocks, &doubts));
        self.queue.submit()
    }

    /// Waits for the lists, and copies them to `found` or merges them into it. Returns the number of rows, and leaves
    /// the block without any.
    pub fn collect(&mut self, found: &mut Neighbours, merges: bool) -> Result<usize> {
        let (rows, k) = (std::mem::take(&mut self.rows), self.layout.k);
        self.queue.download(&self.buffers.keys, rows.len() * k, |first, keys: &[u64]| {
            for (place, &key) in (rows.start * k + first..).zip(keys).filter(|(_, key)| **key != 0) {
                let rank = (key >> 32) as u32;
                let score = f32::from_bits(if rank >> 31 == 1 { rank ^ 1 << 31 } else { !rank });
                let neighbour = Neighbour { score, index: !(key as u32) };
                if merges {
                    neighbour.offer_to(found.row_mut(place / k));
                } else {
                    found.lists[place] = neighbour;
                }
            }
        })?;
        Ok(rows.len())
    }
}

impl Buffers {
    /// The first of the `rows` lies at `place`.
    fn hold(&self, queue: &mut Queue, Layout { pitch, k, .. }: Layout, place: usize, rows: Range<usize>) -> Held {
        let mut at = |buffer, row_bytes: usize| queue.hold(buffer) + (place * row_bytes) as u64;
        let count = rows.len() as u32;
        Held {
            vectors: Operand { values: at(&self.vectors, pitch * size_of::<f16>()), rows: count, pitch: pitch as u32 },
            codes: Operand { values: at(&self.codes, pitch), rows: count, pitch: pitch as u32 / 2 },
            terms: at(&self.terms, size_of::<RowTerms>()),
            lists: Lists {
                keys: at(&self.keys, k * size_of::<u64>()),
                floors: at(&self.floors, size_of::<u32>()),
                rows: count,
                k: k as u32,
            },
            first: rows.start as u32,
        }
    }
}
