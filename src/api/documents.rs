//! The sentence pairs of documents and their translations.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::options::Step::*;
use super::pair_outputs::{self, PairOutputs};
use super::spec::{Input, MainOutput, Spec};
use crate::documents::align;
use crate::error::{Error, Result};
use crate::formats::apart::check_apart;
use crate::formats::lines::as_column;
use crate::formats::output::TEXT;
use crate::formats::pairs::ScoredPair;
use crate::job::{NoteKind, Stage};
use crate::model::{self, note_on_cut_lines};
use crate::text::running::{Document, append};
use crate::text::{Sentences, Texts, counted};

pub(super) const SPEC: Spec = Spec {
    command: "align-sentences",
    inputs: &[
        Input::new("SOURCE", "A document of running text, or a folder of them"),
        Input::new("TARGET", "Its translation, or a folder with the same file names"),
    ],
    output: MainOutput::File,
    steps: &[&[PairFile, SideFiles, Places, Rejected, Documents, Memory, Model, Pooling, Cache, Device]],
    spellings: pair_outputs::SPELLINGS,
    run,
};

/// The files under a folder, by their paths from there. Hidden ones are left out.
fn files_under(folder: &Path, inside: &Path, found: &mut BTreeMap<PathBuf, PathBuf>) -> Result<()> {
    let failure = |cause| Error::io(folder.display(), &cause);
    for entry in std::fs::read_dir(folder).map_err(failure)? {
        let entry = entry.map_err(failure)?;
        match entry.file_type().map_err(failure)? {
            _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
            kind if kind.is_dir() => files_under(&entry.path(), &inside.join(entry.file_name()), found)?,
            _ => drop(found.insert(inside.join(entry.file_name()), entry.path())),
        }
    }
    Ok(())
}

/// Each pair of files with its name, which is empty unless they come from folders.
fn paired_files(call: &Call, files: &Files) -> Result<Vec<(String, [PathBuf; 2])>> {
    let paths = [0, 1].map(|side| files.input_path(side).to_path_buf());
    match paths.each_ref().map(|path| path.is_dir()) {
        [false, false] => return Ok(vec![(String::new(), paths)]),
        [true, true] => {}
        _ => return Err(Error::argument("name two files or two folders")),
    }
    let [mut sources, mut targets] = [BTreeMap::new(), BTreeMap::new()];
    files_under(&paths[0], Path::new(""), &mut sources).and(files_under(&paths[1], Path::new(""), &mut targets))?;
    let options = call.options;
    let outputs = [&options.source_output, &options.target_output, &options.rejected].into_iter().flatten().cloned();
    let outputs = Vec::from_iter(outputs.chain(files.output_path().map(PathBuf::from)));
    check_apart(&Vec::from_iter(sources.values().chain(targets.values()).cloned()), &outputs)?;
    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    for (name, source) in sources {
        match targets.remove(&name) {
            Some(target) => pairs.push((name.display().to_string(), [source, target])),
            None => unpaired.push(source),
        }
    }
    if pairs.is_empty() {
        return Err(Error::input("the two folders have no file name in common"));
    }
    let note = |path: PathBuf| {
        NoteKind::Skipped.note(format_args!("left out {}, which the other folder lacks", path.display()))
    };
    call.job.note(unpaired.into_iter().chain(targets.into_values()).map(note));
    Ok(pairs)
}

/// The beads of all documents.
struct Rows {
    scores: Vec<f32>,
    texts: [Sentences; 2],
    /// Each side's line numbers, and the file's name.
    places: [Sentences; 3],
    cut_lines: usize,
}

impl Rows {
    fn add(&mut self, call: &Call, model: &model::Model, name: &str, paths: &[PathBuf; 2]) -> Result<()> {
        let read = |side: usize| {
            let corpus = call.text_file(&paths[side]).read_corpus(&call.job)?;
            Document::of(&corpus.sentences, call.options.presplit, call.job.memory())
        };
        // An empty file among many is no reason to stop.
        if !name.is_empty() && paths.iter().any(|path| path.metadata().is_ok_and(|file| file.len() == 0)) {
            call.job.note([NoteKind::Skipped.note(format_args!("left out {name}, which is empty on one side"))]);
            return Ok(());
        }
        let documents = [read(0)?, read(1)?];
        let counts = documents.each_ref().map(|document| document.lines.len() as f64);
        if name.is_empty() {
            call.job.plan(&[(Stage::Embed, counts[0]), (Stage::Embed, counts[1]), (Stage::Align, 0.2 * counts[0])]);
        }
        let (beads, cut_lines) = align(model, [&documents[0].sentences, &documents[1].sentences], &call.job)?;
        self.cut_lines += cut_lines;
        for bead in beads {
            for (side, document) in documents.iter().enumerate() {
                let mut text = String::new();
                bead.sides[side].clone().for_each(|sentence| append(&mut text, document.sentences.get(sentence)));
                let mut lines =
                    Vec::from_iter(document.lines[bead.sides[side].clone()].iter().map(|line| (line + 1).to_string()));
                lines.dedup();
                self.texts[side].push(&text).and(self.places[side].push(&lines.join(",")))?;
            }
            self.places[2].push(name)?;
            self.scores.push(bead.score);
        }
        Ok(())
    }

    /// The side of a sentence without a counterpart.
    fn lone_side(&self, row: usize) -> Option<usize> {
        (0..2).find(|&side| self.texts[1 - side].get(row).is_empty())
    }

    fn place(&self, row: usize, side: usize) -> String {
        let (name, line) = (self.places[2].get(row), self.places[side].get(row));
        if name.is_empty() { line.into() } else { format!("{name}:{line}") }
    }
}

fn note_lone(call: &Call, rows: &Rows, side: usize) {
    const SHOWN: usize = 10;
    let lone = Vec::from_iter((0..rows.scores.len()).filter(|&row| rows.lone_side(row) == Some(side)));
    call.job.count(["lone_sources", "lone_targets"][side], lone.len());
    let lines = Vec::from_iter(lone.iter().take(SHOWN).map(|&row| rows.place(row, side))).join(", ");
    let sentences = counted(lone.len(), ["source sentence", "target sentence"][side]);
    let more = if lone.len() > SHOWN { " and more; `rejected` lists all" } else { "" };
    call.job.note(
        (!lone.is_empty())
            .then(|| NoteKind::Skipped.note(format_args!("{sentences} without a counterpart, on line {lines}{more}"))),
    );
}

fn run(call: &Call, files: &Files) -> Result<()> {
    call.refuse_named(&["ids"], "documents have no ids")?;
    call.refuse_beyond(Need::Model)?;
    let documents = paired_files(call, files)?;
    let (outputs, rejected) =
        (PairOutputs::open(call, files)?, files.open_if_named(call.options.rejected.as_ref(), TEXT)?);
    let (context, memory) = (call.context(Need::Model)?, call.job.memory());
    call.note_assumed_pooling(context.engine());
    let mut rows = Rows {
        scores: Vec::new(),
        texts: [memory; 2].map(Sentences::new),
        places: [memory; 3].map(Sentences::new),
        cut_lines: 0,
    };
    documents.iter().try_for_each(|(name, paths)| rows.add(call, context.engine().model()?, name, paths))?;

    let (rows, all) = (&rows, 0..rows.scores.len());
    let paired = all.clone().filter(|&row| rows.lone_side(row).is_none()).count();
    call.job.count("pairs", paired);
    call.job.count("cut_lines", rows.cut_lines);
    call.job.note(note_on_cut_lines(rows.cut_lines));
    (0..2).for_each(|side| note_lone(call, rows, side));
    call.job.summarise(format!("{}, {} left alone", counted(paired, "pair"), counted(all.len() - paired, "sentence")));
    if let Some(file) = rejected {
        let mut lone = all.clone().filter_map(|row| Some((row, rows.lone_side(row)?)));
        call.lost.go_on_after(file.finish_with(|out| {
            lone.try_for_each(|(row, side)| {
                let [source, target] = rows.texts.each_ref().map(|texts| as_column(texts.get(row)));
                writeln!(out, "{}\t{}\t{source}\t{target}", rows.place(row, side), ["no-target", "no-source"][side])
            })
        }));
    }
    let numbers = call.options.line_numbers;
    let shows_lone = numbers && !outputs.has_tmx() && call.options.source_output.is_none();
    let columns = if numbers { 2 + usize::from(files.input_path(0).is_dir()) } else { 0 };
    let pair = |row: usize| ScoredPair {
        score: rows.scores[row],
        texts: rows.texts.each_ref().map(|texts| texts.get(row)),
        places: rows.places[..columns].iter().map(|places| places.get(row).into()).collect(),
        original: None,
    };
    outputs.write(
        call,
        files,
        all.filter(|&row| shows_lone || rows.lone_side(row).is_none()).map(pair),
        &call.options.languages(),
    )
}
