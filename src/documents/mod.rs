//! A document and its translation become groups of sentences that translate each other, in order.
//!
//! Each sentence goes through the encoder once. Sentence vectors find a narrow band, from coarse to fine as in Vecalign
//! (Thompson and Koehn 2019). Within it, a group is scored by how well its words find partners on its other side.

mod band;
mod beads;
mod encoded;
mod scores;

use std::ops::Range;

use encoded::Encoded;

use crate::error::Result;
use crate::job::{Job, Stage};
use crate::model::Model;
use crate::text::Texts;

/// Sentences that translate each other, or one that has no counterpart.
#[derive(Clone, Debug, PartialEq)]
pub struct Bead {
    pub sides: [Range<usize>; 2],
    /// The cosine of the two sides. Zero for a sentence alone.
    pub score: f32,
}

/// Every sentence is in one bead. Also gives the number of those that the model's limit cut.
pub fn align(model: &Model, sentences: [&dyn Texts; 2], job: &Job) -> Result<(Vec<Bead>, usize)> {
    let sides = [Encoded::of(model, sentences[0], 0, job)?, Encoded::of(model, sentences[1], 1, job)?];
    job.begin(Stage::Align, 0)?;
    let beads = model.device().pool().watch(job, |stop| {
        let band = band::find(sides.each_ref().map(|side| &side.vectors[..]), model.dimension(), stop)?;
        beads::best(&scores::Scores::new(&sides, &band, stop)?, &band, stop)
    })?;
    Ok((beads, sides[0].cut_lines + sides[1].cut_lines))
}
