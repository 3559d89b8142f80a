//! From a path to text: decompression and decoding, for every reader.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use regex::bytes::Regex;

use super::skipped::{Skip, Skipped};
use crate::error::{Error, ErrorKind, Result};
use crate::text::MAX_TEXT_BYTES;

/// The start of a file, from which its layout is told.
pub(super) const SAMPLE_BYTES: usize = 64 << 10;
const MAGIC_BYTES: usize = 5;

/// How files are read.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// That of the files that are neither UTF-8 nor marked as UTF-16.
    pub encoding: Option<&'static Encoding>,
    /// The source and target language, where a file names its languages.
    pub languages: [Option<String>; 2],
    /// Whether a malformed line is counted and read as blank.
    pub keeps_going: bool,
    /// Whether a memory's untranslated and copied units give pairs too.
    pub keeps_all: bool,
    pub skipped: Arc<Skipped>,
}

pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    // gettext and iconv name these code pages by their numbers.
    let pages =
        [("cp874", "windows-874"), ("cp932", "shift_jis"), ("cp936", "gbk"), ("cp949", "euc-kr"), ("cp950", "big5")];
    let label = pages.into_iter().find(|(page, _)| page.eq_ignore_ascii_case(label)).map_or(label, |(_, name)| name);
    let known = Encoding::for_label_no_replacement(label.as_bytes())
        .or_else(|| Encoding::for_label_no_replacement(label.replace(['-', '_'], "").as_bytes()));
    known.ok_or_else(|| {
        Error::argument(format!("unknown encoding \"{label}\"; try one such as windows-1252, gbk or utf-16le"))
    })
}

impl Reading {
    /// Fails with the error, unless it is the input's fault and such faults are passed over.
    pub fn forgive(&self, located: Error) -> Result<()> {
        if !self.keeps_going || !matches!(located.kind(), ErrorKind::Input | ErrorKind::Limit) {
            return Err(located);
        }
        self.skipped.add(Skip::Malformed, located);
        Ok(())
    }
}

/// The last extension in lower case, before any of compression.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = [".gz", ".xz", ".zst"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).into()
}

/// A file that only the host can reach, such as one in a cluster's storage.
pub trait HostFile: std::fmt::Debug + Send + Sync {
    fn read_from(self: Arc<Self>, offset: u64) -> Box<dyn Read>;
}

/// A file, or standard input for the path `-`.
#[derive(Clone, Debug)]
pub struct TextFile {
    path: PathBuf,
    host: Option<Arc<dyn HostFile>>,
    pub reading: Reading,
}

impl TextFile {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), host: None, reading: Reading::default() }
    }

    pub(super) fn of_host(name: &str, host: Arc<dyn HostFile>) -> Self {
        Self { host: Some(host), ..Self::new(name) }
    }

    pub fn with(self, reading: &Reading) -> Self {
        Self { reading: reading.clone(), ..self }
    }

    /// For a pass ahead of the real one, so that nothing is counted twice.
    pub fn uncounted(&self) -> Self {
        self.clone().with(&Reading { skipped: Arc::default(), ..self.reading.clone() })
    }

    pub fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Whether it is a regular file, which unlike a pipe can be checked first and read again.
    pub fn is_rereadable(&self) -> bool {
        !self.is_standard_input() && self.path.is_file()
    }

    pub fn name(&self) -> String {
        if self.is_standard_input() { "standard input".into() } else { self.path.display().to_string() }
    }

    pub fn skip_at(&self, line: usize, skip: Skip) {
        // A reader that keeps all pairs judges the empty ones itself.
        if !(self.reading.keeps_all && skip == Skip::EmptySide) {
            self.reading.skipped.add(skip, format_args!("{}:{line}", self.name()));
        }
    }

    /// Without its folders, which are nobody else's business.
    pub fn base_name(&self) -> String {
        self.name().rsplit('/').next().unwrap_or_default().into()
    }

    pub(super) fn extension(&self) -> String {
        extension(&self.path)
    }

    pub(super) fn open(&self) -> Result<Text> {
        let (reader, legacy) = self.decoded().map_err(|cause| Error::io(self.name(), &cause))?;
        Ok(Text { legacy, ..self.text_of(reader) })
    }

    /// From bytes that are UTF-8 already.
    pub(super) fn text_of(&self, reader: Box<dyn BufRead>) -> Text {
        Text {
            reader,
            ahead: Cursor::default(),
            file: self.clone(),
            legacy: None,
            lines_ended: 0,
            since_mark: 0,
            offset: 0,
        }
    }

    /// Decompressed, but not decoded.
    pub(super) fn bytes(&self) -> io::Result<Box<dyn BufRead>> {
        decompressed(match self.host.clone() {
            Some(host) => Box::new(BufReader::with_capacity(SAMPLE_BYTES, host.read_from(0))),
            None if self.is_standard_input() => Box::new(BufReader::new(io::stdin())),
            None => Box::new(BufReader::with_capacity(SAMPLE_BYTES, File::open(&self.path)?)),
        })
    }

    fn decoded(&self) -> io::Result<(Box<dyn BufRead>, Option<&'static Encoding>)> {
        static DECLARED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"^<\?xml[^>]*encoding\s*=\s*["']([\w-]+)"#).expect("a valid pattern"));
        let mut bytes = self.bytes()?;
        let mut encoding = None;
        if self.reading.encoding.is_some() || peek(&mut bytes, MAGIC_BYTES)? == b"<?xml" {
            let start = peek(&mut bytes, SAMPLE_BYTES)?;
            let declared = DECLARED.captures(&start).and_then(|found| Encoding::for_label(&found[1]));
            encoding = legacy_encoding(self.reading.encoding.or(declared.map(Encoding::output_encoding)), &start);
        }
        Ok((decoding(bytes, encoding), encoding))
    }
}

/// One option serves all of a command's files, of which some may be in UTF-8, and a declaration can outlive a conversion.
fn legacy_encoding(named: Option<&'static Encoding>, start: &[u8]) -> Option<&'static Encoding> {
    let valid = str::from_utf8(start).map_or_else(|cause| cause.error_len().is_none(), |_| true);
    named.filter(|encoding| {
        *encoding != encoding_rs::UTF_8 && (!valid || start.is_ascii() || !encoding.is_ascii_compatible())
    })
}

fn decoding(bytes: impl Read + 'static, encoding: Option<&'static Encoding>) -> Box<dyn BufRead> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Box::new(BufReader::with_capacity(SAMPLE_BYTES, decoder.build(bytes)))
}

/// Up to `count` bytes, which stay to be read.
fn peek(reader: &mut Box<dyn BufRead>, count: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(count as u64).read_to_end(&mut start)?;
    let rest = std::mem::replace(reader, Box::new(io::empty()));
    *reader = Box::new(Cursor::new(start.clone()).chain(rest));
    Ok(start)
}

const GZIP: &[u8] = b"\x1f\x8b";
const XZ: &[u8] = b"\xfd7zXZ";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";

/// Whether a file that starts so is neither compressed nor in UTF-16.
pub(super) fn is_plain(start: &[u8]) -> bool {
    let is_compressed = [GZIP, XZ, ZSTD].iter().any(|magic| start.starts_with(magic));
    !is_compressed && Encoding::for_bom(start).is_none_or(|(encoding, _)| encoding == encoding_rs::UTF_8)
}

fn decompressed(mut bytes: Box<dyn BufRead>) -> io::Result<Box<dyn BufRead>> {
    let reader: Box<dyn Read> = match peek(&mut bytes, MAGIC_BYTES)? {
        start if start.starts_with(GZIP) => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
        start if start.starts_with(XZ) => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(bytes)),
        start if start.starts_with(ZSTD) => Box::new(zstd::Decoder::with_buffer(bytes)?),
        _ => return Ok(bytes),
    };
    Ok(Box::new(BufReader::with_capacity(SAMPLE_BYTES, reader)))
}

/// A file's text as UTF-8, not yet validated. It counts lines, and refuses to read far past a mark.
pub(super) struct Text {
    reader: Box<dyn BufRead>,
    /// What has been peeked at, and comes first.
    ahead: Cursor<Vec<u8>>,
    pub file: TextFile,
    legacy: Option<&'static Encoding>,
    lines_ended: usize,
    since_mark: usize,
    /// The bytes that have been consumed.
    pub offset: usize,
}

impl Text {
    /// Goes on in the encoding that the file itself names, unless the user has named one.
    pub fn declared(mut self, encoding: &'static Encoding) -> Result<Self> {
        if self.file.reading.encoding.is_some() {
            return Ok(self);
        }
        let legacy = legacy_encoding(Some(encoding.output_encoding()), self.peek_bytes(SAMPLE_BYTES)?);
        Ok(Self { reader: decoding(self.ahead.chain(self.reader), legacy), ahead: Cursor::default(), legacy, ..self })
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.legacy.unwrap_or(encoding_rs::UTF_8)
    }

    /// Fewer than `count` only at the end of the file.
    pub fn peek_bytes(&mut self, count: usize) -> Result<&[u8]> {
        if self.buffered()?.len() < count {
            let mut ahead = self.ahead.get_ref()[self.ahead.position() as usize..].to_vec();
            let read = self.reader.by_ref().take((count - ahead.len()) as u64).read_to_end(&mut ahead);
            self.ahead = Cursor::new(ahead);
            read.map_err(|cause| self.failure(&cause))?;
        }
        self.buffered().map(|buffered| &buffered[..count.min(buffered.len())])
    }

    pub fn peek(&mut self, count: usize) -> Result<String> {
        Ok(String::from_utf8_lossy(self.peek_bytes(count)?).into())
    }

    /// The next bytes, as many as are at hand.
    pub fn buffered(&mut self) -> Result<&[u8]> {
        if let Err(cause) = self.fill_buf() {
            return Err(self.failure(&cause));
        }
        Ok(self.fill_buf().unwrap_or_default())
    }

    /// The start of the text: a few bytes, or all that has arrived.
    pub fn at_hand(&mut self) -> Result<&[u8]> {
        // The decoder gives the place of a byte-order mark by itself.
        self.peek_bytes(MAGIC_BYTES)?;
        let arrived = match self.ahead.get_ref().len() {
            MAGIC_BYTES => MAGIC_BYTES + self.reader.fill_buf().map_or(0, <[u8]>::len),
            _ => 0,
        };
        self.peek_bytes(arrived)?;
        self.buffered()
    }

    /// Reads past these bytes, if they come next.
    pub fn skip(&mut self, bytes: &[u8]) -> Result<bool> {
        let is_next = self.peek_bytes(bytes.len())? == bytes;
        self.consume(if is_next { bytes.len() } else { 0 });
        Ok(is_next)
    }

    fn source(&mut self) -> &mut dyn BufRead {
        if (self.ahead.position() as usize) < self.ahead.get_ref().len() { &mut self.ahead } else { &mut self.reader }
    }

    /// Starts another line, element or row, and returns the number of its line.
    pub fn mark(&mut self) -> usize {
        self.since_mark = 0;
        self.line()
    }

    pub fn line(&self) -> usize {
        self.lines_ended + 1
    }

    pub fn at_line(&self, line: usize, error: Error) -> Error {
        error.at(format_args!("{}:{line}", self.file.name()))
    }

    /// Fails with the error at that line, unless malformed lines are passed over.
    pub fn forgive_at<T: Default>(&self, line: usize, error: Error) -> Result<T> {
        self.file.reading.forgive(self.at_line(line, error)).map(|()| T::default())
    }

    pub fn skip_at(&self, line: usize, skip: Skip) {
        self.file.skip_at(line, skip);
    }

    pub fn failure(&self, cause: &io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::QuotaExceeded => self.at_line(self.line(), Error::limit(cause)),
            _ => Error::io(self.file.name(), cause),
        }
    }

    pub fn validated(&self, bytes: Vec<u8>) -> Result<String> {
        let text = String::from_utf8(bytes).map_err(|cause| invalid_utf8(cause.utf8_error().valid_up_to()))?;
        match self.legacy {
            Some(encoding) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(Error::input(format!("bytes that are not valid {}", encoding.name())))
            }
            _ => Ok(text),
        }
    }
}

pub(super) fn invalid_utf8(valid: usize) -> Error {
    Error::input(format!(
        "invalid UTF-8 at byte {}; if the file has another encoding, name it with `encoding`",
        valid + 1
    ))
}

impl Read for Text {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.since_mark > MAX_TEXT_BYTES + SAMPLE_BYTES {
            let message = format!("an element or row is longer than {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, message));
        }
        self.source().fill_buf()
    }

    fn consume(&mut self, count: usize) {
        if count > 0 {
            let taken = self.source().fill_buf().map_or(&[][..], |buffered| &buffered[..count]);
            self.lines_ended += memchr::memchr_iter(b'\n', taken).count();
            self.since_mark += count;
            self.offset += count;
            self.source().consume(count);
        }
    }
}
