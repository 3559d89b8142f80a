//! Word alignment.

mod attach;
mod encoder;
pub mod fast_align;
mod learned;
mod matching;
mod options;
mod pieces;
mod project;
mod units;
mod whole_words;

use std::sync::Arc;

use encoder::EncoderAligner;
use fast_align::FastAlign;
pub use fast_align::{Symmetrization, symmetrize};
use learned::LearnedAligner;
pub use options::{AlignOptions, Level, Method};
pub use project::Projected;
pub(crate) use project::children;
pub(crate) use whole_words::{MOST_PIECES, join_whole_words};

use crate::counts::TRAINING;
use crate::error::{Error, Result};
use crate::job::{Early, Job, Pool};
use crate::model::{Engine, MAX_SUBWORDS};
use crate::stored::Stored;
use crate::text::{Link, Pair, Ragged, Sentence, Span, Words, pair_bytes};

/// What a pair takes in memory with its words and links, for each byte of its text.
const HELD_BYTES: usize = 8;

/// One pair's words and links.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Alignment {
    pub words: [Vec<Span>; 2],
    /// Sorted. A word that the tokenizer drops keeps its index and has no link.
    pub links: Vec<Link>,
    /// If asked for: the cosine of each source word with each target word, row-major. It is the greatest among their
    /// subwords, and zero for a word without any.
    pub similarities: Vec<f32>,
    /// If asked for: the links between subwords. No work folder keeps them.
    #[serde(skip)]
    pub pieces: Vec<PieceLink>,
}

/// A link between bytes of the source and of the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceLink {
    pub spans: [Span; 2],
    pub score: f32,
}

/// What the methods that learn from a corpus have learned. With it, a pair's links depend on that pair alone.
#[derive(Debug)]
pub enum TrainedAligner {
    Mlp(LearnedAligner),
    FastAlign(FastAlign),
}

impl TrainedAligner {
    pub fn method(&self) -> Method {
        match self {
            Self::Mlp(_) => Method::Mlp,
            Self::FastAlign(_) => Method::FastAlign,
        }
    }

    pub fn store(&self) -> Stored {
        match self {
            Self::Mlp(aligner) => aligner.store(),
            Self::FastAlign(aligner) => aligner.store(),
        }
    }

    pub fn restore(stored: &Stored) -> Result<Self> {
        match &*stored.kind {
            learned::KIND => LearnedAligner::restore(stored).map(Self::Mlp),
            fast_align::KIND => FastAlign::restore(stored).map(Self::FastAlign),
            other => Err(Error::input(format!("it holds a {other}, not an aligner"))),
        }
    }
}

/// A method, ready to run.
pub struct Aligner<'m> {
    engine: Engine<'m>,
    /// For every method but fast_align.
    encoder: Option<EncoderAligner<'m>>,
    options: AlignOptions,
}

impl<'m> Aligner<'m> {
    pub fn new(engine: impl Into<Engine<'m>>, options: &AlignOptions) -> Result<Self> {
        options.check()?;
        let (engine, mut options) = (engine.into(), options.clone());
        if let Some(TrainedAligner::Mlp(trained)) = options.trained.clone().as_deref() {
            trained.adopt_settings(engine.model()?, &mut options)?;
        }
        let encoder =
            options.method.needs_model().then(|| EncoderAligner::new(engine.model()?, &options)).transpose()?;
        Ok(Self { engine, encoder, options })
    }

    /// Also gives the links between subwords, by which a span can be projected onto part of a word.
    pub fn keeping_pieces(mut self, keeps: bool) -> Self {
        self.encoder.iter_mut().for_each(|encoder| encoder.keep_pieces = keeps);
        self
    }

    /// Hands each pair to `consume` with its alignment, or with the reason that this pair has none, in order. `total`
    /// is the number of pairs for progress reports, or zero. A method that has to be trained first reads all pairs
    /// before it hands any on, and returns what it learned.
    pub fn align<'a>(
        &self,
        pairs: impl Iterator<Item = Result<Pair<'a>>>,
        total: usize,
        job: &Job,
        consume: impl FnMut(Pair<'a>, Result<Alignment>) -> Result<()>,
    ) -> Result<Option<Arc<TrainedAligner>>> {
        let held = |pair: &Pair| {
            if self.options.must_train() {
                job.memory().charge_more(HELD_BYTES * pair_bytes(pair), TRAINING)
            } else {
                Ok(())
            }
        };
        let pairs = pairs.map(|pair| pair.and_then(|pair| held(&pair).map(|()| pair)));
        match job.folder() {
            Some(folder) => self.align_in_pieces(pairs, total, (folder, job), consume),
            None => self.align_now(pairs, total, job, consume),
        }
    }

    fn align_now<'a>(
        &self,
        pairs: impl Iterator<Item = Result<Pair<'a>>>,
        total: usize,
        job: &Job,
        consume: impl FnMut(Pair<'a>, Result<Alignment>) -> Result<()>,
    ) -> Result<Option<Arc<TrainedAligner>>> {
        let (pool, options) = (self.engine.pool(), &self.options);
        let trained =
            match (&self.encoder, options.trained.as_deref()) {
                (_, Some(TrainedAligner::FastAlign(trained))) => {
                    trained.align(pairs, total, options.symmetrization, pool, job, consume)?;
                    None
                }
                (None, _) => {
                    let pairs: Vec<Pair> = pairs.collect::<Result<_>>()?;
                    let (trained, total) = (FastAlign::train(&pairs, pool, job)?, pairs.len());
                    job.keep(Early::Aligner(&|| trained.store()));
                    trained.align(pairs.into_iter().map(Ok), total, options.symmetrization, pool, job, consume)?;
                    Some(TrainedAligner::FastAlign(trained))
                }
                (Some(encoder), Some(TrainedAligner::Mlp(trained))) => {
                    encoder.run(
                        pairs,
                        total,
                        job,
                        |pair, sides, found, stop| trained.align(pair, sides, found, stop),
                        consume,
                    )?;
                    None
                }
                (Some(encoder), None) if options.method == Method::Mlp => Some(TrainedAligner::Mlp(
                    LearnedAligner::train(encoder, pairs, total, options.random_seed, job, consume)?,
                )),
                (Some(encoder), None) => {
                    encoder.run(
                        pairs,
                        total,
                        job,
                        |pair, sides, found, stop| encoder.alignment(pair, sides, found, stop),
                        consume,
                    )?;
                    None
                }
            };
        Ok(trained.map(Arc::new))
    }
}

/// fast_align's links for tokenised pairs. A pair that is too long has none.
pub(crate) fn link_tokens(pairs: impl Iterator<Item = [String; 2]>, pool: &Pool, job: &Job) -> Result<Ragged<Link>> {
    let (options, mut links) =
        (AlignOptions { method: Method::FastAlign, ..AlignOptions::default() }, Ragged::default());
    let pairs = pairs.map(|pair| Ok(pair.map(|text| Sentence::new(text, Words::Spaces))));
    Aligner::new(Engine::Threads(pool), &options)?
        .align(pairs, 0, job, |_, found| links.push(&found.unwrap_or_default().links))?;
    Ok(links)
}

/// Every method's work grows with the product of the two sides' lengths.
pub(crate) fn check_word_count(words: &[Span]) -> Result<()> {
    match words.len() {
        ..=MAX_SUBWORDS => Ok(()),
        _ => Err(Error::limit(format!("more than {MAX_SUBWORDS} words, the most that can be aligned"))),
    }
}
