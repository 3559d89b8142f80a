//! Batches of text, and the status of each item.

use std::ffi::c_char;

use super::arguments::{buffer, checked_text, choice, lists};
use crate::api::options::WordSplit;
use crate::error::{Error, ErrorKind, Result};
use crate::text::{Pair, Sentence, Words};

/// The outcome for one item of a batch.
pub type bli_item_status = u8;
pub const BLI_ITEM_OK: bli_item_status = 0;
/// Done, but the text, or one side of the pair, is blank.
pub const BLI_ITEM_EMPTY: bli_item_status = 1;
/// Done, but the text was truncated at the model's limit on length.
pub const BLI_ITEM_CUT: bli_item_status = 2;
/// Not done: invalid UTF-8, or spans that do not fit the text.
pub const BLI_ITEM_INVALID: bli_item_status = 3;
/// Not done: more than 16 MiB, or in alignment more than 4,096 words or subwords on a side.
pub const BLI_ITEM_TOO_LONG: bli_item_status = 4;

/// Where a batch's items get their statuses. Without the caller's array, the first bad item fails the call.
#[derive(Default)]
pub(super) struct ItemStatuses<'a>(Option<&'a mut [bli_item_status]>);

impl ItemStatuses<'_> {
    pub unsafe fn new(pointer: *mut bli_item_status, count: usize) -> Result<Self> {
        (!pointer.is_null()).then(|| unsafe { buffer(pointer, count, "statuses") }).transpose().map(Self)
    }

    pub fn are_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Keeps the gravest status that an item gets.
    pub fn mark(&mut self, item: usize, status: bli_item_status) {
        self.0.iter_mut().for_each(|statuses| statuses[item] = statuses[item].max(status));
    }

    pub fn fail(&mut self, item: usize, error: Error, name: &str) -> Result<()> {
        let status = match error.kind() {
            ErrorKind::Input if self.0.is_some() => BLI_ITEM_INVALID,
            ErrorKind::Limit if self.0.is_some() => BLI_ITEM_TOO_LONG,
            _ => return Err(error.at(format_args!("{name} {item}"))),
        };
        self.mark(item, status);
        Ok(())
    }

    pub fn has_failed(&self, item: usize) -> bool {
        self.0.as_ref().is_some_and(|statuses| statuses[item] >= BLI_ITEM_INVALID)
    }

    /// A batch of text, in which a bad item is empty.
    pub unsafe fn texts<'t>(
        &mut self,
        utf8: *const c_char,
        offsets: *const usize,
        count: usize,
        name: &str,
    ) -> Result<Vec<&'t str>> {
        let check = |(item, bytes)| {
            let text = checked_text(bytes).or_else(|error| self.fail(item, error, name).map(|()| ""))?;
            self.mark(item, if text.trim().is_empty() { BLI_ITEM_EMPTY } else { BLI_ITEM_OK });
            Ok(text)
        };
        unsafe { lists(utf8.cast::<u8>(), offsets, count, name) }?.into_iter().enumerate().map(check).collect()
    }
}

/// A batch of text that must be valid throughout.
pub(super) unsafe fn texts<'a>(
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    name: &str,
) -> Result<Vec<&'a str>> {
    unsafe { ItemStatuses::default().texts(utf8, offsets, count, name) }
}

pub(super) fn pairs<'a>(
    [source, target]: [Vec<&'a str>; 2],
    words: u32,
) -> Result<impl ExactSizeIterator<Item = Pair<'a>>> {
    let is_raw = choice::<WordSplit>(words)? == WordSplit::Raw;
    let sentence = move |text| Sentence::new(text, if is_raw { Words::Raw } else { Words::Spaces });
    Ok(source.into_iter().zip(target).map(move |(source, target)| [sentence(source), sentence(target)]))
}
