//! What holds and drives an island's bodies in one step, apart from their rigid contacts.

use glam::DVec2;

use super::compounds::Compounds;
use super::joints::IslandJoint;
use super::soft_pair::SoftPair;
use super::{Island, Pair};
use crate::geometry::{CompactFigure, nearest};
use crate::sim::forest::root;
use crate::sim::model::{Anchor, Joint, JointKind, Phase, Squash, State, Tie};

/// Slops. A dent that is no deeper is left to the contact solver to take out.
const LEAST_DENT: f64 = 2.0;

/// An island's joints, welds, pushes and soft hits. It is made anew for each step, and is empty in an
/// island that has only contacts.
#[derive(Clone, Debug, Default)]
pub(super) struct Rigging {
    pub joints: Vec<IslandJoint>,
    /// Whether the joints join some body to another, or to the world, by more than one way.
    pub has_loop: bool,
    pub compounds: Compounds,
    /// A slot, and the force on it.
    pub pushes: Vec<(u32, DVec2)>,
    pub soft: Vec<SoftPair>,
    /// The pairs that are not in rigid contact: those in a soft hit, and those that are passing.
    set_aside: Vec<Pair>,
    /// The slots of the bodies that cannot be left to fly.
    pub held: Vec<u32>,
    /// Every body's figure at the start of the step.
    pub figures: Vec<CompactFigure>,
}

impl Island {
    pub(super) fn figures(&self) -> Vec<CompactFigure> {
        self.bodies.iter().map(|body| body.figure.clone()).collect()
    }

    /// Whether more than contacts and gravity act on it.
    pub fn is_rigged(&self) -> bool {
        !self.rigging.held.is_empty()
    }

    /// The slot of a moving body of the world, if it is in this island.
    pub fn slot_of(&self, index: usize) -> Option<u32> {
        // The moving bodies come first after the ground, in the world's order.
        let before = self.bodies[1..].partition_point(|it| it.motion.moves() && it.index < index);
        let found = self.bodies.get(before + 1).filter(|it| it.motion.moves() && it.index == index);
        found.map(|_| before as u32 + 1)
    }

    /// Looks up the island's joints, pushes and squashes, and takes out the pairs that cannot hit.
    pub(super) fn rig_up(&mut self, state: &State) {
        let old = std::mem::take(&mut self.rigging);
        if !old.set_aside.is_empty() {
            self.pairs.extend(old.set_aside);
            self.pairs.sort_unstable_by_key(|pair| pair.key);
        }
        if !state.rig.has_ties() && self.squashes.is_empty() {
            return;
        }
        let (mut rigging, mut welds) = (Rigging::default(), Vec::new());
        for (slot, body) in (0..).zip(&self.bodies).filter(|(_, body)| body.motion.moves()) {
            rigging.pushes.extend(state.rig.push_on(body.index).map(|force| (slot, force)));
            for tie in state.rig.ties_of(body.index) {
                rigging.held.push(slot);
                match self.joint_of(slot, tie, state) {
                    Some(weld) if weld.is(JointKind::Weld) && weld.slots[1] != 0 => {
                        welds.push(weld.slots)
                    }
                    joint => rigging.joints.extend(joint),
                }
            }
        }
        if rigging.held.is_empty() && self.squashes.is_empty() {
            return;
        }
        rigging.compounds = Compounds::new(&self.bodies, &welds);
        let is_within =
            |[a, b]: [u32; 2]| rigging.compounds.leader(a) == rigging.compounds.leader(b);
        rigging.joints.retain(|joint| !is_within(joint.slots));
        self.pairs.retain(|pair| {
            let is_pinned = |other| state.rig.are_pinned(pair.key.first as usize, other);
            !is_within(pair.slots) && !pair.key.second().index().is_some_and(is_pinned)
        });
        rigging.has_loop = has_loop(&rigging, self.bodies.len());
        rigging.figures = self.figures();
        self.rigging = rigging;
        self.recall_tensions();
        self.sort_out_squashes(state);
        self.rigging.held.sort_unstable();
        self.rigging.held.dedup();

        let push =
            |&(slot, force): &(u32, DVec2)| force.length() / self.bodies[slot as usize].mass();
        let pushing = self.rigging.pushes.iter().map(push).fold(0.0, f64::max);
        self.gravity = state.settings.pull() + pushing;
    }

    /// A body's tie as a joint of the island. One between two moving bodies is given once.
    fn joint_of(&self, slot: u32, tie: Tie, state: &State) -> Option<IslandJoint> {
        let body = &self.bodies[slot as usize];
        let (number, mut joint) = match tie {
            Tie::Joint(number) => (Some(number), state.rig.mechanism.joints[number as usize]),
            Tie::Stuck(other) => (None, Joint::weld(body.index, Some(other as usize))),
            Tie::Push(_) => return None,
        };
        if joint.ends[0].body != Some(body.index) {
            joint.ends.reverse();
            joint.angle = -joint.angle;
        }
        let other = match joint.ends[1].body.filter(|&other| state.moves(other)) {
            Some(other) if other < body.index => return None,
            Some(other) => self.slot_of(other).expect("joints link islands"),
            // It has stuck to a body that is now in the hand, and stays as it is.
            None if number.is_none() => {
                (joint.ends[1], joint.angle) =
                    (Anchor::in_world(body.figure.position), -body.figure.angle());
                0
            }
            None => {
                joint.angle -= joint.ends[1].body.map_or(0.0, |it| state.motions[it].angle);
                joint.ends[1] = Anchor::in_world(joint.ends[1].place(state.poses()));
                0
            }
        };
        let slop = if other == 0 {
            body.slop()
        } else {
            body.slop().min(self.bodies[other as usize].slop())
        };
        let (force, rest) = Default::default();
        Some(IslandJoint { number, joint, slots: [slot, other], slop, force, rest })
    }

    /// Gives each joint what it had in the last step, or else its gaps as they are.
    fn recall_tensions(&mut self) {
        let Rigging { joints, figures, .. } = &mut self.rigging;
        for joint in joints {
            let find = |number| self.tensions.binary_search_by_key(&number, |it| it.number).ok();
            if let Some(place) = joint.number.and_then(find) {
                (joint.force, joint.rest) = (self.tensions[place].force, self.tensions[place].rest);
                continue;
            }
            let most = if joint.is(JointKind::Rope) { 0.0 } else { joint.slop };
            for (axis, (_, gap)) in joint.rows(figures, true).into_iter().enumerate() {
                joint.rest[axis] = gap.clamp(-joint.slop, most);
            }
        }
    }

    /// Gives each squash its pair, and forgets those whose bodies have parted or become one.
    fn sort_out_squashes(&mut self, state: &State) {
        let Self { squashes, pairs, rigging, .. } = self;
        squashes.sort_by_key(|squash| squash.key);
        squashes.retain_mut(|squash| {
            let Squash { key, point, normal, depth, phase } = *squash;
            let Ok(place) = pairs.binary_search_by_key(&key, |pair| pair.key) else { return false };
            let pair = &mut pairs[place];
            let [a, b] = pair.ends(&rigging.figures).map(CompactFigure::expand);
            let gap = || match key.boundary().and_then(|it| state.settings.boundary(it)) {
                Some(boundary) => crate::geometry::query::gap_to_boundary(&a, &boundary),
                None => nearest(&a, &b).gap,
            };
            let stays = matches!(phase, Phase::Hit(_)) || gap() < -LEAST_DENT * pair.slop;
            pair.dent = if stays { (normal, depth) } else { Default::default() };
            if stays {
                rigging.held.extend(pair.slots.into_iter().take(1 + usize::from(key.both_move)));
            }
            if stays && matches!(phase, Phase::Dent) {
                pair.turn_dent(&rigging.figures, &state.settings);
                squash.normal = pair.dent.0;
            } else if stays {
                let pair = Pair { dent: Default::default(), ..pairs.remove(place) };
                rigging.set_aside.push(pair);
                if let Phase::Hit(hit) = phase {
                    rigging.soft.push(SoftPair { pair, hit, point, normal, depth });
                }
            }
            stays
        });
    }

    /// The time in which the slowest of its joints swings by a radian. A pushed island may creep at
    /// any rate, and so rests only in balance.
    pub(super) fn slowest_swing(&self) -> f64 {
        let Rigging { joints, pushes, .. } = &self.rigging;
        let mass: f64 = self.moving().map(super::IslandBody::mass).sum();
        let squared = |IslandJoint { joint, slots, .. }: &IslandJoint| {
            let arm =
                |side: usize| if slots[side] == 0 { 0.0 } else { joint.ends[side].point.length() };
            let hanging = (joint.length.unwrap_or_default() + arm(0) + arm(1)) / self.gravity;
            hanging + if joint.kind == JointKind::Spring { mass / joint.stiffness } else { 0.0 }
        };
        if pushes.is_empty() {
            joints.iter().map(squared).sum::<f64>().sqrt()
        } else {
            f64::INFINITY
        }
    }

    /// The joint that bore the most.
    pub fn most_loaded_joint(&self) -> Option<usize> {
        let numbered =
            self.rigging.joints.iter().filter_map(|it| Some((it.number?, it.force.length())));
        numbered.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number as usize)
    }
}

fn has_loop(Rigging { joints, compounds, .. }: &Rigging, bodies: usize) -> bool {
    let mut parents: Vec<u32> = (0..bodies as u32).collect();
    joints.iter().filter(|joint| !joint.is(JointKind::Spring)).any(|joint| {
        let [a, b] = joint.slots.map(|slot| root(&mut parents, compounds.leader(slot)));
        parents[a.max(b) as usize] = a.min(b);
        a == b
    })
}
