//! A shape's area, centroid and inertia, and the circles around and inside it.

use std::f64::consts::PI;

use glam::DVec2;

use super::number::{Number, Wide, cross};
use super::rotation::unit;
use super::{Core, Shape, ShapeKind};

/// Makes a computed length no less than the true one, after a few roundings.
const ROUND_UP: f64 = 1.0 + 16.0 * f64::EPSILON;
/// Keeps a sum of squares from underflowing to less than it is.
const SQUARE_FLOOR: f64 = 1e-300;

/// What the solvers need of a uniform plate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MassProperties {
    pub area: f64,
    pub centroid: DVec2,
    /// The moment of inertia about the centroid, for a mass of 1.
    pub unit_inertia: f64,
}

impl MassProperties {
    #[inline]
    pub fn of_circle(radius: f64) -> Self {
        let (area, unit_inertia) = (PI * radius * radius, radius * radius / 2.0);
        Self { area, centroid: DVec2::ZERO, unit_inertia }
    }

    #[inline]
    pub fn of_rect(size: DVec2) -> Self {
        let (area, unit_inertia) = (size.x * size.y, size.length_squared() / 12.0);
        Self { area, centroid: DVec2::ZERO, unit_inertia }
    }

    /// A rectangle and two half discs. Each half disc's centroid lies 4r/3π beyond its end, which
    /// gives the cross term when the parallel-axis theorem carries it to the middle.
    fn of_capsule([a, b]: [DVec2; 2], radius: f64) -> Self {
        let length = a.distance(b);
        let (bar, ends) =
            (Self::of_rect(DVec2::new(length, 2.0 * radius)), Self::of_circle(radius));
        let carried = ends.unit_inertia + length * (length / 4.0 + 4.0 * radius / (3.0 * PI));
        let share = if radius == 0.0 { 0.0 } else { PI * radius / (PI * radius + 2.0 * length) };
        Self {
            area: bar.area + ends.area,
            centroid: a.midpoint(b),
            unit_inertia: bar.unit_inertia * (1.0 - share) + carried * share,
        }
    }

    /// A fan of triangles from the first corner. About its own centroid, a triangle of mass 1 has
    /// the sum of its squared sides over 36.
    fn of_polygon(corners: &[DVec2]) -> Self {
        let origin = corners[0];
        // In plain floats, a sliver's area could cancel to zero or below.
        let wide = |corner: DVec2| [0, 1].map(|k| Wide::sum(corner[k], -origin[k]));
        let triangles = || {
            corners[1..].windows(2).map(|pair| {
                let area = cross(&wide(pair[0]), &wide(pair[1])).halved().high;
                (area.max(f64::MIN_POSITIVE), pair[0] - origin, pair[1] - origin)
            })
        };
        let area: f64 = triangles().map(|(area, ..)| area).sum();
        let middle: DVec2 = triangles().map(|(own, a, b)| (a + b) / 3.0 * (own / area)).sum();
        let inertias = triangles().map(|(own, a, b)| {
            let sides = a.length_squared() + b.length_squared() + a.distance_squared(b);
            (sides / 36.0 + middle.distance_squared((a + b) / 3.0)) * (own / area)
        });
        Self { area, centroid: origin + middle, unit_inertia: inertias.sum() }
    }
}

impl Shape {
    #[inline]
    pub(super) fn mass_properties(&self) -> MassProperties {
        match self.kind() {
            ShapeKind::Circle { radius } => MassProperties::of_circle(radius),
            ShapeKind::Rect { size } => MassProperties::of_rect(size),
            ShapeKind::Segment { ends } => MassProperties::of_capsule(ends, 0.0),
            ShapeKind::Capsule { ends, radius } => MassProperties::of_capsule(ends, radius),
            ShapeKind::Polygon(polygon) => MassProperties::of_polygon(&polygon.0.corners()),
        }
    }

    /// The area.
    #[inline]
    pub fn area(&self) -> f64 {
        self.mass_properties().area
    }

    /// The centre of mass, from the shape's origin, before turning.
    #[inline]
    pub fn centroid(&self) -> DVec2 {
        self.mass_properties().centroid
    }

    /// The moment of inertia about the centroid, for a uniform plate of mass 1.
    #[inline]
    pub fn unit_inertia(&self) -> f64 {
        self.mass_properties().unit_inertia
    }

    /// A radius about the origin that holds the whole shape, whatever the rounding.
    #[inline]
    pub(crate) fn outer_radius(&self) -> f64 {
        match self.core() {
            Core::Point => self.rounding(),
            Core::Box(size) => (padded_length(*size) * 0.5 + self.rounding()) * ROUND_UP,
            Core::Hull(hull) => self.radius_holding(hull.vertices(), DVec2::ZERO),
        }
    }

    /// A radius about the centroid that holds the whole shape, however it is turned.
    #[inline]
    pub(crate) fn centroid_radius(&self) -> f64 {
        match self.core() {
            Core::Point | Core::Box(_) => self.outer_radius(),
            Core::Hull(hull) => self.radius_holding(hull.vertices(), self.centroid()),
        }
    }

    fn radius_holding(&self, vertices: &[DVec2], centre: DVec2) -> f64 {
        let lengths = vertices.iter().map(|&vertex| padded_length(vertex - centre));
        (lengths.fold(0.0, f64::max) + self.rounding()) * ROUND_UP
    }

    /// The radius of the largest circle about the centroid that lies inside.
    #[inline]
    pub(crate) fn inner_radius(&self) -> f64 {
        let of_core = match self.core() {
            Core::Point => 0.0,
            Core::Box(size) => size.min_element() * 0.5,
            Core::Hull(hull) if hull.vertices().len() == 2 => 0.0,
            Core::Hull(hull) => {
                let (corners, centroid) = (hull.corners(), self.centroid());
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let depths = edges.map(|(&a, &b)| unit(b - a).perp_dot(centroid - a));
                depths.fold(f64::INFINITY, f64::min).max(0.0)
            }
        };
        of_core + self.rounding()
    }
}

#[inline]
fn padded_length(vector: DVec2) -> f64 {
    (vector.length_squared() + SQUARE_FLOOR).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Figure;

    fn polygon(vertices: &[[f64; 2]]) -> Shape {
        Shape::polygon(&vertices.iter().copied().map(DVec2::from).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_triangle_has_the_textbook_values_wherever_it_lies() {
        for far in [0.0, 1e9] {
            let shape = polygon(&[[far, far], [far, far + 3.0], [far + 3.0, far]]);
            assert_eq!((shape.area(), shape.centroid()), (4.5, DVec2::splat(far + 1.0)));
            assert!((shape.unit_inertia() - 1.0).abs() < 1e-15);
            assert!((shape.centroid_radius() - 5.0_f64.sqrt()).abs() < 1e-14);
            assert!((shape.inner_radius() - 0.5_f64.sqrt()).abs() < 1e-15);
        }
    }

    #[test]
    fn a_sliver_keeps_its_area() {
        // The two products of the cross product round to one float.
        let (above, below) = (1.0 + f64::EPSILON, 1.0 - f64::EPSILON);
        let shape = polygon(&[[0.0, 0.0], [above, 1.0], [1.0, below]]);
        assert_eq!(shape.area(), f64::EPSILON * f64::EPSILON / 2.0);
    }

    #[test]
    fn mass_properties_match_a_sum_over_a_fine_grid() {
        const STEP: f64 = 0.005;
        let capsule = Shape::capsule(DVec2::new(-1.0, 0.0), DVec2::new(0.6, 1.2), 0.7).unwrap();
        let pentagon = polygon(&[[-1.5, -1.0], [1.0, -1.7], [1.9, 0.3], [0.2, 1.8], [-1.0, 0.9]]);
        for shape in [capsule, pentagon] {
            let figure = Figure::placed(shape, DVec2::ZERO, 0.0);
            let cells = (-400..400).flat_map(|x| (-400..400).map(move |y| [x, y].map(f64::from)));
            let points = cells.map(|cell| (DVec2::from(cell) + 0.5) * STEP);
            let inside: Vec<_> = points.filter(|&at| figure.distance_to(at) < 0.0).collect();
            let count = inside.len() as f64;
            let centroid = inside.iter().sum::<DVec2>() / count;
            let inertia =
                inside.iter().map(|at| at.distance_squared(centroid)).sum::<f64>() / count;
            assert!((shape.area() - count * STEP * STEP).abs() < 1e-3, "{shape:?}");
            assert!(shape.centroid().distance(centroid) < 1e-3, "{shape:?}");
            assert!((shape.unit_inertia() - inertia).abs() < 1e-3, "{shape:?}");
        }
    }
}
