//! The choices that alignment offers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Symmetrization, TrainedAligner};
use crate::choice::choice;
use crate::error::{Error, Result};
use crate::storage::Key;

choice! {
    /// How words are linked.
    pub enum Method as "aligner" {
        /// Softmaxes over three layers, with neighbouring links supporting each other. The most accurate.
        Context = 4,
        /// Words that are each other's best match (SimAlign).
        Argmax = 1,
        /// Argmax, then a second round for the words left over (SimAlign).
        Itermax = 2,
        /// The one-to-one links of the greatest total similarity (SimAlign).
        Match = 5,
        /// Words whose row and column softmaxes both pass a threshold (awesome-align).
        Softmax = 3,
        /// Argmax, grown by a small network that is trained on the corpus.
        Mlp = 6,
        /// A statistical model that is trained on the corpus and needs no encoder.
        FastAlign = 7,
    }
}

impl Method {
    pub fn needs_model(self) -> bool {
        self != Self::FastAlign
    }

    pub fn is_trained(self) -> bool {
        matches!(self, Self::Mlp | Self::FastAlign)
    }
}

choice! {
    /// What alignment compares.
    pub enum Level as "level" {
        /// Subwords are linked, and two words are linked if any of their subwords are.
        Subword = 0,
        /// Each word's subword states are averaged first.
        Word = 1,
    }
}

#[derive(Clone, Debug, Default)]
pub struct AlignOptions {
    pub method: Method,
    /// The layers whose similarities are averaged. By default, the model's best.
    pub layers: Option<RangeInclusive<usize>>,
    /// By default, take the layer two thirds of the way up, as the papers do, even if another is better.
    pub published_layer: bool,
    pub level: Level,
    /// From 0 to 1: how much argmax, itermax and match prefer words at similar positions.
    pub distortion: f32,
    /// From 0 to 1: what a context or softmax link must exceed. By default, what suits the model.
    pub threshold: Option<f32>,
    pub symmetrization: Symmetrization,
    pub keep_similarities: bool,
    /// Use this, of the same method, and train nothing.
    pub trained: Option<Arc<TrainedAligner>>,
    pub random_seed: u64,
}

impl AlignOptions {
    /// Whether the method has to learn from the whole corpus first.
    pub fn must_train(&self) -> bool {
        self.method.is_trained() && self.trained.is_none()
    }

    /// Adds all that decides a pair's links, beside the model.
    pub(crate) fn add_to(&self, start: Key) -> Result<Key> {
        let trained = self.trained.as_ref().map(|trained| trained.store().to_bytes()).transpose()?;
        let random_seed = if self.must_train() { self.random_seed } else { 0 };
        Ok(start
            .and_options(&Self { trained: None, random_seed, ..self.clone() })
            .and_values(&trained.unwrap_or_default()))
    }

    /// The checks that need no model. An option that the method would ignore is refused.
    pub fn check(&self) -> Result<()> {
        use Method::*;
        let compares = self.layers.is_some() || self.level != Level::default();
        let misfits = [
            (
                self.distortion != 0.0 && !matches!(self.method, Argmax | Itermax | Match),
                "`distortion` is for argmax, itermax and match",
            ),
            (
                self.threshold.is_some() && !matches!(self.method, Context | Softmax),
                "`link_threshold` is for context and softmax",
            ),
            (
                self.symmetrization != Symmetrization::default() && self.method != FastAlign,
                "`symmetrization` is for fast-align",
            ),
            (
                self.keep_similarities && matches!(self.method, Softmax | Mlp | FastAlign),
                "`keep_similarities` is for context, argmax, itermax and match",
            ),
            (compares && self.method == FastAlign, "fast-align has no layer or level"),
            (
                compares && self.trained.is_some(),
                "a trained aligner keeps the layer and level that it was trained with",
            ),
            (
                self.trained.as_ref().is_some_and(|trained| trained.method() != self.method),
                "the trained aligner is of another method",
            ),
        ];
        misfits.into_iter().find(|&(applies, _)| applies).map_or(Ok(()), |(_, reason)| Err(Error::argument(reason)))
    }
}
