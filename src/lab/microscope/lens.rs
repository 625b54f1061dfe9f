//! A frame whose origin is a point of the second shape: where it makes contact, or its middle.
//!
//! A place in this frame is a small offset, so it keeps its digits at any zoom. It is also a
//! position of the second shape: the one that brings that point there.

use std::ops::Range;

use glam::DVec2;

use super::silhouette::silhouette;
use crate::geometry::number::{Number, Wide};
use crate::geometry::{Figure, Outline, furthest_reach, nearest, reach};
use crate::lab::{Case, Precision, Reading};

/// More positions than any screen has room for along one axis.
const MOST_POSITIONS: usize = 8192;
/// A shape whose position is within this share of its size from the origin counts as being there.
const AT_ORIGIN: f64 = 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct Lens {
    /// The second shape's position when the frame was made.
    pub anchor: DVec2,
    /// From that position to the frame's origin.
    offset: [Wide; 2],
    /// The distance between neighbouring positions at the anchor, along the axis that matters.
    pub finest: f64,
}

impl Case {
    /// The stored numbers that say where a shape is: its x and y, or its first vertex.
    pub fn position(&self, shape: usize) -> DVec2 {
        let row = self.row();
        DVec2::from(self.pair().layout().handle(shape).map(|input| row[input]))
    }

    pub(super) fn wide_outline(&self, shape: usize) -> Outline<Wide> {
        self.pair().layout().outline(&self.row(), shape)
    }

    /// Whether the test takes integers, so that only whole positions exist for it.
    pub fn is_whole(&self) -> bool {
        self.judge().is_ok_and(|judge| judge.code.takes_integers())
    }
}

impl Lens {
    pub fn at_contact(case: &Case) -> Self {
        let (precision, anchor) = (case.precision(), case.position(1));
        let [first, second] = case.pair().figures(precision).map(|figure| figure.moved(-anchor));
        let approach = case.closest_approach().map(|(shift, _)| shift);
        let rough = match approach.is_none() && case.truth(Reading::Stored(precision)).is_inner() {
            false => nearest(&first.moved(approach.unwrap_or_default()), &second).on_second,
            true if reach(&first, &second) < reach(&second, &first) => {
                furthest_reach(&first, &second).on_first
            }
            true => furthest_reach(&second, &first).on_first,
        };
        // Floats find the outline to within rounding, and wide numbers measure what is left.
        let near = nearest(&second, &Figure::point(rough));
        let (on, normal) = if near.on_first.is_finite() && near.normal.is_finite() {
            (near.on_first, near.normal)
        } else {
            (DVec2::ZERO, DVec2::X)
        };
        let point = Outline::circle([0, 1].map(|k| Wide::sum(anchor[k], on[k])), Wide::zero());
        let off = case.wide_outline(1).gap(&point).to_f64();
        // Floats near the origin are far finer than a formula can tell apart, so there the spacing
        // at the pair's size is used.
        let (far, size) = (anchor.abs().max_element(), case.pair().size());
        // At a flat side, the floats that matter are those across it.
        let across = (0..2).find(|&k| normal[1 - k] == 0.0).map(|k| anchor[k].abs().max(far / 4.0));
        let far = across.unwrap_or(far);
        let finest = precision.spacing(if far > size * AT_ORIGIN { far } else { size });
        Self {
            anchor,
            offset: [0, 1].map(|k| Wide::sum(on[k], -off * normal[k])),
            finest: finest.max(if case.is_whole() { 1.0 } else { 1e-300 }),
        }
    }

    /// Where a point of the plane is in this frame, to the precision of the pair's size.
    pub fn locate(&self, point: DVec2) -> DVec2 {
        point - self.anchor - DVec2::from(self.offset.map(|part| part.high))
    }

    /// A convex polygon that matches a shape within `view` of the frame's origin. A point or a
    /// segment is given the radius `hair`, so that it can be seen. The polygon takes in all that the
    /// shape passes over on `path`.
    pub fn silhouette(
        &self,
        case: &Case,
        shape: usize,
        path: DVec2,
        view: f64,
        hair: f64,
    ) -> Vec<DVec2> {
        let outline = case.wide_outline(shape);
        let from =
            [0, 1].map(|k| outline.position[k].sub(&Wide::of(self.anchor[k])).sub(&self.offset[k]));
        let mut corners = outline.offsets();
        corners.iter_mut().for_each(|corner| *corner = [0, 1].map(|k| from[k].add(&corner[k])));
        let least = if corners.len() < 3 { hair } else { 0.0 };
        silhouette(&corners, outline.radius.high.max(least), path, view)
    }

    /// Floats along axis `k` that cover a range of this frame, at least about `pitch` apart.
    pub fn positions(
        &self,
        k: usize,
        range: Range<f64>,
        pitch: f64,
        precision: Precision,
    ) -> Vec<f64> {
        // An axis with far finer floats than the other is sampled, so that its cells stay square.
        let own = precision.spacing(self.anchor[k]);
        let least = if own * 8.0 >= self.finest { own / 2.0 } else { self.finest };
        let pitch = libm::exp2(pitch.max(least).log2().ceil());
        let start = ((self.anchor[k] + range.start) / pitch).floor() * pitch - pitch;
        let next = |&at: &f64| {
            (at - self.anchor[k] <= range.end)
                .then(|| precision.round(at + pitch).max(precision.step(at, 1)))
        };
        let positions = std::iter::successors(
            Some(precision.step(precision.round(start), -i32::from(pitch <= own))),
            next,
        );
        positions.take(MOST_POSITIONS).filter(|position| position.is_finite()).collect()
    }
}
