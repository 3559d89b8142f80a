//! What a call tells its caller beside its result.

use std::time::Instant;

use super::progress::Stage;
use crate::choice::choice;

choice! {
    /// What a note is about. More may be added.
    pub enum NoteKind as "note_kind" {
        /// How the result came about, or how to get a better one.
        Advice = 0,
        /// Input that was left out.
        Skipped = 1,
        /// Text that was cut at a limit on its length.
        Cut = 2,
        /// Why the CPU was taken although there is a GPU.
        Device = 3,
        /// A reason to doubt the result.
        Warning = 4,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub kind: NoteKind,
    /// One line, which names options as an [`Error`](crate::Error) does.
    pub text: String,
}

impl NoteKind {
    pub fn note(self, text: impl std::fmt::Display) -> Note {
        Note { kind: self, text: text.to_string() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The work in a few words, such as "200 pairs read, 1630 links".
    pub summary: String,
    pub device: String,
    /// Numbers by name: of lines, pairs and entries, or an evaluation's figures.
    pub counts: Vec<(&'static str, f64)>,
    pub notes: Vec<Note>,
    /// Seconds, in the order in which the stages first began.
    pub times: Vec<(Stage, f64)>,
    pub seconds: f64,
}

/// A report in the making.
pub struct Recorder {
    pub report: Report,
    started: Instant,
    current: Option<(Stage, Instant)>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self { report: Report::default(), started: Instant::now(), current: None }
    }
}

impl Recorder {
    pub fn enter(&mut self, stage: Stage) {
        if self.current.is_none_or(|(current, _)| current != stage) {
            self.end_stage();
            self.current = Some((stage, Instant::now()));
        }
    }

    fn end_stage(&mut self) {
        let Some((stage, start)) = self.current.take() else { return };
        let seconds = start.elapsed().as_secs_f64();
        match self.report.times.iter_mut().find(|(known, _)| *known == stage) {
            Some((_, total)) => *total += seconds,
            None => self.report.times.push((stage, seconds)),
        }
    }

    pub fn finish(mut self) -> Report {
        self.end_stage();
        Report { seconds: self.started.elapsed().as_secs_f64(), ..self.report }
    }
}
