//! The keys that give a body or a fill its shape.

use glam::DVec2;

use super::refusals::checked;
use crate::document::{Fields, Refusal};
use crate::geometry::{GeometryError, Shape};
use crate::sim::{Field, limits};

#[derive(Clone, Copy)]
enum Named {
    Circle,
    Rect,
    Segment,
    Capsule,
    Polygon,
}

const NAMED: [(Named, &str); 5] = [
    (Named::Circle, "circle"),
    (Named::Rect, "rect"),
    (Named::Segment, "segment"),
    (Named::Capsule, "capsule"),
    (Named::Polygon, "polygon"),
];

impl Named {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Circle => &["radius"],
            Self::Rect => &["size"],
            Self::Segment | Self::Polygon => &["vertices"],
            Self::Capsule => &["vertices", "radius"],
        }
    }
}

pub(super) fn read(fields: &Fields) -> Result<Shape, Refusal> {
    let named = fields.required("shape", fields.choice("shape", &NAMED)?, "\"circle\"")?;
    let (name, own) = (NAMED[named as usize].1, named.keys());
    let is_foreign = |key: &&str| fields.has(key) && !own.contains(key);
    if let Some(foreign) = ["radius", "size", "vertices"].into_iter().find(is_foreign) {
        let own = own.join(" and ");
        return Err(
            fields.fault(foreign, format!("does not belong to a {name}, which takes {own}"))
        );
    }
    let shape = match named {
        Named::Circle => Shape::circle(radius(fields)?),
        Named::Rect => {
            let size = fields.numbers("size", "two numbers, [width, height]")?;
            let [width, height] = fields.required("size", size, "[2, 1]")?;
            checked(fields, limits::within(Field::Size, &[width, height], &limits::SIZE))?;
            Shape::rect(width, height)
        }
        Named::Segment => {
            let [a, b] = ends(fields, name)?;
            Shape::segment(a, b)
        }
        Named::Capsule => {
            let [a, b] = ends(fields, name)?;
            Shape::capsule(a, b, radius(fields)?)
        }
        Named::Polygon => Shape::polygon(&vertices(fields, "[[0, 0], [3, 0], [0, 3]]")?),
    };
    // The sizes are within their limits, so only the vertices can be at fault.
    shape.map_err(|fault: GeometryError| {
        fields.fault("vertices", format!("make no {name}: {fault}"))
    })
}

fn radius(fields: &Fields) -> Result<f64, Refusal> {
    let radius = fields.required("radius", fields.number("radius")?, "1")?;
    checked(fields, limits::within(Field::Radius, &[radius], &limits::SIZE))?;
    Ok(radius)
}

fn vertices(fields: &Fields, example: &str) -> Result<Vec<DVec2>, Refusal> {
    let points = fields.required("vertices", fields.points("vertices")?, example)?;
    Ok(points.into_iter().map(DVec2::from).collect())
}

fn ends(fields: &Fields, name: &str) -> Result<[DVec2; 2], Refusal> {
    let problem = match vertices(fields, "[[-1, 0], [1, 0]]")?[..] {
        [a, b] if a != b => return Ok([a, b]),
        [_, _] => format!("make no {name}: vertex 2 repeats vertex 1; its two ends must differ"),
        ref other => format!("must be the {name}'s 2 ends, not {}", other.len()),
    };
    Err(fields.fault("vertices", problem))
}
