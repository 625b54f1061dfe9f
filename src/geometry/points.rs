//! The short list that holds a shape's corners, or its normals.

use arrayvec::ArrayVec;
use glam::DVec2;

/// The most vertices that a shape has.
pub const MAX_VERTICES: usize = 8;

/// A point or a direction for each corner of a core.
pub(crate) type Points = ArrayVec<DVec2, MAX_VERTICES>;

/// The first `count` points that `point` gives. It is quicker than to collect an iterator.
#[inline(always)]
pub(super) fn points(count: usize, point: impl Fn(usize) -> DVec2) -> Points {
    let mut points = Points::new();
    for k in 0..count.min(MAX_VERTICES) {
        points.push(point(k));
    }
    points
}
