//! The sentences of a document, whose paragraphs may each be a line, or be wrapped.

use super::grammar::is_unspaced;
use super::paragraphs::sentences;
use super::{Sentences, Texts};
use crate::error::Result;
use crate::storage::Memory;

const SENTENCE_ENDS: &str = ".!?:…。！？؟।\"”»'’)」";

pub struct Document {
    pub sentences: Sentences,
    /// The line on which each starts, from zero.
    pub lines: Vec<usize>,
}

/// Adds a piece after a space, unless the script has none.
pub fn append(text: &mut String, piece: &str) {
    let is_wide = |letter: char| {
        is_unspaced(letter) && letter > '\u{2fff}'
            || matches!(letter, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff60}')
    };
    text.extend((!text.is_empty() && !text.ends_with(is_wide)).then_some(' '));
    *text += piece;
}

fn is_open(line: &str) -> bool {
    line.trim_end().ends_with(|last| !SENTENCE_ENDS.contains(last))
}

/// The width in characters at which lines were wrapped, if a good part of them break off near one.
fn wrapping_width(lines: &dyn Texts) -> Option<usize> {
    let filled = Vec::from_iter((0..lines.count()).map(|line| lines.get(line).trim()).filter(|line| !line.is_empty()));
    let mut widths = Vec::from_iter(filled.iter().map(|line| line.chars().count()));
    widths.sort_unstable();
    let width = *widths.get(widths.len() * 9 / 10).filter(|width| (30..=160).contains(*width))?;
    let broken = filled.iter().filter(|line| is_open(line) && 4 * line.chars().count() > 3 * width).count();
    // A paragraph's last line says nothing.
    let is_filled = |line: usize| !lines.get(line).trim().is_empty();
    let inner = (1..lines.count()).filter(|&line| is_filled(line - 1) && is_filled(line)).count();
    (5 * broken >= 2 * inner && broken > 1).then_some(width)
}

impl Document {
    /// With `is_split`, each line is a sentence. Blank lines are none.
    pub fn of(lines: &dyn Texts, is_split: bool, memory: &Memory) -> Result<Self> {
        let mut document = Self { sentences: Sentences::new(memory), lines: Vec::new() };
        let (width, mut paragraph, mut starts) = (wrapping_width(lines), String::new(), Vec::new());
        for number in 0..lines.count() {
            let (line, next) =
                (lines.get(number).trim(), if number + 1 < lines.count() { lines.get(number + 1).trim() } else { "" });
            starts.push((paragraph.len(), number));
            append(&mut paragraph, line);
            let is_full = width.is_some_and(|width| 4 * line.chars().count() > 3 * width);
            if !is_split && !next.is_empty() && (is_full || is_open(line) && next.starts_with(char::is_lowercase)) {
                continue;
            }
            for sentence in if is_split { vec![&paragraph[..]] } else { sentences(&paragraph) } {
                if !sentence.is_empty() {
                    let offset = sentence.as_ptr().addr() - paragraph.as_ptr().addr();
                    document.sentences.push(sentence)?;
                    document.lines.push(starts[starts.partition_point(|&(start, _)| start <= offset) - 1].1);
                }
            }
            (paragraph, starts) = Default::default();
        }
        Ok(document)
    }
}
