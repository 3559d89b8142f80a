use crate::common::Workbench;

/// No case names a model that exists, so each message shows that the check comes before any long work.
#[test]
fn bad_files_are_refused_before_the_model_is_opened() {
    let bench = Workbench::new();
    bench.write("empty", "");
    bench.write("blank", "\n \n");
    bench.write("latin1", b"gut\nsch\xf6n\n");
    bench.write("short", "one\ntwo\n");
    bench.write("mac", "one\rtwo\r");
    bench.write("joined", "a ||| b\nc d\n");
    bench.write("twice", "a ||| b ||| c\n");
    bench.write("columns", "a\tb\nc\td\te\n");
    bench.write("huge", "a".repeat(17 << 20));
    for (arguments, message) in [
        ("induce missing en.txt", "missing: No such file"),
        ("induce de.txt empty", "empty: the file is empty"),
        ("mine blank en.txt", "blank: the file has only blank lines"),
        ("mine bert en.txt", "bert: Is a directory"),
        ("mine mac en.txt", "mac:1: lines end in CR alone"),
        ("induce de.txt latin1", "latin1:2: invalid UTF-8"),
        ("embed latin1 -o out.npy", "latin1:2: invalid UTF-8"),
        ("embed huge -o out.npy", "huge:1: the line is longer than 16 MiB"),
        ("align de.txt short", "short ends after 2 lines, but de.txt goes on"),
        ("score short en.txt", "short ends after 2 lines"),
        ("lexicon joined", "joined:2: no \" ||| \""),
        ("align twice", "twice:1: more than one"),
        ("align columns", "columns:2: 3 tab-separated columns, expected 2"),
        ("induce de.txt en.txt -o nowhere/out", "cannot write nowhere/out"),
        ("induce de.txt en.txt --device cuda", "NVIDIA"),
    ] {
        bench.run(arguments).fails(1, message);
    }
}

#[test]
fn wrong_usage_has_its_own_exit_status() {
    let bench = Workbench::new();
    for (arguments, message) in [
        ("mine - -", "only one input"),
        ("mine de.txt en.txt -k 0", "between 1 and 64"),
        ("mine de.txt en.txt --device cpu --precision f16", "f16 and fp8 are a GPU's"),
        ("align de.txt en.txt --method argmax --distortion 2", "between 0 and 1"),
        ("align de.txt en.txt --model bert --layer 4", "the model has 0 to 3"),
    ] {
        bench.run(arguments).fails(2, message);
    }
    assert_eq!(bench.run("align de.txt en.txt --method guess").status, 2);
}
