//! From C's pointers to checked Rust values, and back.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use bytemuck::Zeroable;

use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::text::{MAX_TEXT_BYTES, Sentences};

/// Far above any real options struct, so that an uninitialised size is refused before it is read.
const LARGEST_STRUCT: usize = 4096;

fn null(name: &str) -> Error {
    Error::argument(format!("{name} is NULL"))
}

pub unsafe fn handle<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

fn check_array<T>(pointer: *const T, length: usize, name: &str) -> Result<()> {
    if pointer.is_null() {
        Err(null(name))
    } else if !pointer.is_aligned() || length > isize::MAX as usize / size_of::<T>() {
        Err(Error::argument(format!("{name} is misaligned, or its length is impossible")))
    } else {
        Ok(())
    }
}

pub unsafe fn array<'a, T>(pointer: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    check_array(pointer, length, name).map(|()| unsafe { std::slice::from_raw_parts(pointer, length) })
}

/// Zeroes the buffer, which may come uninitialised.
pub unsafe fn buffer<'a, T: Zeroable>(pointer: *mut T, length: usize, name: &str) -> Result<&'a mut [T]> {
    if length == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, length, name)?;
    unsafe {
        pointer.write_bytes(0, length);
        Ok(std::slice::from_raw_parts_mut(pointer, length))
    }
}

pub fn product(count: usize, width: usize) -> Result<usize> {
    count.checked_mul(width).ok_or_else(|| Error::argument(format!("{count} times {width} is too large")))
}

/// The lists that `count + 1` offsets cut from one array.
pub unsafe fn lists<'a, T>(values: *const T, offsets: *const usize, count: usize, name: &str) -> Result<Vec<&'a [T]>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let offsets = unsafe { array(offsets, count.saturating_add(1), &format!("the offsets of {name}")) }?;
    if let Some(place) = offsets.windows(2).position(|ends| ends[0] > ends[1]) {
        return Err(Error::argument(format!("offset {} of {name} is less than the one before", place + 1)));
    }
    let values = unsafe { array(values, offsets[count], name) }?;
    let mut lists = Vec::new();
    lists.try_reserve_exact(count)?;
    lists.extend(offsets.windows(2).map(|ends| &values[ends[0]..ends[1]]));
    Ok(lists)
}

pub fn checked_text(bytes: &[u8]) -> Result<&str> {
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::limit(format!("longer than {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    str::from_utf8(bytes).map_err(|cause| Error::input(format!("invalid UTF-8 at byte {}", cause.valid_up_to())))
}

pub unsafe fn text<'a>(utf8: *const c_char, length: usize, name: &str) -> Result<&'a str> {
    checked_text(unsafe { array(utf8.cast(), length, name) }?).map_err(|error| error.at(name))
}

/// An option's text, which ends in NUL. NULL and empty text are `None`.
pub unsafe fn label(utf8: *const c_char, name: &str) -> Result<Option<String>> {
    let bytes = if utf8.is_null() { &[] } else { unsafe { std::ffi::CStr::from_ptr(utf8) }.to_bytes() };
    Ok(Some(checked_text(bytes).map_err(|error| error.at(name))?.to_string()).filter(|label| !label.is_empty()))
}

pub unsafe fn path<'a>(utf8: *const c_char, length: usize) -> Result<&'a Path> {
    let path = unsafe { text(utf8, length, "path") }?;
    if path.is_empty() { Err(Error::argument("path is empty")) } else { Ok(Path::new(path)) }
}

/// The bytes of a struct that starts with its own size, from a caller whose header may be older or newer than ours.
/// Those that it lacks are zero.
pub unsafe fn sized_bytes<T>(pointer: *const T, own_size: usize, name: &str) -> Result<Vec<u8>> {
    if pointer.is_null() {
        return Ok(vec![0; own_size]);
    }
    let size = unsafe { pointer.cast::<usize>().read_unaligned() };
    if !(size_of::<usize>()..=LARGEST_STRUCT).contains(&size) || !size.is_multiple_of(4) {
        return Err(Error::argument(format!("{name}.struct_size is {size}; set it to the struct's sizeof")));
    }
    let mut bytes = unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), size) }.to_vec();
    if bytes.iter().skip(own_size).any(|&byte| byte != 0) {
        return Err(Error::argument(format!("{name} sets a field that this version of libbli does not have")));
    }
    bytes.resize(own_size, 0);
    Ok(bytes)
}

/// The value that an enumeration's number names.
pub fn choice<T: Choice>(number: u32) -> Result<T> {
    T::from_number(number).ok_or_else(|| Error::argument(format!("{} has the unknown value {number}", T::CHOICES.name)))
}

/// Hands the caller a new handle, or NULL if `make` fails.
pub unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> Result<()> {
    if out.is_null() {
        return Err(null("out"));
    }
    unsafe {
        out.write(std::ptr::null_mut());
        out.write(Box::into_raw(Box::new(make()?)));
    }
    Ok(())
}

/// Writes to an optional output.
pub unsafe fn give<T>(out: *mut T, value: T) {
    if !out.is_null() {
        unsafe { out.write(value) };
    }
}

/// An empty array gets a real address too: Go aborts on the small numbers that Rust uses for one.
pub unsafe fn give_array<T>(out: *mut *const T, values: &[T]) {
    static NOTHING: u64 = 0;
    unsafe { give(out, if values.is_empty() { (&raw const NOTHING).cast() } else { values.as_ptr() }) }
}

pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        let _ = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(handle) })));
    }
}

/// Gives a batch of text.
pub unsafe fn give_texts(count: *mut usize, utf8: *mut *const c_char, offsets: *mut *const usize, texts: &Sentences) {
    unsafe {
        give(count, texts.bytes().len());
        give_array(utf8.cast(), texts.bytes().values());
        give_array(offsets, texts.bytes().offsets());
    }
}

/// Gives one text and its length.
pub unsafe fn give_text(utf8: *mut *const c_char, length: *mut usize, text: &str) {
    unsafe {
        give_array(utf8.cast(), text.as_bytes());
        give(length, text.len());
    }
}

/// For text that is given out with a NUL at its end.
pub fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}
