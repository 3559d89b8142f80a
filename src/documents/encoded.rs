//! One document's sentence vectors and word states, in eight bits.

use crate::error::Result;
use crate::job::Job;
use crate::model::{Model, STATE_SCALE};
use crate::storage::Array;
use crate::text::{Ragged, Texts, Words, is_punctuation};

/// A sentence's further words lie beyond what an encoder reads.
const MOST_WORDS: usize = 256;

pub struct Encoded {
    pub vectors: Array<i8>,
    dimension: usize,
    states: Array<i8>,
    width: usize,
    first_words: Vec<usize>,
    /// In bytes, without spaces.
    pub lengths: Vec<f32>,
    pub cut_lines: usize,
}

/// Of two unit vectors in eight bits.
pub fn cosine(a: &[i8], b: &[i8]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32 / (STATE_SCALE * STATE_SCALE)
}

pub fn rounded(value: f32) -> i8 {
    (value * STATE_SCALE).round_ties_even() as i8
}

impl Encoded {
    pub fn of(model: &Model, sentences: &dyn Texts, side: usize, job: &Job) -> Result<Self> {
        let (mut words, mut lengths) = (Ragged::new(job.memory()), Vec::new());
        for text in (0..sentences.count()).map(|index| sentences.get(index)) {
            let mut spans = Words::Raw.spans(text)?;
            spans.retain(|word| !is_punctuation(word.of(text)));
            words.push(&spans[..spans.len().min(MOST_WORDS)])?;
            lengths.push(text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count() as f32);
            job.advance(0)?;
        }
        let (mut vectors, mut states, mut cut_lines) = (Array::new(job.memory()), Array::new(job.memory()), 0);
        let inputs = (0..sentences.count()).map(|index| (sentences.get(index), words.get(index)));
        model.embed_with_words(inputs, side, job, |embedded| {
            cut_lines += embedded.cut.iter().filter(|&&is_cut| is_cut).count();
            vectors.extend(embedded.vectors.into_iter().map(rounded))?;
            states.extend_from_slice(&embedded.word_states)
        })?;
        let (dimension, width, first_words) = (model.dimension(), model.state_width(), words.offsets().into());
        Ok(Self { vectors, dimension, states, width, first_words, lengths, cut_lines })
    }

    pub fn vector(&self, sentence: usize) -> &[i8] {
        &self.vectors[sentence * self.dimension..][..self.dimension]
    }

    pub fn words(&self, sentence: usize) -> std::slice::Chunks<'_, i8> {
        self.states[self.first_words[sentence] * self.width..self.first_words[sentence + 1] * self.width]
            .chunks(self.width)
    }
}
