//! The sentence-transformers modules that turn token states into a sentence's vector.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::config::{read_json, read_optional_json};
use super::weights::{LinearWeights, TensorFile, WEIGHTS_FILE};
use crate::choice::choice;
use crate::device::{Activation, Pooling};
use crate::error::{Error, Result};

pub const MODULES_FILE: &str = "modules.json";

choice! {
    /// How token states become a sentence's vector.
    pub enum PoolingMode as "pooling" {
        /// The mean of the last layer.
        Mean = 0,
        /// The first token's state, which MEXMA wants.
        Cls = 1 or "first",
        /// Each dimension's greatest value.
        Max = 2,
        /// The last token's state.
        Last = 3,
    }
}

/// Each mode's name in current files, and its flag in older ones, in the order that those concatenate.
const POOLING_MODES: [(Pooling, &str, &str); 6] = [
    (Pooling::First, "cls", "pooling_mode_cls_token"),
    (Pooling::Max, "max", "pooling_mode_max_tokens"),
    (Pooling::Mean, "mean", "pooling_mode_mean_tokens"),
    (Pooling::SumOverRoot, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    (Pooling::WeightedMean, "weightedmean", "pooling_mode_weightedmean_tokens"),
    (Pooling::Last, "lasttoken", "pooling_mode_lasttoken"),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Transformer,
    Pooling,
    Dense,
    Normalize,
}

/// What `modules.json` lists: a transformer, a pooling, then any dense and normalising steps.
pub struct Listing(Vec<(Kind, PathBuf)>);

impl Listing {
    /// A plain checkpoint has no list.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Entry {
            path: PathBuf,
            r#type: String,
        }
        let path = folder.join(MODULES_FILE);
        let Some(entries): Option<Vec<Entry>> = read_optional_json(&path)? else { return Ok(None) };
        let refuse = |fault: String| Err(Error::model(fault).at(path.display()));
        let mut modules = Vec::new();
        for (place, entry) in entries.into_iter().enumerate() {
            let class = entry.r#type.strip_prefix("sentence_transformers.").and_then(|name| name.rsplit('.').next());
            let kind = match (place, class) {
                (0, Some("Transformer" | "BERT" | "XLMRoBERTa")) => Kind::Transformer,
                (1, Some("Pooling")) => Kind::Pooling,
                (2.., Some("Dense")) => Kind::Dense,
                (2.., Some("Normalize")) => Kind::Normalize,
                _ => return refuse(format!("module {place}, {}, is not supported", entry.r#type)),
            };
            if !entry.path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
                return refuse(format!("module path {} leads out of the model's folder", entry.path.display()));
            }
            modules.push((kind, entry.path));
        }
        if modules.len() < 2 { refuse("no Pooling module".into()) } else { Ok(Some(Self(modules))) }
    }

    /// Relative to the model's folder, like the next. Without a listing, it is that folder.
    pub fn transformer_folder(listing: Option<&Self>) -> &Path {
        listing.map_or(Path::new(""), |listing| &listing.0[0].1)
    }

    pub fn head_files(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().flat_map(|(kind, folder)| {
            let names: &[&str] = match kind {
                Kind::Pooling => &["config.json"],
                Kind::Dense => &["config.json", WEIGHTS_FILE],
                Kind::Transformer | Kind::Normalize => &[],
            };
            names.iter().map(|name| folder.join(name))
        })
    }
}

pub enum Step<Linear> {
    Dense(Linear, Activation),
    Normalize,
}

pub struct Head {
    pub pooling: Vec<Pooling>,
    /// The last one normalises.
    pub steps: Vec<Step<LinearWeights>>,
    pub dimension: usize,
    pub max_tokens: Option<usize>,
    pub lower_case: bool,
}

impl Head {
    /// Without a listing, it is only the `unlisted` pooling.
    pub fn read(folder: &Path, listing: Option<&Listing>, unlisted: PoolingMode, width: usize) -> Result<Self> {
        let pooling = match unlisted {
            PoolingMode::Mean => Pooling::Mean,
            PoolingMode::Cls => Pooling::First,
            PoolingMode::Max => Pooling::Max,
            PoolingMode::Last => Pooling::Last,
        };
        let mut head =
            Self { pooling: vec![pooling], steps: Vec::new(), dimension: width, max_tokens: None, lower_case: false };
        for (kind, module) in listing.iter().flat_map(|listing| &listing.0) {
            let module = folder.join(module);
            match kind {
                Kind::Transformer => head.read_text_settings(folder, &module)?,
                Kind::Pooling => {
                    head.pooling = read_pooling(&module.join("config.json"))?;
                    head.dimension = head.pooling.len() * width;
                }
                Kind::Dense => head.read_dense(&module)?,
                Kind::Normalize => head.steps.push(Step::Normalize),
            }
        }
        if !matches!(head.steps.last(), Some(Step::Normalize)) {
            head.steps.push(Step::Normalize);
        }
        Ok(head)
    }

    fn read_text_settings(&mut self, folder: &Path, module: &Path) -> Result<()> {
        let settings = |path: &Path| read_optional_json::<Map<String, Value>>(path).map(Value::Object);
        let path = folder.join("config_sentence_transformers.json");
        let general = settings(&path)?;
        if let Some(key) = ["default_prompt_name", "truncate_dim"].iter().find(|&key| !general[key].is_null()) {
            return Err(Error::model(format!("{key} is not supported")).at(path.display()));
        }
        let own = settings(&module.join("sentence_bert_config.json"))?;
        let limit = own["max_seq_length"].as_u64();
        let limit = limit.or(settings(&module.join("tokenizer_config.json"))?["model_max_length"].as_u64());
        self.max_tokens = limit.map(|tokens| tokens as usize);
        self.lower_case = own["do_lower_case"] == true;
        Ok(())
    }

    fn read_dense(&mut self, module: &Path) -> Result<()> {
        #[derive(Deserialize)]
        struct Dense {
            out_features: std::num::NonZeroU32,
            bias: Option<bool>,
            activation_function: Option<String>,
            #[serde(default)]
            use_residual: bool,
            module_input_name: Option<String>,
        }
        let path = module.join("config.json");
        let refuse = |what: &str| Err(Error::model(format!("{what} is not supported")).at(path.display()));
        let dense: Dense = read_json(&path)?;
        let name = dense.activation_function.as_deref().unwrap_or("Tanh");
        let activation = match name.rsplit('.').next() {
            Some("Tanh") => Activation::Tanh,
            Some("Identity") => Activation::Identity,
            Some("ReLU") => Activation::Relu,
            Some("GELU") => Activation::Gelu,
            _ => return refuse(name),
        };
        if dense.use_residual {
            return refuse("use_residual");
        }
        if let Some(input) = dense.module_input_name.filter(|input| input != "sentence_embedding") {
            return refuse(&format!("a Dense module on {input}"));
        }
        let (file, outputs) = (TensorFile::open(module)?, dense.out_features.get() as usize);
        let weights = vec![file.tensor("linear.weight", &[outputs, self.dimension])?];
        let bias = match dense.bias {
            Some(false) => vec![0.0; outputs],
            _ => file.tensor("linear.bias", &[outputs])?.to_vec(),
        };
        self.steps.push(Step::Dense(LinearWeights { weights, bias }, activation));
        self.dimension = outputs;
        Ok(())
    }
}

fn read_pooling(path: &Path) -> Result<Vec<Pooling>> {
    let config = Value::Object(read_json(path)?);
    let named = |name: &Value| POOLING_MODES.iter().find(|mode| name == mode.1).map(|mode| mode.0);
    let modes = match &config["pooling_mode"] {
        Value::Null => Some(POOLING_MODES.iter().filter(|mode| config[mode.2] == true).map(|mode| mode.0).collect()),
        Value::Array(names) => names.iter().map(named).collect(),
        name => named(name).map(|mode| vec![mode]),
    };
    let refusal =
        || Error::model(format!("pooling mode {} is not supported", config["pooling_mode"])).at(path.display());
    modes.filter(|modes: &Vec<_>| !modes.is_empty()).ok_or_else(refusal)
}
