//! The command and C are two callers of one layer.

use bli::api::Request;
use bli::api::options::renamed;
use bli::choice::Choice;
use bli::job::{NoteKind, Stage};

use crate::c_interface::run_c;
use crate::common::{Workbench, copy_folder, files_in, in_repository};

/// A request, its inputs, its output, its flags, and the same options in C. Later ones read what earlier ones wrote.
const CASES: &[(Request, &str, &str, &str, &str)] = {
    use Request::*;
    &[
        (
            Induce,
            "de.txt en.txt",
            "induced.tbx",
            "--model bert --keep 0.5 --min-score 0 --max-words 2 --examples 1 --report page.html --reverse-table lex.t2s",
            r#".model = "bert", .keep_share = 0.5f, .has_min_score = 1, .max_words = 2, .examples = 1,
               .report_page = "page.html", .reverse_table = "lex.t2s""#,
        ),
        (
            Lexicon,
            "memory.tmx",
            "memory.jsonl.gz",
            "--aligner fast-align --min-score 0 --save-aligner trained",
            r#".aligner = BLI_ALIGNER_FAST_ALIGN, .has_min_score = 1, .save_aligner = "trained""#,
        ),
        (
            Align,
            "de.txt en.txt",
            "links",
            "--model bert --method itermax --layer 1-2 --precision int8",
            r#".model = "bert", .aligner = BLI_ALIGNER_ITERMAX, .first_layer = 1, .layer_count = 2,
               .precision = BLI_PRECISION_INT8"#,
        ),
        (
            Lexicon,
            "de.txt en.txt",
            "linked",
            "--links links --format csv --top 1",
            r#".links = "links", .lexicon_format = BLI_LEXICON_FORMAT_CSV, .top = 1"#,
        ),
        (
            Mine,
            "de.txt en.txt",
            "mined.tsv",
            "--model bert --threshold 1 --line-numbers -k 3 --parallel mined.de mined.en",
            r#".model = "bert", .has_threshold = 1, .threshold = 1, .line_numbers = 1, .neighbours = 3,
               .source_output = "mined.de", .target_output = "mined.en""#,
        ),
        (
            Score,
            "memory.tmx",
            "scored.tmx",
            "--model bert --margin distance",
            r#".model = "bert", .margin = BLI_MARGIN_DISTANCE"#,
        ),
        (
            Embed,
            "latin.txt",
            "latin.npy",
            "--model nllb --source-lang de --target-lang en --side target --encoding latin1",
            r#".model = "nllb", .source_language = "de", .target_language = "en", .side = BLI_TARGET, .encoding = "latin1""#,
        ),
        (
            Translate,
            "latin.txt",
            "translated",
            "--model nllb --source-lang de --target-lang en --max-length 5 --beam 2 --keep-going",
            r#".translator_model = "nllb", .source_language = "de", .target_language = "en", .max_length = 5, .beam = 2,
               .keep_going = 1"#,
        ),
        (
            VectorsTrain,
            "en.txt",
            "en.vec",
            "--threads 1 --dim 16 --epochs 2 --min-word-count 2",
            ".threads = 1, .dimension = 16, .epochs = 2, .min_word_count = 2",
        ),
        (
            VectorsMap,
            "en.vec en.vec",
            "",
            "a.vec b.bin --identical",
            r#".source_output = "a.vec", .target_output = "b.bin", .identical = 1"#,
        ),
        (
            VectorsJoint,
            "de.txt en.txt",
            "",
            "--source-output c.vec --target-output d.vec --method sentid --epochs 2 --threads 1",
            r#".source_output = "c.vec", .target_output = "d.vec", .joint_method = BLI_JOINT_METHOD_SENTID, .epochs = 2,
               .threads = 1"#,
        ),
        (
            VectorsLexicon,
            "a.vec b.bin",
            "near.tsv",
            "--retrieval nn --top 2",
            ".vector_retrieval = BLI_VECTOR_RETRIEVAL_NEAREST, .top = 2",
        ),
        (
            SmtTrain,
            "en.txt en.txt",
            "system",
            "--vectors a.vec b.bin --refinements 0",
            r#".source_vectors = "a.vec", .target_vectors = "b.bin", .has_refinements = 1"#,
        ),
        (
            SmtTranslate,
            "system en.txt",
            "decoded",
            "--beam 5 --distortion-limit 0 --reverse",
            ".decoder_beam = 5, .has_distortion_limit = 1, .reverse = 1",
        ),
        (SmtScore, "system/source.arpa en.txt", "scores", "--tokenised", ".words = BLI_WORDS_SPACES"),
        (EvalAlign, "links links", "aer", "--reverse-gold", ".reverse_gold = 1"),
        (EvalMine, "gold.tsv mined.tsv", "f1", "", "0"),
        (EvalLexicon, "near.tsv induced.tbx", "p1", "", "0"),
        (EvalAnalogy, "questions en.vec", "accuracy", "", "0"),
        (EvalBleu, "en.txt decoded", "bleu", "", "0"),
        (ModelFetch, "bert", "place", "--cache-dir models", r#".cache_dir = "models""#),
        (ModelExport, "bert", "small", "--precision int8", ".precision = BLI_PRECISION_INT8"),
        (Terms, "de.txt en.txt", "terms.tbx", "--line-by-line --model bert", r#".line_by_line = 1, .model = "bert""#),
        (Convert, "terms.tbx induced.tbx", "all.csv", "", "0"),
        (Check, "en.txt en.txt", "faults", "--glossary glossary.tsv", r#".glossary = "glossary.tsv""#),
        (AlignSentences, "en.txt en.txt", "beads.tmx", "--model bert --presplit", r#".model = "bert", .presplit = 1"#),
        (
            Filter,
            "de.txt en.txt",
            "clean.tsv",
            "--model bert --strictness 0.5 --rejected dirty.tsv",
            r#".model = "bert", .has_strictness = 1, .strictness = 0.5f, .rejected = "dirty.tsv""#,
        ),
        (Project, "memory.tmx", "tagged.txt", "--model bert", r#".model = "bert""#),
    ]
};

fn bench() -> Workbench {
    let bench = Workbench::new();
    copy_folder(&in_repository("tests/data/translators/nllb"), &bench.path("nllb"));
    bench.write("gold.tsv", std::fs::read(in_repository("examples/pairs.tsv")).unwrap());
    bench.write("memory.tmx", crate::reading::TMX);
    bench.write("latin.txt", b"Das Haus\nDie T\xfcr\n");
    bench.write("glossary.tsv", "water\tmilk\n");
    bench.write("questions", "the a is was\n");
    bench
}

fn number_of<T: Choice>(name: &str) -> u32 {
    T::CHOICES.values.iter().find(|value| value.name() == name).unwrap().number
}

/// The lines that tests/c/run.c prints of a report, in any order.
fn lines_of(summary: &serde_json::Value) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_string();
    let mut lines = vec![text(&summary["summary"]), text(&summary["device"])];
    let counts = summary["counts"].as_object().unwrap();
    lines.extend(counts.iter().map(|(name, value)| format!("{name} {:.4}", value.as_f64().unwrap())));
    let notes = summary["notes"].as_array().unwrap();
    lines.extend(
        notes
            .iter()
            .map(|note| format!("note {} {}", number_of::<NoteKind>(&text(&note["kind"])), text(&note["text"]))),
    );
    lines.extend(
        summary["times"].as_object().unwrap().keys().map(|stage| format!("stage {}", number_of::<Stage>(stage))),
    );
    lines.sort();
    lines
}

#[test]
fn every_request_gives_the_same_files_and_report_through_the_command_and_c() {
    assert!(Request::ALL.iter().all(|request| CASES.iter().any(|case| case.0 == *request)));
    let (of_command, of_c) = (bench(), bench());
    let (mut calls, mut summaries) = (String::new(), Vec::new());
    for &(request, inputs, output, flags, fields) in CASES {
        let named_output = if output.is_empty() { String::new() } else { format!("-o {output}") };
        let line = format!("{} {inputs} {flags} {named_output} --summary summary.json", request.spec().command);
        let run = of_command.run(&Vec::from_iter(line.split_whitespace()).join(" "));
        assert_eq!(run.status, i32::from(request == Request::Check), "{}", run.stderr);
        summaries.push(serde_json::from_str(&of_command.read("summary.json")).unwrap());
        let mut paths = inputs.split(' ').map(|path| format!("{path:?}")).chain(["NULL".into()]);
        let [first, second] = [(); 2].map(|()| paths.next().unwrap());
        let constant = request.value().name().replace('-', "_").to_uppercase();
        calls += &format!("run(BLI_REQUEST_{constant}, {first}, {second}, {output:?}, (bli_options){{{fields}}});\n");
    }
    std::fs::remove_file(of_command.path("summary.json")).unwrap();
    of_c.write("requests.inc", calls);
    let reports = run_c(&of_c, "tests/c/run.c", &[]);

    let (expected, found) = (files_in(&of_command.path("")), files_in(&of_c.path("")));
    for (name, bytes) in &expected {
        assert!(found.get(name) == Some(bytes) && !bytes.is_empty(), "{name:?}");
    }
    assert_eq!(reports.matches("\nend\n").count(), CASES.len());
    for ((report, summary), (request, ..)) in reports.split("\nend\n").zip(&summaries).zip(CASES) {
        let in_flags = renamed(report, |option| request.spec().name_on_command_line(option).unwrap_or_default());
        let mut lines = Vec::from_iter(in_flags.split('\n'));
        lines.sort();
        assert_eq!(lines, lines_of(summary), "{request:?}");
    }
    assert!(
        reports.contains("malformed_input 1.0000") && reports.contains("limit that `max_length` sets"),
        "{reports}"
    );
}

#[test]
fn an_option_that_would_be_ignored_is_refused_by_its_flag() {
    let bench = Workbench::new();
    bench.write("links", "\n".repeat(300));
    for (command, ignored) in [
        (
            "lexicon de.txt en.txt --links links",
            "--model bert|--aligner argmax|--layer 1|--device cuda|--precision f32",
        ),
        ("lexicon de.txt en.txt --aligner fast-align", "--model bert|--examples 2|--save-filter f|--columns 1,2"),
        ("lexicon de.txt en.txt --aligner fast-align --format marian", "--top 1|--min-count 2|--max-words 2"),
        ("align de.txt en.txt --method fast-align", "--model bert|--adapter a|--cache-dir c"),
        ("embed de.txt -o x.npy --model bert", "--pooling cls"),
        ("align de.txt en.txt --model bert", "--save-aligner a"),
        (
            "induce de.txt en.txt --model bert",
            "--beam 2|--translator t|--epochs 2|--sample 9|--joint-method sentid|--save-bitext b",
        ),
        ("induce de.txt en.txt --model bert --preset paper", "--max-vocabulary 9"),
        (
            "induce de.txt en.txt --method map",
            "--model bert|--threshold 1|--neighbours 3|--aligner argmax|--refinements 1",
        ),
        ("mine de.txt en.txt --source-vectors a --target-vectors b", "--model bert"),
        ("mine de.txt en.txt --model bert --parallel a b", "--line-numbers|--format csv"),
        ("score de.txt en.txt --model bert --margin absolute", "--neighbours 3"),
        ("smt train de.txt en.txt -o s --vectors a b", "--epochs 2"),
        ("vectors map a b c d", "--self-learning"),
    ] {
        for flag in ignored.split('|') {
            let name = flag.split(' ').next().unwrap();
            bench.run(&format!("{command} {flag}")).fails(2, &format!("{name} has no effect here"));
        }
    }
    bench.run("lexicon de.txt en.txt --links links --device cpu --threads 1 --random-seed 3").text();
}

#[test]
fn lexical_tables_and_entries_do_not_change_each_other() {
    let bench = Workbench::new();
    let pairs = bench.read("en.txt").lines().map(|line| format!("{line}\t{line}\n")).collect::<String>();
    let lexicon = |flags: &str| bench.pipe(&format!("lexicon - --model bert --aligner argmax{flags}"), &pairs).text();
    let (entries, table) = (lexicon(" --report alone.html"), lexicon(" --format marian-reverse"));
    assert!(table.contains(". ") && !entries.contains(".\t"), "a token keeps its full stop, and a word does not");
    assert_eq!((lexicon(" --reverse-table t2s"), bench.read("t2s")), (entries, table.clone()));
    assert_eq!(lexicon(" --format marian-reverse --report beside.html"), table);
    assert_eq!(bench.read("beside.html"), bench.read("alone.html"));
}

#[test]
fn text_is_embedded_with_its_own_language_tag() {
    let bench = bench();
    let embed = |flags: &str| bench.run(&format!("embed en.txt --model nllb {flags}")).stdout;
    let as_english = embed("--source-lang en");
    assert!(!as_english.is_empty() && as_english != embed("--source-lang de --target-lang en"));
    assert!(
        as_english == embed("--source-lang de --target-lang en --side target")
            && as_english == embed("--target-lang en")
    );
}

#[test]
fn c_reads_entries_and_examples_and_survives_fork() {
    let bench = Workbench::new();
    bench.write("memory.tmx", std::fs::read(in_repository("tests/data/memory.tmx")).unwrap());
    assert_eq!(run_c(&bench, "tests/c/entries.c", &["bert"]), "ok\n");
    assert!(bench.read("chosen.tbx").contains(r#"<langSet xml:lang="en"><tig><term>house</term>"#));
}
