//! Alignment through a work folder.

use std::sync::Arc;

use super::encoder::EncoderAligner;
use super::{Aligner, Alignment, TrainedAligner};
use crate::error::Result;
use crate::job::{Early, Job, Progress, Stage};
use crate::storage::{Folder, Key, spot_sample};
use crate::stored::Stored;
use crate::text::{Pair, pair_bytes, texts};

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
        let (model, piece_bytes) = match &self.encoder {
            Some(EncoderAligner { model, .. }) => {
                (model.and_adapter(model.key(folder, job)?), model.identity.piece_bytes)
            }
            None => (Key::default(), PIECE_BYTES),
        };
        let settings = self.options.add_to(model)?;
        // Where a method learns from the corpus, each pair's links depend on all of it.
        let piece_bytes = if self.options.must_train() { usize::MAX } else { piece_bytes };
        let (mut done, mut learned) = (0, None::<Vec<u8>>);
        job.begin(Stage::Align, total as u64)?;
        for piece in settings.pieces(pairs, piece_bytes, pair_bytes) {
            let (key, pairs) = piece?;
            let alignments: Vec<Result<Alignment>>;
            let still_holds = |(kept, _): (Vec<_>, _)| self.gives_again(&kept, &pairs, job);
            (alignments, learned) = folder.find_or_make("links", key, still_holds, || {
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
            job.report(Progress::of(Stage::Align, done, total as u64))?;
            pairs.into_iter().zip(alignments).try_for_each(|(pair, alignment)| consume(pair, alignment))?;
        }
        if done == 0 {
            // An aligner is trained even on no pairs.
            return self.align_now(std::iter::empty(), 0, job, consume);
        }
        learned.map(|bytes| TrainedAligner::restore(&Stored::from_bytes(&bytes)?).map(Arc::new)).transpose()
    }

    /// Whether a sample of the pairs still has the alignments that were kept. No sample could vouch for training.
    fn gives_again(&self, kept: &[Result<Alignment>], pairs: &[Pair], job: &Job) -> Result<bool> {
        if self.options.method.is_trained() || kept.len() != pairs.len() {
            return Ok(false);
        }
        let sample = spot_sample(pairs.iter().map(|pair| texts(pair).concat()));
        let mut expected = sample.iter().map(|&pair| kept[pair].as_ref().ok());
        let mut agrees = true;
        self.align_now(sample.iter().map(|&pair| Ok(pairs[pair].clone())), 0, &job.within_stage(), |_, fresh| {
            agrees &= expected.next() == Some(fresh.as_ref().ok());
            Ok(())
        })?;
        Ok(agrees)
    }
}
