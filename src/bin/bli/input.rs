//! The flags that name input files and say how to read them.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use bli::formats::bitext::{Bitext, BitextFormat, ChosenColumns};
use bli::formats::corpus::Corpus;
use bli::formats::lines::TextFile;
use bli::formats::skipped::Skipped;
use bli::formats::source::{Reading, encoding_named};
use bli::storage::Memory;
use bli::{Error, Result};

/// What all readers have left out, for the closing summary.
pub static SKIPPED: LazyLock<Arc<Skipped>> = LazyLock::new(Arc::default);

/// For the commands that have no flags for it.
pub fn default_reading() -> Reading {
    Reading { skipped: SKIPPED.clone(), ..Reading::default() }
}

#[derive(clap::Args)]
pub struct ReadingFlags {
    /// The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding_named, help_heading = "Input")]
    encoding: Option<&'static encoding_rs::Encoding>,
    /// Read a malformed line as blank, and count it
    #[arg(long, help_heading = "Input")]
    keep_going: bool,
    /// The source language, such as de, for files and models that have several
    #[arg(long, value_name = "TAG", help_heading = "Input")]
    source_lang: Option<String>,
    /// The target language
    #[arg(long, value_name = "TAG", help_heading = "Input")]
    target_lang: Option<String>,
}

impl ReadingFlags {
    pub fn reading(&self) -> Reading {
        let languages = [self.source_lang.clone(), self.target_lang.clone()];
        Reading { encoding: self.encoding, languages, keeps_going: self.keep_going, ..default_reading() }
    }

    pub fn files<const N: usize>(&self, paths: [&PathBuf; N]) -> Result<[TextFile; N]> {
        Ok(text_files(paths)?.map(|file| file.with(&self.reading())))
    }
}

/// Standard input can be only one of them.
pub fn text_files<const N: usize>(paths: [&PathBuf; N]) -> Result<[TextFile; N]> {
    let files = paths.map(|path| TextFile::new(path).with(&default_reading()));
    match files.iter().filter(|file| file.is_standard_input()).count() {
        0 | 1 => Ok(files),
        _ => Err(Error::argument("only one input can be standard input")),
    }
}

#[derive(clap::Args)]
pub struct CorpusFlags {
    /// Raw text in the source language, a sentence to a line
    source: PathBuf,
    /// Raw text in the target language, a sentence to a line
    target: PathBuf,
    #[command(flatten)]
    pub input: ReadingFlags,
}

impl CorpusFlags {
    pub fn paths(&self) -> [&PathBuf; 2] {
        [&self.source, &self.target]
    }

    pub fn read(&self, memory: &Memory) -> Result<[Corpus; 2]> {
        let [source, target] = self.input.files(self.paths())?;
        Ok([source.read_corpus(memory)?, target.read_corpus(memory)?])
    }
}

#[derive(clap::Args)]
pub struct BitextFlags {
    /// Lines of `source ||| target` or of two tab-separated columns, TMX, XLIFF, PO or CSV; or the source side, if
    /// TARGET is given
    bitext: PathBuf,
    /// The target side, line for line
    target: Option<PathBuf>,
    /// The format of BITEXT [default: by its extension]
    #[arg(long, value_enum, value_name = "FORMAT", conflicts_with = "target", help_heading = "Input")]
    input_format: Option<BitextFormat>,
    /// The source's and the target's column in a file that has more, by number or name, such as 3,4
    #[arg(long, value_name = "SOURCE,TARGET", conflicts_with = "target", help_heading = "Input")]
    columns: Option<ChosenColumns>,
    #[command(flatten)]
    pub input: ReadingFlags,
}

impl BitextFlags {
    pub fn bitext(&self) -> Result<Bitext> {
        Ok(match &self.target {
            None => self
                .input
                .files([&self.bitext])
                .map(|[file]| Bitext::new(file, None, self.input_format).with_columns(self.columns.clone()))?,
            Some(target) => self
                .input
                .files([&self.bitext, target])
                .map(|[source, target]| Bitext::new(source, Some(target), None))?,
        })
    }
}
