//! Several lexicons as one.

use foldhash::HashMap;

use super::{Details, Entry, Lexicon};
use crate::error::{Error, Result};
use crate::text::language::{identify, is_same_tag};
use crate::text::spelling;

/// Regions and scripts may differ, and a language that is not named fits any.
fn fit(a: &Option<String>, b: &Option<String>) -> bool {
    let is_same = |(a, b): (&String, &String)| is_same_tag(a, b) || identify(a).is_some() && identify(a) == identify(b);
    a.as_ref().zip(b.as_ref()).is_none_or(is_same)
}

fn add_missing<T: PartialEq>(held: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !held.contains(&item) {
            held.push(item);
        }
    }
}

impl Details {
    fn absorb(&mut self, mut other: Self) {
        for (held, more) in self.lists_mut().into_iter().zip(other.lists_mut()) {
            for form in more.drain(..) {
                match held.iter_mut().find(|known| known.text == form.text) {
                    Some(known) => known.count = known.count.saturating_add(form.count),
                    None => held.push(form),
                }
            }
        }
        self.deprecated.iter_mut().zip(other.deprecated).for_each(|(held, more)| add_missing(held, more));
        // A term has one status and one part of speech, and the earlier file decides them.
        other.facts.retain(|new| {
            new.element != "termNote"
                || !self.facts.iter().any(|old| (old.side, &old.category) == (new.side, &new.category))
        });
        add_missing(&mut self.facts, other.facts);
    }
}

impl Entry {
    fn absorb(&mut self, other: Self) {
        (self.score, self.count) = (self.score.max(other.score), self.count.saturating_add(other.count));
        self.examples.extend(other.examples);
        match (&mut self.details, other.details) {
            (Some(held), Some(more)) => held.absorb(*more),
            (held, more) => *held = held.take().or(more),
        }
    }

    fn turn_round(&mut self) {
        std::mem::swap(&mut self.source, &mut self.target);
        self.features.frequencies.reverse();
        self.features.inputs = None;
        self.examples.iter_mut().for_each(|example| example.spans.reverse());
        if let Some(details) = &mut self.details {
            details.variants.reverse();
            details.deprecated.reverse();
            details.rivals.clear();
            details.facts.iter_mut().for_each(|fact| fact.side = fact.side.map(|side| usize::from(side == 0)));
        }
    }
}

impl Lexicon {
    /// Swaps its sides if that brings them into these languages, and fails if nothing does.
    pub fn turn_to(&mut self, wanted: &[Option<String>; 2]) -> Result<()> {
        let [source, target] = &self.languages;
        if fit(source, &wanted[0]) && fit(target, &wanted[1]) {
            return Ok(());
        }
        if !(fit(source, &wanted[1]) && fit(target, &wanted[0])) {
            let [own, wanted] = [&self.languages, wanted]
                .map(|tags| tags.each_ref().map(|tag| tag.as_deref().unwrap_or("?")).join(" to "));
            return Err(Error::input(format!("it is from {own}, but {wanted} is needed")));
        }
        self.languages.reverse();
        self.entries.iter_mut().for_each(Entry::turn_round);
        for quoted in &mut self.sentences {
            quoted.texts.reverse();
            quoted.ids.reverse();
        }
        Ok(())
    }

    /// An entry that both have keeps its place, takes the higher score, and has the counts and examples of both.
    pub fn merge(&mut self, mut other: Self) -> Result<()> {
        other.turn_to(&self.languages)?;
        let key = |entry: &Entry| [0, 1].map(|side| spelling(entry.word(side)).into_owned());
        let places =
            HashMap::from_iter(self.entries.iter().enumerate().rev().map(|(place, entry)| (key(entry), place)));
        let first_sentence = self.sentences.len();
        self.sentences.extend(other.sentences);
        for mut entry in other.entries {
            entry.examples.iter_mut().for_each(|example| example.pair += first_sentence);
            let Some(held) = places.get(&key(&entry)).map(|&place| &mut self.entries[place]) else {
                self.entries.push(entry);
                continue;
            };
            let texts = |pair: usize| &self.sentences[pair].texts;
            entry.examples.retain(|new| held.examples.iter().all(|old| texts(old.pair) != texts(new.pair)));
            held.absorb(entry);
        }
        self.languages.iter_mut().zip(other.languages).for_each(|(own, more)| *own = own.take().or(more));
        add_missing(&mut self.files, other.files);
        (self.mining, self.tables) = (None, None);
        Ok(())
    }
}
