//! Looking words up in a lexicon, ignoring case and variants of spelling.

use foldhash::HashMap;

use super::Lexicon;
use crate::text::{ambiguous_capitals, fold};

/// The entries of each folded word of one side.
pub struct Index(HashMap<String, Vec<usize>>);

impl Index {
    /// A source's entries stay in the lexicon's order. A target's come best first.
    pub fn of(lexicon: &Lexicon, side: usize) -> Self {
        let folded = Vec::from_iter(lexicon.entries.iter().map(|entry| fold(entry.word(side))));
        let mut index: HashMap<String, Vec<usize>> = HashMap::default();
        for (entry, word) in folded.iter().enumerate() {
            index.entry(word.clone()).or_default().push(entry);
        }
        if side == 1 {
            for entries in index.values_mut() {
                entries.sort_by(|&a, &b| lexicon.entries[b].score.total_cmp(&lexicon.entries[a].score));
            }
        }
        for word in &folded {
            for capitals in ambiguous_capitals(word).into_iter().map(|capitals| fold(&capitals)) {
                if !index.contains_key(&capitals) {
                    index.insert(capitals, index[word].clone());
                }
            }
        }
        Self(index)
    }

    pub fn entries_of(&self, word: &str) -> &[usize] {
        self.0.get(&fold(word)).map_or(&[], Vec::as_slice)
    }
}
