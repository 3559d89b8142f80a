//! Translations against a glossary.

use std::io::Write;

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::options::Step;
use super::spec::{BITEXT, MainOutput, Spec};
use crate::error::{Error, Result};
use crate::formats::lexicon;
use crate::formats::lines::as_column;
use crate::formats::output::TEXT;
use crate::formats::segment::SegmentPair;
use crate::job::Stage;
use crate::model::chunks;
use crate::termbase::Checker;
use crate::text::counted;
use crate::text::grammar::Grammar;

pub(super) const SPEC: Spec = Spec {
    command: "check",
    inputs: BITEXT,
    output: MainOutput::File,
    steps: &[&[Step::Columns, Step::Glossary]],
    spellings: &[],
    run,
};

/// The report's count of missing translations.
pub const VIOLATIONS: &str = "violations";
/// The pairs from which languages that nobody names are recognised.
const SAMPLE_PAIRS: usize = 1000;
const CHUNK_BYTES: usize = 32 << 10;

fn run(call: &Call, files: &Files) -> Result<()> {
    let path =
        call.options.glossary.as_deref().ok_or_else(|| Error::argument("name the terms to check with `glossary`"))?;
    let (mut output, bitext, file) = (files.open_output(TEXT)?, files.bitext()?, call.text_file(path));
    let (mut glossary, total) = (lexicon::read_entries(&file)?, bitext.check(&call.job)?);
    let mut pairs = bitext.segments()?;
    let first: Vec<SegmentPair> = pairs.by_ref().take(SAMPLE_PAIRS).collect::<Result<_>>()?;
    let mut languages = bitext.languages();
    let grammar =
        |side: usize, tag: &Option<String>| Grammar::of(tag.as_deref(), first.iter().map(|pair| &*pair.texts[side]));
    if languages == [None, None] {
        // Recognition is trusted only so far as to tell which way round the glossary is.
        let _ = glossary.turn_to(&[0, 1].map(|side| grammar(side, &None).tag()));
        languages = glossary.languages.clone();
    }
    glossary.turn_to(&languages).map_err(|error| error.at(file.name()))?;
    let checker = Checker::new(
        &glossary,
        [0, 1].map(|side| grammar(side, &languages[side].clone().or(glossary.languages[side].clone()))),
    );

    let (context, failure) = (call.context(Need::Threads)?, output.failure());
    let (mut number, mut terms, mut violations) = (0, 0, 0);
    // A segment that is not translated yet breaks no rule.
    let check = |pair: &SegmentPair| {
        if pair.texts[1].trim().is_empty() {
            Default::default()
        } else {
            checker.check([&pair.texts[0], &pair.texts[1]])
        }
    };
    call.job.begin(Stage::Count, total as u64)?;
    context.engine().pool().run(
        &call.job,
        chunks(first.into_iter().map(Ok).chain(pairs), CHUNK_BYTES, |pair| pair.texts[0].len() + pair.texts[1].len()),
        |chunk, _| Ok((Vec::from_iter(chunk.iter().map(check)), chunk)),
        |(results, chunk)| {
            for (pair, (findings, found)) in chunk.iter().zip(results) {
                (number, terms, violations) = (number + 1, terms + found, violations + findings.len());
                for finding in findings {
                    let cells = [finding.term, &finding.expected.join(" | "), &pair.texts[0], &pair.texts[1], &pair.id]
                        .map(|cell| as_column(cell).into_owned());
                    writeln!(output, "{}\t{}", pair.line.unwrap_or(number), cells.join("\t").trim_end_matches('\t'))
                        .map_err(&failure)?;
                }
            }
            call.job.advance(chunk.len() as u64)
        },
    )?;
    call.job.count("pairs", number);
    call.job.count("terms", terms);
    call.job.count(VIOLATIONS, violations);
    call.job.summarise(format!(
        "{} read, {} found, {violations} without their translation",
        counted(number, "pair"),
        counted(terms, "term")
    ));
    output.finish()
}
