//! Monolingual text: a sentence or paragraph to a line, optionally after an id and a tab, as in BUCC.

use std::collections::VecDeque;

use super::lines::{Lines, TextFile};
use super::skipped::Skip;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::text::{Sentences, Texts};

/// The lines that must all have an id for the file to count as having ids, or all have columns for it to be a table.
const SAMPLE_LINES: usize = 32;

pub(super) fn split_id(line: &str) -> Option<(&str, &str)> {
    line.split_once('\t').filter(|(id, _)| id.contains(|letter: char| letter.is_ascii_digit()) && !id.contains(' '))
}

fn has_columns(line: &str, extension: &str) -> bool {
    line.contains(" ||| ")
        || extension == "tsv" && split_id(line).map_or(line, |(_, text)| text).trim().contains('\t')
        // In a sentence, a space follows.
        || extension == "csv" && line.trim().split([',', ';']).skip(1).any(|rest| rest.starts_with(|next: char| next == '"' || next.is_alphabetic()))
}

/// Each line's id, which may be empty, and its text.
pub struct CorpusLines {
    lines: Lines,
    /// Each with whether it was passed over as malformed.
    sample: VecDeque<(String, bool)>,
    has_ids: bool,
    is_forgiven: bool,
}

impl CorpusLines {
    fn open(file: &TextFile) -> Result<Self> {
        let (mut lines, mut sample, extension) = (file.lines()?, VecDeque::new(), file.extension());
        let (mut has_ids, mut is_table, mut with_text) = (true, true, 0);
        while (has_ids || is_table)
            && sample.len() < SAMPLE_LINES
            && let Some(line) = lines.next().transpose()?
        {
            if !line.trim().is_empty() {
                has_ids &= split_id(&line).is_some();
                is_table &= has_columns(&line, &extension);
                with_text += 1;
            }
            sample.push_back((line, lines.is_forgiven()));
        }
        if is_table && with_text > 1 {
            let fault = "its lines have several columns, where one language's text is expected; a file of pairs is a bitext by itself";
            return Err(Error::input(fault).at(file.name()));
        }
        Ok(Self { lines, sample, has_ids: has_ids && with_text > 0, is_forgiven: false })
    }

    /// Lines from the middle of the same file, which has told whether they have ids.
    pub(super) fn later_part(&self, lines: Lines) -> Self {
        Self { lines, sample: VecDeque::new(), has_ids: self.has_ids, is_forgiven: false }
    }

    pub(super) fn name(&self) -> &str {
        self.lines.name()
    }

    /// The number of lines given so far.
    pub(super) fn number(&self) -> usize {
        self.lines.number() - self.sample.len()
    }

    /// Whether the line last given was passed over as malformed.
    pub(super) fn is_forgiven(&self) -> bool {
        self.is_forgiven
    }

    pub(super) fn forgive<T: Default>(&self, error: Error) -> Result<T> {
        self.lines.text().forgive_at(self.number(), error)
    }

    pub(super) fn leave_out(&self, skip: Skip) {
        self.lines.text().skip_at(self.number(), skip);
    }
}

impl Iterator for CorpusLines {
    type Item = Result<[String; 2]>;

    fn next(&mut self) -> Option<Self::Item> {
        let line;
        (line, self.is_forgiven) = match self.sample.pop_front() {
            Some((line, is_forgiven)) => (Ok(line), is_forgiven),
            None => (self.lines.next()?, self.lines.is_forgiven()),
        };
        Some(line.map(|line| match split_id(&line).filter(|_| self.has_ids) {
            Some((id, text)) => [id.into(), text.into()],
            None => [String::new(), line],
        }))
    }
}

pub struct Corpus {
    pub sentences: Sentences,
    /// Empty for a line without one.
    pub ids: Sentences,
}

impl Corpus {
    /// The number counts from one.
    pub fn id_or_number(&self, line: usize) -> String {
        match self.ids.get(line) {
            "" => (line + 1).to_string(),
            id => id.into(),
        }
    }
}

impl TextFile {
    pub fn corpus_lines(&self) -> Result<CorpusLines> {
        CorpusLines::open(self)
    }

    /// Checks and counts the lines ahead of long work. A pipe cannot be read twice, and has no count.
    pub fn check_corpus(&self, job: &Job) -> Result<Option<usize>> {
        let count = || job.reading(self.uncounted().corpus_lines()?).try_fold(0, |count, line| line.map(|_| count + 1));
        self.is_rereadable().then(count).transpose()
    }

    /// All lines, of which at least one must have text.
    pub fn read_corpus(&self, job: &Job) -> Result<Corpus> {
        let mut corpus = Corpus { sentences: Sentences::new(job.memory()), ids: Sentences::new(job.memory()) };
        for line in job.reading(self.corpus_lines()?) {
            let [id, text] = line?;
            corpus.ids.push(&id).and(corpus.sentences.push(&text))?;
        }
        if corpus.sentences.iter().all(|line| line.trim().is_empty()) {
            return Err(Error::input("the file has only blank lines").at(self.name()));
        }
        Ok(corpus)
    }
}
