//! Reading sentences and sentence pairs into memory.

use std::ffi::c_char;
use std::path::Path;

use super::arguments::{self, create, free, give, give_texts, handle};
use super::handles::{bli_text, tags_of, texts_of};
use super::options::{self, bli_file_options, bli_side};
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::api::options::Options;
use crate::error::{Error, Result};
use crate::formats::lines::TextFile;
use crate::formats::skipped::Skip;
use crate::job::Job;
use crate::text::Sentences;

/// Never standard input, which a library must leave to its host.
pub(super) unsafe fn file(path: *const c_char, length: usize, options: &Options) -> Result<TextFile> {
    let path = unsafe { arguments::path(path, length) }?;
    Ok(TextFile::new(if path == Path::new("-") { Path::new("./-") } else { path }).with(&options.reading()?))
}

pub(super) fn text_from(file: &TextFile, sides: Vec<Sentences>, languages: &[Option<String>; 2]) -> Result<bli_text> {
    let skipped = &file.reading.skipped;
    let malformed = skipped.count(Skip::Malformed);
    Ok(bli_text { sides, languages: tags_of(languages), malformed, notes: texts_of(skipped.take_notes())? })
}

/// Reads monolingual text, with a sentence or paragraph on each line, as the side BLI_SOURCE. It may be compressed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_load(
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    let load = || {
        let file = unsafe { file(path, path_length, &options::of_file(options)?) }?;
        text_from(&file, vec![file.read_corpus(&Job::default())?.sentences], &file.reading.languages)
    };
    unsafe { guard(error, || create(out, load)) }
}

/// Reads sentence pairs from lines, CSV, gettext PO, TMX or XLIFF. Inline tags and placeholders are left out of the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_load_pairs(
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    let load = || {
        let options = unsafe { options::of_file(options) }?;
        let file = unsafe { file(path, path_length, &options) }?;
        let bitext = options.bitext_in(file.clone())?;
        let sides = bitext.read_sides(&Job::default())?;
        text_from(&file, sides.into(), &bitext.languages())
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

/// Gives the language tags of the two sides, as the options or the file named them. They end in NUL, and are empty where
/// they are not known.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_languages(
    text: *const bli_text,
    source: *mut *const c_char,
    target: *mut *const c_char,
) -> bli_status {
    guard_quietly(|| unsafe {
        let languages = &handle(text, "text")?.languages;
        give(source, languages[0].as_ptr());
        give(target, languages[1].as_ptr());
        Ok(())
    })
}

/// Gives notes on what was skipped in the file, as a batch of text: each reason, how often, and the first place.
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
