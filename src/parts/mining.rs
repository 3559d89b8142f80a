//! Blocks of vectors, and their neighbours in other blocks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::origin::{BLOCK, INDEX, MODEL, Origin};
use super::part::Part;
use crate::device::{Neighbour, Neighbours, Rows};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::mine::{self, MineOptions, Mined};
use crate::model::{Engine, Model, Readout, SentenceVectors};
use crate::storage::{Array, Key};
use crate::text::Texts;

const VECTORS: &str = "part-with-vectors";
pub const NEIGHBOURS: &str = "part-with-neighbours";
const VALUES: &str = "values";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Block {
    side: usize,
    first_row: usize,
    rows: usize,
    /// Values or neighbours in a row.
    width: usize,
}

/// The block, and the number of the other side's rows that it has met.
type Searched = (Block, usize);

fn neighbours_part(searched: Searched, found: &Neighbours, origin: &Origin) -> Result<Part> {
    let mut part = Part::new(NEIGHBOURS, &searched, origin)?;
    part.0.put(VALUES, &found.lists);
    Ok(part)
}

fn neighbours_of(part: &Part) -> Result<(Searched, Neighbours)> {
    let searched @ (block, _): Searched = part.summary(NEIGHBOURS)?;
    Ok((searched, Neighbours { k: block.width, lists: part.0.get_exactly(VALUES, block.rows * block.width)?.into() }))
}

/// The vectors of a side's rows from `first_row` on.
pub fn embed(model: &Model, rows: &dyn Texts, side: usize, first_row: usize, job: &Job) -> Result<Part> {
    if rows.count() == 0 || first_row.saturating_add(rows.count()) >= u32::MAX as usize {
        return Err(Error::argument("a block needs at least one row, and a side has fewer than 4 billion"));
    }
    job.begin(Stage::Embed, rows.count() as u64)?;
    let vectors = model.encode_all(rows, side, Readout::Sentence, job)?.vectors;
    let place = Key::default().and_values(&[side as u64, first_row as u64]);
    let origin = Origin::of_rows(rows.iter(), place).with(MODEL, model.fingerprint(job)?);
    let mut part = Part::new(VECTORS, &Block { side, first_row, rows: rows.count(), width: vectors.width() }, &origin)?;
    part.0.put(VALUES, &vectors.block(0..rows.count(), model.device().pool())?);
    Ok(part)
}

/// The neighbours of the source block's rows in the target block, and the reverse.
pub fn search(model: &Model, parts: [&Part; 2], options: &MineOptions, job: &Job) -> Result<[Part; 2]> {
    let read = |side: usize| -> Result<(Block, SentenceVectors)> {
        let block: Block = parts[side].summary(VECTORS)?;
        let values = parts[side].0.get_exactly(VALUES, block.rows * block.width)?;
        let is_own_side = (block.side == side).then(|| (block, SentenceVectors::from_rounded(values, block.width)));
        is_own_side
            .ok_or_else(|| Error::argument("the first block must be of the source, and the second of the target"))
    };
    let (sides, k) = ([read(0)?, read(1)?], options.searched_neighbours(true));
    let origins = [parts[0].origin()?, parts[1].origin()?];
    origins[0].require_all_of(&origins[1])?;
    let found = crate::search::search(model.device(), [&sides[0].1, &sides[1].1], k, options.index.as_ref(), job)?;
    let found = found.ok_or_else(|| Error::argument("a block is empty"))?;
    let part = |side: usize| {
        let (own, other) = (sides[side].0, sides[1 - side].0);
        let mut padded = Neighbours::unfilled(own.rows, k, job.memory())?;
        padded.merge(0, &found[side], other.first_row, model.device().pool());
        // Its shares are the blocks that it has met.
        let mut origin = origins[1 - side].clone().with(INDEX, Key::default().and_options(&options.index));
        if origins[side].has_gaps {
            origin.has_gaps = true;
        } else {
            origin = origin.with(BLOCK, Key(origins[side].rows));
        }
        neighbours_part((Block { width: k, ..own }, other.rows), &padded, &origin)
    };
    Ok([part(0)?, part(1)?])
}

pub fn merge(parts: &[&Part], pool: &Pool, job: &Job) -> Result<Part> {
    let ((block, mut met), mut all) = neighbours_of(parts[0])?;
    for part in &parts[1..] {
        let ((same, more), found) = neighbours_of(part)?;
        if same != block {
            return Err(Error::argument(
                "neighbours of different blocks, or found with different options, cannot be merged",
            ));
        }
        all.merge(0, &found, 0, pool);
        met += more;
        job.advance(0)?;
    }
    neighbours_part((block, met), &all, &Part::common_origin(parts)?)
}

/// From the merged neighbours of all blocks of both sides.
pub fn mine(engine: Engine, parts: &[&Part], options: &MineOptions, job: &Job) -> Result<Mined> {
    let mut blocks: Vec<(Searched, &Part)> =
        parts.iter().map(|&part| Ok((part.summary(NEIGHBOURS)?, part))).collect::<Result<_>>()?;
    blocks.sort_by_key(|((block, _), _)| block.first_row);
    let of_side = |side: usize| blocks.iter().filter(move |((block, _), _)| block.side == side);
    let rows = [0, 1].map(|side| of_side(side).map(|((block, _), _)| block.rows).sum::<usize>());
    let joined = |side: usize| {
        let k = options.searched_neighbours(true).min(rows[1 - side]);
        let mut lists: Array<Neighbour> = Array::new(job.memory());
        for &((block, met), part) in of_side(side) {
            if met != rows[1 - side]
                || block.first_row * k != lists.len()
                || block.width != options.searched_neighbours(true)
            {
                return Err(Error::argument(
                    "every block is needed once, searched with these options and merged over all blocks of the other side",
                ));
            }
            neighbours_of(part)?
                .1
                .rows()
                .try_for_each(|list| lists.extend_from_slice(&list[..k]))
                .and(job.advance(0))?;
        }
        Ok(Neighbours { k, lists })
    };
    if blocks.is_empty() {
        return Ok(Mined::default());
    }
    let found = [joined(0)?, joined(1)?];
    let origins = |side: usize| of_side(side).map(|(_, part)| part.origin()).collect::<Result<Vec<_>>>();
    check_all_have_met(&origins(0)?, &origins(1)?)?;
    mine::mine_neighbours(engine, &found, options, job)
}

/// The right numbers of rows could still be those of another corpus or model.
fn check_all_have_met(sources: &[Origin], targets: &[Origin]) -> Result<()> {
    if sources.iter().chain(targets).any(|origin| origin.has_gaps) {
        return Ok(());
    }
    for (own, other) in [(sources, targets), (targets, sources)] {
        let others: BTreeSet<u128> = other.iter().filter_map(|origin| origin.setting(BLOCK)).collect();
        for origin in own {
            for name in [MODEL, INDEX] {
                origin.require(name, other[0].setting(name).unwrap_or_default())?;
            }
            if origin.shares != others {
                return Err(Error::argument("a block was searched against other blocks than the given ones"));
            }
        }
    }
    Ok(())
}
