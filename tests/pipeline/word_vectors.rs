//! Training, mapping and reading word vectors, on made-up languages whose true dictionary is known.

use bli::random::Random;

use crate::common::Workbench;

const WORDS: usize = 400;

fn word(side: usize, number: usize) -> String {
    String::from_iter(
        [number / 81, number / 9 % 9, number % 9]
            .map(|digit| ["abcdefghi", "rstuvwxyz"][side].as_bytes()[digit] as char),
    )
}

/// Walks on one fixed graph of words, so that both languages have the same structure and share no sentence by design.
fn text(side: usize, seed: u64, lines: usize) -> String {
    let (mut random, next) = (Random(seed), |word: usize, turn: usize| {
        let mut edge = Random((word * 4 + turn) as u64);
        edge.below(WORDS).min(edge.below(WORDS * 3 / 2))
    });
    let mut line = || {
        let walk = std::iter::successors(Some(random.below(WORDS)), |&word| Some(next(word, random.below(4))));
        Vec::from_iter(walk.take(6).map(|number| word(side, number))).join(" ") + "\n"
    };
    (0..lines).map(|_| line()).collect()
}

fn bench_with_gold() -> Workbench {
    let bench = Workbench::new();
    let entries =
        |count| String::from_iter((0..count).map(|number| format!("{}\t{}\t1.0\n", word(0, number), word(1, number))));
    bench.write("gold", entries(WORDS));
    bench.write("seed", entries(WORDS / 3));
    bench
}

fn precision(bench: &Workbench, command: &str) -> f32 {
    let figures = bench.pipe("eval lexicon gold -", &bench.run(command).text()).text();
    figures.split([' ', '=']).nth(1).unwrap().parse().unwrap()
}

fn vector_file(side: usize, rows: &[Vec<f32>]) -> String {
    let line = |(number, row): (usize, &Vec<f32>)| {
        word(side, number) + &String::from_iter(row.iter().map(|value| format!(" {value}"))) + "\n"
    };
    format!("{} {}\n{}", rows.len(), rows[0].len(), String::from_iter(rows.iter().enumerate().map(line)))
}

#[test]
fn a_turned_space_is_mapped_back_and_an_unrelated_one_is_reported() {
    let (bench, mut random) = (bench_with_gold(), Random(1));
    let mut rows = || Vec::from_iter((0..WORDS).map(|_| Vec::from_iter((0..24).map(|_| random.signed()))));
    let (source, unrelated) = (rows(), rows());
    bench.write("source", vector_file(0, &source));
    bench.write(
        "turned",
        vector_file(1, &Vec::from_iter(source.iter().map(|row| row.iter().rev().map(|value| -value).collect()))),
    );
    bench.write("unrelated", vector_file(1, &unrelated));
    for flags in ["", " --seed-lexicon seed", " --seed-lexicon seed --self-learning"] {
        bench.run(&format!("vectors map source turned a.vec b.bin{flags}")).text();
        assert!(precision(&bench, "vectors lexicon a.vec b.bin") > 95.0, "{flags}");
    }
    assert!(precision(&bench, "vectors lexicon a.vec b.bin --retrieval nn --max-vocabulary 200") == 50.0);
    bench.run("vectors map source unrelated c.vec d.vec").fails(1, "the mapping failed");
    assert!(!bench.path("c.vec").exists());
    bench.write("short", bench.read("source").replacen("\naab ", "\naab 1 ", 1));
    bench.run("vectors lexicon short turned").fails(1, "short:3: 25 values, expected 24");
}

#[test]
fn joint_vectors_put_translations_together() {
    let bench = bench_with_gold();
    (0..2).for_each(|side| bench.write(&side.to_string(), text(side, 1, 8000)));
    for method in ["bivec --epochs 10", "sentid"] {
        bench
            .run(&format!(
                "vectors joint 0 1 --source-output a --target-output b --dim 24 --threads 1 --method {method}"
            ))
            .text();
        assert!(precision(&bench, "vectors lexicon a b") > 90.0, "{method}");
    }
}

#[test]
fn the_whole_chain_needs_no_model_and_repeats_on_one_thread() {
    let bench = bench_with_gold();
    (0..2).for_each(|side| bench.write(&side.to_string(), text(side, side as u64, 20_000)));
    let induce = |method| format!("induce 0 1 --method {method} --dim 24 --seed-lexicon seed --threads 1");
    assert!(precision(&bench, &induce("map")) > 80.0 && precision(&bench, &induce("joint --refinements 1")) > 80.0);

    (0..2).for_each(|side| _ = bench.run(&format!("vectors train {side} -o {side}.vec --dim 24 --threads 1")).text());
    assert_eq!(bench.run("vectors train 0 --dim 24 --threads 1").text(), bench.read("0.vec"));
    bench.run("vectors map 0.vec 1.vec a b --seed-lexicon seed --self-learning").text();
    bench.run("smt train 0 1 -o system --vectors a b --refinements 1").text();
    bench.write("reference", text(1, 9, 50) + "unknown\n");
    let score = bench
        .pipe("eval bleu reference -", &bench.pipe("smt translate system -", &(text(0, 9, 50) + "Unknown\n")).text())
        .text();
    assert!(score[5..].trim().parse::<f32>().unwrap() > 70.0, "{score}");
}

#[test]
fn analogies_pass_over_their_own_words_and_unknown_ones() {
    let bench = Workbench::new();
    bench.write("vectors", "5 3\nman 1 0 0\nking 1 1 0\nwoman 0 0 1\nqueen 0 1 1\napple 1 -1 1\n");
    let questions = ": kin\nMan King Woman Queen\nman king woman apple\nman king boy prince\nwoman queen man king\n";
    assert_eq!(bench.pipe("eval analogy - vectors", questions).text(), "accuracy=66.7 coverage=75.0\n");
}

#[test]
fn a_mapping_that_fails_from_one_start_is_tried_from_another() {
    let (bench, mut random) = (bench_with_gold(), Random(2));
    let rows = Vec::from_iter((0..WORDS).map(|_| Vec::from_iter((0..24).map(|_| random.signed()))));
    let noisy =
        Vec::from_iter(rows.iter().map(|row| row.iter().rev().map(|value| value + 0.5 * random.signed()).collect()));
    // One start is too wrong to learn from. The other is the numerals, which both languages write alike.
    bench.write("wrong", format!("{} {}\n", word(0, 1), word(1, 300)));
    for (side, rows) in [rows, noisy].iter().enumerate() {
        let plain = vector_file(side, rows);
        bench.write(&format!("plain{side}"), &plain);
        let numeral =
            |text: String, number: usize| text.replace(&format!("\n{} ", word(side, number)), &format!("\n{number} "));
        bench.write(&format!("numerals{side}"), (360..WORDS).fold(plain, numeral));
    }
    let map = |name: &str| bench.run(&format!("vectors map {name}0 {name}1 a b --seed-lexicon wrong --self-learning"));
    map("plain").fails(1, "the mapping failed");
    map("numerals").text();
    assert!(precision(&bench, "vectors lexicon a b") > 85.0);
}
