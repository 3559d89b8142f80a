//! A lexicon from a bitext and its links.

use std::cmp::Reverse;
use std::sync::Arc;

use bytemuck::cast_slice;
use foldhash::{HashMap, HashSet};

use super::candidates::MinedCounts;
use super::{
    Aligned, CorpusWords, Entry, Evidence, Filter, Lexicon, LexiconOptions, Ranked, Ranking, Tables, examples, rank,
    score, tables, terms,
};
use crate::align::{Alignment, join_whole_words};
use crate::counts::{CountedPair, Counts};
use crate::error::Result;
use crate::job::{Job, Pool, Stage};
use crate::model::Engine;
use crate::storage::{Array, Folder, Key, Memory};
use crate::stored::Stored;
use crate::text::{FOLDING_VERSION, Pair, Words, fold, texts};

const COUNTS_STAGE: &str = "counts";

pub struct Bitext {
    /// With the words that entries are made of.
    pub words: Aligned,
    joins_pieces: bool,
    /// The same before any pieces were joined, where terms or tables need that.
    pieces: Option<Aligned>,
    /// The number of mined pairs, where generated ones follow them.
    pub mined_pairs: Option<usize>,
}

type Made = (Lexicon, Option<Arc<Filter>>);

impl Bitext {
    /// Keeps what a lexicon with these options needs.
    pub fn new(options: &LexiconOptions, memory: &Memory) -> Self {
        let joins_pieces = options.ranking() == Ranking::Evidence && options.tables != Tables::Only;
        let needs_pieces = joins_pieces && (options.max_words > 1 || options.tables != Tables::No);
        Self {
            words: Aligned::new(if joins_pieces { options.examples > 0 } else { options.quotes_text() }, memory),
            joins_pieces,
            pieces: needs_pieces.then(|| Aligned::new(true, memory)),
            mined_pairs: None,
        }
    }

    pub fn push(&mut self, pair: &Pair, mut alignment: Alignment) -> Result<()> {
        if let Some(pieces) = &mut self.pieces {
            pieces.push(pair, &alignment)?;
        }
        // Whoever tokenised the text has said what its words are.
        if self.joins_pieces && pair.iter().all(|side| side.words == Words::Raw) {
            join_whole_words(&mut alignment, texts(pair));
        }
        self.words.push(pair, &alignment)
    }

    fn pieces(&self) -> &Aligned {
        self.pieces.as_ref().unwrap_or(&self.words)
    }

    /// Also returns the filter, if one was trained.
    pub fn lexicon(
        &self,
        corpora: Option<&[CorpusWords; 2]>,
        options: &LexiconOptions,
        engine: Engine,
        job: &Job,
    ) -> Result<Made> {
        options.check(engine)?;
        let Some(folder) = job.folder() else { return self.make(corpora, options, engine, job) };
        let model = engine.model().map_or(Ok(Key::default()), |model| model.key(job))?;
        let text = self.pieces.iter().fold(Key::default().and(&self.words), |key, pieces| key.and(pieces));
        let text = corpora.into_iter().fold(text, |key, corpora| key.and(corpora));
        let key = text.and(&model).and_options(&(options, self.mined_pairs, score::WEIGHTS, FOLDING_VERSION));
        let (lexicon, filter) = folder.find_or_make("lexicon", key, || {
            let (lexicon, filter) = self.make(corpora, options, engine, job)?;
            Ok((lexicon, filter.map(|filter| filter.store().to_bytes()).transpose()?))
        })?;
        Ok((lexicon, filter.map(|bytes| Filter::restore(&Stored::from_bytes(&bytes)?).map(Arc::new)).transpose()?))
    }

    fn make(
        &self,
        corpora: Option<&[CorpusWords; 2]>,
        options: &LexiconOptions,
        engine: Engine,
        job: &Job,
    ) -> Result<Made> {
        let (pool, mut lexicon, mut filter) = (engine.pool(), Lexicon::default(), None);
        if options.tables != Tables::Only {
            let counts = self.count(job.folder(), pool, job)?;
            let mined = self.mined_pairs.filter(|_| options.is_filtered() && options.ranking() != Ranking::Evidence);
            let mined = mined.map(|pairs| self.count_start(pairs, &counts, pool, job)).transpose()?;
            let evidence = Evidence { vocabularies: &self.words.corpus.vocabularies, counts, mined, corpora };
            let words;
            Ranked { lexicon, filter, words } = rank(evidence, options, engine, job)?;
            if options.examples > 0 {
                pool.watch(job, |stop| examples::find(&mut lexicon, &self.words, &words, options.examples, stop))?;
            }
        }
        pool.watch(job, |stop| {
            if options.max_words > 1 {
                let terms = terms::find(self.pieces(), options.max_words, options.examples, stop)?;
                add_terms(&mut lexicon.entries, terms, options);
            }
            examples::quote(&mut lexicon, self.pieces())?;
            lexicon.tables = (options.tables != Tables::No).then(|| tables::tables(self.pieces(), stop)).transpose()?;
            Ok((lexicon, filter))
        })
    }

    fn count(&self, folder: Option<&Folder>, pool: &Pool, job: &Job) -> Result<Counts> {
        let Aligned { corpus, links, memory, .. } = &self.words;
        let mut counts = Counts::new(memory);
        job.begin(Stage::Count, 2 * corpus.len() as u64)?;
        let Some(folder) = folder else { return counts.count(corpus, links, corpus.len(), pool, job) };
        let key = self.words.counts_key();
        if let Some(piece) = folder.find(COUNTS_STAGE, key)? {
            return counts.add(piece.section(0).iter().copied(), pool).map(|()| counts);
        }
        let counts = counts.count(corpus, links, corpus.len(), pool, job)?;
        folder.keep(COUNTS_STAGE, key, &[cast_slice(counts.pairs())]).map(|()| counts)
    }

    /// The same pairs of words as in `all`, in the first `pairs` sentence pairs.
    fn count_start(&self, pairs: usize, all: &Counts, pool: &Pool, job: &Job) -> Result<MinedCounts> {
        let Aligned { corpus, links, memory, .. } = &self.words;
        let frequencies = |side: usize| -> Result<Array<u64>> {
            let mut counts = Array::filled(0, corpus.vocabularies[side].words().len(), memory)?;
            (0..pairs).flat_map(|pair| corpus.pair(pair)[side]).for_each(|&word| counts[word as usize] += 1);
            Ok(counts)
        };
        let mut counts = Counts::new(memory);
        counts.add(all.pairs().iter().map(|pair| CountedPair::uncounted(pair.words)), pool)?;
        let counts = counts.count(corpus, links, pairs, pool, &job.within_stage())?;
        Ok(MinedCounts { counts, frequencies: [frequencies(0)?, frequencies(1)?] })
    }
}

fn add_terms(entries: &mut Vec<Entry>, mut terms: Vec<Entry>, options: &LexiconOptions) {
    let folded = |entry: &Entry| [fold(&entry.source), fold(&entry.target)];
    let listed: HashSet<[String; 2]> = entries.iter().map(folded).collect();
    let frequencies: HashMap<String, u64> =
        entries.iter().map(|entry| (fold(&entry.source), entry.features.frequencies[0])).collect();
    terms.retain(|term| term.count >= options.min_count && term.score >= options.min_score.unwrap_or(0.0));
    terms.retain(|term| !listed.contains(&folded(term)));
    entries.append(&mut terms);
    entries.sort_by(|a, b| b.score.total_cmp(&a.score));
    entries.sort_by_cached_key(|entry| {
        let source = fold(&entry.source);
        (Reverse(*frequencies.get(&source).unwrap_or(&entry.features.frequencies[0])), source)
    });
    let all = std::mem::take(entries);
    for same in all.chunk_by(|a, b| fold(&a.source) == fold(&b.source)) {
        let best = same.iter().take(options.top.unwrap_or(usize::MAX));
        entries.extend(best.map(|entry| Entry { source: same[0].source.clone(), ..entry.clone() }));
    }
}
