//! From text to a scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::fill::Fill;
use super::refusals::{VECTOR, checked};
use super::upgrade::{AddedLines, upgrade};
use super::{About, Content, FORMAT, Scene, TextPart, about, colour, mechanism, shape};
use crate::document::{self, Fields, Refusal, Section};
use crate::geometry::{Aabb, Arena, Epsilon, Shape, ShapeKind};
use crate::sim::{Body, Field, Kind, Settings, Solver, limits};

/// `lesson` and `step` belong to lessons, which read them for themselves.
pub(super) const ROOT_KEYS: &[&str] =
    &["format", "about", "world", "body", "fill", "joint", "push", "burst", "lesson", "step"];
const WORLD_KEYS: &[&str] = &[
    "solver",
    "epsilon",
    "gravity",
    "restitution",
    "friction",
    "rotation",
    "sticky",
    "table_friction",
    "rolling_resistance",
    "collide",
    "dt",
    "walls",
    "arena",
    "view",
];
const BODY_KEYS: &[&str] = &[
    "name",
    "shape",
    "radius",
    "size",
    "vertices",
    "position",
    "velocity",
    "mass",
    "kind",
    "angle",
    "spin",
    "restitution",
    "friction",
    "sticky",
    "rotation",
    "stiffness",
    "colour",
    "caption",
];
const FILL_KEYS: &[&str] =
    &["count", "area", "shape", "radius", "size", "vertices", "mass", "speed", "seed", "colour"];
const BOX: &str = "four numbers, [xmin, ymin, xmax, ymax]";
const MOST_FILLS: usize = 1000;

pub(super) fn scene(text: Arc<str>) -> Result<Scene, Refusal> {
    read_any_format(text, true)
}

/// Tables that were copied out of a file, perhaps without its `format` line.
pub(super) fn fragment(text: Arc<str>) -> Result<Scene, Refusal> {
    read_any_format(text, false)
}

fn read_any_format(text: Arc<str>, needs_format: bool) -> Result<Scene, Refusal> {
    let Some((upgraded, added_lines)) = upgrade(&text) else { return read(text, needs_format) };
    let scene = read(upgraded.into(), needs_format).map_err(|it| added_lines.discount(it))?;
    Ok(Scene { text, added_lines, ..scene })
}

fn read(text: Arc<str>, needs_format: bool) -> Result<Scene, Refusal> {
    let (mut about, mut captions) = (None, BTreeMap::new());
    let (mut world, mut bodies, mut fills, mut parts) = (None, Vec::new(), Vec::new(), Vec::new());
    // These name bodies, so they are read once all of those are known.
    let (mut total, mut mechanism_parts) = (0_usize, Vec::new());
    for span in document::split(&text) {
        let section = Section::parse(&text, span.clone())?;
        if parts.is_empty() && (needs_format || section.peek("format").is_some()) {
            section.check_format("a scene", FORMAT, ROOT_KEYS)?;
        }
        let root = section.root(ROOT_KEYS)?;
        let mut content = Content::Other;
        if let Some(fields) = root.table("world", "[world]", WORLD_KEYS)? {
            if world.replace(read_world(&fields)?).is_some() {
                return Err(root.fault("world", "is given twice; keep one [world] table"));
            }
            content = Content::World;
        }
        if let Some(fields) = root.table("about", "[about]", about::KEYS)?
            && about.replace(About::read(&fields)?).is_some()
        {
            return Err(root.fault("about", "is given twice; keep one [about] table"));
        }
        for fields in root.tables("body", "a body", BODY_KEYS)? {
            total += 1;
            limits::check_count(total).map_err(|invalid| root.fault("body", invalid.problem))?;
            content = Content::Body(bodies.len());
            let caption = about::short_text(&fields, "caption")?;
            captions.extend(caption.map(|caption| (bodies.len() as u32, caption)));
            bodies.push(read_body(&fields)?);
        }
        for (place, fields) in root.tables("fill", "a fill", FILL_KEYS)?.iter().enumerate() {
            if fills.len() == MOST_FILLS {
                return Err(root.fault("fill", format!("is past the limit of {MOST_FILLS} fills")));
            }
            let fill = read_fill(fields)?;
            total = total.saturating_add(fill.count);
            checked(fields, limits::check_count(total))?;
            content = Content::Fill;
            fills.push((fill, parts.len(), place));
        }
        if mechanism::TABLES.iter().any(|name| root.has(name)) {
            mechanism_parts.push(parts.len());
        }
        parts.push(TextPart {
            span,
            content: if parts.is_empty() { Content::Head } else { content },
        });
    }

    let (settings, view) = world.unwrap_or_default();
    for (fill, part, place) in fills {
        // A section's tree is not kept, so it is parsed again to find the line of a fault.
        let made = fill.make(&bodies, &settings).or_else(|invalid| {
            let section = Section::parse(&text, parts[part].span.clone())?;
            let tables = section.root(ROOT_KEYS)?.tables("fill", "a fill", FILL_KEYS)?;
            checked(&tables[place], Err(invalid))
        })?;
        bodies.extend(made);
    }
    (0..).zip(&mut bodies).for_each(|(index, body)| body.origin = Some(index));
    bodies.shrink_to_fit();
    let mut reader = mechanism::Reader::new(&bodies);
    for part in mechanism_parts {
        let section = Section::parse(&text, parts[part].span.clone())?;
        let content = reader.read(&section.root(ROOT_KEYS)?)?;
        if part > 0 {
            parts[part].content = content;
        }
    }
    Ok(Scene {
        settings,
        view,
        about: Arc::new(about.unwrap_or_default()),
        captions: Arc::new(captions),
        mechanism: Arc::new(reader.finish()),
        bodies: Arc::new(bodies),
        converted: Arc::clone(&text),
        text,
        parts: parts.into(),
        added_lines: AddedLines::default(),
    })
}

/// What the window is first to show.
pub(crate) fn read_view(fields: &Fields) -> Result<Option<Aabb>, Refusal> {
    read_box(fields, Field::View)
}

fn read_box(fields: &Fields, field: Field) -> Result<Option<Aabb>, Refusal> {
    let area = fields.numbers(field.name(), BOX)?.map(Aabb::from_array);
    checked(fields, area.iter().try_for_each(|area| limits::check_box(field, area)))?;
    Ok(area)
}

fn read_world(fields: &Fields) -> Result<(Settings, Option<Aabb>), Refusal> {
    let default = Settings::default();
    let epsilon = fields.number("epsilon")?.unwrap_or(default.epsilon.get());
    checked(fields, limits::within(Field::Epsilon, &[epsilon], &limits::EPSILON))?;
    let arena = fields.numbers("arena", "three numbers, [x, y, radius]")?;
    let settings = Settings {
        solver: fields.choice("solver", &Solver::NAMED)?.unwrap_or(default.solver),
        epsilon: Epsilon::new(epsilon).map_err(Refusal::new)?,
        gravity: fields.numbers("gravity", VECTOR)?.map_or(default.gravity, DVec2::from),
        restitution: fields.number("restitution")?.unwrap_or(default.restitution),
        friction: fields.number("friction")?.unwrap_or(default.friction),
        rotation: fields.flag("rotation")?.unwrap_or(default.rotation),
        sticky: fields.flag("sticky")?.unwrap_or(default.sticky),
        table_friction: fields.number("table_friction")?.unwrap_or_default(),
        rolling_resistance: fields.number("rolling_resistance")?.unwrap_or_default(),
        collide: fields.flag("collide")?.unwrap_or(default.collide),
        dt: fields.number("dt")?.unwrap_or(default.dt),
        walls: read_box(fields, Field::Walls)?,
        arena: arena.map(|[x, y, radius]| Arena { centre: DVec2::new(x, y), radius }),
        threads: default.threads,
    };
    checked(fields, limits::check_settings(&settings))?;
    Ok((settings, read_view(fields)?))
}

fn is_segment(shape: &Shape) -> bool {
    matches!(shape.kind(), ShapeKind::Segment { .. })
}

fn read_body(fields: &Fields) -> Result<Body, Refusal> {
    let shape = shape::read(fields)?;
    // A segment has no area, and so no mass to move with.
    let usual_kind = if is_segment(&shape) { Kind::Fixed } else { Kind::Dynamic };
    let position = fields.required("position", fields.numbers("position", VECTOR)?, "[0, 0]")?;
    let body = Body {
        mass: fields.number("mass")?,
        restitution: fields.number("restitution")?,
        friction: fields.number("friction")?,
        sticky: fields.flag("sticky")?,
        rotation: fields.flag("rotation")?,
        colour: colour::read(fields)?,
        ..Body::new(shape, position.into())
            .with_softness(fields.number("stiffness")?)
            .with_name(fields.text("name")?.unwrap_or_default())
            .with_kind(fields.choice("kind", &Kind::NAMED)?.unwrap_or(usual_kind))
            .with_velocity(fields.numbers("velocity", VECTOR)?.unwrap_or_default().into())
            .with_angle(fields.number("angle")?.unwrap_or_default())
            .with_spin(fields.number("spin")?.unwrap_or_default())
    };
    checked(fields, limits::check_body(&body))?;
    Ok(body.settled())
}

fn read_fill(fields: &Fields) -> Result<Fill, Refusal> {
    let count = fields.required("count", fields.whole("count")?, "100")?;
    let shape = shape::read(fields)?;
    if is_segment(&shape) {
        let problem = "cannot be a segment here: a fill's bodies move, and a segment is fixed or a \
                       sensor; use a thin capsule";
        return Err(fields.fault("shape", problem));
    }
    let model = Body {
        mass: fields.number("mass")?,
        colour: colour::read(fields)?,
        ..Body::new(shape, DVec2::ZERO)
    };
    let speed = fields.number("speed")?.unwrap_or_default();
    checked(
        fields,
        limits::check_body(&model).and(limits::within(Field::Speed, &[speed], &limits::SPEED)),
    )?;
    Ok(Fill {
        count: count.try_into().unwrap_or(usize::MAX),
        area: fields.required("area", read_box(fields, Field::Area)?, "[-10, -5, 10, 5]")?,
        model,
        speed,
        seed: fields.whole("seed")?.unwrap_or_default(),
    })
}
