use std::path::PathBuf;
use std::process::Command;

use bli::ErrorKind;
use bli::device::Precision;
use bli::induce::induce;
use bli::job::{Job, Stage};
use bli::random::Random;
use bli::storage::{Folder, Key, Memory};

use crate::bounded_memory::{borrowed, examples, forced};
use crate::common::{Workbench, copy_folder, in_repository, open, tiny};

const INDUCE: &str = "induce de.txt en.txt --model bert --keep 0.5";

fn pieces(bench: &Workbench) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(bench.path("work")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut pieces = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|end| end == "piece")));
    pieces.sort();
    pieces
}

/// Checks the result against a run without the folder, and names the stages of the pieces that were added.
#[track_caller]
fn redone(bench: &Workbench, command: &str) -> String {
    let before = pieces(bench);
    let result = bench.run(&format!("{command} --work-dir work")).text();
    assert!(!result.is_empty() && result == bench.run(command).text(), "{command}");
    let added = pieces(bench).into_iter().filter(|path| !before.contains(path));
    let stage = |path: PathBuf| path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap().to_owned();
    Vec::from_iter(added.map(stage)).join(" ")
}

#[test]
fn a_change_redoes_just_what_depends_on_it() {
    let bench = Workbench::new();
    let everything = "counts lexicon links neighbours neighbours states states vectors vectors vectors";
    assert_eq!(redone(&bench, INDUCE), everything);
    for (flags, expected) in [
        ("--threads 3 --memory 80M", ""),
        ("--random-seed 5", "lexicon"),
        ("--top 1", "lexicon"),
        ("--format jsonl", "lexicon"),
        // Other links join other words, which take part in the search for words.
        ("--aligner itermax", "counts lexicon links neighbours vectors"),
        ("-k 2", "counts lexicon links neighbours neighbours vectors"),
        ("--max-vocabulary 50", "lexicon neighbours states states vectors"),
        ("--precision int8", everything),
    ] {
        assert_eq!(redone(&bench, &format!("{INDUCE} {flags}")), expected, "{flags}");
    }
    assert_eq!(redone(&bench, "mine de.txt en.txt --model bert --threshold 1.01"), "");
    let automatic_cut = bench.run("mine de.txt en.txt --model bert --work-dir work");
    assert!(automatic_cut.stderr.contains("3 pieces reused, 0 written"), "{}", automatic_cut.stderr);
    copy_folder(&tiny("bert"), &bench.path("moved"));
    assert_eq!(redone(&bench, &INDUCE.replace("bert", "moved")), "");

    // The same size, as when a tool edits a file in place.
    bench.write("en.txt", bench.read("en.txt").replace("the ", "one "));
    assert_eq!(redone(&bench, INDUCE), "counts lexicon links neighbours neighbours states vectors vectors");
    let mut weights = std::fs::read(bench.path("bert/model.safetensors")).unwrap();
    *weights.last_mut().unwrap() ^= 1;
    bench.write("bert/model.safetensors", weights);
    assert!(redone(&bench, INDUCE).ends_with("vectors vectors vectors"));
}

#[test]
fn trained_aligners_filters_and_translations_are_kept() {
    let bench = Workbench::new();
    copy_folder(&in_repository("tests/data/translators/t5"), &bench.path("t5"));
    bench.write("seed", bench.run(INDUCE).text());
    for (command, saved) in [
        ("align de.txt en.txt --method fast-align --scores --save-aligner saved", true),
        ("lexicon de.txt en.txt --model bert --seed-lexicon seed --save-filter saved", true),
        ("score de.txt en.txt --model bert", false),
        (
            "induce en.txt de.txt --model bert --method generate --translator t5 --source-lang en --target-lang de --top-p 0.9 --max-length 6",
            false,
        ),
    ] {
        assert_ne!(redone(&bench, command), "");
        let expected = std::fs::read(bench.path("saved")).unwrap();
        assert_eq!(redone(&bench, command), "");
        bench.run(&format!("{command} --work-dir work")).text();
        assert!(!saved || std::fs::read(bench.path("saved")).unwrap() == expected, "{command}");
    }
    let unpaired = "induce de.txt en.txt --model bert --aligner fast-align --threshold 9";
    bench.run(&format!("{unpaired} --save-aligner plain")).text();
    bench.run(&format!("{unpaired} --save-aligner kept --work-dir work")).text();
    assert_eq!(std::fs::read(bench.path("kept")).unwrap(), std::fs::read(bench.path("plain")).unwrap());
}

#[test]
fn a_damaged_piece_is_redone() {
    let (bench, mut random) = (Workbench::new(), Random(3));
    let command = format!("{INDUCE} --work-dir work");
    let expected = bench.run(&command).text();
    for round in 0..4 {
        let all = pieces(&bench);
        let whole = Vec::from_iter(all.iter().map(|path| std::fs::read(path).unwrap()));
        for (number, path) in all.iter().enumerate() {
            let (mut bytes, place) = (whole[number].clone(), random.below(whole[number].len()));
            match round {
                0 => bytes[place] ^= 1 << random.below(8),
                1 => bytes.truncate(place),
                2 => bytes.clear(),
                _ => bytes.clone_from(&whole[(number + 1) % all.len()]),
            }
            std::fs::write(path, bytes).unwrap();
        }
        let run = bench.run(&command);
        assert!(run.stderr.contains("0 pieces reused, 10 written, 10 damaged and redone"), "{}", run.stderr);
        assert_eq!(run.text(), expected);
    }
}

#[test]
fn a_piece_has_its_documented_layout_and_a_newer_one_is_refused() {
    let bench = Workbench::new();
    let folder = Folder::open(&bench.path("work"), || Ok(())).unwrap();
    let write = |version: u32| {
        let lengths = [2u64, 3, 4].map(u64::to_le_bytes).concat();
        let body =
            [b"libbli piece", &version.to_le_bytes()[..], &7u128.to_le_bytes(), &lengths, b"abc\0\0\0\0\0defg\0\0\0\0"]
                .concat();
        let checksum = xxhash_rust::xxh3::xxh3_128(&body).to_le_bytes();
        bench.write(&format!("work/stage-{:032x}.piece", 7), [&body[..], &checksum].concat());
        folder.find("stage", Key(7), |_| Ok(true))
    };
    let piece = write(1).unwrap().unwrap();
    assert_eq!([piece.section::<u8>(0), piece.section(1)].concat(), b"abcdefg");
    drop(piece);
    assert!(write(2).err().unwrap().to_string().contains("format version 2, but this libbli reads 1"));
}

#[test]
fn pieces_end_where_their_lines_say() {
    let keys = |lines: &[String]| {
        Vec::from_iter(Key(0).pieces(lines.iter().map(Ok), 2000, |line| line.len()).map(|piece| piece.unwrap().0))
    };
    let mut lines = Vec::from_iter((0..5000).map(|number| format!("line {number}")));
    let before = keys(&lines);
    lines.insert(10, "a new line".into());
    let changed = keys(&lines).into_iter().filter(|key| !before.contains(key)).count();
    assert!(before.len() > 50 && (1..4).contains(&changed), "{changed} of {}", before.len());
    assert!(keys(&vec!["same".into(); 5000]).len() > 20);
}

#[test]
fn a_search_that_is_stopped_anywhere_resumes_with_any_memory() {
    let (model, lines, mut random) = (open("bert", Precision::F32, 2), examples(), Random(9));
    let ([source, target], folder) = (borrowed(&lines), tempfile::tempdir().unwrap());
    let run = |job: Job| induce((&model).into(), [&source, &target], &forced(), &job).map(|induced| induced.lexicon);
    let kept = |limit: usize| {
        Job::default()
            .with_room(None, Some(folder.path()))
            .unwrap()
            .with_memory(Memory::aiming_at(limit, folder.path()))
    };
    for share in 1..9 {
        // Limits from here give blocks of 64 to a few hundred rows.
        let stopped = kept(random.below(80_000) * share)
            .with_progress(move |at| at.stage != Stage::Search || at.done * 10 < at.total * share as u64);
        assert_eq!(run(stopped).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    assert_eq!(run(kept(usize::MAX)).unwrap(), run(Job::default()).unwrap());
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let (bench, command) = (Workbench::new(), format!("{INDUCE} --work-dir work"));
    let held = Folder::open(&bench.path("work"), || Ok(())).unwrap();
    bench.run(&command).fails(1, "work: another run is using this work folder");
    std::thread::scope(|scope| {
        // As a killed run does, a moment after the next has started.
        scope.spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            drop(held);
        });
        assert_ne!(bench.run(&command).text(), "");
    });
    bench.run(&format!("{INDUCE} --work-dir de.txt")).fails(1, "cannot use the work folder de.txt");
}

#[test]
fn a_failed_write_loses_no_finished_work() {
    let bench = Workbench::new();
    // Room for a side's vectors, and not for its words' states.
    let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {INDUCE} --work-dir work -o out");
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_bli")])
        .current_dir(bench.path(""))
        .env("CUDA_VISIBLE_DEVICES", "")
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains("cannot write to work, where the finished"),
        "{message}"
    );
    assert!(!bench.path("out").exists() && !bench.path("work/unfinished.piece").exists());
    assert_eq!(redone(&bench, INDUCE).matches("vectors").count(), 2);
}

#[test]
fn the_next_run_removes_a_killed_runs_unfinished_output() {
    let bench = Workbench::new();
    let hidden = || {
        std::fs::read_dir(bench.path(""))
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().file_name().to_string_lossy().starts_with(".bli-"))
            .count()
    };
    let mut waiting = bench.command("align - --model bert -o out").stdin(std::process::Stdio::piped()).spawn().unwrap();
    while hidden() == 0 {
        assert!(waiting.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    waiting.kill().and_then(|()| waiting.wait()).unwrap();
    assert!(hidden() == 1 && !bench.path("out").exists());
    bench.run("align de.txt en.txt --model bert -o out").text();
    assert_eq!(hidden(), 0);
}
