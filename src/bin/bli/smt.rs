use std::io::Write;
use std::path::{Path, PathBuf};

use bli::counts::{Names, Tokens, tokens_of};
use bli::formats::lines::TextFile;
use bli::formats::{arpa, phrase_table, word2vec};
use bli::induce::{InduceOptions, Preset, VectorOptions};
use bli::job::Pool;
use bli::smt::decoder::MAX_DISTORTION;
use bli::smt::{self, DecodeOptions, Decoder, System};
use bli::text::{Ragged, counted};
use bli::vectors::Supervision;
use bli::{Error, Result};

use crate::console::Console;
use crate::flags::DeviceFlags;
use crate::input::{CorpusFlags, ReadingFlags};
use crate::output::{OutputFlag, TEXT, check_apart, create_file, name_together};
use crate::vectors::{TokenFlags, TrainFlags};

/// In a system's folder: the table from each language, and the model of each.
const TABLES: [&str; 2] = ["source-target.table", "target-source.table"];
const MODELS: [&str; 2] = ["source.arpa", "target.arpa"];

/// Phrase-based translation that is learned from monolingual text alone
#[derive(clap::Subcommand)]
pub enum Args {
    Train(Box<Train>),
    Translate(Translate),
    Score(Score),
}

/// What `smt train` and `induce` share.
#[derive(clap::Args)]
#[command(next_help_heading = "Word vectors")]
pub struct ChainFlags {
    #[command(flatten)]
    train: TrainFlags,
    /// The commonest words, from which the mapping learns [default: those that occur 20 times, up to 20000]
    #[arg(long, value_name = "N")]
    map_vocabulary: Option<usize>,
    /// Rounds of back-translation [default: 4]
    #[arg(long, value_name = "N")]
    refinements: Option<usize>,
    /// The most sentences that a round translates in each direction [default: a third, from 50000 to 2000000]
    #[arg(long, value_name = "N")]
    sample: Option<std::num::NonZeroUsize>,
}

impl ChainFlags {
    pub fn options(&self, random_seed: u64, mut options: VectorOptions) -> Result<VectorOptions> {
        (options.train, options.map_vocabulary) =
            (self.train.options(random_seed, options.train)?, self.map_vocabulary.or(options.map_vocabulary));
        options.smt.refinements = self.refinements.unwrap_or(options.smt.refinements);
        options.smt.sample = self.sample.map(usize::from).or(options.smt.sample);
        Ok(options.with_seed(random_seed))
    }
}

/// Writes a phrase table and a language model for each direction into a folder
#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    corpora: CorpusFlags,
    /// The folder, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Start from these mapped word vectors [default: train and map them]
    #[arg(long, num_args = 2, value_names = ["SOURCE", "TARGET"])]
    vectors: Vec<PathBuf>,
    /// Also write step-N.tsv after each round: each source word's likeliest one-word translation
    #[arg(long)]
    save_steps: bool,
    /// The defaults of the other options
    #[arg(long, value_enum, default_value_t)]
    preset: Preset,
    #[command(flatten)]
    tokens: TokenFlags,
    #[command(flatten)]
    chain: ChainFlags,
    #[command(flatten)]
    device: DeviceFlags,
}

/// One translation per line, as tokens between spaces
#[derive(clap::Args)]
pub struct Translate {
    /// The folder that `smt train` wrote
    system: PathBuf,
    /// A sentence to a line
    text: PathBuf,
    #[command(flatten)]
    output: OutputFlag,
    /// Translate from the target language
    #[arg(long)]
    reverse: bool,
    /// A Moses phrase table in place of the folder's
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// An ARPA language model in place of the folder's
    #[arg(long, value_name = "FILE")]
    language_model: Option<PathBuf>,
    /// The extensions that are scored for each number of covered words
    #[arg(long, value_name = "N", default_value = "100")]
    beam: std::num::NonZeroUsize,
    /// The farthest jump between phrases
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u8).range(0..=MAX_DISTORTION as i64))]
    distortion_limit: u8,
    /// The text is tokenised, as it was for `smt train --tokenised`
    #[arg(long)]
    tokenised: bool,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    threads: usize,
    #[command(flatten)]
    input: ReadingFlags,
}

/// Each line's log probability, to base 10, under an ARPA language model
#[derive(clap::Args)]
pub struct Score {
    language_model: PathBuf,
    /// A sentence to a line
    text: PathBuf,
    #[command(flatten)]
    output: OutputFlag,
    /// The text is tokenised, as it was for `smt train --tokenised`
    #[arg(long)]
    tokenised: bool,
    #[command(flatten)]
    input: ReadingFlags,
}

impl Score {
    fn run(self) -> Result<()> {
        let ([model, text], mut names, mut output) =
            (self.input.files([&self.language_model, &self.text])?, Names::default(), self.output.open(TEXT)?);
        let (lines, model, failure) = (text.corpus_lines()?, arpa::read(&model, &mut names)?, output.failure());
        for line in lines {
            let words = Vec::from_iter(
                tokens_of(&line?[1], self.tokenised, &names).iter().map(|word| names.id(word).unwrap_or(u32::MAX)),
            );
            let (score, state) = model.score(Some(model.start()), &words);
            writeln!(output, "{:.5}", score + model.end(state)).map_err(&failure)?;
        }
        output.finish()
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Train(args) => args.run(console),
            Self::Translate(args) => args.run(console),
            Self::Score(args) => args.run(),
        }
    }
}

fn save_step(path: &Path, system: &System) -> Result<()> {
    let mut words = Vec::from_iter(system.tables[0].iter().filter(|(source, _)| source.len() == 1));
    words.sort_unstable_by_key(|(source, _)| source[0]);
    create_file(path)?.finish_with(|out| {
        words.into_iter().try_for_each(|(source, translations)| {
            let both_ways = |one: &&smt::Translation| one.scores[0] * one.scores[2];
            let best = translations
                .iter()
                .filter(|one| one.target.len() == 1)
                .max_by(|a, b| both_ways(a).total_cmp(&both_ways(b)));
            best.iter().try_for_each(|best| {
                writeln!(out, "{}\t{}", system.names.joined(source), system.names.joined(&best.target))
            })
        })
    })
}

impl Train {
    fn run(self, console: &Console) -> Result<()> {
        let options = self.chain.options(self.tokens.random_seed, InduceOptions::from(self.preset).vectors)?;
        let paths = Vec::from_iter(TABLES.iter().chain(&MODELS).map(|name| self.output.join(name)));
        let inputs = Vec::from_iter(self.corpora.paths().into_iter().chain(&self.vectors).map(PathBuf::as_path));
        check_apart(&inputs, &Vec::from_iter(paths.iter().map(PathBuf::as_path)))?;
        let (lines, job) = (self.corpora.read(&Default::default())?, console.job());
        let device = self.device.open(&job)?;
        std::fs::create_dir_all(&self.output).map_err(|cause| Error::io(self.output.display(), &cause))?;
        let files = paths.iter().map(|path| create_file(path)).collect::<Result<Vec<_>>>()?;
        let tokens =
            |side: usize| Tokens::of(&lines[side].sentences.to_vec(), self.tokens.tokenised, device.pool(), &job);
        let (corpora, read) = ([tokens(0)?, tokens(1)?], |path| {
            word2vec::read(&TextFile::new(path).with(&self.corpora.input.reading()), usize::MAX)
        });
        let vectors = match &self.vectors[..] {
            [source, target] => [read(source)?, read(target)?],
            _ => options.mapped(&device, &corpora, Supervision::None, &job)?,
        };
        let after_step = |step, system: &System| {
            if self.save_steps {
                console.go_on_after(save_step(&self.output.join(format!("step-{step}.tsv")), system));
            }
            Ok(())
        };
        let System { names, tables, models, .. } =
            &System::train(&device, &corpora, &vectors, &options.smt, &job, after_step)?;
        let complete = files.into_iter().enumerate().map(|(number, file)| {
            file.complete_with(|out| {
                if number < 2 {
                    phrase_table::write(out, &tables[number], names)
                } else {
                    arpa::write(out, &models[number - 2], names)
                }
            })
        });
        name_together(complete)?;
        console
            .summarise(format_args!("{} and {}", tables[0].len(), counted(tables[1].len(), "phrase")), device.name());
        Ok(())
    }
}

impl Translate {
    fn run(self, console: &Console) -> Result<()> {
        let ([file], side, mut names, job) =
            (self.input.files([&self.text])?, usize::from(self.reverse), Names::default(), console.job());
        let (mut sentences, mut output, lines) = (Ragged::default(), self.output.open(TEXT)?, file.corpus_lines()?);
        let part =
            |given: Option<PathBuf>, name| TextFile::new(given.unwrap_or(self.system.join(name))).with(&file.reading);
        file.check_corpus().and(job.begin(bli::job::Stage::Load, 0))?;
        let table = phrase_table::read(&part(self.table, TABLES[side]), &mut names)?;
        for line in lines {
            sentences.push(&names.add_all(tokens_of(&line?[1], self.tokenised, &names))?)?;
        }
        let model = arpa::read(&part(self.language_model, MODELS[1 - side]), &mut names)?;
        let (options, failure) = (
            DecodeOptions { beam: self.beam.into(), distortion_limit: self.distortion_limit.into() },
            output.failure(),
        );
        smt::translate(
            &Decoder::new(&table, &model, options),
            &Vec::from_iter(sentences.iter()),
            &Pool::new(self.threads)?,
            &job,
            |_, words| writeln!(output, "{}", names.joined(&words)).map_err(&failure),
        )?;
        console.clear();
        output.finish()?;
        console.summarise(format_args!("{} translated", counted(sentences.len(), "line")), "cpu");
        Ok(())
    }
}
