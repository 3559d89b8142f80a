//! A whole file of links to score: a line per pair, or WPT's `sentence source target [S|P]` with a line per link.

use std::collections::BTreeMap;

use super::lines::TextFile;
use super::links::{self, LinkLine};
use super::skipped::Skip;
use crate::error::{Error, Result};
use crate::text::Link;

pub struct LinkFile {
    /// Zero-based, as far as the file's base is known.
    pub pairs: Vec<LinkLine>,
    /// It was read as zero-based, yet no link has a first word of either side.
    pub looks_one_based: bool,
}

impl LinkFile {
    /// Drops the blank lines that it has after the last of so many pairs.
    pub fn trim_to(&mut self, pairs: usize, file: &TextFile) {
        let extra = self.pairs.get(pairs..).unwrap_or_default();
        if extra.iter().all(|line| line.sure.is_empty() && line.possible.is_empty()) {
            (pairs..self.pairs.len()).for_each(|place| file.skip_at(place + 1, Skip::BlankEnd));
            self.pairs.truncate(pairs);
        }
    }
}

/// WPT's format is one-based in any case.
pub fn read(file: &TextFile, is_one_based: bool) -> Result<LinkFile> {
    let (mut is_wpt, mut pairs, mut numbered) = (None, Vec::new(), BTreeMap::new());
    let add = |line: &str| {
        let fields: Vec<&str> = line.split_ascii_whitespace().collect();
        if !fields.is_empty() {
            is_wpt.get_or_insert(fields.len() >= 3 && fields[..3].iter().all(|field| field.parse::<u32>().is_ok()));
        }
        match is_wpt {
            Some(true) if fields.is_empty() => Ok(()),
            Some(true) => add_wpt_link(&fields, &mut numbered),
            _ => parse_pair(line, is_one_based).map(|links| pairs.push(links)),
        }
    };
    file.lines()?.parse(add).collect::<Result<()>>()?;
    if is_wpt == Some(true) {
        if let Some((missing, _)) = (1..).zip(numbered.keys()).find(|(expected, number)| expected != *number) {
            let fault = format!("sentence {missing} has no line; if it has no links, add \"{missing} 0 0\"");
            return Err(Error::input(fault).at(file.name()));
        }
        return Ok(LinkFile { pairs: numbered.into_values().collect(), looks_one_based: false });
    }
    let least = pairs.iter_mut().flat_map(LinkLine::all_mut).map(|link| link.source.min(link.target)).min();
    Ok(LinkFile { looks_one_based: !is_one_based && least.is_some_and(|least| least > 0), pairs })
}

fn parse_pair(line: &str, is_one_based: bool) -> Result<LinkLine> {
    let mut links = links::parse(line)?;
    for link in links.all_mut().filter(|_| is_one_based) {
        let (source, target) = link.cell();
        let lowered = source.checked_sub(1).zip(target.checked_sub(1));
        (link.source, link.target) =
            lowered.ok_or_else(|| Error::input(format!("{source}-{target} has index 0, so it is not one-based")))?;
    }
    Ok(links)
}

/// A confidence may follow or replace the mark, and word 0 stands for no word.
fn add_wpt_link(fields: &[&str], pairs: &mut BTreeMap<u32, LinkLine>) -> Result<()> {
    let malformed = || Error::input("expected \"sentence source target\", counted from one, and perhaps S or P");
    let (numbers, rest) = fields.split_first_chunk::<3>().ok_or_else(malformed)?;
    let [Ok(sentence @ 1..), Ok(source), Ok(target)] = numbers.map(str::parse::<u32>) else { return Err(malformed()) };
    let rest = rest.split_last().filter(|(last, _)| last.parse::<f32>().is_ok()).map_or(rest, |(_, mark)| mark);
    let pair = pairs.entry(sentence).or_default();
    let list = match rest {
        [] | ["S" | "s"] => &mut pair.sure,
        ["P" | "p"] => &mut pair.possible,
        _ => return Err(malformed()),
    };
    let words = source.checked_sub(1).zip(target.checked_sub(1));
    list.extend(words.map(|(source, target)| Link { source, target, score: 1.0 }));
    Ok(())
}
