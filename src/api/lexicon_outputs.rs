//! Where a lexicon goes, and what those places need of it.

use super::call::Call;
use super::files::{Files, Output};
use super::options::Step;
use crate::error::{Error, Result};
use crate::formats::lexicon::{self, LexiconFormat};
use crate::formats::output::OutputFile;
use crate::formats::trained;
use crate::induce::Induced;
use crate::job::Stage;
use crate::lexicon::{LexiconOptions, Tables};

/// Those that every lexicon from links has.
pub const STEPS: &[Step] = &[
    Step::Preset,
    Step::Random,
    Step::LexiconFile,
    Step::Tables,
    Step::Examples,
    Step::Cut,
    Step::Counting,
    Step::Seed,
    Step::Alignment,
    Step::Memory,
    Step::WorkFolder,
    Step::Model,
    Step::Adapter,
    Step::Cache,
    Step::Device,
];

/// Of each entry, where they are shown.
const EXAMPLES: usize = 3;

pub struct LexiconOutputs {
    /// The main one comes first.
    lexicons: Vec<(OutputFile, LexiconFormat)>,
    filter: Option<OutputFile>,
    is_returned: bool,
}

impl LexiconOutputs {
    pub fn open(call: &Call, files: &Files) -> Result<Self> {
        let options = call.options;
        let is_returned = *files.output == Output::Memory;
        let mut lexicons = Vec::new();
        if is_returned {
            call.refuse_named(&["lexicon_format"], "the lexicon is not written")?;
        } else {
            let format = match (options.lexicon_format, files.output_path()) {
                (None, Some(path)) => LexiconFormat::for_output(path)?,
                (format, _) => format.unwrap_or_default(),
            };
            lexicons.push((files.open_output(format.extensions())?, format));
        }
        let others =
            [(&options.reverse_table, LexiconFormat::MarianReverse), (&options.report_page, LexiconFormat::Html)];
        for (path, format) in others {
            lexicons.extend(files.open_if_named(path.as_ref(), format.extensions())?.map(|file| (file, format)));
        }
        if options.seed_lexicon.is_none() && options.seed_lexicon_file.is_none() {
            call.refuse_named(&["save_filter"], "a filter is trained only on `seed_lexicon_file`")?;
        }
        let filter = files.open_if_named(options.save_filter.as_ref(), trained::EXTENSIONS)?;
        Ok(Self { lexicons, filter, is_returned })
    }

    fn has(&self, is_meant: impl Fn(LexiconFormat) -> bool) -> bool {
        self.lexicons.iter().any(|&(_, format)| is_meant(format))
    }

    pub fn has_table(&self) -> bool {
        self.has(LexiconFormat::is_table)
    }

    /// The number that an entry should have.
    pub fn examples(&self, call: &Call) -> Result<usize> {
        if self.is_returned || self.has(LexiconFormat::shows_examples) {
            return Ok(call.options.examples.unwrap_or(EXAMPLES));
        }
        call.refuse_steps(&[Step::Examples], "only JSON Lines, TBX and HTML show examples").map(|()| 0)
    }

    /// Asks for the examples and tables that the outputs show, and for no entries if none does.
    pub fn adjust(&self, call: &Call, options: &mut LexiconOptions) -> Result<()> {
        options.examples = self.examples(call)?;
        if !self.is_returned {
            call.refuse_named(&["keep_tables"], "the output's format decides that")?;
        }
        if !self.is_returned && self.filter.is_none() && !self.has(|format| !format.is_table()) {
            let steps = [Step::Cut, Step::Counting, Step::Seed, Step::Vocabulary];
            call.refuse_steps(&steps, "a lexical table has every link, and is neither ranked nor cut")?;
            options.tables = Tables::Only;
        } else if self.has_table() {
            options.tables = Tables::BesideEntries;
        }
        Ok(())
    }

    pub fn write(self, call: &Call, files: &Files, mut induced: Induced) -> Result<()> {
        call.job.begin(Stage::Write, 0)?;
        if induced.lexicon.files.is_empty() {
            induced.lexicon.files = files.input_names();
        }
        if let Some(file) = self.filter {
            let missing = || Error::input("no words were linked, so no filter was trained");
            let filter = induced.filter.as_ref().ok_or_else(missing);
            call.lost.go_on_after(filter.and_then(|filter| trained::save(file, &filter.store())));
        }
        let languages = &induced.lexicon.languages;
        // Standard output comes last, since a pager may hold it up.
        for (file, format) in self.lexicons.into_iter().rev() {
            call.lost.go_on_after(file.finish_with(|out| lexicon::write(out, &induced.lexicon, format, languages)));
            if format == LexiconFormat::Tbx {
                files.note_unknown_languages(languages);
            }
        }
        files.lexicon.set(self.is_returned.then_some(induced));
        Ok(())
    }
}

/// Puts a lexicon's counts and notes in the report.
pub fn record(call: &Call, induced: &Induced) {
    call.job.count("pairs", induced.pairs);
    call.job.count("entries", induced.lexicon.entries.len());
    call.job.count("skipped_pairs", induced.skipped_pairs + induced.cut_translations);
    call.job.note(induced.notes());
}
