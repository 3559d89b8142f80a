//! Where scored sentence pairs go.

use std::io::Write;

use bli::Result;
use bli::formats::lines::as_column;
use bli::formats::output::OutputFile;
use bli::formats::pairs::{self, PairFormat, ScoredPair};

use crate::console::Console;
use crate::output::{OutputFlag, OutputPath, TEXT, name_together};

#[derive(clap::Args)]
pub struct PairFlags {
    #[command(flatten)]
    output: OutputFlag,
    /// [default: by the extension of --output, or else tsv]
    #[arg(long, value_enum)]
    format: Option<PairFormat>,
    /// Write the two sides to these line-aligned files, and the scored pairs only if --output is given too
    #[arg(long, num_args = 2, value_names = ["SOURCE", "TARGET"])]
    parallel: Vec<OutputPath>,
}

pub struct PairOutputs {
    scored: Option<(OutputFile, PairFormat)>,
    sides: Vec<OutputFile>,
}

impl PairFlags {
    pub fn open(&self) -> Result<PairOutputs> {
        let format = self.format.or(self.output.path().map(PairFormat::of)).unwrap_or_default();
        let is_wanted = self.parallel.is_empty() || self.output.path().is_some();
        let extensions = self.format.map_or(&["tsv", "csv", "tmx"][..], PairFormat::extensions);
        let scored = is_wanted.then(|| self.output.open(extensions)).transpose()?.map(|output| (output, format));
        Ok(PairOutputs { scored, sides: self.parallel.iter().map(|path| path.open(TEXT)).collect::<Result<_>>()? })
    }
}

/// Line by line, so that a program can read both from pipes.
fn write_sides<'a>(mut files: Vec<OutputFile>, found: impl Iterator<Item = ScoredPair<'a>>) -> Result<()> {
    for pair in found {
        for (file, text) in files.iter_mut().zip(pair.texts) {
            writeln!(file, "{}", as_column(text)).map_err(|cause| file.failure()(cause))?;
        }
    }
    name_together(files.into_iter().map(OutputFile::complete))
}

impl PairOutputs {
    pub fn has_tmx(&self) -> bool {
        matches!(self.scored, Some((_, PairFormat::Tmx)))
    }

    pub fn write<'a>(
        self,
        found: impl Iterator<Item = ScoredPair<'a>> + Clone,
        languages: &[Option<String>; 2],
        console: &Console,
    ) {
        console.clear();
        if self.has_tmx() {
            console.note_unknown_languages(languages);
        }
        if !self.sides.is_empty() {
            console.go_on_after(write_sides(self.sides, found.clone()));
        }
        if let Some((output, format)) = self.scored {
            console.go_on_after(output.finish_with(|out| pairs::write(out, found, format, languages)));
        }
    }
}
