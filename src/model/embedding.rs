//! One pass of the encoder over a stream of sentences, for their vectors and for the states of some of their words.

use std::ops::Range;

use super::encoder::Wanted;
use super::{Frame, Model, Readout, chunks};
use crate::device::Batch;
use crate::error::Result;
use crate::job::{Job, Note, NoteKind, Stage, Stop};
use crate::text::{Span, Token, counted};

/// A state of unit length is kept in eight bits, as so many times its values. Few of those pass a half.
pub(crate) const STATE_SCALE: f32 = 256.0;

/// The vectors of some consecutive sentences.
pub struct Embedded {
    /// One unit-length row per sentence.
    pub vectors: Vec<f32>,
    /// Whether each sentence was longer than the model's limit, and so was cut.
    pub cut: Vec<bool>,
    /// A row for each word that was asked for. That of a word beyond the model's limit is zero.
    pub(crate) word_states: Vec<i8>,
}

#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// 0 for the source language and 1 for the target.
    pub side: usize,
    /// Without one, only the words' states are computed.
    pub readout: Option<Readout>,
    /// What the progress reports say.
    pub stage: Stage,
    pub total: usize,
}

/// A sentence, and those of its words whose states are wanted.
#[derive(Clone, Copy)]
pub(super) struct Input<'a, T> {
    pub text: T,
    pub words: &'a [Span],
}

/// The subwords that end in a word, or else the one that spans it.
fn subwords_of(word: Span, tokens: &[Token]) -> Option<Range<usize>> {
    let first = tokens.partition_point(|token| token.anchor < word.start);
    let end = tokens.partition_point(|token| token.anchor < word.end);
    (first < tokens.len()).then(|| first..end.max(first + 1))
}

/// Says so if any lines lost their end.
pub fn note_on_cut_lines(lines: usize) -> Option<Note> {
    let text = format!("{} longer than the model's limit; only the start was embedded", counted(lines, "line"));
    (lines > 0).then(|| NoteKind::Cut.note(text))
}

impl Model {
    /// Whether a sentence of this side is longer than the limit for its vector.
    pub fn cuts(&self, sentence: &str, side: usize) -> Result<bool> {
        let room = self.sentence_limit - self.frame(Readout::Sentence, side)?.len();
        Ok(self.tokenizer.tokenize(sentence, room)?.len() > room)
    }

    /// Hands the sentences' vectors to `consume`, in order. `total` is their number for progress reports, or zero.
    pub fn embed<T: AsRef<str> + Send>(
        &self,
        sentences: impl Iterator<Item = Result<T>>,
        side: usize,
        total: usize,
        job: &Job,
        consume: impl FnMut(Embedded) -> Result<()>,
    ) -> Result<()> {
        let inputs = sentences.map(|text| Ok(Input { text: text?, words: &[] }));
        self.encode(inputs, Pass { side, readout: Some(Readout::Sentence), stage: Stage::Embed, total }, job, consume)
    }

    /// The same, and in the same pass the states of these words of each sentence.
    pub(crate) fn embed_with_words<'a>(
        &self,
        sentences: impl ExactSizeIterator<Item = (&'a str, &'a [Span])>,
        side: usize,
        job: &Job,
        consume: impl FnMut(Embedded) -> Result<()>,
    ) -> Result<()> {
        let pass = Pass { side, readout: Some(Readout::Sentence), stage: Stage::Embed, total: sentences.len() };
        self.encode(sentences.map(|(text, words)| Ok(Input { text, words })), pass, job, consume)
    }

    pub(crate) fn width_of(&self, readout: Readout) -> usize {
        if readout == Readout::Sentence { self.dimension } else { self.config.width }
    }

    pub(super) fn encode<'a, T: AsRef<str> + Send>(
        &self,
        inputs: impl Iterator<Item = Result<Input<'a, T>>>,
        pass: Pass,
        job: &Job,
        mut consume: impl FnMut(Embedded) -> Result<()>,
    ) -> Result<()> {
        self.load_layers(
            if pass.readout.is_some() { self.layers() } else { self.profile.layer },
            super::Purpose::Vectors,
            job,
        )?;
        job.begin(pass.stage, pass.total as u64)?;
        let chunks = chunks(inputs, self.budget.chunk_bytes(), |input| input.text.as_ref().len());
        let frame = self.frame(pass.readout.unwrap_or(Readout::Sentence), pass.side)?;
        self.device.pool().run(
            job,
            chunks,
            |chunk, stop| self.embed_chunk(&chunk, frame, pass.readout, stop),
            |embedded| {
                let count = embedded.cut.len();
                consume(embedded)?;
                job.advance(count as u64)
            },
        )
    }

    fn embed_chunk(
        &self,
        inputs: &[Input<impl AsRef<str>>],
        frame: &Frame,
        readout: Option<Readout>,
        stop: &Stop,
    ) -> Result<Embedded> {
        let room = self.sentence_limit - frame.len();
        let (mut sentences, mut cut, mut word_count) = (Vec::new(), vec![false; inputs.len()], 0);
        for (index, input) in inputs.iter().enumerate() {
            if readout.is_some() || !input.words.is_empty() {
                let mut tokens = self.tokenizer.tokenize(input.text.as_ref(), room)?;
                cut[index] = tokens.len() > room;
                tokens.truncate(room);
                sentences.push(Tokenized { index, tokens, first_word: word_count });
            }
            word_count += input.words.len();
        }
        let lengths = Vec::from_iter(sentences.iter().map(|sentence| sentence.tokens.len() + frame.len()));
        let width = readout.map_or(0, |readout| self.width_of(readout));
        let mut vectors = vec![0.0; inputs.len() * width];
        let mut word_states = vec![0; word_count * self.state_width()];
        self.budget.pack(&lengths, |members| {
            let (mut batch, mut word_rows, mut word_places) = (Batch::default(), Vec::new(), Vec::new());
            for Tokenized { index, tokens, first_word } in members.iter().map(|&member| &sentences[member]) {
                let first_row = batch.ids.len() + frame.before.len();
                batch.push(frame.around(tokens));
                for (place, &word) in (*first_word..).zip(inputs[*index].words) {
                    if let Some(subwords) = subwords_of(word, tokens) {
                        word_rows.push((first_row + subwords.start) as u32..(first_row + subwords.end) as u32);
                        word_places.push(place);
                    }
                }
            }
            let wanted = Wanted { readout, words: &word_rows, word_layer: self.profile.layer };
            let output = self.network.embed(&batch, wanted, stop)?;
            for (row, &member) in members.iter().enumerate() {
                let vector = &output.sentences[row * width..][..width];
                vectors[sentences[member].index * width..][..width].copy_from_slice(vector);
            }
            for (place, state) in word_places.into_iter().zip(output.words.chunks_exact(self.state_width())) {
                let rounded = word_states[place * state.len()..].iter_mut();
                rounded.zip(state).for_each(|(to, value)| *to = (value * STATE_SCALE).round_ties_even() as i8);
            }
            Ok(())
        })?;
        Ok(Embedded { vectors, cut, word_states })
    }
}

/// A sentence of a chunk.
struct Tokenized {
    index: usize,
    tokens: Vec<Token>,
    /// The place of its first word among those of the chunk.
    first_word: usize,
}
