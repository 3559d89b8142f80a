//! A termbase from memories, bitexts or two monolingual corpora.

use std::path::Path;

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::lexicon_outputs::{self, LexiconOutputs};
use super::options::Step::*;
use super::spec::{Input, MainOutput, Spec};
use super::{costs, early};
use crate::align::{AlignOptions, Aligner};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::bitext::Bitext;
use crate::formats::lexicon;
use crate::formats::source::TextFile;
use crate::induce::{InduceOptions, Induced};
use crate::job::NoteKind;
use crate::lexicon::{Aligned, TermKind};
use crate::mine::mine;
use crate::model::Engine;
use crate::termbase::{TermOptions, extract, with_whole_words};
use crate::text::language::identify;
use crate::text::paragraphs::{Split, has_paragraphs};
use crate::text::{Pair, Sentence, Texts, Words, counted, texts};

pub(super) const SPEC: Spec = Spec {
    command: "terms",
    inputs: &[Input {
        is_repeated: true,
        ..Input::new(
            "BITEXT",
            "TMX, XLIFF, PO, CSV or lines of pairs; or two files of monolingual text, which are mined",
        )
    }],
    output: MainOutput::Lexicon,
    steps: &[
        &[Random, LexiconFile, Examples, Columns, Cut, Counting, Terms, Search, Mining, Alignment],
        &[Memory, WorkFolder, Model, Adapter, Pooling, Cache, Device],
    ],
    spellings: &[],
    run,
};

const MOST_WORDS: usize = 4;

/// A bitext on its way to a termbase.
struct Gathered {
    bitext: Aligned,
    skipped_pairs: usize,
}

impl Gathered {
    fn of<'a>(
        call: &Call,
        engine: Engine,
        pairs: impl Iterator<Item = Result<Pair<'a>>>,
        total: usize,
        options: &AlignOptions,
    ) -> Result<Self> {
        let (mut bitext, mut skipped_pairs) = (Aligned::new(true, call.job.memory()), 0);
        Aligner::new(engine, options)?.align(pairs, total, &call.job, |pair, alignment| match alignment {
            Err(error) if error.kind() == ErrorKind::Limit => {
                skipped_pairs += 1;
                Ok(())
            }
            alignment => bitext.push(&pair, &with_whole_words(alignment?, texts(&pair))),
        })?;
        Ok(Self { bitext, skipped_pairs })
    }
}

/// Whether its first lines are not sentence pairs.
fn is_monolingual(file: &TextFile) -> bool {
    let mut file = file.uncounted();
    file.reading.keeps_going = false;
    let has_pairs = || Bitext::new(file.clone(), None, None).segments()?.take(100).try_for_each(|pair| pair.map(drop));
    file.is_rereadable()
        && has_pairs().is_err()
        && file.corpus_lines().is_ok_and(|mut lines| lines.next().is_some_and(|line| line.is_ok()))
}

/// Later files are read in the languages of the first that names any, whichever way round they have them.
fn bitexts(call: &Call, files: &Files) -> Result<(Vec<Bitext>, usize)> {
    let (mut bitexts, mut total) = (Vec::<Bitext>::new(), 0);
    for index in 0..if call.options.line_by_line { 1 } else { files.input_paths().len() } {
        let mut file = files.input(index);
        for (side, asked) in file.reading.languages.iter_mut().enumerate() {
            let named = bitexts.iter().find_map(|bitext| identify(bitext.languages()[side].as_ref()?)?.to_639_1());
            *asked = asked.take().or(named.map(String::from));
        }
        bitexts.push(if call.options.line_by_line { files.bitext()? } else { call.options.bitext_in(file)? });
        total += bitexts[index].check(&call.job)?;
    }
    Ok((bitexts, total))
}

fn of_bitexts(
    call: &Call,
    files: &Files,
    bitexts: &[Bitext],
    total: usize,
    engine: Engine,
    recipe: &InduceOptions,
) -> Result<Gathered> {
    call.job.plan(&costs::alignment(total, &recipe.align));
    let names = files.input_names();
    let pairs = bitexts.iter().zip(&names).flat_map(|(bitext, name)| {
        let segments = bitext.segments().unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
        segments.zip(1..).map(move |(pair, number): (_, usize)| {
            let mut pair = pair?;
            let own = if pair.id.is_empty() { number.to_string() } else { pair.id };
            pair.id = if bitexts.len() > 1 { format!("{name}:{own}") } else { own };
            Ok(pair.into_sentences(&Words::Raw))
        })
    });
    Gathered::of(call, engine, pairs, total, &recipe.align)
}

fn of_corpora(call: &Call, files: &Files, engine: Engine, recipe: &InduceOptions) -> Result<Gathered> {
    let (corpora, job) = (files.read_corpora()?, &call.job);
    let is_prose = corpora.iter().any(|corpus| has_paragraphs(&corpus.sentences));
    let split = |side: usize| Split::of(&corpora[side].sentences, is_prose, engine.pool(), job);
    let sides = [split(0)?, split(1)?];
    let counts = sides.each_ref().map(Texts::count);
    job.plan(&[costs::mining(counts), costs::alignment(counts[0].min(counts[1]) / 2, &recipe.align)].concat());
    call.note_assumed_pooling(engine);
    let mined = mine(engine.model()?, [&sides[0], &sides[1]], &recipe.mine, job)?;
    job.note(mined.left_out.notes());
    job.note(mined.pairs.is_empty().then(|| NoteKind::Advice.note(super::mine::NO_TRANSLATIONS)));
    let sentence = |side: usize, index: usize| Sentence {
        id: corpora[side].id_or_number(sides[side].line_of(index)),
        ..Sentence::new(sides[side].get(index), Words::Raw)
    };
    let pairs = mined.pairs.iter().map(|pair| Ok([sentence(0, pair.source), sentence(1, pair.target)]));
    Gathered::of(call, engine, pairs, mined.pairs.len(), &recipe.align)
}

/// Each line of a list, or each source of a lexicon.
fn known_terms(call: &Call, path: &Path, languages: &[Option<String>; 2]) -> Result<Vec<String>> {
    let file = call.text_file(path);
    if let Some(terms) = lexicon::read_list(&file)? {
        return Ok(terms);
    }
    let mut known = lexicon::read(&file)?;
    known.turn_to(languages).map_err(|error| error.at(file.name()))?;
    Ok(known.entries.into_iter().map(|entry| entry.source).collect())
}

fn stop_words_in(file: &TextFile) -> Result<Vec<String>> {
    let mut stop_words = Vec::new();
    for line in file.lines_or_none()? {
        let line = line?;
        let words = line.split([' ', '\t', ',', ';']).take_while(|word| !word.starts_with('#'));
        stop_words.extend(words.map(|word| word.trim_matches('"').to_string()));
    }
    Ok(stop_words)
}

fn term_options(call: &Call, examples: usize, languages: [Option<String>; 2]) -> Result<TermOptions> {
    let options = call.options;
    let stop_words = match &options.stop_words {
        Some(path) => stop_words_in(&call.text_file(path))?,
        None => Vec::new(),
    };
    let known = match &options.exclude {
        Some(path) => known_terms(call, path, &languages)?,
        None => Vec::new(),
    };
    Ok(TermOptions {
        known,
        languages,
        max_words: options.max_words.unwrap_or(MOST_WORDS),
        min_count: options.min_count.unwrap_or(0) as u64,
        min_score: options.min_score,
        examples,
        stop_words,
    })
}

fn run(call: &Call, files: &Files) -> Result<()> {
    call.refuse_named(&["filter", "save_filter", "load_filter", "top"], "a termbase has a ranking of its own")?;
    let (recipe, outputs) = (call.recipe()?, LexiconOutputs::open(call, files)?);
    let has_two_files = files.input_paths().len() == 2;
    if outputs.has_table() || call.options.line_by_line && !has_two_files {
        let fault =
            if outputs.has_table() { "a lexical table is no termbase" } else { "`line_by_line` is for two files" };
        return Err(Error::argument(fault));
    }
    let names_columns = call.options.columns.is_some() || call.options.bitext_format.is_some();
    let mines = has_two_files
        && !call.options.line_by_line
        && !names_columns
        && (0..2).all(|index| is_monolingual(&files.input(index)));
    if !mines {
        call.refuse_steps(&[Search, Mining, Pooling], "only two monolingual files are mined")?;
    }
    let need = Need::model_if(mines || recipe.align.method.needs_model());
    call.refuse_beyond(need)?;
    early::save_early(call, files, &recipe.align)?;
    let (bitexts, total) = if mines { Default::default() } else { bitexts(call, files)? };
    let languages = || {
        [0, 1].map(|side| {
            bitexts
                .iter()
                .find_map(|bitext| bitext.languages()[side].clone())
                .or(call.options.languages()[side].clone())
        })
    };
    let mut options = term_options(call, outputs.examples(call)?, languages())?;
    let context = call.context_for(need, &options.languages)?;
    let engine = context.engine();
    let Gathered { bitext, skipped_pairs } = if mines {
        of_corpora(call, files, engine, &recipe)
    } else {
        of_bitexts(call, files, &bitexts, total, engine, &recipe)
    }?;
    // A pipe names its languages only as it is read.
    options.languages = languages();
    let lexicon = extract(&bitext, &options, engine, &call.job)?;
    let terms = lexicon
        .entries
        .iter()
        .filter(|entry| entry.details.as_ref().is_some_and(|details| details.kind == TermKind::Term))
        .count();
    let induced = Induced { pairs: bitext.corpus.len(), skipped_pairs, lexicon, ..Induced::default() };
    lexicon_outputs::record(call, &induced);
    call.job.count("terms", terms);
    let others = induced.lexicon.entries.len() - terms;
    call.job.summarise(format!(
        "{} read, {}, then {others} names and general words",
        counted(induced.pairs, "pair"),
        counted(terms, "term")
    ));
    outputs.write(call, files, induced)
}
