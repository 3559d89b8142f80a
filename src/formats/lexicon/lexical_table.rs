//! The lexical tables of Moses and Marian: a translation, the word that is given, and the probability.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::formats::lines::Lines;
use crate::formats::source::Text;
use crate::lexicon::{Entry, Lexicon, NULL_WORD};

pub fn write(out: &mut impl Write, lexicon: &Lexicon, given_side: usize) -> io::Result<()> {
    let tables =
        lexicon.tables.as_ref().ok_or_else(|| io::Error::other("the lexicon was made without `keep_tables`"))?;
    for row in &tables[given_side] {
        writeln!(out, "{} {} {:.7}", row.translation, row.given, row.probability)?;
    }
    Ok(())
}

/// An entry's score is its probability. Rows for words without a link are no entries.
pub fn read(text: Text, given_side: usize) -> Result<Lexicon> {
    let entry = |line: &str| {
        let malformed = || Error::input("expected a lexical table's two words and a probability");
        let (translation, given, probability) = match Vec::from_iter(line.split_ascii_whitespace())[..] {
            [] | [NULL_WORD, _, _] | [_, NULL_WORD, _] => return Ok(None),
            [translation, given, probability] => (translation, given, probability),
            _ => return Err(malformed()),
        };
        let score = probability.parse().ok().filter(|score| (0.0..=1.0).contains(score)).ok_or_else(malformed)?;
        let [source, target] = if given_side == 0 { [given, translation] } else { [translation, given] };
        Ok(Some(Entry { source: source.into(), target: target.into(), score, ..Entry::default() }))
    };
    let lines = Lines::of(text, Some("a lexical table"));
    let entries = lines.parse(entry).filter_map(Result::transpose).collect::<Result<_>>()?;
    Ok(Lexicon { entries, ..Lexicon::default() })
}
