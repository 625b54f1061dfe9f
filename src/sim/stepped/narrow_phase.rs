//! Finding the contacts of one slice.

use super::arena::Corner;
use super::bodies::{Bodies, corner_speed};
use super::contact::{Contact, block_of};
use super::pairs::{Other, Pair, Pairs};
use super::seams::{self, RoundEnd};
use super::slice::Slice;
use crate::geometry::query::{Manifold, RelativeMotion, boundary_manifolds, manifold};
use crate::geometry::{Boundary, CompactFigure};
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{RECYCLING_DRIFT, SAME_CONTACT, rest_overlap};

/// What the contacts of one pair have in common.
#[derive(Clone, Copy)]
struct Terms {
    bodies: [usize; 2],
    /// The smaller inner radius.
    size: f64,
    /// The widest gap that needs a contact, if the pair is not approaching.
    reach: f64,
    friction: f64,
}

impl Slice<'_> {
    /// Fills `contacts`, and returns those among them that are with the arena.
    pub fn find_contacts(&self, pairs: &mut Pairs, contacts: &mut Vec<Contact>) -> Vec<Corner> {
        let Self { bodies: Bodies { figures, dynamics, .. }, state, length, .. } = *self;
        contacts.clear();
        let has_own_friction = state.bodies.iter().any(|body| body.friction.is_some());
        let mut with_fixed = seams::fixed_manifolds(self, pairs).into_iter().peekable();
        let (mut round_ends, mut corners) = (Vec::new(), Vec::new());
        let mut list = std::mem::take(&mut pairs.list);
        let reach_of = |(figure, body)| pairs.margin(figure) + corner_speed(figure, body) * length;
        let reach: Vec<f64> = figures.iter().zip(dynamics).map(reach_of).collect();
        for (number, pair) in list.iter_mut().enumerate() {
            let (before, start) = (pair.contacts_in(self.old), contacts.len());
            if self.recycles(pair, before) {
                let moved = |old: &Contact| Contact { gap: old.gap_after(self.last_moves), ..*old };
                contacts.extend(before.iter().map(moved));
                pair.contacts = start as u32..contacts.len() as u32;
                continue;
            }
            let (a, other) = pair.parties();
            let friction = |b: Option<usize>| {
                if has_own_friction { state.friction(a, b) } else { state.settings.friction }
            };
            let first = &figures[a];
            match other {
                Other::Body(b) => {
                    let (motion, size) = self.motion_of(a, b);
                    let found = match with_fixed.next_if(|&(of, _)| of == number) {
                        Some((_, found)) => found,
                        None if stay_apart(
                            [first, &figures[b]],
                            &motion,
                            reach[a] + reach[b],
                            length,
                        ) =>
                        {
                            Manifold::default()
                        }
                        None => manifold(&first.expand(), &figures[b].expand(), &motion, length),
                    };
                    let terms = Terms {
                        bodies: [a, b],
                        size,
                        reach: reach[a] + reach[b],
                        friction: friction(Some(b)),
                    };
                    self.add(&found, terms, contacts, &mut round_ends);
                }
                Other::Boundary(number) => {
                    let boundary = state
                        .settings
                        .boundary(number)
                        .expect("pairs are found afresh after an edit");
                    let (figure, size) = (first.expand(), first.inner_radius());
                    let mut terms = Terms {
                        bodies: [a, figures.len()],
                        size,
                        reach: reach[a],
                        friction: friction(None),
                    };
                    if let Boundary::Arena(_) = boundary {
                        terms.reach += dynamics[a].velocity.length() * length;
                    }
                    boundary_manifolds(&figure, &boundary, |found| {
                        self.add(&found, terms, contacts, &mut round_ends);
                    });
                    if let Boundary::Arena(arena) = boundary {
                        let corner =
                            |k: usize| Corner::new(k, &contacts[k], figure.radius(), arena);
                        corners.extend((start..contacts.len()).map(corner));
                    }
                }
            }
            (pair.contacts, pair.drift) = (start as u32..contacts.len() as u32, 0.0);
            inherit_impulses(&mut contacts[start..], before);
        }
        pairs.list = list;
        seams::hide(contacts, round_ends);
        corners
    }

    /// Whether a pair of moving bodies has stirred so little that it can keep its contacts.
    #[inline(always)]
    fn recycles(&self, pair: &mut Pair, before: &[Contact]) -> bool {
        let (false, (a, Other::Body(b)), false) =
            (before.is_empty(), pair.parties(), self.last_moves.is_empty())
        else {
            return false;
        };
        let Bodies { figures, dynamics, .. } = self.bodies;
        pair.age(self.last_moves, self.bodies);
        let coming =
            (dynamics[b].velocity - dynamics[a].velocity).abs().max_element() * self.length;
        let size = figures[a].inner_radius().min(figures[b].inner_radius());
        dynamics[a].moves() && dynamics[b].moves() && pair.drift + coming < RECYCLING_DRIFT * size
    }

    /// Adds a contact for each point of a manifold that may close within the slice.
    #[inline(always)]
    fn add(
        &self,
        manifold: &Manifold,
        terms: Terms,
        contacts: &mut Vec<Contact>,
        round_ends: &mut Vec<RoundEnd>,
    ) {
        let (dynamics, [a, b], start) = (&self.bodies.dynamics, terms.bodies, contacts.len());
        let approach = manifold.normal.dot(dynamics[a].velocity - dynamics[b].velocity);
        let reach = terms.reach + approach.max(0.0) * self.length;
        for point in manifold.points.iter().flatten().filter(|point| point.gap <= reach) {
            let mut contact = Contact {
                jacobian: Jacobian { bodies: [a as u32, b as u32], ..Jacobian::default() },
                gap: point.gap,
                friction: terms.friction,
                allowance: rest_overlap(terms.size),
                ..Contact::default()
            };
            contact.aim(manifold.normal, point.arms, dynamics);
            contacts.push(contact);
        }
        join_block(contacts, start, dynamics);
        if !(dynamics[a].moves() && dynamics[b].moves()) {
            let end =
                |k: usize| RoundEnd::of(k, &contacts[k], manifold.between_corners, self.bodies);
            round_ends.extend((start..contacts.len()).filter_map(end));
        }
    }
}

/// Whether a pair's outer circles stay more than `reach` apart all through a slice. It is asked only
/// of shapes with vertices, whose manifolds cost many times as much.
#[inline(always)]
fn stay_apart(
    [a, b]: [&CompactFigure; 2],
    motion: &RelativeMotion,
    reach: f64,
    length: f64,
) -> bool {
    (a.has_vertices() || b.has_vertices()) && {
        let closest = -motion.offset.dot(motion.velocity) / motion.velocity.length_squared();
        let time = if closest > 0.0 { closest.min(length) } else { 0.0 };
        (motion.offset + motion.velocity * time).length()
            > a.outer_radius() + b.outer_radius() + reach
    }
}

/// Each old contact of a pair hands its impulses to the nearest new one that faces the same way.
#[inline(always)]
fn inherit_impulses(contacts: &mut [Contact], before: &[Contact]) {
    for old in before {
        let faces =
            |&k: &usize| contacts[k].jacobian.normal.dot(old.jacobian.normal) > SAME_CONTACT;
        let distance =
            |k: usize| (contacts[k].jacobian.r_cross_n[0] - old.jacobian.r_cross_n[0]).abs();
        let nearer = |best: usize, k: usize| if distance(k) < distance(best) { k } else { best };
        let Some(heir) = (0..contacts.len()).filter(faces).reduce(nearer) else { continue };
        contacts[heir].impulse += old.impulse;
        contacts[heir].mean_impulses[0] += old.mean_impulses[0];
        // The first contact of a block carries the friction of both.
        let carrier = &mut contacts[if contacts[0].block.is_some() { 0 } else { heir }];
        carrier.tangent_impulse += old.tangent_impulse;
        carrier.mean_impulses[1] += old.mean_impulses[1];
    }
}

/// Ties together the two contacts from `start` on, if there are two. Two that push in much the
/// same way, as they do when nothing can turn, are cut down to the nearer.
#[inline]
fn join_block(contacts: &mut Vec<Contact>, start: usize, dynamics: &[SolverBody]) {
    let [first, second] = &mut contacts[start..] else { return };
    first.block = block_of(first, second, dynamics);
    if first.block.is_none() {
        let further = usize::from(first.gap <= second.gap);
        contacts.remove(start + further);
    }
}
