//! A sentence pair on its way to a file, with its score and the form that it came in.

use super::segment::SegmentPair;
use super::xml;
use crate::error::Result;
use crate::storage::Memory;
use crate::text::{Sentences, Texts};

/// A pair as it came, in TMX's terms. The id and the languages may be empty.
#[derive(Clone, Copy)]
pub struct Exported<'a> {
    pub id: &'a str,
    pub languages: [&'a str; 2],
    pub markup: [&'a str; 2],
}

/// Those of a whole bitext.
pub struct Originals {
    ids: Sentences,
    languages: [Sentences; 2],
    markup: [Sentences; 2],
}

impl Originals {
    pub fn new(memory: &Memory) -> Self {
        let both = || [memory; 2].map(Sentences::new);
        Self { ids: Sentences::new(memory), languages: both(), markup: both() }
    }

    pub fn push(&mut self, pair: &SegmentPair) -> Result<()> {
        for side in 0..2 {
            let original = pair.originals.as_ref().map(|originals| &originals[side]);
            self.languages[side].push(original.map_or("", |original| &original.language))?;
            self.markup[side]
                .push(&original.map_or_else(|| xml::escaped(&pair.texts[side]), |original| original.markup().into()))?;
        }
        self.ids.push(&pair.id)
    }

    pub fn get(&self, pair: usize) -> Exported<'_> {
        let [languages, markup] =
            [&self.languages, &self.markup].map(|sides| sides.each_ref().map(|side| side.get(pair)));
        Exported { id: self.ids.get(pair), languages, markup }
    }
}

pub struct ScoredPair<'a> {
    pub score: f32,
    pub texts: [&'a str; 2],
    /// Line numbers or ids, or nothing.
    pub places: Vec<String>,
    /// What TMX has in place of the texts.
    pub original: Option<Exported<'a>>,
}
