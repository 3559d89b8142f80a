//! The flags and formats of other tools. Expected values come from the published formulas, not from our code.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use bli::formats::vectors::{Element, VectorFile};
use bli::random::Random;

use crate::common::{Workbench, example_lines, pick};

type Table = HashMap<(String, String), f64>;

fn read_table(text: &str) -> Table {
    let rows = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    rows.map(|row| ((row[0].into(), row[1].into()), row[2].parse::<f64>().unwrap().exp())).collect()
}

fn last_number(line: &str) -> f64 {
    line.split_whitespace().last().unwrap().parse().unwrap()
}

/// Sends each question only once the one before has its answer.
fn converse(bench: &Workbench, arguments: &str, questions: &[&str]) -> Vec<String> {
    let mut child = bench.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = std::sync::mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    let ask = |question: &&str| {
        writeln!(input, "{question}").unwrap();
        answers.recv_timeout(Duration::from_secs(30)).expect("no answer while the pipe is open")
    };
    let answers = questions.iter().map(ask).collect();
    drop(input);
    assert!(child.wait().unwrap().success());
    answers
}

#[test]
fn one_update_of_model_one_can_be_done_by_hand() {
    let bench = Workbench::new();
    // Without the null word, `a` collects 1/2 + 1 of x and 1/2 of X; `A` collects 1/2 of each.
    let run = bench.pipe("fast-align -i - -I 2 -N -s -t -99 -p table", "a A ||| x X\na ||| x\n");
    assert!(run.stderr.contains("expected target length = source length * 1\n"), "{}", run.stderr);
    let table = read_table(&bench.read("table"));
    assert_eq!(table.len(), 4);
    for (given, emitted, t) in [("a", "x", 0.75), ("a", "X", 0.25), ("A", "x", 0.5), ("A", "X", 0.5)] {
        assert!((table[&(given.into(), emitted.into())] - t).abs() < 1e-6);
    }
    // ln(0.625 · 0.375 · e^-2.05 · 2.05² / 2) and ln(0.75 · e^-1.05 · 1.05).
    assert_eq!(run.text(), "0-0 1-1 ||| -2.7583\n0-0 ||| -1.28889\n");
    // The default beam drops a's X, since ln 0.25 < 4 ln 0.75.
    bench.pipe("fast-align -i - -I 2 -N -p table", "a A ||| x X\na ||| x\n").text();
    assert_eq!(bench.read("table").lines().count(), 3);
}

/// Three updates with `-d -q 0.2 -T 3`, straight from the definition.
fn reference_table(pairs: &[[Vec<&str>; 2]]) -> Table {
    let mut table = Table::new();
    for _ in 0..3 {
        let mut counts = Table::new();
        for [given, emitted] in pairs {
            for (j, word) in emitted.iter().enumerate() {
                let distance =
                    |i: usize| ((i + 1) as f64 / given.len() as f64 - (j + 1) as f64 / emitted.len() as f64).abs();
                let z: f64 = (0..given.len()).map(|i| (-3.0 * distance(i)).exp()).sum();
                let priors = given.iter().enumerate().map(|(i, &from)| (from, 0.8 * (-3.0 * distance(i)).exp() / z));
                let joint: Vec<_> = (priors.chain([("<eps>", 0.2)]))
                    .map(|(from, prior)| ((from.to_string(), word.to_string()), prior))
                    .map(|(key, prior)| (prior * table.get(&key).unwrap_or(&1.0), key))
                    .collect();
                let sum: f64 = joint.iter().map(|cell| cell.0).sum();
                joint.into_iter().for_each(|(weight, key)| *counts.entry(key).or_default() += weight / sum);
            }
        }
        let total =
            |from: &String| counts.iter().filter(|(key, _)| key.0 == *from).map(|(_, count)| count).sum::<f64>();
        table = counts.iter().map(|(key, count)| (key.clone(), count / total(&key.0))).collect();
    }
    table
}

#[test]
fn random_corpora_train_by_the_definition_and_their_tables_read_back() {
    let (bench, mut random) = (Workbench::new(), Random(7));
    let words = ["a", "A", "a,", "1", "01", "é", "e\u{301}", "a\u{a0}b", "字"];
    for direction in ["", " -r"].repeat(3) {
        let mut sentence = || (0..=random.below(6)).map(|_| *pick(&mut random, &words)).collect::<Vec<_>>();
        let mut pairs: Vec<[Vec<&str>; 2]> = (0..30).map(|_| [sentence(), sentence()]).collect();
        bench.write(
            "pairs",
            pairs
                .iter()
                .map(|[a, b]| [a.join(" "), " ||| ".into(), b.join(" "), "\n".into()].concat())
                .collect::<String>(),
        );
        let flags = format!("fast-align -i pairs -d -q 0.2 -T 3{direction}");
        let run = bench.run(&format!("{flags} -I 4 -s -t -1000000 -p table --quiet"));
        pairs.iter_mut().filter(|_| !direction.is_empty()).for_each(|pair| pair.reverse());
        let table = read_table(&bench.read("table"));
        for (key, expected) in reference_table(&pairs) {
            assert!((table.get(&key).unwrap_or(&0.0) - expected).abs() < 1e-5, "{key:?}");
        }
        let ratio = pairs.iter().map(|[given, emitted]| emitted.len() as f64 / given.len() as f64).sum::<f64>() / 30.0;
        let [reported_ratio, tension] = run.stderr.lines().map(last_number).collect::<Vec<_>>()[..] else {
            panic!("{}", run.stderr)
        };
        assert!((reported_ratio - ratio).abs() < 1e-4 && tension == 3.0);
        let forced = bench.run(&format!("{flags} -m {ratio} -f table")).text();
        assert_eq!(forced.lines().count(), 30);
        run.text()
            .lines()
            .zip(forced.lines())
            .for_each(|(a, b)| assert!((last_number(a) - last_number(b)).abs() < 1e-3));
    }
}

#[test]
fn both_directions_through_atools_are_the_fast_align_method() {
    let (bench, mut random) = (Workbench::new(), Random(3));
    let mut pair = |_| {
        let words: Vec<usize> = (0..3 + random.below(8)).map(|_| random.below(40)).collect();
        let side = |mark: &str, skip: usize| {
            words.iter().skip(skip).map(|word| format!("{mark}{word}")).collect::<Vec<_>>().join(" ")
        };
        format!("{} ||| {}\n", side("s", random.below(2)), side("t", random.below(3)))
    };
    bench.write("pairs", (0..300).map(&mut pair).collect::<String>() + "alone |||\n");
    bench.write("forward", bench.run("fast-align -i pairs -dov").text());
    bench.write("reverse", bench.run("fast-align --input pairs --favor_diagonal -ovr").text());
    let combined = bench.run("atools -i forward -j reverse -c grow-diag-final-and").text();
    assert_eq!(combined, bench.run("align pairs --method fast-align").text());
}

#[test]
fn pipes_are_answered_line_by_line() {
    let bench = Workbench::new();
    bench.write("table", "a\ty\t-0.693147\nb\tx\t0\n");
    // ln(1/3 · 1/6 · e^-2.05 · 2.05² / 2); an unseen word ties with the null word, which wins.
    let answers = converse(&bench, "fast-align -i - -f table", &["a  b ||| x y", "A ||| y", ""]);
    assert_eq!(answers, ["a b ||| x y ||| 1-0 0-1 ||| -4.19784", "A ||| y ||| ||| -21.7245", "||| ||| ||| -inf"]);
    assert_eq!(converse(&bench, "atools -i - -j - -c union", &["\n", "1-1\n0-0"]), ["", "0-0 1-1"]);
}

#[test]
fn tension_turns_the_diagonal_on_and_further_bars_are_words() {
    let bench = Workbench::new();
    let links = |flags: &str, pairs: &str| bench.pipe(&format!("fast-align -i - -s{flags}"), pairs).text();
    let pairs = "a b ||| x Y y\nb c ||| y z\n";
    assert!(links(" -T 4", pairs) == links(" -d", pairs) && links(" -d", pairs) != links("", pairs));
    assert_eq!(links("", &pairs.replace('Y', "|||")), links("", pairs));
}

#[test]
fn fast_align_names_what_it_refuses() {
    let bench = Workbench::new();
    for flag in ["-q 1", "-T nan", "-t 0", "-m -1"] {
        bench.run(&format!("fast-align -i de.txt {flag}")).fails(2, &flag[..2]);
    }
    bench.pipe("fast-align -i - -p table", "a ||| b\n<eps> ||| c\n").fails(1, "standard input:2: -p cannot save");
    for (table, fault) in [("a b -1\na b 0.5\n", "table:2: \"0.5\" is not"), ("a b\n", "table:1: 2 fields")] {
        bench.write("table", table);
        bench.pipe("fast-align -i - -f table", "a ||| b\n").fails(1, fault);
    }
}

#[test]
fn atools_has_every_command() {
    let bench = Workbench::new();
    bench.write("i", "0-0 1-1 0-3 4-4\n\n");
    bench.write("j", "5-4 0-0\n\n");
    for (command, expected) in [
        ("intersect -j j", "0-0\n\n"),
        ("union -j j", "0-0 0-3 1-1 4-4 5-4\n\n"),
        ("grow-diag -j j", "0-0 1-1\n\n"),
        ("grow-diag-final -j j", "0-0 0-3 1-1 4-4 5-4\n\n"),
        ("grow-diag-final-and -j j", "0-0 1-1 4-4\n\n"),
        ("fmeasure -j j", "P: 0.25\nR: 0.5\nF: 0.333333\n"),
        ("invert", "0-0 1-1 3-0 4-4\n\n"),
    ] {
        assert_eq!(bench.run(&format!("atools -i i -c {command}")).text(), expected, "{command}");
    }
    assert_eq!(bench.pipe("atools -i - -c convert", "a ||| b ||| 1-0 0-0\n0-1 ||| -3.5\n").text(), "0-0 1-0\n0-1\n");
    assert_eq!(bench.pipe("atools -i - -c display", "0-2 1-0\n").text(), " 012\n0..*0\n1*..1\n 012\n\n0-2 1-0\n");
    bench.run("atools -i i -c union").fails(2, "-j");
    bench.pipe("atools -i i -j - -c fmeasure", "0-0\n").fails(1, "standard input ends after 1 lines");
    bench.pipe("atools -i - -c display", "0-4000000000\n").fails(1, "standard input:1: more than");
}

fn npy(dtype: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn stored_vectors_mine_like_fresh_ones() {
    let bench = Workbench::new();
    let german = example_lines("de.txt");
    bench.write("de.txt", format!("\n{}\n{}\n", german[5], german.join("\n")));
    for (language, rows) in [("de", 302), ("en", 300)] {
        let vectors = bench.run(&format!("embed {language}.txt --model bert")).stdout;
        bench.write(&format!("{language}.raw"), &vectors[vectors.len() - rows * 48 * 4..]);
        bench.write(&format!("{language}.npy"), vectors);
    }
    let mine = |flags: &str| bench.run(&format!("mine de.txt en.txt --threshold 0 --line-numbers {flags}"));
    let expected = mine("--model bert").text();
    assert!(expected.lines().count() > 50);
    assert_eq!(mine("--source-vectors de.npy --target-vectors en.npy").text(), expected);
    assert_eq!(mine("--src-embeddings de.raw --trg-embeddings en.npy --dim 48").text(), expected);
    bench.write("fortran", npy("<f4", "True", "302, 2", &[0; 302 * 8]));
    bench.write("integers", npy("<i4", "False", "302, 2", &[0; 302 * 8]));
    bench.write("narrow", npy("<f4", "False", "302, 2", &[0; 302 * 8]));
    bench.write("nan", npy("<f4", "False", "302, 48", &[255; 302 * 48 * 4]));
    for (source, fault) in [
        ("en.npy", "en.npy: 300 vectors, but the text has 302 lines"),
        ("de.raw", "de.raw: not a .npy file"),
        ("de.raw --dim 48 --fp16", "de.raw: 604 vectors of 48 f16 values, but"),
        ("de.npy --dim 24", "de.npy: vectors of 48 values, but --dim is 24"),
        ("fortran", "Fortran order"),
        ("integers", "the dtype is <i4"),
        ("narrow", "those of narrow have 2"),
        ("nan", "nan: the vector of line 1 has"),
    ] {
        mine(&format!("--target-vectors en.npy --source-vectors {source}")).fails(1, fault);
    }
}

#[test]
fn random_vector_files_read_back_or_are_refused() {
    let (bench, mut random) = (Workbench::new(), Random(11));
    for _ in 0..300 {
        let (rows, width) = (1 + random.below(20), 1 + random.below(9));
        let values: Vec<f32> = (0..rows * width).map(|_| random.below(2000) as f32 / 8.0 - 100.0).collect();
        let (dtype, element) =
            *pick(&mut random, &[("<f2", Element::F16), ("<f4", Element::F32), ("<f8", Element::F64)]);
        let encode = |&value: &f32| match element {
            Element::F16 => half::f16::from_f32(value).to_le_bytes().to_vec(),
            Element::F32 => value.to_le_bytes().to_vec(),
            Element::F64 => f64::from(value).to_le_bytes().to_vec(),
        };
        let raw: Vec<u8> = values.iter().flat_map(encode).collect();
        let read = |bytes: &[u8]| -> bli::Result<Vec<f32>> {
            bench.write("vectors", bytes);
            let file = VectorFile::open(&bench.path("vectors"), rows, Some(width), element)?;
            Ok(file.blocks().collect::<bli::Result<Vec<_>>>()?.concat())
        };
        for mut bytes in [npy(dtype, "False", &format!("{rows}, {width}"), &raw), raw] {
            assert_eq!(read(&bytes).unwrap(), values);
            assert!(read(&bytes[..bytes.len() - 1 - random.below(bytes.len().min(40))]).is_err());
            assert!(read(&[&bytes[..], &[0]].concat()).is_err());
            let place = random.below(bytes.len());
            bytes[place] = random.below(256) as u8;
            assert!(read(&bytes).ok().is_none_or(|found| found.len() == values.len()));
        }
    }
}

#[test]
fn gold_in_another_convention_is_read_or_noticed() {
    let bench = Workbench::new();
    bench.write("found", "0-0 1-1 2-1\n0-1\n");
    // Of four links found and three sure ones, two are sure and one more is possible: 1 − (2 + 3) / (4 + 3).
    let expected = "aer=28.6 precision=75.0 recall=66.7\n";
    let eval = |flags: &str, gold: &str| bench.pipe(&format!("eval align - found {flags}"), gold);
    assert_eq!(eval("--one-based", "1-1 2p2 3-3\n1-2\n").text(), expected);
    assert_eq!(eval("-q", "0001 1 1 S\n0002 1 2\n0001 2 2 P\n0001 3 3 S 0.9\n0002 0 1 S\n").text(), expected);
    assert!(eval("-q", "1-1 2p2 3-3\n1-2\n").stderr.contains("standard input looks one-based"));
    assert!(eval("-q", "0-0 1-1 1-2\n1-0\n").stderr.contains("add --reverse-gold"));
    assert_eq!(eval("--all-sure", "0-0 1p1 2-2\n0-1\n").text(), "aer=25.0 precision=75.0 recall=75.0\n");
    assert_eq!(eval("--ignore-possible", "0-0 1p1 2-2\n0-1\n").text(), "aer=42.9 precision=50.0 recall=66.7\n");
    eval("--one-based", "1-1\n0-1\n").fails(1, "standard input:2: 0-1 has index 0");
    eval("-q", "2 1 1\n").fails(1, "sentence 1 has no line");
    eval("-q", "1 1 1\n2 1 1 X\n").fails(1, "standard input:2: expected");
}

#[test]
fn random_links_score_alike_in_every_convention() {
    let (bench, mut random) = (Workbench::new(), Random(5));
    for _ in 0..10 {
        let mut pair = |_| (0..6).map(|i| (i, random.below(3), i > 0 && random.below(3) == 0)).collect::<Vec<_>>();
        let [gold, found] = [(); 2].map(|()| (0..8).map(&mut pair).collect::<Vec<_>>());
        let lines =
            |pairs: &[Vec<(usize, usize, bool)>], write: &dyn Fn(usize, usize, usize, bool) -> String, end: &str| {
                let links = |(n, links): (usize, &Vec<_>)| {
                    links.iter().map(|&(i, j, possible)| write(n + 1, i, j, possible)).collect::<String>() + end
                };
                pairs.iter().enumerate().map(links).collect::<String>()
            };
        let mark = |possible| if possible { 'p' } else { '-' };
        let eval = |flags: &str, gold: String| bench.pipe(&format!("eval align - found {flags}"), &gold).text();
        bench.write("found", lines(&found, &|_, i, j, _| format!("{i}-{j} "), "\n"));
        let expected = eval("-q", lines(&gold, &|_, i, j, possible| format!("{i}{}{j} ", mark(possible)), "\n"));
        bench.write("found", lines(&found, &|_, i, j, _| format!("{}-{} ", i + 1, j + 1), "\n"));
        let reversed = lines(&gold, &|_, i, j, possible| format!("{}{}{} ", j + 1, mark(possible), i + 1), "\r\n");
        assert_eq!(eval("--oneRef --oneHyp --reverseRef", reversed), expected);
        let wpt = lines(
            &gold,
            &|n, i, j, possible| format!("{n}\t{} {}{}\n", i + 1, j + 1, if possible { " P" } else { "" }),
            "",
        );
        assert_eq!(eval("--one-based-found", wpt), expected);
    }
}

#[test]
fn show_lines_up_wide_words_and_disarms_controls() {
    let bench = Workbench::new();
    let show = |text: &str| bench.pipe("align - --method fast-align --show", text).text();
    let drawn = show("汉字 a\u{1b}c b ||| x y z\n");
    assert_eq!(drawn, "0-0 1-1 2-2\n汉字 ■ · ·\n a\u{fffd}c · ■ ·\n   b · · ■\n     │ │ └ z\n     │ └ y\n     └ x\n\n");
    let long = (0..70).map(|number| format!("{number}{} ", "w".repeat(40))).collect::<String>();
    let drawn = show(&format!("{long}||| {long}\n"));
    assert_eq!(drawn.matches('■').count(), drawn.matches('-').count());
    assert!(drawn.lines().skip(1).all(|line| line.chars().count() <= 110));
}
