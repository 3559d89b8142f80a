//! An n-gram model with interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), as KenLM estimates it.

use foldhash::HashMap;

use crate::counts::Names;
use crate::error::{Error, Result};
use crate::job::Stop;

pub const MAX_ORDER: usize = 8;
pub const SPECIAL_WORDS: [&str; 3] = ["<unk>", "<s>", "</s>"];
const ROOT: u32 = 0;
/// KenLM's, for text that is too small to estimate them from.
const FALLBACK_DISCOUNTS: [f64; 4] = [0.0, 0.5, 1.0, 1.5];

/// An n-gram. Its figures are logarithms to base 10.
#[derive(Clone, Copy, Default)]
pub struct Gram {
    /// Without its last word, and its longest listed end.
    context: u32,
    suffix: u32,
    word: u32,
    pub order: usize,
    pub probability: f32,
    pub backoff: f32,
}

/// A state is the longest listed n-gram that ends the text so far.
pub struct LanguageModel {
    pub order: usize,
    /// The first is the empty one. Each comes after its context and its suffix.
    pub grams: Vec<Gram>,
    children: HashMap<(u32, u32), u32>,
    /// The ids of `SPECIAL_WORDS`.
    special: [u32; 3],
}

impl LanguageModel {
    pub fn empty(order: usize, names: &mut Names) -> Result<Self> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::limit(format!("a language model's order lies between 1 and {MAX_ORDER}")));
        }
        let [unknown, start, end] = SPECIAL_WORDS.map(|word| names.add(word));
        Ok(Self {
            order,
            grams: vec![Gram::default()],
            children: HashMap::default(),
            special: [unknown?, start?, end?],
        })
    }

    fn child(&self, context: u32, word: u32) -> Option<u32> {
        self.children.get(&(context, word)).copied()
    }

    /// The n-gram of the longest end of `state` that goes on with `word`, and the back-offs on the way there.
    fn longest(&self, mut state: u32, word: u32) -> (Option<u32>, f32) {
        let mut backoff = 0.0;
        loop {
            match self.child(state, word) {
                None if state != ROOT => {
                    (backoff, state) = (backoff + self.grams[state as usize].backoff, self.grams[state as usize].suffix)
                }
                found => return (found, backoff),
            }
        }
    }

    fn add(&mut self, context: u32, word: u32) -> Result<u32> {
        if let Some(known) = self.child(context, word) {
            return Ok(known);
        }
        let Gram { suffix, order, .. } = self.grams[context as usize];
        let suffix = if context == ROOT { ROOT } else { self.longest(suffix, word).0.unwrap_or(ROOT) };
        let id = u32::try_from(self.grams.len()).map_err(|_| Error::limit("more than 4 billion n-grams"))?;
        self.grams.try_reserve(1).and(self.children.try_reserve(1))?;
        self.grams.push(Gram { context, suffix, word, order: order + 1, ..Gram::default() });
        self.children.insert((context, word), id);
        Ok(id)
    }

    /// Shorter n-grams must come first.
    pub fn insert(&mut self, words: &[u32], probability: f32, backoff: f32) -> Result<()> {
        let (&last, before) = words.split_last().ok_or_else(|| Error::input("an n-gram without words"))?;
        let context = before.iter().try_fold(ROOT, |context, &word| self.child(context, word));
        let id = self.add(context.ok_or_else(|| Error::input("the n-gram's context is not listed"))?, last)? as usize;
        (self.grams[id].probability, self.grams[id].backoff) = (probability, backoff);
        Ok(())
    }

    pub fn words_of(&self, gram: &Gram) -> Vec<u32> {
        let mut words = Vec::from_iter(
            std::iter::successors(Some(gram), |gram| Some(&self.grams[gram.context as usize]))
                .take(gram.order)
                .map(|gram| gram.word),
        );
        words.reverse();
        words
    }

    pub fn start(&self) -> u32 {
        self.child(ROOT, self.special[1]).unwrap_or(ROOT)
    }

    /// The log probability of the words after `state`, or without any context, and the state after them.
    pub fn score(&self, state: Option<u32>, words: &[u32]) -> (f32, u32) {
        words.iter().fold((0.0, state.unwrap_or(ROOT)), |(total, state), &word| {
            let (found, backoff) = Some(self.longest(state, word))
                .filter(|(found, _)| found.is_some())
                .unwrap_or_else(|| self.longest(state, self.special[0]));
            let Some(id) = found else { return (total + backoff - 100.0, ROOT) };
            let gram = &self.grams[id as usize];
            (total + backoff + gram.probability, if gram.order == self.order { gram.suffix } else { id })
        })
    }

    pub fn end(&self, state: u32) -> f32 {
        self.score(Some(state), &self.special[2..]).0
    }

    pub fn estimate<'a>(mut self, sentences: impl Iterator<Item = &'a [u32]>, stop: &Stop) -> Result<Self> {
        let [unknown, start, end] = self.special;
        let (_, first, mut counts) = (self.add(ROOT, unknown)?, self.add(ROOT, start)?, vec![0u64; 3]);
        for sentence in sentences {
            stop.check()?;
            // The n-grams that end at the last word, shortest first.
            let mut ending = vec![ROOT, first];
            for &word in sentence.iter().filter(|word| ![unknown, start, end].contains(word)).chain([&end]) {
                ending.truncate(self.order);
                for gram in &mut ending {
                    *gram = self.add(*gram, word)?;
                    // A shorter n-gram counts the different words before it.
                    if *gram as usize == counts.len() {
                        counts[self.grams[*gram as usize].suffix as usize] += 1;
                        counts.push(0);
                    }
                }
                // The longest is of the highest order or starts the sentence, and so counts its occurrences.
                counts[ending[ending.len() - 1] as usize] += 1;
                ending.insert(0, ROOT);
            }
        }
        self.smooth(&counts, first);
        Ok(self)
    }

    fn smooth(&mut self, counts: &[u64], start: u32) {
        let mut tallies = vec![[0f64; 5]; self.order + 1];
        self.grams
            .iter()
            .zip(counts)
            .filter(|&(_, &count)| count <= 4)
            .for_each(|(gram, &count)| tallies[gram.order][count as usize] += 1.0);
        let discounts_of = |n: &[f64; 5]| {
            let found = [0, 1, 2, 3].map(|k| {
                if k == 0 { 0.0 } else { k as f64 - (k + 1) as f64 * n[1] / (n[1] + 2.0 * n[2]) * n[k + 1] / n[k] }
            });
            if (1..4).all(|k| found[k] > 0.0 && found[k] <= k as f64) { found } else { FALLBACK_DISCOUNTS }
        };
        let discounts: Vec<[f64; 4]> = tallies.iter().map(discounts_of).collect();
        let discount = |gram: &Gram, count: u64| discounts[gram.order][count.min(3) as usize];
        // For each context: the counts after it, and what is taken off them.
        let mut masses = vec![[0f64; 2]; counts.len()];
        for (gram, &count) in self.grams.iter().zip(counts).skip(1) {
            let [total, spare] = &mut masses[gram.context as usize];
            (*total, *spare) = (*total + count as f64, *spare + discount(gram, count));
        }
        let mut probabilities = vec![1.0 / (self.grams.iter().filter(|gram| gram.order == 1).count() - 1) as f64];
        for (id, gram) in self.grams.iter_mut().enumerate().skip(1) {
            let [total, spare] = masses[gram.context as usize];
            probabilities.push(
                (counts[id] as f64 - discount(gram, counts[id]) + spare * probabilities[gram.suffix as usize]) / total,
            );
            gram.probability = if id == start as usize { -99.0 } else { probabilities[id].log10() as f32 };
            gram.backoff = if masses[id][0] > 0.0 { (masses[id][1] / masses[id][0]).log10() as f32 } else { 0.0 };
        }
    }
}
