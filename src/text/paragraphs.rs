//! From paragraphs to sentences.

use icu_segmenter::SentenceSegmenter;

use super::grammar::is_unspaced;
use super::{Span, Texts, row_chunks};
use crate::error::Result;
use crate::job::{Job, Pool};
use crate::storage::Array;

/// A line over this is split in any corpus. It is about the 256 subwords that an encoder reads, in the densest scripts.
const LONGEST_SENTENCE_BYTES: usize = 700;
const SAMPLE_LINES: usize = 1000;

/// Common ones that their shape does not give away, and that hardly ever end a sentence.
const ABBREVIATIONS: &str = "abb abs approx art av avv bzw ca cf dipl dott dra evtl fig gen ggf gov hon inkl kap mlle mme mio mrd pág pp prof \
                             rep rev sen sig sog sra srta tab vgl vol vs zob им ул проф рис см стр табл";

/// Unicode's rules break after any full stop before a capital. That is wrong after "Dr.", "U.S." and the German "3.".
fn ends_in_abbreviation(text: &str) -> bool {
    let Some(word) = text.split_whitespace().next_back().and_then(|word| word.strip_suffix('.')) else { return false };
    let word = word.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    let letters = word.chars().count();
    let is_title = word.starts_with(char::is_uppercase)
        && !word.to_lowercase().contains(|letter: char| "aeiouy".contains(letter) || !letter.is_ascii());
    letters == 1 && !word.starts_with(is_unspaced)
        || letters <= 6 && ABBREVIATIONS.split(' ').any(|known| known == word.to_lowercase())
        || word.rsplit_once('.').is_some_and(|(_, last)| last.len() <= 2)
        || letters <= 2 && word.parse::<u8>().is_ok()
        || letters <= 3 && is_title
}

pub fn sentences(line: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for end in SentenceSegmenter::new(Default::default()).segment_str(line).skip(1) {
        if end == line.len() || !ends_in_abbreviation(&line[start..end]) {
            pieces.push(line[std::mem::replace(&mut start, end)..end].trim());
        }
    }
    pieces
}

/// Text without sentence marks is cut at spaces, where it has any.
fn short_pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let share = text.len().div_ceil(text.len().div_ceil(LONGEST_SENTENCE_BYTES).max(1));
        let reach = text.ceil_char_boundary(share);
        let end = if reach == text.len() {
            reach
        } else {
            text[..reach].rfind(' ').filter(|&space| 2 * space > reach).unwrap_or(reach)
        };
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// A line's sentences, none of them too long for an encoder.
pub fn split_paragraph(line: &str) -> Vec<&str> {
    sentences(line).into_iter().flat_map(short_pieces).collect()
}

/// Whether a good part of the text is in lines of several sentences. Where it is not, the odd such line is likely to be
/// matched by one in the other corpus, and is better left whole.
pub fn has_paragraphs(lines: &dyn Texts) -> bool {
    let sample = || (0..lines.count()).step_by(lines.count().div_ceil(SAMPLE_LINES).max(1)).map(|line| lines.get(line));
    let is_paragraph = |line: &&str| line.len() > 4 * LONGEST_SENTENCE_BYTES || sentences(line).len() > 1;
    3 * sample().filter(is_paragraph).map(str::len).sum::<usize>() > sample().map(str::len).sum()
}

/// Splits every line, or only one that is too long.
pub fn sentences_of(line: &str, always: bool) -> Vec<&str> {
    if always || line.len() > LONGEST_SENTENCE_BYTES { split_paragraph(line) } else { vec![line] }
}

/// The sentences of a corpus, as places in its lines.
pub struct Split<'a> {
    lines: &'a dyn Texts,
    places: Array<(usize, Span)>,
}

impl<'a> Split<'a> {
    pub fn of(lines: &'a dyn Texts, always: bool, pool: &Pool, job: &Job) -> Result<Self> {
        let places_in = |number: usize| {
            let line = lines.get(number);
            sentences_of(line, always).into_iter().map(move |sentence| {
                let start = sentence.as_ptr().addr() - line.as_ptr().addr();
                (number, Span::new(start, start + sentence.len()))
            })
        };
        let mut places = Array::new(job.memory());
        pool.run(
            job,
            row_chunks(lines),
            |chunk, _| Ok(Vec::from_iter(chunk.flat_map(places_in))),
            |found| places.extend_from_slice(&found).and(job.advance(0)),
        )?;
        Ok(Self { lines, places })
    }

    pub fn line_of(&self, sentence: usize) -> usize {
        self.places[sentence].0
    }
}

impl Texts for Split<'_> {
    fn count(&self) -> usize {
        self.places.len()
    }

    fn get(&self, index: usize) -> &str {
        let (line, span) = self.places[index];
        span.of(self.lines.get(line))
    }
}
