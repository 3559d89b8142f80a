//! Telling formats by name and first bytes, so that none is read or written as another.

use std::path::Path;

use super::source::extension;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Tmx,
    Xliff,
    Tbx,
    Xml,
    Html,
    Po,
    Json,
    /// A format that no reader of text takes, with what to say of it.
    Binary(&'static str),
}

const STARTS: [(&[u8], Known); 19] = [
    (b"<tmx", Known::Tmx),
    (b"<!DOCTYPE tmx", Known::Tmx),
    (b"<xliff", Known::Xliff),
    (b"<martif", Known::Tbx),
    (b"<!DOCTYPE martif", Known::Tbx),
    (b"<tbx", Known::Tbx),
    (b"<?xml", Known::Xml),
    (b"<!DOCTYPE html", Known::Html),
    (b"<!doctype html", Known::Html),
    (b"<html", Known::Html),
    (b"msgid \"", Known::Po),
    (b"msgctxt \"", Known::Po),
    (b"\x93NUMPY", Known::Binary("a NumPy array")),
    (b"\xba\x16\x4f\x2f", Known::Binary("a fastText model; its .vec file has the word vectors")),
    (b"\xde\x12\x04\x95", Known::Binary("a compiled gettext catalogue; msgunfmt turns it into PO")),
    (b"PK\x03\x04", Known::Binary("a zip archive, as Excel's and Word's files are; save it as CSV or text")),
    (b"\xd0\xcf\x11\xe0", Known::Binary("an Excel or Word file; save it as CSV or text")),
    (b"%PDF-", Known::Binary("a PDF document; save it as text")),
    (b"BZh91AY&SY", Known::Binary("a bzip2 archive; unpack it first")),
];

impl Known {
    /// `start` is a file's first line, or more.
    pub fn of(extension: &str, start: &[u8]) -> Option<Self> {
        let start = start.trim_ascii_start();
        let line = start.split(|&byte| byte == b'\n').next().unwrap_or(start).trim_ascii_end();
        let by_start = STARTS.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, known)| known);
        let is_markup = start.is_empty() || start.starts_with(b"<");
        match extension {
            "tmx" if is_markup => Some(Self::Tmx),
            "xliff" | "xlf" | "sdlxliff" | "mqxliff" if is_markup => Some(Self::Xliff),
            "tbx" if is_markup => Some(Self::Tbx),
            "po" | "pot" if start.is_empty() || start.starts_with(b"#") => Some(Self::Po),
            "jsonl" | "ndjson" => Some(Self::Json),
            "json" if start.starts_with(b"{") || start.starts_with(b"[") => Some(Self::Json),
            _ if line.starts_with(b"{\"") && line.ends_with(b"}") && !line.contains(&b'\t') => Some(Self::Json),
            // A sentence can start like these.
            _ => by_start.filter(|known| match known {
                Self::Html => line.ends_with(b">") && !line.contains(&b'\t'),
                Self::Po => line.ends_with(b"\"") && !line.contains(&b'\t'),
                _ => true,
            }),
        }
    }

    /// For a reader that takes `expected`.
    pub fn refusal(self, expected: &str) -> Error {
        let name = match self {
            Self::Tmx => "TMX",
            Self::Xliff => "XLIFF",
            Self::Tbx => "TBX",
            Self::Xml => "XML",
            Self::Html => "HTML",
            Self::Po => "gettext PO",
            Self::Json => "JSON",
            Self::Binary(name) => return Error::input(format!("this is {name}")),
        };
        let advice = match self {
            Self::Tmx | Self::Xliff | Self::Po => "; such a file holds both sides, and is a bitext by itself",
            _ => "",
        };
        Error::input(format!("this is {name}, not {expected}{advice}"))
    }
}

/// Extensions that promise a format. Those that are also in use for languages or directions are not among them.
const PROMISES: [&str; 33] = [
    "7z", "arpa", "bz2", "csv", "doc", "docx", "htm", "html", "json", "jsonl", "lz4", "mqxliff", "muse", "ndjson",
    "npy", "npz", "ods", "parquet", "pdf", "po", "pot", "sdlxliff", "tar", "tbx", "tgz", "tmx", "tsv", "xlf", "xliff",
    "xls", "xlsx", "xml", "zip",
];

/// Refuses an output whose name promises another format than those of the extensions `written`.
pub fn check_output_name(path: &Path, written: &[&str]) -> Result<()> {
    let extension = extension(path);
    if written.contains(&&*extension) || !PROMISES.contains(&&*extension) {
        return Ok(());
    }
    let advice = format!("this result is not written as .{extension}; use .{}", written.join(", ."));
    Err(Error::argument(advice).at(path.display()))
}
