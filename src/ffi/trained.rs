//! Trained aligners and filters.

use std::ffi::c_char;

use super::arguments::{self, create, free, handle};
use super::handles::{bli_alignments, bli_filter, bli_trained_aligner};
use super::status::{bli_error, bli_status, guard};
use crate::align::TrainedAligner;
use crate::error::Error;
use crate::formats::output::OutputFile;
use crate::formats::trained::{load, save};
use crate::lexicon::Filter;

/// Gives the aligner that was trained to make these alignments. It is an error if none was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_alignments_trained_aligner(
    alignments: *const bli_alignments,
    out: *mut *mut bli_trained_aligner,
    error: *mut *mut bli_error,
) -> bli_status {
    let take = || {
        let trained = unsafe { handle(alignments, "alignments") }?.trained.clone();
        trained.map(bli_trained_aligner).ok_or_else(|| Error::argument("no aligner was trained for these alignments"))
    };
    unsafe { guard(error, || create(out, take)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_trained_aligner_load(
    path: *const c_char,
    path_length: usize,
    out: *mut *mut bli_trained_aligner,
    error: *mut *mut bli_error,
) -> bli_status {
    let read = || {
        Ok(bli_trained_aligner(load(unsafe { arguments::path(path, path_length) }?, TrainedAligner::restore)?.into()))
    };
    unsafe { guard(error, || create(out, read)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_trained_aligner_save(
    aligner: *const bli_trained_aligner,
    path: *const c_char,
    path_length: usize,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe {
        guard(error, || {
            save(OutputFile::create(arguments::path(path, path_length)?)?, &handle(aligner, "aligner")?.0.store())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_trained_aligner_free(aligner: *mut bli_trained_aligner) {
    unsafe { free(aligner) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_filter_load(
    path: *const c_char,
    path_length: usize,
    out: *mut *mut bli_filter,
    error: *mut *mut bli_error,
) -> bli_status {
    let read = || Ok(bli_filter(load(unsafe { arguments::path(path, path_length) }?, Filter::restore)?.into()));
    unsafe { guard(error, || create(out, read)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_filter_save(
    filter: *const bli_filter,
    path: *const c_char,
    path_length: usize,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe {
        guard(error, || {
            save(OutputFile::create(arguments::path(path, path_length)?)?, &handle(filter, "filter")?.0.store())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_filter_free(filter: *mut bli_filter) {
    unsafe { free(filter) }
}
