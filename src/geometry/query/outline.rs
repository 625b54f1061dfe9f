//! A figure in another arithmetic, and what its core measures in its own frame.
//!
//! Distances here are signed squares, d·|d|: negative inside the core.

use std::cmp::Ordering;

use arrayvec::ArrayVec;

use crate::geometry::OutlineError;
use crate::geometry::hull::convex_corners;
use crate::geometry::number::{Exact, Rational, cross};
use crate::geometry::number::{Scalar, difference, dot, greatest, least};
use crate::geometry::rotation::Rotation;
use crate::geometry::{self, Angle, Figure, MAX_VERTICES};

type Corners<N> = ArrayVec<[N; 2], MAX_VERTICES>;

/// A [`Figure`] in the arithmetic `N`. It can also hold numbers that no figure can, such as
/// decimals.
#[derive(Clone, Debug)]
pub(crate) struct Outline<N> {
    pub position: [N; 2],
    pub radius: N,
    pub(super) core: Core<N>,
    angle: Angle,
    rotation: Rotation<N>,
}

#[derive(Clone, Debug)]
pub(super) enum Core<N> {
    Point,
    /// Half the width and half the height.
    Box([N; 2]),
    /// Two or more distinct corners, anticlockwise.
    Hull(Vec<[N; 2]>),
}

impl<N: Scalar> Outline<N> {
    #[inline]
    fn new(core: Core<N>, radius: N, position: [N; 2], angle: Angle) -> Self {
        Self { position, radius, core, angle, rotation: angle.rotation() }
    }

    #[inline]
    pub fn of(figure: &Figure) -> Self {
        let (position, radius) = (figure.position().to_array().map(N::of), N::of(figure.radius()));
        match figure.core() {
            geometry::Core::Point => Self::circle(position, radius),
            geometry::Core::Box(size) => {
                let half = size.to_array().map(|side| N::of(side).halved());
                Self::new(Core::Box(half), radius, position, figure.exact_angle())
            }
            geometry::Core::Hull(hull) => {
                let corners = hull.corners().iter().map(|at| at.to_array().map(N::of)).collect();
                Self::hull(corners, radius, position, figure.exact_angle())
            }
        }
    }

    #[inline]
    pub fn circle(centre: [N; 2], radius: N) -> Self {
        Self::new(Core::Point, radius, centre, Angle::ZERO)
    }

    pub fn rect(centre: [N; 2], half: [N; 2], angle: Angle) -> Self {
        Self::new(Core::Box(half), N::zero(), centre, angle)
    }

    /// `corners` are distinct, convex and anticlockwise.
    pub fn hull(corners: Vec<[N; 2]>, radius: N, position: [N; 2], angle: Angle) -> Self {
        if let [only] = &corners[..] {
            let offset = angle.rotation().apply(only.clone());
            return Self::circle([0, 1].map(|k| position[k].add(&offset[k])), radius);
        }
        Self::new(Core::Hull(corners), radius, position, angle)
    }

    pub fn at(&self, position: [N; 2]) -> Self {
        Self { position, ..self.clone() }
    }

    /// A direction in the world, as seen in this outline's own frame.
    #[inline]
    pub fn to_local(&self, direction: [N; 2]) -> [N; 2] {
        self.rotation.undo(direction)
    }

    /// The offsets of the core's corners from the position.
    pub fn offsets(&self) -> Corners<N> {
        self.core.corners(&self.rotation)
    }

    /// This outline's position in another's frame.
    #[inline]
    pub(super) fn position_in(&self, frame: &Self) -> [N; 2] {
        frame.to_local(difference(&self.position, &frame.position))
    }

    #[inline]
    pub(super) fn rotation_in(&self, frame: &Self) -> Rotation<N> {
        if self.angle == frame.angle {
            return Rotation(None);
        }
        self.rotation.relative_to(&frame.rotation)
    }

    /// The core's corners in another's frame.
    #[inline]
    pub(super) fn corners_in(&self, frame: &Self) -> Corners<N> {
        let (origin, mut corners) =
            (self.position_in(frame), self.core.corners(&self.rotation_in(frame)));
        for corner in &mut corners {
            *corner = [0, 1].map(|k| origin[k].add(&corner[k]));
        }
        corners
    }
}

impl Outline<Rational> {
    /// Every point within `radius` of one vertex, of the segment between two, or of the convex
    /// polygon of more.
    pub fn of_vertices(
        vertices: &[[Exact; 2]],
        radius: Rational,
        position: [Rational; 2],
        angle: Angle,
    ) -> Result<Self, OutlineError> {
        let indices = match vertices {
            [a, b] if !difference(a, b).iter().all(Exact::is_zero) => ArrayVec::from_iter([0, 1]),
            [_] | [_, _] => ArrayVec::from_iter([0]),
            _ => convex_corners(vertices)?,
        };
        let corners = indices.iter().map(|&k| vertices[usize::from(k)].clone().map(Rational::from));
        Ok(Self::hull(corners.collect(), radius, position, angle))
    }
}

/// A box's half-sides as vectors, after a rotation.
#[inline]
pub(super) fn half_sides<N: Scalar>([w, h]: &[N; 2], rotation: &Rotation<N>) -> [[N; 2]; 2] {
    match &rotation.0 {
        None => [[w.clone(), N::zero()], [N::zero(), h.clone()]],
        Some([c, s]) => [[w.mul(c), w.mul(s)], [h.mul(s).neg(), h.mul(c)]],
    }
}

/// How far a point is beyond a box's sides, along each axis.
#[inline]
fn beyond<N: Scalar>(half: &[N; 2], point: &[N; 2]) -> [N; 2] {
    [0, 1].map(|k| point[k].abs().sub(&half[k]))
}

/// The squared distance from a box to a point that is this far beyond its sides; zero inside.
#[inline]
fn outside<N: Scalar>([x, y]: &[N; 2]) -> N {
    x.max(&N::zero()).square().add(&y.max(&N::zero()).square())
}

/// Each edge's start and end.
fn edges<N>(corners: &[[N; 2]]) -> impl Iterator<Item = (&[N; 2], &[N; 2])> {
    corners.iter().zip(corners.iter().cycle().skip(1))
}

impl<N: Scalar> Core<N> {
    #[inline]
    fn corners(&self, rotation: &Rotation<N>) -> Corners<N> {
        match self {
            Self::Point => Corners::from_iter([[N::zero(), N::zero()]]),
            Self::Box(half) => {
                let [u, v] = half_sides(half, rotation);
                let (rising, falling) = ([0, 1].map(|k| u[k].add(&v[k])), difference(&u, &v));
                let opposite = |corner: &[N; 2]| corner.each_ref().map(N::neg);
                Corners::from_iter([opposite(&rising), opposite(&falling), rising, falling])
            }
            Self::Hull(corners) => corners.iter().map(|at| rotation.apply(at.clone())).collect(),
        }
    }

    pub fn is_segment(&self) -> bool {
        matches!(self, Self::Hull(corners) if corners.len() == 2)
    }

    /// The signed square of the distance to a point.
    #[inline]
    pub fn distance(&self, point: &[N; 2]) -> N {
        match self {
            Self::Point => dot(point, point),
            Self::Box(half) => {
                let beyond = beyond(half, point);
                outside(&beyond).sub(&beyond[0].max(&beyond[1]).min(&N::zero()).square())
            }
            Self::Hull(_) if self.is_segment() => self.clearance(std::slice::from_ref(point)),
            Self::Hull(_) => {
                let point = std::slice::from_ref(point);
                self.separation(point).negative_or(|| self.clearance(point))
            }
        }
    }

    /// The signed square of the widest gap between the core and some points, across any of its
    /// edges. A point has no edges, and may use any direction.
    pub fn separation(&self, points: &[[N; 2]]) -> N {
        let along_axes = |half: &[N; 2]| {
            let [x, y] = [0, 1].map(|k| {
                let coordinates = || points.iter().map(|point| point[k].clone());
                least(coordinates()).max(&greatest(coordinates()).neg()).sub(&half[k])
            });
            x.max(&y).signed_square()
        };
        match self {
            Self::Point => along_axes(&[N::zero(), N::zero()]),
            Self::Box(half) => along_axes(half),
            Self::Hull(corners) => greatest(edges(corners).map(|(start, end)| {
                let edge = difference(end, start);
                let across = least(points.iter().map(|at| cross(&difference(at, start), &edge)));
                across.signed_square().divide(&dot(&edge, &edge))
            })),
        }
    }

    /// The least squared distance to some points, none of which is inside the core.
    #[inline]
    pub fn clearance(&self, points: &[[N; 2]]) -> N {
        match self {
            Self::Point => least(points.iter().map(|point| dot(point, point))),
            Self::Box(half) => least(points.iter().map(|point| outside(&beyond(half, point)))),
            Self::Hull(corners) => {
                // A point outside a polygon is nearest to an edge that it is not behind. A
                // segment's one edge has no behind.
                let segment = self.is_segment();
                let edges = edges(corners).take(if segment { 1 } else { corners.len() });
                let squares = edges.filter_map(|(start, end)| {
                    // A point is `across` from the edge's line and `past` its nearer end, both
                    // times the edge's length.
                    let edge = difference(end, start);
                    let squares = points.iter().filter_map(|point| {
                        let from_start = difference(point, start);
                        let across = cross(&from_start, &edge);
                        (segment || across.sign() != Some(Ordering::Less)).then(|| {
                            let beyond_end = dot(&difference(point, end), &edge);
                            let past = dot(&from_start, &edge).neg().max(&beyond_end);
                            across.square().add(&past.max(&N::zero()).square())
                        })
                    });
                    Some(squares.reduce(|a, b| a.min(&b))?.divide(&dot(&edge, &edge)))
                });
                squares.reduce(|a, b| a.min(&b)).unwrap_or_else(N::zero)
            }
        }
    }

    /// The least and the greatest of the core's points along a direction in its own frame.
    #[inline]
    pub fn shadow(&self, direction: &[N; 2]) -> [N; 2] {
        match self {
            Self::Point => [N::zero(), N::zero()],
            Self::Box(half) => {
                let extent = dot(&direction.each_ref().map(N::abs), half);
                [extent.neg(), extent]
            }
            Self::Hull(corners) => {
                let places = || corners.iter().map(|corner| dot(corner, direction));
                [least(places()), greatest(places())]
            }
        }
    }
}
