//! Forming islands: a flood fill from the bodies in lasting contact, through all that they touch or
//! are about to hit. What is gathered, and in what order, depends only on those bodies.

use glam::DVec2;

use super::Islands;
use crate::geometry::{Aabb, nearest};
use crate::sim::forest;
use crate::sim::model::{Key, Observer, Squash, State, Tie};
use crate::sim::stepped::{Island, IslandBody, Load, Pair, Tension};

const NONE: u32 = u32::MAX;

/// A body that has come out of an island, or has been met by one.
#[derive(Debug)]
struct GatheredBody {
    body: IslandBody,
    /// The box that its outline stays in during the step.
    bounds: Aabb,
    /// The steps that its island has taken since the last multiple of `dt`.
    steps: u32,
}

#[derive(Debug, Default)]
pub(super) struct Gathering {
    entries: Vec<GatheredBody>,
    /// The entries' [`forest`]. [`NONE`] for a body that no island has claimed, which will fly.
    parents: Vec<u32>,
    /// For each body of the world, its entry or [`NONE`].
    entry_of: Vec<u32>,
    /// The entries that are claimed, in the order in which they look round.
    claimed: Vec<u32>,
    /// An entry, and the index of a body that it may meet.
    sightings: Vec<(u32, u32)>,
    near: Vec<u32>,
    pub loads: Vec<Load>,
    pub squashes: Vec<Squash>,
    /// In order of their numbers, once the islands are being formed.
    tensions: Vec<Tension>,
    /// The longest that a step can be.
    horizon: f64,
    /// See [`Settings::pull`](crate::sim::Settings::pull).
    pull: f64,
    pub work: u64,
}

impl Gathering {
    pub fn begin(&mut self, horizon: f64, state: &State) {
        self.entries.drain(..).for_each(|entry| self.entry_of[entry.body.index] = NONE);
        self.parents.clear();
        self.claimed.clear();
        self.sightings.clear();
        (self.horizon, self.pull, self.work) = (horizon, state.settings.pull(), 0);
    }

    /// Takes the bodies of an island, and claims those in lasting contact, or `all`. An island that
    /// has taken `steps` since a multiple of `dt` stays whole until the next, as its parts would
    /// only fall out of step and meet again.
    pub fn add_island(&mut self, bodies: Vec<IslandBody>, loads: Vec<Load>, steps: u32, all: bool) {
        let mut first = None;
        for body in bodies.into_iter().filter(|body| body.motion.moves()) {
            let (is_held, entry) = (body.is_held, self.add(body, steps));
            if is_held || all {
                self.claim(entry);
                if steps > 0 {
                    self.join(*first.get_or_insert(entry), entry);
                }
            }
        }
        for Load { key, .. } in loads.iter().filter(|load| load.key.both_move) {
            let second = key.second().index().expect("it moves");
            let [a, b] = [key.first as usize, second].map(|index| self.entry_of[index]);
            self.claim(a);
            self.claim(b);
            self.join(a, b);
        }
        self.loads.extend(loads);
    }

    /// Takes what an island's joints bore, and its squashes, for the islands that its bodies go to.
    pub fn remember(&mut self, tensions: Vec<Tension>, squashes: Vec<Squash>) {
        self.tensions.extend(tensions);
        self.squashes.extend(squashes);
    }

    /// Claims some bodies, for one island if they are to be `together`.
    pub fn take_over(
        &mut self,
        from: &mut Islands,
        bodies: &[usize],
        together: bool,
        state: &mut State,
        observer: &dyn Observer,
    ) {
        for &index in bodies {
            let entry = self.fetch(from, index, state, observer);
            self.claim(entry);
            self.entries[entry as usize].body.stir();
            if together {
                self.join(self.entry_of[bodies[0]], entry);
            }
        }
    }

    /// Claims all that the claimed bodies meet, and gives the islands that they make, each with its steps.
    pub fn spread(
        &mut self,
        from: &mut Islands,
        state: &mut State,
        observer: &dyn Observer,
    ) -> Vec<(Island, u32)> {
        let (mut near, mut place, mut squashed) = (std::mem::take(&mut self.near), 0, 0);
        loop {
            while let Some(Squash { key, .. }) = self.squashes.get(squashed).copied() {
                squashed += 1;
                let second = key.second().index().filter(|_| key.both_move);
                self.link(from, key.first as usize, second, state, observer);
            }
            let Some(&entry) = self.claimed.get(place) else { break };
            place += 1;
            if state.rig.has_ties() {
                let index = self.entries[entry as usize].body.index;
                let partners = state.rig.partners(index).map(|(other, _)| other);
                let partners: Vec<usize> = partners.filter(|&other| state.moves(other)).collect();
                self.link(from, index, partners, state, observer);
            }
            // Of two bodies, the one with the longer reach is sure to see the other.
            let GatheredBody { ref body, bounds, .. } = self.entries[entry as usize];
            let index = body.index;
            from.exact.list_meeting(&bounds.grown(DVec2::splat(body.reach)), &mut near);
            self.work += 16 + 4 * near.len() as u64;
            near.sort_unstable();
            for &other in near.iter().filter(|&&other| other as usize != index) {
                self.sightings.push((entry, other));
                self.consider(entry, other as usize, from, state, observer);
            }
        }
        self.near = near;
        self.islands(from, state)
    }

    /// Claims a body and some others for one island.
    fn link(
        &mut self,
        from: &mut Islands,
        index: usize,
        others: impl IntoIterator<Item = usize>,
        state: &mut State,
        observer: &dyn Observer,
    ) {
        for other in [index].into_iter().chain(others) {
            let entry = self.fetch(from, other, state, observer);
            self.claim(entry);
            self.join(self.entry_of[index], entry);
        }
    }

    /// The bodies that have left their islands, and that no other has claimed.
    pub fn freed(&self) -> impl Iterator<Item = &IslandBody> {
        let all = self.entries.iter().zip(&self.parents);
        all.filter(|&(_, &parent)| parent == NONE).map(|(entry, _)| &entry.body)
    }

    /// Joins a body to the island of a claimed one, if the two are about to meet.
    fn consider(
        &mut self,
        entry: u32,
        other: usize,
        from: &mut Islands,
        state: &mut State,
        observer: &dyn Observer,
    ) {
        let known = self.entry_of.get(other).copied().filter(|&known| known != NONE);
        let is_claimed = |known: u32| self.parents[known as usize] != NONE;
        if known.is_some_and(is_claimed) && self.root(entry) == self.root(self.entry_of[other]) {
            return;
        }
        if known.is_none() && !state.moves(other) {
            return;
        }
        let me = &self.entries[entry as usize].body;
        let is_lossless = state.material(me.index, Some(other)).is_lossless();
        let meets =
            |them: &IslandBody| are_about_to_meet(me, them, is_lossless, self.horizon, self.pull);
        let meets = match known {
            Some(known) => meets(&self.entries[known as usize].body),
            None => meets(&self.sight(from, other, state)),
        };
        if meets {
            let (pace, kick, found) = (me.pace, me.kick, self.fetch(from, other, state, observer));
            if self.parents[found as usize] == NONE {
                let them = &mut self.entries[found as usize].body;
                (them.pace, them.kick) = (them.pace.min(pace), them.kick.max(kick));
                self.claim(found);
            }
            self.join(entry, found);
        }
    }

    /// A body as its trajectory has it.
    fn sight(&self, from: &Islands, index: usize, state: &State) -> IslandBody {
        let (figure, motion) = from.exact.body_of(index, state);
        IslandBody::new(index, figure, motion, state.settings.pull_on(motion.velocity))
    }

    /// A moving body's entry. One that is in an island brings the whole island with it.
    fn fetch(
        &mut self,
        from: &mut Islands,
        index: usize,
        state: &mut State,
        observer: &dyn Observer,
    ) -> u32 {
        if self.entry_of.get(index).is_none_or(|&entry| entry == NONE) {
            match from.exact.island_of(index) {
                Some(number) => from.dissolve(number, self, state, observer),
                None => drop(self.add(self.sight(from, index, state), 0)),
            }
        }
        self.entry_of[index]
    }

    fn add(&mut self, body: IslandBody, steps: u32) -> u32 {
        if self.entry_of.len() <= body.index {
            self.entry_of.resize(body.index + 1, NONE);
        }
        self.entry_of[body.index] = self.entries.len() as u32;
        self.entries.push(GatheredBody { body, bounds: Aabb::NOWHERE, steps });
        self.parents.push(NONE);
        self.entries.len() as u32 - 1
    }

    fn claim(&mut self, number: u32) {
        let (entry, parent) =
            (&mut self.entries[number as usize], &mut self.parents[number as usize]);
        if *parent == NONE {
            entry.body.look_ahead(self.horizon.min(entry.body.pace), self.pull);
            (*parent, entry.bounds) = (number, entry.body.figure.bounds(entry.body.reach));
            self.claimed.push(number);
        }
    }

    fn root(&mut self, entry: u32) -> u32 {
        forest::root(&mut self.parents, entry)
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Sorts the claimed bodies, their pairs and their loads into islands, in the world's order.
    fn islands(&mut self, from: &Islands, state: &State) -> Vec<(Island, u32)> {
        let mut claimed = std::mem::take(&mut self.claimed);
        claimed.sort_unstable_by_key(|&entry| self.entries[entry as usize].body.index);
        self.tensions.sort_unstable_by_key(|tension| tension.number);
        // For each entry, its island and its slot there.
        let (mut homes, mut numbers) =
            (vec![(NONE, 0); self.entries.len()], vec![NONE; self.entries.len()]);
        let mut islands: Vec<(Island, u32)> = Vec::new();
        // Each pair's island, key and slots, which are quicker to sort than the pairs.
        let mut pairs = Vec::with_capacity(self.sightings.len());
        for &entry in &claimed {
            let number = &mut numbers[self.root(entry) as usize];
            if *number == NONE {
                *number = islands.len() as u32;
                islands.push((Island::new(state), 0));
            }
            let ((island, steps), own) =
                (&mut islands[*number as usize], &self.entries[entry as usize]);
            let slot = island.bodies.len() as u32;
            (homes[entry as usize], *steps) = ((*number, slot), own.steps.max(*steps));
            island.bodies.push(own.body.clone());
            if !self.tensions.is_empty() {
                island.tensions.extend(state.rig.ties_of(own.body.index).filter_map(|tie| {
                    let Tie::Joint(number) = tie else { return None };
                    Some(
                        self.tensions
                            [self.tensions.binary_search_by_key(&number, |it| it.number).ok()?],
                    )
                }));
            }
            for (boundary, _) in state.settings.boundaries_meeting(&own.bounds) {
                let key = Key::of_boundary(own.body.index, boundary);
                pairs.push((*number, key, [slot, 0]));
            }
        }
        for &(entry, other) in &self.sightings {
            let (own, (number, slot)) = (&self.entries[entry as usize], homes[entry as usize]);
            let (island, index, other) =
                (&mut islands[number as usize].0, own.body.index, other as usize);
            let (key, slots) = match self.entry_of.get(other).filter(|&&known| known != NONE) {
                Some(&known) => {
                    let (them, (theirs, their_slot)) =
                        (&self.entries[known as usize], homes[known as usize]);
                    let is_mine = (own.body.reach, index) > (them.body.reach, other);
                    match index < other {
                        _ if theirs != number || !is_mine || !own.bounds.meets(&them.bounds) => {
                            continue;
                        }
                        true => (Key::of_bodies(index, other, true), [slot, their_slot]),
                        false => (Key::of_bodies(other, index, true), [their_slot, slot]),
                    }
                }
                None if state.moves(other) => continue,
                None => {
                    island.bodies.push(self.sight(from, other, state));
                    (Key::of_bodies(index, other, false), [slot, island.bodies.len() as u32 - 1])
                }
            };
            pairs.push((number, key, slots));
        }
        pairs.sort_unstable_by_key(|&(number, key, _)| (number, key));
        for own in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (Island { pairs, bodies, .. }, _) = &mut islands[own[0].0 as usize];
            pairs.extend(own.iter().map(|&(_, key, slots)| Pair::new(key, slots, bodies, state)));
        }
        for load in self.loads.drain(..) {
            let entry =
                self.entry_of.get(load.key.first as usize).and_then(|&it| homes.get(it as usize));
            if let Some((island, _)) = entry.and_then(|home| islands.get_mut(home.0 as usize)) {
                island.loads.push(load);
            }
        }
        for squash in self.squashes.drain(..) {
            let (number, _) = homes[self.entry_of[squash.key.first as usize] as usize];
            islands[number as usize].0.squashes.push(squash);
        }
        self.tensions.clear();
        for (island, _) in &mut islands {
            island.tensions.sort_unstable_by_key(|tension| tension.number);
            island.loads.sort_by_key(|load| load.key);
        }
        self.claimed = claimed;
        islands
    }
}

/// Whether a claimed body touches another, or may hit it within a step.
///
/// Lossless hits are each timed, and `exact` does that at less cost. So a body in flight draws in only
/// those that it would lose energy with, and a gas is not drawn in whole by one block that slides in it.
fn are_about_to_meet(
    me: &IslandBody,
    them: &IslandBody,
    is_lossless: bool,
    horizon: f64,
    pull: f64,
) -> bool {
    let time = if is_lossless && !me.is_held { 0.0 } else { horizon.min(me.pace) };
    let (velocity, offset) =
        (them.motion.velocity - me.motion.velocity, them.figure.position - me.figure.position);
    let kick = if is_lossless { 0.0 } else { me.kick };
    // Of two bodies that are both borne, neither falls onto the other, though one may settle a little.
    // So a ball that rolls slowly past a pile leaves it at rest.
    let is_borne = me.is_held && (them.is_held || them.motion.velocity == DVec2::ZERO);
    let fall = pull * time / if is_borne { 8.0 } else { 1.0 };
    let stir = me.rim_speed() + them.rim_speed() + kick + fall;
    let margin = stir * time + 2.0 * me.slop().min(them.slop());
    let span =
        me.figure.outer_radius() + them.figure.outer_radius() + margin + velocity.length() * time;
    offset.length_squared() < span * span && {
        let near = nearest(&me.figure.expand(), &them.figure.expand());
        near.gap < margin - near.normal.dot(velocity).min(0.0) * time
    }
}
