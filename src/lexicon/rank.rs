//! From counts to entries.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::candidates::{Candidate, Gatherer, MinedCounts};
use super::retrieval::{Distrust, Retrieval, retrievable};
use super::score::Scoring;
use super::similarity::{self, AloneVectors};
use super::words::Words;
use super::{CorpusWords, Entry, Features, Filter, Lexicon, LexiconOptions, Ranking, link_odds, pieces, score};
use crate::counts::{Counts, Vocabulary};
use crate::error::{Error, Result};
use crate::job::{Job, Stage, Stop};
use crate::model::{Engine, Model};
use crate::storage::{Array, Memory};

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

/// What a lexicon is drawn from.
pub struct Evidence<'a> {
    /// Of the bitext.
    pub vocabularies: &'a [Vocabulary; 2],
    pub counts: Counts,
    pub mined: Option<MinedCounts>,
    /// For retrieval.
    pub corpora: Option<&'a [CorpusWords; 2]>,
}

pub struct Ranked {
    pub lexicon: Lexicon,
    /// If one was trained.
    pub filter: Option<Arc<Filter>>,
    pub(super) words: [Words; 2],
}

pub fn rank(
    Evidence { vocabularies, counts, mined, corpora }: Evidence,
    options: &LexiconOptions,
    engine: Engine,
    job: &Job,
) -> Result<Ranked> {
    let (ranking, pool, memory) = (options.ranking(), engine.pool(), job.memory());
    if options.filter.as_ref().is_some_and(|filter| filter.joins_routes()) && mined.is_none() {
        return Err(Error::argument("the filter was trained on mined and generated pairs together, and needs both"));
    }
    job.begin(Stage::Rank, 0)?;
    let (words, counts) = pool.watch(job, |stop| {
        let (mut words, mut counts) = Words::of_both(vocabularies, counts, corpora, ranking, pool, memory)?;
        if ranking == Ranking::Evidence {
            counts = pieces::settle(&mut words, counts, pool, memory, stop)?;
        }
        Ok((words, counts))
    })?;
    let gatherer = Gatherer::new(&words, counts, ranking, memory)?;
    let with_copies = ranking == Ranking::Paper && options.is_filtered();
    let mut candidates = pool.watch(job, |stop| gatherer.linked(with_copies, memory, stop))?;
    mined.iter().for_each(|mined| mined.add_to(&mut candidates, vocabularies));

    let model = engine.model().ok().filter(|_| options.takes_vectors());
    let mut distrust = None;
    if ranking != Ranking::Paper || options.is_filtered() {
        let vectors = match model {
            Some(model) => Some(encode_words(&candidates, &words, corpora, ranking, model, job)?),
            None => None,
        };
        similarity::measure(&mut candidates, vectors.as_ref(), pool, job)?;
        link_odds::estimate(&mut candidates);
        if let (Some(corpora), Some(vectors)) = (corpora, &vectors) {
            distrust = retrieve(&mut candidates, &gatherer, &words, corpora, vectors, job)?;
        }
    }
    let scoring = Scoring { words: &words, has_vectors: model.is_some() };
    let filter = match options.seed.as_ref().filter(|_| !candidates.is_empty()) {
        Some(seed) => Some(Arc::new(Filter::train(&candidates, seed, &scoring, options, engine, job)?)),
        None => None,
    };
    let entries = pool.watch(job, |stop| {
        let cut = score_all(&mut candidates, filter.as_ref().or(options.filter.as_ref()), &scoring, options);
        candidates.retain(|candidate| candidate.counts.linked >= options.min_count);
        select(&mut candidates, cut, &scoring, ranking, memory, stop)
    })?;
    drop((candidates, gatherer));
    Ok(Ranked { lexicon: Lexicon { entries, distrust, ..Lexicon::default() }, filter, words })
}

/// The words of the candidates, and those that retrieval needs.
fn encode_words<'m>(
    candidates: &[Candidate],
    words: &[Words; 2],
    corpora: Option<&[CorpusWords; 2]>,
    ranking: Ranking,
    model: &'m Model,
    job: &Job,
) -> Result<AloneVectors<'m>> {
    let mut for_retrieval = Vec::new();
    for (words, corpus) in words.iter().zip(corpora.into_iter().flatten()) {
        for_retrieval.push(retrievable(words, corpus, job.memory())?);
    }
    let common = for_retrieval.iter().enumerate().flat_map(|(side, words)| words.iter().map(move |&word| (side, word)));
    let linked = candidates.iter().flat_map(|candidate| candidate.words.into_iter().enumerate());
    AloneVectors::encode(common.chain(linked), ranking, model, job)
}

/// Adds retrieval's evidence and its own candidates, or else says why not.
fn retrieve<'a>(
    candidates: &mut Array<Candidate<'a>>,
    gatherer: &Gatherer<'a>,
    words: &'a [Words; 2],
    corpora: &[CorpusWords; 2],
    vectors: &AloneVectors,
    job: &Job,
) -> Result<Option<Distrust>> {
    let Some(retrieval) = Retrieval::search(words, corpora, vectors, job)? else { return Ok(None) };
    if let Some(distrust) = retrieval.distrust() {
        return Ok(Some(distrust));
    }
    let pool = vectors.model.device().pool();
    job.begin(Stage::Rank, 0)?;
    pool.watch(job, |stop| gatherer.add_retrieved(candidates, &retrieval, stop))?;
    similarity::measure(candidates, Some(vectors), pool, job).map(|()| None)
}

fn score_all(
    candidates: &mut [Candidate],
    filter: Option<&Arc<Filter>>,
    scoring: &Scoring,
    options: &LexiconOptions,
) -> Cut {
    let is_paper = options.ranking() == Ranking::Paper;
    let mut cut = match filter {
        Some(filter) => filter.score(candidates, scoring),
        None if is_paper => {
            for Candidate { counts, score, order, .. } in candidates.iter_mut() {
                *order = counts.one_to_one as f64 / (counts.together as f64 + SMOOTHING);
                *score = *order as f32;
            }
            Cut { first: 0.0, further: 0.0, top: 1 }
        }
        None => {
            score::score(candidates, &score::FITTED, scoring);
            score::CUT
        }
    };
    if !is_paper {
        score::demote_copies(candidates);
    }
    if let Some(score) = options.min_score {
        (cut.first, cut.further) = (score, score);
    }
    Cut { top: options.top.unwrap_or(cut.top), ..cut }
}

fn select(
    candidates: &mut [Candidate],
    cut: Cut,
    scoring: &Scoring,
    ranking: Ranking,
    memory: &Memory,
    stop: &Stop,
) -> Result<Vec<Entry>> {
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
    entries.extend(chosen.map(|candidate| entry(candidate, scoring, ranking)));
    entries.par_sort_by_cached_key(|entry| Reverse(entry.features.frequencies[0]));
    Ok(entries)
}

fn entry(candidate: &Candidate, scoring: &Scoring, ranking: Ranking) -> Entry {
    let &Candidate { words, score, counts, cosine, spelling, .. } = candidate;
    let is_default = ranking == Ranking::Evidence;
    let frequency = |side: usize| scoring.words[side].frequency(words[side].id);
    Entry {
        source: words[0].commonest_spelling().into(),
        target: words[1].commonest_spelling().into(),
        score,
        count: counts.linked,
        features: Features {
            frequencies: if is_default { [0, 1].map(frequency) } else { candidate.frequencies },
            one_to_one: counts.one_to_one,
            together: counts.together,
            cosine: Some(cosine).filter(|&cosine| cosine != 0.0),
            spelling: Some(spelling),
            inputs: is_default.then(|| scoring.inputs(candidate)),
        },
        ..Entry::default()
    }
}
