//! A file of a work folder. It is written as a stream and read through a map, so its size costs no memory.
//!
//! Little-endian: 12 bytes of magic, the version (u32), the key (u128), the number of sections and each one's length
//! (u64), the sections padded with zeros to 8 bytes, and the XXH3-128 of all that. Every version has that start and end.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use memmap2::Mmap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Key;
use crate::error::{Error, Result};

const MAGIC: &[u8; 12] = b"libbli piece";
/// Raise it when the layout of all pieces changes.
pub const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 16;
const ALIGNMENT: usize = 8;

pub struct Piece {
    map: Mmap,
    sections: Vec<Range<usize>>,
}

impl Piece {
    pub(super) fn write(out: &mut impl Write, key: Key, sections: &[&[u8]]) -> io::Result<()> {
        let lengths = Vec::from_iter(
            [sections.len()].into_iter().chain(sections.iter().map(|one| one.len())).map(|length| length as u64),
        );
        let header = [MAGIC, &VERSION.to_le_bytes()[..], &key.0.to_le_bytes(), cast_slice(&lengths)].concat();
        let padded = sections
            .iter()
            .flat_map(|&one| [one, &[0; ALIGNMENT][..one.len().next_multiple_of(ALIGNMENT) - one.len()]]);
        let mut checksum = Xxh3::new();
        for bytes in [&header[..]].into_iter().chain(padded) {
            checksum.update(bytes);
            out.write_all(bytes)?;
        }
        out.write_all(&checksum.digest128().to_le_bytes())
    }

    /// `None` if the file is damaged, or is another piece.
    pub(super) fn read(file: &File, key: Key) -> Result<Option<Self>> {
        // SAFETY: the folder is locked, and a piece is only ever replaced whole.
        let map = unsafe { Mmap::map(file) }.map_err(|cause| Error::io("cannot map it", &cause))?;
        let Some((body, checksum)) = map.split_last_chunk::<CHECKSUM_BYTES>() else { return Ok(None) };
        if body.len() < HEADER_BYTES + ALIGNMENT || xxh3_128(body) != u128::from_le_bytes(*checksum) {
            return Ok(None);
        }
        let version: u32 = pod_read_unaligned(&body[MAGIC.len()..16]);
        if version > VERSION {
            return Err(Error::input(format!("format version {version}, but this libbli reads {VERSION}; upgrade it")));
        }
        let is_wanted = version == VERSION && body[16..HEADER_BYTES] == key.0.to_le_bytes();
        Ok(is_wanted.then(|| sections(body)).flatten().map(|sections| Self { map, sections }))
    }

    /// Of values that are aligned to at most 8 bytes.
    pub fn section<T: Pod>(&self, index: usize) -> &[T] {
        cast_slice(&self.map[self.sections[index].clone()])
    }

    pub(super) fn last_section(&self) -> &[u8] {
        self.sections.last().map_or(&[], |section| &self.map[section.clone()])
    }

    /// Stands for the whole content.
    pub fn checksum(&self) -> Key {
        Key(pod_read_unaligned(&self.map[self.map.len() - CHECKSUM_BYTES..]))
    }
}

fn sections(body: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut numbers = body[HEADER_BYTES..].as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes) as usize);
    let count = numbers.next().filter(|&count| count < body.len())?;
    let mut end = HEADER_BYTES + (1 + count) * size_of::<u64>();
    let next = |length: usize| {
        let start = end.next_multiple_of(ALIGNMENT);
        end = start.checked_add(length).filter(|&end| end <= body.len())?;
        Some(start..end)
    };
    numbers.take(count).map(next).collect()
}
