//! What the front ends know of a request.

use super::call::Call;
use super::files::Files;
use super::options::{DECLARATIONS, Declaration, Step};
use crate::error::Result;

/// A file that a request reads.
pub struct Input {
    pub name: &'static str,
    pub help: &'static str,
    pub is_optional: bool,
    /// The last input may be given any number of times.
    pub is_repeated: bool,
}

impl Input {
    pub(super) const fn new(name: &'static str, help: &'static str) -> Self {
        Self { name, help, is_optional: false, is_repeated: false }
    }
}

pub(super) const TEXT: Input = Input::new("TEXT", "Raw text, a sentence to a line");

pub(super) const CORPORA: &[Input] = &[
    Input::new("SOURCE", "Raw text in the source language, a sentence to a line"),
    Input::new("TARGET", "Raw text in the target language, a sentence to a line"),
];

pub(super) const BITEXT: &[Input] = &[
    Input::new(
        "BITEXT",
        "Lines of source ||| target or of two tab-separated columns, TMX, XLIFF, PO or CSV; or the source side, if \
         TARGET is given",
    ),
    Input { is_optional: true, ..Input::new("TARGET", "The target side, line for line") },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MainOutput {
    File,
    /// A file, or a lexicon in memory.
    Lexicon,
    Folder,
    /// It writes `source_output` and `target_output`.
    None,
}

/// How one command spells an option, where that is not by its flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// By this flag, and still by its own.
    Flag(&'static str),
    /// As an argument after the inputs.
    Argument,
    /// As the first value of a flag that takes two. The second is for the option that it needs.
    FirstOf(&'static str),
    SecondOf(&'static str),
}

pub struct Spec {
    /// The words after `bli`.
    pub command: &'static str,
    pub inputs: &'static [Input],
    pub output: MainOutput,
    /// Beside the common ones.
    pub(super) steps: &'static [&'static [Step]],
    pub(super) spellings: &'static [(&'static str, Spelling)],
    pub(super) run: fn(&Call, &Files) -> Result<()>,
}

impl Spec {
    pub fn takes(&self, option: &Declaration) -> bool {
        self.steps.iter().chain([&Step::COMMON]).any(|steps| steps.contains(&option.step))
    }

    pub fn options(&self) -> impl Iterator<Item = &'static Declaration> {
        DECLARATIONS.iter().filter(|option| self.takes(option))
    }

    pub fn spelling(&self, option: &Declaration) -> Option<Spelling> {
        self.spellings.iter().find(|(name, _)| *name == option.name).map(|&(_, spelling)| spelling)
    }

    /// What this command's user calls an option.
    pub fn name_on_command_line(&self, option: &Declaration) -> Option<String> {
        match self.spelling(option) {
            Some(Spelling::Flag(flag) | Spelling::FirstOf(flag) | Spelling::SecondOf(flag)) => {
                Some(format!("--{flag}"))
            }
            Some(Spelling::Argument) => Some(option.name.to_uppercase()),
            None => option.flag_name().map(|flag| format!("--{flag}")),
        }
    }
}
