//! Text files, line by line. Only LF ends a line; a CR before it and a byte-order mark are dropped.

use std::cell::Cell;
use std::io::{BufRead, Read};

use super::known::Known;
use super::skipped::Skip;
use super::source::Text;
pub use super::source::TextFile;
use crate::error::{Error, Result};
use crate::text::MAX_TEXT_BYTES;

const PLAIN_TEXT: &str = "plain text";
/// A first line with so many stray CRs is many lines.
const MANY_RETURNS: usize = 8;

impl TextFile {
    /// For results, which may be empty.
    pub fn lines_or_none(&self) -> Result<Lines> {
        Ok(Lines::of(self.open()?, Some(PLAIN_TEXT)))
    }

    /// Refuses an empty file.
    pub fn lines(&self) -> Result<Lines> {
        self.lines_or_none()?.not_empty()
    }
}

pub struct Lines {
    text: Text,
    name: String,
    /// What the file should be, if other formats that we know are to be refused.
    expected: Option<&'static str>,
    number: usize,
    /// The last line that was passed over as malformed, and the number of all such.
    forgiven: Cell<(usize, usize)>,
}

/// Refuses a file whose first line shows that it would be misread.
pub(super) fn check_start(
    extension: &str,
    line: &[u8],
    expected: Option<&str>,
    is_only_line: impl FnOnce() -> Result<bool>,
) -> Result<()> {
    if let Some((known, expected)) = Known::of(extension, line).zip(expected) {
        return Err(known.refusal(expected));
    }
    let zeros = line.iter().filter(|&&byte| byte == 0).count();
    if zeros > 1 && 3 * zeros > line.len() {
        return Err(Error::input(
            "this looks like UTF-16 without a byte-order mark; name it with `encoding` utf-16le or utf-16be",
        ));
    }
    let returns = line.windows(2).filter(|two| two[0] == b'\r' && !two[1].is_ascii_whitespace()).count();
    match returns >= MANY_RETURNS || returns > 0 && is_only_line()? {
        true => Err(Error::input("lines end in CR alone; save the file with LF or CRLF")),
        false => Ok(()),
    }
}

impl Lines {
    pub(super) fn of(text: Text, expected: Option<&'static str>) -> Self {
        Self { name: text.file.name(), text, expected, number: 0, forgiven: Cell::default() }
    }

    /// Lines that do not start their file, and whose numbers are not known.
    pub(super) fn of_middle(text: Text) -> Self {
        Self { number: 1, ..Self::of(text, None) }
    }

    pub(super) fn text(&self) -> &Text {
        &self.text
    }

    /// Up to so many bytes of the lines to come.
    pub(super) fn peek(&mut self, count: usize) -> Result<String> {
        self.text.peek(count)
    }

    pub(super) fn not_empty(mut self) -> Result<Self> {
        match self.text.peek(1)?.is_empty() {
            true => Err(Error::input("the file is empty").at(self.name)),
            false => Ok(self),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of lines read so far.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Names the file and the line last read.
    pub fn locate(&self, error: Error) -> Error {
        self.text.at_line(self.number, error)
    }

    /// Fails with the error at the line last read, unless malformed lines are passed over.
    pub fn forgive<T: Default>(&self, error: Error) -> Result<T> {
        self.forgiven.update(|(last, count)| (self.number, count + usize::from(last != self.number)));
        self.text.forgive_at(self.number, error)
    }

    /// Whether the line last read was passed over.
    pub fn is_forgiven(&self) -> bool {
        self.forgiven.get().0 == self.number
    }

    /// The number of lines that have been passed over.
    pub fn forgiven(&self) -> usize {
        self.forgiven.get().1
    }

    /// Counts the line last read as left out.
    pub fn leave_out(&self, skip: Skip) {
        self.text.skip_at(self.number, skip);
    }

    /// Parses each line, and names the line of a failure. One that is passed over is parsed as a blank one.
    pub fn parse<T>(mut self, mut parse: impl FnMut(&str) -> Result<T>) -> impl Iterator<Item = Result<T>> {
        std::iter::from_fn(move || {
            let line = self.next()?;
            Some(line.and_then(|line| parse(&line).or_else(|error| self.forgive(error).and_then(|()| parse("")))))
        })
    }

    /// A line, or a piece of one that is just past the limit.
    fn read_piece(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.text.mark();
        let read = self.text.by_ref().take(MAX_TEXT_BYTES as u64 + 2).read_until(b'\n', &mut bytes);
        read.map(|_| bytes).map_err(|cause| self.text.failure(&cause))
    }

    fn read(&mut self) -> Result<Option<String>> {
        let mut bytes = self.read_piece()?;
        if bytes.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        if self.number == 1 {
            let extension = self.text.file.extension();
            let is_only_line = || Ok(self.text.peek_bytes(4)?.trim_ascii().is_empty());
            check_start(&extension, &bytes, self.expected, is_only_line).map_err(|error| self.locate(error))?;
        }
        let mut has_ended = bytes.pop_if(|byte| *byte == b'\n').is_some();
        if bytes.len() - usize::from(bytes.ends_with(b"\r")) > MAX_TEXT_BYTES {
            self.forgive::<()>(Error::limit(format!("the line is longer than {} MiB", MAX_TEXT_BYTES >> 20)))?;
            while !has_ended {
                has_ended = self.read_piece()?.last().is_none_or(|&byte| byte == b'\n');
            }
            bytes.clear();
        }
        while bytes.pop_if(|byte| *byte == b'\r').is_some() {}
        self.text.validated(bytes).or_else(|error| self.forgive(error)).map(Some)
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// The error for two inputs that must be line-aligned, once the first has ended.
pub fn unequal_lengths(ended: &str, lines: usize, other: &str) -> Error {
    Error::input(format!(
        "{ended} ends after {lines} lines, but {other} goes on; they must have the same number of lines"
    ))
}

/// Keeps a text inside its column and line of a tab-separated file.
pub fn as_column(text: &str) -> std::borrow::Cow<'_, str> {
    const BREAKS: [char; 3] = ['\t', '\n', '\r'];
    if text.contains(BREAKS) { text.replace(BREAKS, " ").into() } else { text.into() }
}
