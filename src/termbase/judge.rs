//! How much a concept is a term of this text, and how sure its translation is.
//!
//! The score is a product of shares, each of which answers one question. The constants are chosen, not fitted.

use foldhash::{HashMap, HashSet};

use super::Text;
use super::concept::Concept;
use super::occurrences::Occurrence;
use super::side::{Role, Side};
use crate::lexicon::TermKind;
use crate::text::grammar::plain;

/// Below this many pairs, a term may well occur only once.
const SMALL_TEXT: usize = 2000;
const LEAST_SURENESS: f32 = 0.2;
/// Under either, a concept is general vocabulary.
const LEAST_NOUN: f32 = 0.45;
const LEAST_KEYNESS: f32 = 0.3;
/// With the same neighbour in this share of its occurrences, it is a fragment.
const FRAGMENT_SHARE: f32 = 0.75;
const ADJECTIVE_ENDINGS: [&str; 5] = ["e", "em", "en", "er", "es"];

#[derive(Clone, Copy)]
pub struct Verdict {
    pub score: f32,
    pub kind: TermKind,
    /// How often its target translates any term.
    pub target_count: u64,
}

pub struct Judge<'a> {
    text: &'a Text<'a>,
    target_counts: HashMap<u64, u64>,
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// From 0 at `low` to 1 at `high`.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

impl<'a> Judge<'a> {
    pub fn new(text: &'a Text<'a>, occurrences: &[Occurrence]) -> Self {
        let mut target_counts = HashMap::default();
        occurrences.iter().for_each(|found| *target_counts.entry(found.keys[1]).or_default() += 1);
        Self { text, target_counts }
    }

    fn is_whole_segment(&self, found: &Occurrence) -> bool {
        let (sentence, words) = (self.text.sentence(found, 0), found.words(0));
        sentence[..words.start]
            .iter()
            .chain(&sentence[words.end..])
            .all(|&id| self.text.sides[0].word(id).role == Role::Break)
    }

    /// The lemma of the content word that carries the phrase on at one end, perhaps after a connector.
    fn continuation(&self, found: &Occurrence, is_before: bool) -> Option<u32> {
        let (side, sentence, words) = (&self.text.sides[0], self.text.sentence(found, 0), found.words(0));
        let at = |step: usize| {
            let place = if is_before { words.start.checked_sub(step)? } else { words.end + step - 1 };
            Some(side.word(*sentence.get(place)?))
        };
        let next = at(1).and_then(|word| if word.is_connector { at(2) } else { Some(word) })?;
        next.is_content().then_some(next.lemma)
    }

    fn is_fragment(&self, found: &[&Occurrence]) -> bool {
        [true, false].into_iter().any(|is_before| {
            let mut counts = HashMap::<u32, usize>::default();
            found
                .iter()
                .filter_map(|one| self.continuation(one, is_before))
                .for_each(|lemma| *counts.entry(lemma).or_default() += 1);
            share(counts.into_values().max().unwrap_or(0), found.len()) >= FRAGMENT_SHARE
        })
    }

    /// Memories repeat sentences with small changes, so different neighbours count, and not occurrences.
    fn contexts(&self, found: &[&Occurrence]) -> usize {
        let neighbours = |one: &&Occurrence| {
            let (sentence, words) = (self.text.sentence(one, 0), one.words(0));
            (sentence[..words.start].last().copied(), sentence.get(words.end).copied())
        };
        HashSet::from_iter(found.iter().map(neighbours)).len()
    }

    /// What one side says of whether it is a noun phrase.
    fn noun_on(&self, side: usize, found: &[&Occurrence]) -> Option<f32> {
        let (text, own) = (self.text, &self.text.sides[side]);
        let mean =
            |value: &dyn Fn(&Occurrence) -> f32| found.iter().map(|one| value(one)).sum::<f32>() / found.len() as f32;
        if own.grammar.capitalises_nouns() {
            let has_capital = |one: &Occurrence| {
                let (ids, written) = (text.ids(one, side), text.written(one, side));
                let last = own.word(ids[ids.len() - 1]);
                let words = Vec::from_iter(written.split(' '));
                // Before the noun stand adjectives, which are inflected.
                let opens_with_verb = words.len() > 1
                    && words[0].starts_with(char::is_lowercase)
                    && !ADJECTIVE_ENDINGS.iter().any(|ending| words[0].ends_with(ending));
                let noun = words[words.len() - 1];
                match last.with_capital + last.in_lower_case {
                    _ if opens_with_verb || !noun.contains(char::is_uppercase) => 0.0,
                    // It has only opened sentences, where an infinitive has a capital too.
                    0 if noun.ends_with("en") && noun.len() < 14 && !noun.ends_with("ungen") => 0.3,
                    0 => 0.9,
                    _ => f32::from(last.is_capitalised()),
                }
            };
            return Some(mean(&has_capital));
        }
        if mean(&|one| {
            f32::from(text.ids(one, side).iter().any(|&id| own.grammar.looks_like_verb(text.folded(id, side))))
        }) > 0.5
        {
            return Some(0.0);
        }
        if !own.grammar.has_determiners() {
            return None;
        }
        let ids = text.ids(found[0], side);
        let (first, head) =
            (own.lemma(ids[0]), own.lemma(ids[if own.grammar.puts_head_first() { 0 } else { ids.len() - 1 }]));
        let here = mean(&|one| {
            f32::from(own.stands_as_noun(text.sentence(one, side), one.words(side).start, one.words(side).end))
        });
        let anywhere = (head.as_noun as f32 + 0.25) / (head.count as f32 + 1.0);
        let as_verb = first.as_verb as f32 / (first.count as f32 + 1.0);
        Some(ramp(here.max(anywhere), 0.03, 0.3) * (1.0 - ramp(as_verb, 0.05, 0.25)))
    }

    fn noun(&self, found: &[&Occurrence]) -> f32 {
        let [source, target] = [0, 1].map(|side| self.noun_on(side, found));
        let weight = |side: usize| if self.text.sides[side].grammar.capitalises_nouns() { 0.7 } else { 0.3 };
        match (source, target) {
            (Some(source), Some(target)) => {
                source.max(0.1).powf(weight(0) / (weight(0) + weight(1)))
                    * target.max(0.1).powf(weight(1) / (weight(0) + weight(1)))
            }
            (source, target) => source.or(target).unwrap_or(0.7),
        }
    }

    /// The logarithm of how much commoner a word is here than in general text.
    fn surprise(side: &Side, id: u32) -> Option<f32> {
        const UNLISTED_RANK: u32 = 400_000;
        let lemma = side.lemma(id);
        let rank = if lemma.rank == 0 { UNLISTED_RANK } else { lemma.rank };
        Some((lemma.count as f32 * rank as f32 / side.general_count?).ln())
    }

    /// English has the most room in an encoder's vocabulary, and so the truest ranks.
    fn keyness(&self, found: &Occurrence) -> f32 {
        let side = usize::from(self.text.sides[1].grammar.code == "en" || self.text.sides[0].general_count.is_none());
        let (own, ids) = (&self.text.sides[side], self.text.ids(found, side));
        let surprises = ids.iter().filter(|&&id| own.word(id).is_content()).filter_map(|&id| Self::surprise(own, id));
        let bonus = if ids.len() > 1 { 1.5 } else { 0.0 };
        surprises.reduce(f32::max).map_or(0.7, |surprise| ramp(surprise + bonus, 0.0, 5.0).max(0.05))
    }

    /// Whether the words of a phrase belong together: the other language has one word for them, they are all nouns, or
    /// the one that is not seldom goes with another.
    fn unity(&self, concept: &Concept, found: &Occurrence) -> f32 {
        let content = |side: usize| {
            Vec::from_iter(
                self.text
                    .ids(found, side)
                    .iter()
                    .copied()
                    .filter(move |&id| self.text.sides[side].word(id).is_content()),
            )
        };
        if (0..2).all(|side| self.text.sides[side].word(self.text.ids(found, side)[0]).is_negation) {
            return 0.5;
        }
        if content(0).len() == 1 || content(1).len() == 1 {
            return 1.0;
        }
        let side = usize::from(self.text.sides[1].grammar.code == "en");
        let (own, count) = (&self.text.sides[side], concept.all.len() as f32);
        let fit = |id: u32| {
            let lemma = own.lemma(id);
            let cohesion = ramp(count / (lemma.count as f32 + 0.5), 0.1, 0.6);
            let as_noun = if own.grammar.has_determiners() {
                ramp(lemma.as_noun as f32 / lemma.count as f32, 0.05, 0.2)
            } else {
                0.6
            };
            let is_participle = own.grammar.code == "en" && self.text.folded(id, side).ends_with("ed");
            if is_participle { 0.7 * cohesion } else { cohesion.max(0.85 * as_noun) }
        };
        let has_connector = self.text.ids(found, side).len() > content(side).len();
        let least = content(side).into_iter().map(fit).fold(1.0, f32::min);
        (0.15 + 0.85 * least) * if has_connector { 0.6 } else { 1.0 } * 0.8f32.powi(content(side).len() as i32 - 2)
    }

    /// A loanword such as `Segment` is a translation. A name keeps its capitals, and an identifier its odd shape.
    fn is_untranslated(&self, found: &[&Occurrence]) -> bool {
        let text = self.text;
        let is_kept = |one: &&&Occurrence| {
            let [source, target] = [0, 1].map(|side| text.written(one, side));
            let is_name = |side: usize| {
                let own = &text.sides[side];
                let mut words = text.ids(one, side).iter().map(|&id| own.word(id));
                match own.grammar.capitalises_nouns() {
                    true => !source.contains(char::is_uppercase) && source == target,
                    false => words.all(|word| {
                        10 * word.in_lower_case <= word.with_capital && source.contains(char::is_uppercase)
                    }),
                }
            };
            let squeezed = |term: &str| plain(&term.to_lowercase()).replace(' ', "");
            let has_odd_shape = source.contains(|letter: char| letter.is_numeric() || "_.".contains(letter))
                || source == target && source.chars().skip(1).any(char::is_uppercase);
            let has_other_script = [0, 1].iter().any(|&side| {
                "ru uk bg el ja zh ko ar he hi th fa".split(' ').any(|code| code == text.sides[side].grammar.code)
            });
            let is_phrase = source == target && source.contains([' ', '-']);
            squeezed(source) == squeezed(target)
                && (has_odd_shape || has_other_script || is_phrase || is_name(0) || is_name(1))
        };
        2 * found.iter().filter(is_kept).count() > found.len()
    }

    /// `None` for a fragment, and for what rests on too little.
    pub fn verdict(&self, concept: &Concept) -> Option<Verdict> {
        let found = &concept.translations[0];
        let (count, is_headword) = (found.len(), found.iter().any(|one| self.is_whole_segment(one)));
        let is_rare = count == 1 && self.text.bitext.corpus.len() > SMALL_TEXT;
        if !is_headword && (is_rare || self.is_fragment(found)) {
            return None;
        }
        let translated: usize = concept.translations.iter().map(Vec::len).sum();
        let keys = HashSet::from_iter(found.iter().map(|one| one.keys[1]));
        let target_count: u64 = keys.iter().map(|key| self.target_counts[key]).sum();
        // A word that mostly goes into compounds, or finds no partner, may have met this one by chance.
        let alone = ramp(share(translated, concept.all.len()), -0.1, 0.4);
        let sureness = share(count, translated).powf(0.7) * share(count, target_count as usize).powf(0.4) * alone;
        if sureness < LEAST_SURENESS {
            return None;
        }
        let contexts = self.contexts(found) as f32 + f32::from(is_headword);
        let support = 0.75 * contexts / (contexts + 2.0) + 0.25 * ramp(contexts.ln(), 0.0, 5.0);
        let (noun, keyness, unity) = (self.noun(found), self.keyness(found[0]), self.unity(concept, found[0]));
        let kind = match () {
            () if self.is_untranslated(found) => TermKind::Untranslated,
            () if noun < LEAST_NOUN || keyness < LEAST_KEYNESS || unity < LEAST_KEYNESS => TermKind::General,
            () => TermKind::Term,
        };
        Some(Verdict { score: sureness * support * noun * keyness * unity, kind, target_count })
    }
}
