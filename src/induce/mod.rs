//! The recipes that chain the stages.

mod generate;
mod linked;
mod retrieve;
mod vectors;

use std::sync::Arc;

pub use generate::GenerateOptions;
pub use linked::LinkedBitext;
use retrieve::Retrieving;
pub use vectors::VectorOptions;

use crate::align::{AlignOptions, Aligner, Method};
use crate::choice::choice;
use crate::error::{Error, Result};
use crate::job::{Job, Note, NoteKind};
use crate::lexicon::{CorpusWords, Filter, Lexicon, LexiconOptions, MiningScores, Ranking};
use crate::mine::{LeftOut, MineOptions, Mined, Screened, mine_screened};
use crate::model::{Engine, MAX_SUBWORDS, note_on_cut_lines};
use crate::text::paragraphs::{Split, has_paragraphs};
use crate::text::{Pair, Sentence, Sentences, Texts, Words, counted};

choice! {
    /// How two monolingual corpora become a lexicon.
    pub enum Route as "method" {
        /// Find the sentences that translate each other.
        Mine = 0,
        /// Translate the sentences, for corpora that share no translations.
        Generate = 1,
        /// Do both.
        Both = 2,
        /// Train word vectors for each language and map them onto each other. It needs no model.
        Map = 3,
        /// From those, learn to translate the corpora, and train joint vectors on the translations.
        Joint = 4,
        /// The same as joint, with SENTID's vectors in place of BIVEC's.
        JointSentid = 5,
    }
}

impl Route {
    pub fn trains_vectors(self) -> bool {
        self == Self::Map || self.is_joint()
    }

    pub fn is_joint(self) -> bool {
        matches!(self, Self::Joint | Self::JointSentid)
    }

    pub fn mines(self) -> bool {
        matches!(self, Self::Mine | Self::Both)
    }

    pub fn translates(self) -> bool {
        matches!(self, Self::Generate | Self::Both)
    }
}

choice! {
    /// A set of defaults for the other options.
    pub enum Preset as "preset" {
        /// Whatever measures best. Results may improve from release to release.
        Best = 0,
        /// The recipe of Shi, Zettlemoyer and Wang 2021, or for word vectors that of Marie and Fujita 2019.
        Paper = 1,
    }
}

#[derive(Clone, Debug, Default)]
pub struct InduceOptions {
    pub route: Route,
    pub generate: GenerateOptions,
    pub vectors: VectorOptions,
    pub mine: MineOptions,
    pub align: AlignOptions,
    pub lexicon: LexiconOptions,
}

impl From<Preset> for InduceOptions {
    fn from(preset: Preset) -> Self {
        let mut options = Self::default();
        if preset == Preset::Paper {
            (options.mine.threshold, options.mine.share) = (Some(1.0), Some(0.2));
            (options.align.method, options.align.published_layer) = (Method::Argmax, true);
            (options.lexicon.ranking, options.vectors) = (Ranking::Paper, VectorOptions::published());
            (options.generate.search.beam, options.generate.search.max_length) = (Some(5), Some(200));
        }
        options
    }
}

#[derive(Clone, Debug, Default)]
pub struct Induced {
    pub lexicon: Lexicon,
    /// Sentence pairs that the lexicon was drawn from.
    pub pairs: usize,
    /// Pairs left out because a side is too long to align.
    pub skipped_pairs: usize,
    /// Distinct lines that were longer than the model's limit for a sentence's vector.
    pub cut_lines: usize,
    /// Translations left out because they ran into their limit.
    pub cut_translations: usize,
    pub left_out: LeftOut,
    /// The two sides of the pairs that were made by translating.
    pub generated: [Sentences; 2],
    /// If one was trained.
    pub filter: Option<Arc<Filter>>,
}

impl Induced {
    /// What the user should know of how the lexicon came about, a line each.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.left_out.notes();
        notes.extend(note_on_cut_lines(self.cut_lines));
        if self.cut_translations > 0 {
            let translations = counted(self.cut_translations, "translation");
            notes.push(NoteKind::Cut.note(format!("left out {translations} that reached the limit of length")));
        }
        if self.skipped_pairs > 0 {
            let pairs = counted(self.skipped_pairs, "pair");
            let text = format!("left out {pairs} with more than {MAX_SUBWORDS} words or subwords on a side");
            notes.push(NoteKind::Skipped.note(text));
        }
        notes.extend(self.lexicon.distrust.map(|distrust| NoteKind::Advice.note(distrust.note())));
        notes
    }
}

/// The main job: a lexicon from two monolingual corpora of raw text, a sentence or paragraph to a line.
pub fn induce(engine: Engine, lines: [&dyn Texts; 2], options: &InduceOptions, job: &Job) -> Result<Induced> {
    (!options.route.trains_vectors()).then(|| Aligner::new(engine, &options.align)).transpose()?;
    options.lexicon.check(engine)?;
    options.route.translates().then(|| options.generate.directions()).transpose()?;
    if options.route.trains_vectors() && (job.memory().is_strict() || job.folder().is_some()) {
        return Err(Error::argument("map and joint work in memory: they take no memory limit and no work folder"));
    }
    let split = |side: usize| Split::of(lines[side], lines.into_iter().any(has_paragraphs), engine.pool(), job);
    let sentences = [split(0)?, split(1)?];
    let lines: [&dyn Texts; 2] = [&sentences[0], &sentences[1]];
    if options.route.trains_vectors() {
        return vectors::induce(engine.device()?, lines, options, job);
    }
    if options.route.mines() {
        options.mine.check_for(engine.model()?.dimension())?;
    }
    let mut corpora = Screened::of(lines, !options.mine.has_automatic_cut(), engine.pool(), job)?;
    let mut retrieving = match (engine.model(), options.lexicon.retrieved_words()) {
        (Ok(model), Some(most)) => Some(Retrieving::prepare(model, &mut corpora, most, job)?),
        _ => None,
    };
    let found = match (&mut retrieving, options.route.mines()) {
        (Some(retrieving), true) => retrieving.mine(engine.model()?, &corpora, &options.mine, job)?,
        (None, true) => mine_screened(engine.model()?, &corpora, [None, None], &options.mine, job)?,
        (Some(retrieving), false) => retrieving.encode(engine.model()?, &corpora, job).map(|()| Mined::default())?,
        (None, false) => Mined::default(),
    };
    let rows = corpora.sides.each_ref().map(|rows| rows as &dyn Texts);
    let (generated, cut_translations) =
        if options.route.translates() { generate::generate(rows, &options.generate, job)? } else { Default::default() };

    let id = |side: usize, sentence: usize| (sentences[side].line_of(sentence) + 1).to_string();
    let mined_side = |side: usize, index: usize| Sentence {
        id: id(side, index),
        ..Sentence::new(lines[side].get(index), Words::Raw)
    };
    let mined = found.pairs.iter().map(|pair| [mined_side(0, pair.source), mined_side(1, pair.target)]);
    let made = generated[0].iter().zip(generated[1].iter());
    let made = made.map(|(source, target)| [source, target].map(|text| Sentence::new(text, Words::Raw)));
    let sources = Sources {
        total: mined.len() + made.len(),
        mined_pairs: (options.route == Route::Both).then_some(mined.len()),
        corpora: retrieving.as_ref().map(|retrieving| &retrieving.words),
    };
    let pairs = mined.chain(made).map(Ok);
    let mut induced = align_and_rank(engine, pairs, sources, options, job)?;
    induced.lexicon.mining = histogram(&found);
    if let Some(retrieving) = retrieving.filter(|_| options.lexicon.examples > 0) {
        retrieving.add_examples(&mut induced.lexicon, &corpora, id, job)?;
    }
    Ok(Induced { cut_lines: found.cut_lines, cut_translations, left_out: corpora.left_out, generated, ..induced })
}

fn histogram(Mined { pairs, below_cut, .. }: &Mined) -> Option<MiningScores> {
    const BINS: usize = 60;
    let scores = || pairs.iter().map(|pair| pair.score).chain(below_cut.iter().copied());
    let (high, low, mut counts) = (scores().next()?, scores().next_back()?, vec![0; BINS]);
    scores().for_each(|score| counts[(((score - low) / (high - low) * BINS as f32) as usize).min(BINS - 1)] += 1);
    Some(MiningScores { low, high, counts, cut: pairs.last().map(|pair| pair.score), kept: pairs.len() })
}

/// A lexicon from sentence pairs. `total` is their number for progress reports, or zero.
pub fn lexicon_from_bitext<'a>(
    engine: Engine,
    pairs: impl Iterator<Item = Result<Pair<'a>>>,
    total: usize,
    options: &InduceOptions,
    job: &Job,
) -> Result<Induced> {
    align_and_rank(engine, pairs, Sources { total, mined_pairs: None, corpora: None }, options, job)
}

/// What is known of the sentence pairs ahead of aligning them.
struct Sources<'a> {
    /// Their number, or zero.
    total: usize,
    /// The number of mined ones, where generated ones follow.
    mined_pairs: Option<usize>,
    corpora: Option<&'a [CorpusWords; 2]>,
}

fn align_and_rank<'a>(
    engine: Engine,
    pairs: impl Iterator<Item = Result<Pair<'a>>>,
    Sources { total, mined_pairs, corpora }: Sources,
    options: &InduceOptions,
    job: &Job,
) -> Result<Induced> {
    options.lexicon.check(engine)?;
    let (mut linked, mut done) = (LinkedBitext::new(&options.lexicon, job.memory()), 0);
    Aligner::new(engine, &options.align)?.align(pairs, total, job, |pair, alignment| {
        if mined_pairs == Some(done) {
            linked.end_mined();
        }
        done += 1;
        linked.push_or_skip(&pair, alignment)
    })?;
    linked.lexicon_with(corpora, &options.lexicon, engine, job)
}
