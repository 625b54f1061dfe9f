//! Rods, ropes, pivots and welds to the world, as rows of the contact solver.
//!
//! A joint's *gap* is how far it is from its limit, as a contact's is. A rope is then a contact that
//! is closed when it is taut. The others may pull as well as push, so their impulses have no bound.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

use super::attempt::Attempt;
use super::bundle::{ConstraintRow, UNBOUNDED};
use super::outcome::{StepOutcome, Tension};
use super::stage::TrialStep;
use super::tolerances::{GAP_ERROR, JOINT_ERROR, LEAST_SPEED};
use crate::geometry::{CompactFigure, axis_of};
use crate::sim::model::{Anchor, Joint, JointKind, Source};

/// The passes in which a step tries for [`JOINT_ERROR`]. After those, what would do for a contact will do.
const FINE_PASSES: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct IslandJoint {
    /// Its place in the mechanism's list. Two bodies that have stuck have none.
    pub number: Option<u32>,
    /// Its first end is on a body that moves. If the second is not, it is a point of the world.
    pub joint: Joint,
    pub slots: [u32; 2],
    pub slop: f64,
    /// What each of its rows bore in the last step.
    pub force: DVec3,
    /// The gaps that its rows keep to. They are those that it began with, to within the slop, as joints
    /// that hold a body several times over could not all be brought nearer to zero.
    pub rest: DVec3,
}

/// A joint as it is at one moment.
pub(super) struct JointSpan {
    /// From each body's centroid to its end.
    pub arms: [DVec2; 2],
    /// From the first end to the second.
    pub offset: DVec2,
}

impl IslandJoint {
    pub fn is(&self, kind: JointKind) -> bool {
        self.joint.kind == kind
    }

    pub fn span(&self, figures: &[CompactFigure]) -> JointSpan {
        let [a, b] = self.slots.map(|slot| &figures[slot as usize]);
        // A circle's figure does not keep its axis, which no contact needs.
        let arm = |figure: &CompactFigure, anchor: Anchor| match figure.circle_radius() {
            _ if anchor.point == DVec2::ZERO || anchor.body.is_none() => anchor.point,
            Some(_) => axis_of(figure.angle()).rotate(anchor.point),
            None => figure.axis().rotate(anchor.point),
        };
        let arms = [arm(a, self.joint.ends[0]), arm(b, self.joint.ends[1])];
        JointSpan { arms, offset: (b.position - a.position) + (arms[1] - arms[0]) }
    }

    /// A bound on the rounding of its gaps.
    fn rounding(&self, figures: &[CompactFigure]) -> f64 {
        let reach = |side: usize| {
            let (figure, arm) = (&figures[self.slots[side] as usize], self.joint.ends[side].point);
            let turns = 1.0 + figure.angle().abs().to_radians();
            figure.position.abs().element_sum() + (arm.length() + figure.outer_radius()) * turns
        };
        8.0 * f64::EPSILON * (reach(0) + reach(1))
    }

    /// The row along which a rod, a rope or a spring pulls, and how much longer it could be.
    pub fn along(&self, figures: &[CompactFigure]) -> (ConstraintRow, f64) {
        let JointSpan { arms, offset } = self.span(figures);
        let row =
            ConstraintRow::between(self.slots, arms, -offset.try_normalize().unwrap_or(DVec2::X));
        (row, self.joint.length.unwrap_or_default() - offset.length())
    }

    /// Its rows, each with its gap. A spring has none, since it is a [force](super::forces).
    pub fn rows(
        &self,
        figures: &[CompactFigure],
        turns: bool,
    ) -> ArrayVec<(ConstraintRow, f64), 3> {
        let mut rows = ArrayVec::new();
        let rigid =
            |(row, gap): (ConstraintRow, f64)| (ConstraintRow { bounds: UNBOUNDED, ..row }, gap);
        match self.joint.kind {
            JointKind::Spring => {}
            JointKind::Rope => rows.push(self.along(figures)),
            JointKind::Rod => rows.push(rigid(self.along(figures))),
            JointKind::Pivot | JointKind::Weld => {
                // Both bodies are pulled at one point. Were the ends' tiny offset kept, two pivots
                // between the same bodies would resist every turn of the pair.
                let JointSpan { arms: [first, second], offset } = self.span(figures);
                let arms = [first, second - offset];
                let line = |axis: DVec2| {
                    (ConstraintRow::between(self.slots, arms, axis), offset.dot(axis))
                };
                rows.extend(DVec2::AXES.map(line).map(rigid));
            }
        }
        if self.is(JointKind::Weld) && turns {
            let figure = &figures[self.slots[0] as usize];
            let (twist, radius) = (-figure.angle() - self.joint.angle, figure.outer_radius());
            let twist = twist - 360.0 * (twist / 360.0).round();
            rows.push(rigid((
                ConstraintRow::turning(self.slots, radius),
                twist.to_radians() * radius,
            )));
        }
        rows
    }
}

impl super::Island {
    /// The rows of every joint: the joint's place in the island's list, the row's in the joint's, the
    /// row, and its gap.
    pub(super) fn joint_rows<'a>(
        &'a self,
        figures: &'a [CompactFigure],
    ) -> impl Iterator<Item = (usize, usize, ConstraintRow, f64)> + 'a {
        self.rigging.joints.iter().enumerate().flat_map(move |(number, joint)| {
            let turns = self.rigging.compounds.turns(joint.slots[0], &self.bodies);
            let rows = joint.rows(figures, turns).into_iter().enumerate();
            rows.map(move |(axis, (row, gap))| (number, axis, row, gap))
        })
    }
}

impl Attempt<'_> {
    /// Adds the rows that would bring the joints' gaps to zero at the end of the step, and says
    /// whether a trial has them there already.
    pub(super) fn linearise_joints(
        &self,
        trial: &TrialStep,
        pass: usize,
        rows: &mut Vec<ConstraintRow>,
    ) -> bool {
        let (island, h, mut holds) = (self.island, self.h, true);
        let ends = island.joint_rows(&trial.figures).map(|(.., gap)| gap);
        let starts = island.joint_rows(&island.rigging.figures).zip(ends).enumerate();
        for (place, ((number, axis, row, start), gap)) in starts {
            let joint = &island.rigging.joints[number];
            let impulse = match pass {
                0 => DVec2::X * (joint.force[axis] * h / 2.0),
                _ => trial.joint_rows()[place].impulse,
            };
            // An error is taken out gently, as an overlap is.
            let error = start - joint.rest[axis];
            let error = if joint.is(JointKind::Rope) { error.min(0.0) } else { error };
            let mended = error * (4.0 * h / self.settings.dt).min(1.0);
            let aim = joint.rest[axis] + error - mended;
            let is_slack = joint.is(JointKind::Rope) && impulse.x == 0.0 && gap > aim;
            let allowed = if pass < FINE_PASSES { JOINT_ERROR } else { GAP_ERROR };
            holds &= is_slack || (gap - aim).abs() <= allowed * joint.slop;
            // What the gap has gained beyond the straight line of the row, unless that is rounding,
            // which a very short step would turn into speed.
            let bend = gap - start - row.jacobian.speed(&trial.paths) * h;
            let bend = if bend.abs() > joint.rounding(&trial.figures) { bend } else { 0.0 };
            let slack = start - joint.rest[axis] - error;
            let bias = (slack + mended + bend) / h;
            rows.push(ConstraintRow {
                bias,
                impulse,
                tolerance: DVec2::splat(joint.slop / self.pace),
                ..row
            });
        }
        holds
    }

    /// Notes what the joints bore, given their rows of the second stage. Returns the energy that their
    /// errors could give, and whether one has had to stop some motion, as a rope does that comes taut.
    pub(super) fn enter_joints(
        &self,
        trial: &TrialStep,
        rows: &[ConstraintRow],
        outcome: &mut StepOutcome,
    ) -> (f64, bool) {
        let (island, dt, mut leeway, mut is_jerked) = (self.island, self.settings.dt, 0.0, false);
        let mut joints = island.rigging.joints.clone();
        let motions = if joints.is_empty() { Vec::new() } else { island.motions() };
        let starts = island.joint_rows(&island.rigging.figures);
        for (((number, axis, row, gap), first), second) in starts.zip(trial.joint_rows()).zip(rows)
        {
            let (joint, force) =
                (&mut joints[number], (first.impulse.x + second.impulse.x) / self.h);
            joint.force[axis] += (force - joint.force[axis]) * self.trust();
            let momentum = [first, second].map(|row| row.momentum(row.impulse, &trial.paths));
            outcome.entry.sources.enter(Source::Joints, 0.0, momentum[0] + momentum[1]);
            leeway += force.abs() * (gap.abs() + joint.slop) * (4.0 * self.h / dt).min(1.0);
            let was_moving = row.jacobian.speed(&motions).abs() * dt > LEAST_SPEED * joint.slop;
            let was_slack = joint.is(JointKind::Rope) && gap > joint.slop / 16.0;
            is_jerked |= (was_moving || was_slack) && force != 0.0;
        }
        let tension =
            |it: &IslandJoint| Some(Tension { number: it.number?, force: it.force, rest: it.rest });
        outcome.tensions = joints.iter().filter_map(tension).collect();
        (leeway, is_jerked)
    }

    /// The rows of the second stage, each starting from the first stage's impulse. A rope that has
    /// not been pulled on may take none.
    pub(super) fn joint_rows_at_end<'t>(
        &'t self,
        trial: &'t TrialStep,
    ) -> impl Iterator<Item = ConstraintRow> + 't {
        let rows = self.island.joint_rows(&trial.figures).zip(trial.joint_rows());
        rows.map(|((number, _, row, _), &ConstraintRow { impulse, tolerance, .. })| {
            let is_slack =
                self.island.rigging.joints[number].is(JointKind::Rope) && impulse.x == 0.0;
            ConstraintRow {
                impulse,
                tolerance,
                bounds: if is_slack { [0.0; 2] } else { row.bounds },
                ..row
            }
        })
    }
}
