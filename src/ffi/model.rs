//! Opening a model, and sentence vectors.

use std::ffi::{CString, c_char};

use super::arguments::{ItemStatuses, buffer, choice, create, free, give, handle, languages, product, sized, text};
use super::call::{bli_call_options, job};
use super::status::{BLI_ITEM_CUT, bli_error, bli_item_status, bli_status, guard, guard_quietly};
use crate::device::{DeviceChoice, DeviceOptions, Precision};
use crate::error::{Error, Result};
use crate::model::{DEFAULT_MODEL, Model};

pub type bli_device = u32;
/// The first GPU that can do the job, otherwise the CPU. The name that bli_model_describe gives then says why.
pub const BLI_DEVICE_AUTO: bli_device = 0;
pub const BLI_DEVICE_CPU: bli_device = 1;
pub const BLI_DEVICE_CUDA: bli_device = 2;

pub type bli_precision = u32;
/// f16 on a GPU; on the CPU, 8 bits for models known to keep their quality, otherwise f32.
pub const BLI_PRECISION_AUTO: bli_precision = 0;
/// CPU only.
pub const BLI_PRECISION_F32: bli_precision = 1;
/// CPU only.
pub const BLI_PRECISION_INT8: bli_precision = 2;
/// GPU only.
pub const BLI_PRECISION_F16: bli_precision = 3;
/// Hopper GPUs only, and BERT and XLM-R encoders only.
pub const BLI_PRECISION_FP8: bli_precision = 4;

#[repr(C)]
pub struct bli_model_options {
    pub struct_size: usize,
    pub device: bli_device,
    /// Which GPU, with BLI_DEVICE_CUDA.
    pub device_index: u32,
    pub precision: bli_precision,
    /// The size of the model's own thread pool. The default is one thread for each core.
    pub threads: u32,
    /// Such as "de", ending in NUL. The encoders of mBART and NLLB must be told the languages of the two sides.
    pub source_language: *const c_char,
    pub target_language: *const c_char,
}

// SAFETY: all zeros is numbers and null pointers.
unsafe impl bytemuck::Zeroable for bli_model_options {}

pub(super) unsafe fn device_options(options: *const bli_model_options) -> Result<DeviceOptions> {
    let given = unsafe { sized(options, "options") }?;
    let devices = [DeviceChoice::Auto, DeviceChoice::Cpu, DeviceChoice::Cuda(given.device_index as usize)];
    let precisions = [Precision::Auto, Precision::F32, Precision::Int8, Precision::F16, Precision::Fp8];
    Ok(DeviceOptions {
        device: choice(given.device, &devices, "device")?,
        precision: choice(given.precision, &precisions, "precision")?,
        threads: given.threads as usize,
    })
}

/// A multilingual encoder on a device, with its threads. Any number of threads may call it at once.
pub struct bli_model {
    pub(super) model: Model,
    device_name: CString,
}

/// Opens a folder, or a model by its name on the Hugging Face hub. A name of length 0 is sentence-transformers/LaBSE.
/// Only this and bli_translator_open may use the network, and only for a name that is not wholly in the hub's cache.
/// The model's files must stay unchanged while it is open.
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
        let (name, given) = (text(name, name_length, "name")?, sized(options, "options")?);
        let (name, options) = (if name.is_empty() { DEFAULT_MODEL } else { name }, device_options(options)?);
        let model =
            Model::open_for(name, options, &languages(given.source_language, given.target_language)?, &job(call)?)?;
        Ok(bli_model { device_name: CString::new(model.device().name()).unwrap_or_default(), model })
    };
    unsafe { guard(error, || create(out, open)) }
}

/// Gives the length of a sentence's vector, the number of layers, and the device in words, ending in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_describe(
    model: *const bli_model,
    dimension: *mut usize,
    layers: *mut usize,
    device_name: *mut *const c_char,
) -> bli_status {
    guard_quietly(|| unsafe {
        let handle = handle(model, "model")?;
        give(dimension, handle.model.dimension());
        give(layers, handle.model.layers());
        give(device_name, handle.device_name.as_ptr());
        Ok(())
    })
}

/// Writes one unit-length vector per sentence to `out`, which has room for `out_length` values: at least `count` times
/// the model's dimension. The vector of an item that is not done is zero.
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
    let embed = || unsafe {
        let model = &handle(model, "model")?.model;
        let needed = product(count, model.dimension())?;
        if out_length < needed {
            return Err(Error::argument(format!("out has room for {out_length} values, but {needed} are needed")));
        }
        let mut statuses = ItemStatuses::new(statuses, count)?;
        let sentences = statuses.texts(utf8, offsets, count, "sentence")?;
        let mut rows = buffer(out, needed, "out")?.chunks_exact_mut(model.dimension()).enumerate();
        model.embed(sentences.into_iter().map(Ok), count, &job(call)?, |embedded| {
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
    unsafe { guard(error, embed) }
}

/// Joins the model's threads. No call on it may be running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_free(model: *mut bli_model) {
    unsafe { free(model) }
}
