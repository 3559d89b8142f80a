//! Lends each batch in flight its own device memory, and keeps that memory for the next one.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::{ErrorKind, Result};
use crate::job::is_express_thread;

struct State<W> {
    idle: Vec<W>,
    lent: usize,
    limit: usize,
    /// Small calls that wait, and get the next ones.
    urgent: usize,
}

pub struct Workspaces<W> {
    state: Mutex<State<W>>,
    returned: Condvar,
}

impl<W> Workspaces<W> {
    pub fn new(limit: usize) -> Self {
        Self { state: Mutex::new(State { idle: Vec::new(), lent: 0, limit, urgent: 0 }), returned: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<W>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A workspace whose work failed is dropped: it may hold half a batch, or the memory that a retry needs.
    pub fn lend<R>(&self, create: impl FnOnce() -> Result<W>, work: impl FnOnce(&mut W) -> Result<R>) -> Result<R> {
        let is_urgent = is_express_thread();
        let mut state = self.state();
        state.urgent += usize::from(is_urgent);
        let must_wait = |state: &mut State<W>| state.lent + if is_urgent { 0 } else { state.urgent } >= state.limit;
        let mut state = self.returned.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.urgent -= usize::from(is_urgent);
        state.lent += 1;
        let idle = state.idle.pop();
        drop(state);
        let _loan = Loan(self);
        let mut workspace = idle.map_or_else(create, Ok)?;
        let outcome = work(&mut workspace);
        match &outcome {
            Ok(_) => self.state().idle.push(workspace),
            Err(error) if error.kind() == ErrorKind::OutOfMemory => self.state().idle.clear(),
            Err(_) => {}
        }
        outcome
    }
}

struct Loan<'a, W>(&'a Workspaces<W>);

impl<W> Drop for Loan<'_, W> {
    fn drop(&mut self) {
        self.0.state().lent -= 1;
        self.0.returned.notify_all();
    }
}
