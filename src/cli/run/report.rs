//! The end state of a run, for a program or for a person.

use std::io::{self, Write};

use glam::DVec2;
use serde::{Serialize, Serializer};

use crate::geometry::Relation;
use crate::measure::Floor;
use crate::sim::{Totals, World};
use crate::text::{brief, excerpt, grouped};

#[derive(Serialize)]
struct RunReport<'a> {
    time: f64,
    solver: &'static str,
    collisions: u64,
    warnings: Vec<String>,
    energy: Change<f64>,
    kinetic_energy: Change<f64>,
    momentum: Change<[f64; 2]>,
    angular_momentum: Change<f64>,
    #[serde(serialize_with = "each_body")]
    bodies: &'a World,
}

#[derive(Serialize)]
struct Change<T> {
    start: T,
    end: T,
}

#[derive(Serialize)]
struct BodyReport<'a> {
    name: Option<&'a str>,
    mass: f64,
    position: [f64; 2],
    velocity: [f64; 2],
    angle: f64,
    spin: f64,
    relation: &'static str,
}

/// Streams the bodies, so that a million of them take no second copy.
fn each_body<S: Serializer>(world: &&World, serializer: S) -> Result<S::Ok, S::Error> {
    let rows = world.initial_bodies().iter().zip(world.motions()).zip(world.relations());
    serializer.collect_seq(rows.map(|((body, motion), relation)| BodyReport {
        name: body.name(),
        mass: body.mass(),
        position: motion.position.into(),
        velocity: motion.velocity.into(),
        angle: motion.angle,
        spin: motion.spin,
        relation: relation.name(),
    }))
}

pub fn json(out: &mut impl Write, before: &Totals, end: &World) -> io::Result<()> {
    let (after, floor) = (end.totals(), Floor::of(end));
    let report = RunReport {
        time: end.time(),
        solver: end.solver().name(),
        collisions: end.collisions(),
        warnings: end.warnings().iter().map(ToString::to_string).collect(),
        energy: Change { start: floor.energy(before), end: floor.energy(&after) },
        kinetic_energy: Change { start: before.kinetic, end: after.kinetic },
        momentum: Change { start: before.momentum.into(), end: after.momentum.into() },
        angular_momentum: Change { start: before.angular_momentum, end: after.angular_momentum },
        bodies: end,
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}

pub fn table(out: &mut impl Write, before: &Totals, end: &World) -> io::Result<()> {
    let number = |x: f64| brief(x, 6);
    let vector = |v: DVec2| format!("({}, {})", number(v.x), number(v.y));
    let (after, floor) = (end.totals(), Floor::of(end));
    writeln!(out, "time        {} s", number(end.time()))?;
    writeln!(out, "solver      {}", end.solver())?;
    writeln!(out, "collisions  {}", grouped(end.collisions()))?;
    let (energy, change) = (
        [before, &after].map(|totals| number(floor.energy(totals))),
        brief(floor.energy(&after) - floor.energy(before), 3),
    );
    writeln!(out, "energy      {} → {} J, a change of {change} J", energy[0], energy[1])?;
    writeln!(out, "momentum    {} → {} kg·m/s", vector(before.momentum), vector(after.momentum))?;
    end.warnings().iter().try_for_each(|warning| writeln!(out, "warning     {warning}"))?;

    let names = || (0..end.count()).map(|index| excerpt(&end.label(index)));
    let width = names().map(|name| name.chars().count()).fold(4, usize::max);
    let mut row = |name: &str, cells: [String; 7], relation: &str| {
        write!(out, "{name:width$}")?;
        cells.iter().try_for_each(|cell| write!(out, " {cell:>12}"))?;
        writeln!(out, "  {relation}")
    };
    row(
        &format!("\n{:width$}", "body"),
        ["mass", "x", "y", "vx", "vy", "angle", "spin"].map(String::from),
        "relation",
    )?;
    for ((name, body), relation) in names().zip(end.bodies()).zip(end.relations()) {
        let (p, v) = (body.position(), body.velocity());
        row(
            &name,
            [body.mass(), p.x, p.y, v.x, v.y, body.angle(), body.spin()].map(number),
            Relation::name(relation),
        )?;
    }
    Ok(())
}
