//! Work that may outlast a frame.
//!
//! A job owns all that it reads, so the window can go on drawing and editing while it runs, and can
//! do without its result. A long one should often ask whether it has been abandoned: in a browser,
//! that is also when the page gets its turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::platform::{Instant, Job};

/// Does one job at a time. Dropping it abandons the job.
pub struct Worker<T> {
    job: Option<Job<T>>,
    is_abandoned: Arc<AtomicBool>,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { job: None, is_abandoned: Arc::default() }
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
        self.is_abandoned = Arc::default();
        self.job = Some(Job::start(Arc::clone(&self.is_abandoned), work));
    }

    /// Whether there is a job that [`Worker::wait`] has not seen end, even an abandoned one. To
    /// start none meanwhile keeps abandoned jobs, and their memory, from piling up.
    pub fn is_occupied(&self) -> bool {
        self.job.is_some()
    }

    /// Its result will be dropped, and it is asked to end early.
    pub fn abandon(&mut self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    /// The job's result, if it has ended and is still wanted.
    pub fn poll(&mut self) -> Option<T> {
        self.wait(Some(Instant::now()))
    }

    /// The same after waiting for it, until a deadline if there is one.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<T> {
        let result = self.job.as_mut()?.wait(deadline)?;
        self.job = None;
        (!self.is_abandoned.load(Ordering::Relaxed)).then_some(result)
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
                std::thread::yield_now();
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
