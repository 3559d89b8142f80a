//! Plain loops, for any processor.

use std::array::from_fn;

use half::f16;

use super::{LANES, Line, ROWS, RowBlock, Simd, WeightBlock, operators};

#[derive(Clone, Copy)]
pub struct Portable([f32; LANES]);

macro_rules! binary {
    ($operation:expr, $a:expr, $b:expr) => {
        Portable(from_fn(|lane| $operation($a.0[lane], $b.0[lane])))
    };
}
operators!(Portable, std::ops::Add::add, std::ops::Sub::sub, std::ops::Mul::mul, std::ops::Div::div);

impl Simd for Portable {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(line: &Line) -> Self {
        Self(line.0)
    }

    #[inline(always)]
    fn line(self) -> Line {
        Line(self.0)
    }

    #[inline(always)]
    fn widen(halves: &[f16; LANES]) -> Self {
        Self(halves.map(f16::to_f32))
    }

    /// Not fused, which without hardware support would be a library call per lane.
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        binary!(|value, floor| if floor > value { floor } else { value }, self, floor)
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        binary!(|value, ceiling| if ceiling < value { ceiling } else { value }, self, ceiling)
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        Self(self.0.map(|value| f32::from_bits(value.to_bits() << 23)))
    }

    #[inline(always)]
    fn reaches(self, other: Self) -> u16 {
        (0..LANES).fold(0, |mask, lane| mask | u16::from(self.0[lane] >= other.0[lane]) << lane)
    }

    #[inline(always)]
    fn interleaved(self, other: Self) -> [Self; 2] {
        [0, LANES / 2].map(|first| Self(from_fn(|lane| [self, other][lane % 2].0[first + lane / 2])))
    }

    #[inline(always)]
    fn codes(self) -> [u8; LANES] {
        self.0.map(|value| value.round_ties_even() as i8 as u8)
    }

    #[inline(always)]
    fn block_products(rows: &RowBlock, weights: &WeightBlock) -> [Self; ROWS] {
        rows.codes.each_ref().map(|row| {
            let mut sums = [0i16; 4 * LANES];
            for (four, step) in row.as_chunks::<4>().0.iter().zip(&weights.codes) {
                let repeated: [u8; 4 * LANES] = bytemuck::cast([*four; LANES]);
                for (sum, (&code, &weight)) in sums.iter_mut().zip(repeated.iter().zip(step.as_flattened())) {
                    *sum = sum.wrapping_add(i16::from(code as i8) * i16::from(weight));
                }
            }
            Self(from_fn(|lane| sums[4 * lane..][..4].iter().map(|&sum| i32::from(sum)).sum::<i32>() as f32))
        })
    }
}
