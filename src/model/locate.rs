//! From a model's name to a folder that holds all of it: the name itself, or a snapshot in the Hugging Face cache.

use std::env::var_os;
use std::path::{Path, PathBuf};

use super::config::Config;
use super::modules::{Listing, MODULES_FILE};
use super::weights::weight_files;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;

/// Settings that a model may lack: those at its root, and those beside its transformer.
const OPTIONAL_FILES: [&[&str]; 2] = [
    &[MODULES_FILE, "config_sentence_transformers.json", "generation_config.json"],
    &["sentence_bert_config.json", "tokenizer_config.json"],
];
const TEXT_FILES: [&str; 2] = ["config.json", "tokenizer.json"];

pub fn locate(name: &Path, job: &Job) -> Result<PathBuf> {
    if name.is_dir() {
        return Ok(name.into());
    }
    let Some(repository) = name.to_str().filter(|text| is_hub_name(text) && !name.exists()) else {
        return Err(
            Error::model("not a folder, and not a hub name such as sentence-transformers/LaBSE").at(name.display())
        );
    };
    let cache = cache_folder();
    let stored = cache.join(format!("models--{}", repository.replace('/', "--")));
    let commit = std::fs::read_to_string(stored.join("refs/main")).unwrap_or_default();
    let snapshot = stored.join("snapshots").join(commit.trim());
    let whole = has_listed_files(&snapshot)?;
    // Another tool may have fetched only the transformer. Its vectors would then be wrong without a word.
    if whole && (snapshot.join(MODULES_FILE).exists() || absence_marker(&snapshot).exists()) {
        return Ok(snapshot);
    }
    match download(repository, &cache, job) {
        Err(error) if whole && error.kind() == ErrorKind::Io && Config::read(&snapshot)?.has_task_head => Ok(snapshot),
        outcome => outcome.map_err(|error| error.at(repository)),
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

fn cache_folder() -> PathBuf {
    let under =
        |variable, rest| var_os(variable).filter(|value| !value.is_empty()).map(|value| Path::new(&value).join(rest));
    under("HF_HUB_CACHE", "")
        .or_else(|| under("HUGGINGFACE_HUB_CACHE", ""))
        .or_else(|| under("HF_HOME", "hub"))
        .or_else(|| under("XDG_CACHE_HOME", "huggingface/hub"))
        .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache/huggingface/hub"))
}

/// The cache's way to record that the repository has no list of modules.
fn absence_marker(snapshot: &Path) -> PathBuf {
    snapshot.join("../../.no_exist").join(snapshot.file_name().unwrap_or_default()).join(MODULES_FILE)
}

/// The weights come last.
fn needed_files(snapshot: &Path, listing: Option<&Listing>) -> Result<Vec<PathBuf>> {
    let transformer = listing.map_or(Path::new(""), Listing::transformer_folder);
    let own = TEXT_FILES.map(PathBuf::from).into_iter().chain(weight_files(&snapshot.join(transformer))?);
    Ok(listing.into_iter().flat_map(Listing::head_files).chain(own.map(|name| transformer.join(name))).collect())
}

/// All that opening the model reads.
pub fn every_file(root: &Path) -> Result<Vec<PathBuf>> {
    let listing = Listing::read(root)?;
    let folders = [Path::new(""), listing.as_ref().map_or(Path::new(""), Listing::transformer_folder)];
    let optional =
        folders.into_iter().zip(OPTIONAL_FILES).flat_map(|(folder, names)| names.iter().map(|name| folder.join(name)));
    Ok(optional.filter(|name| root.join(name).exists()).chain(needed_files(root, listing.as_ref())?).collect())
}

fn has_listed_files(snapshot: &Path) -> Result<bool> {
    Ok(needed_files(snapshot, Listing::read(snapshot)?.as_ref())?.iter().all(|file| snapshot.join(file).exists()))
}

fn unreachable_hub(reason: &str) -> Error {
    Error::new(ErrorKind::Io, format!("no such folder, not wholly in the model cache, and {reason}"))
}

#[cfg(not(feature = "hub"))]
fn download(_repository: &str, _cache: &Path, _job: &Job) -> Result<PathBuf> {
    Err(unreachable_hub("this build cannot download"))
}

/// Fetches the weights last, so that an unsupported model is refused early and an interrupted download is never whole.
#[cfg(feature = "hub")]
fn download(repository: &str, cache: &Path, job: &Job) -> Result<PathBuf> {
    let is_on = |value: std::ffi::OsString| ["1", "true", "yes", "on"].iter().any(|on| value.eq_ignore_ascii_case(on));
    if var_os("HF_HUB_OFFLINE").is_some_and(is_on) {
        return Err(unreachable_hub("HF_HUB_OFFLINE is set"));
    }
    let fetch = |file: &Path| {
        super::download::fetch(repository, file, cache, job).map_err(|error| match error.kind() {
            ErrorKind::Io => unreachable_hub(&format!("the download failed: {error}")),
            _ => error,
        })
    };
    let require = |file: &Path| fetch(file)?.ok_or_else(|| Error::model(format!("it has no {}", file.display())));
    let listed = fetch(Path::new(MODULES_FILE))?;
    let first = listed.map_or_else(|| require(Path::new("config.json")), Ok)?;
    let snapshot = first.parent().unwrap_or(cache);
    let listing = Listing::read(snapshot)?;
    let transformer = listing.as_ref().map_or(Path::new(""), Listing::transformer_folder);
    require(&transformer.join("config.json"))?;
    Config::read(&snapshot.join(transformer))?;
    if listing.is_some() {
        fetch(Path::new("config_sentence_transformers.json"))?;
        fetch(&transformer.join("sentence_bert_config.json"))?;
        fetch(&transformer.join("tokenizer_config.json"))?;
    } else {
        fetch(Path::new("generation_config.json"))?;
        // A read-only cache only costs the same question next time.
        let marker = absence_marker(snapshot);
        let _ = marker.parent().map(std::fs::create_dir_all).map(|_| std::fs::write(&marker, ""));
    }
    fetch(&transformer.join(super::weights::INDEX_FILE))?;
    needed_files(snapshot, listing.as_ref())?.iter().try_for_each(|file| require(file).map(drop))?;
    Ok(snapshot.into())
}
