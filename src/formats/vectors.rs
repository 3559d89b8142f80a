//! Ready-made sentence vectors: NumPy's `.npy`, or LASER's little-endian floats without a header.

use std::fs::File;
use std::io::{BufReader, Chain, Cursor, Read};
use std::path::Path;

use half::f16;
use npyz::{NpyHeader, Order};

use crate::error::{Error, Result};

const NPY_MAGIC: &[u8] = b"\x93NUMPY";
const MAX_WIDTH: usize = 1 << 16;
const BLOCK_VALUES: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub enum Element {
    F16,
    F32,
    F64,
}

impl Element {
    fn bytes(self) -> usize {
        match self {
            Self::F16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    fn decode(self, bytes: &[u8]) -> Vec<f32> {
        match self {
            Self::F16 => bytes.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).to_f32()).collect(),
            Self::F32 => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
            Self::F64 => bytes.as_chunks().0.iter().map(|&value| f64::from_le_bytes(value) as f32).collect(),
        }
    }
}

/// A file that must hold one vector for each line of a text. It may be a pipe.
pub struct VectorFile {
    reader: Chain<Cursor<Vec<u8>>, BufReader<File>>,
    name: String,
    element: Element,
    rows: usize,
    width: usize,
}

impl VectorFile {
    /// The content tells `.npy` from raw floats, which need `width` and are of `raw_element`.
    pub fn open(path: &Path, rows: usize, width: Option<usize>, raw_element: Element) -> Result<Self> {
        let name = path.display().to_string();
        let (mut file, mut start) = (File::open(path).map_err(|cause| Error::io(&name, &cause))?, Vec::new());
        (&mut file).take(NPY_MAGIC.len() as u64).read_to_end(&mut start).map_err(|cause| Error::io(&name, &cause))?;
        let (is_npy, mut reader) = (start == NPY_MAGIC, Cursor::new(start).chain(BufReader::new(file)));
        let layout = match width {
            _ if is_npy => read_npy_header(&mut reader, rows, width),
            Some(width) => Ok((raw_element, width)),
            None => {
                Err(Error::input("not a .npy file; for raw floats, give the values in a vector with `vector_width`"))
            }
        };
        match layout.map_err(|error| error.at(&name))? {
            (element, width @ 1..=MAX_WIDTH) => Ok(Self { reader, name, element, rows, width }),
            (_, width) => {
                Err(Error::limit(format!("vectors of {width} values; they can have 1 to {MAX_WIDTH}")).at(name))
            }
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn check_same_width(&self, other: &Self) -> Result<()> {
        if self.width == other.width {
            return Ok(());
        }
        let widths = format!("vectors of {} values, but those of {} have {}", other.width, self.name, self.width);
        Err(Error::input(widths).at(&other.name))
    }

    /// Whole rows of finite values. A file of the wrong length ends in an error.
    pub fn blocks(mut self) -> impl Iterator<Item = Result<Vec<f32>>> {
        let block_rows = BLOCK_VALUES / self.width;
        (0..self.rows).step_by(block_rows).map(move |first| {
            self.read_block(first, block_rows.min(self.rows - first)).map_err(|error| error.at(&self.name))
        })
    }

    fn read_block(&mut self, first: usize, rows: usize) -> Result<Vec<f32>> {
        let failure = |cause| Error::io("cannot read", &cause);
        let (row_bytes, mut bytes) = (self.width * self.element.bytes(), Vec::new());
        (&mut self.reader).take((rows * row_bytes) as u64).read_to_end(&mut bytes).map_err(failure)?;
        let values = self.element.decode(&bytes);
        let not_finite = values.iter().position(|value| !value.is_finite());
        // A wrong length is the likelier cause of such a value, so it is reported first.
        if bytes.len() < rows * row_bytes || first + rows == self.rows || not_finite.is_some() {
            let rest = std::io::copy(&mut self.reader, &mut std::io::sink()).map_err(failure)?;
            self.check_length(first * row_bytes + bytes.len() + rest as usize, row_bytes)?;
        }
        not_finite.map_or(Ok(values), |place| {
            Err(Error::input(format!(
                "the vector of line {} has a value that is not finite",
                first + place / self.width + 1
            )))
        })
    }

    fn check_length(&self, bytes: usize, row_bytes: usize) -> Result<()> {
        if bytes == self.rows * row_bytes {
            return Ok(());
        }
        let rest = if bytes.is_multiple_of(row_bytes) {
            String::new()
        } else {
            format!(" and {} more bytes", bytes % row_bytes)
        };
        let (found, bits) = (bytes / row_bytes, 8 * self.element.bytes());
        Err(Error::input(format!(
            "{found} vectors of {} f{bits} values{rest}, but the text has {} lines",
            self.width, self.rows
        )))
    }
}

fn read_npy_header(reader: impl Read, lines: usize, asked_width: Option<usize>) -> Result<(Element, usize)> {
    let header = NpyHeader::from_reader(reader).map_err(|_| Error::input("the .npy header is damaged"))?;
    let element = match header.dtype().descr().trim_matches('\'') {
        "<f2" => Element::F16,
        "<f4" => Element::F32,
        "<f8" => Element::F64,
        other => {
            return Err(Error::input(format!("the dtype is {other:.40}; save it as little-endian float16, 32 or 64")));
        }
    };
    let fault = match *header.shape() {
        [_, _] if header.order() == Order::Fortran => {
            "the array is in Fortran order; save np.ascontiguousarray of it".into()
        }
        [rows, _] if rows != lines as u64 => format!("{rows} vectors, but the text has {lines} lines"),
        [_, width] => match asked_width {
            Some(asked) if asked as u64 != width => format!("vectors of {width} values, but `vector_width` is {asked}"),
            _ => return Ok((element, width as usize)),
        },
        ref shape => format!("the shape is {shape:?}, expected a row for each line"),
    };
    Err(Error::input(fault))
}
