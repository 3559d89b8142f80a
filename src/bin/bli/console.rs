//! Progress bars and messages on standard error.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use bli::api::spec::Spec;
use bli::choice::Choice;
use bli::formats::output::Bytes;
use bli::job::{Job, Note, NoteKind, Progress, Report, Stage};
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

use crate::estimate::Estimate;
use crate::flags::in_flags;

pub struct Console {
    quiet: bool,
    /// Whose flags the messages name.
    spec: Option<&'static Spec>,
    started: Instant,
    estimate: RefCell<Estimate>,
    screen: MultiProgress,
    bar: RefCell<Option<(Progress, ProgressBar)>>,
}

/// Standard output on the terminal that the bar is on.
struct BesideBar(MultiProgress);

impl Write for BesideBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.suspend(|| io::stdout().flush())
    }
}

/// Hidden unless standard error is a terminal.
fn new_bar(Progress { stage, total, .. }: Progress, screen: &MultiProgress) -> ProgressBar {
    let figures = match (stage, total) {
        (Stage::Download | Stage::Load, 0) => "{spinner}",
        (_, 0) => "{spinner} {human_pos}",
        (Stage::Download, _) => "{bar:32} {bytes} of {total_bytes}, {eta} left",
        (Stage::Embed | Stage::Align | Stage::Translate, _) => "{bar:32} {human_pos} of {human_len}, {eta} left",
        _ => "{bar:32} {percent}%, {eta} left",
    };
    let style = ProgressStyle::with_template(&format!("{:>9} {figures}", stage.value().name()));
    let bar = screen.add(ProgressBar::new(total)).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

impl Console {
    pub fn new(quiet: bool, spec: Option<&'static Spec>) -> Self {
        let (estimate, bar) = Default::default();
        Self { quiet, spec, started: Instant::now(), estimate, screen: MultiProgress::new(), bar }
    }

    pub fn job(&self) -> Job<'_> {
        Job::default().with_notes(|note| self.note(note)).with_progress(|progress| {
            if !self.quiet {
                self.show(progress);
            }
            true
        })
    }

    pub fn standard_output(&self) -> Bytes {
        if io::stdout().is_terminal() { Box::new(BesideBar(self.screen.clone())) } else { Box::new(io::stdout()) }
    }

    fn show(&self, progress: Progress) {
        if progress.stage == Stage::Search
            && let Some(left) = self.estimate.borrow_mut().after(progress, self.started.elapsed())
        {
            let hint = "mining is faster with an approximate one (--index)";
            self.say(format_args!("the exact search will take about {} more; {hint}", HumanDuration(left)));
        }
        let is_new = |(shown, _): &(Progress, _)| (shown.stage, shown.total) != (progress.stage, progress.total);
        if self.bar.borrow().as_ref().is_some_and(is_new) {
            self.clear();
        }
        // A pager that reads the result has the terminal to itself.
        if progress.stage != Stage::Write {
            let mut bar = self.bar.borrow_mut();
            bar.get_or_insert_with(|| (progress, new_bar(progress, &self.screen))).1.set_position(progress.done);
        }
    }

    /// Takes the bar off the screen, until the next report.
    pub fn clear(&self) {
        if let Some((_, bar)) = self.bar.take() {
            bar.finish_and_clear();
            self.screen.remove(&bar);
        }
    }

    pub fn say(&self, message: impl Display) {
        self.clear();
        let _ = writeln!(io::stderr(), "bli: {}", in_flags(&message.to_string(), self.spec));
    }

    /// A warning puts the result in doubt, so --quiet does not drop it.
    fn note(&self, note: &Note) {
        if !self.quiet || note.kind == NoteKind::Warning {
            self.say(&note.text);
        }
    }

    /// The closing line.
    pub fn summarise(&self, Report { summary, device, times, seconds, .. }: &Report) {
        self.clear();
        if !self.quiet && !summary.is_empty() {
            let times = times.iter().map(|(stage, seconds)| format!("{} {seconds:.2}", stage.value().name()));
            let device = if device.is_empty() { String::new() } else { format!("; {device}") };
            self.say(format_args!("{summary}{device}; {seconds:.1} s ({})", Vec::from_iter(times).join(", ")));
        }
    }
}
