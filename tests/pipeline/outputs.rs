//! No output harms an input, another output or what was there before.

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use bli::formats::lines::TextFile;
use bli::formats::output::{OutputFile, name_together};

use crate::common::{Workbench, in_repository};

const LEXICON: &str = "lexicon de.txt en.txt --aligner fast-align -q";

/// Runs a script in which `bli` is the command, and returns its status.
fn shell(bench: &Workbench, script: &str) -> i32 {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("bli() {{ \"$0\" \"$@\"; }}; {script}"), env!("CARGO_BIN_EXE_bli")]);
    shell.current_dir(bench.path("")).output().unwrap().status.code().unwrap()
}

#[test]
fn clashing_and_misnamed_outputs_are_refused_before_any_work() {
    let bench = Workbench::new();
    let before = bench.read("de.txt");
    symlink("de.txt", bench.path("soft")).and(symlink("new", bench.path("dangling"))).unwrap();
    std::fs::hard_link(bench.path("de.txt"), bench.path("hard")).unwrap();
    for (arguments, message) in [
        ("mine de.txt en.txt --parallel de.txt en.txt", "de.txt: it is also an input"),
        ("embed de.txt -o bert/../soft", "also an input"),
        ("induce en.txt en.txt --seed-lexicon de.txt --save-filter hard", "also an input"),
        ("vectors map de.txt en.txt new en.txt", "also an input"),
        ("fast-align -i de.txt -p de.txt", "also an input"),
        ("score de.txt en.txt --parallel new ./new", "also another output"),
        ("induce de.txt en.txt -o new --report dangling", "also another output"),
        ("score de.txt en.txt --model bert -o bert/model.safetensors", "also an input"),
        ("induce de.txt en.txt --report /dev/stdout", "also another output"),
        ("lexicon de.txt en.txt -o new.tmx.gz", "not written as .tmx"),
        ("lexicon de.txt en.txt -o new.tbx --format csv", "not written as .tbx"),
        ("mine de.txt en.txt -o new.xlsx", "not written as .xlsx"),
        ("align de.txt en.txt -o new.json", "not written as .json"),
        ("embed de.txt -o new.csv", "not written as .csv"),
    ] {
        bench.run(arguments).fails(2, message);
    }
    bench.run("score de.txt en.txt -o bert").fails(1, "cannot write bert");
    assert_eq!(shell(&bench, "bli embed - -o de.txt < de.txt"), 2);
    assert_eq!(shell(&bench, &format!("bli {LEXICON} >> de.txt")), 2);
    assert!(bench.read("de.txt") == before && !bench.path("new").exists());
    assert_eq!(bench.run(&format!("{LEXICON} -o /dev/null --report /dev/null")).text(), "");
}

#[test]
fn links_are_followed_and_descriptors_written_in_place() {
    let bench = Workbench::new();
    let expected = bench.run(LEXICON).text();
    symlink("bert/blob", bench.path("link.gz")).unwrap();
    bench.run(&format!("{LEXICON} -o link.gz")).text();
    assert!(bench.path("link.gz").is_symlink() && std::fs::read(bench.path("bert/blob")).unwrap()[..2] == [0x1f, 0x8b]);
    assert_eq!(TextFile::new(bench.path("bert/blob")).lines().unwrap().count(), expected.lines().count());
    let script = format!("{{ echo a; bli {LEXICON} -o /dev/stdout; bli {LEXICON} -o /dev/fd/3 3>&1; echo z; }} > log");
    assert_eq!((shell(&bench, &script), bench.read("log")), (0, format!("a\n{expected}{expected}z\n")));
}

#[test]
fn two_files_are_replaced_together_or_not_at_all() {
    let bench = Workbench::new();
    bench.write("first", "old");
    let run = bench.run("score de.txt en.txt --model bert -q --parallel first /dev/full -o scored");
    run.fails(1, "cannot write /dev/full");
    assert!(bench.read("first") == "old" && bench.read("scored").lines().count() == 300);

    let files = ["first", "new", "last"].map(|name| OutputFile::create(&bench.path(name)).unwrap().complete().unwrap());
    std::fs::create_dir(bench.path("last")).unwrap();
    assert!(name_together(files.into()).is_err() && bench.read("first") == "old" && !bench.path("new").exists());
}

#[test]
fn a_failure_loses_no_other_result() {
    let bench = Workbench::new();
    for flags in ["--report /dev/full -o kept", "--save-aligner /dev/full -o kept", "-o /dev/full --save-aligner kept"]
    {
        bench.write("kept", "");
        bench.run(&format!("{LEXICON} {flags}")).fails(1, "cannot write /dev/full");
        assert!(bench.path("kept").metadata().unwrap().len() > 1000, "{flags}");
    }
    bench.write("de", "Das Haus ist grün.\n");
    bench.write("en", "The dog sleeps.\n");
    let translator = in_repository("tests/data/translators/mbart50");
    let flags =
        "--method generate --source-lang de --target-lang en --aligner fast-align --save-bitext made -o /dev/full";
    bench.run(&format!("induce de en {flags} --translator {}", translator.display()));
    assert!(bench.path("made").exists());
}

#[test]
fn only_a_closed_standard_output_is_success_and_what_was_trained_is_saved() {
    let bench = Workbench::new();
    let pairs = std::iter::zip(bench.read("de.txt").lines(), bench.read("en.txt").lines())
        .map(|(de, en)| format!("{de} ||| {en}\n"))
        .collect::<String>();
    bench.write("pairs", pairs.repeat(20));
    for (arguments, status) in [
        ("align pairs --method fast-align --save-aligner kept", 0),
        ("align pairs --method fast-align --save-aligner kept --work-dir work -o /dev/stdout", 0),
        ("fast-align -i pairs -p kept", 0),
        ("fast-align -i pairs -p kept --output /dev/stderr", 1),
    ] {
        bench.write("kept", "");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = bench.command(arguments);
        command.stdout(Stdio::from(writer.try_clone().unwrap())).stderr(Stdio::from(writer));
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
        assert!(bench.path("kept").metadata().unwrap().len() > 1000, "{arguments}");
    }
}

#[test]
fn compression_needs_no_room_for_the_plain_text() {
    let bench = Workbench::new();
    bench.write("pairs", "Alle Rechte vorbehalten ||| All rights reserved\n".repeat(20_000));
    for end in ["gz", "xz", "zst"] {
        assert_eq!(shell(&bench, &format!("ulimit -f 100; bli score pairs --model bert -o out.{end}")), 0);
        assert_eq!(TextFile::new(bench.path(&format!("out.{end}"))).lines().unwrap().count(), 20_000);
    }
}
