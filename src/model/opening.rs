//! From a checkpoint's files to a model on a device.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Model;
use super::adapter::Adapted;
use super::batching::TokenBudget;
use super::config::Config;
use super::encoder::{Encoder, Network, Purpose};
use super::identity::Identity;
use super::locate::Cache;
use super::modules::{Head, Listing, PoolingMode};
use super::profile::Profile;
use super::seq2seq::{self, StackEncoder, StackWeights};
use super::tokenizer::Tokenizer;
use super::weights::{EncoderWeights, TensorFile};
use crate::device::decoding::Decoding;
use crate::device::{AnyBackend, Device, DeviceOptions, Needs};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};

/// What an encoder is told beside its name.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cache: Cache,
    /// The source and the target language, which the encoders of mBART and NLLB must be told.
    pub languages: [Option<String>; 2],
    /// For a checkpoint without `modules.json`.
    pub pooling: Option<PoolingMode>,
    /// The folder of a LoRA adapter for alignment.
    pub adapter: Option<PathBuf>,
}

impl Settings {
    fn check(&self, config: &Config, listing: Option<&Listing>) -> Result<()> {
        let is_translator = config.seq2seq.is_some();
        if is_translator && listing.is_some() {
            return Err(Error::model("sentence-transformers modules on an encoder-decoder are not supported"));
        }
        Err(Error::argument(match self.pooling {
            Some(_) if listing.is_some() => "`pooling` has no effect here: the model's modules.json decides",
            Some(pooling) if is_translator && pooling != PoolingMode::Mean => "a translator's `pooling` is always mean",
            _ if is_translator && self.adapter.is_some() => "`adapter` is for BERT and XLM-R, not for a translator",
            _ => return Ok(()),
        }))
    }
}

impl Model {
    /// `name` is a folder, or a name on the Hugging Face hub, which is downloaded unless it is in the cache.
    pub fn open(name: impl AsRef<Path>, options: DeviceOptions, job: &Job) -> Result<Self> {
        Self::open_with(name.as_ref(), options, &Settings::default(), job)
    }

    pub fn open_with(name: &Path, options: DeviceOptions, settings: &Settings, job: &Job) -> Result<Self> {
        options.check()?;
        let root = settings.cache.locate(name, job)?;
        let listing = Listing::read(&root)?;
        let folder = root.join(Listing::transformer_folder(listing.as_ref()));
        let config = Config::read(&folder)?;
        settings.check(&config, listing.as_ref()).map_err(|error| error.at(name.display()))?;
        let head = Head::read(&root, listing.as_ref(), settings.pooling.unwrap_or_default(), config.width)?;
        let (file, profile) = (TensorFile::open(&folder)?, Profile::of(&config));
        let adapt = |adapter: &PathBuf| Adapted::read(adapter, &EncoderWeights::find(&file, &config)?.layers);
        let adapted = settings.adapter.as_ref().map(adapt).transpose()?;
        let mut footprint = config.footprint();
        footprint.weights *= 1 + usize::from(adapted.is_some());
        let needs = Needs { cpu_arithmetic: profile.arithmetic, footprint, runs_in_fp8: config.seq2seq.is_none() };
        let load = |backend: &AnyBackend, pool: &Pool| {
            let network = match backend {
                AnyBackend::Cpu(cpu) => load_network(cpu.clone(), &config, &file, adapted.as_ref(), &head)?,
                AnyBackend::Cuda(cuda) => load_network(cuda.clone(), &config, &file, adapted.as_ref(), &head)?,
            };
            // Nearly every call needs these layers.
            pool.try_for_each(1..profile.layer + 1, |layer| network.load(layer, Purpose::Alignment)).map(|()| network)
        };
        job.begin(Stage::Load, 0)?;
        let tokenizer = || Tokenizer::open(&folder, config.vocabulary, head.lower_case);
        let (device, network, tokenizer) = Device::open_for(options, needs, job, load, tokenizer)?;
        let tokenizer = tokenizer?;
        let frames = match &config.seq2seq {
            Some(shape) => seq2seq::encoder_frames(shape, &tokenizer, &settings.languages),
            None => [(); 2].map(|()| [(); 2].map(|()| Ok(tokenizer.frame.clone()))),
        };
        let sentence_limit = config.positions.min(head.max_tokens.unwrap_or(usize::MAX));
        if frames.as_flattened().iter().flatten().any(|frame| !(1..sentence_limit).contains(&frame.len())) {
            return Err(Error::model("its sentences have no special tokens, or no room for text").at(folder.display()));
        }
        let mut identity = Identity::new(root, network.batch_tokens());
        identity.pooling = settings.pooling.filter(|&pooling| pooling != PoolingMode::Mean);
        Ok(Self {
            identity,
            budget: TokenBudget::new(network.batch_tokens()),
            adapter: adapted.map(|adapted| adapted.key),
            assumes_pooling: listing.is_none() && settings.pooling.is_none() && config.seq2seq.is_none(),
            network,
            tokenizer,
            frames,
            profile,
            config,
            dimension: head.dimension,
            sentence_limit,
            device,
        })
    }
}

fn load_network<B: Decoding>(
    backend: Arc<B>,
    config: &Config,
    file: &TensorFile,
    adapted: Option<&Adapted>,
    head: &Head,
) -> Result<Box<dyn Network>> {
    let adapted = adapted.map(|adapted| adapted.layers.clone());
    Ok(match &config.seq2seq {
        Some(shape) => Box::new(StackEncoder::new(backend, shape, &StackWeights::find(file, shape, 0)?)?),
        None => Box::new(Encoder::new(backend, config, EncoderWeights::find(file, config)?, adapted, head)?),
    })
}
