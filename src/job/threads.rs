//! A set of worker threads that are joined when it is dropped.

use std::cell::Cell;
use std::thread::JoinHandle;

use crate::error::{Error, ErrorKind, Result};

thread_local! {
    static IS_EXPRESS: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread works for a small call, which should not wait behind a long one.
pub fn is_express_thread() -> bool {
    IS_EXPRESS.get()
}

pub struct Threads {
    // Dropped first, which lets the workers end.
    pub rayon: rayon::ThreadPool,
    _workers: JoinOnDrop,
}

struct JoinOnDrop(Vec<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        for worker in self.0.drain(..) {
            let _ = worker.join();
        }
    }
}

impl Threads {
    pub fn start(count: usize, is_express: bool) -> Result<Self> {
        let mut workers = JoinOnDrop(Vec::new());
        let rayon = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .start_handler(move |_| IS_EXPRESS.set(is_express))
            .spawn_handler(|worker| {
                let builder = std::thread::Builder::new().name("bli".into()).stack_size(8 << 20);
                workers.0.push(builder.spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .map_err(|cause| Error::new(ErrorKind::OutOfMemory, cause).at("cannot start threads"))?;
        Ok(Self { rayon, _workers: workers })
    }
}
