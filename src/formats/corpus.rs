//! Monolingual text: a sentence or paragraph to a line, optionally after an id and a tab, as in BUCC.

use super::lines::TextFile;
use crate::error::{Error, Result};
use crate::storage::Memory;
use crate::text::Sentences;

/// The lines that must all have an id for the file to count as having ids.
const SAMPLE_LINES: usize = 32;

fn split_id(line: &str) -> Option<(&str, &str)> {
    line.split_once('\t').filter(|(id, _)| id.contains(|letter: char| letter.is_ascii_digit()) && !id.contains(' '))
}

pub struct Corpus {
    pub sentences: Sentences,
    /// Empty for a line without one.
    pub ids: Sentences,
}

impl TextFile {
    /// Each line's id, which may be empty, and its text.
    pub fn corpus_lines(&self) -> Result<impl Iterator<Item = Result<[String; 2]>> + use<>> {
        let mut lines = self.lines()?;
        let sample: Vec<String> = lines.by_ref().take(SAMPLE_LINES).collect::<Result<_>>()?;
        let has_ids = sample.iter().all(|line| line.trim().is_empty() || split_id(line).is_some());
        Ok(sample.into_iter().map(Ok).chain(lines).map(move |line| {
            let line = line?;
            let split = split_id(&line).filter(|_| has_ids).map(|(id, text)| [id.into(), text.into()]);
            Ok(split.unwrap_or([String::new(), line]))
        }))
    }

    /// All lines, of which at least one must have text.
    pub fn read_corpus(&self, memory: &Memory) -> Result<Corpus> {
        let mut corpus = Corpus { sentences: Sentences::new(memory), ids: Sentences::new(memory) };
        for line in self.corpus_lines()? {
            let [id, text] = line?;
            corpus.ids.push(&id).and(corpus.sentences.push(&text))?;
        }
        if corpus.sentences.iter().all(|line| line.trim().is_empty()) {
            return Err(Error::input("the file has only blank lines").at(self.name()));
        }
        Ok(corpus)
    }
}
