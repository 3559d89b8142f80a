//! The corpora's words and their states in context, on their way to retrieval.

use crate::error::Result;
use crate::job::{Job, Stage};
use crate::lexicon::{CorpusWords, Lexicon, Occurrences, Sample, quote_apart};
use crate::mine::{MineOptions, Mined, Screened, mine_screened};
use crate::model::{Model, WordStates};
use crate::text::Texts;

pub struct Retrieving {
    pub words: [CorpusWords; 2],
    samples: [Sample; 2],
}

impl Retrieving {
    /// Chooses the `most` commonest words of each side, and the occurrences of them whose states are wanted.
    pub fn prepare(model: &Model, corpora: &mut Screened, most: usize, job: &Job) -> Result<Self> {
        let pool = model.device().pool();
        let words = CorpusWords::of_both(&corpora.take_words(pool, job)?, most, model, job.memory())?;
        let sample = |side: usize| words[side].sample(&corpora.sides[side], pool, job);
        Ok(Self { samples: [sample(0)?, sample(1)?], words })
    }

    /// Takes the states from the pass that embeds the sentences.
    pub fn mine(&mut self, model: &Model, corpora: &Screened, options: &MineOptions, job: &Job) -> Result<Mined> {
        let ([sources, targets], [source_sample, target_sample]) = (&mut self.words, &self.samples);
        let (mut add_sources, mut add_targets) = (sources.adder(source_sample), targets.adder(target_sample));
        let states = [
            Some(WordStates { words: &source_sample.spans, consume: &mut add_sources }),
            Some(WordStates { words: &target_sample.spans, consume: &mut add_targets }),
        ];
        mine_screened(model, corpora, states, options, job)
    }

    /// Takes them from a pass of their own, where nothing is mined.
    pub fn encode(&mut self, model: &Model, corpora: &Screened, job: &Job) -> Result<()> {
        job.begin(Stage::Embed, corpora.sides.iter().map(|rows| rows.count() as u64).sum())?;
        for (side, rows) in corpora.sides.iter().enumerate() {
            self.words[side].encode_sample(model, rows, side, &self.samples[side], job)?;
        }
        Ok(())
    }

    /// Shows the words of each entry without links in a sentence of their own corpora. `id` names a side's sentence.
    pub fn add_examples(
        &self,
        lexicon: &mut Lexicon,
        corpora: &Screened,
        id: impl Fn(usize, usize) -> String,
        job: &Job,
    ) -> Result<()> {
        let side = |side: usize| Occurrences::best(&self.words[side], &self.samples[side], &corpora.sides[side], job);
        let id_of_row = |side: usize, row: usize| id(side, corpora.sides[side].first_line(row));
        quote_apart(lexicon, &[side(0)?, side(1)?], id_of_row, job.memory())
    }
}
