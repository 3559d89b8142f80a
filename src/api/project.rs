//! The tags of a source, carried over to its translation.

use std::io::Write;

use super::call::Call;
use super::carrying::align_carrying;
use super::context::Need;
use super::costs;
use super::files::Files;
use super::options::Step::*;
use super::spec::{BITEXT, MainOutput, Spec};
use crate::align::{AlignOptions, Aligner};
use crate::error::{Error, Result};
use crate::formats::markup::{Untagged, decoded};
use crate::formats::output::TEXT;
use crate::formats::segment::{Part, SegmentPair};
use crate::job::NoteKind;
use crate::model::Engine;
use crate::text::counted;

pub(super) const SPEC: Spec = Spec {
    command: "project",
    inputs: BITEXT,
    output: MainOutput::File,
    steps: &[&[Random, Columns, Alignment, Memory, Model, Adapter, Cache, Device]],
    spellings: &[],
    run,
};

/// A tag with less confidence is worth a look.
const DOUBTFUL: f32 = 0.5;

#[derive(Default)]
pub struct Tagged {
    pub text: String,
    /// One for each element and lone code, in the source's order.
    pub confidences: Vec<f32>,
}

/// Takes tagged sources with their plain translations, and hands each result, or the reason for none, to `consume`.
pub fn pairs(
    call: &Call,
    pairs: impl ExactSizeIterator<Item = [String; 2]>,
    consume: impl FnMut(Result<Tagged>) -> Result<()>,
) -> Result<()> {
    let (options, total) = (call.recipe()?.align, pairs.len());
    let context = call.context(Need::model_if(options.method.needs_model()))?;
    project(call, context.engine(), pairs.map(Ok), total, &options, consume)
}

fn project(
    call: &Call,
    engine: Engine,
    pairs: impl Iterator<Item = Result<[String; 2]>>,
    total: usize,
    options: &AlignOptions,
    mut consume: impl FnMut(Result<Tagged>) -> Result<()>,
) -> Result<()> {
    call.job.plan(&costs::alignment(total, options));
    let items = pairs.map(|pair| {
        let [source, target] = pair?;
        let mut source = Untagged::of(&source);
        let target = source.taken_from(&target);
        // Without tags there is nothing to align, unless the aligner learns from it.
        let needs_links = !source.spans.is_empty() || options.must_train();
        let texts = needs_links.then(|| [std::mem::take(&mut source.text), decoded(&target)]);
        Ok(((source, target), texts))
    });
    let aligner = Aligner::new(engine, options)?.keeping_pieces(call.job.folder().is_none());
    let (mut segments, mut tags, mut doubtful) = (0, 0, 0);
    align_carrying(&aligner, items, total, &call.job, |(source, target), texts, alignment| {
        segments += 1;
        consume(alignment.and_then(|alignment| alignment.project(texts, &source.spans)).map(|places| {
            tags += places.len();
            doubtful += places.iter().filter(|place| place.confidence < DOUBTFUL).count();
            let text = source.put_into(&target, &Vec::from_iter(places.iter().map(|place| place.span)));
            Tagged { text, confidences: places.iter().map(|place| place.confidence).collect() }
        }))
    })?;
    call.job.count("pairs", segments);
    call.job.count("tags", tags);
    call.job.count("doubtful_tags", doubtful);
    call.job.summarise(format!(
        "{} read, {} placed, {doubtful} of them in doubt",
        counted(segments, "segment"),
        counted(tags, "tag")
    ));
    Ok(())
}

/// A memory's target loses its codes. Beside a source with codes, its text is XML's.
fn source_and_translation(pair: SegmentPair) -> [String; 2] {
    let Some([source, mut target]) = pair.originals else { return pair.texts };
    target.parts.retain(|part| matches!(part, Part::Text(_)));
    let translation = target.written();
    [
        source.written(),
        if source.has_codes() { quick_xml::escape::partial_escape(translation).into() } else { translation },
    ]
}

fn run(call: &Call, files: &Files) -> Result<()> {
    let (options, bitext) = (call.recipe()?.align, files.bitext()?.keeping_all());
    let need = Need::model_if(options.method.needs_model());
    call.refuse_beyond(need)?;
    let mut output = files.open_output(TEXT)?;
    super::early::save_early(call, files, &options)?;
    let total = bitext.check(&call.job)?;
    let pairs = bitext.segments()?.map(|pair| pair.map(source_and_translation));
    let context = call.context_for(need, &bitext.languages())?;
    let (failure, reading, mut line, mut first_in_doubt) = (output.failure(), files.input(0).reading, 0, None);
    project(call, context.engine(), pairs, total, &options, |tagged| {
        line += 1;
        let forgive = |error: Error| reading.forgive(error.at(format_args!("{}:{line}", bitext.name())));
        let tagged = tagged.or_else(|error| forgive(error).map(|()| Tagged::default()))?;
        first_in_doubt =
            first_in_doubt.or(tagged.confidences.iter().any(|&confidence| confidence < DOUBTFUL).then_some(line));
        writeln!(output, "{}", tagged.text.replace('\n', "&#10;").replace('\r', "&#13;")).map_err(&failure)
    })?;
    call.job.note(
        first_in_doubt
            .map(|line| NoteKind::Advice.note(format_args!("the first tag in doubt is on line {line} of the result"))),
    );
    output.finish()
}
