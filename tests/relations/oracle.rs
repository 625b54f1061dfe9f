//! The definition of the relations, in big integers. It shares neither code nor method with the
//! library: a gap here is the distance from the origin to the hull of a Minkowski difference.

use std::cmp::Ordering;

use num_bigint::BigInt;
use tangency::DVec2;
use tangency::geometry::{Inner, Relation};

use crate::cases::{Outline, Placed};

type Point = [BigInt; 2];

/// The bits kept of a cosine and a sine. Whole quarter turns lose nothing.
const TURN_BITS: i64 = 60;

/// The float `mantissa · 2^exponent`.
fn decode(value: f64) -> (i64, i64) {
    let (field, fraction) = ((value.to_bits() >> 52) & 0x7ff, value.to_bits() & ((1 << 52) - 1));
    let mantissa = (if field == 0 { fraction } else { fraction | 1 << 52 }) as i64;
    (if value < 0.0 { -mantissa } else { mantissa }, field.max(1) as i64 - 1075)
}

/// A unit so small that each number of a case, halved and turned, is a whole number of it.
struct Lattice {
    exponent: i64,
}

impl Lattice {
    fn holding(numbers: impl Iterator<Item = f64>) -> Self {
        let least = numbers.filter(|&value| value != 0.0).map(|value| decode(value).1).min();
        Self { exponent: least.unwrap_or(0) - 1 - TURN_BITS }
    }

    fn whole(&self, value: f64) -> BigInt {
        let (mantissa, exponent) = decode(value);
        if mantissa == 0 { 0.into() } else { BigInt::from(mantissa) << (exponent - self.exponent) }
    }

    fn convex(&self, placed: &Placed) -> Convex {
        let (points, radius): (Vec<Point>, f64) = match &placed.outline {
            Outline::Circle(radius) => (vec![Point::default()], *radius),
            Outline::Rect(size) => {
                let [w, h] = size.to_array().map(|side| self.whole(side) >> 1_u8);
                let corners = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
                (corners.map(|(i, j)| [&w * i, &h * j]).into(), 0.0)
            }
            Outline::Vertices(vertices, radius) => {
                let whole = |vertex: &DVec2| vertex.to_array().map(|part| self.whole(part));
                (vertices.iter().map(whole).collect(), *radius)
            }
        };
        let turn = placed.angle % 360.0;
        let (sin, cos) = turn.to_radians().sin_cos();
        let [cos, sin] = [cos, sin]
            .map(|part| if turn % 90.0 == 0.0 { part.round() } else { part })
            .map(|part| BigInt::from((part * (1_i64 << TURN_BITS) as f64) as i64));
        let place = |[x, y]: Point| {
            [
                self.whole(placed.position.x) + ((&cos * &x - &sin * &y) >> TURN_BITS),
                self.whole(placed.position.y) + ((&sin * &x + &cos * &y) >> TURN_BITS),
            ]
        };
        Convex { core: hull(points.into_iter().map(place).collect()), radius: self.whole(radius) }
    }
}

/// The points within `radius` of a hull.
struct Convex {
    core: Vec<Point>,
    radius: BigInt,
}

fn cross(o: &Point, a: &Point, b: &Point) -> BigInt {
    (&a[0] - &o[0]) * (&b[1] - &o[1]) - (&a[1] - &o[1]) * (&b[0] - &o[0])
}

fn dot(o: &Point, a: &Point, b: &Point) -> BigInt {
    (&a[0] - &o[0]) * (&b[0] - &o[0]) + (&a[1] - &o[1]) * (&b[1] - &o[1])
}

/// Andrew's monotone chain: anticlockwise, with no three points in a line.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort();
    points.dedup();
    let chain = |run: &mut dyn Iterator<Item = &Point>| {
        let mut kept: Vec<Point> = Vec::new();
        for point in run {
            while matches!(&kept[..], [.., a, b] if cross(a, b, point) <= BigInt::ZERO) {
                kept.pop();
            }
            kept.push(point.clone());
        }
        kept.pop();
        kept
    };
    let both = [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat();
    if both.is_empty() { points } else { both }
}

/// How the signed distance from a hull to a point compares with `limit`.
fn distance_against(core: &[Point], point: &Point, limit: &BigInt) -> Ordering {
    let edges = || core.iter().zip(core.iter().cycle().skip(1));
    let square = limit * limit;
    let to_edge = |(a, b): (&Point, &Point)| {
        if dot(a, b, point) <= BigInt::ZERO {
            dot(a, point, point).cmp(&square)
        } else if dot(b, a, point) <= BigInt::ZERO {
            dot(b, point, point).cmp(&square)
        } else {
            cross(a, b, point).pow(2).cmp(&(&square * dot(a, b, b)))
        }
    };
    let unsigned = edges().map(to_edge).min().unwrap();
    let inside = core.len() > 2 && edges().all(|(a, b)| cross(a, b, point) > BigInt::ZERO);
    match (inside, *limit < BigInt::ZERO) {
        (false, false) => unsigned,
        (false, true) => Ordering::Greater,
        (true, false) => Ordering::Less,
        (true, true) => unsigned.reverse(),
    }
}

/// A pair, whose gap and reaches can be compared with the `limits` that it was made for.
pub struct Oracle {
    lattice: Lattice,
    shapes: [Convex; 2],
    difference: Vec<Point>,
}

impl Oracle {
    pub fn new(pair: &[Placed; 2], limits: &[f64]) -> Self {
        let lattice =
            Lattice::holding(pair.iter().flat_map(Placed::lengths).chain(limits.iter().copied()));
        let shapes = pair.each_ref().map(|placed| lattice.convex(placed));
        let differences = shapes[0]
            .core
            .iter()
            .flat_map(|p| shapes[1].core.iter().map(move |q| [&p[0] - &q[0], &p[1] - &q[1]]));
        Self { difference: hull(differences.collect()), lattice, shapes }
    }

    pub fn gap_against(&self, limit: f64) -> Ordering {
        let limit = self.lattice.whole(limit) + &self.shapes[0].radius + &self.shapes[1].radius;
        distance_against(&self.difference, &Point::default(), &limit)
    }

    /// The reach of shape `inner` out of the other.
    pub fn reach_against(&self, inner: usize, limit: f64) -> Ordering {
        let (inner, outer) = (&self.shapes[inner], &self.shapes[1 - inner]);
        let limit = self.lattice.whole(limit) + &outer.radius - &inner.radius;
        inner.core.iter().map(|point| distance_against(&outer.core, point, &limit)).max().unwrap()
    }

    /// The first line of the table that holds.
    pub fn relation(&self, epsilon: f64) -> (Relation, Option<Inner>) {
        if self.gap_against(epsilon).is_gt() {
            return (Relation::Separate, None);
        }
        if self.gap_against(-epsilon).is_ge() {
            return (Relation::Touching, None);
        }
        for (index, inner) in [Inner::First, Inner::Second].into_iter().enumerate() {
            if self.reach_against(index, -epsilon).is_lt() {
                return (Relation::Contained, Some(inner));
            }
        }
        match [0, 1].map(|index| self.reach_against(index, epsilon).is_le()) {
            [true, true] => (Relation::Touching, Some(Inner::Both)),
            [true, false] => (Relation::Touching, Some(Inner::First)),
            [false, true] => (Relation::Touching, Some(Inner::Second)),
            [false, false] => (Relation::Overlapping, None),
        }
    }
}
