//! A work folder: the finished pieces of each stage, under the keys of what they depend on.
//!
//! Each piece also names the build that wrote it, by a hash of the source. Another build's piece is used only if its
//! stage redoes a sample of it and gets the same bytes. So no change to a stage depends on someone raising a number.

use std::cell::{Cell, RefCell};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Key, Piece};
use crate::error::{Error, ErrorKind, Result};
use crate::stored::damaged;

const LOCK_FILE: &str = "libbli.lock";
/// A killed run holds its lock until the system has freed its memory.
const LOCK_WAIT: Duration = Duration::from_secs(8);
/// The lock lets every write use one name, so a killed run leaves at most this behind.
const UNFINISHED_FILE: &str = "unfinished.piece";
const CPU_FILE: &str = "libbli.cpu";
/// The last section of a piece.
const BUILD: &[u8] = concat!("build ", env!("BLI_SOURCE_HASH")).as_bytes();

/// Numbers of pieces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub reused: usize,
    pub damaged: usize,
    /// Of another build, and not known to hold.
    pub outdated: usize,
    pub written: usize,
}

pub struct Folder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    lock: File,
    tally: Cell<Tally>,
    /// Once a piece has failed its check, other builds' pieces of that stage are not tried.
    outdated_stages: RefCell<Vec<&'static str>>,
}

impl Folder {
    /// Makes the folder if need be, and holds it until this is dropped. `go_on` can end the wait for another run.
    pub fn open(path: &Path, go_on: impl Fn() -> Result<()>) -> Result<Self> {
        let failure = |cause| Error::io(format_args!("cannot use the work folder {}", path.display()), &cause);
        fs::create_dir_all(path).map_err(failure)?;
        let lock = File::options().create(true).append(true).open(path.join(LOCK_FILE)).map_err(failure)?;
        let start = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Self {
                        path: path.into(),
                        lock,
                        tally: Cell::default(),
                        outdated_stages: RefCell::default(),
                    });
                }
                Err(TryLockError::Error(cause)) => return Err(failure(cause)),
                Err(TryLockError::WouldBlock) if start.elapsed() > LOCK_WAIT => {
                    return Err(Error::new(ErrorKind::Io, "another run is using this work folder").at(path.display()));
                }
                Err(TryLockError::WouldBlock) => go_on().map(|()| std::thread::sleep(LOCK_WAIT / 100))?,
            }
        }
    }

    pub fn tally(&self) -> Tally {
        self.tally.get()
    }

    /// Instruction sets that give the same bytes share their pieces, under the name of the first that used the folder.
    pub fn first_instruction_set(&self, own: &str) -> String {
        let path = self.path.join(CPU_FILE);
        fs::read_to_string(&path).ok().filter(|name| !name.is_empty()).unwrap_or_else(|| {
            // If this fails, so will writing a piece, which says why.
            let _ = fs::write(&path, own);
            own.into()
        })
    }

    fn path_of(&self, stage: &str, key: Key) -> PathBuf {
        self.path.join(format!("{stage}-{:032x}.piece", key.0))
    }

    fn read(path: &Path, key: Key) -> Result<Option<Piece>> {
        let file = File::open(path).map_err(|cause| Error::io(path.display(), &cause))?;
        Piece::read(&file, key).map_err(|error| error.at(path.display()))
    }

    /// `None` if it is missing or damaged, or is another build's and fails `still_holds`.
    pub fn find(
        &self,
        stage: &'static str,
        key: Key,
        still_holds: impl FnOnce(&Piece) -> Result<bool>,
    ) -> Result<Option<Piece>> {
        let path = self.path_of(stage, key);
        if !path.exists() {
            return Ok(None);
        }
        let Some(piece) = Self::read(&path, key)? else {
            self.tally.update(|tally| Tally { damaged: tally.damaged + 1, ..tally });
            return Ok(None);
        };
        let is_stage_outdated = self.outdated_stages.borrow().contains(&stage);
        if piece.last_section() == BUILD || !is_stage_outdated && still_holds(&piece)? {
            self.tally.update(|tally| Tally { reused: tally.reused + 1, ..tally });
            return Ok(Some(piece));
        }
        self.outdated_stages.borrow_mut().extend((!is_stage_outdated).then_some(stage));
        self.tally.update(|tally| Tally { outdated: tally.outdated + 1, ..tally });
        Ok(None)
    }

    /// A failure leaves what was kept under this key before.
    pub fn keep(&self, stage: &str, key: Key, sections: &[&[u8]]) -> Result<()> {
        let unfinished = self.path.join(UNFINISHED_FILE);
        let write = || {
            let mut out = BufWriter::new(File::create(&unfinished)?);
            Piece::write(&mut out, key, &[sections, &[BUILD]].concat()).and_then(|()| out.flush())?;
            out.get_ref().sync_data().and_then(|()| fs::rename(&unfinished, self.path_of(stage, key)))
        };
        write().map_err(|cause: io::Error| {
            let _ = fs::remove_file(&unfinished);
            Error::io(
                format_args!("cannot write to {}, where the finished work stays for a rerun", self.path.display()),
                &cause,
            )
        })?;
        self.tally.update(|tally| Tally { written: tally.written + 1, ..tally });
        Ok(())
    }

    /// The same, to go on with the file in place of memory.
    pub fn keep_and_map(&self, stage: &str, key: Key, sections: &[&[u8]]) -> Result<Piece> {
        self.keep(stage, key, sections)?;
        let path = self.path_of(stage, key);
        Self::read(&path, key)?.ok_or_else(|| damaged("it does not read as it was written").at(path.display()))
    }

    /// A result that fits in memory: the kept one, or else `make`'s, which is then kept.
    pub fn find_or_make<T: Serialize + DeserializeOwned>(
        &self,
        stage: &'static str,
        key: Key,
        still_holds: impl FnOnce(T) -> Result<bool>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let check = |piece: &Piece| postcard::from_bytes(piece.section(0)).map_or(Ok(false), still_holds);
        if let Some(piece) = self.find(stage, key, check)? {
            return postcard::from_bytes(piece.section(0))
                .map_err(|cause| damaged(cause).at(self.path_of(stage, key).display()));
        }
        let made = make()?;
        self.keep(stage, key, &[&postcard::to_stdvec(&made).map_err(Error::limit)?]).map(|()| made)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // A process that the host is just starting shares the open file, and with it the lock.
        let _ = self.lock.unlock();
    }
}
