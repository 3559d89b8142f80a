//! Unsupervised phrase-based translation (Marie and Fujita 2019, section 2.2).

pub mod decoder;
mod extract;
mod induced;
mod language_model;
mod phrases;

pub use decoder::{DecodeOptions, Decoder};
use foldhash::HashMap;
pub use language_model::LanguageModel;

use crate::align::link_tokens;
use crate::counts::{Names, Tokens};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::random::Random;
use crate::text::Ragged;
use crate::vectors::WordVectors;

/// Sentences in one task.
const CHUNK: usize = 128;
/// The sentences that are translated for training.
const SENTENCE_WORDS: std::ops::RangeInclusive<usize> = 3..=80;

#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    pub target: Box<[u32]>,
    /// p(source | target), its lexical weight, p(target | source) and its lexical weight.
    pub scores: [f32; 4],
}

pub type PhraseTable = HashMap<Box<[u32]>, Vec<Translation>>;

#[derive(Clone, Copy, Debug)]
pub struct SmtOptions {
    /// Of the language models.
    pub order: usize,
    pub refinements: usize,
    /// The most sentences that a refinement translates in each direction. By default it follows the corpus.
    pub sample: Option<usize>,
    pub decode: DecodeOptions,
    pub random_seed: u64,
}

impl Default for SmtOptions {
    fn default() -> Self {
        Self {
            order: 4,
            refinements: 4,
            sample: None,
            decode: DecodeOptions { beam: 50, ..DecodeOptions::default() },
            random_seed: 0,
        }
    }
}

/// Translation in both directions. The two languages number their words alike, so that a word can be copied.
pub struct System {
    pub names: Names,
    /// From each language, and of each language.
    pub tables: [PhraseTable; 2],
    pub models: [LanguageModel; 2],
    texts: [Ragged<u32>; 2],
}

impl System {
    /// `vectors` are mapped into one space. `after_step` sees the first system and each refined one.
    pub fn train(
        device: &Device,
        corpora: &[Tokens; 2],
        vectors: &[WordVectors; 2],
        options: &SmtOptions,
        job: &Job,
        mut after_step: impl FnMut(usize, &Self) -> Result<()>,
    ) -> Result<Self> {
        let (pool, mut names) = (device.pool(), Names::default());
        let [source, target] = corpora.each_ref().map(|corpus| {
            let (ids, mut text) = (names.add_all(corpus.names.iter())?, corpus.sentences.clone());
            text.values_mut().iter_mut().for_each(|word| *word = ids[*word as usize]);
            Ok::<_, Error>(text)
        });
        let texts = [source?, target?];
        if vectors[0].width != vectors[1].width
            || vectors.iter().any(|side| side.words.iter().all(|word| names.id(word).is_none()))
        {
            return Err(Error::input("the word vectors differ in width, or are not of these texts"));
        }
        let tables = induced::tables(device, &names, &texts, vectors, job)?;
        let [source, target] =
            [LanguageModel::empty(options.order, &mut names)?, LanguageModel::empty(options.order, &mut names)?];
        job.begin(Stage::Count, 0)?;
        let (source, target) = pool.watch(job, |stop| {
            Ok(pool.join(|| source.estimate(texts[0].iter(), stop), || target.estimate(texts[1].iter(), stop)))
        })?;
        let (mut system, mut random) =
            (Self { names, tables, models: [source?, target?], texts }, Random(options.random_seed));
        after_step(0, &system)?;
        for step in 1..=options.refinements {
            (0..2).try_for_each(|side| system.refine(side, options, &mut random, pool, job))?;
            after_step(step, &system)?;
        }
        Ok(system)
    }

    /// Trains the table from `side` on translations into it, so that what it learns to write is real text.
    fn refine(&mut self, side: usize, options: &SmtOptions, random: &mut Random, pool: &Pool, job: &Job) -> Result<()> {
        let sample = options.sample.unwrap_or((self.texts[1 - side].len() / 3).clamp(50_000, 2_000_000));
        let [real, made] = self.back_translate(1 - side, sample, options.decode, random, pool, job)?;
        let links = link_tokens(
            made.iter().zip(real.iter()).map(|(made, real)| [made, real].map(|words| self.names.joined(words))),
            pool,
            job,
        )?;
        job.begin(Stage::Count, 0)?;
        let table = pool.watch(job, |stop| extract::table([&made, &real], &links, stop))?;
        // A word that no translation used keeps what it had.
        self.tables[side].retain(|source, _| source.len() == 1);
        self.tables[side].extend(table);
        Ok(())
    }

    /// Up to `most` random sentences of one side, and their translations.
    pub fn back_translate(
        &self,
        side: usize,
        most: usize,
        options: DecodeOptions,
        random: &mut Random,
        pool: &Pool,
        job: &Job,
    ) -> Result<[Ragged<u32>; 2]> {
        let usable: Vec<&[u32]> =
            self.texts[side].iter().filter(|sentence| SENTENCE_WORDS.contains(&sentence.len())).collect();
        let (count, mut pairs) = (most.min(usable.len()), <[Ragged<u32>; 2]>::default());
        let decoder = Decoder::new(&self.tables[side], &self.models[1 - side], options);
        translate(&decoder, &Vec::from_iter(random.epochs(usable).take(count)), pool, job, |source, target| {
            pairs[0].push(source).and(pairs[1].push(&target))
        })?;
        Ok(pairs)
    }
}

/// Hands each sentence and its translation to `consume`, in order.
pub fn translate(
    decoder: &Decoder,
    sentences: &[&[u32]],
    pool: &Pool,
    job: &Job,
    mut consume: impl FnMut(&[u32], Vec<u32>) -> Result<()>,
) -> Result<()> {
    job.begin(Stage::Translate, sentences.len() as u64)?;
    pool.run(
        job,
        sentences.chunks(CHUNK).map(Ok),
        |chunk, stop| {
            chunk
                .iter()
                .map(|&source| stop.check().map(|()| (source, decoder.translate(source).0)))
                .collect::<Result<Vec<_>>>()
        },
        |chunk| {
            chunk.into_iter().try_for_each(|(source, target)| consume(source, target).and_then(|()| job.advance(1)))
        },
    )
}
