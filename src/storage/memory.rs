//! One call's memory limit, and what it is spent on.
//!
//! A quarter goes to [`Array`](super::Array)s, which move to scratch files beyond that. Five eighths go to what cannot
//! move: the model, results and the blocks of a search. The rest is for caches, and the chunks that threads have in hand.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use crate::error::{Error, ErrorKind, Result};

const LEAST_LIMIT: usize = 64 << 20;
/// What any run needs, however small the limit.
const BASE: usize = 24 << 20;

/// The default has no limit and never uses a file.
#[derive(Clone, Debug, Default)]
pub struct Memory(Option<Arc<Ledger>>);

#[derive(Debug, Default)]
struct Ledger {
    limit: usize,
    is_strict: bool,
    scratch: PathBuf,
    in_arrays: AtomicUsize,
    in_model: AtomicUsize,
    charged: AtomicUsize,
}

impl Ledger {
    fn spent(&self) -> usize {
        BASE + self.in_model.load(Relaxed) + self.charged.load(Relaxed)
    }
}

/// The system's place for scratch files. /tmp is often held in memory.
pub fn scratch_folder() -> PathBuf {
    std::env::var_os("TMPDIR").filter(|path| !path.is_empty()).unwrap_or("/var/tmp".into()).into()
}

impl Memory {
    /// Work that cannot keep to `limit` is refused. Without one, the aim is three quarters of what the process may
    /// have. Scratch files go to `folder`, or else to the system's.
    pub fn new(limit: Option<u64>, folder: Option<&Path>) -> Result<Self> {
        static MACHINE: LazyLock<u64> =
            LazyLock::new(|| super::machine::memory_bytes("/".as_ref()).unwrap_or(u64::MAX));
        let (bytes, scratch) =
            (limit.unwrap_or_else(|| *MACHINE / 4 * 3), folder.map_or_else(scratch_folder, Path::to_owned));
        let ledger = Ledger {
            limit: bytes.try_into().unwrap_or(usize::MAX),
            is_strict: limit.is_some(),
            scratch,
            ..Ledger::default()
        };
        if ledger.is_strict && ledger.limit < LEAST_LIMIT {
            return Err(Error::argument(format!("the memory limit must be at least {}M", LEAST_LIMIT >> 20)));
        }
        Ok(Self(Some(ledger.into())))
    }

    /// Keeps to any `limit` as far as it can, and refuses nothing.
    pub fn aiming_at(limit: usize, scratch: &Path) -> Self {
        Self(Some(Ledger { limit, scratch: scratch.into(), ..Ledger::default() }.into()))
    }

    pub fn limit(&self) -> usize {
        self.0.as_ref().map_or(usize::MAX, |ledger| ledger.limit)
    }

    /// Whether the caller chose the limit.
    pub fn is_strict(&self) -> bool {
        self.0.as_ref().is_some_and(|ledger| ledger.is_strict)
    }

    /// What a stage may use while it runs.
    pub fn spare(&self) -> usize {
        (self.limit() / 8 * 5).saturating_sub(self.0.as_ref().map_or(0, |ledger| ledger.spent()))
    }

    /// Fails unless `what` can have so much while a stage runs.
    pub fn require(&self, bytes: usize, what: &str) -> Result<()> {
        let Some(ledger) = self.0.as_ref().filter(|ledger| ledger.is_strict) else { return Ok(()) };
        let (needed, limit) = (ledger.spent().saturating_add(bytes) / 5 * 8, ledger.limit);
        // The advice leaves room for the small amounts that are charged next.
        let message =
            || format!("{what} needs a memory limit of {}M or more, not {}M", (needed >> 20) + 4, limit >> 20);
        if needed <= limit { Ok(()) } else { Err(Error::new(ErrorKind::OutOfMemory, message())) }
    }

    /// Accounts for memory that `what` holds until the call ends.
    pub fn charge(&self, bytes: usize, what: &str) -> Result<()> {
        self.0.iter().for_each(|ledger| _ = ledger.charged.fetch_add(bytes, Relaxed));
        self.require(0, what)
    }

    /// The same for one of many amounts, whose total is not known yet.
    pub fn charge_more(&self, bytes: usize, what: &str) -> Result<()> {
        let message = || format!("{what} needs more than the memory limit of {}M", self.limit() >> 20);
        self.charge(bytes, what).map_err(|_| Error::new(ErrorKind::OutOfMemory, message()))
    }

    /// The same for the model, which counts once however often it is used.
    pub fn charge_model(&self, bytes: usize) -> Result<()> {
        self.0.iter().for_each(|ledger| _ = ledger.in_model.fetch_max(bytes, Relaxed));
        let with_advice = |error: Error| Error::new(error.kind(), format!("{error}; fewer `threads` need less"));
        self.require(0, "the model, with its threads,").map_err(with_advice)
    }

    /// Grants an array more of the heap, or else names the folder that it must move to.
    pub(super) fn lend(&self, bytes: usize) -> Result<(), &Path> {
        let Some(ledger) = &self.0 else { return Ok(()) };
        let fitting = |held: usize| held.checked_add(bytes).filter(|&total| total <= ledger.limit / 4);
        ledger.in_arrays.fetch_update(Relaxed, Relaxed, fitting).map(drop).map_err(|_| &*ledger.scratch)
    }

    /// Grants it beyond the arrays' share, where the folder has failed and no limit was asked for.
    pub(super) fn overdraw(&self, bytes: usize) -> bool {
        let Some(ledger) = self.0.as_ref().filter(|ledger| !ledger.is_strict) else { return false };
        ledger.in_arrays.fetch_add(bytes, Relaxed);
        true
    }

    pub(super) fn take_back(&self, bytes: usize) {
        self.0.iter().for_each(|ledger| _ = ledger.in_arrays.fetch_sub(bytes, Relaxed));
    }
}
