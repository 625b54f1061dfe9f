//! Finding the contacts of one slice.

use glam::DVec2;

use super::arena::Corner;
use super::bodies::Bodies;
use super::constraints::{Aim, Slot, Source, constraint_at};
use super::contact::{Contact, block_of};
use super::pairs::{Other, Pair, Pairs};
use super::processor::{Cut, Processor};
use super::seams::{self, RoundEnd};
use super::slice::Slice;
use crate::geometry::extrema::{greater, largest, lesser};
use crate::geometry::query::{Manifold, RelativeMotion, boundary_manifolds, manifold};
use crate::geometry::{Boundary, Figure};
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{GRAZE, RECYCLING_DRIFT, SAME_CONTACT, rest_overlap};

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

/// What the narrow phase gives.
#[derive(Debug, Default)]
pub(super) struct Found {
    /// Every constraint, in the order of the pairs.
    pub sources: Vec<Source>,
    /// The contacts that had to be worked out afresh.
    pub fresh: Vec<Contact>,
    /// For the kept contacts that have only turned.
    pub aims: Vec<Aim>,
    pub corners: Vec<Corner>,
    round_ends: Vec<RoundEnd>,
    sketches: Vec<Sketch>,
    /// Working memory for the later half of a large scene's pairs.
    later: Option<Box<Found>>,
}

impl Found {
    fn clear(&mut self) {
        self.sources.clear();
        self.fresh.clear();
        self.aims.clear();
        self.corners.clear();
        self.round_ends.clear();
    }

    /// Takes in what was found for some later `pairs`, whose numbering began again at zero.
    fn append(&mut self, later: &mut Self, pairs: &mut [Pair]) {
        let (constraints, contacts) = (self.sources.len(), self.fresh.len());
        for source in &mut later.sources {
            if let Source::Fresh(first, _) = source {
                *first += contacts as u32;
            }
        }
        for Pair { constraints: range, .. } in pairs {
            *range = range.start + constraints as u32..range.end + constraints as u32;
        }
        later.corners.iter_mut().for_each(|corner| corner.constraint += constraints);
        later.round_ends.iter_mut().for_each(|end| end.contact += contacts);
        self.sources.append(&mut later.sources);
        self.fresh.append(&mut later.fresh);
        self.aims.append(&mut later.aims);
        self.corners.append(&mut later.corners);
        self.round_ends.append(&mut later.round_ends);
    }
}

/// Enough of a body to tell that most of its pairs need no work.
#[derive(Clone, Copy, Debug)]
struct Sketch {
    position: DVec2,
    /// How far it will go in this slice, and how far it went in the last.
    travel: DVec2,
    moved: DVec2,
    /// How far its outline turned in the last slice.
    swing: f64,
    /// Its share of [`Terms::reach`].
    reach: f64,
    outer_radius: f64,
    /// The drift up to which its contacts are kept. It is zero for a body that does not move.
    most_drift: f64,
    /// Whether it is a circle that may keep its contacts.
    is_ball: bool,
}

impl Sketch {
    /// Whether a pair of moving bodies has stirred so little that it can keep its contacts.
    #[inline(always)]
    fn recycles(&self, other: &Self, pair: &mut Pair) -> bool {
        pair.drift += largest(other.moved - self.moved) + self.swing + other.swing;
        pair.drift + largest(other.travel - self.travel) < lesser(self.most_drift, other.most_drift)
    }

    /// Whether their outer circles stay out of reach all through the slice.
    #[inline(always)]
    fn stays_clear_of(&self, other: &Self) -> bool {
        let (offset, travel) = (other.position - self.position, other.travel - self.travel);
        let span = self.outer_radius + other.outer_radius + self.reach + other.reach;
        // The squared distance never falls below its tangent.
        offset.length_squared() + lesser(2.0 * offset.dot(travel), 0.0) > span * span
    }
}

impl Slice<'_> {
    pub fn find_contacts(&self, processor: &mut Processor, pairs: &mut Pairs, found: &mut Found) {
        let (mut sketches, mut later) = (std::mem::take(&mut found.sketches), found.later.take());
        self.sketch(pairs, &mut sketches);
        let with_fixed = seams::fixed_manifolds(self, pairs);
        let find = |(first, pairs, found): (usize, &mut [Pair], &mut Found)| {
            self.find_among((first, pairs), &sketches, &with_fixed, found);
        };
        if processor.has_second_core() && self.old.is_some() {
            let middle = pairs.list.partition_point(|pair| pair.parties().0 < processor.middle);
            let ([first, second], later) =
                (pairs.list[..].as_mut().cut(middle), later.get_or_insert_default());
            processor.each([(0, first, &mut *found), (middle, &mut *second, &mut **later)], find);
            found.append(later, second);
        } else {
            find((0, &mut pairs.list, found));
        }
        seams::hide(&mut found.fresh, &mut found.round_ends);
        (found.sketches, found.later) = (sketches, later);
    }

    /// Takes a run of the pairs, given with the number of its first.
    fn find_among(
        &self,
        (first_pair, pairs): (usize, &mut [Pair]),
        sketches: &[Sketch],
        with_fixed: &[(usize, Manifold)],
        found: &mut Found,
    ) {
        let Self { bodies: Bodies { figures, dynamics, .. }, state, length, .. } = *self;
        found.clear();
        let Found { sources, fresh, aims, corners, round_ends, .. } = found;
        let has_own_friction = self.bodies.have_own_friction;
        let mut with_fixed = with_fixed.iter().skip_while(|it| it.0 < first_pair).peekable();
        for (number, pair) in (first_pair..).zip(pairs) {
            let before = self.old.map_or(&[][..], |old| pair.slots_in(old));
            let ((a, other), first_source, start) = (pair.parties(), sources.len(), fresh.len());
            let friction = |b: Option<usize>| {
                if has_own_friction { state.friction(a, b) } else { state.settings.friction }
            };
            let first = &figures[a];
            match other {
                Other::Body(b) => {
                    let given = with_fixed.next_if(|it| it.0 == number).map(|it| &it.1);
                    if let &[slot] = before
                        && sketches[a].recycles(&sketches[b], pair)
                    {
                        sources.push(Source::Kept(slot));
                    } else if given.is_none() && sketches[a].stays_clear_of(&sketches[b]) {
                        // They need no contact.
                    } else if let &[slot] = before
                        && sketches[a].is_ball & sketches[b].is_ball
                    {
                        if let Some(aim) = self.aim_of_balls(slot, [a, b], sketches) {
                            aims.push(aim);
                            sources.push(Source::Kept(slot));
                            pair.drift = 0.0;
                        }
                    } else {
                        let (motion, size) = self.motion_of(a, b);
                        let found = given.copied().unwrap_or_else(|| {
                            manifold(&first.expand(), &figures[b].expand(), &motion, length)
                        });
                        let reach = sketches[a].reach + sketches[b].reach;
                        let terms =
                            Terms { bodies: [a, b], size, reach, friction: friction(Some(b)) };
                        self.add(&found, terms, fresh, round_ends);
                    }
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
                        reach: sketches[a].reach,
                        friction: friction(None),
                    };
                    if let Boundary::Arena(_) = boundary {
                        terms.reach += dynamics[a].velocity.length() * length;
                    }
                    boundary_manifolds(&figure, &boundary, |found| {
                        self.add(&found, terms, fresh, round_ends);
                    });
                    if let Boundary::Arena(arena) = boundary {
                        let corner = |(k, contact)| Corner::new(k, contact, figure.radius(), arena);
                        corners.extend((first_source..).zip(&fresh[start..]).map(corner));
                    }
                }
            }
            if let Some(old) = self.old {
                let (mut next, mut slots) = (start as u32, before.iter().copied());
                while (next as usize) < fresh.len() {
                    sources.push(Source::Fresh(next, slots.next()));
                    next += constraint_at(fresh, next).len() as u32;
                }
                if start < fresh.len() {
                    pair.drift = 0.0;
                    for &slot in before.iter().filter(|&&slot| old.is_loaded(slot)) {
                        old.for_each_at(slot, |old| inherit_impulses(&mut fresh[start..], &old));
                    }
                }
                pair.constraints = first_source as u32..sources.len() as u32;
            }
        }
    }

    /// Two balls that had a contact have the same one still, but for its normal and its gap.
    #[inline(always)]
    fn aim_of_balls(&self, slot: Slot, [a, b]: [usize; 2], sketches: &[Sketch]) -> Option<Aim> {
        let (first, second, dynamics) = (&sketches[a], &sketches[b], &self.bodies.dynamics);
        let motion = RelativeMotion::straight(
            second.position - first.position,
            dynamics[b].velocity - dynamics[a].velocity,
            GRAZE * lesser(first.outer_radius, second.outer_radius),
        );
        let ball = |sketch: &Sketch| Figure::point(DVec2::ZERO).grown(sketch.outer_radius);
        let Manifold { normal, points, .. } =
            manifold(&ball(first), &ball(second), &motion, self.length);
        let approach = greater(-normal.dot(motion.velocity), 0.0) * self.length;
        let gap = points[0]?.gap;
        (gap <= first.reach + second.reach + approach).then_some(Aim { slot, normal, gap })
    }

    fn sketch(&self, pairs: &Pairs, sketches: &mut Vec<Sketch>) {
        let Self { bodies: Bodies { figures, dynamics, .. }, length, last_moves, .. } = *self;
        sketches.clear();
        sketches.extend(figures.iter().zip(dynamics).enumerate().map(|(index, (figure, body))| {
            let moved = last_moves.get(index).filter(|_| body.moves());
            Sketch {
                position: figure.position,
                travel: body.velocity * length,
                moved: moved.map_or(DVec2::ZERO, |moved| moved.linear()),
                swing: moved.map_or(0.0, |it| it.angular().abs() * (2.0 * figure.corner_radius())),
                reach: pairs.margin(figure.inner_radius())
                    + body.spin.abs() * figure.corner_radius() * length,
                outer_radius: figure.outer_radius(),
                most_drift: moved.map_or(0.0, |_| RECYCLING_DRIFT * figure.inner_radius()),
                is_ball: moved.is_some() && figure.circle_radius().is_some(),
            }
        }));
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

/// An old contact of a pair hands its impulses to the nearest new one that faces the same way.
#[inline(always)]
fn inherit_impulses(contacts: &mut [Contact], old: &Contact) {
    let faces = |&k: &usize| contacts[k].jacobian.normal.dot(old.jacobian.normal) > SAME_CONTACT;
    let distance = |k: usize| (contacts[k].jacobian.r_cross_n[0] - old.jacobian.r_cross_n[0]).abs();
    let nearer = |best: usize, k: usize| if distance(k) < distance(best) { k } else { best };
    let Some(heir) = (0..contacts.len()).filter(faces).reduce(nearer) else { return };
    contacts[heir].impulse += old.impulse;
    contacts[heir].mean_impulses[0] += old.mean_impulses[0];
    // The first contact of a block carries the friction of both.
    let carrier = &mut contacts[if contacts[0].block.is_some() { 0 } else { heir }];
    carrier.tangent_impulse += old.tangent_impulse;
    carrier.mean_impulses[1] += old.mean_impulses[1];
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
