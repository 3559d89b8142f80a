//! Mining and scoring sentence pairs.

use std::ffi::c_char;

use super::arguments::{
    ItemStatuses, array, buffer, create, free, give, give_array, give_texts, handle, product, texts,
};
use super::call::{bli_call_options, job};
use super::model::bli_model;
use super::options::{self, bli_options};
use super::status::{BLI_ITEM_CUT, bli_error, bli_item_status, bli_status, guard, guard_quietly};
use crate::error::{Error, Result};
use crate::mine::{Mined, Unrounded, mine, mine_unrounded, score};
use crate::text::Sentences;

/// Mined sentence pairs.
pub struct bli_pairs {
    sources: Vec<usize>,
    targets: Vec<usize>,
    scores: Vec<f32>,
    notes: Sentences,
}

impl TryFrom<Mined> for bli_pairs {
    type Error = Error;

    fn try_from(mined: Mined) -> Result<Self> {
        let (sources, targets, scores) =
            mined.pairs.iter().map(|pair| (pair.source, pair.target, pair.score)).collect();
        Ok(Self { sources, targets, scores, notes: Sentences::of(mined.notes())? })
    }
}

/// Finds the sentences of two corpora that translate each other. Of repeated ones a pair names the first. Left out are
/// blank sentences, those that stand in both corpora, and those in the other corpus's language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_mine(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    source_count: usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    target_count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_pairs,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let source = texts(source_utf8, source_offsets, source_count, "source")?;
        let target = texts(target_utf8, target_offsets, target_count, "target")?;
        mine(&handle(model, "model")?.model, [&source, &target], &options::read(options)?.mine, &job(call)?)?.try_into()
    };
    unsafe { guard(error, || create(out, run)) }
}

/// The same from row-major sentence vectors of any origin, on the model's device. Rows are scaled to unit length.
/// Remove repeated sentences first: their copies would depress each other's scores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_mine_vectors(
    model: *const bli_model,
    source: *const f32,
    source_count: usize,
    target: *const f32,
    target_count: usize,
    dimension: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_pairs,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (device, options, job) = (handle(model, "model")?.model.device(), options::read(options)?.mine, job(call)?);
        let side = |values, count, name| {
            array(values, product(count, dimension)?, name).map(|values| Unrounded { name, values, width: dimension })
        };
        let sides = [side(source, source_count, "source")?, side(target, target_count, "target")?];
        mine_unrounded(device, sides, &options, &job)?.try_into()
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Gives the pairs, best first, as three arrays of `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_pairs_get(
    pairs: *const bli_pairs,
    count: *mut usize,
    sources: *mut *const usize,
    targets: *mut *const usize,
    scores: *mut *const f32,
) -> bli_status {
    guard_quietly(|| unsafe {
        let pairs = handle(pairs, "pairs")?;
        give(count, pairs.scores.len());
        give_array(sources, &pairs.sources);
        give_array(targets, &pairs.targets);
        give_array(scores, &pairs.scores);
        Ok(())
    })
}

/// Gives the numbers of sentences that were left out or cut, and why, as a batch of `count` lines of text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_pairs_notes(
    pairs: *const bli_pairs,
    count: *mut usize,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe { handle(pairs, "pairs").map(|pairs| give_texts(count, utf8, offsets, &pairs.notes)) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_pairs_free(pairs: *mut bli_pairs) {
    unsafe { free(pairs) }
}

/// Writes the margin of each of `count` given pairs, against all sentences of the other side, to `scores`. A pair that
/// is blank on a side, or not done, scores 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_score(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    scores: *mut f32,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (model, mut statuses) = (&handle(model, "model")?.model, ItemStatuses::new(statuses, count)?);
        let source = statuses.texts(source_utf8, source_offsets, count, "source")?;
        let target = statuses.texts(target_utf8, target_offsets, count, "target")?;
        let out = buffer(scores, count, "scores")?;
        let job = job(call)?;
        let (found, cut_lines) = score(model, [&source, &target], &options::read(options)?.mine, &job)?;
        out.copy_from_slice(&found);
        if cut_lines == 0 || !statuses.are_wanted() {
            return Ok(());
        }
        for item in 0..count {
            if model.cuts(source[item], 0)? || model.cuts(target[item], 1)? {
                statuses.mark(item, BLI_ITEM_CUT);
            }
            job.advance(0)?;
        }
        Ok(())
    };
    unsafe { guard(error, run) }
}
