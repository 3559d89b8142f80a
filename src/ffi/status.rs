//! Statuses, error objects, and the guard around every export.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::arguments::{free, terminated};
use crate::error::{ErrorKind, Result};

/// The outcome of a call. A number is never reused; treat an unknown one as a failure.
pub type bli_status = i32;
pub const BLI_OK: bli_status = 0;
/// A NULL pointer, offsets out of order, an option that is out of range or has no effect, or a handle from before fork.
pub const BLI_ERROR_ARGUMENT: bli_status = 1;
/// Text or a data file that is malformed.
pub const BLI_ERROR_INPUT: bli_status = 2;
/// Input past a stated limit.
pub const BLI_ERROR_LIMIT: bli_status = 3;
/// A file or a download failed.
pub const BLI_ERROR_IO: bli_status = 4;
/// A model that is missing, damaged or unsupported.
pub const BLI_ERROR_MODEL: bli_status = 5;
/// A missing or failing GPU.
pub const BLI_ERROR_DEVICE: bli_status = 6;
pub const BLI_ERROR_OUT_OF_MEMORY: bli_status = 7;
/// The model computed an infinity or a NaN.
pub const BLI_ERROR_NOT_FINITE: bli_status = 8;
pub const BLI_ERROR_CANCELLED: bli_status = 9;
/// A bug in libbli.
pub const BLI_ERROR_INTERNAL: bli_status = 10;

/// Why a call failed.
pub struct bli_error {
    message: CString,
}

fn status_of(kind: ErrorKind) -> bli_status {
    match kind {
        ErrorKind::Argument => BLI_ERROR_ARGUMENT,
        ErrorKind::Input => BLI_ERROR_INPUT,
        ErrorKind::Limit => BLI_ERROR_LIMIT,
        ErrorKind::Io => BLI_ERROR_IO,
        ErrorKind::Model => BLI_ERROR_MODEL,
        ErrorKind::Device => BLI_ERROR_DEVICE,
        ErrorKind::OutOfMemory => BLI_ERROR_OUT_OF_MEMORY,
        ErrorKind::NotFinite => BLI_ERROR_NOT_FINITE,
        ErrorKind::Cancelled => BLI_ERROR_CANCELLED,
    }
}

/// Runs an export's body, and turns its error or panic into a status.
pub(super) unsafe fn guard(error: *mut *mut bli_error, body: impl FnOnce() -> Result<()>) -> bli_status {
    let (status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => (BLI_OK, None),
        Ok(Err(failure)) => (status_of(failure.kind()), Some(failure.to_string())),
        Err(panic) => {
            let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            (BLI_ERROR_INTERNAL, Some(format!("internal error: {}", text.unwrap_or("no message"))))
        }
    };
    if !error.is_null() {
        let object = message.map(|text| bli_error { message: terminated(&text) });
        unsafe { error.write(object.map_or(std::ptr::null_mut(), |object| Box::into_raw(Box::new(object)))) };
    }
    status
}

/// The same for exports whose only failure is a bad argument.
pub(super) fn guard_quietly(body: impl FnOnce() -> Result<()>) -> bli_status {
    // SAFETY: a null pointer is never written to.
    unsafe { guard(std::ptr::null_mut(), body) }
}

/// The library's version, such as "0.1.0". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn bli_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// One line of UTF-8, ending in NUL, that lives as long as `error`. For NULL it is empty. It names options by their
/// fields, in backquotes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_error_message(error: *const bli_error) -> *const c_char {
    unsafe { error.as_ref() }.map_or(c"".as_ptr(), |error| error.message.as_ptr())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_error_free(error: *mut bli_error) {
    unsafe { free(error) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::{Job, Pool};

    #[test]
    fn a_panic_on_a_worker_becomes_a_status_and_leaves_the_pool_usable() {
        let pool = Pool::new(2).unwrap();
        let work = |item, bad| if item == bad { panic!("injected") } else { Ok(()) };
        let run = |bad| pool.run(&Job::default(), (0..9).map(Ok), |item, _| work(item, bad), Ok);
        let mut error = std::ptr::null_mut();
        unsafe {
            assert_eq!(guard(&mut error, || run(4)), BLI_ERROR_INTERNAL);
            assert!((*error).message.to_string_lossy().contains("injected"));
            bli_error_free(error);
            assert_eq!(guard(&mut error, || run(-1)), BLI_OK);
        }
        assert!(error.is_null());
    }
}
