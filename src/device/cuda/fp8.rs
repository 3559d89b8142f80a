//! The e4m3 format: a sign, four bits of exponent with a bias of 7, and three of fraction. It has no infinity.

/// Activations count in this unit, as in kernels/common.cuh. It puts their range at ±112.
pub const ACTIVATION_UNIT: f32 = 0.25;
pub const LARGEST: f32 = 448.0;
/// The kernels move 16 bytes at a time.
pub const WIDTH_STEP: usize = 16;

const NAN: u8 = 0x7f;
const LEAST_NORMAL: f32 = 1.0 / 64.0;
const SUBNORMAL_STEP: f32 = 1.0 / 512.0;
/// The bits of an f32's fraction that are dropped, and the difference of the two biases where it then stands.
const DROPPED_BITS: u32 = 20;
const BIAS_DIFFERENCE: u32 = (127 - 7) << 3;

/// To the nearest, and of two to the even one. A value beyond the largest becomes that.
pub fn encode(value: f32) -> u8 {
    let size = value.abs().min(LARGEST);
    let rounded = size.to_bits() + (1 << (DROPPED_BITS - 1)) - 1 + (size.to_bits() >> DROPPED_BITS & 1);
    // Adding 2²³ rounds to an integer, and leaves it in the low bits.
    let subnormal = (size / SUBNORMAL_STEP + 8_388_608.0).to_bits();
    let bits = if size < LEAST_NORMAL { subnormal } else { (rounded >> DROPPED_BITS).wrapping_sub(BIAS_DIFFERENCE) };
    if value.is_nan() { NAN } else { bits as u8 | u8::from(value.is_sign_negative()) << 7 }
}

pub fn decode(byte: u8) -> f32 {
    let size = match byte & 0x7f {
        NAN => f32::NAN,
        bits @ ..8 => f32::from(bits) * SUBNORMAL_STEP,
        bits => f32::from_bits((u32::from(bits) + BIAS_DIFFERENCE) << DROPPED_BITS),
    };
    if byte >> 7 == 1 { -size } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_round_to_the_nearest_even_code() {
        assert_eq!([0x01, 0x08, 0x38, 0x7e, 0xb9].map(decode), [1.0 / 512.0, 1.0 / 64.0, 1.0, 448.0, -1.125]);
        for byte in 0..0x7e {
            let middle = (decode(byte) + decode(byte + 1)) / 2.0;
            let found = [decode(byte), middle.next_down(), middle, middle.next_up(), -decode(byte)].map(encode);
            assert_eq!(found, [byte, byte, byte + byte % 2, byte + 1, byte | 0x80]);
        }
        assert_eq!([1e9, f32::NEG_INFINITY, f32::NAN].map(encode), [0x7e, 0xfe, NAN]);
    }
}
