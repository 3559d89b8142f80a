//! A pair's links as a grid: a row for each source word, and a column for each target word, which is named below.

use std::io::{self, Write};
use std::ops::Range;

use crate::align::Alignment;
use crate::text::{Link, Pair};
use unicode_width::UnicodeWidthStr;

/// Target words in one grid. With the longest labels, that fills 110 columns of the terminal.
const GRID_COLUMNS: usize = 30;
const LABEL_WIDTH: usize = 24;
/// Bounds a label of characters that have no width.
const LABEL_CHARACTERS: usize = 4 * LABEL_WIDTH;

/// A long target takes several grids, each with only the stretch of the source that links to it.
pub fn draw_links(out: &mut impl Write, pair: &Pair, alignment: &Alignment) -> io::Result<()> {
    let [sources, targets] = [0, 1]
        .map(|side| alignment.words[side].iter().map(|word| label(word.of(&pair[side].text))).collect::<Vec<_>>());
    let margin = sources.iter().map(|word| word.width()).max().unwrap_or(0);
    for first in (0..targets.len()).step_by(GRID_COLUMNS) {
        let columns = first..targets.len().min(first + GRID_COLUMNS);
        let rows =
            if targets.len() > GRID_COLUMNS { linked_rows(&alignment.links, &columns) } else { 0..sources.len() };
        for row in rows {
            write!(out, "{}{}", " ".repeat(margin - sources[row].width()), sources[row])?;
            for column in columns.clone() {
                let is_linked = alignment.links.binary_search_by_key(&(row as u32, column as u32), Link::cell).is_ok();
                write!(out, " {}", if is_linked { '■' } else { '·' })?;
            }
            writeln!(out)?;
        }
        for (place, word) in targets[columns].iter().enumerate().rev() {
            writeln!(out, "{:margin$}{} └ {word}", "", " │".repeat(place))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn linked_rows(links: &[Link], columns: &Range<usize>) -> Range<usize> {
    let rows = links.iter().filter(|link| columns.contains(&link.end(1))).map(|link| link.end(0));
    rows.clone().min().zip(rows.max()).map_or(0..0, |(first, last)| first..last + 1)
}

/// Controls, line separators and overrides of direction would command the terminal.
fn harmless(letter: char) -> char {
    let steers =
        matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if steers || letter.is_control() { char::REPLACEMENT_CHARACTER } else { letter }
}

fn label(word: &str) -> String {
    let mut label: String = word.chars().take(LABEL_CHARACTERS).map(harmless).collect();
    if label.width() > LABEL_WIDTH || word.chars().nth(LABEL_CHARACTERS).is_some() {
        while label.width() >= LABEL_WIDTH {
            label.pop();
        }
        label.push('…');
    }
    label
}
