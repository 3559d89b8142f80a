//! The words of a monolingual corpus.

use foldhash::HashMap;

use super::Vocabulary;
use crate::error::Result;
use crate::job::{Job, Pool};
use crate::text::{Texts, lexical_words, row_chunks};

/// Counts the [`lexical_words`] of every row. The words' ids differ from run to run.
pub fn count_words(rows: &dyn Texts, pool: &Pool, job: &Job) -> Result<Vocabulary> {
    let mut vocabulary = Vocabulary::new(job.memory());
    pool.run(
        job,
        row_chunks(rows),
        |chunk, stop| {
            let mut counts: HashMap<&str, u64> = HashMap::default();
            for text in chunk.map(|row| rows.get(row)) {
                stop.check()?;
                lexical_words(text).iter().for_each(|word| *counts.entry(word.of(text)).or_default() += 1);
            }
            Ok(counts)
        },
        |counts| {
            for (written, count) in counts {
                vocabulary.add_times(written, count)?;
            }
            job.advance(0)
        },
    )?;
    Ok(vocabulary)
}
