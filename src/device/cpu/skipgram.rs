//! The step of skip-gram with negative sampling (Mikolov et al. 2013), on tables that all threads update without locks.

use super::math::{exp, sum};
use super::simd::{LANES, Line, SharedLine, vectorised};
use crate::error::Result;
use crate::random::Random;

/// Rows of weights. As in Hogwild (Niu et al. 2011), a thread may overwrite another's update, and training
/// bears the loss.
pub struct Table {
    lines: Vec<SharedLine>,
    stride: usize,
    width: usize,
}

impl Table {
    /// Values are uniform within ±`spread`.
    pub fn new(rows: usize, width: usize, spread: f32, random: &mut Random) -> Result<Self> {
        let (stride, mut lines) = (width.div_ceil(LANES), Vec::new());
        lines.try_reserve_exact(rows * stride)?;
        let mut value = |column| if column < width && spread > 0.0 { spread * random.signed() } else { 0.0 };
        lines.extend(
            (0..rows * stride)
                .map(|line| SharedLine::new(Line(std::array::from_fn(|lane| value(line % stride * LANES + lane))))),
        );
        Ok(Self { lines, stride, width })
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &[SharedLine] {
        &self.lines[row as usize * self.stride..][..self.stride]
    }

    /// The mean of some rows.
    pub fn mean(&mut self, rows: &[u32]) -> Vec<f32> {
        let mut mean = vec![0.0; self.width];
        for &row in rows {
            let values = self.row(row).iter().flat_map(|line| line.get().0);
            mean.iter_mut().zip(values).for_each(|(mean, value)| *mean += value / rows.len() as f32);
        }
        mean
    }
}

/// What the mean of some input rows should and should not predict.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    pub inputs: &'a Table,
    pub rows: &'a [u32],
    pub outputs: &'a Table,
    /// Groups of a true output and the noise drawn for it.
    pub targets: &'a [u32],
    pub group: usize,
    pub rate: f32,
}

#[derive(Default)]
pub struct Scratch(Vec<Line>);

vectorised! {
    /// Every input row gets the same update, and so does their mean. It is therefore kept up to date by itself, and the
    /// rows are read and written once for all groups.
    pub fn learn<V>(lesson: Lesson, scratch: &mut Scratch) {
        let Lesson { inputs, rows, outputs, targets, group, rate } = lesson;
        scratch.0.clear();
        scratch.0.resize(3 * inputs.stride, Line::default());
        let (hidden, rest) = scratch.0.split_at_mut(inputs.stride);
        let (first, gradient) = rest.split_at_mut(inputs.stride);
        for &row in rows {
            for (sum, cell) in hidden.iter_mut().zip(inputs.row(row)) {
                *sum = V::load_shared(cell).mul_add(V::splat(1.0 / rows.len() as f32), V::load(sum)).line();
            }
        }
        first.copy_from_slice(hidden);
        for group in targets.chunks_exact(group) {
            gradient.copy_from_slice(hidden);
            for (number, some) in group.chunks(LANES).enumerate() {
                let mut steps = Line::default();
                for (score, &target) in steps.0.iter_mut().zip(some) {
                    let mut products = V::splat(0.0);
                    for (hidden, cell) in hidden.iter().zip(outputs.row(target)) {
                        products = V::load(hidden).mul_add(V::load_shared(cell), products);
                    }
                    *score = sum(products);
                }
                steps = (V::splat(-rate) / (V::splat(1.0) + exp(V::splat(0.0) - V::load(&steps)))).line();
                for (place, (&target, step)) in some.iter().zip(steps.0).enumerate() {
                    let is_true = number + place == 0;
                    // Noise that is the true output teaches nothing, nor does noise that is already ruled out.
                    if !is_true && (target == group[0] || step > -1e-4 * rate) {
                        continue;
                    }
                    let step = V::splat(if is_true { step + rate } else { step });
                    for ((sum, hidden), cell) in gradient.iter_mut().zip(&*hidden).zip(outputs.row(target)) {
                        let output = V::load_shared(cell);
                        *sum = output.mul_add(step, V::load(sum)).line();
                        V::load(hidden).mul_add(step, output).store_shared(cell);
                    }
                }
            }
            hidden.copy_from_slice(gradient);
        }
        for &row in rows {
            for ((cell, now), before) in inputs.row(row).iter().zip(&*hidden).zip(&*first) {
                (V::load_shared(cell) + (V::load(now) - V::load(before))).store_shared(cell);
            }
        }
    }
}
