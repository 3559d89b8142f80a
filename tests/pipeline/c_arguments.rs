//! Calls every export of the header with good arguments, and then with each argument spoiled in turn. The C program is
//! written from the header, so that a new export is covered at once, or fails here until its parameters are known.

use std::fmt::Write;

use crate::c_interface::run_c;
use crate::common::{Workbench, copy_folder, in_repository};

/// A C expression for a bad value, and a C condition on `status`.
type Spoiled = (&'static str, &'static str);

const REFUSED: &str = "status == BLI_ERROR_ARGUMENT";
const REFUSED_OR_OPTIONAL: &str = "status == BLI_ERROR_ARGUMENT || status == BLI_OK";
const NO_BUG: &str = "status != BLI_ERROR_INTERNAL";

/// The names are those of tests/c/arguments.c.
fn values(function: &str, kind: &str, name: &str) -> (String, Vec<Spoiled>) {
    let takes_items = ["embed", "embed_side", "translate", "score", "align", "align_words", "model_project"]
        .iter()
        .any(|end| function.ends_with(end));
    let invalid =
        if takes_items { "status == BLI_OK && statuses[1] == BLI_ITEM_INVALID" } else { "status == BLI_ERROR_INPUT" };
    let subject =
        ["_load", "_save"].iter().find_map(|verb| function.split_once(verb)).map_or("", |(subject, _)| subject);
    let (good, spoiled): (&str, &[Spoiled]) = match (kind, name) {
        (_, "error") => ("&error", &[("NULL", "status == BLI_OK")]),
        ("const char *", "name") if function.starts_with("bli_translator") => ("\"./t5\"", &[("NULL", REFUSED)]),
        ("const char *", "name") if function == "bli_build_has" => ("\"hub\"", &[("NULL", "status == BLI_OK")]),
        ("bli_request", _) => ("BLI_REQUEST_LEXICON", &[("0", REFUSED), ("BLI_REQUEST_MINE", REFUSED)]),
        ("const char *const *", _) => ("inputs", &[("NULL", REFUSED), ("inputs + 1", REFUSED)]),
        ("size_t", "input_count" | "item" | "entry" | "example") => {
            (if name == "input_count" { "1" } else { "0" }, &[("SIZE_MAX", REFUSED)])
        }
        ("const char *", "output") => ("\"output\"", &[("NULL", REFUSED), ("BAD_WORD", invalid)]),
        ("const struct bli_model *", _) if function.starts_with("bli_run") => ("model", &[]),
        ("const size_t *", "entries") => {
            ("(const size_t[]){0, 0, 0}", &[("NULL", REFUSED), ("(const size_t[]){0, 0, 999}", REFUSED)])
        }
        ("uint64_t", _) => ("0", &[("UINT64_MAX", "status == BLI_OK")]),
        ("bli_read", _) => ("read_nothing", &[("NULL", NO_BUG)]),
        ("const char *", "name") => ("folder", &[("NULL", REFUSED), ("spoiled_folder", "status == BLI_ERROR_INPUT")]),
        ("size_t", "name_length") => ("strlen(folder)", &[("0", NO_BUG)]),
        ("const char *", "path") => return (format!("\"{subject}\""), vec![("NULL", REFUSED), ("BAD_WORD", invalid)]),
        ("size_t", "path_length") => return (subject.len().to_string(), vec![("0", REFUSED)]),
        ("const uint8_t *", "in_both") => ("(const uint8_t[]){0, 1, 0}", &[("NULL", REFUSED)]),
        ("uint8_t *", "stays") => ("(void *)room", &[("NULL", REFUSED)]),
        ("const uint8_t *", _) => ("part_bytes", &[("NULL", REFUSED), ("(const void *)room", invalid)]),
        ("size_t", "length") => ("part_length", &[("0", invalid), ("SIZE_MAX", REFUSED)]),
        ("uint32_t", _) => ("1", &[]),
        ("const struct bli_part *const *", _) if function.ends_with("merge") => {
            ("all_words", &[("NULL", REFUSED), ("one_block", REFUSED)])
        }
        ("const struct bli_part *const *", _) => ("all_blocks", &[("NULL", REFUSED), ("one_block", REFUSED)]),
        ("const struct bli_part *", "first_round") => (name, &[("NULL", "status == BLI_OK"), ("part_source", REFUSED)]),
        ("const struct bli_part *", "counts") if function.contains("induce") => {
            ("part_counts", &[("NULL", "status == BLI_OK"), ("first_round", REFUSED)])
        }
        ("const struct bli_part *", "part") => ("first_round", &[("NULL", REFUSED)]),
        ("const struct bli_part *", _) => {
            return (format!("part_{name}"), vec![("NULL", REFUSED), ("first_round", REFUSED)]);
        }
        ("struct bli_part **", "of_source") => ("&made_bli_part", &[("NULL", REFUSED)]),
        ("struct bli_part **", "of_target") => ("&second_part", &[("NULL", REFUSED)]),
        ("const char *", "word") => ("TEXT", &[("NULL", REFUSED), ("BAD_WORD", invalid)]),
        ("const char *", _) => ("TEXT", &[("NULL", REFUSED), ("BAD_TEXT", invalid)]),
        ("const size_t *", "source_word_offsets" | "target_word_offsets" | "span_offsets" | "link_offsets") => {
            ("ONE_EACH", &[("NULL", REFUSED), ("OUT_OF_ORDER", REFUSED)])
        }
        ("const size_t *", _) => ("OFFSETS", &[("NULL", REFUSED), ("OUT_OF_ORDER", REFUSED)]),
        ("size_t", "out_length") => ("1000", &[("0", REFUSED)]),
        ("size_t", _) => ("3", &[("0", NO_BUG), ("SIZE_MAX", REFUSED)]),
        ("bli_words" | "bli_side", _) => ("0", &[("77", REFUSED)]),
        ("const struct bli_span *", _) => ("spans", &[("NULL", REFUSED)]),
        ("const struct bli_link *", _) => ("links", &[("NULL", REFUSED)]),
        ("const float *", _) => ("vectors", &[("NULL", REFUSED)]),
        ("bli_item_status *", _) => ("statuses", &[("NULL", "status == BLI_OK")]),
        (_, "options" | "call") => {
            let unsized_struct = ("(const void *)(size_t[32]){0}", REFUSED);
            let unknown_values = ("(const void *)unknown_values", REFUSED);
            let spoiled = [unsized_struct].into_iter().chain((name == "options").then_some(unknown_values));
            let good = if name == "options" && function.ends_with("translate") { "&translating" } else { "NULL" };
            return (good.into(), spoiled.collect());
        }
        (_, "out") if kind.ends_with("**") => {
            return (
                format!("&made_{}", kind.trim_start_matches("struct ").trim_end_matches(" **")),
                vec![("NULL", REFUSED)],
            );
        }
        (_, "out") | ("float *", _) => ("(void *)room", &[("NULL", REFUSED)]),
        _ if kind.starts_with("const struct") && !kind.ends_with("**") => {
            (name, &[("NULL", if name == "model" { REFUSED_OR_OPTIONAL } else { REFUSED })])
        }
        _ if kind.ends_with('*') => ("(void *)room", &[("NULL", "status == BLI_OK")]),
        _ => panic!("{function}: no values are known for {kind} {name}"),
    };
    (good.into(), spoiled.to_vec())
}

#[test]
fn every_export_answers_bad_arguments_with_a_status() {
    let header = std::fs::read_to_string(in_repository("include/bli.h")).unwrap();
    let declarations = |start: &'static str| header.split(start).skip(1).map(|rest| rest.split_once(");").unwrap().0);
    let (mut calls, mut count) = (String::new(), 0);
    for (function, parameters) in declarations("\nbli_status ").map(|text| text.split_once('(').unwrap()) {
        let arguments: Vec<_> = (parameters.split(',').map(str::trim))
            .map(|parameter| parameter.split_at(parameter.rfind([' ', '*']).unwrap() + 1))
            .map(|(kind, name)| values(function, kind.trim(), name))
            .collect();
        let good: Vec<&str> = arguments.iter().map(|(good, _)| good.as_str()).collect();
        writeln!(calls, "EXPECT({function}({}), status == BLI_OK);", good.join(", ")).unwrap();
        for (place, (_, spoiled)) in arguments.iter().enumerate() {
            for &(value, condition) in spoiled {
                let mut given = good.clone();
                given[place] = value;
                writeln!(calls, "EXPECT({function}({}), {condition});", given.join(", ")).unwrap();
                count += 1;
            }
        }
    }
    for function in declarations("\nvoid ").map(|text| text.split_once('(').unwrap().0) {
        writeln!(calls, "{function}(NULL);").unwrap();
    }
    assert!(count > 200, "{count}");
    let bench = Workbench::new();
    bench.write("calls.inc", calls);
    copy_folder(&in_repository("tests/data/translators/t5"), &bench.path("t5"));
    assert_eq!(run_c(&bench, "tests/c/arguments.c", &["bert"]), "ok\n");
}
