use std::io::{self, Write};
use std::path::PathBuf;

use bli::align::fast_align::{Decoded, NULL_WORD, OneWayCorpus, Settings};
use bli::formats::bitext::Bitext;
use bli::formats::lines::TextFile;
use bli::formats::output::{OutputFile, TEXT};
use bli::formats::translation_table;
use bli::job::{Pool, Report};
use bli::text::{counted, split_at_spaces};
use bli::{Error, Result};

use crate::console::Console;
use crate::output::{self, OutputFlag};

/// Word links in one direction, with the flags and formats of the fast_align program
#[derive(clap::Args)]
#[command(rename_all = "snake_case", allow_negative_numbers = true, args_override_self = true)]
#[command(mut_arg("output", |flag| flag.short(None)))]
pub struct Args {
    /// Lines of `source ||| target`, with words split at spaces
    #[arg(short, long, value_name = "FILE")]
    input: PathBuf,
    /// Favour links near the diagonal (recommended)
    #[arg(short = 'd', long)]
    favor_diagonal: bool,
    /// Learn how near the diagonal links are (recommended)
    #[arg(short, long)]
    optimize_tension: bool,
    /// Put a Dirichlet prior on translations (recommended)
    #[arg(short, long)]
    variational_bayes: bool,
    /// Give each source word one link at most, not each target word; links stay source first
    #[arg(short, long)]
    reverse: bool,
    /// Append `||| score`, the log probability of each pair
    #[arg(short = 's', long)]
    print_scores: bool,
    /// Save the table of word, translation and log probability
    #[arg(short = 'p', long, value_name = "FILE")]
    conditional_probabilities: Option<PathBuf>,
    /// Align with a saved table, without training; prints `source ||| target ||| links ||| score`
    #[arg(short, long, value_name = "FILE", conflicts_with = "conditional_probabilities")]
    force_align: Option<PathBuf>,
    /// Passes over the corpus, of which the last only aligns
    #[arg(short = 'I', long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    iterations: u16,
    /// With -d: the chance that a word has no link
    #[arg(short = 'q', long, value_name = "P", default_value_t = 0.08)]
    p0: f64,
    /// The pull of the diagonal, which -o starts from. It turns on -d [default: 4]
    #[arg(short = 'T', long, value_name = "X")]
    diagonal_tension: Option<f64>,
    /// With -v: the prior's concentration
    #[arg(short, long, value_name = "X", default_value_t = 0.01)]
    alpha: f64,
    /// Link every word
    #[arg(short = 'N', long)]
    no_null_word: bool,
    /// With -p: keep log probabilities of at least -X times their word's best
    #[arg(short = 't', long, value_name = "X", default_value_t = -4.0)]
    beam_threshold: f32,
    /// With -f: the ratio of lengths that training reported
    #[arg(short, long, value_name = "X", default_value_t = 1.0)]
    mean_srclen_multiplier: f64,
    /// Tunes only the original's speed
    #[arg(short = 'b', long = "thread_buffer_size", hide = true)]
    _thread_buffer_size: Option<usize>,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    threads: usize,
    #[command(flatten)]
    output: OutputFlag,
    // Takes the place of the global flag, whose -q is p0 here.
    /// Print neither progress nor the closing summary
    #[arg(long, id = "quiet")]
    _quiet: bool,
}

/// Rounds as C++ streams do.
pub fn six_digits(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let settings = self.settings()?;
        let inputs = [Some(&self.input), self.force_align.as_ref()];
        let output = self.output.open(&inputs, self.conditional_probabilities.as_ref())?;
        let input = TextFile::new(&self.input);
        match self.force_align.as_ref().map(TextFile::new) {
            Some(table) if table.is_standard_input() && input.is_standard_input() => {
                Err(Error::argument("only one input can be standard input"))
            }
            Some(table) => self.apply(input, &table, output, &settings),
            None => self.train(input, output, settings, console),
        }
    }

    fn favours_diagonal(&self) -> bool {
        self.favor_diagonal || self.diagonal_tension.is_some()
    }

    fn settings(&self) -> Result<Settings> {
        let tension = self.diagonal_tension.unwrap_or(4.0);
        let rules = [
            ((0.0..1.0).contains(&self.p0), "-q must be at least 0 and below 1"),
            ((0.0..=100.0).contains(&tension), "-T must lie between 0 and 100"),
            (
                !self.variational_bayes || (self.alpha > 0.0 && self.alpha <= 1e6),
                "-a must be over 0 and at most a million",
            ),
            (
                self.beam_threshold.is_finite() && self.beam_threshold <= -1.0,
                "-t must be -1 or less, or the table would be empty",
            ),
            ((0.0..f64::INFINITY).contains(&self.mean_srclen_multiplier), "-m must be a number of at least 0"),
        ];
        if let Some((_, rule)) = rules.iter().find(|(holds, _)| !holds) {
            return Err(Error::argument(rule));
        }
        Ok(Settings {
            updates: usize::from(self.iterations - 1),
            favours_diagonal: self.favours_diagonal(),
            tension,
            fits_tension: self.optimize_tension,
            has_null_word: !self.no_null_word,
            null_prior: self.p0,
            concentration: self.variational_bayes.then_some(self.alpha),
        })
    }

    fn given_and_emitted<'a>(&self, [source, target]: &'a [String; 2]) -> [&'a str; 2] {
        if self.reverse { [target, source] } else { [source, target] }
    }

    fn train(&self, input: TextFile, mut output: OutputFile, settings: Settings, console: &Console) -> Result<()> {
        let skipped = input.reading.skipped.clone();
        let bitext = Bitext::new(input, None, None).as_fast_align_reads();
        let table_file = self.conditional_probabilities.as_ref().map(|path| output::open(path, TEXT)).transpose()?;
        let (pool, job) = (Pool::new(self.threads)?, console.job());
        let (mut corpus, mut lines) = (OneWayCorpus::default(), 0);
        for pair in bitext.pairs()? {
            lines += 1;
            let locate = |error: Error| error.at(format_args!("{}:{lines}", bitext.name()));
            corpus.push(self.given_and_emitted(&pair?)).map_err(locate)?;
            if table_file.is_some() && corpus.spells_null_word() {
                return Err(locate(Error::input(format!(
                    "-p cannot save the word {NULL_WORD}, which means no word in a table"
                ))));
            }
        }
        let (model, failure) = (corpus.train(settings, &pool, &job)?, output.failure());
        // The links are written even if the table cannot be.
        let saved = table_file
            .map_or(Ok(()), |file| file.finish_with(|out| translation_table::write(out, &model, self.beam_threshold)));
        console.clear();
        // force_align.py reads its -m and -T from these lines, so --quiet keeps them.
        let _ = writeln!(io::stderr(), "expected target length = source length * {}", six_digits(model.length_ratio));
        if self.favours_diagonal() {
            let _ = writeln!(io::stderr(), "     final tension: {}", six_digits(model.tension()));
        }
        let written = model.decode(&pool, &job, |decoded| self.write(&mut output, &decoded).map_err(&failure));
        let written = written.and_then(|()| output.finish());
        saved?;
        written?;
        job.note(skipped.take_notes());
        let summary = format!("{} read", counted(lines, "pair"));
        console.summarise(&Report { summary, device: "cpu (no model)".into(), ..job.into_report() });
        Ok(())
    }

    fn apply(&self, input: TextFile, table: &TextFile, mut output: OutputFile, settings: &Settings) -> Result<()> {
        let table = translation_table::read(table)?;
        let (failure, is_pipe, bitext) =
            (output.failure(), !input.is_rereadable(), Bitext::new(input, None, None).as_fast_align_reads());
        for (line, pair) in (1u64..).zip(bitext.pairs()?) {
            let pair = pair?;
            let decoded = (table.decode(self.given_and_emitted(&pair), settings, self.mean_srclen_multiplier))
                .map_err(|error| error.at(format_args!("{}:{line}", bitext.name())))?;
            self.write_with_words(&mut output, &pair, &decoded).map_err(&failure)?;
            // The program at the other end waits for each answer before it writes again.
            if is_pipe {
                output.flush().map_err(&failure)?;
            }
        }
        output.finish()
    }

    fn links<'a>(&'a self, decoded: &'a Decoded) -> impl Iterator<Item = String> + 'a {
        let source_side = usize::from(self.reverse);
        decoded.links.iter().map(move |link| format!("{}-{}", link.end(source_side), link.end(1 - source_side)))
    }

    fn write(&self, out: &mut impl Write, decoded: &Decoded) -> io::Result<()> {
        let score = self.print_scores.then(|| format!(" ||| {}", six_digits(decoded.score)));
        writeln!(out, "{}{}", self.links(decoded).collect::<Vec<_>>().join(" "), score.unwrap_or_default())
    }

    fn write_with_words(
        &self,
        out: &mut impl Write,
        [source, target]: &[String; 2],
        decoded: &Decoded,
    ) -> io::Result<()> {
        split_at_spaces(source).try_for_each(|word| write!(out, "{} ", word.of(source)))?;
        write!(out, "|||")?;
        split_at_spaces(target).try_for_each(|word| write!(out, " {}", word.of(target)))?;
        write!(out, " |||")?;
        self.links(decoded).try_for_each(|link| write!(out, " {link}"))?;
        writeln!(out, " ||| {}", six_digits(decoded.score))
    }
}
