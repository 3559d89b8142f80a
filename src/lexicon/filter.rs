//! The weakly supervised filter of Shi, Zettlemoyer and Wang 2021, section 4.2: a small network that learns from a seed
//! lexicon which candidates are right.

use foldhash::{HashMap, HashSet};

use super::candidates::Candidate;
use super::{Cut, Lexicon, Ranking};
use crate::counts::folded_form;
use crate::error::{Error, Result};
use crate::job::{Job, Stage};
use crate::mlp::{Mlp, Trainer, sigmoid};
use crate::model::Engine;
use crate::random::Random;
use crate::stored::Stored;

const KIND: &str = "lexicon-filter";
const EPOCHS: usize = 50;
const BATCH: usize = 128;
/// Bounds on the default ranking's batches: a small seed needs more epochs, and a huge one fewer.
const STEPS: [usize; 2] = [5_000, 100_000];
const MOST_TRANSLATIONS: usize = 5;
const EXAMPLE_BYTES: usize = 200;
/// The shape that stands for no model.
const NO_MODEL: [u32; 3] = [0; 3];

#[derive(Debug)]
pub struct Filter {
    pub(super) ranking: Ranking,
    /// Whether it has the counts of mined and of generated pairs as separate features.
    pub(super) joins_routes: bool,
    network: Mlp<1>,
    /// The least logit of an entry, and the most entries of a source.
    threshold: f32,
    top: u32,
    model_shape: [u32; 3],
}

/// How many features are counts, and how many there are.
fn layout(ranking: Ranking, joins_routes: bool) -> (usize, usize) {
    let counts = if joins_routes { 10 } else { 5 };
    if ranking == Ranking::Paper { (counts, counts + 2) } else { (counts + 2, counts + 5) }
}

/// The default ranking has unit vectors, so no use for their dot product, and adds its own evidence to the paper's.
fn features(candidate: &Candidate, ranking: Ranking, joins_routes: bool) -> Vec<f32> {
    let (&Candidate { counts, cosine, dot, spelling, .. }, all) = (candidate, candidate.paper_counts());
    let mut features: Vec<f32> = match candidate.mined.filter(|_| joins_routes) {
        Some(mined) => {
            mined.into_iter().chain((0..5).map(|place| all[place] - mined[place])).map(|count| count as f32).collect()
        }
        None => all.map(|count| count as f32).into(),
    };
    match ranking {
        Ranking::Paper => features.extend([cosine, dot]),
        Ranking::Evidence => {
            features.extend([counts.weight(), candidate.best_weights[0], cosine, spelling, candidate.order as f32])
        }
    }
    features
}

fn model_shape(engine: Engine) -> [u32; 3] {
    engine.model().map_or(NO_MODEL, |model| model.shape())
}

struct Example {
    source: usize,
    features: Vec<f32>,
    is_right: bool,
}

impl Filter {
    /// Candidates in the seed are right, and the other candidates of its sources are wrong.
    pub(super) fn train(
        candidates: &[Candidate],
        seed: &Lexicon,
        ranking: Ranking,
        random_seed: u64,
        engine: Engine,
        job: &Job,
    ) -> Result<Self> {
        let mut known: HashMap<String, HashSet<String>> = HashMap::default();
        seed.entries.iter().for_each(|entry| {
            _ = known.entry(folded_form(&entry.source)).or_default().insert(folded_form(&entry.target))
        });
        let (mut examples, joins_routes) = (Vec::new(), candidates[0].mined.is_some());
        for (source, targets) in candidates.chunk_by(Candidate::has_same_source).enumerate() {
            let Some(right) = known.get(targets[0].words[0].folded()) else { continue };
            job.memory().charge(targets.len() * EXAMPLE_BYTES, "training the filter")?;
            let is_right = |target: &Candidate| right.contains(target.words[1].folded());
            examples.extend(targets.iter().map(|target| Example {
                source,
                features: features(target, ranking, joins_routes),
                is_right: is_right(target),
            }));
        }
        let positives = examples.iter().filter(|example| example.is_right).count();
        if positives == 0 {
            return Err(Error::input(
                "no entry of the seed lexicon is linked in the text; are its columns source, then target?",
            ));
        }

        // The paper balances the classes. Left as they are, the outputs are probabilities.
        let repeats = if ranking == Ranking::Paper { ((examples.len() - positives) / positives).max(1) } else { 1 };
        let copies = |example| {
            std::iter::repeat_n(example, if matches!(example, &Example { is_right: true, .. }) { repeats } else { 1 })
        };
        let epoch: Vec<&Example> = examples.iter().flat_map(copies).collect();
        let steps = EPOCHS * epoch.len().div_ceil(BATCH);
        let steps = if ranking == Ranking::Paper { steps } else { steps.clamp(STEPS[0], STEPS[1]) };
        let (mut random, (counts, inputs)) = (Random(random_seed), layout(ranking, joins_routes));
        let mut trainer = Trainer::new(Mlp::new(counts, inputs, &mut random));
        let mut stream = random.epochs(epoch);
        job.begin(Stage::Train, steps as u64)?;
        for _ in 0..steps {
            stream
                .by_ref()
                .take(BATCH)
                .for_each(|example| trainer.add(&example.features, [example.is_right.into()], 1.0));
            trainer.step();
            job.advance(1)?;
        }
        let (threshold, top) = tune(&trainer.network, &examples, known.values().map(HashSet::len).sum());
        Ok(Self { ranking, joins_routes, network: trainer.network, threshold, top, model_shape: model_shape(engine) })
    }

    pub fn uses_model(&self) -> bool {
        self.model_shape != NO_MODEL
    }

    pub(super) fn check(&self, engine: Engine) -> Result<()> {
        match self.uses_model() && self.model_shape != model_shape(engine) {
            true => Err(Error::argument("the filter needs the model that it was trained with")),
            false => Ok(()),
        }
    }

    /// Replaces the scores. `unfiltered` is the cut that they had.
    pub(super) fn score(&self, candidates: &mut [Candidate], unfiltered: Cut) -> Cut {
        for candidate in candidates {
            let [logit] = self.network.logits(&features(candidate, self.ranking, self.joins_routes));
            (candidate.order, candidate.score) = (logit.into(), sigmoid(logit));
        }
        let further = sigmoid(self.threshold);
        let first = if self.ranking == Ranking::Paper { further } else { further.min(unfiltered.first) };
        Cut { first, further, top: self.top as usize }
    }

    pub fn store(&self) -> Stored {
        let mut stored = Stored::new(KIND);
        self.network.store(&mut stored);
        stored.put("paper", &[u8::from(self.ranking == Ranking::Paper)]);
        stored.put("joins routes", &[u8::from(self.joins_routes)]);
        stored.put("threshold", &[self.threshold]);
        stored.put("top", &[self.top]);
        stored.put("model", &self.model_shape);
        stored
    }

    pub fn restore(stored: &Stored) -> Result<Self> {
        if stored.kind != KIND {
            return Err(Error::input(format!("it holds a {}, not a lexicon filter", stored.kind)));
        }
        let ranking = if stored.get_one::<u8>("paper")? == 0 { Ranking::Evidence } else { Ranking::Paper };
        let joins_routes = stored.get_one::<u8>("joins routes")? != 0;
        let (counts, inputs) = layout(ranking, joins_routes);
        Ok(Self {
            ranking,
            joins_routes,
            network: Mlp::restore(stored, counts, inputs)?,
            threshold: stored.get_one("threshold")?,
            top: stored.get_one("top")?,
            model_shape: stored.get_one("model")?,
        })
    }
}

/// The threshold and number of translations with the best F1 on the seed.
fn tune(network: &Mlp<1>, examples: &[Example], seed_entries: usize) -> (f32, u32) {
    let mut ranked: Vec<(f32, &Example)> =
        examples.iter().map(|example| (network.logits(&example.features)[0], example)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut best_f1, mut best) = (0.0, (0.0, 1));
    for top in 1..=MOST_TRANSLATIONS {
        let (mut taken, mut kept, mut right) = (HashMap::<usize, usize>::default(), 0, 0);
        for &(logit, example) in &ranked {
            let taken = taken.entry(example.source).or_default();
            if *taken < top {
                (*taken, kept, right) = (*taken + 1, kept + 1, right + usize::from(example.is_right));
                let f1 = 2.0 * right as f64 / (kept + seed_entries) as f64;
                if f1 > best_f1 {
                    (best_f1, best) = (f1, (logit, top as u32));
                }
            }
        }
    }
    best
}
