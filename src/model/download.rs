//! One file from the Hugging Face hub into its standard cache.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};
use tokio::sync::oneshot;

use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Progress, Stage};

/// How long the hub may stay silent.
const PATIENCE: Duration = Duration::from_secs(120);

enum Event {
    Bytes { done: u64, total: u64 },
    Finished(Result<PathBuf, HFError>),
}

struct Relay(mpsc::Sender<Event>);

impl ProgressHandler for Relay {
    fn on_progress(&self, event: &ProgressEvent) {
        let (done, total) = match event {
            ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. }) => {
                (*bytes_completed, *total_bytes)
            }
            ProgressEvent::Download(DownloadEvent::Progress { files }) if !files.is_empty() => {
                (files[0].bytes_completed, files[0].total_bytes)
            }
            _ => return,
        };
        let _ = self.0.send(Event::Bytes { done, total });
    }
}

/// `None` if the repository has no such file. The transfer has a thread to itself, which ends with this call.
pub fn fetch(repository: &str, file: &Path, cache: &Path, job: &Job) -> Result<Option<PathBuf>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::io("cannot start the download", &cause))?;
    let (sender, events) = mpsc::channel();
    std::thread::scope(|scope| {
        let (_dropped_to_stop, stopped) = oneshot::channel::<()>();
        scope.spawn(move || {
            let transfer = async {
                let (owner, name) = hf_hub::split_id(repository);
                let model = HFClient::builder().cache_dir(cache).retry_max_attempts(2).build()?.model(owner, name);
                model.download_file().filename(file.to_string_lossy()).progress(Relay(sender.clone())).send().await
            };
            runtime.block_on(async {
                tokio::select! {
                    outcome = transfer => drop(sender.send(Event::Finished(outcome))),
                    _ = stopped => {}
                }
            });
        });
        job.begin(Stage::Download, 0)?;
        let mut heard = Instant::now();
        loop {
            match events.recv_timeout(Duration::from_millis(100)) {
                Ok(Event::Bytes { done, total }) => {
                    heard = Instant::now();
                    job.report(Progress::of(Stage::Download, done, total))?;
                }
                Ok(Event::Finished(Ok(path))) => return Ok(Some(path)),
                Ok(Event::Finished(Err(HFError::EntryNotFound { .. }))) => return Ok(None),
                Ok(Event::Finished(Err(cause))) => return Err(Error::new(ErrorKind::Io, cause)),
                Err(RecvTimeoutError::Timeout) if heard.elapsed() < PATIENCE => job.advance(0)?,
                Err(_) => return Err(Error::new(ErrorKind::Io, "the hub does not answer")),
            }
        }
    })
}
