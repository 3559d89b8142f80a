//! One model's place in the cache.
//!
//! `blobs/ETAG` has a file's content, `snapshots/COMMIT/NAME` links to it, `.no_exist/COMMIT/NAME` says that the commit has
//! no such file, and `refs/REVISION` holds a commit.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::{hash, variable};
use crate::error::Result;
use crate::job::Job;

/// Where the verdict cannot be kept, larger files are not hashed at each opening.
const ALWAYS_HASHED_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Whole,
    Damaged,
    /// The hub has said that there is no such file.
    Absent,
    Unknown,
}

pub struct Repository {
    pub name: String,
    pub revision: String,
    pub(super) folder: PathBuf,
    pub(super) locks: PathBuf,
}

/// Whether it can stand in a path and in a URL as it is.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

pub(super) fn home() -> PathBuf {
    let caches = variable("XDG_CACHE_HOME").map(PathBuf::from);
    let caches = caches.unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"));
    variable("HF_HOME").map_or_else(|| caches.join("huggingface"), PathBuf::from)
}

impl Repository {
    /// From `NAME` or `NAME@REVISION`.
    pub fn named(text: &str, cache: Option<&Path>) -> Option<Self> {
        let (name, revision) = text.split_once('@').unwrap_or((text, "main"));
        if name.split('/').count() > 2 || !name.split('/').chain(revision.split('/')).all(is_plain_name) {
            return None;
        }
        let named = || variable("HF_HUB_CACHE").or_else(|| variable("HUGGINGFACE_HUB_CACHE")).map(PathBuf::from);
        let cache = cache.map(PathBuf::from).or_else(named).unwrap_or_else(|| home().join("hub"));
        let stored = format!("models--{}", name.replace('/', "--"));
        let (folder, locks) = (cache.join(&stored), cache.join(".locks").join(&stored));
        Some(Self { name: name.into(), revision: revision.into(), folder, locks })
    }

    pub(super) fn is_pinned_to_commit(&self) -> bool {
        self.revision.len() == 40 && self.revision.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    pub(super) fn reference(&self) -> PathBuf {
        self.folder.join("refs").join(&self.revision)
    }

    pub fn cached_commit(&self) -> Option<String> {
        if self.is_pinned_to_commit() {
            return Some(self.revision.to_ascii_lowercase());
        }
        Some(fs::read_to_string(self.reference()).ok()?.trim().to_string()).filter(|commit| is_plain_name(commit))
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub(super) fn absence_marker(&self, commit: &str, file: &Path) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }

    pub fn state(&self, commit: &str, file: &Path, is_thorough: bool, job: &Job) -> Result<State> {
        let path = self.snapshot(commit).join(file);
        if !path.exists() {
            return Ok(match path.is_symlink() {
                true => State::Damaged,
                false if self.absence_marker(commit, file).exists() => State::Absent,
                false => State::Unknown,
            });
        }
        // A copy in place of a link has lost its ETag.
        let blob = fs::read_link(&path).unwrap_or_default();
        let Some(etag) = blob.file_name().and_then(|name| name.to_str()) else { return Ok(State::Whole) };
        Ok(if self.is_whole(&path, etag, is_thorough, job)? { State::Whole } else { State::Damaged })
    }

    /// Unless the check is thorough, a file is hashed once, and again when its size or date has changed.
    pub(super) fn is_whole(&self, path: &Path, etag: &str, is_thorough: bool, job: &Job) -> Result<bool> {
        let Ok(metadata) = path.metadata() else { return Ok(false) };
        let date = metadata.modified().ok().and_then(|date| date.duration_since(std::time::UNIX_EPOCH).ok());
        let stamp = format!("{} {}", metadata.len(), date.unwrap_or_default().as_nanos());
        let _ = fs::create_dir_all(&self.locks);
        let verdict = self.locks.join(format!("{etag}.checked"));
        let mut kept = String::new();
        let _ = File::open(&verdict).and_then(|mut file| file.read_to_string(&mut kept));
        if kept == stamp && !is_thorough {
            return Ok(true);
        }
        let verdict = File::create(&verdict);
        if verdict.is_err() && metadata.len() > ALWAYS_HASHED_BYTES && !is_thorough {
            return Ok(true);
        }
        let is_whole = hash::fits(path, etag, job)?;
        if is_whole {
            let _ = verdict.and_then(|mut file| file.write_all(stamp.as_bytes()));
        }
        Ok(is_whole)
    }
}
