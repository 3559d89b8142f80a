//! What a termbase knows of an entry beyond its two terms.

use serde::{Deserialize, Serialize};

use crate::choice::{Choice, choice};

choice! {
    /// What an entry of a termbase is.
    pub enum TermKind as "term_kind" {
        Term = 0,
        /// A name or identifier that stays as it is.
        Untranslated = 1,
        /// General vocabulary, or not a noun.
        General = 2,
    }
}

impl TermKind {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.value().name() == name)
    }
}

impl Serialize for TermKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().name().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TermKind {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::named(&String::deserialize(deserializer)?).unwrap_or_default())
    }
}

/// A way to write something, and how often the text does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub text: String,
    pub count: u64,
}

impl Form {
    /// Such as `files (12); Files (3)`.
    pub fn list(forms: &[Self]) -> String {
        Vec::from_iter(forms.iter().map(|form| format!("{} ({})", form.text, form.count))).join("; ")
    }

    /// A form that a reviewer has typed in has no count.
    pub fn parse_list(list: &str) -> Vec<Self> {
        let counted = |item: &str| {
            let (text, count) = item.strip_suffix(')')?.rsplit_once('(')?;
            Some(Self { text: text.trim_end().into(), count: count.parse().ok()? })
        };
        let items = list.split(';').map(str::trim).filter(|item| !item.is_empty());
        items.map(|item| counted(item).unwrap_or_else(|| Self { text: item.into(), count: 0 })).collect()
    }
}

/// One of TBX's data categories, such as a definition, a part of speech or a status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// That of the term that it is about, or `None` for the concept.
    pub side: Option<usize>,
    /// `descrip`, `admin`, `termNote` or `note`.
    pub element: String,
    pub category: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Neighbouring entries with the same id are synonyms. It may be empty.
    pub concept: String,
    pub kind: TermKind,
    /// Each side's other inflected forms and spellings.
    pub variants: [Vec<Form>; 2],
    /// The source's other translations.
    pub rivals: Vec<Form>,
    /// Terms that are not to be used.
    pub deprecated: [Vec<String>; 2],
    pub facts: Vec<Fact>,
}

impl Details {
    /// The names of the lists, in columns and in notes.
    pub const LISTS: [&str; 3] = ["source variants", "target variants", "other translations"];

    pub fn lists(&self) -> [&Vec<Form>; 3] {
        [&self.variants[0], &self.variants[1], &self.rivals]
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<Form>; 3] {
        let [source, target] = &mut self.variants;
        [source, target, &mut self.rivals]
    }
}
