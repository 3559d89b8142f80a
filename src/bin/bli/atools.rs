use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bli::align::{Symmetrization, symmetrize};
use bli::eval::AlignmentScore;
use bli::formats::lines::{TextFile, unequal_lengths};
use bli::formats::links;
use bli::model::MAX_SUBWORDS;
use bli::text::Link;
use bli::{Error, Result};

use crate::fast_align::six_digits;
use crate::output::OutputFlag;

/// Combines or converts files of word links, with the flags and formats of the atools program
#[derive(clap::Args)]
pub struct Args {
    /// Links, a line per pair: the forward ones, or those to score
    #[arg(short = 'i', long = "input_1", value_name = "FILE")]
    first: PathBuf,
    /// The reverse links, or the reference. If both files are -, their lines alternate
    #[arg(short = 'j', long = "input_2", value_name = "FILE")]
    second: Option<PathBuf>,
    /// What to do
    #[arg(short, long, value_enum)]
    command: Operation,
    #[command(flatten)]
    output: OutputFlag,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Operation {
    /// Links found in both files
    Intersect,
    /// Links found in either file
    Union,
    /// The intersection, grown by links that touch it and have an unlinked word
    GrowDiag,
    /// grow-diag, then links with an unlinked word
    GrowDiagFinal,
    /// grow-diag, then links whose words are both unlinked
    GrowDiagFinalAnd,
    /// Precision, recall and F of -i against -j
    Fmeasure,
    /// Exchange source and target
    Invert,
    /// Draw a grid above each line
    Display,
    /// Sort the links, and drop the other ||| fields of a line
    Convert,
}

impl Operation {
    fn heuristic(self) -> Symmetrization {
        match self {
            Self::Intersect => Symmetrization::Intersect,
            Self::GrowDiag => Symmetrization::GrowDiag,
            Self::GrowDiagFinal => Symmetrization::GrowDiagFinal,
            Self::GrowDiagFinalAnd => Symmetrization::GrowDiagFinalAnd,
            // With one file, this only sorts.
            _ => Symmetrization::Union,
        }
    }
}

type LinkLines = Box<dyn Iterator<Item = Result<Vec<Link>>>>;

impl Args {
    pub fn run(self) -> Result<()> {
        let takes_one = matches!(self.command, Operation::Invert | Operation::Display | Operation::Convert);
        if takes_one == self.second.is_some() {
            let fault = if takes_one { "takes one file; drop -j" } else { "needs a second file; add -j" };
            return Err(Error::argument(format!("this command {fault}")));
        }
        let mut output = self.output.open(&[Some(&self.first), self.second.as_ref()], None)?;
        let (failure, mut score) = (output.failure(), AlignmentScore::default());
        let is_pipe = self.second.iter().chain([&self.first]).any(|path| !TextFile::new(path).is_rereadable());
        self.for_each_pair(|mut first, second| {
            match self.command {
                Operation::Fmeasure => {
                    score.add(&second, &[], &first);
                    return Ok(());
                }
                Operation::Invert => {
                    first.iter_mut().for_each(|link| std::mem::swap(&mut link.source, &mut link.target))
                }
                Operation::Display => write_grid(&mut output, &first).map_err(&failure)?,
                _ => {}
            }
            let combined = symmetrize(first, second, self.command.heuristic());
            links::write(&mut output, &combined, false).map_err(&failure)?;
            // The program at the other end may wait for each answer before it writes again.
            if is_pipe { output.flush().map_err(&failure) } else { Ok(()) }
        })?;
        if self.command == Operation::Fmeasure {
            for (name, share) in [("P", score.precision()), ("R", score.recall()), ("F", score.f1())] {
                writeln!(output, "{name}: {}", six_digits(share)).map_err(&failure)?;
            }
        }
        output.finish()
    }

    /// Without a second file, the second links are empty.
    fn for_each_pair(&self, mut visit: impl FnMut(Vec<Link>, Vec<Link>) -> Result<()>) -> Result<()> {
        let Some(second_path) = &self.second else {
            return self.open(&self.first)?.try_for_each(|links| visit(links?, Vec::new()));
        };
        let files = [&self.first, second_path].map(TextFile::new);
        let (mut first, mut second) = match files.iter().all(TextFile::is_standard_input) {
            true => (self.alternating_lines(), None),
            false => (self.open(&self.first)?, Some(self.open(second_path)?)),
        };
        for done in 0.. {
            let ended = match (first.next().transpose()?, second.as_mut().unwrap_or(&mut first).next().transpose()?) {
                (Some(forward), Some(reverse)) => {
                    visit(forward, reverse)?;
                    continue;
                }
                (None, None) => break,
                _ if second.is_none() => {
                    return Err(Error::input("standard input ends after a line for -i, without one for -j"));
                }
                (forward, _) => usize::from(forward.is_some()),
            };
            return Err(unequal_lengths(&files[ended].name(), done, &files[1 - ended].name()));
        }
        Ok(())
    }

    fn open(&self, path: &Path) -> Result<LinkLines> {
        let operation = self.command;
        Ok(Box::new(TextFile::new(path).lines_or_none()?.parse(move |line| parse(line, operation))))
    }

    /// `TextFile` looks ahead for an encoding, and would leave a dialogue that opens with empty lines unanswered.
    fn alternating_lines(&self) -> LinkLines {
        let operation = self.command;
        Box::new((1u64..).zip(io::stdin().lines()).map(move |(number, line)| {
            let links = line.map_err(Error::input).and_then(|line| parse(&line, operation));
            links.map_err(|error| error.at(format_args!("standard input:{number}")))
        }))
    }
}

/// The links are a line's last `|||` field, not counting a score.
fn parse(line: &str, operation: Operation) -> Result<Vec<Link>> {
    let scored = line.rsplit_once("|||").filter(|(_, last)| last.trim().parse::<f64>().is_ok());
    let fields = scored.map_or(line, |(fields, _)| fields);
    let links = links::parse(fields.rsplit_once("|||").map_or(fields, |(_, last)| last))?;
    if !links.possible.is_empty() {
        return Err(Error::input("atools has no possible links; score them with `bli eval align`"));
    }
    if operation == Operation::Display && links.sure.iter().any(|link| link.end(0).max(link.end(1)) >= MAX_SUBWORDS) {
        return Err(Error::limit(format!("more than {MAX_SUBWORDS} words, the most that can be displayed")));
    }
    Ok(links.sure)
}

/// A row for each source word, inside a frame of the indices' last digits.
fn write_grid(out: &mut impl Write, links: &[Link]) -> io::Result<()> {
    let [rows, columns] = [0, 1].map(|side| links.iter().map(|link| link.end(side) + 1).max().unwrap_or(0));
    let mut grid = vec![vec![b'.'; columns]; rows];
    links.iter().for_each(|link| grid[link.end(0)][link.end(1)] = b'*');
    let ruler: String = ('0'..='9').cycle().take(columns).collect();
    writeln!(out, " {ruler}")?;
    for (digit, row) in ('0'..='9').cycle().zip(&grid) {
        writeln!(out, "{digit}{}{digit}", String::from_utf8_lossy(row))?;
    }
    writeln!(out, " {ruler}\n")
}
