//! A work folder that another build, or another kind of CPU, has filled.

use bli::device::cpu::Isa;
use xxhash_rust::xxh3::xxh3_128;

use crate::common::{Workbench, copy_folder, in_repository};

const INDUCE: &str = "induce de.txt en.txt --model bert --keep 0.5 --min-score 0";

/// Marks every piece as another build's. In those of one stage, that build had another result: a bit of this byte of
/// the first section differs.
fn as_if_by_another_build(bench: &Workbench, changed: Option<(&str, usize)>) {
    for path in std::fs::read_dir(bench.path("work")).unwrap().map(|entry| entry.unwrap().path()) {
        let (name, mut bytes) = (path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        let Some(stamp) = bytes.windows(6).rposition(|window| window == b"build ") else { continue };
        bytes[stamp + 6] = b'?';
        if let Some((_, place)) = changed.filter(|(stage, _)| name.starts_with(stage)) {
            let sections = usize::from(bytes[32]);
            bytes[40 + 8 * sections + place] ^= 1;
        }
        let body = bytes.len() - 16;
        let checksum = xxh3_128(&bytes[..body]).to_le_bytes();
        bytes[body..].copy_from_slice(&checksum);
        std::fs::write(path, bytes).unwrap();
    }
}

/// The pieces that were reused and written, once the result is seen to be right.
#[track_caller]
fn resume(bench: &Workbench, command: &str, expected: &str) -> [u64; 2] {
    assert_eq!(bench.run(&format!("{command} --work-dir work --summary summary.json")).text(), expected);
    let summary: serde_json::Value = serde_json::from_str(&bench.read("summary.json")).unwrap();
    ["pieces_reused", "pieces_written"].map(|name| summary["counts"][name].as_u64().unwrap())
}

#[test]
fn another_builds_pieces_are_used_only_where_they_still_hold() {
    // The counts and the lexicon are always redone.
    for (changed, redone) in
        [(("none", 0), 2), (("states", 0), 4), (("neighbours", 0), 4), (("links", 4), 3), (("vectors", 0), 5)]
    {
        let bench = Workbench::new();
        let expected = bench.run(INDUCE).text();
        // The first marking changes the vectors' checksums, and so the names of their neighbours.
        for change in [None, Some(changed)] {
            resume(&bench, INDUCE, &expected);
            as_if_by_another_build(&bench, change);
        }
        assert_eq!(resume(&bench, INDUCE, &expected), [10 - redone, redone], "{changed:?}");
        assert_eq!(resume(&bench, INDUCE, &expected)[1], 0);
    }
}

#[test]
fn another_builds_translations_are_checked_too() {
    let bench = Workbench::new();
    copy_folder(&in_repository("tests/data/translators/nllb"), &bench.path("nllb"));
    bench.write("few.txt", String::from_iter(bench.read("de.txt").split_inclusive('\n').take(40)));
    for search in ["--beam 2", "--top-p 0.9"] {
        let command =
            format!("translate few.txt --model nllb --source-lang de --target-lang en --max-length 6 {search}");
        let expected = bench.run(&command).text();
        resume(&bench, &command, &expected);
        as_if_by_another_build(&bench, None);
        assert_eq!(resume(&bench, &command, &expected), [1, 0]);
        as_if_by_another_build(&bench, Some(("translations", 2)));
        assert_eq!(resume(&bench, &command, &expected), [0, 1]);
    }
}

#[test]
fn instruction_sets_that_give_the_same_bytes_share_a_folder() {
    let bench = Workbench::new();
    for (number, isa) in Isa::available().into_iter().enumerate() {
        let run = |flags: &str| {
            let mut command = bench.command(&format!("{INDUCE} --precision int8{flags}"));
            command.env("BLI_CPU", isa.name()).output().unwrap()
        };
        let (resumed, fresh) = (run(" --work-dir work"), run(""));
        assert!(!fresh.stdout.is_empty() && resumed.stdout == fresh.stdout);
        // The first is the portable code, which rounds differently.
        let messages = String::from_utf8(resumed.stderr).unwrap();
        assert!(messages.contains(if number < 2 { " 0 pieces reused" } else { " 0 written" }), "{messages}");
    }
}
