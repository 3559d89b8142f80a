//! Word alignment.

use std::ffi::c_char;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::arguments::{ItemStatuses, buffer, choice, create, free, give, give_array, handle, lists};
use super::call::{bli_call_options, job};
use super::model::bli_model;
use super::options::{bli_options, with_engine};
use super::status::{bli_error, bli_item_status, bli_status, guard, guard_quietly};
use crate::align::{Aligner, Alignment, TrainedAligner};
use crate::error::Result;
use crate::induce::InduceOptions;
use crate::model::Engine;
use crate::text::{Pair, Ragged, Sentence, Words};

/// Bytes `start` to `end`, exclusive, counted from the start of one sentence. This struct will not grow.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct bli_span {
    pub start: u32,
    pub end: u32,
}

/// Says that a source word translates a target word. This struct will not grow.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct bli_link {
    pub source: u32,
    pub target: u32,
    /// From 0 to 1.
    pub score: f32,
}

pub type bli_side = u32;
pub const BLI_SOURCE: bli_side = 0;
pub const BLI_TARGET: bli_side = 1;

/// What a word is.
pub type bli_words = u32;
/// The text is raw: words are found by Unicode's rules, Chinese, Japanese and Thai included, and each punctuation mark
/// is a word of its own.
pub const BLI_WORDS_RAW: bli_words = 0;
/// The text is tokenised: words are what lies between ASCII spaces, tabs and line breaks.
pub const BLI_WORDS_SPACES: bli_words = 1;

/// The words and links of a batch of sentence pairs.
#[derive(Default)]
pub struct bli_alignments {
    words: [Ragged<bli_span>; 2],
    links: Ragged<bli_link>,
    similarities: Ragged<f32>,
    pub(super) trained: Option<Arc<TrainedAligner>>,
}

pub(super) fn pairs<'a>(
    [source, target]: [Vec<&'a str>; 2],
    words: bli_words,
) -> Result<impl ExactSizeIterator<Item = Pair<'a>>> {
    let raw = choice(words, &[true, false], "words")?;
    let sentence = move |text| Sentence::new(text, if raw { Words::Raw } else { Words::Spaces });
    Ok(source.into_iter().zip(target).map(move |(source, target)| [sentence(source), sentence(target)]))
}

unsafe fn align<'a>(
    model: *const bli_model,
    pairs: Vec<Pair<'a>>,
    options: *const bli_options,
    call: *const bli_call_options,
    mut statuses: ItemStatuses,
) -> Result<bli_alignments> {
    let (mut all, count, job) = (bli_alignments::default(), pairs.len(), unsafe { job(call) }?);
    let keep = |_, alignment: Result<Alignment>| {
        let item = all.links.len();
        let alignment = alignment.or_else(|error| statuses.fail(item, error, "pair").map(|()| Alignment::default()))?;
        all.words.iter_mut().zip(&alignment.words).try_for_each(|(side, words)| side.push(cast_slice(words)))?;
        all.similarities.push(&alignment.similarities)?;
        all.links.push(cast_slice(&alignment.links))
    };
    let run = |engine: Engine, options: &InduceOptions| {
        Aligner::new(engine, &options.align)?.align(pairs.into_iter().map(Ok), count, &job, keep)
    };
    all.trained = unsafe { with_engine(model, options, run) }?;
    Ok(all)
}

/// Finds and links the words of `count` sentence pairs. A pair that is not done has no links.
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

/// The same with the caller's own words, which are in order and do not overlap. Text between them is ignored.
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
        let all = choice(side, &handle(alignments, "alignments")?.words.each_ref(), "side")?;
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

/// Carries spans of each source, such as the text inside inline tags, placeholders or names, over to its target.
/// `spans` is a batch of lists with one list per pair, of at most 4,096. `out` is a separate array as long as `spans`, and
/// takes each span's place in the target at the same index.
///
/// No span is lost: one that finds no words of its own becomes an empty span near where it belongs, and an empty span
/// stays empty. Places start and end on word borders. Spans that nested still nest, those that were apart stay apart,
/// and no two places cross. The places of a pair that is not done are all zero.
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
            let alignment =
                Alignment { words, links: cast_slice(all.links.get(item)).to_vec(), ..Alignment::default() };
            match alignment.project(cast_slice(spans)) {
                Ok(places) => out[start..][..spans.len()].copy_from_slice(cast_slice(&places)),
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
