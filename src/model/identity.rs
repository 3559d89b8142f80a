//! What a work folder knows a model by: the content of its files, and the arithmetic that runs it.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::locate::every_file;
use crate::device::Device;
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
    key: OnceLock<Key>,
    pub piece_bytes: usize,
}

impl Identity {
    pub fn new(root: PathBuf, batch_tokens: usize) -> Self {
        Self {
            root,
            key: OnceLock::new(),
            piece_bytes: MOST_PIECE_BYTES.min(PIECE_BATCHES * BYTES_PER_TOKEN * batch_tokens),
        }
    }

    /// The first call reads the whole model.
    pub fn key(&self, device: &Device, job: &Job) -> Result<Key> {
        if let Some(key) = self.key.get() {
            return Ok(*key);
        }
        let (mut key, mut bytes) = (device.key(), Vec::new());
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
        Ok(*self.key.get_or_init(|| key))
    }
}
