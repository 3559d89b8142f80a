//! A growable array that moves to a mapped scratch file when the heap's share is spent.

use std::fs::File;
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use memmap2::{MmapMut, MmapOptions};
use rayon::prelude::*;

use super::Memory;
use crate::error::{Error, Result};

/// How far a scratch file grows ahead of its values.
const MOST_GROWTH: usize = 1 << 24;
static ZEROS: [u8; 1 << 16] = [0; _];

pub struct Array<T> {
    heap: Vec<T>,
    /// Where the values are instead, once they have moved.
    scratch: Option<Scratch>,
    memory: Memory,
    lent_bytes: usize,
}

/// A file without a name, so nothing else changes it and it vanishes with the process.
struct Scratch {
    file: File,
    folder: PathBuf,
    /// Reaches past the file's end, so that it is seldom made anew.
    map: MmapMut,
    file_bytes: usize,
    length: usize,
}

impl Scratch {
    fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            file: tempfile::tempfile_in(folder)?,
            folder: folder.into(),
            map: MmapMut::map_anon(1)?,
            file_bytes: 0,
            length: 0,
        })
    }

    fn reserve(&mut self, bytes: usize) -> io::Result<()> {
        if bytes > self.file_bytes {
            let size = (bytes + bytes.min(MOST_GROWTH)).next_multiple_of(ZEROS.len());
            // A full disk fails this write, where a write through the map to a hole would kill the process.
            (self.file_bytes..size).step_by(ZEROS.len()).try_for_each(|_| self.file.write_all(&ZEROS))?;
            if size > self.map.len() {
                // SAFETY: only this map reaches the file, and only its first `file_bytes` are touched.
                self.map = unsafe { MmapOptions::new().len(2 * size).map_mut(&self.file) }?;
            }
            self.file_bytes = size;
        }
        Ok(())
    }

    fn append<T: Copy>(&mut self, values: &[T]) -> Result<()> {
        self.reserve((self.length + values.len()) * size_of::<T>()).map_err(|cause| failure(&self.folder, &cause))?;
        // SAFETY: there is room, and a map starts on a page, which aligns any T.
        unsafe {
            self.map.as_mut_ptr().cast::<T>().add(self.length).copy_from_nonoverlapping(values.as_ptr(), values.len())
        };
        self.length += values.len();
        Ok(())
    }
}

fn failure(folder: &Path, cause: &io::Error) -> Error {
    Error::io(format_args!("cannot write a scratch file in {}", folder.display()), cause)
}

impl<T> Array<T> {
    pub fn new(memory: &Memory) -> Self {
        Self::starting_with(Vec::new(), memory)
    }

    /// For a few values, which do not count against the limit.
    pub fn starting_with(heap: Vec<T>, memory: &Memory) -> Self {
        Self { heap, scratch: None, memory: memory.clone(), lent_bytes: 0 }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }
}

impl<T: Copy> Array<T> {
    pub fn filled(value: T, length: usize, memory: &Memory) -> Result<Self> {
        let mut array = Self::new(memory);
        array.reserve(length)?;
        array.extend(std::iter::repeat_n(value, length)).map(|()| array)
    }

    pub fn collect(values: impl IntoIterator<Item = T>, memory: &Memory) -> Result<Self> {
        let mut array = Self::new(memory);
        array.extend(values).map(|()| array)
    }

    /// Decides between the heap and a file for so many more values.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.scratch.is_some() || more <= self.heap.capacity() - self.heap.len() {
            return Ok(());
        }
        let capacity = self.heap.len().saturating_add(more).max(2 * self.heap.capacity());
        let bytes = capacity.saturating_mul(size_of::<T>());
        if let Err(folder) = self.memory.lend(bytes - self.lent_bytes) {
            let scratch = Scratch::new(folder).map_err(|cause| failure(folder, &cause));
            match scratch.and_then(|mut scratch| scratch.append(&self.heap).map(|()| scratch)) {
                Ok(scratch) => {
                    (self.heap, self.scratch) = (Vec::new(), Some(scratch));
                    self.memory.take_back(std::mem::take(&mut self.lent_bytes));
                    return Ok(());
                }
                Err(_) if self.memory.overdraw(bytes - self.lent_bytes) => {}
                Err(error) => return Err(error),
            }
        }
        self.lent_bytes = bytes;
        Ok(self.heap.try_reserve_exact(capacity - self.heap.len())?)
    }

    /// For an array in a scratch file. If that cannot grow, the values move back to the heap, where that is allowed.
    fn append_to_file(&mut self, values: &[T]) -> Result<()> {
        let Some(Err(error)) = self.scratch.as_mut().map(|scratch| scratch.append(values)) else { return Ok(()) };
        let (mut heap, capacity) = (Vec::new(), 2 * (self.len() + values.len()));
        if heap.try_reserve_exact(capacity).is_err() || !self.memory.overdraw(capacity * size_of::<T>()) {
            return Err(error);
        }
        heap.extend(self.iter().chain(values));
        (self.heap, self.scratch, self.lent_bytes) = (heap, None, capacity * size_of::<T>());
        Ok(())
    }

    #[inline]
    pub fn extend_from_slice(&mut self, values: &[T]) -> Result<()> {
        if values.len() > self.heap.capacity() - self.heap.len() {
            self.reserve(values.len())?;
        }
        match self.scratch {
            Some(_) => self.append_to_file(values)?,
            None => self.heap.extend_from_slice(values),
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, value: T) -> Result<()> {
        self.extend_from_slice(&[value])
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) -> Result<()> {
        let mut values = values.into_iter();
        self.reserve(values.size_hint().0)?;
        values.try_for_each(|value| self.push(value))
    }

    /// Adds so many copies of a value, and returns them. The current pool's threads share the cost of fresh pages.
    pub fn par_lengthen(&mut self, value: T, more: usize) -> Result<&mut [T]>
    where
        T: Send,
    {
        let (start, run) = (self.len(), [value; 1024]);
        self.reserve(more)?;
        match self.scratch {
            Some(_) => (0..more)
                .step_by(run.len())
                .try_for_each(|done| self.extend_from_slice(&run[..run.len().min(more - done)]))?,
            None => self.heap.par_extend(rayon::iter::repeat_n(value, more)),
        }
        Ok(&mut self[start..])
    }

    pub fn truncate(&mut self, length: usize) {
        self.heap.truncate(length);
        self.scratch.iter_mut().for_each(|scratch| scratch.length = scratch.length.min(length));
    }

    /// Visits the values in order. `keep` also gets the last value that was kept, and may change it.
    pub fn fold_runs(&mut self, mut keep: impl FnMut(Option<&mut T>, &T) -> bool) {
        let (values, mut kept) = (&mut **self, 0);
        for place in 0..values.len() {
            let value = values[place];
            if keep(values[..kept].last_mut(), &value) {
                values[kept] = value;
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.fold_runs(|_, value| keep(value));
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `append` has written that many values of this type.
        self.scratch
            .as_ref()
            .map_or(&self.heap, |file| unsafe { std::slice::from_raw_parts(file.map.as_ptr().cast(), file.length) })
    }
}

impl<T> DerefMut for Array<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the same.
        self.scratch.as_mut().map_or(&mut self.heap, |file| unsafe {
            std::slice::from_raw_parts_mut(file.map.as_mut_ptr().cast(), file.length)
        })
    }
}

impl<T> Drop for Array<T> {
    fn drop(&mut self) {
        self.memory.take_back(self.lent_bytes);
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(values: Vec<T>) -> Self {
        Self::starting_with(values, &Memory::default())
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

/// The copy is on the heap.
impl<T: Clone> Clone for Array<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T: PartialEq> PartialEq for Array<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Array<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}
