//! A LoRA adapter (Hu et al. 2022) as PEFT saves it: a low-rank update to some of an encoder's linear layers.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::config::read_json;
use super::weights::{LayerWeights, TensorFile};
use crate::device::{LowRank, Tensor};
use crate::error::{Error, Result};
use crate::storage::Key;

const CONFIG_FILE: &str = "adapter_config.json";
const WEIGHTS_FILE: &str = "adapter_model.safetensors";
/// Parts of a model that come after the states that alignment reads.
const HEADS: [&str; 6] = ["pooler", "classifier", "score", "cls", "lm_head", "qa_outputs"];

#[derive(Deserialize)]
struct Settings {
    peft_type: String,
    lora_alpha: Option<f32>,
    alpha_pattern: Option<BTreeMap<String, f32>>,
    use_rslora: Option<bool>,
    #[serde(default)]
    init_lora_weights: Value,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Settings {
    fn unsupported(&self) -> Option<String> {
        let variants = ["use_dora", "use_qalora", "layer_replication", "alora_invocation_tokens"];
        let is_on = |name: &&str| self.others.get(*name).is_some_and(|value| !value.is_null() && value != false);
        // These start from a changed base model.
        let start = self.init_lora_weights.as_str().filter(|way| !["gaussian", "eva", "orthogonal"].contains(way));
        match self.peft_type.as_str() {
            "LORA" => variants.into_iter().find(is_on).or(start).map(String::from),
            other => Some(other.into()),
        }
    }

    fn scale(&self, module: &str, rank: usize) -> f32 {
        let fits =
            |pattern: &str| Regex::new(&format!(r"^(.*\.)?({pattern})$")).is_ok_and(|found| found.is_match(module));
        let own = self.alpha_pattern.iter().flatten().find(|(pattern, _)| fits(pattern)).map(|(_, &alpha)| alpha);
        let divisor = if self.use_rslora == Some(true) { (rank as f32).sqrt() } else { rank as f32 };
        own.or(self.lora_alpha).unwrap_or(8.0) / divisor
    }
}

/// An encoder's layers with an adapter's updates.
pub struct Adapted {
    pub layers: Vec<LayerWeights>,
    /// Of the updates.
    pub key: Key,
}

/// From a name such as `bert.encoder.layer.3.output.dense`.
fn weights_named<'a>(layers: &'a mut [LayerWeights], module: &str) -> Option<&'a mut Tensor> {
    let (number, part) = module.split_once("encoder.layer.")?.1.split_once('.')?;
    let layer = layers.get_mut(number.parse::<usize>().ok()?)?;
    Some(match part {
        "attention.self.query" => &mut layer.qkv.weights[0],
        "attention.self.key" => &mut layer.qkv.weights[1],
        "attention.self.value" => &mut layer.qkv.weights[2],
        "attention.output.dense" => &mut layer.attention_out.weights[0],
        "intermediate.dense" => &mut layer.expand.weights[0],
        "output.dense" => &mut layer.contract.weights[0],
        _ => return None,
    })
}

impl Adapted {
    pub fn read(folder: &Path, base: &[LayerWeights]) -> Result<Self> {
        let refuse = |fault: String| Err(Error::model(fault).at(folder.display()));
        if let Some(missing) = [CONFIG_FILE, WEIGHTS_FILE].iter().find(|name| !folder.join(name).exists()) {
            return refuse(format!("it has no {missing}; an adapter is the folder that PEFT's save_pretrained writes"));
        }
        let settings: Settings = read_json(&folder.join(CONFIG_FILE))?;
        if let Some(what) = settings.unsupported() {
            return refuse(format!(
                "{what} is not supported, only plain LoRA; PEFT's merge_and_unload makes a model of it"
            ));
        }
        let (file, mut layers, mut key) =
            (TensorFile::single(&folder.join(WEIGHTS_FILE))?, base.to_vec(), Key::default());
        for (name, (info, _)) in file.contents() {
            let is_second_half = name.contains(".lora_B.") && file.has(&name.replace(".lora_B.", ".lora_A."));
            if is_second_half && name.ends_with(".weight") || name.split('.').any(|part| HEADS.contains(&part)) {
                continue;
            }
            let Some((module, _)) = name.trim_start_matches("base_model.model.").split_once(".lora_A.") else {
                return refuse(format!("{name} is not supported: only the layers' linear weights can be adapted"));
            };
            let other_model =
                || refuse(format!("{module} does not fit this model; name the adapter's own with `model`"));
            let Some(weights) = weights_named(&mut layers, module) else { return other_model() };
            let rank = match info.shape[..] {
                [rank, columns] if rank > 0 && columns == weights.columns => rank,
                _ => return other_model(),
            };
            let up = file.tensor(&name.replace(".lora_A.", ".lora_B."), &[weights.rows, rank])?;
            let (up, down) =
                (up.scaled(settings.scale(module, rank)).to_vec(), file.tensor(&name, &info.shape)?.to_vec());
            key = key.and(module).and_values(&up).and_values(&down);
            *weights = weights.clone().plus(LowRank { up, down, rank }.into());
        }
        if key == Key::default() {
            return refuse("it changes none of the encoder's layers".into());
        }
        Ok(Self { layers, key })
    }
}
