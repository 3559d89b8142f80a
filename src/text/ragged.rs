//! Many short lists in one array.

use crate::error::Result;
use crate::storage::{Array, Key, Keyed, Memory};

#[derive(Clone, Debug, PartialEq)]
pub struct Ragged<T> {
    values: Array<T>,
    offsets: Array<usize>,
}

impl<T: Copy> Default for Ragged<T> {
    fn default() -> Self {
        Self::new(&Memory::default())
    }
}

impl<T: Copy> Ragged<T> {
    pub fn new(memory: &Memory) -> Self {
        Self { values: Array::new(memory), offsets: Array::starting_with(vec![0], memory) }
    }

    pub fn push(&mut self, list: &[T]) -> Result<()> {
        self.values.extend_from_slice(list)?;
        self.offsets.push(self.values.len())
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.values[self.offsets[index]..self.offsets[index + 1]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// One more than there are lists.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }
}

impl<T: bytemuck::Pod> Keyed for Ragged<T> {
    fn add_to(&self, key: Key) -> Key {
        key.and_values(&self.values).and_values(&self.offsets)
    }
}
