use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

use bli::formats::npy;
use bli::model::note_on_cut_lines;
use bli::storage::scratch_folder;
use bli::text::counted;
use bli::{Error, Result};

use crate::console::Console;
use crate::flags::ModelFlags;
use crate::input::ReadingFlags;
use crate::output::OutputFlag;

/// One unit-length f32 vector per line, as a NumPy .npy file
#[derive(clap::Args)]
pub struct Args {
    /// Raw text, a sentence to a line
    text: PathBuf,
    #[command(flatten)]
    input: ReadingFlags,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    model: ModelFlags,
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

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let ([file], mut output, job) = (self.input.files([&self.text])?, self.output.open(&["npy"])?, console.job());
        if output.is_terminal() {
            return Err(Error::argument("vectors are binary; name a file with -o FILE.npy"));
        }
        let count = file.check_corpus()?;
        let texts = file.corpus_lines()?.map(|line| line.map(|[_, text]| text));
        // The header needs the number of lines.
        let (total, lines): (usize, Lines) = match count {
            Some(count) => (count, Box::new(texts)),
            None => spooled(texts)?,
        };
        let model = self.model.open(&file.reading.languages, &job)?;
        let (failure, mut cut) = (output.failure(), 0);
        let mut writer = npy::writer(&mut output, total, model.dimension()).map_err(&failure)?;
        model.embed(lines, total, &job, |embedded| {
            cut += embedded.cut.iter().filter(|&&cut| cut).count();
            writer.extend(embedded.vectors).map_err(&failure)
        })?;
        writer.finish().map_err(&failure)?;
        output.finish()?;
        console.note_all(note_on_cut_lines(cut));
        console.summarise(format_args!("{} embedded", counted(total, "line")), model.device().name());
        Ok(())
    }
}
