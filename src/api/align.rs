//! Word links for sentence pairs.

use std::io::Write;
use std::sync::Arc;

use super::call::{Call, Caller};
use super::context::Need;
use super::files::Files;
use super::options::Step::*;
use super::spec::{BITEXT, MainOutput, Spec, Spelling};
use super::{costs, early};
use crate::align::{AlignOptions, Aligner, TrainedAligner};
use crate::error::{Error, Result};
use crate::formats::link_grid::draw_links;
use crate::formats::links;
use crate::formats::output::TEXT;
use crate::model::Engine;
use crate::text::{Pair, Sentence, counted};

pub(super) const SPEC: Spec = Spec {
    command: "align",
    inputs: BITEXT,
    output: MainOutput::File,
    steps: &[&[Random, LinkFile, Columns, Alignment, Memory, WorkFolder, Model, Adapter, Cache, Device]],
    spellings: &[("aligner", Spelling::Flag("method"))],
    run,
};

type Aligned = Result<crate::align::Alignment>;

/// Hands each pair's alignment, or the reason that it has none, to `consume`. Returns the aligner, if one was trained.
pub fn pairs<'a>(
    call: &Call,
    pairs: Vec<Pair<'a>>,
    consume: impl FnMut(Pair<'a>, Aligned) -> Result<()>,
) -> Result<Option<Arc<TrainedAligner>>> {
    let (options, total) = (call.recipe()?.align, pairs.len());
    let context = call.context(Need::model_if(options.method.needs_model()))?;
    align(call, context.engine(), pairs.into_iter().map(Ok), total, &options, consume)
}

fn align<'a>(
    call: &Call,
    engine: Engine,
    pairs: impl Iterator<Item = Result<Pair<'a>>>,
    total: usize,
    options: &AlignOptions,
    mut consume: impl FnMut(Pair<'a>, Aligned) -> Result<()>,
) -> Result<Option<Arc<TrainedAligner>>> {
    call.job.plan(&costs::alignment(total, options));
    let (mut pair_count, mut link_count) = (0, 0);
    // A program may project spans by the result.
    let keeps_pieces = matches!(call.caller, Caller::Memory) && call.job.folder().is_none();
    let trained = Aligner::new(engine, options)?.keeping_pieces(keeps_pieces).align(
        pairs,
        total,
        &call.job,
        |pair, alignment| {
            pair_count += 1;
            link_count += alignment.as_ref().map_or(0, |alignment| alignment.links.len());
            consume(pair, alignment)
        },
    )?;
    call.job.count("pairs", pair_count);
    call.job.count("links", link_count);
    call.job.summarise(format!("{} read, {}", counted(pair_count, "pair"), counted(link_count, "link")));
    Ok(trained)
}

fn run(call: &Call, files: &Files) -> Result<()> {
    let (options, bitext) = (call.recipe()?.align, files.bitext()?);
    let need = Need::model_if(options.method.needs_model());
    call.refuse_beyond(need)?;
    let mut output = files.open_output(TEXT)?;
    early::save_early(call, files, &options)?;
    let total = bitext.check(&call.job)?;
    let pairs = bitext.pairs()?.map(|pair| Ok(pair?.map(|text| Sentence::new(text, crate::text::Words::Spaces))));
    let context = call.context_for(need, &bitext.languages())?;
    let (failure, is_on_terminal, reading) = (output.failure(), output.is_terminal(), files.input(0).reading);
    let mut line = 0;
    align(call, context.engine(), pairs, total, &options, |pair, alignment| {
        line += 1;
        let forgive = |error: Error| reading.forgive(error.at(format_args!("{}:{line}", bitext.name())));
        let alignment = alignment.or_else(|error| forgive(error).map(|()| Default::default()))?;
        links::write(&mut output, &alignment.links, call.options.link_scores).map_err(&failure)?;
        if call.options.draw_links {
            draw_links(&mut output, &pair, &alignment).map_err(&failure)?;
        }
        if is_on_terminal {
            output.flush().map_err(&failure)?;
        }
        Ok(())
    })?;
    output.finish()
}
