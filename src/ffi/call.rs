//! Progress, cancellation and the report, around every long call.

use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use super::arguments::{create, free, handle, label, sized_bytes};
use super::handles::bli_model;
use super::options::{self, bli_options, bli_stage};
use super::report::bli_report;
use super::status::{bli_status, guard_quietly};
use crate::api::options::Options;
use crate::api::{self, Call, Caller};
use crate::error::Result;
use crate::job::{Job, Progress, Stage};

/// A progress callback. It runs on the calling thread with no lock held, as work advances and at least ten times a second
/// in between. `done` and `total` are in the stage's unit, and `total` is 0 where it is not known. Return nonzero to
/// cancel. It must not throw or `longjmp`.
pub type bli_progress =
    Option<unsafe extern "C" fn(user_data: *mut c_void, stage: bli_stage, done: u64, total: u64) -> i32>;

/// The same, with an estimate of how much of the whole call is done, for a single progress bar. `fraction` rises from 0,
/// never falls, and is 1 in a last report when the call has succeeded. That report cannot cancel.
pub type bli_overall_progress =
    Option<unsafe extern "C" fn(user_data: *mut c_void, stage: bli_stage, done: u64, total: u64, fraction: f64) -> i32>;

/// A cancellation token. Any thread may set it, and it stays set.
#[derive(Default)]
pub struct bli_cancel(AtomicBool);

/// One call's progress callback, cancellation token, memory limit, work folder and report.
#[repr(C)]
pub struct bli_call_options {
    pub struct_size: usize,
    pub progress: bli_progress,
    /// Passed to the callbacks.
    pub user_data: *mut c_void,
    /// It must outlive the call.
    pub cancel: *const bli_cancel,
    /// The most bytes that the call and its model may hold, not counting the caller's arrays or the result. What does not
    /// fit goes to scratch files, and work that cannot is refused. By default the aim is three quarters of the machine's
    /// or cgroup's memory, and nothing is refused.
    pub memory_limit: u64,
    /// A folder, ending in NUL, that keeps finished work so that a repeated call resumes. One call uses it at a time.
    pub work_dir: *const c_char,
    pub overall_progress: bli_overall_progress,
    /// Where the call puts its report, which you release with bli_report_free. Set `*report` to NULL first: a call that
    /// fails has a report too, unless its arguments were refused.
    pub report: *mut *mut bli_report,
}

impl bli_call_options {
    unsafe fn read(call: *const Self) -> Result<Self> {
        let bytes = unsafe { sized_bytes(call, size_of::<Self>(), "call") }?;
        // SAFETY: they are the caller's own fields, and zeros, which are numbers, no function and null pointers.
        Ok(unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() })
    }

    /// Whether to go on.
    unsafe fn tell(&self, Progress { stage, done, total, fraction }: Progress) -> bool {
        let (data, stage) = (self.user_data, stage as u32);
        self.progress.is_none_or(|report| unsafe { report(data, stage, done, total) } == 0)
            && self.overall_progress.is_none_or(|report| unsafe { report(data, stage, done, total, fraction) } == 0)
    }
}

pub(super) unsafe fn perform_as<T>(
    caller: Caller<'static>,
    model: *const bli_model,
    mut options: Options,
    call: *const bli_call_options,
    work: impl FnOnce(&Call) -> Result<T>,
) -> Result<T> {
    let given = unsafe { bli_call_options::read(call) }?;
    options.memory_limit = Some(given.memory_limit).filter(|&limit| limit != 0);
    options.work_dir = unsafe { label(given.work_dir, "work_dir") }?.map(Into::into);
    let model = unsafe { model.as_ref() }.map(|handle| handle.model.get()).transpose()?;
    let last = std::cell::Cell::new(Progress::of(Stage::Load, 0, 0));
    let mut job = Job::default().with_progress(|progress| {
        last.set(progress);
        unsafe { given.tell(progress) }
    });
    if let Some(cancel) = unsafe { given.cancel.as_ref() } {
        job = job.with_cancel(&cancel.0);
    }
    let (outcome, report) = api::perform(caller, &options, model, job, work);
    if let (Ok(_), Some(tell)) = (&outcome, given.overall_progress) {
        let Progress { stage, done, total, .. } = last.get();
        unsafe { tell(given.user_data, stage as u32, done, total, 1.0) };
    }
    if !given.report.is_null() {
        unsafe { create(given.report, || bli_report::of(&report)) }?;
    }
    outcome
}

/// For the functions that take their text in memory.
pub(super) unsafe fn perform<T>(
    model: *const bli_model,
    options: *const bli_options,
    call: *const bli_call_options,
    work: impl FnOnce(&Call) -> Result<T>,
) -> Result<T> {
    unsafe { perform_as(Caller::Memory, model, options::of_job(options)?, call, work) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_cancel_new(out: *mut *mut bli_cancel) -> bli_status {
    guard_quietly(|| unsafe { create(out, || Ok(bli_cancel::default())) })
}

/// The calls that were given this token return BLI_ERROR_CANCELLED, and their handles stay usable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_cancel_set(cancel: *const bli_cancel) -> bli_status {
    guard_quietly(|| unsafe { handle(cancel, "cancel") }.map(|cancel| cancel.0.store(true, Ordering::Relaxed)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_cancel_free(cancel: *mut bli_cancel) {
    unsafe { free(cancel) }
}
