//! The direction in which two shapes that touch push each other.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::edge::Edge;
use crate::geometry::query::minkowski::HalfPlanes;
use crate::geometry::query::nearest::widest;
use crate::geometry::query::tolerances::SAME_NORMAL;
use crate::geometry::query::{Proximity, box_axes, meeting_point, nearest};
use crate::geometry::{Convex, Core, Figure};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub gap: f64,
    pub point: DVec2,
    /// From the first shape to the second.
    pub normal: DVec2,
    /// Where sharp shapes meet corner to corner, the most clockwise and the most anticlockwise of
    /// the normals that part them. Such a pair can slip past along either, so it is approaching
    /// only if it does so on both.
    pub corner: Option<[DVec2; 2]>,
    /// Where the second shape curves round the first, one over the radius of the path that the
    /// first would slide along. Otherwise zero.
    pub curvature: f64,
}

impl From<Proximity> for Contact {
    fn from(Proximity { gap, normal, on_first, .. }: Proximity) -> Self {
        Self { gap, point: on_first, normal, corner: None, curvature: 0.0 }
    }
}

/// The contact of two figures whose gap is about as small as the `slop`. For sharp shapes that are
/// further apart, the gap given may be less than the true one.
pub(crate) fn contact(first: &Figure, second: &Figure, slop: f64) -> Contact {
    if first.radius() + second.radius() > 0.0 {
        return nearest(first, second).into();
    }
    match (first.core(), second.core()) {
        (Core::Point, _) | (_, Core::Point) => nearest(first, second).into(),
        (Core::Box(_), Core::Box(_)) => {
            let axes = box_axes(first, second).map(|axis| (axis.normal, axis.separation));
            of_sharp(first, second, axes.into_iter(), slop)
        }
        (Core::Hull(_), _) | (_, Core::Hull(_)) => {
            let sides = HalfPlanes::new(&Convex::of(first), &Convex::of(second));
            of_sharp(first, second, sides.separations(second.position() - first.position()), slop)
        }
    }
}

/// From the normal and the separation of each axis that could part the pair.
fn of_sharp(
    first: &Figure,
    second: &Figure,
    axes: impl Iterator<Item = (DVec2, f64)> + Clone,
    slop: f64,
) -> Contact {
    let (gap, widest) = widest(axes.clone());
    let tied = axes.filter(|&(_, separation)| separation > gap.min(0.0) - slop / 2.0);
    let [right, left] = tied.fold([widest; 2], |[right, left], (normal, _)| {
        [
            if right.perp_dot(normal) < 0.0 { normal } else { right },
            if left.perp_dot(normal) > 0.0 { normal } else { left },
        ]
    });
    let point = meeting_point(first, second, widest);
    Contact { gap, point, normal: widest, corner: None, curvature: 0.0 }.within([right, left])
}

/// What two corners at one point come to, when they are the corners of one solid.
pub(crate) enum Join {
    /// They make a flat side, or a blunter corner.
    One(Contact),
    /// They make a valley, with these two sides.
    Two([Contact; 2]),
}

impl Contact {
    /// The rate at which the contact opens, given the second's velocity relative to the first.
    pub fn opening_speed(&self, relative: DVec2) -> f64 {
        self.corner.map_or(self.normal.dot(relative), |[right, left]| {
            right.dot(relative).max(left.dot(relative))
        })
    }

    /// The points at which this contact pushes on figures that can turn. Where two sides lie along
    /// each other to `within` a gap, they are the two ends of that stretch. With no second figure,
    /// the contact is with a straight wall.
    pub fn points(
        &self,
        first: &Figure,
        second: Option<&Figure>,
        within: f64,
    ) -> ArrayVec<Self, 2> {
        let (normal, origin) = (self.normal, first.position());
        let own = Edge::of(first, DVec2::ZERO, normal, 1.0, within);
        let other =
            second.map(|second| Edge::of(second, second.position() - origin, normal, -1.0, within));
        let (low, high) = other.map_or((own.low.x, own.high.x), |other| {
            (own.low.x.max(other.low.x), own.high.x.min(other.high.x))
        });
        if self.corner.is_some() || high - low <= within {
            return ArrayVec::from_iter([*self]);
        }
        let rise = |x: f64| other.map_or(0.0, |other| other.height_at(x)) - own.height_at(x);
        let least = rise(low).min(rise(high));
        let end = |x: f64| Self {
            gap: self.gap + (rise(x) - least),
            point: origin + normal.perp() * x + normal * (own.height_at(x) + first.radius()),
            ..*self
        };
        [low, high]
            .map(end)
            .into_iter()
            .filter(|end| end.gap <= self.gap.max(0.0) + within)
            .collect()
    }

    /// Joins two corner contacts that one body has at one point, such as a tip on the joint of two
    /// segments. The tip could slip past either segment alone, but not past both. Returns `None`
    /// unless both are corners and their points are within `near` of each other.
    pub fn join(&self, other: &Self, near: f64) -> Option<Join> {
        let ([my_right, my_left], [right, left]) = (self.corner?, other.corner?);
        if self.point.distance(other.point) > near {
            return None;
        }
        // Only a normal that parts the body from both will part it from the solid.
        let right = if right.perp_dot(my_right) > 0.0 { my_right } else { right };
        let left = if left.perp_dot(my_left) < 0.0 { my_left } else { left };
        let side = |normal: DVec2| Self { normal, corner: None, ..*self };
        Some(if right.perp_dot(left) < -SAME_NORMAL {
            Join::Two([side(right), side(left)])
        } else {
            Join::One(side(right).within([right, left]))
        })
    }

    /// Makes this a corner contact, if these two normals are far enough apart to be two.
    fn within(self, [right, left]: [DVec2; 2]) -> Self {
        if right.perp_dot(left) <= SAME_NORMAL {
            return self;
        }
        Self { normal: (right + left).normalize(), corner: Some([right, left]), ..self }
    }
}
