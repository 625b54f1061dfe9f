//! The forces that are known before a stage is solved: gravity, pushes, springs and soft hits. Each
//! acts for half a step at either end of it, which is the velocity Verlet method.

use glam::DVec2;

use super::attempt::Attempt;
use super::joints::IslandJoint;
use super::soft_pair::SoftPair;
use crate::geometry::CompactFigure;
use crate::sim::model::{ContactEntry, JointKind, SolverBody, Source};

impl Attempt<'_> {
    fn springs(&self) -> impl Iterator<Item = &IslandJoint> {
        self.island.rigging.joints.iter().filter(|joint| joint.is(JointKind::Spring))
    }

    /// Adds half a step of the forces that follow from where the bodies are, and enters their momentum.
    pub(super) fn accelerate(
        &self,
        motions: &mut [SolverBody],
        figures: &[CompactFigure],
        soft: &[SoftPair],
        entry: &mut ContactEntry,
    ) {
        let (half, gained) = (self.h / 2.0, self.settings.gravity * (self.h / 2.0));
        motions.iter_mut().filter(|body| body.moves()).for_each(|body| body.velocity += gained);
        for &(slot, force) in &self.island.rigging.pushes {
            let body = &mut motions[slot as usize];
            body.velocity += force * (half * body.inverse_mass);
            entry.sources.enter(Source::Pushes, 0.0, force * half);
        }
        for spring in self.springs() {
            let (row, gap) = spring.along(figures);
            let impulse = DVec2::X * (-spring.joint.stiffness * gap * half);
            row.apply(motions, impulse);
            entry.sources.enter(Source::Springs, 0.0, row.momentum(impulse, motions));
        }
        for pair in soft {
            let (row, impulse) = (pair.row(figures), DVec2::X * (pair.hit.force() * half));
            row.apply(motions, impulse);
            entry.momentum += row.momentum(impulse, motions);
        }
    }

    /// Adds half a step of the springs' damping, and enters its work and its momentum.
    pub(super) fn damp(
        &self,
        motions: &mut [SolverBody],
        figures: &[CompactFigure],
        entry: &mut ContactEntry,
    ) {
        let (half, compounds) = (self.h / 2.0, &self.island.rigging.compounds);
        for spring in self.springs().filter(|spring| spring.joint.damping > 0.0) {
            let row = spring.along(figures).0;
            let speed = row.jacobian.speed(motions);
            // The speed falls off exponentially, so no damping can reverse it.
            let whole = match compounds.is_empty() {
                true => row.jacobian.inverse_effective_mass(motions),
                false => (compounds.between_wholes(row).jacobian)
                    .inverse_effective_mass(&compounds.wholes(motions)),
            };
            let impulse = speed * libm::expm1(-spring.joint.damping * whole * half) / whole;
            row.apply(motions, DVec2::X * impulse);
            let momentum = row.momentum(DVec2::X * impulse, motions);
            entry.sources.enter(
                Source::Damping,
                impulse * (speed + impulse * whole / 2.0),
                momentum,
            );
        }
    }

    /// Enters the work of the pushes and the springs on the way to `ends`. Returns the energy that the
    /// springs hold there.
    pub(super) fn enter_work(
        &self,
        chords: &[SolverBody],
        ends: &[CompactFigure],
        entry: &mut ContactEntry,
    ) -> f64 {
        for &(slot, force) in &self.island.rigging.pushes {
            let work = force.dot(chords[slot as usize].velocity) * self.h;
            entry.sources.enter(Source::Pushes, work, DVec2::ZERO);
        }
        let mut held = 0.0;
        for spring in self.springs() {
            let [before, after] = [&self.island.rigging.figures[..], ends]
                .map(|figures| spring.joint.energy_at(spring.span(figures).offset.length()));
            entry.sources.enter(Source::Springs, before - after, DVec2::ZERO);
            held += after;
        }
        held
    }
}
