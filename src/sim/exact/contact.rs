//! The direction in which two touching bodies push each other.

use glam::DVec2;

use crate::geometry::{Figure, meeting_point, nearest, separating_axes, support};
use crate::sim::model::Party;
use crate::sim::tolerances::SAME_NORMAL;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub first: usize,
    pub second: Party,
    pub gap: f64,
    pub point: DVec2,
    pub normal: DVec2,
    /// Where two rectangles meet corner to corner, the two outermost axes that part them. Such a
    /// pair can slip past along either, so it is approaching only if it does so on both.
    pub corner: Option<[DVec2; 2]>,
}

impl Contact {
    pub fn between((first, a): (usize, &Figure), (second, b): (usize, &Figure), slop: f64) -> Self {
        let second = Party::Body(second);
        if a.is_round() || b.is_round() {
            let near = nearest(a, b);
            return Self {
                first,
                second,
                gap: near.gap,
                point: near.on_first,
                normal: near.normal,
                corner: None,
            };
        }
        let axes = separating_axes(a, b);
        let widest =
            axes.iter().fold(
                &axes[0],
                |best, axis| if axis.separation > best.separation { axis } else { best },
            );
        let tied =
            axes.iter().filter(|axis| axis.separation > widest.separation.min(0.0) - slop / 2.0);
        let [right, left] = tied.fold([widest.normal; 2], |[right, left], axis| {
            let normal = axis.normal;
            [
                if right.perp_dot(normal) < 0.0 { normal } else { right },
                if left.perp_dot(normal) > 0.0 { normal } else { left },
            ]
        });
        let corner = (right.perp_dot(left) > SAME_NORMAL).then_some([right, left]);
        let normal = if corner.is_some() { (right + left).normalize() } else { widest.normal };
        // At a gap as small as the slop, the widest separation is the gap.
        Self {
            first,
            second,
            gap: widest.separation,
            point: meeting_point(a, b, widest.normal),
            normal,
            corner,
        }
    }

    pub fn with_wall(first: usize, figure: &Figure, outward: DVec2, gap: f64) -> Self {
        let point = figure.centre + support(figure, outward);
        Self { first, second: Party::Wall, gap, point, normal: outward, corner: None }
    }

    /// The rate at which the contact opens, given the second's velocity relative to the first.
    pub fn opening_speed(&self, relative: DVec2) -> f64 {
        self.corner.map_or(self.normal.dot(relative), |[right, left]| {
            right.dot(relative).max(left.dot(relative))
        })
    }
}
