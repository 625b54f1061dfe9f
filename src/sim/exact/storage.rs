//! What the solver keeps from one event to the next.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use glam::DVec2;

use super::cells::{Cells, Neighbours};
use super::cluster::ImpactCluster;
use super::event::PackedEvent;
use super::queue::EventQueue;
use super::scan::Doubt;
use super::spin::Spin;
use super::substep::Substep;
use super::trajectory::{BodyNow, Outline, Trajectory};
use crate::geometry::query::tolerances::ROUNDING;
use crate::geometry::{Aabb, Figure};
use crate::sim::broad::{Cell, Layout};
use crate::sim::model::{Scratch, SolverBody, State};
use crate::sim::tolerances::RATTLE;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Prediction {
    pub(super) next: PackedEvent,
    pub(super) cell: Cell,
    pub(super) level: u8,
    /// How many impacts in a row have followed the one before at almost no distance.
    pub(super) rattles: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Material {
    pub restitution: f64,
    pub friction: f64,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Exact {
    /// The world's time when this solver's own clock read zero.
    pub(super) origin: f64,
    pub(super) now: f64,
    pub(super) gravity: DVec2,
    pub(super) trajectories: Vec<Trajectory>,
    pub(super) all_centred: bool,
    pub(super) predictions: Vec<Prediction>,
    /// One for each body, or none if all are circles.
    pub(super) outlines: Vec<Outline>,
    /// Those of the outlines. Far more pairs ask for them than for the rest.
    pub(super) half_extents: Vec<DVec2>,
    pub(super) uprights: Vec<DVec2>,
    /// One for each body, or none if rotation is off.
    pub(super) spins: Vec<Spin>,
    /// Set while `stepped` has this solver take the impacts of its sub-steps.
    pub(super) substep: Option<Substep>,
    /// The mass of the bodies at rest, and the time up to which their support is in the books.
    pub(super) resting: (f64, f64),
    /// The point and the normal of each contact of a body at rest, under one of its two bodies.
    pub(super) supports: BTreeMap<usize, Vec<(DVec2, DVec2)>>,
    pub(super) layout: Layout,
    pub(super) cells: Cells,
    pub(super) queue: EventQueue,
    /// The restitution and the friction of every pair, if no body has its own.
    pub(super) material: Option<Material>,
    /// The further impacts in a row that the range of the masses may call for.
    pub(super) squeezes: u32,
    pub(super) most_rattles: u32,
    pub(super) lossy: bool,
    /// A running count of the neighbours and contacts visited.
    pub(super) work: u64,
    /// Neighbours that a prediction may examine on average, and the credit left. The grids are
    /// planned anew when it runs out.
    pub(super) allowance: i64,
    pub(super) credit: i64,
    /// Events since the clock last moved.
    pub(super) stalled: usize,
    pub(super) neighbours: Scratch<[Neighbours; 2]>,
    pub(super) doubts: Scratch<[Vec<Doubt>; 2]>,
    pub(super) cluster: Scratch<ImpactCluster>,
    /// See [`State::level`].
    pub(super) level: fearless_simd::Level,
}

impl Exact {
    #[inline(always)]
    pub(super) fn body_now(&self, index: usize) -> BodyNow {
        let trajectory = &self.trajectories[index];
        let (centre, velocity) = trajectory.at(self.now, self.gravity);
        let acceleration = if trajectory.falls { self.gravity } else { DVec2::ZERO };
        let Trajectory { radius, round, .. } = *trajectory;
        let spin =
            self.spins.get(index).map_or(0.0, |it| select_unpredictable(round, 0.0, it.radians));
        BodyNow { index, centre, velocity, acceleration, radius, round, spin }
    }

    /// A body as the law of impact sees it, at this velocity.
    #[inline(always)]
    pub(super) fn solver_body(&self, index: usize, velocity: DVec2) -> SolverBody {
        let (spin, inverse_inertia) =
            self.spins.get(index).map_or((0.0, 0.0), |spin| (spin.radians, spin.inverse_inertia));
        let inverse_mass = self.trajectories[index].inverse_mass;
        SolverBody { velocity, spin, inverse_mass, inverse_inertia }
    }

    /// For a body and another, or a wall.
    #[inline(always)]
    pub(super) fn material(&self, state: &State, a: usize, b: Option<usize>) -> Material {
        self.material.unwrap_or_else(|| Material {
            restitution: state.restitution(a, b),
            friction: state.friction(a, b),
        })
    }

    #[inline(always)]
    pub(super) fn figure(&self, body: &BodyNow) -> Figure {
        if body.round {
            return Figure::point(body.centre).grown(body.radius);
        }
        let figure = &self.outlines[body.index].figure;
        let angle = self.spins.get(body.index).map(|spin| spin.attitude(self.now));
        figure.placed(body.centre, angle.unwrap_or(figure.angle()))
    }

    #[inline(always)]
    pub(super) fn half_extent(&self, body: &BodyNow) -> DVec2 {
        self.half_extents.get(body.index).copied().unwrap_or(DVec2::splat(body.radius))
    }

    /// A box that holds every point within `margin` of a body, whatever the rounding. It is centred
    /// on the centroid, since that is the point that the grids follow.
    #[inline(always)]
    pub(super) fn bounds(&self, body: &BodyNow, margin: f64) -> Aabb {
        let half = self.half_extent(body) + margin;
        Aabb::around(body.centre, half + (half + body.centre.abs()) * (ROUNDING / 2.0))
    }

    /// The world's time for the present event. It is always after the solver's start, and within a
    /// step it is the end of that step.
    pub(super) fn moment(&self) -> f64 {
        match &self.substep {
            Some(substep) => substep.moment,
            None => (self.origin + self.now).max(self.origin.next_up()),
        }
    }

    /// Starts a new trajectory for a body, which makes stale every prediction that names it.
    #[inline]
    pub(super) fn redirect(&mut self, index: usize, position: DVec2, velocity: DVec2) {
        let trajectory = &mut self.trajectories[index];
        if let Some(substep) = self.substep.as_mut().filter(|_| trajectory.version == 0) {
            substep.struck.push(index);
        }
        *trajectory = Trajectory {
            position,
            velocity,
            since: self.now,
            version: trajectory.version.wrapping_add(1),
            ..*trajectory
        };
    }

    #[inline]
    pub(super) fn count_rattle(&mut self, index: usize, last_impact: f64, speed: f64) {
        let rattle =
            speed.abs() * (self.now - last_impact) < RATTLE * self.trajectories[index].radius;
        let prediction = &mut self.predictions[index];
        prediction.rattles = if rattle { prediction.rattles.saturating_add(1) } else { 0 };
        if let Some(substep) = &mut self.substep {
            substep.note_rattles(index, prediction.rattles, self.squeezes, speed);
        }
    }
}
