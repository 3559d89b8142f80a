//! The options of all stages.

use std::ffi::c_char;

use super::arguments::{choice, label, languages, sized};
use super::lexicon::bli_lexicon;
use super::model::bli_model;
use super::trained::{bli_filter, bli_trained_aligner};
use super::translate::bli_translator;
use crate::align::{AlignOptions, Level, Method, Symmetrization};
use crate::device::{Device, DeviceOptions, Margin};
use crate::error::{Error, Result};
use crate::induce::{GenerateOptions, InduceOptions, Preset, Route, VectorOptions};
use crate::job::{Job, Pool};
use crate::lexicon::{LexiconOptions, Tables};
use crate::mine::{MineOptions, Retrieval};
use crate::model::{Engine, Search};
use crate::search::IndexOptions;
use crate::vectors::JointMethod;

/// The defaults of the other options.
pub type bli_preset = u32;
/// Whatever measures best. Results may improve from release to release.
pub const BLI_PRESET_BEST: bli_preset = 0;
/// The recipe of Shi, Zettlemoyer and Wang 2021.
pub const BLI_PRESET_PAPER: bli_preset = 1;

/// How two monolingual corpora become a lexicon.
pub type bli_method = u32;
/// Find the sentences that translate each other.
pub const BLI_METHOD_MINE: bli_method = 0;
/// Translate the sentences, in both directions if the translator can.
pub const BLI_METHOD_GENERATE: bli_method = 1;
pub const BLI_METHOD_BOTH: bli_method = 2;
/// Train word vectors for each language and map them onto each other. With this and the next two, the model may be NULL;
/// one that is given only lends its device. A mapping that fails is BLI_ERROR_INPUT.
pub const BLI_METHOD_MAP: bli_method = 3;
/// From those, learn to translate the corpora, and train BIVEC's joint vectors on the translations.
pub const BLI_METHOD_JOINT: bli_method = 4;
/// The same with SENTID's.
pub const BLI_METHOD_JOINT_SENTID: bli_method = 5;

/// How a pair's cosine is set against the mean cosine of both sentences' neighbours.
pub type bli_margin = u32;
pub const BLI_MARGIN_RATIO: bli_margin = 0;
pub const BLI_MARGIN_DISTANCE: bli_margin = 1;
/// The cosine itself.
pub const BLI_MARGIN_ABSOLUTE: bli_margin = 2;

/// Which best matches become pairs.
pub type bli_retrieval = u32;
/// The best pairs of both directions, each sentence used once.
pub const BLI_RETRIEVAL_MAX: bli_retrieval = 0;
/// Sentences that are each other's best.
pub const BLI_RETRIEVAL_INTERSECT: bli_retrieval = 1;
/// The best target of each source.
pub const BLI_RETRIEVAL_FORWARD: bli_retrieval = 2;
/// The best source of each target.
pub const BLI_RETRIEVAL_BACKWARD: bli_retrieval = 3;

/// How words are linked.
pub type bli_aligner = u32;
/// The trained aligner's method if there is one, or else the preset's.
pub const BLI_ALIGNER_DEFAULT: bli_aligner = 0;
/// Words that are each other's best match (SimAlign).
pub const BLI_ALIGNER_ARGMAX: bli_aligner = 1;
/// Argmax, then a second round for the words left over (SimAlign).
pub const BLI_ALIGNER_ITERMAX: bli_aligner = 2;
/// Words whose row and column softmaxes both pass a threshold (awesome-align).
pub const BLI_ALIGNER_SOFTMAX: bli_aligner = 3;
/// Softmaxes over three layers, with neighbouring links supporting each other. The most accurate.
pub const BLI_ALIGNER_CONTEXT: bli_aligner = 4;
/// The one-to-one links of the greatest total similarity (SimAlign).
pub const BLI_ALIGNER_MATCH: bli_aligner = 5;
/// Argmax, grown by a small network that is trained on the batch.
pub const BLI_ALIGNER_MLP: bli_aligner = 6;
/// A statistical model that is trained on the batch. With it, a function's model may be NULL.
pub const BLI_ALIGNER_FAST_ALIGN: bli_aligner = 7;

/// How fast_align combines its two directions, by the names of atools.
pub type bli_symmetrization = u32;
pub const BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND: bli_symmetrization = 0;
pub const BLI_SYMMETRIZE_GROW_DIAG_FINAL: bli_symmetrization = 1;
pub const BLI_SYMMETRIZE_GROW_DIAG: bli_symmetrization = 2;
pub const BLI_SYMMETRIZE_INTERSECT: bli_symmetrization = 3;
pub const BLI_SYMMETRIZE_UNION: bli_symmetrization = 4;
/// At most one link for each target word.
pub const BLI_SYMMETRIZE_FORWARD: bli_symmetrization = 5;
/// At most one link for each source word.
pub const BLI_SYMMETRIZE_REVERSE: bli_symmetrization = 6;

/// What alignment compares.
pub type bli_level = u32;
/// Two words are linked if any of their subwords are.
pub const BLI_LEVEL_SUBWORD: bli_level = 0;
/// Each word's subword states are averaged first.
pub const BLI_LEVEL_WORD: bli_level = 1;

/// The options of all stages. A function uses those of the stages that it runs, and checks them all.
#[repr(C)]
pub struct bli_options {
    pub struct_size: usize,

    /// Mining: nearest neighbours per sentence, at most 64. The default is 4.
    pub neighbours: u32,
    pub margin: bli_margin,
    pub retrieval: bli_retrieval,
    /// Nonzero to use `threshold`.
    pub has_threshold: u32,
    /// What a mined pair's score must exceed. Without this and `keep_share`, the cut is where scores rise above chance.
    pub threshold: f32,
    /// Up to 1: keep only this share, the best, of all pairs or of those over the threshold.
    pub keep_share: f32,

    /// Alignment: the method.
    pub aligner: bli_aligner,
    pub level: bli_level,
    /// Similarities are averaged over `layer_count` layers from this one on. Layer 0 is the embedding layer.
    pub first_layer: u32,
    /// The default, 0, takes the model's best layers.
    pub layer_count: u32,
    /// Up to 1: how much argmax, itermax and match prefer words at similar positions.
    pub distortion: f32,
    /// Up to 1: what a context or softmax link must exceed. The default suits the model.
    pub link_threshold: f32,
    pub symmetrization: bli_symmetrization,
    /// Nonzero to keep each pair's similarity matrix, with the context, argmax, itermax or match method.
    pub keep_similarities: u32,

    /// Lexicons: the most translations of a word.
    pub top: u32,
    /// The fewest links of an entry. 1 leaves out what only word retrieval found.
    pub min_count: u32,
    /// Nonzero to use `min_score`.
    pub has_min_score: u32,
    /// From 0 to 1: the least score of an entry. The default is 0.2 for a word's best and 0.3 for its others.
    pub min_score: f32,

    pub preset: bli_preset,
    /// The threads of a call without a model. The default is one for each core.
    pub threads: u32,
    /// Makes training repeat, or differ.
    pub random_seed: u64,
    /// Align with this, and train nothing.
    pub trained_aligner: *const bli_trained_aligner,
    /// Known translations on which to train a filter for the lexicon.
    pub seed_lexicon: *const bli_lexicon,
    /// A filter trained earlier, in place of a seed lexicon.
    pub filter: *const bli_filter,

    /// Lexicons: the most words on a side of an entry, up to 8. The default is 1.
    pub max_words: u32,
    /// The example sentences to keep for each entry, which JSON Lines, TBX and HTML files show.
    pub examples: u32,
    /// Nonzero to keep what the lexical tables of Moses and Marian are written from.
    pub keep_tables: u32,

    /// How bli_model_induce goes about it.
    pub method: bli_method,
    /// Translation: the translator of the methods that generate.
    pub translator: *const bli_translator,
    /// Such as "de", ending in NUL.
    pub source_language: *const c_char,
    pub target_language: *const c_char,
    /// The width of the beam, up to 32; 1 is greedy search. The default is the translator's.
    pub beam: u32,
    /// Up to 1: draw each token from the likeliest that hold this share of the probability.
    pub top_p: f32,
    /// The most tokens of a translation. The default is the translator's, or else 16 more than thrice the source's.
    pub max_length: u64,

    /// Mining: search approximately, in the index of this FAISS factory string, which ends in NUL. It needs a libbli
    /// that was built with FAISS.
    pub index: *const c_char,
    /// Such as "nprobe=16".
    pub index_parameters: *const c_char,

    /// Word retrieval in bli_model_induce: the commonest words of each corpus that take part. The default is 100,000.
    pub max_vocabulary: u64,
}

// SAFETY: all zeros is numbers and null pointers.
unsafe impl bytemuck::Zeroable for bli_options {}

pub(super) unsafe fn read(options: *const bli_options) -> Result<InduceOptions> {
    let given: bli_options = unsafe { sized(options, "options") }?;
    let preset = InduceOptions::from(choice(given.preset, &[Preset::Best, Preset::Paper], "preset")?);
    let (trained, seed, filter) =
        unsafe { (given.trained_aligner.as_ref(), given.seed_lexicon.as_ref(), given.filter.as_ref()) };
    let lexicon = LexiconOptions {
        seed: seed.map(|seed| seed.lexicon.clone()),
        filter: filter.map(|filter| filter.0.clone()),
        min_score: (given.has_min_score != 0).then_some(given.min_score),
        min_count: given.min_count.into(),
        top: (given.top != 0).then_some(given.top as usize),
        random_seed: given.random_seed,
        max_words: given.max_words as usize,
        examples: given.examples as usize,
        tables: if given.keep_tables == 0 { Tables::No } else { Tables::BesideEntries },
        max_vocabulary: (given.max_vocabulary != 0).then(|| given.max_vocabulary.try_into().unwrap_or(usize::MAX)),
        ..preset.lexicon
    };
    let align =
        align_options(&given, AlignOptions { trained: trained.map(|trained| trained.0.clone()), ..preset.align })?;
    let (top_p, usual) = (unless_zero(given.top_p), preset.generate.search);
    let search = Search {
        beam: (given.beam != 0).then_some(given.beam as usize).or(usual.beam.filter(|_| top_p.is_none())),
        top_p,
        max_length: (given.max_length != 0).then_some(given.max_length as usize).or(usual.max_length),
        random_seed: given.random_seed,
    };
    search.check()?;
    let translator = unsafe { given.translator.as_ref() }.map(|translator| translator.0.clone());
    let generate = GenerateOptions {
        translator,
        languages: unsafe { languages(given.source_language, given.target_language) }?,
        search,
    };
    let route = choice(
        given.method,
        &[Route::Mine, Route::Generate, Route::Both, Route::Map, Route::Joint, Route::Joint],
        "method",
    )?;
    let (factory, parameters) =
        unsafe { (label(given.index, "index")?, label(given.index_parameters, "index_parameters")?) };
    if factory.is_none() && parameters.is_some() {
        return Err(Error::argument("index_parameters needs an index"));
    }
    let index = factory.map(|factory| IndexOptions { factory, parameters });
    let joint = if given.method == BLI_METHOD_JOINT_SENTID { JointMethod::Sentid } else { JointMethod::Bivec };
    let vectors = VectorOptions { joint, ..preset.vectors }.with_seed(given.random_seed);
    Ok(InduceOptions {
        route,
        vectors,
        generate,
        mine: mine_options(&given, MineOptions { index, ..preset.mine })?,
        align,
        lexicon,
    })
}

fn unless_zero(value: f32) -> Option<f32> {
    (value != 0.0).then_some(value)
}

fn mine_options(given: &bli_options, preset: MineOptions) -> Result<MineOptions> {
    use Retrieval::*;
    let options = MineOptions {
        neighbours: if given.neighbours == 0 { preset.neighbours } else { given.neighbours as usize },
        margin: choice(given.margin, &[Margin::Ratio, Margin::Distance, Margin::Absolute], "margin")?,
        retrieval: choice(given.retrieval, &[Max, Intersect, Forward, Backward], "retrieval")?,
        threshold: (given.has_threshold != 0).then_some(given.threshold).or(preset.threshold),
        share: unless_zero(given.keep_share).or(preset.share),
        index: preset.index,
    };
    options.check().map(|()| options)
}

fn align_options(given: &bli_options, preset: AlignOptions) -> Result<AlignOptions> {
    use {Method::*, Symmetrization::*};
    let usual = preset.trained.as_ref().map_or(preset.method, |trained| trained.method());
    let heuristics = [GrowDiagFinalAnd, GrowDiagFinal, GrowDiag, Intersect, Union, Forward, Reverse];
    let (first, count) = (given.first_layer as usize, given.layer_count as usize);
    let options = AlignOptions {
        method: choice(given.aligner, &[usual, Argmax, Itermax, Softmax, Context, Match, Mlp, FastAlign], "aligner")?,
        // A first layer without a count can only mean that layer alone.
        layers: (first + count > 0).then(|| first..=first + count.max(1) - 1),
        level: choice(given.level, &[Level::Subword, Level::Word], "level")?,
        distortion: given.distortion,
        threshold: unless_zero(given.link_threshold),
        symmetrization: choice(given.symmetrization, &heuristics, "symmetrization")?,
        keep_similarities: given.keep_similarities != 0,
        random_seed: given.random_seed,
        ..preset
    };
    options.check().map(|()| options)
}

/// Runs `work` on the model, or without one on threads that last for this call.
pub(super) unsafe fn with_engine<R>(
    model: *const bli_model,
    options: *const bli_options,
    work: impl FnOnce(Engine, &InduceOptions) -> Result<R>,
) -> Result<R> {
    let (threads, options) = unsafe { (sized(options, "options")?.threads, read(options)?) };
    match unsafe { model.as_ref() } {
        Some(handle) => work(Engine::Model(&handle.model), &options),
        None if options.route.trains_vectors() => {
            let device =
                Device::open(DeviceOptions { threads: threads as usize, ..DeviceOptions::default() }, &Job::default())?;
            work(Engine::Device(&device), &options)
        }
        None => work(Engine::Threads(&Pool::new(threads as usize)?), &options),
    }
}
