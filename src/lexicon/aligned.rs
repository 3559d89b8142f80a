//! A lexicon from a bitext and its links.

use std::cmp::Reverse;
use std::sync::Arc;

use bytemuck::cast_slice;

use super::candidates::MinedCounts;
use super::{Entry, Filter, Lexicon, LexiconOptions, Tables, Written, examples, rank, tables, terms};
use crate::counts::{CountedPair, Counts, WordCorpus};
use crate::error::Result;
use crate::job::{Job, Pool, Stage};
use crate::model::Engine;
use crate::storage::{Array, Folder, Key, Memory};
use crate::stored::Stored;
use crate::text::{Link, Ragged, fold};

const COUNTS_STAGE: &str = "counts";

pub struct Aligned {
    pub corpus: WordCorpus,
    pub links: Ragged<Link>,
    /// Filled only where [`LexiconOptions::quotes_text`].
    pub written: Written,
    /// The number of mined pairs, where generated ones follow them.
    pub mined_pairs: Option<usize>,
    pub(super) memory: Memory,
}

type Made = (Lexicon, Option<Arc<Filter>>);

impl Aligned {
    pub fn new(memory: &Memory) -> Self {
        let (corpus, links, written) = (WordCorpus::new(memory), Ragged::new(memory), Written::new(memory));
        Self { corpus, links, written, mined_pairs: None, memory: memory.clone() }
    }

    /// Also returns the filter, if one was trained.
    pub fn lexicon(&self, options: &LexiconOptions, engine: Engine, job: &Job) -> Result<Made> {
        options.check(engine)?;
        let Some(folder) = job.folder() else { return self.make(options, None, engine, job) };
        let bitext = Key::default().and(&self.corpus).and(&self.links);
        let model = engine.model().map_or(Ok(Key::default()), |model| model.key(job))?;
        let key = bitext.and(&self.written).and(&model).and_options(&(options, self.mined_pairs));
        let (lexicon, filter) = folder.find_or_make("lexicon", key, || {
            let (lexicon, filter) = self.make(options, Some((folder, bitext)), engine, job)?;
            Ok((lexicon, filter.map(|filter| filter.store().to_bytes()).transpose()?))
        })?;
        Ok((lexicon, filter.map(|bytes| Filter::restore(&Stored::from_bytes(&bytes)?).map(Arc::new)).transpose()?))
    }

    fn make(&self, options: &LexiconOptions, kept: Option<(&Folder, Key)>, engine: Engine, job: &Job) -> Result<Made> {
        let (pool, mut lexicon, mut filter) = (engine.pool(), Lexicon::default(), None);
        if options.tables != Tables::Only {
            let counts = self.count(kept, pool, job)?;
            let mined = self.mined_pairs.filter(|_| options.is_filtered());
            let mined = mined.map(|pairs| self.count_start(pairs, &counts, pool, job)).transpose()?;
            (lexicon, filter) = rank(&self.corpus.vocabularies, (counts, mined), options, engine, job)?;
        }
        pool.watch(job, |stop| {
            if options.examples > 0 {
                examples::find(&mut lexicon, self, options.examples, stop)?;
            }
            if options.max_words > 1 {
                add_terms(&mut lexicon.entries, terms::find(self, options.max_words, options.examples, stop)?, options);
            }
            examples::quote(&mut lexicon, self)?;
            lexicon.tables = (options.tables != Tables::No).then(|| tables::tables(self, stop)).transpose()?;
            Ok((lexicon, filter))
        })
    }

    fn count(&self, kept: Option<(&Folder, Key)>, pool: &Pool, job: &Job) -> Result<Counts> {
        let mut counts = Counts::new(&self.memory);
        job.begin(Stage::Count, 2 * self.corpus.len() as u64)?;
        if let Some((folder, key)) = kept
            && let Some(piece) = folder.find(COUNTS_STAGE, key)?
        {
            return counts.add(piece.section(0).iter().copied(), pool).map(|()| counts);
        }
        let counts = counts.count(&self.corpus, &self.links, self.corpus.len(), pool, job)?;
        kept.map_or(Ok(()), |(folder, key)| folder.keep(COUNTS_STAGE, key, &[cast_slice(counts.pairs())]))
            .map(|()| counts)
    }

    /// The same pairs of words as in `all`, in the first `pairs` sentence pairs.
    fn count_start(&self, pairs: usize, all: &Counts, pool: &Pool, job: &Job) -> Result<MinedCounts> {
        let frequencies = |side: usize| -> Result<Array<u64>> {
            let mut counts = Array::filled(0, self.corpus.vocabularies[side].words().len(), &self.memory)?;
            (0..pairs).flat_map(|pair| self.corpus.pair(pair)[side]).for_each(|&word| counts[word as usize] += 1);
            Ok(counts)
        };
        let mut counts = Counts::new(&self.memory);
        counts.add(all.pairs().iter().map(|pair| CountedPair::uncounted(pair.words)), pool)?;
        let counts = counts.count(&self.corpus, &self.links, pairs, pool, &job.within_stage())?;
        Ok(MinedCounts { counts, frequencies: [frequencies(0)?, frequencies(1)?] })
    }
}

fn add_terms(entries: &mut Vec<Entry>, mut terms: Vec<Entry>, options: &LexiconOptions) {
    terms.retain(|term| term.count >= options.min_count && term.score >= options.min_score.unwrap_or(0.0));
    entries.append(&mut terms);
    entries.sort_by(|a, b| b.score.total_cmp(&a.score));
    entries.sort_by_cached_key(|entry| (Reverse(entry.features.frequencies[0]), fold(&entry.source)));
    let all = std::mem::take(entries);
    for same in all.chunk_by(|a, b| fold(&a.source) == fold(&b.source)) {
        let best = same.iter().take(options.top.unwrap_or(usize::MAX));
        entries.extend(best.map(|entry| Entry { source: same[0].source.clone(), ..entry.clone() }));
    }
}
