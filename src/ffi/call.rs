//! Progress and cancellation.

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::arguments::{create, free, handle, label, sized};
use super::status::{bli_status, guard_quietly};
use crate::error::Result;
use crate::job::{Job, Progress, Stage};

/// The part of the work that a progress report counts. More may be added.
pub type bli_stage = u32;
/// Bytes of one file of a model.
pub const BLI_STAGE_DOWNLOAD: bli_stage = 1;
/// Parts of a model.
pub const BLI_STAGE_LOAD: bli_stage = 2;
/// Sentences.
pub const BLI_STAGE_EMBED: bli_stage = 3;
/// Sentence pairs compared.
pub const BLI_STAGE_SEARCH: bli_stage = 4;
/// Sentence pairs.
pub const BLI_STAGE_ALIGN: bli_stage = 5;
/// Sentence pairs, each twice.
pub const BLI_STAGE_COUNT: bli_stage = 6;
/// Steps of training an aligner, a filter or word vectors.
pub const BLI_STAGE_TRAIN: bli_stage = 7;
/// Words encoded for a lexicon.
pub const BLI_STAGE_RANK: bli_stage = 8;
/// Sentences.
pub const BLI_STAGE_TRANSLATE: bli_stage = 9;
/// Iterations of mapping word vectors.
pub const BLI_STAGE_MAP: bli_stage = 10;
/// Vectors added to an approximate index, or looked up in it.
pub const BLI_STAGE_INDEX: bli_stage = 11;

/// Called on the calling thread, with no lock held, as work advances and about ten times a second in between. `total`
/// is 0 where it is not known. Return nonzero to cancel. It must not throw or `longjmp`.
pub type bli_progress =
    Option<unsafe extern "C" fn(user_data: *mut c_void, stage: bli_stage, done: u64, total: u64) -> i32>;

/// A flag that cancels the calls that were given it. Any thread may set it, and it stays set.
#[derive(Default)]
pub struct bli_cancel(AtomicBool);

/// How one call reports and stops, and the room that it has.
#[repr(C)]
pub struct bli_call_options {
    pub struct_size: usize,
    pub progress: bli_progress,
    pub user_data: *mut c_void,
    /// Must outlive the call.
    pub cancel: *const bli_cancel,
    /// Bytes that the call and its model may hold, beside the caller's arrays and the copy of the result. More goes to
    /// scratch files, and what cannot is refused. The default aims at three quarters of the machine's or cgroup's memory.
    pub memory_limit: u64,
    /// A folder, ending in NUL, that keeps finished work so that a repeated call resumes. One call uses it at a time.
    pub work_dir: *const c_char,
}

// SAFETY: all zeros is numbers, no function and null pointers.
unsafe impl bytemuck::Zeroable for bli_call_options {}

pub(super) unsafe fn job<'a>(call: *const bli_call_options) -> Result<Job<'a>> {
    let bli_call_options { progress, user_data, cancel, memory_limit, work_dir, .. } = unsafe { sized(call, "call") }?;
    let folder = unsafe { label(work_dir, "work_dir") }?;
    let mut job =
        Job::default().with_room((memory_limit != 0).then_some(memory_limit), folder.as_deref().map(Path::new))?;
    if let Some(cancel) = unsafe { cancel.as_ref() } {
        job = job.with_cancel(&cancel.0);
    }
    if let Some(report) = progress {
        job = job.with_progress(move |Progress { stage, done, total }| {
            let stage = match stage {
                Stage::Download => BLI_STAGE_DOWNLOAD,
                Stage::Load => BLI_STAGE_LOAD,
                Stage::Embed => BLI_STAGE_EMBED,
                Stage::Search => BLI_STAGE_SEARCH,
                Stage::Align => BLI_STAGE_ALIGN,
                Stage::Count => BLI_STAGE_COUNT,
                Stage::Train => BLI_STAGE_TRAIN,
                Stage::Rank => BLI_STAGE_RANK,
                Stage::Translate => BLI_STAGE_TRANSLATE,
                Stage::Map => BLI_STAGE_MAP,
                Stage::Index => BLI_STAGE_INDEX,
            };
            unsafe { report(user_data, stage, done, total) == 0 }
        });
    }
    Ok(job)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_cancel_new(out: *mut *mut bli_cancel) -> bli_status {
    guard_quietly(|| unsafe { create(out, || Ok(bli_cancel::default())) })
}

/// The calls return BLI_ERROR_CANCELLED, and their handles stay usable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_cancel_set(cancel: *const bli_cancel) -> bli_status {
    guard_quietly(|| unsafe { handle(cancel, "cancel") }.map(|cancel| cancel.0.store(true, Ordering::Relaxed)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_cancel_free(cancel: *mut bli_cancel) {
    unsafe { free(cancel) }
}
