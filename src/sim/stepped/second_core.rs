//! A thread that stands by for the length of one step, and takes jobs of a few microseconds.
//!
//! Starting a thread, or waking one that sleeps in a pool, takes as long as most of these jobs do. So
//! this one watches for them. If the other core is busy, whoever offered a job takes it back.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, TryLockError};
use std::thread;

type Job<'a> = &'a mut (dyn FnMut() + Send);

#[derive(Default)]
struct Tray {
    /// Locked for as long as the job runs.
    job: Mutex<Option<Job<'static>>>,
    /// A hint, so that an empty tray is never locked.
    is_full: AtomicBool,
}

pub(super) struct SecondCore(Arc<Tray>);

impl SecondCore {
    /// `None` if the machine has only one. The thread ends when this is dropped.
    pub fn start() -> Option<Self> {
        static IS_THERE: LazyLock<bool> =
            LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));
        // A page has no threads, and is spared their code.
        if cfg!(target_family = "wasm") || !*IS_THERE {
            return None;
        }
        let core = Self(Arc::default());
        let tray = Arc::clone(&core.0);
        thread::Builder::new().spawn(move || stand_by(&tray)).ok().map(|_| core)
    }

    /// Runs each of two jobs once, side by side if it can.
    pub fn run_both(&mut self, theirs: Job, ours: &mut dyn FnMut()) {
        // SAFETY: the job is used only under the tray's lock. `Offer` empties the tray under that lock
        // before this function returns or unwinds, so the job is never used beyond its true lifetime.
        #[allow(unsafe_code)]
        let theirs = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(theirs) };
        let offer = Offer(&self.0);
        *offer.0.lock() = Some(theirs);
        offer.0.is_full.store(true, Ordering::Relaxed);
        ours();
        offer.0.run_job();
        assert!(!offer.0.job.is_poisoned(), "a job on the second core has panicked");
    }
}

fn stand_by(tray: &Arc<Tray>) {
    while Arc::strong_count(tray) > 1 {
        if tray.is_full.load(Ordering::Relaxed) {
            tray.run_job();
        }
        thread::yield_now();
    }
}

impl Tray {
    /// Waits without going to sleep.
    fn lock(&self) -> MutexGuard<'_, Option<Job<'static>>> {
        loop {
            match self.job.try_lock() {
                Ok(job) => return job,
                Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => thread::yield_now(),
            }
        }
    }

    /// When this returns, the job has been run, by this thread or by the other.
    fn run_job(&self) {
        let mut slot = self.lock();
        self.is_full.store(false, Ordering::Relaxed);
        if let Some(job) = slot.take() {
            job();
        }
    }
}

/// Withdraws the job, whatever happens.
struct Offer<'a>(&'a Tray);

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        *self.0.lock() = None;
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    /// With nobody at the tray, if the machine has one core.
    fn any() -> SecondCore {
        SecondCore::start().unwrap_or_else(|| SecondCore(Arc::default()))
    }

    #[test]
    fn each_job_runs_once_whether_or_not_the_other_core_comes() {
        for mut core in [any(), SecondCore(Arc::default())] {
            let (mut theirs, mut ours) = (0, 0);
            for round in 1..=2000 {
                core.run_both(&mut || theirs += 1, &mut || {
                    (0..round % 7).for_each(|_| thread::yield_now());
                    ours += 1;
                });
                assert_eq!((theirs, ours), (round, round));
            }
        }
    }

    #[test]
    fn a_panic_in_either_job_reaches_the_caller_and_leaves_the_tray_empty() {
        for is_ours in [true, false] {
            let mut core = any();
            let both = || core.run_both(&mut || assert!(is_ours), &mut || assert!(!is_ours));
            assert!(catch_unwind(AssertUnwindSafe(both)).is_err());
            assert!(core.0.lock().is_none());
        }
    }
}
