//! Reading C's option structs. Their fields, and the enumerations' values, are generated from `api::options`.

use std::any::Any;
use std::ffi::c_void;
use std::sync::Arc;

use bytemuck::pod_read_unaligned;

use super::arguments::{choice, label, sized_bytes};
use super::handles::{bli_filter, bli_lexicon, bli_trained_aligner, bli_translator};
use super::layout::{Member, Record};
use crate::api::options::{Declaration, Kind, Options, Side, Value};
use crate::error::{Error, Result};

/// The options of all jobs. Its fields, and the values of the enumerations, are at the end of this header.
pub struct bli_options;

/// The options of opening a model.
pub struct bli_model_options;

/// The options of reading or writing one file.
pub struct bli_file_options;

pub type bli_device = u32;
pub type bli_note_kind = u32;
pub type bli_request = u32;
pub type bli_side = u32;
pub type bli_stage = u32;
pub type bli_words = u32;

pub(super) fn side_index(side: bli_side) -> Result<usize> {
    choice::<Side>(side).map(|side| side as usize)
}

unsafe fn object(kind: &str, pointer: *const c_void) -> Result<Arc<dyn Any + Send + Sync>> {
    unsafe {
        Ok(match kind {
            "trained_aligner" => (*pointer.cast::<bli_trained_aligner>()).0.clone(),
            "lexicon" => (*pointer.cast::<bli_lexicon>()).lexicon.clone(),
            "filter" => (*pointer.cast::<bli_filter>()).0.clone(),
            "translator" => (*pointer.cast::<bli_translator>()).0.get()?.clone(),
            _ => unreachable!("no option has a {kind}"),
        })
    }
}

/// From the bytes that start at an option's field. Zero is no value, unless its `has_` field says so.
unsafe fn value(option: &Declaration, bytes: &[u8], is_present: bool) -> Result<Option<Value>> {
    let small = pod_read_unaligned::<u32>(&bytes[..4]);
    let pointer = || unsafe { bytes.as_ptr().cast::<*const c_void>().read_unaligned() };
    let text = || unsafe { label(pointer().cast(), option.name) };
    let is_given = |is_nonzero: bool| if option.takes_zero { is_present } else { is_nonzero };
    Ok(match option.kind {
        Kind::Switch => (small != 0).then_some(Value::On),
        Kind::Count | Kind::Choice(_) => is_given(small != 0).then_some(Value::Whole(small.into())),
        Kind::LargeCount => {
            Some(pod_read_unaligned(&bytes[..8])).filter(|&large| is_given(large != 0)).map(Value::Whole)
        }
        Kind::Number => Some(f32::from_bits(small)).filter(|&number| is_given(number != 0.0)).map(Value::Number),
        Kind::Text => text()?.map(Value::Text),
        Kind::Path => text()?.map(|path| Value::Path(path.into())),
        Kind::Handle(_) if pointer().is_null() => None,
        Kind::Handle(kind) => Some(Value::Handle(unsafe { object(kind, pointer()) }?)),
    })
}

unsafe fn read<T>(record: Record, pointer: *const T) -> Result<Options> {
    let layout = record.layout();
    let bytes = unsafe { sized_bytes(pointer, layout.size, "options") }?;
    let (mut options, mut is_present) = (Options::default(), false);
    for &(member, offset) in &layout.members {
        let is_nonzero = bytes[offset..][..4] != [0; 4];
        match member {
            Member::Presence(_) => is_present = is_nonzero,
            Member::Reserved if is_nonzero => return Err(Error::argument("options sets a reserved field")),
            Member::Reserved => {}
            Member::Value(option) => {
                if let Some(value) = unsafe { value(option, &bytes[offset..], is_present) }? {
                    option.set(&mut options, value)?;
                }
            }
        }
    }
    Ok(options)
}

pub(super) unsafe fn of_job(options: *const bli_options) -> Result<Options> {
    unsafe { read(Record::Options, options) }
}

pub(super) unsafe fn of_model(options: *const bli_model_options) -> Result<Options> {
    unsafe { read(Record::ModelOptions, options) }
}

pub(super) unsafe fn of_file(options: *const bli_file_options) -> Result<Options> {
    unsafe { read(Record::FileOptions, options) }
}
