//! Lexicon files.

mod columns;
mod json_lines;
mod lexical_table;
mod report;
mod tbx;

use std::io::{self, Write};
use std::path::Path;

use super::known::{Known, check_output_name};
use super::lines::Lines;
use super::source::{SAMPLE_BYTES, TextFile, extension};
use crate::choice::choice;
use crate::error::{Error, Result};
use crate::lexicon::Lexicon;

choice! {
    /// The format of a lexicon file.
    pub enum LexiconFormat as "lexicon_format" {
        /// Source, target, score and count, between tabs.
        Tsv = 1,
        /// Source and target in lower case.
        Muse = 2,
        /// For spreadsheets.
        Csv = 3,
        /// JSON Lines, with features and example sentences.
        Jsonl = 4 or "json",
        /// TBX-Basic, for terminology tools.
        Tbx = 5,
        /// A page on which to search, check and export the entries.
        Html = 6,
        /// A lexical table of p(target | source), which Marian takes as a shortlist.
        Marian = 7 or "moses",
        /// The same of p(source | target).
        MarianReverse = 8 or "moses-reverse",
    }
}

impl LexiconFormat {
    fn of(extension: &str) -> Self {
        match extension {
            "muse" | "dict" => Self::Muse,
            "csv" => Self::Csv,
            "jsonl" | "ndjson" => Self::Jsonl,
            "tbx" => Self::Tbx,
            "html" | "htm" => Self::Html,
            "s2t" | "f2e" => Self::Marian,
            "t2s" | "e2f" => Self::MarianReverse,
            _ => Self::Tsv,
        }
    }

    /// What the name of such a file may end in.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Tsv | Self::Muse => &["tsv", "muse", "txt"],
            Self::Csv => &["csv"],
            Self::Jsonl => &["jsonl", "ndjson", "json"],
            Self::Tbx => &["tbx", "xml"],
            Self::Html => &["html", "htm"],
            Self::Marian => &["s2t", "txt", "tsv"],
            Self::MarianReverse => &["t2s", "txt", "tsv"],
        }
    }

    /// The format that a file's name asks for. One that is not a lexicon's is refused.
    pub fn for_output(path: &Path) -> Result<Self> {
        let written = ["tsv", "csv", "jsonl", "ndjson", "tbx", "html", "htm", "muse"];
        check_output_name(path, &written).map(|()| Self::of(&extension(path)))
    }

    pub fn shows_examples(self) -> bool {
        matches!(self, Self::Jsonl | Self::Tbx | Self::Html)
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Marian | Self::MarianReverse)
    }
}

pub fn write(
    out: &mut impl Write,
    lexicon: &Lexicon,
    format: LexiconFormat,
    languages: &[Option<String>; 2],
) -> io::Result<()> {
    match format {
        LexiconFormat::Tsv => columns::write_tsv(out, &lexicon.entries),
        LexiconFormat::Muse => columns::write_muse(out, &lexicon.entries, languages),
        LexiconFormat::Csv => columns::write_csv(out, &lexicon.entries),
        LexiconFormat::Jsonl => json_lines::write(out, lexicon, languages),
        LexiconFormat::Tbx => tbx::write(out, lexicon, languages),
        LexiconFormat::Html => report::write(out, lexicon, languages),
        LexiconFormat::Marian => lexical_table::write(out, lexicon, 0),
        LexiconFormat::MarianReverse => lexical_table::write(out, lexicon, 1),
    }
}

/// Reads any format that we write, MUSE's files and a spreadsheet's export. Only its name tells a lexical table.
pub fn read(file: &TextFile) -> Result<Lexicon> {
    let (mut text, extension) = (file.open()?, file.extension());
    let mut lexicon = match (Known::of(&extension, text.peek_bytes(SAMPLE_BYTES)?), LexiconFormat::of(&extension)) {
        (Some(Known::Json), _) => json_lines::read(text),
        (Some(Known::Tbx | Known::Xml), _) => tbx::read(text),
        (Some(Known::Html), _) => report::read(text),
        (_, LexiconFormat::Marian) => lexical_table::read(text, 0),
        (_, LexiconFormat::MarianReverse) => lexical_table::read(text, 1),
        _ => columns::read(text),
    }?;
    // Languages that fit neither way round are the user's correction of the file's.
    let _ = lexicon.turn_to(&file.reading.languages);
    for (own, asked) in lexicon.languages.iter_mut().zip(&file.reading.languages) {
        *own = asked.clone().or(own.take());
    }
    Ok(lexicon)
}

/// The same for a seed or gold lexicon, which cannot be empty.
pub fn read_entries(file: &TextFile) -> Result<Lexicon> {
    let lexicon = read(file)?;
    if lexicon.entries.is_empty() { Err(Error::input("no entries").at(file.name())) } else { Ok(lexicon) }
}

/// The terms of a file that has one on each line. `None` if it is a lexicon.
pub fn read_list(file: &TextFile) -> Result<Option<Vec<String>>> {
    let (mut text, extension) = (file.uncounted().open()?, file.extension());
    let start = text.peek_bytes(SAMPLE_BYTES)?;
    let separators: &[u8] = if extension == "csv" { b"\t,;" } else { b"\t" };
    let has_columns =
        start.iter().any(|byte| separators.contains(byte)) || LexiconFormat::of(&extension) == LexiconFormat::Muse;
    if has_columns || Known::of(&extension, start).is_some() {
        return Ok(None);
    }
    Lines::of(text, None).map(|line| Ok(line?.trim().trim_matches('"').into())).collect::<Result<_>>().map(Some)
}
