//! `bli eval align`: the conventions of gold links, and warnings where a file seems to follow another.

use bli::eval::AlignmentScore;
use bli::formats::lines::TextFile;
use bli::formats::link_file;
use bli::formats::links::LinkLine;
use bli::{Error, Result};

use crate::console::Console;

/// The fall in error rate, with the gold's sides exchanged, that earns a warning.
const CLEAR_GAIN: f64 = 0.1;

#[derive(clap::Args)]
pub struct LinkFlags {
    /// GOLD counts words from one
    #[arg(long, alias = "oneRef")]
    one_based: bool,
    /// FOUND counts words from one
    #[arg(long, alias = "oneHyp")]
    one_based_found: bool,
    /// GOLD has the target word first
    #[arg(long, alias = "reverseRef")]
    reverse_gold: bool,
    /// Count possible links as sure
    #[arg(long, alias = "allSure", conflicts_with = "ignore_possible")]
    all_sure: bool,
    /// Leave possible links out
    #[arg(long, alias = "ignorePossible")]
    ignore_possible: bool,
}

impl LinkFlags {
    /// Warnings put the figures in doubt, so --quiet does not drop them.
    pub fn score(&self, gold_file: &TextFile, found_file: &TextFile, console: &Console) -> Result<AlignmentScore> {
        let (gold_name, found_name) = (gold_file.name(), found_file.name());
        let mut gold = link_file::read(gold_file, self.one_based)?;
        let mut found = link_file::read(found_file, self.one_based_found)?;
        gold.trim_to(found.pairs.len(), gold_file);
        found.trim_to(gold.pairs.len(), found_file);
        let (gold_lines, found_lines) = (gold.pairs.len(), found.pairs.len());
        if gold_lines != found_lines {
            return Err(Error::input(format!(
                "{gold_name} has {gold_lines} lines, but {found_name} has {found_lines}"
            )));
        }
        gold.pairs.iter_mut().for_each(|pair| self.adjust_gold(pair));
        if gold.pairs.iter().all(|pair| pair.sure.is_empty()) {
            return Err(Error::input("the file has no sure links").at(gold_name));
        }
        for (file, name, flag) in [(&gold, &gold_name, "--one-based"), (&found, &found_name, "--one-based-found")] {
            if file.looks_one_based {
                console.fail(format_args!("{name} looks one-based, since no link has index 0; if it is, add {flag}"));
            }
        }
        let score = total(&gold.pairs, &found.pairs);
        gold.pairs.iter_mut().for_each(LinkLine::invert);
        if total(&gold.pairs, &found.pairs).error_rate() < score.error_rate() - CLEAR_GAIN {
            let change = if self.reverse_gold { "drop" } else { "add" };
            console.fail(format_args!(
                "{gold_name} fits far better with its sides exchanged; if they are, {change} --reverse-gold"
            ));
        }
        Ok(score)
    }

    fn adjust_gold(&self, pair: &mut LinkLine) {
        if self.reverse_gold {
            pair.invert();
        }
        if self.all_sure {
            pair.sure.append(&mut pair.possible);
        }
        if self.ignore_possible {
            pair.possible.clear();
        }
    }
}

fn total(gold: &[LinkLine], found: &[LinkLine]) -> AlignmentScore {
    let mut score = AlignmentScore::default();
    for (gold, found) in gold.iter().zip(found) {
        score.add(&gold.sure, &gold.possible, &[&found.sure[..], &found.possible].concat());
    }
    score
}
