//! A handle's own threads, and the ordered pipeline that every stage runs on them.
//!
//! A share of a long call takes a thread for hundreds of milliseconds. So while one runs, the short work of other calls
//! goes to a few express threads, which are started when they are first needed.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::Duration;

use rayon::prelude::*;

use super::tasks::Tasks;
use super::threads::{Threads, is_express_thread};
use super::{Job, Stop};
use crate::error::{Error, Result};

const MAX_THREADS: usize = 1024;
const THREADS_PER_EXPRESS_THREAD: usize = 4;
/// How long the calling thread waits before it gives the observer another chance to cancel.
const POLL: Duration = Duration::from_millis(25);

pub struct Pool {
    main: Threads,
    express: OnceLock<Result<Threads>>,
    /// The threads whose calls have long work on the main ones.
    long_callers: Mutex<Vec<ThreadId>>,
    unfinished: AtomicUsize,
}

/// Runs a function when it is dropped.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Pool {
    /// Zero threads means one for each core that the process may use.
    pub fn new(threads: usize) -> Result<Self> {
        if threads > MAX_THREADS {
            return Err(Error::argument(format!("{threads} threads asked for, the limit is {MAX_THREADS}")));
        }
        let count = if threads == 0 { thread::available_parallelism().map_or(1, usize::from) } else { threads };
        Ok(Self {
            main: Threads::start(count, false)?,
            express: OnceLock::new(),
            long_callers: Mutex::default(),
            unfinished: AtomicUsize::new(0),
        })
    }

    pub fn threads(&self) -> usize {
        self.main.rayon.current_num_threads()
    }

    fn long_callers(&self) -> MutexGuard<'_, Vec<ThreadId>> {
        self.long_callers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The express threads, if this thread's short work belongs on them.
    fn express(&self) -> Option<&rayon::ThreadPool> {
        let would_wait = || {
            let callers = self.long_callers();
            !callers.is_empty() && !callers.contains(&thread::current().id())
        };
        if self.main.rayon.current_thread_index().is_some() || !is_express_thread() && !would_wait() {
            return None;
        }
        let count = self.threads().div_ceil(THREADS_PER_EXPRESS_THREAD);
        self.express.get_or_init(|| Threads::start(count, true)).as_ref().ok().map(|threads| &threads.rayon)
    }

    fn for_short_work(&self) -> &rayon::ThreadPool {
        self.express().unwrap_or(&self.main.rayon)
    }

    /// Sends other calls' short work to the express threads, until the result is dropped.
    fn occupy(&self) -> impl Drop {
        let caller = thread::current().id();
        self.long_callers().push(caller);
        OnDrop(move || {
            let mut callers = self.long_callers();
            if let Some(place) = callers.iter().position(|&other| other == caller) {
                callers.swap_remove(place);
            }
        })
    }

    /// Runs `work` where rayon's parallel iterators use this pool and not the process-wide one.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.for_short_work().install(work)
    }

    /// The same for work that may be long. It checks its `Stop`, while the calling thread listens for a request to cancel.
    pub fn watch<R: Send>(&self, job: &Job, work: impl FnOnce(&Stop) -> Result<R> + Send) -> Result<R> {
        let _occupied = self.express().is_none().then(|| self.occupy());
        let mut result = None;
        let keep = |value| {
            result = Some(value);
            Ok(())
        };
        self.run(job, std::iter::once(Ok(work)), |work, stop| work(stop), keep)?;
        result.ok_or_else(Error::cancelled)
    }

    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        self.for_short_work().join(a, b)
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
        let first_two: Vec<Result<T>> = items.by_ref().take(2).collect();
        let occupied = (first_two.len() > 1).then(|| self.occupy());
        let threads = if occupied.is_some() { &self.main.rayon } else { self.for_short_work() };
        let mut items = first_two.into_iter().chain(items);
        Tasks::scope(threads, |tasks| {
            let _on_any_exit = OnDrop(|| stop.raise());
            let mut waiting: VecDeque<Option<Result<R>>> = VecDeque::new();
            let (mut consumed, mut reading) = (0, true);
            loop {
                while reading && waiting.len() < 3 * self.threads() {
                    match items.next() {
                        Some(Ok(item)) => {
                            let (number, sender, work, stop) = (consumed + waiting.len(), sender.clone(), &work, &stop);
                            waiting.push_back(None);
                            self.unfinished.fetch_add(1, Ordering::Relaxed);
                            let counted = OnDrop(|| _ = self.unfinished.fetch_sub(1, Ordering::Relaxed));
                            tasks.spawn(move || {
                                let attempt = AssertUnwindSafe(|| stop.check().and_then(|()| work(item, stop)));
                                let outcome = catch_unwind(attempt);
                                drop(counted);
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

/// Cuts `all` into ranges of `size`, the last one shorter.
pub(crate) fn ranges(all: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let end = all.end;
    all.step_by(size).map(move |start| start..end.min(start + size))
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::error::ErrorKind;

    /// Runs `other_call` while the only thread is held by a long call, which does not end before it has.
    fn beside_a_long_call(other_call: impl FnOnce(&Pool)) {
        let (pool, started, released) = (Pool::new(1).unwrap(), Barrier::new(2), Barrier::new(2));
        let hold = |item, _: &Stop| {
            if item == 0 {
                started.wait();
                released.wait();
            }
            Ok(())
        };
        thread::scope(|scope| {
            scope.spawn(|| pool.run(&Job::default(), (0..9).map(Ok), hold, Ok).unwrap());
            started.wait();
            let _release = OnDrop(|| _ = released.wait());
            other_call(&pool);
        });
        assert_eq!(pool.unfinished.load(Ordering::Relaxed), 0);
    }

    #[test]
    fn a_small_call_goes_ahead_of_a_long_one() {
        beside_a_long_call(|pool| {
            let mut results = Vec::new();
            let keep = |result| {
                results.push(result);
                Ok(())
            };
            pool.run(&Job::default(), [Ok(3)].into_iter(), |item, _| Ok(pool.install(|| 2 * item)), keep).unwrap();
            assert_eq!(results, [6]);
            assert!(pool.watch(&Job::default(), |_| Ok(is_express_thread())).unwrap());
        });
    }

    #[test]
    fn a_waiting_call_is_cancelled_before_its_turn() {
        beside_a_long_call(|pool| {
            let flag = AtomicBool::new(true);
            let outcome = pool.run(&Job::default().with_cancel(&flag), (0..9).map(Ok), |item, _| Ok(item), |_| Ok(()));
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
        });
    }

    #[test]
    fn a_lone_call_starts_no_more_threads() {
        let pool = Pool::new(2).unwrap();
        pool.run(&Job::default(), (0..9).map(Ok), |item, _| Ok(item), |_| pool.install(|| Ok(()))).unwrap();
        assert!(pool.express.get().is_none());
    }
}
