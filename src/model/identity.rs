//! What work folders and parts know a model by: the content of its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::files::every_file;
use super::modules::PoolingMode;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::storage::Key;

const READ_BYTES: u64 = 1 << 20;
/// The text in a piece of work, in batches of the device and at most. A piece is long beside the pause at its end.
const PIECE_BATCHES: usize = 512;
const MOST_PIECE_BYTES: usize = 8 << 20;
const BYTES_PER_TOKEN: usize = 4;

pub struct Identity {
    root: PathBuf,
    /// By the key that each starts from.
    keys: Mutex<BTreeMap<Key, Key>>,
    pub piece_bytes: usize,
    /// Where it is not what the files give.
    pub pooling: Option<PoolingMode>,
}

impl Identity {
    pub fn new(root: PathBuf, batch_tokens: usize) -> Self {
        Self {
            root,
            keys: Mutex::default(),
            pooling: None,
            piece_bytes: MOST_PIECE_BYTES.min(PIECE_BATCHES * BYTES_PER_TOKEN * batch_tokens),
        }
    }

    /// The first call with each `start` reads the whole model.
    pub fn key(&self, start: Key, job: &Job) -> Result<Key> {
        let keys = || self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&key) = keys().get(&start) {
            return Ok(key);
        }
        let (mut key, mut bytes) = (start, Vec::new());
        for name in every_file(&self.root)? {
            let path = self.root.join(&name);
            let failure = |cause| Error::io(path.display(), &cause);
            let file = File::open(&path).map_err(failure)?;
            key = key.and(&*name.to_string_lossy());
            while (&file).take(READ_BYTES).read_to_end(&mut bytes).map_err(failure)? > 0 {
                key = key.and_values(&bytes);
                bytes.clear();
                job.advance(0)?;
            }
        }
        let key = self.pooling.iter().fold(key, Key::and_options);
        keys().insert(start, key);
        Ok(key)
    }
}
