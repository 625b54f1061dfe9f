//! What the solver keeps from one event to the next.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::RATTLES;
use super::cells::{Cells, Neighbours};
use super::event::PackedEvent;
use super::queue::EventQueue;
use super::scan::Doubt;
use super::spin::Spin;
use super::trajectory::{BodyNow, Outline, Pull, Trajectory};
use crate::geometry::query::tolerances::ROUNDING;
use crate::geometry::{Aabb, Convex, Figure};
use crate::sim::broad::{Cell, Layout};
use crate::sim::impact::ImpactCluster;
use crate::sim::model::{Account, Material, Scratch, SolverBody, State};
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

/// Which island moves a body, and until when its trajectory holds.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Lease {
    pub island: u32,
    pub until: f64,
    /// How far the body may stray from its trajectory. It is taken to be larger by this much.
    pub margin: f64,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Exact {
    /// The world's time when this solver's own clock read zero.
    pub origin: f64,
    pub now: f64,
    pub(super) gravity: DVec2,
    pub(super) pull: Pull,
    /// What the table has taken, up to the start of each trajectory.
    pub(super) rubbed: Account,
    pub has_sticky_or_soft: bool,
    pub(super) trajectories: Vec<Trajectory>,
    pub(super) all_centred: bool,
    pub(super) predictions: Vec<Prediction>,
    /// One for each body, or none if all are circles.
    pub(super) outlines: Vec<Outline>,
    /// Those of the outlines. Far more pairs ask for them than for the rest.
    pub(super) half_extents: Vec<DVec2>,
    pub(super) uprights: Vec<DVec2>,
    /// One for each body, or none if no body may turn.
    pub(super) spins: Vec<Spin>,
    /// One for each body, or none until there is an island.
    pub(super) leases: Vec<Option<Lease>>,
    /// Whether each hit is [cast again](super::retime). A world whose laws make it a gas has no islands
    /// to keep the same, and is spared the cost.
    pub(super) retimes: bool,
    pub(super) layout: Layout,
    pub(super) cells: Cells,
    pub(super) queue: EventQueue,
    /// The restitution and the friction of every pair, if no body has its own.
    pub(super) material: Option<Material>,
    /// A running count of the neighbours and contacts visited.
    pub work: u64,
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
        let (centre, velocity) = trajectory.at(self.now, self.pull);
        let acceleration = match self.pull {
            Pull::Table(slowing) if trajectory.falls && velocity != DVec2::ZERO => {
                trajectory.velocity.normalize_or_zero() * -slowing
            }
            _ if trajectory.falls => self.gravity,
            _ => DVec2::ZERO,
        };
        let Trajectory { radius, round, .. } = *trajectory;
        let spin =
            self.spins.get(index).map_or(0.0, |it| select_unpredictable(round, 0.0, it.radians));
        BodyNow { index, centre, velocity, acceleration, radius, round, spin }
    }

    /// A body as the law of impact sees it, at this velocity.
    #[inline(always)]
    pub(super) fn solver_body(&self, index: usize, velocity: DVec2) -> SolverBody {
        let (spin, inverse_inertia) = self
            .spin_at(index, self.now)
            .map_or((0.0, 0.0), |spin| (spin.radians, spin.inverse_inertia));
        let inverse_mass = self.trajectories[index].inverse_mass;
        SolverBody { velocity, spin, inverse_mass, inverse_inertia }
    }

    /// For a body and another, or a wall.
    #[inline(always)]
    pub(super) fn material(&self, state: &State, a: usize, b: Option<usize>) -> Material {
        self.material.unwrap_or_else(|| state.material(a, b))
    }

    #[inline(always)]
    pub(super) fn figure(&self, body: &BodyNow) -> Figure {
        if body.round {
            return Figure::point(body.centre).grown(body.radius);
        }
        let figure = self.outlines[body.index].figure.placed(body.centre, self.attitude(body));
        figure.grown(self.margin(body))
    }

    #[inline(always)]
    pub(super) fn is_hull(&self, body: &BodyNow) -> bool {
        !body.round && self.outlines[body.index].figure.is_hull()
    }

    /// The same as [`Exact::figure`], in a world that has more than circles.
    #[inline(always)]
    pub(super) fn convex(&self, body: &BodyNow) -> Convex {
        let mut convex = self.outlines[body.index].figure.convex(self.attitude(body));
        convex.radius += self.margin(body);
        convex
    }

    /// Degrees.
    #[inline(always)]
    fn attitude(&self, body: &BodyNow) -> f64 {
        let spun = self.spins.get(body.index).map(|spin| spin.attitude(self.now));
        spun.unwrap_or(self.outlines[body.index].figure.angle())
    }

    /// See [`Lease::margin`].
    #[inline(always)]
    fn margin(&self, body: &BodyNow) -> f64 {
        self.lease_of(body.index).map_or(0.0, |lease| lease.margin)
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

    /// The world's time for the present event. It is always after the solver's start.
    pub fn moment(&self) -> f64 {
        (self.origin + self.now).max(self.origin.next_up())
    }

    /// Starts a new trajectory for a body, which makes stale every prediction that names it.
    #[inline]
    pub(super) fn redirect(&mut self, index: usize, position: DVec2, velocity: DVec2) {
        if let Pull::Table(_) = self.pull {
            self.settle_with_table(index);
        }
        let trajectory = &mut self.trajectories[index];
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
    }

    /// Whether it is time to ask if a body's rattle will ever end.
    #[inline(always)]
    pub(super) fn is_due_for_a_check(&self, index: usize) -> bool {
        let rattles = self.predictions[index].rattles;
        // A few in a row, since not every impact of a body is one that it foresaw itself.
        rattles >= RATTLES && rattles % RATTLES < 8
    }
}
