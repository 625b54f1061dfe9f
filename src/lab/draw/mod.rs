//! Seeded pairs to try a test on: in round numbers, anywhere, or at a chosen gap.
//!
//! Two convex shapes are tangent when their furthest points along a direction, and against it,
//! coincide. So a tangent pair of any kinds is made by picking the direction, in wide floats, and
//! only then storing its numbers.

mod aligned;
mod draft;
mod motion;

use std::f64::consts::TAU;

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::motion::Motion;
use super::pair::{Field, Kind, PairLayout, Row};
use super::question::Measure;
use super::reader::EqualSizes;
use super::truth::Gauge;
use crate::formula::Precision;
use crate::geometry::number::{Number, Wide};
use crate::geometry::{Angle, Outline};
use draft::{LocalShape, Vector, along, between, unit};

/// A gap above this share of a shape's size is plain to see.
pub(super) const CLEAR_SHARE: f64 = 0.01;
/// How often a shape is drawn to fit inside another before that is given up.
const FITTING_TRIES: usize = 24;
/// The most that an inner shape measures, as a share of the outer one.
const INNER_SHARE: f64 = 0.4;
/// The largest radius of a round pair, in its units.
pub(super) const ROUND_SIZE: f64 = 8.0;
const ROUND_ANGLES: [f64; 10] = [0.0, 0.0, 90.0, 180.0, 45.0, 45.0, 30.0, 60.0, 135.0, -30.0];
/// Directions in which round numbers tie: the axes, and the sides 3 and 4 of a right triangle.
const ROUND_DIRECTIONS: [[f64; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [3.0, 4.0], [4.0, 3.0]];

/// Where pairs are, and how large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldScale {
    /// Coordinates lie within ± this, as far as the shapes leave room.
    pub extent: f64,
    /// The most that each shape's radius, or half of a side, measures.
    pub sizes: [f64; 2],
    /// The least size, as a share of the most.
    pub least_size: f64,
    /// The least magnitude of a coordinate, as a share of the most.
    pub least_distance: f64,
}

impl WorldScale {
    pub fn new(extent: f64, sizes: [f64; 2]) -> Self {
        // A point has no size, and takes the other shape's.
        let usual = Some(sizes[0].max(sizes[1])).filter(|&size| size > 0.0).unwrap_or(1.0);
        let sizes = sizes.map(|size| if size > 0.0 { size } else { usual });
        Self { extent, sizes, least_size: 0.5, least_distance: 0.0 }
    }

    /// The part where rounding is worst: the largest shapes, furthest out.
    pub fn rim(&self) -> Self {
        Self { least_size: 0.95, least_distance: 0.98, ..*self }
    }

    /// The least gap that is plain to see between these shapes.
    pub fn clear_gap(&self) -> f64 {
        CLEAR_SHARE * self.sizes[0].min(self.sizes[1])
    }
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub rng: Xoshiro256PlusPlus,
    layout: PairLayout,
    precision: Precision,
    /// The ε and the extra inputs that every row gets.
    base: Row,
    motion: Motion,
    equal: EqualSizes,
    /// Whether the numbers being drawn are whole.
    whole: bool,
}

impl Draw {
    pub fn new(layout: PairLayout, precision: Precision, mut base: Row, seed: u64) -> Self {
        (0..base.len()).filter(|&input| Field::at(input).is_some()).for_each(|at| base[at] = 0.0);
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (motion, equal) = Default::default();
        Self { rng, layout, precision, base, motion, equal, whole: false }
    }

    /// For a test that reads velocities.
    pub fn moving(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// For a test of squares, or of circles with one radius.
    pub fn with_equal(self, equal: EqualSizes) -> Self {
        Self { equal, ..self }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.random::<f64>()
    }

    /// A number that is as likely to fall in any decade between two positive ones.
    pub fn any_scale(&mut self, low: f64, high: f64) -> f64 {
        libm::exp2(self.uniform(libm::log2(low), libm::log2(high))).clamp(low.min(high), high)
    }

    pub fn sign(&mut self) -> f64 {
        self.pick(&[-1.0, 1.0])
    }

    /// A whole number, or else one that lies between two floats, so that storing it rounds.
    fn number(&mut self, low: f64, high: f64) -> Wide {
        let value = self.uniform(low, high);
        match self.whole {
            true => Wide::of(value.round()),
            false => Wide::sum(value, value * f64::EPSILON * self.uniform(-4.0, 4.0)),
        }
    }

    fn direction(&mut self) -> Vector {
        let rough = match self.whole {
            true => self.pick(&ROUND_DIRECTIONS).map(|part| part * self.sign()),
            false => libm::sincos(self.uniform(0.0, TAU)).into(),
        };
        unit(rough.map(Wide::of))
    }

    fn draft(&mut self, shape: usize, least: f64, most: f64) -> LocalShape {
        let (kind, zero) = (self.layout.kinds[shape], Wide::zero());
        let mut draft =
            LocalShape { corners: Default::default(), radius: zero, half: [zero; 2], angle: 0.0 };
        let [a, b] = [(); 2].map(|()| self.number(least, most));
        let b = if self.equal.squares[shape] { a } else { b };
        match kind {
            Kind::Point | Kind::Circle => draft.corners.push([zero; 2]),
            Kind::Rect | Kind::TurnedRect => {
                if kind == Kind::TurnedRect {
                    draft.angle = if self.whole {
                        self.pick(&ROUND_ANGLES)
                    } else {
                        self.uniform(-180.0, 180.0)
                    };
                }
                let odd = self.whole && self.rng.random_bool(0.3);
                draft.half = [a, b].map(|half| if odd { half.halved() } else { half });
                draft.corners =
                    Outline::rect([zero; 2], draft.half, Angle::of(draft.angle)).offsets();
            }
            Kind::Segment | Kind::Capsule => {
                let mut end = self.direction().map(|part| part.mul(&a));
                if self.whole {
                    end = end.map(|part| Wide::of(part.high.round()));
                }
                draft.corners.extend([end.map(|part| part.neg()), end]);
            }
            Kind::Polygon => {
                draft.corners.extend(self.polygon(self.layout.vertices[shape], [a, b]))
            }
        }
        if kind.has_radius() {
            draft.radius = if kind == Kind::Capsule { b.halved() } else { b };
        }
        draft
    }

    /// Points in order around an ellipse, or at times the corners of its box.
    fn polygon(&mut self, count: usize, half: Vector) -> Vec<Vector> {
        if self.whole && count <= 4 && self.rng.random_bool(0.3) {
            let (signs, first) =
                ([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]], self.pick(&[0, 1, 2, 3]));
            let corner =
                |k: usize| [0, 1].map(|axis| half[axis].mul(&Wide::of(signs[k % 4][axis])));
            return (first..first + count).map(corner).collect();
        }
        let start = self.uniform(0.0, TAU);
        let vertex = |k| {
            let turn = start + TAU * (k as f64 + self.uniform(-0.3, 0.3)) / count as f64;
            let (sin, cos) = libm::sincos(turn);
            [cos * half[0].high, sin * half[1].high].map(|part| self.number(part, part))
        };
        (0..count).map(vertex).collect()
    }

    /// From the first centre to the second, when the shapes meet at `boundary` with `gap` to spare.
    fn offset(&mut self, drafts: &[LocalShape; 2], boundary: Measure, gap: f64) -> Vector {
        let host = match boundary {
            Measure::Gap => self.pick(&[0, 1]),
            Measure::Reach(inner) => 1 - inner,
        };
        let (own, guest) = (&drafts[host], &drafts[1 - host]);
        // Nothing fits into a sharp corner.
        let must = boundary != Measure::Gap && own.radius.high == 0.0;
        let (from, normal) = if own.corners.len() > 1 && (must || self.rng.random_bool(0.7)) {
            let (start, end, normal) = own.edge(self.rng.random_range(0..own.corners.len()));
            let share =
                if self.whole { self.pick(&[0.0, 0.25, 0.5, 0.5, 1.0]) } else { self.rng.random() };
            (along(start, between(start, end), Wide::of(share)), normal)
        } else {
            let normal = self.direction();
            (own.support(normal), normal)
        };
        let (facing, span) = match boundary {
            Measure::Gap => (normal.map(|part| part.neg()), own.radius.add(&guest.radius)),
            Measure::Reach(_) => (normal, own.radius.sub(&guest.radius)),
        };
        let offset = between(guest.support(facing), along(from, normal, span.add(&Wide::of(gap))));
        if host == 0 { offset } else { offset.map(|part| part.neg()) }
    }

    fn write(
        &self,
        drafts: &[LocalShape; 2],
        first: Vector,
        offset: Vector,
        store: impl Fn(f64) -> f64,
    ) -> Row {
        let mut row = self.base;
        drafts[0].write(&self.layout, 0, first, &mut row, &store);
        drafts[1].write(&self.layout, 1, along(first, offset, Wide::of(1.0)), &mut row, &store);
        row
    }

    /// Stores a pair at a random place in the world, unless that collapses a shape.
    fn settle(
        &mut self,
        world: &WorldScale,
        drafts: &[LocalShape; 2],
        offset: Vector,
    ) -> Option<Row> {
        let first = [0, 1].map(|k| {
            let room = (world.extent - offset[k].high.abs()).max(0.0);
            // With too little room for the offset, the pair stands astride the origin.
            let spill = (offset[k].high.abs() - world.extent).max(0.0).min(world.extent);
            let place = self.sign() * room;
            self.number(place * world.least_distance, place)
                .sub(&Wide::of(spill.copysign(offset[k].high)))
        });
        let row = self.write(drafts, first, offset, |number| self.precision.round(number));
        self.layout.is_sound(&row).then_some(row)
    }

    fn drafts(&mut self, sizes: [f64; 2], least: f64) -> [LocalShape; 2] {
        self.drafts_within(sizes.map(|size| [least * size, size]))
    }

    /// With the least and the most that each shape measures.
    fn drafts_within(&mut self, sizes: [[f64; 2]; 2]) -> [LocalShape; 2] {
        let mut drafts = [0, 1].map(|shape| self.draft(shape, sizes[shape][0], sizes[shape][1]));
        if self.equal.radii {
            drafts[1].radius = drafts[0].radius;
        }
        drafts
    }

    /// Whether these shapes can meet at a boundary at all.
    pub fn can_meet(&self, boundary: Measure) -> bool {
        !matches!(boundary, Measure::Reach(inner) if !self.layout.kinds[1 - inner].has_area())
    }

    /// A pair whose `boundary` measured `gap` before its numbers were stored.
    pub fn tangent(&mut self, world: &WorldScale, boundary: Measure, gap: f64) -> Option<Row> {
        let (mut sizes, Measure::Reach(inner)) = (world.sizes, boundary) else {
            let drafts = self.drafts(world.sizes, world.least_size);
            let offset = self.offset(&drafts, boundary, gap);
            return self.settle(world, &drafts, offset);
        };
        let outer = sizes[0].max(sizes[1]);
        let least = sizes[0].min(sizes[1]).min(INNER_SHARE * outer);
        (sizes[inner], sizes[1 - inner]) = (least, outer);
        let tries = if self.can_meet(boundary) { FITTING_TRIES } else { 0 };
        for _ in 0..tries {
            let drafts = self.drafts(sizes, world.least_size);
            let offset = self.offset(&drafts, boundary, gap);
            // Another part of the inner shape may stick out further.
            let trial = self.write(&drafts, [Wide::zero(); 2], offset, |number| number);
            let reach = Gauge::new(&self.layout, &trial).length(boundary);
            if (reach - gap).abs() <= 64.0 * f64::EPSILON * outer {
                return self.settle(world, &drafts, offset);
            }
        }
        None
    }

    /// A pair in no special position, with its centres up to `spread` times the sum of its sizes
    /// apart along each axis.
    pub fn anywhere(&mut self, world: &WorldScale, spread: f64) -> Option<Row> {
        let drafts = self.drafts(world.sizes, world.least_size);
        let reach = spread * (world.sizes[0] + world.sizes[1]);
        let offset = [(); 2].map(|()| self.number(-reach, reach));
        self.settle(world, &drafts, offset)
    }

    /// A pair in small multiples of half a `unit`, which is a power of two. Many such pairs tie
    /// exactly, share a centre, or lie one inside the other.
    pub fn round(&mut self, unit: f64) -> Option<Row> {
        self.whole = true;
        let sizes = [(); 2].map(|()| self.pick(&[2.0, 3.0, 5.0, ROUND_SIZE]));
        let drafts = self.drafts_within(sizes.map(|size| [0.51, size + 0.49]));
        let reach = sizes[0] + sizes[1];
        let offset = match self.rng.random_range(0..20) {
            0 => [Wide::zero(); 2],
            1..4 => [(); 2].map(|()| self.number(-1.5, 1.5)),
            4..11 => [(); 2].map(|()| self.number(-reach, reach)),
            11..16 => self.offset(&drafts, Measure::Gap, 0.0),
            _ => self.offset(&drafts, Measure::Reach(usize::from(sizes[1] < sizes[0])), 0.0),
        };
        let away = self.pick(&[0.0, 4.0, 4.0]);
        let first = [(); 2].map(|()| self.number(-away, away));
        self.whole = false;
        let mut row = self.write(&drafts, first, offset, |number| (2.0 * number).round() / 2.0);
        scale(&self.layout, &mut row, |length| length * unit);
        self.layout.is_sound(&row).then_some(row)
    }

    /// Moves a shape, and stores it again.
    pub fn shift(&self, row: &mut Row, shape: usize, by: DVec2) {
        let to = self.layout.position(row, shape) + by;
        self.layout.place(row, shape, to, self.precision);
    }
}

/// Changes every length of both shapes.
pub(super) fn scale(layout: &PairLayout, row: &mut Row, change: impl Fn(f64) -> f64) {
    for input in layout.lengths() {
        row[input] = change(row[input]) + 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Origin;
    use crate::lab::pair::EMPTY_ROW;

    #[test]
    fn every_pairing_is_drawn_at_the_gap_that_is_asked_for() {
        for kinds in Kind::ALL.into_iter().flat_map(|a| Kind::ALL.map(|b| [a, b])) {
            let layout = PairLayout::new(kinds, Origin::Corner);
            let mut draw = Draw::new(layout, Precision::F64, EMPTY_ROW, 1);
            for (boundary, gap) in Measure::ALL.into_iter().flat_map(|at| [(at, 0.0), (at, 0.01)]) {
                let world = WorldScale::new(100.0, [3.0, 3.0]);
                let rows: Vec<_> =
                    (0..40).filter_map(|_| draw.tangent(&world, boundary, gap)).collect();
                assert_eq!(rows.len() > 30, draw.can_meet(boundary), "{kinds:?} {boundary:?}");
                for row in rows {
                    let length = Gauge::new(&layout, &row).length(boundary);
                    assert!((length - gap).abs() < 1e-13, "{kinds:?} {boundary:?}: {length}");
                }
            }
        }
    }
}
