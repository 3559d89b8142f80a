//! Phrase-based translation that is learned from monolingual text alone.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::call::Call;
use super::context::Need;
use super::costs;
use super::files::Files;
use super::options::Step;
use super::spec::{self, CORPORA, Input, MainOutput, Spec, Spelling};
use crate::counts::{Names, tokens_of};
use crate::error::{Error, Result};
use crate::formats::output::{OutputFile, TEXT, name_together};
use crate::formats::{arpa, phrase_table, word2vec};
use crate::job::Stage;
use crate::smt::{self, DecodeOptions, Decoder, System};
use crate::text::{Ragged, counted};
use crate::vectors::Supervision;

/// In a system's folder: the table from each language, and the model of each.
const TABLES: [&str; 2] = ["source-target.table", "target-source.table"];
const MODELS: [&str; 2] = ["source.arpa", "target.arpa"];

pub const TRAIN: Spec = Spec {
    command: "smt train",
    inputs: CORPORA,
    output: MainOutput::Folder,
    steps: &[
        &[Step::Preset, Step::Random, Step::Words, Step::VectorFiles, Step::Training, Step::Mapping],
        &[Step::BackTranslation, Step::RoundFiles, Step::Device],
    ],
    spellings: &[("source_vectors", Spelling::FirstOf("vectors")), ("target_vectors", Spelling::SecondOf("vectors"))],
    run: train,
};

pub const TRANSLATE: Spec = Spec {
    command: "smt translate",
    inputs: &[Input::new("SYSTEM", "The folder that training wrote"), spec::TEXT],
    output: MainOutput::File,
    steps: &[&[Step::Words, Step::Decoder]],
    spellings: &[],
    run: translate,
};

pub const SCORE: Spec = Spec {
    command: "smt score",
    inputs: &[Input::new("LANGUAGE_MODEL", "An ARPA file"), spec::TEXT],
    output: MainOutput::File,
    steps: &[&[Step::Words]],
    spellings: &[],
    run: score,
};

fn save_step(path: &Path, system: &System) -> Result<()> {
    let mut words = Vec::from_iter(system.tables[0].iter().filter(|(source, _)| source.len() == 1));
    words.sort_unstable_by_key(|(source, _)| source[0]);
    OutputFile::create(path)?.finish_with(|out| {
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

fn train(call: &Call, files: &Files) -> Result<()> {
    let (options, job) = (call.recipe()?.vectors, &call.job);
    let given_vectors = call.options.source_vectors.as_ref().zip(call.options.target_vectors.as_ref());
    if given_vectors.is_some() {
        call.refuse_steps(&[Step::Training, Step::Mapping], "the word vectors come from `source_vectors`")?;
    }
    let folder = files.output_path().ok_or_else(|| Error::argument("this request needs an output folder"))?;
    let paths = Vec::from_iter(TABLES.iter().chain(&MODELS).map(|name| folder.join(name)));
    files.check_apart(&paths)?;
    let lines = files.read_corpora()?;
    let context = call.context(Need::Device)?;
    let device = context.engine().device()?;
    std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder.display(), &cause))?;
    let outputs = paths.iter().map(|path| OutputFile::create(path)).collect::<Result<Vec<_>>>()?;

    let mapping = if given_vectors.is_some() { Vec::new() } else { costs::mapping() };
    job.plan(&[mapping, costs::back_translation(options.smt.refinements)].concat());
    let tokens = |side: usize| super::vectors::tokens_of(call, &lines[side].sentences, device.pool());
    let corpora = [tokens(0)?, tokens(1)?];
    let read = |path| word2vec::read(&call.text_file(path), usize::MAX, job);
    let vectors = match given_vectors {
        Some((source, target)) => [read(source)?, read(target)?],
        None => options.mapped(device, &corpora, Supervision::None, job)?,
    };
    let after_step = |step, system: &System| {
        if call.options.save_steps {
            call.lost.go_on_after(save_step(&folder.join(format!("step-{step}.tsv")), system));
        }
        Ok(())
    };
    let System { names, tables, models, .. } =
        &System::train(device, &corpora, &vectors, &options.smt, job, after_step)?;

    job.count("source_phrases", tables[0].len());
    job.count("target_phrases", tables[1].len());
    job.summarise(format!("{} and {}", tables[0].len(), counted(tables[1].len(), "phrase")));
    job.begin(Stage::Write, 0)?;
    let complete = outputs.into_iter().enumerate().map(|(number, file)| {
        file.complete_with(|out| match number {
            0 | 1 => phrase_table::write(out, &tables[number], names),
            _ => arpa::write(out, &models[number - 2], names),
        })
    });
    name_together(complete.collect::<Result<_>>()?)
}

fn translate(call: &Call, files: &Files) -> Result<()> {
    let (options, job) = (call.options, &call.job);
    let (file, mut output) = (files.input(1), files.open_output(TEXT)?);
    let part =
        |given: &Option<PathBuf>, name| call.text_file(given.as_ref().unwrap_or(&files.input_path(0).join(name)));
    let (side, lines) = (usize::from(options.reverse), file.corpus_lines()?);
    file.check_corpus(job)?;
    job.begin(Stage::Load, 0)?;
    let (mut names, mut sentences) = (Names::default(), Ragged::default());
    let table = phrase_table::read(&part(&options.phrase_table, TABLES[side]), &mut names)?;
    for line in job.reading(lines) {
        sentences.push(&names.add_all(tokens_of(&line?[1], options.is_tokenised(), &names))?)?;
    }
    job.begin(Stage::Load, 0)?;
    let model = arpa::read(&part(&options.language_model, MODELS[1 - side]), &mut names)?;
    let usual = DecodeOptions::default();
    let beam = options.decoder_beam.unwrap_or(usual.beam);
    let distortion_limit = options.distortion_limit.unwrap_or(usual.distortion_limit);
    let decoder = Decoder::new(&table, &model, DecodeOptions { beam, distortion_limit });
    let (context, failure) = (call.context(Need::Threads)?, output.failure());
    smt::translate(&decoder, &Vec::from_iter(sentences.iter()), context.engine().pool(), job, |_, words| {
        writeln!(output, "{}", names.joined(&words)).map_err(&failure)
    })?;
    job.count("lines", sentences.len());
    job.summarise(format!("{} translated", counted(sentences.len(), "line")));
    output.finish()
}

fn score(call: &Call, files: &Files) -> Result<()> {
    let (mut output, lines) = (files.open_output(TEXT)?, files.input(1).corpus_lines()?);
    let (failure, mut names, mut count) = (output.failure(), Names::default(), 0);
    call.job.begin(Stage::Load, 0)?;
    let model = arpa::read(&files.input(0), &mut names)?;
    for line in call.job.reading(lines) {
        let tokens = tokens_of(&line?[1], call.options.is_tokenised(), &names);
        let words = Vec::from_iter(tokens.iter().map(|word| names.id(word).unwrap_or(u32::MAX)));
        let (score, state) = model.score(Some(model.start()), &words);
        writeln!(output, "{:.5}", score + model.end(state)).map_err(&failure)?;
        count += 1;
    }
    call.job.count("lines", count);
    output.finish()
}
