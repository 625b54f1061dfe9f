//! What is kept of a run for show: samples for plots and trails, flashes, and the last impacts.

use glam::DVec2;

use super::playback::FRAME;
use crate::geometry::Figure;
use crate::sim::{Impact, Kind, Totals, World, thin_out};

/// When there are more samples than this, every other one of the older half is dropped.
const MOST_SAMPLES: usize = 3000;
/// Each sample holds this many of the first bodies, and the selected pair.
const FOLLOWED: usize = 64;
const MOST_FLASHES: usize = 48;
const MOST_IMPACTS: usize = 200;
/// Seconds of the wall clock.
const FLASH_TIME: f64 = 0.35;
const EASING_TIME: f64 = 0.4;

pub struct Followed {
    pub index: usize,
    pub figure: Figure,
    pub velocity: DVec2,
}

pub struct Sample {
    pub time: f64,
    pub totals: Totals,
    pub bodies: Vec<Followed>,
}

impl Sample {
    pub fn body(&self, index: usize) -> Option<&Followed> {
        self.bodies
            .get(index)
            .filter(|body| body.index == index)
            .or_else(|| self.bodies.iter().rfind(|body| body.index == index))
    }
}

/// The two solvers side by side at one time.
pub struct Comparison {
    pub time: f64,
    pub energies: [f64; 2],
    /// The largest distance between a body and its ghost.
    pub divergence: f64,
}

pub struct Flash {
    pub point: DVec2,
    /// The body whose size sets the flash's.
    pub body: usize,
    /// From 0 to 1.
    pub age: f64,
}

#[derive(Default)]
pub struct Recording {
    pub samples: Vec<Sample>,
    pub comparison: Vec<Comparison>,
    pub flashes: Vec<Flash>,
    /// The impacts of the latest moment that had any.
    pub impacts: Vec<Impact>,
    /// Bodies that were moved out of an overlap at once, and are drawn gliding there instead.
    parted: Vec<(usize, DVec2)>,
    easing: f64,
}

fn thin<T>(samples: &mut Vec<T>) {
    if samples.len() > MOST_SAMPLES {
        thin_out(samples, MOST_SAMPLES / 2);
    }
}

impl Recording {
    #[inline]
    pub fn impact(&mut self, impact: &Impact) {
        if self.impacts.last().is_some_and(|last| last.moment != impact.moment) {
            self.impacts.clear();
        }
        if self.impacts.len() < MOST_IMPACTS {
            self.impacts.push(*impact);
        }
        // Those of one frame are capped, so that the rest are not starved.
        let crowded =
            self.flashes.iter().rev().nth(MOST_FLASHES / 8).is_some_and(|flash| flash.age == 0.0);
        if self.flashes.len() < MOST_FLASHES && !crowded {
            self.flashes.push(Flash { point: impact.point, body: impact.first, age: 0.0 });
        }
    }

    pub fn depenetrated(&mut self, index: usize, shift: DVec2) {
        if self.easing > 0.0 {
            (self.parted, self.easing) =
                (self.offsets().map(|(index, offset)| (index, -offset)).collect(), 0.0);
        }
        self.parted.push((index, shift));
    }

    /// How far from its true place each gliding body is drawn.
    pub fn offsets(&self) -> impl Iterator<Item = (usize, DVec2)> + '_ {
        let left = (1.0 - self.easing).powi(3);
        self.parted.iter().map(move |&(index, shift)| (index, shift * -left))
    }

    pub fn age(&mut self, elapsed: f64, playing: bool) {
        self.flashes.retain_mut(|flash| {
            flash.age += elapsed / FLASH_TIME;
            flash.age < 1.0
        });
        self.easing += elapsed / EASING_TIME;
        if self.easing >= 1.0 || !playing || self.parted.is_empty() {
            (self.parted, self.easing) = Default::default();
        }
    }

    pub fn is_animating(&self) -> bool {
        !(self.flashes.is_empty() && self.parted.is_empty())
    }

    pub fn end_animations(&mut self) {
        self.flashes.clear();
        self.parted.clear();
    }

    /// The time of the last sample.
    pub fn end(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.time)
    }

    /// The frames between samples: more where summing over the bodies takes a while.
    pub fn sparseness(&self, world: &World) -> f64 {
        (1 + world.count() / 8000) as f64
    }

    /// Takes a sample, unless this moment is covered already.
    pub fn sample(&mut self, world: &World, selected: [Option<usize>; 2]) {
        let spacing = FRAME * (self.sparseness(world) - 1.0);
        if self.samples.last().is_some_and(|last| world.time() <= last.time + spacing) {
            return;
        }
        let others = selected
            .into_iter()
            .flatten()
            .filter(|index| (FOLLOWED..world.count()).contains(index));
        let follow = |index: usize| Followed {
            index,
            figure: world.figure(index),
            velocity: world.motions()[index].velocity,
        };
        let bodies = (0..world.count().min(FOLLOWED)).chain(others).map(follow).collect();
        self.samples.push(Sample { time: world.time(), totals: world.totals(), bodies });
        thin(&mut self.samples);
    }

    pub fn compare(&mut self, world: &World, ghost: &World) {
        if self.comparison.last().is_none_or(|last| world.time() > last.time) {
            let moving = world.cast().iter().map(|body| body.kind == Kind::Dynamic);
            // The two may stand up to half a step apart in time.
            let lag = world.time() - ghost.time();
            let distances = world
                .motions()
                .iter()
                .zip(ghost.motions())
                .map(|(a, b)| a.position.distance(b.position + b.velocity * lag));
            let divergence = distances
                .zip(moving)
                .filter(|&(_, moves)| moves)
                .fold(0.0, |most, (distance, _)| distance.max(most));
            self.comparison.push(Comparison {
                time: world.time(),
                energies: [world.energy(), ghost.energy()],
                divergence,
            });
            thin(&mut self.comparison);
        }
    }

    /// Drops what a new future makes untrue.
    pub fn forget_from(&mut self, time: f64) {
        self.samples.truncate(self.samples.partition_point(|sample| sample.time < time));
        self.comparison.truncate(self.comparison.partition_point(|sample| sample.time < time));
        self.impacts.clear();
    }

    /// Drops everything that names a body by its index.
    pub fn forget_bodies(&mut self) {
        self.samples.iter_mut().for_each(|sample| sample.bodies = Vec::new());
        self.end_animations();
    }
}
