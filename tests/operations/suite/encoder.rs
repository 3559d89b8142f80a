//! The operations of a transformer.

use std::ops::Range;

use bli::ErrorKind;
use bli::device::{Activation, Backend, Batch, Part, Pooling, Queries, Readers};

use super::data::{Random, Table};
use super::{Subject, reference};

/// Below, at and above what a warp covers in one step, and the widths of real models.
const WIDTHS: [usize; 6] = [8, 72, 256, 264, 768, 1032];
const EPSILON: f32 = 1e-5;
pub const ACTIVATIONS: [Activation; 5] =
    [Activation::Identity, Activation::Gelu, Activation::GeluTanh, Activation::Relu, Activation::Tanh];
const POOLINGS: [Pooling; 6] =
    [Pooling::First, Pooling::Max, Pooling::Mean, Pooling::SumOverRoot, Pooling::WeightedMean, Pooling::Last];

pub fn batch_of(lengths: &[usize]) -> Batch {
    let mut batch = Batch::default();
    lengths.iter().for_each(|&length| batch.push(vec![0; length]));
    batch
}

fn norm_of<B: Backend>(
    device: &B,
    random: &mut Random,
    width: usize,
) -> (B::Norm, impl Fn(&[f64]) -> Vec<f64> + use<B>) {
    let (gain, bias) = (random.table(1, width, 0.5).map(|value| 1.0 + value), random.table(1, width, 1.0));
    let norm = device.load_norm(&gain.floats(), &bias.floats(), EPSILON).unwrap();
    (norm, move |row: &[f64]| reference::layer_norm(row, &gain.values, &bias.values, EPSILON.into()))
}

pub fn embed<B: Backend>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(1));
    for width in WIDTHS {
        let (words, positions) = (random.table(23, width, 1.0), random.table(33, width, 1.0));
        let embeddings = device.load_embeddings(&words.tensor(), &positions.tensor()).unwrap();
        let (norm, normed) = norm_of(device, &mut random, width);
        let sentences = [1, 33, 2, 29].map(|length| (0..length).map(|_| random.below(23) as u32).collect::<Vec<_>>());
        let mut run = |sentences: &[Vec<u32>]| {
            let mut batch = Batch::default();
            sentences.iter().for_each(|ids| batch.push(ids.clone()));
            let mut out = subject.poisoned(lane, batch.ids.len(), width);
            device.begin(lane, &batch).unwrap();
            device.embed(lane, &embeddings, &norm, &mut out).unwrap();
            device.read(lane, &out).unwrap()
        };
        let token = |(&id, position): (&u32, &[f64])| {
            normed(&words.row(id as usize).iter().zip(position).map(|(a, b)| a + b).collect::<Vec<_>>())
        };
        let expected: Vec<f64> =
            sentences.iter().flat_map(|ids| ids.iter().zip(positions.rows())).flat_map(token).collect();
        let (found, case) = (run(&sentences), format!("width {width}"));
        subject.assert_close(&case, &found, &expected, subject.tolerance);
        subject.assert_same_bytes(&case, &run(&sentences[3..]), &found[36 * width..]);
    }
}

/// Compares every `step`-th row. The others must at least have been written.
fn check_linear<B: Backend>(subject: &Subject<B>, shape: [usize; 3], activation: Activation, adds: bool, step: usize) {
    let [rows, inputs, outputs] = shape;
    let (device, lane) = (&subject.device, &mut subject.device.lane().unwrap());
    let mut random = Random::new((rows * inputs + outputs) as u64);
    let (input, residual) = (random.table(rows, inputs, 1.0), random.table(rows, outputs, f64::from(adds)));
    let (weights, bias) = (random.table(outputs, inputs, 2.0 / (inputs as f64).sqrt()), random.table(1, outputs, 1.0));
    let parts = [weights.slice(0..3).tensor(), weights.slice(3..outputs).tensor()];
    let linear = device.load_linear(&parts, &bias.floats()).unwrap();
    let mut run = |rows: Range<usize>| {
        let [input, residual] = [&input, &residual].map(|table| subject.matrix(lane, &table.slice(rows.clone())));
        let mut out = subject.poisoned(lane, rows.len(), outputs);
        device.linear(lane, &input, &linear, activation, adds.then_some(&residual), &mut out).unwrap();
        device.read(lane, &out).unwrap()
    };
    let (found, case) = (run(0..rows), format!("{rows}×{inputs}→{outputs}, {activation:?}, residual {adds}"));
    assert_eq!(found.len(), rows * outputs, "{}: {case}", subject.name);
    for row in (0..rows).step_by(step) {
        let output =
            |at| reference::activate(activation, reference::dot(input.row(row), weights.row(at)) + bias.values[at]);
        let expected: Vec<f64> = (0..outputs).map(|at| output(at) + residual.row(row)[at]).collect();
        let found = &found[row * outputs..][..outputs];
        subject.assert_close(&format!("{case}, row {row}"), found, &expected, subject.linear_tolerance);
    }
    subject.assert_same_bytes(&case, &run(rows - 1..rows), &found[(rows - 1) * outputs..]);
}

pub fn linear_at_tile_edges<B: Backend>(subject: &Subject<B>) {
    let shapes = [
        [1, 8, 8],
        [7, 24, 40],
        [63, 32, 64],
        [64, 64, 72],
        [65, 72, 128],
        [127, 40, 136],
        [128, 128, 192],
        [129, 136, 200],
        [70, 584, 136],
        [130, 392, 24],
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        check_linear(subject, shape, ACTIVATIONS[number % 5], number % 2 == 1, 1);
    }
}

pub fn linear_over_many_tiles<B: Backend>(subject: &Subject<B>) {
    // More than one band of tiles, and on the emulator several tiles for each warpgroup.
    check_linear(subject, [2200, 72, 200], Activation::Gelu, true, 3);
    // Each tile goes round the ring of stages, so a warpgroup that starts out of turn reads the other's operands.
    check_linear(subject, [520, 392, 200], Activation::Identity, false, 3);
    if subject.takes_large_cases {
        check_linear(subject, [20_011, 776, 776], Activation::Gelu, false, 37);
        check_linear(subject, [6001, 3072, 392], Activation::Identity, true, 37);
    }
}

/// A zero input leaves only the bias, so that each activation is seen alone and far into its tails.
pub fn activations<B: Backend>(subject: &Subject<B>) {
    let (device, lane) = (&subject.device, &mut subject.device.lane().unwrap());
    let points: Vec<f32> =
        (-125..125).map(|step| step as f32 / 16.0).chain([-3e4, -90.0, -11.0, 11.0, 90.0, 3e4]).collect();
    let linear = device.load_linear(&[Random::new(2).table(points.len(), 8, 1.0).tensor()], &points).unwrap();
    let input = subject.matrix(lane, &Table { values: vec![0.0; 8], columns: 8 });
    for activation in ACTIVATIONS {
        let mut out = subject.poisoned(lane, 1, points.len());
        device.linear(lane, &input, &linear, activation, None, &mut out).unwrap();
        let expected: Vec<f64> = points.iter().map(|&x| reference::activate(activation, x.into())).collect();
        let found = device.read(lane, &out).unwrap();
        subject.assert_close(&format!("{activation:?}"), &found, &expected, subject.tolerance / 2.0);
    }
}

pub fn readers_change_no_result<B: Backend>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(8));
    for (rows, inner_width) in [(1, 128), (13, 384), (70, 200)] {
        let [widen, narrow] = [(inner_width, 40), (24, inner_width)].map(|(outputs, inputs)| {
            let (weights, bias) = (random.table(outputs, inputs, 0.3), random.table(1, outputs, 1.0));
            device.load_inner_linear(&[weights.tensor()], &bias.floats()).unwrap()
        });
        let (input, [inner, out]) =
            (subject.matrix(lane, &random.table(rows, 40, 1.0)), &mut <[B::Matrix; 2]>::default());
        let [plain, told, plain_again] = [Readers::Any, Readers::OnlyLinear, Readers::Any].map(|readers| {
            device.set_readers(inner, readers);
            device.linear(lane, &input, &widen, Activation::Gelu, None, inner).unwrap();
            device.linear(lane, inner, &narrow, Activation::Identity, None, out).unwrap();
            device.read(lane, out).unwrap()
        });
        assert!(plain == told && plain == plain_again, "{}: {rows}×{inner_width}", subject.name);
    }
}

pub fn attention<B: Backend>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(3));
    let ragged = [1, 2, 15, 16, 17, 31, 32, 33, 65, 7];
    let (long, many) = if subject.takes_large_cases { (512, 3000) } else { (200, 70) };
    // A spread of 12 gives scores whose exponentials overflow unless the peak is taken off.
    let cases =
        [(&ragged[..], 3, 32, 2.0), (&ragged, 2, 64, 2.0), (&[long, 9], 1, 64, 12.0), (&vec![3; many], 1, 32, 2.0)];
    for (lengths, heads, size, spread) in cases {
        let (batch, width) = (batch_of(lengths), heads * size);
        let mut qkv = random.table(batch.ids.len(), 3 * width, spread);
        qkv.values.chunks_mut(width).skip(2).step_by(3).for_each(|values| {
            values.copy_from_slice(&random.table(1, width, 1.0).values);
        });
        let sentences: Vec<Table> = batch.sentences().map(|rows| qkv.slice(rows)).collect();
        for queries in [Queries::All, Queries::First] {
            let count = |sentence: &Table| if queries == Queries::All { sentence.rows().len() } else { 1 };
            let mut run = |batch: &Batch, qkv: &Table| {
                let (qkv, mut out) = (subject.matrix(lane, qkv), subject.poisoned(lane, batch.ids.len(), width));
                device.begin(lane, batch).unwrap();
                device.attention(lane, &qkv, heads, queries, &mut out).unwrap();
                device.read(lane, &out).unwrap()
            };
            let rows = sentences.iter().flat_map(|sentence| (0..count(sentence)).map(move |query| (sentence, query)));
            let expected: Vec<f64> =
                rows.flat_map(|(sentence, query)| reference::attend(sentence, query, heads)).collect();
            let case = format!("{} sentences, {heads} heads of {size}, {queries:?}", lengths.len());
            let found = run(&batch, &qkv);
            subject.assert_close(&case, &found, &expected, subject.tolerance.max(1e-4));
            let alone = run(&batch_of(&lengths[lengths.len() - 1..]), &sentences[lengths.len() - 1]);
            subject.assert_same_bytes(&case, &alone, &found[found.len() - alone.len()..]);
        }
    }
}

/// For an operation that changes each row in place. The rows include a zero one and one far from zero.
fn check_in_place<B: Backend>(
    subject: &Subject<B>,
    width: usize,
    operation: impl Fn(&mut B::Lane, &mut B::Matrix),
    reference: impl Fn(&[f64]) -> Vec<f64>,
) {
    let (lane, mut random) = (&mut subject.device.lane().unwrap(), Random::new(width as u64));
    let mut rows = random.table(65, width, 3.0);
    rows.values[..width].fill(0.0);
    rows.values[width..][..width].copy_from_slice(&random.table(1, width, 30.0).map(|value| value + 400.0).values);
    let mut run = |rows: &Table| {
        let mut matrix = subject.matrix(lane, rows);
        operation(lane, &mut matrix);
        subject.device.read(lane, &matrix).unwrap()
    };
    let (found, case) = (run(&rows), format!("width {width}"));
    subject.assert_close(&case, &found, &rows.rows().flat_map(reference).collect::<Vec<_>>(), subject.tolerance);
    subject.assert_same_bytes(&case, &run(&rows.slice(64..65)), &found[64 * width..]);
}

pub fn layer_norm<B: Backend>(subject: &Subject<B>) {
    for width in WIDTHS {
        let (norm, normed) = norm_of(&subject.device, &mut Random::new(4), width);
        check_in_place(subject, width, |lane, rows| subject.device.layer_norm(lane, &norm, rows).unwrap(), normed);
    }
}

pub fn normalize<B: Backend>(subject: &Subject<B>) {
    for width in WIDTHS {
        check_in_place(subject, width, |lane, rows| subject.device.normalize(lane, rows).unwrap(), reference::unit);
    }
}

pub fn pool<B: Backend>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(5));
    let batch = batch_of(&[1, 40, 2, 3, 9]);
    for (width, modes) in [(8, &POOLINGS[..]), (264, &POOLINGS), (768, &POOLINGS[2..3])] {
        let states = random.table(batch.ids.len(), width, 2.0);
        let mut run = |batch: &Batch, states: &Table| {
            let mut out = subject.poisoned(lane, batch.sentences().len(), modes.len() * width);
            let states = subject.matrix(lane, states);
            device.begin(lane, batch).unwrap();
            device.pool(lane, &states, modes, &mut out).unwrap();
            device.read(lane, &out).unwrap()
        };
        let pooled = |rows: Table| modes.iter().flat_map(move |&mode| reference::pool(&rows, mode));
        let expected: Vec<f64> = batch.sentences().flat_map(|rows| pooled(states.slice(rows))).collect();
        let (found, case) = (run(&batch, &states), format!("width {width}"));
        subject.assert_close(&case, &found, &expected, subject.tolerance);
        subject.assert_same_bytes(
            &case,
            &run(&batch_of(&[9]), &states.slice(46..55)),
            &found[4 * modes.len() * width..],
        );
    }
}

pub fn gather<B: Backend>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(6));
    let groups = [0..1, 1..2, 3..6, 2..30, 29..30, 7..9];
    for (width, count, unit_length) in [(8, 1, false), (72, 3, true), (264, 2, false), (768, 1, true)] {
        let mut layers: Vec<Table> = (0..count).map(|_| random.table(30, width, 2.0)).collect();
        layers[0].values[..width].fill(0.0);
        let mut run = |groups: &[Range<u32>]| {
            let mut out = subject.poisoned(lane, groups.len(), count * width);
            for (index, layer) in layers.iter().enumerate() {
                let states = subject.matrix(lane, layer);
                device.gather(lane, &states, groups, unit_length, Part { index, count }, &mut out).unwrap();
            }
            device.read(lane, &out).unwrap()
        };
        let part = |(group, layer): (&Range<u32>, &Table)| {
            let mean = reference::pool(&layer.slice(group.start as usize..group.end as usize), Pooling::Mean);
            if unit_length { reference::unit(&mean) } else { mean }
        };
        let parts = groups.iter().flat_map(|group| layers.iter().map(move |layer| (group, layer)));
        let (found, case) = (run(&groups), format!("width {width}, {count} parts"));
        subject.assert_close(&case, &found, &parts.flat_map(part).collect::<Vec<_>>(), subject.tolerance);
        subject.assert_same_bytes(&case, &run(&groups[5..]), &found[5 * count * width..]);
    }
}

/// No operation may turn a NaN into a number, as a careless maximum does.
pub fn values_that_are_not_finite_reach_the_host_as_errors<B: Backend>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(7));
    let linear = device.load_linear(&[random.table(8, 96, 0.2).tensor()], &[0.0; 8]).unwrap();
    let (norm, _) = norm_of(device, &mut random, 96);
    let refused = |lane: &mut B::Lane, matrix: &B::Matrix, case: &str| {
        let kind = device.read(lane, matrix).err().map(|error| error.kind());
        assert_eq!(kind, Some(ErrorKind::NotFinite), "{}: {case}", subject.name);
    };
    let mut rows = random.table(3, 96, 1.0);
    rows.values[96 + 40] = f64::INFINITY;
    let input = subject.matrix(lane, &rows);
    refused(lane, &input, "an infinity");

    // In the key of the middle token.
    rows.values[96 + 40] = f64::NAN;
    let (input, out) = (subject.matrix(lane, &rows), &mut B::Matrix::default());
    device.begin(lane, &batch_of(&[3])).unwrap();
    for activation in ACTIVATIONS {
        device.linear(lane, &input, &linear, activation, None, out).unwrap();
        refused(lane, out, &format!("{activation:?}"));
    }
    device.attention(lane, &input, 1, Queries::First, out).unwrap();
    refused(lane, out, "attention");
    device.pool(lane, &input, &[Pooling::Max], out).unwrap();
    refused(lane, out, "the maximum");
    device.gather(lane, &input, &[0..1, 1..3], true, Part { index: 0, count: 1 }, out).unwrap();
    refused(lane, out, "gather");
    let [mut normed, mut scaled] = [(); 2].map(|()| subject.matrix(lane, &rows));
    device.layer_norm(lane, &norm, &mut normed).unwrap();
    refused(lane, &normed, "layer_norm");
    device.normalize(lane, &mut scaled).unwrap();
    refused(lane, &scaled, "normalize");
}
