use std::path::PathBuf;

use bli::counts::Tokens;
use bli::formats::lexicon::{self, LexiconFormat};
use bli::formats::lines::TextFile;
use bli::formats::source::extension;
use bli::formats::word2vec;
use bli::job::Pool;
use bli::lexicon::LexiconOptions;
use bli::text::counted;
use bli::vectors::{self, JointMethod, MapOptions, Retrieval, Supervision, TrainOptions, WordVectors};
use bli::{Error, Result};

use crate::console::Console;
use crate::flags::DeviceFlags;
use crate::input::{BitextFlags, ReadingFlags};
use crate::output::{OutputFlag, OutputPath, name_together};

/// Static word vectors, in word2vec's text form or, with the extension .bin, its binary one
#[derive(clap::Subcommand)]
pub enum Args {
    Train(Train),
    Map(Map),
    Joint(Joint),
    Lexicon(Lexicon),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Word vectors")]
pub struct TrainFlags {
    /// The values in a vector [default: 100, or 300 from 30 million words on]
    #[arg(long, visible_alias = "dim", value_name = "N")]
    dimension: Option<usize>,
    /// Passes over the text [default: 5 to 50, more for less text; bivec 5, sentid 100]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The farthest word of a context [default: 5]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// Noise words for each true one [default: 5; sentid 1]
    #[arg(long, value_name = "N")]
    negatives: Option<usize>,
    /// Rarer words get no vector [default: 5]
    #[arg(long, value_name = "N")]
    min_word_count: Option<u64>,
}

impl TrainFlags {
    pub fn options(&self, random_seed: u64, preset: TrainOptions) -> Result<TrainOptions> {
        let &Self { dimension, epochs, window, negatives, min_word_count: min_count } = self;
        let options = TrainOptions {
            dimension: dimension.or(preset.dimension),
            epochs: epochs.or(preset.epochs),
            window,
            negatives,
            min_count,
            random_seed,
        };
        options.check().map(|()| options)
    }
}

#[derive(clap::Args)]
pub struct TokenFlags {
    /// Take tokens between spaces as they are, and neither find words nor fold case
    #[arg(long)]
    pub tokenised: bool,
    /// Makes training differ. It repeats exactly only on one thread
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub random_seed: u64,
}

/// fastText's skip-gram vectors with subwords
#[derive(clap::Args)]
pub struct Train {
    /// A sentence to a line
    text: PathBuf,
    #[command(flatten)]
    output: OutputFlag,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    threads: usize,
    #[command(flatten)]
    tokens: TokenFlags,
    #[command(flatten)]
    input: ReadingFlags,
    #[command(flatten)]
    train: TrainFlags,
}

#[derive(clap::Args)]
pub struct PairOfVectors {
    /// The source language's vectors
    source: PathBuf,
    /// The target language's
    target: PathBuf,
    /// Read only so many of the first words of each
    #[arg(long, value_name = "N")]
    max_vocabulary: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    input: ReadingFlags,
}

impl PairOfVectors {
    fn read(&self) -> Result<[WordVectors; 2]> {
        let [source, target] = self
            .input
            .files([&self.source, &self.target])?
            .map(|file| word2vec::read(&file, self.max_vocabulary.map_or(usize::MAX, usize::from)));
        Ok([source?, target?])
    }
}

/// Maps two languages' vectors into one space, by VecMap
#[derive(clap::Args)]
pub struct Map {
    #[command(flatten)]
    vectors: PairOfVectors,
    /// Where the mapped source vectors go
    source_output: OutputPath,
    /// And the target's
    target_output: OutputPath,
    /// Map by these known translations alone [default: unsupervised]
    #[arg(long, visible_alias = "supervised", value_name = "FILE")]
    seed_lexicon: Option<PathBuf>,
    /// Only start from the seed lexicon, and go on by self-learning
    #[arg(long, requires = "seed_lexicon")]
    self_learning: bool,
    /// Start from the words that are spelled the same
    #[arg(long, conflicts_with = "seed_lexicon")]
    identical: bool,
    /// The commonest words, which self-learning uses [default: 20000]
    #[arg(long, value_name = "N")]
    map_vocabulary: Option<usize>,
    /// Makes self-learning repeat, or differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_seed: u64,
    #[command(flatten)]
    device: DeviceFlags,
}

/// Trains both languages' vectors in one space, on sentence pairs
#[derive(clap::Args)]
pub struct Joint {
    #[command(flatten)]
    bitext: BitextFlags,
    /// Where the source vectors go
    #[arg(long, value_name = "FILE")]
    source_output: OutputPath,
    /// And the target's
    #[arg(long, value_name = "FILE")]
    target_output: OutputPath,
    #[arg(long, value_enum, default_value_t)]
    method: JointMethod,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    threads: usize,
    #[command(flatten)]
    tokens: TokenFlags,
    #[command(flatten)]
    train: TrainFlags,
}

/// A lexicon from vectors that share a space
#[derive(clap::Args)]
pub struct Lexicon {
    #[command(flatten)]
    vectors: PairOfVectors,
    #[command(flatten)]
    output: OutputFlag,
    #[arg(long, value_enum, default_value_t)]
    retrieval: Retrieval,
    /// The translations of each word
    #[arg(long, value_name = "N", default_value = "1")]
    top: std::num::NonZeroUsize,
    /// Leave out entries that score below this, from 0 to 1
    #[arg(long, value_name = "SCORE")]
    min_score: Option<f32>,
    #[command(flatten)]
    device: DeviceFlags,
}

const VECTORS: &[&str] = &["vec", "txt", "bin"];

/// Opens both files now, and returns what writes them.
fn outputs(paths: [&OutputPath; 2]) -> Result<impl FnOnce(&[WordVectors; 2]) -> Result<()>> {
    let files = [paths[0].open(VECTORS)?, paths[1].open(VECTORS)?];
    Ok(move |vectors: &[WordVectors; 2]| {
        let complete = files.into_iter().zip(vectors).zip(paths).map(|((file, vectors), path)| {
            file.complete_with(|out| word2vec::write(out, vectors, extension(path.path()) == "bin"))
        });
        name_together(complete)
    })
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let job = console.job();
        let (work, device) = match self {
            Self::Train(Train { text, output, threads, tokens, input, train }) => {
                let (options, [file], pool) = (
                    train.options(tokens.random_seed, TrainOptions::default())?,
                    input.files([&text])?,
                    Pool::new(threads)?,
                );
                let is_binary = output.path().is_some_and(|path| extension(path) == "bin");
                let (output, corpus) = (output.open(VECTORS)?, file.read_corpus(&Default::default())?);
                let text = Tokens::of(&corpus.sentences.to_vec(), tokens.tokenised, &pool, &job)?;
                let vectors = vectors::train(&text, &options, &pool, &job)?;
                console.clear();
                output.finish_with(|out| word2vec::write(out, &vectors, is_binary))?;
                (counted(vectors.words.len(), "word"), "cpu".into())
            }
            Self::Map(args) => {
                let seed = args
                    .seed_lexicon
                    .map(|path| lexicon::read_entries(&TextFile::new(path).with(&args.vectors.input.reading())))
                    .transpose()?;
                let supervision = match &seed {
                    Some(seed) if args.self_learning => Supervision::Start(seed),
                    Some(seed) => Supervision::Only(seed),
                    None if args.identical => Supervision::Identical,
                    None => Supervision::None,
                };
                let (write, device) = (outputs([&args.source_output, &args.target_output])?, args.device.open(&job)?);
                let options =
                    MapOptions { supervision, vocabulary: args.map_vocabulary, random_seed: args.random_seed };
                let mapped = vectors::map(&device, args.vectors.read()?, &options, &job)?;
                write(&mapped.vectors)?;
                (
                    format!(
                        "{}, {:.0}% of neighbours agree",
                        counted(mapped.iterations, "iteration"),
                        100.0 * mapped.agreement
                    ),
                    device.name(),
                )
            }
            Self::Joint(args) => {
                let (options, pool) =
                    (args.train.options(args.tokens.random_seed, TrainOptions::default())?, Pool::new(args.threads)?);
                let write = outputs([&args.source_output, &args.target_output])?;
                let sides = args.bitext.bitext()?.read_sides(&Default::default())?;
                let tokens = |side: usize| Tokens::of(&sides[side].to_vec(), args.tokens.tokenised, &pool, &job);
                let vectors = vectors::train_jointly(&[tokens(0)?, tokens(1)?], args.method, &options, &pool, &job)?;
                write(&vectors)?;
                (format!("{} and {}", vectors[0].words.len(), counted(vectors[1].words.len(), "word")), "cpu".into())
            }
            Self::Lexicon(args) => {
                let format = args.output.path().map(LexiconFormat::for_output).transpose()?.unwrap_or_default();
                if format.is_table() {
                    return Err(Error::argument("word vectors give no lexical table"));
                }
                let (output, device) = (args.output.open(format.extensions())?, args.device.open(&job)?);
                let options = LexiconOptions {
                    top: Some(args.top.into()),
                    min_score: args.min_score,
                    ..LexiconOptions::default()
                };
                let found = vectors::lexicon(&device, args.vectors.read()?, args.retrieval, &options, &job)?;
                console.clear();
                output
                    .finish_with(|out| lexicon::write(out, &found, format, &args.vectors.input.reading().languages))?;
                (counted(found.entries.len(), "entry"), device.name())
            }
        };
        console.summarise(work, device);
        Ok(())
    }
}
