//! The weakly supervised filter of Shi, Zettlemoyer and Wang 2021, section 4.2: a small network over a candidate's
//! counts. A saved one may also have the link odds among its features.

use super::{BATCH, Example, Lessons, train};
use crate::error::Result;
use crate::job::{Job, Stage};
use crate::lexicon::candidates::Candidate;
use crate::lexicon::{Cut, Ranking, score};
use crate::mlp::{Mlp, sigmoid};
use crate::random::Random;
use crate::stored::Stored;

pub const KIND: &str = "lexicon-filter";
const EPOCHS: usize = 50;
const MOST_TRANSLATIONS: usize = 5;

#[derive(Debug)]
pub struct CountingFilter {
    /// `Paper` or `LinkOdds`.
    pub ranking: Ranking,
    pub joins_routes: bool,
    network: Mlp<1>,
    /// The least logit of an entry, and the most entries of a source.
    threshold: f32,
    top: u32,
}

/// How many features are counts, and how many there are.
fn layout(ranking: Ranking, joins_routes: bool) -> (usize, usize) {
    let counts = if joins_routes { 10 } else { 5 };
    if ranking == Ranking::Paper { (counts, counts + 2) } else { (counts + 2, counts + 5) }
}

fn features(candidate: &Candidate, ranking: Ranking, joins_routes: bool) -> Vec<f32> {
    let (&Candidate { counts, cosine, dot, spelling, link_odds, .. }, all) = (candidate, candidate.paper_counts());
    let mut features: Vec<f32> = match candidate.mined.filter(|_| joins_routes) {
        Some(mined) => {
            mined.into_iter().chain((0..5).map(|place| all[place] - mined[place])).map(|count| count as f32).collect()
        }
        None => all.map(|count| count as f32).into(),
    };
    match ranking {
        Ranking::Paper => features.extend([cosine, dot]),
        _ => features.extend([counts.weight(), candidate.best_weights[0], cosine, spelling, link_odds]),
    }
    features
}

impl CountingFilter {
    pub(super) fn train(lessons: &Lessons, random: &mut Random, job: &Job) -> Result<Self> {
        let (ranking, examples) = (Ranking::Paper, &lessons.examples);
        let joins_routes = examples[0].candidate.mined.is_some();
        let inputs = Vec::from_iter(examples.iter().map(|example| features(example.candidate, ranking, joins_routes)));
        // The paper balances the classes, so its outputs are no probabilities.
        let positives = examples.iter().filter(|example| example.is_right).count();
        let repeats = ((examples.len() - positives) / positives).max(1);
        let mut epoch = Vec::new();
        for (inputs, &Example { is_right, .. }) in inputs.iter().zip(examples) {
            epoch.extend(std::iter::repeat_n((&inputs[..], is_right), if is_right { repeats } else { 1 }));
        }
        let (steps, (counts, width)) = (EPOCHS * epoch.len().div_ceil(BATCH), layout(ranking, joins_routes));
        job.begin(Stage::Train, steps as u64)?;
        let network = train(Mlp::new(counts, width, random), epoch, steps, random, job)?;
        let logit_of = |candidate: &Candidate| network.logits(&features(candidate, ranking, joins_routes))[0];
        let (threshold, top) = lessons.best_cut(logit_of, 1..=MOST_TRANSLATIONS);
        Ok(Self { ranking, joins_routes, network, threshold, top: top as u32 })
    }

    pub fn score(&self, candidates: &mut [Candidate]) -> Cut {
        for candidate in candidates {
            let [logit] = self.network.logits(&features(candidate, self.ranking, self.joins_routes));
            candidate.set_logit(logit.into());
        }
        let further = sigmoid(self.threshold);
        let first = if self.ranking == Ranking::Paper { further } else { further.min(score::CUT.first) };
        Cut { first, further, top: self.top as usize }
    }

    pub fn store(&self) -> Stored {
        let mut stored = Stored::new(KIND);
        self.network.store(&mut stored, "network");
        stored.put("paper", &[u8::from(self.ranking == Ranking::Paper)]);
        stored.put("joins routes", &[u8::from(self.joins_routes)]);
        stored.put("threshold", &[self.threshold]);
        stored.put("top", &[self.top]);
        stored
    }

    pub fn restore(stored: &Stored) -> Result<Self> {
        let ranking = if stored.get_one::<u8>("paper")? == 0 { Ranking::LinkOdds } else { Ranking::Paper };
        let joins_routes = stored.get_one::<u8>("joins routes")? != 0;
        let (counts, inputs) = layout(ranking, joins_routes);
        Ok(Self {
            ranking,
            joins_routes,
            network: Mlp::restore(stored, "network", counts, inputs)?,
            threshold: stored.get_one("threshold")?,
            top: stored.get_one("top")?,
        })
    }
}
