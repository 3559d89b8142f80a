//! A call's report.

use std::ffi::{CString, c_char};

use super::arguments::{free, give, give_array, give_texts, handle, terminated};
use super::options::{bli_note_kind, bli_stage};
use super::status::{bli_status, guard_quietly};
use crate::error::Result;
use crate::job::Report;
use crate::text::Sentences;

/// What a call did: counts, notes and times. It is what the command prints when it ends. Ask for it in bli_call_options.
pub struct bli_report {
    summary: CString,
    device: CString,
    seconds: f64,
    count_names: Sentences,
    counts: Vec<f64>,
    notes: Sentences,
    note_kinds: Vec<bli_note_kind>,
    stages: Vec<bli_stage>,
    stage_seconds: Vec<f64>,
}

impl bli_report {
    pub(super) fn of(report: &Report) -> Result<Self> {
        let (stages, stage_seconds) = report.times.iter().map(|&(stage, seconds)| (stage as u32, seconds)).unzip();
        Ok(Self {
            summary: terminated(&report.summary),
            device: terminated(&report.device),
            seconds: report.seconds,
            count_names: Sentences::of(report.counts.iter().map(|&(name, _)| name))?,
            counts: report.counts.iter().map(|&(_, count)| count).collect(),
            notes: Sentences::of(report.notes.iter().map(|note| &note.text))?,
            note_kinds: report.notes.iter().map(|note| note.kind as u32).collect(),
            stages,
            stage_seconds,
        })
    }
}

/// Gives a one-line summary, the device that did the work, and the call's whole time. The texts end in NUL, and may be
/// empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_report_describe(
    report: *const bli_report,
    summary: *mut *const c_char,
    device_name: *mut *const c_char,
    seconds: *mut f64,
) -> bli_status {
    guard_quietly(|| unsafe {
        let report = handle(report, "report")?;
        give(summary, report.summary.as_ptr());
        give(device_name, report.device.as_ptr());
        give(seconds, report.seconds);
        Ok(())
    })
}

/// Gives `count` numbers, and their names as a batch of text, such as "pairs" and "entries". Those of an evaluation are
/// its scores. docs/command.md lists the names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_report_counts(
    report: *const bli_report,
    count: *mut usize,
    names_utf8: *mut *const c_char,
    name_offsets: *mut *const usize,
    values: *mut *const f64,
) -> bli_status {
    guard_quietly(|| unsafe {
        let report = handle(report, "report")?;
        give_texts(count, names_utf8, name_offsets, &report.count_names);
        give_array(values, &report.counts);
        Ok(())
    })
}

/// Gives `count` notes for the user as a batch of text, and the kind of each: what was skipped or truncated, why the CPU
/// was used, and advice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_report_notes(
    report: *const bli_report,
    count: *mut usize,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
    kinds: *mut *const bli_note_kind,
) -> bli_status {
    guard_quietly(|| unsafe {
        let report = handle(report, "report")?;
        give_texts(count, utf8, offsets, &report.notes);
        give_array(kinds, &report.note_kinds);
        Ok(())
    })
}

/// Gives the `count` stages that ran, and the seconds spent in each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_report_times(
    report: *const bli_report,
    count: *mut usize,
    stages: *mut *const bli_stage,
    seconds: *mut *const f64,
) -> bli_status {
    guard_quietly(|| unsafe {
        let report = handle(report, "report")?;
        give(count, report.stages.len());
        give_array(stages, &report.stages);
        give_array(seconds, &report.stage_seconds);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_report_free(report: *mut bli_report) {
    unsafe { free(report) }
}
