//! The core of a segment, a capsule or a polygon, and the exact test that an outline is convex.

use std::cmp::Ordering;
use std::fmt;

use arrayvec::ArrayVec;
use glam::DVec2;

use super::number::{Exact, Number, cross, difference, dot};
use super::points::points;
use super::{MAX_VERTICES, OutlineError, Points, unit};

/// Vertices as they were given, and which of them are the corners.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Hull {
    vertices: [DVec2; MAX_VERTICES],
    vertex_count: u8,
    /// Indices into `vertices`, anticlockwise. They leave out a vertex on a straight side, and the
    /// second of two equal ends, so no edge has zero length.
    corners: [u8; MAX_VERTICES],
    corner_count: u8,
}

/// The vertices of a convex polygon. [`Shape::polygon`](super::Shape::polygon) makes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon(pub(super) Hull);

impl Polygon {
    /// The vertices from the shape's origin, before turning, exactly as they were given.
    pub fn vertices(&self) -> &[DVec2] {
        self.0.vertices()
    }
}

impl fmt::Debug for Hull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.vertices().fmt(f)
    }
}

fn check_finite(vertices: &[DVec2]) -> Result<(), OutlineError> {
    let faulty = vertices.iter().position(|vertex| !vertex.is_finite());
    faulty.map_or(Ok(()), |vertex| Err(OutlineError::NotFinite { vertex }))
}

impl Hull {
    fn new(vertices: &[DVec2], corners: &[u8]) -> Self {
        Self {
            vertices: std::array::from_fn(|k| vertices.get(k).copied().unwrap_or_default()),
            vertex_count: vertices.len() as u8,
            corners: std::array::from_fn(|k| corners.get(k).copied().unwrap_or_default()),
            corner_count: corners.len() as u8,
        }
    }

    pub(super) fn segment(ends: [DVec2; 2]) -> Result<Self, OutlineError> {
        check_finite(&ends)?;
        Ok(Self::new(&ends, if ends[0] == ends[1] { &[0] } else { &[0, 1] }))
    }

    pub(super) fn polygon(vertices: &[DVec2]) -> Result<Self, OutlineError> {
        check_finite(vertices)?;
        let exact: Vec<_> = vertices.iter().map(|at| at.to_array().map(Exact::of)).collect();
        Ok(Self::new(vertices, &convex_corners(&exact)?))
    }

    #[inline]
    pub fn vertices(&self) -> &[DVec2] {
        &self.vertices[..usize::from(self.vertex_count)]
    }

    /// Anticlockwise, in the shape's own frame: one for a point, two for a segment.
    #[inline]
    pub fn corners(&self) -> Points {
        points(self.corner_count(), |k| self.corner(k))
    }

    #[inline(always)]
    pub fn corner_count(&self) -> usize {
        usize::from(self.corner_count)
    }

    #[inline(always)]
    pub fn corner(&self, number: usize) -> DVec2 {
        self.vertices[usize::from(self.corners[number % MAX_VERTICES]) % MAX_VERTICES]
    }

    /// The outward unit normal of the side that begins at a corner.
    #[inline(always)]
    pub fn normal(&self, side: usize) -> DVec2 {
        let next = if side + 1 == self.corner_count() { 0 } else { side + 1 };
        unit(self.corner(side) - self.corner(next)).perp()
    }

    /// A point has no sides, and a segment has two, back to back.
    #[inline(always)]
    pub fn side_count(&self) -> usize {
        if self.corner_count > 1 { self.corner_count() } else { 0 }
    }

    /// Rounding can push a vertex on a nearly straight side inward. Such a vertex is dropped.
    pub(super) fn scaled(&self, factor: f64) -> Self {
        let scaled = Self { vertices: self.vertices.map(|vertex| vertex * factor), ..*self };
        let power_of_two = libm::frexp(factor).0 == 0.5;
        if power_of_two && scaled.vertices.map(|vertex| vertex / factor) == self.vertices {
            return scaled;
        }
        Self::polygon(scaled.vertices()).unwrap_or_else(|_| Self::around(scaled.vertices()))
    }

    /// The hull with every vertex moved. One that rounding pushes inward is dropped.
    pub(super) fn moved(&self, by: DVec2) -> Self {
        let moved: Points = self.vertices().iter().map(|&vertex| vertex + by).collect();
        Self::polygon(&moved).unwrap_or_else(|_| Self::around(&moved))
    }

    /// The convex hull of some finite points, by Andrew's monotone chain.
    fn around(points: &[DVec2]) -> Self {
        if let [a, b] = *points {
            return Self::segment([a, b]).expect("the points are finite");
        }
        let mut sorted = points.to_vec();
        sorted.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).expect("they are finite"));
        let turns_left = |corners: [DVec2; 3]| {
            let [a, b, c] = corners.map(|corner| corner.to_array().map(Exact::of));
            cross(&difference(&b, &a), &difference(&c, &a)).signum().is_gt()
        };
        let mut corners = Vec::new();
        for _lower_then_upper in 0..2 {
            let start = corners.len();
            for &point in &sorted {
                while matches!(corners[start..], [.., a, b] if !turns_left([a, b, point])) {
                    corners.pop();
                }
                corners.push(point);
            }
            corners.pop();
            sorted.reverse();
        }
        Self::polygon(&corners).unwrap_or_else(|_| Self::around(&corners[..2]))
    }
}

/// The indices of a convex polygon's corners, anticlockwise.
///
/// Distinct vertices make a convex polygon when each lies on the inner side of every edge, or on
/// its line. The inner side is the one that the sign of the area gives.
pub(super) fn convex_corners(
    vertices: &[[Exact; 2]],
) -> Result<ArrayVec<u8, MAX_VERTICES>, OutlineError> {
    let count = vertices.len();
    if !(3..=MAX_VERTICES).contains(&count) {
        return Err(OutlineError::Count(count));
    }
    let pairs = || (0..count).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
    let from = |start: usize, end: usize| difference(&vertices[end % count], &vertices[start]);
    if let Some((vertex, earlier)) = pairs().find(|&(a, b)| from(a, b).iter().all(Exact::is_zero)) {
        return Err(OutlineError::Repeated { vertex, earlier });
    }

    // The side of the edge from vertex `edge` on which a vertex lies: `Greater` is the left.
    let side = |edge: usize, vertex| cross(&from(edge, edge + 1), &from(edge, vertex)).signum();
    if (2..count).all(|vertex| side(0, vertex).is_eq()) {
        return Err(OutlineError::Flat { vertex: 2 });
    }
    let before = |vertex: usize| (vertex + count - 1) % count;
    let turn = |vertex: usize| side(before(vertex), vertex + 1);
    let triangles = (1..count).map(|vertex| cross(&from(0, vertex), &from(0, vertex + 1)));
    let clockwise = triangles.fold(Exact::zero(), |sum, area| sum.add(&area)).signum().is_lt();
    let outer = if clockwise { Ordering::Greater } else { Ordering::Less };
    let stray = (0..count).find(|&vertex| (0..count).any(|edge| side(edge, vertex) == outer));
    let Some(stray) = stray else {
        let mut corners: ArrayVec<_, MAX_VERTICES> =
            (0..count).filter(|&vertex| turn(vertex).is_ne()).map(|vertex| vertex as u8).collect();
        if clockwise {
            corners.reverse();
        }
        return Ok(corners);
    };

    // The outline is not convex. What follows only chooses the most helpful vertex to name.
    let straddles = |a, b| side(a, b).is_ne() && side(a, b + 1) == side(a, b).reverse();
    if let Some((vertex, earlier)) = pairs().find(|&(a, b)| straddles(a, b) && straddles(b, a)) {
        return Err(OutlineError::Crossing { vertex, earlier });
    }
    let doubles_back = |vertex| {
        let onward = dot(&from(before(vertex), vertex), &from(vertex, vertex + 1));
        turn(vertex).is_eq() && onward.signum().is_lt()
    };
    let reflex = (0..count).find(|&vertex| turn(vertex) == outer || doubles_back(vertex));
    Err(OutlineError::Concave { vertex: reflex.unwrap_or(stray) })
}

#[cfg(test)]
mod tests {
    use super::OutlineError::*;
    use super::*;

    fn polygon(vertices: &[[f64; 2]]) -> Result<Hull, OutlineError> {
        Hull::polygon(&vertices.iter().copied().map(DVec2::from).collect::<Vec<_>>())
    }

    #[test]
    fn a_faulty_outline_names_its_vertex() {
        let star = [[0.0, 3.0], [2.0, -3.0], [-3.0, 1.0], [3.0, 1.0], [-2.0, -3.0]];
        let cases: [(&[[f64; 2]], _); 10] = [
            (&[[0.0, 0.0], [1.0, 0.0]], Count(2)),
            (&[[0.0, 0.0]; 9], Count(9)),
            (&[[0.0, 0.0], [1.0, f64::NAN], [0.0, 1.0]], NotFinite { vertex: 1 }),
            (
                &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [-0.0, 0.0]],
                Repeated { vertex: 3, earlier: 0 },
            ),
            (&[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]], Flat { vertex: 2 }),
            (&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]], Crossing { vertex: 2, earlier: 0 }),
            (&star, Crossing { vertex: 2, earlier: 0 }),
            (&[[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]], Concave { vertex: 2 }),
            (&[[0.5, 0.5], [2.0, 0.0], [0.0, 0.0], [0.0, 2.0]], Concave { vertex: 0 }),
            (&[[0.0, 0.0], [3.0, 0.0], [2.0, 0.0], [0.0, 2.0]], Concave { vertex: 1 }),
        ];
        for (vertices, fault) in cases {
            assert_eq!(polygon(vertices), Err(fault), "{vertices:?}");
        }
    }

    #[test]
    fn one_float_decides_convexity_at_any_scale() {
        for scale in [1.0, 2.0_f64.powi(-1000), 2.0_f64.powi(1020)] {
            let with = |x: f64| {
                let outline = [[0.0, 0.0], [2.0, 0.0], [x, 1.0], [0.0, 2.0]];
                polygon(&outline.map(|at| at.map(|part| part * scale)))
                    .map(|hull| hull.corners().len())
            };
            assert_eq!(with(1.0_f64.next_up()), Ok(4));
            assert_eq!(with(1.0), Ok(3));
            assert_eq!(with(1.0_f64.next_down()), Err(Concave { vertex: 2 }));
        }
    }

    #[test]
    fn vertices_stay_as_given_and_corners_run_anticlockwise() {
        let given = [[-0.0, 0.1], [0.3, 0.7], [0.9, 0.2]].map(DVec2::from);
        let hull = Hull::polygon(&given).unwrap();
        assert_eq!(format!("{hull:?}"), format!("{given:?}"));
        assert_eq!(hull.corners()[..], [given[2], given[1], given[0]]);
    }

    #[test]
    fn a_scaled_polygon_is_still_convex() {
        let hull = polygon(&[[0.0, 0.0], [3.0, 0.0], [2.0, 1.0], [0.0, 3.0]]).unwrap();
        let scaled: Vec<_> = (1..100).map(|step| hull.scaled(f64::from(step) / 97.0)).collect();
        assert!(scaled.iter().all(|hull| Hull::polygon(hull.vertices()).is_ok()));
        assert!(scaled.iter().any(|hull| hull.vertices().len() == 3));
        assert_eq!(hull.scaled(0.0).corners().len(), 1);
        let sliver = polygon(&[[-5e-324, 2.0], [0.0, 4.0], [0.0, 0.0]]).unwrap();
        assert_eq!(sliver.scaled(0.25).vertices(), [DVec2::ZERO, DVec2::Y]);
    }
}
