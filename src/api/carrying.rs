//! Aligning raw texts, each with something of the caller's that comes back beside its alignment.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::align::{Aligner, Alignment};
use crate::error::Result;
use crate::job::Job;
use crate::text::{Sentence, Words, texts};

/// What stands in for a pair that needs no links. It is next to no work, but long enough to keep the batches bounded.
fn idle_pair() -> [String; 2] {
    [" ".repeat(32), String::new()]
}

/// Hands `consume` what each item carries, its texts and its alignment, in order. An item without texts keeps its place.
pub fn align_carrying<T>(
    aligner: &Aligner,
    items: impl Iterator<Item = Result<(T, Option<[String; 2]>)>>,
    total: usize,
    job: &Job,
    mut consume: impl FnMut(T, [&str; 2], Result<Alignment>) -> Result<()>,
) -> Result<()> {
    let waiting = RefCell::new(VecDeque::new());
    let pairs = items.map(|item| {
        let (carried, texts) = item?;
        waiting.borrow_mut().push_back(carried);
        Ok(texts.unwrap_or_else(idle_pair).map(|text| Sentence::new(text, Words::Raw)))
    });
    aligner.align(pairs, total, job, |pair, alignment| {
        let carried = waiting.borrow_mut().pop_front().expect("each pair waits for its alignment");
        consume(carried, texts(&pair), alignment)
    })?;
    Ok(())
}
