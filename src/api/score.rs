//! How well given pairs translate each other.

use super::call::Call;
use super::context::Need;
use super::costs;
use super::files::Files;
use super::options::Step::*;
use super::pair_outputs::{self, PairOutputs};
use super::spec::{BITEXT, MainOutput, Spec};
use crate::device::Margin;
use crate::error::Result;
use crate::formats::pairs::{Originals, ScoredPair};
use crate::mine::score;
use crate::model::note_on_cut_lines;
use crate::storage::Array;
use crate::text::{Texts, counted};

pub(super) const SPEC: Spec = Spec {
    command: "score",
    inputs: BITEXT,
    output: MainOutput::File,
    steps: &[&[PairFile, SideFiles, Columns, Search, Memory, WorkFolder, Model, Pooling, Cache, Device]],
    spellings: pair_outputs::SPELLINGS,
    run,
};

/// Also gives the number of distinct lines that the model's limit cut.
pub fn pairs(call: &Call, model: &crate::model::Model, lines: [&dyn Texts; 2]) -> Result<(Array<f32>, usize)> {
    call.note_assumed_pooling(model.into());
    call.job.plan(&costs::mining(lines.map(Texts::count)));
    let (scores, cut_lines) = score(model, lines, &call.recipe()?.mine, &call.job)?;
    call.job.count("pairs", scores.len());
    call.job.count("cut_lines", cut_lines);
    call.job.note(note_on_cut_lines(cut_lines));
    call.job.summarise(format!("{} scored", counted(scores.len(), "pair")));
    Ok((scores, cut_lines))
}

fn run(call: &Call, files: &Files) -> Result<()> {
    if call.options.margin == Some(Margin::Absolute) {
        call.refuse_named(&["neighbours", "index"], "the absolute margin needs no neighbours")?;
    }
    call.refuse_beyond(Need::Model)?;
    let (bitext, outputs) = (files.bitext()?, PairOutputs::open(call, files)?);
    let mut originals = outputs.has_tmx().then(|| Originals::new(call.job.memory()));
    let [source, target] =
        bitext.read_sides_and(&call.job, |pair| originals.iter_mut().try_for_each(|kept| kept.push(pair)))?;
    let context = call.context_for(Need::Model, &bitext.languages())?;
    let (scores, _) = pairs(call, context.engine().model()?, [&source, &target])?;
    let pair = |line: usize| ScoredPair {
        score: scores[line],
        texts: [source.get(line), target.get(line)],
        places: Vec::new(),
        original: originals.as_ref().map(|originals| originals.get(line)),
    };
    outputs.write(call, files, (0..scores.len()).map(pair), &bitext.languages())
}
