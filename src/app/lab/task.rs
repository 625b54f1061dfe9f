//! Work that takes longer than a frame, done by a job and kept until its inputs change.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::app::platform::{Instant, Job};

/// How the work asks whether it is still wanted.
pub(super) type Cancel<'a> = &'a dyn Fn() -> bool;

struct Running<K, T> {
    key: K,
    is_cancelled: Arc<AtomicBool>,
    job: Job<Option<T>>,
}

impl<K, T> Drop for Running<K, T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// `K` is what the result is worked out from. One job runs at a time, so a drag that changes the
/// key in every frame does not pile up work.
pub(super) struct Task<K, T> {
    running: Option<Running<K, T>>,
    done: Option<(K, Option<T>)>,
    is_fresh: bool,
}

impl<K, T> Default for Task<K, T> {
    fn default() -> Self {
        Self { running: None, done: None, is_fresh: false }
    }
}

impl<K: Clone + PartialEq, T: Send + 'static> Task<K, T> {
    /// Starts the work unless it is done or under way, and gives new work `patience` to finish.
    /// Returns whether the result is in.
    pub fn want<W>(&mut self, key: &K, patience: Duration, work: impl Fn() -> W) -> bool
    where
        W: FnOnce(Cancel) -> Option<T> + Send + 'static,
    {
        let mut wait = if patience == Duration::MAX { patience } else { Duration::ZERO };
        loop {
            self.is_fresh = self.done.as_ref().is_some_and(|(done, _)| done == key);
            if let Some(running) = self.running.as_ref().filter(|it| it.key != *key) {
                running.is_cancelled.store(true, Ordering::Relaxed);
            }
            if self.is_fresh {
                return true;
            }
            let running = self.running.get_or_insert_with(|| {
                let (is_cancelled, work) = (Arc::<AtomicBool>::default(), work());
                // A study that fails has no result, and does not take the user's work with it.
                let job = Job::start(Arc::clone(&is_cancelled), |cancel| {
                    catch_unwind(AssertUnwindSafe(|| work(cancel))).ok().flatten()
                });
                wait = patience;
                Running { key: key.clone(), is_cancelled, job }
            });
            let Some(result) = running.job.wait(Instant::now().checked_add(wait)) else {
                return false;
            };
            if result.is_some() || !running.is_cancelled.load(Ordering::Relaxed) {
                self.done = Some((running.key.clone(), result));
            }
            self.running = None;
        }
    }

    /// The result for the key that was last wanted.
    pub fn fresh(&self) -> Option<&T> {
        self.latest().filter(|_| self.is_fresh)
    }

    /// The last result, which stays on show while a newer one is worked out.
    pub fn latest(&self) -> Option<&T> {
        self.done.as_ref()?.1.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        !self.is_fresh && self.running.is_some()
    }
}
