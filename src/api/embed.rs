//! Sentence vectors.

use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::options::{Side, Step};
use super::spec::{MainOutput, Spec, TEXT};
use crate::error::{Error, Result};
use crate::formats::npy;
use crate::model::{Embedded, Model, note_on_cut_lines};
use crate::storage::scratch_folder;
use crate::text::counted;

pub(super) const SPEC: Spec = Spec {
    command: "embed",
    inputs: &[TEXT],
    output: MainOutput::File,
    steps: &[&[Step::Side, Step::Memory, Step::Model, Step::Pooling, Step::Cache, Step::Device]],
    spellings: &[],
    run,
};

/// Hands the vectors of `total` sentences to `consume`, in order.
pub fn sentences<T: AsRef<str> + Send>(
    call: &Call,
    model: &Model,
    side: Side,
    sentences: impl Iterator<Item = Result<T>>,
    total: usize,
    mut consume: impl FnMut(Embedded) -> Result<()>,
) -> Result<()> {
    call.note_assumed_pooling(model.into());
    let mut cut_lines = 0;
    model.embed(sentences, side as usize, total, &call.job, |embedded| {
        cut_lines += embedded.cut.iter().filter(|&&cut| cut).count();
        consume(embedded)
    })?;
    call.job.count("lines", total);
    call.job.count("cut_lines", cut_lines);
    call.job.note(note_on_cut_lines(cut_lines));
    call.job.summarise(format!("{} embedded", counted(total, "line")));
    Ok(())
}

type Lines = Box<dyn Iterator<Item = Result<String>>>;

/// What is held of a pipe before the rest goes to a scratch file.
const HELD_BYTES: usize = 16 << 20;

/// Counts the lines of a pipe, and gives them again.
fn spooled(lines: impl Iterator<Item = Result<String>>) -> Result<(usize, Lines)> {
    let folder = scratch_folder();
    let is_usable = tempfile::tempfile_in(&folder).is_ok();
    let spool = tempfile::spooled_tempfile_in(if is_usable { HELD_BYTES } else { usize::MAX }, &folder);
    let failure = move |cause| Error::io(format_args!("cannot use a scratch file in {}", folder.display()), &cause);
    let (mut spool, mut count) = (BufWriter::new(spool), 0);
    for line in lines {
        writeln!(spool, "{}", line?).map_err(&failure)?;
        count += 1;
    }
    let mut spool = spool.into_inner().map_err(|cause| failure(cause.into_error()))?;
    spool.rewind().map_err(&failure)?;
    Ok((count, Box::new(BufReader::new(spool).lines().map(move |line| line.map_err(&failure)))))
}

fn run(call: &Call, files: &Files) -> Result<()> {
    call.refuse_beyond(Need::Model)?;
    let (file, mut output) = (files.input(0), files.open_output(&["npy"])?);
    if output.is_terminal() {
        return Err(Error::argument("vectors are binary; name a file with -o FILE.npy"));
    }
    let count = file.check_corpus(&call.job)?;
    let texts = file.corpus_lines()?.map(|line| line.map(|[_, text]| text));
    // The header needs the number of lines.
    let (total, lines): (usize, Lines) = match count {
        Some(count) => (count, Box::new(texts)),
        None => spooled(call.job.reading(texts))?,
    };
    let usual_side = if let [None, Some(_)] = call.options.languages() { Side::Target } else { Side::Source };
    let side = call.options.side.unwrap_or(usual_side);
    let context = call.context(Need::Model)?;
    let (model, failure) = (context.engine().model()?, output.failure());
    let mut writer = npy::writer(&mut output, total, model.dimension()).map_err(&failure)?;
    sentences(call, model, side, lines, total, |embedded| writer.extend(embedded.vectors).map_err(&failure))?;
    writer.finish().map_err(&failure)?;
    output.finish()
}
