//! A lexicon from sentence pairs, with their links or without.

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::lexicon_outputs::{self, LexiconOutputs};
use super::options::Step;
use super::spec::{BITEXT, MainOutput, Spec};
use super::{costs, early};
use crate::error::Result;
use crate::formats::bitext::Bitext;
use crate::formats::lines::{TextFile, unequal_lengths};
use crate::formats::links;
use crate::formats::skipped::Skip;
use crate::induce::{InduceOptions, Induced, LinkedBitext, lexicon_from_bitext};
use crate::lexicon::{LexiconOptions, Tables};
use crate::model::Engine;
use crate::text::{Link, Pair, Sentence, Sentences, Words, counted};

pub(super) const SPEC: Spec = Spec {
    command: "lexicon",
    inputs: BITEXT,
    output: MainOutput::Lexicon,
    steps: &[&[Step::Columns, Step::Words, Step::Links], lexicon_outputs::STEPS],
    spellings: &[],
    run,
};

fn need(recipe: &InduceOptions, has_links: bool) -> Need {
    Need::model_if(recipe.lexicon.needs_model() || !has_links && recipe.align.method.needs_model())
}

/// Examples call a pair without an id by its number, from one.
fn numbered<'a>(mut pair: Pair<'a>, index: usize, options: &LexiconOptions) -> Pair<'a> {
    if options.examples > 0 && pair[0].id.is_empty() {
        pair.iter_mut().for_each(|sentence| sentence.id = (index + 1).to_string());
    }
    pair
}

fn align_and_rank<'a>(
    call: &Call,
    engine: Engine,
    pairs: impl Iterator<Item = Result<Pair<'a>>>,
    total: usize,
    recipe: &InduceOptions,
) -> Result<Induced> {
    let pairs = pairs.enumerate().map(|(index, pair)| Ok(numbered(pair?, index, &recipe.lexicon)));
    lexicon_from_bitext(engine, pairs, total, recipe, &call.job)
}

fn costs_of(total: usize, engine: Engine, recipe: &InduceOptions) -> Vec<(crate::job::Stage, f64)> {
    [costs::alignment(total, &recipe.align), costs::ranking(2 * total, engine.model().is_ok())].concat()
}

/// Gives a lexicon from pairs its languages, and fills in the report.
pub fn finish(call: &Call, mut induced: Induced, languages: [Option<String>; 2]) -> Induced {
    induced.lexicon.languages = languages;
    lexicon_outputs::record(call, &induced);
    let (pairs, entries) = (counted(induced.pairs, "pair"), counted(induced.lexicon.entries.len(), "entry"));
    call.job.summarise(format!("{pairs} read, {entries}"));
    induced
}

pub fn from_pairs<'a>(call: &Call, pairs: impl ExactSizeIterator<Item = Pair<'a>>) -> Result<Induced> {
    let (recipe, total) = (call.recipe()?, pairs.len());
    let context = call.context(need(&recipe, false))?;
    call.job.plan(&costs_of(total, context.engine(), &recipe));
    let induced = align_and_rank(call, context.engine(), pairs.map(Ok), total, &recipe)?;
    Ok(finish(call, induced, call.options.languages()))
}

pub fn from_links<'a>(call: &Call, pairs: impl Iterator<Item = (Pair<'a>, Vec<Link>)>) -> Result<Induced> {
    let recipe = call.recipe()?;
    let mut linked = LinkedBitext::new(&recipe.lexicon, call.job.memory());
    for (index, (pair, links)) in pairs.enumerate() {
        let pair = numbered(pair, index, &recipe.lexicon);
        linked.push(&pair, links).map_err(|error| error.at(format_args!("pair {index}")))?;
    }
    let induced = linked.lexicon(&recipe.lexicon, call.context(need(&recipe, true))?.engine(), &call.job)?;
    Ok(finish(call, induced, call.options.languages()))
}

fn read_linked(call: &Call, bitext: &Bitext, file: &TextFile, options: &LexiconOptions) -> Result<LinkedBitext> {
    let mut linked = LinkedBitext::new(options, call.job.memory());
    let (mut pairs, mut lines) = (call.job.reading(bitext.segments()?), file.lines()?);
    loop {
        match (pairs.next().transpose()?, lines.next().transpose()?) {
            (Some(pair), Some(line)) => {
                let pair = numbered(pair.into_sentences(&Words::Spaces), lines.number() - 1, options);
                links::parse(&line)
                    .and_then(|links| linked.push(&pair, links.sure))
                    .or_else(|error| lines.forgive(error))?;
            }
            (None, None) => return Ok(linked),
            (None, Some(line)) if line.trim().is_empty() => lines.leave_out(Skip::BlankEnd),
            (None, _) => return Err(unequal_lengths(&bitext.name(), lines.number() - 1, lines.name())),
            (_, None) => return Err(unequal_lengths(lines.name(), lines.number(), &bitext.name())),
        }
    }
}

/// Entries are made of raw text's words, and lexical tables of the tokens between spaces. For both, it aligns twice.
fn from_bitext(
    call: &Call,
    engine: Engine,
    bitext: &Bitext,
    total: usize,
    mut recipe: InduceOptions,
) -> Result<Induced> {
    let split = |words: Words| bitext.segments().map(|pairs| pairs.map(move |pair| Ok(pair?.into_sentences(&words))));
    let mut costs = costs_of(total, engine, &recipe);
    if call.options.is_tokenised() || recipe.lexicon.tables != Tables::BesideEntries {
        let is_raw = !call.options.is_tokenised() && recipe.lexicon.tables == Tables::No;
        call.job.plan(&costs);
        return align_and_rank(call, engine, split(if is_raw { Words::Raw } else { Words::Spaces })?, total, &recipe);
    }
    costs.extend(costs::alignment(total, &recipe.align));
    call.job.plan(&costs);
    // A pipe cannot be read again.
    let mut texts = [call.job.memory(); 2].map(Sentences::new);
    let keep = |pair: Result<Pair<'static>>| {
        let pair = pair?;
        texts.iter_mut().zip(&pair).try_for_each(|(side, sentence)| side.push(&sentence.text)).map(|()| pair)
    };
    recipe.lexicon.tables = Tables::No;
    let mut induced = align_and_rank(call, engine, split(Words::Raw)?.map(keep), total, &recipe)?;
    recipe.lexicon =
        LexiconOptions { tables: Tables::Only, ranking: recipe.lexicon.ranking, ..LexiconOptions::default() };
    let pairs = texts[0].iter().zip(texts[1].iter());
    let pairs = pairs.map(|(source, target)| Ok([source, target].map(|text| Sentence::new(text, Words::Spaces))));
    induced.lexicon.tables = align_and_rank(call, engine, pairs, total, &recipe)?.lexicon.tables;
    Ok(induced)
}

fn run(call: &Call, files: &Files) -> Result<()> {
    let links = call.options.links.as_deref().map(|path| call.text_file(path));
    if links.is_some() {
        call.refuse_steps(&[Step::Alignment, Step::Adapter], "the links come from `links`")?;
    }
    let (mut recipe, bitext) = (call.recipe()?, files.bitext()?);
    let need = need(&recipe, links.is_some());
    call.refuse_beyond(need)?;
    let outputs = LexiconOutputs::open(call, files)?;
    outputs.adjust(call, &mut recipe.lexicon)?;
    early::save_early(call, files, &recipe.align)?;
    let induced = if let Some(links) = links {
        let linked = read_linked(call, &bitext, &links, &recipe.lexicon)?;
        linked.lexicon(&recipe.lexicon, call.context_for(need, &bitext.languages())?.engine(), &call.job)?
    } else {
        let total = bitext.check(&call.job)?;
        from_bitext(call, call.context_for(need, &bitext.languages())?.engine(), &bitext, total, recipe)?
    };
    outputs.write(call, files, finish(call, induced, bitext.languages()))
}
