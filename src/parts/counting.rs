//! Shards of aligned pairs, and their counts.
//!
//! Co-occurrence is counted only for words that some shard links, so a first round finds those and a second counts.

use serde::{Deserialize, Serialize};

use super::origin::{ALIGNMENT, FIRST_ROUND, MODEL, Origin, RANKING};
use super::part::Part;
use super::words::CorpusParts;
use crate::align::Aligner;
use crate::counts::{CountedPair, Counts, Vocabulary};
use crate::error::{Error, Result};
use crate::induce::{InduceOptions, Induced, LinkedBitext};
use crate::job::{Job, Pool, Stage};
use crate::lexicon::{Aligned, Evidence, LexiconOptions, Ranked, rank};
use crate::model::Engine;
use crate::storage::Key;
use crate::text::{Link, Pair, fold};

const LINKS: &str = "part-with-links";
pub const COUNTS: &str = "part-with-counts";

/// For each side, every spelling with its word's id and its count.
type Spellings = [Vec<(String, u32, u64)>; 2];

#[derive(Serialize, Deserialize)]
struct Shard {
    spellings: Spellings,
    pairs: Vec<([Vec<u32>; 2], Vec<Link>)>,
}

#[derive(Serialize, Deserialize)]
struct Counted {
    spellings: Spellings,
    word_pairs: Vec<CountedPair>,
    sentence_pairs: usize,
    /// In the second round: the sentence pairs of all shards.
    all_pairs: Option<usize>,
}

fn spellings_of(vocabularies: &[Vocabulary; 2]) -> Spellings {
    vocabularies
        .each_ref()
        .map(|side| side.spellings().map(|(spelled, word, count)| (spelled.into(), word, count)).collect())
}

/// What `id_of` makes of each word, from one of its spellings and that spelling's count.
fn renumber<T: Copy + Default>(
    spellings: &Spellings,
    mut id_of: impl FnMut(usize, &str, u64) -> Result<T>,
) -> Result<[Vec<T>; 2]> {
    let mut ids = spellings.each_ref().map(|side| vec![T::default(); side.len()]);
    for (side, spellings) in spellings.iter().enumerate() {
        for (spelled, word, count) in spellings {
            ids[side][*word as usize] = id_of(side, spelled, *count)?;
        }
    }
    Ok(ids)
}

fn check_words_only(options: &LexiconOptions) -> Result<()> {
    match options.quotes_text() {
        true => Err(Error::argument("terms, examples and lexical tables need the text, which parts do not hold")),
        false => Ok(()),
    }
}

fn ranking_key(options: &LexiconOptions) -> Key {
    Key(options.joins_pieces().into())
}

/// `shard` tells apart shards that have the same pairs.
pub fn align<'a>(
    engine: Engine,
    pairs: impl ExactSizeIterator<Item = Pair<'a>>,
    shard: u64,
    options: &InduceOptions,
    job: &Job,
) -> Result<Part> {
    check_words_only(&options.lexicon)?;
    if options.align.must_train() {
        return Err(Error::argument("each shard would train another aligner; give one that is trained"));
    }
    let (mut linked, total) = (LinkedBitext::new(&options.lexicon, job.memory()), pairs.len());
    let adapter = engine.model().map_or(Key::default(), |model| model.and_adapter(Key::default()));
    let mut origin =
        Origin::default().with(ALIGNMENT, options.align.add_to(adapter)?).with(RANKING, ranking_key(&options.lexicon));
    Aligner::new(engine, &options.align)?.align(pairs.map(Ok), total, job, |pair, found| {
        origin.add_row(&pair, Key(shard.into()));
        linked.push_or_skip(&pair, found)
    })?;
    if options.align.method.needs_model() {
        origin = origin.with(MODEL, engine.model()?.fingerprint(job)?);
    }
    let Aligned { corpus, links, .. } = &linked.bitext.words;
    let pairs = links.iter().enumerate().map(|(index, links)| (corpus.pair(index).map(Vec::from), links.into()));
    Part::new(
        LINKS,
        &Shard { spellings: spellings_of(&corpus.vocabularies), pairs: pairs.collect() },
        &origin.into_one_share(),
    )
}

/// `first_round` is the merge of all shards' counts without it.
pub fn count(links: &Part, first_round: Option<&Part>, pool: &Pool, job: &Job) -> Result<Part> {
    let mut origin = links.origin()?;
    let (shard, Aligned { mut corpus, links: mut lists, .. }) =
        (links.summary::<Shard>(LINKS)?, Aligned::new(false, job.memory()));
    let ids =
        renumber(&shard.spellings, |side, spelled, count| corpus.vocabularies[side].add_spelling(spelled, count))?;
    for (words, links) in &shard.pairs {
        let [source, target] =
            [0, 1].map(|side| Vec::from_iter(words[side].iter().map(|&word| ids[side][word as usize])));
        corpus.push_ids([&source, &target])?;
        lists.push(links)?;
    }
    let (mut counts, pairs, mut all_pairs) = (Counts::new(job.memory()), corpus.len(), None);
    job.begin(Stage::Count, (1 + u64::from(first_round.is_some())) * pairs as u64)?;
    if let Some(first_round) = first_round {
        let all: Counted = first_round.summary(COUNTS)?;
        let first = first_round.origin()?;
        origin.require_all_of(&first)?;
        if !first.has_gaps {
            if !origin.shares.is_subset(&first.shares) {
                return Err(Error::argument("this shard is not among those of the first round"));
            }
            origin = origin.with(FIRST_ROUND, Key(first.rows));
        }
        let ids = renumber(&all.spellings, |side, spelled, _| Ok(corpus.vocabularies[side].id(&fold(spelled))))?;
        let own = |pair: &CountedPair| Some([ids[0][pair.words[0] as usize]?, ids[1][pair.words[1] as usize]?]);
        counts.add(all.word_pairs.iter().filter_map(own).map(CountedPair::uncounted), pool)?;
        (counts, all_pairs) = (counts.count(&corpus, &lists, pairs, pool, job)?, Some(all.sentence_pairs));
    } else {
        counts.add_links(&corpus, &lists, pairs, pool, job)?;
    }
    let word_pairs = counts.pairs().iter().filter(|pair| pair.counts != Default::default()).copied().collect();
    Part::new(COUNTS, &Counted { spellings: shard.spellings, word_pairs, sentence_pairs: pairs, all_pairs }, &origin)
}

struct Sum {
    vocabularies: [Vocabulary; 2],
    counts: Counts,
    sentence_pairs: usize,
    all_pairs: Option<usize>,
}

fn sum(parts: &[&Part], pool: &Pool, job: &Job) -> Result<Sum> {
    let (mut vocabularies, mut counts) = ([job.memory(); 2].map(Vocabulary::new), Counts::new(job.memory()));
    let (mut sentence_pairs, mut round) = (0, None);
    for part in parts {
        let added: Counted = part.summary(COUNTS)?;
        if *round.get_or_insert(added.all_pairs) != added.all_pairs {
            return Err(Error::argument("counts of different rounds cannot be merged"));
        }
        let ids = renumber(&added.spellings, |side, spelled, count| vocabularies[side].add_spelling(spelled, count))?;
        let own =
            |pair: CountedPair| CountedPair { words: [0, 1].map(|side| ids[side][pair.words[side] as usize]), ..pair };
        counts.add(added.word_pairs.into_iter().map(own), pool).and(job.advance(0))?;
        sentence_pairs += added.sentence_pairs;
    }
    counts.finish(pool);
    Ok(Sum { vocabularies, counts, sentence_pairs, all_pairs: round.flatten() })
}

pub fn merge(parts: &[&Part], pool: &Pool, job: &Job) -> Result<Part> {
    let Sum { vocabularies, counts, sentence_pairs, all_pairs } = sum(parts, pool, job)?;
    Part::new(
        COUNTS,
        &Counted {
            spellings: spellings_of(&vocabularies),
            word_pairs: counts.pairs().into(),
            sentence_pairs,
            all_pairs,
        },
        &Part::common_origin(parts)?,
    )
}

/// From the merge of all shards' second round, which is missing where there are no pairs, and from any `corpora`.
pub fn lexicon(
    engine: Engine,
    given: Option<&Part>,
    corpora: Option<CorpusParts>,
    options: &LexiconOptions,
    job: &Job,
) -> Result<Induced> {
    check_words_only(options)?;
    options.check(engine)?;
    let Sum { vocabularies, counts, sentence_pairs, all_pairs } = sum(given.as_slice(), engine.pool(), job)?;
    if all_pairs.unwrap_or(0) != sentence_pairs {
        return Err(Error::argument("a lexicon needs the second round's counts of every shard, each once"));
    }
    let origin = Part::common_origin(&Vec::from_iter(given))?;
    origin.require(RANKING, ranking_key(options).0)?;
    if let Ok(model) = engine.model() {
        origin.require(MODEL, model.fingerprint(job)?.0)?;
    }
    let corpora = match corpora {
        Some(parts) => parts.read(engine, options, job)?,
        None => None,
    };
    let evidence = Evidence { vocabularies: &vocabularies, counts, mined: None, corpora: corpora.as_ref() };
    let Ranked { lexicon, filter, .. } = rank(evidence, options, engine, job)?;
    Ok(Induced { lexicon, filter, pairs: sentence_pairs, ..Induced::default() })
}
