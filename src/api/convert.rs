//! Lexicons merged, or in another format.

use super::call::Call;
use super::files::Files;
use super::lexicon_outputs::LexiconOutputs;
use super::options::Step;
use super::spec::{Input, MainOutput, Spec};
use crate::error::{Error, Result};
use crate::formats::lexicon;
use crate::induce::Induced;
use crate::text::counted;

pub(super) const SPEC: Spec = Spec {
    command: "convert",
    inputs: &[Input {
        is_repeated: true,
        ..Input::new("LEXICON", "A lexicon or termbase, in any format that libbli writes")
    }],
    output: MainOutput::Lexicon,
    steps: &[&[Step::LexiconFile]],
    spellings: &[],
    run,
};

fn run(call: &Call, files: &Files) -> Result<()> {
    let (outputs, mut merged) = (LexiconOutputs::open(call, files)?, lexicon::read(&files.input(0))?);
    if outputs.has_table() {
        return Err(Error::argument("a lexical table is made from links, by bli lexicon"));
    }
    for file in (1..files.input_paths().len()).map(|index| files.input(index)) {
        call.job.advance(0)?;
        merged.merge(lexicon::read(&file)?).map_err(|error| error.at(file.name()))?;
    }
    call.job.count("entries", merged.entries.len());
    call.job.summarise(format!("{} written", counted(merged.entries.len(), "entry")));
    outputs.write(call, files, Induced { lexicon: merged, ..Induced::default() })
}
