//! The pairs of an island, their points of contact, and the loads that those bear.

use glam::DVec2;

use super::bundle::ConstraintRow;
use super::tolerances::{LEAST_SPEED, SPEED_ERROR};
use super::{Island, IslandBody};
use crate::geometry::CompactFigure;
use crate::geometry::query::{
    Feature, Heading, Manifold, ManifoldPoint, NEVER, boundary_manifold, manifold,
};
use crate::sim::impact::Jacobian;
use crate::sim::model::{Key, Material, Settings, SolverBody, State};
use crate::sim::tolerances::{contact_slop, pair_size};

/// The cosine of the angle within which a contact that is found again is the same contact.
pub(super) const SAME_DIRECTION: f64 = 0.9;

/// Two things that may touch in this step.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Pair {
    pub key: Key,
    /// Their places in the island's list.
    pub(super) slots: [u32; 2],
    pub(super) material: Material,
    /// The smaller inner radius of those that move.
    pub(super) size: f64,
    pub(super) slop: f64,
    /// The gap at the start of the step, or less if it is wide.
    pub(super) gap: f64,
    /// Whether the step is to end as they hit.
    pub(super) is_timed: bool,
    /// What a hit does, beside bouncing.
    pub(super) sticks: bool,
    pub(super) is_soft: bool,
    /// The direction and the depth by which a soft hit has left them overlapping.
    pub(super) dent: (DVec2, f64),
}

/// The force that a contact bore at the end of a step.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Load {
    pub key: Key,
    /// From the first body's centroid to the contact.
    pub arm: DVec2,
    pub normal: DVec2,
    /// Along the normal, and along the normal turned anticlockwise.
    pub(super) force: DVec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The number of its pair.
    pub pair: usize,
    pub feature: Feature,
    /// The feature at the start of the step.
    pub start: ManifoldPoint,
    /// As a [`Load`] has it.
    pub force: DVec2,
}

impl Pair {
    pub fn new(key: Key, slots: [u32; 2], bodies: &[IslandBody], state: &State) -> Self {
        let [first, second] = slots.map(|slot| &bodies[slot as usize].figure);
        let other = if key.both_move { second.inner_radius() } else { 0.0 };
        let size = pair_size(first.inner_radius(), other);
        let scale =
            first.position.abs().max_element() + first.outer_radius() + second.outer_radius();
        let (a, b) = (key.first as usize, key.second().index());
        let (mut material, sticks) = (state.material(a, b), state.sticks(a, b));
        material.restitution = if sticks { 0.0 } else { material.restitution };
        Self {
            key,
            slots,
            material,
            size,
            slop: contact_slop(scale, size),
            gap: 0.0,
            is_timed: false,
            sticks,
            is_soft: state.stiffness(a, b).is_some(),
            dent: Default::default(),
        }
    }

    /// Whether a hit would squash them. The bottom of a dent is hard.
    pub(super) fn squashes(&self) -> bool {
        self.is_soft && self.dent.1 == 0.0
    }

    /// Whether a hit is no more than a bounce.
    pub(super) fn bounces(&self) -> bool {
        !self.sticks && !self.squashes()
    }

    /// A feature as it is between two figures, at the bottom of any dent.
    #[inline(always)]
    pub(super) fn measure(&self, feature: &Feature, figures: [&CompactFigure; 2]) -> ManifoldPoint {
        let (mut point, depth) = (feature.measure(figures), self.dent.1);
        if depth > 0.0 {
            let share = if self.key.both_move { 0.5 } else { 1.0 };
            point.gap += depth;
            point.arms[0] -= point.normal * (depth * share);
            point.arms[1] += point.normal * (depth * (1.0 - share));
        }
        point
    }

    #[inline(always)]
    pub(super) fn ends<'a, T>(&self, list: &'a [T]) -> [&'a T; 2] {
        [&list[self.slots[0] as usize], &list[self.slots[1] as usize]]
    }

    /// Finds the features that face each other, unless the gap is plainly wider than `reach`. The
    /// second is on its way along `heading`. See [`manifold`] for what it returns.
    #[inline(always)]
    pub(super) fn face(
        &self,
        figures: [&CompactFigure; 2],
        heading: Option<Heading>,
        reach: f64,
        settings: &Settings,
        found: &mut Manifold,
    ) -> f64 {
        match self.key.boundary().and_then(|number| settings.boundary(number)) {
            Some(boundary) => boundary_manifold(&figures[0].expand(), &boundary, found),
            None if self.dent.1 > 0.0 => {
                let mut second = figures[1].clone();
                second.position += self.dent.0 * self.dent.1;
                return manifold([figures[0], &second], heading, self.slop, reach, found);
            }
            None => return manifold(figures, heading, self.slop, reach, found),
        }
        f64::INFINITY
    }

    /// Turns a dent to face the way that the pair now does, as the two roll and slide in it.
    pub(super) fn turn_dent(&mut self, figures: &[CompactFigure], settings: &Settings) {
        let (figures, mut found) = (self.ends(figures), Manifold::new());
        self.face(figures, None, NEVER, settings, &mut found);
        let points = found.iter().map(|feature| feature.measure(figures));
        if let Some(deepest) = points.min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            self.dent.0 = deepest.normal;
        }
    }

    /// A row of the solver for a point of this pair, with no bias and no impulse.
    #[inline(always)]
    pub(super) fn row(&self, ManifoldPoint { normal, arms, gap }: &ManifoldPoint) -> ConstraintRow {
        // Friction acts on both bodies at one point, so that it keeps their angular momentum.
        let halfway = if self.key.both_move { gap / 2.0 } else { 0.0 };
        let r_cross_n = [arms[0].perp_dot(*normal), arms[1].perp_dot(*normal)];
        let jacobian = Jacobian { bodies: self.slots, normal: *normal, r_cross_n };
        let r_cross_t = [arms[0].dot(*normal) + halfway, arms[1].dot(*normal) - halfway];
        ConstraintRow {
            friction: self.material.friction,
            ..ConstraintRow::new(jacobian, r_cross_t)
        }
    }
}

impl Contact {
    pub fn load(&self, pairs: &[Pair]) -> Option<Load> {
        let ManifoldPoint { normal, arms: [arm, _], .. } = self.start;
        let key = pairs[self.pair].key;
        (self.force.x > 0.0).then_some(Load { key, arm, normal, force: self.force })
    }
}

/// Hands a load to the contact, among those of its pair, that is nearest to where it was borne.
#[inline(always)]
pub(super) fn inherit(contacts: &mut [Contact], arm: DVec2, force: DVec2) {
    let distance = |contact: &Contact| contact.start.arms[0].distance_squared(arm);
    let heir = contacts.iter_mut().reduce(|a, b| if distance(b) < distance(a) { b } else { a });
    heir.into_iter().for_each(|heir| heir.force += force);
}

/// How a pair is moving, unless that is too slow to be resolved.
#[inline(always)]
pub(super) fn heading(pair: &Pair, [first, second]: [&SolverBody; 2], dt: f64) -> Option<Heading> {
    let (velocity, spins) = (second.velocity - first.velocity, [first.spin, second.spin]);
    let speed = velocity.abs().element_sum() + (spins[0].abs() + spins[1].abs()) * pair.size;
    (speed * dt > LEAST_SPEED * pair.slop).then_some(Heading { velocity, spins })
}

/// The speed below which a pair's motion is not resolved, in an island with this fastest speed.
#[inline(always)]
pub(super) fn resolution(pair: &Pair, fastest: f64, dt: f64) -> f64 {
    (SPEED_ERROR * fastest).clamp(LEAST_SPEED * pair.slop / dt, pair.slop / dt)
}

impl Island {
    /// The contacts at the start of the step, with the loads of the last. It sets each pair's gap,
    /// and drops the pairs that are out of reach.
    pub(super) fn survey(&mut self, settings: &Settings) -> Vec<Contact> {
        let (mut contacts, mut found) = (Vec::with_capacity(self.pairs.len()), Manifold::new());
        let (bodies, mut loads, mut number) = (&self.bodies, self.loads.iter().peekable(), 0);
        self.pairs.retain_mut(|pair| {
            let [a, b] = pair.ends(bodies);
            let (figures, reach, first) =
                ([&a.figure, &b.figure], a.reach + b.reach, contacts.len());
            let heading = heading(pair, [&a.motion, &b.motion], settings.dt);
            pair.gap = pair.face(figures, heading, reach, settings, &mut found);
            for &feature in &found {
                let start = pair.measure(&feature, figures);
                pair.gap = pair.gap.min(start.gap);
                if start.gap <= reach {
                    contacts.push(Contact { pair: number, feature, start, force: DVec2::ZERO });
                }
            }
            while let Some(load) = loads.next_if(|load| load.key <= pair.key) {
                if load.key == pair.key {
                    inherit(&mut contacts[first..], load.arm, load.force);
                }
            }
            number += usize::from(pair.gap <= reach);
            pair.gap <= reach
        });
        contacts
    }

    pub(super) fn motions(&self) -> Vec<SolverBody> {
        self.bodies.iter().map(|body| body.motion).collect()
    }

    /// After impulses. A body whose motion they have changed is no longer calm.
    pub(super) fn set_motions(&mut self, motions: &[SolverBody]) {
        for (body, motion) in self.bodies.iter_mut().zip(motions).filter(|it| it.0.motion != *it.1)
        {
            body.motion = *motion;
            body.stir();
        }
    }
}
