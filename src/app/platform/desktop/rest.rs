//! Waiting while nothing moves.
//!
//! Macroquad presents a frame each time it looks for input, and its blocking loop would miss a
//! request to close. So an idle window sleeps within its frame, and the system wakes it at any input.

use std::time::{Duration, Instant};

/// The time between two looks for news, and for what the system does not wake a sleeper for.
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

pub struct Rest {
    /// When something last happened. No wait is longer than the time since, because a request to
    /// redraw may follow unseen.
    active: Instant,
    longest: Duration,
}

impl Rest {
    pub fn new(longest: Duration) -> Self {
        Self { active: Instant::now(), longest }
    }

    pub fn note_activity(&mut self) {
        self.active = Instant::now();
    }

    /// Returns by `due`, and at once when `await_input` says that some came within the time that it
    /// is given. Says whether `has_news` cut the wait short.
    pub fn wait(
        &mut self,
        due: Option<Instant>,
        mut await_input: impl FnMut(Duration) -> bool,
        mut has_news: impl FnMut() -> bool,
    ) -> bool {
        let longest = Instant::now() + self.active.elapsed().min(self.longest);
        let end = due.map_or(longest, |due| due.min(longest));
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            if await_input(left.min(BETWEEN_LOOKS)) {
                self.note_activity();
                return false;
            }
            if has_news() {
                return true;
            }
        }
        false
    }
}
