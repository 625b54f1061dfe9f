//! The event-driven solver, which jumps from impact to impact.
//!
//! Each body has a track, valid from its own last impact, and one plan: the next thing it expects.
//! A plan that names another body remembers the version of that body's track, and is made again if
//! it turns out to be stale. Looking at the world reads the tracks and changes nothing, which is
//! why a run does not depend on the frame rate.

mod agenda;
mod cells;
mod contact;
mod fetch;
mod instant;
mod predict;

use glam::DVec2;

use super::broad::{Cell, Layout};
use super::impulse::{Mover, bounce};
use super::state::{Scratch, State};
use super::tolerances::{ELASTIC_RATTLES, LOSSY_RATTLES, RATTLE, speed_noise, squeeze_allowance};
use super::{Cause, Impact, Party, Watch};
use crate::geometry::Figure;
use agenda::Agenda;
use cells::{Cells, Neighbours};
use contact::Contact;
use instant::Instant;

/// The bodies whose tracks the processor keeps close at hand. With more, it pays to fetch ahead.
const FITS_THE_CACHE: usize = 3_000;

/// A body's path since its last impact. One fills a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Track {
    position: DVec2,
    velocity: DVec2,
    since: f64,
    /// The outer radius.
    radius: f64,
    inverse_mass: f64,
    version: u32,
    round: bool,
}

impl Track {
    fn moves(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// The position and the velocity at a time.
    #[inline(always)]
    fn at(&self, time: f64, gravity: DVec2) -> (DVec2, DVec2) {
        let elapsed = time - self.since;
        if gravity == DVec2::ZERO {
            return (self.position + self.velocity * elapsed, self.velocity);
        }
        let gained = gravity * if self.moves() { elapsed } else { 0.0 };
        (self.position + (self.velocity + gained * 0.5) * elapsed, self.velocity + gained)
    }

    fn mover(&self, velocity: DVec2) -> Mover {
        Mover { velocity, inverse_mass: self.inverse_mass, ..Mover::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Next {
    /// Look around again.
    #[default]
    Review,
    /// Enter the next cell, past this side of [`Aabb::sides`](crate::geometry::Aabb::sides).
    Cross(u8),
    Wall(u8),
    Body {
        index: u32,
        version: u32,
    },
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Plan {
    next: Next,
    cell: Cell,
    level: u8,
    /// How many impacts in a row have followed the one before at almost no distance.
    rattles: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Exact {
    /// The world's time when this solver's own clock read zero.
    origin: f64,
    now: f64,
    gravity: DVec2,
    tracks: Vec<Track>,
    plans: Vec<Plan>,
    /// Every body's figure, if any is a rectangle. The centres are not kept up to date.
    figures: Vec<Figure>,
    layout: Layout,
    cells: Cells,
    agenda: Agenda,
    /// The restitution of every pair, if no body has its own.
    restitution: Option<f64>,
    most_rattles: u32,
    lossy: bool,
    /// Neighbours that a prediction may examine on average, and the credit left. The grids are
    /// planned anew when it runs out.
    allowance: i64,
    credit: i64,
    /// Events since the clock last moved.
    stalled: usize,
    neighbours: Scratch<Neighbours>,
    instant: Scratch<Instant>,
}

impl Exact {
    pub fn new(state: &State) -> Self {
        let count = state.bodies.len();
        let track = |index: usize| {
            let (figure, Mover { velocity, inverse_mass, .. }) =
                (state.figure(index), state.mover(index));
            let (radius, round) = (figure.outer_radius(), figure.is_round());
            Track {
                position: figure.centre,
                velocity,
                since: 0.0,
                radius,
                inverse_mass,
                version: 0,
                round,
            }
        };
        let tracks: Vec<Track> = (0..count).map(track).collect();
        let inverse_masses =
            tracks.iter().filter(|track| track.moves()).map(|track| track.inverse_mass);
        let mass_ratio = inverse_masses.clone().fold(0.0, f64::max)
            / inverse_masses.fold(f64::INFINITY, f64::min);
        let own = || state.bodies.iter().filter_map(|body| body.restitution);
        let lossy = own().chain([state.settings.restitution]).any(|restitution| restitution < 1.0);
        let with_figures = if tracks.iter().all(|track| track.round) { 0 } else { count };
        let mut exact = Self {
            origin: state.time,
            now: 0.0,
            gravity: state.settings.gravity,
            tracks,
            plans: vec![Plan::default(); count],
            figures: (0..with_figures).map(|index| state.figure(index)).collect(),
            layout: Layout::default(),
            cells: Cells::default(),
            agenda: Agenda::new(count),
            restitution: own().next().is_none().then_some(state.settings.restitution),
            most_rattles: squeeze_allowance(mass_ratio)
                + if lossy { LOSSY_RATTLES } else { ELASTIC_RATTLES },
            lossy,
            allowance: 0,
            credit: 0,
            stalled: 0,
            neighbours: Scratch::default(),
            instant: Scratch::default(),
        };
        exact.plan_grids(state);
        exact
    }

    /// Runs toward `target` and says whether it got there, or why `stepped` must take over.
    pub fn run_until(
        &mut self,
        state: &mut State,
        target: f64,
        watch: &mut dyn Watch,
    ) -> Result<bool, Cause> {
        let (mut end, mut outcome) = (target, Ok(true));
        while let Some((time, index)) =
            self.agenda.peek().filter(|&(time, _)| self.origin + time <= end)
        {
            self.stalled = if time > self.now { 0 } else { self.stalled + 1 };
            self.now = time;
            if self.tracks.len() > FITS_THE_CACHE {
                self.fetch_ahead();
            }
            if let Err(cause) = self.handle(index, state, watch) {
                (end, outcome) = (self.moment(), Err(cause));
                break;
            }
            // Whatever else falls on this moment is still seen to.
            if watch.has_had_enough(1) && self.moment() < end {
                (end, outcome) = (self.moment(), Ok(false));
            }
        }
        state.time = end;
        let time = if outcome.is_ok() { self.now.max(end - self.origin) } else { self.now };
        for (motion, track) in
            state.motions.iter_mut().zip(&self.tracks).filter(|(_, track)| track.moves())
        {
            (motion.position, motion.velocity) = track.at(time, self.gravity);
        }
        outcome
    }

    /// The world's time for the present event. It is always after the solver's start.
    fn moment(&self) -> f64 {
        (self.origin + self.now).max(self.origin.next_up())
    }

    #[inline]
    fn handle(
        &mut self,
        index: usize,
        state: &mut State,
        watch: &mut dyn Watch,
    ) -> Result<(), Cause> {
        if self.stalled > 100_000 + 64 * self.tracks.len() {
            return Err(Cause::Stalled);
        }
        match self.plans[index].next {
            Next::Body { index: other, version }
                if self.tracks[other as usize].version == version =>
            {
                if !self.bounce_alone(index, other as usize, state, watch) {
                    self.resolve_instant(index, state, watch)?;
                }
            }
            Next::Wall(_) => self.resolve_instant(index, state, watch)?,
            Next::Cross(side) => {
                self.cross(index, side);
                self.predict(index, state);
            }
            Next::Review | Next::Body { .. } => drop(self.predict(index, state)),
        }
        if self.credit < 0 {
            self.plan_grids(state);
        }
        Ok(())
    }

    /// The common case: two moving bodies that touch nothing else. The predictions that follow
    /// the bounce are what show whether that was so. If not, it is taken back.
    #[inline]
    fn bounce_alone(
        &mut self,
        a: usize,
        b: usize,
        state: &mut State,
        watch: &mut dyn Watch,
    ) -> bool {
        let old = [self.tracks[a], self.tracks[b]];
        let [(at_a, velocity_a), (at_b, velocity_b)] =
            [old[0].at(self.now, self.gravity), old[1].at(self.now, self.gravity)];
        // The direction of the impulse, its length, and the point.
        let (direction, span, point) = if old[0].round && old[1].round {
            let span = old[0].radius + old[1].radius;
            (at_b - at_a, span, at_a + (at_b - at_a) * (old[0].radius / span))
        } else {
            let (first, second) = (self.sight(a), self.sight(b));
            match Contact::between(
                (a, &first.figure),
                (b, &second.figure),
                first.toward(&second, self.now).slop,
            ) {
                Contact { corner: None, normal, point, .. } => (normal, 1.0, point),
                _ => return false,
            }
        };
        let speed = direction.dot(velocity_b - velocity_a) / span;
        if !old[1].moves()
            || speed >= -speed_noise(velocity_a, velocity_b)
            || self.plans[a].rattles >= self.most_rattles
        {
            return false;
        }
        let restitution = self.restitution.unwrap_or_else(|| state.restitution(a, Some(b)));
        let before = [old[0].mover(velocity_a), old[1].mover(velocity_b)];
        let mut after = before;
        let impulse = bounce(&mut after, direction, restitution) * span;
        self.redirect(a, at_a, after[0].velocity);
        self.redirect(b, at_b, after[1].velocity);
        // Each is near the other, and should be near nothing more.
        if self.predict(a, state) > 1 || self.predict(b, state) > 1 {
            self.tracks[a] = Track { version: old[0].version.wrapping_add(2), ..old[0] };
            self.tracks[b] = Track { version: old[1].version.wrapping_add(2), ..old[1] };
            self.predict(b, state);
            self.plans[a].next = Next::Body { index: b as u32, version: self.tracks[b].version };
            return false;
        }
        self.count_rattle(a, old[0].since, speed);
        self.count_rattle(b, old[1].since, speed);
        state.collisions += 1;
        state.ledger.impact(restitution, impulse, speed);
        let (time, moment, normal) = (self.origin + self.now, self.moment(), direction / span);
        watch.impact(&Impact {
            time,
            moment,
            point,
            normal,
            impulse,
            restitution,
            ..Impact::of(a, Party::Body(b), before, after)
        });
        true
    }

    /// Starts a new track for a body, which makes stale every plan that names it.
    #[inline]
    fn redirect(&mut self, index: usize, position: DVec2, velocity: DVec2) {
        let track = &mut self.tracks[index];
        *track = Track {
            position,
            velocity,
            since: self.now,
            version: track.version.wrapping_add(1),
            ..*track
        };
    }

    #[inline]
    fn count_rattle(&mut self, index: usize, last_impact: f64, speed: f64) {
        let rattle = speed.abs() * (self.now - last_impact) < RATTLE * self.tracks[index].radius;
        let plan = &mut self.plans[index];
        plan.rattles = if rattle { plan.rattles.saturating_add(1) } else { 0 };
    }

    /// A body's figure, with its centre at `centre`.
    #[inline]
    fn figure(&self, index: usize, centre: DVec2) -> Figure {
        let track = &self.tracks[index];
        if track.round {
            Figure::point(centre).grown(track.radius)
        } else {
            self.figures[index].at(centre)
        }
    }

    pub fn bytes(&self) -> usize {
        let lines = self
            .layout
            .levels
            .iter()
            .flat_map(|level| &level.lines)
            .map(|lines| 2 * size_of_val(&lines[..]));
        size_of::<Self>()
            + size_of_val(&self.tracks[..])
            + size_of_val(&self.plans[..])
            + size_of_val(&self.figures[..])
            + lines.sum::<usize>()
            + self.cells.bytes()
            + self.agenda.bytes()
    }
}
