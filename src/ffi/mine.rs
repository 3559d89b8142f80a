//! Mining and scoring sentence pairs.

use std::ffi::c_char;

use super::arguments::{array, buffer, create, free, give, give_array, give_texts, handle, product};
use super::call::{bli_call_options, perform};
use super::handles::{bli_model, bli_pairs};
use super::items::{BLI_ITEM_CUT, ItemStatuses, bli_item_status, texts};
use super::options::bli_options;
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::api::{self, Call, Need};
use crate::mine::Unrounded;

/// Mines two corpora for the sentences that translate each other. Blank sentences are skipped, as are those that occur in
/// both corpora or are in the other corpus's language. Of repeated sentences, a pair names the first.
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
        bli_pairs::of(perform(model, options, call, |call| api::mine::from_texts(call, [&source, &target]))?)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// The same from row-major sentence vectors of any origin, which are scaled to unit length. Remove repeated sentences
/// first, since copies lower each other's scores. The search runs on the model's device. If `model` is NULL, it runs on
/// the options' `device`.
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
        let side = |values, count, name| {
            array(values, product(count, dimension)?, name).map(|values| Unrounded { name, values, width: dimension })
        };
        let sides = [side(source, source_count, "source")?, side(target, target_count, "target")?];
        bli_pairs::of(perform(model, options, call, |call| api::mine::from_vectors(call, sides))?)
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

/// Gives notes on the sentences that were skipped or truncated, as a batch of text.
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

/// Writes the margin score of each of `count` given pairs, against all sentences of the other side, to `scores`. A pair that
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
    let run = |call: &Call| unsafe {
        let context = call.context(Need::Model)?;
        let (model, mut statuses) = (context.engine().model()?, ItemStatuses::new(statuses, count)?);
        let source = statuses.texts(source_utf8, source_offsets, count, "source")?;
        let target = statuses.texts(target_utf8, target_offsets, count, "target")?;
        let out = buffer(scores, count, "scores")?;
        let (found, cut_lines) = api::score::pairs(call, model, [&source, &target])?;
        out.copy_from_slice(&found);
        if cut_lines == 0 || !statuses.are_wanted() {
            return Ok(());
        }
        for item in 0..count {
            if model.cuts(source[item], 0)? || model.cuts(target[item], 1)? {
                statuses.mark(item, BLI_ITEM_CUT);
            }
            call.job.advance(0)?;
        }
        Ok(())
    };
    unsafe { guard(error, || perform(model, options, call, run)) }
}
