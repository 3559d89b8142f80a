//! Whether translations use a glossary's terms, in any inflected form, and inside compounds where the language has them.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::whole::words_of;
use crate::lexicon::{Lexicon, TermKind};
use crate::text::grammar::{Grammar, LONGEST_ENDING, is_unspaced, plain};
use crate::text::{Span, Words, fold, is_hyphen, is_lexical};

/// A shorter stem is found inside too many other words.
const SHORTEST_INNER_STEM: usize = 4;

struct Word {
    span: Span,
    plain: String,
    key: String,
}

struct Term {
    /// Its entries, whose targets are all right.
    entries: Vec<usize>,
    keys: Vec<String>,
    /// Each accepted form of each translation.
    translations: Vec<Vec<Word>>,
}

pub struct Checker<'a> {
    glossary: &'a Lexicon,
    grammars: [Grammar; 2],
    terms: Vec<Term>,
    /// By the key of their first word, and by that of all their words written as one.
    index: HashMap<String, Vec<(usize, Vec<String>)>>,
}

/// A source term whose translation is missing.
pub struct Finding<'a> {
    pub term: &'a str,
    pub expected: Vec<&'a str>,
}

/// Unspaced text is split into single characters, since a segmenter may cut a term differently in each sentence.
fn words(text: &str, grammar: &Grammar) -> Vec<Word> {
    let mut spans = Vec::new();
    for span in words_of(text, &Words::Raw.spans(text).unwrap_or_default()) {
        match span.of(text) {
            word if word.starts_with(is_unspaced) => {
                let at = |(offset, letter): (usize, char)| {
                    Span::new(span.start as usize + offset, span.start as usize + offset + letter.len_utf8())
                };
                spans.extend(word.char_indices().filter(|&(_, letter)| letter != 'ー').map(at));
            }
            _ => spans.push(span),
        }
    }
    let word = |span: Span| {
        let folded = fold(span.of(text));
        Word {
            span,
            plain: plain(&folded),
            key: if grammar.has_stemmer() { grammar.key(&folded) } else { without_vowel(&plain(&folded)).into() },
        }
    };
    spans.into_iter().map(word).collect()
}

/// A final vowel is what endings and compounds replace.
fn without_vowel(word: &str) -> &str {
    word.strip_suffix(|letter| "aeiouyаеиоыэюяь".contains(letter))
        .filter(|stem| stem.chars().count() >= SHORTEST_INNER_STEM)
        .unwrap_or(word)
}

impl<'a> Checker<'a> {
    pub fn new(glossary: &'a Lexicon, grammars: [Grammar; 2]) -> Self {
        let (mut terms, mut places) = (Vec::<Term>::new(), HashMap::default());
        let mut index = HashMap::<String, Vec<_>>::default();
        for (number, entry) in glossary.entries.iter().enumerate() {
            let forms = |side: usize| {
                let variants = entry.details.iter().flat_map(move |details| &details.variants[side]);
                [entry.word(side)].into_iter().chain(variants.map(|form| &*form.text))
            };
            let keys_of = |text| Vec::from_iter(words(text, &grammars[0]).into_iter().map(|word| word.key));
            let keys = keys_of(&entry.source);
            let place = *places.entry(keys.clone()).or_insert(terms.len());
            if place == terms.len() {
                terms.push(Term { entries: Vec::new(), keys, translations: Vec::new() });
            }
            terms[place].entries.push(number);
            terms[place].translations.extend(forms(1).map(|text| words(text, &grammars[1])));
            for keys in forms(0).map(keys_of).chain([vec![terms[place].keys.concat()]]).filter(|keys| !keys.is_empty())
            {
                let listed = index.entry(keys[0].clone()).or_default();
                if !listed.iter().any(|known: &(usize, Vec<String>)| known.0 == place && known.1 == keys) {
                    listed.push((place, keys));
                }
            }
        }
        Self { glossary, grammars, terms, index }
    }

    /// The keys under which a word of the source may be listed. Without a stemmer, any short ending may be inflection.
    fn keys_of<'w>(&self, word: &'w Word) -> impl Iterator<Item = &'w str> {
        let endings = if self.grammars[0].has_stemmer() { 0 } else { LONGEST_ENDING };
        let shortened = word.plain.char_indices().rev().take(endings).map(|(end, _)| &word.plain[..end]);
        [&*word.key, &word.plain].into_iter().chain(shortened.filter(|stem| stem.len() >= SHORTEST_INNER_STEM))
    }

    /// The longest terms first, and none that lies inside another.
    fn terms_in(&self, text: &str) -> Vec<usize> {
        let (words, mut found) = (words(text, &self.grammars[0]), Vec::new());
        for (start, first) in words.iter().enumerate() {
            for (term, keys) in self.keys_of(first).filter_map(|key| self.index.get(key)).flatten() {
                let Some(run) = words.get(start..start + keys.len()) else { continue };
                let entry = &self.glossary.entries[self.terms[*term].entries[0]];
                // `IT` is not `it`, and the name `Word` is not `word`.
                let is_name = entry.details.as_ref().is_some_and(|details| details.kind == TermKind::Untranslated);
                let needs_capital = entry.source.starts_with(char::is_uppercase)
                    && (is_name || !entry.source.contains(char::is_lowercase));
                let has_case = !needs_capital || first.span.of(text).starts_with(char::is_uppercase);
                if has_case && run.iter().zip(keys).all(|(word, key)| self.keys_of(word).any(|own| own == key)) {
                    found.push((start, Reverse(start + keys.len()), *term));
                }
            }
        }
        found.sort_unstable();
        let mut reached = 0;
        found.retain(|&(_, Reverse(end), _)| {
            let reaches_further = end > reached;
            reached = reached.max(end);
            reaches_further
        });
        let mut terms = Vec::from_iter(found.into_iter().map(|(.., term)| term));
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn has_word(&self, sentence: &[Word], text: &str, wanted: &Word) -> bool {
        let (grammar, stem) = (&self.grammars[1], without_vowel(&wanted.plain));
        let is_long = stem.chars().count() >= SHORTEST_INNER_STEM;
        let holds = |word: &Word| {
            let is_part = |part: &str| grammar.key(&fold(part)) == wanted.key;
            let ends_compound = || word.key.ends_with(&wanted.key) && wanted.key.len() >= stem.len();
            word.key == wanted.key
                || grammar.may_be_forms(&word.plain, &wanted.plain)
                || grammar.joins_words()
                    && if is_long { word.plain.contains(stem) } else { word.plain.starts_with(stem) || ends_compound() }
                || word.span.of(text).contains('-') && word.span.of(text).split('-').any(is_part)
        };
        // As in `Quell- und Zieldatei`.
        let shares_ending = |(place, pair): (usize, &[Word])| {
            let rest = stem.strip_prefix(&pair[0].plain).filter(|_| is_hyphen(pair[1].span.of(text)));
            rest.is_some_and(|rest| sentence[place..].iter().take(8).any(|word| word.plain.contains(rest)))
        };
        let is_split = |pair: &[Word]| wanted.key.strip_prefix(&pair[0].plain) == Some(&pair[1].key);
        sentence.iter().any(holds)
            || sentence.windows(2).enumerate().any(|pair| shares_ending(pair) || is_split(pair.1))
    }

    fn has_translation(&self, sentence: &[Word], text: &str, wanted: &[Word]) -> bool {
        let joined = |words: &[Word]| String::from_iter(words.iter().map(|word| &*word.plain));
        if wanted.iter().any(|word| word.plain.starts_with(is_unspaced)) {
            return joined(sentence).contains(&joined(wanted));
        }
        let grammar = &self.grammars[1];
        let matters = |word: &&Word| {
            is_lexical(&word.plain) && (!grammar.is_function_word(&word.plain) || grammar.is_negation(&word.plain))
        };
        let needed = Vec::from_iter(wanted.iter().filter(matters));
        let needed = if needed.is_empty() { wanted.iter().collect() } else { needed };
        needed.into_iter().all(|word| self.has_word(sentence, text, word))
            || wanted.len() > 1 && sentence.iter().any(|word| word.plain.starts_with(&joined(wanted)))
    }

    /// Also gives the number of terms in the source.
    pub fn check(&self, [source, target]: [&str; 2]) -> (Vec<Finding<'a>>, usize) {
        let terms = self.terms_in(source);
        let sentence = if terms.is_empty() { Vec::new() } else { words(target, &self.grammars[1]) };
        let is_missing =
            |term: &&Term| !term.translations.iter().any(|wanted| self.has_translation(&sentence, target, wanted));
        let finding = |term: &Term| {
            let entries = term.entries.iter().map(|&entry| &self.glossary.entries[entry]);
            Finding {
                term: &self.glossary.entries[term.entries[0]].source,
                expected: entries.map(|entry| &*entry.target).collect(),
            }
        };
        (terms.iter().map(|&term| &self.terms[term]).filter(is_missing).map(finding).collect(), terms.len())
    }
}
