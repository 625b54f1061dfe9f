//! Shapes and figures for long lists.
//!
//! [`Shape`] and [`Figure`] are `Copy`, so each has room for eight vertices. These forms keep the
//! vertices behind a shared pointer, and a list of discs does not pay for them.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::DVec2;

use super::measures::MassProperties;
use super::points::points;
use super::{Aabb, Convex, Core, Figure, Points, Shape, axis_of};

/// A [`Shape`] in 24 bytes.
#[derive(Clone, PartialEq)]
pub(crate) struct CompactShape(Stored);

impl fmt::Debug for CompactShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expand().kind().fmt(f)
    }
}

#[derive(Clone, PartialEq)]
enum Stored {
    Circle(f64),
    Rect(DVec2),
    Shared(Arc<Shared>),
}

/// A shape with the measures that the solvers ask for often.
struct Shared {
    shape: Shape,
    mass: MassProperties,
    inner_radius: f64,
    outer_radius: f64,
    /// Before any turn. Each normal has cost a square root and two divisions.
    convex: Convex,
    centred: OnceLock<CompactShape>,
}

impl Shared {
    /// Bodies that are made one after another often have the same shape. They then share it, which
    /// spares measuring it again, and keeps it in the cache.
    fn of(shape: Shape) -> Arc<Self> {
        thread_local!(static LAST: RefCell<Option<Arc<Shared>>> = RefCell::default());
        // A vertex is kept exactly as it was given, even the sign of a zero.
        let signs = |of: &Shape| -> u64 {
            let parts = of.vertices().unwrap_or_default().iter().flat_map(DVec2::to_array);
            parts.chain([of.rounding()]).fold(0, |all, it| all << 1 | it.to_bits() >> 63)
        };
        LAST.with_borrow_mut(|last| {
            last.take_if(|last| last.shape != shape || signs(&last.shape) != signs(&shape));
            Arc::clone(last.get_or_insert_with(|| {
                Arc::new(Self {
                    shape,
                    mass: shape.mass_properties(),
                    inner_radius: shape.inner_radius(),
                    outer_radius: shape.outer_radius(),
                    convex: Convex::of(&Figure::placed(shape, DVec2::ZERO, 0.0)),
                    centred: OnceLock::new(),
                })
            }))
        })
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

/// A [`Figure`] in 64 bytes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CompactFigure {
    pub position: DVec2,
    degrees: f64,
    axis: DVec2,
    shape: CompactShape,
}

const _: () = assert!(size_of::<CompactShape>() <= 24 && size_of::<CompactFigure>() <= 64);

impl From<Shape> for CompactShape {
    #[inline]
    fn from(shape: Shape) -> Self {
        Self(match *shape.core() {
            Core::Point => Stored::Circle(shape.rounding()),
            Core::Box(size) if shape.rounding() == 0.0 => Stored::Rect(size),
            _ => Stored::Shared(Shared::of(shape)),
        })
    }
}

impl CompactShape {
    /// As [`Figure::outer_radius`].
    #[inline]
    pub fn outer_radius(&self) -> f64 {
        match &self.0 {
            Stored::Circle(radius) => *radius,
            Stored::Rect(size) => Shape::new(Core::Box(*size), 0.0).outer_radius(),
            Stored::Shared(shared) => shared.outer_radius,
        }
    }

    #[inline]
    pub fn expand(&self) -> Shape {
        match &self.0 {
            Stored::Circle(radius) => Shape::new(Core::Point, *radius),
            Stored::Rect(size) => Shape::new(Core::Box(*size), 0.0),
            Stored::Shared(shared) => shared.shape,
        }
    }

    /// The radius, if this is a circle.
    #[inline]
    pub fn circle_radius(&self) -> Option<f64> {
        if let Stored::Circle(radius) = self.0 { Some(radius) } else { None }
    }

    /// The same shape with its origin at its centroid, which is how the solvers move it.
    #[inline]
    pub fn centred(&self) -> &Self {
        match &self.0 {
            Stored::Circle(_) | Stored::Rect(_) => self,
            Stored::Shared(shared) => shared.centred.get_or_init(|| shared.shape.centred().into()),
        }
    }

    #[inline]
    fn mass_properties(&self) -> MassProperties {
        match &self.0 {
            Stored::Circle(radius) => MassProperties::of_circle(*radius),
            Stored::Rect(size) => MassProperties::of_rect(*size),
            Stored::Shared(shared) => shared.mass,
        }
    }

    #[inline]
    pub fn inner_radius(&self) -> f64 {
        match &self.0 {
            Stored::Circle(radius) => *radius,
            Stored::Rect(size) => size.min_element() * 0.5,
            Stored::Shared(shared) => shared.inner_radius,
        }
    }

    #[inline]
    pub fn area(&self) -> f64 {
        self.mass_properties().area
    }

    #[inline]
    pub fn centroid(&self) -> DVec2 {
        self.mass_properties().centroid
    }

    #[inline]
    pub fn unit_inertia(&self) -> f64 {
        self.mass_properties().unit_inertia
    }
}

impl From<Figure> for CompactFigure {
    #[inline]
    fn from(figure: Figure) -> Self {
        let (position, degrees, axis) = (figure.position(), figure.angle(), figure.axis());
        Self { position, degrees, axis, shape: figure.shape().into() }
    }
}

impl CompactFigure {
    /// As [`Figure::placed`].
    #[inline(always)]
    pub fn new(shape: &CompactShape, position: DVec2, degrees: f64) -> Self {
        let mut figure = Self { position, degrees, axis: DVec2::X, shape: shape.clone() };
        figure.turn_to(degrees);
        figure
    }

    #[inline]
    pub fn expand(&self) -> Figure {
        Figure::with_axis(self.shape.expand(), self.position, self.degrees, self.axis)
    }

    /// The same shape at another place and angle. It must not be a circle.
    #[inline(always)]
    pub fn placed(&self, position: DVec2, degrees: f64) -> Figure {
        Figure::with_axis(self.shape.expand(), position, degrees, self.axis_at(degrees))
    }

    /// The shape's corners and normals at some angle.
    #[inline(always)]
    pub fn convex(&self, degrees: f64) -> Convex {
        let axis = if self.circle_radius().is_some() { DVec2::X } else { self.axis_at(degrees) };
        let Stored::Shared(shared) = &self.shape.0 else {
            return Convex::of(&Figure::with_axis(self.shape.expand(), DVec2::ZERO, degrees, axis));
        };
        let Convex { corners, normals, radius } = &shared.convex;
        let turned = |list: &Points| points(list.len(), |k| axis.rotate(list[k]));
        Convex { corners: turned(corners), normals: turned(normals), radius: *radius }
    }

    #[inline(always)]
    fn axis_at(&self, degrees: f64) -> DVec2 {
        if degrees == self.degrees { self.axis } else { axis_of(degrees) }
    }

    /// Whether it is neither a circle nor a rectangle, which have fast paths of their own.
    #[inline(always)]
    pub fn is_hull(&self) -> bool {
        matches!(self.shape.0, Stored::Shared(_))
    }

    #[inline]
    pub fn angle(&self) -> f64 {
        self.degrees
    }

    /// As [`Figure::axis`].
    #[inline]
    pub fn axis(&self) -> DVec2 {
        self.axis
    }

    /// Turns the figure about its position.
    #[inline]
    pub fn turn_to(&mut self, degrees: f64) {
        self.degrees = degrees;
        if self.circle_radius().is_none() {
            self.axis = axis_of(degrees);
        }
    }

    /// The radius, if this is a circle.
    #[inline]
    pub fn circle_radius(&self) -> Option<f64> {
        self.shape.circle_radius()
    }

    /// As [`Figure::bounds`].
    #[inline(always)]
    pub fn bounds(&self, margin: f64) -> Aabb {
        match self.circle_radius() {
            Some(radius) => Figure::point(self.position).grown(radius).bounds(margin),
            None => self.expand().bounds(margin),
        }
    }

    /// As [`Figure::outer_radius`].
    #[inline]
    pub fn outer_radius(&self) -> f64 {
        self.shape.outer_radius()
    }

    /// As [`Figure::inner_radius`].
    #[inline]
    pub fn inner_radius(&self) -> f64 {
        self.shape.inner_radius()
    }

    /// A bound on how far the outline moves when the figure turns by a radian. A circle's does not.
    #[inline]
    pub fn corner_radius(&self) -> f64 {
        match &self.shape.0 {
            Stored::Circle(_) => 0.0,
            Stored::Rect(size) => (size.x + size.y) * 0.5,
            Stored::Shared(shared) => shared.outer_radius - shared.shape.rounding(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shapes_with_the_very_same_vertices_are_shared() {
        let stick = |x: f64| Shape::capsule(DVec2::new(x, 1.0), DVec2::ONE, 0.5).unwrap();
        let [first, same, mirrored] = [0.0, 0.0, -0.0].map(|x| Shared::of(stick(x)));
        assert!(Arc::ptr_eq(&first, &same));
        assert!(mirrored.shape.vertices().unwrap()[0].x.is_sign_negative());
    }
}
