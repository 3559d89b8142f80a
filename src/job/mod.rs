//! Progress, reports, cancellation and the thread pool.

mod pool;
mod progress;
mod report;
mod tasks;
mod threads;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::storage::{Folder, Memory};
use crate::stored::Stored;
use crate::text::Sentences;
pub use pool::Pool;
pub(crate) use pool::ranges;
use progress::Plan;
pub use progress::{Progress, Stage};
use report::Recorder;
pub use report::{Note, NoteKind, Report};
pub(crate) use threads::is_express_thread;

/// Reading reports its progress after so many lines.
const LINES_PER_REPORT: usize = 1024;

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

type Listener<'a> = Box<dyn Fn(&Note) + 'a>;

/// One call's progress, report, memory limit and work folder. It stays on the calling thread, and so do its callbacks.
pub struct Job<'a> {
    observer: RefCell<Option<Observer<'a>>>,
    keeper: RefCell<Option<Keeper<'a>>>,
    listener: Option<Listener<'a>>,
    progress: Cell<Progress>,
    plan: RefCell<Plan>,
    recorder: RefCell<Recorder>,
    cancel: Option<&'a AtomicBool>,
    memory: Memory,
    folder: Option<Folder>,
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self {
            observer: RefCell::new(None),
            keeper: RefCell::new(None),
            listener: None,
            progress: Cell::new(Progress::of(Stage::Load, 0, 0)),
            plan: RefCell::default(),
            recorder: RefCell::default(),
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
    pub fn set_keeper(&self, keeper: impl FnMut(Early) + 'a) {
        self.keeper.replace(Some(Box::new(keeper)));
    }

    pub fn keep(&self, result: Early) {
        if let Some(keeper) = &mut *self.keeper.borrow_mut() {
            keeper(result);
        }
    }

    /// Hands `listener` each note as soon as it is made.
    pub fn with_notes(self, listener: impl Fn(&Note) + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    pub fn note(&self, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            self.listener.iter().for_each(|listener| listener(&note));
            self.record(|report| report.notes.push(note));
        }
    }

    pub fn count(&self, name: &'static str, count: usize) {
        self.record(|report| report.counts.push((name, count as f64)));
    }

    pub fn summarise(&self, summary: String) {
        self.record(|report| report.summary = summary);
    }

    pub fn record(&self, change: impl FnOnce(&mut Report)) {
        change(&mut self.recorder.borrow_mut().report);
    }

    pub fn into_report(self) -> Report {
        self.recorder.into_inner().finish()
    }

    /// Names the long stages to come and their costs, in any unit, for the overall fraction.
    pub fn plan(&self, steps: &[(Stage, f64)]) {
        self.plan.replace(Plan::new(steps));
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
        self.report(Progress::of(stage, 0, total))
    }

    /// It is cheap enough to call for each line.
    pub fn report_reading(&self, lines: usize) -> Result<()> {
        if lines.is_multiple_of(LINES_PER_REPORT) {
            self.report(Progress::of(Stage::Read, lines as u64, 0))
        } else {
            Ok(())
        }
    }

    /// The same lines or pairs, with progress reports while they are read.
    pub fn reading<T>(&self, items: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<T>> {
        items.enumerate().map(|(number, item)| self.report_reading(number).and(item))
    }

    pub fn advance(&self, steps: u64) -> Result<()> {
        let progress = self.progress.get();
        self.report(Progress { done: progress.done + steps, ..progress })
    }

    pub fn report(&self, progress: Progress) -> Result<()> {
        let progress = Progress { fraction: self.plan.borrow_mut().follow(progress), ..progress };
        self.progress.set(progress);
        self.recorder.borrow_mut().enter(progress.stage);
        self.stop().check()?;
        let go_on = self.observer.borrow_mut().as_mut().is_none_or(|observer| observer(progress));
        if go_on { Ok(()) } else { Err(Error::cancelled()) }
    }

    fn stop(&self) -> Stop<'a> {
        Stop { own: AtomicBool::new(false), callers: self.cancel }
    }
}
