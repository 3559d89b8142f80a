//! Carrying tags over to translations.

use std::ffi::c_char;

use super::arguments::{create, free, give_array, give_texts, handle};
use super::call::{bli_call_options, perform};
use super::handles::{bli_model, bli_tagged};
use super::items::{ItemStatuses, bli_item_status};
use super::options::bli_options;
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::api::Call;
use crate::api::project::{self, Tagged};

/// Puts the inline tags of each HTML, XML or XLIFF source segment into its plain translation. A result has every tag once,
/// nested as in the source. Its text is the translation's, with any bare & or < written as an entity. The result of a pair
/// that is not done is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_project(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_tagged,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let work = |call: &Call| unsafe {
        let (mut statuses, mut all) = (ItemStatuses::new(statuses, count)?, bli_tagged::default());
        let sources = statuses.texts(source_utf8, source_offsets, count, "source")?;
        let targets = statuses.texts(target_utf8, target_offsets, count, "target")?;
        let pairs = sources.into_iter().zip(targets).map(|(source, target)| [source.into(), target.into()]);
        project::pairs(call, pairs, |tagged| {
            let item = all.confidences.len();
            let tagged = tagged.or_else(|error| statuses.fail(item, error, "pair").map(|()| Tagged::default()))?;
            let tagged = if statuses.has_failed(item) { Tagged::default() } else { tagged };
            all.texts.push(&tagged.text).and(all.confidences.push(&tagged.confidences))
        })?;
        Ok(all)
    };
    unsafe { guard(error, || create(out, || perform(model, options, call, work))) }
}

/// Gives the results as a batch of text, and a batch of lists with a confidence from 0 to 1 for each element and lone code
/// of the source, in the order of their first tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_tagged_get(
    tagged: *const bli_tagged,
    count: *mut usize,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
    confidences: *mut *const f32,
    confidence_offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let all = handle(tagged, "tagged")?;
        give_texts(count, utf8, offsets, &all.texts);
        give_array(confidences, all.confidences.values());
        give_array(confidence_offsets, all.confidences.offsets());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_tagged_free(tagged: *mut bli_tagged) {
    unsafe { free(tagged) }
}
