//! AVX-512 with VNNI. Every intrinsic here is safe to run for the reason given on [`Simd`].

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;
use half::f16;

use super::{LANES, Line, ROWS, RowBlock, SharedLine, Simd, WeightBlock, operators};

#[derive(Clone, Copy)]
pub struct Avx512(__m512);

macro_rules! binary {
    ($operation:expr, $a:expr, $b:expr) => {
        unsafe { Avx512($operation($a.0, $b.0)) }
    };
}
operators!(Avx512, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_div_ps);

#[inline]
#[target_feature(enable = "avx512f")]
fn load_shared(line: &SharedLine) -> __m512 {
    let values;
    // SAFETY: see `SharedLine`.
    unsafe { asm!("vmovaps {}, [{}]", out(zmm_reg) values, in(reg) line, options(readonly, nostack, preserves_flags)) };
    values
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store_shared(line: &SharedLine, values: __m512) {
    // SAFETY: see `SharedLine`.
    unsafe { asm!("vmovaps [{}], {}", in(reg) line, in(zmm_reg) values, options(nostack, preserves_flags)) };
}

impl Simd for Avx512 {
    const WIDE: bool = true;
    const CODE_OFFSET: u8 = 128;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        unsafe { Self(_mm512_set1_ps(value)) }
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
        unsafe { Self(load_shared(line)) }
    }

    #[inline(always)]
    fn store_shared(self, line: &SharedLine) {
        unsafe { store_shared(line, self.0) }
    }

    #[inline(always)]
    fn widen(halves: &[f16; LANES]) -> Self {
        unsafe { Self(_mm512_cvtph_ps(cast(*halves))) }
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        unsafe { Self(_mm512_fmadd_ps(self.0, factor.0, term.0)) }
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        binary!(_mm512_max_ps, floor, self)
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        binary!(_mm512_min_ps, ceiling, self)
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        unsafe { Self(cast(_mm512_slli_epi32::<23>(cast(self.0)))) }
    }

    #[inline(always)]
    fn reaches(self, other: Self) -> u16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_GE_OQ>(self.0, other.0) }
    }

    #[inline(always)]
    fn interleaved(self, other: Self) -> [Self; 2] {
        // Places from 16 on are those of `other`.
        const PLACES: [[u32; LANES]; 2] = [
            [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23],
            [8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31],
        ];
        let [first, second]: [__m512i; 2] = cast(PLACES);
        unsafe {
            [
                Self(_mm512_permutex2var_ps(self.0, first, other.0)),
                Self(_mm512_permutex2var_ps(self.0, second, other.0)),
            ]
        }
    }

    #[inline(always)]
    fn codes(self) -> [u8; LANES] {
        unsafe { cast(_mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(self.0))) }
    }

    #[inline(always)]
    fn block_products(rows: &RowBlock, weights: &WeightBlock) -> [Self; ROWS] {
        Self::panel_products(rows, [weights])[0]
    }

    #[inline(always)]
    fn panel_products<const PANELS: usize>(rows: &RowBlock, weights: [&WeightBlock; PANELS]) -> [[Self; ROWS]; PANELS] {
        unsafe {
            let offset = _mm512_set1_epi16(Self::CODE_OFFSET.into());
            let mut sums = [[offset; ROWS]; PANELS];
            for panel in 0..PANELS {
                sums[panel] = [_mm512_madd_epi16(cast(weights[panel].negated_sums), offset); ROWS];
            }
            for step in 0..weights[0].codes.len() {
                for (row, codes) in rows.codes.iter().enumerate() {
                    let four = _mm512_set1_epi32(i32::from_le_bytes(codes.as_chunks().0[step]));
                    for panel in 0..PANELS {
                        sums[panel][row] =
                            _mm512_dpbusd_epi32(sums[panel][row], four, cast(weights[panel].codes[step]));
                    }
                }
            }
            let mut products = [[Self::splat(0.0); ROWS]; PANELS];
            for (product, &sum) in products.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
                product.0 = _mm512_cvtepi32_ps(sum);
            }
            products
        }
    }
}
