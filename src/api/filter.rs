//! The good pairs of a corpus or memory.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;

use foldhash::HashSet;

use super::call::Call;
use super::carrying::align_carrying;
use super::context::Need;
use super::costs;
use super::files::Files;
use super::options::Step::*;
use super::pair_outputs;
use super::spec::{BITEXT, MainOutput, Spec};
use crate::align::{AlignOptions, Aligner};
use crate::cleaning::{Expected, Reason, Rules, identity};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::bitext::BitextFormat;
use crate::formats::lines::as_column;
use crate::formats::omission::copy_without;
use crate::formats::output::{OutputFile, TEXT, name_together};
use crate::formats::segment::{Original, SegmentPair};
use crate::formats::source::extension;
use crate::job::NoteKind;
use crate::text::counted;

pub(super) const SPEC: Spec = Spec {
    command: "filter",
    inputs: BITEXT,
    output: MainOutput::File,
    steps: &[&[SideFiles, Rejected, Columns, Cleaning, Memory, WorkFolder, Model, Adapter, Cache, Device]],
    spellings: pair_outputs::SPELLINGS,
    run,
};

/// The pairs from which languages that nobody names are recognised.
const SAMPLE_PAIRS: usize = 1000;
/// What remembering a pair takes.
const SEEN_BYTES: usize = 24;

/// Where the pairs go as they are judged.
struct Sorter {
    kept: Option<OutputFile>,
    sides: Vec<OutputFile>,
    rejected: Option<OutputFile>,
    /// That of a file that is copied at the end, less its `omitted` units.
    copied: Option<BitextFormat>,
    omitted: Vec<Range<usize>>,
    pairs: usize,
    reasons: BTreeMap<Reason, usize>,
}

fn write_line(file: &mut OutputFile, line: std::fmt::Arguments) -> Result<()> {
    writeln!(file, "{line}").map_err(|cause| file.failure()(cause))
}

impl Sorter {
    fn open(call: &Call, files: &Files, format: Option<BitextFormat>) -> Result<Self> {
        let options = call.options;
        let own_extension = extension(files.input_path(0));
        let extensions = match format {
            Some(BitextFormat::Xml) => vec![&*own_extension, "xml"],
            Some(BitextFormat::Po) => vec!["po", "pot"],
            Some(BitextFormat::Csv) => vec!["csv", "tsv", "txt"],
            _ => TEXT.into(),
        };
        let has_main = options.source_output.is_none() || files.output_path().is_some();
        let sides = options.source_output.iter().chain(&options.target_output);
        Ok(Self {
            kept: has_main.then(|| files.open_output(&extensions)).transpose()?,
            sides: sides.map(|path| files.open(path, TEXT)).collect::<Result<_>>()?,
            rejected: files.open_if_named(options.rejected.as_ref(), TEXT)?,
            copied: format.filter(|&format| format != BitextFormat::Lines && files.input(0).is_rereadable()),
            omitted: Vec::new(),
            pairs: 0,
            reasons: BTreeMap::new(),
        })
    }

    fn take(&mut self, pair: &SegmentPair, originals: &[Original; 2], reason: Option<Reason>) -> Result<()> {
        self.pairs += 1;
        let line = pair.line.unwrap_or(self.pairs);
        // A row of a sheet ends where the next one starts.
        self.omitted.last_mut().filter(|last| last.end == usize::MAX).into_iter().for_each(|last| last.end = line);
        let written = originals.each_ref().map(Original::written);
        let [source, target] = written.each_ref().map(|text| as_column(text));
        if let Some(reason) = reason.filter(|_| !pair.is_header) {
            *self.reasons.entry(reason).or_default() += 1;
            self.omitted.extend(self.copied.map(|format| match format {
                BitextFormat::Xml => pair.extent.clone(),
                BitextFormat::Csv => line..usize::MAX,
                _ => line..line + 1,
            }));
            return self
                .rejected
                .iter_mut()
                .try_for_each(|file| write_line(file, format_args!("{line}\t{}\t{source}\t{target}", reason.name())));
        }
        for (file, text) in self.sides.iter_mut().zip(&written).filter(|_| !pair.is_header) {
            write_line(file, format_args!("{}", text.replace(['\n', '\r'], " ")))?;
        }
        match &mut self.kept {
            Some(_) if self.copied.is_some() => Ok(()),
            Some(_) if pair.line.is_some() => {
                Err(Error::argument("a memory, catalogue or sheet is read twice to be filtered; name its file"))
            }
            Some(file) if pair.written.is_empty() => write_line(file, format_args!("{source}\t{target}")),
            Some(file) => write_line(file, format_args!("{}", pair.written)),
            None => Ok(()),
        }
    }

    fn finish(mut self, call: &Call, files: &Files) -> Result<()> {
        if let Some((file, format)) = self.kept.as_mut().zip(self.copied) {
            copy_without(&files.input(0), format, &self.omitted, file).map_err(|cause| file.failure()(cause))?;
        }
        let rejected: usize = self.reasons.values().sum();
        call.job.count("pairs", self.pairs);
        call.job.count("rejected", rejected);
        self.reasons.iter().for_each(|(reason, &count)| call.job.count(reason.name(), count));
        let reasons =
            String::from_iter(self.reasons.iter().map(|(reason, count)| format!(", {count} {}", reason.name())));
        call.job.summarise(format!(
            "{} read, {} kept{}",
            counted(self.pairs, "pair"),
            self.pairs - rejected,
            reasons.replacen(',', "; rejected", 1)
        ));
        name_together(
            self.kept
                .into_iter()
                .chain(self.sides)
                .chain(self.rejected)
                .map(OutputFile::complete)
                .collect::<Result<_>>()?,
        )
    }
}

fn run(call: &Call, files: &Files) -> Result<()> {
    call.refuse_beyond(Need::Model)?;
    let bitext = files.bitext()?.keeping_all();
    let mut sorter = Sorter::open(call, files, bitext.format()?)?;
    let (total, mut pairs) = (bitext.check(&call.job)?, bitext.segments()?);
    let first: Vec<SegmentPair> = pairs.by_ref().take(SAMPLE_PAIRS).collect::<Result<_>>()?;
    let (tags, translated) = (bitext.languages(), || first.iter().filter(|pair| pair.texts[0] != pair.texts[1]));
    let languages =
        [0, 1].map(|side| Expected::new(tags[side].as_deref(), translated().map(|pair| &*pair.texts[side])));
    if tags.contains(&None) {
        let [source, target] = languages.each_ref().map(|language| language.name().unwrap_or("any language"));
        let text = format!("expecting {source} and {target}; `source_language` and `target_language` name others");
        call.job.note([NoteKind::Advice.note(text)]);
    }
    let rules = Rules { languages, strictness: call.options.strictness.unwrap_or(0.5) };
    let (context, options) = (call.context_for(Need::Model, &tags)?, AlignOptions::default());
    call.job.plan(&costs::alignment(total, &options));

    let (mut seen, mut last_unit) = (HashSet::default(), None);
    let items = first.into_iter().map(Ok).chain(pairs).map(|pair| {
        let pair = pair?;
        let (originals, texts) = pair.forms();
        // The plural forms of one message may well be the same.
        let unit = pair.line.map(|line| (line, pair.extent.start));
        let is_new_unit = unit.is_none() || std::mem::replace(&mut last_unit, unit) != unit;
        let mut reason = rules.before_alignment(&originals, [&texts[0], &texts[1]]);
        if reason.is_none() {
            call.job.memory().charge_more(SEEN_BYTES, "finding repeats")?;
            reason = (!seen.insert(identity(&originals)) && is_new_unit).then_some(Reason::Repeat);
        }
        // A pair that is rejected already needs no links.
        Ok(((pair, originals, reason), reason.is_none().then_some(texts)))
    });
    let aligner = Aligner::new(context.engine(), &options)?;
    align_carrying(&aligner, items, total, &call.job, |(pair, originals, reason), texts, alignment| {
        let reason = match alignment {
            Err(error) if error.kind() == ErrorKind::Limit => Some(Reason::TooLong),
            alignment => {
                let alignment = alignment?;
                reason.or_else(|| rules.after_alignment(&originals, texts, &alignment))
            }
        };
        sorter.take(&pair, &originals, reason)
    })?;
    sorter.finish(call, files)
}
