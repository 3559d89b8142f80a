//! A handle's own threads, and the ordered pipeline that every stage runs on them.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::Duration;

use rayon::prelude::*;

use super::{Job, Stop};
use crate::error::{Error, ErrorKind, Result};

const MAX_THREADS: usize = 1024;
/// How long the calling thread waits before it gives the observer another chance to cancel.
const POLL: Duration = Duration::from_millis(100);

pub struct Pool {
    // Dropped first, which lets the workers end.
    threads: rayon::ThreadPool,
    _workers: JoinOnDrop,
    unfinished: AtomicUsize,
}

struct JoinOnDrop(Vec<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        for worker in self.0.drain(..) {
            let _ = worker.join();
        }
    }
}

impl Pool {
    /// Zero threads means one for each core that the process may use.
    pub fn new(threads: usize) -> Result<Self> {
        if threads > MAX_THREADS {
            return Err(Error::argument(format!("{threads} threads asked for, the limit is {MAX_THREADS}")));
        }
        let count = if threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { threads };
        let mut workers = JoinOnDrop(Vec::new());
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let builder = std::thread::Builder::new().name("bli".into()).stack_size(8 << 20);
                workers.0.push(builder.spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .map_err(|cause| Error::new(ErrorKind::OutOfMemory, cause).at("cannot start threads"))?;
        Ok(Self { threads, _workers: workers, unfinished: AtomicUsize::new(0) })
    }

    pub fn threads(&self) -> usize {
        self.threads.current_num_threads()
    }

    /// Runs `work` where rayon's parallel iterators use this pool and not the process-wide one.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.threads.install(work)
    }

    /// The same for long work, which checks its `Stop` while the calling thread listens for a request to cancel.
    pub fn watch<R: Send>(&self, job: &Job, work: impl FnOnce(&Stop) -> Result<R> + Send) -> Result<R> {
        let mut result = None;
        let keep = |value| {
            result = Some(value);
            Ok(())
        };
        self.run(job, std::iter::once(Ok(work)), |work, stop| work(stop), keep)?;
        result.ok_or_else(Error::cancelled)
    }

    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        self.threads.join(a, b)
    }

    pub fn try_for_each(&self, indices: Range<usize>, work: impl Fn(usize) -> Result<()> + Sync + Send) -> Result<()> {
        self.install(|| indices.into_par_iter().try_for_each(work))
    }

    /// Calls `work` on each part. Parts are shared out only while threads would otherwise idle: a lone small call
    /// gets every core, and a long one keeps each batch in one core's cache.
    pub fn share<T: Send>(&self, parts: impl Iterator<Item = T>, work: impl Fn(T) + Sync + Send) {
        if self.unfinished.load(Ordering::Relaxed) >= self.threads() {
            return parts.for_each(work);
        }
        let parts: Vec<T> = parts.collect();
        self.install(|| parts.into_par_iter().for_each(work));
    }

    /// Runs `work` on the pool for each item, and hands the results to `consume` in the items' order. `items` and
    /// `consume` run on the calling thread, and only a few items per thread are alive at once. The error of the
    /// earliest item is the one returned, after all items before it have been consumed.
    pub fn run<T: Send, R: Send>(
        &self,
        job: &Job,
        items: impl Iterator<Item = Result<T>>,
        work: impl Fn(T, &Stop) -> Result<R> + Sync,
        mut consume: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let stop = job.stop();
        let (sender, receiver) = mpsc::channel();
        let mut items = items.fuse();
        self.threads.in_place_scope(|scope| {
            let _on_any_exit = RaiseOnDrop(&stop);
            let mut waiting: VecDeque<Option<Result<R>>> = VecDeque::new();
            let (mut consumed, mut reading) = (0, true);
            loop {
                while reading && waiting.len() < 3 * self.threads() {
                    match items.next() {
                        Some(Ok(item)) => {
                            let (number, sender, work, stop) = (consumed + waiting.len(), sender.clone(), &work, &stop);
                            waiting.push_back(None);
                            self.unfinished.fetch_add(1, Ordering::Relaxed);
                            scope.spawn(move |_| {
                                let attempt = AssertUnwindSafe(|| stop.check().and_then(|()| work(item, stop)));
                                let outcome = catch_unwind(attempt);
                                self.unfinished.fetch_sub(1, Ordering::Relaxed);
                                let _ = sender.send((number, outcome));
                            });
                        }
                        end => {
                            waiting.extend(end.and_then(Result::err).map(|error| Some(Err(error))));
                            reading = false;
                        }
                    }
                }
                match waiting.front_mut().map(Option::take) {
                    None => return Ok(()),
                    Some(Some(result)) => {
                        waiting.pop_front();
                        consumed += 1;
                        consume(result?)?;
                    }
                    Some(None) => match receiver.recv_timeout(POLL) {
                        Ok((number, outcome)) => {
                            waiting[number - consumed] = Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)));
                        }
                        Err(_) => job.advance(0)?,
                    },
                }
            }
        })
    }
}

struct RaiseOnDrop<'a>(&'a Stop<'a>);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Cuts `all` into ranges of `size`, the last one shorter.
pub(crate) fn ranges(all: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let end = all.end;
    all.step_by(size).map(move |start| start..end.min(start + size))
}
