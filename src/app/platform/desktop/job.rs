//! A job on a thread of its own, and work that is shared among the cores.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub const HAS_THREADS: bool = true;

/// The result of `work` for each number below `count`.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    // The window has a pool of its own, or a frame would wait behind the solver's long steps.
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
    match (count > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| (0..count).into_par_iter().map(work).collect()),
        None => (0..count).map(work).collect(),
    }
}

/// For a long job that cannot be abandoned to call often. On a thread, it need do nothing.
pub fn give_way() {}

pub struct Job<T> {
    thread: Option<JoinHandle<T>>,
    /// Nothing is ever sent. The other end is dropped as the work ends, however it ends.
    ended: Receiver<()>,
}

impl<T> Job<T> {
    /// `work` is given a way to read `is_abandoned`, and is to use it often.
    pub fn start(
        is_abandoned: Arc<AtomicBool>,
        work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
    ) -> Self
    where
        T: Send + 'static,
    {
        let (running, ended) = mpsc::channel();
        let thread = thread::spawn(move || {
            let _running = running;
            work(&|| is_abandoned.load(Ordering::Relaxed))
        });
        Self { thread: Some(thread), ended }
    }

    /// The result, once, if the job has ended by the deadline.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<T> {
        let patience = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if patience.is_some_and(|it| self.ended.recv_timeout(it) == Err(RecvTimeoutError::Timeout))
        {
            return None;
        }
        Some(self.thread.take()?.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
    }
}
