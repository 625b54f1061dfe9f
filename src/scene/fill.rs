//! Scattering bodies without overlap.
//!
//! A seed must give the same bodies in every release, so the generator is a named one, numbers are
//! made from its raw bits, and overlap is decided by the exact relation. A test pins the output.

use std::f64::consts::TAU;

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::geometry::{Aabb, Epsilon, Figure, Relation, relate};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::{Body, Field, Invalid, Kind, Problem};

/// The share of the area up to which bodies are thrown at random. Random throws jam near 0.55, so
/// denser fills take their places from a lattice.
const THROWN_DENSITY: f64 = 0.42;
/// Throws for each body, and a few more for small fills, before the lattice is tried instead.
const THROWS: (usize, usize) = (12, 20_000);
/// The lattice's pitch is this much more than a body's size, so that rounding cannot close a gap.
const LATTICE_SLACK: f64 = 1.0 + 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct Fill {
    pub count: usize,
    pub area: Aabb,
    /// Gives the shape and the mass.
    pub model: Body,
    pub speed: f64,
    pub seed: u64,
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// From 0 up to 1.
    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn point(&mut self, room: &Aabb) -> DVec2 {
        (room.min + room.size() * DVec2::new(self.unit(), self.unit())).min(room.max)
    }
}

/// The solid bodies that are already in a fill's area.
struct Obstacles {
    figures: Vec<Figure>,
    sweep: HierarchicalGrid,
}

impl Obstacles {
    fn among(bodies: &[Body], area: &Aabb) -> Self {
        let solid = bodies.iter().filter(|body| body.kind != Kind::Sensor).map(Body::figure);
        let figures: Vec<Figure> = solid.filter(|figure| figure.bounds(0.0).meets(area)).collect();
        let sweep = HierarchicalGrid::new(
            &figures.iter().map(|figure| figure.bounds(0.0)).collect::<Vec<_>>(),
        );
        Self { figures, sweep }
    }

    fn leave_room_for(&self, figure: &Figure) -> bool {
        self.sweep.meeting(&figure.bounds(0.0)).all(|k| apart(&self.figures[k], figure))
    }
}

fn apart(a: &Figure, b: &Figure) -> bool {
    relate(a, b, Epsilon::ZERO).relation == Relation::Separate
}

impl Fill {
    /// The new bodies: each wholly inside the area and the walls, and clear of the solid ones
    /// among `existing`.
    pub fn make(&self, existing: &[Body], walls: Option<Aabb>) -> Result<Vec<Body>, Invalid> {
        let area = walls.map_or(self.area, |walls| walls.intersection(self.area));
        let figure = self.model.figure();
        let room = area.grown(-figure.extent());
        let density = self.count as f64 * self.model.shape.area() / (area.size().x * area.size().y);
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(self.seed));
        let places = if self.count == 0 {
            Some(Vec::new())
        } else if room.min.cmpgt(room.max).any() || density > 1.0 {
            None
        } else {
            let obstacles = Obstacles::among(existing, &area);
            let thrown = (density <= THROWN_DENSITY)
                .then(|| self.throw(&figure, &room, &obstacles, &mut dice))
                .flatten();
            thrown.or_else(|| self.pick_from_lattice(&figure, &room, &obstacles, &mut dice))
        };
        let places = places.ok_or(Field::Count.has(Problem::DoesNotFit { count: self.count }))?;
        let launch = |place: DVec2| {
            let (sin, cos) = libm::sincos(TAU * dice.unit());
            self.model.clone().at(place).with_velocity(DVec2::new(cos, sin) * self.speed + 0.0)
        };
        Ok(places.into_iter().map(launch).collect())
    }

    fn throw(
        &self,
        figure: &Figure,
        room: &Aabb,
        obstacles: &Obstacles,
        dice: &mut Dice,
    ) -> Option<Vec<DVec2>> {
        // A grid of linked lists, with cells no smaller than a body and no more of them than bodies.
        let most = (self.count as f64).sqrt().ceil();
        let fitting =
            (room.size() / (figure.extent() * 2.0 * LATTICE_SLACK)).floor().max(DVec2::ONE);
        let columns = fitting.x.min(most.max(most * most / fitting.y).floor());
        let cells = DVec2::new(columns, fitting.y.min((most * most / columns).ceil()));
        let (columns, rows) = (cells.x as usize, cells.y as usize);
        let mut heads: Vec<Option<u32>> = vec![None; columns * rows];
        let mut placed: Vec<(DVec2, Option<u32>)> = Vec::with_capacity(self.count);

        for _ in 0..THROWS.0 * self.count + THROWS.1 {
            let candidate = figure.at(dice.point(room));
            let cell = (candidate.centre - room.min) / room.size() * cells;
            let (column, row) =
                ((cell.x as usize).min(columns - 1), (cell.y as usize).min(rows - 1));
            let near =
                |middle: usize, count: usize| middle.saturating_sub(1)..(middle + 2).min(count);
            let mut neighbours = near(row, rows)
                .flat_map(|row| &heads[row * columns..][near(column, columns)])
                .flat_map(|&head| std::iter::successors(head, |&k| placed[k as usize].1));
            if neighbours.all(|k| apart(&figure.at(placed[k as usize].0), &candidate))
                && obstacles.leave_room_for(&candidate)
            {
                let earlier = heads[row * columns + column].replace(placed.len() as u32);
                placed.push((candidate.centre, earlier));
                if placed.len() == self.count {
                    return Some(placed.into_iter().map(|(place, _)| place).collect());
                }
            }
        }
        None
    }

    /// Takes random sites of the widest lattice that has enough free ones: hexagonal for circles,
    /// unless a square one fits more.
    fn pick_from_lattice(
        &self,
        figure: &Figure,
        room: &Aabb,
        obstacles: &Obstacles,
        dice: &mut Dice,
    ) -> Option<Vec<DVec2>> {
        let tightest = figure.extent() * 2.0 * LATTICE_SLACK;
        let cell = (room.size() + tightest) / tightest;
        let mut widening = (cell.x * cell.y / self.count as f64).sqrt().max(1.0) * 1.1;
        let mut work = 0.0;
        loop {
            for staggered in
                [true, false].into_iter().filter(|&staggered| figure.is_round() || !staggered)
            {
                let pitch = tightest
                    * widening
                    * DVec2::new(1.0, if staggered { 0.75_f64.sqrt() } else { 1.0 });
                let counts = (room.size() / pitch).floor() + 1.0;
                if counts.x * counts.y < self.count as f64 {
                    continue;
                }
                work += counts.x * counts.y;
                if work > (THROWS.0 * self.count + 100 * THROWS.1) as f64 {
                    return None;
                }
                let site = |column: u64, row: u64| {
                    let shift = if staggered && row % 2 == 1 { 0.5 } else { 0.0 };
                    room.min + pitch * DVec2::new(column as f64 + shift, row as f64)
                };
                let mut sites: Vec<DVec2> = (0..counts.y as u64)
                    .flat_map(|row| (0..counts.x as u64).map(move |column| site(column, row)))
                    .filter(|&site| {
                        site.x <= room.max.x && obstacles.leave_room_for(&figure.at(site))
                    })
                    .collect();
                if sites.len() >= self.count {
                    for k in 0..self.count {
                        let pick = k + (dice.unit() * (sites.len() - k) as f64) as usize;
                        sites.swap(k, pick);
                    }
                    sites.truncate(self.count);
                    return Some(sites);
                }
            }
            if widening == 1.0 {
                return None;
            }
            widening = (widening * 0.9).max(1.0);
        }
    }
}
