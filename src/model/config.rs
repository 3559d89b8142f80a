//! A checkpoint's `config.json`.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::seq2seq::{self, Shape};
use crate::device::Activation;
use crate::device::cuda::Footprint;
use crate::error::{Error, Result};

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|cause| Error::model(cause).at(path.display()))?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    serde_json::from_slice(text).map_err(|cause| Error::model(cause).at(path.display()))
}

pub fn read_optional_json<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if path.symlink_metadata().is_ok() { read_json(path) } else { Ok(T::default()) }
}

pub fn activation_named(name: &str) -> Result<Activation> {
    match name {
        "gelu" | "gelu_python" => Ok(Activation::Gelu),
        "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Ok(Activation::GeluTanh),
        "relu" => Ok(Activation::Relu),
        _ => Err(Error::model(format!("activation \"{name}\" is not supported"))),
    }
}

#[derive(Deserialize)]
struct Kind {
    #[serde(default)]
    model_type: String,
}

#[derive(Deserialize)]
struct Stored {
    vocab_size: u32,
    hidden_size: u32,
    num_hidden_layers: u16,
    num_attention_heads: u32,
    intermediate_size: u32,
    max_position_embeddings: u32,
    hidden_act: Option<String>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<u32>,
    position_embedding_type: Option<String>,
    #[serde(default)]
    is_decoder: bool,
    architectures: Option<Vec<String>>,
    auto_map: Option<serde_json::Value>,
    quantization_config: Option<serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub vocabulary: usize,
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    pub feed_forward: usize,
    /// Usable positions, special tokens included.
    pub positions: usize,
    /// The row of the position table that the first token takes.
    pub first_position: usize,
    pub activation: Activation,
    pub epsilon: f32,
    /// Saved with a task head, which sentence-transformers does not do.
    pub has_task_head: bool,
    /// The whole model, if this is the encoder of a translator.
    pub seq2seq: Option<Shape>,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("config.json");
        let refuse = |what: String| Err(Error::model(what).at(path.display()));
        let Kind { model_type } = read_json(&path)?;
        if seq2seq::MODEL_TYPES.contains(&model_type.as_str()) {
            return Ok(Shape::read(folder)?.encoder_config());
        }
        if !["bert", "xlm-roberta"].contains(&model_type.as_str()) {
            let others = seq2seq::MODEL_TYPES.join(", ");
            return refuse(format!("model type \"{model_type}\" is not supported, only bert, xlm-roberta, {others}"));
        }
        let stored: Stored = read_json(&path)?;
        let activation = activation_named(stored.hidden_act.as_deref().unwrap_or("gelu"))
            .map_err(|error| error.at(path.display()))?;
        if let Some(kind) = stored.position_embedding_type.filter(|kind| kind != "absolute") {
            return refuse(format!("position embedding \"{kind}\" is not supported"));
        }
        let unsupported = [
            ("is_decoder", stored.is_decoder),
            ("auto_map (custom model code)", stored.auto_map.is_some()),
            ("quantization_config", stored.quantization_config.is_some()),
        ];
        if let Some((name, _)) = unsupported.iter().find(|(_, present)| *present) {
            return refuse(format!("{name} is not supported"));
        }
        let first_position = if model_type == "bert" { 0 } else { stored.pad_token_id.unwrap_or(1) as usize + 1 };
        let config = Self {
            vocabulary: stored.vocab_size as usize,
            width: stored.hidden_size as usize,
            layers: stored.num_hidden_layers.into(),
            heads: stored.num_attention_heads as usize,
            feed_forward: stored.intermediate_size as usize,
            positions: (stored.max_position_embeddings as usize).saturating_sub(first_position),
            first_position,
            activation,
            epsilon: stored.layer_norm_eps.unwrap_or(1e-12),
            has_task_head: stored.architectures.iter().flatten().any(|name| name.contains("For")),
            seq2seq: None,
        };
        let sizes =
            [config.vocabulary, config.width, config.layers, config.heads, config.feed_forward, config.positions];
        if sizes.contains(&0) || !config.width.is_multiple_of(config.heads) {
            return refuse("a size is zero, or hidden_size is no multiple of num_attention_heads".into());
        }
        Ok(config)
    }

    pub fn layer_weights(&self) -> usize {
        (4 * self.width + 2 * self.feed_forward) * self.width
    }

    /// Summed over the matrices that a batch has alive.
    pub fn values_per_token(&self) -> usize {
        6 * self.width + self.feed_forward.max(3 * self.width)
    }

    pub fn footprint(&self) -> Footprint {
        Footprint { weights: self.layers * self.layer_weights(), activations: self.positions * self.values_per_token() }
    }
}
