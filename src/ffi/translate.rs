//! Translators.

use std::ffi::c_char;
use std::ptr::null;

use super::arguments::{create, free, handle, text};
use super::call::{bli_call_options, perform_as};
use super::handles::{OfProcess, bli_text, bli_translator};
use super::items::{BLI_ITEM_CUT, ItemStatuses, bli_item_status};
use super::options::{self, bli_model_options, bli_options};
use super::status::{bli_error, bli_status, guard};
use crate::api::{self, Caller};
use crate::text::Sentences;

/// Opens a translation model from a folder or by its name on the hub, as bli_model_open does. There is no default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_translator_open(
    name: *const c_char,
    name_length: usize,
    options: *const bli_model_options,
    call: *const bli_call_options,
    out: *mut *mut bli_translator,
    error: *mut *mut bli_error,
) -> bli_status {
    let open = || unsafe {
        let mut options = options::of_model(options)?;
        options.translator_model = Some(text(name, name_length, "name")?.into());
        Ok(bli_translator(OfProcess::new(perform_as(Caller::Memory, null(), options, call, |call| call.translator())?)))
    };
    unsafe { guard(error, || create(out, open)) }
}

/// Translates from the options' `source_language` to their `target_language`. The translations are the side BLI_SOURCE
/// of `out`. An item that is not done is empty, and BLI_ITEM_CUT marks a translation that reached its limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_translator_translate(
    translator: *const bli_translator,
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_text,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let mut options = options::of_job(options)?;
        options.translator = Some(handle(translator, "translator")?.0.get()?.clone());
        let mut statuses = ItemStatuses::new(statuses, count)?;
        let (lines, mut translations) = (statuses.texts(utf8, offsets, count, "sentence")?, Sentences::default());
        perform_as(Caller::Memory, null(), options, call, |call| {
            api::translate::lines(call, lines.into_iter().map(Ok), count, |translation| {
                if translation.is_cut {
                    statuses.mark(translations.iter().len(), BLI_ITEM_CUT);
                }
                translations.push(&translation.text)
            })
        })?;
        Ok(bli_text::of(vec![translations]))
    };
    unsafe { guard(error, || create(out, run)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_translator_free(translator: *mut bli_translator) {
    unsafe { free(translator) }
}
