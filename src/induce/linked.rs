//! An aligned bitext, on its way to a lexicon.

use super::Induced;
use crate::align::{Alignment, check_word_count};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::lexicon::{Bitext, CorpusWords, LexiconOptions};
use crate::model::Engine;
use crate::storage::Memory;
use crate::text::{Link, Pair};

/// Sentence pairs and their links.
pub struct LinkedBitext {
    pub(crate) bitext: Bitext,
    skipped_pairs: usize,
}

impl LinkedBitext {
    /// Keeps what a lexicon with these options needs.
    pub fn new(options: &LexiconOptions, memory: &Memory) -> Self {
        Self { bitext: Bitext::new(options, memory), skipped_pairs: 0 }
    }

    /// Takes links from any aligner. A score that is not within (0, 1] counts as 1.
    pub fn push(&mut self, pair: &Pair, mut links: Vec<Link>) -> Result<()> {
        let words = [pair[0].words.spans(&pair[0].text)?, pair[1].words.spans(&pair[1].text)?];
        let (sources, targets) = (words[0].len(), words[1].len());
        if let Some((i, j)) = links.iter().find(|link| link.end(0) >= sources || link.end(1) >= targets).map(Link::cell)
        {
            return Err(Error::input(format!(
                "link {i}-{j}, but the pair has {sources} and {targets} words, counted from zero"
            )));
        }
        links.sort_by_key(Link::cell);
        links.dedup_by_key(|link| link.cell());
        links.iter_mut().for_each(|link| link.score = if link.score > 0.0 { link.score.min(1.0) } else { 1.0 });
        let within_limit = words.iter().try_for_each(|words| check_word_count(words));
        self.push_or_skip(pair, within_limit.map(|()| Alignment { words, links, ..Alignment::default() }))
    }

    /// Says that the pairs so far were mined, and that those to come are generated.
    pub(super) fn end_mined(&mut self) {
        self.bitext.mined_pairs = Some(self.bitext.words.corpus.len());
    }

    pub(crate) fn push_or_skip(&mut self, pair: &Pair, alignment: Result<Alignment>) -> Result<()> {
        match alignment {
            Ok(alignment) => self.bitext.push(pair, alignment),
            Err(error) if error.kind() == ErrorKind::Limit => {
                self.skipped_pairs += 1;
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    pub fn lexicon(&self, options: &LexiconOptions, engine: Engine, job: &Job) -> Result<Induced> {
        self.lexicon_with(None, options, engine, job)
    }

    /// The same with the words of the monolingual corpora, for retrieval.
    pub(super) fn lexicon_with(
        &self,
        corpora: Option<&[CorpusWords; 2]>,
        options: &LexiconOptions,
        engine: Engine,
        job: &Job,
    ) -> Result<Induced> {
        let (lexicon, filter) = self.bitext.lexicon(corpora, options, engine, job)?;
        Ok(Induced {
            lexicon,
            filter,
            pairs: self.bitext.words.corpus.len(),
            skipped_pairs: self.skipped_pairs,
            ..Induced::default()
        })
    }
}
