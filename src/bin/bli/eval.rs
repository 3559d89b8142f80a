use std::io::Write;
use std::path::PathBuf;

use bli::device::Device;
use bli::eval::{Bleu, LexiconScore, SetScore, analogies};
use bli::formats::bitext::Bitext;
use bli::formats::lines::TextFile;
use bli::formats::{lexicon, pairs, word2vec};
use bli::job::Job;
use bli::{Error, Result};

use crate::console::Console;
use crate::eval_align::LinkFlags;
use crate::input::ReadingFlags;
use crate::output::{OutputFlag, TEXT};

/// Scores a result against gold data, in percent
#[derive(clap::Subcommand)]
pub enum Args {
    /// Alignment error rate, precision and recall; in gold, i-j is a sure link and ipj a possible one
    Align {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        flags: LinkFlags,
    },
    /// Precision, recall and F1 of `bli mine --line-numbers`; gold has two tab-separated line numbers
    Mine(Files),
    /// P@1, P@5, P@10, F1 and coverage over every source word of the gold lexicon
    Lexicon(Files),
    /// Accuracy and coverage of word vectors on lines of four words: a is to b as c is to d
    Analogy(Files),
    /// Corpus BLEU of translations, on the tokens between spaces
    Bleu(Files),
}

#[derive(clap::Args)]
pub struct Files {
    /// The right answers
    gold: PathBuf,
    /// The result to score
    found: PathBuf,
    #[command(flatten)]
    input: ReadingFlags,
    #[command(flatten)]
    output: OutputFlag,
}

type Figures = Vec<(&'static str, f64)>;

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let (Self::Align { files, .. }
        | Self::Mine(files)
        | Self::Lexicon(files)
        | Self::Analogy(files)
        | Self::Bleu(files)) = &self;
        let ([gold, found], output) = (files.input.files([&files.gold, &files.found])?, files.output.open(TEXT)?);
        let figures = match &self {
            Self::Align { flags, .. } => {
                let score = flags.score(&gold, &found, console)?;
                vec![("aer", score.error_rate()), ("precision", score.precision()), ("recall", score.recall())]
            }
            Self::Mine(_) => {
                let gold = not_empty(pairs::read_line_numbers(&gold)?, &gold)?;
                set_figures(SetScore::of(gold, pairs::read_line_numbers(&found)?))
            }
            Self::Lexicon(_) => score_lexicon(&gold, &found)?,
            Self::Analogy(_) => score_analogies(&gold, &found)?,
            Self::Bleu(_) => score_translations(gold, found)?,
        };
        let figures: Vec<String> = figures
            .iter()
            .map(|(name, share)| format!("{name}={:.*}", 1 + usize::from(*name == "bleu"), 100.0 * share))
            .collect();
        output.finish_with(|out| writeln!(out, "{}", figures.join(" ")))
    }
}

fn not_empty<T>(answers: Vec<T>, file: &TextFile) -> Result<Vec<T>> {
    if answers.is_empty() { Err(Error::input("the file is empty").at(file.name())) } else { Ok(answers) }
}

fn set_figures(score: SetScore) -> Figures {
    vec![("precision", score.precision), ("recall", score.recall), ("f1", score.f1)]
}

fn score_lexicon(gold: &TextFile, found: &TextFile) -> Result<Figures> {
    let score = LexiconScore::of(&lexicon::read_entries(gold)?, &lexicon::read(found)?);
    let mut figures = [("p1", 1), ("p5", 5), ("p10", 10)].map(|(name, k)| (name, score.precision_at(k))).to_vec();
    figures.extend(set_figures(score.entries));
    figures.push(("coverage", score.coverage()));
    Ok(figures)
}

fn score_analogies(gold: &TextFile, found: &TextFile) -> Result<Figures> {
    let question = |line: &str| match Vec::from_iter(line.split_ascii_whitespace().map(String::from)).try_into() {
        _ if line.trim().is_empty() || line.starts_with(':') => Ok(None),
        Ok(words) => Ok(Some(words)),
        Err(_) => Err(Error::input("expected four words, or a heading that starts with a colon")),
    };
    let questions =
        not_empty(gold.lines()?.parse(question).filter_map(Result::transpose).collect::<Result<_>>()?, gold)?;
    let device = Device::open(Default::default(), &Job::default())?;
    let [accuracy, coverage] = analogies(&device, word2vec::read(found, usize::MAX)?, &questions, &Job::default())?;
    Ok(vec![("accuracy", accuracy), ("coverage", coverage)])
}

fn score_translations(gold: TextFile, found: TextFile) -> Result<Figures> {
    let mut bleu = Bleu::default();
    Bitext::new(gold, Some(found), None)
        .pairs()?
        .try_for_each(|pair| pair.map(|[reference, found]| bleu.add(&reference, &found)))?;
    Ok(vec![("bleu", bleu.score())])
}
