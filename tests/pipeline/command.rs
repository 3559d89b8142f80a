use std::process::Stdio;

use bli::device::Precision;

use crate::common::{Workbench, example_lines, open, unordered};
use crate::embedding::embed;

#[test]
fn without_retrieval_induce_is_mine_then_lexicon() {
    let bench = Workbench::new();
    let pairs = bench.run("mine de.txt en.txt --model bert --threshold 1 --line-numbers").text();
    let run = bench.run("induce de.txt en.txt --model bert --threshold 1 --threads 3");
    assert!(
        run.stderr.contains(&format!("300 and 300 lines read, {} pairs kept", pairs.lines().count())),
        "{}",
        run.stderr
    );
    let lexicon = run.text();
    assert!(lexicon.lines().count() > 20 && lexicon.lines().all(|line| line.split('\t').count() == 4));
    assert_eq!(unordered(&bench.pipe("lexicon - --model bert --threads 1", &pairs).text()), unordered(&lexicon));

    let (german, english) = (example_lines("de.txt"), example_lines("en.txt"));
    for columns in pairs.lines().map(|line| line.split('\t').collect::<Vec<_>>()) {
        let line = |column: usize| columns[column].parse::<usize>().unwrap() - 1;
        assert_eq!([columns[1], columns[2]], [&german[line(3)], &english[line(4)]]);
    }
}

#[test]
fn a_corpus_against_itself_gives_each_word_itself() {
    let bench = Workbench::new();
    let lexicon = bench.run("induce en.txt en.txt --model bert --threshold 0 --aligner argmax -q").text();
    assert!(lexicon.starts_with("the\tthe\t") && lexicon.lines().count() > 100);
    assert!(lexicon.lines().all(|line| line.split('\t').next() == line.split('\t').nth(1)));
}

#[test]
fn a_bitext_reads_the_same_however_it_is_saved() {
    let bench = Workbench::new();
    let pairs = [("Das Haus ist grün .", "The house is green ."), ("", "nothing"), ("", ""), ("a\u{2028}b", "a b")];
    let joined =
        |between: &str, end: &str| pairs.map(|(source, target)| format!("{source}{between}{target}{end}")).concat();
    let expected = bench.pipe("align - --model bert --scores", &joined(" ||| ", "\n")).text();
    assert_eq!(expected.lines().map(str::is_empty).collect::<Vec<_>>(), [false, true, true, false]);
    let utf16: Vec<u8> =
        format!("\u{feff}{}", joined("\t", "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [joined("\t", "\n").into(), format!("\u{feff}{}", joined(" ||| ", "\r\n").trim_end()).into(), utf16] {
        bench.write("pairs", saved);
        assert_eq!(bench.run("align pairs --model bert --scores").text(), expected);
    }
    bench.write("source", pairs.map(|pair| pair.0).join("\n"));
    bench.write("target", pairs.map(|pair| pair.1).join("\n"));
    assert_eq!(bench.run("align source target --model bert --scores").text(), expected);
    assert_eq!(bench.run("score source target --model bert").text().lines().nth(1), Some("0.000000\t\tnothing"));
}

#[test]
fn embed_writes_npy_and_reports_cut_lines() {
    let (bench, long) = (Workbench::new(), "word ".repeat(200));
    let run = bench.pipe("embed - --model bert", &format!("Haus\n\n{long}\n"));
    assert!(run.stderr.contains("1 line longer than the model's limit"), "{}", run.stderr);
    let file = npyz::NpyFile::new(&run.stdout[..]).unwrap();
    assert_eq!(file.shape(), [3, 48]);
    assert_eq!(file.into_vec::<f32>().unwrap(), embed(&open("bert", Precision::F32, 1), &["Haus", "", &long]).concat());
}

#[test]
fn an_output_file_is_replaced_only_by_a_finished_one() {
    let bench = Workbench::new();
    bench.write("out", "precious");
    let files = || std::fs::read_dir(bench.path("")).unwrap().count();
    let (before, good) = (files(), "Haus ||| house\n".repeat(2000));
    bench.pipe("align - --model bert -o out", &format!("{good}broken\n")).fails(1, "standard input:2001:");
    assert_eq!((bench.read("out"), files()), ("precious".into(), before));
    let run = bench.pipe("align - --model bert -o out --quiet", &good);
    assert_eq!((run.stderr.len(), run.text().len()), (0, 0));
    assert_eq!((bench.read("out"), files()), ("0-0\n".repeat(2000), before));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let bench = Workbench::new();
    let mut command = bench.command("embed de.txt --model bert");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn without_translations_there_is_no_lexicon_and_a_note() {
    let bench = Workbench::new();
    bench.write("one", "Nur ein Satz.\n");
    for source in ["de.txt", "one"] {
        // A random model sees no translation anywhere.
        let run = bench.run(&format!("induce {source} en.txt --model bert"));
        assert!(run.stderr.contains("found no sentences that translate each other"), "{}", run.stderr);
        assert_eq!(run.text(), "");
    }
}

#[test]
fn the_short_help_fits_two_screens_and_the_long_one_has_everything() {
    let bench = Workbench::new();
    let (short, long) = (bench.run("induce -h").text(), bench.run("induce --help").text());
    assert!(short.lines().count() <= 60 && short.contains("--model") && !short.contains("--margin"), "{short}");
    assert!(long.find("--model <").unwrap() < long.find("--margin <").unwrap(), "{long}");
}
