//! Launches the operations that a transformer is made of.

use std::ops::Range;

use foldhash::HashMap;
use half::f16;

use super::driver::Address;
use super::matrix::{Form, Matrix, require};
use super::parameters::{self, Operand, QueryTile, Rows};
use super::queue::{Queue, Table, padded};
use super::weights::{Embeddings, Linear, Norm, WordTable, read_row};
use super::{Cuda, Lane, fp8, product};
use crate::device::decoding::Placed;
use crate::device::{Activation, Batch, Part, Pooling, Queries, Tensor};
use crate::error::{Error, Result, try_filled};

/// The height of an mma tile, which is what a warp of kernels/attention.cu takes.
const QUERIES_PER_TILE: u32 = 16;
/// Past this, the kernels run for longer than their launches take, and graphs gain nothing.
pub const MOST_TOKENS_FOR_GRAPHS: usize = 2048;
pub const HALF_BYTES: u64 = 2;

/// The batch that a lane works on.
#[derive(Default)]
pub struct Sentences {
    rows: Vec<Rows>,
    pub tokens: Vec<Placed>,
    /// Every layer attends over the same tiles.
    tiles: Option<(Queries, Table)>,
}

impl Sentences {
    pub fn begin(&mut self, queue: &mut Queue, batch: &Batch) -> Result<()> {
        self.rows.clear();
        self.tokens.clear();
        self.tiles = None;
        let covers = batch.bounds.first() == Some(&0) && batch.bounds.last() == Some(&(batch.ids.len() as u32));
        require(covers && batch.bounds.is_sorted_by(|start, end| start < end), "begin")?;
        for sentence in batch.sentences() {
            self.rows.push((sentence.start as u32..sentence.end as u32).into());
        }
        self.tokens.extend(batch.placed());
        queue.wants_graphs = self.tokens.len() <= MOST_TOKENS_FOR_GRAPHS;
        Ok(())
    }

    fn tiles(&mut self, queue: &mut Queue, wanted: Queries) -> Result<Table> {
        if let Some((_, table)) = self.tiles.filter(|(queries, table)| *queries == wanted && queue.still_has(table)) {
            return Ok(table);
        }
        let mut tiles = Vec::new();
        for (&keys, sentence) in self.rows.iter().zip(0..) {
            match wanted {
                Queries::All => tiles.extend(keys.split(QUERIES_PER_TILE).map(|queries| QueryTile {
                    queries,
                    keys,
                    out_row: queries.first,
                })),
                Queries::First => tiles.push(QueryTile { queries: Rows { count: 1, ..keys }, keys, out_row: sentence }),
            }
        }
        Ok(self.tiles.insert((wanted, queue.table(&tiles)?)).1)
    }
}

pub fn check_head_size(size: usize) -> Result<()> {
    match size {
        32 | 64 => Ok(()),
        _ => Err(Error::model(format_args!("CUDA runs attention heads of size 32 or 64, and these have {size}"))),
    }
}

pub fn embed(
    cuda: &Cuda,
    queue: &mut Queue,
    embeddings: &Embeddings,
    tokens: &[Placed],
    norm: Option<&Norm>,
    out: &mut Matrix,
) -> Result<()> {
    let known = |token: &Placed| {
        (token.id as usize) < embeddings.word_count && (token.position as usize) < embeddings.position_count
    };
    require(norm.is_none_or(|norm| norm.width == embeddings.width) && tokens.iter().all(known), "embed")?;
    out.reshape(queue, tokens.len(), embeddings.width)?;
    let kernel = match (out.takes(queue, Form::Both)?, &cuda.kernels.fp8) {
        (true, Some(kernels)) => kernels.embed_fp8,
        _ => cuda.kernels.f16.embed,
    };
    let (table, words) = match &embeddings.words {
        WordTable::OnGpu(words) => (queue.table(tokens)?, queue.hold(words)),
        WordTable::OnHost(words) => send_with_rows(queue, tokens, words)?,
    };
    let parameters = parameters::Embed {
        tokens: table.address,
        words,
        positions: queue.hold(&embeddings.positions),
        norm: Norm::hold_or_none(norm, embeddings.width, queue),
        out: out.hold_both(queue),
    };
    queue.launch(kernel.with(kernel.blocks(table.padded_entries), &parameters));
    Ok(())
}

/// The tokens, numbered anew, and a word table of just their rows.
fn send_with_rows(queue: &mut Queue, tokens: &[Placed], words: &Tensor) -> Result<(Table, Address)> {
    let mut places: HashMap<u32, u32> = HashMap::default();
    let renumbered = Vec::from_iter(tokens.iter().map(|&token| {
        let next = places.len() as u32;
        Placed { id: *places.entry(token.id).or_insert(next), ..token }
    }));
    let (mut rows, mut floats) =
        (try_filled(f16::ZERO, padded(places.len()) * words.columns)?, vec![0.0; words.columns]);
    for (id, place) in places {
        read_row(words, id as usize, &mut floats, &mut rows[place as usize * words.columns..][..words.columns]);
    }
    queue.two_tables(&renumbered, &rows).map(|[tokens, rows]| (tokens, rows.first_entry()))
}

pub fn linear(
    cuda: &Cuda,
    queue: &mut Queue,
    input: &Matrix,
    linear: &Linear,
    activation: Activation,
    residual: Option<&Matrix>,
    out: &mut Matrix,
) -> Result<()> {
    let like_output = |matrix: &Matrix| (matrix.rows, matrix.columns) == (input.rows, linear.outputs);
    let fp8_kernels = linear.fp8_unit.and(cuda.kernels.fp8.as_ref());
    let has_form = input.form != if fp8_kernels.is_some() { Form::Halves } else { Form::Bytes };
    require(input.columns == linear.inputs && has_form && residual.is_none_or(like_output), "linear")?;
    out.reshape(queue, input.rows, linear.outputs)?;
    if input.rows == 0 {
        return Ok(());
    }
    let writes_fp8 = fp8_kernels.is_some() && residual.is_none() && out.takes(queue, Form::Bytes)?;
    let [large, small] = match fp8_kernels {
        Some(kernels) if writes_fp8 => [kernels.linear_large_fp8, kernels.linear_small_fp8],
        Some(kernels) => [kernels.linear_large_from_fp8, kernels.linear_small_from_fp8],
        None => [cuda.kernels.f16.linear_large, cuda.kernels.f16.linear_small],
    };
    let rows = padded(input.rows);
    let kernel =
        if product::tile_count(&large, rows, linear.outputs) >= cuda.fewest_large_tiles { large } else { small };
    // A product measures its operands in halves.
    let (values, depth) =
        if fp8_kernels.is_some() { (&input.bytes, linear.inputs / 2) } else { (&input.values, linear.inputs) };
    let a = Operand { values: queue.hold(values), rows: rows as u32, pitch: depth as u32 };
    let b = Operand { values: queue.hold(&linear.weights), rows: linear.stored_rows() as u32, ..a };
    let (operands, blocks) = product::prepare(&cuda.kernels, &kernel, a, b, depth)?;
    let parameters = parameters::Linear {
        operands,
        bias: queue.hold(&linear.bias),
        residual: residual.map_or(0, |residual| queue.hold(&residual.values)),
        out: queue.hold(if writes_fp8 { &out.bytes } else { &out.values }),
        rows: rows as u32,
        columns: linear.outputs as u32,
        activation: match activation {
            Activation::Identity => 0,
            Activation::Gelu => 1,
            Activation::GeluTanh => 2,
            Activation::Relu => 3,
            Activation::Tanh => 4,
        },
        scale: linear.fp8_unit.map_or(1.0, |unit| unit * fp8::ACTIVATION_UNIT),
    };
    queue.launch(kernel.with(blocks, &parameters));
    Ok(())
}

pub fn attention(
    cuda: &Cuda,
    lane: &mut Lane,
    qkv: &Matrix,
    heads: usize,
    queries: Queries,
    out: &mut Matrix,
) -> Result<()> {
    let Lane { queue, sentences, .. } = lane;
    require(heads > 0 && qkv.columns.is_multiple_of(3 * heads) && qkv.rows == sentences.tokens.len(), "attention")?;
    let width = qkv.columns / 3;
    check_head_size(width / heads)?;
    out.reshape(queue, if queries == Queries::All { qkv.rows } else { sentences.rows.len() }, width)?;
    let ([narrow, wide], out) = match (out.takes(queue, Form::Bytes)?, &cuda.kernels.fp8) {
        (true, Some(kernels)) => ([kernels.attention_32_fp8, kernels.attention_64_fp8], &out.bytes),
        _ => ([cuda.kernels.f16.attention_32, cuda.kernels.f16.attention_64], &out.values),
    };
    let kernel = if width / heads == 32 { narrow } else { wide };
    let tiles = sentences.tiles(queue, queries)?;
    let (start, part_bytes) = (queue.hold(&qkv.values), width as u64 * HALF_BYTES);
    let parameters = parameters::Attention {
        tiles: tiles.address,
        queries: start,
        keys: start + part_bytes,
        values: start + 2 * part_bytes,
        out: queue.hold(out),
        pitch: qkv.columns as u32,
        heads: heads as u32,
    };
    queue.launch(kernel.with(kernel.blocks(tiles.padded_entries) * heads, &parameters));
    Ok(())
}

pub fn layer_norm(cuda: &Cuda, queue: &mut Queue, norm: &Norm, matrix: &mut Matrix) -> Result<()> {
    require(matrix.columns == norm.width, "layer_norm")?;
    let kernel = match (matrix.takes(queue, Form::Both)?, &cuda.kernels.fp8) {
        (true, Some(kernels)) => kernels.layer_norm_fp8,
        _ => cuda.kernels.f16.layer_norm,
    };
    let (rows, values) = (padded(matrix.rows), matrix.hold_both(queue));
    let parameters = parameters::LayerNorm { values, rows: rows as u64, norm: norm.hold(queue) };
    queue.launch(kernel.with(kernel.blocks(rows), &parameters));
    Ok(())
}

pub fn normalize(cuda: &Cuda, queue: &mut Queue, matrix: &mut Matrix) {
    let (rows, kernel) = (padded(matrix.rows), cuda.kernels.f16.normalize);
    matrix.form = Form::Halves;
    let values = queue.hold(&matrix.values);
    let parameters = parameters::Normalize { values, rows: rows as u32, width: matrix.columns as u32 };
    queue.launch(kernel.with(kernel.blocks(rows), &parameters));
}

pub fn pool(cuda: &Cuda, lane: &mut Lane, states: &Matrix, modes: &[Pooling], out: &mut Matrix) -> Result<()> {
    require(states.rows == lane.sentences.tokens.len() && !modes.is_empty(), "pool")?;
    modes.iter().enumerate().try_for_each(|(index, &mode)| {
        let reduction = Reduction { mode, unit_length: false, part: Part { index, count: modes.len() } };
        reduction.launch(cuda, &mut lane.queue, states, &lane.sentences.rows, out)
    })
}

pub fn gather(
    cuda: &Cuda,
    queue: &mut Queue,
    states: &Matrix,
    groups: &[Range<u32>],
    unit_length: bool,
    part: Part,
    out: &mut Matrix,
) -> Result<()> {
    require(part.index < part.count, "gather")?;
    let groups: Vec<Rows> = groups.iter().map(|group| states.checked_rows(group, "gather")).collect::<Result<_>>()?;
    Reduction { mode: Pooling::Mean, unit_length, part }.launch(cuda, queue, states, &groups, out)
}

struct Reduction {
    mode: Pooling,
    unit_length: bool,
    part: Part,
}

impl Reduction {
    fn launch(self, cuda: &Cuda, queue: &mut Queue, states: &Matrix, groups: &[Rows], out: &mut Matrix) -> Result<()> {
        out.reshape(queue, groups.len(), states.columns * self.part.count)?;
        let (table, kernel) = (queue.table(groups)?, cuda.kernels.f16.pool);
        let parameters = parameters::Pool {
            groups: table.address,
            states: queue.hold(&states.values),
            out: queue.hold(&out.values) + (self.part.index * states.columns) as u64 * HALF_BYTES,
            width: states.columns as u32,
            out_pitch: out.columns as u32,
            mode: match self.mode {
                Pooling::First => 0,
                Pooling::Max => 1,
                Pooling::Mean => 2,
                Pooling::SumOverRoot => 3,
                Pooling::WeightedMean => 4,
                Pooling::Last => 5,
            },
            unit_length: self.unit_length.into(),
        };
        queue.launch(kernel.with(kernel.blocks(table.padded_entries), &parameters));
        Ok(())
    }
}
