//! How alike two words are, out of context.

use rayon::prelude::*;

use super::Ranking;
use super::candidates::Candidate;
use crate::counts::{Names, Word};
use crate::device::cpu;
use crate::error::Result;
use crate::job::{Job, Stage};
use crate::model::{Engine, Model, Readout};

pub fn measure(candidates: &mut [Candidate], ranking: Ranking, engine: Engine, job: &Job) -> Result<()> {
    if let Engine::Model(model) = engine {
        compare_vectors(candidates, ranking, model, job)?;
    }
    engine.pool().watch(job, |stop| {
        candidates.par_iter_mut().try_for_each(|candidate| {
            candidate.spelling =
                strsim::normalized_levenshtein(candidate.words[0].folded(), candidate.words[1].folded()) as f32;
            stop.check()
        })
    })
}

/// Encodes each distinct word once, alone.
fn compare_vectors<'a>(candidates: &mut [Candidate<'a>], ranking: Ranking, model: &Model, job: &Job) -> Result<()> {
    // A sentence encoder is trained to bring translations together in its own output, and on text as it is written.
    let (readout, text_of): (_, fn(Word<'a>) -> &'a str) = match ranking {
        Ranking::Evidence => (Readout::Sentence, Word::commonest_spelling),
        Ranking::Paper => (Readout::MeanState, Word::folded),
    };
    let target_list = usize::from(model.frame(readout, 0)? != model.frame(readout, 1)?);
    let (pool, mut lists) = (model.device().pool(), [job.memory(); 2].map(Names::new));
    pool.watch(job, |stop| {
        candidates.iter().try_for_each(|Candidate { words: [source, target], .. }| {
            lists[0].add(text_of(*source)).and(lists[target_list].add(text_of(*target))).and(stop.check())
        })
    })?;
    job.begin(Stage::Rank, lists.iter().map(|list| list.iter().len() as u64).sum())?;
    let encoded =
        [model.encode_all(lists[0].all(), 0, readout, job)?, model.encode_all(lists[1].all(), 1, readout, job)?];
    let vector_of = |list: usize, word| {
        let row = lists[list].id(text_of(word)).unwrap_or_default() as usize;
        (encoded[list].vectors.row(row), encoded[list].lengths[row])
    };
    pool.watch(job, |stop| {
        candidates.par_iter_mut().try_for_each(|candidate| {
            let (source, target) = (vector_of(0, candidate.words[0]), vector_of(target_list, candidate.words[1]));
            candidate.cosine = cpu::score(model.device().isa, source.0, target.0);
            candidate.dot = candidate.cosine * source.1 * target.1;
            stop.check()
        })
    })
}
