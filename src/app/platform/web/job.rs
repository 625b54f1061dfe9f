//! A job that takes turns with the page, as there are no threads.
//!
//! It begins when it is first waited for, on a stack of its own. Whenever it asks whether it has been
//! abandoned and its turn is over, `assets/web/jobs.js` sets it aside, and goes on with it between
//! frames. A browser that cannot do that lets it run to its end.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Instant;

const TURN: Duration = Duration::from_millis(12);

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Calls [`run_job`], and returns when that ends or first pauses.
    safe fn begin_job();
    /// Returns when the page has had its turn.
    safe fn pause_job();
}

/// It is given the end of its first turn, or `None` if it is not to pause.
type Work = Box<dyn FnOnce(Option<Instant>)>;

thread_local! {
    static BEGINNING: Cell<Option<(Work, Instant)>> = const { Cell::new(None) };
}

#[unsafe(no_mangle)]
extern "C" fn run_job() {
    if let Some((work, turn_ends)) = BEGINNING.take() {
        work(Some(turn_ends));
    }
}

pub struct Job<T> {
    work: Option<Work>,
    result: Rc<Cell<Option<T>>>,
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
        let result = Rc::<Cell<_>>::default();
        let slot = Rc::clone(&result);
        let work = move |turn_ends: Option<Instant>| {
            let turn_ends = Cell::new(turn_ends);
            slot.set(Some(work(&|| {
                if turn_ends.get().is_some_and(|end| Instant::now() > end) {
                    pause_job();
                    turn_ends.set(Some(Instant::now() + TURN));
                }
                is_abandoned.load(Ordering::Relaxed)
            })));
        };
        Self { work: Some(Box::new(work)), result }
    }

    /// The result, once, if the job has ended by the deadline. One that has paused cannot be waited
    /// for, as it goes on only after this frame.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<T> {
        match (self.work.take(), deadline) {
            (Some(work), None) => work(None),
            (Some(work), Some(deadline)) => {
                BEGINNING.set(Some((work, deadline.max(Instant::now() + TURN))));
                begin_job();
            }
            (None, _) => {}
        }
        self.result.take()
    }
}
