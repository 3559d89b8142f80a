//! The jobs that make a lexicon from text in memory.

use std::ffi::c_char;

use super::arguments::{create, lists};
use super::call::{bli_call_options, perform};
use super::handles::{bli_lexicon, bli_link, bli_model};
use super::items::{pairs, texts};
use super::options::{bli_options, bli_words};
use super::status::{bli_error, bli_status, guard};
use crate::api;

/// Induces a lexicon from two monolingual corpora of raw sentences or paragraphs, by the options' `method`. Words that no
/// sentence pair links are translated by their embeddings; a note says if they could not be. The model may be NULL for a
/// method and an aligner that need none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_induce(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    source_count: usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    target_count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let source = texts(source_utf8, source_offsets, source_count, "source")?;
        let target = texts(target_utf8, target_offsets, target_count, "target")?;
        bli_lexicon::of(perform(model, options, call, |call| api::induce::from_texts(call, [&source, &target]))?)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Aligns `count` sentence pairs and makes a lexicon from the links. Pairs that are too long to align are skipped. The
/// model may be NULL with BLI_ALIGNER_FAST_ALIGN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_lexicon(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    words: bli_words,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let sides = [
            texts(source_utf8, source_offsets, count, "source")?,
            texts(target_utf8, target_offsets, count, "target")?,
        ];
        bli_lexicon::of(perform(model, options, call, |call| api::lexicon::from_pairs(call, pairs(sides, words)?))?)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Makes a lexicon from `count` sentence pairs and another aligner's links, which are a batch of lists. A link's score of 0
/// counts as 1. The model may be NULL; with one, the words' embeddings improve the ranking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_lexicon_from_links(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    links: *const bli_link,
    link_offsets: *const usize,
    count: usize,
    words: bli_words,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let sides = [
            texts(source_utf8, source_offsets, count, "source")?,
            texts(target_utf8, target_offsets, count, "target")?,
        ];
        let links =
            lists(links, link_offsets, count, "links")?.into_iter().map(|links| bytemuck::cast_slice(links).to_vec());
        let linked = pairs(sides, words)?.zip(links);
        bli_lexicon::of(perform(model, options, call, |call| api::lexicon::from_links(call, linked))?)
    };
    unsafe { guard(error, || create(out, run)) }
}
