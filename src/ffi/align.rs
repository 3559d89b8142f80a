//! Word alignment.

use std::ffi::c_char;

use bytemuck::cast_slice;

use super::arguments::{buffer, create, free, give, give_array, handle, lists};
use super::call::{bli_call_options, perform};
use super::handles::{bli_alignments, bli_link, bli_model, bli_span};
use super::items::{ItemStatuses, bli_item_status, pairs};
use super::options::{bli_options, bli_side, bli_words, side_index};
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::align::Alignment;
use crate::api;
use crate::error::Result;
use crate::text::{Pair, Ragged, Sentence, Texts, Words};

unsafe fn align<'a>(
    model: *const bli_model,
    pairs: Vec<Pair<'a>>,
    options: *const bli_options,
    call: *const bli_call_options,
    mut statuses: ItemStatuses,
) -> Result<bli_alignments> {
    let mut all = bli_alignments::default();
    let keep = |pair: Pair, alignment: Result<Alignment>| {
        let item = all.links.len();
        let alignment = alignment.or_else(|error| statuses.fail(item, error, "pair").map(|()| Alignment::default()))?;
        all.words.iter_mut().zip(&alignment.words).try_for_each(|(side, words)| side.push(cast_slice(words)))?;
        all.texts.iter_mut().zip(&pair).try_for_each(|(side, sentence)| side.push(&sentence.text))?;
        all.pieces.push(&alignment.pieces)?;
        all.similarities.push(&alignment.similarities)?;
        all.links.push(cast_slice(&alignment.links))
    };
    all.trained = unsafe { perform(model, options, call, |call| api::align::pairs(call, pairs, keep)) }?;
    Ok(all)
}

/// Splits `count` sentence pairs into words and aligns them. A pair that is not done has no links. The model may be NULL
/// with BLI_ALIGNER_FAST_ALIGN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_align(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    words: bli_words,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_alignments,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let mut statuses = ItemStatuses::new(statuses, count)?;
        let source = statuses.texts(source_utf8, source_offsets, count, "source")?;
        let target = statuses.texts(target_utf8, target_offsets, count, "target")?;
        align(model, pairs([source, target], words)?.collect(), options, call, statuses)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// The same with your own tokens, as batches of lists of spans that are in order and do not overlap. Text between them is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_align_words(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    source_words: *const bli_span,
    source_word_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    target_words: *const bli_span,
    target_word_offsets: *const usize,
    count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_alignments,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let mut statuses = ItemStatuses::new(statuses, count)?;
        let mut side = |utf8, offsets, words: *const bli_span, word_offsets, name| -> Result<_> {
            let sentences = statuses.texts(utf8, offsets, count, name)?.into_iter();
            let words = lists(words, word_offsets, count, &format!("{name} words"))?;
            Ok(sentences.zip(words).map(|(text, words)| Sentence::new(text, Words::Given(cast_slice(words).to_vec()))))
        };
        let source = side(source_utf8, source_offsets, source_words, source_word_offsets, "source")?;
        let target = side(target_utf8, target_offsets, target_words, target_word_offsets, "target")?;
        align(model, source.zip(target).map(Into::into).collect(), options, call, statuses)
    };
    unsafe { guard(error, || create(out, run)) }
}

unsafe fn give_lists<T: Copy>(lists: &Ragged<T>, values: *mut *const T, offsets: *mut *const usize) {
    unsafe {
        give_array(values, lists.values());
        give_array(offsets, lists.offsets());
    }
}

/// Gives the number of pairs and their sorted links, as a batch of lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_alignments_links(
    alignments: *const bli_alignments,
    count: *mut usize,
    links: *mut *const bli_link,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let all = &handle(alignments, "alignments")?.links;
        give(count, all.len());
        give_lists(all, links, offsets);
        Ok(())
    })
}

/// Gives one side's words, which the links index, as a batch of lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_alignments_words(
    alignments: *const bli_alignments,
    side: bli_side,
    words: *mut *const bli_span,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let all = &handle(alignments, "alignments")?.words[side_index(side)?];
        give_lists(all, words, offsets);
        Ok(())
    })
}

/// Gives, as a batch of lists, each pair's cosines of source words (rows) with target words, row-major. A cosine is the
/// greatest among the two words' subwords, and 0 for a word without any. The lists are empty unless `keep_similarities`
/// was set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_alignments_similarities(
    alignments: *const bli_alignments,
    values: *mut *const f32,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        handle(alignments, "alignments").map(|all| give_lists(&all.similarities, values, offsets))
    })
}

/// Projects spans of each source, such as the text inside inline tags, placeholders or names, onto its target. `spans` is
/// a batch of lists with one list per pair, of at most 4,096. `out` is a separate array as long as `spans`, and gets each
/// projected span at the same index.
///
/// No span is lost: one without aligned words becomes an empty span near where it belongs, and an empty span stays empty.
/// A span whose text stands in the target goes there. One may end inside a word, such as a compound; where the alignment
/// was made with a work folder, compounds stay whole. Spans that were nested or disjoint stay so, and no two cross. Those
/// of a pair that is not done are all zero. bli_model_project does all this for text with tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_alignments_project(
    alignments: *const bli_alignments,
    spans: *const bli_span,
    span_offsets: *const usize,
    out: *mut bli_span,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let project = || unsafe {
        let all = handle(alignments, "alignments")?;
        let (spans, mut statuses) =
            (lists(spans, span_offsets, all.links.len(), "spans")?, ItemStatuses::new(statuses, all.links.len())?);
        let mut start = if spans.is_empty() { 0 } else { *span_offsets };
        let out = buffer(out, start + spans.iter().map(|spans| spans.len()).sum::<usize>(), "out")?;
        for (item, spans) in spans.into_iter().enumerate() {
            let words = all.words.each_ref().map(|side| cast_slice(side.get(item)).to_vec());
            let alignment = Alignment {
                words,
                links: cast_slice(all.links.get(item)).to_vec(),
                pieces: all.pieces.get(item).into(),
                ..Alignment::default()
            };
            match alignment.project(all.texts.each_ref().map(|side| side.get(item)), cast_slice(spans)) {
                Ok(places) => out[start..][..spans.len()]
                    .copy_from_slice(cast_slice(&Vec::from_iter(places.iter().map(|place| place.span)))),
                Err(error) => statuses.fail(item, error, "pair")?,
            }
            start += spans.len();
        }
        Ok(())
    };
    unsafe { guard(error, project) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_alignments_free(alignments: *mut bli_alignments) {
    unsafe { free(alignments) }
}
