//! Sentence pairs, from whichever kind of file holds them.

use std::sync::{Arc, OnceLock};

use super::lines::{Lines, TextFile, unequal_lengths};
use super::units::{self, Languages};
use super::{po, sheet, tmx, xliff, xml};
use crate::error::{Error, Result};
use crate::storage::Memory;
use crate::text::{Sentences, split_at_spaces};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum BitextFormat {
    /// `source ||| target`, or tab-separated columns.
    Lines,
    /// A spreadsheet's export, with commas, semicolons or tabs.
    Csv,
    /// gettext.
    Po,
    /// TMX, or XLIFF 1.2 or 2.
    #[cfg_attr(feature = "cli", value(aliases = ["tmx", "xliff"]))]
    Xml,
}

#[derive(Clone, Debug)]
pub struct Bitext {
    first: TextFile,
    /// The target side, if it has a file of its own.
    second: Option<TextFile>,
    format: Option<BitextFormat>,
    found_languages: Languages,
}

pub type Pairs = Box<dyn Iterator<Item = Result<[String; 2]>>>;

impl Bitext {
    /// Without a format, a single file's extension or first bytes tell it.
    pub fn new(first: TextFile, second: Option<TextFile>, format: Option<BitextFormat>) -> Self {
        Self { first, second, format, found_languages: Arc::new(OnceLock::new()) }
    }

    pub fn name(&self) -> String {
        let names: Vec<String> = [&self.first].into_iter().chain(&self.second).map(TextFile::name).collect();
        names.join(" and ")
    }

    /// Those that were asked for, or else those that the file has named so far.
    pub fn languages(&self) -> [Option<String>; 2] {
        let found = |side: usize| self.found_languages.get().and_then(|found| found[side].clone());
        [0, 1].map(|side| self.first.reading.languages[side].clone().or_else(|| found(side)))
    }

    /// Every line or row gives a pair, if only an empty one. The other formats leave out units that are not translated.
    pub fn pairs(&self) -> Result<Pairs> {
        if let Some(second) = &self.second {
            let (mut sources, mut targets) = (self.first.lines()?, second.lines()?);
            return Ok(Box::new(std::iter::from_fn(move || next_of_both(&mut sources, &mut targets).transpose())));
        }
        let (mut text, found) = (self.first.open()?, self.found_languages.clone());
        let format = self.format.unwrap_or(match (&*self.first.extension(), &*text.peek(5)?) {
            ("tmx" | "xliff" | "xlf" | "sdlxliff" | "mqxliff", _) | (_, "<?xml" | "<tmx " | "<xlif") => {
                BitextFormat::Xml
            }
            ("po" | "pot", _) | (_, "msgid") => BitextFormat::Po,
            ("csv", _) => BitextFormat::Csv,
            _ => BitextFormat::Lines,
        });
        Ok(match format {
            BitextFormat::Lines => {
                let (mut lines, mut layout) = (Lines::of(text).not_empty()?, None);
                Box::new(std::iter::from_fn(move || {
                    Some(lines.next()?.and_then(|line| split(&line, &mut layout).or_else(|error| lines.forgive(error))))
                }))
            }
            BitextFormat::Csv => sheet::pairs(text, &found)?,
            BitextFormat::Po => units::pairs(po::Reader::new(text), &self.first, found),
            BitextFormat::Xml => match xml::Reader::at_root(text)? {
                (reader, root) if root.name == "tmx" => units::pairs(tmx::Reader::new(reader), &self.first, found),
                (reader, root) if root.name == "xliff" => {
                    units::pairs(xliff::Reader::new(reader, &root), &self.first, found)
                }
                (_, root) => {
                    return Err(Error::input(format!("<{}> is neither TMX nor XLIFF", root.name)).at(self.name()));
                }
            },
        })
    }

    pub fn read_sides(&self, memory: &Memory) -> Result<[Sentences; 2]> {
        let mut sides = [memory; 2].map(Sentences::new);
        for pair in self.pairs()? {
            sides.iter_mut().zip(pair?).try_for_each(|(side, text)| side.push(&text))?;
        }
        Ok(sides)
    }

    /// Checks and counts the pairs ahead of long work. A pipe cannot be read twice, and counts as zero.
    pub fn check(&self) -> Result<usize> {
        let rereadable = [&self.first].into_iter().chain(&self.second).all(TextFile::is_rereadable);
        if rereadable { self.pairs()?.try_fold(0, |count, pair| pair.map(|_| count + 1)) } else { Ok(0) }
    }
}

fn next_of_both(sources: &mut Lines, targets: &mut Lines) -> Result<Option<[String; 2]>> {
    match (sources.next().transpose()?, targets.next().transpose()?) {
        (Some(source), Some(target)) => Ok(Some([source, target])),
        (None, None) => Ok(None),
        (None, _) => Err(unequal_lengths(sources.name(), sources.number(), targets.name())),
        (_, None) => Err(unequal_lengths(targets.name(), targets.number(), sources.name())),
    }
}

/// The first line with text decides for the whole file, so that a stray tab or `|||` cannot shift a column unnoticed.
#[derive(Clone, Copy)]
enum Layout {
    Bars,
    Columns { count: usize, source: usize },
}

fn split(line: &str, layout: &mut Option<Layout>) -> Result<[String; 2]> {
    if line.trim().is_empty() {
        return Ok(Default::default());
    }
    let bars: Vec<_> = split_at_spaces(line).filter(|word| word.of(line) == "|||").collect();
    let columns: Vec<&str> = line.split('\t').collect();
    let found = match columns.len() {
        // What `bli mine` and `bli score` write.
        count @ (3 | 5) if columns[0].contains('.') && columns[0].parse::<f32>().is_ok() => {
            Some(Layout::Columns { count, source: 1 })
        }
        _ if !bars.is_empty() => Some(Layout::Bars),
        2.. => Some(Layout::Columns { count: 2, source: 0 }),
        _ => None,
    };
    *layout = layout.or(found);
    match (layout.unwrap_or(Layout::Bars), &bars[..]) {
        (Layout::Bars, [bar]) => {
            let sides = [&line[..bar.start as usize], &line[bar.end as usize..]];
            Ok(sides.map(|side| side.trim_matches([' ', '\t']).into()))
        }
        (Layout::Bars, []) if layout.is_none() => {
            Err(Error::input("no \" ||| \" or tab between source and target; --input-format names other formats"))
        }
        (Layout::Bars, []) => Err(Error::input("no \" ||| \" between source and target")),
        (Layout::Bars, _) => Err(Error::input("more than one \" ||| \"; give the two sides as two files")),
        (Layout::Columns { count, source }, _)
            if columns.get(count..).is_some_and(|rest| rest.iter().all(|column| column.is_empty())) =>
        {
            Ok([columns[source].into(), columns[source + 1].into()])
        }
        (Layout::Columns { count, .. }, _) => {
            Err(Error::input(format!("{} tab-separated columns, expected {count}", columns.len())))
        }
    }
}
