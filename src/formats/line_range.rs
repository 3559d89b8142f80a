//! The lines of monolingual text that start in a range of its bytes, so that many tasks can share one file.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use super::lines::Lines;
use super::source::{HostFile, Reading, SAMPLE_BYTES, TextFile, is_plain};
use crate::error::{Error, Result};
use crate::text::MAX_TEXT_BYTES;

pub type RangeLines = Box<dyn Iterator<Item = Result<String>>>;

fn bytes_in(host: &Arc<dyn HostFile>, range: Range<u64>) -> impl BufRead + use<> {
    BufReader::with_capacity(
        SAMPLE_BYTES,
        host.clone().read_from(range.start).take(range.end.saturating_sub(range.start)),
    )
}

/// The first start of a line at `offset` or after it. The search gives up within a line that is refused anyway.
fn next_line_start(host: &Arc<dyn HostFile>, offset: u64) -> io::Result<u64> {
    let Some(before) = offset.checked_sub(1) else { return Ok(0) };
    let passed = bytes_in(host, before..before.saturating_add(2 * MAX_TEXT_BYTES as u64)).skip_until(b'\n')?;
    Ok(before + passed as u64)
}

fn count_lines(mut bytes: impl BufRead) -> io::Result<usize> {
    let mut count = 0;
    while bytes.skip_until(b'\n')? > 0 {
        count += 1;
    }
    Ok(count)
}

/// Ranges that cover a file give its lines once each, as reading it whole does. A file that cannot be entered in the
/// middle has all its lines in the range from 0.
pub fn lines_in_range(name: &str, host: Arc<dyn HostFile>, range: Range<u64>, reading: &Reading) -> Result<RangeLines> {
    let file = TextFile::of_host(name, host.clone()).with(reading);
    let failure = |cause| Error::io(name, &cause);
    let mut head = Vec::new();
    bytes_in(&host, 0..16).read_to_end(&mut head).map_err(failure)?;
    // Counting malformed lines needs their numbers.
    let is_divisible = is_plain(&head) && reading.encoding.is_none() && !reading.keeps_going;
    if !is_divisible && range.start > 0 {
        return Ok(Box::new(std::iter::empty()));
    }
    let mut whole = file.corpus_lines()?;
    let text_of = |line: Result<[String; 2]>| line.map(|[_, text]| text);
    if range.start == 0 {
        let count = if is_divisible { count_lines(bytes_in(&host, range)).map_err(failure)? } else { usize::MAX };
        return Ok(Box::new(whole.take(count).map(text_of)));
    }
    let [start, end] = [range.start, range.end].map(|offset| next_line_start(&host, offset).map_err(failure));
    let lines = whole.later_part(Lines::of_middle(file.text_of(Box::new(bytes_in(&host, start?..end?)))));
    // Only reading from the start tells the number of a bad line.
    Ok(Box::new(lines.map(move |line| text_of(line).map_err(|error| whole.find_map(Result::err).unwrap_or(error)))))
}
