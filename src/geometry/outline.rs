//! The definition of the relations, written once for any [`Number`].
//!
//! Every length that matters has the form √square + offset, so it can be compared with a
//! tolerance by squaring, with no root and no division. A test returns `None` when the arithmetic
//! cannot tell, which [`Exact`] never does.

use std::cmp::Ordering;

use super::number::{Exact, Number};
use super::{Classification, Figure, Inner, Relation};

/// The length √square + offset.
#[derive(Clone, Debug)]
pub(crate) struct Length<N> {
    pub square: N,
    pub offset: N,
}

impl<N: Number> Length<N> {
    fn against(&self, limit: &N) -> Option<Ordering> {
        let rest = limit.sub(&self.offset);
        self.square.sub(&rest.mul(&rest.abs())).sign()
    }

    fn plus(self, more: &N) -> Self {
        Self { offset: self.offset.add(more), ..self }
    }
}

impl Length<Exact> {
    /// With a negative offset, √s + o = (s − o²) / (√s − o), where nothing cancels after the root.
    fn to_f64(&self) -> f64 {
        let root = self.square.root();
        if self.offset.sign() == Some(Ordering::Less) {
            self.square.sub(&self.offset.square()).over(&root.sub(&self.offset)).to_f64()
        } else {
            root.add(&self.offset).to_f64()
        }
    }
}

/// Whether every length passes `test` against `limit`. One certain failure settles it.
fn all<N: Number>(lengths: &[Length<N>], limit: &N, test: fn(Ordering) -> bool) -> Option<bool> {
    let mut answer = Some(true);
    for length in lengths {
        match length.against(limit).map(test) {
            Some(false) => return Some(false),
            Some(true) => {}
            None => answer = None,
        }
    }
    answer
}

/// A [`Figure`] in another arithmetic.
#[derive(Clone, Debug)]
pub(crate) struct Outline<N> {
    pub centre: [N; 2],
    /// Half the width and height; `None` for a circle or a point.
    pub half: Option<[N; 2]>,
    /// The cosine and sine of the angle. They are floats in every arithmetic.
    pub axis: glam::DVec2,
    pub radius: N,
}

impl<N: Number> Outline<N> {
    pub fn of(figure: &Figure) -> Self {
        Self {
            centre: figure.centre.to_array().map(N::of),
            half: (!figure.is_round()).then(|| figure.size.to_array().map(|s| N::of(s).halved())),
            axis: figure.axis,
            radius: N::of(figure.radius),
        }
    }

    pub fn unturn(&self, [x, y]: [N; 2]) -> [N; 2] {
        if self.axis == glam::DVec2::X {
            return [x, y];
        }
        let (c, s) = (N::of(self.axis.x), N::of(self.axis.y));
        [c.mul(&x).add(&s.mul(&y)), c.mul(&y).sub(&s.mul(&x))]
    }

    fn centre_in(&self, frame: &Self) -> [N; 2] {
        frame.unturn([0, 1].map(|k| self.centre[k].sub(&frame.centre[k])))
    }

    /// This outline's half-sides as vectors in the other's frame. Rectangles at one angle are
    /// exactly parallel, although their stored cosine and sine are not quite of length 1.
    fn sides_in(&self, frame: &Self, [w, h]: &[N; 2]) -> [[N; 2]; 2] {
        if self.axis == frame.axis {
            return [[w.clone(), N::zero()], [N::zero(), h.clone()]];
        }
        let [c, s] = frame.unturn(self.axis.to_array().map(N::of));
        [[w.mul(&c), w.mul(&s)], [h.mul(&s).neg(), h.mul(&c)]]
    }

    /// The signed distance to a point given in this outline's frame.
    fn distance(&self, point: [N; 2]) -> Length<N> {
        let Some(half) = &self.half else {
            let square = point[0].square().add(&point[1].square());
            return Length { square, offset: self.radius.neg() };
        };
        let zero = N::zero();
        let [x, y] = [0, 1].map(|k| point[k].abs().sub(&half[k]));
        let square = x.max(&zero).square().add(&y.max(&zero).square());
        Length { square, offset: x.max(&y).min(&zero) }
    }

    /// Hands `ask` the lengths whose greatest is this outline's reach out of `other`: the signed
    /// distances of a rectangle's corners, or that of a circle's centre plus its radius.
    pub fn reaches<T>(&self, other: &Self, ask: impl FnOnce(&[Length<N>]) -> T) -> T {
        let centre = self.centre_in(other);
        let Some(half) = &self.half else {
            return ask(&[other.distance(centre).plus(&self.radius)]);
        };
        let [u, v] = self.sides_in(other, half);
        let (rising, falling) = ([0, 1].map(|k| u[k].add(&v[k])), [0, 1].map(|k| u[k].sub(&v[k])));
        let corner = |diagonal: &[N; 2], step: fn(&N, &N) -> N| {
            other.distance([0, 1].map(|k| step(&centre[k], &diagonal[k])))
        };
        ask(&[
            corner(&rising, N::add),
            corner(&rising, N::sub),
            corner(&falling, N::add),
            corner(&falling, N::sub),
        ])
    }

    /// The wider of the gaps between two rectangles' shadows on this one's two axes.
    fn separation(&self, half: &[N; 2], other: &Self, other_half: &[N; 2]) -> N {
        let (centre, [u, v]) = (other.centre_in(self), other.sides_in(self, other_half));
        let [x, y] =
            [0, 1].map(|k| centre[k].abs().sub(&u[k].abs()).sub(&v[k].abs()).sub(&half[k]));
        x.max(&y)
    }

    /// The gap, if one outline is round. For two rectangles it is their widest separation on any
    /// of their four axes: the gap if it is not positive, and otherwise a lower bound.
    fn least_gap(&self, other: &Self) -> Length<N> {
        match (&self.half, &other.half) {
            (None, _) => other.distance(self.centre_in(other)).plus(&self.radius.neg()),
            (_, None) => other.least_gap(self),
            (Some(mine), Some(theirs)) => Length {
                square: N::zero(),
                offset: self
                    .separation(mine, other, theirs)
                    .max(&other.separation(theirs, self, mine)),
            },
        }
    }

    /// Hands `ask` the lengths whose least is the signed gap.
    pub fn gaps<T>(&self, other: &Self, ask: impl FnOnce(&[Length<N>]) -> T) -> Option<T> {
        let least = self.least_gap(other);
        if self.half.is_none() || other.half.is_none() || least.offset.sign()?.is_le() {
            return Some(ask(&[least]));
        }
        let (mine, theirs) =
            (self.reaches(other, <[_]>::to_vec), other.reaches(self, <[_]>::to_vec));
        Some(ask(&[mine, theirs].concat()))
    }

    /// Whether two rectangles that no axis parts by more than `epsilon` are further apart than
    /// that all the same, corner to corner.
    fn corners_part(&self, other: &Self, widest: &N, epsilon: &N) -> Option<bool> {
        if self.half.is_none() || other.half.is_none() || widest.sign().is_some_and(Ordering::is_le)
        {
            return Some(false);
        }
        let clear =
            |a: &Self, b: &Self| a.reaches(b, |corners| all(corners, epsilon, Ordering::is_gt));
        match (clear(self, other), clear(other, self)) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (mine, theirs) => Some(mine? && theirs? && widest.sign()?.is_gt()),
        }
    }

    /// The table of relations, read from its first line down.
    pub(super) fn decide(&self, other: &Self, epsilon: &N) -> Option<Classification> {
        let (gap, below) = (self.least_gap(other), epsilon.neg());
        if gap.against(epsilon)?.is_gt() || self.corners_part(other, &gap.offset, epsilon)? {
            return Some(Classification::SEPARATE);
        }
        if gap.against(&below)?.is_ge() {
            return Some(Classification { relation: Relation::Touching, inner: None });
        }
        let depth = |reaches: &[Length<N>]| {
            Some(if !all(reaches, epsilon, Ordering::is_le)? {
                Relation::Overlapping
            } else if all(reaches, &below, Ordering::is_lt)? {
                Relation::Contained
            } else {
                Relation::Touching
            })
        };
        let (relation, inner) = match (self.reaches(other, depth)?, other.reaches(self, depth)?) {
            (Relation::Contained, _) => (Relation::Contained, Some(Inner::First)),
            (_, Relation::Contained) => (Relation::Contained, Some(Inner::Second)),
            (Relation::Touching, Relation::Touching) => (Relation::Touching, Some(Inner::Both)),
            (Relation::Touching, _) => (Relation::Touching, Some(Inner::First)),
            (_, Relation::Touching) => (Relation::Touching, Some(Inner::Second)),
            _ => (Relation::Overlapping, None),
        };
        Some(Classification { relation, inner })
    }

    /// The relation to a solid wall that fills the plane beyond `place`, along the axis-aligned
    /// unit vector `outward`.
    pub(super) fn decide_wall(
        &self,
        outward: glam::DVec2,
        place: f64,
        epsilon: &N,
    ) -> Option<Relation> {
        let [nx, ny] = outward.to_array().map(N::of);
        let clearance = N::of(place).sub(&nx.mul(&self.centre[0]).add(&ny.mul(&self.centre[1])));
        let extent = self.half.as_ref().map_or(self.radius.clone(), |[w, h]| {
            let [u, v] = self.unturn([nx, ny]);
            u.abs().mul(w).add(&v.abs().mul(h))
        });
        let band = |length: N| {
            Some((length.sub(epsilon).sign()?.is_gt(), length.add(epsilon).sign()?.is_ge()))
        };
        Some(match (band(clearance.sub(&extent))?, band(clearance.add(&extent))?) {
            ((true, _), _) => Relation::Separate,
            ((_, true), _) | (_, (false, true)) => Relation::Touching,
            (_, (true, _)) => Relation::Overlapping,
            (_, (false, false)) => Relation::Contained,
        })
    }
}

const DECIDED: &str = "exact arithmetic knows every sign";

impl Outline<Exact> {
    pub fn relate(&self, other: &Self, epsilon: &Exact) -> Classification {
        self.decide(other, epsilon).expect(DECIDED)
    }

    pub(super) fn relate_to_wall(
        &self,
        outward: glam::DVec2,
        place: f64,
        epsilon: &Exact,
    ) -> Relation {
        self.decide_wall(outward, place, epsilon).expect(DECIDED)
    }

    /// The signed gap, rounded once.
    pub fn gap(&self, other: &Self) -> f64 {
        self.gaps(other, |gaps| gaps.iter().map(Length::to_f64).fold(f64::INFINITY, f64::min))
            .expect(DECIDED)
    }

    /// The largest signed distance from any point of this outline to `other`, rounded once.
    pub fn reach(&self, other: &Self) -> f64 {
        self.reaches(other, |all| all.iter().map(Length::to_f64).fold(f64::NEG_INFINITY, f64::max))
    }
}
