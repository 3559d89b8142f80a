use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Workbench, in_repository};

/// Cargo builds the shared library beside the test programs.
fn library() -> PathBuf {
    let name = format!("{}bli{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    std::env::current_exe().unwrap().with_file_name(name)
}

/// Compiles a C99 program against the header and the shared library, runs it in the bench and returns its output.
/// `BLI_C_RUNNER` is a command to run it under, such as a memory checker.
pub fn run_c(bench: &Workbench, source: &str, arguments: &[&str]) -> String {
    let library = if cfg!(target_os = "linux") {
        std::os::unix::fs::symlink(library(), bench.path("libbli.so.0")).unwrap();
        bench.path("libbli.so.0")
    } else {
        library()
    };
    let mut compile = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
    compile.args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I"]).arg(in_repository("include"));
    compile.arg("-I").arg(bench.path("")).arg(in_repository(source)).arg(&library).arg("-o").arg(bench.path("program"));
    compile.arg(format!("-Wl,-rpath,{}", library.parent().unwrap_or(Path::new(".")).display()));
    assert!(compile.status().unwrap().success());
    let mut program = Command::new("sh");
    program.args(["-c", "exec $BLI_C_RUNNER ./program \"$@\"", "sh"]).args(arguments).current_dir(bench.path(""));
    let output = program.env("CUDA_VISIBLE_DEVICES", "").env("HF_HUB_OFFLINE", "1").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_c_program_induces_the_lexicon_of_the_command() {
    let bench = Workbench::new();
    let expected = bench.run("induce de.txt en.txt --model bert --threshold 1").text();
    assert!(expected.lines().count() > 20);
    assert_eq!(run_c(&bench, "examples/induce.c", &["de.txt", "en.txt", "bert", "1"]), expected);
}

#[test]
fn every_stage_works_from_c() {
    assert_eq!(run_c(&Workbench::new(), "tests/c/stages.c", &["bert"]), "ok\n");
}

#[test]
fn c_trains_saves_and_reuses_aligners_and_filters() {
    assert_eq!(run_c(&Workbench::new(), "tests/c/trained.c", &["bert"]), "ok\n");
}

#[test]
fn c_reads_a_translation_memory_and_writes_the_glossary_of_the_command() {
    let bench = Workbench::new();
    // A batch of text has no placeholders for its examples to show.
    let memory = ["%s", "%1$s", "<ph>{\\br}</ph>"]
        .iter()
        .fold(crate::reading::TMX.into(), |text: String, code| text.replace(code, " "));
    bench.write("memory.tmx", memory);
    run_c(&bench, "tests/c/files.c", &[]);
    bench
        .run("lexicon memory.tmx --source-lang de --target-lang en --aligner fast-align --min-score 0 -o expected.tbx")
        .text();
    assert!(bench.read("found.tbx").contains("<term>Haus</term>"));
    assert_eq!(bench.read("found.tbx"), bench.read("expected.tbx"));
}

/// BLIS exports `bli_*` names too, and a host may link both.
#[test]
#[cfg(target_os = "linux")]
fn the_exports_are_the_headers_functions_and_none_is_also_in_blis() {
    let exports = |library: &Path| -> std::collections::BTreeSet<String> {
        let listing = Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library).output().unwrap().stdout;
        String::from_utf8(listing).unwrap().lines().map(String::from).collect()
    };
    let (ours, header) = (exports(&library()), std::fs::read_to_string(in_repository("include/bli.h")).unwrap());
    assert!(
        ours.len() > 20 && ours.iter().all(|name| name.starts_with("bli_") && header.contains(&format!("{name}("))),
        "{ours:?}"
    );
    let blis = format!("/usr/lib/{}-linux-gnu/libblis.so.4", std::env::consts::ARCH);
    if Path::new(&blis).exists() {
        let theirs = exports(blis.as_ref());
        assert!(theirs.len() > 100 && ours.is_disjoint(&theirs), "{:?}", ours.intersection(&theirs));
    } else {
        eprintln!("skipped the comparison with BLIS, which is not installed");
    }
}

#[test]
fn c_is_told_what_was_left_out_or_cut() {
    run_c(&Workbench::new(), "tests/c/notes.c", &[]);
}
