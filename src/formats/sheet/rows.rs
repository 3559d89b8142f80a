//! The rows of a table as spreadsheets save it, with any of the usual separators.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Chain, Read};
use std::sync::LazyLock;

use regex::Regex;

use super::cells::needs_protection;
use crate::error::{Error, Result};
use crate::formats::lines::check_start;
use crate::formats::pattern::regex;
use crate::formats::skipped::Skip;
use crate::formats::source::{SAMPLE_BYTES, Text};

/// A last row of our own. If it does not come out as a row, a quote was left open.
const END: &str = "\n\u{e000}\n";
/// Of a cell in quotes, between tabs.
const MOST_CELL_LINES: usize = 100;

pub struct Row {
    pub line: usize,
    /// None in a malformed row that was passed over.
    pub cells: Vec<String>,
    pub follows_blank: bool,
    /// The line after its last.
    end: usize,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The separator that most rows have outside quotes. Text has commas and semicolons of its own, so of those two it is
/// the one that more rows have equally often.
fn separator(sample: &str) -> Option<u8> {
    static QUOTED_CELL: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)(^|[,;\t]) *"(?:[^"]|"")*""#));
    let unquoted = QUOTED_CELL.replace_all(sample, "${1}x");
    let agreeing_rows = |text: &str, separator: char| {
        let (mut rows_by_count, mut rows) = (BTreeMap::<usize, usize>::new(), 0);
        for line in text.lines().filter(|line| !line.trim_matches(' ').is_empty()) {
            *rows_by_count.entry(line.matches(separator).count()).or_default() += 1;
            rows += 1;
        }
        let without = rows_by_count.remove(&0).unwrap_or(0);
        rows_by_count.into_values().max().filter(|_| 2 * without <= rows)
    };
    let has_tabs = agreeing_rows(sample, '\t').is_some();
    match [';', ','].map(|separator| agreeing_rows(&unquoted, separator)) {
        _ if has_tabs && unquoted.contains('\t') || agreeing_rows(&unquoted, '\t').is_some() => Some(b'\t'),
        [None, None] => has_tabs.then_some(b'\t'),
        [semicolons, commas] => Some(if semicolons >= commas { b';' } else { b',' }),
    }
}

/// The text of a cell that a spreadsheet has put in quotes.
pub fn unquoted(cell: &str) -> Option<String> {
    let inside = cell.strip_prefix('"')?.strip_suffix('"')?;
    (!inside.replace("\"\"", "").contains('"')).then(|| inside.replace("\"\"", "\""))
}

/// Keeps what the CSV reader has taken, which mends stray quotes without a word.
struct Recorded {
    text: Text,
    bytes: VecDeque<u8>,
}

impl Read for Recorded {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.text.read(out).inspect(|&count| self.bytes.extend(&out[..count]))
    }
}

/// The cells of a record that is `written` so. Text that goes on after a closing quote keeps its quotes, if they hide
/// no separator or line.
fn with_stray_quotes(cells: Vec<String>, written: &str, separator: char) -> Result<Vec<String>> {
    static SOUND_CELLS: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"^(?:(?:"(?:[^"]|"")*" *|[^"\x1f][^\x1f]*)?(?:\x1f|$))*$"#));
    let written = written.trim_matches(['\r', '\n']);
    if !written.contains('"') || SOUND_CELLS.is_match(&written.replace(separator, "\x1f")) {
        return Ok(cells);
    }
    let pieces = Vec::from_iter(written.split(separator));
    if pieces.len() != cells.len() || written.contains('\n') {
        return Err(Error::input("a quote closes inside a cell; is one left open here?"));
    }
    Ok(pieces.into_iter().map(|piece| unquoted(piece.trim()).unwrap_or_else(|| piece.into())).collect())
}

pub struct Rows {
    reader: csv::Reader<Chain<Recorded, &'static [u8]>>,
    /// `None` where spaces separate the cells.
    pub separator: Option<u8>,
    /// Read ahead, and as they are written.
    records: VecDeque<Row>,
    has_ended: bool,
    /// Of the last row that was given: its number of cells, and the line after it.
    width: usize,
    end: usize,
}

impl Rows {
    /// `expected` says what the file should be.
    pub fn open(mut text: Text, expected: &str) -> Result<Self> {
        let start = text.peek_bytes(SAMPLE_BYTES)?.to_vec();
        let first_line = start.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_only_line = || Ok(start[first_line.len()..].trim_ascii().is_empty());
        check_start(&text.file.extension(), first_line, Some(expected), is_only_line)
            .map_err(|error| text.at_line(1, error))?;
        // Excel's way to name the separator.
        let named = first_line.trim_ascii().strip_prefix(b"sep=").and_then(|rest| <[u8; 1]>::try_from(rest).ok());
        let separator = named.map(|[separator]| separator).or_else(|| separator(&String::from_utf8_lossy(&start)));
        let separator = separator.filter(|&separator| separator == b'\t' || text.file.extension() != "muse");
        let mut builder = csv::ReaderBuilder::new();
        // Between tabs, a quote is usually just a quote.
        builder
            .terminator(csv::Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .delimiter(separator.unwrap_or(b'\t'))
            .quoting(!matches!(separator, None | Some(b'\t')));
        let reader = builder.from_reader(Recorded { text, bytes: VecDeque::new() }.chain(END.as_bytes()));
        let mut rows = Self { reader, separator, records: VecDeque::new(), has_ended: false, width: 0, end: 1 };
        named.map(|_| rows.next()).transpose()?;
        Ok(rows)
    }

    pub fn text(&self) -> &Text {
        &self.reader.get_ref().get_ref().0.text
    }

    /// Reads on until there is a record at this place, if the file has one.
    fn record(&mut self, place: usize) -> Result<Option<&Row>> {
        let mut record = csv::ByteRecord::new();
        while !self.has_ended && self.records.len() <= place {
            self.reader.get_mut().get_mut().0.text.mark();
            let start = self.reader.position().byte();
            if let Err(cause) = self.reader.read_byte_record(&mut record) {
                return Err(self.text().failure(&match cause.into_kind() {
                    csv::ErrorKind::Io(cause) => cause,
                    other => io::Error::other(format!("{other:?}")),
                }));
            }
            // The reader's own position for a row lies before any blank lines, so count back from its end.
            let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count();
            let end = self.reader.position().line() as usize;
            let line = end.saturating_sub(1 + breaks);
            self.has_ended = self.reader.is_done() || record.as_slice() == END.trim().as_bytes();
            if record.as_slice().ends_with(END.as_bytes()) {
                return Err(self.text().at_line(line + 1, Error::input("a quote is opened and never closed")));
            }
            let length = (self.reader.position().byte() - start) as usize;
            let recorded = &mut self.reader.get_mut().get_mut().0.bytes;
            let written = Vec::from_iter(recorded.drain(..length.min(recorded.len())));
            if !self.has_ended && !record.as_slice().trim_ascii().is_empty() {
                let cells = record.iter().map(|cell| self.text().validated(cell.into())).collect::<Result<_>>();
                let cells = match self.separator {
                    None | Some(b'\t') => cells,
                    Some(separator) => cells.and_then(|cells| {
                        with_stray_quotes(cells, &String::from_utf8_lossy(&written), separator.into())
                    }),
                };
                let cells = cells.or_else(|error| self.text().forgive_at(line, error))?;
                self.records.push_back(Row { line, cells, end, follows_blank: false });
            }
        }
        Ok(self.records.get(place))
    }

    /// The place of the record that closes a quote which the row's last cell opens. Excel writes a cell with line
    /// breaks so. In other files each line has all its columns.
    fn closing_record(&mut self, row: &Row) -> Result<Option<usize>> {
        let has_odd_quotes = |cell: &str| cell.matches('"').count() % 2 == 1;
        if !row.cells.last().is_some_and(|cell| cell.starts_with('"') && has_odd_quotes(cell)) {
            return Ok(None);
        }
        let width = self.width;
        for place in 0..MOST_CELL_LINES {
            let Some(next) = self.record(place)? else { break };
            if has_odd_quotes(next.cell(0)) {
                let counts = [row.cells.len(), next.cells.len()];
                let fits = counts.contains(&1) || counts[0] + counts[1] - 1 <= width;
                return Ok((fits && next.cell(0).trim_end().ends_with('"')).then_some(place));
            } else if next.cells.len() != 1 {
                break;
            }
        }
        Ok(None)
    }

    /// The next row with any text.
    pub fn next(&mut self) -> Result<Option<Row>> {
        self.record(0)?;
        let Some(mut row) = self.records.pop_front() else { return Ok(None) };
        while self.separator == Some(b'\t')
            && let Some(closing) = self.closing_record(&row)?
        {
            for next in self.records.drain(..=closing) {
                let mut cells = next.cells.into_iter();
                row.cells.last_mut().into_iter().zip(&mut cells).for_each(|(cell, rest)| cell.extend(["\n", &rest]));
                row.cells.extend(cells);
                row.end = next.end;
            }
        }
        (self.end..row.line).for_each(|line| self.text().skip_at(line, Skip::BlankRow));
        row.follows_blank = self.end < row.line;
        (self.width, self.end) = (row.cells.len(), row.end);
        row.cells = match self.separator {
            Some(_) => row.cells.iter().map(|cell| self.cleaned(cell)).collect(),
            None => row.cells.iter().flat_map(|cell| cell.split_ascii_whitespace()).map(String::from).collect(),
        };
        Ok(Some(row))
    }

    fn cleaned(&self, cell: &str) -> String {
        let unquoted = unquoted(cell.trim()).filter(|_| self.separator == Some(b'\t'));
        let cell = unquoted.as_deref().unwrap_or(cell).trim();
        let protected = cell.strip_prefix('\'').filter(|rest| needs_protection(rest));
        protected.unwrap_or(cell).trim_start().replace("\r\n", "\n")
    }
}
