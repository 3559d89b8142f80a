//! Skip-gram with subwords, as in fastText (Bojanowski et al. 2017).

use foldhash::HashMap;

use super::WordVectors;
use super::training::{Noise, Outputs, Schedule, TrainOptions, finite, keep_shares};
use crate::counts::Tokens;
use crate::device::cpu::skipgram::Table;
use crate::error::Result;
use crate::job::{Job, Pool};
use crate::random::Random;
use crate::text::Ragged;

const BUCKETS: u32 = 2_000_000;
/// Of a longer token, only the start has subwords.
const MOST_LETTERS: usize = 100;

/// Each word's own row, and those of its 3- to 6-letter pieces. Only buckets that are used get a row.
fn input_rows<'a>(words: impl ExactSizeIterator<Item = &'a str>) -> Result<(Ragged<u32>, usize)> {
    let (count, mut rows, mut buckets) = (words.len(), Ragged::default(), HashMap::<u32, u32>::default());
    for (id, word) in (0..).zip(words) {
        let marked = format!("<{word}>");
        let borders: Vec<usize> =
            marked.char_indices().map(|(start, _)| start).chain([marked.len()]).take(MOST_LETTERS).collect();
        let pieces =
            (3..=6).flat_map(|length| borders.windows(length + 1)).map(|ends| &marked[ends[0]..ends[ends.len() - 1]]);
        let row = |piece: &str| {
            let hash =
                piece.bytes().fold(2_166_136_261u32, |hash, byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619));
            let next = (count + buckets.len()) as u32;
            *buckets.entry(hash % BUCKETS).or_insert(next)
        };
        rows.push(&Vec::from_iter([id].into_iter().chain(pieces.map(row))))?;
    }
    Ok((rows, count + buckets.len()))
}

pub fn train(text: &Tokens, options: &TrainOptions, pool: &Pool, job: &Job) -> Result<WordVectors> {
    let (words, tokens) = (options.vocabulary_of(text)?, text.sentences.values().len());
    let (width, counts, mut random) =
        (options.dimension_for(tokens), &text.counts[..words], Random(options.random_seed));
    let (rows, row_count) = input_rows(text.names.iter().take(words))?;
    let (mut inputs, keep) =
        (Table::new(row_count, width, 1.0 / width as f32, &mut random)?, keep_shares(counts, 1e-4));
    let noise = Noise::new(counts.iter().copied(), 0.5);
    let outputs = Outputs {
        table: Table::new(words, width, 0.0, &mut random)?,
        noise,
        negatives: options.negatives.unwrap_or(5),
    };
    // A small corpus needs more passes.
    let epochs = options.epochs.unwrap_or((40_000_000 / tokens).clamp(5, 50));
    let schedule =
        Schedule { sentences: text.sentences.len(), epochs, first_rate: 0.05, random_seed: options.random_seed };
    schedule.run(pool, job, |sentence, learner| {
        let kept = learner.subsample(text.sentences.get(sentence), &keep);
        for (centre, &(_, word)) in kept.iter().enumerate() {
            let context = learner.around(&kept, centre, options.window.unwrap_or(5));
            learner.teach((&inputs, rows.get(word as usize)), &outputs, context, 1.0);
        }
    })?;
    let values = finite(rows.iter().flat_map(|rows| inputs.mean(rows)).collect())?;
    Ok(WordVectors { words: text.names.iter().take(words).map(String::from).collect(), values, width })
}
