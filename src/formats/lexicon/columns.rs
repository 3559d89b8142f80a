//! Lexicons in columns: TSV, CSV, MUSE's files and a spreadsheet's export.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::formats::lines::as_column;
use crate::formats::sheet::{self, Row, Sheet, as_cell, number};
use crate::formats::source::Text;
use crate::lexicon::{Entry, Lexicon};
use crate::text::lower_case_in;

pub fn write_tsv(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    for Entry { source, target, score, count, .. } in entries {
        writeln!(out, "{}\t{}\t{score:.4}\t{count}", as_column(source), as_column(target))?;
    }
    Ok(())
}

pub fn write_muse(out: &mut impl Write, entries: &[Entry], languages: &[Option<String>; 2]) -> io::Result<()> {
    let lower_case = |word: &str, side: usize| lower_case_in(&as_column(word), languages[side].as_deref());
    let mut words = entries.iter().map(|entry| [lower_case(&entry.source, 0), lower_case(&entry.target, 1)]);
    let separator = if words.clone().flatten().any(|word| word.contains(' ')) { "\t" } else { " " };
    words.try_for_each(|words| writeln!(out, "{}", words.join(separator)))
}

pub fn write_csv(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    let mut writer = sheet::writer(out, &["source", "target", "score", "count"])?;
    for Entry { source, target, score, count, .. } in entries {
        writer.write_record([&*as_cell(source), &as_cell(target), &format!("{score:.4}"), &count.to_string()])?;
    }
    writer.flush()
}

/// MUSE's files mix spaces and tabs.
fn spaced_words(row: &Row, separator: Option<u8>) -> Option<[&str; 2]> {
    match &row.cells[..] {
        [only] if separator == Some(b'\t') => Vec::from_iter(only.split(' ')).try_into().ok(),
        _ => None,
    }
}

pub fn read(text: Text) -> Result<Lexicon> {
    let mut sheet = Sheet::open(text, "a lexicon in TSV, CSV, TBX or JSON Lines", None)?;
    let separator = sheet.separator();
    sheet.skip_titles(|row| {
        let is_comment =
            row.cell(0).starts_with("# ") || row.cell(0) == "#" && separator.is_none() && row.cell(1) != "#";
        is_comment || row.filled() == 1 && spaced_words(row, separator).is_none()
    });
    let named = sheet.named_columns()?;
    let languages = named.clone().map_or([None, None], |columns| columns.map(|(_, language)| language));
    let words = match (named, &sheet.text_columns()[..]) {
        (Some(columns), _) => columns.map(|(column, _)| column),
        (_, &[source, target, ..]) if separator.is_some() => [source, target],
        _ => [0, 1],
    };
    let figures = match sheet.has_header() {
        true => ["score", "count"].map(|name| sheet.column_named(name)),
        false => [1, 2].map(|step| Some(words[1] + step)),
    };
    let mut lexicon = Lexicon { languages, ..Lexicon::default() };
    while let Some(row) = sheet.next_row()? {
        if !row.cells.is_empty() {
            let entry = entry(&row, words, figures, separator).map(Some);
            lexicon.entries.extend(entry.or_else(|error| sheet.text().forgive_at(row.line, error))?);
        }
    }
    Ok(lexicon)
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
