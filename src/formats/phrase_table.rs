//! Moses's phrase tables: `source ||| target ||| p(s|t) lex(s|t) p(t|s) lex(t|s)`. Further fields are passed over.

use std::io::{self, Write};

use super::lines::TextFile;
use crate::counts::Names;
use crate::error::{Error, Result};
use crate::smt::decoder::MAX_PHRASE_WORDS;
use crate::smt::{PhraseTable, Translation};

/// As Moses escapes it.
const BAR: &str = "&#124;";

pub fn write(out: &mut impl Write, table: &PhraseTable, names: &Names) -> io::Result<()> {
    let text = |words: &[u32]| names.joined(words).replace('|', BAR);
    let mut rows = Vec::from_iter(table.iter().map(|(source, translations)| (text(source) + " |||", translations)));
    rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    for (source, translations) in rows {
        for Translation { target, scores: [a, b, c, d] } in translations {
            writeln!(out, "{source} {} ||| {a:.5e} {b:.5e} {c:.5e} {d:.5e}", text(target))?;
        }
    }
    Ok(())
}

pub fn read(file: &TextFile, names: &mut Names) -> Result<PhraseTable> {
    let mut table = PhraseTable::default();
    let add = |line: &str| {
        let mut fields = line.split("|||").map(str::split_ascii_whitespace);
        let [source, target] = [(); 2].map(|()| {
            names
                .add_all(fields.next().into_iter().flatten().map(|word| word.replace(BAR, "|")))
                .map(Box::<[u32]>::from)
        });
        let (source, target) = (source?, target?);
        let scores = fields
            .next()
            .into_iter()
            .flatten()
            .take(4)
            .map_while(|score| score.parse().ok().filter(|score: &f32| (0.0..f32::MAX).contains(score)));
        match Vec::from_iter(scores).try_into() {
            _ if line.trim().is_empty() => {}
            Ok(scores) if (1..=MAX_PHRASE_WORDS).contains(&source.len()) => {
                table.entry(source).or_default().push(Translation { target, scores })
            }
            _ => {
                return Err(Error::input(format!(
                    "expected 1 to {MAX_PHRASE_WORDS} words ||| their translation ||| four probabilities"
                )));
            }
        }
        Ok(())
    };
    file.lines()?.parse(add).collect::<Result<()>>()?;
    Ok(table)
}
