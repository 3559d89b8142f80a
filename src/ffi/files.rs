//! Reading and writing the files that the command does.

use std::ffi::c_char;

use super::align::bli_side;
use super::arguments::{self, choice, create, free, give, give_texts, handle, label, languages, sized};
use super::lexicon::bli_lexicon;
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::error::{Error, Result};
use crate::formats::bitext::{Bitext, BitextFormat};
use crate::formats::lexicon::{self, LexiconFormat};
use crate::formats::lines::TextFile;
use crate::formats::output::OutputFile;
use crate::formats::skipped::Skip;
use crate::formats::source::{Reading, encoding_named};
use crate::induce::Induced;
use crate::storage::Memory;
use crate::text::Sentences;

/// The format of a file of sentence pairs.
pub type bli_bitext_format = u32;
/// By the file's extension or first bytes.
pub const BLI_BITEXT_AUTO: bli_bitext_format = 0;
/// `source ||| target`, or tab-separated columns.
pub const BLI_BITEXT_LINES: bli_bitext_format = 1;
pub const BLI_BITEXT_CSV: bli_bitext_format = 2;
pub const BLI_BITEXT_PO: bli_bitext_format = 3;
/// TMX or XLIFF.
pub const BLI_BITEXT_XML: bli_bitext_format = 4;

/// How a file is read or written. Compression is found by itself. The texts end in NUL.
#[repr(C)]
pub struct bli_file_options {
    pub struct_size: usize,
    pub bitext_format: bli_bitext_format,
    /// Nonzero to read a malformed line as blank, and count it.
    pub keep_going: u32,
    /// Such as "windows-1252", for a file that is neither UTF-8 nor marked as UTF-16.
    pub encoding: *const c_char,
    /// Such as "de": the languages to take from a file that has several, or to name in one that is written.
    pub source_language: *const c_char,
    pub target_language: *const c_char,
    /// Such as "3,4" or "en,de": the source's and the target's column of a file of pairs that has more than two.
    pub columns: *const c_char,
}

// SAFETY: all zeros is numbers and null pointers.
unsafe impl bytemuck::Zeroable for bli_file_options {}

unsafe fn read_options(options: *const bli_file_options) -> Result<(Reading, Option<BitextFormat>)> {
    use BitextFormat::*;
    let given = unsafe { sized(options, "options") }?;
    let format = choice(given.bitext_format, &[None, Some(Lines), Some(Csv), Some(Po), Some(Xml)], "bitext_format")?;
    let reading = unsafe {
        Reading {
            encoding: label(given.encoding, "encoding")?.as_deref().map(encoding_named).transpose()?,
            languages: languages(given.source_language, given.target_language)?,
            keeps_going: given.keep_going != 0,
            skipped: Default::default(),
        }
    };
    Ok((reading, format))
}

unsafe fn file(
    path: *const c_char,
    length: usize,
    options: *const bli_file_options,
) -> Result<(TextFile, Option<BitextFormat>)> {
    let (reading, format) = unsafe { read_options(options) }?;
    Ok((TextFile::on_disk(unsafe { arguments::path(path, length) }?).with(&reading), format))
}

/// Sentences: one side, or two.
pub struct bli_text {
    sides: Vec<Sentences>,
    malformed: usize,
    notes: Sentences,
}

impl bli_text {
    pub(super) fn of(sides: Vec<Sentences>) -> Self {
        Self { sides, malformed: 0, notes: Sentences::default() }
    }

    fn new(sides: Vec<Sentences>, file: &TextFile) -> Result<Self> {
        let skipped = &file.reading.skipped;
        Ok(Self { sides, malformed: skipped.count(Skip::Malformed), notes: Sentences::of(skipped.take_notes())? })
    }
}

/// Reads monolingual text, with a sentence or paragraph on each line. It is the side BLI_SOURCE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_load(
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    let load = || {
        let (file, _) = unsafe { file(path, path_length, options) }?;
        bli_text::new(vec![file.read_corpus(&Memory::default())?.sentences], &file)
    };
    unsafe { guard(error, || create(out, load)) }
}

/// Reads sentence pairs: lines, CSV, gettext PO, TMX or XLIFF.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_load_pairs(
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    let load = || {
        let (file, format) = unsafe { file(path, path_length, options) }?;
        let columns = unsafe { label(sized(options, "options")?.columns, "columns") }?;
        let bitext =
            Bitext::new(file.clone(), None, format).with_columns(columns.as_deref().map(str::parse).transpose()?);
        bli_text::new(bitext.read_sides(&Memory::default())?.into(), &file)
    };
    unsafe { guard(error, || create(out, load)) }
}

/// Gives one side as a batch of text, and the number of malformed lines that `keep_going` passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_get(
    text: *const bli_text,
    side: bli_side,
    count: *mut usize,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
    malformed: *mut usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let text = handle(text, "text")?;
        let sentences = text.sides.get(side as usize).ok_or_else(|| Error::argument("no such side"))?;
        give_texts(count, utf8, offsets, sentences);
        give(malformed, text.malformed);
        Ok(())
    })
}

/// Gives what was left out of the file, as a batch of `count` lines of text: each reason, its number and the first place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_notes(
    text: *const bli_text,
    count: *mut usize,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe { handle(text, "text").map(|text| give_texts(count, utf8, offsets, &text.notes)) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_free(text: *mut bli_text) {
    unsafe { free(text) }
}

/// Reads a TSV, CSV or JSON Lines file that libbli wrote, one of MUSE's, or a spreadsheet's export.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_load(
    path: *const c_char,
    path_length: usize,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe { bli_lexicon_load_with(path, path_length, std::ptr::null(), out, error) }
}

/// The same with options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_load_with(
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let load = || {
        let (file, _) = unsafe { file(path, path_length, options) }?;
        let lexicon = bli_lexicon::new(Induced { lexicon: lexicon::read(&file)?, ..Induced::default() })?;
        Ok(lexicon.with_notes(Sentences::of(file.reading.skipped.take_notes())?))
    };
    unsafe { guard(error, || create(out, load)) }
}

/// Writes the file that `bli induce -o` would, in the format of its extension: .muse, .csv, .jsonl, .tbx, .html, the
/// tables .s2t and .t2s, and otherwise TSV. The extension of another known format is refused. An existing file is
/// replaced only by a finished one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_save(
    lexicon: *const bli_lexicon,
    path: *const c_char,
    path_length: usize,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe { bli_lexicon_save_with(lexicon, path, path_length, std::ptr::null(), error) }
}

/// The same with options, which name the languages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_save_with(
    lexicon: *const bli_lexicon,
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    error: *mut *mut bli_error,
) -> bli_status {
    let save = || unsafe {
        let (saved, path) = (&handle(lexicon, "lexicon")?.lexicon, arguments::path(path, path_length)?);
        let (languages, format) = (read_options(options)?.0.languages, LexiconFormat::for_output(path)?);
        OutputFile::create(path)?.finish_with(|file| lexicon::write(file, saved, format, &languages))
    };
    unsafe { guard(error, save) }
}
