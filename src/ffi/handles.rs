//! The objects that callers hold.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};

use super::arguments::terminated;
use crate::align::{PieceLink, TrainedAligner};
use crate::error::{Error, Result};
use crate::induce::Induced;
use crate::job::Note;
use crate::lexicon::{Filter, Index, Lexicon};
use crate::mine::Mined;
use crate::model::{Model, Translator};
use crate::text::{Ragged, Sentences};

/// Something with threads. They stay behind at `fork`, so that a child would wait for them forever.
pub(super) struct OfProcess<T> {
    value: ManuallyDrop<T>,
    process: u32,
}

impl<T> OfProcess<T> {
    pub fn new(value: T) -> Self {
        Self { value: ManuallyDrop::new(value), process: std::process::id() }
    }

    pub fn get(&self) -> Result<&T> {
        if self.process != std::process::id() {
            return Err(Error::argument("this handle was opened before fork; open another in this process"));
        }
        Ok(&self.value)
    }
}

impl<T> Drop for OfProcess<T> {
    fn drop(&mut self) {
        if self.get().is_ok() {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.value) }
        }
    }
}

/// A multilingual encoder, loaded on a device, with its thread pool. Open it once, and share it among your threads.
pub struct bli_model {
    pub(super) model: OfProcess<Model>,
    pub(super) device_name: CString,
}

/// A translation model (mBART, NLLB or T5), loaded on a device, with its thread pool.
pub struct bli_translator(pub(super) OfProcess<Arc<Translator>>);

/// The word aligner that BLI_ALIGNER_MLP or BLI_ALIGNER_FAST_ALIGN trained. Set it in the options to align new text.
pub struct bli_trained_aligner(pub(super) Arc<TrainedAligner>);

/// A classifier of lexicon entries that was trained on a seed lexicon. Set it in the options in place of a seed.
pub struct bli_filter(pub(super) Arc<Filter>);

/// A range of bytes in one sentence, from `start` up to `end`. This struct will not grow.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct bli_span {
    pub start: u32,
    pub end: u32,
}

/// A word link: the indices of a source word and of the target word that translates it. This struct will not grow.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct bli_link {
    pub source: u32,
    pub target: u32,
    /// From 0 to 1.
    pub score: f32,
}

/// The words and links of a batch of sentence pairs.
#[derive(Default)]
pub struct bli_alignments {
    pub(super) words: [Ragged<bli_span>; 2],
    pub(super) links: Ragged<bli_link>,
    pub(super) similarities: Ragged<f32>,
    /// What projecting spans needs.
    pub(super) texts: [Sentences; 2],
    pub(super) pieces: Ragged<PieceLink>,
    pub(super) trained: Option<Arc<TrainedAligner>>,
}

pub(super) fn texts_of(notes: Vec<Note>) -> Result<Sentences> {
    Sentences::of(notes.into_iter().map(|note| note.text))
}

pub(super) fn tags_of(languages: &[Option<String>; 2]) -> [CString; 2] {
    languages.each_ref().map(|language| terminated(language.as_deref().unwrap_or_default()))
}

/// Sentences in one language, or sentence pairs.
#[derive(Default)]
pub struct bli_text {
    pub(super) sides: Vec<Sentences>,
    pub(super) languages: [CString; 2],
    pub(super) malformed: usize,
    pub(super) notes: Sentences,
}

impl bli_text {
    pub(super) fn of(sides: Vec<Sentences>) -> Self {
        Self { sides, ..Self::default() }
    }
}

/// Translations with their sources' tags.
#[derive(Default)]
pub struct bli_tagged {
    pub(super) texts: Sentences,
    pub(super) confidences: Ragged<f32>,
}

/// Mined sentence pairs.
pub struct bli_pairs {
    pub(super) sources: Vec<usize>,
    pub(super) targets: Vec<usize>,
    pub(super) scores: Vec<f32>,
    pub(super) notes: Sentences,
}

impl bli_pairs {
    pub(super) fn of(mined: Mined) -> Result<Self> {
        let (sources, targets, scores) =
            mined.pairs.iter().map(|pair| (pair.source, pair.target, pair.score)).collect();
        Ok(Self { sources, targets, scores, notes: texts_of(mined.notes())? })
    }
}

/// A bilingual dictionary. An induced one has frequent source words first, and each one's best translation first.
pub struct bli_lexicon {
    pub(super) lexicon: Arc<Lexicon>,
    pub(super) filter: Option<Arc<Filter>>,
    pub(super) generated: [Sentences; 2],
    pub(super) sentence_pairs: usize,
    pub(super) notes: Sentences,
    pub(super) languages: [CString; 2],
    pub(super) words: [Sentences; 2],
    pub(super) scores: Vec<f32>,
    pub(super) counts: Vec<u64>,
    pub(super) indexes: [OnceLock<Index>; 2],
}

impl bli_lexicon {
    pub(super) fn of(induced: Induced) -> Result<Self> {
        let notes = texts_of(induced.notes())?;
        let Induced { lexicon, filter, pairs, generated, .. } = induced;
        let words = |side: usize| Sentences::of(lexicon.entries.iter().map(|entry| entry.word(side)));
        let (scores, counts) = lexicon.entries.iter().map(|entry| (entry.score, entry.count)).collect();
        Ok(Self {
            filter,
            generated,
            sentence_pairs: pairs,
            notes,
            languages: tags_of(&lexicon.languages),
            words: [words(0)?, words(1)?],
            scores,
            counts,
            indexes: Default::default(),
            lexicon: lexicon.into(),
        })
    }

    pub(super) fn plain(lexicon: Lexicon) -> Result<Self> {
        Self::of(Induced { lexicon, ..Induced::default() })
    }
}
