//! How each family is told its languages: by tokens around the text, or by a prefix.

use super::config::{Family, Shape};
use crate::error::{Error, Result};
use crate::model::tokenizer::{Frame, Tokenizer};
use crate::text::language::{identify, is_same_language, is_same_tag};

/// mBART-25 has so many language tokens, and puts them after the text. mBART-50 has more, and puts them before.
const MBART_25_LANGUAGES: usize = 25;
/// NLLB names the standard form of these, and not the group that their two-letter code stands for.
const STANDARD_FORMS: [(&str, &str); 14] = [
    ("ar", "arb"),
    ("az", "azj"),
    ("fa", "pes"),
    ("lv", "lvs"),
    ("mg", "plt"),
    ("mn", "khk"),
    ("ms", "zsm"),
    ("ne", "npi"),
    ("no", "nob"),
    ("or", "ory"),
    ("ps", "pbt"),
    ("sq", "als"),
    ("sw", "swh"),
    ("uz", "uzn"),
];

/// Such as `de_DE` and `deu_Latn`, with their ids.
fn language_tokens(tokenizer: &Tokenizer) -> Vec<(String, u32)> {
    let is_language = |name: &str| {
        name.split_once('_').is_some_and(|(code, rest)| matches!((code.len(), rest.len()), (2, 2) | (3, 4)))
    };
    let mut tokens: Vec<(String, u32)> = tokenizer.added_tokens().filter(|(name, _)| is_language(name)).collect();
    // Simplified Chinese and the Latin script come first where a language has several.
    tokens.sort_by_key(|(name, _)| (!name.ends_with("_Latn") || name.starts_with("arb"), name.clone()));
    tokens
}

fn language_token(tokenizer: &Tokenizer, language: &str) -> Result<u32> {
    let tokens = language_tokens(tokenizer);
    let code = |tag: &str| tag.split(['-', '_']).next().unwrap_or(tag).to_lowercase();
    let standard = STANDARD_FORMS.iter().find(|form| form.0 == code(language)).map(|form| form.1);
    let is_traditional = ["zh-TW", "zh-HK", "zh-Hant"].iter().any(|tag| is_same_tag(tag, language));
    let exact = tokens.iter().find(|(name, _)| is_same_tag(name, language) || is_traditional && name == "zho_Hant");
    let close =
        || tokens.iter().find(|(name, _)| is_same_language(language, &code(name)) || Some(&*code(name)) == standard);
    exact.or_else(close).map(|&(_, id)| id).ok_or_else(|| {
        let known = Vec::from_iter(tokens.iter().take(52).map(|(name, _)| name.as_str())).join(" ");
        Error::argument(format!(
            "the model has no token for the language \"{language}\"; among its tokens are: {known}"
        ))
    })
}

pub fn end_token(tokenizer: &Tokenizer) -> Result<u32> {
    tokenizer.id_of("</s>").ok_or_else(|| Error::model("the tokenizer has no </s>"))
}

fn is_mbart_25(shape: &Shape, tokenizer: &Tokenizer) -> bool {
    shape.family == Family::Mbart && language_tokens(tokenizer).len() <= MBART_25_LANGUAGES
}

/// CRISS has two conventions: its own scripts give no source language, and the word features of Shi et al. do.
fn frame(shape: &Shape, tokenizer: &Tokenizer, language: Option<&str>, for_words: bool) -> Result<Frame> {
    let end = end_token(tokenizer)?;
    if shape.family == Family::T5 || shape.family == Family::Criss && !for_words {
        return Ok(Frame { before: Vec::new(), after: vec![end] });
    }
    let unnamed = || Error::argument("this model must be told its languages: `source_language` and `target_language`");
    let token = language_token(tokenizer, language.ok_or_else(unnamed)?)?;
    Ok(match shape.family == Family::Criss || is_mbart_25(shape, tokenizer) {
        true => Frame { before: Vec::new(), after: vec![end, token] },
        false => Frame { before: vec![token], after: vec![end] },
    })
}

/// For sentence vectors and for words, each side's frame or the reason that it has none.
pub fn encoder_frames(
    shape: &Shape,
    tokenizer: &Tokenizer,
    languages: &[Option<String>; 2],
) -> [[Result<Frame>; 2]; 2] {
    [false, true]
        .map(|for_words| languages.each_ref().map(|language| frame(shape, tokenizer, language.as_deref(), for_words)))
}

/// The source's frame, and the tokens that the decoder starts with.
pub fn prompt(
    shape: &Shape,
    tokenizer: &Tokenizer,
    languages: [&str; 2],
    prefix: Option<&str>,
    start: Option<u32>,
) -> Result<(Frame, Vec<u32>)> {
    let (mut frame, end) = (frame(shape, tokenizer, Some(languages[0]), false)?, end_token(tokenizer)?);
    if shape.family == Family::T5 {
        let given = prefix.map(|prefix| prefix.replace("{source}", languages[0]).replace("{target}", languages[1]));
        frame.before = prefix_tokens(tokenizer, &given.map_or_else(|| t5_prefix(shape, tokenizer, languages), Ok)?)?;
        return Ok((frame, vec![start.unwrap_or(0)]));
    }
    if prefix.is_some() {
        return Err(Error::argument("`prefix` has no effect here: only T5 models read one"));
    }
    let target = language_token(tokenizer, languages[1])?;
    Ok((frame, if is_mbart_25(shape, tokenizer) { vec![target] } else { vec![start.unwrap_or(end), target] }))
}

/// Unlike a user's text, a prefix may spell a special token.
fn prefix_tokens(tokenizer: &Tokenizer, prefix: &str) -> Result<Vec<u32>> {
    let mut ids = Vec::new();
    for word in prefix.split_whitespace() {
        if word.starts_with("<2")
            && word.ends_with('>')
            && tokenizer.id_of(word).is_none()
            && has_target_tags(tokenizer)
        {
            return Err(Error::argument(format!("the model has no token {word}")));
        }
        match tokenizer.added_tokens().find(|(name, _)| name == word) {
            Some((_, id)) => ids.push(id),
            None => ids.extend(tokenizer.tokenize(word, usize::MAX)?.iter().map(|token| token.id)),
        }
    }
    Ok(ids)
}

/// MADLAD has them.
fn has_target_tags(tokenizer: &Tokenizer) -> bool {
    tokenizer.id_of("<2en>").is_some()
}

/// A T5 that lists its directions knows no others. One that lists none gets the usual wording.
fn t5_prefix(shape: &Shape, tokenizer: &Tokenizer, languages: [&str; 2]) -> Result<String> {
    if shape.prefixes.is_empty() && has_target_tags(tokenizer) {
        return Err(Error::argument("the model wants a tag for the target language; set `prefix` to <2{target}>"));
    }
    let fits =
        |listed: &[String; 2]| listed.iter().zip(languages).all(|(listed, asked)| is_same_language(asked, listed));
    match (shape.prefixes.iter().find(|(listed, _)| fits(listed)), languages.map(identify)) {
        (Some((_, prefix)), _) => Ok(prefix.clone()),
        (None, [Some(from), Some(to)]) if shape.prefixes.is_empty() => {
            Ok(format!("translate {} to {}: ", from.to_name(), to.to_name()))
        }
        _ => {
            let offered = String::from_iter(
                shape.prefixes.iter().map(|(listed, _)| format!("; it offers {}", listed.join(" to "))).take(1),
            );
            let others = String::from_iter(
                shape.prefixes.iter().skip(1).map(|(listed, _)| format!(", {}", listed.join(" to "))),
            );
            Err(Error::argument(format!("the model does not translate {}{offered}{others}", languages.join(" to "))))
        }
    }
}
