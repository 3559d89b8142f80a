//! Requests from files to files.

use std::ffi::c_char;
use std::path::PathBuf;

use super::arguments::{array, choice, create, label};
use super::call::{bli_call_options, perform_as};
use super::handles::{bli_lexicon, bli_model};
use super::options::{self, bli_options, bli_request};
use super::status::{bli_error, bli_status, guard};
use crate::api::{Caller, Output, Request};
use crate::error::{Error, Result};
use crate::induce::Induced;

unsafe fn run(
    model: *const bli_model,
    request: bli_request,
    inputs: &[*const c_char],
    output: &Output,
    options: *const bli_options,
    call: *const bli_call_options,
) -> Result<Option<Induced>> {
    let path =
        |&input| unsafe { label(input, "an input") }?.ok_or_else(|| Error::argument("an input is NULL or empty"));
    let inputs = inputs.iter().map(|input| path(input).map(PathBuf::from)).collect::<Result<Vec<_>>>()?;
    let request: Request = choice(request)?;
    unsafe {
        perform_as(Caller::Files, model, options::of_job(options)?, call, |call| request.run(call, &inputs, output))
    }
}

/// Runs a request from files to files, exactly as the command of that name does: in any of its formats, streamed, and
/// within the memory limit. `inputs` are the command's arguments, `output` is its `-o`, and its flags are in `options`.
/// Paths are UTF-8 and end in NUL. A file takes its name only when it is complete.
///
/// `output` may be NULL for an evaluation, whose scores are in the report, and where `source_output` and `target_output`
/// are set. If `model` is NULL, a request that needs an encoder opens the options' `model` for this call, and downloads it
/// if need be. An option that the request would ignore is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_run(
    model: *const bli_model,
    request: bli_request,
    inputs: *const *const c_char,
    input_count: usize,
    output: *const c_char,
    options: *const bli_options,
    call: *const bli_call_options,
    error: *mut *mut bli_error,
) -> bli_status {
    let work = || unsafe {
        let output = label(output, "output")?.map_or(Output::Unnamed, |path| Output::Path(path.into()));
        run(model, request, array(inputs, input_count, "inputs")?, &output, options, call).map(drop)
    };
    unsafe { guard(error, work) }
}

/// The same for a request that makes a lexicon, which is returned instead of written. It has the files' languages, and its
/// examples have their segments' ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_run_for_lexicon(
    model: *const bli_model,
    request: bli_request,
    inputs: *const *const c_char,
    input_count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let work = || unsafe {
        let induced = run(model, request, array(inputs, input_count, "inputs")?, &Output::Memory, options, call)?;
        bli_lexicon::of(induced.unwrap_or_default())
    };
    unsafe { guard(error, || create(out, work)) }
}
