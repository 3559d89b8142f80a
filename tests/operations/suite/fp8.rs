//! An encoder's operations on a GPU that multiplies in e4m3.

use bli::ErrorKind;
use bli::device::cuda::{Cuda, Lane, Matrix};
use bli::device::{Activation, Backend, Queries, Readers};

use super::data::{Random, Table};
use super::encoder::{ACTIVATIONS, batch_of};
use super::{Subject, reference};

/// Hopper sums products of e4m3 with fewer bits than f32 has.
const SUM_TOLERANCE: f64 = 4e-3;

/// Multiples of `step` up to seven times it, which e4m3 holds exactly.
fn coarse(random: &mut Random, rows: usize, columns: usize, step: f64) -> Table {
    let mut table = random.table(rows, columns, 7.4).map(|value| value.round() * step);
    table.values[0] = 7.0 * step;
    table
}

fn matrix_for(subject: &Subject<Cuda>, readers: Readers) -> Matrix {
    let mut matrix = Matrix::default();
    subject.device.set_readers(&mut matrix, readers);
    matrix
}

fn input(subject: &Subject<Cuda>, lane: &mut Lane, table: &Table) -> Matrix {
    let mut matrix = matrix_for(subject, Readers::OnlyLinear);
    subject.device.write(lane, &table.floats(), table.columns, &mut matrix).unwrap();
    matrix
}

/// Three bits of fraction round to within a sixteenth.
#[track_caller]
fn assert_rounded(subject: &Subject<Cuda>, case: &str, found: &[f32], expected: &[f64]) {
    assert_eq!(found.len(), expected.len(), "{}: {case}", subject.name);
    for (place, (&found, expected)) in found.iter().zip(expected).enumerate() {
        let close =
            (f64::from(found) - expected).abs() <= expected.abs() / 16.0 + SUM_TOLERANCE * (1.0 + expected.abs());
        assert!(close, "{}: {case}: value {place} is {found}, expected {expected}", subject.name);
    }
}

/// Compares every `step`-th row, written in f16 with a residual and in e4m3 without.
fn check_linear(subject: &Subject<Cuda>, [rows, inputs, outputs]: [usize; 3], activation: Activation, step: usize) {
    let (device, lane, random) = (&subject.device, &mut subject.device.lane().unwrap(), &mut Random::new(rows as u64));
    let (values, residual) = (coarse(random, rows, inputs, 0.125), random.table(rows, outputs, 1.0));
    let (weights, bias) = (coarse(random, outputs, inputs, 1.0 / 64.0), random.table(1, outputs, 1.0));
    let parts = [weights.slice(0..3).tensor(), weights.slice(3..outputs).tensor()];
    let linear = device.load_inner_linear(&parts, &bias.floats()).unwrap();
    for readers in [Readers::Any, Readers::OnlyLinear] {
        let (adds, case) = (readers == Readers::Any, format!("{rows}×{inputs}→{outputs}, {activation:?}, {readers:?}"));
        let mut run = |rows: std::ops::Range<usize>| {
            let (input, residual) =
                (input(subject, lane, &values.slice(rows.clone())), subject.matrix(lane, &residual.slice(rows)));
            let mut out = matrix_for(subject, readers);
            device.linear(lane, &input, &linear, activation, adds.then_some(&residual), &mut out).unwrap();
            device.read(lane, &out).unwrap()
        };
        let found = run(0..rows);
        for row in (0..rows).step_by(step) {
            let sum = |at| reference::dot(values.row(row), weights.row(at)) + bias.values[at];
            let output = |at| reference::activate(activation, sum(at)) + f64::from(adds) * residual.row(row)[at];
            let (found, expected) = (&found[row * outputs..][..outputs], Vec::from_iter((0..outputs).map(output)));
            match readers {
                Readers::Any => subject.assert_close(&case, found, &expected, SUM_TOLERANCE),
                _ => assert_rounded(subject, &case, found, &expected),
            }
        }
        subject.assert_same_bytes(&case, &run(rows - 1..rows), &found[(rows - 1) * outputs..]);
    }
}

pub fn linear_at_tile_edges(subject: &Subject<Cuda>) {
    let shapes = [[1, 16, 8], [63, 48, 64], [65, 128, 72], [128, 144, 192], [129, 272, 200], [70, 1168, 136]];
    for (number, shape) in shapes.into_iter().enumerate() {
        check_linear(subject, shape, ACTIVATIONS[number % 5], 1);
    }
    let odd = Random::new(1).table(8, 24, 1.0).tensor();
    assert_eq!(subject.device.load_inner_linear(&[odd], &[0.0; 8]).err().unwrap().kind(), ErrorKind::Model);
}

pub fn linear_over_many_tiles(subject: &Subject<Cuda>) {
    check_linear(subject, [520, 784, 200], Activation::Gelu, 3);
    if subject.takes_large_cases {
        check_linear(subject, [20_011, 784, 776], Activation::Gelu, 37);
        check_linear(subject, [6001, 3072, 392], Activation::Identity, 37);
    }
}

/// Each is seen through a product with the identity, beside what it writes in f16.
pub fn kernels_write_the_next_input(subject: &Subject<Cuda>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(2));
    for (heads, width) in [(1, 64), (9, 288)] {
        let ones =
            Table { values: (0..width * width).map(|at| f64::from(at % (width + 1) == 0)).collect(), columns: width };
        let identity = device.load_inner_linear(&[ones.tensor()], &vec![0.0; width]).unwrap();
        let [words, positions] = [(); 2].map(|()| random.table(40, width, 1.0).tensor());
        let embeddings = device.load_embeddings(&words, &positions).unwrap();
        let norm = device.load_norm(&random.table(1, width, 2.0).floats(), &vec![0.1; width], 1e-6).unwrap();
        let (rows, qkv) = (random.table(40, width, 3.0), subject.matrix(lane, &random.table(40, 3 * width, 2.0)));
        device.begin(lane, &batch_of(&[33, 7])).unwrap();
        for case in ["embed", "layer_norm", "attention"] {
            let readers = if case == "attention" { Readers::OnlyLinear } else { Readers::AlsoLinear };
            let [plain, told] = [Readers::Any, readers].map(|readers| {
                let mut out = matrix_for(subject, readers);
                device.write(lane, &rows.floats(), width, &mut out).unwrap();
                match case {
                    "embed" => device.embed(lane, &embeddings, &norm, &mut out).unwrap(),
                    "layer_norm" => device.layer_norm(lane, &norm, &mut out).unwrap(),
                    _ => device.attention(lane, &qkv, heads, Queries::All, &mut out).unwrap(),
                }
                out
            });
            let (expected, out) = (device.read(lane, &plain).unwrap(), &mut Matrix::default());
            if readers == Readers::AlsoLinear {
                assert!(device.read(lane, &told).unwrap() == expected, "{}: {case} in f16", subject.name);
            }
            device.linear(lane, &told, &identity, Activation::Identity, None, out).unwrap();
            let expected = Vec::from_iter(expected.into_iter().map(f64::from));
            assert_rounded(subject, case, &device.read(lane, out).unwrap(), &expected);
            let refused = device.linear(lane, &plain, &identity, Activation::Identity, None, out);
            assert_eq!(refused.unwrap_err().kind(), ErrorKind::Argument);
        }
    }
}

pub fn large_values_saturate_and_nans_stay(subject: &Subject<Cuda>) {
    let (device, lane) = (&subject.device, &mut subject.device.lane().unwrap());
    let (weights, zeros) = (Random::new(3).table(8, 16, 1.0).tensor(), Table { values: vec![0.0; 16], columns: 16 });
    let (zeros, out) = (input(subject, lane, &zeros), &mut matrix_for(subject, Readers::OnlyLinear));
    let mut run = |bias: [f32; 8]| {
        let linear = device.load_inner_linear(std::slice::from_ref(&weights), &bias).unwrap();
        device.linear(lane, &zeros, &linear, Activation::Identity, None, out).and_then(|()| device.read(lane, out))
    };
    let found = run([1e4, -113.0, 104.0, 1.0625, 1.1875, 0.0005, 1e-5, 0.0]).unwrap();
    assert_eq!(found, [112.0, -112.0, 104.0, 1.0, 1.25, 1.0 / 2048.0, 0.0, 0.0]);
    assert_eq!(run([f32::NAN; 8]).unwrap_err().kind(), ErrorKind::NotFinite);
}
