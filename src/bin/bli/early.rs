//! Saves costly results as soon as they exist, so that a later failure or a closed pipe does not lose them.

use std::io::Write;

use bli::formats::lines::as_column;
use bli::formats::output::OutputFile;
use bli::formats::trained;
use bli::job::{Early, Job};

use crate::console::Console;

pub struct EarlyFiles {
    pub aligner: Option<OutputFile>,
    pub bitext: Option<OutputFile>,
}

impl EarlyFiles {
    pub fn keep_for<'a>(mut self, job: Job<'a>, console: &'a Console) -> Job<'a> {
        job.with_keeper(move |result| {
            let saved = match result {
                Early::Aligner(stored) => self.aligner.take().map(|file| trained::save(file, &stored())),
                Early::Bitext([sources, targets]) => self.bitext.take().map(|file| {
                    let mut pairs = sources.iter().map(as_column).zip(targets.iter().map(as_column));
                    file.finish_with(|out| pairs.try_for_each(|(source, target)| writeln!(out, "{source}\t{target}")))
                }),
            };
            saved.into_iter().for_each(|outcome| console.go_on_after(outcome));
        })
    }
}
