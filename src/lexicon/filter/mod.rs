//! What a seed lexicon teaches about which candidates are right.

mod counting;
mod tuned;

use counting::CountingFilter;
use foldhash::{HashMap, HashSet};
use tuned::TunedFilter;

use super::candidates::Candidate;
use super::score::Scoring;
use super::{Cut, Lexicon, LexiconOptions, Ranking};
use crate::counts::folded_form;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::mlp::{Mlp, Trainer};
use crate::model::Engine;
use crate::random::Random;
use crate::stored::Stored;

const BATCH: usize = 128;
const EXAMPLE_BYTES: usize = 200;
/// The shape that stands for no model.
const NO_MODEL: [u32; 3] = [0; 3];

#[derive(Debug)]
pub struct Filter {
    kind: Kind,
    model_shape: [u32; 3],
}

#[derive(Debug)]
enum Kind {
    Tuned(TunedFilter),
    Counting(CountingFilter),
}

fn model_shape(engine: Engine) -> [u32; 3] {
    engine.model().map_or(NO_MODEL, |model| model.shape())
}

/// A candidate whose source is in the seed.
#[derive(Clone, Copy)]
struct Example<'a> {
    candidate: &'a Candidate<'a>,
    is_right: bool,
}

/// Candidates in the seed are right, and the other candidates of its sources are wrong.
struct Lessons<'a> {
    examples: Vec<Example<'a>>,
    seed_entries: usize,
}

impl<'a> Lessons<'a> {
    fn of(candidates: &'a [Candidate<'a>], seed: &Lexicon, job: &Job) -> Result<Self> {
        let mut known: HashMap<String, HashSet<String>> = HashMap::default();
        for entry in &seed.entries {
            known.entry(folded_form(&entry.source)).or_default().insert(folded_form(&entry.target));
        }
        let mut examples = Vec::new();
        for targets in candidates.chunk_by(Candidate::has_same_source) {
            let Some(right) = known.get(targets[0].words[0].folded()) else { continue };
            job.memory().charge(targets.len() * EXAMPLE_BYTES, "training the filter")?;
            let example =
                |candidate: &'a Candidate| Example { candidate, is_right: right.contains(candidate.words[1].folded()) };
            examples.extend(targets.iter().map(example));
        }
        if !examples.iter().any(|example| example.is_right) {
            return Err(Error::input(
                "no entry of the seed lexicon is linked in the text; are its columns source, then target?",
            ));
        }
        Ok(Self { examples, seed_entries: known.values().map(HashSet::len).sum() })
    }

    /// The least logit and the number of translations, from those on offer, with the best F1 on the seed.
    fn best_cut(&self, logit_of: impl Fn(&Candidate) -> f32, tops: impl IntoIterator<Item = usize>) -> (f32, usize) {
        let mut ranked = Vec::from_iter(self.examples.iter().map(|example| (logit_of(example.candidate), example)));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut best_f1, mut best) = (0.0, (0.0, 1));
        for top in tops {
            let (mut taken, mut kept, mut right) = (HashMap::<u32, usize>::default(), 0, 0);
            for &(logit, example) in &ranked {
                let taken = taken.entry(example.candidate.words[0].id).or_default();
                if *taken < top {
                    (*taken, kept, right) = (*taken + 1, kept + 1, right + usize::from(example.is_right));
                    let f1 = 2.0 * right as f64 / (kept + self.seed_entries) as f64;
                    if f1 > best_f1 {
                        (best_f1, best) = (f1, (logit, top));
                    }
                }
            }
        }
        best
    }
}

/// `epoch` has each example's inputs and whether it is right. `job` advances by the steps.
fn train(network: Mlp<1>, epoch: Vec<(&[f32], bool)>, steps: usize, random: &mut Random, job: &Job) -> Result<Mlp<1>> {
    let (mut trainer, mut stream) = (Trainer::new(network), random.epochs(epoch));
    for _ in 0..steps {
        stream.by_ref().take(BATCH).for_each(|(inputs, is_right)| trainer.add(inputs, [is_right.into()], 1.0));
        trainer.step();
        job.advance(1)?;
    }
    Ok(trainer.network)
}

impl Filter {
    pub(super) fn train(
        candidates: &[Candidate],
        seed: &Lexicon,
        scoring: &Scoring,
        options: &LexiconOptions,
        engine: Engine,
        job: &Job,
    ) -> Result<Self> {
        let (lessons, mut random) = (Lessons::of(candidates, seed, job)?, Random(options.random_seed));
        let kind = match options.ranking {
            Ranking::Paper => Kind::Counting(CountingFilter::train(&lessons, &mut random, job)?),
            _ => Kind::Tuned(TunedFilter::train(&lessons, scoring, &mut random, job)?),
        };
        Ok(Self { kind, model_shape: model_shape(engine) })
    }

    pub(super) fn ranking(&self) -> Ranking {
        match &self.kind {
            Kind::Tuned(_) => Ranking::Evidence,
            Kind::Counting(filter) => filter.ranking,
        }
    }

    /// Whether it has the counts of mined and of generated pairs as separate features.
    pub(super) fn joins_routes(&self) -> bool {
        matches!(&self.kind, Kind::Counting(filter) if filter.joins_routes)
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

    /// Call it within a pool.
    pub(super) fn score(&self, candidates: &mut [Candidate], scoring: &Scoring) -> Cut {
        match &self.kind {
            Kind::Tuned(filter) => filter.score(candidates, scoring),
            Kind::Counting(filter) => filter.score(candidates),
        }
    }

    pub fn store(&self) -> Stored {
        let mut stored = match &self.kind {
            Kind::Tuned(filter) => filter.store(),
            Kind::Counting(filter) => filter.store(),
        };
        stored.put("model", &self.model_shape);
        stored
    }

    pub fn restore(stored: &Stored) -> Result<Self> {
        let kind = match &*stored.kind {
            tuned::KIND => Kind::Tuned(TunedFilter::restore(stored)?),
            counting::KIND => Kind::Counting(CountingFilter::restore(stored)?),
            other => return Err(Error::input(format!("it holds a {other}, not a lexicon filter"))),
        };
        Ok(Self { kind, model_shape: stored.get_one("model")? })
    }
}
