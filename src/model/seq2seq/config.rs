//! The `config.json` of an encoder-decoder model.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::device::Activation;
use crate::device::cuda::Footprint;
use crate::error::{Error, Result};
use crate::model::config::{Config, activation_named, read_json};

pub const MODEL_TYPES: [&str; 4] = ["mbart", "m2m_100", "t5", "mt5"];
/// What T5 was trained on. Its positions are relative, so this is a limit of quality.
const T5_POSITIONS: usize = 512;
/// Far above any real model, so that a damaged file cannot ask for a huge table.
const MOST_POSITIONS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Mbart,
    Criss,
    Nllb,
    T5,
}

#[derive(Deserialize)]
struct Task {
    prefix: Option<String>,
}

/// T5's names, and the other families' as aliases.
#[derive(Deserialize)]
struct Stored {
    model_type: String,
    libbli_family: Option<String>,
    vocab_size: u32,
    d_model: u32,
    d_kv: Option<u32>,
    #[serde(alias = "encoder_layers")]
    num_layers: u16,
    #[serde(alias = "decoder_layers")]
    num_decoder_layers: Option<u16>,
    #[serde(alias = "encoder_attention_heads")]
    num_heads: u16,
    decoder_attention_heads: Option<u16>,
    #[serde(alias = "encoder_ffn_dim")]
    d_ff: u32,
    decoder_ffn_dim: Option<u32>,
    #[serde(alias = "activation_function")]
    feed_forward_proj: Option<String>,
    max_position_embeddings: Option<u32>,
    layer_norm_epsilon: Option<f32>,
    relative_attention_num_buckets: Option<u16>,
    relative_attention_max_distance: Option<u16>,
    scale_embedding: Option<bool>,
    tie_word_embeddings: Option<bool>,
    scale_decoder_outputs: Option<bool>,
    task_specific_params: Option<BTreeMap<String, Task>>,
    auto_map: Option<serde_json::Value>,
    quantization_config: Option<serde_json::Value>,
}

/// The arrays are for the encoder and the decoder.
#[derive(Clone, Debug)]
pub struct Shape {
    pub family: Family,
    pub vocabulary: usize,
    pub width: usize,
    pub layers: [usize; 2],
    pub heads: [usize; 2],
    pub head_size: [usize; 2],
    pub feed_forward: [usize; 2],
    pub positions: usize,
    pub activation: Activation,
    pub is_gated: bool,
    pub epsilon: f32,
    pub embedding_scale: f32,
    pub output_scale: f32,
    pub is_tied: bool,
    /// T5's relative positions.
    pub buckets: usize,
    pub farthest: usize,
    /// T5's prefix for each direction that it lists.
    pub prefixes: Vec<([String; 2], String)>,
}

impl Shape {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("config.json");
        Self::new(read_json(&path)?).map_err(|error| error.at(path.display()))
    }

    /// A source token has its keys and values in each layer, and about three cached tokens of the translation.
    pub fn values_per_token(&self) -> usize {
        8 * self.layers[1] * self.width + 2 * self.feed_forward[0]
    }

    pub fn footprint(&self) -> Footprint {
        // A decoder's layer attends twice.
        let layer_rows = |stack: usize| {
            let attention = 4 * self.heads[stack] * self.head_size[stack];
            (1 + stack) * attention + (2 + usize::from(self.is_gated)) * self.feed_forward[stack]
        };
        let rows = self.layers[0] * layer_rows(0) + self.layers[1] * layer_rows(1) + self.vocabulary;
        Footprint { weights: rows * self.width, activations: self.positions * self.values_per_token() }
    }

    fn new(stored: Stored) -> Result<Self> {
        if stored.auto_map.is_some() || stored.quantization_config.is_some() {
            return Err(Error::model("auto_map (custom model code) and quantization_config are not supported"));
        }
        let family = match (&*stored.model_type, stored.libbli_family.as_deref()) {
            ("mbart", Some("criss")) => Family::Criss,
            ("mbart", _) => Family::Mbart,
            ("m2m_100", _) => Family::Nllb,
            _ => Family::T5,
        };
        let usual = match &*stored.model_type {
            "mbart" => "gelu",
            "mt5" => "gated-gelu",
            _ => "relu",
        };
        let name = stored.feed_forward_proj.as_deref().unwrap_or(usual);
        let (width, is_t5) = (stored.d_model as usize, family == Family::T5);
        let heads = [stored.num_heads, stored.decoder_attention_heads.unwrap_or(stored.num_heads)].map(usize::from);
        let is_tied = stored.tie_word_embeddings.unwrap_or(stored.model_type != "mt5");
        let direction = |(name, task): (String, Task)| {
            let (source, target) = name.strip_prefix("translation_")?.split_once("_to_")?;
            Some(([source.into(), target.into()], task.prefix?))
        };
        let shape = Self {
            family,
            vocabulary: stored.vocab_size as usize,
            width,
            layers: [stored.num_layers, stored.num_decoder_layers.unwrap_or(stored.num_layers)].map(usize::from),
            heads,
            head_size: heads.map(|heads| stored.d_kv.map_or(width / heads.max(1), |size| size as usize)),
            feed_forward: [stored.d_ff, stored.decoder_ffn_dim.unwrap_or(stored.d_ff)].map(|size| size as usize),
            positions: stored.max_position_embeddings.map_or(T5_POSITIONS, |positions| positions as usize),
            activation: activation_named(if name == "gated-gelu" {
                "gelu_new"
            } else {
                name.trim_start_matches("gated-")
            })?,
            is_gated: name.starts_with("gated-"),
            epsilon: stored.layer_norm_epsilon.unwrap_or(if is_t5 { 1e-6 } else { 1e-5 }),
            embedding_scale: if stored.scale_embedding.unwrap_or(family == Family::Nllb) {
                (width as f32).sqrt()
            } else {
                1.0
            },
            output_scale: match stored.model_type == "t5" && stored.scale_decoder_outputs.unwrap_or(is_tied) {
                true => 1.0 / (width as f32).sqrt(),
                false => 1.0,
            },
            is_tied,
            buckets: stored.relative_attention_num_buckets.map_or(32, usize::from),
            farthest: stored.relative_attention_max_distance.map_or(128, usize::from),
            prefixes: stored.task_specific_params.into_iter().flatten().filter_map(direction).collect(),
        };
        let sizes = [
            shape.layers,
            shape.heads,
            shape.head_size,
            shape.feed_forward,
            [shape.vocabulary, shape.width / 4],
            [shape.buckets / 4, shape.positions / 8],
        ];
        match sizes.as_flattened().contains(&0) || shape.positions > MOST_POSITIONS {
            true => Err(Error::model("a size is impossibly small or large")),
            false => Ok(shape),
        }
    }

    /// What the stages need to know of the encoder.
    pub fn encoder_config(&self) -> Config {
        Config {
            vocabulary: self.vocabulary,
            width: self.width,
            layers: self.layers[0],
            heads: self.heads[0],
            feed_forward: self.feed_forward[0],
            positions: self.positions,
            first_position: 0,
            activation: self.activation,
            epsilon: self.epsilon,
            has_task_head: true,
            seq2seq: Some(self.clone()),
        }
    }
}
