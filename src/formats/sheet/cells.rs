//! What a cell holds, and how one is written.

use std::borrow::Cow;
use std::io::{self, Write};

pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

/// Such as `k12`, `menu.open` or an address.
pub fn is_key(cell: &str) -> bool {
    let inside = cell.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
    cell.bytes().all(|byte| byte.is_ascii_graphic())
        && (inside.contains(|letter: char| letter.is_ascii_digit()) || inside.contains(['_', '.', '/']))
}

/// Whether it could start a formula, or looks as if it had been protected already.
pub fn needs_protection(text: &str) -> bool {
    text.trim_start_matches([' ', '\'']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Starts a file that Excel reads as UTF-8.
pub fn writer<W: Write>(mut out: W, header: &[&str]) -> io::Result<csv::Writer<W>> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(out);
    writer.write_record(header)?;
    Ok(writer)
}

/// Keeps a spreadsheet from running a text as a formula.
pub fn as_cell(text: &str) -> Cow<'_, str> {
    if needs_protection(text) { format!("'{text}").into() } else { text.into() }
}
