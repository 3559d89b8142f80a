//! The MLP aligner of Shi, Zettlemoyer and Wang 2021, section 5. A network learns to tell argmax links, further itermax
//! links and other cells apart from corpus counts and similarities, and its verdicts grow the argmax links.

use rayon::prelude::*;

use super::attach::joins_like_with_like;
use super::encoder::{EncoderAligner, word_links};
use super::units::Units;
use super::{AlignOptions, Alignment, Level};
use crate::counts::{CountedPair, PairTable, TRAINING, WordCorpus, link_counts};
use crate::device::LinkRule;
use crate::device::cpu::Grid;
use crate::error::{Error, Result, try_filled};
use crate::job::{Early, Job, Pool, Stage, Stop, ranges};
use crate::mlp::{Mlp, Trainer};
use crate::model::{Compared, Model, chunks};
use crate::random::Random;
use crate::stored::Stored;
use crate::text::{Link, Pair, Span, texts};

pub const KIND: &str = "mlp-aligner";
const COUNT_FEATURES: usize = 5;
const FEATURES: usize = 7;
const FREQUENCY_ARRAYS: [&str; 2] = ["source frequencies", "target frequencies"];
/// A step is one sentence pair. The paper's hundred epochs are kept within these bounds.
const STEPS: [usize; 2] = [10_000, 30_000];
const PAIRS_PER_TASK: usize = 256;
const CELLS_PER_TASK: usize = 1 << 13;

/// Half the expected class that a cell needs. The paper asks for a class of 1, which a cell that the network takes for a
/// further itermax link falls just short of.
const LEAST_SCORE: f32 = 0.45;

/// What the encoder says of one pair.
struct Evidence {
    words: [Vec<Span>; 2],
    argmax: Vec<Link>,
    itermax: Vec<Link>,
    /// The cosine and dot product of each two words' mean states, row-major. NaN for a word without subwords.
    similarities: Vec<[f32; 2]>,
}

impl Evidence {
    /// `products` holds the dot products among all units of both sides.
    fn new(sides: [Units; 2], products: &[f32], stop: &Stop) -> Result<Self> {
        let (sources, all) = (sides[0].owners.len(), sides[0].owners.len() + sides[1].owners.len());
        if products.is_empty() {
            let words = sides.map(|side| side.words);
            return Ok(Self { words, argmax: Vec::new(), itermax: Vec::new(), similarities: Vec::new() });
        }
        let dot = |a: usize, b: usize| products[a * all + b];
        let cosine = |dot: f32, squares: f32| if squares > 0.0 { dot / squares.sqrt() } else { 0.0 };
        let cells = (0..sources).flat_map(|i| (sources..all).map(move |j| cosine(dot(i, j), dot(i, i) * dot(j, j))));
        let grid = Grid { values: cells.collect(), columns: all - sources };
        let [argmax, itermax] = [LinkRule::Argmax { distortion: 0.0 }, LinkRule::Itermax { distortion: 0.0 }]
            .map(|rule| grid.links(rule, stop).map(|links| word_links(links, &sides, false)));

        type Rows = std::ops::Range<usize>;
        let mean_dot = |a: &Rows, b: &Rows| {
            a.clone().flat_map(|i| b.clone().map(move |j| dot(i, j))).sum::<f32>() / (a.len() * b.len()) as f32
        };
        let [source, target] = [(&sides[0], 0), (&sides[1], sources)].map(|(side, first)| {
            let start = |word: usize| first + side.owners.partition_point(|&owner| (owner as usize) < word);
            let rows = (0..side.words.len()).map(|word| start(word)..start(word + 1));
            rows.map(|rows| (mean_dot(&rows, &rows), rows)).collect::<Vec<_>>()
        });
        let compare = |(a_square, a): &(f32, Rows), (b_square, b): &(f32, Rows)| {
            let dot = mean_dot(a, b);
            [cosine(dot, a_square * b_square), dot]
        };
        let similarities = source.iter().flat_map(|a| target.iter().map(move |b| compare(a, b))).collect();
        Ok(Self { words: sides.map(|side| side.words), argmax: argmax?, itermax: itermax?, similarities })
    }

    fn class(&self, i: usize, j: usize) -> usize {
        let has = |links: &[Link]| links.binary_search_by_key(&(i as u32, j as u32), Link::cell).is_ok();
        usize::from(has(&self.argmax)) + usize::from(has(&self.itermax))
    }
}

/// A bitext's counts under its argmax links.
#[derive(Debug)]
struct Statistics {
    table: PairTable,
    /// For each slot: one-to-one links, all links, co-occurrences.
    counts: Vec<[f32; 3]>,
    frequencies: [Vec<f32>; 2],
}

impl Statistics {
    fn gather(corpus: &WordCorpus, evidence: &[&Evidence], encoder: &EncoderAligner, job: &Job) -> Result<Self> {
        job.begin(Stage::Count, corpus.len() as u64)?;
        let pool = encoder.model.device().pool();
        let (table, together) = PairTable::of_cooccurrences(corpus, pool, job)?;
        let mut counts = try_filled([0u64; 2], together.len())?;
        let slots_of_links = |index: usize| {
            let links = link_counts(corpus.pair(index), &evidence[index].argmax);
            links.map(|CountedPair { words, counts }| (table.slot(words[0], words[1]), counts.one_to_one))
        };
        pool.run(
            job,
            ranges(0..evidence.len(), PAIRS_PER_TASK).map(Ok),
            |pairs, _| Ok((pairs.len(), Vec::from_iter(pairs.flat_map(slots_of_links)))),
            |(done, links)| {
                for (slot, is_alone) in links {
                    let [one_to_one, linked] = &mut counts[slot as usize];
                    (*one_to_one, *linked) = (*one_to_one + is_alone, *linked + 1);
                }
                job.advance(done as u64)
            },
        )?;
        let joined = |([one_to_one, linked], together): ([u64; 2], f32)| [one_to_one as f32, linked as f32, together];
        let counts = pool.install(|| counts.into_par_iter().zip(together).map(joined).collect());
        let frequencies =
            corpus.vocabularies.each_ref().map(|side| side.words().map(|word| word.frequency() as f32).collect());
        Ok(Self { table, counts, frequencies })
    }

    /// Each cell with its features. A cell counts itself, so new text looks like the rarest pairs of the corpus.
    fn cells<'e>(
        &'e self,
        ids: [&'e [u32]; 2],
        evidence: &'e Evidence,
    ) -> impl Iterator<Item = (usize, usize, [f32; FEATURES])> {
        let mut degrees = ids.map(|side| vec![0; side.len()]);
        evidence.argmax.iter().for_each(|link| (0..2).for_each(|side| degrees[side][link.end(side)] += 1));
        let cells = evidence.similarities.iter().zip(self.table.slots(ids)).enumerate();
        cells.filter(|(_, ([_, dot], _))| !dot.is_nan()).map(move |(cell, (&[cosine, dot], slot))| {
            let (i, j) = (cell / ids[1].len(), cell % ids[1].len());
            let [one_to_one, linked, together] = self.counts.get(slot as usize).copied().unwrap_or_default();
            let is_linked = degrees[0][i] > 0 && evidence.class(i, j) == 2;
            let is_alone = is_linked && degrees[0][i] == 1 && degrees[1][j] == 1;
            let frequency =
                |side: usize, word: usize| self.frequencies[side].get(ids[side][word] as usize).copied().unwrap_or(1.0);
            let [one_to_one, linked] = [one_to_one.max(is_alone.into()), linked.max(is_linked.into())];
            (i, j, [one_to_one, linked, together.max(1.0), frequency(0, i), frequency(1, j), cosine, dot])
        })
    }
}

#[derive(Debug)]
pub struct LearnedAligner {
    network: Mlp<3>,
    statistics: Statistics,
    model_shape: [u32; 3],
    /// The first and last layer, and whether the level is words.
    settings: [u32; 3],
}

impl LearnedAligner {
    /// Trains on the pairs, then aligns them.
    pub(super) fn train<'a>(
        encoder: &EncoderAligner,
        pairs: impl Iterator<Item = Result<Pair<'a>>>,
        total: usize,
        seed: u64,
        job: &Job,
        mut consume: impl FnMut(Pair<'a>, Result<Alignment>) -> Result<()>,
    ) -> Result<Self> {
        let (mut corpus, mut all) = (WordCorpus::new(job.memory()), Vec::new());
        let finish =
            |_: &Pair, sides: [Units; 2], found: Compared, stop: &Stop| Evidence::new(sides, &found.matrix, stop);
        encoder.run(pairs, total, job, finish, |pair, evidence| {
            evidence.iter().try_for_each(|evidence| corpus.push(texts(&pair), &evidence.words))?;
            job.memory()
                .charge_more(evidence.as_ref().map_or(0, |held| size_of_val(&held.similarities[..])), TRAINING)?;
            all.try_reserve(1)?;
            all.push((pair, evidence));
            Ok(())
        })?;
        let evidence: Vec<&Evidence> = all.iter().filter_map(|(_, evidence)| evidence.as_ref().ok()).collect();
        let statistics = Statistics::gather(&corpus, &evidence, encoder, job)?;
        let network = fit(&statistics, &corpus, &evidence, seed, encoder.model.device().pool(), job)?;
        let (first, last) = encoder.comparison.layers.clone().into_inner();
        let settings = [first as u32, last as u32, u32::from(encoder.level == Level::Word)];
        let aligner = Self { network, statistics, model_shape: encoder.model.shape(), settings };
        job.keep(Early::Aligner(&|| aligner.store()));
        job.begin(Stage::Align, all.len() as u64)?;
        encoder.model.device().pool().run(
            job,
            all.into_iter().map(Ok),
            |(pair, evidence), stop| match evidence {
                Ok(evidence) => Ok((Ok(aligner.grow(&pair, evidence, stop)?), pair)),
                Err(error) => Ok((Err(error), pair)),
            },
            |(alignment, pair)| consume(pair, alignment).and_then(|()| job.advance(1)),
        )?;
        Ok(aligner)
    }

    pub(super) fn adopt_settings(&self, model: &Model, options: &mut AlignOptions) -> Result<()> {
        if model.shape() != self.model_shape {
            return Err(Error::argument("the aligner was trained with another model"));
        }
        let [first, last, by_words] = self.settings;
        options.layers = Some(first as usize..=last as usize);
        options.level = if by_words == 0 { Level::Subword } else { Level::Word };
        Ok(())
    }

    pub(super) fn align(&self, pair: &Pair, sides: [Units; 2], found: Compared, stop: &Stop) -> Result<Alignment> {
        self.grow(pair, Evidence::new(sides, &found.matrix, stop)?, stop)
    }

    /// Visits the cells that score enough, best first. One is added if both its words are free, or if
    /// one is and it extends the other's run of partners. A link scores half its expected class.
    fn grow(&self, pair: &Pair, evidence: Evidence, stop: &Stop) -> Result<Alignment> {
        let ids = self.statistics.table.word_ids(texts(pair), &evidence.words);
        let (mut links, mut offers) = (Vec::new(), Vec::new());
        for (i, j, features) in self.statistics.cells([&ids[0], &ids[1]], &evidence) {
            stop.check()?;
            let [_, itermax, argmax] = Mlp::probabilities(self.network.logits(&features));
            let link = Link::new(i, j, itermax / 2.0 + argmax);
            if evidence.class(i, j) == 2 {
                links.push(link);
            } else if link.score >= LEAST_SCORE && joins_like_with_like(&link, pair, &evidence.words) {
                offers.push(link);
            }
        }
        offers.sort_by(|a, b| b.score.total_cmp(&a.score));
        // Each word's first and last partner.
        let mut runs: [Vec<Option<(usize, usize)>>; 2] = ids.each_ref().map(|side| vec![None; side.len()]);
        let given = links.len();
        for (place, link) in std::mem::take(&mut links).into_iter().chain(offers).enumerate() {
            let extends = |(first, last), partner: usize| partner + 1 == first || partner == last + 1;
            let fits = match [0, 1].map(|side| runs[side][link.end(side)]) {
                [None, None] => true,
                [Some(run), None] => extends(run, link.end(1)),
                [None, Some(run)] => extends(run, link.end(0)),
                [Some(_), Some(_)] => false,
            };
            if place < given || fits {
                for (side, runs) in runs.iter_mut().enumerate() {
                    let (run, partner) = (&mut runs[link.end(side)], link.end(1 - side));
                    *run =
                        Some(run.map_or((partner, partner), |(first, last)| (first.min(partner), last.max(partner))));
                }
                links.push(link);
            }
        }
        links.sort_by_key(Link::cell);
        Ok(Alignment { words: evidence.words, links, ..Alignment::default() })
    }

    pub(super) fn store(&self) -> Stored {
        let mut stored = Stored::new(KIND);
        self.network.store(&mut stored, "network");
        self.statistics.table.store(&mut stored);
        stored.put("counts", &self.statistics.counts);
        FREQUENCY_ARRAYS
            .into_iter()
            .zip(&self.statistics.frequencies)
            .for_each(|(name, values)| stored.put(name, values));
        stored.put("model", &self.model_shape);
        stored.put("settings", &self.settings);
        stored
    }

    pub(super) fn restore(stored: &Stored) -> Result<Self> {
        let table = PairTable::restore(stored)?;
        let counts = stored.get_exactly("counts", table.pairs.len())?;
        let frequencies = [stored.get(FREQUENCY_ARRAYS[0])?, stored.get(FREQUENCY_ARRAYS[1])?];
        Ok(Self {
            network: Mlp::restore(stored, "network", COUNT_FEATURES, FEATURES)?,
            statistics: Statistics { table, counts, frequencies },
            model_shape: stored.get_one("model")?,
            settings: stored.get_one("settings")?,
        })
    }
}

/// A cell's features, class and weight.
type Example = ([f32; FEATURES], usize, f32);

/// Each class weighs as much as the largest.
fn examples(statistics: &Statistics, ids: [&[u32]; 2], evidence: &Evidence) -> Vec<Example> {
    let Evidence { argmax, itermax, similarities, .. } = evidence;
    let sizes = [similarities.len() - itermax.len(), itermax.len() - argmax.len(), argmax.len()];
    let largest = sizes.into_iter().max().unwrap_or(0);
    let example = |(i, j, features)| {
        let class = evidence.class(i, j);
        (features, class, (largest / sizes[class]) as f32)
    };
    statistics.cells(ids, evidence).map(example).collect()
}

/// Each step needs the one before, so the calling thread takes them while the pool looks up the next ones' features.
fn fit(
    statistics: &Statistics,
    corpus: &WordCorpus,
    evidence: &[&Evidence],
    seed: u64,
    pool: &Pool,
    job: &Job,
) -> Result<Mlp<3>> {
    let mut random = Random(seed);
    let mut trainer = Trainer::new(Mlp::new(COUNT_FEATURES, FEATURES, &mut random));
    // A few very long pairs must not stretch the time, so each counts for as many steps as it has thousands of cells.
    let mut steps_left = (100 * evidence.len()).clamp(STEPS[0], STEPS[1]);
    job.begin(Stage::Train, steps_left as u64)?;
    let order = random.epochs((0..evidence.len()).filter(|&index| !evidence[index].argmax.is_empty()).collect());
    let steps = order.map_while(|index| {
        let spent = (evidence[index].similarities.len() / 1000).max(1).min(steps_left);
        steps_left -= spent;
        (spent > 0).then_some(Ok((index, spent)))
    });
    let look_up = |(index, spent): (usize, usize)| (examples(statistics, corpus.pair(index), evidence[index]), spent);
    pool.run(
        job,
        chunks(steps, CELLS_PER_TASK, |&(index, _)| evidence[index].similarities.len()),
        |steps, _| Ok(Vec::from_iter(steps.into_iter().map(look_up))),
        |steps| {
            for (examples, spent) in steps {
                // One pair can have millions of cells.
                for examples in examples.chunks(CELLS_PER_TASK) {
                    for (features, class, weight) in examples {
                        trainer.add(features, std::array::from_fn(|other| f32::from(other == *class)), *weight);
                    }
                    job.advance(0)?;
                }
                trainer.step();
                job.advance(spent as u64)?;
            }
            Ok(())
        },
    )?;
    Ok(trainer.network)
}
