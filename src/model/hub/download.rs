//! Files from the hub into the cache. One gets its name there only when its status, size and hash are right.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Component, Path};

use ureq::http::Method;

use super::cache::{Repository, is_plain_name};
use super::client::{Client, Fault, POLL};
use super::variable;
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Progress, Stage};

/// What the hub says of a file.
struct Listed {
    commit: String,
    etag: String,
    size: Option<u64>,
}

pub struct Downloader<'a, 'j> {
    repository: &'a Repository,
    client: Client,
    job: &'a Job<'j>,
}

/// For a part of a URL's path.
fn escaped(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

const RESERVED: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::io(format_args!("cannot write {} (`cache_dir` names another cache)", path.display()), &cause)
}

/// Has `make` create a file beside `path`, which then takes that name at once.
fn replace(path: &Path, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .and_then(|()| tempfile::Builder::new().make_in(folder, make)?.persist(path).map_err(|failure| failure.error))
        .map_err(unwritable(path))
}

impl<'a, 'j> Downloader<'a, 'j> {
    pub fn new(repository: &'a Repository, job: &'a Job<'j>) -> Result<Self> {
        let is_on =
            |value: std::ffi::OsString| ["1", "true", "yes", "on"].iter().any(|on| value.eq_ignore_ascii_case(on));
        if variable("HF_HUB_OFFLINE").is_some_and(is_on) {
            return Err(Error::new(ErrorKind::Io, "HF_HUB_OFFLINE is set"));
        }
        job.begin(Stage::Download, 0)?;
        Ok(Self { repository, client: Client::new(), job })
    }

    pub fn has_reached_hub(&self) -> bool {
        self.client.has_answered()
    }

    fn address(&self, revision: &str, file: &Path) -> String {
        let parts = file.components().filter(|part| *part != Component::CurDir);
        let parts = Vec::from_iter(parts.map(|part| escaped(&part.as_os_str().to_string_lossy())));
        format!("{}/resolve/{}/{}", self.repository.name, escaped(revision), parts.join("/"))
    }

    /// `None` if there is no such file.
    fn look_up(&self, revision: &str, file: &Path) -> Result<Option<Listed>> {
        let attempt =
            || {
                let answer = self.client.ask(Method::HEAD, &self.address(revision, file), 0, self.job)?;
                match (answer.status.as_u16(), answer.header("x-error-code")) {
                    (200..400, _) => {}
                    (404, None | Some("EntryNotFound")) => return Ok(None),
                    _ => return Err(answer.fault()),
                }
                let etag = answer.header("x-linked-etag").or(answer.header("etag"));
                let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
                let size = answer.header("x-linked-size").or(answer.header("content-length"));
                match (answer.header("x-repo-commit"), etag) {
                    (Some(commit), Some(etag)) if is_plain_name(commit) && is_plain_name(etag) => Ok(Some(Listed {
                        commit: commit.into(),
                        etag: etag.into(),
                        size: size.and_then(|size| size.parse().ok()),
                    })),
                    _ => Err(Error::new(ErrorKind::Io, "the answer is not the hub's; check HF_ENDPOINT and any proxy")
                        .into()),
                }
            };
        self.client.persist(self.job, attempt).map_err(|error| error.at(file.display()))
    }

    /// The commit that the revision stands for now, learned from the first of these files that exists.
    pub fn commit(&self, files: &[&str]) -> Result<Option<String>> {
        let listed = files.iter().map(|file| self.look_up(&self.repository.revision, Path::new(file)));
        Ok(listed.filter_map(Result::transpose).next().transpose()?.map(|listed| listed.commit))
    }

    /// From now on, the revision stands for this commit.
    pub fn remember(&self, commit: &str) -> Result<()> {
        if self.repository.cached_commit().as_deref() == Some(commit) {
            return Ok(());
        }
        replace(&self.repository.reference(), |path| fs::write(path, commit))
    }

    /// Returns whether the commit has the file. A damaged one stays until its replacement is whole, so that it is never
    /// taken for absent.
    pub fn fetch(&self, commit: &str, file: &Path) -> Result<bool> {
        let Some(listed) = self.look_up(commit, file)? else {
            // A read-only cache only costs the same question next time.
            let _ = replace(&self.repository.absence_marker(commit, file), |path| fs::write(path, ""));
            return Ok(false);
        };
        let _only_writer = self.lock(&listed.etag)?;
        let blob = self.repository.folder.join("blobs").join(&listed.etag);
        if !self.is_right(&blob, &listed)? {
            self.download(&self.address(commit, file), &listed, &blob).map_err(|error| error.at(file.display()))?;
        }
        let depth = file.components().filter(|part| *part != Component::CurDir).count();
        let target = Path::new(&"../".repeat(depth + 1)).join("blobs").join(&listed.etag);
        replace(&self.repository.snapshot(commit).join(file), |path| std::os::unix::fs::symlink(&target, path))?;
        Ok(true)
    }

    fn is_right(&self, path: &Path, listed: &Listed) -> Result<bool> {
        let has_size = path.metadata().is_ok_and(|found| listed.size.is_none_or(|size| size == found.len()));
        Ok(has_size && self.repository.is_whole(path, &listed.etag, true, self.job)?)
    }

    /// Waits for any other process that is fetching this file. The lock ends with its process.
    fn lock(&self, etag: &str) -> Result<File> {
        let path = self.repository.locks.join(format!("{etag}.lock"));
        let open = |()| File::options().append(true).create(true).open(&path);
        let lock = fs::create_dir_all(&self.repository.locks).and_then(open).map_err(unwritable(&path))?;
        // On a file system without locks, the hash still guards the cache.
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            std::thread::sleep(POLL);
            self.job.advance(0)?;
        }
        Ok(lock)
    }

    fn download(&self, address: &str, listed: &Listed, blob: &Path) -> Result<()> {
        let partial = blob.with_file_name(format!("{}.incomplete", listed.etag));
        fs::create_dir_all(self.repository.folder.join("blobs")).map_err(unwritable(blob))?;
        let (mut farthest, mut was_wrong) = (0, false);
        let outcome = self.client.persist(self.job, || {
            self.complete(address, listed, &partial, &mut farthest)?;
            if self.is_right(&partial, listed)? {
                return Ok(());
            }
            fs::remove_file(&partial).map_err(unwritable(&partial))?;
            let cause = "what arrived has the wrong size or hash";
            Err(if std::mem::replace(&mut was_wrong, true) {
                Error::new(ErrorKind::Io, cause).into()
            } else {
                Fault::passing(cause)
            })
        });
        if outcome.is_err() && partial.metadata().is_ok_and(|found| found.len() == 0) {
            let _ = fs::remove_file(&partial);
        }
        outcome.and_then(|()| fs::rename(&partial, blob).map_err(unwritable(blob)))
    }

    /// Appends what the partial file lacks.
    fn complete(&self, address: &str, listed: &Listed, partial: &Path, farthest: &mut u64) -> Result<(), Fault> {
        let failure = unwritable(partial);
        let mut file = File::options().append(true).create(true).open(partial).map_err(&failure)?;
        let (held, limit) = (file.metadata().map_err(&failure)?.len(), listed.size.unwrap_or(u64::MAX));
        if held >= limit {
            return Ok(());
        }
        let answer = self.client.ask(Method::GET, address, held, self.job)?;
        let goes_on = answer.header("content-range").is_some_and(|range| range.starts_with(&format!("bytes {held}-")));
        let mut done = match answer.status.as_u16() {
            206 if goes_on => held,
            200 => 0,
            // The check of the whole file decides whether to start again.
            206 | 416 => return Ok(()),
            _ => return Err(answer.fault()),
        };
        file.set_len(done).map_err(&failure)?;
        while let Some(bytes) = answer.bytes(self.job)?.filter(|_| done <= limit) {
            file.write_all(&bytes).map_err(&failure)?;
            done += bytes.len() as u64;
            if done > *farthest {
                *farthest = done;
                self.client.note_progress();
            }
            self.job.report(Progress::of(Stage::Download, done, listed.size.unwrap_or(0)))?;
        }
        Ok(file.sync_all().map_err(&failure)?)
    }
}
