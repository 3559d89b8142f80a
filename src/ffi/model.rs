//! Opening a model, and sentence vectors.

use std::ffi::c_char;
use std::ptr::null;

use super::arguments::{buffer, choice, create, free, give, handle, product, terminated, text};
use super::call::{bli_call_options, perform, perform_as};
use super::handles::{OfProcess, bli_model};
use super::items::{BLI_ITEM_CUT, ItemStatuses, bli_item_status};
use super::options::{self, bli_model_options, bli_side};
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::api::options::Side;
use crate::api::{self, Call, Caller, Need};
use crate::error::Error;

/// Opens an encoder from a folder, or by its name on the Hugging Face hub, perhaps with @REVISION. A name of length 0 is
/// sentence-transformers/LaBSE. A model that is not in the hub's cache is downloaded. Its files must not change while it
/// is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_open(
    name: *const c_char,
    name_length: usize,
    options: *const bli_model_options,
    call: *const bli_call_options,
    out: *mut *mut bli_model,
    error: *mut *mut bli_error,
) -> bli_status {
    let open = || unsafe {
        let mut options = options::of_model(options)?;
        options.model = Some(text(name, name_length, "name")?).filter(|name| !name.is_empty()).map(Into::into);
        let model =
            perform_as(Caller::Memory, null(), options, call, |call| call.open_model(&call.options.languages()))?;
        Ok(bli_model { device_name: terminated(&model.device().name()), model: OfProcess::new(model) })
    };
    unsafe { guard(error, || create(out, open)) }
}

/// Gives the length of a sentence vector, the number of layers, and a description of the device, ending in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_describe(
    model: *const bli_model,
    dimension: *mut usize,
    layers: *mut usize,
    device_name: *mut *const c_char,
) -> bli_status {
    guard_quietly(|| unsafe {
        let handle = handle(model, "model")?;
        let model = handle.model.get()?;
        give(dimension, model.dimension());
        give(layers, model.layers());
        give(device_name, handle.device_name.as_ptr());
        Ok(())
    })
}

/// Embeds a batch of sentences in the source language. It writes one unit-length vector for each to `out`, which has room
/// for `out_length` values: at least `count` times the model's dimension. The vector of an item that is not done is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_embed(
    model: *const bli_model,
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    call: *const bli_call_options,
    out: *mut f32,
    out_length: usize,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe {
        bli_model_embed_side(model, utf8, offsets, count, Side::Source as u32, call, out, out_length, statuses, error)
    }
}

/// The same for either language. Only the encoders of mBART and NLLB, which tag text with its language, tell them apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_embed_side(
    model: *const bli_model,
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    side: bli_side,
    call: *const bli_call_options,
    out: *mut f32,
    out_length: usize,
    statuses: *mut bli_item_status,
    error: *mut *mut bli_error,
) -> bli_status {
    let embed = |call: &Call| unsafe {
        let context = call.context(Need::Model)?;
        let model = context.engine().model()?;
        let needed = product(count, model.dimension())?;
        if out_length < needed {
            return Err(Error::argument(format!("out has room for {out_length} values, but {needed} are needed")));
        }
        let mut statuses = ItemStatuses::new(statuses, count)?;
        let sentences = statuses.texts(utf8, offsets, count, "sentence")?;
        let mut rows = buffer(out, needed, "out")?.chunks_exact_mut(model.dimension()).enumerate();
        api::embed::sentences(call, model, choice(side)?, sentences.into_iter().map(Ok), count, |embedded| {
            for ((vector, cut), (item, row)) in
                embedded.vectors.chunks_exact(model.dimension()).zip(embedded.cut).zip(&mut rows)
            {
                if cut {
                    statuses.mark(item, BLI_ITEM_CUT);
                }
                if !statuses.has_failed(item) {
                    row.copy_from_slice(vector);
                }
            }
            Ok(())
        })
    };
    unsafe { guard(error, || perform(model, null(), call, embed)) }
}

/// Also joins the model's threads. No call on it may be running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_free(model: *mut bli_model) {
    unsafe { free(model) }
}
