//! A lexicon from a bitext and its links.

use std::cmp::Reverse;
use std::sync::Arc;

use bytemuck::cast_slice;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::candidates::MinedCounts;
use super::{
    Aligned, CorpusWords, Entry, Evidence, Filter, Lexicon, LexiconOptions, Ranked, Ranking, Tables, examples, rank,
    tables, terms,
};
use crate::align::{Alignment, join_whole_words};
use crate::counts::{CountedPair, Counts};
use crate::error::Result;
use crate::job::{Job, Pool, Stage};
use crate::model::Engine;
use crate::storage::{Array, Folder, Key, Memory};
use crate::stored::Stored;
use crate::text::{Pair, Words, fold, texts};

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
        let joins_pieces = options.joins_pieces();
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
        let model = engine.model().map_or(Ok(Key::default()), |model| model.key(folder, job))?;
        let text = self.pieces.iter().fold(Key::default().and(&self.words), |key, pieces| key.and(pieces));
        let text = corpora.into_iter().fold(text, |key, corpora| key.and(corpora));
        let key = text.and(&model).and_options(&(options, self.mined_pairs));
        let (lexicon, filter) = folder.find_or_make(
            "lexicon",
            key,
            |_| Ok(false),
            || {
                let (lexicon, filter) = self.make(corpora, options, engine, job)?;
                Ok((lexicon, filter.map(|filter| filter.store().to_bytes()).transpose()?))
            },
        )?;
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
                examples::find(&mut lexicon, &self.words, &words, options.examples, pool, job)?;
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
        if let Some(piece) = folder.find(COUNTS_STAGE, key, |_| Ok(false))? {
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

/// Sources stay in the order of their frequency, and each one's targets in that of their scores.
fn add_terms(entries: &mut Vec<Entry>, mut terms: Vec<Entry>, options: &LexiconOptions) {
    terms.retain(|term| term.count >= options.min_count && term.score >= options.min_score.unwrap_or(0.0));
    let words = entries.len();
    entries.append(&mut terms);
    let folded: Vec<[String; 2]> = entries.par_iter().map(|entry| [fold(&entry.source), fold(&entry.target)]).collect();
    let listed = HashSet::from_iter(&folded[..words]);
    let own_frequency = |place: usize| entries[place].features.frequencies[0];
    let frequencies = HashMap::from_iter((0..words).map(|place| (&folded[place][0], own_frequency(place))));
    let keyed = |place: usize| {
        let source = &folded[place][0];
        (Reverse(frequencies.get(source).copied().unwrap_or(own_frequency(place))), source, entries[place].score, place)
    };
    let is_kept = |&place: &usize| place < words || !listed.contains(&folded[place]);
    let mut order: Vec<_> = (0..entries.len()).into_par_iter().filter(is_kept).map(keyed).collect();
    order.par_sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)).then(a.3.cmp(&b.3)));
    let mut all = std::mem::take(entries);
    for same in order.chunk_by(|a, b| a.1 == b.1) {
        let source = all[same[0].3].source.clone();
        let best = same.iter().take(options.top.unwrap_or(usize::MAX));
        entries.extend(best.map(|&(.., place)| Entry { source: source.clone(), ..std::mem::take(&mut all[place]) }));
    }
}
