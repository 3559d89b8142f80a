//! Lexicons in columns: TSV, CSV, MUSE's files and a spreadsheet's export.

use std::io::{self, Write};

use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::formats::lines::as_column;
use crate::formats::sheet::{self, Row, Sheet, as_cell, number};
use crate::formats::source::Text;
use crate::lexicon::{Details, Entry, Form, Lexicon, TermKind};
use crate::text::lower_case_in;

/// Whether any entry has more to say than four columns hold.
fn is_termbase(entries: &[Entry]) -> bool {
    let mut details = entries.iter().filter_map(|entry| entry.details.as_deref());
    details.any(|details| {
        details.concept.is_empty() && details.facts.is_empty()
            || details.kind != TermKind::Term
            || details.lists().iter().any(|list| !list.is_empty())
    })
}

/// A termbase has the three lists and the kind after the count.
fn cells(entry: &Entry, is_termbase: bool, protect: fn(&str) -> std::borrow::Cow<str>) -> Vec<String> {
    let mut cells = vec![
        protect(&entry.source).into(),
        protect(&entry.target).into(),
        format!("{:.4}", entry.score),
        entry.count.to_string(),
    ];
    if is_termbase {
        let details = entry.details.clone().unwrap_or_default();
        cells.extend(details.lists().map(|forms| protect(&Form::list(forms)).into()));
        cells.push(details.kind.value().name());
    }
    cells
}

pub fn write_tsv(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    let is_termbase = is_termbase(entries);
    entries.iter().try_for_each(|entry| writeln!(out, "{}", cells(entry, is_termbase, as_column).join("\t")))
}

pub fn write_muse(out: &mut impl Write, entries: &[Entry], languages: &[Option<String>; 2]) -> io::Result<()> {
    let lower_case = |word: &str, side: usize| lower_case_in(&as_column(word), languages[side].as_deref());
    let mut words = entries.iter().map(|entry| [lower_case(&entry.source, 0), lower_case(&entry.target, 1)]);
    let separator = if words.clone().flatten().any(|word| word.contains(' ')) { "\t" } else { " " };
    words.try_for_each(|words| writeln!(out, "{}", words.join(separator)))
}

pub fn write_csv(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    let is_termbase = is_termbase(entries);
    let header = [&["source", "target", "score", "count"][..], &Details::LISTS, &["kind"]].concat();
    let mut writer = sheet::writer(out, if is_termbase { &header } else { &header[..4] })?;
    entries.iter().try_for_each(|entry| writer.write_record(cells(entry, is_termbase, as_cell)))?;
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

fn details_after(row: &Row, count: usize) -> Option<Details> {
    let mut details = Details { kind: TermKind::named(row.cell(count + 4))?, ..Details::default() };
    for (list, column) in details.lists_mut().into_iter().zip(count + 1..) {
        *list = Form::parse_list(row.cell(column));
    }
    Some(details)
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
    let details = figures[1].and_then(|count| details_after(row, count)).map(Box::new);
    let [score, count] = figures.map(|column| number(row.cell(column?)));
    let (score, count) = (score.unwrap_or(1.0) as f32, count.unwrap_or(0.0) as u64);
    Ok(Entry { source: source.into(), target: target.into(), score, count, details, ..Entry::default() })
}
