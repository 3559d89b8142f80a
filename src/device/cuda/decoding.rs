//! Launches the operations of encoder-decoder models. What changes from step to step goes in tables, so that steps
//! make the same series of launches and replay as a graph.

use std::ops::Range;

use super::encoder::{self, HALF_BYTES, MOST_TOKENS_FOR_GRAPHS};
use super::matrix::{Matrix, WIDTH_STEP, require};
use super::parameters::{self, Rows};
use super::queue::{Buffer, Queue, Table, padded};
use super::{Cuda, Embeddings, Lane, Norm};
use crate::device::Neighbour;
use crate::device::decoding::{
    Addend, ChoiceRule, Constraints, Decoding, Heads, MAX_CHOICES, Normed, Placed, Reach, Reaches,
};
use crate::error::{Error, Result};

/// Eight values in each lane of a warp.
const LARGEST_HEAD: usize = 256;

#[derive(Default)]
pub struct Stream {
    values: Buffer,
    rows: usize,
    columns: usize,
}

pub struct Bias {
    values: Buffer,
    heads: usize,
    radius: usize,
}

/// What a lane keeps between the operations of one step.
#[derive(Default)]
pub struct Step {
    /// Every layer attends to the same rows, so their tables are made and sent once.
    reaches: Vec<SentReaches>,
    choices: Buffer,
    /// The choices that are under way, and the vocabulary's size.
    awaited: [usize; 2],
}

struct SentReaches {
    reaches: Reaches,
    tables: [Table; 2],
    /// One more than the highest row that they name.
    end: usize,
}

impl Step {
    fn sent(&mut self, queue: &mut Queue, reaches: &Reaches) -> Result<&SentReaches> {
        self.reaches.retain(|sent| queue.still_has(&sent.tables[0]));
        let place = self.reaches.iter().position(|sent| sent.reaches == *reaches).unwrap_or(self.reaches.len());
        if place == self.reaches.len() {
            let is_listed = |reach: &Reach| !reach.keys.is_empty() && reach.keys.end as usize <= reaches.rows.len();
            require(reaches.queries.iter().all(is_listed), "attend")?;
            let entry = |reach: &Reach| parameters::Reach { keys: reach.keys.clone().into(), position: reach.position };
            let tables =
                queue.two_tables(&Vec::from_iter(reaches.queries.iter().map(entry)), &doubled(&reaches.rows))?;
            let end = reaches.rows.iter().max().map_or(0, |&row| row as usize + 1);
            self.reaches.push(SentReaches { reaches: reaches.clone(), tables, end });
        }
        Ok(&self.reaches[place])
    }
}

/// A list that grows with every step moves the tables after it only when it doubles.
fn doubled(entries: &[u32]) -> Vec<u32> {
    let mut entries = entries.to_vec();
    entries.resize(entries.len().next_power_of_two(), 0);
    entries
}

impl Decoding for Cuda {
    type Stream = Stream;
    type Bias = Bias;

    fn load_bias(&self, values: &[f32], heads: usize) -> Result<Bias> {
        require(heads > 0 && values.len() % (2 * heads) == heads, "load_bias")?;
        Ok(Bias { values: Queue::new(&self.kernels)?.buffer_of(values)?, heads, radius: values.len() / heads / 2 })
    }

    fn look_up(&self, lane: &mut Lane, embeddings: &Embeddings, tokens: &[Placed], out: &mut Matrix) -> Result<()> {
        lane.queue.wants_graphs = tokens.len() <= MOST_TOKENS_FOR_GRAPHS;
        encoder::embed(self, &mut lane.queue, embeddings, tokens, None, out)
    }

    fn add_and_norm(
        &self,
        lane: &mut Lane,
        stream: &mut Stream,
        addend: Addend<Matrix>,
        normed: Normed<Norm>,
        out: &mut Matrix,
    ) -> Result<()> {
        let (queue, kernel) = (&mut lane.queue, self.kernels.f16.add_and_norm);
        let (added, factor, starts) = match addend {
            Addend::Start(rows) => {
                stream.rows = 0;
                queue.reserve::<f32>(&mut stream.values, padded(rows.rows) * rows.columns)?;
                (stream.rows, stream.columns) = (rows.rows, rows.columns);
                (Some(rows), 1.0, true)
            }
            Addend::Scaled(rows, factor) => (Some(rows), factor, false),
            Addend::Nothing => (None, 0.0, false),
        };
        let (norm, centred) = match normed {
            Normed::Layer(norm) => (Some(norm), true),
            Normed::RootMeanSquare(norm) => (Some(norm), false),
            Normed::AsItIs => (None, false),
        };
        let fits = added.is_none_or(|rows| (rows.rows, rows.columns) == (stream.rows, stream.columns));
        require(fits && norm.is_none_or(|norm| norm.width == stream.columns), "add_and_norm")?;
        out.reshape(queue, stream.rows, stream.columns)?;
        let parameters = parameters::AddAndNorm {
            stream: queue.hold(&stream.values),
            addend: added.map_or(0, |rows| queue.hold(&rows.values)),
            out: queue.hold(&out.values),
            norm: Norm::hold_or_none(norm, stream.columns, queue),
            rows: padded(stream.rows) as u32,
            factor,
            starts: starts.into(),
            centred: centred.into(),
        };
        queue.launch(kernel.with(kernel.blocks(padded(stream.rows)), &parameters));
        Ok(())
    }

    fn multiply(&self, lane: &mut Lane, factors: &Matrix, matrix: &mut Matrix) -> Result<()> {
        require((factors.rows, factors.columns) == (matrix.rows, matrix.columns), "multiply")?;
        let (queue, kernel, rows) = (&mut lane.queue, self.kernels.f16.multiply, padded(matrix.rows));
        let [factors, values] = [factors, matrix].map(|matrix| queue.hold(&matrix.values));
        let parameters = parameters::Multiply { factors, values, rows: rows as u32, width: matrix.columns as u32 };
        queue.launch(kernel.with(kernel.blocks(rows), &parameters));
        Ok(())
    }

    fn remember(&self, lane: &mut Lane, qkv: &Matrix, rows: Range<usize>, cache: &mut Matrix) -> Result<()> {
        let (queue, kernel, width) = (&mut lane.queue, self.kernels.f16.remember, qkv.columns / 3 * 2);
        if rows.start == 0 {
            cache.reshape(queue, rows.end, width)?;
        }
        let is_aligned = qkv.columns.is_multiple_of(3 * WIDTH_STEP);
        require(is_aligned && qkv.rows <= rows.len() && (cache.rows, cache.columns) == (rows.end, width), "remember")?;
        let table = queue.table(&[Rows { first: rows.start as u32, count: qkv.rows as u32 }])?;
        let parameters = parameters::Remember {
            rows: table.address,
            from: queue.hold(&qkv.values) + (width / 2) as u64 * HALF_BYTES,
            cache: queue.hold(&cache.values),
            pitch: qkv.columns as u32,
            width: width as u32,
        };
        queue.launch(kernel.with(kernel.blocks(padded(qkv.rows)), &parameters));
        Ok(())
    }

    fn attend(
        &self,
        lane: &mut Lane,
        [queries, memory]: [&Matrix; 2],
        reaches: &Reaches,
        heads: &Heads<Bias>,
        out: &mut Matrix,
    ) -> Result<()> {
        let (Lane { queue, step, .. }, kernel, width) = (lane, self.kernels.f16.attend, heads.count * heads.size);
        if heads.size > LARGEST_HEAD || !heads.size.is_multiple_of(WIDTH_STEP) {
            return Err(Error::model(format!(
                "CUDA decodes with heads of 8, 16, ... 256 values, and these have {}",
                heads.size
            )));
        }
        let is_wide = queries.columns >= width
            && memory.columns >= 2 * width
            && heads.bias.is_none_or(|bias| bias.heads == heads.count);
        require(is_wide && reaches.queries.len() == queries.rows, "attend")?;
        out.reshape(queue, queries.rows, width)?;
        let &SentReaches { tables: [table, rows], end, .. } = step.sent(queue, reaches)?;
        require(end <= memory.rows, "attend")?;
        let parameters = parameters::Attend {
            reaches: table.address,
            rows: rows.address,
            queries: queue.hold(&queries.values),
            keys: queue.hold(&memory.values) + (memory.columns - 2 * width) as u64 * HALF_BYTES,
            bias: heads.bias.map_or(0, |bias| queue.hold(&bias.values)),
            out: queue.hold(&out.values),
            query_pitch: queries.columns as u32,
            key_pitch: memory.columns as u32,
            heads: heads.count as u32,
            size: heads.size as u32,
            radius: heads.bias.map_or(0, |bias| bias.radius as u32),
            scale: heads.scale,
        };
        queue.launch(kernel.with(kernel.blocks(table.padded_entries * heads.count), &parameters));
        Ok(())
    }

    fn start_choosing(
        &self,
        lane: &mut Lane,
        logits: &mut Matrix,
        vocabulary: usize,
        rule: ChoiceRule,
        constraints: &Constraints,
    ) -> Result<()> {
        let (Lane { queue, step, .. }, kernel, Constraints { rows, banned }) =
            (lane, self.kernels.f16.choose, constraints);
        let is_listed = rows.len() == logits.rows && rows.iter().all(|(range, _)| range.end as usize <= banned.len());
        require(
            is_listed && vocabulary <= logits.columns && banned.iter().all(|&token| (token as usize) < vocabulary),
            "choose",
        )?;
        require((1..=MAX_CHOICES).contains(&rule.choices()), "choose")?;
        queue.reserve::<Neighbour>(&mut step.choices, padded(rows.len()) * rule.choices())?;
        let entries =
            rows.iter().map(|(range, seed)| parameters::Constraint { banned: range.clone().into(), seed: *seed });
        let [table, banned] = queue.two_tables(&Vec::from_iter(entries), &doubled(banned))?;
        let (temperature, top_k, top_p) = match rule {
            ChoiceRule::Best(_) => (0.0, 0, 0.0),
            ChoiceRule::Sample { temperature, top_k, top_p } => (temperature, top_k.min(vocabulary) as u32, top_p),
        };
        let parameters = parameters::Choose {
            constraints: table.address,
            banned: banned.address,
            logits: queue.hold(&logits.values),
            out: queue.hold(&step.choices),
            pitch: logits.columns as u32,
            vocabulary: vocabulary as u32,
            choices: rule.choices() as u32,
            top_k,
            temperature,
            top_p,
        };
        queue.launch(kernel.with(table.padded_entries, &parameters));
        step.awaited = [rows.len() * rule.choices(), vocabulary];
        queue.submit()
    }

    fn choices(&self, lane: &mut Lane) -> Result<Vec<Neighbour>> {
        let [count, vocabulary] = std::mem::take(&mut lane.step.awaited);
        let checked = |choice: Neighbour| match choice.score {
            score if score.is_nan() => Err(Error::not_finite()),
            _ => Ok(if choice.index as usize >= vocabulary { Neighbour::NONE } else { choice }),
        };
        lane.queue.download_all(&lane.step.choices, count)?.into_iter().map(checked).collect()
    }
}
