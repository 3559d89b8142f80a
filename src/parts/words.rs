//! The words of blocks of sentences, and their states in context.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::origin::{MODEL, Origin};
use super::part::Part;
use crate::counts::{self, Vocabulary};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::lexicon::{CorpusWords, LexiconOptions, add_states};
use crate::mine::Languages;
use crate::model::{Engine, Model};
use crate::storage::Key;
use crate::text::Texts;

pub const WORDS: &str = "part-with-words";
pub const STATES: &str = "part-with-states";
const SUMS: &str = "sums";

#[derive(Default, Serialize, Deserialize)]
struct Counted {
    /// For each side, every spelling with its count, in byte order.
    spellings: [Vec<(String, u64)>; 2],
    rows: [usize; 2],
}

#[derive(Default, Serialize, Deserialize)]
struct Summed {
    /// Stands for the words that were chosen, which `words` number.
    vocabulary: u128,
    width: usize,
    /// The side and the word of each row of the sums.
    words: Vec<(u8, u32)>,
    rows: [usize; 2],
}

fn sorted_spellings(vocabulary: &Vocabulary) -> Vec<(String, u64)> {
    let mut spellings = Vec::from_iter(vocabulary.spellings().map(|(spelled, _, count)| (spelled.into(), count)));
    spellings.sort_unstable();
    spellings
}

/// The words of all these parts, and their rows.
fn read_words(parts: &[&Part], job: &Job) -> Result<([Vocabulary; 2], [usize; 2])> {
    let (mut vocabularies, mut rows) = ([job.memory(); 2].map(Vocabulary::new), [0; 2]);
    for part in parts {
        let counted: Counted = part.summary(WORDS)?;
        for (side, spellings) in counted.spellings.iter().enumerate() {
            for (spelled, count) in spellings {
                vocabularies[side].add_spelling(spelled, *count)?;
            }
            rows[side] += counted.rows[side];
            job.advance(0)?;
        }
    }
    Ok((vocabularies, rows))
}

fn origin_of(rows: &dyn Texts, side: usize) -> Origin {
    Origin::of_rows(rows.iter(), Key(side as u128))
}

pub fn count_words(rows: &dyn Texts, side: usize, pool: &Pool, job: &Job) -> Result<Part> {
    job.begin(Stage::Count, 0)?;
    let mut counted = Counted::default();
    counted.spellings[side] = sorted_spellings(&counts::count_words(rows, pool, job)?);
    counted.rows[side] = rows.count();
    Part::new(WORDS, &counted, &origin_of(rows, side))
}

pub fn merge_words(parts: &[&Part], job: &Job) -> Result<Part> {
    let (vocabularies, rows) = read_words(parts, job)?;
    Part::new(
        WORDS,
        &Counted { spellings: vocabularies.each_ref().map(sorted_spellings), rows },
        &Part::common_origin(parts)?,
    )
}

/// Whether each of a side's sentences stays. `words` are those of all distinct sentences of both sides.
pub fn screen(words: &Part, sentences: &dyn Texts, side: usize, in_both: &[bool], job: &Job) -> Result<Vec<bool>> {
    let (vocabularies, _) = read_words(&[words], job)?;
    let languages = Languages::new(&vocabularies);
    let stays = |(sentence, &is_in_both)| job.advance(0).map(|()| languages.keeps(sentence, side, is_in_both));
    sentences.iter().zip(in_both).map(stays).collect()
}

/// The words that take part in retrieval, still without states.
struct Chosen {
    words: [CorpusWords; 2],
    key: Key,
    rows: [usize; 2],
}

impl Chosen {
    fn of(words: &Part, most: usize, model: &Model, job: &Job) -> Result<Self> {
        let (all, rows) = read_words(&[words], job)?;
        let words = CorpusWords::of_both(&all, most, model, job.memory())?;
        Ok(Self { key: Key::default().and(&words[0].vocabulary).and(&words[1].vocabulary), words, rows })
    }
}

/// The states of the words in some rows of a side. `words` are those of all rows of both sides.
pub fn states(
    model: &Model,
    words: &Part,
    rows: &dyn Texts,
    side: usize,
    options: &LexiconOptions,
    job: &Job,
) -> Result<Part> {
    let Chosen { mut words, key, .. } = Chosen::of(words, options.retrieved_words().unwrap_or(0), model, job)?;
    let words = &mut words[side];
    let sample = words.sample(rows, model.device().pool(), job)?;
    job.begin(Stage::Embed, rows.count() as u64)?;
    words.encode_sample(model, rows, side, &sample, job)?;
    let mut summed = Summed { vocabulary: key.0, width: words.width(), ..Summed::default() };
    summed.rows[side] = rows.count();
    let seen = words.vocabulary.words().filter_map(|word| Some(((side as u8, word.id), words.sum_of(word.id)?)));
    states_part(summed, seen, &origin_of(rows, side).with(MODEL, model.fingerprint(job)?))
}

fn states_part<'a>(
    mut summed: Summed,
    rows: impl Iterator<Item = ((u8, u32), &'a [i16])>,
    origin: &Origin,
) -> Result<Part> {
    let mut sums = Vec::new();
    for (word, row) in rows {
        summed.words.push(word);
        sums.try_reserve(row.len())?;
        sums.extend_from_slice(row);
    }
    let mut part = Part::new(STATES, &summed, origin)?;
    part.0.put(SUMS, &sums);
    Ok(part)
}

fn read_states(part: &Part) -> Result<(Summed, Vec<i16>)> {
    let summed: Summed = part.summary(STATES)?;
    let sums = part.0.get_exactly(SUMS, summed.words.len() * summed.width)?;
    Ok((summed, sums))
}

pub fn merge_states(parts: &[&Part], job: &Job) -> Result<Part> {
    let first: Summed = parts[0].summary(STATES)?;
    let mut all = Summed { vocabulary: first.vocabulary, width: first.width, ..Summed::default() };
    let mut totals: BTreeMap<(u8, u32), Vec<i16>> = BTreeMap::new();
    for part in parts {
        let (summed, sums) = read_states(part)?;
        if (summed.vocabulary, summed.width) != (all.vocabulary, all.width) {
            return Err(Error::argument("states of different words, models or options cannot be merged"));
        }
        for (&word, row) in summed.words.iter().zip(sums.chunks_exact(all.width)) {
            add_states(totals.entry(word).or_insert_with(|| vec![0; all.width]), row);
        }
        all.rows = [0, 1].map(|side| all.rows[side] + summed.rows[side]);
        job.advance(0)?;
    }
    states_part(all, totals.iter().map(|(&word, row)| (word, &row[..])), &Part::common_origin(parts)?)
}

/// The merged words, and the merged states, of all rows of both sides.
#[derive(Clone, Copy)]
pub struct CorpusParts<'a> {
    pub words: &'a Part,
    pub states: &'a Part,
}

impl CorpusParts<'_> {
    /// `None` if these options retrieve nothing.
    pub(super) fn read(self, engine: Engine, options: &LexiconOptions, job: &Job) -> Result<Option<[CorpusWords; 2]>> {
        let Some(most) = options.retrieved_words() else { return Ok(None) };
        let Chosen { mut words, key, rows } = Chosen::of(self.words, most, engine.model()?, job)?;
        let (summed, sums) = read_states(self.states)?;
        let origin = self.states.origin()?;
        origin.require(MODEL, engine.model()?.fingerprint(job)?.0)?;
        let has_same_rows = summed.rows == rows && origin.rows == self.words.origin()?.rows;
        if (summed.vocabulary, summed.width) != (key.0, words[0].width()) || !has_same_rows {
            return Err(Error::argument(
                "a lexicon needs the states of every block, each once, for these words, this model and these options",
            ));
        }
        for (&(side, word), row) in summed.words.iter().zip(sums.chunks_exact(summed.width)) {
            words[usize::from(side)].add(word, row);
        }
        Ok(Some(words))
    }
}
