//! Translation by an encoder-decoder model.

use std::io::Write;

use super::call::Call;
use super::files::Files;
use super::options::Step;
use super::spec::{MainOutput, Spec, Spelling, TEXT};
use crate::error::{Error, Result};
use crate::formats::lines::as_column;
use crate::formats::output;
use crate::job::NoteKind;
use crate::model::Translation;
use crate::text::counted;

pub(super) const SPEC: Spec = Spec {
    command: "translate",
    inputs: &[TEXT],
    output: MainOutput::File,
    steps: &[&[Step::Random, Step::Translation, Step::WorkFolder, Step::Cache, Step::Device]],
    spellings: &[("translator_model", Spelling::Flag("model"))],
    run,
};

/// Hands each line's translation to `consume`, in order. `total` is their number, or zero.
pub fn lines<T: AsRef<str> + Send>(
    call: &Call,
    lines: impl Iterator<Item = Result<T>>,
    total: usize,
    mut consume: impl FnMut(Translation) -> Result<()>,
) -> Result<()> {
    let options = call.recipe()?.generate;
    let [Some(source), Some(target)] = &options.languages else {
        return Err(Error::argument("name the languages with `source_language` and `target_language`"));
    };
    let translator = call.translator()?;
    let direction = translator.direction([source, target], options.prefix.as_deref())?;
    call.job.note(translator.note_on_assumed_prefix(options.prefix.as_deref()));
    let (mut done, mut cut) = (0, 0);
    translator.translate(lines, total, (&direction, &options.search), &call.job, |translation| {
        done += 1;
        cut += usize::from(translation.is_cut);
        consume(translation)
    })?;
    call.job.count("lines", done);
    call.job.count("cut_lines", cut);
    let note = format!("{} reached the limit that `max_length` sets", counted(cut, "translation"));
    call.job.note((cut > 0).then(|| NoteKind::Cut.note(note)));
    call.job.summarise(format!("{} translated", counted(done, "line")));
    Ok(())
}

fn run(call: &Call, files: &Files) -> Result<()> {
    if call.options.translator.is_some() {
        call.refuse_steps(&[Step::Cache, Step::Device, Step::Threads], "the translator is open already")?;
    }
    let (file, mut output) = (files.input(0), files.open_output(output::TEXT)?);
    let total = file.check_corpus(&call.job)?.unwrap_or(0);
    let (texts, failure) = (file.corpus_lines()?.map(|line| line.map(|[_, text]| text)), output.failure());
    lines(call, texts, total, |translation| writeln!(output, "{}", as_column(&translation.text)).map_err(&failure))?;
    output.finish()
}
