//! Nearest words by cosine and by CSLS (Conneau et al. 2018), on the shared neighbour search.

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::WordVectors;
use crate::choice::choice;
use crate::device::{Device, MAX_NEIGHBOURS, Neighbours, Vectors};
use crate::error::{Error, Result};
use crate::job::{Job, Pool};
use crate::lexicon::{Entry, Features, Lexicon, LexiconOptions};
use crate::mlp::sigmoid;
use crate::text::{is_lexical, likeness};

/// The neighbours whose mean cosine tells how much of a hub a word is.
pub const NEIGHBOURHOOD: usize = 10;
/// In CSLS, for each factor of e by which a translation's rank lies behind its source's.
const RARITY_COST: f32 = 0.1;
/// In CSLS, for the likeness of two spellings beyond what unrelated words have.
const SPELLING_GAIN: f32 = 0.4;
const CHANCE_LIKENESS: f32 = 0.3;
const ROWS_PER_TASK: usize = 512;

choice! {
    /// How a word's translations are ranked by word vectors.
    pub enum Retrieval as "vector_retrieval" {
        /// The cosine, less what makes either word near to many.
        Csls = 0,
        /// CSLS, less a cost for a translation that is much rarer than its source, as misspellings are, and plus a gain
        /// for one that is spelled like it.
        Frequency = 1,
        /// The cosine.
        Nearest = 2 or "nn",
    }
}

/// Of row-major vectors that are at most of unit length.
pub fn nearest(device: &Device, sides: [&[f32]; 2], width: usize, k: usize, job: &Job) -> Result<[Neighbours; 2]> {
    let halves = sides.map(|values| rounded(values, width, device.pool(), |_, row, out| out.copy_from_slice(row), 0));
    let [source, target] = halves.each_ref().map(|values| Vectors { values, width });
    device.neighbours([&source, &target], k, job)
}

/// What `change` makes of each row, given with its number and room for so many `further` values, in f16.
fn rounded(
    values: &[f32],
    width: usize,
    pool: &Pool,
    change: impl Fn(usize, &[f32], &mut [f32]) + Sync,
    further: usize,
) -> Vec<f16> {
    let mut halves = vec![f16::ZERO; values.len() / width * (width + further)];
    let rows = values.par_chunks_exact(width).zip(halves.par_chunks_exact_mut(width + further)).enumerate();
    pool.install(|| {
        rows.with_min_len(ROWS_PER_TASK).for_each_with(vec![0.0; width + further], |changed, (number, (row, out))| {
            change(number, row, changed);
            out.convert_from_f32_slice(changed);
        });
    });
    halves
}

/// Two more values a row make one dot product give CSLS / 4 plus a constant, and keep rows within unit length.
pub fn with_hubness(sides: [&[f32]; 2], width: usize, hubness: &[Vec<f32>; 2], pool: &Pool) -> [Vec<f16>; 2] {
    [0, 1].map(|side| {
        let usual = hubness[side].iter().sum::<f32>() / hubness[side].len() as f32;
        let extend = |number: usize, row: &[f32], out: &mut [f32]| {
            out.iter_mut().zip(row).for_each(|(out, value)| *out = value * std::f32::consts::FRAC_1_SQRT_2);
            out[width + side] = ((usual - hubness[side][number]) / 2.0).clamp(-0.5, 0.5);
            out[width + 1 - side] = 0.5;
        };
        rounded(sides[side], width, pool, extend, 2)
    })
}

fn squeezed(csls: f32) -> f32 {
    sigmoid(5.0 * csls - 1.5)
}

/// What two words' ranks by frequency and their spellings add to their CSLS.
fn prior([source_rank, target_rank]: [usize; 2], [source, target]: [&str; 2]) -> f32 {
    // The offset keeps the order among the very commonest words from counting for much.
    let rarity = ((target_rank + 10) as f32 / (source_rank + 10) as f32).ln().max(0.0);
    SPELLING_GAIN * (likeness(source, target) - CHANCE_LIKENESS).max(0.0) - RARITY_COST * rarity
}

/// Each source word's best translation, or its `top` best. Punctuation and numbers are left out. The score is the cosine
/// (at least zero), or CSLS squeezed into 0 to 1.
pub fn lexicon(
    device: &Device,
    vectors: [WordVectors; 2],
    retrieval: Retrieval,
    options: &LexiconOptions,
    job: &Job,
) -> Result<Lexicon> {
    let ([source, target], top) = (vectors.map(WordVectors::with_unit_rows), options.top.unwrap_or(1));
    let (sides, width, k) = ([&source.values[..], &target.values], source.width, MAX_NEIGHBOURS.min(top + 15));
    if width != target.width {
        return Err(Error::input(format!("source vectors have {width} values, target vectors {}", target.width)));
    } else if top > MAX_NEIGHBOURS {
        return Err(Error::argument(format!("word vectors give at most {MAX_NEIGHBOURS} translations of a word")));
    }
    let hubness = nearest(device, sides, width, NEIGHBOURHOOD, job)?.map(|side| side.means().collect());
    let [found, _] = match retrieval {
        Retrieval::Nearest => nearest(device, sides, width, k, job)?,
        _ => {
            let rows = with_hubness(sides, width, &hubness, device.pool());
            let [source, target] = rows.each_ref().map(|values| Vectors { values, width: width + 2 });
            device.neighbours([&source, &target], k, job)?
        }
    };
    let mut lexicon = Lexicon::default();
    for (i, neighbours) in found.rows().enumerate().filter(|&(i, _)| is_lexical(&source.words[i])) {
        let entry = |j: usize| {
            let cosine: f32 = source.row(i).iter().zip(target.row(j)).map(|(a, b)| a * b).sum();
            let csls = 2.0 * cosine - hubness[0][i] - hubness[1][j];
            let score = match retrieval {
                Retrieval::Nearest => cosine.clamp(0.0, 1.0),
                Retrieval::Csls => squeezed(csls),
                Retrieval::Frequency => squeezed(csls + prior([i, j], [&source.words[i], &target.words[j]])),
            };
            let features = Features { cosine: Some(cosine), ..Features::default() };
            Entry {
                source: source.words[i].clone(),
                target: target.words[j].clone(),
                score,
                features,
                ..Entry::default()
            }
        };
        let words =
            neighbours.iter().map(|neighbour| neighbour.index as usize).filter(|&j| is_lexical(&target.words[j]));
        let mut entries =
            Vec::from_iter(words.map(entry).filter(|entry| entry.score >= options.min_score.unwrap_or(0.0)));
        entries.sort_by(|a, b| b.score.total_cmp(&a.score));
        lexicon.entries.extend(entries.into_iter().take(top));
    }
    Ok(lexicon)
}
