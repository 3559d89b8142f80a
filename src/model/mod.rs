//! A multilingual encoder: its checkpoint, its tokenizer, and sentence vectors from it.

mod batching;
mod config;
#[cfg(feature = "hub")]
mod download;
mod embedding;
mod encoder;
mod identity;
mod locate;
mod modules;
mod profile;
mod seq2seq;
mod subwords;
mod tokenizer;
mod vectors;
mod weights;
mod workspaces;

use std::path::Path;
use std::sync::Arc;

use batching::TokenBudget;
pub(crate) use batching::chunks;
use config::Config;
pub use embedding::{Embedded, note_on_cut_lines};
pub(crate) use encoder::{Compared, Comparison, PairBatch, Readout};
use encoder::{Encoder, Network};
use identity::Identity;
use modules::{Head, Listing};
use profile::Profile;
pub use seq2seq::{Direction, Search, Translation, Translator};
use seq2seq::{StackEncoder, StackWeights};
pub(crate) use tokenizer::Frame;
use tokenizer::Tokenizer;
pub(crate) use vectors::{Encoded, WordStates};
pub use vectors::{SentenceVectors, Unrounded};
use weights::{EncoderWeights, TensorFile};

use crate::device::decoding::Decoding;
use crate::device::{AnyBackend, Device, DeviceOptions, Needs};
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
    /// `name` is a folder, or a name on the Hugging Face hub, which is downloaded unless it is in the cache.
    pub fn open(name: impl AsRef<Path>, options: DeviceOptions, job: &Job) -> Result<Self> {
        Self::open_for(name, options, &[None, None], job)
    }

    /// The same for a source and a target language, which the encoders of mBART and NLLB must be told.
    pub fn open_for(
        name: impl AsRef<Path>,
        options: DeviceOptions,
        languages: &[Option<String>; 2],
        job: &Job,
    ) -> Result<Self> {
        options.check()?;
        let root = locate::locate(name.as_ref(), job)?;
        let listing = Listing::read(&root)?;
        let folder = root.join(listing.as_ref().map_or(Path::new(""), Listing::transformer_folder));
        let config = Config::read(&folder)?;
        if config.seq2seq.is_some() && listing.is_some() {
            return Err(Error::model("sentence-transformers modules on an encoder-decoder are not supported")
                .at(root.display()));
        }
        let head = Head::read(&root, listing.as_ref(), config.width)?;
        let (file, profile) = (TensorFile::open(&folder)?, Profile::of(&config));
        let needs = Needs {
            cpu_arithmetic: profile.arithmetic,
            footprint: config.footprint(),
            runs_in_fp8: config.seq2seq.is_none(),
        };
        let load = |backend: &AnyBackend, pool: &Pool| {
            let network = match backend {
                AnyBackend::Cpu(cpu) => load_network(cpu.clone(), &config, &file, &head)?,
                AnyBackend::Cuda(cuda) => load_network(cuda.clone(), &config, &file, &head)?,
            };
            // Nearly every call needs these layers.
            pool.try_for_each(1..profile.layer + 1, |layer| network.load(layer)).map(|()| network)
        };
        job.begin(Stage::Load, 0)?;
        let tokenizer = || Tokenizer::open(&folder.join("tokenizer.json"), config.vocabulary, head.lower_case);
        let (device, network, tokenizer) = Device::open_for(options, needs, job, load, tokenizer)?;
        let tokenizer = tokenizer?;
        let frames = match &config.seq2seq {
            Some(shape) => seq2seq::encoder_frames(shape, &tokenizer, languages),
            None => [(); 2].map(|()| [(); 2].map(|()| Ok(tokenizer.frame.clone()))),
        };
        let sentence_limit = config.positions.min(head.max_tokens.unwrap_or(usize::MAX));
        if frames.as_flattened().iter().flatten().any(|frame| !(1..sentence_limit).contains(&frame.len())) {
            return Err(Error::model("its sentences have no special tokens, or no room for text").at(folder.display()));
        }
        let budget = TokenBudget::new(network.batch_tokens());
        Ok(Self {
            identity: Identity::new(root, network.batch_tokens()),
            network,
            tokenizer,
            frames,
            budget,
            profile,
            config,
            dimension: head.dimension,
            sentence_limit,
            device,
        })
    }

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

    /// Counts an estimate of the host's memory that the model takes, up to this layer, against the job's limit.
    pub(crate) fn charge(&self, depth: usize, job: &Job) -> Result<()> {
        let weights = depth.max(self.profile.layer) * self.config.layer_weights() * self.device.weight_bytes();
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
    pub(crate) fn load_layers(&self, depth: usize, job: &Job) -> Result<()> {
        self.charge(depth, job)?;
        let missing: Vec<usize> = (1..=depth).filter(|&layer| !self.network.is_loaded(layer)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        job.begin(Stage::Load, missing.len() as u64)?;
        self.device.pool().run(
            job,
            missing.into_iter().map(Ok),
            |layer, _| self.network.load(layer),
            |()| job.advance(1),
        )
    }
}

fn load_network<B: Decoding>(
    backend: Arc<B>,
    config: &Config,
    file: &TensorFile,
    head: &Head,
) -> Result<Box<dyn Network>> {
    Ok(match &config.seq2seq {
        Some(shape) => Box::new(StackEncoder::new(backend, shape, &StackWeights::find(file, shape, 0)?)?),
        None => Box::new(Encoder::new(backend, config, EncoderWeights::find(file, config)?, head)?),
    })
}
