//! Whether a text is in the language of its side.

use std::collections::BTreeMap;

use whatlang::{Detector, Lang, Script};

use crate::text::grammar::{Grammar, code_of};
use crate::text::language::identify;
use crate::text::{fold, is_lexical};

/// Of texts that name no language, at least this share must be recognised as one.
const LEAST_SHARE: f32 = 0.3;
const FEWEST_LETTERS: usize = 12;

/// Nothing is ruled out for a language that cannot be recognised.
pub struct Expected {
    language: Option<Lang>,
    grammars: std::cell::RefCell<BTreeMap<&'static str, Grammar>>,
}

impl Expected {
    /// The language that the tag names, or else the commonest among the texts.
    pub fn new<'a>(tag: Option<&str>, texts: impl Iterator<Item = &'a str>) -> Self {
        let commonest = || {
            let mut weights = BTreeMap::<&str, usize>::new();
            texts
                .filter_map(|text| Some((whatlang::detect_lang(text)?, text.len())))
                .for_each(|(language, bytes)| *weights.entry(language.code()).or_default() += bytes);
            let all: usize = weights.values().sum();
            let (code, _) = weights
                .into_iter()
                .max_by_key(|&(_, weight)| weight)
                .filter(|&(_, weight)| weight as f32 >= LEAST_SHARE * all as f32)?;
            Lang::from_code(code)
        };
        let named = |code: Option<&str>| {
            Lang::all().iter().copied().find(|&language| code.is_some() && code_of(language) == code)
        };
        let language = tag.and_then(identify).map_or_else(commonest, |language| {
            named(language.to_639_1().map(|code| if code == "no" { "nb" } else { code }))
        });
        Self { language, grammars: Default::default() }
    }

    pub fn name(&self) -> Option<&'static str> {
        self.language.map(|language| language.eng_name())
    }

    fn function_words(&self, language: Lang, words: &[String]) -> isize {
        let (code, mut grammars) = (code_of(language).unwrap_or_default(), self.grammars.borrow_mut());
        let grammar = grammars.entry(code).or_insert_with(|| Grammar::of(Some(code), [].into_iter()));
        words.iter().filter(|word| grammar.is_function_word(word)).count() as isize
    }

    /// Names and terms that the `other` side has too say nothing of the language.
    pub fn rules_out(&self, text: &str, other: &str, strictness: f32) -> bool {
        let is_shared_name = |word: &str| {
            (word.len() > 3 || word.starts_with(char::is_uppercase))
                && other.contains(word.trim_matches(|letter: char| !letter.is_alphanumeric()))
        };
        let own =
            Vec::from_iter(text.split_whitespace().filter(|word| is_lexical(word) && !is_shared_name(word))).join(" ");
        let Some((expected, found)) = self.language.zip(whatlang::detect(&own)) else { return false };
        if found.lang() == expected || own.len() < FEWEST_LETTERS {
            return false;
        }
        let is_written_in =
            |script: Script| script.langs().contains(&expected) || expected == Lang::Jpn && script == Script::Mandarin;
        if !is_written_in(found.script()) {
            // Serbian has two scripts.
            let has_own_script = own
                .chars()
                .filter_map(|letter| whatlang::detect_script(letter.encode_utf8(&mut [0; 4])))
                .any(is_written_in);
            let is_japanese_for_chinese = expected == Lang::Cmn && found.lang() == Lang::Jpn;
            return (!has_own_script || is_japanese_for_chinese) && expected != Lang::Srp;
        }
        let Some(duel) = Detector::with_allowlist(vec![expected, found.lang()])
            .detect(&own)
            .filter(|_| found.script() != Script::Mandarin)
        else {
            return false;
        };
        let words = Vec::from_iter(
            text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(fold),
        );
        let foreign_words = self.function_words(found.lang(), &words) - self.function_words(expected, &words);
        // The letters of a few words are no evidence by themselves.
        let weight = (own.len() as f32 / 40.0).min(1.0);
        weight * duel.confidence() as f32 + 0.25 * foreign_words.clamp(-4, 3) as f32 > 1.15 - 0.6 * strictness
    }
}
