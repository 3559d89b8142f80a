//! The 8-bit matrix product and its two quantisers.
//!
//! The depth is cut into blocks. Activations have a scale per row and block, which confines the damage of a
//! transformer's few huge channels; weights have a scale per column. Within a block, the positions 0 and 1 modulo 4 form
//! one group and 2 and 3 the other, as AVX2's byte product pairs them. Scales keep every group's Euclidean norm within
//! `GROUP_NORM`, so by Cauchy–Schwarz a group's sum of products fits 16 bits. They also keep each pair of weights
//! within ±128 in sum, so that the byte product never saturates. The integer sums are thus exact on every processor.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::Zeroable;

use super::math::{abs, fold, largest, sum};
use super::matrix::grow;
use super::product::{CACHED_BYTES, Sink};
use super::simd::{LANES, Line, Simd};
use crate::error::Result;
use crate::job::ranges;

/// Rows in a tile.
pub const ROWS: usize = 6;
/// Tiles that pass over the same panels while those are in the first-level cache.
pub const TILES_AT_ONCE: usize = 16;
const BLOCK_CACHE_LINES: usize = size_of::<WeightBlock>() / size_of::<Line>();
const BLOCK: usize = 128;
pub const BLOCK_LINES: usize = BLOCK / LANES;
/// 181² < 2¹⁵.
const GROUP_NORM: f32 = 181.0;
const LARGEST_CODE: f32 = 127.0;

#[derive(Clone, Zeroable)]
pub struct RowBlock {
    pub codes: [[u8; BLOCK]; ROWS],
    scales: [f32; ROWS],
}

#[repr(C, align(64))]
#[derive(Clone, Zeroable)]
pub struct WeightBlock {
    /// Minus the sum of each column's two groups, which cancels `Simd::CODE_OFFSET`.
    pub negated_sums: [[i16; 2]; LANES],
    /// For each four positions of the depth, those of sixteen columns.
    pub codes: [[[i8; 4]; LANES]; BLOCK / 4],
}

/// The smallest scale that keeps a block within the bounds after rounding, or NaN if a value is not finite.
#[inline(always)]
fn block_scale<V: Simd>(block: &[Line]) -> f32 {
    let (mut squares, mut peak) = (V::splat(0.0), V::splat(0.0));
    for line in block {
        let values = V::load(line);
        squares = values.mul_add(values, squares);
        peak = abs(values).at_least(peak);
    }
    let [a, b, c, d] = fold(squares.line(), |a, b| a + b);
    let rounding_room = 0.5 * (BLOCK as f32 / 2.0).sqrt();
    let by_norm = (a + b).max(c + d).sqrt() * (1.0 / (GROUP_NORM - rounding_room));
    // The floor keeps the reciprocal finite, and the squares from vanishing.
    let scale = by_norm.max(largest(peak) * (1.0 / LARGEST_CODE)).max(1e-18);
    if (a + b + c + d).is_finite() { scale } else { f32::NAN }
}

/// The line in units of `scale`, as codes. Adds the squares of what rounding loses to `loss`.
#[inline(always)]
fn rounded<V: Simd>(line: &Line, scale: f32, loss: &mut V) -> [u8; LANES] {
    // Adding 1.5·2²³ rounds to an integer.
    let (units, rounder) = (V::load(line) * V::splat(1.0 / scale), V::splat(12_582_912.0));
    let lost = V::load(line) - (units + rounder - rounder) * V::splat(scale);
    *loss = lost.mul_add(lost, *loss);
    units.codes()
}

impl RowBlock {
    /// For a row whose scale is set. Codes after a short last block keep what they held: the weights there are zero.
    #[inline(always)]
    fn set_codes<V: Simd>(&mut self, row: usize, values: &[Line], loss: &mut V) {
        let scale = self.scales[row];
        for (line, out) in values.iter().zip(self.codes[row].as_chunks_mut().0) {
            *out = rounded(line, scale, loss).map(|code| code.wrapping_add(V::CODE_OFFSET));
        }
    }
}

/// The left operand.
#[derive(Default)]
pub struct QuantizedRows {
    blocks: Vec<RowBlock>,
    blocks_per_row: usize,
    rows: usize,
}

impl QuantizedRows {
    pub fn reshape(&mut self, rows: usize, depth: usize) -> Result<()> {
        (self.rows, self.blocks_per_row) = (rows, depth.div_ceil(BLOCK));
        grow(&mut self.blocks, rows.div_ceil(ROWS) * self.blocks_per_row)
    }

    /// The blocks of each `ROWS` rows.
    pub fn tiles_mut(&mut self) -> impl Iterator<Item = &mut [RowBlock]> {
        self.blocks.chunks_exact_mut(self.blocks_per_row).take(self.rows.div_ceil(ROWS))
    }

    /// For each part of `blocks` of the depth, those blocks of every tile.
    pub fn parts_mut(&mut self, blocks: usize) -> Vec<Vec<&mut [RowBlock]>> {
        let mut parts = Vec::from_iter((0..self.blocks_per_row).step_by(blocks).map(|_| Vec::new()));
        for tile in self.tiles_mut() {
            parts.iter_mut().zip(tile.chunks_mut(blocks)).for_each(|(part, blocks)| part.push(blocks));
        }
        parts
    }
}

/// Stores `values` as row `row` of a tile. Returns the length of what rounding lost, which costs nothing if unused.
#[inline(always)]
pub fn quantize_row<V: Simd>(values: &[Line], tile: &mut [RowBlock], row: usize) -> f32 {
    let mut loss = V::splat(0.0);
    // A loop of its own, in which the blocks' long chains of steps overlap.
    for (values, block) in values.chunks(BLOCK_LINES).zip(&mut *tile) {
        block.scales[row] = block_scale::<V>(values);
    }
    for (values, block) in values.chunks(BLOCK_LINES).zip(tile) {
        block.set_codes(row, values, &mut loss);
    }
    sum(loss).sqrt()
}

/// The same for one block of all of a tile's rows.
#[inline(always)]
pub fn quantize_block<V: Simd>(rows: &[[Line; BLOCK_LINES]; ROWS], block: &mut RowBlock) {
    for (scale, values) in block.scales.iter_mut().zip(rows) {
        *scale = block_scale::<V>(values);
    }
    for (row, values) in rows.iter().enumerate() {
        block.set_codes(row, values, &mut V::splat(0.0));
    }
}

/// The right operand, in panels of sixteen columns.
pub struct QuantizedPanels {
    blocks: Vec<WeightBlock>,
    scales: Vec<Line>,
    blocks_per_panel: usize,
}

impl QuantizedPanels {
    pub fn new(depth: usize, columns: usize) -> Result<Self> {
        let scales = vec![Line::default(); columns.div_ceil(LANES)];
        let (mut blocks, blocks_per_panel) = (Vec::new(), depth.div_ceil(BLOCK));
        grow(&mut blocks, scales.len() * blocks_per_panel)?;
        Ok(Self { blocks, scales, blocks_per_panel })
    }

    pub fn count(&self) -> usize {
        self.scales.len()
    }

    pub fn panels_in_cache(&self) -> usize {
        (CACHED_BYTES / (self.blocks_per_panel * size_of::<WeightBlock>())).max(1)
    }

    /// Returns the length of what rounding lost, which costs nothing if unused.
    #[inline(always)]
    pub fn set_column<V: Simd>(&mut self, column: usize, values: &[Line]) -> f32 {
        let (mut scale, mut pair_peak) = (0.0, V::splat(0.0));
        for block in values.chunks(BLOCK_LINES) {
            let needed = block_scale::<V>(block);
            scale = if needed > scale || needed.is_nan() { needed } else { scale };
            for line in block {
                let partners = Line(from_fn(|lane| line.0[lane ^ 1]));
                pair_peak = abs(V::load(line) + V::load(&partners)).at_least(pair_peak);
            }
        }
        let by_pairs = largest(pair_peak) / LARGEST_CODE;
        let scale = if by_pairs > scale { by_pairs } else { scale };
        let (panel, lane, mut loss) = (column / LANES, column % LANES, V::splat(0.0));
        self.scales[panel].0[lane] = scale;
        for (values, block) in values.chunks(BLOCK_LINES).zip(&mut self.blocks[panel * self.blocks_per_panel..]) {
            let mut sums = [0i16; LANES];
            for (line, steps) in values.iter().zip(block.codes.as_chunks_mut::<4>().0) {
                let codes = rounded(line, scale, &mut loss);
                sums = from_fn(|place| sums[place] + i16::from(codes[place] as i8));
                steps
                    .iter_mut()
                    .zip(bytemuck::cast::<_, [[i8; 4]; 4]>(codes))
                    .for_each(|(step, four)| step[lane] = four);
            }
            let pairs: [[[i16; 2]; 2]; 4] = bytemuck::cast(sums);
            block.negated_sums[lane] =
                [0, 1].map(|group| -pairs.iter().map(|p| p[group][0] + p[group][1]).sum::<i16>());
        }
        sum(loss).sqrt()
    }
}

#[inline(always)]
pub fn multiply<V: Simd>(left: &QuantizedRows, right: &QuantizedPanels, panels: Range<usize>, sink: &mut impl Sink) {
    let paired = panels.start..panels.start + if V::WIDE { panels.len() / 2 * 2 } else { 0 };
    let next_part = panels.len() * right.blocks_per_panel * size_of::<WeightBlock>();
    for group in ranges(0..left.rows.div_ceil(ROWS), TILES_AT_ONCE) {
        let tile = |number: usize| {
            // Each tile fetches one line of every block of the weights that follow these.
            let ahead = if number < BLOCK_CACHE_LINES { next_part + number * size_of::<Line>() } else { 0 };
            let blocks = &left.blocks[number * left.blocks_per_row..][..left.blocks_per_row];
            (blocks, number * ROWS..left.rows.min((number + 1) * ROWS), ahead)
        };
        for panel in paired.clone().step_by(2) {
            for (blocks, rows, ahead) in group.clone().map(tile) {
                multiply_tile::<V, 2>(blocks, rows, right, panel, ahead, sink);
            }
        }
        for panel in paired.end..panels.end {
            for (blocks, rows, ahead) in group.clone().map(tile) {
                multiply_tile::<V, 1>(blocks, rows, right, panel, ahead, sink);
            }
        }
    }
}

/// What lies `ahead` bytes after each block of weights is fetched meanwhile.
#[inline(always)]
fn multiply_tile<V: Simd, const PANELS: usize>(
    tile: &[RowBlock],
    rows: Range<usize>,
    right: &QuantizedPanels,
    first_panel: usize,
    ahead: usize,
    sink: &mut impl Sink,
) {
    let weights: [_; PANELS] = from_fn(|place| &right.blocks[(first_panel + place) * tile.len()..][..tile.len()]);
    let mut sums = [[V::splat(0.0); ROWS]; PANELS];
    sink.expect::<V>(rows.start + ROWS..rows.end + ROWS, first_panel..first_panel + PANELS);
    for (block, left) in tile.iter().enumerate() {
        let weights: [_; PANELS] = from_fn(|place| &weights[place][block]);
        for weights in weights {
            V::prefetch(std::ptr::from_ref(weights).wrapping_byte_add(ahead));
        }
        let products = V::panel_products::<PANELS>(left, weights);
        for place in 0..PANELS {
            for row in 0..ROWS {
                sums[place][row] = products[place][row].mul_add(V::splat(left.scales[row]), sums[place][row]);
            }
        }
    }
    for (place, sums) in sums.iter_mut().enumerate() {
        let scales = V::load(&right.scales[first_panel + place]);
        for sum in sums {
            *sum = *sum * scales;
        }
    }
    sink.put(rows, first_panel, sums);
}
