//! Reading text that only the host can reach.

use std::ffi::{c_char, c_void};
use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::arguments::{create, free, handle, text};
use super::handles::bli_text;
use super::options::{self, bli_file_options};
use super::status::{bli_error, bli_status, guard};
use super::text::text_from;
use crate::error::{Error, Result};
use crate::formats::line_range::{RangeLines, lines_in_range};
use crate::formats::source::{HostFile, TextFile};
use crate::text::{Sentences, Texts};

const BATCH_BYTES: usize = 1 << 20;

/// Copies up to `size` bytes of a file, from `offset` on, to `buffer`. It returns their number, 0 at the end of the file,
/// or -1 if it fails. It runs on the calling thread, and must not throw or `longjmp`.
pub type bli_read =
    Option<unsafe extern "C" fn(user_data: *mut c_void, offset: u64, buffer: *mut u8, size: usize) -> i64>;

/// The callback of the call in progress, with the address of its data.
#[derive(Debug, Default)]
struct Callback(Mutex<(bli_read, usize)>);

struct Cursor {
    callback: Arc<Callback>,
    offset: u64,
}

impl HostFile for Callback {
    fn read_from(self: Arc<Self>, offset: u64) -> Box<dyn Read> {
        Box::new(Cursor { callback: self, offset })
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (read, data) = *self.callback.0.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: lines are read only within a call, which has just set both.
        let count =
            read.map(|read| unsafe { read(data as *mut c_void, self.offset, buffer.as_mut_ptr(), buffer.len()) });
        let count = count.and_then(|count| usize::try_from(count).ok()).filter(|&count| count <= buffer.len());
        let count = count.ok_or_else(|| io::Error::other("the read callback failed"))?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// Reads monolingual text as bli_text_load does, from a file that only you can reach, such as one in a cluster's storage.
pub struct bli_line_reader {
    file: TextFile,
    range: Range<u64>,
    callback: Arc<Callback>,
    /// Made by the first call, which brings a callback.
    lines: Mutex<Option<RangeLines>>,
}

impl bli_line_reader {
    fn next_batch(&self, read: bli_read, user_data: *mut c_void) -> Result<Sentences> {
        let mut lines = self.lines.try_lock().map_err(|_| Error::argument("another call is using this reader"))?;
        *self.callback.0.lock().unwrap_or_else(PoisonError::into_inner) = (read, user_data as usize);
        if lines.is_none() {
            *lines =
                Some(lines_in_range(&self.file.name(), self.callback.clone(), self.range.clone(), &self.file.reading)?);
        }
        let mut batch = Sentences::default();
        for line in lines.iter_mut().flatten() {
            batch.push(&line?)?;
            if batch.bytes().values().len() + batch.count() >= BATCH_BYTES {
                break;
            }
        }
        Ok(batch)
    }
}

/// Makes a reader of the lines that start between byte `start` and byte `end`, so that ranges that cover a file give each
/// line once. A file that is compressed, not in UTF-8 or read with `keep_going` has all its lines in the range from 0.
/// `name` is for messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_line_reader_new(
    name: *const c_char,
    name_length: usize,
    start: u64,
    end: u64,
    options: *const bli_file_options,
    out: *mut *mut bli_line_reader,
    error: *mut *mut bli_error,
) -> bli_status {
    let make = || unsafe {
        let file = TextFile::new(text(name, name_length, "name")?).with(&options::of_file(options)?.reading()?);
        Ok(bli_line_reader { file, range: start..end, callback: Arc::default(), lines: Mutex::default() })
    };
    unsafe { guard(error, || create(out, make)) }
}

/// Gives the next lines, about a megabyte of them, as the side BLI_SOURCE. At the end there are none. One thread may call
/// it at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_line_reader_next(
    reader: *const bli_line_reader,
    read: bli_read,
    user_data: *mut c_void,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    let next = || {
        let reader = unsafe { handle(reader, "reader") }?;
        text_from(&reader.file, vec![reader.next_batch(read, user_data)?], &reader.file.reading.languages)
    };
    unsafe { guard(error, || create(out, next)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_line_reader_free(reader: *mut bli_line_reader) {
    unsafe { free(reader) }
}
