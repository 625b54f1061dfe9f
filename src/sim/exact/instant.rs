//! Everything that happens in one instant, among bodies that touch.
//!
//! The contacts that are approaching are solved together, and that is repeated until none is: the
//! generalized reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012). Solving pair by
//! pair would break symmetry, and solving all contacts at once would break Newton's cradle.

use glam::DVec2;

use super::contact::Contact;
use super::predict::Sighting;
use super::{Exact, Next};
use crate::sim::impulse::{Line, Mover, Strike, Striker};
use crate::sim::state::State;
use crate::sim::tolerances::{
    COLLAPSE, ELASTIC_REST, INSTANT_IMPACTS, INSTANT_WORK, LOSSY_REST, NEGLIGIBLE_APPROACH, RATTLE,
    SAME_NORMAL, speed_noise, squeeze_allowance,
};
use crate::sim::{Cause, Impact, Watch};

/// The mover that stands for every wall and fixed body.
const GROUND: u32 = 0;

#[derive(Debug)]
struct Member {
    index: usize,
    sighting: Sighting,
    /// The start of the list of its links.
    last_link: Option<u32>,
}

#[derive(Debug)]
struct Link {
    contact: Contact,
    line: Line,
    restitution: f64,
    /// For each of its movers, the next link in that mover's list.
    earlier: [Option<u32>; 2],
    queued: bool,
}

/// A cluster of moving bodies that touch, with everything fixed that they touch.
#[derive(Debug, Default)]
pub(super) struct Instant {
    /// Member `k` is mover `k + 1`.
    members: Vec<Member>,
    movers: Vec<Mover>,
    /// Each body's mover, or [`GROUND`] if it is not a member.
    mover_of: Vec<u32>,
    links: Vec<Link>,
    /// The links that may be approaching.
    queue: Vec<u32>,
    strikes: Vec<Strike>,
    striker: Striker,
    /// The fastest approach so far.
    fastest: f64,
}

impl Instant {
    fn clear(&mut self, bodies: usize) {
        self.mover_of.resize(bodies, GROUND);
        self.members.drain(..).for_each(|member| self.mover_of[member.index] = GROUND);
        self.movers.clear();
        self.movers.push(Mover::default());
        self.links.clear();
        self.queue.clear();
        self.fastest = 0.0;
    }

    fn enlist(&mut self, exact: &Exact, index: usize) -> u32 {
        if self.mover_of[index] == GROUND && exact.tracks[index].moves() {
            let sighting = exact.sight(index);
            self.mover_of[index] = self.movers.len() as u32;
            self.movers.push(exact.tracks[index].mover(sighting.velocity));
            self.members.push(Member { index, sighting, last_link: None });
        }
        self.mover_of[index]
    }

    fn links_of(&self, mover: u32) -> impl Iterator<Item = usize> + '_ {
        let first = mover.checked_sub(1).and_then(|member| self.members[member as usize].last_link);
        let earlier = move |&link: &u32| {
            let link = &self.links[link as usize];
            link.earlier[usize::from(link.line.movers[1] == mover)]
        };
        std::iter::successors(first, earlier).map(|link| link as usize)
    }

    fn link(&mut self, contact: Contact, movers: [u32; 2], restitution: f64) {
        let line = Line { movers, normal: contact.normal, levers: [0.0; 2] };
        // Two tiles under one ball are one floor.
        let same_surface = |&k: &usize| {
            let other = &self.links[k];
            other.line.movers == movers && other.line.normal.distance(line.normal) < SAME_NORMAL
        };
        let twin = self.links_of(movers[0]).find(same_surface);
        if let Some(twin) = twin.map(|k| &mut self.links[k]) {
            if contact.gap < twin.contact.gap {
                (twin.contact, twin.line) = (contact, line);
            }
            twin.restitution = twin.restitution.max(restitution);
            return;
        }
        let number = self.links.len() as u32;
        let earlier = movers
            .map(|mover| self.members[mover.checked_sub(1)? as usize].last_link.replace(number));
        self.links.push(Link { contact, line, restitution, earlier, queued: true });
        self.queue.push(number);
    }

    /// Moves the approaching links from the queue to the strikes. Corners wait for the sides.
    /// Returns the fastest approach among them.
    fn choose_strikes(&mut self) -> f64 {
        let velocities =
            |link: &Link| link.line.movers.map(|mover| self.movers[mover as usize].velocity);
        let approach = |link: &Link| {
            let [a, b] = velocities(link);
            Some(-link.contact.opening_speed(b - a))
                .filter(|&speed| speed > speed_noise(a, b))
                .unwrap_or(0.0)
        };
        let fastest =
            self.queue.iter().map(|&k| approach(&self.links[k as usize])).fold(0.0, f64::max);
        self.fastest = self.fastest.max(fastest);
        let approaching = |link: &Link| approach(link) > self.fastest * NEGLIGIBLE_APPROACH;
        let sides = self
            .queue
            .iter()
            .map(|&k| &self.links[k as usize])
            .any(|link| link.contact.corner.is_none() && approaching(link));
        self.strikes.clear();
        self.queue.retain(|&k| {
            let link = &mut self.links[k as usize];
            link.queued = sides && link.contact.corner.is_some();
            if !link.queued && approaching(link) {
                self.strikes.push(Strike::new(
                    link.line,
                    link.line.speed(&self.movers),
                    link.restitution,
                    k as usize,
                ));
            }
            link.queued
        });
        fastest
    }

    fn queue_links_of_struck(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        let waiting = queue.len();
        for mover in self.strikes.iter().flat_map(|strike| strike.line.movers) {
            queue.extend(self.links_of(mover).map(|k| k as u32));
        }
        let mut place = 0;
        queue.retain(|&k| {
            place += 1;
            place <= waiting || !std::mem::replace(&mut self.links[k as usize].queued, true)
        });
        self.queue = queue;
    }

    /// The impacts that this instant may take before it counts as a wedge.
    fn most_impacts(&self) -> u64 {
        let inverse_masses = || self.movers[1..].iter().map(|mover| mover.inverse_mass);
        let ratio =
            inverse_masses().fold(0.0, f64::max) / inverse_masses().fold(f64::INFINITY, f64::min);
        INSTANT_IMPACTS.0
            + INSTANT_IMPACTS.1 * self.links.len() as u64
            + u64::from(squeeze_allowance(ratio))
    }
}

impl Exact {
    /// Resolves the planned impact of a body, with all that it touches.
    pub(super) fn resolve_instant(
        &mut self,
        index: usize,
        state: &mut State,
        watch: &mut dyn Watch,
    ) -> Result<(), Cause> {
        let rattled = self.plans[index].rattles >= self.most_rattles;
        if rattled && self.lossy {
            return Err(Cause::Collapse);
        }
        let mut instant = std::mem::take(&mut self.instant.0);
        self.gather(&mut instant, index, rattled, state);
        let is_resting = |exact: &Self, instant: &Instant| {
            instant.links.iter().any(|link| exact.comes_to_rest(instant, link))
        };
        // Settling on a floor that it already lay on is no impact.
        if is_resting(self, &instant) {
            return Err(Cause::Resting);
        }
        let collapsed = if rattled {
            self.stop_wedge(&mut instant, state, watch)
        } else {
            self.reflect(&mut instant, state, watch)
        };

        for (member, mover) in instant.members.iter().zip(&instant.movers[1..]) {
            if mover.velocity != member.sighting.velocity {
                self.count_rattle(member.index, self.tracks[member.index].since, instant.fastest);
                self.redirect(member.index, member.sighting.figure.centre, mover.velocity);
            }
            if rattled {
                self.plans[member.index].rattles = 0;
            }
        }
        for member in &instant.members {
            if member.index == index || self.tracks[member.index].since == self.now {
                self.predict(member.index, state);
            }
        }
        let resting = is_resting(self, &instant);
        self.instant.0 = instant;
        match (resting, collapsed) {
            (true, _) => Err(Cause::Resting),
            (_, true) => Err(Cause::Collapse),
            _ => Ok(()),
        }
    }

    /// Finds the cluster around a body. Its planned contact is part of it whatever the gap. For a
    /// body that has rattled too long, so is anything within a rattle.
    fn gather(&mut self, instant: &mut Instant, start: usize, rattled: bool, state: &State) {
        instant.clear(self.tracks.len());
        instant.enlist(self, start);
        let mut neighbours = std::mem::take(&mut self.neighbours.0);
        let mut mover = GROUND;
        while let Some(&Member { index, sighting: me, .. }) = instant.members.get(mover as usize) {
            mover += 1;
            let planned = if index == start { self.plans[start].next } else { Next::Review };
            let loose = if rattled { 2.0 * RATTLE * self.tracks[index].radius } else { 0.0 };
            self.look_around(index, &me, &mut neighbours);
            for other in neighbours.as_slice().iter().map(|&other| other as usize) {
                if (1..=mover).contains(&instant.mover_of[other]) {
                    continue;
                }
                let them = self.sight(other);
                let slop = me.toward(&them, self.now).slop;
                let forced = matches!(planned, Next::Body { index, .. } if index as usize == other);
                let span =
                    self.tracks[index].radius + self.tracks[other].radius + 4.0 * slop + loose;
                if forced || me.figure.centre.distance_squared(them.figure.centre) <= span * span {
                    let contact =
                        Contact::between((index, &me.figure), (other, &them.figure), slop);
                    if forced || contact.gap <= 2.0 * slop + loose {
                        let theirs = instant.enlist(self, other);
                        instant.link(
                            contact,
                            [mover, theirs],
                            state.restitution(index, Some(other)),
                        );
                    }
                }
            }
            let within = 2.0 * me.toward(&Sighting::wall_by(&me), self.now).slop + loose;
            for (side, (outward, place)) in
                state.settings.walls.iter().flat_map(|walls| walls.sides()).enumerate()
            {
                let gap = me.figure.gap_to_wall(outward, place);
                if planned == Next::Wall(side as u8) || gap <= within {
                    instant.link(
                        Contact::with_wall(index, &me.figure, outward, gap),
                        [mover, GROUND],
                        state.restitution(index, None),
                    );
                }
            }
        }
        self.neighbours.0 = neighbours;
    }

    /// Bounces until nothing approaches. Returns whether that took an inelastic collapse.
    fn reflect(&self, instant: &mut Instant, state: &mut State, watch: &mut dyn Watch) -> bool {
        let (mut left, mut dwindled, mut lossy) = (instant.most_impacts(), false, false);
        let limit = instant.striker.work + INSTANT_WORK + 4 * left;
        loop {
            let approach = instant.choose_strikes();
            if instant.strikes.is_empty() {
                return dwindled;
            }
            dwindled |= lossy && approach < instant.fastest * COLLAPSE;
            lossy |= instant.strikes.iter().any(|strike| strike.restitution < 1.0);
            let Some(fewer) = left
                .checked_sub(instant.strikes.len() as u64)
                .filter(|_| instant.striker.work < limit)
            else {
                return self.stop_wedge(instant, state, watch) || lossy;
            };
            left = fewer;
            self.strike(instant, state, watch);
            instant.queue_links_of_struck();
        }
    }

    /// Takes away the least motion that leaves no contact approaching. Returns whether even that
    /// could not be solved, so that the cluster must count as collapsed.
    fn stop_wedge(&self, instant: &mut Instant, state: &mut State, watch: &mut dyn Watch) -> bool {
        state.warn(self.origin + self.now, Cause::Wedged);
        let sides =
            instant.links.iter().enumerate().filter(|(_, link)| link.contact.corner.is_none());
        instant.strikes = sides
            .map(|(k, link)| Strike::new(link.line, link.line.speed(&instant.movers), 0.0, k))
            .collect();
        !self.strike(instant, state, watch)
    }

    /// Solves the chosen strikes together, and reports them. Returns whether that was accurate.
    fn strike(&self, instant: &mut Instant, state: &mut State, watch: &mut dyn Watch) -> bool {
        let (time, moment) = (self.origin + self.now, self.moment());
        let converged = instant.striker.strike(&mut instant.movers, &mut instant.strikes);
        if !converged {
            state.warn(time, Cause::Unconverged);
        }
        for strike in instant.strikes.iter().filter(|strike| strike.impulse > 0.0) {
            let Contact { first, second, point, .. } = instant.links[strike.tag as usize].contact;
            strike.book(&instant.movers, state);
            state.collisions += 1;
            watch.impact(&Impact {
                time,
                moment,
                point,
                ..strike.report(first, second, &instant.movers)
            });
        }
        converged
    }

    /// Whether gravity presses a body against something fixed that it is barely moving to or from.
    fn comes_to_rest(&self, instant: &Instant, link: &Link) -> bool {
        let [mover, other] = link.line.movers;
        let pressing = -link.contact.opening_speed(-self.gravity);
        if other != GROUND || pressing <= speed_noise(self.gravity, DVec2::ZERO) {
            return false;
        }
        let me = &instant.members[mover as usize - 1].sighting;
        let share = if link.restitution < 1.0 { LOSSY_REST } else { ELASTIC_REST };
        let lowest_bounce = share * me.figure.inner_radius() + 8.0 * me.toward(me, self.now).slop;
        link.contact.opening_speed(-instant.movers[mover as usize].velocity).powi(2)
            <= 2.0 * pressing * lowest_bounce
    }
}
