//! Single CPU operations at LaBSE's sizes, on one thread: `cargo bench`. Throughput counts multiply-adds where an
//! operation is a product, and values elsewhere.

use std::sync::Arc;

use bli::device::cpu::{Arithmetic, Cpu, Isa};
use bli::device::{Activation, Backend, Batch, LinkRule, PairRows, Queries, Tensor};
use bli::device::{Rows, Vectors};
use bli::job::Stop;
use bli::job::{Job, Pool};
use bli::mine::SentenceVectors;
use bli::random::Random;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const WIDTH: usize = 768;
const SENTENCE: usize = 30;
const TOKENS: usize = 16 * SENTENCE;

fn noise(count: usize, seed: u64) -> Vec<f32> {
    let mut random = Random(seed);
    (0..count).map(|_| random.signed()).collect()
}

fn device(arithmetic: Arithmetic) -> (Cpu, Arc<Pool>) {
    let pool = Arc::new(Pool::new(1).unwrap());
    (Cpu::new(pool.clone(), arithmetic, Isa::chosen().unwrap()), pool)
}

fn matrix(cpu: &Cpu, columns: usize) -> <Cpu as Backend>::Matrix {
    let mut matrix = Default::default();
    cpu.write(&mut cpu.lane().unwrap(), &noise(TOKENS * columns, 1), columns, &mut matrix).unwrap();
    matrix
}

fn time<R>(
    criterion: &mut Criterion,
    pool: &Pool,
    name: &str,
    elements: usize,
    mut operation: impl FnMut() -> R + Send,
) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(elements as u64)).sample_size(20);
    group.bench_function("cpu", |bencher| bencher.iter(|| pool.install(|| drop(operation()))));
}

fn linear(criterion: &mut Criterion) {
    for arithmetic in [Arithmetic::F32, Arithmetic::Int8] {
        let (cpu, pool) = device(arithmetic);
        for (inputs, outputs, activation) in [
            (WIDTH, 3 * WIDTH, Activation::Identity),
            (WIDTH, WIDTH, Activation::Identity),
            (WIDTH, 4 * WIDTH, Activation::Gelu),
            (4 * WIDTH, WIDTH, Activation::Identity),
        ] {
            let weights = Tensor::from_values(&noise(inputs * outputs, 2), inputs);
            let layer = cpu.load_linear(&[weights], &noise(outputs, 3)).unwrap();
            let (input, mut lane, mut out) = (matrix(&cpu, inputs), cpu.lane().unwrap(), Default::default());
            time(
                criterion,
                &pool,
                &format!("linear {arithmetic:?} {inputs}x{outputs}"),
                TOKENS * inputs * outputs,
                || {
                    cpu.linear(&mut lane, &input, &layer, activation, None, &mut out).unwrap();
                },
            );
        }
    }
}

fn sentences(criterion: &mut Criterion) {
    let (cpu, pool) = device(Arithmetic::F32);
    let (mut lane, mut batch, mut out) = (cpu.lane().unwrap(), Batch::default(), Default::default());
    (0..TOKENS / SENTENCE).for_each(|_| batch.push([0; SENTENCE]));
    cpu.begin(&mut lane, &batch).unwrap();
    let (qkv, mut states) = (matrix(&cpu, 3 * WIDTH), matrix(&cpu, WIDTH));
    time(criterion, &pool, "attention", 2 * TOKENS * SENTENCE * WIDTH, || {
        cpu.attention(&mut lane, &qkv, 12, Queries::All, &mut out).unwrap();
    });
    let norm = cpu.load_norm(&[1.0; WIDTH], &[0.0; WIDTH], 1e-12).unwrap();
    time(criterion, &pool, "layer norm", TOKENS * WIDTH, || cpu.layer_norm(&mut lane, &norm, &mut states).unwrap());
    let pair = |ends: &[u32]| PairRows { source: ends[0]..ends[1], target: ends[1]..ends[2] };
    let pairs: Vec<PairRows> = batch.bounds.windows(3).step_by(2).map(pair).collect();
    time(criterion, &pool, "itermax", pairs.len() * SENTENCE * SENTENCE * WIDTH, || {
        cpu.links(
            &mut lane,
            &states,
            &pairs,
            1.0 / WIDTH as f32,
            LinkRule::Itermax { distortion: 0.0 },
            &Stop::default(),
        )
        .unwrap()
    });
}

fn neighbours(criterion: &mut Criterion) {
    const ROWS: usize = 4096;
    let (cpu, pool) = device(Arithmetic::F32);
    let unit_rows = |seed| SentenceVectors::from_rows(&noise(ROWS * WIDTH, seed), WIDTH, &pool, &Default::default());
    let sides = [4, 5].map(|seed| unit_rows(seed).unwrap().block(0..ROWS, &pool).unwrap().into_owned());
    // The search drives the pool from outside.
    time(criterion, &Pool::new(1).unwrap(), "neighbours", ROWS * ROWS * WIDTH, || {
        let [source, target] = sides.each_ref().map(|values| Vectors { values, width: WIDTH });
        cpu.neighbours([&source, &target], 4, &Job::default()).unwrap()
    });
}

criterion_group!(benches, linear, sentences, neighbours);
criterion_main!(benches);
