//! Tables as spreadsheets save them: perhaps a title and a header, and columns that are not text.

mod cells;
pub(super) mod header;
mod rows;

use std::collections::VecDeque;

pub use cells::{as_cell, is_key, number, writer};
use header::{ChosenColumns, Column, Verdict};
use rows::Rows;
pub use rows::{Row, unquoted};

use super::segment::{Original, SegmentPair, SegmentPairs};
use super::skipped::Skip;
use super::source::Text;
use super::units::{Languages, why_untranslated};
use crate::error::{Error, Result};
use crate::text::language::{by_name, by_short_code};

const SAMPLE_ROWS: usize = 50;
const MOST_TITLE_ROWS: usize = 10;

pub struct Sheet {
    rows: Rows,
    sample: VecDeque<Row>,
    header: Option<Row>,
}

impl Sheet {
    /// `expected` says what the file should be.
    pub fn open(text: Text, expected: &str, chosen: Option<&ChosenColumns>) -> Result<Self> {
        let mut sheet = Self { rows: Rows::open(text, expected)?, sample: VecDeque::new(), header: None };
        while sheet.sample.len() < SAMPLE_ROWS
            && let Some(row) = sheet.rows.next()?
        {
            sheet.sample.push_back(row);
        }
        if let Some(place) = sheet.header_place(chosen) {
            (0..place).for_each(|title| sheet.text().skip_at(sheet.sample[title].line, Skip::Title));
            sheet.text().skip_at(sheet.sample[place].line, Skip::Header);
            sheet.header = sheet.sample.drain(..=place).next_back();
        }
        Ok(sheet)
    }

    fn header_place(&self, chosen: Option<&ChosenColumns>) -> Option<usize> {
        let mut full_rows = 0;
        for (place, row) in self.sample.iter().enumerate().take(MOST_TITLE_ROWS) {
            if row.filled() < 2 || row.cell(0).starts_with("# ") {
                continue;
            }
            let below = self.sample.get(place + 1).map_or(&[][..], |below| &below.cells);
            // Below a note of several cells, a header stands after a blank row.
            let may_be_header =
                full_rows == 0 || row.follows_blank && (full_rows == 1 || header::names_both_sides(&row.cells));
            match header::judge(&row.cells, below, &self.text().file.reading.languages) {
                _ if chosen.is_some_and(|chosen| chosen.are_in(&row.cells)) => return Some(place),
                Verdict::Header if may_be_header => return Some(place),
                Verdict::Header | Verdict::Unclear if full_rows == 0 || row.follows_blank => {
                    self.text().skip_at(row.line, Skip::PossibleHeader);
                }
                _ => {}
            }
            full_rows += 1;
        }
        None
    }

    /// Passes over the first rows for as long as they cannot be data.
    pub fn skip_titles(&mut self, is_title: impl Fn(&Row) -> bool) {
        while self.header.is_none()
            && self.sample.len() > 1
            && let Some(row) = self.sample.pop_front_if(|row| is_title(row))
        {
            self.text().skip_at(row.line, Skip::Title);
        }
    }

    pub fn text(&self) -> &Text {
        self.rows.text()
    }

    /// `None` where spaces separate the cells.
    pub fn separator(&self) -> Option<u8> {
        self.rows.separator
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        self.sample.pop_front().map_or_else(|| self.rows.next(), |row| Ok(Some(row)))
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn column_named(&self, name: &str) -> Option<usize> {
        self.header.as_ref()?.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
    }

    fn values(&self, column: usize) -> Vec<&str> {
        self.sample.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect()
    }

    /// Whether a column has keys, or one language's tag over and over.
    fn holds_labels(&self, column: usize) -> bool {
        let values = self.values(column);
        let is_language = |cell: &str| by_short_code(cell).or_else(|| by_name(cell)).is_some();
        let repeats_language = || values.iter().all(|cell| is_language(cell)) && values[1..].contains(&values[0]);
        values.len() > 1 && (values.iter().all(|cell| is_key(cell)) || repeats_language())
    }

    /// The columns in which a good many rows have something, and not numbers or labels.
    pub fn text_columns(&self) -> Vec<usize> {
        let width = self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let rows_with_text = |column| self.values(column).into_iter().filter(|cell| number(cell).is_none()).count();
        (0..width)
            .filter(|&column| 4 * rows_with_text(column) > self.sample.len() && !self.holds_labels(column))
            .collect()
    }

    /// The source's and the target's column, if the header tells them.
    pub fn named_columns(&self) -> Result<Option<[Column; 2]>> {
        let Some(header) = &self.header else { return Ok(None) };
        // Only where it could also be a key does a name need the support of its column.
        let holds_text = |column: usize| {
            let name = header.cell(column).to_lowercase();
            !(name == "id" || name == "no" || name.contains("language")) || !self.holds_labels(column)
        };
        header::named_columns(&header.cells, holds_text, &self.text().file.reading.languages)
            .map_err(|error| self.text().at_line(header.line, error))
    }

    /// The header, or else the first row that could be a pair.
    fn first_row(&self) -> Option<&Row> {
        self.header.as_ref().or_else(|| self.sample.iter().find(|row| row.filled() > 1))
    }

    fn pair_columns(&self, chosen: Option<&ChosenColumns>) -> Result<[Column; 2]> {
        let unclear = "expected two columns of text, or a header that names them source and target or by language; \
            `columns` picks any two";
        let unclear = Error::input(unclear).at(self.text().file.name());
        let first_row = self.first_row().filter(|_| self.separator().is_some()).ok_or_else(|| unclear.clone())?;
        if let Some(chosen) = chosen {
            return chosen
                .find(&first_row.cells, self.has_header())
                .map_err(|error| self.text().at_line(first_row.line, error));
        }
        match (self.named_columns()?, &self.text_columns()[..]) {
            (Some(named), _) => Ok(named),
            (_, &[source, target]) => Ok([(source, None), (target, None)]),
            _ => Err(unclear),
        }
    }

    fn pair_of(&self, row: &Row, columns: [usize; 2], width: usize) -> Result<SegmentPair> {
        if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let fault =
                format!("{} columns, expected {width}; text with a separator in it needs quotes", row.cells.len());
            return self.text().forgive_at(row.line, Error::input(fault));
        }
        let texts = columns.map(|column| row.cell(column));
        let Some(skip) = why_untranslated(texts) else { return Ok(SegmentPair::plain(texts.map(String::from))) };
        if !row.cells.is_empty() && !self.text().file.reading.keeps_all {
            self.text().skip_at(row.line, skip);
        }
        Ok(SegmentPair { originals: Some(texts.map(|text| Original::plain("", text))), ..SegmentPair::default() })
    }
}

pub fn pairs(text: Text, chosen: Option<&ChosenColumns>, languages: &Languages) -> Result<SegmentPairs> {
    let mut sheet = Sheet::open(text, "CSV", chosen)?;
    let [source, target] = sheet.pair_columns(chosen)?;
    let (columns, width) = ([source.0, target.0], sheet.first_row().map_or(0, |row| row.cells.len()));
    let id_column =
        ["id", "key"].into_iter().filter_map(|name| sheet.column_named(name)).find(|id| !columns.contains(id));
    languages.get_or_init(|| [source.1, target.1]);
    let has_both = |row: &Row| columns.iter().all(|&column| !row.cell(column).is_empty());
    if sheet.sample.len() < SAMPLE_ROWS - MOST_TITLE_ROWS && !sheet.sample.iter().any(has_both) {
        return Err(Error::input("no row has both a source and a target").at(sheet.text().file.name()));
    }
    let mut next = move || {
        let Some(row) = sheet.next_row()? else { return Ok(None) };
        let id = id_column.map_or("", |column| row.cell(column)).into();
        sheet.pair_of(&row, columns, width).map(|pair| Some(SegmentPair { id, line: Some(row.line), ..pair }))
    };
    Ok(Box::new(std::iter::from_fn(move || next().transpose())))
}
