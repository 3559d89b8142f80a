//! Which sentence pairs are fit to keep. A verdict rests on the pair alone, and on whether it has come before.

mod coverage;
mod language;
mod numbers;

use std::sync::LazyLock;

use foldhash::HashSet;
pub use language::Expected;
use regex::Regex;
use xxhash_rust::xxh3::Xxh3Default;

use crate::align::Alignment;
use crate::formats::pattern::regex;
use crate::formats::segment::{Original, Part, Role};
use crate::text::{fold, is_lexical};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Empty,
    Untranslated,
    Repeat,
    Language,
    TooLong,
    Misaligned,
    Partial,
    Numbers,
    Placeholders,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["empty", "untranslated", "repeat", "language", "too_long", "misaligned", "partial", "numbers", "placeholders"]
            [self as usize]
    }
}

pub struct Rules {
    pub languages: [Expected; 2],
    /// From 0 to 1.
    pub strictness: f32,
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| is_lexical(word)).map(fold).collect()
}

/// Also one that was hardly touched.
fn is_copy(texts: [&str; 2]) -> bool {
    let [source, target] = texts.map(words);
    let known = HashSet::from_iter(&source);
    let copied = target.iter().filter(|word| known.contains(word)).count();
    source == target || target.len() >= 6 && 10 * copied >= 9 * target.len().max(source.len())
}

/// Those that a program fills in or closes, in any order. `<path>` may well be translated, so opening tags do not count.
fn placeholders(original: &Original) -> Vec<String> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?x) %% | \d% | (?<printf> % (?: \d+\$ )? (?<kind> (?: \(\w+\) )? [\d.]* l{0,2} [sdif@] ) ) | (?<named> \{ \w* \} | </ [\w:-]+ > | < [\w:-]+ \s* /> )",
        )
    });
    let mut found = Vec::new();
    for part in &original.parts {
        match part {
            Part::Code(code) if code.role == Role::Alone => found.push(String::new()),
            Part::Code(_) => {}
            Part::Text(text) => found.extend(
                PLACEHOLDER
                    .captures_iter(text)
                    .filter_map(|found| Some(found.name("kind").or(found.name("named"))?.as_str().replace(' ', ""))),
            ),
        }
    }
    found.sort();
    found
}

/// The same for pairs that differ only in case and spacing.
pub fn identity(originals: &[Original; 2]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for original in originals {
        original.markup().split_whitespace().for_each(|word| hasher.update(fold(word).as_bytes()));
        hasher.update(b"\t");
    }
    hasher.digest()
}

impl Rules {
    /// The faults that spare the aligner its work. `texts` are without codes.
    pub fn before_alignment(&self, originals: &[Original; 2], texts: [&str; 2]) -> Option<Reason> {
        let is_blank = texts.map(|text| text.trim().is_empty());
        match () {
            () if originals.iter().any(Original::is_blank) || is_blank[0] != is_blank[1] => Some(Reason::Empty),
            // Figures and codes need no translation.
            () if !texts.iter().any(|text| is_lexical(text)) => None,
            () if is_copy(texts) => Some(Reason::Untranslated),
            () if (0..2).any(|side| self.languages[side].rules_out(texts[side], texts[1 - side], self.strictness)) => {
                Some(Reason::Language)
            }
            () => None,
        }
    }

    pub fn after_alignment(
        &self,
        originals: &[Original; 2],
        texts: [&str; 2],
        alignment: &Alignment,
    ) -> Option<Reason> {
        let differs = || placeholders(&originals[0]) != placeholders(&originals[1]);
        coverage::fault(texts, alignment, self.strictness)
            .or_else(|| numbers::differ(texts, self.strictness).then_some(Reason::Numbers))
            .or_else(|| differs().then_some(Reason::Placeholders))
    }
}
