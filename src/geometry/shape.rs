//! A shape, apart from where it stands: a convex core, and a radius around it.

use glam::DVec2;

use super::GeometryError;
use super::hull::{Hull, Polygon};

/// A convex shape. Its numbers are finite, and its sizes are never negative.
///
/// [`Shape::kind`] opens it up for matching.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Shape {
    /// The shape is every point within this distance of the core.
    radius: f64,
    core: Core,
}

/// What is left of a shape without its radius. The queries match on this, so that points and
/// boxes can take their fast paths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Core {
    /// The shape's own origin.
    Point,
    /// A box of this width and height, centred on the origin.
    Box(DVec2),
    /// A segment or a convex polygon, anywhere in the shape's frame.
    Hull(Hull),
}

/// A [`Shape`] as it was made, for matching.
///
/// ```
/// use tangency::geometry::{Shape, ShapeKind};
///
/// match Shape::rect(2.0, 1.0)?.kind() {
///     ShapeKind::Rect { size } => assert_eq!(size.x, 2.0),
///     other => panic!("{other:?}"),
/// }
/// # Ok::<(), tangency::geometry::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind {
    /// A circle about the shape's origin.
    Circle {
        /// Zero for a point.
        radius: f64,
    },
    /// A rectangle about the shape's origin.
    Rect {
        /// The width and the height.
        size: DVec2,
    },
    /// A line segment, which has no thickness.
    Segment {
        /// From the shape's origin, before turning.
        ends: [DVec2; 2],
    },
    /// Every point within a radius of a segment.
    Capsule {
        /// The segment's ends, from the shape's origin, before turning.
        ends: [DVec2; 2],
        /// Above zero.
        radius: f64,
    },
    /// A convex polygon.
    Polygon(Polygon),
}

#[inline]
fn checked(size: f64) -> Result<f64, GeometryError> {
    if size.is_finite() && size >= 0.0 { Ok(size) } else { Err(GeometryError::Size(size)) }
}

impl Shape {
    pub(crate) const POINT: Self = Self::new(Core::Point, 0.0);

    /// For numbers that have been checked.
    #[inline]
    pub(super) const fn new(core: Core, radius: f64) -> Self {
        Self { core, radius }
    }

    /// A circle. A radius of zero makes a point.
    #[inline]
    pub fn circle(radius: f64) -> Result<Self, GeometryError> {
        Ok(Self::new(Core::Point, checked(radius)?))
    }

    /// A rectangle. A side of zero makes a segment.
    pub fn rect(width: f64, height: f64) -> Result<Self, GeometryError> {
        Ok(Self::new(Core::Box(DVec2::new(checked(width)?, checked(height)?)), 0.0))
    }

    /// The line segment from `a` to `b`. Equal ends make a point.
    pub fn segment(a: DVec2, b: DVec2) -> Result<Self, GeometryError> {
        Self::capsule(a, b, 0.0)
    }

    /// Every point within `radius` of the segment from `a` to `b`. A radius of zero makes a
    /// segment.
    pub fn capsule(a: DVec2, b: DVec2, radius: f64) -> Result<Self, GeometryError> {
        Ok(Self::new(Core::Hull(Hull::segment([a, b])?), checked(radius)?))
    }

    /// A convex polygon of 3 to [`MAX_VERTICES`](super::MAX_VERTICES) vertices, listed either way round. A vertex may
    /// lie on a straight side. Convexity is decided exactly.
    ///
    /// ```
    /// use tangency::DVec2;
    /// use tangency::geometry::Shape;
    ///
    /// let dart = [[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]].map(DVec2::from);
    /// assert!(Shape::polygon(&dart[..3]).is_ok());
    /// assert_eq!(
    ///     Shape::polygon(&dart).unwrap_err().to_string(),
    ///     "the outline turns the wrong way at vertex 3; a polygon must be convex",
    /// );
    /// ```
    pub fn polygon(vertices: &[DVec2]) -> Result<Self, GeometryError> {
        Ok(Self::new(Core::Hull(Hull::polygon(vertices)?), 0.0))
    }

    /// What kind of shape this is, with the numbers that it was made from.
    #[inline]
    pub fn kind(&self) -> ShapeKind {
        let radius = self.radius;
        match self.core {
            Core::Point => ShapeKind::Circle { radius },
            Core::Box(size) => ShapeKind::Rect { size },
            Core::Hull(hull) => match *hull.vertices() {
                [a, b] if radius == 0.0 => ShapeKind::Segment { ends: [a, b] },
                [a, b] => ShapeKind::Capsule { ends: [a, b], radius },
                _ => ShapeKind::Polygon(Polygon(hull)),
            },
        }
    }

    /// The radius, if this is a circle.
    #[inline]
    pub fn radius(self) -> Option<f64> {
        matches!(self.core, Core::Point).then_some(self.radius)
    }

    /// The width and height, if this is a rectangle.
    #[inline]
    pub fn size(self) -> Option<DVec2> {
        if let Core::Box(size) = self.core { Some(size) } else { None }
    }

    /// The vertices of a segment, a capsule or a polygon, exactly as they were given.
    pub fn vertices(&self) -> Option<&[DVec2]> {
        if let Core::Hull(hull) = &self.core { Some(hull.vertices()) } else { None }
    }

    /// The kind's name in a scene file.
    pub(crate) fn name(&self) -> &'static str {
        match self.kind() {
            ShapeKind::Circle { .. } => "circle",
            ShapeKind::Rect { .. } => "rect",
            ShapeKind::Segment { .. } => "segment",
            ShapeKind::Capsule { .. } => "capsule",
            ShapeKind::Polygon(_) => "polygon",
        }
    }

    #[inline]
    pub(crate) fn core(&self) -> &Core {
        &self.core
    }

    /// The radius around the core.
    #[inline]
    pub(crate) fn rounding(&self) -> f64 {
        self.radius
    }

    /// The same shape, resized about its origin by a `factor` that keeps it finite.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        debug_assert!(factor >= 0.0);
        let core = match self.core {
            Core::Point => Core::Point,
            Core::Box(size) => Core::Box(size * factor),
            Core::Hull(hull) => Core::Hull(hull.scaled(factor)),
        };
        Self::new(core, self.radius * factor)
    }

    /// The same shape, with its origin moved to its centroid.
    pub(super) fn centred(self) -> Self {
        match self.core {
            Core::Point | Core::Box(_) => self,
            Core::Hull(hull) => Self::new(Core::Hull(hull.moved(-self.centroid())), self.radius),
        }
    }

    /// Every point within `margin` of the shape. It is for queries and drawing: no
    /// [`ShapeKind`] has rounded corners, so the kind and the mass of a grown box or polygon leave
    /// the margin out.
    #[inline]
    pub(crate) fn grown(self, margin: f64) -> Self {
        debug_assert!(margin >= 0.0);
        Self::new(self.core, self.radius + margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_sizes_cannot_be_constructed() {
        for size in [-1.0, -f64::MIN_POSITIVE, f64::NAN, f64::INFINITY] {
            assert!(Shape::circle(size).is_err());
            assert!(Shape::rect(1.0, size).is_err());
            assert!(Shape::rect(size, 1.0).is_err());
            assert!(Shape::capsule(DVec2::ZERO, DVec2::X, size).is_err());
        }
        assert!(Shape::rect(0.0, 0.0).is_ok());
    }
}
