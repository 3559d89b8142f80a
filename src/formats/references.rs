//! Character references, as XML and HTML write them.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};

use crate::formats::pattern::regex;
use crate::text::MAX_TEXT_BYTES;

/// A name, or a run of numbers, since some tools write one character as its two surrogates.
pub const PATTERN: &str = r"(?: &\# (?: [xX][0-9a-fA-F]{1,6} | [0-9]{1,7} ) ; )+ | & [A-Za-z][A-Za-z0-9_.-]* ;";

/// What a match of [`PATTERN`] stands for, if that is known.
pub fn resolved(reference: &str) -> Option<String> {
    if !reference.starts_with("&#") {
        return Some(html_escape::decode_html_entities(reference).into_owned()).filter(|text| text != reference);
    }
    let mut units = Vec::new();
    for digits in reference.split(['&', '#', ';']).filter(|digits| !digits.is_empty()) {
        let number = digits.strip_prefix(['x', 'X']).map_or(digits.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?;
        match char::from_u32(number) {
            Some(letter) => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
            None => units.push(number.try_into().ok()?),
        }
    }
    String::from_utf16(&units).ok()
}

/// The entities that a file declares for itself.
#[derive(Default)]
pub struct Entities(HashMap<String, String>);

impl Entities {
    /// Takes those with a plain text from a document type. None is fetched, and none can multiply another.
    pub fn declared_in(document_type: &str) -> Self {
        static DECLARATION: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"<!ENTITY\s+(\S+)\s+(?:"([^"<]*)"|'([^'<]*)')"#));
        let declarations = DECLARATION.captures_iter(document_type).map(|found| found.extract().1);
        Self(declarations.map(|[name, text]| (format!("&{name};"), Self::default().decoded(text).into())).collect())
    }

    /// An ampersand that starts no known reference stays as it is, and so do entities past the limit of a text.
    pub fn decoded<'a>(&self, text: &'a str) -> Cow<'a, str> {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?x){PATTERN}")));
        if !text.contains('&') {
            return text.into();
        }
        let mut added = 0;
        REFERENCE.replace_all(text, |found: &Captures| {
            let own = self.0.get(&found[0]).filter(|_| added <= MAX_TEXT_BYTES).inspect(|own| added += own.len());
            own.cloned().or_else(|| resolved(&found[0])).unwrap_or_else(|| found[0].into())
        })
    }
}
