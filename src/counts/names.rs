//! Numbers strings in the order that they come.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::error::Result;
use crate::storage::{HashIndex, Memory};
use crate::text::{Sentences, Texts};

#[derive(Clone, Debug, Default)]
pub struct Names {
    names: Sentences,
    index: HashIndex,
    hasher: RandomState,
}

impl Names {
    pub fn new(memory: &Memory) -> Self {
        Self { names: Sentences::new(memory), index: HashIndex::new(memory), hasher: RandomState::default() }
    }

    pub fn add(&mut self, name: &str) -> Result<u32> {
        match self.id(name) {
            Some(id) => Ok(id),
            None => self.names.push(name).and_then(|()| self.index.push(self.hasher.hash_one(name))),
        }
    }

    pub fn add_all<T: AsRef<str>>(&mut self, names: impl IntoIterator<Item = T>) -> Result<Vec<u32>> {
        names.into_iter().map(|name| self.add(name.as_ref())).collect()
    }

    pub fn id(&self, name: &str) -> Option<u32> {
        self.index.find(self.hasher.hash_one(name), |id| self.names.bytes().get(id) == name.as_bytes())
    }

    pub fn name(&self, id: u32) -> &str {
        self.names.get(id as usize)
    }

    pub fn all(&self) -> &Sentences {
        &self.names
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names.iter()
    }

    pub fn joined(&self, ids: &[u32]) -> String {
        Vec::from_iter(ids.iter().map(|&id| self.name(id))).join(" ")
    }
}
