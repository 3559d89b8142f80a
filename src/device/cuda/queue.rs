//! A stream and the work that waits to go onto it.
//!
//! Launches are recorded, and sent only when the host needs a result. All their tables then go up in one copy, and a
//! series that recurs goes as a graph. An operation first reserves memory, then makes its table, and only then takes
//! addresses and launches, because the first two steps may finish the queue.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use cudarc::driver::sys;

use super::driver::{Address, Context, Memory, Pinned, Stream};
use super::graphs::Graphs;
use super::kernels::{Kernels, Launch};
use crate::error::{ErrorKind, Result};
use crate::job::ranges;

const TABLE_HEADER_BYTES: usize = 16;
const LEAST_PINNED_BYTES: usize = 1 << 16;
const MOST_STAGED_BYTES: usize = 1 << 24;

/// Counts of rows and entries are rounded up for launching, so that batches of similar size make the same series.
pub fn padded(count: usize) -> usize {
    count.next_multiple_of(64)
}

/// Memory that grows on demand, and forgets its contents when it does.
#[derive(Default)]
pub struct Buffer(Option<Arc<Memory>>);

impl Buffer {
    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |memory| memory.bytes)
    }

    /// Zero for a buffer that has never been reserved.
    fn address(&self) -> Address {
        self.0.as_ref().map_or(0, |memory| memory.address)
    }
}

/// `Table` in kernels/common.cuh. It lasts until its queue next finishes.
#[derive(Clone, Copy)]
pub struct Table {
    pub address: Address,
    pub padded_entries: usize,
    round: u64,
}

impl Table {
    pub fn first_entry(&self) -> Address {
        self.address + TABLE_HEADER_BYTES as u64
    }
}

/// The tables of one round, end to end, on the host and mirrored on the card.
struct Tables {
    host: Pinned,
    card: Arc<Memory>,
    written: usize,
    sent: usize,
}

pub struct Queue {
    // Dropped first, which waits for the work that uses the other fields.
    stream: Stream,
    kernels: Arc<Kernels>,
    recorded: Vec<Launch>,
    in_use: Vec<Arc<Memory>>,
    tables: Option<Tables>,
    /// Large copies pass through this, in either direction.
    staging: Option<Pinned>,
    graphs: Graphs,
    /// How many times the queue has finished.
    round: u64,
    pub wants_graphs: bool,
}

impl Queue {
    pub fn new(kernels: &Arc<Kernels>) -> Result<Self> {
        Ok(Self {
            stream: Stream::new(kernels.context())?,
            kernels: kernels.clone(),
            recorded: Vec::new(),
            in_use: Vec::new(),
            tables: None,
            staging: None,
            graphs: Graphs::default(),
            round: 0,
            wants_graphs: false,
        })
    }

    fn context(&self) -> &Arc<Context> {
        self.kernels.context()
    }

    /// Makes room for `count` values of `T`. A buffer that has had to grow gets some to spare, if the card has it.
    pub fn reserve<T>(&mut self, buffer: &mut Buffer, count: usize) -> Result<()> {
        let bytes = count.saturating_mul(size_of::<T>());
        if bytes <= buffer.bytes() {
            return Ok(());
        }
        let spare = buffer.0.take().map_or(0, |_| bytes / 4);
        buffer.0 = Some(match Memory::new(self.context(), bytes.saturating_add(spare)) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.finish()?;
                Memory::new(self.context(), bytes)?
            }
            outcome => outcome?,
        });
        Ok(())
    }

    /// The buffer's address, which stays valid until the queue finishes, whatever becomes of the buffer.
    pub fn hold(&mut self, buffer: &Buffer) -> Address {
        self.in_use.extend(buffer.0.clone());
        buffer.address()
    }

    pub fn table<T: Pod>(&mut self, entries: &[T]) -> Result<Table> {
        let padded_entries = padded(entries.len());
        let bytes = TABLE_HEADER_BYTES + padded_entries * size_of::<T>();
        if self.tables.as_ref().is_some_and(|tables| tables.written + bytes > tables.host.bytes) {
            self.finish()?;
            let outgrown = self.tables.take().map_or(0, |tables| tables.host.bytes);
            self.tables = Some(self.new_tables(outgrown + bytes)?);
        }
        let tables = match self.tables.take() {
            Some(tables) => tables,
            None => self.new_tables(bytes)?,
        };
        let tables = self.tables.insert(tables);
        let start = tables.written;
        tables.written += bytes;
        // SAFETY: only bytes before `start` have been sent in this round.
        let (header, body) = unsafe { tables.host.slice(start..start + bytes) }.split_at_mut(TABLE_HEADER_BYTES);
        header[..4].copy_from_slice(&(entries.len() as u32).to_ne_bytes());
        body[..size_of_val(entries)].copy_from_slice(bytemuck::cast_slice(entries));
        Ok(Table { address: tables.card.address + start as u64, padded_entries, round: self.round })
    }

    /// Making the second table may end the round of the first.
    pub fn two_tables<A: Pod, B: Pod>(&mut self, first: &[A], second: &[B]) -> Result<[Table; 2]> {
        loop {
            let tables = [self.table(first)?, self.table(second)?];
            if self.still_has(&tables[0]) {
                return Ok(tables);
            }
        }
    }

    fn new_tables(&self, bytes: usize) -> Result<Tables> {
        let bytes = bytes.next_power_of_two().max(LEAST_PINNED_BYTES);
        let (card, host) = (Memory::new(self.context(), bytes)?, Pinned::new(self.context(), bytes)?);
        Ok(Tables { host, card, written: 0, sent: 0 })
    }

    pub fn still_has(&self, table: &Table) -> bool {
        table.round == self.round
    }

    /// The parameters may name only held buffers and current tables, and the caller has checked their sizes.
    pub fn launch(&mut self, launch: Launch) {
        if launch.blocks > 0 {
            self.recorded.push(launch);
        }
    }

    /// Sends what has been recorded, without waiting for it.
    pub fn submit(&mut self) -> Result<()> {
        let series = std::mem::take(&mut self.recorded);
        if let Some(tables) = self.tables.as_mut().filter(|tables| tables.sent < tables.written) {
            let (to, bytes) = (tables.card.address + tables.sent as u64, tables.written - tables.sent);
            let from = tables.host.start.0.wrapping_byte_add(tables.sent);
            // SAFETY: both ranges are inside the tables, which do not change there until the queue has finished.
            self.stream.call("send tables", |stream| unsafe { sys::cuMemcpyHtoDAsync_v2(to, from, bytes, stream) })?;
            tables.sent = tables.written;
        }
        let as_graph = self.wants_graphs && series.len() > 2;
        let graph = if as_graph { self.graphs.recall(self.kernels.context(), &series)? } else { None };
        // SAFETY: `launch` asks for no less.
        unsafe {
            match graph {
                Some(graph) => graph.start(&self.stream),
                None => series.iter().try_for_each(|launch| launch.start(&self.stream)),
            }
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        let outcome = self.submit().and(self.stream.wait());
        self.in_use.clear();
        self.round += 1;
        if let Some(tables) = &mut self.tables {
            (tables.written, tables.sent) = (0, 0);
        }
        outcome
    }

    pub fn zero<T>(&mut self, buffer: &Buffer, count: usize) -> Result<()> {
        let bytes = count * size_of::<T>();
        assert!(bytes <= buffer.bytes());
        self.submit()?;
        let to = self.hold(buffer);
        // SAFETY: the range is inside the buffer.
        self.stream.call("clear memory", |stream| unsafe { sys::cuMemsetD8Async(to, 0, bytes, stream) })
    }

    /// Writes `values` from value `first` of the buffer on, and finishes. Other queues compute meanwhile.
    pub fn upload<T: Pod>(&mut self, buffer: &Buffer, first: usize, values: &[T]) -> Result<()> {
        let (start, bytes) = (first * size_of::<T>(), size_of_val(values));
        assert!(start + bytes <= buffer.bytes());
        if bytes == 0 {
            return Ok(());
        }
        self.submit()?;
        let (to, from) = (buffer.address() + start as u64, values.as_ptr().cast());
        // SAFETY: the range is inside the buffer, and both sides are borrowed until the copy has ended.
        let copy = |stream| unsafe { sys::cuMemcpyHtoDAsync_v2(to, from, bytes, stream) };
        self.stream.call("copy to the GPU", copy).and(self.finish())
    }

    /// The same for `rows` of `pitch` values, which `fill` writes straight to pinned memory, some at a time. It is told
    /// the first of them.
    pub fn upload_rows<T: Pod>(
        &mut self,
        buffer: &Buffer,
        rows: Range<usize>,
        pitch: usize,
        mut fill: impl FnMut(usize, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        let row_bytes = pitch * size_of::<T>();
        let mut staging = self.take_staging(rows.len() * row_bytes, row_bytes)?;
        for piece in ranges(rows, staging.bytes / row_bytes) {
            // SAFETY: each copy has ended when `upload` returns.
            let values = bytemuck::cast_slice_mut(unsafe { staging.slice(0..piece.len() * row_bytes) });
            fill(piece.start, values)?;
            self.upload(buffer, piece.start * pitch, values)?;
        }
        self.staging = Some(staging);
        Ok(())
    }

    fn take_staging(&mut self, all_bytes: usize, least_bytes: usize) -> Result<Pinned> {
        let wanted = all_bytes.next_power_of_two().clamp(LEAST_PINNED_BYTES, MOST_STAGED_BYTES).max(least_bytes);
        match self.staging.take().filter(|staging| staging.bytes >= wanted) {
            Some(staging) => Ok(staging),
            None => Pinned::new(self.context(), wanted),
        }
    }

    pub fn buffer_of<T: Pod>(&mut self, values: &[T]) -> Result<Buffer> {
        let mut buffer = Buffer::default();
        self.reserve::<T>(&mut buffer, values.len())?;
        self.upload(&buffer, 0, values)?;
        Ok(buffer)
    }

    /// Finishes, and hands over the buffer's first `count` values in pieces, each with the index of its first value.
    pub fn download<T: Pod>(&mut self, buffer: &Buffer, count: usize, mut take: impl FnMut(usize, &[T])) -> Result<()> {
        assert!(count * size_of::<T>() <= buffer.bytes());
        let mut results = self.take_staging(count * size_of::<T>(), 0)?;
        let piece = results.bytes / size_of::<T>();
        self.submit()?;
        for first in (0..count).step_by(piece) {
            let bytes = piece.min(count - first) * size_of::<T>();
            let (to, from) = (results.start.0, buffer.address() + (first * size_of::<T>()) as u64);
            // SAFETY: both ranges are in bounds, and the copy has ended before it is read.
            unsafe {
                let copy = |stream| sys::cuMemcpyDtoHAsync_v2(to, from, bytes, stream);
                self.stream.call("copy from the GPU", copy).and(self.finish())?;
                take(first, bytemuck::cast_slice(results.slice(0..bytes)));
            }
        }
        self.staging = Some(results);
        Ok(())
    }

    pub fn download_all<T: Pod>(&mut self, buffer: &Buffer, count: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        values.try_reserve_exact(count)?;
        self.download(buffer, count, |_, piece| values.extend_from_slice(piece))?;
        Ok(values)
    }
}
