//! What all three solvers read and write.

use std::f64::consts::PI;
use std::sync::Arc;

use fearless_simd::Level;
use glam::DVec2;

use super::ledger::{Ledger, Reading};
use super::{
    Account, Body, Encounter, Impact, Kind, Motion, Observer, Party, Poses, Response, Rig,
    Settings, SolverBody, Totals, Warning, WarningKind,
};
use crate::geometry::{CompactFigure, Figure};

/// A body in the user's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub index: usize,
    /// Whether it pushes others, or passes through them.
    pub solid: bool,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct State {
    pub settings: Settings,
    /// Each body with the motion it starts from. Copies of a world share the list.
    pub bodies: Arc<Vec<Body>>,
    /// Each body's motion now.
    pub motions: Vec<Motion>,
    pub rig: Rig,
    pub held: Option<Hold>,
    /// Whether so many bodies were left on one spot that they are let pass through each other.
    pub is_heaped: bool,
    /// See [`World::timestamp`](crate::sim::World::timestamp).
    pub time: f64,
    pub collisions: u64,
    pub warnings: Vec<Warning>,
    pub ledger: Ledger,
    /// The processor's vector instructions. They make no difference to the result.
    pub level: Level,
}

/// The laws of one pair.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Material {
    pub restitution: f64,
    pub friction: f64,
}

impl Material {
    pub fn is_lossless(&self) -> bool {
        self.restitution == 1.0 && self.friction == 0.0
    }
}

/// One step of a fixed-step solver.
#[derive(Clone, Copy)]
pub(in crate::sim) struct FixedStep {
    pub length: f64,
    /// The time at which it ends.
    pub end: f64,
}

impl State {
    /// The state at time zero.
    pub fn new(settings: Settings, bodies: Arc<Vec<Body>>) -> Self {
        let motions: Vec<Motion> = bodies.iter().map(|body| body.motion).collect();
        let ledger = Ledger::open(&Totals::of(&bodies, &motions, &settings));
        Self {
            settings,
            bodies,
            motions,
            rig: Rig::new(Arc::default()),
            held: None,
            is_heaped: false,
            time: 0.0,
            collisions: 0,
            warnings: Vec::new(),
            ledger,
            level: Level::new(),
        }
    }

    /// The kind that a body acts as. One that is held is fixed or a sensor until it is let go.
    pub fn role(&self, index: usize) -> Kind {
        match (self.held, self.bodies[index].kind) {
            (Some(hold), Kind::Dynamic | Kind::Fixed) if hold.index == index && hold.solid => {
                Kind::Fixed
            }
            (Some(hold), _) if hold.index == index => Kind::Sensor,
            (_, kind) => kind,
        }
    }

    pub fn moves(&self, index: usize) -> bool {
        self.role(index) == Kind::Dynamic
    }

    pub fn turns(&self, index: usize) -> bool {
        self.moves(index) && self.bodies[index].turns_in(&self.settings)
    }

    pub fn poses(&self) -> Poses<'_> {
        Poses { bodies: &self.bodies, motions: Some(&self.motions) }
    }

    /// The bodies that can hit each other.
    pub fn solids(&self) -> Vec<u32> {
        let collide = self.settings.collide && !self.is_heaped;
        let solid = |&index: &u32| collide && self.role(index as usize) != Kind::Sensor;
        (0..self.bodies.len() as u32).filter(solid).collect()
    }

    #[inline]
    pub fn figure(&self, index: usize) -> Figure {
        let motion = &self.motions[index];
        Figure::placed(self.bodies[index].shape(), motion.position, motion.angle)
    }

    /// A body's figure with its position at its centroid. The solvers work on these.
    #[inline]
    pub fn centred_figure(&self, index: usize) -> CompactFigure {
        self.bodies[index].centred_figure(&self.motions[index])
    }

    /// Puts a body's centroid at a point, and turns the body about it to `angle`.
    #[inline]
    pub fn place(&mut self, index: usize, centroid: DVec2, angle: f64) {
        let (offset, motion) =
            (self.bodies[index].centroid_offset(angle), &mut self.motions[index]);
        motion.position = if offset != DVec2::ZERO && angle == motion.angle {
            // Adding the move leaves a coordinate that has not changed exactly as it was typed.
            motion.position + (centroid - (motion.position + offset))
        } else {
            centroid - offset
        };
        motion.angle = angle;
    }

    /// A body as the impulse law sees it, not turning.
    pub fn solver_body(&self, index: usize) -> SolverBody {
        if !self.moves(index) {
            return SolverBody::default();
        }
        let inverse_mass = self.bodies[index].mass().recip();
        SolverBody { velocity: self.motions[index].velocity, inverse_mass, ..SolverBody::default() }
    }

    /// The restitution between a body and another, or a wall.
    #[inline]
    pub fn restitution(&self, a: usize, b: Option<usize>) -> f64 {
        combine(
            self.settings.restitution,
            self.bodies[a].restitution,
            b.and_then(|b| self.bodies[b].restitution),
        )
    }

    /// What a body and another, or a wall, are to each other.
    #[inline]
    pub fn material(&self, a: usize, b: Option<usize>) -> Material {
        let own = (self.bodies[a].friction, b.and_then(|b| self.bodies[b].friction));
        let friction = combine(self.settings.friction, own.0, own.1);
        Material { restitution: self.restitution(a, b), friction }
    }

    /// Whether a body and another stay joined after a hit.
    #[inline]
    pub fn sticks(&self, a: usize, b: Option<usize>) -> bool {
        let is_sticky = |index: usize| self.bodies[index].is_sticky_in(&self.settings);
        b.is_some_and(|b| (is_sticky(a) || is_sticky(b)) && self.moves(a) && self.moves(b))
    }

    /// That of a body and another, or a wall, as springs in series. `None` if both are rigid.
    #[inline]
    pub fn stiffness(&self, a: usize, b: Option<usize>) -> Option<f64> {
        match (self.bodies[a].stiffness(), b.and_then(|b| self.bodies[b].stiffness())) {
            (Some(a), Some(b)) => Some(a * b / (a + b)),
            (a, b) => a.or(b),
        }
    }

    /// Whether a hit of a body and another, or a wall, is more than a bounce.
    pub fn sticks_or_squashes(&self, a: usize, b: Option<usize>) -> bool {
        self.sticks(a, b) || self.stiffness(a, b).is_some()
    }

    pub fn has_sticky_or_soft(&self) -> bool {
        self.bodies.iter().any(|it| it.is_sticky_in(&self.settings) || it.stiffness().is_some())
    }

    pub fn has_friction(&self) -> bool {
        self.settings.friction > 0.0 || self.bodies.iter().any(|body| body.friction > Some(0.0))
    }

    /// Whether rotation would show: a body spins, or has a shape that a hit can turn.
    pub fn could_turn(&self) -> bool {
        let turns = |index: usize| {
            self.motions[index].spin != 0.0 || self.bodies[index].shape.circle_radius().is_none()
        };
        (0..self.bodies.len()).any(|index| self.turns(index) && turns(index))
    }

    /// Whether every impact has a restitution of 1.
    pub fn is_bouncy(&self) -> bool {
        self.settings.restitution == 1.0
            && self.bodies.iter().all(|body| body.restitution.is_none_or(|own| own == 1.0))
    }

    /// Whether the solid bodies that move have more area than the walls or the arena enclose.
    pub fn is_overfull(&self) -> bool {
        let moving = self
            .solids()
            .into_iter()
            .map(|index| index as usize)
            .filter(|&index| self.moves(index));
        let area: f64 = moving.map(|index| self.bodies[index].shape.area()).sum();
        self.settings.enclosure().is_some_and(|room| area > room.size().element_product())
            || self.settings.arena.is_some_and(|arena| area > PI * arena.radius * arena.radius)
    }

    /// Counts an impact, enters it in the books and reports it. Every solver does that here.
    #[inline]
    pub fn record_impact(
        &mut self,
        encounter: Encounter,
        response: &Response,
        observer: &mut dyn Observer,
    ) {
        self.ledger.enter_impact(response);
        self.report_impact(encounter, response, None, observer);
    }

    /// Counts and reports an impact that is in the books already. A soft one has a duration and a peak force.
    #[inline]
    pub fn report_impact(
        &mut self,
        encounter: Encounter,
        response: &Response,
        softness: Option<[f64; 2]>,
        observer: &mut dyn Observer,
    ) {
        debug_assert_ne!(Some(encounter.first), encounter.second.index());
        self.collisions += 1;
        if encounter.second == Party::Wall {
            self.ledger.wall_tally.hits += 1;
            self.ledger.wall_tally.impulse += response.impulse;
        }
        observer.impact(&Impact::new(encounter, response, softness));
    }

    /// Records the first time that each kind of warning arises.
    pub fn warn(&mut self, time: f64, kind: WarningKind) {
        if !self.has_warned(kind) {
            self.warnings.push(Warning { time, kind, joint: None });
        }
    }

    /// Records the first joint that cannot hold, by its place in the mechanism's list.
    pub fn warn_of_joint(&mut self, time: f64, number: usize) {
        let kind = WarningKind::JointStrained;
        if !self.has_warned(kind) {
            let joint = Some((number, self.rig.mechanism.joints[number].kind));
            self.warnings.push(Warning { time, kind, joint });
        }
    }

    pub fn has_warned(&self, kind: WarningKind) -> bool {
        self.warnings.iter().any(|warning| warning.kind == kind)
    }

    pub fn has_handed_over(&self) -> bool {
        self.warnings.iter().any(|warning| warning.kind.hands_over())
    }

    pub fn totals(&self) -> Totals {
        let elastic = self.rig.energy(self.poses());
        Totals { elastic, ..Totals::of(&self.bodies, &self.motions, &self.settings) }
    }

    /// Where the kinetic energy and the momentum in `totals` came from.
    pub fn accounts(&self, totals: &Totals) -> Vec<(&'static str, Account)> {
        self.ledger.accounts(&self.reading(*totals))
    }

    /// Makes a change that is not motion, and enters it in the books as the work of the hand.
    pub fn by_hand<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.reading(self.totals());
        let outcome = change(self);
        assert_eq!(self.bodies.len(), self.motions.len(), "every body has one motion");
        let after = self.reading(self.totals());
        self.ledger.enter_edit(&before, &after);
        outcome
    }

    fn reading(&self, totals: Totals) -> Reading {
        let held = self.held.map(|hold| &self.bodies[hold.index]);
        let held_mass = held.filter(|body| body.kind == Kind::Dynamic).map_or(0.0, Body::mass);
        Reading {
            time: self.time,
            totals,
            weight: self.settings.gravity * (totals.mass - held_mass),
        }
    }
}

/// A body's own value replaces the world's, and two own values meet at their geometric mean.
fn combine(world: f64, a: Option<f64>, b: Option<f64>) -> f64 {
    match (a, b) {
        (Some(a), Some(b)) => (a * b).sqrt(),
        _ => a.or(b).unwrap_or(world),
    }
}

/// Working memory. Cloning it gives an empty one, so that a copy of a world stays small.
#[derive(Debug, Default)]
pub(in crate::sim) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
