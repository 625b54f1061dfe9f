//! The last guard against passing through a segment.
//!
//! A body that overlaps a thick shape is pushed back the way it came. Once its centroid is past the
//! middle of a segment or a capsule, it would be pushed out of the far side instead. So whatever
//! moves a body without finding its impacts first asks here whether the move crosses one.

use glam::DVec2;

use crate::geometry::{Aabb, Figure};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::model::State;
use crate::sim::tolerances::JOINT;

/// The cores of the fixed segments and capsules.
#[derive(Debug)]
pub(super) struct Segments {
    /// The ends of each.
    cores: Vec<[DVec2; 2]>,
    grid: HierarchicalGrid,
}

impl Segments {
    /// Leaves out a body that is being carried, if there is one.
    pub fn of(state: &State, carried: Option<usize>) -> Self {
        let fixed = state.solids().into_iter().map(|index| index as usize);
        let fixed = fixed.filter(|&index| !state.moves(index) && Some(index) != carried);
        let cores: Vec<_> = fixed.filter_map(|index| ends_of(&state.figure(index))).collect();
        let bounds =
            |&[a, b]: &[DVec2; 2]| Aabb::spanning(a, b).grown(DVec2::splat(a.distance(b) * JOINT));
        Self { grid: HierarchicalGrid::new(&cores.iter().map(bounds).collect::<Vec<_>>()), cores }
    }

    /// How far along a straight move, from 0 to 1, it first crosses a core or ends on one.
    #[inline]
    pub fn first_crossing(&self, from: DVec2, to: DVec2) -> Option<f64> {
        if self.cores.is_empty() {
            return None;
        }
        let path = Aabb::spanning(from, to);
        let near = self.grid.meeting(&path).map(|k| self.cores[k]);
        near.filter_map(|ends| crossing_share(ends, from, to)).reduce(f64::min)
    }
}

/// The ends of a figure's core, if that is a segment.
pub(super) fn ends_of(figure: &Figure) -> Option<[DVec2; 2]> {
    figure.vertices().as_slice().try_into().ok()
}

/// How far along a move it crosses a segment. A move that starts on the segment does not cross it.
pub(super) fn crossing_share([a, b]: [DVec2; 2], from: DVec2, to: DVec2) -> Option<f64> {
    let (before, after) = ((b - a).perp_dot(from - a), (b - a).perp_dot(to - a));
    if before == 0.0 || after * before.signum() > 0.0 {
        return None;
    }
    let share = before / (before - after);
    let along = (from.lerp(to, share) - a).dot(b - a) / a.distance_squared(b);
    (-JOINT..=1.0 + JOINT).contains(&along).then_some(share)
}
