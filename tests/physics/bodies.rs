//! Short ways to write a body.

use tangency::DVec2;
use tangency::geometry::Shape;
use tangency::sim::{Body, Kind, Settings};

pub const DOWN: DVec2 = DVec2::new(0.0, -10.0);

pub fn v(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

pub fn circle(x: f64, y: f64, radius: f64) -> Body {
    Body::new(Shape::circle(radius).unwrap(), v(x, y)).with_mass(1.0)
}

pub fn rect(x: f64, y: f64, width: f64, height: f64) -> Body {
    Body::new(Shape::rect(width, height).unwrap(), v(x, y)).with_mass(1.0)
}

/// These three have their origin at the world's.
pub fn polygon(vertices: &[[f64; 2]]) -> Body {
    let vertices: Vec<DVec2> = vertices.iter().copied().map(DVec2::from).collect();
    Body::new(Shape::polygon(&vertices).unwrap(), DVec2::ZERO).with_mass(1.0)
}

pub fn capsule(a: [f64; 2], b: [f64; 2], radius: f64) -> Body {
    Body::new(Shape::capsule(a.into(), b.into(), radius).unwrap(), DVec2::ZERO).with_mass(1.0)
}

pub fn segment(a: [f64; 2], b: [f64; 2]) -> Body {
    fixed(capsule(a, b, 0.0))
}

pub fn fixed(body: Body) -> Body {
    body.with_kind(Kind::Fixed)
}

pub fn elastic() -> Settings {
    Settings::default().with_rotation(false)
}
