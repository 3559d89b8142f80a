use bli::device::Precision;
use bli::induce::{InduceOptions, induce};
use bli::job::Job;
use bli::lexicon::{Entry, Lexicon, Tables};
use bli::mine::score;
use bli::random::Random;
use bli::storage::{Array, Memory};

use crate::common::{Workbench, example_lines, open};

/// A random model finds no translations by itself.
pub fn forced() -> InduceOptions {
    let mut options = InduceOptions::default();
    options.mine.share = Some(0.7);
    options
}

pub fn examples() -> [Vec<String>; 2] {
    ["de.txt", "en.txt"].map(example_lines)
}

pub fn borrowed(lines: &[Vec<String>; 2]) -> [Vec<&str>; 2] {
    lines.each_ref().map(|side| side.iter().map(String::as_str).collect())
}

#[test]
fn an_array_is_a_vector_wherever_it_lives() {
    let (scratch, mut random) = (tempfile::tempdir().unwrap(), Random(1));
    for limit in [0, 4000, 1 << 20, usize::MAX] {
        let (mut array, mut expected) = (Array::new(&Memory::aiming_at(limit, scratch.path())), Vec::new());
        for _ in 0..60 {
            let (values, step) =
                (Vec::from_iter((0..random.below(9000)).map(|_| random.next_u64())), 2 + random.next_u64() % 9);
            array.extend_from_slice(&values).unwrap();
            expected.extend(values);
            array.retain(|value| value % (10 * step) != 0);
            expected.retain(|value| value % (10 * step) != 0);
            assert_eq!(*array, expected);
        }
        assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}

#[test]
fn results_are_the_same_with_everything_on_disk() {
    let (model, lines, scratch) = (open("bert", Precision::F32, 2), examples(), tempfile::tempdir().unwrap());
    let [source, target] = borrowed(&lines);
    let on_disk = || Job::default().with_memory(Memory::aiming_at(0, scratch.path()));
    let run =
        |options: &InduceOptions, job: Job| induce((&model).into(), [&source, &target], options, &job).unwrap().lexicon;
    let plain = run(&forced(), Job::default());
    let seed = Lexicon { entries: plain.entries[..20].to_vec(), ..Lexicon::default() };
    let mut rich = forced();
    (rich.lexicon.max_words, rich.lexicon.examples, rich.lexicon.tables) = (3, 2, Tables::BesideEntries);
    rich.lexicon.seed = Some(seed.into());
    for options in [InduceOptions::default(), forced(), rich] {
        let expected = run(&options, Job::default());
        assert!(options.mine.share.is_none() || expected.entries.iter().any(|entry: &Entry| entry.count > 1));
        assert_eq!(run(&options, on_disk()), expected);
    }
    let scores = |job: Job| score(&model, [&source, &target], &forced().mine, &job).unwrap();
    assert_eq!(scores(on_disk()), scores(Job::default()));
}

#[test]
fn without_a_limit_memory_stands_in_for_an_unusable_scratch_folder() {
    let missing = tempfile::tempdir().unwrap().path().join("missing");
    let collect = |memory: Memory| bli::storage::Array::collect(0..5_000_000u64, &memory);
    let expected = Vec::from_iter(0..5_000_000u64);
    assert!(*collect(Memory::aiming_at(0, &missing)).unwrap() == expected);
    assert!(collect(Memory::new(Some(64 << 20), Some(&missing)).unwrap()).unwrap_err().to_string().contains("scratch"));
}

#[test]
fn what_cannot_keep_to_the_limit_is_refused() {
    let bench = Workbench::new();
    let induce = |flags: &str| bench.run(&format!("induce de.txt en.txt --model bert --keep 0.5 --threads 2 {flags}"));
    assert_eq!(induce("--memory 64M").text(), induce("--memory 1.5GiB").text());
    induce("--memory 1000").fails(2, "at least 64M");
    bench.run("induce de.txt en.txt --memory 1G --method map").fails(2, "take no memory limit");
    bench
        .run("mine de.txt en.txt --model bert --memory 64M --threads 200")
        .fails(1, "the model, with its threads, needs a memory limit of");
    let words =
        |letter: char, line: usize| Vec::from_iter((0..100).map(|word| format!("{letter}{line}x{word}"))).join(" ");
    bench.write(
        "pairs",
        String::from_iter((0..900).map(|line| format!("{} ||| {}\n", words('s', line), words('t', line)))),
    );
    bench
        .run("align pairs --method fast-align --memory 64M")
        .fails(1, "would do) needs more than the memory limit of 64M");
    bench.write(
        "links",
        format!("{}\n", Vec::from_iter((0..100).map(|word| format!("{word}-{word}"))).join(" ")).repeat(900),
    );
    bench
        .run("lexicon pairs --links links --memory 64M")
        .fails(1, "a lexicon of 90000 entries needs a memory limit of");
}

#[test]
fn long_pairs_take_turns_or_are_refused() {
    let bench = Workbench::new();
    let pair = |words: usize| format!("{} ||| {}\n", "der die das ".repeat(words / 3), "the a of ".repeat(words / 3));
    let align = |flags: &str| bench.run(&format!("align pairs --model bert --threads 4 {flags}"));
    bench.write("pairs", [6, 450, 9, 420, 480, 3].map(pair).concat());
    assert_eq!(align("--memory 160M").text(), align("--memory 8G").text());
    bench.write("pairs", [6, 1500].map(pair).concat());
    align("--memory 160M -o links").fails(1, "the long pair \"der die das");
}
