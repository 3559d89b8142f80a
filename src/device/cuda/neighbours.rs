//! Drives the search of kernels/neighbours.cu over sides of any size.
//!
//! As many targets as fit stay on the card, and the sources pass by in chunks. Two queues take the chunks in turn, so
//! that one copies while the other multiplies.

use std::ops::Range;

use half::f16;

use super::matrix::{WIDTH_STEP, require};
use super::parameters::{self, Lists, Operand};
use super::queue::{Buffer, Queue};
use super::{Cuda, product};
use crate::device::{MAX_NEIGHBOURS, Neighbour, Neighbours, Vectors};
use crate::error::{Error, ErrorKind, Result, try_filled};
use crate::job::{Job, ranges};

/// Keeps a launch's count of tiles within 32 bits.
const MOST_RESIDENT_ROWS: usize = 1 << 24;
/// Sixteen of the widest tiles, whose quads make the 64 groups that the largest k needs for a floor.
const LEAST_SAMPLE_ROWS: usize = 3072;
/// Of a larger side, one row in so many is sampled. The two samples together add twice that share to the work.
const SAMPLE_STEP: usize = 128;
const ROWS_PADDED_AT_ONCE: usize = 4096;

/// Some rows of one side on the card, with their lists.
struct Block {
    queue: Queue,
    vectors: Buffer,
    keys: Buffer,
    floors: Buffer,
    rows: Range<usize>,
    /// The width, padded with zeros.
    pitch: usize,
    k: usize,
}

impl Block {
    fn new(cuda: &Cuda, most_rows: usize, pitch: usize, k: usize) -> Result<Self> {
        let mut queue = Queue::new(&cuda.kernels)?;
        let [mut vectors, mut keys, mut floors] = <[Buffer; 3]>::default();
        queue.reserve::<f16>(&mut vectors, most_rows * pitch)?;
        queue.reserve::<u64>(&mut keys, most_rows * k)?;
        queue.reserve::<u32>(&mut floors, most_rows)?;
        Ok(Self { queue, vectors, keys, floors, rows: 0..0, pitch, k })
    }

    fn load(&mut self, side: Vectors, rows: Range<usize>) -> Result<()> {
        let values = &side.values[rows.start * side.width..rows.end * side.width];
        self.rows = rows;
        if side.width == self.pitch {
            return self.queue.upload(&self.vectors, 0, values);
        }
        let mut padded = try_filled(f16::ZERO, self.rows.len().min(ROWS_PADDED_AT_ONCE) * self.pitch)?;
        for (index, piece) in values.chunks(ROWS_PADDED_AT_ONCE * side.width).enumerate() {
            for (to, from) in padded.chunks_mut(self.pitch).zip(piece.chunks(side.width)) {
                to[..side.width].copy_from_slice(from);
            }
            let filled = &padded[..piece.len() / side.width * self.pitch];
            self.queue.upload(&self.vectors, index * ROWS_PADDED_AT_ONCE * self.pitch, filled)?;
        }
        Ok(())
    }

    /// The vectors and lists of this block and then of `other`, for a launch on this block's queue.
    fn hold_with(&mut self, other: &Self) -> ([Operand; 2], [Lists; 2]) {
        let blocks = [(&self.vectors, &self.keys, &self.floors), (&other.vectors, &other.keys, &other.floors)];
        let sizes = [(self.rows.len() as u32, self.k as u32), (other.rows.len() as u32, other.k as u32)];
        let (queue, pitch) = (&mut self.queue, self.pitch as u32);
        let operands = [0, 1].map(|side| Operand { values: queue.hold(blocks[side].0), rows: sizes[side].0, pitch });
        let lists = [0, 1].map(|side| {
            let ((_, keys, floors), (rows, k)) = (blocks[side], sizes[side]);
            Lists { keys: queue.hold(keys), floors: queue.hold(floors), rows, k }
        });
        (operands, lists)
    }

    /// Empties the lists, and sets their floors from evenly spaced rows of `other`.
    fn start_lists(&mut self, cuda: &Cuda, other: &Self) -> Result<()> {
        self.queue.zero::<u64>(&self.keys, self.rows.len() * self.k)?;
        let ([own, all], [lists, _]) = self.hold_with(other);
        let step = (other.rows.len() / LEAST_SAMPLE_ROWS).clamp(1, SAMPLE_STEP) as u32;
        let sample = Operand { rows: all.rows / step, pitch: all.pitch * step, ..all };
        let (kernel, set_floors) = (cuda.kernels.sample, cuda.kernels.set_floors);
        let (operands, blocks) = product::prepare(&cuda.kernels, &kernel, own, sample, self.pitch)?;
        let parameters = parameters::Sample { operands, lists, columns: sample.rows, padding: 0 };
        self.queue.launch(kernel.with(blocks, &parameters));
        self.queue.launch(set_floors.with(set_floors.blocks(self.rows.len()), &lists));
        Ok(())
    }

    fn start_search(&mut self, cuda: &Cuda, targets: &Self) -> Result<()> {
        let (([a, b], sides), kernel) = (self.hold_with(targets), cuda.kernels.search);
        let (operands, blocks) = product::prepare(&cuda.kernels, &kernel, a, b, self.pitch)?;
        let parameters = parameters::Search { operands, sides, first_row: self.rows.start as u32, padding: 0 };
        self.queue.launch(kernel.with(blocks, &parameters));
        self.queue.submit()
    }

    /// Waits for the lists and merges them into `found`, counting their indices from `first_index`. Returns the number
    /// of rows, and leaves the block without any.
    fn collect(&mut self, found: &mut Neighbours, first_index: usize) -> Result<usize> {
        let (rows, k) = (std::mem::take(&mut self.rows), self.k);
        self.queue.download(&self.keys, rows.len() * k, |first, keys: &[u64]| {
            for (place, &key) in (rows.start * k + first..).zip(keys).filter(|(_, key)| **key != 0) {
                let rank = (key >> 32) as u32;
                let score = f32::from_bits(if rank >> 31 == 1 { rank ^ 1 << 31 } else { !rank });
                let neighbour = Neighbour { score, index: !(key as u32) + first_index as u32 };
                if first_index == 0 {
                    found.lists[place] = neighbour;
                } else {
                    neighbour.offer_to(&mut found.lists[place - place % k..][..k]);
                }
            }
        })?;
        Ok(rows.len())
    }
}

struct Workspace {
    chunks: [Block; 2],
    chunk_rows: usize,
    targets: Block,
    target_rows: usize,
}

impl Workspace {
    /// Takes up to three quarters of the free memory, and less each time that the card refuses.
    fn new(cuda: &Cuda, rows: [usize; 2], width: usize, k: [usize; 2]) -> Result<Self> {
        let (free, pitch) = (cuda.kernels.context().free_bytes()?, width.next_multiple_of(WIDTH_STEP));
        let row_bytes = k.map(|k| pitch * size_of::<f16>() + k * size_of::<u64>() + size_of::<u32>());
        let mut chunk_rows = (free / 8 / row_bytes[0]).min(cuda.rows_for_all_multiprocessors()).clamp(1, rows[0]);
        let mut target_rows = (free / 2 / row_bytes[1]).min(MOST_RESIDENT_ROWS).clamp(1, rows[1]);
        loop {
            let attempt = Block::new(cuda, target_rows, pitch, k[1]).and_then(|targets| {
                let chunks = [Block::new(cuda, chunk_rows, pitch, k[0])?, Block::new(cuda, chunk_rows, pitch, k[0])?];
                Ok(Self { chunks, chunk_rows, targets, target_rows })
            });
            match attempt {
                Err(error) if error.kind() == ErrorKind::OutOfMemory && chunk_rows.max(target_rows) > 1 => {
                    let most = chunk_rows.max(target_rows) / 2;
                    (chunk_rows, target_rows) = (chunk_rows.min(most), target_rows.min(most));
                }
                outcome => return outcome,
            }
        }
    }
}

pub fn search(cuda: &Cuda, source: Vectors, target: Vectors, k: usize, job: &Job) -> Result<[Neighbours; 2]> {
    require(source.width == target.width && source.width > 0 && (1..=MAX_NEIGHBOURS).contains(&k), "neighbours")?;
    let rows = [source.rows(), target.rows()];
    require(rows.iter().all(|rows| (1..u32::MAX as usize).contains(rows)), "neighbours")?;
    let k = [k.min(rows[1]), k.min(rows[0])];
    let unfilled = |side: usize| {
        try_filled(Neighbour::NONE, rows[side] * k[side]).map(|lists| Neighbours { k: k[side], lists: lists.into() })
    };
    let (mut of_sources, mut of_targets) = (unfilled(0)?, unfilled(1)?);
    let Workspace { mut chunks, chunk_rows, mut targets, target_rows } = Workspace::new(cuda, rows, source.width, k)?;

    for resident in ranges(0..rows[1], target_rows) {
        targets.load(target, resident.clone())?;
        let mut collect = |chunk: &mut Block| {
            let searched = chunk.collect(&mut of_sources, resident.start)?;
            job.advance(searched as u64 * resident.len() as u64)
        };
        for (turn, rows) in ranges(0..rows[0], chunk_rows).enumerate() {
            let chunk = &mut chunks[turn % 2];
            collect(chunk)?;
            chunk.load(source, rows)?;
            if turn == 0 {
                targets.start_lists(cuda, chunk)?;
                targets.queue.finish()?;
            }
            chunk.start_lists(cuda, &targets)?;
            chunk.start_search(cuda, &targets)?;
        }
        chunks.iter_mut().try_for_each(collect)?;
        targets.collect(&mut of_targets, 0)?;
    }

    // A NaN enters no list, so its row stays unfilled.
    let found = [of_sources, of_targets];
    let finite = found.iter().flat_map(|side| side.lists.iter()).all(|neighbour| neighbour.score.is_finite());
    if finite { Ok(found) } else { Err(Error::not_finite()) }
}
