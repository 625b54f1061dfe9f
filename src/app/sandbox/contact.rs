//! The selected body, and the neighbour that gives it its colour.

use glam::DVec2;

use super::numbers::{short, without_rounding};
use crate::geometry::{
    Boundary, CompactFigure, Epsilon, Figure, Inner, Proximity, Relation, furthest_reach, nearest,
    nearest_to_boundary, proximity, relate, relate_to_boundary,
};
use crate::sim::Settings;

/// The most bodies that are measured against the selected one in a frame.
const MOST_CANDIDATES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Neighbour {
    Body(usize),
    Wall,
}

#[derive(Clone, Copy)]
pub struct Contact {
    pub first: usize,
    pub neighbour: Neighbour,
    pub relation: Relation,
    pub inner: Option<Inner>,
    /// The nearest points, from the first to its neighbour.
    pub near: Proximity,
    /// The size of the numbers that the gap is a difference of.
    pub magnitude: f64,
    /// Where the two outlines come closest, which for a body inside another is where it reaches
    /// furthest. Its `gap` is the length that ε is compared with.
    pub deciding: Proximity,
}

fn magnitude(figure: &Figure) -> f64 {
    figure.position().abs().max_element() + figure.outer_radius()
}

impl Contact {
    pub fn between(
        figures: &[CompactFigure],
        [first, second]: [usize; 2],
        epsilon: Epsilon,
    ) -> Self {
        let (a, b) = (figures[first].expand(), figures[second].expand());
        let (found, near) = (relate(&a, &b, epsilon), proximity(&a, &b));
        let reversed = |near: Proximity| Proximity {
            on_first: near.on_second,
            on_second: near.on_first,
            normal: -near.normal,
            ..near
        };
        let reaches = [furthest_reach(&a, &b), reversed(furthest_reach(&b, &a))];
        let least = |[a, b]: [Proximity; 2]| if a.gap.abs() <= b.gap.abs() { a } else { b };
        let deciding = match (found.inner, found.relation) {
            (Some(Inner::Second), _) => reaches[1],
            (Some(_), _) => reaches[0],
            (None, Relation::Overlapping) => least([near, least(reaches)]),
            (None, _) => near,
        };
        Self {
            first,
            neighbour: Neighbour::Body(second),
            relation: found.relation,
            inner: found.inner,
            near,
            magnitude: magnitude(&a).max(magnitude(&b)),
            deciding,
        }
    }

    /// With the wall that the body has the strongest relation to, or else the nearest.
    pub fn with_walls(
        figures: &[CompactFigure],
        first: usize,
        settings: &Settings,
    ) -> Option<Self> {
        let figure = figures[first].expand();
        let with = |boundary: Boundary| {
            let near = nearest_to_boundary(&figure, &boundary);
            Self {
                first,
                neighbour: Neighbour::Wall,
                relation: relate_to_boundary(&figure, &boundary, settings.epsilon),
                inner: None,
                near,
                magnitude: magnitude(&figure),
                deciding: near,
            }
        };
        let contacts = settings.boundaries().map(with);
        contacts.max_by(|a, b| a.relation.cmp(&b.relation).then(b.near.gap.total_cmp(&a.near.gap)))
    }

    /// The first body, and its neighbour unless that is a wall.
    pub fn bodies(&self) -> [Option<usize>; 2] {
        match self.neighbour {
            Neighbour::Body(second) => [Some(self.first), Some(second)],
            Neighbour::Wall => [Some(self.first), None],
        }
    }

    /// The length that the canvas marks, and its name. For a body inside another it is the reach.
    pub fn shown(&self, is_close_up: bool) -> (&'static str, Proximity) {
        let is_gap = self.inner.is_none() && (!is_close_up || self.deciding == self.near);
        if is_gap { ("gap", self.near) } else { ("reach", self.deciding) }
    }

    /// Whether the outlines meet to within rounding, so that no ε could part them.
    pub fn is_exact(&self) -> bool {
        without_rounding(self.deciding.gap, self.magnitude) == 0.0
    }

    /// A gap or a reach as text. One that is only rounding, and decides nothing, is zero.
    pub fn spelt(&self, length: f64, epsilon: f64, digits: usize) -> String {
        let is_rounding =
            without_rounding(length, self.magnitude) == 0.0 && length.abs() * 1e3 < epsilon;
        short(if is_rounding { 0.0 } else { length }, digits)
    }

    /// The point to look at closely, and the width that matters there.
    pub fn close_up(&self, epsilon: f64) -> (DVec2, f64) {
        let Proximity { gap, on_first, on_second, .. } = self.deciding;
        // With no tolerance there is no band, and the gap itself is the thing to see.
        let band = 2.0 * if epsilon > 0.0 { epsilon } else { gap.abs() };
        let both_fit = gap.abs() <= band;
        let band = band.max(self.magnitude * f64::EPSILON).max(f64::MIN_POSITIVE.sqrt());
        (if both_fit { (on_first + on_second) / 2.0 } else { on_first }, band)
    }
}

/// The body that `first` has the strongest relation to. Among equals it is the nearest. In a heap it
/// is the best of those that might be deepest in it.
pub fn closest_body(figures: &[CompactFigure], first: usize, epsilon: Epsilon) -> Option<usize> {
    let mine = figures[first].expand();
    // No gap is less than that from the larger body to a circle around the smaller.
    let least_gap = |(index, theirs): (usize, &CompactFigure)| {
        let (distance, smaller) = match theirs.outer_radius() > figures[first].outer_radius() {
            true => (theirs.expand().distance_to(mine.position()), &figures[first]),
            false => (mine.distance_to(theirs.position), theirs),
        };
        let rounding = 1e-12 * magnitude(&mine).max(theirs.outer_radius());
        // One that lies inside the other goes before all the rest.
        let nests = distance + smaller.outer_radius() < -epsilon.get();
        (
            if nests { f64::NEG_INFINITY } else { distance - smaller.outer_radius() - rounding },
            index,
        )
    };
    let mut candidates: Vec<(f64, usize)> =
        figures.iter().enumerate().filter(|&(index, _)| index != first).map(least_gap).collect();
    let by_gap = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if candidates.len() > MOST_CANDIDATES {
        candidates.select_nth_unstable_by(MOST_CANDIDATES, by_gap);
        candidates.truncate(MOST_CANDIDATES);
    }
    candidates.sort_unstable_by(by_gap);
    let mut best: Option<(Relation, f64, usize)> = None;
    for (at_least, index) in candidates {
        if best.is_some_and(|(_, gap, _)| at_least > gap.max(epsilon.get())) {
            break;
        }
        let theirs = figures[index].expand();
        let (relation, gap) =
            (relate(&mine, &theirs, epsilon).relation, nearest(&mine, &theirs).gap);
        if best.is_none_or(|best| (relation, -gap, best.2) > (best.0, -best.1, index)) {
            best = Some((relation, gap, index));
        }
        if relation == Relation::Contained {
            break;
        }
    }
    best.map(|(.., index)| index)
}
