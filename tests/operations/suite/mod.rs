//! Every operation of a `Backend` against a plain reference in f64. Each case is written once, for all devices.

pub mod alignment;
pub mod data;
pub mod decoding;
pub mod encoder;
pub mod fp8;
mod reference;
pub mod search;

use std::sync::Arc;

use bli::device::Backend;
use bli::device::cuda::{Cuda, Settings};
use bli::job::Pool;
use data::Table;

/// Makes a module of tests that run each case on each of the subjects.
macro_rules! suite {
    ($(#[$mark:meta])? $name:ident, $subjects:ident in int8) => {
        suite!(@ [$(#[$mark])?] $name, $subjects:
            search::neighbours
            search::neighbours_over_many_tiles
            search::neighbours_break_ties_by_index
            search::neighbours_closer_than_eight_bits_can_tell
            search::neighbours_of_values_that_are_not_finite
            search::neighbours_report_progress_and_stop
        );
    };
    ($(#[$mark:meta])? $name:ident, $subjects:ident in fp8) => {
        suite!(@ [$(#[$mark])?] $name, $subjects:
            fp8::linear_at_tile_edges
            fp8::linear_over_many_tiles
            fp8::kernels_write_the_next_input
            fp8::large_values_saturate_and_nans_stay
        );
    };
    ($(#[$mark:meta])? $name:ident, $subjects:ident) => {
        suite!(@ [$(#[$mark])?] $name, $subjects:
            encoder::embed
            encoder::linear_at_tile_edges
            encoder::linear_over_many_tiles
            encoder::activations
            encoder::readers_change_no_result
            encoder::attention
            encoder::layer_norm
            encoder::pool
            encoder::normalize
            encoder::gather
            encoder::values_that_are_not_finite_reach_the_host_as_errors
            decoding::stream
            decoding::attend_over_a_growing_cache
            decoding::best_tokens
            decoding::best_tokens_where_they_crowd_or_are_banned
            decoding::drawn_tokens_follow_the_nucleus
            alignment::similarities
            alignment::argmax_and_itermax
            alignment::softmax
            alignment::context
            alignment::similarities_that_are_not_finite_are_errors
            search::neighbours
            search::neighbours_over_many_tiles
            search::neighbours_break_ties_by_index
            search::neighbours_closer_than_eight_bits_can_tell
            search::neighbours_of_values_that_are_not_finite
            search::neighbours_report_progress_and_stop
            search::margins
        );
    };
    (@ $marks:tt $name:ident, $subjects:ident: $($group:ident::$case:ident)*) => {
        mod $name {
            $(suite!(@case $marks $subjects $group $case);)*
        }
    };
    (@case [$(#[$mark:meta])?] $subjects:ident $group:ident $case:ident) => {
        #[test]
        $(#[$mark])?
        fn $case() {
            super::$subjects.iter().for_each(super::suite::$group::$case);
        }
    };
}

/// A device, and the error allowed of it relative to 1 + |expected|.
pub struct Subject<B> {
    pub name: String,
    pub device: B,
    pub tolerance: f64,
    pub linear_tolerance: f64,
    /// Only inputs too large for the others keep all of a real card's multiprocessors busy for several tiles.
    pub takes_large_cases: bool,
}

impl Subject<Cuda> {
    pub fn open(settings: Settings) -> bli::Result<Self> {
        let device = Cuda::open(0, settings, Arc::new(Pool::new(2)?))?;
        let (name, tolerance) = (device.name(), 1e-3);
        Ok(Self { takes_large_cases: !name.contains("emulator"), name, device, tolerance, linear_tolerance: tolerance })
    }
}

impl<B: Backend> Subject<B> {
    fn matrix(&self, lane: &mut B::Lane, table: &Table) -> B::Matrix {
        let mut matrix = B::Matrix::default();
        self.device.write(lane, &table.floats(), table.columns, &mut matrix).unwrap();
        matrix
    }

    /// An output full of NaNs, which `read` refuses unless the operation has written all of it.
    fn poisoned(&self, lane: &mut B::Lane, rows: usize, columns: usize) -> B::Matrix {
        self.matrix(lane, &Table { values: vec![f64::NAN; rows * columns], columns })
    }

    #[track_caller]
    fn assert_close(&self, case: &str, found: &[f32], expected: &[f64], tolerance: f64) {
        assert_eq!(found.len(), expected.len(), "{}: {case}: the number of values", self.name);
        for (place, (&found, &expected)) in found.iter().zip(expected).enumerate() {
            let close = (f64::from(found) - expected).abs() <= tolerance * (1.0 + expected.abs());
            assert!(close, "{}: {case}: value {place} is {found}, expected {expected}", self.name);
        }
    }

    #[track_caller]
    fn assert_same_bytes(&self, case: &str, alone: &[f32], in_batch: &[f32]) {
        let same = bytemuck::cast_slice::<f32, u8>(alone) == bytemuck::cast_slice::<f32, u8>(in_batch);
        assert!(same, "{}: {case}: the result alone differs from that in a batch", self.name);
    }
}
