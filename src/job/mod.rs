//! Progress, cancellation and the thread pool.

mod pool;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::storage::{Folder, Memory};
use crate::stored::Stored;
use crate::text::Sentences;
pub use pool::Pool;
pub(crate) use pool::ranges;

/// The part of the work that a progress report counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Bytes of one file of a model.
    Download,
    /// Parts of a model.
    Load,
    /// Sentences.
    Embed,
    /// Sentence pairs compared.
    Search,
    /// Sentence pairs.
    Align,
    /// Sentence pairs.
    Count,
    /// Steps of training.
    Train,
    /// Words.
    Rank,
    /// Sentences.
    Translate,
    /// Iterations of mapping word vectors.
    Map,
    /// Vectors added to an approximate index, or looked up in it.
    Index,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    /// Zero where it is not known.
    pub total: u64,
}

/// Tells worker threads that their call has been cancelled or has failed.
#[derive(Default)]
pub struct Stop<'a> {
    own: AtomicBool,
    callers: Option<&'a AtomicBool>,
}

impl Stop<'_> {
    #[inline]
    pub fn check(&self) -> Result<()> {
        let mut flags = self.callers.into_iter().chain([&self.own]);
        if flags.any(|flag| flag.load(Ordering::Relaxed)) { Err(Error::cancelled()) } else { Ok(()) }
    }

    fn raise(&self) {
        self.own.store(true, Ordering::Relaxed);
    }
}

type Observer<'a> = Box<dyn FnMut(Progress) -> bool + 'a>;

/// A costly result that exists before the call's own does.
pub enum Early<'a> {
    /// Gives a trained aligner in its stored form.
    Aligner(&'a dyn Fn() -> Stored),
    /// The two sides of the pairs that were made by translating.
    Bitext(&'a [Sentences; 2]),
}

type Keeper<'a> = Box<dyn FnMut(Early) + 'a>;

type Listener<'a> = Box<dyn Fn(&str) + 'a>;

/// One call's link to its caller, and the room that it has. It stays on the calling thread, and so do the progress reports.
pub struct Job<'a> {
    observer: RefCell<Option<Observer<'a>>>,
    keeper: RefCell<Option<Keeper<'a>>>,
    listener: Option<Listener<'a>>,
    progress: Cell<Progress>,
    cancel: Option<&'a AtomicBool>,
    memory: Memory,
    folder: Option<Folder>,
}

impl Default for Job<'_> {
    fn default() -> Self {
        let progress = Progress { stage: Stage::Load, done: 0, total: 0 };
        Self {
            observer: RefCell::new(None),
            keeper: RefCell::new(None),
            listener: None,
            progress: Cell::new(progress),
            cancel: None,
            memory: Memory::default(),
            folder: None,
        }
    }
}

impl<'a> Job<'a> {
    /// Reports to `observer`, which returns `false` to cancel.
    pub fn with_progress(self, observer: impl FnMut(Progress) -> bool + 'a) -> Self {
        Self { observer: RefCell::new(Some(Box::new(observer))), ..self }
    }

    /// Hands each early result to `keeper`, which can save it from a later failure.
    pub fn with_keeper(self, keeper: impl FnMut(Early) + 'a) -> Self {
        Self { keeper: RefCell::new(Some(Box::new(keeper))), ..self }
    }

    pub fn keep(&self, result: Early) {
        if let Some(keeper) = &mut *self.keeper.borrow_mut() {
            keeper(result);
        }
    }

    /// Hands `listener` what the user should know before the call ends, a line at a time.
    pub fn with_notes(self, listener: impl Fn(&str) + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    pub fn note(&self, note: &str) {
        self.listener.iter().for_each(|listener| listener(note));
    }

    /// Cancels once `flag` is set, from any thread.
    pub fn with_cancel(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Keeps to a memory limit, and keeps finished work in a folder. See [`Memory::new`].
    pub fn with_room(self, memory_limit: Option<u64>, work_folder: Option<&Path>) -> Result<Self> {
        let memory = Memory::new(memory_limit, work_folder)?;
        let folder = work_folder.map(|path| Folder::open(path, || self.advance(0))).transpose()?;
        Ok(Self { memory, folder, ..self })
    }

    pub fn with_memory(self, memory: Memory) -> Self {
        Self { memory, ..self }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_ref()
    }

    /// It has no folder: what a step makes is kept by its stage.
    fn step(&self) -> Job<'_> {
        Job { cancel: self.cancel, memory: self.memory.clone(), ..Job::default() }
    }

    /// For the steps of one stage. Their own progress is not shown, but the caller can still cancel.
    pub fn within_stage(&self) -> Job<'_> {
        self.step().with_progress(|_| self.advance(0).is_ok())
    }

    /// For a share of the current stage's work, whose progress counts on from where the stage stands.
    pub fn continued(&self) -> Job<'_> {
        let start = self.progress();
        self.step().with_progress(move |share| {
            let whole =
                if share.stage == start.stage { Progress { done: start.done + share.done, ..start } } else { share };
            self.report(whole).is_ok()
        })
    }

    pub fn progress(&self) -> Progress {
        self.progress.get()
    }

    pub fn begin(&self, stage: Stage, total: u64) -> Result<()> {
        self.report(Progress { stage, done: 0, total })
    }

    pub fn advance(&self, steps: u64) -> Result<()> {
        let progress = self.progress.get();
        self.report(Progress { done: progress.done + steps, ..progress })
    }

    pub fn report(&self, progress: Progress) -> Result<()> {
        self.progress.set(progress);
        self.stop().check()?;
        let go_on = self.observer.borrow_mut().as_mut().is_none_or(|observer| observer(progress));
        if go_on { Ok(()) } else { Err(Error::cancelled()) }
    }

    fn stop(&self) -> Stop<'a> {
        Stop { own: AtomicBool::new(false), callers: self.cancel }
    }
}
