//! Vectorised functions and reductions.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, LOG2_E};

use super::simd::{LANES, Line, Simd};
use crate::device::Activation;

/// Folds lanes in halves, an order that compiles to a few shuffles, until `KEPT` are left.
#[inline(always)]
pub fn fold<const KEPT: usize>(Line(mut lanes): Line, combine: impl Fn(f32, f32) -> f32) -> [f32; KEPT] {
    // As a loop, the steps are not always unrolled, and then go through memory.
    halve::<8, KEPT>(&mut lanes, &combine);
    halve::<4, KEPT>(&mut lanes, &combine);
    halve::<2, KEPT>(&mut lanes, &combine);
    halve::<1, KEPT>(&mut lanes, &combine);
    std::array::from_fn(|lane| lanes[lane])
}

#[inline(always)]
fn halve<const HALF: usize, const KEPT: usize>(lanes: &mut [f32; LANES], combine: &impl Fn(f32, f32) -> f32) {
    for lane in 0..if HALF >= KEPT { HALF } else { 0 } {
        lanes[lane] = combine(lanes[lane], lanes[lane + HALF]);
    }
}

#[inline(always)]
pub fn sum<V: Simd>(lanes: V) -> f32 {
    fold::<1>(lanes.line(), |a, b| a + b)[0]
}

#[inline(always)]
pub fn largest<V: Simd>(lanes: V) -> f32 {
    fold::<1>(lanes.line(), |a, b| if a > b { a } else { b })[0]
}

/// Four perfect shuffles exchange rows and lanes.
#[inline(always)]
pub fn transposed<V: Simd>(mut rows: [V; LANES]) -> [V; LANES] {
    for _ in 0..4 {
        let before = rows;
        for row in 0..LANES / 2 {
            [rows[2 * row], rows[2 * row + 1]] = before[row].interleaved(before[row + LANES / 2]);
        }
    }
    rows
}

#[inline(always)]
pub fn abs<V: Simd>(x: V) -> V {
    x.at_least(V::splat(0.0) - x)
}

#[inline(always)]
pub fn dot<V: Simd>(a: &[Line], b: &[Line]) -> f32 {
    let mut total = V::splat(0.0);
    for (a, b) in a.iter().zip(b) {
        total = V::load(a).mul_add(V::load(b), total);
    }
    sum(total)
}

#[inline(always)]
pub fn scale<V: Simd>(lines: &mut [Line], factor: f32) {
    for line in lines {
        *line = (V::load(line) * V::splat(factor)).line();
    }
}

/// Coefficients run from the highest power down.
#[inline(always)]
fn polynomial<V: Simd, const N: usize>(x: V, coefficients: [f32; N]) -> V {
    let mut value = V::splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = value.mul_add(x, V::splat(coefficient));
    }
    value
}

/// The argument is clamped to ±60, which keeps later products clear of slow subnormal numbers.
#[inline(always)]
pub fn exp<V: Simd>(x: V) -> V {
    // Adding 1.5·2²³ rounds to an integer and leaves it in the low bits; 127 is the exponent's bias.
    let rounder = V::splat(12_582_912.0 + 127.0);
    let x = x.at_least(V::splat(-60.0)).at_most(V::splat(60.0));
    let power = x.mul_add(V::splat(LOG2_E), rounder);
    let rest = (power - rounder).mul_add(V::splat(-LN_2), x);
    polynomial(rest, [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]) * power.low_bits_as_exponent()
}

/// max(x, 0) − |x|·erfc(|x|/√2)/2, with erfc by Abramowitz and Stegun's formula 7.1.26 (error below 1.5e-7).
#[inline(always)]
fn gelu<V: Simd>(x: V) -> V {
    const ERFC: [f32; 5] = [1.061_405_4, -1.453_152, 1.421_413_7, -0.284_496_74, 0.254_829_6];
    let (size, one, minus_half) = (abs(x), V::splat(1.0), V::splat(-0.5));
    let t = one / size.mul_add(V::splat(0.327_591_1 * FRAC_1_SQRT_2), one);
    let factor = size * minus_half;
    (polynomial(t, ERFC) * (t * factor)).mul_add(exp(factor * size), x.at_least(V::splat(0.0)))
}

/// Choosing once for all values lets their steps interleave.
#[inline(always)]
pub fn activate<V: Simd>(activation: Activation, values: &mut [V]) {
    let one = V::splat(1.0);
    match activation {
        Activation::Identity => {}
        Activation::Gelu => {
            for x in values {
                *x = gelu(*x);
            }
        }
        Activation::GeluTanh => {
            let slope = -2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
            for x in values {
                *x = *x / (one + exp(*x * polynomial(*x * *x, [0.044_715 * slope, slope])));
            }
        }
        Activation::Relu => {
            for x in values {
                *x = x.at_least(V::splat(0.0));
            }
        }
        Activation::Tanh => {
            for x in values {
                *x = one - V::splat(2.0) / (exp(*x + *x) + one);
            }
        }
    }
}

/// Replaces the first `length` values by the softmax of `factor` times them.
#[inline(always)]
pub fn softmax<V: Simd>(lines: &mut [Line], length: usize, factor: f32) {
    lines[(length - 1) / LANES].0[(length - 1) % LANES + 1..].fill(f32::NEG_INFINITY);
    let mut peak = V::splat(f32::NEG_INFINITY);
    for line in &*lines {
        peak = V::load(line).at_least(peak);
    }
    let (peak, mut total) = (V::splat(largest(peak)), V::splat(0.0));
    for line in &mut *lines {
        let weights = exp((V::load(line) - peak) * V::splat(factor));
        total = total + weights;
        *line = weights.line();
    }
    scale::<V>(lines, 1.0 / sum(total));
}
