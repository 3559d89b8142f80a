//! A memory, catalogue or sheet as it is, less some of its units.

use std::io::{self, BufRead, Read, Write};
use std::ops::Range;

use super::bitext::BitextFormat;
use super::pattern::regex;
use super::source::{Text, TextFile};

/// The copy is in UTF-8, and says so.
fn copy_xml(mut text: Text, extents: &[Range<usize>], out: &mut impl Write) -> io::Result<()> {
    let declaration = regex(r#"^(<\?xml[^>]*encoding\s*=\s*["'])([\w-]+)"#);
    let start = text.peek_bytes(200).map_err(io::Error::other)?;
    let start = String::from_utf8_lossy(start).into_owned();
    if let Some(found) = declaration.captures(&start).filter(|found| !found[2].eq_ignore_ascii_case("UTF-8")) {
        write!(out, "{}UTF-8", &found[1])?;
        text.consume(found[0].len());
    }
    // Spaces and line breaks are held back, and go with a unit that follows them.
    let mut held = Vec::new();
    for extent in extents.iter().cloned().chain(std::iter::once(usize::MAX..usize::MAX)) {
        while text.offset < extent.end {
            text.mark();
            let is_kept = text.offset < extent.start;
            let (mut bytes, wanted) = (Vec::new(), if is_kept { extent.start } else { extent.end } - text.offset);
            if (&mut text).take(wanted.min(1 << 16) as u64).read_to_end(&mut bytes)? == 0 {
                return out.write_all(&held);
            }
            if is_kept {
                held.append(&mut bytes);
                let filled = held.trim_ascii_end().len();
                out.write_all(held.drain(..filled).as_slice())?;
            } else {
                held.clear();
            }
        }
    }
    Ok(())
}

/// An entry of PO is its comments, its source and its translations, so one line of it stands for all.
fn copy_lines(mut text: Text, omitted: &[Range<usize>], is_po: bool, out: &mut impl Write) -> io::Result<()> {
    let (mut record, mut first, mut has_translation) = (Vec::new(), 1, false);
    loop {
        let (mut line, number) = (Vec::new(), text.mark());
        let is_end = text.read_until(b'\n', &mut line)? == 0;
        let opens_entry =
            [&b"#"[..], b"msgctxt", b"msgid"].iter().any(|start| line.trim_ascii_start().starts_with(start));
        if is_end || !is_po || has_translation && opens_entry {
            let next = omitted.get(omitted.partition_point(|lines| lines.end <= first));
            let end = if is_end { usize::MAX } else { number };
            if next.is_none_or(|lines| lines.start >= end) {
                out.write_all(&record)?;
            }
            (record, first, has_translation) = (Vec::new(), number, false);
        }
        if is_end {
            return Ok(());
        }
        has_translation |= line.trim_ascii_start().starts_with(b"msgstr");
        record.append(&mut line);
    }
}

/// `omitted` is in order: bytes of XML, and otherwise lines.
pub fn copy_without(
    file: &TextFile,
    format: BitextFormat,
    omitted: &[Range<usize>],
    out: &mut impl Write,
) -> io::Result<()> {
    let text = file.uncounted().open().map_err(io::Error::other)?;
    match format {
        BitextFormat::Xml => copy_xml(text, omitted, out),
        // Without the byte-order mark, Excel reads a legacy encoding.
        BitextFormat::Csv => write!(out, "\u{feff}").and_then(|()| copy_lines(text, omitted, false, out)),
        _ => copy_lines(text, omitted, format == BitextFormat::Po, out),
    }
}
