//! A shape at a place in the plane, and its measures in plain floats.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::extrema::{greater, lesser};
use super::points::points;
use super::{Aabb, Angle, Core, GeometryError, Points, Shape, axis_of};

/// The share of a coordinate that [`Figure::bounds`] allows for its own rounding.
const BOUNDS_ROUNDING: f64 = 8.0 * f64::EPSILON;
/// How far a corner turned by the float axis can be from the exact one, for each unit of its
/// distance from the position. Most of it is the rounding of up to 360° into radians.
const AXIS_ROUNDING: f64 = 8.0 * f64::EPSILON;
/// A side within this many radians of facing a direction squarely counts as facing it.
const SQUARELY: f64 = 1e-9;

/// A [`Shape`] with a finite position and angle.
///
/// The position is that of the shape's origin, and the shape is turned about it. For a circle or a
/// rectangle it is the centre.
#[derive(Clone, Copy, Debug)]
// This order keeps all that there is of a circle together, so a long list of them is read sooner.
#[repr(C)]
pub struct Figure {
    degrees: f64,
    /// The cosine and sine of the angle; (1, 0) for a circle, which has no use for them.
    axis: DVec2,
    position: DVec2,
    shape: Shape,
}

/// Figures are equal when their shapes, positions and rotations are: 0° equals 360°.
impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        (self.position, self.shape, self.exact_angle())
            == (other.position, other.shape, other.exact_angle())
    }
}

impl Figure {
    /// Places a shape with its origin at `position`, turned anticlockwise by `degrees`.
    #[inline]
    pub fn new(shape: Shape, position: DVec2, degrees: f64) -> Result<Self, GeometryError> {
        match [position.x, position.y, degrees].into_iter().find(|value| !value.is_finite()) {
            Some(value) => Err(GeometryError::Place(value)),
            None => Ok(Self::placed(shape, position, degrees)),
        }
    }

    /// A circle.
    #[inline]
    pub fn circle(centre: DVec2, radius: f64) -> Result<Self, GeometryError> {
        Self::new(Shape::circle(radius)?, centre, 0.0)
    }

    /// A rectangle of the given width and height, turned anticlockwise by `degrees`.
    pub fn rect(centre: DVec2, size: DVec2, degrees: f64) -> Result<Self, GeometryError> {
        Self::new(Shape::rect(size.x, size.y)?, centre, degrees)
    }

    /// The shape.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Where the shape's origin is.
    #[inline]
    pub fn position(&self) -> DVec2 {
        self.position
    }

    /// The angle as it was given, in degrees anticlockwise.
    #[inline]
    pub fn angle(&self) -> f64 {
        self.degrees
    }

    /// [`Figure::new`] for numbers that are known to be finite.
    #[inline]
    pub(crate) fn placed(shape: Shape, position: DVec2, degrees: f64) -> Self {
        let axis = if matches!(shape.core(), Core::Point) { DVec2::X } else { axis_of(degrees) };
        Self::with_axis(shape, position, degrees, axis)
    }

    /// For an axis that has been worked out from `degrees` already.
    #[inline]
    pub(super) fn with_axis(shape: Shape, position: DVec2, degrees: f64, axis: DVec2) -> Self {
        Self { position, degrees, axis, shape }
    }

    #[inline]
    pub(crate) fn point(position: DVec2) -> Self {
        Self::with_axis(Shape::POINT, position, 0.0, DVec2::X)
    }

    #[inline]
    pub(crate) fn at(self, position: DVec2) -> Self {
        Self { position, ..self }
    }

    #[inline]
    pub(crate) fn moved(self, by: DVec2) -> Self {
        self.at(self.position + by)
    }

    /// Every point within `margin` of the figure. See [`Shape::grown`].
    #[inline]
    pub(crate) fn grown(self, margin: f64) -> Self {
        Self::with_axis(self.shape.grown(margin), self.position, self.degrees, self.axis)
    }

    /// The cosine and sine of the angle, rounded. A circle's is always (1, 0).
    #[inline]
    pub(crate) fn axis(&self) -> DVec2 {
        self.axis
    }

    /// The angle that the relations turn the core by.
    #[inline]
    pub(super) fn exact_angle(&self) -> Angle {
        if self.is_turned() { Angle::of(self.degrees) } else { Angle::ZERO }
    }

    #[inline]
    fn is_turned(&self) -> bool {
        self.degrees != 0.0 && !matches!(self.core(), Core::Point)
    }

    #[inline]
    pub(crate) fn core(&self) -> &Core {
        self.shape.core()
    }

    /// The radius around the core.
    #[inline]
    pub(crate) fn radius(&self) -> f64 {
        self.shape.rounding()
    }

    /// Where the centre of mass is.
    #[inline]
    pub(crate) fn centroid(&self) -> DVec2 {
        self.position + self.to_world(self.shape.centroid())
    }

    /// A direction in the world, as seen in this figure's own frame.
    #[inline]
    #[expect(clippy::wrong_self_convention, reason = "a figure is too large to copy")]
    pub(crate) fn to_local(&self, direction: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(direction), self.axis.perp_dot(direction))
    }

    /// A direction in this figure's own frame, as seen in the world.
    #[inline]
    #[expect(clippy::wrong_self_convention, reason = "a figure is too large to copy")]
    pub(crate) fn to_world(&self, direction: DVec2) -> DVec2 {
        self.axis.rotate(direction)
    }

    /// The offsets of the core's corners from the position, anticlockwise.
    #[inline(always)]
    pub(crate) fn offsets(&self) -> Points {
        match self.core() {
            Core::Point => points(1, |_| DVec2::ZERO),
            Core::Box(size) => {
                let (u, v) = (self.axis * (size.x * 0.5), self.axis.perp() * (size.y * 0.5));
                points(4, |k| [u + v, v - u, -u - v, u - v][k])
            }
            Core::Hull(hull) => points(hull.corner_count(), |k| self.to_world(hull.corner(k))),
        }
    }

    /// The core's corners in the world, anticlockwise.
    pub(crate) fn vertices(&self) -> Points {
        self.offsets().iter().map(|&offset| self.position + offset).collect()
    }

    /// The outward unit normal of the edge from each corner to the next. A segment has two edges,
    /// back to back, and a point has none.
    #[inline(always)]
    pub(crate) fn normals(&self) -> Points {
        match self.core() {
            Core::Point => Points::new(),
            Core::Box(_) => {
                points(4, |k| [self.axis.perp(), -self.axis, -self.axis.perp(), self.axis][k])
            }
            Core::Hull(hull) => points(hull.side_count(), |k| self.to_world(hull.normal(k))),
        }
    }

    /// How far the figure extends from its position along a unit direction: its support function.
    #[inline]
    pub(crate) fn extent_along(&self, direction: DVec2) -> f64 {
        let of_core = match self.core() {
            Core::Point => 0.0,
            Core::Box(size) => self.to_local(direction).abs().dot(*size * 0.5),
            Core::Hull(hull) => {
                let local = self.to_local(direction);
                hull.vertices().iter().map(|at| at.dot(local)).fold(f64::NEG_INFINITY, greater)
            }
        };
        of_core + self.radius()
    }

    /// The offset from the position to the furthest point toward a unit direction, or to the
    /// middle of a side that faces that way.
    pub(crate) fn support(&self, direction: DVec2) -> DVec2 {
        let (low, high) = self.facing_span(direction, direction.perp());
        direction * self.extent_along(direction) + direction.perp() * low.midpoint(high)
    }

    /// Where along `tangent`, from the position, the furthest part toward `direction` lies. It is
    /// an interval when that part is a side.
    pub(super) fn facing_span(&self, direction: DVec2, tangent: DVec2) -> (f64, f64) {
        let (facing, tangent) = (self.to_local(direction), self.to_local(tangent));
        match self.core() {
            Core::Point => (0.0, 0.0),
            Core::Box(size) => (0..2).fold((0.0, 0.0), |(low, high), k| {
                let along = tangent[k] * (size[k] * 0.5);
                if facing[k].abs() < SQUARELY {
                    (low - along.abs(), high + along.abs())
                } else {
                    (low + along * facing[k].signum(), high + along * facing[k].signum())
                }
            }),
            Core::Hull(hull) => {
                let vertices = || hull.vertices().iter().copied();
                let further =
                    |a: DVec2, b: DVec2| select_unpredictable((b - a).dot(facing) > 0.0, b, a);
                let tip = vertices().reduce(further).unwrap_or_default();
                let start = tip.dot(tangent);
                vertices().fold((start, start), |(low, high), at| {
                    let is_level =
                        (tip - at).dot(facing) <= SQUARELY * (tip - at).dot(tangent).abs();
                    let place = select_unpredictable(is_level, at.dot(tangent), start);
                    (lesser(place, low), greater(place, high))
                })
            }
        }
    }

    /// The bounding box, as offsets from the position.
    #[inline(always)]
    pub(crate) fn extents(&self) -> Aabb {
        let of_core = match self.core() {
            Core::Point => Aabb { min: DVec2::ZERO, max: DVec2::ZERO },
            Core::Box(size) => {
                let (axis, half) = (self.axis.abs(), *size * 0.5);
                let max = DVec2::new(axis.dot(half), axis.y * half.x + axis.x * half.y);
                Aabb { min: -max, max }
            }
            Core::Hull(hull) => {
                let turned = hull.vertices().iter().map(|&vertex| self.to_world(vertex));
                turned.fold(Aabb::NOWHERE, |all, at| all.union(Aabb { min: at, max: at }))
            }
        };
        of_core.grown(DVec2::splat(self.radius()))
    }

    /// A box that holds every point within `margin` of the figure, whatever the rounding.
    #[inline(always)]
    pub(crate) fn bounds(&self, margin: f64) -> Aabb {
        let own = self.extents().grown(DVec2::splat(margin));
        let mut slack = (own.max.max(-own.min) + self.position.abs()) * BOUNDS_ROUNDING;
        if self.is_turned() {
            // The roundings here take less than half of the slack. The rest covers the float
            // axis, except for a figure that is long beside its distance from the origin.
            slack = slack.max(slack / 2.0 + self.outer_radius() * AXIS_ROUNDING);
        }
        let own = own.grown(slack);
        Aabb { min: self.position + own.min, max: self.position + own.max }
    }

    /// A radius about the position that holds the whole figure, whatever the rounding.
    #[inline]
    pub(crate) fn outer_radius(&self) -> f64 {
        self.shape.outer_radius()
    }

    /// The radius of the largest circle about the centroid that lies inside.
    #[inline]
    pub(crate) fn inner_radius(&self) -> f64 {
        self.shape.inner_radius()
    }
}
