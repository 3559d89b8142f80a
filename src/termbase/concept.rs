//! All occurrences of one source term, sorted by their translations.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Text;
use super::heads::heads;
use super::judge::Verdict;
use super::occurrences::Occurrence;
use crate::lexicon::{Details, Entry, Features, Form, offer_example};
use crate::text::grammar::plain;

/// Only so many of a term's translations, and of a translation's terms, are compared with each other.
const MOST_COMPARED: usize = 24;
const MOST_RIVALS: usize = 5;
/// A rarer translation is likely to be a fault of alignment.
const LEAST_RIVAL_SHARE: f32 = 0.02;

pub struct Concept<'a> {
    pub text: &'a Text<'a>,
    pub all: &'a [Occurrence],
    /// The occurrences of each translation, the commonest first.
    pub translations: Vec<Vec<&'a Occurrence>>,
}

/// Whether two terms differ only in endings that the stemmer has missed.
fn differ_in_endings(text: &Text, side: usize, terms: [&Occurrence; 2]) -> bool {
    let [a, b] = terms.map(|found| text.ids(found, side));
    let are_forms =
        |(&a, &b): (&u32, &u32)| text.sides[side].grammar.may_be_forms(text.folded(a, side), text.folded(b, side));
    a.len() == b.len() && a.iter().zip(b).all(are_forms)
}

/// As `colour` and `color` do.
fn differ_in_one_letter(text: &Text, side: usize, terms: [&Occurrence; 2]) -> bool {
    let [a, b] =
        terms.map(|found| String::from_iter(text.ids(found, side).iter().map(|&id| plain(text.folded(id, side)))));
    let is_word = |term: &str| (5..100).contains(&term.chars().count()) && !term.contains(char::is_numeric);
    is_word(&a) && is_word(&b) && a.chars().take(3).eq(b.chars().take(3)) && strsim::osa_distance(&a, &b) <= 1
}

fn are_variants(text: &Text, side: usize, terms: [&Occurrence; 2]) -> bool {
    differ_in_endings(text, side, terms) || differ_in_one_letter(text, side, terms)
}

fn by_translation(same: &[Occurrence]) -> Vec<&[Occurrence]> {
    let mut groups = Vec::from_iter(same.chunk_by(|a, b| a.keys[1] == b.keys[1]).filter(|group| group[0].keys[1] != 0));
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

/// Gives one key to source terms that look alike and have the same translation, and sorts again.
pub fn unite_variants(text: &Text, occurrences: &mut [Occurrence]) {
    let best = |same| {
        by_translation(same).first().map(|group: &&[Occurrence]| (group[0].keys[1], Reverse(group.len()), group[0]))
    };
    let mut terms: Vec<_> = occurrences.par_chunk_by(|a, b| a.keys[0] == b.keys[0]).filter_map(best).collect();
    terms.par_sort_unstable();
    let mut heirs = HashMap::default();
    for same in terms.chunk_by(|a, b| a.0 == b.0) {
        for (place, (.., term)) in same.iter().enumerate().take(MOST_COMPARED) {
            if let Some((.., commoner)) = same[..place].iter().find(|(.., other)| are_variants(text, 0, [other, term]))
            {
                heirs.insert(term.keys[0], heirs.get(&commoner.keys[0]).copied().unwrap_or(commoner.keys[0]));
            }
        }
    }
    occurrences
        .par_iter_mut()
        .for_each(|found| found.keys[0] = heirs.get(&found.keys[0]).copied().unwrap_or(found.keys[0]));
    occurrences.par_sort_unstable();
}

impl<'a> Concept<'a> {
    /// `None` if the term is never translated by itself.
    pub fn of(text: &'a Text<'a>, all: &'a [Occurrence]) -> Option<Self> {
        let mut translations: Vec<Vec<&Occurrence>> = Vec::new();
        for group in by_translation(all) {
            match translations.iter_mut().take(MOST_COMPARED).find(|known| are_variants(text, 1, [known[0], &group[0]]))
            {
                Some(known) => known.extend(group),
                None => translations.push(group.iter().collect()),
            }
        }
        translations.sort_by_key(|group| Reverse(group.len()));
        (!translations.is_empty()).then_some(Self { text, all, translations })
    }

    /// The keys that its forms had before they were united.
    pub fn forms_keys(&self) -> impl Iterator<Item = u64> {
        self.translations.iter().flatten().map(|found| self.text.sides[0].key(self.text.ids(found, 0)))
    }

    pub fn entry(&self, verdict: Verdict, most_examples: usize) -> Option<Entry> {
        let (text, (best, others)) = (self.text, self.translations.split_first()?);
        let [(source, source_variants), (target, target_variants)] = heads(text, best);
        let is_rival = |group: &&Vec<_>| {
            group.len() as f32 >= LEAST_RIVAL_SHARE * best.len() as f32 && (group.len() > 1 || best.len() < 10)
        };
        let rival = |group: &Vec<_>| {
            let [_, (text, _)] = heads(text, group);
            Form { text, count: group.len() as u64 }
        };
        let mut examples = Vec::new();
        for found in best.iter().filter(|_| most_examples > 0) {
            offer_example(
                &mut examples,
                found.pair,
                || [0, 1].map(|side| text.span(found, side)),
                most_examples,
                text.bitext,
            );
        }
        let count = best.len() as u64;
        let details = Details {
            kind: verdict.kind,
            variants: [source_variants, target_variants],
            rivals: others.iter().filter(is_rival).take(MOST_RIVALS).map(rival).collect(),
            ..Details::default()
        };
        let frequencies = [self.all.len() as u64, verdict.target_count];
        let features = Features { frequencies, one_to_one: count, together: count, ..Features::default() };
        Some(Entry { source, target, score: verdict.score, count, features, examples, details: Some(details.into()) })
    }
}
