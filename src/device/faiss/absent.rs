//! Without FAISS there is no index to be had.

use crate::error::{Error, Result};
use crate::job::Pool;

pub enum Index {}

impl Index {
    pub fn new(_width: usize, _factory: &str, _parameters: Option<&str>) -> Result<Self> {
        Err(Error::argument("this libbli has no approximate search; build it with --features faiss"))
    }

    pub fn training_rows(&self) -> usize {
        match *self {}
    }

    pub fn lists(&self) -> usize {
        match *self {}
    }

    pub fn bytes(&self, _rows: usize) -> usize {
        match *self {}
    }

    pub fn train(&mut self, _rows: &[f32], _pool: &Pool) -> Result<()> {
        match *self {}
    }

    pub fn empty(&mut self, _pool: &Pool) -> Result<()> {
        match *self {}
    }

    pub fn add(&mut self, _rows: &[f32], _pool: &Pool) -> Result<()> {
        match *self {}
    }

    pub fn search(&mut self, _rows: &[f32], _count: usize, _pool: &Pool) -> Result<Vec<Option<u32>>> {
        match *self {}
    }
}
