//! The pinned runs on this system. `tests/pinned/program.rs` takes them to the others.

use super::pinned_runs;

#[test]
fn exact_gives_the_pinned_bits() {
    let [got, pinned] = pinned_runs::exact();
    assert_eq!(got, pinned);
}

#[test]
fn stepped_gives_the_pinned_bits() {
    let [got, pinned] = pinned_runs::stepped();
    assert_eq!(got, pinned);
}

#[test]
fn textbook_gives_the_pinned_bits() {
    let [got, pinned] = pinned_runs::textbook();
    assert_eq!(got, pinned);
}

#[test]
fn every_kind_of_shape_in_an_arena_gives_the_pinned_bits() {
    let [got, pinned] = pinned_runs::arena();
    assert_eq!(got, pinned);
}
