//! NEON with the dot-product extension. Every intrinsic here is safe to run for the reason given on [`Simd`].

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::cast;
use half::f16;

use super::{LANES, Line, ROWS, RowBlock, SharedLine, Simd, WeightBlock, operators};

#[derive(Clone, Copy)]
pub struct Neon([float32x4_t; 4]);

/// An array of the expression's value for each of the four registers.
macro_rules! each {
    (|$i:ident| $value:expr) => {
        each!(|$i| $value, 0 1 2 3)
    };
    (|$i:ident| $value:expr, $($index:literal)*) => {
        [$({ let $i = $index; $value }),*]
    };
}
macro_rules! binary {
    ($operation:expr, $a:expr, $b:expr) => {
        unsafe { Neon(each!(|i| $operation($a.0[i], $b.0[i]))) }
    };
}
operators!(Neon, vaddq_f32, vsubq_f32, vmulq_f32, vdivq_f32);

impl Simd for Neon {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        unsafe { Self([vdupq_n_f32(value); 4]) }
    }

    #[inline(always)]
    fn load(line: &Line) -> Self {
        Self(cast(*line))
    }

    #[inline(always)]
    fn line(self) -> Line {
        cast(self.0)
    }

    #[inline(always)]
    fn load_shared(line: &SharedLine) -> Self {
        let (a, b, c, d);
        // SAFETY: see `SharedLine`.
        unsafe {
            asm!("ldp {1:q}, {2:q}, [{0}]", "ldp {3:q}, {4:q}, [{0}, #32]", in(reg) line,
                out(vreg) a, out(vreg) b, out(vreg) c, out(vreg) d, options(readonly, nostack, preserves_flags))
        };
        Self([a, b, c, d])
    }

    #[inline(always)]
    fn store_shared(self, line: &SharedLine) {
        let [a, b, c, d] = self.0;
        // SAFETY: see `SharedLine`.
        unsafe {
            asm!("stp {1:q}, {2:q}, [{0}]", "stp {3:q}, {4:q}, [{0}, #32]", in(reg) line,
                in(vreg) a, in(vreg) b, in(vreg) c, in(vreg) d, options(nostack, preserves_flags))
        };
    }

    #[inline(always)]
    fn widen(halves: &[f16; LANES]) -> Self {
        let quarters: [uint16x4_t; 4] = cast(*halves);
        Self(each!(|i| {
            let wide;
            unsafe {
                asm!("fcvtl {:v}.4s, {:v}.4h", out(vreg) wide, in(vreg) quarters[i], options(pure, nomem, nostack))
            };
            wide
        }))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        unsafe { Self(each!(|i| vfmaq_f32(term.0[i], self.0[i], factor.0[i]))) }
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        binary!(vmaxq_f32, self, floor)
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        binary!(vminq_f32, self, ceiling)
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        unsafe { Self(each!(|i| cast(vshlq_n_u32::<23>(cast(self.0[i]))))) }
    }

    #[inline(always)]
    fn reaches(self, other: Self) -> u16 {
        let bits = cast([1u32, 2, 4, 8]);
        let masks = unsafe { each!(|i| vaddvq_u32(vandq_u32(vcgeq_f32(self.0[i], other.0[i]), bits))) };
        (masks[0] | masks[1] << 4 | masks[2] << 8 | masks[3] << 12) as u16
    }

    #[inline(always)]
    fn interleaved(self, other: Self) -> [Self; 2] {
        let (low, high) = (binary!(vzip1q_f32, self, other).0, binary!(vzip2q_f32, self, other).0);
        [Self([low[0], high[0], low[1], high[1]]), Self([low[2], high[2], low[3], high[3]])]
    }

    #[inline(always)]
    fn codes(self) -> [u8; LANES] {
        unsafe {
            let [a, b, c, d] = each!(|i| vqmovn_s32(vcvtnq_s32_f32(self.0[i])));
            cast([vqmovn_s16(vcombine_s16(a, b)), vqmovn_s16(vcombine_s16(c, d))])
        }
    }

    #[inline(always)]
    fn block_products(rows: &RowBlock, weights: &WeightBlock) -> [Self; ROWS] {
        unsafe {
            let mut sums = [[vdupq_n_s32(0); 4]; ROWS];
            for (step, codes) in weights.codes.iter().enumerate() {
                let columns: [int8x16_t; 4] = cast(*codes);
                for (sums, row) in sums.iter_mut().zip(&rows.codes) {
                    let four = cast(vdupq_n_s32(i32::from_le_bytes(row.as_chunks().0[step])));
                    *sums = each!(|i| signed_dot(sums[i], four, columns[i]));
                }
            }
            let mut products = [Self::splat(0.0); ROWS];
            for (product, sums) in products.iter_mut().zip(sums) {
                product.0 = each!(|i| vcvtq_f32_s32(sums[i]));
            }
            products
        }
    }
}

/// In assembly, because the intrinsic is not stable.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn signed_dot(mut sum: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: registers only.
    unsafe {
        asm!("sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sum, in(vreg) a, in(vreg) b, options(pure, nomem, nostack));
    }
    sum
}
