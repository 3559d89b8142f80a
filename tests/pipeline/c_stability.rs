//! What a compiled caller relies on. tests/c/abi.txt records it for 64-bit targets, and may only gain lines.

use std::collections::BTreeSet;

use crate::c_interface::run_c;
use crate::common::{Workbench, in_repository};

/// A C statement that prints each constant's value, each field's offset and size, and the size of structs in arrays.
fn probes(header: &str) -> String {
    let (mut probes, mut open) = (String::new(), None);
    for line in header.lines() {
        match line.trim_end_matches(';').split([' ', '*']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            ["#define", name, _] => probes += &format!("CONSTANT({name});\n"),
            ["typedef", "struct", name, "{"] | ["struct", name, "{"] => open = Some(name),
            ["}"] => open = None,
            [_, field] if field.starts_with("reserved_") => {}
            ["}", name] if open.take().is_some() && !name.ends_with("options") => probes += &format!("SIZE({name});\n"),
            [.., field] if line.ends_with(';') && !line.trim().starts_with('*') => {
                probes.extend(open.map(|name| format!("FIELD({name}, {field});\n")));
            }
            _ => {}
        }
    }
    probes
}

#[test]
#[cfg(target_pointer_width = "64")]
fn numbers_layouts_and_signatures_are_those_on_record() {
    let [header, record] =
        ["include/bli.h", "tests/c/abi.txt"].map(|path| std::fs::read_to_string(in_repository(path)).unwrap());
    let bench = Workbench::new();
    bench.write("probes.inc", probes(&header));
    let mut found: BTreeSet<String> = run_c(&bench, "tests/c/layout.c", &[]).lines().map(String::from).collect();
    for declaration in header.split("\nbli_status ").skip(1).map(|rest| rest.split_once(");").unwrap().0) {
        let (function, parameters) = declaration.split_once('(').unwrap();
        let types =
            parameters.split(',').map(|text| text[..=text.rfind([' ', '*']).unwrap()].trim().replace("struct ", ""));
        found.insert(format!("{function}({})", types.collect::<Vec<_>>().join(", ")));
    }
    let recorded: BTreeSet<String> = record.lines().map(String::from).collect();
    let [broken, new] = [&recorded - &found, &found - &recorded].map(|lines| Vec::from_iter(lines).join("\n"));
    assert!(broken.is_empty(), "this breaks compiled callers:\n{broken}");
    assert!(new.is_empty(), "append to tests/c/abi.txt:\n{new}\n");
}

#[test]
fn options_may_be_shorter_or_longer_than_ours() {
    assert_eq!(run_c(&Workbench::new(), "tests/c/options.c", &["bert"]), "ok\n");
}
