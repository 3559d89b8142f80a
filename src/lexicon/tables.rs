//! The lexical tables of Moses and Marian: relative frequencies of links between tokens exactly as they are written.

use foldhash::HashMap;

use super::Aligned;
use crate::error::Result;
use crate::job::Stop;

/// What a token without a link is linked to.
pub const NULL_WORD: &str = "NULL";
/// The memory that two tokens take while they are counted, and then as a row of each table.
const PAIR_BYTES: usize = 400;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TableRow {
    pub given: String,
    pub translation: String,
    pub probability: f64,
}

/// p(target | source) and p(source | target). Each token's likeliest translation comes first.
pub fn tables(bitext: &Aligned, stop: &Stop) -> Result<[Vec<TableRow>; 2]> {
    let mut counts: HashMap<[&str; 2], u64> = HashMap::default();
    for (pair, links) in bitext.links.iter().enumerate() {
        stop.check()?;
        let known = counts.len();
        let (texts, words) = (bitext.written.texts(pair), bitext.written.words(pair));
        let token = |side: usize, index: usize| words[side][index].of(texts[side]);
        links.iter().for_each(|link| *counts.entry([0, 1].map(|side| token(side, link.end(side)))).or_default() += 1);
        for side in 0..2 {
            let mut is_linked = vec![false; words[side].len()];
            links.iter().for_each(|link| is_linked[link.end(side)] = true);
            for index in (0..is_linked.len()).filter(|&index| !is_linked[index]) {
                let mut tokens = [NULL_WORD; 2];
                tokens[side] = token(side, index);
                *counts.entry(tokens).or_default() += 1;
            }
        }
        bitext.memory.charge_more((counts.len() - known) * PAIR_BYTES, "making the lexical tables")?;
    }
    Ok([0, 1].map(|side| {
        let mut rows = Vec::from_iter(
            counts.iter().map(|(tokens, &count)| (tokens[side], std::cmp::Reverse(count), tokens[1 - side])),
        );
        rows.sort_unstable();
        let of_one_token = |same: &[(&str, std::cmp::Reverse<u64>, &str)]| {
            let total: u64 = same.iter().map(|row| row.1.0).sum();
            Vec::from_iter(same.iter().map(|&(given, count, translation)| TableRow {
                given: given.into(),
                translation: translation.into(),
                probability: count.0 as f64 / total as f64,
            }))
        };
        rows.chunk_by(|a, b| a.0 == b.0).flat_map(of_one_token).collect()
    }))
}
