//! The built command, with the emulator as its driver.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common;
use crate::library::FOLDER;

const LINES: usize = 60;

struct Run {
    succeeded: bool,
    output: String,
    messages: String,
}

/// The models are random, so every mined pair is kept.
fn induce(model: &str, device: &str, variables: &[(&str, &str)]) -> Run {
    run("induce de.txt en.txt --threshold 0", model, device, variables)
}

/// Runs a command on the start of the examples.
fn run(arguments: &str, model: &str, device: &str, variables: &[(&str, &str)]) -> Run {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    for name in ["de.txt", "en.txt"] {
        let text = fs::read_to_string(root.join("examples").join(name)).unwrap();
        fs::write(folder.path().join(name), text.split_inclusive('\n').take(LINES).collect::<String>()).unwrap();
    }
    common::write_bilingual_model(&folder.path().join("bilingual"));
    let english = fs::read_to_string(folder.path().join("en.txt")).unwrap();
    fs::write(folder.path().join("accented.txt"), common::accented(&english)).unwrap();
    let models = match (model, arguments.starts_with("translate")) {
        ("bilingual", _) => folder.path().into(),
        (_, true) => root.join("tests/data/translators"),
        (_, false) => root.join("tests/data/models"),
    };
    let ended = Command::new(env!("CARGO_BIN_EXE_bli"))
        .args(arguments.split(' '))
        .args(["--device", device, "--model"])
        .arg(models.join(model))
        .current_dir(folder.path())
        .env("LD_LIBRARY_PATH", &*FOLDER)
        .env_remove("BLI_CUDA_PATH")
        .env_remove("BLI_CUDA_SEARCH")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [output, messages] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { succeeded: ended.status.success(), output, messages }
}

fn translations(run: &Run) -> HashSet<Vec<&str>> {
    assert!(run.succeeded, "{}", run.messages);
    run.output.lines().map(|line| line.split('\t').take(2).collect()).collect()
}

fn links(run: &Run) -> HashSet<(usize, String)> {
    assert!(run.succeeded, "{}", run.messages);
    run.output
        .lines()
        .enumerate()
        .flat_map(|(pair, line)| line.split(' ').map(move |link| (pair, link.into())))
        .collect()
}

#[track_caller]
fn assert_agrees_with_the_cpu(model: &str, variables: &[(&str, &str)], path: &str) {
    let (cpu, cuda) = (induce(model, "cpu", &[]), induce(model, "cuda", variables));
    let (expected, found) = (translations(&cpu), translations(&cuda));
    assert!(cuda.messages.contains(&format!("emulator (no GPU), {path} kernels")), "{}", cuda.messages);
    // Rounding to f16 may turn a near tie, of which a random model has many. One pair mined otherwise moves 5 entries.
    let (shared, all) = (found.intersection(&expected).count(), found.union(&expected).count());
    assert!(all >= 30 && shared * 100 >= all * 90, "{model} on {path}: {shared} of {all} entries are shared");

    let [expected, found] = ["cpu", "cuda"].map(|device| links(&run("align de.txt en.txt", model, device, variables)));
    let (shared, all) = (found.intersection(&expected).count(), found.union(&expected).count());
    assert!(all >= 300 && shared * 100 >= all * 98, "{model} on {path}: {shared} of {all} links are shared");
}

#[test]
fn induce_agrees_with_the_cpu_on_turing() {
    assert_agrees_with_the_cpu("xlmr", &[("BLI_EMULATOR_CAPABILITY", "75")], "sm75");
}

#[test]
fn induce_agrees_with_the_cpu_on_ampere() {
    assert_agrees_with_the_cpu("bert", &[("BLI_EMULATOR_CAPABILITY", "86")], "sm80");
}

#[test]
fn induce_agrees_with_the_cpu_on_hopper() {
    assert_agrees_with_the_cpu("modules", &[], "sm90");
}

#[test]
fn a_search_in_int8_gives_the_same_lexicon() {
    let [f16, int8] = ["f16", "int8"].map(|search| induce("bert", "cuda", &[("BLI_CUDA_SEARCH", search)]));
    assert!(int8.messages.contains("sm90 kernels, int8 search"), "{}", int8.messages);
    assert!(!translations(&f16).is_empty() && translations(&int8) == translations(&f16));
}

#[test]
fn fp8_finds_most_of_the_links_of_f16() {
    let [f16, fp8] =
        ["f16", "fp8"].map(|name| run(&format!("align de.txt en.txt --precision {name}"), "bert", "cuda", &[]));
    assert!(fp8.messages.contains("sm90 kernels, fp8"), "{}", fp8.messages);
    let (expected, found) = (links(&f16), links(&fp8));
    let (shared, all) = (found.intersection(&expected).count(), found.union(&expected).count());
    assert!(all >= 300 && shared < all && shared * 100 >= all * 80, "{shared} of {all} links are shared");
}

#[test]
fn fp8_is_refused_where_it_cannot_run_or_fails_its_check() {
    let translate = "translate en.txt --source-lang en --target-lang de";
    let cases = [
        ("align de.txt en.txt", "bert", ("BLI_EMULATOR_CAPABILITY", "89"), "fp8 needs the sm90 kernels"),
        ("align de.txt en.txt", "bert", ("BLI_EMULATOR_FAULTY", "2"), "embed and linear` differs from the CPU"),
        (translate, "nllb", ("BLI_EMULATOR_FAULTY", "0"), "fp8 is for BERT and XLM-R"),
    ];
    for (arguments, model, variable, reason) in cases {
        let run = run(&format!("{arguments} --precision fp8"), model, "cuda", &[variable]);
        assert!(!run.succeeded && run.messages.contains(reason), "{variable:?}: {}", run.messages);
    }
}

#[test]
fn retrieval_agrees_with_the_cpu() {
    let [cpu, cuda] =
        ["cpu", "cuda"].map(|device| run("induce accented.txt en.txt --keep 0.1", "bilingual", device, &[]));
    let (expected, found) = (translations(&cpu), translations(&cuda));
    let (shared, all) = (found.intersection(&expected).count(), found.union(&expected).count());
    assert!(cuda.output.contains("\t0\n") && all >= 200 && shared * 100 >= all * 97, "{shared} of {all} entries");
}

#[test]
fn a_card_short_of_memory_gives_the_same_lexicon() {
    let roomy = induce("bert", "cuda", &[]);
    assert!(!translations(&roomy).is_empty());
    for limit in [("BLI_EMULATOR_MEMORY", "1200000"), ("BLI_EMULATOR_LARGEST_ALLOCATION", "100000")] {
        let tight = induce("bert", "cuda", &[limit]);
        assert_eq!(tight.output, roomy.output, "{limit:?}: {}", tight.messages);
    }
}

#[test]
fn a_card_that_cannot_be_used_is_refused_with_the_reason() {
    let cases = [
        ("cuda", &[("BLI_EMULATOR_DRIVER_VERSION", "11040")][..], "driver is for CUDA 11.4"),
        ("cuda", &[("BLI_EMULATOR_CARDS", "0")], "there is no GPU 0"),
        ("cuda:1", &[], "there is no GPU 1"),
        ("cuda", &[("BLI_EMULATOR_CAPABILITY", "70")], "compute capability 7.0"),
        ("cuda", &[("BLI_EMULATOR_CAPABILITY", "89"), ("BLI_CUDA_PATH", "sm90")], "sm90 kernels do not run on"),
        ("cuda", &[("BLI_CUDA_PATH", "fast")], "expected one of auto, sm75, sm80, sm90"),
        ("cuda", &[("BLI_EMULATOR_FAULTY", "1")], "`linear` differs from the CPU"),
        (
            "cuda",
            &[("BLI_EMULATOR_FAULTY", "3"), ("BLI_CUDA_SEARCH", "int8")],
            "int8 search: the device fails its check",
        ),
        ("cuda", &[("BLI_EMULATOR_MEMORY", "100000")], "has 0.1 MB free, and this job needs about"),
        ("cuda", &[("BLI_EMULATOR_REFUSES_KERNELS", "1")], "driver is for CUDA 12.0, and this build needs"),
    ];
    for (device, variables, reason) in cases {
        let run = induce("bert", device, variables);
        let explained = run.messages.contains(reason) && run.messages.lines().count() == 1;
        assert!(!run.succeeded && run.output.is_empty() && explained, "{variables:?}: {}", run.messages);
    }
}

#[test]
#[cfg_attr(not(has_kernels), ignore = "a build without nvcc never tries a GPU unasked")]
fn auto_takes_the_cpu_and_says_why() {
    let on_cpu = induce("bert", "cpu", &[]);
    let cases = [
        ("BLI_EMULATOR_CAPABILITY", "70", "compute capability 7.0"),
        ("BLI_EMULATOR_DRIVER_VERSION", "11040", "driver is for CUDA 11.4"),
        ("BLI_EMULATOR_REFUSES_KERNELS", "1", "this build needs one for CUDA"),
        ("BLI_EMULATOR_MEMORY", "100000", "has 0.1 MB free"),
        ("BLI_EMULATOR_LARGEST_ALLOCATION", "1000", "out of memory"),
        ("BLI_EMULATOR_FAULTY", "1", "differs from the CPU"),
    ];
    for (name, value, reason) in cases {
        let run = induce("bert", "auto", &[(name, value)]);
        let first = run.messages.lines().next().unwrap_or_default();
        assert!(first.starts_with("bli: using the CPU, not the GPU: ") && first.contains(reason), "{}", run.messages);
        assert!(run.succeeded && run.output == on_cpu.output, "{name}");
    }
    assert!(induce("bert", "auto", &[]).messages.contains("; host emulator (no GPU), sm90 kernels;"));
    assert!(!induce("bert", "auto", &[("BLI_EMULATOR_CARDS", "0")]).messages.contains("GPU"));
}

#[test]
fn the_host_advances_half_of_the_beams_while_the_rest_are_decoded() {
    let [short, long] = [3, 6].map(|length| {
        let arguments = format!("translate en.txt --source-lang en --target-lang de --threads 1 --max-length {length}");
        run(&arguments, "mbart25", "cuda", &[("BLI_EMULATOR_TELLS_OVERLAP", "1")]).messages.matches("overlap").count()
    });
    assert!(long >= short + 2 * 3, "{short} and {long} waits beside other work");
}

#[test]
fn translations_agree_with_the_cpu() {
    // The gated T5 has values beyond f16 in its stream.
    for (model, search) in [("t5-gated", "--beam 1"), ("mbart25", "--beam 2"), ("nllb", "--top-p 0.5")] {
        let arguments = format!("translate en.txt --source-lang en --target-lang de --max-length 4 {search}");
        let [cpu, cuda] = ["cpu", "cuda"].map(|device| run(&arguments, model, device, &[]));
        assert!(cpu.succeeded && cuda.succeeded, "{}", cuda.messages);
        let same = cpu.output.lines().zip(cuda.output.lines()).filter(|(expected, found)| expected == found).count();
        assert!(same * 10 >= LINES * 9, "{model}: {same} of {LINES} lines are the same");
    }
}
