//! Work that may outlast a frame. This is the one place where the window starts a thread.
//!
//! A job owns all that it reads, so the window can go on drawing and editing while it runs, and can
//! do without its result. Where there are no threads, [`Worker::start`] could simply call it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

struct Job<T> {
    thread: JoinHandle<T>,
    /// Nothing is ever sent. The other end is dropped as the work ends, however it ends.
    ended: Receiver<()>,
    is_abandoned: Arc<AtomicBool>,
}

/// Does one job at a time. Dropping it abandons the job.
pub struct Worker<T>(Option<Job<T>>);

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.abandon();
    }
}

impl<T> Worker<T> {
    /// Abandons any earlier job. `work` is given a way to ask whether it has been abandoned in turn.
    pub fn start(&mut self, work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static)
    where
        T: Send + 'static,
    {
        self.abandon();
        let (is_abandoned, (running, ended)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let flag = Arc::clone(&is_abandoned);
        let thread = thread::spawn(move || {
            let _running = running;
            work(&|| flag.load(Ordering::Relaxed))
        });
        self.0 = Some(Job { thread, ended, is_abandoned });
    }

    /// Whether there is a job that [`Worker::wait`] has not seen end, even an abandoned one. To
    /// start none meanwhile keeps abandoned jobs, and their memory, from piling up.
    pub fn is_occupied(&self) -> bool {
        self.0.is_some()
    }

    /// Its result will be dropped, and it is asked to end early.
    pub fn abandon(&mut self) {
        self.0.iter().for_each(|job| job.is_abandoned.store(true, Ordering::Relaxed));
    }

    /// The job's result, if it has ended and is still wanted.
    pub fn poll(&mut self) -> Option<T> {
        self.wait(Some(Instant::now()))
    }

    /// The same after waiting for it, until a deadline if there is one.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<T> {
        let is_late = |job: &Job<T>, deadline: Instant| {
            let patience = deadline.saturating_duration_since(Instant::now());
            job.ended.recv_timeout(patience) == Err(RecvTimeoutError::Timeout)
        };
        let job = self.0.take_if(|job| !deadline.is_some_and(|deadline| is_late(job, deadline)))?;
        let result = job.thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause));
        (!job.is_abandoned.load(Ordering::Relaxed)).then_some(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_job_does_not_block_and_an_abandoned_one_is_told_and_gives_nothing() {
        let mut worker = Worker::default();
        worker.start(|is_abandoned| {
            while !is_abandoned() {
                thread::yield_now();
            }
            1
        });
        assert_eq!((worker.poll(), worker.is_occupied()), (None, true));
        worker.abandon();
        assert_eq!((worker.wait(None), worker.is_occupied()), (None, false));
        worker.start(|_| 2);
        assert_eq!(worker.wait(None), Some(2));
    }
}
