//! The model as the original program runs it: one direction, over words exactly as they are written.

use foldhash::HashMap;

use super::train::CHUNK;
use super::{FastAlign, LEAST_PROBABILITY, Posterior, Settings};
use crate::align::check_word_count;
use crate::counts::{Names, UNKNOWN, WordCorpus};
use crate::error::Result;
use crate::job::{Job, Pool, Stage, ranges};
use crate::text::{Link, Span, split_at_spaces};

/// What a table calls "no word".
pub const NULL_WORD: &str = "<eps>";

/// One pair's result.
pub struct Decoded {
    /// From given to emitted words, in the order of the emitted ones.
    pub links: Vec<Link>,
    /// ln p of the emitted sentence, its length included. It is −∞ for a pair with an empty side.
    pub score: f64,
}

impl Decoded {
    /// Starts from the Poisson probability of the emitted length.
    fn new([given, emitted]: [usize; 2], length_ratio: f64) -> Self {
        let mean = 0.05 + given as f64 * length_ratio;
        let score = (1..=emitted).map(|k| (mean / k as f64).ln()).sum::<f64>() - mean;
        Self { links: Vec::new(), score: if given == 0 || emitted == 0 { f64::NEG_INFINITY } else { score } }
    }

    fn add(&mut self, posterior: Posterior) {
        self.score += posterior.likelihood.ln();
        self.links.extend(posterior.origin().map(|(i, probability)| Link::new(i, posterior.j, probability as f32)));
    }
}

fn exact_words(text: &str) -> Result<Vec<&str>> {
    let spans: Vec<Span> = split_at_spaces(text).collect();
    check_word_count(&spans).map(|()| spans.iter().map(|span| span.of(text)).collect())
}

#[derive(Default)]
pub struct OneWayCorpus {
    names: [Names; 2],
    /// It would fold case and punctuation, so it sees each word as a numeral. Its ids follow first appearance too.
    numerals: WordCorpus,
}

impl OneWayCorpus {
    /// Takes the given sentence, then the emitted one.
    pub fn push(&mut self, texts: [&str; 2]) -> Result<()> {
        let words = [exact_words(texts[0])?, exact_words(texts[1])?];
        let ids = [self.names[0].add_all(&words[0])?, self.names[1].add_all(&words[1])?];
        let numerals = ids.map(|ids| Vec::from_iter(ids.iter().map(u32::to_string)).join(" "));
        let texts = numerals.each_ref().map(String::as_str);
        self.numerals.push(texts, &texts.map(|text| split_at_spaces(text).collect()))
    }

    /// Whether a given word would be taken for no word in a table.
    pub fn spells_null_word(&self) -> bool {
        self.names[0].id(NULL_WORD).is_some()
    }

    pub fn train(self, settings: Settings, pool: &Pool, job: &Job) -> Result<OneWayModel> {
        job.begin(Stage::Train, 0)?;
        let sizes = (0..self.numerals.len()).map(|index| self.numerals.pair(index).map(<[u32]>::len));
        let (sum, pairs) = (sizes.filter(|sizes| !sizes.contains(&0)))
            .fold((0.0, 0), |(sum, pairs), [given, emitted]| (sum + emitted as f64 / given as f64, pairs + 1));
        let model = FastAlign::train_on(&self.numerals, settings, 1, pool, job)?;
        Ok(OneWayModel { corpus: self, model, length_ratio: if pairs == 0 { 1.0 } else { sum / pairs as f64 } })
    }
}

/// A model with the corpus that trained it.
pub struct OneWayModel {
    corpus: OneWayCorpus,
    model: FastAlign,
    /// The mean of emitted words per given word.
    pub length_ratio: f64,
}

impl OneWayModel {
    pub fn tension(&self) -> f64 {
        self.model.tensions[0]
    }

    /// Hands on the result of each pair of the corpus, in order.
    pub fn decode(&self, pool: &Pool, job: &Job, mut consume: impl FnMut(Decoded) -> Result<()>) -> Result<()> {
        let (corpus, total) = (&self.corpus.numerals, self.corpus.numerals.len());
        let decode = |ids: [&[u32]; 2]| {
            let mut decoded = Decoded::new(ids.map(<[u32]>::len), self.length_ratio);
            self.model.for_each_posterior(ids, |_, posterior| decoded.add(posterior));
            decoded
        };
        job.begin(Stage::Align, total as u64)?;
        pool.run(
            job,
            ranges(0..total, CHUNK).map(Ok),
            |chunk, stop| {
                chunk.map(|index| stop.check().map(|()| decode(corpus.pair(index)))).collect::<Result<Vec<_>>>()
            },
            |results| {
                let count = results.len();
                results.into_iter().try_for_each(&mut consume)?;
                job.advance(count as u64)
            },
        )
    }

    /// Each given word with its emitted words and their t. Those at the floor are left out, being as good as unseen.
    pub fn rows(&self) -> impl Iterator<Item = (&str, Vec<(&str, f32)>)> {
        let [given, emitted] = self.corpus.names.each_ref().map(|names| Vec::from_iter(names.iter()));
        let from_null = emitted.iter().copied().zip(self.model.from_null[0].iter().copied());
        let null_row = (self.model.settings.has_null_word)
            .then(|| (NULL_WORD, from_null.filter(|&(_, t)| t > LEAST_PROBABILITY).collect()));
        let mut probabilities = self.model.probabilities.iter().map(|both| both[0]);
        null_row.into_iter().chain(self.model.table.pairs.chunk_by(|a, b| a[0] == b[0]).map(move |row| {
            let words = row.iter().map(|pair| emitted[pair[1] as usize]);
            (given[row[0][0] as usize], words.zip(&mut probabilities).collect())
        }))
    }
}

/// The t of a saved table.
#[derive(Default)]
pub struct TranslationTable {
    names: [Names; 2],
    probabilities: HashMap<[u32; 2], f32>,
}

impl TranslationTable {
    pub fn insert(&mut self, given: &str, emitted: &str, probability: f32) -> Result<()> {
        self.probabilities.try_reserve(1)?;
        self.probabilities.insert([self.names[0].add(given)?, self.names[1].add(emitted)?], probability);
        Ok(())
    }

    /// Takes the given sentence, then the emitted one.
    pub fn decode(&self, texts: [&str; 2], settings: &Settings, length_ratio: f64) -> Result<Decoded> {
        let words = [exact_words(texts[0])?, exact_words(texts[1])?];
        let [given, emitted] = [0, 1].map(|side| {
            words[side].iter().map(|word| self.names[side].id(word).unwrap_or(UNKNOWN)).collect::<Vec<_>>()
        });
        let (lengths, null) = ([given.len(), emitted.len()], self.names[0].id(NULL_WORD).unwrap_or(UNKNOWN));
        let t = |given: u32, j: usize| self.probabilities.get(&[given, emitted[j]]).copied();
        let mut decoded = Decoded::new(lengths, length_ratio);
        settings.for_each_posterior(
            lengths,
            settings.tension,
            |i, j| (UNKNOWN, t(given[i], j)),
            |j| t(null, j),
            |posterior| decoded.add(posterior),
        );
        Ok(decoded)
    }
}
