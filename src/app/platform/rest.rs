//! Waiting while nothing moves.
//!
//! Macroquad presents a frame each time it looks for input, and its blocking loop would miss a
//! request to close. So an idle window sleeps. On X11 it can look for input meanwhile without
//! drawing, and elsewhere it naps between frames.

use std::thread::sleep;
use std::time::{Duration, Instant};

/// A nap is this share of the time since the last change, up to a limit.
const NAP_SHARE: f64 = 0.08;
const LONGEST_NAP: Duration = Duration::from_millis(100);
/// The time between two looks for input, and the longest wait for any.
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub struct Rest {
    has_input: Option<Box<dyn Fn() -> bool>>,
    /// When an event last came. Waits are short after one, as a request to redraw may follow unseen.
    woken: Instant,
}

impl Rest {
    /// It must be made and dropped while the window is open.
    pub fn new() -> Self {
        Self { has_input: watch_x11(), woken: Instant::now() }
    }

    /// Returns by `due`, and soon after any input. `changed` is when the frame last changed.
    /// Says whether `has_news` cut the wait short.
    pub fn wait(
        &mut self,
        changed: Instant,
        due: Option<Instant>,
        mut has_news: impl FnMut() -> bool,
    ) -> bool {
        let (now, idle) = (Instant::now(), changed.max(self.woken).elapsed());
        let by_due = |wait: Duration| due.map_or(wait, |due| wait.min(due - now));
        let Some(has_input) = &self.has_input else {
            sleep(by_due(idle.mul_f64(NAP_SHARE).min(LONGEST_NAP)));
            return has_news();
        };
        let wait = by_due(idle.min(LONGEST_WAIT));
        while now.elapsed() < wait {
            if has_input() {
                self.woken = Instant::now();
                return false;
            }
            if has_news() {
                return true;
            }
            sleep(BETWEEN_LOOKS.min(wait.saturating_sub(now.elapsed())));
        }
        false
    }
}

/// Asks whether the window's connection has events, and leaves them there.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn watch_x11() -> Option<Box<dyn Fn() -> bool>> {
    use std::ffi::{c_int, c_void};

    use macroquad::miniquad::native::module::linux::Module;

    let (gl, x11) = (Module::load("libGL.so.1").ok()?, Module::load("libX11.so.6").ok()?);
    let current: unsafe extern "C" fn() -> *mut c_void =
        gl.get_symbol("glXGetCurrentDisplay").ok()?;
    let pending: unsafe extern "C" fn(*mut c_void) -> c_int = x11.get_symbol("XPending").ok()?;
    // SAFETY: the type is the function's own. It gives null where there is no GLX context.
    let display = std::ptr::NonNull::new(unsafe { current() })?;
    Some(Box::new(move || {
        let _kept_loaded = &x11;
        // SAFETY: the type is the function's own, the connection lasts as long as the window, and
        // this closure cannot leave the window's thread.
        unsafe { pending(display.as_ptr()) > 0 }
    }))
}

#[cfg(not(target_os = "linux"))]
fn watch_x11() -> Option<Box<dyn Fn() -> bool>> {
    None
}
