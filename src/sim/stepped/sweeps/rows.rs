//! A register's contacts, as the rows of a Jacobian, and the bodies at their ends.

use fearless_simd::prelude::*;

use crate::sim::stepped::bodies::Delta;
use crate::sim::stepped::bundle::{Bundle, Point};
use crate::sim::stepped::lanes::{Lanes, Register, WideDelta};

/// The velocities of each lane's two bodies, or their moves.
#[derive(Clone, Copy)]
pub(super) struct Ends<S: Simd> {
    pub a: WideDelta<S>,
    pub b: WideDelta<S>,
}

impl<S: Simd> Ends<S> {
    #[inline(always)]
    pub fn gather(register: Register<S>, bundle: &Bundle, bodies: &[Delta]) -> Self {
        Self {
            a: register.gather(bodies, &bundle.places[0]),
            b: register.gather(bodies, &bundle.places[1]),
        }
    }

    #[inline(always)]
    pub fn scatter(self, register: Register<S>, bundle: &Bundle, bodies: &mut [Delta]) {
        register.scatter(bodies, &bundle.places[0], self.a);
        register.scatter(bodies, &bundle.places[1], self.b);
    }
}

/// A [`Jacobian`](crate::sim::impact::Jacobian) in each lane, with its bodies' inverse inertias.
#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd> {
    pub x: S::f64s,
    pub y: S::f64s,
    r_cross_n: [S::f64s; 2],
    inverse_inertias: [S::f64s; 2],
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn normal(register: Register<S>, bundle: &Bundle, point: &Point) -> Self {
        let [x, y] = load_both(register, &bundle.normal);
        let inverse_inertias = load_both(register, &bundle.inverse_inertias);
        Self { x, y, r_cross_n: load_both(register, &point.r_cross_n), inverse_inertias }
    }

    #[inline(always)]
    pub fn tangent(register: Register<S>, bundle: &Bundle) -> Self {
        let normal = Self::normal(register, bundle, &bundle.first);
        Self {
            x: -normal.y,
            y: normal.x,
            r_cross_n: load_both(register, &bundle.r_cross_t),
            ..normal
        }
    }

    #[inline(always)]
    pub fn speed(&self, Ends { a, b }: &Ends<S>) -> S::f64s {
        (self.x * (b.x - a.x) + self.y * (b.y - a.y))
            + (self.r_cross_n[1] * b.angular - self.r_cross_n[0] * a.angular)
    }

    #[inline(always)]
    pub fn apply_impulse(&self, Ends { a, b }: &mut Ends<S>, impulse: S::f64s) {
        let (on_a, on_b) = (impulse * a.fourth, impulse * b.fourth);
        (a.x, a.y) = (a.x - self.x * on_a, a.y - self.y * on_a);
        (b.x, b.y) = (b.x + self.x * on_b, b.y + self.y * on_b);
        a.angular -= self.r_cross_n[0] * (impulse * self.inverse_inertias[0]);
        b.angular += self.r_cross_n[1] * (impulse * self.inverse_inertias[1]);
    }
}

#[inline(always)]
fn load_both<S: Simd>(register: Register<S>, lanes: &[Lanes; 2]) -> [S::f64s; 2] {
    [register.load(&lanes[0]), register.load(&lanes[1])]
}

#[inline(always)]
pub(super) fn positive<S: Simd>(register: Register<S>, value: S::f64s) -> S::f64s {
    greater::<S>(value, register.splat(0.0))
}

/// Processors disagree on `min` and `max` of zeros and of NaN, but not on a comparison. Those of x86
/// give just what the comparison does, and sooner.
const MIN_COMPARES: bool = cfg!(target_arch = "x86_64");

#[inline(always)]
pub(super) fn lesser<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    if MIN_COMPARES { a.min(b) } else { a.simd_lt(b).select(a, b) }
}

#[inline(always)]
pub(super) fn greater<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    if MIN_COMPARES { a.max(b) } else { a.simd_gt(b).select(a, b) }
}
