//! VecMap (Artetxe, Labaka and Agirre 2018): two languages' vectors into one space.

use foldhash::HashMap;
use rayon::prelude::*;

use super::WordVectors;
use super::algebra::{
    Columns, decomposed, diagonal, moment_powers, moments, moments_of_pairs, normalised, selected, transformed,
};
use super::csls::{NEIGHBOURHOOD, nearest, with_hubness};
use crate::device::{Device, Neighbour, Picked, Vectors};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::lexicon::Lexicon;
use crate::random::Random;
use crate::text::fold;

const PROFILE_WORDS: usize = 4000;
const LEARNING_WORDS: usize = 20_000;
/// Iterations without gain before more of the similarities are kept.
const PATIENCE: usize = 50;
/// Similarities are dropped in blocks, between so many groups of words on each side.
const GROUPS: usize = 10;
/// The frequent words by which a mapping is judged.
const JUDGED_WORDS: usize = 1000;
/// Self-learning brings unrelated spaces to about 0.13, and a usable mapping has twice that.
const LEAST_AGREEMENT: f32 = 0.18;
/// Under this, a mapping may have only half succeeded, and the next start is tried.
const GOOD_AGREEMENT: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub enum Supervision<'a> {
    #[default]
    None,
    /// Starts from the words that are spelled the same.
    Identical,
    /// Starts from these entries.
    Start(&'a Lexicon),
    /// Uses these entries alone, with no self-learning.
    Only(&'a Lexicon),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MapOptions<'a> {
    pub supervision: Supervision<'a>,
    /// The commonest words, of which self-learning makes its dictionaries.
    pub vocabulary: Option<usize>,
    pub random_seed: u64,
}

pub struct Mapped {
    pub vectors: [WordVectors; 2],
    /// Of all the starts that were tried.
    pub iterations: usize,
    /// See `agreement`.
    pub agreement: f32,
}

type Dictionary = Vec<[usize; 2]>;

/// Where self-learning gets its first dictionary.
#[derive(Clone, Copy)]
enum Start<'a> {
    /// The similarity profiles of so many of the commonest words.
    Profiles(usize),
    /// Names, loanwords, numerals and punctuation.
    SpelledAlike,
    Seed(&'a Lexicon),
}

impl<'a> Supervision<'a> {
    /// Self-learning fails by chance, so there are several. A start that comes again has other random draws.
    fn starts(self) -> Vec<Start<'a>> {
        use Start::*;
        match self {
            Self::None => vec![
                Profiles(PROFILE_WORDS),
                SpelledAlike,
                Profiles(PROFILE_WORDS / 4),
                SpelledAlike,
                Profiles(PROFILE_WORDS),
            ],
            Self::Identical => vec![SpelledAlike; 2],
            Self::Start(seed) => vec![Seed(seed), Seed(seed), SpelledAlike, Profiles(PROFILE_WORDS)],
            Self::Only(seed) => vec![Seed(seed)],
        }
    }
}

/// Fails if the two spaces do not come to agree from any start.
pub fn map(device: &Device, vectors: [WordVectors; 2], options: &MapOptions, job: &Job) -> Result<Mapped> {
    let width = vectors[0].width;
    if width != vectors[1].width {
        return Err(Error::input(format!("source vectors have {width} values, target vectors {}", vectors[1].width)));
    }
    let spaces =
        vectors.each_ref().map(|side| normalised(Columns::from_column_slice(width, side.words.len(), &side.values)));
    let commonest = |most: usize| spaces.each_ref().map(|side| side.columns(0, side.ncols().min(most)).into_owned());
    let frequent = commonest(options.vocabulary.unwrap_or(LEARNING_WORDS).max(1));
    job.begin(Stage::Map, 0)?;
    let mapper = Mapper { device, job: &job.within_stage() };
    let (mut random, mut iterations, mut best) = (Random(options.random_seed), 0, None);
    for start in options.supervision.starts() {
        let mut dictionary = match start {
            Start::Profiles(most) => {
                mapper.by_profiles(commonest(most.min(frequent[0].ncols()).min(frequent[1].ncols())))?
            }
            Start::SpelledAlike => known(&vectors, vectors[0].words.iter().map(|word| [word, word])),
            Start::Seed(seed) => known(&vectors, seed.entries.iter().map(|entry| [&entry.source, &entry.target])),
        };
        // The first start is the caller's choice, and the others are only tried.
        match (dictionary.is_empty(), &best) {
            (true, None) => return Err(Error::input("no pair of words to start from has vectors on both sides")),
            (true, Some(_)) => continue,
            (false, _) => {}
        }
        if !matches!(options.supervision, Supervision::Only(_)) {
            iterations += mapper.learn(&spaces, &frequent, &mut dictionary, &mut random, job)?;
        }
        let mapped = final_map(&spaces, &dictionary, device.pool())?;
        let agreement = mapper.agreement(&spaces, &mapped)?;
        if best.as_ref().is_none_or(|&(best, _)| agreement > best) {
            best = Some((agreement, mapped));
        }
        if agreement >= GOOD_AGREEMENT {
            break;
        }
    }
    let (agreement, mapped) = best.expect("the first start was tried");
    if agreement < LEAST_AGREEMENT {
        return Err(Error::input(format!(
            "the mapping failed: frequent words share only {:.0}% of their neighbours with their supposed translations; it needs more text, text on more alike topics, or a seed lexicon",
            100.0 * agreement
        )));
    }
    let [source, target] = vectors;
    let with_values = |vectors, side: usize| WordVectors { values: mapped[side].as_slice().into(), ..vectors };
    Ok(Mapped { vectors: [with_values(source, 0), with_values(target, 1)], iterations, agreement })
}

fn known<'a>(vectors: &[WordVectors; 2], entries: impl Iterator<Item = [&'a String; 2]>) -> Dictionary {
    // Of words that differ only in case, the commonest.
    let rows = vectors
        .each_ref()
        .map(|side| HashMap::from_iter(side.words.iter().enumerate().rev().map(|(row, word)| (fold(word), row))));
    entries.filter_map(|words| Some([*rows[0].get(&fold(words[0]))?, *rows[1].get(&fold(words[1]))?])).collect()
}

/// Whitens, rotates, reweights and takes the whitening off again. With too few pairs for that, it only rotates.
fn final_map(spaces: &[Columns; 2], dictionary: &Dictionary, pool: &Pool) -> Result<[Columns; 2]> {
    let [source, target] = selected(spaces, dictionary);
    let matrices = match (moment_powers(&source, [-0.5, 0.5])?, moment_powers(&target, [-0.5, 0.5])?) {
        (Some([a, a_inverse]), Some([b, b_inverse])) => {
            let (u, values, v) = decomposed(&a * moments(&source, &target) * &b)?;
            [(a, u, a_inverse), (b, v, b_inverse)]
                .map(|(white, axes, back)| white * &axes * diagonal(&values, 0.5) * axes.transpose() * back * &axes)
        }
        _ => decomposed(moments(&source, &target)).map(|(u, _, v)| [u, v])?,
    };
    Ok([0, 1].map(|side| transformed(&spaces[side], &matrices[side], pool)))
}

struct Mapper<'a, 'j> {
    device: &'a Device,
    job: &'a Job<'j>,
}

impl Mapper<'_, '_> {
    /// Self-learning: improves the dictionary until it gains no more. `job` advances by the iterations, whose number it
    /// returns.
    fn learn(
        &self,
        spaces: &[Columns; 2],
        frequent: &[Columns; 2],
        dictionary: &mut Dictionary,
        random: &mut Random,
        job: &Job,
    ) -> Result<usize> {
        let (mut tenths_kept, mut best, mut iterations, mut last_gain) = (1, f64::MIN, 0, 0);
        while tenths_kept < GROUPS || iterations - last_gain < PATIENCE {
            if iterations - last_gain >= PATIENCE {
                (tenths_kept, last_gain) = (GROUPS.min(2 * tenths_kept), iterations);
            }
            let (u, _, v) = decomposed(moments_of_pairs(spaces, dictionary, self.device.pool()))?;
            let turned = transformed(&frequent[0], &(u * v.transpose()), self.device.pool());
            let (found, objective) = self.induce([&turned, &frequent[1]], tenths_kept, random)?;
            iterations += 1;
            if objective >= best + 1e-6 {
                (best, last_gain) = (objective, iterations);
            }
            // With nothing dropped, a dictionary that repeats will do so for ever.
            if std::mem::replace(dictionary, found) == *dictionary && tenths_kept == GROUPS {
                break;
            }
            job.advance(1)?;
        }
        Ok(iterations)
    }

    /// A word's sorted similarities to all others are much the same in any language.
    fn by_profiles(&self, spaces: [Columns; 2]) -> Result<Dictionary> {
        let profiles = |words: &Columns| {
            let root = moment_powers(words, [-0.5])?
                .map_or(words.clone(), |[root]| transformed(words, &root, self.device.pool()));
            let mut profiles = words.transpose() * root;
            profiles
                .as_mut_slice()
                .par_chunks_exact_mut(words.ncols())
                .for_each(|profile| profile.sort_unstable_by(f32::total_cmp));
            Result::<_>::Ok(normalised(profiles))
        };
        let (source, target) = self.device.pool().join(|| profiles(&spaces[0]), || profiles(&spaces[1]));
        Ok(self.induce([&source?, &target?], GROUPS, &mut Random(0))?.0)
    }

    /// Each word's best partner by CSLS among a random share of the other side, and the mean best cosine among all.
    ///
    /// VecMap drops similarities one by one. Dropping them in blocks gives each word the same odds, and they then need
    /// not be computed.
    fn induce(&self, spaces: [&Columns; 2], tenths_kept: usize, random: &mut Random) -> Result<(Dictionary, f64)> {
        let (sides, width) = (spaces.map(Columns::as_slice), spaces[0].nrows());
        let near = nearest(self.device, sides, width, NEIGHBOURHOOD, self.job)?;
        let objective = near
            .iter()
            .map(|side| side.rows().map(|list| f64::from(list[0].score)).sum::<f64>() / side.rows().len() as f64 / 2.0)
            .sum();
        let (rows, sizes) = (
            with_hubness(sides, width, &near.map(|side| side.means().collect()), self.device.pool()),
            spaces.map(Columns::ncols),
        );
        let orders = sizes.map(|size| Vec::from_iter(random.epochs((0..size).collect()).take(size)));
        let groups = if tenths_kept == GROUPS || sizes.iter().any(|&size| size < GROUPS) { 1 } else { GROUPS };
        let mut best = sizes.map(|size| vec![Neighbour::NONE; size]);
        for group in 0..groups {
            let members = [(0, 1), (1, tenths_kept)].map(|(side, span)| {
                let is_in = Vec::from_iter((0..groups).map(|place| (place + groups - group) % groups < span));
                Vec::from_iter(orders[side].iter().zip(is_in.iter().cycle()).filter(|word| *word.1).map(|word| *word.0))
            });
            let [source, target] =
                [0, 1].map(|side| Picked(Vectors { values: &rows[side], width: width + 2 }, &members[side]));
            for (side, found) in self.device.neighbours([&source, &target], 1, self.job)?.iter().enumerate() {
                for (&word, found) in members[side].iter().zip(&*found.lists) {
                    Neighbour { index: members[1 - side][found.index as usize] as u32, ..*found }
                        .offer_to(&mut best[side][word..=word]);
                }
            }
        }
        let forward = best[0].iter().enumerate().map(|(source, found)| [source, found.index as usize]);
        Ok((
            forward.chain(best[1].iter().enumerate().map(|(target, found)| [found.index as usize, target])).collect(),
            objective,
        ))
    }

    /// How many of a frequent word's nearest words in its own language translate to the nearest words of its translation,
    /// as a share of those that chance would not give.
    fn agreement(&self, spaces: &[Columns; 2], mapped: &[Columns; 2]) -> Result<f32> {
        let frequent = |words: &Columns| normalised(words.columns(0, words.ncols().min(JUDGED_WORDS)).into_owned());
        let (translations, _) = self.induce(mapped.each_ref().map(frequent).each_ref(), GROUPS, &mut Random(0))?;
        let own = |side: usize| {
            let words = frequent(&spaces[side]);
            nearest(self.device, [words.as_slice(); 2], words.nrows(), NEIGHBOURHOOD + 1, self.job)
                .map(|[near, _]| near)
        };
        let near = [own(0)?, own(1)?];
        let lists = near.each_ref().map(|side| Vec::from_iter(side.rows().map(|list| &list[1..])));
        let shared = |&[source, target]: &[usize; 2]| {
            let translates_one = |near: &&Neighbour| {
                lists[0][source].iter().any(|own| translations[own.index as usize][1] == near.index as usize)
            };
            lists[1][target].iter().filter(translates_one).count()
        };
        let found = translations[..lists[0].len()].iter().map(shared).sum::<usize>() as f32
            / (lists[0].len() * NEIGHBOURHOOD) as f32;
        let by_chance = NEIGHBOURHOOD as f32 / lists[0].len().max(NEIGHBOURHOOD + 1) as f32;
        Ok(((found - by_chance) / (1.0 - by_chance)).max(0.0))
    }
}
