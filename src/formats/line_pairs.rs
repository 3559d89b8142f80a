//! Sentence pairs, a line each: `source ||| target`, tab-separated columns, or a line of each of two files.

use super::corpus::{CorpusLines, split_id};
use super::lines::{Lines, unequal_lengths};
use super::segment::{SegmentPair, SegmentPairs};
use super::sheet::header::{self, ChosenColumns, Verdict};
use super::sheet::{is_key, unquoted};
use super::skipped::Skip;
use super::units::Languages;
use crate::error::{Error, Result};
use crate::text::{Span, split_at_spaces};

const SAMPLE_BYTES: usize = 8 << 10;

/// The first line with text decides for the whole file, so that a stray tab or `|||` cannot shift a column unnoticed.
#[derive(Clone, Copy)]
enum Layout {
    Bars,
    Columns { count: usize, sides: [usize; 2], quotes: Quotes },
}

/// Which quotes around a cell are a spreadsheet's, and not those of speech.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quotes {
    None,
    /// Those around doubled ones.
    Doubled,
    All,
}

pub struct OneFile {
    lines: Lines,
    chosen: Option<ChosenColumns>,
    languages: Languages,
    /// As fast_align reads: a further `|||` is a word of the target.
    takes_further_bars: bool,
    layout: Option<Layout>,
}

fn bars(line: &str) -> Vec<Span> {
    split_at_spaces(line).filter(|word| word.of(line) == "|||").collect()
}

fn cells_of(line: &str) -> Vec<String> {
    Vec::from_iter(line.split('\t').map(|cell| unquoted(cell).unwrap_or_else(|| cell.into())))
}

impl OneFile {
    pub fn pairs(
        lines: Lines,
        chosen: Option<ChosenColumns>,
        languages: Languages,
        takes_further_bars: bool,
    ) -> SegmentPairs {
        let mut file = Self { lines, chosen, languages, takes_further_bars, layout: None };
        Box::new(std::iter::from_fn(move || file.next().transpose()))
    }

    fn next(&mut self) -> Result<Option<SegmentPair>> {
        let Some(line) = self.lines.next().transpose()? else { return Ok(None) };
        let pair = self.pair_in(&line)?;
        Ok(pair.map(|pair| SegmentPair {
            written: if self.lines.text().file.reading.keeps_all { line } else { String::new() },
            ..pair
        }))
    }

    fn pair_in(&mut self, line: &str) -> Result<Option<SegmentPair>> {
        if line.trim().is_empty() {
            if !self.lines.is_forgiven() {
                self.lines.leave_out(Skip::EmptySide);
            }
            return Ok(Some(SegmentPair::default()));
        }
        let mut is_header = false;
        if self.layout.is_none() {
            // A title with a spreadsheet's empty cells says nothing of the layout.
            if let [_, rest @ ..] = &Vec::from_iter(line.split('\t'))[..]
                && !rest.is_empty()
                && rest.iter().all(|cell| cell.is_empty())
                && bars(line).is_empty()
            {
                self.lines.leave_out(Skip::EmptySide);
                return Ok(Some(SegmentPair::plain([line.trim_end_matches('\t').into(), String::new()])));
            }
            (self.layout, is_header) = self.layout_of(line).map_err(|error| self.lines.locate(error))?;
        }
        if is_header {
            self.lines.leave_out(Skip::Header);
            return Ok(Some(SegmentPair { is_header: true, ..SegmentPair::default() }));
        }
        match self.split(line) {
            Ok(pair) if pair.texts.iter().any(|text| text.trim().is_empty()) => {
                self.lines.leave_out(Skip::EmptySide);
                Ok(Some(pair))
            }
            Ok(pair) => Ok(Some(pair)),
            Err(error) => self.lines.forgive(error).map(Some),
        }
    }

    /// Whether something holds of this line and of the next ones, of which there must be some.
    fn holds_throughout(&mut self, line: &str, holds: impl Fn(&str) -> bool) -> Result<bool> {
        let sample = if holds(line) { self.lines.peek(SAMPLE_BYTES)? } else { return Ok(false) };
        let whole = if sample.len() < SAMPLE_BYTES { &sample } else { sample.rsplit_once('\n').unwrap_or_default().0 };
        Ok(!whole.trim().is_empty() && whole.lines().all(|line| line.trim().is_empty() || holds(line)))
    }

    /// Looks ahead only from what could be a header, since a pipe's writer may wait for each answer.
    fn judge(&mut self, cells: &[String]) -> Result<Verdict> {
        let asked = self.lines.text().file.reading.languages.clone();
        if header::judge(cells, &[], &asked) == Verdict::Data {
            return Ok(Verdict::Data);
        }
        let below = cells_of(self.lines.peek(SAMPLE_BYTES)?.lines().next().unwrap_or_default());
        Ok(header::judge(cells, &below, &asked))
    }

    /// Also whether the line is a header.
    fn layout_of(&mut self, line: &str) -> Result<(Option<Layout>, bool)> {
        let cells = cells_of(line);
        let is_quoted = |line: &str| line.contains('\t') && line.split('\t').all(|cell| unquoted(cell).is_some());
        let quotes = if self.holds_throughout(line, is_quoted)? { Quotes::All } else { Quotes::Doubled };
        let is_keyed = |line: &str| {
            let keyed_text = split_id(line).filter(|(id, _)| is_key(id)).map(|(_, text)| text);
            keyed_text.is_some_and(|text| !text.contains('\t') && !is_key(text)) && bars(line).is_empty()
        };
        if self.chosen.is_none() && self.holds_throughout(line, is_keyed)? {
            return Err(Error::input(
                "the first column has ids or numbers, not text; if it is text, give `columns` 1,2",
            ));
        }
        let columns = |count, sides| Some(Layout::Columns { count, sides, quotes });
        let verdict = self.judge(&cells)?;
        let is_header = verdict == Verdict::Header || self.chosen.as_ref().is_some_and(|chosen| chosen.are_in(&cells));
        if verdict == Verdict::Unclear && !is_header {
            self.lines.leave_out(Skip::PossibleHeader);
        }
        let named = match &self.chosen {
            Some(chosen) => Some(chosen.find(&cells, is_header)?),
            None if is_header => header::named_columns(&cells, |_| true, &self.lines.text().file.reading.languages)?,
            None => None,
        };
        if let Some([source, target]) = named {
            self.languages.get_or_init(|| [source.1, target.1]);
            return Ok((columns(cells.len(), [source.0, target.0]), is_header));
        }
        let layout = match cells.len() {
            // What `bli mine` and `bli score` write.
            count @ (3 | 5) if cells[0].contains('.') && cells[0].parse::<f32>().is_ok() => {
                Some(Layout::Columns { count, sides: [1, 2], quotes: Quotes::None })
            }
            _ if !bars(line).is_empty() => Some(Layout::Bars),
            2.. => columns(2, [0, 1]),
            _ => None,
        };
        Ok((layout, is_header && cells.len() == 2))
    }

    fn split(&self, line: &str) -> Result<SegmentPair> {
        let Some(Layout::Columns { count, sides, quotes }) = self.layout else { return self.split_at_bars(line) };
        let cells = Vec::from_iter(line.split('\t'));
        if !cells.get(count..).is_some_and(|rest| rest.iter().all(|cell| cell.is_empty())) {
            let advice = match cells.len() < count {
                true if line.contains('"') => "; `bitext_format` csv reads a spreadsheet's cells of several lines",
                true => "",
                false => "; `columns` picks two of more",
            };
            return Err(Error::input(format!("{} tab-separated columns, expected {count}{advice}", cells.len())));
        }
        let is_spreadsheets = |text: &String| quotes == Quotes::All || quotes == Quotes::Doubled && text.contains('"');
        let text = |cell: &str| unquoted(cell).filter(is_spreadsheets).unwrap_or_else(|| cell.into());
        Ok(SegmentPair::plain(sides.map(|column| text(cells[column]))))
    }

    fn split_at_bars(&self, line: &str) -> Result<SegmentPair> {
        let bar = match bars(line)[..] {
            [] if self.layout.is_none() => {
                return Err(Error::input(
                    "no \" ||| \" or tab between source and target; `bitext_format` names other formats",
                ));
            }
            [] => return Err(Error::input("no \" ||| \" between source and target")),
            [bar] => bar,
            [bar, ..] if self.takes_further_bars => bar,
            _ => return Err(Error::input("more than one \" ||| \"; give the two sides as two files")),
        };
        let (source, target) = (&line[..bar.start as usize], &line[bar.end as usize..]);
        let is_numbered = |(number, rest): &(&str, &str)| number.parse::<u64>().is_ok() && !rest.trim().is_empty();
        let (id, source) = source
            .split_once('\t')
            .filter(|split| !self.takes_further_bars && is_numbered(split))
            .unwrap_or(("", source));
        Ok(SegmentPair {
            id: id.into(),
            ..SegmentPair::plain([source, target].map(|side| side.trim_matches([' ', '\t']).into()))
        })
    }
}

pub fn of_two_files(mut sides: [CorpusLines; 2]) -> SegmentPairs {
    let mut offset = None;
    Box::new(std::iter::from_fn(move || next_of_both(&mut sides, &mut offset).transpose()))
}

/// `offset` is how far the target's numbers are ahead of the source's, where both files have numbered lines.
fn next_of_both(sides: &mut [CorpusLines; 2], offset: &mut Option<i64>) -> Result<Option<SegmentPair>> {
    let (longer, [_, mut text]) = match (sides[0].next().transpose()?, sides[1].next().transpose()?) {
        (Some([id, source]), Some([target_id, target])) => {
            if let (Ok(number), Ok(target_number)) = (id.parse::<u32>(), target_id.parse::<u32>())
                && let ahead = i64::from(target_number) - i64::from(number)
                && *offset.get_or_insert(ahead) != ahead
            {
                let fault = format!("its number is {target_id}, but that in {} is {id}", sides[0].name());
                return sides[1].forgive(Error::input(fault)).map(Some);
            }
            let is_empty = |side: usize| [&source, &target][side].trim().is_empty() && !sides[side].is_forgiven();
            (0..2).find(|&side| is_empty(side)).into_iter().for_each(|side| sides[side].leave_out(Skip::EmptySide));
            return Ok(Some(SegmentPair { id, ..SegmentPair::plain([source, target]) }));
        }
        (None, None) => return Ok(None),
        (Some(line), None) => (0, line),
        (None, Some(line)) => (1, line),
    };
    while text.trim().is_empty() {
        sides[longer].leave_out(Skip::BlankEnd);
        let Some([_, next]) = sides[longer].next().transpose()? else { return Ok(None) };
        text = next;
    }
    Err(unequal_lengths(sides[1 - longer].name(), sides[1 - longer].number(), sides[longer].name()))
}
