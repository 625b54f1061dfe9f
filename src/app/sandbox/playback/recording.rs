//! What is kept of a run for show: samples for plots and trails, the glow of hits, and the last impacts.

use std::sync::Arc;

use glam::DVec2;

use super::hits::Hits;
use super::paths::{Fix, Paths};
use super::pistons::Pistons;
use crate::geometry::CompactFigure;
use crate::measure::{Container, Floor, Gas, Readings, Rounding};
use crate::sim::{Impact, Kind, SoftForce, Totals, WallTally, World};

/// One step of the step button under `exact`, and the usual interval between samples.
pub const FRAME: f64 = 1.0 / 60.0;
/// When there are more samples than this, the older half is thinned.
const MOST_SAMPLES: usize = 3000;
/// Each sample holds this many of the first bodies, and those that are watched.
const FOLLOWED: usize = 64;
const MOST_IMPACTS: usize = 200;
/// Among few bodies, a soft hit is sampled as it begins, and then after each so many of its steps.
const STEPS_PER_SAMPLE: u32 = 12;
const FEW: usize = 12;
/// Seconds of the wall clock.
const LONGEST_GLOW: f64 = 0.6;
const SHORTEST_GLOW: f64 = 0.05;
const EASING_TIME: f64 = 0.4;
/// A glow lasts no more than this share of the time between a body's hits, or a gas would be all glow.
const GLOW_SHARE: f64 = 0.2;
/// The rate of hits is an average over this many seconds, shared among the bodies.
const RATE_MEMORY: f64 = 60.0;
const NEVER: f64 = f64::NEG_INFINITY;

pub struct Followed {
    pub index: usize,
    pub figure: CompactFigure,
    pub readings: Readings,
    /// `None` at an edit, as the forces are not known until time runs again.
    pub acceleration: Option<DVec2>,
}

#[derive(Clone)]
pub struct Sample {
    pub time: f64,
    pub totals: Totals,
    pub rounding: Rounding,
    floor: Floor,
    pub gas: Gas,
    pub container: Option<Container>,
    pub wall_tally: WallTally,
    pub pistons: Pistons,
    pub bodies: Arc<[Followed]>,
}

impl Sample {
    /// Measured from the floor.
    pub fn potential(&self) -> f64 {
        self.floor.total_potential(&self.totals)
    }

    pub fn centre_of_mass(&self) -> DVec2 {
        self.totals.centre_of_mass().unwrap_or_default().0
    }

    pub fn fix(&self, index: usize) -> Option<Fix> {
        let Readings { centroid, velocity, .. } = self.body(index)?.readings;
        Some(Fix { time: self.time, place: centroid, velocity })
    }

    pub fn body(&self, index: usize) -> Option<&Followed> {
        self.bodies
            .get(index)
            .filter(|body| body.index == index)
            .or_else(|| self.bodies.iter().rfind(|body| body.index == index))
    }
}

/// The two solvers side by side at one time.
#[derive(Clone)]
pub struct Comparison {
    pub time: f64,
    pub energies: [f64; 2],
    /// The largest distance between a body and its ghost.
    pub divergence: f64,
}

#[derive(Clone)]
pub struct Recording {
    /// Copies share them, as one is made for each frame.
    pub samples: Vec<Arc<Sample>>,
    pub comparison: Vec<Comparison>,
    pub paths: Paths,
    pub hits: Hits,
    /// With their hits up to the latest moment that has been reached.
    pistons: Pistons,
    /// The moment of the latest hit that they have, and what that was when time last stopped.
    last_counted: f64,
    counted_until: f64,
    /// The steps of soft hits since the last sample.
    soft_steps: u32,
    /// Whether the paths are on show, so that even a long jump has to be sampled at each frame.
    pub is_tracing: bool,
    /// Bodies to follow besides the first ones.
    pub watched: Vec<usize>,
    /// When on the wall clock each body was last hit, and when any was.
    hit_at: Vec<f64>,
    last_hit_at: f64,
    /// The hits that a body takes in a second of the wall clock, smoothed, and how long each glows.
    hit_rate: f64,
    glow_time: f64,
    clock: f64,
    /// The impacts of the latest moment that had any.
    pub impacts: Vec<Impact>,
    /// How far each body was moved out of an overlap at once. It is drawn gliding there instead.
    parted: Vec<DVec2>,
    easing: f64,
}

impl Default for Recording {
    fn default() -> Self {
        Self {
            samples: Vec::new(),
            comparison: Vec::new(),
            paths: Paths::default(),
            hits: Hits::default(),
            pistons: Pistons::default(),
            last_counted: 0.0,
            counted_until: 0.0,
            soft_steps: 0,
            is_tracing: false,
            watched: Vec::new(),
            hit_at: Vec::new(),
            last_hit_at: NEVER,
            hit_rate: 0.0,
            glow_time: LONGEST_GLOW,
            clock: 0.0,
            impacts: Vec::new(),
            parted: Vec::new(),
            easing: 0.0,
        }
    }
}

/// The older samples are left evenly spread in time, so that however long the run, a step in a plot
/// stays narrower than the plot can show.
fn thin<T>(samples: &mut Vec<T>, time: fn(&T) -> f64) {
    if samples.len() > MOST_SAMPLES {
        let (first, recent) = (time(&samples[0]), time(&samples[MOST_SAMPLES / 2]));
        // As a power of two, each spacing has its slots begin where some of the last one's did.
        let spacing = ((recent - first) / (MOST_SAMPLES / 3) as f64).log2().ceil().exp2();
        let mut last_slot = None;
        samples.retain(|sample| {
            let slot = Some(((time(sample) - first) / spacing) as u64);
            time(sample) >= recent || std::mem::replace(&mut last_slot, slot) != slot
        });
    }
}

impl Recording {
    #[inline]
    pub fn impact(&mut self, impact: &Impact) {
        if self.impacts.last().is_some_and(|last| last.moment != impact.moment) {
            self.impacts.clear();
        }
        // A moment that is played again has the same impacts.
        if self.impacts.len() < MOST_IMPACTS && !self.impacts.contains(impact) {
            self.impacts.push(*impact);
        }
        if let Some(duration) = impact.duration() {
            self.hits.close(impact, duration);
        }
        // What is played again has been counted.
        if !self.pistons.all().is_empty() && impact.moment > self.counted_until {
            self.pistons.take(impact);
            self.last_counted = impact.moment;
        }
        self.last_hit_at = self.clock;
        for index in [Some(impact.first), impact.second.index()].into_iter().flatten() {
            if index >= self.hit_at.len() {
                self.hit_at.resize(index + 1, NEVER);
            }
            self.hit_at[index] = self.clock;
        }
    }

    /// Says whether a sample is due, so that the plots follow a hit that is shorter than a frame.
    pub fn soft_force(&mut self, force: &SoftForce) -> bool {
        self.hits.record(force);
        let is_new =
            self.samples.last().is_some_and(|it| it.bodies.len() <= FEW && it.time < force.time);
        self.soft_steps += u32::from(is_new);
        is_new && (force.began > self.end() || self.soft_steps >= STEPS_PER_SAMPLE)
    }

    /// How brightly a body glows from its last hit, from 0 to 1.
    #[inline]
    pub fn glow(&self, index: usize) -> f32 {
        let age = self.clock - self.hit_at.get(index).unwrap_or(&NEVER);
        (1.0 - age / self.glow_time).max(0.0) as f32
    }

    /// Suits the length of a glow to the `impacts` among some bodies in `elapsed` seconds.
    pub fn suit_glow_to(&mut self, impacts: u64, bodies: usize, elapsed: f64) {
        let bodies = bodies.max(1) as f64;
        // An impact is a hit for each of two bodies.
        let rate = 2.0 * impacts as f64 / bodies / elapsed;
        self.hit_rate += (rate - self.hit_rate) * (elapsed * bodies / RATE_MEMORY).min(0.1);
        self.glow_time = (GLOW_SHARE / self.hit_rate).clamp(SHORTEST_GLOW, LONGEST_GLOW);
    }

    pub fn depenetrated(&mut self, index: usize, shift: DVec2) {
        if self.easing > 0.0 {
            (self.parted, self.easing) = (self.offsets().map(|offset| -offset).collect(), 0.0);
        }
        self.parted.resize(self.parted.len().max(index + 1), DVec2::ZERO);
        self.parted[index] += shift;
    }

    /// How far from its true place each body is drawn, as far as the last one that glides.
    pub fn offsets(&self) -> impl Iterator<Item = DVec2> + '_ {
        let left = (1.0 - self.easing).powi(3);
        self.parted.iter().map(move |&shift| shift * -left)
    }

    pub fn age(&mut self, elapsed: f64, playing: bool) {
        self.clock += elapsed;
        self.easing += elapsed / EASING_TIME;
        if self.easing >= 1.0 || !playing || self.parted.is_empty() {
            (self.parted, self.easing) = Default::default();
        }
    }

    pub fn is_animating(&self) -> bool {
        self.last_hit_at + self.glow_time > self.clock || !self.parted.is_empty()
    }

    /// Draws every body in its true place, and says whether any was gliding there.
    pub fn end_glide(&mut self) -> bool {
        !std::mem::take(&mut self.parted).is_empty()
    }

    pub fn end_animations(&mut self) {
        self.hit_at.clear();
        self.last_hit_at = NEVER;
        self.parted.clear();
    }

    /// The time of the last sample.
    pub fn end(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.time)
    }

    /// The frames between samples: more where summing over the bodies takes a while.
    pub fn sparseness(world: &World) -> f64 {
        (1 + world.count() / 8000) as f64
    }

    /// Takes a sample, unless this moment is covered already. `has_run` is false at an edit.
    pub fn sample(&mut self, world: &World, has_run: bool) {
        self.counted_until = self.last_counted;
        let spacing = FRAME * (Self::sparseness(world) - 1.0);
        if self.samples.last().is_some_and(|last| world.timestamp() <= last.time + spacing) {
            return;
        }
        let others =
            self.watched.iter().copied().filter(|index| (FOLLOWED..world.count()).contains(index));
        let rounding = Rounding::of(world);
        let follow = |index: usize| Followed {
            index,
            figure: CompactFigure::new(
                &world.initial_bodies()[index].shape,
                world.motions()[index].position,
                world.motions()[index].angle,
            ),
            readings: rounding.readings(world, index),
            acceleration: has_run.then(|| rounding.acceleration(world, index)),
        };
        let bodies = (0..world.count().min(FOLLOWED)).chain(others).map(follow).collect();
        let gas = Gas::of(world);
        self.pistons = self.pistons.found_in(world, &gas);
        let sample = Sample {
            time: world.timestamp(),
            totals: rounding.totals(world),
            rounding,
            floor: Floor::of(world),
            container: Container::of(world, &gas),
            gas,
            wall_tally: world.wall_tally(),
            pistons: self.pistons.clone(),
            bodies,
        };
        self.extend_paths(&sample, world);
        self.samples.push(sample.into());
        self.soft_steps = 0;
        thin(&mut self.samples, |sample| sample.time);
    }

    fn extend_paths(&mut self, now: &Sample, world: &World) {
        let before = self.samples.last();
        let centre_at = |time: f64| match before {
            Some(before) => {
                let share = (time - before.time) / (now.time - before.time);
                before.centre_of_mass().lerp(now.centre_of_mass(), share)
            }
            None => now.centre_of_mass(),
        };
        let followed = now.bodies.iter().map(|body| body.index);
        for index in followed.filter(|&index| world.initial_bodies()[index].kind == Kind::Dynamic) {
            if let Some(fix) = now.fix(index) {
                self.paths.follow(index, before.and_then(|it| it.fix(index)), fix, centre_at);
            }
        }
    }

    pub fn compare(&mut self, world: &World, ghost: &World) {
        if self.comparison.last().is_none_or(|last| world.timestamp() > last.time) {
            let moving = world.initial_bodies().iter().map(|body| body.kind == Kind::Dynamic);
            // The two may stand up to half a step apart in time.
            let lag = world.timestamp() - ghost.timestamp();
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
                time: world.timestamp(),
                energies: [world, ghost].map(|world| {
                    let totals = world.totals();
                    Floor::of(world).energy(&totals)
                }),
                divergence,
            });
            thin(&mut self.comparison, |sample| sample.time);
        }
    }

    /// Takes the plots and trails of an earlier copy.
    pub fn go_back_to(&mut self, earlier: &Self) {
        self.samples.clone_from(&earlier.samples);
        self.comparison.clone_from(&earlier.comparison);
        self.paths.clone_from(&earlier.paths);
        self.hits.clone_from(&earlier.hits);
        self.pistons.clone_from(&earlier.pistons);
        (self.last_counted, self.counted_until) = (earlier.last_counted, earlier.counted_until);
    }

    /// Drops what a new future makes untrue.
    pub fn forget_from(&mut self, time: f64) {
        self.samples.truncate(self.samples.partition_point(|sample| sample.time < time));
        if self.last_counted > time {
            self.pistons = self.samples.last().map(|it| it.pistons.clone()).unwrap_or_default();
            self.last_counted = time;
        }
        self.comparison.truncate(self.comparison.partition_point(|sample| sample.time < time));
        self.paths.forget_from(time);
        self.hits.forget_from(time);
        self.impacts.clear();
    }

    /// Drops everything that names a body by its index.
    pub fn forget_bodies(&mut self) {
        for sample in self.samples.iter_mut().map(Arc::make_mut) {
            (sample.bodies, sample.pistons) = Default::default();
        }
        (self.paths, self.hits, self.pistons) = Default::default();
        self.end_animations();
    }
}
