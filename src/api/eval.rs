//! Scores of a result against gold data. They are in percent, and are also the report's counts.

use std::io::Write;

use super::call::Call;
use super::context::Need;
use super::eval_align;
use super::files::Files;
use super::options::Step;
use super::spec::{Input, MainOutput, Spec};
use crate::error::{Error, Result};
use crate::eval::{Bleu, LexiconScore, SetScore, analogies};
use crate::formats::bitext::Bitext;
use crate::formats::lines::TextFile;
use crate::formats::output::TEXT;
use crate::formats::{lexicon, pairs, word2vec};

const INPUTS: &[Input] = &[Input::new("GOLD", "The right answers"), Input::new("FOUND", "The result to score")];

const fn spec(command: &'static str, run: fn(&Call, &Files) -> Result<()>) -> Spec {
    Spec { command, inputs: INPUTS, output: MainOutput::File, steps: &[], spellings: &[], run }
}

pub const ALIGN: Spec =
    Spec { steps: &[&[Step::Gold]], ..spec("eval align", |call, files| run(call, files, of_links)) };
pub const MINE: Spec = spec("eval mine", |call, files| run(call, files, of_pairs));
pub const LEXICON: Spec = spec("eval lexicon", |call, files| run(call, files, of_lexicon));
pub const ANALOGY: Spec = spec("eval analogy", |call, files| run(call, files, of_analogies));
pub const BLEU: Spec = spec("eval bleu", |call, files| run(call, files, of_translations));

/// Shares from 0 to 1.
type Figures = Vec<(&'static str, f64)>;

fn run(call: &Call, files: &Files, score: fn(&Call, TextFile, TextFile) -> Result<Figures>) -> Result<()> {
    let output = files.open_output_if_any(TEXT)?;
    let mut figures = score(call, files.input(0), files.input(1))?;
    figures.iter_mut().for_each(|(_, figure)| *figure *= 100.0);
    let shown = figures.iter().map(|&(name, figure)| format!("{name}={figure:.*}", if name == "bleu" { 2 } else { 1 }));
    let line = Vec::from_iter(shown).join(" ");
    call.job.record(|report| report.counts.extend(figures));
    output.map_or(Ok(()), |output| output.finish_with(|out| writeln!(out, "{line}")))
}

fn not_empty<T>(answers: Vec<T>, file: &TextFile) -> Result<Vec<T>> {
    if answers.is_empty() { Err(Error::input("the file is empty").at(file.name())) } else { Ok(answers) }
}

fn set_figures(score: SetScore) -> Figures {
    vec![("precision", score.precision), ("recall", score.recall), ("f1", score.f1)]
}

fn of_links(call: &Call, gold: TextFile, found: TextFile) -> Result<Figures> {
    let score = eval_align::score(call, &gold, &found)?;
    Ok(vec![("aer", score.error_rate()), ("precision", score.precision()), ("recall", score.recall())])
}

fn of_pairs(_: &Call, gold: TextFile, found: TextFile) -> Result<Figures> {
    let gold = not_empty(pairs::read_line_numbers(&gold)?, &gold)?;
    Ok(set_figures(SetScore::of(gold, pairs::read_line_numbers(&found)?)))
}

fn of_lexicon(_: &Call, gold: TextFile, found: TextFile) -> Result<Figures> {
    let score = LexiconScore::of(&lexicon::read_entries(&gold)?, &lexicon::read(&found)?);
    let mut figures = [("p1", 1), ("p5", 5), ("p10", 10)].map(|(name, k)| (name, score.precision_at(k))).to_vec();
    figures.extend(set_figures(score.entries));
    figures.push(("coverage", score.coverage()));
    Ok(figures)
}

fn of_analogies(call: &Call, gold: TextFile, found: TextFile) -> Result<Figures> {
    let question = |line: &str| match Vec::from_iter(line.split_ascii_whitespace().map(String::from)).try_into() {
        _ if line.trim().is_empty() || line.starts_with(':') => Ok(None),
        Ok(words) => Ok(Some(words)),
        Err(_) => Err(Error::input("expected four words, or a heading that starts with a colon")),
    };
    let questions =
        not_empty(gold.lines()?.parse(question).filter_map(Result::transpose).collect::<Result<_>>()?, &gold)?;
    let (vectors, context) = (word2vec::read(&found, usize::MAX, &call.job)?, call.context(Need::Device)?);
    let [accuracy, coverage] = analogies(context.engine().device()?, vectors, &questions, &call.job)?;
    Ok(vec![("accuracy", accuracy), ("coverage", coverage)])
}

fn of_translations(call: &Call, gold: TextFile, found: TextFile) -> Result<Figures> {
    let mut bleu = Bleu::default();
    for pair in call.job.reading(Bitext::new(gold, Some(found), None).pairs()?) {
        let [reference, found] = pair?;
        bleu.add(&reference, &found);
    }
    Ok(vec![("bleu", bleu.score())])
}
