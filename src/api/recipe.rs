//! From the caller's options to those of the stages. Here alone are they merged with the preset.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::call::Call;
use super::options::{DeviceKind, Options, WordSplit};
use crate::align::{AlignOptions, TrainedAligner};
use crate::device::{DeviceChoice, DeviceOptions};
use crate::error::{Error, Result};
use crate::formats::bitext::Bitext;
use crate::formats::source::{Reading, TextFile, encoding_named};
use crate::formats::{lexicon, trained};
use crate::induce::{GenerateOptions, InduceOptions, Route, VectorOptions};
use crate::lexicon::{Filter, Lexicon, LexiconOptions, Tables};
use crate::mine::MineOptions;
use crate::model::{Cache, Search};
use crate::search::IndexOptions;
use crate::vectors::{JointMethod, TrainOptions};

fn as_size(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

impl Options {
    pub fn languages(&self) -> [Option<String>; 2] {
        [self.source_language.clone(), self.target_language.clone()]
    }

    pub fn reading(&self) -> Result<Reading> {
        let encoding = self.encoding.as_deref().map(encoding_named).transpose()?;
        Ok(Reading { encoding, languages: self.languages(), keeps_going: self.keep_going, ..Reading::default() })
    }

    pub fn bitext_in(&self, file: TextFile) -> Result<Bitext> {
        let columns =
            self.columns.as_deref().map(str::parse).transpose().map_err(|error: Error| error.at("`columns`"))?;
        Ok(Bitext::new(file, None, self.bitext_format).with_columns(columns))
    }

    pub(super) fn cache(&self) -> Cache {
        Cache { folder: self.cache_dir.clone(), is_thorough: false }
    }

    pub fn device_options(&self) -> DeviceOptions {
        let device = match self.device.unwrap_or_default() {
            DeviceKind::Auto => DeviceChoice::Auto,
            DeviceKind::Cpu => DeviceChoice::Cpu,
            DeviceKind::Cuda => DeviceChoice::Cuda(self.device_index.unwrap_or(0)),
        };
        DeviceOptions { device, precision: self.precision.unwrap_or_default(), threads: self.threads.unwrap_or(0) }
    }

    pub(super) fn is_tokenised(&self) -> bool {
        self.words == Some(WordSplit::Spaces)
    }

    pub(super) fn seed(&self) -> u64 {
        self.random_seed.unwrap_or(0)
    }

    pub(super) fn vocabulary_limit(&self) -> Option<usize> {
        self.max_vocabulary.map(as_size)
    }

    /// A first layer without a count can only mean that layer alone.
    fn layers(&self) -> Option<RangeInclusive<usize>> {
        let first = self.first_layer.or(self.layer_count.map(|_| 0))?;
        Some(first..=first + self.layer_count.unwrap_or(1) - 1)
    }

    fn mining(&self, preset: MineOptions) -> MineOptions {
        MineOptions {
            neighbours: self.neighbours.unwrap_or(preset.neighbours),
            margin: self.margin.unwrap_or(preset.margin),
            retrieval: self.retrieval.unwrap_or(preset.retrieval),
            threshold: self.threshold.or(preset.threshold),
            share: self.keep_share.or(preset.share),
            index: self
                .index
                .clone()
                .map(|factory| IndexOptions { factory, parameters: self.index_parameters.clone() }),
        }
    }

    fn alignment(&self, trained: Option<Arc<TrainedAligner>>, preset: AlignOptions) -> AlignOptions {
        AlignOptions {
            method: self.aligner.or(trained.as_deref().map(TrainedAligner::method)).unwrap_or(preset.method),
            layers: self.layers(),
            level: self.level.unwrap_or(preset.level),
            distortion: self.distortion.unwrap_or(preset.distortion),
            threshold: self.link_threshold,
            symmetrization: self.symmetrization.unwrap_or(preset.symmetrization),
            keep_similarities: self.keep_similarities,
            trained,
            random_seed: self.seed(),
            ..preset
        }
    }

    fn ranking(
        &self,
        seed: Option<Arc<Lexicon>>,
        filter: Option<Arc<Filter>>,
        preset: LexiconOptions,
    ) -> LexiconOptions {
        LexiconOptions {
            seed,
            filter,
            min_score: self.min_score,
            min_count: self.min_count.unwrap_or(0) as u64,
            top: self.top,
            random_seed: self.seed(),
            max_words: self.max_words.unwrap_or(1),
            examples: self.examples.unwrap_or(0),
            tables: if self.keep_tables { Tables::BesideEntries } else { Tables::No },
            max_vocabulary: self.vocabulary_limit(),
            ..preset
        }
    }

    fn generation(&self, preset: Search) -> GenerateOptions {
        let search = Search {
            beam: self.beam.or(preset.beam.filter(|_| self.top_p.is_none())),
            top_p: self.top_p,
            max_length: self.max_length.map(as_size).or(preset.max_length),
            random_seed: self.seed(),
        };
        GenerateOptions {
            translator: self.translator.clone(),
            languages: self.languages(),
            prefix: self.prefix.clone(),
            search,
        }
    }

    fn word_vectors(&self, mut preset: VectorOptions) -> VectorOptions {
        preset.train = TrainOptions {
            dimension: self.dimension.or(preset.train.dimension),
            epochs: self.epochs.or(preset.train.epochs),
            window: self.window,
            negatives: self.negatives,
            min_count: self.min_word_count,
            random_seed: self.seed(),
        };
        preset.map_vocabulary = self.map_vocabulary.or(preset.map_vocabulary);
        preset.smt.refinements = self.refinements.unwrap_or(preset.smt.refinements);
        preset.smt.sample = self.sample.or(preset.smt.sample);
        preset.smt.random_seed = self.seed();
        preset.joint = match self.method {
            Some(Route::JointSentid) => JointMethod::Sentid,
            _ => self.joint_method.unwrap_or(preset.joint),
        };
        preset
    }
}

impl Call<'_> {
    /// The options of all stages, with the seed lexicon, filter and aligner that they name.
    pub fn recipe(&self) -> Result<InduceOptions> {
        let options = self.options;
        let aligner = match &options.load_aligner {
            Some(path) => Some(trained::load(path, TrainedAligner::restore)?.into()),
            None => options.trained_aligner.clone(),
        };
        let seed = match &options.seed_lexicon_file {
            Some(path) => Some(lexicon::read_entries(&self.text_file(path))?.into()),
            None => options.seed_lexicon.clone(),
        };
        let filter = match &options.load_filter {
            Some(path) => Some(trained::load(path, Filter::restore)?.into()),
            None => options.filter.clone(),
        };
        let preset = InduceOptions::from(options.preset.unwrap_or_default());
        let recipe = InduceOptions {
            route: options.method.unwrap_or(preset.route),
            generate: options.generation(preset.generate.search),
            vectors: options.word_vectors(preset.vectors),
            mine: options.mining(preset.mine),
            align: options.alignment(aligner, preset.align),
            lexicon: options.ranking(seed, filter, preset.lexicon),
        };
        recipe.align.check()?;
        recipe.generate.search.check()?;
        Ok(recipe)
    }
}
