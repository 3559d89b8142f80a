//! One call of any front end: its options, its job, and the report that it ends with.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::options::{Declaration, Options, Step};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::lines::TextFile;
use crate::formats::output::Bytes;
use crate::formats::skipped::Skip;
use crate::formats::source::Reading;
use crate::job::{Job, NoteKind, Report};
use crate::model::Model;
use crate::text::counted;

#[derive(Clone, Copy)]
pub enum Caller<'a> {
    /// A program that passes text in memory. It may give one set of options to all its calls, so those of other stages
    /// are not refused.
    Memory,
    /// A program that names files. The standard streams are its own, so `-` is a file like any other.
    Files,
    /// The command, with what opens its standard output.
    Command(&'a dyn Fn() -> Bytes),
}

/// The outputs that have failed. The others are still written, and the call fails when it is done.
#[derive(Clone, Default)]
pub(super) struct LostOutputs(Rc<RefCell<Vec<Error>>>);

impl LostOutputs {
    /// A reader that closes standard output has lost nothing.
    pub fn go_on_after(&self, outcome: Result<()>) {
        self.0.borrow_mut().extend(outcome.err().filter(|error| error.kind() != ErrorKind::Cancelled));
    }
}

pub struct Call<'a> {
    pub options: &'a Options,
    pub job: Job<'a>,
    /// One that the caller has opened.
    pub(super) model: Option<&'a Model>,
    pub(super) caller: Caller<'a>,
    pub(super) lost: LostOutputs,
    reading: Reading,
}

/// Checks the options and runs `work`. A call that fails has a report too, of what happened until then.
pub fn perform<'a, T>(
    caller: Caller<'a>,
    options: &'a Options,
    model: Option<&'a Model>,
    job: Job<'a>,
    work: impl FnOnce(&Call<'a>) -> Result<T>,
) -> (Result<T>, Report) {
    let call = match Call::new(caller, options, model, job) {
        Ok(call) => call,
        Err(error) => return (Err(error), Report::default()),
    };
    let outcome = work(&call);
    let lost = call.lost.0.take();
    if let Some(first) = lost.first() {
        let also = outcome.as_ref().err().filter(|error| error.kind() != ErrorKind::Cancelled);
        let messages = Vec::from_iter(lost.iter().chain(also).map(Error::to_string));
        return (Err(Error::new(first.kind(), messages.join("; "))), call.job.into_report());
    }
    if outcome.is_ok() {
        call.note_skipped();
        call.note_reuse();
    }
    (outcome, call.job.into_report())
}

impl<'a> Call<'a> {
    fn new(caller: Caller<'a>, options: &'a Options, model: Option<&'a Model>, job: Job<'a>) -> Result<Self> {
        options.check()?;
        if let Caller::Memory = caller {
            let is_for_files = |option: &Declaration| option.is_output || option.step.is_for_files();
            refuse(options, is_for_files, "it is for requests on files")?;
        }
        let reading = options.reading()?;
        let job = job.with_room(options.memory_limit, options.work_dir.as_deref())?;
        Ok(Self { options, job, model, caller, lost: LostOutputs::default(), reading })
    }

    /// Refuses the options that the work would ignore, and says why it would.
    pub(super) fn refuse_if(&self, is_ignored: impl Fn(&Declaration) -> bool, reason: &str) -> Result<()> {
        if let Caller::Memory = self.caller { Ok(()) } else { refuse(self.options, is_ignored, reason) }
    }

    pub(super) fn refuse_steps(&self, steps: &[Step], reason: &str) -> Result<()> {
        self.refuse_if(|option| steps.contains(&option.step), reason)
    }

    pub(super) fn refuse_named(&self, names: &[&str], reason: &str) -> Result<()> {
        self.refuse_if(|option| names.contains(&option.name), reason)
    }

    /// The path `-` is a standard stream for the command alone.
    pub(super) fn resolved(&self, path: &Path) -> PathBuf {
        let is_file = path == Path::new("-") && !matches!(self.caller, Caller::Command(_));
        if is_file { Path::new(".").join(path) } else { path.into() }
    }

    pub(super) fn text_file(&self, path: &Path) -> TextFile {
        TextFile::new(self.resolved(path)).with(&self.reading)
    }

    fn note_skipped(&self) {
        let skipped = &self.reading.skipped;
        if !matches!(self.caller, Caller::Memory) {
            self.job.count("skipped_input", skipped.total());
            self.job.count("malformed_input", skipped.count(Skip::Malformed));
        }
        self.job.note(skipped.take_notes());
    }

    fn note_reuse(&self) {
        let Some(tally) = self.job.folder().map(|folder| folder.tally()) else { return };
        let mut text = format!("work folder: {} reused, {} written", counted(tally.reused, "piece"), tally.written);
        for (count, reason) in [(tally.damaged, "damaged"), (tally.outdated, "of another version")] {
            if count > 0 {
                text += &format!(", {count} {reason} and redone");
            }
        }
        self.job.count("pieces_reused", tally.reused);
        self.job.count("pieces_written", tally.written);
        self.job.note([NoteKind::Advice.note(text)]);
    }
}

pub(super) fn refuse(options: &Options, is_ignored: impl Fn(&Declaration) -> bool, reason: &str) -> Result<()> {
    match options.given().find(|(option, _)| is_ignored(option)) {
        Some((option, _)) => Err(Error::argument(format!("`{}` has no effect here: {reason}", option.name))),
        None => Ok(()),
    }
}
