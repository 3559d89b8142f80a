//! The shape of the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::common::in_repository;

/// Each Rust file under a folder of `src`, by its module's path.
fn modules(folder: &Path, path: &[String]) -> BTreeMap<Vec<String>, String> {
    let mut found = BTreeMap::new();
    for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let own_path = [path, &Vec::from_iter((name != "mod").then(|| name.to_string()))].concat();
        if file.is_dir() {
            found.extend(modules(&file, &own_path));
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
            found.insert(own_path, Vec::from_iter(code).join("\n"));
        }
    }
    found
}

/// The paths that a module names, from the crate's root.
fn paths_named(module: &[String], text: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    for found in Regex::new(r"((?:\w+::)+)(?:\{([^}]*)\}|(\w+))").unwrap().captures_iter(text) {
        for last in found.get(2).or(found.get(3)).unwrap().as_str().split(',').filter(|last| !last.trim().is_empty()) {
            let mut path = module.to_vec();
            for word in found[1].split("::").chain(last.trim().split("::")).filter(|word| !word.is_empty()) {
                match word {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    _ => path.push(word.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

#[test]
fn no_files_import_each_other() {
    for folder in ["api", "ffi", "formats"] {
        let all = modules(&in_repository("src").join(folder), &[folder.into()]);
        let file_of = |path: Vec<String>| (1..=path.len()).rev().find_map(|end| all.get_key_value(&path[..end]));
        let imports = |(module, text): (&Vec<String>, &String)| {
            let files = paths_named(module, text).into_iter().filter_map(file_of).map(|(file, _)| file.join("::"));
            (module.join("::"), BTreeSet::from_iter(files.filter(|file| *file != module.join("::"))))
        };
        let mut left = BTreeMap::from_iter(all.iter().map(imports));
        assert!(left.values().map(BTreeSet::len).sum::<usize>() > 40);
        while let Some(lowest) = left.iter().find(|(_, used)| used.iter().all(|file| !left.contains_key(file))) {
            let lowest = lowest.0.clone();
            left.remove(&lowest);
        }
        assert!(left.is_empty(), "a cycle is among these: {left:#?}");
    }
}

#[test]
fn the_librarys_messages_name_options_by_their_declared_names() {
    let (string, flag) =
        (Regex::new(r#"(?m)^[^/\n]*"[^"\n]* [^"\n]*""#).unwrap(), Regex::new(r"[ (]--[a-z]{3}").unwrap());
    let quoted = Regex::new(r"`\w+`").unwrap();
    for (module, text) in modules(&in_repository("src"), &[]).iter().filter(|(module, _)| module[0] != "bin") {
        for message in string.find_iter(text).map(|found| found.as_str()).filter(|text| !text.contains("--features")) {
            let unknown = bli::api::options::renamed(message, |_| String::new()).replace("`{", "").replace("}`", "");
            assert!(!flag.is_match(message) && !quoted.is_match(&unknown), "{module:?}: {message}");
        }
    }
}
