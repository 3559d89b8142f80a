//! Tasks that borrow from their caller, who can take back those that have not started.
//!
//! A rayon scope would wait for each task's turn, and so a cancelled call for other calls' work.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

#[derive(Default)]
struct State {
    waiting: VecDeque<Task<'static>>,
    running: usize,
}

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    task_ended: Condvar,
}

impl Queue {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_next(&self) {
        let mut state = self.state();
        let Some(task) = state.waiting.pop_front() else { return };
        state.running += 1;
        drop(state);
        task();
        self.state().running -= 1;
        self.task_ended.notify_one();
    }
}

pub struct Tasks<'a> {
    threads: &'a rayon::ThreadPool,
    queue: Arc<Queue>,
    /// Keeps the lifetime from being shortened.
    borrows: PhantomData<&'a mut &'a ()>,
}

impl<'a> Tasks<'a> {
    /// However `body` ends, its waiting tasks are then dropped and its running ones waited for.
    pub fn scope<R>(threads: &'a rayon::ThreadPool, body: impl FnOnce(&Self) -> R) -> R {
        body(&Self { threads, queue: Arc::default(), borrows: PhantomData })
    }

    /// The task must not panic.
    pub fn spawn(&self, task: impl FnOnce() + Send + 'a) {
        // SAFETY: `scope` alone makes a `Tasks`, and drops it within 'a, after which no task is left.
        let task = unsafe { std::mem::transmute::<Task<'a>, Task<'static>>(Box::new(task)) };
        self.queue.state().waiting.push_back(task);
        let queue = self.queue.clone();
        self.threads.spawn(move || queue.run_next());
    }
}

impl Drop for Tasks<'_> {
    fn drop(&mut self) {
        let mut state = self.queue.state();
        let unstarted = std::mem::take(&mut state.waiting);
        drop(self.queue.task_ended.wait_while(state, |state| state.running > 0));
        drop(unstarted);
    }
}
