//! Scored sentence pairs.

use std::io::{self, Write};
use std::path::Path;

use super::lines::{TextFile, as_column};
use super::segment::SegmentPair;
use super::sheet::{self, as_cell};
use super::source::extension;
use super::{tmx, xml};
use crate::error::{Error, Result};
use crate::storage::Memory;
use crate::text::{Sentences, Texts};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PairFormat {
    /// Score, source and target, between tabs.
    #[default]
    Tsv,
    /// For spreadsheets.
    Csv,
    /// A translation memory.
    Tmx,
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

/// A pair as it came, in TMX's terms. The id and the languages may be empty.
#[derive(Clone, Copy)]
pub struct Exported<'a> {
    pub id: &'a str,
    pub languages: [&'a str; 2],
    pub markup: [&'a str; 2],
}

/// Those of a whole bitext.
pub struct Originals {
    ids: Sentences,
    languages: [Sentences; 2],
    markup: [Sentences; 2],
}

impl Originals {
    pub fn new(memory: &Memory) -> Self {
        let both = || [memory; 2].map(Sentences::new);
        Self { ids: Sentences::new(memory), languages: both(), markup: both() }
    }

    pub fn push(&mut self, pair: &SegmentPair) -> Result<()> {
        for side in 0..2 {
            let original = pair.originals.as_ref().map(|originals| &originals[side]);
            self.languages[side].push(original.map_or("", |original| &original.language))?;
            self.markup[side]
                .push(&original.map_or_else(|| xml::escaped(&pair.texts[side]), |original| original.markup().into()))?;
        }
        self.ids.push(&pair.id)
    }

    pub fn get(&self, pair: usize) -> Exported<'_> {
        let [languages, markup] =
            [&self.languages, &self.markup].map(|sides| sides.each_ref().map(|side| side.get(pair)));
        Exported { id: self.ids.get(pair), languages, markup }
    }
}

pub struct ScoredPair<'a> {
    pub score: f32,
    pub texts: [&'a str; 2],
    /// Line numbers or ids, or nothing.
    pub places: Vec<String>,
    /// What TMX has in place of the texts.
    pub original: Option<Exported<'a>>,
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
            let mut writer = sheet::writer(out, &["score", "source", "target", "source line", "target line"][..width])?;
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
        let expected = || Error::input("expected two line numbers, or the five columns of `bli mine --line-numbers`");
        places.map(|places| Some(places.into())).ok_or_else(expected)
    };
    file.lines_or_none()?.parse(parse).filter_map(Result::transpose).collect()
}
