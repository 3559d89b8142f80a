//! Lexicon files.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::known::Known;
use super::lines::{Lines, TextFile, as_column};
use super::sheet::{self, Row, Sheet, as_cell, number};
use super::source::{SAMPLE_BYTES, Text, extension};
use super::{report, tbx};
use crate::error::{Error, Result};
use crate::lexicon::{Entry, Lexicon, NETWORKS};
use crate::text::{fold, lower_case_in};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum LexiconFormat {
    /// Source, target, score and count, between tabs.
    #[default]
    Tsv,
    /// Source and target in lower case.
    Muse,
    /// For spreadsheets.
    Csv,
    /// JSON Lines, with features and example sentences.
    #[cfg_attr(feature = "cli", value(alias = "json"))]
    Jsonl,
    /// TBX-Basic, for terminology tools.
    Tbx,
    /// The page that --report writes.
    Html,
    /// A lexical table of p(target | source), which Marian takes as a shortlist.
    #[cfg_attr(feature = "cli", value(alias = "moses"))]
    Marian,
    /// The same of p(source | target).
    #[cfg_attr(feature = "cli", value(alias = "moses-reverse"))]
    MarianReverse,
}

impl LexiconFormat {
    fn of(path: &Path) -> Self {
        match &*extension(path) {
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
        super::known::check_output_name(path, &written).map(|()| Self::of(path))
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
    let mut entries = lexicon.entries.iter();
    match format {
        LexiconFormat::Tsv => entries.try_for_each(|Entry { source, target, score, count, .. }| {
            writeln!(out, "{}\t{}\t{score:.4}\t{count}", as_column(source), as_column(target))
        }),
        LexiconFormat::Muse => {
            let lower_case = |word: &str, side: usize| lower_case_in(&as_column(word), languages[side].as_deref());
            let words = entries.map(|entry| [lower_case(&entry.source, 0), lower_case(&entry.target, 1)]);
            let separator = if words.clone().flatten().any(|word| word.contains(' ')) { "\t" } else { " " };
            words.into_iter().try_for_each(|words| writeln!(out, "{}", words.join(separator)))
        }
        LexiconFormat::Csv => {
            let mut writer = sheet::writer(out, &["source", "target", "score", "count"])?;
            for Entry { source, target, score, count, .. } in entries {
                writer.write_record([
                    &*as_cell(source),
                    &as_cell(target),
                    &format!("{score:.4}"),
                    &count.to_string(),
                ])?;
            }
            writer.flush()
        }
        LexiconFormat::Jsonl => entries.try_for_each(|entry| writeln!(out, "{}", as_json(entry, lexicon))),
        LexiconFormat::Tbx => tbx::write(out, lexicon, languages),
        LexiconFormat::Html => report::write(out, lexicon, languages),
        LexiconFormat::Marian | LexiconFormat::MarianReverse => {
            let tables =
                lexicon.tables.as_ref().ok_or_else(|| io::Error::other("the lexicon was made without tables"))?;
            let mut rows = tables[usize::from(format == LexiconFormat::MarianReverse)].iter();
            rows.try_for_each(|row| writeln!(out, "{} {} {:.7}", row.translation, row.given, row.probability))
        }
    }
}

pub(super) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

fn as_json(entry: &Entry, lexicon: &Lexicon) -> serde_json::Value {
    let features = &entry.features;
    let examples = entry.examples.iter().map(|example| {
        let [source, target] = &lexicon.sentences[example.pair];
        let [source_span, target_span] = example.spans.map(|span| [span.start, span.end]);
        json!({"source": source, "target": target, "source_bytes": source_span, "target_bytes": target_span})
    });
    let score_inputs = features.inputs.map(|inputs| {
        let (network, names) = NETWORKS[inputs.network()];
        let values = names.iter().zip(inputs.values()).map(|(name, &value)| json!([name, rounded(value)]));
        json!({"network": network, "values": Vec::from_iter(values)})
    });
    json!({
        "source": entry.source, "target": entry.target, "score": rounded(entry.score), "count": entry.count,
        "features": {
            "source_count": features.frequencies[0], "target_count": features.frequencies[1],
            "one_to_one": features.one_to_one, "together": features.together,
            "cosine": features.cosine.map(rounded), "spelling": features.spelling.map(rounded),
            "copy": fold(&entry.source) == fold(&entry.target), "score_inputs": score_inputs,
        },
        "examples": Vec::from_iter(examples),
    })
}

/// Reads our own TSV, CSV and JSON Lines, MUSE's files and a spreadsheet's export.
pub fn read(file: &TextFile) -> Result<Lexicon> {
    let mut text = file.open()?;
    if Known::of(&file.extension(), text.peek_bytes(SAMPLE_BYTES)?) == Some(Known::Json) {
        read_json_lines(text)
    } else if ["s2t", "t2s", "f2e", "e2f"].contains(&&*file.extension()) {
        Err(Error::input("this is named as a lexical table, not a lexicon").at(file.name()))
    } else {
        read_sheet(text)
    }
}

fn read_json_lines(text: Text) -> Result<Lexicon> {
    #[derive(serde::Deserialize)]
    struct Listed {
        source: String,
        target: String,
        score: Option<f32>,
        #[serde(default)]
        count: u64,
    }
    let entry = |line: &str| match serde_json::from_str(line) {
        Ok(Listed { source, target, score, count }) => {
            Ok(Some(Entry { source, target, score: score.unwrap_or(1.0), count, ..Entry::default() }))
        }
        Err(_) if line.trim().is_empty() => Ok(None),
        Err(cause) => Err(Error::input(format!("expected JSON Lines with a source and a target: {cause}"))),
    };
    let entries = Lines::of(text, None).parse(entry).filter_map(Result::transpose).collect::<Result<_>>()?;
    Ok(Lexicon { entries, ..Lexicon::default() })
}

/// MUSE's files mix spaces and tabs.
fn spaced_words(row: &Row, separator: Option<u8>) -> Option<[&str; 2]> {
    match &row.cells[..] {
        [only] if separator == Some(b'\t') => Vec::from_iter(only.split(' ')).try_into().ok(),
        _ => None,
    }
}

fn read_sheet(text: Text) -> Result<Lexicon> {
    let mut sheet = Sheet::open(text, "a lexicon in TSV, CSV or JSON Lines", None)?;
    let separator = sheet.separator();
    sheet.skip_titles(|row| {
        let is_comment =
            row.cell(0).starts_with("# ") || row.cell(0) == "#" && separator.is_none() && row.cell(1) != "#";
        is_comment || row.filled() == 1 && spaced_words(row, separator).is_none()
    });
    let words = match (sheet.named_columns()?, &sheet.text_columns()[..]) {
        (Some(columns), _) => columns.map(|(column, _)| column),
        (_, &[source, target, ..]) if separator.is_some() => [source, target],
        _ => [0, 1],
    };
    let figures = match sheet.has_header() {
        true => ["score", "count"].map(|name| sheet.column_named(name)),
        false => [1, 2].map(|step| Some(words[1] + step)),
    };
    let mut lexicon = Lexicon::default();
    while let Some(row) = sheet.next_row()? {
        if !row.cells.is_empty() {
            let entry = entry(&row, words, figures, separator).map(Some);
            lexicon.entries.extend(entry.or_else(|error| sheet.text().forgive_at(row.line, error))?);
        }
    }
    Ok(lexicon)
}

/// The same for a seed or gold lexicon, which cannot be empty.
pub fn read_entries(file: &TextFile) -> Result<Lexicon> {
    Some(read(file)?)
        .filter(|lexicon| !lexicon.entries.is_empty())
        .ok_or_else(|| Error::input("no entries").at(file.name()))
}

fn entry(row: &Row, words: [usize; 2], figures: [Option<usize>; 2], separator: Option<u8>) -> Result<Entry> {
    let [source, target] = spaced_words(row, separator).unwrap_or(words.map(|column| row.cell(column)));
    if source.is_empty() || target.is_empty() {
        return Err(Error::input("expected a source and a target"));
    }
    if target.contains('.') && number(target).is_some() && !source.contains(|letter: char| letter.is_ascii_digit()) {
        return Err(Error::input("a figure where the target should be"));
    }
    if source.contains('\n') || target.contains('\n') {
        return Err(Error::input("a word runs over several lines; is a quote left open?"));
    }
    if separator.is_none() && row.cells[2..].iter().any(|cell| number(cell).is_none()) {
        return Err(Error::input("more than two words; put a tab between source and target"));
    }
    let [score, count] = figures.map(|column| number(row.cell(column?)));
    let (score, count) = (score.unwrap_or(1.0) as f32, count.unwrap_or(0.0) as u64);
    Ok(Entry { source: source.into(), target: target.into(), score, count, ..Entry::default() })
}
