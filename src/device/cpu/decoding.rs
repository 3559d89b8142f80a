//! The operations of encoder-decoder models on the CPU.

use std::ops::Range;

use super::attend::{self, Bias};
use super::matrix::Matrix;
use super::{Cpu, Lane, choose, norm};
use crate::device::Neighbour;
use crate::device::decoding::{Addend, ChoiceRule, Constraints, Decoding, Heads, Normed, Placed, Reaches};
use crate::error::Result;

impl Decoding for Cpu {
    type Stream = Matrix;
    type Bias = Bias;

    fn load_bias(&self, values: &[f32], heads: usize) -> Result<Bias> {
        Ok(Bias { values: values.into(), radius: values.len() / heads / 2 })
    }

    fn look_up(
        &self,
        _lane: &mut Lane,
        embeddings: &Self::Embeddings,
        tokens: &[Placed],
        out: &mut Matrix,
    ) -> Result<()> {
        embeddings.look_up(tokens.iter().copied(), tokens.len(), out)
    }

    fn add_and_norm(
        &self,
        _lane: &mut Lane,
        stream: &mut Matrix,
        addend: Addend<Matrix>,
        normed: Normed<Self::Norm>,
        out: &mut Matrix,
    ) -> Result<()> {
        if let Addend::Start(rows) = addend {
            stream.reshape(rows.rows, rows.columns)?;
        }
        out.reshape(stream.rows, stream.columns)?;
        for row in 0..stream.rows {
            match addend {
                Addend::Start(rows) => stream.lines_mut(row).copy_from_slice(rows.lines(row)),
                Addend::Scaled(rows, factor) => {
                    stream.row_mut(row).iter_mut().zip(rows.row(row)).for_each(|(sum, added)| *sum += factor * added)
                }
                Addend::Nothing => {}
            }
            out.lines_mut(row).copy_from_slice(stream.lines(row));
            if let Normed::Layer(norm) | Normed::RootMeanSquare(norm) = normed {
                norm::layer_norm(self.isa, norm, matches!(normed, Normed::Layer(_)), out.lines_mut(row));
            }
        }
        Ok(())
    }

    fn multiply(&self, _lane: &mut Lane, factors: &Matrix, rows: &mut Matrix) -> Result<()> {
        (0..rows.rows).for_each(|row| {
            rows.row_mut(row).iter_mut().zip(factors.row(row)).for_each(|(value, factor)| *value *= factor)
        });
        Ok(())
    }

    /// Few translations reach their limit, so the cache grows as it is needed.
    fn remember(&self, _lane: &mut Lane, qkv: &Matrix, rows: Range<usize>, cache: &mut Matrix) -> Result<()> {
        let first_column = qkv.columns / 3;
        cache.reshape((rows.start + qkv.rows).next_power_of_two().min(rows.end), 2 * first_column)?;
        (0..qkv.rows).for_each(|row| cache.row_mut(rows.start + row).copy_from_slice(&qkv.row(row)[first_column..]));
        Ok(())
    }

    fn attend(
        &self,
        _lane: &mut Lane,
        inputs: [&Matrix; 2],
        reaches: &Reaches,
        heads: &Heads<Bias>,
        out: &mut Matrix,
    ) -> Result<()> {
        attend::attend(self, inputs, reaches, heads, out)
    }

    fn start_choosing(
        &self,
        lane: &mut Lane,
        logits: &mut Matrix,
        vocabulary: usize,
        rule: ChoiceRule,
        constraints: &Constraints,
    ) -> Result<()> {
        choose::choose(self, logits, vocabulary, rule, constraints).map(|choices| lane.choices = choices)
    }

    fn choices(&self, lane: &mut Lane) -> Result<Vec<Neighbour>> {
        Ok(std::mem::take(&mut lane.choices))
    }
}
