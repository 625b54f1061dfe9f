//! Shapes as plain numbers, and strategies that make hard pairs of them.

use proptest::prelude::*;
use proptest::sample::select;
use tangency::DVec2;
use tangency::geometry::{Figure, GeometryError, Shape};

#[derive(Clone, Debug)]
pub enum Outline {
    Circle(f64),
    Rect(DVec2),
    /// Two vertices and a radius, or a polygon.
    Vertices(Vec<DVec2>, f64),
}

#[derive(Clone, Debug)]
pub struct Placed {
    pub outline: Outline,
    pub position: DVec2,
    pub angle: f64,
}

impl Outline {
    fn shape(&self) -> Result<Shape, GeometryError> {
        match self {
            Self::Circle(radius) => Shape::circle(*radius),
            Self::Rect(size) => Shape::rect(size.x, size.y),
            Self::Vertices(vertices, radius) => match vertices[..] {
                [a, b] => Shape::capsule(a, b, *radius),
                _ => Shape::polygon(vertices),
            },
        }
    }
}

impl Placed {
    pub fn figure(&self) -> Figure {
        Figure::new(self.outline.shape().unwrap(), self.position, self.angle).unwrap()
    }

    /// Every number but the angle.
    pub fn lengths(&self) -> Vec<f64> {
        let own = match &self.outline {
            Outline::Circle(radius) => vec![*radius],
            Outline::Rect(size) => size.to_array().into(),
            Outline::Vertices(vertices, radius) => {
                vertices.iter().flat_map(DVec2::to_array).chain([*radius]).collect()
            }
        };
        [own, self.position.to_array().into()].concat()
    }
}

/// The largest magnitude of a length.
pub fn magnitude(pair: &[Placed; 2]) -> f64 {
    pair.iter().flat_map(Placed::lengths).map(f64::abs).fold(0.0, f64::max)
}

/// The float `steps` away.
pub fn nudged(value: f64, steps: i32) -> f64 {
    let step = if steps < 0 { f64::next_down } else { f64::next_up };
    (0..steps.abs()).fold(value, |value, _| step(value))
}

/// Mostly whole numbers, among which exact ties are common.
fn coordinate() -> impl Strategy<Value = f64> {
    prop_oneof![4 => (-4..=4).prop_map(f64::from), 1 => -4.0..4.0]
}

fn point() -> impl Strategy<Value = DVec2> {
    [coordinate(), coordinate()].prop_map(DVec2::from)
}

/// The outermost of some points, in order, with those on straight sides left in.
fn outermost(mut points: Vec<DVec2>) -> Vec<DVec2> {
    let all = points.clone();
    let is_edge =
        |a: DVec2, b: DVec2| a != b && all.iter().all(|&p| (b - a).perp_dot(p - a) >= 0.0);
    points.retain(|&a| all.iter().any(|&b| is_edge(a, b)));
    let middle = points.iter().sum::<DVec2>() / points.len() as f64;
    points.sort_by(|a, b| (*a - middle).to_angle().total_cmp(&(*b - middle).to_angle()));
    points.dedup();
    points
}

/// Polygons of either winding, some with one vertex a float from where it was, and slivers.
fn polygon(scale: f64) -> impl Strategy<Value = Outline> {
    let plump = prop::collection::vec(point(), 3..=14).prop_map(outermost);
    let sliver = (point(), point()).prop_map(|(a, b)| vec![a.midpoint(b), a, b]);
    (prop_oneof![4 => plump, 1 => sliver], any::<bool>(), -1..=1)
        .prop_map(move |(mut vertices, clockwise, nudge)| {
            vertices.iter_mut().for_each(|vertex| *vertex *= scale);
            vertices.iter_mut().take(1).for_each(|vertex| vertex.x = nudged(vertex.x, nudge));
            if clockwise {
                vertices.reverse();
            }
            Outline::Vertices(vertices, 0.0)
        })
        .prop_filter("not convex", |outline| outline.shape().is_ok())
}

fn outline(scale: f64) -> impl Strategy<Value = Outline> {
    prop_oneof![
        coordinate().prop_map(move |radius| Outline::Circle(radius.abs() * scale)),
        point().prop_map(move |half| Outline::Rect(half.abs() * 2.0 * scale)),
        (point(), point(), select(vec![0.0, 0.0, 0.5, 1.0, 2.0])).prop_map(
            move |(a, b, radius)| { Outline::Vertices(vec![a * scale, b * scale], radius * scale) }
        ),
        polygon(scale),
    ]
}

pub fn quarter_turns() -> BoxedStrategy<f64> {
    (-5..=5).prop_map(|quarters| f64::from(quarters) * 90.0).boxed()
}

pub fn any_angle() -> BoxedStrategy<f64> {
    prop_oneof![-720.0..720.0, select(vec![30.0, 45.0, -45.0, 1e-9, 1e-300, 1e22])].boxed()
}

/// From subnormal numbers up to numbers whose squares overflow.
pub fn any_scale() -> BoxedStrategy<f64> {
    let power = |exponents: std::ops::Range<i32>| exponents.prop_map(|k| f64::from(k).exp2());
    prop_oneof![4 => power(-20..20), 2 => power(-1060..990), 1 => 0.1..10.0].boxed()
}

pub fn ordinary_scale() -> BoxedStrategy<f64> {
    prop_oneof![Just(1.0), 1e-6..1e6].boxed()
}

/// Two shapes near each other, and sometimes far from the origin.
pub fn pairs(
    scale: BoxedStrategy<f64>,
    angle: BoxedStrategy<f64>,
) -> impl Strategy<Value = [Placed; 2]> {
    (scale, select(vec![0.0, 0.0, 1e3, -1048576.0])).prop_flat_map(move |(scale, far)| {
        let placed = || {
            let nudge = select(vec![0, 0, 0, 0, -1, 1]);
            (outline(scale), point(), nudge, angle.clone()).prop_map(
                move |(outline, at, nudge, angle)| {
                    let at = (at / 2.0 + far) * scale;
                    Placed { outline, position: DVec2::new(nudged(at.x, nudge), at.y), angle }
                },
            )
        };
        [placed(), placed()]
    })
}
