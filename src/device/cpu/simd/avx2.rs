//! AVX2 with FMA and F16C. Every intrinsic here is safe to run for the reason given on [`Simd`].

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;
use half::f16;

use super::{LANES, Line, ROWS, RowBlock, SharedLine, Simd, WeightBlock, operators};

#[derive(Clone, Copy)]
pub struct Avx2([__m256; 2]);

macro_rules! binary {
    ($operation:expr, $a:expr, $b:expr) => {
        unsafe { Avx2([$operation($a.0[0], $b.0[0]), $operation($a.0[1], $b.0[1])]) }
    };
}
operators!(Avx2, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps);

#[inline]
#[target_feature(enable = "avx2")]
fn load_shared(line: &SharedLine) -> [__m256; 2] {
    let (low, high);
    // SAFETY: see `SharedLine`.
    unsafe {
        asm!("vmovaps {1}, [{0}]", "vmovaps {2}, [{0} + 32]", in(reg) line, out(ymm_reg) low, out(ymm_reg) high,
            options(readonly, nostack, preserves_flags))
    };
    [low, high]
}

#[inline]
#[target_feature(enable = "avx2")]
fn store_shared(line: &SharedLine, [low, high]: [__m256; 2]) {
    // SAFETY: see `SharedLine`.
    unsafe {
        asm!("vmovaps [{0}], {1}", "vmovaps [{0} + 32], {2}", in(reg) line, in(ymm_reg) low, in(ymm_reg) high,
            options(nostack, preserves_flags))
    };
}

impl Simd for Avx2 {
    const CODE_OFFSET: u8 = 128;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        unsafe { Self([_mm256_set1_ps(value); 2]) }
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
        let [low, high]: [__m128i; 2] = cast(*halves);
        unsafe { Self([_mm256_cvtph_ps(low), _mm256_cvtph_ps(high)]) }
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        let (a, b, c) = (self.0, factor.0, term.0);
        unsafe { Self([_mm256_fmadd_ps(a[0], b[0], c[0]), _mm256_fmadd_ps(a[1], b[1], c[1])]) }
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        binary!(_mm256_max_ps, floor, self)
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        binary!(_mm256_min_ps, ceiling, self)
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        let [low, high]: [__m256i; 2] = cast(self.0);
        unsafe { Self(cast([_mm256_slli_epi32::<23>(low), _mm256_slli_epi32::<23>(high)])) }
    }

    #[inline(always)]
    fn reaches(self, other: Self) -> u16 {
        let [low, high] = binary!(_mm256_cmp_ps::<_CMP_GE_OQ>, self, other).0;
        unsafe { (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u16 }
    }

    #[inline(always)]
    fn interleaved(self, other: Self) -> [Self; 2] {
        let (low, high) = (binary!(_mm256_unpacklo_ps, self, other), binary!(_mm256_unpackhi_ps, self, other));
        let first = binary!(_mm256_permute2f128_ps::<0x20>, low, high).0;
        let second = binary!(_mm256_permute2f128_ps::<0x31>, low, high).0;
        [Self([first[0], second[0]]), Self([first[1], second[1]])]
    }

    #[inline(always)]
    fn codes(self) -> [u8; LANES] {
        unsafe {
            let words = _mm256_packs_epi32(_mm256_cvtps_epi32(self.0[0]), _mm256_cvtps_epi32(self.0[1]));
            let [low, high]: [__m128i; 2] = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(words));
            cast(_mm_packs_epi16(low, high))
        }
    }

    /// Sums stay in 16 bits for a whole block, which halves the multiplications of the usual AVX2 sequence. They wrap
    /// on the way, but the quantiser's bounds put the final value in range.
    #[inline(always)]
    fn block_products(rows: &RowBlock, weights: &WeightBlock) -> [Self; ROWS] {
        unsafe {
            let [low, high]: [__m256i; 2] = cast(weights.negated_sums);
            let mut sums = [[_mm256_slli_epi16::<7>(low), _mm256_slli_epi16::<7>(high)]; ROWS];
            for (step, codes) in weights.codes.iter().enumerate() {
                let columns: [__m256i; 2] = cast(*codes);
                for (sums, row) in sums.iter_mut().zip(&rows.codes) {
                    let four = _mm256_set1_epi32(i32::from_le_bytes(row.as_chunks().0[step]));
                    accumulate(&mut sums[0], four, columns[0]);
                    accumulate(&mut sums[1], four, columns[1]);
                }
            }
            let ones = _mm256_set1_epi16(1);
            let mut products = [Self::splat(0.0); ROWS];
            for (product, [low, high]) in products.iter_mut().zip(sums) {
                product.0[0] = _mm256_cvtepi32_ps(_mm256_madd_epi16(low, ones));
                product.0[1] = _mm256_cvtepi32_ps(_mm256_madd_epi16(high, ones));
            }
            products
        }
    }
}

/// In assembly, because the compiler would reorder the additions and spill the sums to do it.
#[inline]
#[target_feature(enable = "avx2")]
fn accumulate(sum: &mut __m256i, unsigned: __m256i, signed: __m256i) {
    // SAFETY: registers only.
    unsafe {
        std::arch::asm!(
            "vpmaddubsw {product}, {unsigned}, {signed}",
            "vpaddw {sum}, {sum}, {product}",
            product = out(ymm_reg) _,
            sum = inout(ymm_reg) *sum,
            unsigned = in(ymm_reg) unsigned,
            signed = in(ymm_reg) signed,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
}
