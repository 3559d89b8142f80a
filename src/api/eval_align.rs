//! Scoring word links: the conventions of gold links, and warnings where a file seems to follow another.

use super::call::Call;
use super::options::Options;
use crate::error::{Error, Result};
use crate::eval::AlignmentScore;
use crate::formats::lines::TextFile;
use crate::formats::link_file;
use crate::formats::links::LinkLine;
use crate::job::NoteKind;

/// The fall in error rate, with the gold's sides exchanged, that earns a warning.
const CLEAR_GAIN: f64 = 0.1;

pub fn score(call: &Call, gold_file: &TextFile, found_file: &TextFile) -> Result<AlignmentScore> {
    let options = call.options;
    let warn = |text: String| call.job.note([NoteKind::Warning.note(text)]);
    let (gold_name, found_name) = (gold_file.name(), found_file.name());
    let mut gold = link_file::read(gold_file, options.one_based)?;
    let mut found = link_file::read(found_file, options.one_based_found)?;
    gold.trim_to(found.pairs.len(), gold_file);
    found.trim_to(gold.pairs.len(), found_file);
    let (gold_lines, found_lines) = (gold.pairs.len(), found.pairs.len());
    if gold_lines != found_lines {
        return Err(Error::input(format!("{gold_name} has {gold_lines} lines, but {found_name} has {found_lines}")));
    }
    gold.pairs.iter_mut().for_each(|pair| adjust_gold(pair, options));
    if gold.pairs.iter().all(|pair| pair.sure.is_empty()) {
        return Err(Error::input("the file has no sure links").at(gold_name));
    }
    for (file, name, option) in [(&gold, &gold_name, "`one_based`"), (&found, &found_name, "`one_based_found`")] {
        if file.looks_one_based {
            warn(format!("{name} looks one-based, since no link has index 0; if it is, add {option}"));
        }
    }
    let score = total(&gold.pairs, &found.pairs);
    gold.pairs.iter_mut().for_each(LinkLine::invert);
    if total(&gold.pairs, &found.pairs).error_rate() < score.error_rate() - CLEAR_GAIN {
        let change = if options.reverse_gold { "drop" } else { "add" };
        warn(format!("{gold_name} fits far better with its sides exchanged; if they are, {change} `reverse_gold`"));
    }
    Ok(score)
}

fn adjust_gold(pair: &mut LinkLine, options: &Options) {
    if options.reverse_gold {
        pair.invert();
    }
    if options.all_sure {
        pair.sure.append(&mut pair.possible);
    }
    if options.ignore_possible {
        pair.possible.clear();
    }
}

fn total(gold: &[LinkLine], found: &[LinkLine]) -> AlignmentScore {
    let mut score = AlignmentScore::default();
    for (gold, found) in gold.iter().zip(found) {
        score.add(&gold.sure, &gold.possible, &[&found.sure[..], &found.possible].concat());
    }
    score
}
