//! The container of our own binary files: named little-endian arrays in a safetensors file, whose metadata gives the
//! kind, the format version and a checksum.

use std::collections::{BTreeMap, HashMap};

use bytemuck::Pod;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::error::{Error, Result};

const KEY: &str = "libbli";
const VERSION: u32 = 1;

#[derive(Clone)]
pub struct Stored {
    pub kind: String,
    arrays: BTreeMap<String, Vec<u8>>,
}

pub fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::input(format!("the file is damaged ({detail})"))
}

impl Stored {
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.into(), arrays: BTreeMap::new() }
    }

    pub fn put<T: Pod>(&mut self, name: &str, values: &[T]) {
        self.arrays.insert(name.into(), bytemuck::cast_slice(values).into());
    }

    pub fn get<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        let bytes = self.arrays.get(name).filter(|bytes| bytes.len().is_multiple_of(size_of::<T>()));
        Ok(bytes.ok_or_else(|| damaged(name))?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    pub fn get_exactly<T: Pod>(&self, name: &str, count: usize) -> Result<Vec<T>> {
        Some(self.get(name)?).filter(|values| values.len() == count).ok_or_else(|| damaged(name))
    }

    pub fn get_one<T: Pod>(&self, name: &str) -> Result<T> {
        Ok(self.get_exactly(name, 1)?[0])
    }

    fn checksum(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        self.arrays.values().for_each(|bytes| hasher.update(bytes));
        format!("{:08x}", hasher.finalize())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let label = HashMap::from([(KEY.into(), format!("{} {VERSION} {}", self.kind, self.checksum()))]);
        let views =
            self.arrays.iter().map(|(name, bytes)| Ok((name, TensorView::new(Dtype::U8, vec![bytes.len()], bytes)?)));
        views
            .collect::<Result<Vec<_>, _>>()
            .and_then(|views| safetensors::serialize(views, Some(label)))
            .map_err(Error::limit)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let foreign = || Error::input("not a file that libbli saved, or cut short");
        let (header, metadata) = SafeTensors::read_metadata(bytes).map_err(|_| foreign())?;
        let label = metadata.metadata().as_ref().and_then(|metadata| metadata.get(KEY)).ok_or_else(foreign)?;
        let [kind, version, checksum, ..] = label.split(' ').collect::<Vec<_>>()[..] else { return Err(foreign()) };
        if version != VERSION.to_string() {
            return Err(Error::input(format!("format version {version}, but this libbli reads {VERSION}; upgrade it")));
        }
        let values = &bytes[size_of::<u64>() + header..];
        let arrays = metadata
            .tensors()
            .into_iter()
            .map(|(name, info)| (name, values[info.data_offsets.0..info.data_offsets.1].into()));
        let stored = Self { kind: kind.into(), arrays: arrays.collect() };
        if stored.checksum() == checksum { Ok(stored) } else { Err(damaged("wrong checksum")) }
    }
}
