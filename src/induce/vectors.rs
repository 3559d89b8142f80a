//! The routes that need no pretrained model (Marie and Fujita 2019).

use super::{InduceOptions, Induced};
use crate::counts::Tokens;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::job::{Early, Job};
use crate::lexicon::Tables;
use crate::random::Random;
use crate::smt::{SmtOptions, System};
use crate::text::{Sentences, Texts};
use crate::vectors::{self, JointMethod, MapOptions, Retrieval, Supervision, TrainOptions, WordVectors};

/// Rarer words have vectors too poor to steer self-learning.
const LEAST_COUNT_TO_LEARN_FROM: u64 = 20;

#[derive(Clone, Copy, Debug)]
pub struct VectorOptions {
    /// For the monolingual vectors. The joint ones share their dimension and least count.
    pub train: TrainOptions,
    /// By default it follows the corpora.
    pub map_vocabulary: Option<usize>,
    pub smt: SmtOptions,
    pub joint: JointMethod,
    /// BIVEC's window and negatives, in place of its defaults.
    pub bivec_sizes: Option<[usize; 2]>,
    pub retrieval: Retrieval,
    /// The most sentences of each side that are translated for the joint vectors.
    pub synthetic: usize,
    /// As in the paper: translate only the target side, so that it is all real text.
    pub is_one_way: bool,
}

impl Default for VectorOptions {
    fn default() -> Self {
        Self {
            train: TrainOptions::default(),
            map_vocabulary: None,
            smt: SmtOptions::default(),
            joint: JointMethod::default(),
            bivec_sizes: None,
            retrieval: Retrieval::Frequency,
            synthetic: 2_000_000,
            is_one_way: false,
        }
    }
}

impl VectorOptions {
    pub fn published() -> Self {
        let train = TrainOptions { dimension: Some(512), epochs: Some(5), ..TrainOptions::default() };
        let smt = SmtOptions { sample: Some(10_000_000), decode: Default::default(), ..SmtOptions::default() };
        Self {
            train,
            map_vocabulary: Some(20_000),
            smt,
            synthetic: 10_000_000,
            is_one_way: true,
            bivec_sizes: Some([10, 30]),
            retrieval: Retrieval::Csls,
            ..Self::default()
        }
    }

    /// Trains each language's vectors, and maps them.
    pub fn mapped(
        &self,
        device: &Device,
        corpora: &[Tokens; 2],
        supervision: Supervision,
        job: &Job,
    ) -> Result<[WordVectors; 2]> {
        let train = |corpus| vectors::train(corpus, &self.train, device.pool(), job);
        let reliable =
            corpora[0].frequent(LEAST_COUNT_TO_LEARN_FROM).min(corpora[1].frequent(LEAST_COUNT_TO_LEARN_FROM));
        let vocabulary = self.map_vocabulary.or(Some(reliable.clamp(1000, 20_000)));
        let options = MapOptions { supervision, vocabulary, random_seed: self.train.random_seed };
        Ok(vectors::map(device, [train(&corpora[0])?, train(&corpora[1])?], &options, job)?.vectors)
    }
}

pub fn induce(device: &Device, lines: [&dyn Texts; 2], all: &InduceOptions, job: &Job) -> Result<Induced> {
    let (options, ranking, pool) = (&all.vectors, &all.lexicon, device.pool());
    if ranking.filter.is_some() || ranking.max_words > 1 || ranking.min_count > 0 || ranking.tables != Tables::No {
        return Err(Error::argument(
            "map and joint count no links, so they have no filter, terms, least count or lexical tables",
        ));
    }
    if ranking.max_vocabulary.is_some() {
        return Err(Error::argument(
            "map and joint do not retrieve with a model, so they have no limit on that vocabulary",
        ));
    }
    let tokens = |side: usize| Tokens::of(&Vec::from_iter(lines[side].iter()), false, pool, job);
    let corpora = [tokens(0)?, tokens(1)?];
    let mut found =
        options.mapped(device, &corpora, ranking.seed.as_deref().map_or(Supervision::None, Supervision::Start), job)?;
    let mut generated = <[Sentences; 2]>::default();
    if all.route.is_joint() {
        let (system, mut random) = (
            System::train(device, &corpora, &found, &options.smt, job, |_, _| Ok(()))?,
            Random(!options.smt.random_seed),
        );
        for side in usize::from(options.is_one_way)..2 {
            let pairs = system.back_translate(side, options.synthetic, options.smt.decode, &mut random, pool, job)?;
            for (text, side) in pairs.iter().zip([side, 1 - side]) {
                text.iter().try_for_each(|words| generated[side].push(&system.names.joined(words)))?;
            }
        }
        drop(system);
        job.keep(Early::Bitext(&generated));
        let tokens = |side: usize| Tokens::of(&generated[side].to_vec(), true, pool, job);
        let [window, negatives] = options
            .bivec_sizes
            .filter(|_| options.joint == JointMethod::Bivec)
            .map_or([None; 2], |sizes| sizes.map(Some));
        let train = TrainOptions { epochs: None, window, negatives, ..options.train };
        found = vectors::train_jointly(&[tokens(0)?, tokens(1)?], options.joint, &train, pool, job)?;
    }
    let mut lexicon = vectors::lexicon(device, found, options.retrieval, ranking, job)?;
    // A word that was only copied into a language is no source of it.
    lexicon.entries.retain(|entry| corpora[0].names.id(&entry.source).is_some());
    for entry in &mut lexicon.entries {
        for (side, word) in [&mut entry.source, &mut entry.target].into_iter().enumerate() {
            if let Some(id) = corpora[side].names.id(word) {
                (*word, entry.features.frequencies[side]) =
                    (corpora[side].spellings[id as usize].clone(), corpora[side].counts[id as usize]);
            }
        }
    }
    lexicon.entries.sort_by_key(|entry| std::cmp::Reverse(entry.features.frequencies[0]));
    let pairs = generated[0].iter().len();
    Ok(Induced { lexicon, pairs, generated, ..Induced::default() })
}
