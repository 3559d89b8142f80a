//! Sixteen f32 lanes on every instruction set. Kernels are written once over [`Simd`], and since the lane count and
//! the order of sums are the same everywhere, every set with a fused multiply-add gives the same bytes.

#[cfg(target_arch = "x86_64")]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(target_arch = "aarch64")]
pub mod neon;
pub mod portable;

use std::ops::{Add, Div, Mul, Sub};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use half::f16;

use super::quantize::{ROWS, RowBlock, WeightBlock};

pub const LANES: usize = 16;

/// One vector's worth of memory, on its own cache line.
#[repr(C, align(64))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Line(pub [f32; LANES]);

/// A line that several threads read and write at once. Each lane is a relaxed atomic, and so holds some thread's value.
///
/// The compiler does not join atomics into vector moves, so the instruction sets do that in assembly. An aligned move
/// tears no lane, and is therefore one of the ways in which sixteen relaxed accesses may happen.
#[repr(C, align(64))]
pub struct SharedLine([AtomicU32; LANES]);

impl SharedLine {
    pub fn new(line: Line) -> Self {
        Self(line.0.map(|value| value.to_bits().into()))
    }

    #[inline(always)]
    pub fn get(&self) -> Line {
        Line(self.0.each_ref().map(|lane| f32::from_bits(lane.load(Relaxed))))
    }
}

/// An implementation may be named only inside [`vectorised`], which has checked that the processor runs it.
///
/// Kernels keep these methods out of closures: a closure is compiled without the instruction set unless it is inlined.
pub trait Simd: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    /// Whether one register holds all lanes, so that a tile must be twice as large to hide latency.
    const WIDE: bool = false;
    /// What is added to the 8-bit codes of activations: x86 multiplies unsigned bytes by signed ones.
    const CODE_OFFSET: u8 = 0;

    fn splat(value: f32) -> Self;
    fn load(line: &Line) -> Self;
    fn line(self) -> Line;
    fn widen(halves: &[f16; LANES]) -> Self;
    /// self·factor + term.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// A NaN in `self` comes through, here and in `at_most`.
    fn at_least(self, floor: Self) -> Self;
    fn at_most(self, ceiling: Self) -> Self;
    /// Shifts each lane's bits left into the exponent field.
    fn low_bits_as_exponent(self) -> Self;
    /// A bit for each lane where self ≥ other.
    fn reaches(self, other: Self) -> u16;
    /// Rounds lanes within ±127 to the nearest integers, as two's complement bytes.
    fn codes(self) -> [u8; LANES];
    /// The first lane of each, then the second of each, and so on.
    fn interleaved(self, other: Self) -> [Self; 2];

    #[inline(always)]
    fn load_shared(line: &SharedLine) -> Self {
        Self::load(&line.get())
    }

    #[inline(always)]
    fn store_shared(self, line: &SharedLine) {
        for (lane, value) in line.0.iter().zip(self.line().0) {
            lane.store(value.to_bits(), Relaxed);
        }
    }

    /// Starts to bring a line into the second-level cache. Any address will do.
    #[inline(always)]
    fn prefetch<T>(_at: *const T) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch reads nothing, and cannot fault.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_at.cast())
        };
    }

    /// The exact integer products of each row's block with sixteen columns' block.
    fn block_products(rows: &RowBlock, weights: &WeightBlock) -> [Self; ROWS];

    /// The same for several panels, which can then share each load of the rows.
    #[inline(always)]
    fn panel_products<const PANELS: usize>(rows: &RowBlock, weights: [&WeightBlock; PANELS]) -> [[Self; ROWS]; PANELS] {
        let mut products = [[Self::splat(0.0); ROWS]; PANELS];
        for (products, weights) in products.iter_mut().zip(weights) {
            *products = Self::block_products(rows, weights);
        }
        products
    }
}

/// Implements the four operators from a type's `binary!` macro and the intrinsics' names.
macro_rules! operators {
    ($type:ty, $add:expr, $sub:expr, $mul:expr, $div:expr) => {
        operators!(@one $type, Add, add, $add);
        operators!(@one $type, Sub, sub, $sub);
        operators!(@one $type, Mul, mul, $mul);
        operators!(@one $type, Div, div, $div);
    };
    (@one $type:ty, $trait:ident, $method:ident, $operation:expr) => {
        impl std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                binary!($operation, self, other)
            }
        }
    };
}
use operators;

/// Defines a function that takes an `Isa` first and runs its body compiled for that instruction set, with `V` as the
/// vector type.
macro_rules! vectorised {
    ($(#[$meta:meta])* $vis:vis fn $name:ident<V>($($arg:ident: $type:ty),* $(,)?) $(-> $out:ty)? $body:block) => {
        $(#[$meta])*
        $vis fn $name(isa: $crate::device::cpu::Isa, $($arg: $type),*) $(-> $out)? {
            use $crate::device::cpu::{isa::Set, simd};
            #[inline(always)]
            fn kernel<V: simd::Simd>($($arg: $type),*) $(-> $out)? $body
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,f16c")]
            fn avx2($($arg: $type),*) $(-> $out)? {
                kernel::<simd::avx2::Avx2>($($arg),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
            fn avx512($($arg: $type),*) $(-> $out)? {
                kernel::<simd::avx512::Avx512>($($arg),*)
            }
            #[cfg(target_arch = "aarch64")]
            #[target_feature(enable = "neon,dotprod")]
            fn neon($($arg: $type),*) $(-> $out)? {
                kernel::<simd::neon::Neon>($($arg),*)
            }
            // SAFETY: an `Isa` exists only for a set that this processor has.
            match isa.set() {
                Set::Portable => kernel::<simd::portable::Portable>($($arg),*),
                #[cfg(target_arch = "x86_64")]
                Set::Avx2 => unsafe { avx2($($arg),*) },
                #[cfg(target_arch = "x86_64")]
                Set::Avx512 => unsafe { avx512($($arg),*) },
                #[cfg(target_arch = "aarch64")]
                Set::Neon => unsafe { neon($($arg),*) },
            }
        }
    };
}
pub(super) use vectorised;
