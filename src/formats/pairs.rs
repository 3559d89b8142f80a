//! Scored sentence pairs.

use std::io::{self, Write};
use std::path::Path;

use super::lines::{TextFile, as_column};
pub use super::scored_pair::{Originals, ScoredPair};
use super::sheet::{self, as_cell};
use super::source::extension;
use super::tmx;
use crate::choice::choice;
use crate::error::{Error, Result};

choice! {
    /// The format of a file of scored sentence pairs.
    pub enum PairFormat as "pair_format" {
        /// Score, source and target, between tabs.
        Tsv = 1,
        /// For spreadsheets.
        Csv = 2,
        /// A translation memory.
        Tmx = 3,
    }
}

impl PairFormat {
    pub fn of(path: &Path) -> Self {
        match &*extension(path) {
            "csv" => Self::Csv,
            "tmx" => Self::Tmx,
            _ => Self::Tsv,
        }
    }

    /// What the name of such a file may end in.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Tsv => &["tsv", "txt"],
            Self::Csv => &["csv"],
            Self::Tmx => &["tmx", "xml"],
        }
    }
}

pub fn write<'a>(
    out: &mut impl Write,
    pairs: impl Iterator<Item = ScoredPair<'a>>,
    format: PairFormat,
    languages: &[Option<String>; 2],
) -> io::Result<()> {
    let mut pairs = pairs.peekable();
    let cells = |pair: &ScoredPair, protect: fn(&str) -> std::borrow::Cow<str>| {
        let texts = pair.texts.into_iter().chain(pair.places.iter().map(String::as_str));
        Vec::from_iter([format!("{:.6}", pair.score)].into_iter().chain(texts.map(|text| protect(text).into())))
    };
    match format {
        PairFormat::Tsv => pairs.try_for_each(|pair| writeln!(out, "{}", cells(&pair, as_column).join("\t"))),
        PairFormat::Csv => {
            let width = 3 + pairs.peek().map_or(0, |pair| pair.places.len());
            let mut writer =
                sheet::writer(out, &["score", "source", "target", "source line", "target line", "file"][..width])?;
            pairs.try_for_each(|pair| writer.write_record(cells(&pair, as_cell)))?;
            writer.flush()
        }
        PairFormat::Tmx => tmx::write(out, pairs, languages),
    }
}

/// A line number however a spreadsheet has written it, or an id.
fn place(cell: &str) -> Option<String> {
    let cell = sheet::unquoted(cell).unwrap_or_else(|| cell.into());
    match sheet::number(&cell) {
        Some(number) if cell.contains(['.', 'e', 'E']) => Some(number.to_string()),
        _ => cell.contains(|letter: char| letter.is_ascii_digit()).then_some(cell),
    }
}

/// The line numbers or ids of mined pairs, or of a gold file that has only those two columns.
pub fn read_line_numbers(file: &TextFile) -> Result<Vec<[String; 2]>> {
    let parse = |line: &str| {
        let places = match Vec::from_iter(line.trim_end().split('\t').map(str::trim))[..] {
            [""] => return Ok(None),
            [source, target] | [_, _, _, source, target] => place(source).zip(place(target)),
            _ => None,
        };
        let expected =
            || Error::input("expected two line numbers, or the five columns that mining writes with line numbers");
        places.map(|places| Some(places.into())).ok_or_else(expected)
    };
    file.lines_or_none()?.parse(parse).filter_map(Result::transpose).collect()
}
