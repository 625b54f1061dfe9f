//! Bodies that are welded or have stuck, and so move as one rigid body.
//!
//! Each part keeps its own figure, velocity and spin, so whatever measures a contact need not know.
//! An impulse may be given to a part as if it were alone. Adding up the parts' momenta then gives the
//! motion of the whole, and only the solvers have to work with that.

use glam::DVec2;

use super::IslandBody;
use super::bundle::ConstraintRow;
use crate::sim::forest::root;
use crate::sim::model::SolverBody;

#[derive(Clone, Copy, Debug)]
struct CompoundPart {
    /// The slot that stands for the whole.
    leader: u32,
    /// From the whole's centre of mass to the part's centroid.
    arm: DVec2,
    /// The whole's, with no motion.
    masses: SolverBody,
}

/// The welded bodies of an island. There is an entry for each slot, or none if nothing is welded.
#[derive(Clone, Debug, Default)]
pub(super) struct Compounds(Vec<Option<CompoundPart>>);

impl Compounds {
    /// From the pairs of slots that are welded.
    pub fn new(bodies: &[IslandBody], welds: &[[u32; 2]]) -> Self {
        if welds.is_empty() {
            return Self::default();
        }
        let mut parents: Vec<u32> = (0..bodies.len() as u32).collect();
        for weld in welds {
            let [a, b] = weld.map(|slot| root(&mut parents, slot));
            parents[a.max(b) as usize] = a.min(b);
        }
        let mut slots: Vec<(u32, usize)> =
            welds.as_flattened().iter().map(|&it| (root(&mut parents, it), it as usize)).collect();
        slots.sort_unstable();
        slots.dedup();

        let mut parts = vec![None; bodies.len()];
        for group in slots.chunk_by(|a, b| a.0 == b.0) {
            let (leader, own) = (group[0].0, || group.iter().map(|&(_, slot)| &bodies[slot]));
            let origin = bodies[leader as usize].figure.position;
            let offset = |body: &IslandBody| body.figure.position - origin;
            let mass: f64 = own().map(IslandBody::mass).sum();
            let centre = own().map(|body| offset(body) * body.mass()).sum::<DVec2>() / mass;
            // A part that may not turn has an infinite inertia, and so then has the whole.
            let inertia = |body: &IslandBody| {
                body.motion.inverse_inertia.recip()
                    + body.mass() * offset(body).distance_squared(centre)
            };
            let masses = SolverBody {
                inverse_mass: mass.recip(),
                inverse_inertia: own().map(inertia).sum::<f64>().recip(),
                ..SolverBody::default()
            };
            for &(_, slot) in group {
                parts[slot] =
                    Some(CompoundPart { leader, arm: offset(&bodies[slot]) - centre, masses });
            }
        }
        Self(parts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn part(&self, slot: u32) -> Option<CompoundPart> {
        *self.0.get(slot as usize)?
    }

    fn parts(&self) -> impl Iterator<Item = (usize, CompoundPart)> + '_ {
        self.0.iter().enumerate().filter_map(|(slot, part)| Some((slot, (*part)?)))
    }

    pub fn holds(&self, slot: u32) -> bool {
        self.part(slot).is_some()
    }

    /// The slot that stands for a body: its own, unless it is a part.
    pub fn leader(&self, slot: u32) -> u32 {
        self.part(slot).map_or(slot, |part| part.leader)
    }

    /// From the centre of mass of what a body belongs to, to its own centroid.
    pub fn arm(&self, slot: u32) -> DVec2 {
        self.part(slot).map_or(DVec2::ZERO, |part| part.arm)
    }

    pub fn turns(&self, slot: u32, bodies: &[IslandBody]) -> bool {
        self.part(slot).map_or(bodies[slot as usize].motion, |it| it.masses).inverse_inertia > 0.0
    }

    /// The same list, in which each leader has the masses and the momenta of its whole. The other
    /// parts cannot move.
    pub fn wholes(&self, motions: &[SolverBody]) -> Vec<SolverBody> {
        let mut wholes = motions.to_vec();
        for (slot, part) in self.parts() {
            let (own, leads) = (motions[slot], slot == part.leader as usize);
            // Velocities are measured from the leader's, so that parts which agree lose no digit.
            let base = motions[part.leader as usize].velocity;
            wholes[slot] = if leads {
                SolverBody { velocity: base, ..part.masses }
            } else {
                SolverBody::default()
            };
            let (whole, momentum) =
                (&mut wholes[part.leader as usize], (own.velocity - base) / own.inverse_mass);
            whole.velocity += momentum * whole.inverse_mass;
            if whole.inverse_inertia > 0.0 {
                let turning = own.spin / own.inverse_inertia + part.arm.perp_dot(momentum);
                whole.spin += turning * whole.inverse_inertia;
            }
        }
        wholes
    }

    /// The reverse: gives each body the motion that it has in its whole.
    pub fn spread(&self, wholes: &[SolverBody], motions: &mut [SolverBody]) {
        for (slot, motion) in (0..).zip(motions) {
            let whole = wholes[self.leader(slot) as usize];
            (motion.velocity, motion.spin) = (whole.velocity, whole.spin);
            if let Some(part) = self.part(slot) {
                motion.velocity += part.arm.perp() * whole.spin;
            }
        }
    }

    /// Makes the parts move as one, with the momentum and the angular momentum that they have.
    pub fn fuse(&self, motions: &mut [SolverBody]) {
        if !self.is_empty() {
            self.spread(&self.wholes(motions), motions);
        }
    }

    /// The same row, between the wholes that its bodies belong to.
    pub fn between_wholes(&self, mut row: ConstraintRow) -> ConstraintRow {
        for side in 0..2 {
            if let Some(CompoundPart { leader, arm, .. }) = self.part(row.jacobian.bodies[side]) {
                row.jacobian.bodies[side] = leader;
                row.jacobian.r_cross_n[side] += arm.perp_dot(row.jacobian.normal);
                row.r_cross_t[side] += arm.dot(row.jacobian.normal);
            }
        }
        row
    }

    /// Turns the velocities of parts into those of the chords along which they go in a time.
    pub fn follow_chords(&self, motions: &mut [SolverBody], time: f64) {
        for (slot, CompoundPart { arm, .. }) in self.parts() {
            let SolverBody { velocity, spin, .. } = &mut motions[slot];
            *velocity += swing(arm, *spin * time) / time - arm.perp() * *spin;
        }
    }

    /// The compounds after they have turned freely for a time. It brings the parts' velocities along.
    pub fn turned(&self, motions: &mut [SolverBody], time: f64) -> Self {
        let mut turned = self.clone();
        for (part, motion) in turned.0.iter_mut().zip(motions) {
            if let Some(CompoundPart { arm, .. }) = part {
                let change = swing(*arm, motion.spin * time);
                *arm += change;
                motion.velocity += change.perp() * motion.spin;
            }
        }
        turned
    }
}

/// How far the end of an arm moves as it turns by so many radians.
fn swing(arm: DVec2, angle: f64) -> DVec2 {
    let half = libm::sin(angle / 2.0);
    DVec2::new(-2.0 * half * half, libm::sin(angle)).rotate(arm)
}
