//! Whatever is skipped or cut is counted, and `--keep-going` works in every reader.

use bli::formats::source::Reading;
use bli::{Error, ErrorKind};

use crate::common::{Workbench, in_repository};
use crate::reading::{read, read_with};

#[test]
fn each_reason_is_counted_with_its_first_place() {
    let catalogue = "msgid \"a\"\nmsgstr \"A\"\n#, fuzzy c-format\nmsgid \"b\"\nmsgstr \"B\"\nmsgid \"c\"\nmsgstr \"\"\n\
        msgid \"d\"\nmsgstr \"d\"\nmsgid \"%s\"\nmsgstr \"%s\"\nmsgid \"e\"\nmsgstr \"\"\n#~ msgid \"f\"\n";
    let expected = [
        "1 message marked fuzzy; the first is at sample.po:4",
        "2 units with no translation yet; the first is at sample.po:6",
        "1 pair whose target copies the source; the first is at sample.po:8",
        "1 unit with only codes and placeholders on a side; the first is at sample.po:10",
        "1 message marked obsolete; the first is at sample.po:14",
    ];
    let notes = read("po", catalogue).1;
    assert!(notes.lines().count() == 5 && expected.iter().all(|note| notes.contains(note)), "{notes}");

    let (pairs, notes) = read("csv", "Strings,\n\nsource,target\na,A\n,\nb,\nc,C\n");
    assert_eq!(pairs, ["a => A", " => ", "c => C"]);
    for note in ["2 rows with no text", "1 row above the table", "csv:3: read as a header", "1 pair with an empty side"]
    {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn the_summary_counts_once_what_is_read_twice() {
    let bench = Workbench::new();
    bench.write("pairs", "a ||| b\nc |||\n");
    assert!(bench.run("lexicon pairs --aligner fast-align").stderr.contains("left out 1 pair with an empty side"));
    bench.write("untidy", format!("{0}\n{0}", bench.read("de.txt")));
    let said = bench.run("mine untidy en.txt --model bert").stderr;
    assert!(said.contains("left out 1 blank line, and 300 repeated lines"), "{said}");
}

#[test]
fn cut_lines_and_translations_are_counted() {
    let bench = Workbench::new();
    let said = bench.pipe("score - --model bert", &format!("a ||| {}\n", "word ".repeat(200))).stderr;
    assert!(said.contains("1 line longer than the model's limit"), "{said}");
    bench.write("de", "Das Haus ist grün.\n");
    bench.write("en", "The dog sleeps.\n");
    let translator = in_repository("tests/data/translators/mbart50");
    let flags = "--method generate --source-lang de --target-lang en --aligner fast-align --max-length 3 --translator";
    let said = bench.run(&format!("induce de en {flags} {}", translator.display())).stderr;
    assert!(said.contains("left out 2 translations that reached the limit"), "{said}");
}

#[test]
fn only_the_inputs_faults_are_forgiven() {
    let reading = Reading { keeps_going: true, ..Reading::default() };
    for kind in [ErrorKind::Io, ErrorKind::OutOfMemory, ErrorKind::Device, ErrorKind::Cancelled] {
        assert!(reading.forgive(Error::new(kind, "")).is_err());
    }
    let (pairs, _) = read_with("csv", b"a,A\n\xff,B\nc,C,x\nd,D\ne,E\nf,F\n", &reading).unwrap();
    assert_eq!(pairs[..4], ["a => A", " => ", " => ", "d => D"]);
}

#[test]
fn every_reader_keeps_going() {
    let bench = Workbench::new();
    let arpa = "\\data\\\nngram 1=4\n\\1-grams:\n-1\t<s>\n-1\t</s>\n-2\tHaus\n?\n\\end\\\n";
    bench.write("text", "Haus\n");
    bench.write("model", arpa.replace('?', "-3\tzug"));
    bench.write("table", "Haus ||| house ||| 1 1 1 1\n");
    bench.write("links", "0-0\n\n1-1\n");
    for (content, arguments, result) in [
        ("3 2\nhaus 1 0\n?\nzug 0 1\n", "vectors lexicon bad bad", "haus\thaus"),
        ("haus 1 0\n?\nzug 0 1\n", "vectors lexicon bad bad", "haus\thaus"),
        (arpa, "smt score bad text", "-3.00000"),
        ("?\nHaus ||| house ||| 1 1 1 1\n", "smt translate . text --table bad --language-model model", "house"),
        ("0-0\n?\n1-1\n", "eval align links bad", "aer=0.0"),
        ("1\t1\n?\n", "eval mine bad bad", "precision=100.0"),
        ("a\tb\n?\nc\td\n", "eval lexicon bad bad", "p1=100.0"),
        ("{\"source\":\"a\",\"target\":\"b\"}\n?\n", "eval lexicon bad bad", "p1=100.0"),
    ] {
        for fault in [&b"x"[..], b"\xff"] {
            bench.write("bad", Vec::from_iter(content.split('?').map(str::as_bytes)).join(fault));
            bench.run(arguments).fails(1, "bad:");
            let run = bench.run(&format!("{arguments} --keep-going"));
            assert!(run.stderr.contains("malformed line"), "{arguments}: {}", run.stderr);
            assert!(run.text().starts_with(result), "{arguments}");
        }
    }
}

#[test]
fn blank_lines_after_the_last_pair_shift_nothing() {
    let bench = Workbench::new();
    bench.write("gold", "0-0\n\n\n");
    bench.write("found", "0-0\n");
    for files in ["gold found", "found gold"] {
        let run = bench.run(&format!("eval align {files}"));
        assert!(run.stderr.contains("2 blank lines past the end") && run.text().starts_with("aer=0.0"));
    }
}
