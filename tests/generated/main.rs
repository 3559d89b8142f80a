//! The files that are made from the declarations in `src/api`. This test fails when one is stale, and
//! `BLI_REGENERATE=1 cargo test --release --test generated` rewrites them.

mod c;
mod cpp;
mod go;
mod java;
mod names;
mod python;
mod reference;
mod spark;

use std::path::{Path, PathBuf};

/// A path in the repository, and what should be there.
type File = (String, String);

const NOTICE: &str = "Code generated from src/api by tests/generated. DO NOT EDIT.";
const LINE_WIDTH: usize = 120;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The words of `text` in lines of at most `width`.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// Lines that each begin with `start`, such as `// `.
fn line_comment(text: &str, start: &str) -> String {
    wrapped(text, LINE_WIDTH - start.len()).iter().map(|line| format!("{start}{line}\n")).collect()
}

/// A `/** */` comment, or nothing for no text.
fn block_comment(text: &str, indent: &str) -> String {
    match &wrapped(text, LINE_WIDTH - indent.len() - "/**  */".len())[..] {
        [] => String::new(),
        [line] => format!("{indent}/** {line} */\n"),
        _ => format!("{indent}/**\n{}{indent} */\n", line_comment(text, &format!("{indent} * "))),
    }
}

#[test]
fn the_generated_files_are_current() {
    let files =
        [c::files(), cpp::files(), go::files(), java::files(), python::files(), spark::files(), reference::files()]
            .concat();
    let mut stale = Vec::new();
    for (name, content) in files {
        if std::fs::read_to_string(in_repository(&name)).is_ok_and(|committed| committed == content) {
            continue;
        }
        match std::env::var_os("BLI_REGENERATE") {
            Some(_) => std::fs::write(in_repository(&name), content).unwrap(),
            None => stale.push(name),
        }
    }
    assert!(stale.is_empty(), "stale: {stale:?}; run BLI_REGENERATE=1 cargo test --release --test generated");
}
