//! A model as a folder that stands by itself, with its weights in fewer bits.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use half::f16;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use super::config::Config;
use super::files::every_file;
use super::modules::Listing;
use super::profile::Profile;
use super::weights::{
    EIGHT_BIT_FILE, REMAINDER_STEP, TensorFile, WEIGHTS_FILE, remainders_of, scales_of, weight_files,
};
use crate::device::cpu::Arithmetic;
use crate::device::{Precision, Tensor};
use crate::error::{Error, Result};
use crate::job::{Job, Stage, ranges};

const LARGEST_CODE: f32 = 127.0;
/// One in so many rows of the word table keeps 16 bits. They are the first, whose words make up most of any text.
const FINER_WORDS: usize = 7;
const ROWS_PER_WRITE: usize = 256;
/// Small tables that every token or head depends on.
const KEPT_EXACT: [&str; 3] = ["position", "token_type", "relative_attention"];

enum Content<'a> {
    Stored(&'a [u8]),
    Halves(Tensor),
    Codes(Tensor),
    Remainders(Tensor),
    Scales(Tensor),
}

/// A tensor's name, type, shape and values.
type Planned<'a> = (String, Dtype, Vec<usize>, Content<'a>);

pub struct Export {
    /// What is copied as it is. Like the next, they are relative to the model's folder.
    pub small_files: Vec<PathBuf>,
    pub weights_file: PathBuf,
    /// `f32` leaves the weights as they are stored.
    pub precision: Precision,
    weights: TensorFile,
}

fn scale_of(row: &[f32]) -> f32 {
    row.iter().fold(0.0, |largest: f32, value| largest.max(value.abs())) / LARGEST_CODE
}

impl Content<'_> {
    fn encode(&self, row: &[f32], out: &mut Vec<u8>) {
        match self {
            Self::Stored(_) => {}
            Self::Halves(_) => out.extend(row.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes())),
            Self::Scales(_) => out.extend(scale_of(row).to_le_bytes()),
            Self::Codes(_) => {
                // A row of zeros gives NaN, whose code is zero.
                let scale = scale_of(row);
                out.extend(row.iter().map(|value| (value / scale).round() as i8 as u8));
            }
            Self::Remainders(_) => {
                let scale = scale_of(row);
                let codes = row.iter().map(|value| value / scale);
                out.extend(codes.map(|code| ((code - code.round()) / REMAINDER_STEP).round() as i8 as u8));
            }
        }
    }
}

impl Export {
    /// `auto` is int8 for the models that were measured to bear it, and leaves the others as they are.
    pub fn of(root: &Path, precision: Precision) -> Result<Self> {
        let listing = Listing::read(root)?;
        let transformer = Listing::transformer_folder(listing.as_ref());
        let folder = root.join(transformer);
        let sources = weight_files(&folder)?;
        let precision = match precision {
            Precision::Fp8 => return Err(Error::argument("an export's `precision` is int8, f16 or f32")),
            _ if sources.contains(Path::new(EIGHT_BIT_FILE)) => Precision::Int8,
            Precision::Auto if Profile::of(&Config::read(&folder)?).arithmetic == Arithmetic::Int8 => Precision::Int8,
            Precision::Auto => Precision::F32,
            named => named,
        };
        let mut small_files = every_file(root)?;
        small_files.retain(|file| !sources.iter().any(|source| transformer.join(source) == *file));
        let weights_file = transformer.join(if precision == Precision::Int8 { EIGHT_BIT_FILE } else { WEIGHTS_FILE });
        Ok(Self { small_files, weights_file, precision, weights: TensorFile::open(&folder)? })
    }

    fn tensors(&self) -> Result<Vec<Planned<'_>>> {
        let mut tensors = Vec::new();
        for (name, (info, bytes)) in self.weights.contents() {
            let is_rounded = info.shape.len() == 2
                && [Dtype::F32, Dtype::F16, Dtype::BF16].contains(&info.dtype)
                && name.ends_with(".weight")
                && !KEPT_EXACT.iter().any(|part| name.contains(part));
            let (tensor, shape) = (|| self.weights.tensor(&name, &info.shape), info.shape.clone());
            let (dtype, content) = match self.precision {
                Precision::Int8 if is_rounded => {
                    tensors.push((scales_of(&name), Dtype::F32, vec![shape[0]], Content::Scales(tensor()?)));
                    if name.contains("word_embeddings") {
                        let first_rows = vec![shape[0].div_ceil(FINER_WORDS), shape[1]];
                        tensors.push((remainders_of(&name), Dtype::I8, first_rows, Content::Remainders(tensor()?)));
                    }
                    (Dtype::I8, Content::Codes(tensor()?))
                }
                Precision::F16 if is_rounded => (Dtype::F16, Content::Halves(tensor()?)),
                _ => (info.dtype, Content::Stored(bytes)),
            };
            tensors.push((name, dtype, shape, content));
        }
        Ok(tensors)
    }

    /// In the safetensors format, a few rows at a time.
    pub fn write_weights(&self, out: &mut impl Write, failure: impl Fn(io::Error) -> Error, job: &Job) -> Result<()> {
        let mut tensors = self.tensors()?;
        // Wider types first, so that all are aligned.
        tensors.sort_by_key(|(_, dtype, ..)| std::cmp::Reverse(dtype.bitsize()));
        let (mut listed, mut end) = (Vec::new(), 0);
        for (name, dtype, shape, _) in &tensors {
            let start = end;
            end += shape.iter().product::<usize>() * dtype.bitsize() / 8;
            listed.push((name.clone(), TensorInfo { dtype: *dtype, shape: shape.clone(), data_offsets: (start, end) }));
        }
        let metadata = Metadata::new(Some([("format".into(), "pt".into())].into()), listed).map_err(Error::model)?;
        let mut header = serde_json::to_vec(&metadata).map_err(Error::model)?;
        header.resize(header.len().next_multiple_of(size_of::<u64>()), b' ');
        out.write_all(&(header.len() as u64).to_le_bytes()).and_then(|()| out.write_all(&header)).map_err(&failure)?;
        job.begin(Stage::Write, end as u64)?;
        let mut write =
            |bytes: &[u8]| out.write_all(bytes).map_err(&failure).and_then(|()| job.advance(bytes.len() as u64));
        for (name, _, shape, content) in &tensors {
            let tensor = match content {
                Content::Stored(bytes) => {
                    bytes.chunks(1 << 20).try_for_each(&mut write)?;
                    continue;
                }
                Content::Halves(tensor)
                | Content::Codes(tensor)
                | Content::Remainders(tensor)
                | Content::Scales(tensor) => tensor,
            };
            let largest = if self.precision == Precision::F16 { f16::MAX.to_f32() } else { f32::MAX };
            for rows in ranges(0..shape[0], ROWS_PER_WRITE) {
                let (mut values, mut bytes) = (vec![0.0; rows.len() * tensor.columns], Vec::new());
                tensor.read_rows(rows.start, &mut values);
                if !values.iter().fold(true, |fits, value| fits & (value.abs() <= largest)) {
                    return Err(Error::model(format!("tensor {name} has a value that this precision cannot hold")));
                }
                values.chunks(tensor.columns).for_each(|row| content.encode(row, &mut bytes));
                write(&bytes)?;
            }
            tensor.release();
        }
        Ok(())
    }
}
