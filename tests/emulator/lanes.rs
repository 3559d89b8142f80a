//! What only a card has: memory that runs out, deferred launches and graphs.

use bli::ErrorKind;
use bli::device::cuda::{Cuda, Matrix, Settings};
use bli::device::{
    Activation, Backend, Batch, Device, DeviceChoice, DeviceOptions, Margin, PairRows, Part, Pooling, Precision,
    Queries, Tensor,
};
use bli::job::Job;
use bli::mine::{MineOptions, SentenceVectors, Unrounded, mine_unrounded, mine_vectors};

use crate::library::LOADED;
use crate::suite::data::Random;
use crate::suite::search::{side, vectors};

const ON_GPU: DeviceOptions = DeviceOptions { device: DeviceChoice::Cuda(0), precision: Precision::Auto, threads: 2 };

fn cuda() -> &'static Cuda {
    &crate::SM80[0].device
}

fn batch_of(lengths: &[u32]) -> Batch {
    let mut batch = Batch::default();
    lengths.iter().for_each(|&length| batch.push(0..length));
    batch
}

#[test]
fn a_lane_survives_running_out_of_memory() {
    let (cuda, mut random) = (cuda(), Random::new(1));
    let linear = cuda.load_linear(&[random.table(256, 8, 1.0).tensor()], &[0.0; 256]).unwrap();
    let (few, many) = (random.table(3, 8, 1.0), random.table(1000, 8, 1.0));
    (LOADED.limit_memory)(100_000, usize::MAX);
    let (mut lane, mut input, mut out) = (cuda.lane().unwrap(), Matrix::default(), Matrix::default());
    let mut run = |values: &[f32]| {
        cuda.write(&mut lane, values, 8, &mut input)?;
        cuda.linear(&mut lane, &input, &linear, Activation::Identity, None, &mut out)?;
        cuda.read(&mut lane, &out)
    };
    let before = run(&few.floats()).unwrap();
    assert_eq!(run(&many.floats()).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(run(&few.floats()).unwrap(), before);
    assert!((LOADED.used_memory)() > 0);
    drop((lane, input, out));
    assert_eq!((LOADED.used_memory)(), 0);
}

#[test]
fn batches_shrink_to_fit_the_free_memory() {
    let (cuda, values_per_token) = (cuda(), 1000);
    let roomy = cuda.capacity(values_per_token);
    (LOADED.limit_memory)(1 << 20, usize::MAX);
    let tight = cuda.capacity(values_per_token);
    assert!(tight.tokens < roomy.tokens && tight.tokens > 1);
    assert!(tight.tokens * tight.lanes * values_per_token * 2 <= 1 << 20);
}

#[test]
fn a_search_in_blocks_gives_the_same_bytes() {
    let mut random = Random::new(2);
    let (source, target) = (side(&random.unit_rows(150, 12)), side(&random.unit_rows(210, 12)));
    for searches_in_int8 in [false, true] {
        let search = |total, largest| {
            (LOADED.limit_memory)(1 << 30, usize::MAX);
            let cuda = crate::open(Settings { searches_in_int8, ..Settings::default() }).device;
            (LOADED.limit_memory)(total, largest);
            let found = cuda.neighbours([&vectors(&source, 12), &vectors(&target, 12)], 5, &Job::default());
            drop(cuda);
            assert_eq!((LOADED.used_memory)(), 0);
            found
        };
        let whole = search(1 << 30, usize::MAX).unwrap();
        // A small GPU, and then one that refuses what it seemed to have.
        assert_eq!(search(30_000, usize::MAX).unwrap(), whole);
        assert_eq!(search(1 << 30, 3000).unwrap(), whole);
        assert_eq!(search(0, 0).unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}

#[test]
fn a_search_in_int8_finds_the_neighbours_of_one_in_f16() {
    let mut random = Random::new(5);
    let (source, target) = (side(&random.unit_rows(300, 256)), side(&random.unit_rows(900, 256)));
    let search = |cuda: &Cuda| cuda.neighbours([&vectors(&source, 256), &vectors(&target, 256)], 4, &Job::default());
    let indices = |cuda| search(cuda).unwrap().map(|side| Vec::from_iter(side.lists.iter().map(|one| one.index)));
    let expected = indices(cuda());
    crate::INT8.iter().for_each(|subject| assert!(indices(&subject.device) == expected, "{}", subject.name));
}

#[test]
fn vectors_are_rounded_and_sent_while_the_search_runs() {
    let (mut random, job) = (Random::new(6), Job::default());
    let values = [1100, 700].map(|rows| random.table(rows, 136, 3.0).floats());
    let sides = |values| [0, 1].map(|side: usize| unrounded(values, side));
    fn unrounded(values: &[Vec<f32>; 2], side: usize) -> Unrounded<'_> {
        Unrounded { name: ["source", "target"][side], values: &values[side], width: 136 }
    }
    let before = (LOADED.waits_beside_work)();
    let (device, options) =
        (Device::open(ON_GPU, &job).unwrap(), MineOptions { share: Some(1.0), ..Default::default() });
    let streamed = mine_unrounded(&device, sides(&values), &options, &job).unwrap();
    assert!((LOADED.waits_beside_work)() >= before + 3);
    let rounded =
        values.each_ref().map(|values| SentenceVectors::from_rows(values, 136, device.pool(), job.memory()).unwrap());
    assert!(streamed.pairs == mine_vectors(&device, rounded.each_ref(), &options, &job).unwrap().pairs);

    let mut spoiled = values.clone();
    spoiled[1][136 * 600] = f32::INFINITY;
    let refusal = mine_unrounded(&device, sides(&spoiled), &options, &job).unwrap_err();
    assert_eq!(refusal.to_string(), "target: row 600 has a value that is not finite");
}

#[test]
fn a_word_table_stays_on_the_host_where_memory_is_short() {
    let (cuda, mut random) = (cuda(), Random::new(7));
    let [words, positions] = [20_000, 40].map(|rows| random.table(rows, 32, 1.0).tensor());
    let norm = cuda.load_norm(&[1.0; 32], &[0.0; 32], 1e-6).unwrap();
    let mut batch = batch_of(&[5, 40]);
    batch.push([19_999, 3, 19_999]);
    let [roomy, tight] = [(1 << 30, 1_280_000..2_000_000), (1_000_000, 1..100_000)].map(|(total, used)| {
        (LOADED.limit_memory)(total, usize::MAX);
        let (embeddings, lane, out) =
            (cuda.load_embeddings(&words, &positions).unwrap(), &mut cuda.lane().unwrap(), &mut Matrix::default());
        cuda.begin(lane, &batch).and_then(|()| cuda.embed(lane, &embeddings, &norm, out)).unwrap();
        assert!(used.contains(&(LOADED.used_memory)()));
        cuda.read(lane, out).unwrap()
    });
    assert_eq!(roomy, tight);
}

#[test]
fn batches_of_similar_size_replay_one_graph() {
    for subject in [&crate::SM80[0], &crate::SM90[0]] {
        let (cuda, mut random) = (&subject.device, Random::new(3));
        let [words, positions] = [(); 2].map(|()| random.table(40, 32, 1.0).tensor());
        let embeddings = cuda.load_embeddings(&words, &positions).unwrap();
        let norm = cuda.load_norm(&[1.0; 32], &[0.0; 32], 1e-6).unwrap();
        let linear = cuda.load_linear(&[random.table(96, 32, 0.2).tensor()], &[0.0; 96]).unwrap();
        let workspace = || (cuda.lane().unwrap(), <[Matrix; 3]>::default());
        let run = |(lane, [states, qkv, out]): &mut (_, [Matrix; 3]), lengths: &[u32]| {
            cuda.begin(lane, &batch_of(lengths)).unwrap();
            cuda.embed(lane, &embeddings, &norm, states).unwrap();
            cuda.linear(lane, states, &linear, Activation::Identity, None, qkv).unwrap();
            cuda.attention(lane, qkv, 1, Queries::All, states).unwrap();
            cuda.pool(lane, states, &[Pooling::Mean], out).unwrap();
            cuda.read(lane, out).unwrap()
        };
        let (mut reused, before) = (workspace(), (LOADED.graph_launches)());
        for lengths in [&[5, 9][..], &[40, 3, 17], &[1], &[20, 20]] {
            assert_eq!(run(&mut reused, lengths), run(&mut workspace(), lengths));
        }
        assert_eq!((LOADED.graph_launches)() - before, 3);
    }
}

#[test]
fn deferred_work_outlives_its_inputs_and_its_tables() {
    let (cuda, table) = (cuda(), Random::new(4).table(2, 8, 1.0));
    let (lane, mut out) = (&mut cuda.lane().unwrap(), Matrix::default());
    // Together the parts' tables outgrow the space that a lane starts with.
    let (groups, count) = (vec![1..2; 3000], 3);
    let mut states = Matrix::default();
    cuda.write(lane, &table.floats(), 8, &mut states).unwrap();
    for index in 0..count {
        cuda.gather(lane, &states, &groups, false, Part { index, count }, &mut out).unwrap();
    }
    drop(states);
    assert!(cuda.read(lane, &out).unwrap() == table.floats()[8..].repeat(groups.len() * count));
}

#[test]
fn shapes_that_do_not_fit_are_refused_before_any_launch() {
    let cuda = cuda();
    let (lane, [rows, out]) = (&mut cuda.lane().unwrap(), &mut <[Matrix; 2]>::default());
    let square = |width| Tensor::from_values(&vec![0.5; width * width], width);
    assert_eq!(cuda.check_head_size(48).unwrap_err().kind(), ErrorKind::Model);
    assert_eq!(cuda.load_linear(&[square(12)], &[0.0; 12]).err().unwrap().kind(), ErrorKind::Model);

    let linear = cuda.load_linear(&[square(16)], &[0.0; 16]).unwrap();
    let embeddings = cuda.load_embeddings(&square(8), &square(8)).unwrap();
    let norm = cuda.load_norm(&[1.0; 8], &[0.0; 8], 1e-6).unwrap();
    cuda.write(lane, &[1.0; 16], 8, rows).unwrap();
    cuda.begin(lane, &batch_of(&[9])).unwrap();
    let halves = [half::f16::ONE; 2];
    let mut lists = cuda.neighbours([&vectors(&halves, 1), &vectors(&halves, 1)], 1, &Job::default()).unwrap();
    lists[0].lists[0].index = 2;
    let refusals = [
        cuda.embed(lane, &embeddings, &norm, out),
        cuda.linear(lane, rows, &linear, Activation::Identity, None, out),
        cuda.attention(lane, rows, 1, Queries::All, out),
        cuda.pool(lane, rows, &[Pooling::Mean], out),
        cuda.gather(lane, rows, &[0..1, 1..3], false, Part { index: 0, count: 1 }, out),
        cuda.similarities(lane, rows, &[PairRows { source: 0..1, target: 1..3 }], 1.0).map(drop),
        cuda.neighbours([&vectors(&halves, 1), &vectors(&halves, 2)], 1, &Job::default()).map(drop),
        cuda.margins(&lists, Margin::Ratio).map(drop),
        cuda.begin(lane, &batch_of(&[2, 0])),
    ];
    for (case, refusal) in refusals.into_iter().enumerate() {
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Argument, "case {case}");
    }
    assert_eq!(cuda.read(lane, rows).unwrap(), [1.0; 16]);
}
