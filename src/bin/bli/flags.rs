//! Flags that several subcommands share.

use std::path::PathBuf;

use bli::Result;
use bli::device::{Device, DeviceChoice, DeviceOptions, Margin, Precision};
use bli::job::{Job, Pool};
use bli::mine::{MineOptions, Retrieval};
use bli::model::{DEFAULT_MODEL, Engine, Model};
use bli::search::IndexOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Model and device")]
pub struct ModelFlags {
    /// A name on the Hugging Face hub, or a folder
    #[arg(long, value_name = "NAME|DIR", default_value = DEFAULT_MODEL)]
    model: PathBuf,
    #[command(flatten)]
    pub device: DeviceFlags,
}

impl ModelFlags {
    pub fn open(&self, languages: &[Option<String>; 2], job: &Job) -> Result<Model> {
        Model::open_for(&self.model, self.device.options(), languages, job)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model and device")]
pub struct DeviceFlags {
    /// auto, cpu, cuda or cuda:N
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    /// The model's arithmetic
    #[arg(long, value_enum, default_value_t)]
    precision: Precision,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    threads: usize,
}

impl DeviceFlags {
    /// For searching without a model.
    pub fn open(&self, job: &Job) -> Result<Device> {
        Device::open(self.options(), job)
    }

    pub fn options(&self) -> DeviceOptions {
        DeviceOptions { device: self.device, precision: self.precision, threads: self.threads }
    }
}

/// A model, or less for work that needs none.
pub enum Opened {
    Model(Box<Model>),
    Device(Device),
    Threads(Pool),
}

impl Opened {
    pub fn new(flags: &ModelFlags, needs_model: bool, languages: &[Option<String>; 2], job: &Job) -> Result<Self> {
        if needs_model {
            flags.open(languages, job).map(Box::new).map(Self::Model)
        } else {
            Pool::new(flags.device.threads).map(Self::Threads)
        }
    }

    pub fn engine(&self) -> Engine<'_> {
        match self {
            Self::Model(model) => Engine::Model(model),
            Self::Device(device) => Engine::Device(device),
            Self::Threads(pool) => Engine::Threads(pool),
        }
    }

    pub fn device_name(&self) -> String {
        self.engine().device().map_or_else(|_| "cpu (no model)".into(), Device::name)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mining")]
pub struct MarginFlags {
    /// How a pair's cosine is set against its neighbours'
    #[arg(long, value_enum, default_value_t)]
    margin: Margin,
    /// Nearest neighbours per sentence
    #[arg(short = 'k', long, value_name = "K", default_value_t = MineOptions::default().neighbours)]
    neighbours: usize,
    /// Search approximately, in a FAISS index such as PCA128,IVF4096,PQ64x4fs; needs a build with FAISS
    #[arg(long, value_name = "FACTORY")]
    index: Option<String>,
    /// The index's settings, such as nprobe=8 [default: nprobe=16,efSearch=64]
    #[arg(long, value_name = "NAME=N,...", requires = "index")]
    index_parameters: Option<String>,
}

impl MarginFlags {
    pub fn options(&self) -> Result<MineOptions> {
        let index =
            self.index.clone().map(|factory| IndexOptions { factory, parameters: self.index_parameters.clone() });
        let options = MineOptions { neighbours: self.neighbours, margin: self.margin, index, ..MineOptions::default() };
        options.check().map(|()| options)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mining")]
pub struct MineFlags {
    #[command(flatten)]
    margin: MarginFlags,
    /// Which best matches become pairs
    #[arg(long, value_enum, default_value_t)]
    retrieval: Retrieval,
    /// Keep pairs that score over this [default: where the scores rise above chance]
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    threshold: Option<f32>,
    /// Keep only this share, from 0 to 1, of all pairs or of those over --threshold
    #[arg(long, value_name = "SHARE")]
    keep: Option<f32>,
}

impl MineFlags {
    pub fn options(&self, preset: MineOptions) -> Result<MineOptions> {
        let options = MineOptions {
            retrieval: self.retrieval,
            threshold: self.threshold.or(preset.threshold),
            share: self.keep.or(preset.share),
            ..self.margin.options()?
        };
        options.check().map(|()| options)
    }
}
