//! A frame whose origin is the second shape's point of contact.
//!
//! A place in this frame is a small offset, so it keeps its digits at any zoom. It is also a
//! position of the second shape: the one that brings its point of contact there.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec2;

use crate::geometry::number::{Number, Wide};
use crate::geometry::{Figure, Outline, furthest_reach, nearest, reach};
use crate::lab::{Case, Precision, Reading};

const ARC_POINTS: i32 = 160;
/// More positions than any screen has room for along one axis.
const MOST_POSITIONS: usize = 8192;
/// A shape whose centre is within this share of its size from the origin counts as being there.
const AT_ORIGIN: f64 = 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct Lens {
    /// Where the second shape's centre was when the frame was made.
    pub anchor: DVec2,
    /// From that centre to the point of contact.
    handle: [Wide; 2],
    /// The float spacing at the anchor, along its coarser axis.
    pub finest: f64,
}

/// The signed distance from an outline to a point.
fn distance(outline: &Outline<Wide>, point: [Wide; 2]) -> f64 {
    outline.gap(&Outline::circle(point, Wide::zero())).to_f64()
}

impl Lens {
    pub fn at_contact(case: &Case) -> Self {
        let precision = case.precision();
        let [first, second] = case.pair().figures(precision);
        let anchor = second.position();
        let (first, second) = (first.moved(-anchor), second.at(DVec2::ZERO));
        let rough = match case.truth(Reading::Stored(precision)).is_inner() {
            false => nearest(&first, &second).on_second,
            true if reach(&first, &second) < reach(&second, &first) => {
                furthest_reach(&first, &second).on_first
            }
            true => furthest_reach(&second, &first).on_first,
        };
        // Floats find the outline to within rounding, and wide numbers measure what is left.
        let near = nearest(&second, &Figure::point(rough));
        let (on, normal) = if near.on_first.is_finite() {
            (near.on_first, near.normal)
        } else {
            (DVec2::ZERO, DVec2::X)
        };
        let off = distance(&Outline::of(&second), on.to_array().map(Wide::of));
        // Floats near the origin are far finer than a formula can tell apart, so there the spacing
        // at the pair's size is used.
        let (far, size) = (anchor.abs().max_element(), case.pair().size());
        let finest = precision.spacing(if far > size * AT_ORIGIN { far } else { size });
        Self {
            anchor,
            handle: [0, 1].map(|k| Wide::sum(on[k], -off * normal[k])),
            finest: finest.max(1e-300),
        }
    }

    /// Where a point of the plane is in this frame, to the precision of the pair's size.
    pub fn locate(&self, point: DVec2) -> DVec2 {
        point - self.anchor - DVec2::from(self.handle.map(|part| part.high))
    }

    /// A convex polygon that matches the figure within `radius` of the frame's origin.
    pub fn silhouette(&self, figure: &Figure, radius: f64) -> Vec<DVec2> {
        let origin =
            [0, 1].map(|k| Wide::sum(self.anchor[k], -figure.position()[k]).add(&self.handle[k]));
        let outline = Outline::<Wide>::of(&figure.at(DVec2::ZERO));
        let square = |low: DVec2, high: DVec2| {
            [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
        };
        if let Some(size) = figure.shape().size() {
            let local = outline.to_local(origin);
            let side = |sign: f64| {
                DVec2::from([0, 1].map(|k| Wide::of(size[k] * 0.5 * sign).sub(&local[k]).high))
            };
            let (low, high) =
                (side(-1.0).max(DVec2::splat(-radius)), side(1.0).min(DVec2::splat(radius)));
            let corners = square(low, high).map(|corner| figure.to_world(corner));
            return if low.cmple(high).all() { corners.into() } else { Vec::new() };
        }
        let (outside, r) = (distance(&outline, origin), figure.radius());
        if outside.abs() > radius {
            let all = square(DVec2::splat(-radius), DVec2::splat(radius));
            return if outside < 0.0 { all.into() } else { Vec::new() };
        }
        let outward = DVec2::from(origin.map(|part| part.high));
        let outward = (outward / outward.abs().max_element()).try_normalize().unwrap_or(DVec2::X);
        // With the sagitta as 2r·sin²(t/2), no two large numbers are subtracted.
        let on_arc = |t: f64| {
            outward * (-outside - 2.0 * r * libm::sin(t / 2.0).powi(2))
                + outward.perp() * r * libm::sin(t)
        };
        let whole = r <= 4.0 * radius;
        let sweep = if whole { PI } else { 2.0 * radius / r };
        let steps = if whole { 2 * ARC_POINTS } else { ARC_POINTS / 4 };
        let mut points: Vec<_> =
            (-steps..steps).map(|k| on_arc(sweep * f64::from(k) / f64::from(steps))).collect();
        if !whole {
            points.extend(
                [points[points.len() - 1], points[0]].map(|end| end - outward * 3.0 * radius),
            );
        }
        points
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Change, EXAMPLES, Side};

    /// The least distance from the frame's origin to a polygon's sides.
    fn clearance(polygon: &[DVec2]) -> f64 {
        let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let distances = sides.map(|(&a, &b)| {
            (a + (b - a) * (-a.dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).length()
        });
        distances.fold(f64::INFINITY, f64::min)
    }

    #[test]
    fn outlines_are_the_true_gap_apart_at_the_scale_of_one_f64() {
        for (example, side) in
            [(0, Side::Outside), (0, Side::Inside), (1, Side::Outside), (6, Side::Outside)]
        {
            let mut case = EXAMPLES[example].case();
            case.apply(Change::Precision(Precision::F64)).unwrap();
            case.apply(Change::Tangent(side)).unwrap();
            let (lens, truth) =
                (Lens::at_contact(&case), case.truth(Reading::Stored(Precision::F64)));
            let [first, second] = case
                .pair()
                .figures(Precision::F64)
                .map(|f| clearance(&lens.silhouette(&f, 20.0 * lens.finest)));
            assert!(second < 1e-3 * lens.finest, "{example}: {second}");
            assert!(
                (first - truth.clearance().abs()).abs() < 1e-3 * lens.finest,
                "{example}: {first}"
            );
        }
    }
}
