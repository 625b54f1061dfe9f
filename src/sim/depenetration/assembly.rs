//! Bringing joints together by position alone, after bodies have been moved.
//!
//! Each joint in turn moves and turns its two bodies just enough to hold, as in position-based dynamics
//! (Müller and others, 2007). Mass plays no part, so that a chain settles under any load.

use std::collections::BTreeMap;

use glam::DVec2;

use super::tolerances::{ASSEMBLED, ASSEMBLY_WORK};
use crate::geometry::axis_of;
use crate::sim::model::{Anchor, JointKind, Kind, Motion, Poses, State};
use crate::sim::tolerances::contact_slop;

pub(super) struct Assembly {
    /// The bodies that it moved, and by how much.
    pub shifts: Vec<(usize, DVec2)>,
    /// Whether every joint holds now, and whether no body had to be moved far enough to matter.
    pub holds: bool,
    pub is_settled: bool,
    /// The joint that was furthest from holding.
    pub worst_joint: Option<usize>,
}

/// Bodies that are one rigid body, and how that has moved since the joints last held.
#[derive(Clone, Copy, Default)]
struct Piece {
    centre: DVec2,
    shift: DVec2,
    degrees: f64,
    /// Its inverse mass, which is 1 or 0, and its inverse inertia.
    inverse_masses: [f64; 2],
}

impl Piece {
    /// From its centre to a point of it, which was at `point`.
    fn arm(&self, point: DVec2) -> DVec2 {
        axis_of(self.degrees).rotate(point - self.centre)
    }
}

/// A rod, a rope or a pivot, between two pieces. The first piece is the world.
struct Link {
    number: usize,
    pieces: [usize; 2],
    points: [DVec2; 2],
    /// The least and the greatest distance.
    lengths: [f64; 2],
    slop: f64,
}

impl Link {
    /// Makes it hold, and returns how far it was from that, in slops.
    fn pull(&self, pieces: &mut [Piece]) -> f64 {
        let [a, b] = self.pieces.map(|piece| pieces[piece]);
        let arms = [a.arm(self.points[0]), b.arm(self.points[1])];
        let offset = (b.centre + b.shift + arms[1]) - (a.centre + a.shift + arms[0]);
        let (distance, direction) = (offset.length(), offset.try_normalize().unwrap_or(DVec2::X));
        let error = distance - distance.max(self.lengths[0]).min(self.lengths[1]);
        let levers = arms.map(|arm| arm.perp_dot(direction));
        // A piece that can only turn gives nothing along its arm, and must not be spun round for that.
        let give = |it: &Piece, side: usize| {
            it.inverse_masses[0] + it.inverse_masses[1] * arms[side].length_squared()
        };
        let total = give(&a, 0) + give(&b, 1);
        if total == 0.0 {
            return 0.0;
        }
        for (side, pull) in [(0, error / total), (1, -error / total)]
            .into_iter()
            .filter(|_| error.abs() > self.slop / 2.0)
        {
            let piece = &mut pieces[self.pieces[side]];
            piece.shift += direction * (pull * piece.inverse_masses[0]);
            piece.degrees +=
                (levers[side] * pull * piece.inverse_masses[1]).clamp(-0.5, 0.5).to_degrees();
        }
        error.abs() / self.slop
    }
}

/// Moves the joined bodies until their joints hold. The welds last held when the bodies had the motions
/// `before`. The body in the hand gives way last.
pub(super) fn assemble(state: &mut State, before: &[Motion]) -> Assembly {
    let (was, now) = (Poses { bodies: &state.bodies, motions: Some(before) }, state.poses());
    let (leaders, held) = (state.rig.leaders(before.len()), state.held.map(|hold| hold.index));
    let mut groups = BTreeMap::<u32, Vec<usize>>::new();
    for index in state.rig.tied_bodies() {
        let group = groups.entry(leaders[index]).or_default();
        group.extend(Some(index).filter(|index| !group.contains(index)));
    }
    let numbers: BTreeMap<u32, usize> = groups.keys().copied().zip(1..).collect();
    let piece_of = |end: Anchor| end.body.map_or(0, |index| numbers[&leaders[index]]);
    let slop = |index: usize| {
        let scale = was.frame(index).0.abs().max_element();
        ASSEMBLED * contact_slop(scale, state.bodies[index].shape.inner_radius())
    };

    let mut pieces = vec![Piece::default()];
    for group in groups.values() {
        let shift = |index: usize| now.frame(index).0 - was.frame(index).0;
        let furthest =
            group.iter().copied().max_by(|&a, &b| shift(a).length().total_cmp(&shift(b).length()));
        let lead = held.filter(|it| group.contains(it)).or(furthest).expect("a group has a body");
        let centre = was.frame(lead).0;
        let reach = |&index: &usize| {
            was.frame(index).0.distance(centre) + state.bodies[index].shape.outer_radius()
        };
        let radius = group.iter().map(reach).fold(0.0, f64::max);
        let moves = group.iter().all(|&index| state.bodies[index].kind == Kind::Dynamic);
        let turns =
            moves && group.iter().all(|&index| state.bodies[index].turns_in(&state.settings));
        let is_nailed = group
            .iter()
            .any(|&index| state.bodies[index].kind != Kind::Dynamic && Some(index) != held);
        let inverse_masses = [f64::from(moves), f64::from(turns) * 2.0 / (radius * radius)];
        pieces.push(Piece {
            centre,
            shift: if is_nailed { DVec2::ZERO } else { shift(lead) },
            degrees: 0.0,
            inverse_masses,
        });
    }
    let (mut links, mut moved_weld) = (Vec::new(), None);
    for (number, joint) in state.rig.joints() {
        let (ends, length) = (joint.ends.map(piece_of), joint.length.unwrap_or_default());
        match joint.kind {
            JointKind::Weld if ends[1] == 0 => {
                let piece = &mut pieces[ends[0]];
                moved_weld = moved_weld.or((piece.shift != DVec2::ZERO).then_some(number));
                (piece.shift, piece.inverse_masses) = Default::default();
            }
            JointKind::Weld | JointKind::Spring => {}
            _ if ends[0] == ends[1] => {}
            kind => links.push(Link {
                number,
                pieces: ends,
                points: joint.points(was),
                lengths: [if kind == JointKind::Rod { length } else { 0.0 }, length],
                slop: joint.bodies().map(slop).fold(0.0, f64::max),
            }),
        }
    }

    let sweeps = ASSEMBLY_WORK / links.len().max(500);
    let mut worst_joint = None;
    let mut settle = |pieces: &mut [Piece], sweeps: usize| {
        (0..sweeps).any(|sweep| {
            let errors = links.iter().map(|link| (link.pull(pieces), link.number));
            let worst = errors.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(error, _)| error > 1.0);
            worst_joint = worst.filter(|_| sweep == 0).map(|(_, number)| number).or(worst_joint);
            worst.is_none()
        })
    };
    if let Some(&piece) = held.and_then(|index| numbers.get(&leaders[index])) {
        let inverse_masses = std::mem::take(&mut pieces[piece].inverse_masses[0]);
        settle(&mut pieces, sweeps / 8);
        pieces[piece].inverse_masses[0] = inverse_masses;
    }
    let holds = settle(&mut pieces, sweeps);

    let mut moves = Vec::new();
    for (group, piece) in groups.values().zip(&pieces[1..]) {
        for &index in group {
            let (start, present) = (was.frame(index).0, now.frame(index).0);
            let turning = if piece.degrees == 0.0 {
                DVec2::ZERO
            } else {
                piece.arm(start) - (start - piece.centre)
            };
            let (place, angle) =
                (start + piece.shift + turning, before[index].angle + piece.degrees);
            let travel = place.distance(present)
                + piece.degrees.to_radians().abs() * state.bodies[index].shape.outer_radius();
            moves.extend((travel > 0.0).then_some((
                index,
                place,
                angle,
                place - present,
                travel > slop(index),
            )));
        }
    }
    moves.iter().for_each(|&(index, place, angle, ..)| state.place(index, place, angle));
    Assembly {
        shifts: moves.iter().map(|&(index, _, _, shift, _)| (index, shift)).collect(),
        holds,
        is_settled: !holds || moves.iter().all(|&(.., matters)| !matters),
        worst_joint: worst_joint.or(moved_weld),
    }
}
