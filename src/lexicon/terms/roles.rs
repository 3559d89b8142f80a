//! What part each word can play in a term.

use crate::error::Result;
use crate::lexicon::Aligned;
use crate::storage::Array;
use crate::text::{is_hyphen, is_lexical};

const CLAUSE_ENDS: [&str; 10] = [".", ",", ":", ";", "!", "?", "。", "，", "।", "،"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Content,
    /// May stand inside a term, but not at its edge.
    Function,
    Hyphen,
    /// Punctuation and numbers, which end a term.
    Break,
}

/// With no list for the language: function words are frequent, and are either very short or hardly ever end a clause.
pub fn roles(bitext: &Aligned, side: usize) -> Result<Array<Role>> {
    let words = Array::collect(bitext.corpus.vocabularies[side].words(), &bitext.memory)?;
    let is_word = Array::collect(words.iter().map(|word| is_lexical(word.folded())), &bitext.memory)?;
    let ends_clause = Array::collect(words.iter().map(|word| CLAUSE_ENDS.contains(&word.folded())), &bitext.memory)?;
    let mut clause_ends = Array::filled(0u64, words.len(), &bitext.memory)?;
    let (ends_clause, clause_ends) = (&*ends_clause, &mut *clause_ends);
    for ids in (0..bitext.corpus.len()).map(|pair| bitext.corpus.pair(pair)[side]) {
        ids.windows(2).filter(|two| ends_clause[two[1] as usize]).for_each(|two| clause_ends[two[0] as usize] += 1);
        ids.last().inspect(|&&last| clause_ends[last as usize] += 1);
    }
    let total = words.iter().map(|word| word.frequency()).sum::<u64>() as f32;
    let usual_ending = (0..words.len()).filter(|&id| is_word[id]).map(|id| clause_ends[id]).sum::<u64>() as f32 / total;
    let role = |id: usize| {
        let (folded, count) = (words[id].folded(), words[id].frequency() as f32);
        let (share, ending) = (count / total, clause_ends[id] as f32 / count / usual_ending);
        let is_name = words[id].commonest_spelling().starts_with(char::is_uppercase) && folded.len() > 1;
        let is_function = !is_name
            && count >= 10.0
            && folded.chars().count() <= 6
            && share > 0.0005
            && (ending < 0.35 || share > 0.002 && folded.len() <= 3);
        match folded {
            _ if is_hyphen(folded) => Role::Hyphen,
            _ if !is_word[id] => Role::Break,
            _ if is_function => Role::Function,
            _ => Role::Content,
        }
    };
    Array::collect((0..words.len()).map(role), &bitext.memory)
}
