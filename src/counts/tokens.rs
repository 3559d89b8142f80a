//! One language's text as numbered tokens, the commonest first.

use foldhash::HashMap;

use super::Names;
use crate::error::Result;
use crate::job::{Job, Pool, Stage};
use crate::text::{Ragged, Words, lower_case, spelling, split_at_spaces};

/// Lines in one task.
const CHUNK: usize = 2048;

/// Raw text is split by Unicode's rules and put in lower case, except for the words that `known` has as they are written.
/// Tokenised text is taken as it is.
pub fn tokens_of(line: &str, is_tokenised: bool, known: &Names) -> Vec<String> {
    written(line, is_tokenised).into_iter().map(|word| key(word, is_tokenised || known.id(word).is_some())).collect()
}

fn written(line: &str, is_tokenised: bool) -> Vec<&str> {
    let spans = if is_tokenised { split_at_spaces(line).collect() } else { Words::Raw.spans(line).unwrap_or_default() };
    spans.iter().map(|span| span.of(line)).collect()
}

fn key(written: &str, is_tokenised: bool) -> String {
    if is_tokenised { written.into() } else { lower_case(written) }
}

#[derive(Default)]
pub struct Tokens {
    pub names: Names,
    pub counts: Vec<u64>,
    /// Each token's commonest written form.
    pub spellings: Vec<String>,
    pub sentences: Ragged<u32>,
}

impl Tokens {
    pub fn of(lines: &[&str], is_tokenised: bool, pool: &Pool, job: &Job) -> Result<Self> {
        let (mut forms, mut counts, mut sentences) = (Names::default(), Vec::<u64>::new(), Ragged::default());
        job.begin(Stage::Count, lines.len() as u64)?;
        pool.run(
            job,
            lines.chunks(CHUNK).map(Ok),
            |chunk, _| Ok(Vec::from_iter(chunk.iter().map(|line| written(line, is_tokenised)))),
            |chunk| {
                for words in &chunk {
                    let ids = forms.add_all(words)?;
                    counts.resize(forms.iter().len(), 0);
                    ids.iter().for_each(|&id| counts[id as usize] += 1);
                    sentences.push(&ids)?;
                }
                job.advance(chunk.len() as u64)
            },
        )?;
        let keys: Vec<String> = forms.iter().map(|form| key(form, is_tokenised)).collect();
        let mut totals: HashMap<&str, (u64, (u64, &str))> = HashMap::default();
        for ((key, form), &count) in keys.iter().zip(forms.iter()).zip(&counts) {
            let (total, best) = totals.entry(key).or_default();
            (*total, *best) = (*total + count, (*best).max((count, form)));
        }
        let mut order = Vec::from_iter(totals);
        order.sort_unstable_by_key(|&(key, (total, _))| (std::cmp::Reverse(total), key));
        let mut tokens = Self::default();
        for (key, (total, (_, form))) in order {
            tokens.names.add(key)?;
            tokens.counts.push(total);
            tokens.spellings.push(spelling(form).into());
        }
        let renumbered = tokens.names.add_all(&keys)?;
        sentences.values_mut().iter_mut().for_each(|id| *id = renumbered[*id as usize]);
        Ok(Self { sentences, ..tokens })
    }

    /// The number of tokens that occur at least so often.
    pub fn frequent(&self, least: u64) -> usize {
        self.counts.partition_point(|&count| count >= least)
    }
}
