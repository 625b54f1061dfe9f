//! A job that takes turns with the page, as there are no threads.
//!
//! It begins when it is first waited for, on a stack of its own. Whenever it asks whether it has been
//! abandoned and its turn is over, `assets/web/jobs.js` sets it aside, and goes on with it between
//! frames. A browser that cannot do that lets it run to its end.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Instant;

pub const HAS_THREADS: bool = false;
const TURN: Duration = Duration::from_millis(12);

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Calls [`run_job`], and returns when that ends or first pauses.
    safe fn begin_job();
    /// Returns when the page has had its turn.
    safe fn pause_job();
}

type Work = Box<dyn FnOnce() + Send>;

thread_local! {
    static BEGINNING: Cell<Option<Work>> = const { Cell::new(None) };
    /// Of the job that is running, if one is and it may pause.
    static TURN_ENDS: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// The result of `work` for each number below `count`.
pub fn in_parallel<T>(count: usize, work: impl Fn(usize) -> T) -> Vec<T> {
    (0..count).map(work).collect()
}

/// For a long job that cannot be abandoned to call often.
pub fn give_way() {
    if TURN_ENDS.get().is_some_and(|end| Instant::now() > end) {
        TURN_ENDS.set(None);
        pause_job();
        TURN_ENDS.set(Some(Instant::now() + TURN));
    }
}

#[unsafe(no_mangle)]
extern "C" fn run_job() {
    BEGINNING.take().into_iter().for_each(|work| work());
    TURN_ENDS.set(None);
}

pub struct Job<T> {
    work: Option<Work>,
    result: Arc<Mutex<Option<T>>>,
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
        let result = Arc::<Mutex<_>>::default();
        let slot = Arc::clone(&result);
        let work = move || {
            let outcome = work(&|| {
                give_way();
                is_abandoned.load(Ordering::Relaxed)
            });
            if let Ok(mut slot) = slot.lock() {
                *slot = Some(outcome);
            }
        };
        Self { work: Some(Box::new(work)), result }
    }

    /// The result, once, if the job has ended by the deadline. One that has paused cannot be waited
    /// for, as it goes on only after this frame.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<T> {
        if let Some(work) = self.work.take() {
            // One job may wait for another.
            let outer = TURN_ENDS.replace(deadline.map(|end| end.max(Instant::now() + TURN)));
            BEGINNING.set(Some(work));
            begin_job();
            TURN_ENDS.set(outer);
        }
        self.result.lock().ok()?.take()
    }
}
