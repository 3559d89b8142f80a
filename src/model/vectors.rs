//! The vectors of many texts, as searches take them: of unit length, rounded to f16, and on disk if need be.

use std::ops::Range;

use bytemuck::cast_slice;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::embedding::{Input, Pass};
use super::{Model, Readout};
use crate::device::Rows;
use crate::error::{Error, Result};
use crate::job::{Job, Pool};
use crate::storage::{Array, Key, Keyed, Memory, Piece, spot_sample};
use crate::text::{Ragged, Span, Texts};

const VECTORS_STAGE: &str = "vectors";
const STATES_STAGE: &str = "states";

pub struct SentenceVectors {
    /// Each with the row after its last. There are either these or `values`.
    pieces: Vec<(Piece, usize)>,
    values: Array<f16>,
    width: usize,
}

/// Returns the row's length. One of unit length stays as it is, so that stored vectors mine like fresh ones.
fn round(row: &[f32], out: &mut [f16]) -> f32 {
    let (whole, rest) = row.as_chunks::<8>();
    let squares =
        whole.iter().fold([0.0; 8], |sums, part| std::array::from_fn(|i| sums[i] + f64::from(part[i]).powi(2)));
    let length = rest.iter().map(|&value| f64::from(value).powi(2)).chain(squares).sum::<f64>().sqrt();
    if length == 0.0 || (length - 1.0).abs() < 1e-4 {
        out.convert_from_f32_slice(row);
    } else {
        out.convert_from_f32_slice(&row.iter().map(|&value| (f64::from(value) / length) as f32).collect::<Vec<_>>());
    }
    if length.is_finite() { (length as f32).min(f32::MAX) } else { f32::NAN }
}

impl SentenceVectors {
    /// `rows` are expected.
    pub fn new(rows: usize, width: usize, memory: &Memory) -> Result<Self> {
        if width == 0 || rows >= u32::MAX as usize {
            return Err(Error::input(format!("cannot search {rows} vectors of {width} values")));
        }
        let mut values = Array::new(memory);
        values.reserve(rows * width).map(|()| Self { pieces: Vec::new(), values, width })
    }

    pub fn from_rounded(values: Vec<f16>, width: usize) -> Self {
        Self { pieces: Vec::new(), values: values.into(), width }
    }

    pub fn from_rows(values: &[f32], width: usize, pool: &Pool, memory: &Memory) -> Result<Self> {
        let mut vectors = Self::new(values.len() / width.max(1), width, memory)?;
        vectors.extend(values, pool).map(|()| vectors)
    }

    /// Adds rows of any length.
    pub fn extend(&mut self, values: &[f32], pool: &Pool) -> Result<()> {
        let (width, first) = (self.width, self.rows());
        let faulty = pool.install(|| {
            let added = self.values.par_lengthen(f16::ZERO, values.len())?;
            let rows = values.par_chunks_exact(width).zip(added.par_chunks_exact_mut(width));
            Ok::<_, Error>(rows.position_first(|(row, out)| round(row, out).is_nan()))
        })?;
        faulty.map_or(Ok(()), |row| Err(not_finite(first + row)))
    }

    /// Whether a block of rows may have to be copied together.
    pub fn is_in_pieces(&self) -> bool {
        self.pieces.len() > 1
    }

    /// From this row on, as far as rows follow each other in memory.
    fn run_from(&self, row: usize) -> &[f16] {
        match self.pieces.get(self.pieces.partition_point(|&(_, end)| end <= row)) {
            Some((piece, end)) => &piece.section(0)[piece.section::<f16>(0).len() - (end - row) * self.width..],
            None => &self.values[row * self.width..],
        }
    }

    pub fn row(&self, row: usize) -> &[f16] {
        &self.run_from(row)[..self.width]
    }
}

impl Rows for SentenceVectors {
    fn rows(&self) -> usize {
        self.pieces.last().map_or(self.values.len() / self.width, |&(_, end)| end)
    }

    fn width(&self) -> usize {
        self.width
    }

    fn read_row(&self, row: usize, out: &mut [f16]) -> Result<()> {
        out.copy_from_slice(self.row(row));
        Ok(())
    }

    fn in_place(&self, rows: Range<usize>) -> Option<&[f16]> {
        self.run_from(rows.start).get(..rows.len() * self.width)
    }
}

/// A caller's rows of any length, which are scaled and rounded as they are read.
#[derive(Clone, Copy)]
pub struct Unrounded<'a> {
    /// For errors.
    pub name: &'a str,
    pub values: &'a [f32],
    pub width: usize,
}

impl Rows for Unrounded<'_> {
    fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    fn width(&self) -> usize {
        self.width
    }

    fn read_row(&self, row: usize, out: &mut [f16]) -> Result<()> {
        let length = round(&self.values[row * self.width..][..self.width], out);
        if length.is_nan() { Err(not_finite(row).at(self.name)) } else { Ok(()) }
    }
}

fn not_finite(row: usize) -> Error {
    Error::input(format!("row {row} has a value that is not finite"))
}

impl Keyed for SentenceVectors {
    fn add_to(&self, key: Key) -> Key {
        let own = key.and_values(&[self.width]).and_values(&self.values);
        self.pieces.iter().fold(own, |key, (piece, _)| key.and(&piece.checksum()))
    }
}

pub(crate) struct Encoded {
    pub vectors: SentenceVectors,
    /// What each vector was divided by.
    pub lengths: Array<f32>,
    /// The texts that were longer than the model's limit.
    pub cut: usize,
}

/// The words of each text whose states are wanted, and what takes those: rows of [`Model::state_width`], in order.
pub(crate) struct WordStates<'a> {
    pub words: &'a Ragged<Span>,
    pub consume: &'a mut dyn FnMut(&[i8]),
}

impl Model {
    /// `side` is 0 for the source language and 1 for the target. `job` advances by the number of texts.
    pub(crate) fn encode_all(&self, texts: &dyn Texts, side: usize, readout: Readout, job: &Job) -> Result<Encoded> {
        self.encode_with_states(texts, side, Some(readout), None, job)
    }

    /// The same, with the states of some words from the same pass. Without a readout, the result is empty.
    pub(crate) fn encode_with_states(
        &self,
        texts: &dyn Texts,
        side: usize,
        readout: Option<Readout>,
        mut states: Option<WordStates>,
        job: &Job,
    ) -> Result<Encoded> {
        let words = states.as_ref().map(|states| states.words);
        let words_of = |row: usize| words.map_or(&[][..], |words| words.get(row));
        let mut consume_states = |rows: &[i8]| states.iter_mut().for_each(|states| (states.consume)(rows));
        let Some(folder) = job.folder() else {
            let inputs = (0..texts.count()).map(|row| Input { text: texts.get(row), words: words_of(row) });
            return self.encode_now(inputs, side, readout, job, |rows| {
                consume_states(rows);
                Ok(())
            });
        };
        let kind = readout.unwrap_or(Readout::Sentence);
        let vectors = SentenceVectors::new(0, self.width_of(kind), job.memory())?;
        let mut all = Encoded { vectors, lengths: Array::new(job.memory()), cut: 0 };
        let settings = self.key(folder, job)?.and_options(&(kind, self.frame(kind, side)?));
        let mut rows = 0..0;
        for piece in settings.pieces(texts.iter().map(Ok), self.identity.piece_bytes, |text| text.len()) {
            let (key, texts) = piece?;
            rows = rows.end..rows.end + texts.len();
            // Vectors and states are kept apart, so that the vectors serve whichever words are asked for.
            let states_key = rows.clone().map(words_of).fold(key, Key::and_values);
            let has_words = rows.clone().any(|row| !words_of(row).is_empty());
            let inputs = Vec::from_iter(
                texts.into_iter().zip(rows.clone()).map(|(text, row)| Input { text, words: words_of(row) }),
            );
            let mut kept_vectors = match readout {
                Some(kind) => {
                    folder.find(VECTORS_STAGE, key, |kept| self.gives_vectors(kept, &inputs, side, kind, job))?
                }
                None => None,
            };
            let kept_states = if has_words {
                folder.find(STATES_STAGE, states_key, |kept| self.gives_states(kept, &inputs, side, job))?
            } else {
                None
            };
            let missing_readout = readout.filter(|_| kept_vectors.is_none());
            let lacks_states = has_words && kept_states.is_none();
            let mut new_states = Array::new(job.memory());
            if missing_readout.is_some() || lacks_states {
                let inputs =
                    inputs.iter().map(|&input| if lacks_states { input } else { Input { words: &[], ..input } });
                let Encoded { vectors, lengths, cut } =
                    self.encode_now(inputs, side, missing_readout, job, |rows| new_states.extend_from_slice(rows))?;
                if missing_readout.is_some() {
                    let sections = [cast_slice(&vectors.values), cast_slice(&lengths), &(cut as u64).to_le_bytes()];
                    kept_vectors = Some(folder.keep_and_map(VECTORS_STAGE, key, &sections)?);
                }
                if lacks_states {
                    folder.keep(STATES_STAGE, states_key, &[cast_slice(&new_states)])?;
                }
            } else {
                job.advance(rows.len() as u64)?;
            }
            consume_states(kept_states.as_ref().map_or(&new_states, |piece| piece.section(0)));
            if let Some(piece) = kept_vectors {
                all.lengths.extend_from_slice(piece.section(1))?;
                all.cut += piece.section::<u64>(2)[0] as usize;
                all.vectors.pieces.push((piece, all.lengths.len()));
            }
        }
        Ok(all)
    }

    /// Whether a sample of the texts still has the vectors that were kept.
    fn gives_vectors(
        &self,
        kept: &Piece,
        inputs: &[Input<&str>],
        side: usize,
        kind: Readout,
        job: &Job,
    ) -> Result<bool> {
        let sample = spot_sample(inputs.iter().map(|input| input.text));
        let chosen = sample.iter().map(|&row| Input { words: &[], ..inputs[row] });
        let fresh = self.encode_now(chosen, side, Some(kind), &job.within_stage(), |_| Ok(()))?.vectors;
        let kept_row = |row: usize| kept.section::<f16>(0).chunks_exact(fresh.width).nth(row);
        Ok(sample.iter().enumerate().all(|(place, &row)| kept_row(row) == Some(fresh.row(place))))
    }

    /// The same for the states of their words.
    fn gives_states(&self, kept: &Piece, inputs: &[Input<&str>], side: usize, job: &Job) -> Result<bool> {
        let mut starts = vec![0];
        for input in inputs {
            starts.push(starts[starts.len() - 1] + input.words.len() * self.state_width());
        }
        let sample = spot_sample(inputs.iter().map(|input| input.text));
        let mut fresh = Vec::new();
        self.encode_now(sample.iter().map(|&row| inputs[row]), side, None, &job.within_stage(), |states| {
            fresh.extend_from_slice(states);
            Ok(())
        })?;
        let kept_states = |&row: &usize| kept.section::<i8>(0).get(starts[row]..starts[row + 1]);
        Ok(sample.iter().filter_map(kept_states).flatten().eq(&fresh))
    }

    fn encode_now<'a>(
        &self,
        inputs: impl ExactSizeIterator<Item = Input<'a, &'a str>>,
        side: usize,
        readout: Option<Readout>,
        job: &Job,
        mut consume_states: impl FnMut(&[i8]) -> Result<()>,
    ) -> Result<Encoded> {
        let width = self.width_of(readout.unwrap_or(Readout::Sentence));
        let vectors = SentenceVectors::new(if readout.is_some() { inputs.len() } else { 0 }, width, job.memory())?;
        let mut all = Encoded { vectors, lengths: Array::new(job.memory()), cut: 0 };
        let mut rounded = vec![f16::ZERO; width];
        let pass = Pass { side, readout, stage: job.progress().stage, total: inputs.len() };
        self.encode(inputs.map(Ok), pass, &job.continued(), |embedded| {
            all.cut += embedded.cut.iter().filter(|&&cut| cut).count();
            for vector in embedded.vectors.chunks_exact(width) {
                all.lengths.push(round(vector, &mut rounded))?;
                all.vectors.values.extend_from_slice(&rounded)?;
            }
            consume_states(&embedded.word_states)
        })?;
        Ok(all)
    }
}
