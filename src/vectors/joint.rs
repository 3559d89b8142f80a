//! Vectors for two languages in one space, from a bitext: BIVEC (Luong et al. 2015) and SENTID (Levy et al. 2017).

use super::WordVectors;
use super::training::{Noise, Outputs, Schedule, TrainOptions, finite, keep_shares};
use crate::align::link_tokens;
use crate::choice::choice;
use crate::counts::Tokens;
use crate::device::cpu::skipgram::Table;
use crate::error::{Error, Result};
use crate::job::{Job, Pool};
use crate::random::Random;
use crate::text::Link;

/// How much more a word learns from its translation's context than from its own.
const CROSS_WEIGHT: f32 = 4.0;

choice! {
    /// How two languages' word vectors are trained in one space.
    pub enum JointMethod as "joint_method" {
        /// A word predicts its own context and that of the word that it is linked to.
        Bivec = 0,
        /// A word predicts which sentence pairs it occurs in.
        Sentid = 1,
    }
}

/// The two sides have a sentence for each pair.
pub fn train_jointly(
    bitext: &[Tokens; 2],
    method: JointMethod,
    options: &TrainOptions,
    pool: &Pool,
    job: &Job,
) -> Result<[WordVectors; 2]> {
    let (pairs, mut random) = (bitext[0].sentences.len(), Random(options.random_seed));
    if pairs != bitext[1].sentences.len() {
        return Err(Error::input("the two sides differ in length"));
    }
    let sizes = [options.vocabulary_of(&bitext[0])?, options.vocabulary_of(&bitext[1])?];
    let width = options.dimension_for(bitext[0].sentences.values().len());
    let mut table = |rows, spread: f32| Table::new(rows, width, spread / width as f32, &mut random);
    let mut inputs = [table(sizes[0], 0.5)?, table(sizes[1], 0.5)?];
    let schedule = |epochs| Schedule {
        sentences: pairs,
        epochs: options.epochs.unwrap_or(epochs),
        first_rate: 0.025,
        random_seed: options.random_seed,
    };
    let sentence = |side: usize, pair: usize| bitext[side].sentences.get(pair);
    match method {
        JointMethod::Sentid => {
            let noise =
                Noise::new((0..pairs).map(|pair| (sentence(0, pair).len() + sentence(1, pair).len()) as u64), 0.75);
            let outputs = Outputs { table: table(pairs, 0.0)?, noise, negatives: options.negatives.unwrap_or(1) };
            schedule(100).run(pool, job, |pair, learner| {
                for (side, inputs) in inputs.iter().enumerate() {
                    for &word in sentence(side, pair).iter().filter(|&&word| (word as usize) < sizes[side]) {
                        learner.teach((inputs, &[word]), &outputs, [pair as u32].into_iter(), 1.0);
                    }
                }
            })?;
        }
        JointMethod::Bivec => {
            let text = |pair| [0, 1].map(|side| bitext[side].names.joined(sentence(side, pair)));
            let (links, counts) =
                (link_tokens((0..pairs).map(text), pool, job)?, [0, 1].map(|side| &bitext[side].counts[..sizes[side]]));
            let mut outputs_of = |side: usize| {
                let noise = Noise::new(counts[side].iter().copied(), 0.75);
                table(sizes[side], 0.0).map(|table| Outputs { table, noise, negatives: options.negatives.unwrap_or(5) })
            };
            let (outputs, keep, window) = (
                [outputs_of(0)?, outputs_of(1)?],
                counts.map(|counts| keep_shares(counts, 1e-3)),
                options.window.unwrap_or(5),
            );
            schedule(5).run(pool, job, |pair, learner| {
                let kept = [0, 1].map(|side| learner.subsample(sentence(side, pair), &keep[side]));
                for (side, other) in [(0, 1), (1, 0)] {
                    let partners = partners(links.get(pair), side, sentence(side, pair).len());
                    for (centre, &(place, word)) in kept[side].iter().enumerate() {
                        let context = learner.around(&kept[side], centre, window);
                        learner.teach((&inputs[side], &[word]), &outputs[side], context, 1.0);
                        if let Some(Ok(centre)) =
                            partners[place].map(|partner| kept[other].binary_search_by_key(&partner, |kept| kept.0))
                        {
                            let context = learner.around(&kept[other], centre, window);
                            learner.teach((&inputs[side], &[word]), &outputs[other], context, CROSS_WEIGHT);
                        }
                    }
                }
            })?;
        }
    }
    let mut vectors = |side: usize| {
        let values = finite((0..sizes[side] as u32).flat_map(|word| inputs[side].mean(&[word])).collect())?;
        Result::<_>::Ok(WordVectors {
            words: bitext[side].names.iter().take(sizes[side]).map(String::from).collect(),
            values,
            width,
        })
    };
    Ok([vectors(0)?, vectors(1)?])
}

/// Each word's last link. A word without one takes the mean of its neighbours'.
fn partners(links: &[Link], side: usize, length: usize) -> Vec<Option<usize>> {
    let mut linked = vec![None; length];
    links.iter().for_each(|link| linked[link.end(side)] = Some(link.end(1 - side)));
    let borrowed =
        |place: usize| match [place.wrapping_sub(1), place + 1].map(|near| linked.get(near).copied().flatten()) {
            [Some(before), Some(after)] => Some((before + after) / 2),
            [before, after] => before.or(after),
        };
    (0..length).map(|place| linked[place].or_else(|| borrowed(place))).collect()
}
