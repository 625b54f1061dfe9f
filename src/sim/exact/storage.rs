//! What the solver keeps from one event to the next.

use glam::DVec2;

use super::cells::{Cells, Neighbours};
use super::cluster::ImpactCluster;
use super::queue::EventQueue;
use super::trajectory::{BodyNow, Outline, Trajectory};
use crate::geometry::query::tolerances::ROUNDING;
use crate::geometry::{Aabb, Figure};
use crate::sim::broad::{Cell, Layout};
use crate::sim::model::Scratch;
use crate::sim::tolerances::RATTLE;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Event {
    /// Make the prediction again.
    #[default]
    Review,
    /// Enter the next cell, past the left, bottom, right or top side: 0 to 3.
    Cross(u8),
    /// Hit the wall or the arena with this number.
    Boundary(u8),
    Body {
        index: u32,
        version: u32,
    },
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Prediction {
    pub(super) next: Event,
    pub(super) cell: Cell,
    pub(super) level: u8,
    /// How many impacts in a row have followed the one before at almost no distance.
    pub(super) rattles: u32,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Exact {
    /// The world's time when this solver's own clock read zero.
    pub(super) origin: f64,
    pub(super) now: f64,
    pub(super) gravity: DVec2,
    pub(super) trajectories: Vec<Trajectory>,
    pub(super) predictions: Vec<Prediction>,
    /// One for each body, or none if all are circles.
    pub(super) outlines: Vec<Outline>,
    pub(super) layout: Layout,
    pub(super) cells: Cells,
    pub(super) queue: EventQueue,
    /// The restitution of every pair, if no body has its own.
    pub(super) restitution: Option<f64>,
    pub(super) most_rattles: u32,
    pub(super) lossy: bool,
    /// Neighbours that a prediction may examine on average, and the credit left. The grids are
    /// planned anew when it runs out.
    pub(super) allowance: i64,
    pub(super) credit: i64,
    /// Events since the clock last moved.
    pub(super) stalled: usize,
    pub(super) neighbours: Scratch<Neighbours>,
    pub(super) cluster: Scratch<ImpactCluster>,
}

impl Exact {
    #[inline(always)]
    pub(super) fn body_now(&self, index: usize) -> BodyNow {
        let trajectory = &self.trajectories[index];
        let (centre, velocity) = trajectory.at(self.now, self.gravity);
        let acceleration = if trajectory.moves() { self.gravity } else { DVec2::ZERO };
        let Trajectory { radius, round, .. } = *trajectory;
        BodyNow { index, centre, velocity, acceleration, radius, round }
    }

    #[inline(always)]
    pub(super) fn figure(&self, body: &BodyNow) -> Figure {
        if body.round {
            Figure::point(body.centre).grown(body.radius)
        } else {
            self.outlines[body.index].figure.expand().at(body.centre)
        }
    }

    #[inline(always)]
    pub(super) fn half_extent(&self, body: &BodyNow) -> DVec2 {
        if body.round { DVec2::splat(body.radius) } else { self.outlines[body.index].half_extent }
    }

    /// A box that holds every point within `margin` of a body, whatever the rounding. It is centred
    /// on the centroid, since that is the point that the grids follow.
    #[inline(always)]
    pub(super) fn bounds(&self, body: &BodyNow, margin: f64) -> Aabb {
        let half = self.half_extent(body) + margin;
        Aabb::around(body.centre, half + (half + body.centre.abs()) * (ROUNDING / 2.0))
    }

    /// The world's time for the present event. It is always after the solver's start.
    pub(super) fn moment(&self) -> f64 {
        (self.origin + self.now).max(self.origin.next_up())
    }

    /// Starts a new trajectory for a body, which makes stale every prediction that names it.
    #[inline]
    pub(super) fn redirect(&mut self, index: usize, position: DVec2, velocity: DVec2) {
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
}
