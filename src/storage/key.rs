//! Names a piece of work by a hash of everything that its result depends on.

use std::fmt::{self, Write};

use bytemuck::Pod;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::error::Result;

/// What an item costs beside its text, in bytes of text.
const ITEM_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u128);

/// Something that work depends on.
pub trait Keyed {
    fn add_to(&self, key: Key) -> Key;
}

struct Writer(Xxh3);

impl Write for Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl Key {
    pub fn and_values<T: Pod>(self, values: &[T]) -> Self {
        let both = [self.0, xxh3_128(bytemuck::cast_slice(values))];
        Self(xxh3_128(bytemuck::cast_slice(&both)))
    }

    pub fn and(self, other: &(impl Keyed + ?Sized)) -> Self {
        other.add_to(self)
    }

    /// By their debug form, so that no field can be forgotten. They must hold no hash map.
    pub fn and_options(self, options: &impl fmt::Debug) -> Self {
        let mut writer = Writer(Xxh3::new());
        let _ = write!(writer, "{options:?}");
        self.and_values(&[writer.0.digest128()])
    }

    /// Cuts a stream into pieces of about `usual` bytes of text, each with this key and that of its items. The items
    /// themselves decide where a piece ends, so a line that is added or changed leaves the other pieces as they were.
    pub fn pieces<T: Keyed>(
        self,
        items: impl Iterator<Item = Result<T>>,
        usual: usize,
        text_bytes: impl Fn(&T) -> usize,
    ) -> impl Iterator<Item = Result<(Self, Vec<T>)>> {
        let mut items = items.fuse();
        let mut next_piece = move || {
            let (mut key, mut piece, mut bytes) = (self, Vec::new(), 0);
            while let Some(item) = items.next().transpose()? {
                let (own, size) = (Self::default().and(&item), text_bytes(&item) + ITEM_BYTES);
                (key, bytes) = (key.and(&own), bytes + size);
                piece.try_reserve(1)?;
                piece.push(item);
                let is_border = own.0 as u64 % (usual as u64 / 4 * 3 + 1) < size as u64;
                if is_border && bytes >= usual / 4 || bytes / 4 >= usual {
                    break;
                }
            }
            Ok((!piece.is_empty()).then_some((key, piece)))
        };
        std::iter::from_fn(move || next_piece().transpose())
    }
}

impl Keyed for Key {
    fn add_to(&self, key: Key) -> Key {
        key.and_values(&[self.0])
    }
}

impl Keyed for str {
    fn add_to(&self, key: Key) -> Key {
        key.and_values(self.as_bytes())
    }
}

impl Keyed for String {
    fn add_to(&self, key: Key) -> Key {
        key.and(&**self)
    }
}

impl<T: Keyed + ?Sized> Keyed for &T {
    fn add_to(&self, key: Key) -> Key {
        key.and(*self)
    }
}

impl<T: Keyed> Keyed for [T; 2] {
    fn add_to(&self, key: Key) -> Key {
        key.and(&self[0]).and(&self[1])
    }
}
