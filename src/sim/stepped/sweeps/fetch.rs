//! Asking ahead for just the parts of a bundle that a pass will read.

use crate::sim::prefetch::fetch;
use crate::sim::stepped::bundle::{Bundle, Point, Seconds};

#[inline(always)]
pub(super) fn fetch_points(
    bundle: &Bundle,
    seconds: Option<&Seconds>,
    fetch_part: impl Fn(&Point),
) {
    fetch_part(&bundle.first);
    if let Some(seconds) = seconds {
        fetch_part(&seconds.point);
    }
}

#[inline(always)]
pub(super) fn fetch_gaps(bundle: &Bundle, seconds: Option<&Seconds>) {
    fetch(&bundle.places);
    fetch(&bundle.normal);
    fetch_points(bundle, seconds, |point| fetch(&point.r_cross_n));
    fetch_points(bundle, seconds, |point| fetch(&point.gap));
}

#[inline(always)]
pub(super) fn fetch_rows(bundle: &Bundle, seconds: Option<&Seconds>) {
    fetch(&bundle.places);
    fetch(&bundle.normal);
    fetch(&bundle.inverse_inertias);
    fetch(&bundle.r_cross_t);
    fetch(&bundle.tangent_impulse);
    fetch_points(bundle, seconds, |point| fetch(&point.r_cross_n));
    fetch_points(bundle, seconds, |point| fetch(&point.impulse));
}

#[inline(always)]
pub(super) fn fetch_for_solving(bundle: &Bundle, seconds: Option<&Seconds>) {
    fetch_rows(bundle, seconds);
    fetch(&bundle.tangent_mass);
    fetch(&bundle.friction);
    fetch_points(bundle, seconds, |point| fetch(&point.mass));
    fetch_points(bundle, seconds, |point| fetch(&point.closing));
    if let Some(seconds) = seconds {
        fetch(&seconds.coupling);
        fetch(&seconds.gain);
    }
}
