//! Where scored sentence pairs go.

use std::io::Write;

use super::call::Call;
use super::files::Files;
use super::spec::Spelling;
use crate::error::Result;
use crate::formats::lines::as_column;
use crate::formats::output::{OutputFile, TEXT, name_together};
use crate::formats::pairs::{self, PairFormat, ScoredPair};
use crate::job::Stage;

pub const SPELLINGS: &[(&str, Spelling)] =
    &[("source_output", Spelling::FirstOf("parallel")), ("target_output", Spelling::SecondOf("parallel"))];

pub struct PairOutputs {
    scored: Option<(OutputFile, PairFormat)>,
    sides: Vec<OutputFile>,
}

/// Line by line, so that a program can read both from pipes.
fn write_sides<'a>(mut files: Vec<OutputFile>, found: impl Iterator<Item = ScoredPair<'a>>) -> Result<()> {
    for pair in found {
        for (file, text) in files.iter_mut().zip(pair.texts) {
            writeln!(file, "{}", as_column(text)).map_err(|cause| file.failure()(cause))?;
        }
    }
    name_together(files.into_iter().map(OutputFile::complete).collect::<Result<_>>()?)
}

impl PairOutputs {
    /// With files for the two sides, the scored pairs are written only if an output is named too.
    pub fn open(call: &Call, files: &Files) -> Result<Self> {
        let options = call.options;
        let format = options.pair_format.or(files.output_path().map(PairFormat::of)).unwrap_or_default();
        let extensions = options.pair_format.map_or(&["tsv", "csv", "tmx"][..], PairFormat::extensions);
        let mut scored = None;
        if options.source_output.is_none() || files.output_path().is_some() {
            scored = Some((files.open_output(extensions)?, format));
        } else {
            call.refuse_named(&["pair_format", "line_numbers", "ids"], "only the two sides are written")?;
        }
        let sides = options.source_output.iter().chain(&options.target_output);
        Ok(Self { scored, sides: sides.map(|path| files.open(path, TEXT)).collect::<Result<_>>()? })
    }

    pub fn has_tmx(&self) -> bool {
        matches!(self.scored, Some((_, PairFormat::Tmx)))
    }

    pub fn write<'a>(
        self,
        call: &Call,
        files: &Files,
        found: impl Iterator<Item = ScoredPair<'a>> + Clone,
        languages: &[Option<String>; 2],
    ) -> Result<()> {
        call.job.begin(Stage::Write, 0)?;
        if self.has_tmx() {
            files.note_unknown_languages(languages);
        }
        if !self.sides.is_empty() {
            call.lost.go_on_after(write_sides(self.sides, found.clone()));
        }
        if let Some((output, format)) = self.scored {
            call.lost.go_on_after(output.finish_with(|out| pairs::write(out, found, format, languages)));
        }
        Ok(())
    }
}
