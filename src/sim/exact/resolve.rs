//! Everything that happens in one instant, among bodies that touch.
//!
//! The contacts that are approaching are solved together, and that is repeated until none is: the
//! generalized reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012). Solving pair by
//! pair would break symmetry, and solving all contacts at once would break Newton's cradle.

use super::cluster::{ImpactCluster, Member};
use super::event::Event;
use super::rest::moves_as_one;
use super::storage::Exact;
use crate::geometry::query::tolerances::SAME_NORMAL;
use crate::sim::impact::{Convergence, ImpactContact};
use crate::sim::model::{Encounter, Observer, State, WarningKind};
use crate::sim::tolerances::{CLUSTER_WORK, COLLAPSE, LOSSY_REST, RATTLE, WORK_PER_EVENT};

impl Exact {
    /// Resolves the planned impact of a body, with all that it touches.
    pub(super) fn resolve_cluster(
        &mut self,
        index: usize,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Result<(), WarningKind> {
        let mut cluster = std::mem::take(&mut self.cluster.0);
        let (solved, in_charge) = (cluster.solver.work(), self.substep.is_none());
        cluster.solver.is_stepped = !in_charge;
        let rattled = self.predictions[index].rattles >= self.most_rattles;
        self.gather(&mut cluster, index, if rattled { 2.0 * RATTLE } else { 0.0 }, state);

        let collapses = rattled && self.lossy;
        let outcome = if in_charge && (collapses || self.lasting_contact(&cluster).is_some()) {
            self.come_to_rest(&mut cluster, index, collapses, state)
        } else {
            self.bounce_cluster(&mut cluster, index, rattled, state, observer)
        };
        self.work += WORK_PER_EVENT / 2 + cluster.solver.work() - solved;
        self.cluster.0 = cluster;
        outcome
    }

    fn bounce_cluster(
        &mut self,
        cluster: &mut ImpactCluster,
        index: usize,
        rattled: bool,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Result<(), WarningKind> {
        let collapsed = if rattled {
            self.stop_wedge(cluster, state, observer)
        } else {
            self.reflect(cluster, state, observer)
        };
        let (mut outcome, mut lands) = (Ok(()), false);
        if self.substep.is_some() {
            self.leave_to_contact_solver(cluster, state);
        } else if collapsed && moves_as_one(cluster) {
            cluster.members.iter_mut().for_each(|member| member.rests = false);
            outcome = Err(WarningKind::Collapse);
        } else {
            if cluster.members.iter().any(|member| member.rests) {
                self.settle(cluster, state);
            }
            lands = self.lasting_contact(cluster).is_some();
        }
        self.commit_or_pass_by(cluster, index, rattled, state);
        if lands {
            self.predictions[index].next = Event::Review.pack();
            outcome = self.come_to_rest(cluster, index, false, state);
        }
        outcome
    }

    /// Puts to rest what is in balance around a body. Any lasting contact that is left is the
    /// reason to hand over.
    fn come_to_rest(
        &mut self,
        cluster: &mut ImpactCluster,
        index: usize,
        collapses: bool,
        state: &mut State,
    ) -> Result<(), WarningKind> {
        self.gather(cluster, index, LOSSY_REST, state);
        self.settle(cluster, state);
        let unsettled = (collapses && !cluster.members[0].rests).then_some(WarningKind::Collapse);
        let cause = self.lasting_contact(cluster).or(unsettled);
        self.commit_or_pass_by(cluster, index, collapses, state);
        cause.map_or(Ok(()), Err)
    }

    fn commit_or_pass_by(
        &mut self,
        cluster: &mut ImpactCluster,
        index: usize,
        rattled: bool,
        state: &mut State,
    ) {
        if !self.commit(cluster, rattled, state) {
            self.pass_by(index, state);
        }
    }

    /// Starts a new trajectory for each member whose motion has changed, and says whether any has.
    pub(super) fn commit(
        &mut self,
        cluster: &mut ImpactCluster,
        rattled: bool,
        state: &mut State,
    ) -> bool {
        let mut changed = false;
        for (member, body) in cluster.members.iter_mut().zip(&cluster.bodies[1..]) {
            let Member { index, now, rests, .. } = *member;
            let old = self.trajectories[index];
            if *body != self.solver_body(index, now.velocity) || rests == old.falls {
                (changed, member.redirected) = (true, true);
                self.count_rattle(index, old.since, cluster.fastest);
                self.redirect(index, now.centre, body.velocity);
                self.respin(index, body.spin, cluster.fastest, state);
            }
            if rests == old.falls {
                self.trajectories[index].falls = !rests;
                if self.substep.is_none() {
                    self.book_support(self.now, state);
                    self.resting.0 += if rests { 1.0 } else { -1.0 } / old.inverse_mass;
                }
            }
            if rattled {
                self.predictions[index].rattles = 0;
            }
        }
        if self.substep.is_none() && self.gravity != glam::DVec2::ZERO {
            self.note_supports(cluster);
        }
        for (place, member) in cluster.members.iter().enumerate() {
            if place == 0 || member.redirected {
                self.predict_after(member.index, cluster.members[0].index, state);
            }
        }
        changed
    }

    /// The cast and the contact can disagree, by rounding, on whether a pair is approaching. If an
    /// impact changed nothing and is due again at once, the pair is left to sink a little first.
    fn pass_by(&mut self, index: usize, state: &State) {
        let other = match self.predictions[index].next.unpack() {
            Event::Body { index, .. } => Some(index as usize),
            Event::Boundary(_) => None,
            Event::Review | Event::Cross(_) => return,
        };
        if self.queue.time_of(index) > self.now {
            return;
        }
        let (me, them) = (self.body_now(index), self.body_now(other.unwrap_or(index)));
        let depth =
            me.relative_motion(&them, self.now).slop + self.leeway(state, index, other).graze;
        let speed =
            [me, them].iter().map(|body| body.velocity.length() + body.rim_speed()).sum::<f64>();
        let wait = depth / (speed + (depth * self.gravity.length()).sqrt());
        let time = (self.now + wait).max(self.now.next_up());
        let is_past_end = self.substep.as_ref().is_some_and(|substep| time >= substep.length);
        self.predictions[index].next = Event::Review.pack();
        self.queue.set(index, if is_past_end { f64::INFINITY } else { time });
    }

    /// Within a sub-step, what still approaches is lasting contact. A supported body that was
    /// knocked up or down falls for the rest of the sub-step, so that it gains no height for nothing.
    /// One that was rising or sinking faster than the knock does not: it has had this sub-step's
    /// gravity already, and would gain more by having it twice.
    fn leave_to_contact_solver(&mut self, cluster: &mut ImpactCluster, state: &mut State) {
        let Some(substep) = &mut self.substep else { return };
        for link in &cluster.links {
            let approach = link.approach(&cluster.bodies);
            if approach > link.terms.slowest {
                let members = link.terms.slots.into_iter().filter_map(|slot| cluster.member(slot));
                members.for_each(|member| substep.let_pass(member.index, approach));
            }
        }
        let gravity = self.gravity;
        for (member, body) in cluster.members.iter_mut().zip(&cluster.bodies[1..]) {
            let knock = gravity.dot(body.velocity - member.now.velocity).abs();
            let sinking = gravity.dot(member.now.velocity).abs();
            if member.rests && knock > sinking + gravity.length_squared() * substep.length {
                member.rests = false;
                // Its support has been booked for the whole sub-step.
                state.ledger.walls += gravity * ((substep.length - self.now) / body.inverse_mass);
            }
        }
    }

    /// Bounces until nothing approaches. Returns whether that took an inelastic collapse.
    fn reflect(
        &mut self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        let (mut impacts, mut allowed, mut dwindled, mut lossy) = (0, 0, false, false);
        let start = cluster.solver.work();
        loop {
            let approach = cluster.choose_hits();
            if cluster.hits.is_empty() || observer.is_abandoned() {
                return dwindled;
            }
            dwindled |= lossy && approach < cluster.fastest * COLLAPSE;
            lossy |= cluster.hits.iter().any(|hit| hit.restitution < 1.0 || hit.friction > 0.0);
            impacts += cluster.hits.len() as u64;
            if impacts > allowed {
                allowed = cluster.most_impacts();
            }
            if impacts > allowed || cluster.solver.work() - start >= CLUSTER_WORK + 4 * allowed {
                return self.stop_wedge(cluster, state, observer) || lossy;
            }
            self.explore_struck(cluster, state);
            self.solve_hits(cluster, state, observer);
            cluster.queue_links_of_struck();
        }
    }

    /// Takes away the least motion that leaves no contact approaching. Returns whether even that
    /// could not be solved, so that the cluster must count as collapsed.
    fn stop_wedge(
        &self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        state.warn(self.origin + self.now, WarningKind::Wedged);
        // A corner takes part only if the body would still run into it, once the sides have acted.
        let mut included: Vec<bool> =
            cluster.links.iter().map(|link| link.contact.corner.is_none()).collect();
        loop {
            let links = cluster.links.iter().enumerate().filter(|&(k, _)| included[k]);
            cluster.hits = links.map(|(number, link)| link.hit(number, 0.0)).collect();
            if self.solve_hits(cluster, state, observer) == Convergence::OutOfIterations {
                return true;
            }
            let mut more = false;
            for (link, included) in cluster.links.iter().zip(&mut included) {
                if !*included && link.approach(&cluster.bodies) > 0.0 {
                    (*included, more) = (true, true);
                }
            }
            if !more {
                return false;
            }
        }
    }

    /// Solves the chosen hits together, and reports them.
    fn solve_hits(
        &self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Convergence {
        let (time, moment) = (self.origin + self.now, self.moment());
        let convergence = cluster.solver.solve(&mut cluster.bodies, &mut cluster.hits);
        if convergence == Convergence::OutOfIterations {
            state.warn(time, WarningKind::Unconverged);
        }
        // The points of a side that lands flat are one impact.
        let one_side = |a: &ImpactContact, b: &ImpactContact| {
            let (a, b) = (&a.jacobian, &b.jacobian);
            a.bodies == b.bodies && a.normal.distance(b.normal) < SAME_NORMAL
        };
        for points in cluster.hits.chunk_by(one_side) {
            let impulse: f64 = points.iter().map(|hit| hit.impulse).sum();
            if impulse > 0.0 {
                let link = |hit: &ImpactContact| &cluster.links[hit.id as usize];
                let point = points
                    .iter()
                    .map(|hit| link(hit).contact.point * (hit.impulse / impulse))
                    .sum();
                let link = link(&points[0]);
                let (first, second) = (cluster.first_of(link).index, link.terms.second);
                let response = ImpactContact::response(points, &cluster.bodies);
                state.record_impact(
                    Encounter { time, moment, first, second, point },
                    &response,
                    observer,
                );
            }
        }
        convergence
    }
}
