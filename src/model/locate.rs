//! From a model's name to a folder that holds all of it: the name itself, or a snapshot in the Hugging Face cache.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::files::{TEXT_SETTINGS_FILE, gather};
use super::hub::{Repository, State};
use super::modules::MODULES_FILE;
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, NoteKind};

/// Where models that are named are looked for.
#[derive(Clone, Debug, Default)]
pub struct Cache {
    /// In place of the standard one.
    pub folder: Option<PathBuf>,
    /// Hashes even the files that have passed before.
    pub is_thorough: bool,
}

/// What the cache has of a model.
enum Held {
    Whole,
    Damaged(PathBuf),
    /// Another tool may have left out this file, and the vectors would then be wrong without a word.
    PerhapsWithout(PathBuf),
    Incomplete,
}

/// A failed download, and whether the hub had answered at all.
type Failure = (Error, bool);

impl Cache {
    /// Downloads what is missing or damaged.
    pub fn locate(&self, name: &Path, job: &Job) -> Result<PathBuf> {
        if name.is_dir() {
            let checked = gather(name, &mut |file| Ok(name.join(file).symlink_metadata().is_ok()));
            return checked.map(|()| name.into()).map_err(|error| at_model(error, name));
        }
        let text = name.to_str().filter(|_| !name.exists());
        let Some(repository) = text.and_then(|text| Repository::named(text, self.folder.as_deref())) else {
            let fault = "not a folder, and not a hub name such as sentence-transformers/LaBSE";
            return Err(Error::model(fault).at(name.display()));
        };
        self.snapshot(&repository, job).map_err(|error| at_model(error, name))
    }

    fn snapshot(&self, repository: &Repository, job: &Job) -> Result<PathBuf> {
        let commit = repository.cached_commit();
        let held = commit.as_ref().map_or(Ok(Held::Incomplete), |commit| self.examine(repository, commit, job))?;
        let cached = repository.snapshot(commit.as_deref().unwrap_or_default());
        // A model in the cache is mended as it was, so that results stay the same.
        let pinned = match held {
            Held::Whole => return Ok(cached),
            Held::Incomplete => None,
            _ => commit,
        };
        let (error, has_reached_hub) = match self.download(repository, pinned, job) {
            Ok(snapshot) => {
                if let Held::Damaged(file) = held {
                    let text = format!("{} was damaged in the model cache, and has been fetched again", file.display());
                    job.note([NoteKind::Advice.note(text)]);
                }
                return Ok(snapshot);
            }
            Err((error, _)) if error.kind() != ErrorKind::Io => return Err(error),
            Err(failure) => failure,
        };
        let fault = match held {
            Held::PerhapsWithout(file) if file.ends_with(TEXT_SETTINGS_FILE) && !has_reached_hub => return Ok(cached),
            Held::PerhapsWithout(file) if file.ends_with(MODULES_FILE) && Config::read(&cached)?.has_task_head => {
                return Ok(cached);
            }
            Held::Damaged(file) => format!("{} is damaged in the model cache", file.display()),
            _ => "no such folder, not wholly in the model cache".into(),
        };
        Err(Error::new(ErrorKind::Io, format!("{fault}, and it cannot be downloaded: {error}")))
    }

    fn examine(&self, repository: &Repository, commit: &str, job: &Job) -> Result<Held> {
        let (mut damaged, mut unasked) = (None, None);
        let outcome = gather(&repository.snapshot(commit), &mut |file| {
            let state = repository.state(commit, file, self.is_thorough, job)?;
            if state == State::Damaged {
                damaged = Some(file.into());
                return Err(Error::model("damaged"));
            }
            if state == State::Unknown && [MODULES_FILE, TEXT_SETTINGS_FILE].iter().any(|name| file.ends_with(name)) {
                unasked = Some(file.into());
            }
            Ok(state == State::Whole)
        });
        Ok(match outcome {
            Ok(()) => unasked.map_or(Held::Whole, Held::PerhapsWithout),
            Err(error) if error.kind() == ErrorKind::Model => damaged.map_or(Held::Incomplete, Held::Damaged),
            Err(error) => return Err(error),
        })
    }

    #[cfg(not(feature = "hub"))]
    fn download(&self, repository: &Repository, _: Option<String>, _: &Job) -> Result<PathBuf, Failure> {
        Err((
            Error::new(ErrorKind::Io, format!("this build has no hub feature to fetch {} with", repository.name)),
            false,
        ))
    }

    #[cfg(feature = "hub")]
    fn download(&self, repository: &Repository, commit: Option<String>, job: &Job) -> Result<PathBuf, Failure> {
        let hub = super::hub::Downloader::new(repository, job).map_err(|error| (error, false))?;
        let work = || {
            let commit = commit
                .map_or_else(|| hub.commit(&[super::files::CONFIG_FILE, MODULES_FILE]), |commit| Ok(Some(commit)))?;
            let commit = commit.ok_or_else(|| Error::model("the hub has no such model, or it has no config.json"))?;
            let snapshot = repository.snapshot(&commit);
            gather(&snapshot, &mut |file| match repository.state(&commit, file, false, job)? {
                State::Whole => Ok(true),
                State::Absent => Ok(false),
                State::Unknown => hub.fetch(&commit, file),
                State::Damaged if hub.fetch(&commit, file)? => Ok(true),
                State::Damaged => Err(Error::new(ErrorKind::Io, format!("the hub no longer has {}", file.display()))),
            })?;
            hub.remember(&commit).map(|()| snapshot)
        };
        work().map_err(|error| (error, hub.has_reached_hub()))
    }
}

/// An error in one of its files names the model already.
fn at_model(error: Error, name: &Path) -> Error {
    if error.to_string().starts_with(&*name.to_string_lossy()) { error } else { error.at(name.display()) }
}
