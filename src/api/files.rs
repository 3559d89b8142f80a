//! The inputs and outputs of a request on files.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::call::{Call, Caller};
use super::options::{Step, Value};
use crate::error::{Error, Result};
use crate::formats::apart::check_apart;
use crate::formats::bitext::Bitext;
use crate::formats::corpus::Corpus;
use crate::formats::known::check_output_name;
use crate::formats::lines::TextFile;
use crate::formats::output::OutputFile;
use crate::induce::Induced;
use crate::job::NoteKind;
use crate::text::language::valid_tag;

/// Where a request's main result goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Path(PathBuf),
    /// For the command, standard output. Otherwise the result must have another way out.
    Unnamed,
    /// A lexicon is returned.
    Memory,
}

pub struct Files<'c, 'a> {
    call: &'c Call<'a>,
    inputs: &'c [PathBuf],
    pub output: &'c Output,
    /// The result, for [`Output::Memory`].
    pub lexicon: Cell<Option<Induced>>,
}

impl<'c, 'a> Files<'c, 'a> {
    pub fn new(call: &'c Call<'a>, inputs: &'c [PathBuf], output: &'c Output) -> Result<Self> {
        let files = Self { call, inputs, output, lexicon: Cell::default() };
        let named = files.paths_in_options(false);
        if inputs.iter().chain(&named).filter(|path| call.text_file(path).is_standard_input()).count() > 1 {
            return Err(Error::argument("only one input can be standard input"));
        }
        let main = files.output_path().or(files.prints().then_some(Path::new("-")));
        let outputs = Vec::from_iter(files.paths_in_options(true).into_iter().chain(main.map(Path::to_owned)));
        files.check_apart(&outputs).map(|()| files)
    }

    fn paths_in_options(&self, are_outputs: bool) -> Vec<PathBuf> {
        let path = |(option, value): (&super::options::Declaration, Value)| match value {
            Value::Path(path) if option.is_output == are_outputs => Some(path),
            _ => None,
        };
        self.call.options.given().filter_map(path).collect()
    }

    /// Refuses outputs that are also inputs, or the same as each other.
    pub fn check_apart(&self, outputs: &[PathBuf]) -> Result<()> {
        let mut inputs = [self.inputs, &self.paths_in_options(false)].concat();
        // A path may be a model's folder. Its other files have extensions that no result has.
        let weights = ["model.safetensors", "libbli.safetensors", "adapter_model.safetensors"];
        inputs.extend(inputs.clone().iter().flat_map(|path| weights.map(|name| path.join(name))));
        let resolved = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|path| self.call.resolved(path)));
        check_apart(&resolved(&inputs), &resolved(outputs))
    }

    pub fn input_paths(&self) -> &[PathBuf] {
        self.inputs
    }

    pub fn input_names(&self) -> Vec<String> {
        (0..self.inputs.len()).map(|index| self.input(index).base_name()).collect()
    }

    pub fn input_path(&self, index: usize) -> &Path {
        &self.inputs[index]
    }

    pub fn input(&self, index: usize) -> TextFile {
        self.call.text_file(&self.inputs[index])
    }

    pub fn read_corpora(&self) -> Result<[Corpus; 2]> {
        Ok([self.input(0).read_corpus(&self.call.job)?, self.input(1).read_corpus(&self.call.job)?])
    }

    /// One file of pairs, or two that are aligned line by line.
    pub fn bitext(&self) -> Result<Bitext> {
        if self.inputs.len() > 1 {
            self.call.refuse_steps(&[Step::Columns], "each side has a file of its own")?;
            return Ok(Bitext::new(self.input(0), Some(self.input(1)), None));
        }
        self.call.options.bitext_in(self.input(0))
    }

    pub fn output_path(&self) -> Option<&'c Path> {
        if let Output::Path(path) = self.output { Some(path) } else { None }
    }

    /// Whether the main result goes to standard output unasked.
    fn prints(&self) -> bool {
        let is_command = matches!(self.call.caller, Caller::Command(_));
        is_command && *self.output == Output::Unnamed && self.call.options.source_output.is_none()
    }

    /// Comes before the work, so that a path that cannot be written is refused at once. So is a name that promises
    /// another format than `extensions` do.
    pub fn open(&self, path: &Path, extensions: &[&str]) -> Result<OutputFile> {
        match self.call.caller {
            Caller::Command(stream) if path == Path::new("-") => Ok(OutputFile::standard_output(stream())),
            _ => check_output_name(path, extensions).and_then(|()| OutputFile::create(path)),
        }
    }

    pub fn open_if_named(&self, path: Option<impl AsRef<Path>>, extensions: &[&str]) -> Result<Option<OutputFile>> {
        path.map(|path| self.open(path.as_ref(), extensions)).transpose()
    }

    pub fn open_output_if_any(&self, extensions: &[&str]) -> Result<Option<OutputFile>> {
        self.open_if_named(self.output_path().or(self.prints().then_some(Path::new("-"))), extensions)
    }

    pub fn open_output(&self, extensions: &[&str]) -> Result<OutputFile> {
        self.open_output_if_any(extensions)?.ok_or_else(|| Error::argument("this request needs an output file"))
    }

    /// For the formats that must name both languages.
    pub fn note_unknown_languages(&self, languages: &[Option<String>; 2]) {
        if languages.iter().any(|language| language.as_deref().and_then(valid_tag).is_none()) {
            let text = "the output marks a language as undetermined; `source_language` and `target_language` name them, such as de";
            self.call.job.note([NoteKind::Advice.note(text)]);
        }
    }
}
