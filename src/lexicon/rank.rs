//! From counts to entries.

use std::cmp::Reverse;
use std::sync::Arc;

use super::candidates::{self, Candidate, MinedCounts};
use super::{Entry, Features, Filter, Lexicon, LexiconOptions, Ranking, evidence, similarity};
use crate::counts::{Counts, Vocabulary};
use crate::error::{Error, Result};
use crate::job::{Job, Stage, Stop};
use crate::model::Engine;
use crate::storage::Memory;

/// λ of the smoothed ratio: a pair seen a few times cannot score as if it were certain.
const SMOOTHING: f64 = 20.0;

/// Which of a source's ranked targets become entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// The least score of the best target, and of the others.
    pub first: f32,
    pub further: f32,
    pub top: usize,
}

/// Also returns the filter, if one was trained.
pub fn rank(
    vocabularies: &[Vocabulary; 2],
    (counts, mined): (Counts, Option<MinedCounts>),
    options: &LexiconOptions,
    engine: Engine,
    job: &Job,
) -> Result<(Lexicon, Option<Arc<Filter>>)> {
    let (ranking, memory) = (options.filter.as_ref().map_or(options.ranking, |filter| filter.ranking), job.memory());
    if options.filter.as_ref().is_some_and(|filter| filter.joins_routes) && mined.is_none() {
        return Err(Error::argument("the filter was trained on mined and generated pairs together, and needs both"));
    }
    job.begin(Stage::Rank, 0)?;
    let mut candidates = engine.pool().watch(job, move |stop| {
        let mut candidates = candidates::gather(vocabularies, &counts, (ranking, options.is_filtered()), memory, stop)?;
        mined.iter().for_each(|mined| mined.add_to(&mut candidates, vocabularies));
        Ok(candidates)
    })?;
    if candidates.is_empty() {
        return Ok(Default::default());
    }
    if ranking == Ranking::Evidence || options.is_filtered() {
        // A filter that was trained without word vectors must not get any.
        let blind = options.filter.as_ref().is_some_and(|filter| !filter.uses_model());
        similarity::measure(
            &mut candidates,
            ranking,
            if blind { Engine::Threads(engine.pool()) } else { engine },
            job,
        )?;
    }
    let mut cut = match ranking {
        Ranking::Evidence => evidence::score(&mut candidates),
        Ranking::Paper => {
            for Candidate { counts, score, order, .. } in candidates.iter_mut() {
                *order = counts.one_to_one as f64 / (counts.together as f64 + SMOOTHING);
                *score = *order as f32;
            }
            Cut { first: 0.0, further: 0.0, top: 1 }
        }
    };
    let train =
        |seed: &Arc<Lexicon>| Filter::train(&candidates, seed, ranking, options.random_seed, engine, job).map(Arc::new);
    let trained = options.seed.as_ref().map(train).transpose()?;
    if let Some(filter) = trained.as_ref().or(options.filter.as_ref()) {
        cut = filter.score(&mut candidates, cut);
    }
    if let Some(score) = options.min_score {
        (cut.first, cut.further) = (score, score);
    }
    cut.top = options.top.unwrap_or(cut.top);
    candidates.retain(|candidate| candidate.counts.linked >= options.min_count);
    Ok((engine.pool().watch(job, |stop| select(&mut candidates, cut, memory, stop))?, trained))
}

fn select(candidates: &mut [Candidate], cut: Cut, memory: &Memory, stop: &Stop) -> Result<Lexicon> {
    let kept = |targets: &[Candidate]| {
        let least = std::iter::once(cut.first).chain(std::iter::repeat(cut.further));
        targets.iter().zip(least).take_while(|(target, least)| target.score >= *least).take(cut.top).count()
    };
    let (mut entries, mut count) = (Vec::new(), 0);
    for targets in candidates.chunk_by_mut(Candidate::has_same_source) {
        stop.check()?;
        // Sorts are stable, so ties stay in byte order.
        targets.sort_by(|a, b| b.order.total_cmp(&a.order).then(b.counts.one_to_one.cmp(&a.counts.one_to_one)));
        count += kept(targets);
    }
    memory.charge(count * Entry::BYTES, &format!("a lexicon of {count} entries"))?;
    entries.try_reserve_exact(count)?;
    let chosen = candidates.chunk_by(Candidate::has_same_source).flat_map(|targets| &targets[..kept(targets)]);
    entries.extend(chosen.map(
        |&Candidate { words: [source, target], score, counts, frequencies, cosine, spelling, .. }| Entry {
            source: source.commonest_spelling().into(),
            target: target.commonest_spelling().into(),
            score,
            count: counts.linked,
            features: Features {
                frequencies,
                one_to_one: counts.one_to_one,
                together: counts.together,
                cosine: Some(cosine).filter(|&cosine| cosine != 0.0),
                spelling: Some(spelling),
            },
            examples: Vec::new(),
        },
    ));
    entries.sort_by_cached_key(|entry| Reverse(entry.features.frequencies[0]));
    Ok(Lexicon { entries, ..Lexicon::default() })
}
