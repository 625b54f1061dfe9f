//! The features with which two shapes face each other.
//!
//! ```text
//!        ┌───────────┐  incident      The side that parts the cores best is the reference. The
//!        ●───────○───┘                other core's facing side is cut to its width, and each end of
//!   ┌────○───────●                    what is left is a corner (●) that faces a side (○).
//!   └────────────┘  reference
//! ```

use glam::DVec2;

use super::feature::{Axis, Feature, Manifold};
use crate::geometry::extrema::{greater, lesser};
use crate::geometry::query::tolerances::ROUGHLY_PARALLEL;
use crate::geometry::{CompactFigure, Convex, MAX_VERTICES, Points};

/// Slops. A lip that is no higher than this is ridden over, from this far before it.
const DEEPEST_LIP: f64 = 3.0;
const NUDGE: f64 = 12.0;

/// How a pair is moving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading {
    /// Of the second figure's position, relative to the first's.
    pub velocity: DVec2,
    /// Radians a second.
    pub spins: [f64; 2],
}

/// A core's corners and the normals of its sides, measured from the first figure's position.
struct Polygon<'a> {
    figure: &'a CompactFigure,
    /// 0 for the first figure, and 1 for the second.
    number: u8,
    origin: DVec2,
    corners: Points,
    normals: Points,
    radius: f64,
}

/// Fills `found` with the features of a pair, unless the gap is plainly wider than `reach`. The
/// pair's gap is no less than the least of theirs and what this returns.
///
/// Where sharp shapes meet corner to corner, two sides part them equally well to within the `slop`.
/// The one that lies more nearly along the `heading` of their relative motion is taken.
/// So a box that slides onto the next tile meets its top, and not its end.
#[inline]
pub(crate) fn manifold(
    figures: [&CompactFigure; 2],
    heading: Option<Heading>,
    slop: f64,
    reach: f64,
    found: &mut Manifold,
) -> f64 {
    found.clear();
    let offset = figures[1].position - figures[0].position;
    let span = figures[0].outer_radius() + figures[1].outer_radius() + reach;
    if offset.length_squared() > span * span {
        return reach.next_up();
    }
    match figures.map(CompactFigure::circle_radius) {
        [Some(first), Some(second)] => {
            found.push(Feature {
                anchors: [DVec2::ZERO; 2],
                radii: [first, second],
                axis: Axis::Corners,
            });
            f64::INFINITY
        }
        _ => {
            let first = Polygon::new(figures[0], 0, DVec2::ZERO);
            of_polygons(&first, &Polygon::new(figures[1], 1, offset), heading, slop, reach, found)
        }
    }
}

fn of_polygons(
    first: &Polygon,
    second: &Polygon,
    heading: Option<Heading>,
    slop: f64,
    reach: f64,
    found: &mut Manifold,
) -> f64 {
    let radius = first.radius + second.radius;
    let separations = [first.separations(second), second.separations(first)];
    let widest = separations.as_flattened().iter().copied().fold(f64::NEG_INFINITY, greater);
    if widest - radius > reach {
        return widest - radius;
    }
    if !widest.is_finite() {
        return widest - radius;
    }
    let nudge =
        heading.filter(|_| radius == 0.0).map_or(DVec2::ZERO, |Heading { velocity, spins }| {
            let place = separations.as_flattened().iter().position(|&it| it == widest).unwrap_or(0);
            let (own, other) = if place < MAX_VERTICES { (first, second) } else { (second, first) };
            let point = other.corner_toward(-own.normals[place % MAX_VERTICES]);
            let turning = (point - second.origin).perp() * spins[1] - point.perp() * spins[0];
            (velocity + turning).normalize_or_zero() * (NUDGE * NUDGE * slop)
        });
    let least = lesser(widest, -DEEPEST_LIP * slop);
    let (of_first, of_second) = (
        first.best_side(&separations[0], least, nudge),
        second.best_side(&separations[1], least, nudge),
    );
    // Sides that lie on each other keep to the first figure's, whatever the rounding.
    let (reference, incident, (side, _)) = if of_second.1 > of_first.1 + slop / 16.0 {
        (second, first, of_second)
    } else {
        (first, second, of_first)
    };
    // Sharp shapes that stand still corner to corner could slip past each other either way.
    let parts_too = |own: &Polygon| {
        let is_across = |normal: &DVec2| {
            normal.perp_dot(reference.normals[side]).abs() > ROUGHLY_PARALLEL / 2.0
        };
        own.normals
            .iter()
            .zip(separations[usize::from(own.number)])
            .any(|(normal, gap)| gap > -slop && is_across(normal))
    };
    let is_still = radius == 0.0 && nudge == DVec2::ZERO && widest < slop;
    if is_still && (parts_too(first) || parts_too(second)) {
        return widest - radius;
    }
    let (normal, ends) = (reference.normals[side], reference.side(side));
    let facing = incident.side_toward(-normal);
    let others = facing.map_or([incident.corners[0]; 2], |side| incident.side(side));
    // Both sides run anticlockwise round their own cores, and so in opposite directions.
    let along = |point: DVec2| normal.perp_dot(point);
    let (low, high) = (along(ends[0]), along(ends[1]));
    let others = if along(others[0]) < along(others[1]) { others } else { [others[1], others[0]] };
    let on_side = |corner: DVec2| reference.against(incident, [ends[0], corner], Some(normal));

    // Cores that are apart may be nearest corner to corner, which only a round outline can feel.
    let is_round = radius > 0.0 && widest > -slop;
    // The nearest points of round outlines are among their features. Those of sharp ones may not be.
    let least_gap = if is_round { f64::INFINITY } else { widest - radius };
    if along(others[1]) < low - slop || along(others[0]) > high + slop {
        let end = usize::from(along(others[0]) > high);
        let corner = others[1 - end];
        found.push(match facing {
            Some(side) if is_round => incident.nearest_to(side, reference, ends[end], slop),
            None if is_round => reference.against(incident, [ends[end], corner], None),
            _ => on_side(corner),
        });
        return least_gap;
    }
    let Some(facing) = facing else {
        found.push(on_side(others[0]));
        return least_gap;
    };
    // Where two corners are opposite each other, it is the first figure's that presses.
    let spare =
        if is_round { slop } else { NUDGE * slop } * if incident.number == 0 { 1.0 } else { -1.0 };
    let insets = [along(others[0]) - low, high - along(others[1])];
    // Sides that barely overlap are a corner that is passing a corner, along the reference side.
    let is_passing = high.min(along(others[1])) - low.max(along(others[0])) < NUDGE * slop;
    for ((end, corner), inset) in ends.into_iter().zip(others).zip(insets) {
        found.push(if inset >= -spare {
            on_side(corner)
        } else if is_round {
            incident.nearest_to(facing, reference, end, slop)
        } else if !is_passing && incident.normals[facing].dot(normal) < -ROUGHLY_PARALLEL {
            incident.against(reference, [corner, end], Some(incident.normals[facing]))
        } else if inset >= -NUDGE * slop {
            on_side(corner)
        } else {
            let share = (along(end) - along(others[0])) / (along(others[1]) - along(others[0]));
            on_side(others[0].lerp(others[1], share.clamp(0.0, 1.0)))
        });
    }
    least_gap
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    fn new(figure: &'a CompactFigure, number: u8, origin: DVec2) -> Self {
        let Convex { mut corners, normals, radius } = figure.convex(figure.angle());
        corners.iter_mut().for_each(|corner| *corner += origin);
        Self { figure, number, origin, corners, normals, radius }
    }

    #[inline(always)]
    fn side(&self, number: usize) -> [DVec2; 2] {
        let next = if number + 1 == self.corners.len() { 0 } else { number + 1 };
        [self.corners[number], self.corners[next]]
    }

    /// How far the other core lies beyond each side.
    #[inline(always)]
    fn separations(&self, other: &Self) -> [f64; MAX_VERTICES] {
        let mut separations = [f64::NEG_INFINITY; MAX_VERTICES];
        for ((normal, corner), separation) in
            self.normals.iter().zip(&self.corners).zip(&mut separations)
        {
            let heights = other.corners.iter().map(|point| normal.dot(*point));
            *separation = heights.fold(f64::INFINITY, lesser) - normal.dot(*corner);
        }
        separations
    }

    /// Of the sides with the `least` separation or more, the one with the most if a `nudge` either way
    /// counts against it. Also gives what it has then.
    #[inline(always)]
    fn best_side(&self, separations: &[f64], least: f64, nudge: DVec2) -> (usize, f64) {
        let mut best = (0, f64::NEG_INFINITY);
        for (side, (normal, &separation)) in self.normals.iter().zip(separations).enumerate() {
            let score = separation - normal.dot(nudge).abs();
            if score > best.1 && separation >= least {
                best = (side, score);
            }
        }
        best
    }

    #[inline(always)]
    fn corner_toward(&self, direction: DVec2) -> DVec2 {
        let further = |a: DVec2, b: DVec2| if (b - a).dot(direction) > 0.0 { b } else { a };
        self.corners.iter().copied().fold(self.corners[0], further)
    }

    /// The side that faces a direction most squarely. A point has none.
    #[inline(always)]
    fn side_toward(&self, direction: DVec2) -> Option<usize> {
        let facing = |side: usize| self.normals[side].dot(direction);
        (0..self.normals.len()).reduce(|a, b| if facing(b) > facing(a) { b } else { a })
    }

    /// The feature of another core's `corner` with the nearest point of one of these sides.
    fn nearest_to(&self, side: usize, other: &Self, corner: DVec2, slop: f64) -> Feature {
        let ([from, to], normal) = (self.side(side), self.normals[side]);
        let along = |end: DVec2| normal.perp_dot(corner - end);
        match (along(from) < -slop, along(to) > slop) {
            (true, _) => self.against(other, [from, corner], None),
            (_, true) => self.against(other, [to, corner], None),
            _ => {
                let normal = normal * normal.dot(corner - from).signum();
                self.against(other, [from, corner], Some(normal))
            }
        }
    }

    /// The feature of a point of this core and one of the other, along the outward `normal` of a
    /// side of this core, or with none along the line between the points.
    #[inline(always)]
    fn against(&self, other: &Self, points: [DVec2; 2], normal: Option<DVec2>) -> Feature {
        let local = |of: &Self, vector: DVec2| {
            DVec2::new(of.figure.axis().dot(vector), of.figure.axis().perp_dot(vector))
        };
        let mut feature = Feature {
            anchors: [local(self, points[0] - self.origin), local(other, points[1] - other.origin)],
            radii: [self.radius, other.radius],
            axis: normal.map_or(Axis::Corners, |normal| Axis::Side {
                owner: self.number,
                normal: local(self, if self.number == 0 { normal } else { -normal }),
            }),
        };
        if self.number == 1 {
            feature.anchors.reverse();
            feature.radii.reverse();
        }
        feature
    }
}
