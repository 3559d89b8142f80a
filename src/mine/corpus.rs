//! A corpus as the search sees it: its sentences, each once.

use std::borrow::Cow;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::MineOptions;
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::model::{Model, Readout, SentenceVectors, WordStates};
use crate::storage::Array;
use crate::text::{Texts, spelling};

/// The row of a line that is blank or left out.
const BLANK: u32 = u32::MAX;

/// What repeated sentences share. That of a blank one is empty.
pub fn sentence_key(text: &str) -> Cow<'_, str> {
    match spelling(text.trim()) {
        Cow::Owned(changed) => changed.trim().to_owned().into(),
        plain => plain,
    }
}

pub(super) fn key_hash(text: &str) -> u128 {
    xxh3_128(sentence_key(text).as_bytes())
}

/// Copies of a line would fill each other's neighbour lists, and push every ratio towards one.
pub struct Distinct<'a> {
    all: &'a dyn Texts,
    /// The first line of each row.
    lines: Array<u32>,
    rows: Array<u32>,
}

impl<'a> Distinct<'a> {
    pub fn of(all: &'a dyn Texts, pool: &Pool, job: &Job) -> Result<Self> {
        if all.count() >= BLANK as usize {
            return Err(Error::limit("more than 4 billion sentences on a side"));
        }
        let memory = job.memory();
        pool.watch(job, |stop| {
            // 96 bits of hash over the line's number. Sorting, unlike a hash table, is as good in a file.
            let (mut hashed, mut rows) =
                (Array::filled(0, all.count(), memory)?, Array::filled(BLANK, all.count(), memory)?);
            hashed.par_iter_mut().enumerate().try_for_each(|(line, hashed)| {
                *hashed = key_hash(all.get(line)) << 32 | line as u128;
                stop.check()
            })?;
            hashed.par_sort_unstable();
            let blank = key_hash("") << 32 >> 32;
            for same in hashed.chunk_by(|a, b| a >> 32 == b >> 32).filter(|same| same[0] >> 32 != blank) {
                same.iter().for_each(|&copy| rows[copy as u32 as usize] = same[0] as u32);
            }
            let mut lines = Array::new(memory);
            for line in 0..rows.len() {
                match rows[line] {
                    BLANK => {}
                    first if (first as usize) < line => rows[line] = rows[first as usize],
                    first => {
                        rows[line] = lines.len() as u32;
                        lines.push(first)?;
                    }
                }
            }
            Ok(Self { all, lines, rows })
        })
    }

    pub fn of_both(lines: [&'a dyn Texts; 2], pool: &Pool, job: &Job) -> Result<[Self; 2]> {
        Ok([Self::of(lines[0], pool, job)?, Self::of(lines[1], pool, job)?])
    }

    /// The numbers of blank lines, and of those that repeat an earlier one, before any rows are left out.
    pub fn blank_and_repeated(&self) -> [usize; 2] {
        let blank = self.rows.iter().filter(|&&row| row == BLANK).count();
        [blank, self.rows.len() - blank - self.lines.len()]
    }

    /// Leaves out the rows that do not stay, and numbers the others anew.
    pub fn retain(&mut self, stays: &[bool]) -> Result<()> {
        let (mut renumbered, mut kept) = (Array::filled(BLANK, stays.len(), self.lines.memory())?, 0);
        for row in (0..stays.len()).filter(|&row| stays[row]) {
            renumbered[row] = kept as u32;
            self.lines[kept] = self.lines[row];
            kept += 1;
        }
        self.lines.truncate(kept);
        self.rows.iter_mut().filter(|row| **row != BLANK).for_each(|row| *row = renumbered[*row as usize]);
        Ok(())
    }

    pub fn first_line(&self, row: usize) -> usize {
        self.lines[row] as usize
    }

    /// `None` for a blank line.
    pub fn row_of(&self, line: usize) -> Option<usize> {
        Some(self.rows[line]).filter(|&row| row != BLANK).map(|row| row as usize)
    }

    /// Takes its rows' vectors from blocks that have one for every line.
    pub fn choose(
        &self,
        blocks: impl Iterator<Item = Result<Vec<f32>>>,
        width: usize,
        pool: &Pool,
        job: &Job,
    ) -> Result<SentenceVectors> {
        let (mut vectors, mut lines) = (SentenceVectors::new(self.count(), width, job.memory())?, 0..);
        let is_first = |line: u32| self.row_of(line as usize).is_some_and(|row| self.lines[row] == line);
        for block in blocks {
            let block = block?;
            let rows = block.chunks_exact(width).zip(&mut lines).filter(|&(_, line)| is_first(line));
            vectors.extend(&Vec::from_iter(rows.map(|(row, _)| row)).concat(), pool).and(job.advance(0))?;
        }
        Ok(vectors)
    }
}

impl Texts for Distinct<'_> {
    fn count(&self) -> usize {
        self.lines.len()
    }

    fn get(&self, row: usize) -> &str {
        self.all.get(self.lines[row] as usize)
    }
}

/// Both sides' vectors, and the number of rows that the model's limit cut.
pub struct EmbeddedSides {
    pub vectors: [SentenceVectors; 2],
    pub cut_lines: usize,
}

/// The same pass hands on the states of any words that are asked for.
pub fn embed(
    model: &Model,
    [source, target]: &[Distinct; 2],
    [source_states, target_states]: [Option<WordStates>; 2],
    options: &MineOptions,
    job: &Job,
) -> Result<EmbeddedSides> {
    // An index that will be refused is refused now, and not hours later.
    if let Some(index) = &options.index {
        model.charge(model.layers(), job)?;
        index.open([source.count(), target.count()], model.dimension(), job.memory())?;
    }
    job.begin(Stage::Embed, (source.count() + target.count()) as u64)?;
    let source = model.encode_with_states(source, 0, Some(Readout::Sentence), source_states, job)?;
    let target = model.encode_with_states(target, 1, Some(Readout::Sentence), target_states, job)?;
    Ok(EmbeddedSides { vectors: [source.vectors, target.vectors], cut_lines: source.cut + target.cut })
}
