//! How alike two words are, out of context.

use half::f16;
use rayon::prelude::*;

use super::Ranking;
use super::candidates::Candidate;
use crate::counts::{Names, Word};
use crate::device::cpu;
use crate::error::Result;
use crate::job::{Job, Pool, Stage};
use crate::model::{Encoded, Model, Readout};
use crate::text::likeness;

/// Each distinct word encoded once, alone.
pub struct AloneVectors<'m> {
    pub model: &'m Model,
    ranking: Ranking,
    /// The list of each side. Where the model treats both languages alike, they share the first.
    list_of: [usize; 2],
    lists: [Names; 2],
    encoded: [Encoded; 2],
}

/// A sentence encoder is trained to bring translations together in its own output, and on text as it is written.
fn text_of(word: Word<'_>, ranking: Ranking) -> &str {
    if ranking == Ranking::Paper { word.folded() } else { word.commonest_spelling() }
}

impl<'m> AloneVectors<'m> {
    /// `words` come with their sides.
    pub fn encode<'w>(
        mut words: impl Iterator<Item = (usize, Word<'w>)> + Send,
        ranking: Ranking,
        model: &'m Model,
        job: &Job,
    ) -> Result<Self> {
        let readout = if ranking == Ranking::Paper { Readout::MeanState } else { Readout::Sentence };
        let list_of = [0, usize::from(model.frame(readout, 0)? != model.frame(readout, 1)?)];
        let mut lists = [job.memory(); 2].map(Names::new);
        model.device().pool().watch(job, |stop| {
            words.try_for_each(|(side, word)| {
                stop.check()?;
                lists[list_of[side]].add(text_of(word, ranking)).map(drop)
            })
        })?;
        job.begin(Stage::Rank, lists.iter().map(|list| list.iter().len() as u64).sum())?;
        let encode = |side: usize| model.encode_all(lists[side].all(), side, readout, job);
        let encoded = [encode(0)?, encode(1)?];
        Ok(Self { model, ranking, list_of, lists, encoded })
    }

    /// An encoded word's vector at unit length, and the length that it had.
    pub fn of(&self, side: usize, word: Word) -> (&[f16], f32) {
        let list = self.list_of[side];
        let row = self.lists[list].id(text_of(word, self.ranking)).expect("the word was encoded") as usize;
        (self.encoded[list].vectors.row(row), self.encoded[list].lengths[row])
    }
}

pub fn measure(candidates: &mut [Candidate], vectors: Option<&AloneVectors>, pool: &Pool, job: &Job) -> Result<()> {
    pool.watch(job, |stop| {
        candidates.par_iter_mut().try_for_each(|candidate| {
            let [source, target] = candidate.words;
            candidate.spelling = likeness(source.folded(), target.folded());
            if let Some(vectors) = vectors {
                let ((source, source_length), (target, target_length)) = (vectors.of(0, source), vectors.of(1, target));
                candidate.cosine = cpu::score(vectors.model.device().isa, source, target);
                candidate.dot = candidate.cosine * source_length * target_length;
            }
            stop.check()
        })
    })
}
