//! The pinned runs as a program, for the systems that have no test runner here. It writes a line for
//! each: how it ended, ` = `, and how it is pinned to end.

#[path = "../physics/bodies.rs"]
mod bodies;
#[path = "../physics/pinned_runs.rs"]
mod pinned_runs;

use std::ffi::{CString, c_char};

fn report() -> String {
    let groups =
        [pinned_runs::exact, pinned_runs::stepped, pinned_runs::textbook, pinned_runs::arena];
    let runs = groups
        .map(|group| group())
        .into_iter()
        .flat_map(|[got, pinned]| got.into_iter().zip(pinned));
    runs.map(|(got, pinned)| format!("{got:016x?} = {pinned:016x?}\n")).collect()
}

/// A browser has no standard output, so the page reads this text from the program's memory.
#[unsafe(no_mangle)]
extern "C" fn pinned_report() -> *mut c_char {
    CString::new(report()).unwrap().into_raw()
}

fn main() {
    print!("{}", report());
}
