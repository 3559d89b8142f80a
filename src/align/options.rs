//! The choices that alignment offers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Symmetrization, TrainedAligner};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    /// Softmaxes over three layers, with neighbouring links supporting each other. The most accurate.
    #[default]
    Context,
    /// Words that are each other's best match (SimAlign).
    Argmax,
    /// Argmax, then a second round for the words left over (SimAlign).
    Itermax,
    /// The one-to-one links of the greatest total similarity (SimAlign).
    Match,
    /// Words whose row and column softmaxes both pass a threshold (awesome-align).
    Softmax,
    /// Argmax, grown by a small network that is trained on the corpus.
    Mlp,
    /// A statistical model that is trained on the corpus and needs no encoder.
    FastAlign,
}

impl Method {
    pub fn needs_model(self) -> bool {
        self != Self::FastAlign
    }

    pub fn is_trained(self) -> bool {
        matches!(self, Self::Mlp | Self::FastAlign)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Level {
    /// Subwords are linked, and two words are linked if any of their subwords are.
    #[default]
    Subword,
    /// Each word's subword states are averaged first.
    Word,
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

    /// The checks that need no model. An option that the method would ignore is refused.
    pub fn check(&self) -> Result<()> {
        use Method::*;
        for (name, value) in [("distortion", self.distortion), ("link threshold", self.threshold.unwrap_or(0.0))] {
            if !(0.0..=1.0).contains(&value) {
                return Err(Error::argument(format!("the {name} is {value}, but must lie between 0 and 1")));
            }
        }
        let compares = self.layers.is_some() || self.level != Level::default();
        let misfits = [
            (
                self.distortion != 0.0 && !matches!(self.method, Argmax | Itermax | Match),
                "distortion is for argmax, itermax and match",
            ),
            (
                self.threshold.is_some() && !matches!(self.method, Context | Softmax),
                "a link threshold is for context and softmax",
            ),
            (
                self.symmetrization != Symmetrization::default() && self.method != FastAlign,
                "symmetrization is for fast-align",
            ),
            (
                self.keep_similarities && matches!(self.method, Softmax | Mlp | FastAlign),
                "similarities come with context, argmax, itermax and match",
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
