//! Progress bars and messages on standard error.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, Instant};

use bli::job::{Job, Progress, Stage};
use bli::text::language::valid_tag;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::estimate::Estimate;

pub struct Console {
    estimate: RefCell<Estimate>,
    quiet: bool,
    has_lost_output: Cell<bool>,
    started: Instant,
    bar: RefCell<Option<(Progress, ProgressBar)>>,
    /// Each stage's first report.
    stages: RefCell<Vec<(Stage, Instant)>>,
}

fn label(stage: Stage) -> &'static str {
    match stage {
        Stage::Download => "download",
        Stage::Load => "load",
        Stage::Embed => "embed",
        Stage::Search => "search",
        Stage::Align => "align",
        Stage::Count => "count",
        Stage::Train => "train",
        Stage::Rank => "rank",
        Stage::Translate => "translate",
        Stage::Map => "map",
        Stage::Index => "index",
    }
}

/// Hidden unless standard error is a terminal.
fn new_bar(Progress { stage, total, .. }: Progress) -> ProgressBar {
    let figures = match (stage, total) {
        (Stage::Download | Stage::Load, 0) => "{spinner}",
        (_, 0) => "{spinner} {human_pos}",
        (Stage::Download, _) => "{bar:32} {bytes} of {total_bytes}, {eta} left",
        (Stage::Embed | Stage::Align | Stage::Translate, _) => "{bar:32} {human_pos} of {human_len}, {eta} left",
        _ => "{bar:32} {percent}%, {eta} left",
    };
    let style = ProgressStyle::with_template(&format!("{:>9} {figures}", label(stage)));
    let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self {
            estimate: RefCell::default(),
            quiet,
            has_lost_output: Cell::new(false),
            started: Instant::now(),
            bar: RefCell::default(),
            stages: RefCell::default(),
        }
    }

    pub fn job(&self) -> Job<'_> {
        Job::default().with_notes(|note| self.note(note)).with_progress(|progress| {
            if !self.quiet {
                self.show(progress);
            }
            true
        })
    }

    fn show(&self, progress: Progress) {
        let mut stages = self.stages.borrow_mut();
        if stages.last().is_none_or(|(stage, _)| *stage != progress.stage) {
            stages.push((progress.stage, Instant::now()));
        }
        if progress.stage == Stage::Search
            && let Some(left) = self.estimate.borrow_mut().after(progress, self.started.elapsed())
        {
            let hint = "mining is faster with an approximate one (--index)";
            self.note(format_args!("the exact search will take about {} more; {hint}", HumanDuration(left)));
        }
        let is_new = |(shown, _): &(Progress, _)| (shown.stage, shown.total) != (progress.stage, progress.total);
        if self.bar.borrow().as_ref().is_some_and(is_new) {
            self.clear();
        }
        self.bar.borrow_mut().get_or_insert_with(|| (progress, new_bar(progress))).1.set_position(progress.done);
    }

    /// Takes the bar off the screen, until the next report.
    pub fn clear(&self) {
        if let Some((_, bar)) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Hides the bar while results are printed to the same terminal.
    pub fn without_bar<R>(&self, print: impl FnOnce() -> R) -> R {
        match &*self.bar.borrow() {
            Some((_, bar)) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn fail(&self, message: impl Display) {
        self.clear();
        let _ = writeln!(std::io::stderr(), "bli: {message}");
    }

    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            self.fail(message);
        }
    }

    pub fn note_all(&self, notes: impl IntoIterator<Item = String>) {
        notes.into_iter().for_each(|note| self.note(note));
    }

    /// Says what the readers have left out.
    pub fn note_skipped(&self) {
        self.note_all(crate::input::SKIPPED.take_notes());
    }

    /// Reports an output that has failed. The others are still written, and the command fails when it is done.
    pub fn go_on_after(&self, outcome: bli::Result<()>) {
        if let Err(error) = outcome
            && error.kind() != bli::ErrorKind::Cancelled
        {
            self.fail(error);
            self.has_lost_output.set(true);
        }
    }

    pub fn has_lost_output(&self) -> bool {
        self.has_lost_output.get()
    }

    pub fn note_unknown_languages(&self, languages: &[Option<String>; 2]) {
        if languages.iter().any(|language| language.as_deref().and_then(valid_tag).is_none()) {
            self.note(
                "the file marks a language as undetermined; --source-lang and --target-lang name them, such as de",
            );
        }
    }

    /// The closing line.
    pub fn summarise(&self, work: impl Display, device: impl Display) {
        self.note_skipped();
        let (stages, now) = (self.stages.borrow(), Instant::now());
        let mut spent: Vec<(Stage, f64)> = Vec::new();
        for (place, &(stage, start)) in stages.iter().enumerate() {
            let seconds = (stages.get(place + 1).map_or(now, |next| next.1) - start).as_secs_f64();
            match spent.iter_mut().find(|(known, _)| *known == stage) {
                Some((_, total)) => *total += seconds,
                None => spent.push((stage, seconds)),
            }
        }
        let parts: Vec<String> =
            spent.iter().map(|(stage, seconds)| format!("{} {seconds:.2}", label(*stage))).collect();
        let seconds = (now - self.started).as_secs_f64();
        self.note(format_args!("{work}; {device}; {seconds:.1} s ({})", parts.join(", ")));
    }
}
