//! What a call runs on: the caller's model, or as little as the work needs.

use std::path::Path;
use std::sync::Arc;

use super::call::{Call, Caller, refuse};
use super::options::{Declaration, DeviceKind, Options, Step};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::job::{NoteKind, Pool};
use crate::model::{DEFAULT_MODEL, Engine, Model, Settings, Translator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Threads,
    /// A search, which may run on a GPU.
    Device,
    Model,
}

impl Need {
    pub fn model_if(is_needed: bool) -> Self {
        if is_needed { Self::Model } else { Self::Threads }
    }
}

pub enum Context<'a> {
    Lent(&'a Model),
    Model(Box<Model>),
    Device(Device),
    Threads(Box<Pool>),
}

impl Context<'_> {
    pub fn engine(&self) -> Engine<'_> {
        match self {
            Self::Lent(model) => Engine::Model(model),
            Self::Model(model) => Engine::Model(model),
            Self::Device(device) => Engine::Device(device),
            Self::Threads(pool) => Engine::Threads(pool),
        }
    }
}

impl<'a> Call<'a> {
    /// Refuses the options of whatever will not be opened. It is quick, so it can come before the input is read.
    pub(super) fn refuse_beyond(&self, need: Need) -> Result<()> {
        let options = self.options;
        let opens_translator = options.translator_model.is_some();
        if self.model.is_some() {
            self.refuse_if(|option| option.step == Step::Threads && !opens_translator, "the open model has its own")?;
            let is_settled = |option: &Declaration| {
                option.step.opens_encoder() || matches!(option.step, Step::Cache | Step::Device) && !opens_translator
            };
            return refuse(options, is_settled, "the model is open already");
        }
        if need != Need::Model {
            // In memory, naming a model is how a caller allows one to be opened.
            let is_permission = |option: &Declaration| option.name == "model" && matches!(self.caller, Caller::Memory);
            let is_unused = |option: &Declaration| {
                option.step.opens_encoder() && !is_permission(option) || option.step == Step::Cache && !opens_translator
            };
            refuse(options, is_unused, "this job opens no encoder")?;
        }
        if need == Need::Threads && !opens_translator {
            let is_honoured =
                |option: &Declaration| option.name == "device" && options.device != Some(DeviceKind::Cuda);
            let reason = "this job opens no encoder, and runs on the CPU";
            refuse(options, |option| option.step == Step::Device && !is_honoured(option), reason)?;
        }
        Ok(())
    }

    /// The caller's model serves whatever is needed. `languages` are for a model that must be told them.
    pub fn context_for(&self, need: Need, languages: &[Option<String>; 2]) -> Result<Context<'a>> {
        self.refuse_beyond(need)?;
        let context = match (self.model, need) {
            (Some(model), _) => Context::Lent(model),
            // A forgotten handle should not start a download.
            (None, Need::Model) if matches!(self.caller, Caller::Memory) && self.options.model.is_none() => {
                return Err(Error::argument("this method needs a model"));
            }
            (None, Need::Model) => Context::Model(self.open_model(languages)?.into()),
            (None, Need::Device) => Context::Device(Device::open(self.options.device_options(), &self.job)?),
            (None, Need::Threads) => Context::Threads(Pool::new(self.options.threads.unwrap_or(0))?.into()),
        };
        self.record_device(context.engine().device().ok());
        Ok(context)
    }

    /// For the requests that make sentence vectors.
    pub(super) fn note_assumed_pooling(&self, engine: Engine) {
        if engine.model().is_ok_and(|model| model.assumes_pooling) {
            let text =
                "the model has no modules.json, so a sentence's vector is the mean of its tokens; `pooling` chooses";
            self.job.note([NoteKind::Advice.note(text)]);
        }
    }

    pub fn context(&self, need: Need) -> Result<Context<'a>> {
        self.context_for(need, &self.options.languages())
    }

    pub fn open_model(&self, languages: &[Option<String>; 2]) -> Result<Model> {
        let name = self.options.model.as_deref().unwrap_or(Path::new(DEFAULT_MODEL));
        let Options { pooling, adapter, .. } = self.options;
        let settings = Settings {
            cache: self.options.cache(),
            languages: languages.clone(),
            pooling: *pooling,
            adapter: adapter.clone(),
        };
        let model = Model::open_with(name, self.options.device_options(), &settings, &self.job)?;
        self.record_device(Some(model.device()));
        Ok(model)
    }

    /// The caller's, or else the one that the options name.
    pub fn translator(&self) -> Result<Arc<Translator>> {
        let translator = match (&self.options.translator, &self.options.translator_model) {
            (Some(translator), _) => translator.clone(),
            (None, Some(name)) => {
                Translator::open_with(name, self.options.device_options(), &self.options.cache(), &self.job)?.into()
            }
            (None, None) => return Err(Error::argument("translating needs a model; name it with `translator_model`")),
        };
        self.record_device(Some(translator.device()));
        Ok(translator)
    }

    fn record_device(&self, device: Option<&Device>) {
        self.job.record(|report| match device {
            Some(device) => report.device = device.name(),
            None if report.device.is_empty() => report.device = "cpu (no model)".into(),
            None => {}
        });
    }
}
