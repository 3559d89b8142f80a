//! Trained aligners and filters, in the container of [`crate::stored`].

use std::io::Write;
use std::path::Path;

use super::output::OutputFile;
use crate::error::{Error, Result};
use crate::stored::Stored;

pub const EXTENSIONS: &[&str] = &["safetensors"];

pub fn load<T>(path: &Path, restore: impl FnOnce(&Stored) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|cause| Error::io(path.display(), &cause))?;
    Stored::from_bytes(&bytes).and_then(|stored| restore(&stored)).map_err(|error| error.at(path.display()))
}

pub fn save(file: OutputFile, stored: &Stored) -> Result<()> {
    let bytes = stored.to_bytes()?;
    file.finish_with(|file| file.write_all(&bytes))
}
