//! Sentence pairs, from whichever kind of file holds them.

use std::sync::{Arc, OnceLock};

use super::known::Known;
use super::line_pairs::{self, OneFile};
use super::lines::{Lines, TextFile};
use super::segment::{SegmentPair, SegmentPairs};
pub use super::sheet::header::ChosenColumns;
use super::source::Text;
use super::units::{self, Languages};
use super::{po, sheet, tmx, xliff, xml};
use crate::choice::choice;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::text::Sentences;

choice! {
    /// The format of a file of sentence pairs.
    pub enum BitextFormat as "bitext_format" {
        /// `source ||| target`, or tab-separated columns.
        Lines = 1,
        /// A spreadsheet's export, with commas, semicolons or tabs.
        Csv = 2,
        /// gettext.
        Po = 3,
        /// TMX, or XLIFF 1.2 or 2.
        Xml = 4 or "tmx" or "xliff",
    }
}

#[derive(Clone, Debug)]
pub struct Bitext {
    first: TextFile,
    /// The target side, if it has a file of its own.
    second: Option<TextFile>,
    format: Option<BitextFormat>,
    columns: Option<ChosenColumns>,
    takes_further_bars: bool,
    found_languages: Languages,
}

pub type Pairs = Box<dyn Iterator<Item = Result<[String; 2]>>>;

impl Bitext {
    /// Without a format, a single file's extension or first bytes tell it.
    pub fn new(first: TextFile, second: Option<TextFile>, format: Option<BitextFormat>) -> Self {
        Self {
            first,
            second,
            format,
            columns: None,
            takes_further_bars: false,
            found_languages: Arc::new(OnceLock::new()),
        }
    }

    pub fn with_columns(self, columns: Option<ChosenColumns>) -> Self {
        Self { columns, ..self }
    }

    /// A second `|||` in a line is a word of the target, and no fault.
    pub fn as_fast_align_reads(self) -> Self {
        Self { takes_further_bars: true, ..self }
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
    pub fn segments(&self) -> Result<SegmentPairs> {
        if let Some(second) = &self.second {
            return Ok(line_pairs::of_two_files([self.first.corpus_lines()?, second.corpus_lines()?]));
        }
        let (mut text, found) = (self.first.open()?, self.found_languages.clone());
        let format = self.format.map_or_else(|| format_of(&mut text), Ok)?;
        if self.columns.is_some() && matches!(format, BitextFormat::Po | BitextFormat::Xml) {
            return Err(Error::argument("only CSV and tab-separated files have columns").at(self.name()));
        }
        Ok(match format {
            BitextFormat::Lines => {
                let lines = Lines::of(text, Some("sentence pairs")).not_empty()?;
                OneFile::pairs(lines, self.columns.clone(), found, self.takes_further_bars)
            }
            BitextFormat::Csv => sheet::pairs(text, self.columns.as_ref(), &found)?,
            BitextFormat::Po => units::pairs(po::Reader::new(text)?, &self.first, found),
            BitextFormat::Xml => match xml::Reader::at_root(text)? {
                (reader, root) if root.name == "tmx" => units::pairs(tmx::Reader::new(reader), &self.first, found),
                (reader, root) if root.name == "xliff" => {
                    units::pairs(xliff::Reader::new(reader, &root), &self.first, found)
                }
                (_, root) => {
                    let name = if ["martif", "tbx"].contains(&&*root.name) {
                        "TBX".into()
                    } else {
                        format!("<{}>", root.name)
                    };
                    return Err(Error::input(format!("{name} is neither TMX nor XLIFF")).at(self.name()));
                }
            },
        })
    }

    /// Untranslated and copied units give pairs too, and lines are kept as they are written.
    pub fn keeping_all(mut self) -> Self {
        self.first.reading.keeps_all = true;
        self
    }

    /// That of a single file that can be read again.
    pub fn format(&self) -> Result<Option<BitextFormat>> {
        match (self.second.is_none(), self.format) {
            (true, None) if self.first.is_rereadable() => format_of(&mut self.first.uncounted().open()?).map(Some),
            (is_single, format) => Ok(format.filter(|_| is_single)),
        }
    }

    /// What models read of each pair.
    pub fn pairs(&self) -> Result<Pairs> {
        Ok(Box::new(self.segments()?.map(|pair| pair.map(|pair| pair.texts))))
    }

    pub fn read_sides(&self, job: &Job) -> Result<[Sentences; 2]> {
        self.read_sides_and(job, |_| Ok(()))
    }

    /// The same, while `keep` takes whatever else is wanted of each pair.
    pub fn read_sides_and(
        &self,
        job: &Job,
        mut keep: impl FnMut(&SegmentPair) -> Result<()>,
    ) -> Result<[Sentences; 2]> {
        let mut sides = [job.memory(); 2].map(Sentences::new);
        for pair in job.reading(self.segments()?) {
            let pair = pair?;
            sides.iter_mut().zip(&pair.texts).try_for_each(|(side, text)| side.push(text))?;
            keep(&pair)?;
        }
        Ok(sides)
    }

    /// Checks and counts the pairs ahead of long work. A pipe cannot be read twice, and counts as zero.
    pub fn check(&self, job: &Job) -> Result<usize> {
        if ![&self.first].into_iter().chain(&self.second).all(TextFile::is_rereadable) {
            return Ok(0);
        }
        let (first, second) = (self.first.uncounted(), self.second.as_ref().map(TextFile::uncounted));
        job.reading(Self { first, second, ..self.clone() }.segments()?)
            .try_fold(0, |count, pair| pair.map(|_| count + 1))
    }
}

fn format_of(text: &mut Text) -> Result<BitextFormat> {
    let extension = text.file.extension();
    // Only what is at hand, since the program at the other end of a pipe may wait for an answer to its first line.
    let start = text.at_hand()?;
    let mut uncommented =
        start.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"#") && !line.trim_ascii().is_empty());
    Ok(match (&*extension, Known::of(&extension, uncommented.next().unwrap_or(start))) {
        ("tmx" | "xliff" | "xlf" | "sdlxliff" | "mqxliff", _) => BitextFormat::Xml,
        (_, Some(Known::Tmx | Known::Xliff | Known::Tbx | Known::Xml)) => BitextFormat::Xml,
        ("po" | "pot", _) | (_, Some(Known::Po)) => BitextFormat::Po,
        ("csv", _) => BitextFormat::Csv,
        _ => BitextFormat::Lines,
    })
}
