//! The sentences of two corpora that translate each other.

use super::call::Call;
use super::context::Need;
use super::costs;
use super::files::Files;
use super::options::Step::*;
use super::pair_outputs::{self, PairOutputs};
use super::spec::{CORPORA, MainOutput, Spec};
use crate::error::Result;
use crate::formats::pairs::ScoredPair;
use crate::formats::vectors::{Element, VectorFile};
use crate::job::NoteKind;
use crate::mine::{LeftOut, Mined, Unrounded, mine, mine_ready_made, mine_unrounded};
use crate::text::{Texts, counted};

pub(super) const NO_TRANSLATIONS: &str =
    "found no sentences that translate each other; mining with `threshold` 1 shows the likeliest all the same";

pub(super) const SPEC: Spec = Spec {
    command: "mine",
    inputs: CORPORA,
    output: MainOutput::File,
    steps: &[
        &[Preset, PairFile, SideFiles, Places, Search, Mining, VectorFiles, RawVectors],
        &[Memory, WorkFolder, Model, Pooling, Cache, Device],
    ],
    spellings: pair_outputs::SPELLINGS,
    run,
};

pub(super) fn record_lines(call: &Call, lines: [usize; 2], left_out: LeftOut, cut_lines: usize) {
    call.job.count("source_lines", lines[0]);
    call.job.count("target_lines", lines[1]);
    call.job.count("skipped_lines", left_out.total());
    call.job.count("cut_lines", cut_lines);
}

fn finish(call: &Call, lines: [usize; 2], mined: Mined) -> Mined {
    record_lines(call, lines, mined.left_out, mined.cut_lines);
    call.job.count("pairs", mined.pairs.len());
    call.job.note(mined.notes());
    call.job.note(mined.pairs.is_empty().then(|| NoteKind::Advice.note(NO_TRANSLATIONS)));
    let lowest = mined.pairs.last().map_or(String::new(), |pair| format!(" (scores from {:.3})", pair.score));
    let pairs = counted(mined.pairs.len(), "pair");
    call.job.summarise(format!("{} and {} lines read, {pairs} kept{lowest}", lines[0], lines[1]));
    mined
}

pub fn from_texts(call: &Call, lines: [&dyn Texts; 2]) -> Result<Mined> {
    let (options, counts) = (call.recipe()?.mine, lines.map(Texts::count));
    let context = call.context(Need::Model)?;
    call.note_assumed_pooling(context.engine());
    call.job.plan(&costs::mining(counts));
    Ok(finish(call, counts, mine(context.engine().model()?, lines, &options, &call.job)?))
}

pub fn from_vectors(call: &Call, vectors: [Unrounded; 2]) -> Result<Mined> {
    let (options, context) = (call.recipe()?.mine, call.context(Need::Device)?);
    let counts = vectors.map(|side| side.values.len() / side.width.max(1));
    Ok(finish(call, counts, mine_unrounded(context.engine().device()?, vectors, &options, &call.job)?))
}

/// `None` if the options name no vectors.
fn from_vector_files(call: &Call, lines: [&dyn Texts; 2]) -> Result<Option<Mined>> {
    let options = call.options;
    let (Some(source), Some(target)) = (&options.source_vectors, &options.target_vectors) else { return Ok(None) };
    let (counts, raw_element) = (lines.map(Texts::count), if options.fp16 { Element::F16 } else { Element::F32 });
    let source = VectorFile::open(source, counts[0], options.vector_width, raw_element)?;
    let target = VectorFile::open(target, counts[1], options.vector_width, raw_element)?;
    source.check_same_width(&target)?;
    let (width, context) = (source.width(), call.context(Need::Device)?);
    call.job.plan(&costs::search(counts));
    let blocks = [source, target].map(VectorFile::blocks);
    let mined = mine_ready_made(context.engine().device()?, lines, (blocks, width), &call.recipe()?.mine, &call.job)?;
    Ok(Some(finish(call, counts, mined)))
}

fn run(call: &Call, files: &Files) -> Result<()> {
    let options = call.options;
    call.refuse_beyond(if options.source_vectors.is_some() { Need::Device } else { Need::Model })?;
    let outputs = PairOutputs::open(call, files)?;
    if outputs.has_tmx() {
        call.refuse_steps(&[Places], "TMX has no place for it")?;
    }
    let corpora = files.read_corpora()?;
    let lines = corpora.each_ref().map(|corpus| &corpus.sentences as &dyn Texts);
    let mined = match from_vector_files(call, lines)? {
        Some(mined) => mined,
        None => from_texts(call, lines)?,
    };
    let places = |ends: [usize; 2]| match (options.ids, options.line_numbers) {
        (true, _) => Vec::from_iter(corpora.iter().zip(ends).map(|(corpus, line)| corpus.id_or_number(line))),
        (_, true) => ends.map(|line| (line + 1).to_string()).into(),
        _ => Vec::new(),
    };
    let found = mined.pairs.iter().map(|pair| ScoredPair {
        score: pair.score,
        texts: [lines[0].get(pair.source), lines[1].get(pair.target)],
        places: places([pair.source, pair.target]),
        original: None,
    });
    outputs.write(call, files, found, &options.languages())
}
