//! A corner of one shape, and the side or the corner of another that it may press on.

use arrayvec::ArrayVec;
use glam::DVec2;

use crate::geometry::{CompactFigure, MAX_VERTICES, unit};

/// Two bodies face each other with two features at most. The arena faces each corner of a body.
pub(crate) type Manifold = ArrayVec<Feature, MAX_VERTICES>;

/// It is fixed in the two shapes, so its gap is a smooth function of where they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature {
    /// A point of each core, in that figure's own frame.
    pub(super) anchors: [DVec2; 2],
    /// How far each outline lies beyond its anchor.
    pub(super) radii: [f64; 2],
    pub(super) axis: Axis,
}

/// Where a feature's normal comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Axis {
    /// A side of the first figure or of the second. The normal is in that figure's own frame.
    Side { owner: u8, normal: DVec2 },
    /// The line from one anchor to the other.
    Corners,
    /// The line from the second anchor, which is the arena's centre, out through the first.
    Arena,
}

/// A feature as it is at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldPoint {
    pub gap: f64,
    /// From the first figure to the second.
    pub normal: DVec2,
    /// From each figure's position to its outline at the contact.
    pub arms: [DVec2; 2],
}

impl Feature {
    /// Whether a round outline meets a corner, or another round outline.
    pub fn is_between_corners(&self) -> bool {
        matches!(self.axis, Axis::Corners)
    }

    /// For a boundary, the second figure is a point at the origin.
    #[inline(always)]
    pub fn measure(&self, figures: [&CompactFigure; 2]) -> ManifoldPoint {
        let mut ends = [0, 1].map(|side| figures[side].axis().rotate(self.anchors[side]));
        let offset = (figures[1].position - figures[0].position) + (ends[1] - ends[0]);
        let (normal, distance) = match self.axis {
            Axis::Side { owner, normal } => {
                let normal = figures[usize::from(owner)].axis().rotate(normal);
                // The side is touched opposite the other figure's corner.
                let along = normal.perp() * normal.perp_dot(offset);
                if owner == 0 {
                    ends[0] += along;
                } else {
                    ends[1] -= along;
                }
                (normal, normal.dot(offset))
            }
            Axis::Corners => direction_and_length(offset),
            Axis::Arena => {
                let (normal, length) = direction_and_length(-offset);
                (normal, -length)
            }
        };
        let [first, second] = self.radii;
        let arms = [ends[0] + normal * first, ends[1] - normal * second];
        ManifoldPoint { gap: distance - (first + second), normal, arms }
    }
}

#[inline(always)]
fn direction_and_length(vector: DVec2) -> (DVec2, f64) {
    let length = vector.length();
    (if length.is_normal() { vector / length } else { unit(vector) }, length)
}
