//! The dictionary form of a term and of its translation, among the forms that the text shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Text;
use super::occurrences::Occurrence;
use super::side::Role;
use crate::lexicon::Form;
use crate::text::{lower_case_in, spelling};

const MOST_VARIANTS: usize = 12;

/// The occurrences that differ at most in case.
type Same<'a> = Vec<&'a Occurrence>;

fn forms<'a>(text: &Text, side: usize, found: &[&'a Occurrence]) -> Vec<Same<'a>> {
    let mut by_words = BTreeMap::<Vec<&str>, Same>::new();
    for &one in found {
        by_words.entry(text.ids(one, side).iter().map(|&id| text.folded(id, side)).collect()).or_default().push(one);
    }
    let mut forms = Vec::from_iter(by_words.into_values());
    forms.sort_by_key(|same| Reverse(same.len()));
    forms
}

fn starts_clause(text: &Text, side: usize, found: &Occurrence) -> bool {
    let before = text.sentence(found, side)[..found.words(side).start].last();
    before.is_none_or(|&id| text.sides[side].word(id).role == Role::Break)
}

/// Without the capitals of titles and of the starts of sentences.
fn printed(text: &Text, side: usize, same: &Same) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    // Inside a sentence, capitals mean more.
    same.iter().for_each(|found| {
        *counts.entry(text.written(found, side)).or_default() += 2 - usize::from(starts_clause(text, side, found))
    });
    let usual = counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default().0;
    let found = same.iter().find(|found| text.written(found, side) == usual).unwrap_or(&same[0]);
    let (own, whole) = (&text.sides[side], text.span(found, side));
    let spans = &text.bitext.written.words(found.pair)[side][found.words(side)];
    let (sentence, other) = (text.bitext.written.texts(found.pair)[side], text.written(found, 1 - side));
    let is_shared_name = spans.len() > 1 && usual == other;
    let (mut printed, mut copied, mut is_title) = (String::new(), whole.start as usize, is_shared_name);
    for (place, (&id, span)) in text.ids(found, side).iter().zip(spans).enumerate() {
        let (word, written) = (own.word(id), span.of(sentence));
        let has_inner_capital = written.split('-').any(|part| part.chars().skip(1).any(char::is_uppercase));
        let is_copy = other.contains(written) && word.in_lower_case == 0;
        let is_lowered = match own.grammar.capitalises_nouns() {
            // All but the noun.
            true if spans.len() > 1 => {
                place == 0
                    && (word.in_lower_case > word.with_capital
                        || word.with_capital == 0
                            && !is_copy
                            && written.ends_with(['e', 'r', 's', 'n'])
                            && own.word(text.ids(found, side)[1]).is_content())
            }
            true => word.in_lower_case > 2 * word.with_capital && starts_clause(text, side, found),
            false => 10 * word.in_lower_case > word.with_capital || word.with_capital == 0 && !is_copy,
        };
        let is_shouted = has_inner_capital
            && word.in_lower_case > word.with_capital
            && !written.contains(char::is_lowercase)
            && !other.contains(written);
        printed += &sentence[copied..span.start as usize];
        if is_lowered && !has_inner_capital || is_shouted {
            printed += &lower_case_in(written, Some(own.grammar.code));
        } else {
            printed += written;
            is_title |= !own.grammar.capitalises_nouns()
                && !has_inner_capital
                && !is_copy
                && written.starts_with(char::is_uppercase);
        }
        copied = span.end as usize;
    }
    // One word that is a name makes a name of the whole.
    Vec::from_iter(spelling(if is_title { usual } else { &printed }).split_whitespace()).join(" ")
}

/// The place of the head among one side's forms. `partner` is the other side's head, if that is settled.
fn head(text: &Text, side: usize, forms: &[Same], partner: Option<&[u32]>) -> usize {
    let grammar = &text.sides[side].grammar;
    let is_copy = |same: &Same| {
        let [own, other] =
            [side, 1 - side].map(|side| text.ids(same[0], side).iter().map(move |&id| text.folded(id, side)));
        own.eq(other)
    };
    let first_words = Vec::from_iter(forms.iter().map(|same| text.folded(text.ids(same[0], side)[0], side)));
    let cost = |&place: &usize| {
        let same = &forms[place];
        let words = || text.ids(same[0], side).iter().map(|&id| text.folded(id, side));
        let beside_partner = same.iter().filter(|found| partner == Some(text.ids(found, 1 - side))).count();
        let is_oblique = grammar.looks_oblique(first_words[place], &first_words);
        // Adjectives and nouns of languages with cases have their dictionary form where nothing governs them.
        let has_cases = !grammar.lists_shortest_form() || grammar.capitalises_nouns() && words().count() > 1;
        let bare = same.iter().filter(|found| has_cases && starts_clause(text, side, found)).count();
        let length = words().flat_map(str::chars).filter(|&letter| letter != '-').count();
        let is_stray = 50 * same.len() < forms[0].len()
            && !words().zip(text.ids(forms[0][0], side)).all(|(own, &id)| text.folded(id, side).starts_with(own));
        (
            is_stray || is_copy(same) && !is_copy(&forms[0]),
            is_oblique,
            beside_partner == 0,
            bare == 0,
            length,
            Reverse(beside_partner),
        )
    };
    (0..forms.len()).min_by_key(cost).unwrap_or(0)
}

/// Each side's head, and its other forms.
pub fn heads(text: &Text, found: &[&Occurrence]) -> [(String, Vec<Form>); 2] {
    let forms = [0, 1].map(|side| forms(text, side, found));
    // The side with less inflection tells singular from plural.
    let inflection = |side: usize| {
        (!text.sides[side].grammar.lists_shortest_form(), text.sides[side].grammar.code != "en", forms[side].len())
    };
    let leader = usize::from(inflection(1) < inflection(0));
    let beside =
        |form: usize| head(text, 1 - leader, &forms[1 - leader], Some(text.ids(forms[leader][form][0], leader)));
    let mut first = head(text, leader, &forms[leader], None);
    // A rare singular that is translated as the plural is leaves the term in the plural.
    if 6 * forms[leader][first].len() <= forms[leader][0].len() && beside(first) == beside(0) {
        first = 0;
    }
    let second = beside(first);
    [0, 1].map(|side| {
        let head = if side == leader { first } else { second };
        let others = forms[side].iter().enumerate().filter(|&(place, _)| place != head).take(MOST_VARIANTS);
        let variants = others.map(|(_, same)| Form { text: printed(text, side, same), count: same.len() as u64 });
        (printed(text, side, &forms[side][head]), variants.collect())
    })
}
