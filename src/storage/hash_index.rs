//! Finds the items of an array by their hashes, with its table in an [`Array`] too.

use super::{Array, Memory};
use crate::error::{Error, Result};

/// The share of slots in use is under a half up to here. Beyond it, the hash bits in a slot would run out.
const MOST_ITEMS: usize = 1 << 31;

#[derive(Clone, Debug, Default)]
pub struct HashIndex {
    /// Zero, or a hash's upper half over the item's number plus one. Probing is linear.
    slots: Array<u64>,
    items: usize,
}

/// Slots follow the order of the hashes, so a table is copied to a larger one from start to end.
fn home(hash: u64, slots: usize) -> usize {
    (((hash >> 32) * slots as u64) >> 32) as usize
}

fn place(slots: &mut [u64], slot: u64) {
    let mut at = home(slot, slots.len());
    while slots[at] != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    slots[at] = slot;
}

impl HashIndex {
    pub fn new(memory: &Memory) -> Self {
        Self { slots: Array::new(memory), items: 0 }
    }

    #[inline]
    pub fn find(&self, hash: u64, mut is_it: impl FnMut(usize) -> bool) -> Option<u32> {
        let slots = &*self.slots;
        let mut at = home(hash, slots.len());
        loop {
            let slot = *slots.get(at)?;
            let item = (slot as u32).checked_sub(1)?;
            if slot >> 32 == hash >> 32 && is_it(item as usize) {
                return Some(item);
            }
            at = (at + 1) & (slots.len() - 1);
        }
    }

    /// Enters the next item, and returns its number.
    pub fn push(&mut self, hash: u64) -> Result<u32> {
        if self.items == MOST_ITEMS {
            return Err(Error::limit("more than 2 billion different words or pairs of words"));
        }
        if 2 * self.items >= self.slots.len() {
            let mut larger = Array::filled(0, (2 * self.slots.len()).max(16), self.slots.memory())?;
            self.slots.iter().filter(|&&slot| slot != 0).for_each(|&slot| place(&mut larger, slot));
            self.slots = larger;
        }
        self.items += 1;
        place(&mut self.slots, hash >> 32 << 32 | self.items as u64);
        Ok(self.items as u32 - 1)
    }
}
