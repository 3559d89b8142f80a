//! A multilingual encoder: its checkpoint, its tokenizer, and sentence vectors from it.

mod adapter;
mod batching;
mod config;
mod embedding;
mod encoder;
mod export;
mod files;
mod hub;
mod identity;
mod locate;
mod modules;
mod opening;
mod profile;
mod seq2seq;
mod subwords;
mod tokenizer;
mod vectors;
mod vocabulary;
mod weights;
mod workspaces;

use batching::TokenBudget;
pub(crate) use batching::chunks;
use config::Config;
pub(crate) use embedding::STATE_SCALE;
pub use embedding::{Embedded, note_on_cut_lines};
use encoder::Network;
pub(crate) use encoder::{Compared, Comparison, PairBatch, Purpose, Readout};
pub(crate) use export::Export;
pub(crate) use files::every_file;
use identity::Identity;
pub use locate::Cache;
pub use modules::PoolingMode;
pub use opening::Settings;
use profile::Profile;
pub use seq2seq::{Direction, Search, Translation, Translator};
pub(crate) use tokenizer::Frame;
use tokenizer::Tokenizer;
pub(crate) use vectors::{Encoded, WordStates};
pub use vectors::{SentenceVectors, Unrounded};

use crate::device::Device;
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::storage::{Folder, Key};

pub const DEFAULT_MODEL: &str = "sentence-transformers/LaBSE";

/// The most subwords on one side of a pair that can be aligned.
pub const MAX_SUBWORDS: usize = 4096;

/// A loaded model. Any number of threads may use it at once.
pub struct Model {
    pub(crate) network: Box<dyn Network>,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) budget: TokenBudget,
    pub(crate) profile: Profile,
    pub(crate) identity: Identity,
    adapter: Option<Key>,
    /// Nothing says how its sentence vectors are made.
    pub(crate) assumes_pooling: bool,
    config: Config,
    dimension: usize,
    frames: [[Result<Frame>; 2]; 2],
    /// Tokens that count towards a sentence's vector, special ones included.
    sentence_limit: usize,
    device: Device,
}

/// What a stage runs on. Some methods need no model.
#[derive(Clone, Copy)]
pub enum Engine<'a> {
    Model(&'a Model),
    /// Can search, but not encode.
    Device(&'a Device),
    Threads(&'a Pool),
}

impl<'a> From<&'a Model> for Engine<'a> {
    fn from(model: &'a Model) -> Self {
        Self::Model(model)
    }
}

impl<'a> Engine<'a> {
    pub fn model(self) -> Result<&'a Model> {
        match self {
            Self::Model(model) => Ok(model),
            _ => Err(Error::argument("this method needs a model")),
        }
    }

    pub fn device(self) -> Result<&'a Device> {
        match self {
            Self::Device(device) => Ok(device),
            _ => self.model().map(Model::device),
        }
    }

    pub fn pool(self) -> &'a Pool {
        match self {
            Self::Model(model) => model.device.pool(),
            Self::Device(device) => device.pool(),
            Self::Threads(pool) => pool,
        }
    }
}

impl Model {
    /// The special tokens of a side's sentences, when their vectors are wanted or else their words' states.
    pub(crate) fn frame(&self, readout: Readout, side: usize) -> Result<&Frame> {
        self.frames[usize::from(readout != Readout::Sentence)][side].as_ref().map_err(Error::clone)
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The length of a sentence's vector.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The id of a word that is one subword. Vocabularies list those roughly from the commonest on.
    pub(crate) fn id_of_word(&self, word: &str) -> Option<u32> {
        match self.tokenizer.tokenize(word, 1).ok()?[..] {
            [only] => Some(only.id),
            _ => None,
        }
    }

    /// The length of a token's state.
    pub(crate) fn state_width(&self) -> usize {
        self.config.width
    }

    pub fn layers(&self) -> usize {
        self.config.layers
    }

    /// Vocabulary, width and layers, by which something trained on this model's states recognises it.
    pub(crate) fn shape(&self) -> [u32; 3] {
        [self.config.vocabulary, self.config.width, self.config.layers].map(|size| size as u32)
    }

    /// The tokens that the encoder sees at once, special ones included.
    pub(crate) fn positions(&self) -> usize {
        self.config.positions
    }

    /// For work that is kept in a folder.
    pub(crate) fn key(&self, folder: &Folder, job: &Job) -> Result<Key> {
        self.charge(self.profile.layer, job)?;
        Ok(self.identity.key(self.device.key(folder), job)?.and_options(&self.frames))
    }

    /// The same on any device and in any release: its files, and the tokens that name its languages.
    pub(crate) fn fingerprint(&self, job: &Job) -> Result<Key> {
        let frames = self.frames.as_flattened().iter().flatten();
        let files = self.identity.key(Key::default(), job)?;
        Ok(frames.fold(files, |key, frame| key.and_values(&frame.before).and_values(&frame.after)))
    }

    /// What links depend on beside the model's own key.
    pub(crate) fn and_adapter(&self, key: Key) -> Key {
        self.adapter.iter().fold(key, Key::and)
    }

    /// Counts an estimate of the host's memory that the model takes, up to this layer, against the job's limit.
    pub(crate) fn charge(&self, depth: usize, job: &Job) -> Result<()> {
        let adapted = (1..=self.layers())
            .filter(|&layer| self.adapter.is_some() && self.network.is_loaded(layer, Purpose::Alignment));
        let weights = (depth.max(self.profile.layer) + adapted.count())
            * self.config.layer_weights()
            * self.device.weight_bytes();
        let batches = self.device.pool().threads() * self.network.batch_tokens() * self.token_bytes();
        self.tokenizer.limit_cache(job.memory().limit() / 32);
        job.memory().charge_model(weights + batches + self.tokenizer.bytes())
    }

    /// A GPU holds the states itself, and its threads only have text and results in hand.
    fn token_bytes(&self) -> usize {
        let Config { width, feed_forward, .. } = self.config;
        if self.device.is_gpu() { width } else { (8 * width + 2 * feed_forward) * size_of::<f32>() }
    }

    pub(crate) fn bytes_beyond_batch(&self, tokens: usize) -> usize {
        tokens.saturating_sub(self.network.batch_tokens()) * self.token_bytes()
    }

    /// Loads the layers up to `depth` on all threads, ahead of the batches that would each wait for them.
    pub(crate) fn load_layers(&self, depth: usize, purpose: Purpose, job: &Job) -> Result<()> {
        self.charge(depth, job)?;
        let missing: Vec<usize> = (1..=depth).filter(|&layer| !self.network.is_loaded(layer, purpose)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        job.begin(Stage::Load, missing.len() as u64)?;
        self.device.pool().run(
            job,
            missing.into_iter().map(Ok),
            |layer, _| self.network.load(layer, purpose),
            |()| job.advance(1),
        )
    }
}
