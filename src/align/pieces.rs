//! Alignment through a work folder.

use std::sync::Arc;

use super::{AlignOptions, Aligner, Alignment, TrainedAligner};
use crate::error::Result;
use crate::job::{Early, Job, Progress, Stage};
use crate::storage::{Folder, Key};
use crate::stored::Stored;
use crate::text::{FOLDING_VERSION, Pair, pair_bytes};

/// The text in a piece, without an encoder.
const PIECE_BYTES: usize = 4 << 20;

impl Aligner<'_> {
    pub(super) fn align_in_pieces<'a>(
        &self,
        pairs: impl Iterator<Item = Result<Pair<'a>>>,
        total: usize,
        (folder, job): (&Folder, &Job),
        mut consume: impl FnMut(Pair<'a>, Result<Alignment>) -> Result<()>,
    ) -> Result<Option<Arc<TrainedAligner>>> {
        let given = self.options.trained.as_ref().map(|trained| trained.store().to_bytes()).transpose()?;
        let random_seed = if self.options.must_train() { self.options.random_seed } else { 0 };
        let options = AlignOptions { trained: None, random_seed, ..self.options.clone() };
        let (model, piece_bytes) = match &self.encoder {
            Some(encoder) => (encoder.model.key(job)?, encoder.model.identity.piece_bytes),
            None => (Key::default(), PIECE_BYTES),
        };
        let mut settings = model.and_options(&options).and_values(&given.unwrap_or_default());
        if self.options.method.is_trained() {
            settings = settings.and_values(&[FOLDING_VERSION]);
        }
        // Where a method learns from the corpus, each pair's links depend on all of it.
        let piece_bytes = if self.options.must_train() { usize::MAX } else { piece_bytes };
        let (mut done, mut learned) = (0, None::<Vec<u8>>);
        job.begin(Stage::Align, total as u64)?;
        for piece in settings.pieces(pairs, piece_bytes, pair_bytes) {
            let (key, pairs) = piece?;
            let alignments: Vec<Result<Alignment>>;
            (alignments, learned) = folder.find_or_make("links", key, || {
                let mut alignments = Vec::new();
                let trained =
                    self.align_now(pairs.iter().cloned().map(Ok), pairs.len(), &job.continued(), |_, found| {
                        alignments.push(found);
                        Ok(())
                    })?;
                Ok((alignments, trained.map(|trained| trained.store().to_bytes()).transpose()?))
            })?;
            if let Some(stored) = learned.as_deref().map(Stored::from_bytes).transpose()? {
                job.keep(Early::Aligner(&|| stored.clone()));
            }
            done += pairs.len() as u64;
            job.report(Progress { stage: Stage::Align, done, total: total as u64 })?;
            pairs.into_iter().zip(alignments).try_for_each(|(pair, alignment)| consume(pair, alignment))?;
        }
        if done == 0 {
            // An aligner is trained even on no pairs.
            return self.align_now(std::iter::empty(), 0, job, consume);
        }
        learned.map(|bytes| TrainedAligner::restore(&Stored::from_bytes(&bytes)?).map(Arc::new)).transpose()
    }
}
