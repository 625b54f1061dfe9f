//! Scattering bodies without overlap.
//!
//! A seed must give the same bodies in every release, so the generator is a named one, numbers are
//! made from its raw bits, and overlap is decided by the exact relation. A test pins the output.

use std::f64::consts::TAU;

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::geometry::{
    Aabb, Arena, Boundary, CompactFigure, Epsilon, Figure, Relation, relate, relate_to_boundary,
};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::{Body, Field, Invalid, Kind, Problem, Settings};

/// The share of the area up to which bodies are thrown at random. Random throws jam near 0.55, so
/// denser fills take their places from a lattice.
const THROWN_DENSITY: f64 = 0.42;
/// The throws for each body before the lattice is tried instead, and a few more for small fills.
const THROWS_PER_BODY: usize = 12;
const SPARE_THROWS: usize = 20_000;
/// The lattice sites that may be tried, beyond as many for each body as there were throws.
const SPARE_SITES: usize = 2_000_000;
/// The first lattice is this much wider than would just hold the bodies, and each next is tighter.
const FIRST_WIDENING: f64 = 1.1;
const TIGHTENING: f64 = 0.9;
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

struct Random(Xoshiro256PlusPlus);

impl Random {
    /// From 0 up to 1.
    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn point(&mut self, room: &Aabb) -> DVec2 {
        (room.min + room.size() * DVec2::new(self.unit(), self.unit())).min(room.max)
    }
}

/// The arena, and the solid bodies that are already in a fill's area.
struct Obstacles {
    arena: Option<Boundary>,
    figures: Vec<CompactFigure>,
    sweep: HierarchicalGrid,
}

impl Obstacles {
    fn among(bodies: &[Body], area: &Aabb, arena: Option<Arena>) -> Self {
        let solid = bodies.iter().filter(|body| body.kind != Kind::Sensor).map(Body::figure);
        let inside = solid.filter(|figure| figure.bounds(0.0).meets(area));
        let figures: Vec<CompactFigure> = inside.map(CompactFigure::from).collect();
        let sweep = HierarchicalGrid::new(
            &figures.iter().map(|figure| figure.bounds(0.0)).collect::<Vec<_>>(),
        );
        Self { arena: arena.map(Boundary::Arena), figures, sweep }
    }

    fn leave_room_for(&self, figure: &Figure) -> bool {
        let inside = |arena| relate_to_boundary(figure, arena, Epsilon::ZERO) == Relation::Separate;
        self.arena.as_ref().is_none_or(inside)
            && self
                .sweep
                .meeting(&figure.bounds(0.0))
                .all(|k| apart(&self.figures[k].expand(), figure))
    }
}

fn apart(a: &Figure, b: &Figure) -> bool {
    relate(a, b, Epsilon::ZERO).relation == Relation::Separate
}

impl Fill {
    /// The new bodies: each wholly inside the area, the walls and the arena, and clear of the solid ones
    /// among `existing`.
    pub fn make(&self, existing: &[Body], settings: &Settings) -> Result<Vec<Body>, Invalid> {
        self.make_unless(&|| false, existing, settings)
    }

    /// The same, but it finds no room once `is_abandoned` says that the bodies are not wanted.
    pub fn make_unless(
        &self,
        is_abandoned: &dyn Fn() -> bool,
        existing: &[Body],
        settings: &Settings,
    ) -> Result<Vec<Body>, Invalid> {
        let enclosures =
            settings.walls.into_iter().chain(settings.arena.map(|arena| arena.bounds()));
        let area = enclosures.fold(self.area, |area, enclosure| enclosure.intersection(area));
        let figure = self.model.figure();
        let own = figure.extents();
        let room = Aabb { min: area.min - own.min, max: area.max - own.max };
        let density = self.count as f64 * figure.shape().area() / (area.size().x * area.size().y);
        let mut random = Random(Xoshiro256PlusPlus::seed_from_u64(self.seed));
        let places = if self.count == 0 {
            Some(Vec::new())
        } else if room.min.cmpgt(room.max).any() || density > 1.0 {
            None
        } else {
            let obstacles = Obstacles::among(existing, &area, settings.arena);
            let thrown = (density <= THROWN_DENSITY)
                .then(|| self.throw(&figure, &room, &obstacles, &mut random, is_abandoned))
                .flatten();
            thrown.or_else(|| {
                self.pick_from_lattice(&figure, &room, &obstacles, &mut random, is_abandoned)
            })
        };
        let places = places.ok_or(Field::Count.has(Problem::DoesNotFit { count: self.count }))?;
        let launch = |place: DVec2| {
            let (sin, cos) = libm::sincos(TAU * random.unit());
            self.model.clone().at(place).with_velocity(DVec2::new(cos, sin) * self.speed + 0.0)
        };
        Ok(places.into_iter().map(launch).collect())
    }

    fn throw(
        &self,
        figure: &Figure,
        room: &Aabb,
        obstacles: &Obstacles,
        random: &mut Random,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Option<Vec<DVec2>> {
        // A grid of linked lists, with cells no smaller than a body and no more of them than bodies.
        let most = (self.count as f64).sqrt().ceil();
        let fitting =
            (room.size() / (figure.extents().size() * LATTICE_SLACK)).floor().max(DVec2::ONE);
        let columns = fitting.x.min(most.max(most * most / fitting.y).floor());
        let cells = DVec2::new(columns, fitting.y.min((most * most / columns).ceil()));
        let (columns, rows) = (cells.x as usize, cells.y as usize);
        let mut heads: Vec<Option<u32>> = vec![None; columns * rows];
        let mut placed: Vec<(DVec2, Option<u32>)> = Vec::with_capacity(self.count);

        for _ in (0..THROWS_PER_BODY * self.count + SPARE_THROWS).take_while(|_| !is_abandoned()) {
            let candidate = figure.at(random.point(room));
            let cell = (candidate.position() - room.min) / room.size() * cells;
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
                placed.push((candidate.position(), earlier));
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
        random: &mut Random,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Option<Vec<DVec2>> {
        let tightest = figure.extents().size() * LATTICE_SLACK;
        let cell = (room.size() + tightest) / tightest;
        let mut widening = (cell.x * cell.y / self.count as f64).sqrt().max(1.0) * FIRST_WIDENING;
        let mut work = 0.0;
        loop {
            for staggered in [true, false]
                .into_iter()
                .filter(|&staggered| figure.shape().radius().is_some() || !staggered)
            {
                let pitch = tightest
                    * widening
                    * DVec2::new(1.0, if staggered { 0.75_f64.sqrt() } else { 1.0 });
                let counts = (room.size() / pitch).floor() + 1.0;
                if counts.x * counts.y < self.count as f64 {
                    continue;
                }
                work += counts.x * counts.y;
                if work > (THROWS_PER_BODY * self.count + SPARE_SITES) as f64 || is_abandoned() {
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
                        let pick = k + (random.unit() * (sites.len() - k) as f64) as usize;
                        sites.swap(k, pick);
                    }
                    sites.truncate(self.count);
                    return Some(sites);
                }
            }
            if widening == 1.0 {
                return None;
            }
            widening = (widening * TIGHTENING).max(1.0);
        }
    }
}
