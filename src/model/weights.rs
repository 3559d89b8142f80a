//! Finds an encoder's tensors in safetensors files and checks their shapes, without reading their values.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};

use super::config::{Config, read_json};
use crate::device::{Element, Tensor};
use crate::error::{Error, Result};

pub const WEIGHTS_FILE: &str = "model.safetensors";
pub const INDEX_FILE: &str = "model.safetensors.index.json";
/// An export in 8 bits. Other libraries would take its codes for weights, so it has a name that they do not open.
pub const EIGHT_BIT_FILE: &str = "libbli.safetensors";

/// The tensor that has the scale of each row of 8-bit codes.
pub fn scales_of(name: &str) -> String {
    format!("{name}_scale")
}

/// The tensor that has, for the first rows, what rounding took from each code, in steps of [`REMAINDER_STEP`].
pub fn remainders_of(name: &str) -> String {
    format!("{name}_remainder")
}

pub const REMAINDER_STEP: f32 = 1.0 / 254.0;

/// The names of the files that hold a folder's weights: one, or the shards that an index lists.
pub fn weight_files(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    #[derive(serde::Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, PathBuf>,
    }
    let index = folder.join(INDEX_FILE);
    if folder.join(WEIGHTS_FILE).exists() {
        return Ok([WEIGHTS_FILE.into()].into());
    }
    if !index.exists() {
        return Ok([EIGHT_BIT_FILE.into()].into());
    }
    let shards: BTreeSet<PathBuf> = read_json::<Index>(&index)?.weight_map.into_values().collect();
    match shards.iter().find(|shard| shard.file_name() != Some(shard.as_os_str())) {
        Some(shard) => Err(Error::model(format!("{} is not in this folder", shard.display())).at(index.display())),
        None => Ok(shards),
    }
}

struct Shard {
    map: Arc<Mmap>,
    values_start: usize,
    metadata: Metadata,
}

impl Shard {
    fn open(path: &Path) -> Result<Self> {
        let failure = |cause: String| Error::model(cause).at(path.display());
        let file = File::open(path).map_err(|cause| failure(cause.to_string()))?;
        // SAFETY: the manual asks that a model's files stay unchanged while it is open.
        let map = unsafe { Mmap::map(&file) }.map_err(|cause| failure(cause.to_string()))?;
        let (header, metadata) =
            SafeTensors::read_metadata(&map).map_err(|cause| failure(format!("damaged or incomplete ({cause})")))?;
        Ok(Self { map: Arc::new(map), values_start: size_of::<u64>() + header, metadata })
    }
}

pub struct TensorFile {
    folder: PathBuf,
    shards: Vec<Shard>,
}

impl TensorFile {
    pub fn open(folder: &Path) -> Result<Self> {
        let shards = weight_files(folder)?.iter().map(|name| Shard::open(&folder.join(name))).collect::<Result<_>>()?;
        Ok(Self { folder: folder.into(), shards })
    }

    pub fn single(path: &Path) -> Result<Self> {
        Ok(Self { folder: path.into(), shards: vec![Shard::open(path)?] })
    }

    /// Each tensor's name, type, shape and bytes, in the order of the names.
    pub fn contents(&self) -> BTreeMap<String, (&TensorInfo, &[u8])> {
        let mut contents = BTreeMap::new();
        for shard in &self.shards {
            for (name, info) in shard.metadata.tensors() {
                contents
                    .insert(name, (info, &shard.map[shard.values_start..][info.data_offsets.0..info.data_offsets.1]));
            }
        }
        contents
    }

    fn find(&self, name: &str) -> Option<(&Shard, &TensorInfo)> {
        self.shards.iter().find_map(|shard| Some((shard, shard.metadata.info(name)?)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let failure = |fault: String| Error::model(format!("tensor {name} {fault}")).at(self.folder.display());
        let (shard, info) = self.find(name).ok_or_else(|| failure("is missing".into()))?;
        let element = match info.dtype {
            Dtype::F32 => Element::F32,
            Dtype::F16 => Element::F16,
            Dtype::BF16 => Element::Bf16,
            Dtype::I8 if self.has(&scales_of(name)) || name.ends_with(&remainders_of("")) => Element::I8,
            other => return Err(failure(format!("has type {other}, which is not supported"))),
        };
        if info.shape != shape {
            return Err(failure(format!("has shape {:?}, but the configuration says {shape:?}", info.shape)));
        }
        let (rows, columns) = if let [rows, columns] = *shape { (rows, columns) } else { (1, shape[0]) };
        let tensor =
            Tensor::mapped(shard.map.clone(), shard.values_start + info.data_offsets.0, element, rows, columns);
        if !self.has(&scales_of(name)) {
            return Ok(tensor);
        }
        let first_rows = self.find(&remainders_of(name)).and_then(|(_, info)| info.shape.first());
        let remainder = first_rows.map(|&rows| self.tensor(&remainders_of(name), &[rows, columns])).transpose()?;
        let scales = self.tensor(&scales_of(name), &[rows])?.to_vec();
        Ok(tensor.with_row_scales(scales, remainder.map(|remainder| remainder.scaled(REMAINDER_STEP))))
    }

    /// Several layers that read the same input become one.
    pub fn linear(&self, names: &[String], outputs: usize, inputs: usize) -> Result<LinearWeights> {
        let mut linear = LinearWeights { weights: Vec::new(), bias: Vec::new() };
        for name in names {
            linear.weights.push(self.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            linear.bias.extend(self.tensor(&format!("{name}.bias"), &[outputs])?.to_vec());
        }
        Ok(linear)
    }

    pub fn norm(&self, name: &str, width: usize) -> Result<NormWeights> {
        // Checkpoints converted from TensorFlow keep its names.
        let [gain, bias] = if self.has(&format!("{name}.gamma")) { ["gamma", "beta"] } else { ["weight", "bias"] }
            .map(|part| self.tensor(&format!("{name}.{part}"), &[width]));
        Ok(NormWeights { gain: gain?.to_vec(), bias: bias?.to_vec() })
    }
}

#[derive(Clone)]
pub struct LinearWeights {
    pub weights: Vec<Tensor>,
    pub bias: Vec<f32>,
}

#[derive(Clone)]
pub struct NormWeights {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
}

#[derive(Clone)]
pub struct LayerWeights {
    pub qkv: LinearWeights,
    pub attention_out: LinearWeights,
    pub attention_norm: NormWeights,
    pub expand: LinearWeights,
    pub contract: LinearWeights,
    pub output_norm: NormWeights,
}

pub struct EncoderWeights {
    pub words: Tensor,
    /// From the first token's row on, with the row of token type 0 added.
    pub positions: Tensor,
    pub norm: NormWeights,
    pub layers: Vec<LayerWeights>,
}

impl EncoderWeights {
    pub fn find(file: &TensorFile, config: &Config) -> Result<Self> {
        let &Config { width, feed_forward, .. } = config;
        let words = "embeddings.word_embeddings.weight";
        let root = ["bert.", "roberta."].into_iter().find(|root| file.has(&format!("{root}{words}"))).unwrap_or("");
        let words = file.tensor(&format!("{root}{words}"), &[config.vocabulary, width])?;

        let types = format!("{root}embeddings.token_type_embeddings.weight");
        let type_count = file.find(&types).and_then(|(_, info)| info.shape.first().copied()).unwrap_or(1);
        let types = file.tensor(&types, &[type_count.max(1), width])?.to_vec();
        let shape = [config.first_position + config.positions, width];
        let mut positions = file.tensor(&format!("{root}embeddings.position_embeddings.weight"), &shape)?.to_vec();
        positions.iter_mut().zip(types[..width].iter().cycle()).for_each(|(position, kind)| *position += kind);

        let layer = |index| {
            let name = |part: &str| format!("{root}encoder.layer.{index}.{part}");
            let qkv = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
            Ok(LayerWeights {
                qkv: file.linear(&qkv, width, width)?,
                attention_out: file.linear(&[name("attention.output.dense")], width, width)?,
                attention_norm: file.norm(&name("attention.output.LayerNorm"), width)?,
                expand: file.linear(&[name("intermediate.dense")], feed_forward, width)?,
                contract: file.linear(&[name("output.dense")], width, feed_forward)?,
                output_norm: file.norm(&name("output.LayerNorm"), width)?,
            })
        };
        Ok(Self {
            words,
            positions: Tensor::from_values(&positions[config.first_position * width..], width),
            norm: file.norm(&format!("{root}embeddings.LayerNorm"), width)?,
            layers: (0..config.layers).map(layer).collect::<Result<_>>()?,
        })
    }
}
