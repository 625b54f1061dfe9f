//! Telling impacts from lasting contact, and moving the bodies through a sub-step.
//!
//! A contact that closes faster than its leeway is an impact. The contact solver leaves it alone,
//! and the event-driven solver meets it at its true time and place.

use super::arena::Corner;
use super::bodies::{Bodies, Delta, corner_speed};
use super::contact::Contact;
use super::pace::Pace;
use super::pairs::Other;
use super::solve::integrate_position;
use crate::sim::exact::{Exact, Launch};
use crate::sim::model::{Observer, State, WarningKind};
use crate::sim::tolerances::{
    AGITATION_RATE, ALERT_TRAVEL, CLAIM_MARGIN, CURVING_SLACK, HURRIED_STEP_WORK, JUMBLED,
    STEP_WORK, STEP_WORK_PER_BODY, TANGLED_OVERLAP, WORK_PER_EVENT, pair_size,
};

#[derive(Clone, Debug)]
pub(super) struct Impacts {
    engine: Exact,
    /// When a contact last bore a load on each body.
    last_loaded: Vec<f64>,
    /// Whether an impact or an edit has changed its velocity since the contact solver last acted.
    jolted: Vec<bool>,
    /// Whether its impacts are looked for in this sub-step, although it is supported.
    alert: Vec<bool>,
    /// The engine's count of its work when the step began, and the most that it may reach.
    work: (u64, u64),
}

impl Impacts {
    /// `loaded` are the pairs that are known to have borne a load just now.
    pub fn new(loaded: impl Iterator<Item = (usize, Other)>, state: &State) -> Self {
        let count = state.bodies.len();
        let mut last_loaded = vec![f64::NEG_INFINITY; count];
        for index in loaded.flat_map(|(a, other)| [Some(a), other.body()]).flatten() {
            last_loaded[index] = if state.moves(index) { state.time } else { f64::NEG_INFINITY };
        }
        let mut engine = Exact::for_substeps(state);
        // Until their contacts say otherwise, any of the bodies that found no room may be tangled.
        let tangled = state.has_warned(WarningKind::NoRoom);
        for (footing, &time) in engine.footings_mut().iter_mut().zip(&last_loaded) {
            (footing.supported, footing.tangled) = (time == state.time, tangled);
        }
        Self {
            engine,
            last_loaded,
            jolted: vec![true; count],
            alert: vec![false; count],
            work: (0, 0),
        }
    }

    /// Whether a body is in lasting contact, or may be about to be.
    pub fn is_pressed(&self, index: usize) -> bool {
        let footing = &self.engine.footings()[index];
        footing.supported || footing.tangled || footing.slack > 0.0
    }

    /// Whether there may be anything for the contact solver to do.
    pub fn may_press(&self, state: &State) -> bool {
        state.settings.gravity != glam::DVec2::ZERO
            || (0..self.alert.len()).any(|index| self.is_pressed(index))
    }

    /// Whether so many bodies are tangled that fine work would be wasted on them.
    pub fn is_jumbled(&self) -> bool {
        let footings = self.engine.footings();
        footings.iter().filter(|footing| footing.tangled).count()
            > JUMBLED.max(footings.len() / JUMBLED)
    }

    pub fn begin_step(&mut self, pace: &Pace, state: &State) {
        let hurried = state.has_warned(WarningKind::TooManyBounces);
        self.engine.begin_step(pace.h, pace.step.end, hurried);
        let done = self.engine.work();
        let each = STEP_WORK_PER_BODY * (state.bodies.len() * pace.substeps()) as u64;
        self.work = (done, done + each + if hurried { HURRIED_STEP_WORK } else { STEP_WORK });
    }

    /// The work of the step's impacts, counted as `exact` counts its own.
    pub fn events_in_step(&self) -> u64 {
        (self.engine.work() - self.work.0) / WORK_PER_EVENT
    }

    /// Bodies that overlap deeply have no moment of impact, so the contact solver alone parts them.
    pub fn note_tangles(
        &mut self,
        contacts: &[Contact],
        bodies: &Bodies,
        heaped: bool,
        state: &State,
    ) {
        if !state.has_warned(WarningKind::NoRoom) && !state.has_warned(WarningKind::Heaped) {
            return;
        }
        let footings = self.engine.footings_mut();
        footings.iter_mut().for_each(|footing| footing.tangled = heaped);
        for contact in contacts {
            let (a, b) = contact.jacobian.indices();
            let size = |index: usize| {
                bodies.figures.get(index).map_or(0.0, |figure| figure.inner_radius())
            };
            if contact.gap < -TANGLED_OVERLAP * pair_size(size(a), size(b)) {
                for index in [a, b].into_iter().filter(|&index| bodies.dynamics[index].moves()) {
                    footings[index].tangled = true;
                }
            }
        }
    }

    /// Notes which bodies bear on other moving ones. A body stays so for as long as it is supported.
    pub fn note_stacks(&mut self, contacts: &[Contact], bodies: &Bodies) {
        let footings = self.engine.footings_mut();
        for contact in contacts.iter().filter(|contact| contact.impulse > 0.0) {
            let (a, b) = contact.jacobian.indices();
            if bodies.dynamics[a].moves() && bodies.dynamics[b].moves() {
                (footings[a].stacked, footings[b].stacked) = (true, true);
            }
        }
    }

    /// Marks the contacts that are impacts in the coming sub-step.
    pub fn claim(
        &mut self,
        contacts: &mut [Contact],
        corners: &[Corner],
        bodies: &Bodies,
        pace: &Pace,
        state: &State,
    ) {
        let (h, gravity, count) = (pace.h, state.settings.gravity, self.alert.len());
        self.alert.fill(false);
        self.allow_for_curving(contacts, corners, bodies, h);
        let jolted = |index: usize| index < count && self.jolted[index];
        let falls =
            |index: usize| f64::from(bodies.dynamics[index].moves() && !bodies.loaded[index]);
        for contact in &mut *contacts {
            let (a, b) = contact.jacobian.indices();
            contact.is_impact = false;
            if contact.impulse > 0.0 && !jolted(a) && !jolted(b) {
                continue;
            }
            let (normal, speed) =
                (contact.jacobian.normal, contact.jacobian.speed(&bodies.dynamics));
            let pull = (normal.dot(gravity) * (falls(a) - falls(b))).max(0.0);
            let gap = contact.gap_after(&bodies.moved);
            if speed >= 0.0 && pull == 0.0 || gap == f64::INFINITY {
                continue;
            }
            // The speed at which it will cross the surface, or did.
            let landing = (speed * speed + 2.0 * pull * gap).max(0.0).sqrt();
            let leeway = self.engine.leeway(state, a, (b < count).then_some(b));
            contact.is_impact = landing > CLAIM_MARGIN * leeway.speed(normal);
            if contact.is_impact && gap < 2.0 * (landing + contact.curving.abs()) * h {
                for index in [a, b].into_iter().filter(|&index| bodies.dynamics[index].moves()) {
                    self.alert[index] = true;
                }
            }
        }
        for (footing, jolted) in self.engine.footings_mut().iter_mut().zip(&mut self.jolted) {
            footing.agitation +=
                AGITATION_RATE * (f64::from(std::mem::take(jolted)) - footing.agitation);
            footing.slack = 0.0;
        }
        self.allow_for_curving(contacts, corners, bodies, h);
    }

    /// A body that goes round the arena follows chords, and meets the wall at the end of each.
    fn allow_for_curving(
        &mut self,
        contacts: &[Contact],
        corners: &[Corner],
        bodies: &Bodies,
        h: f64,
    ) {
        for contact in corners.iter().map(|corner| &contacts[corner.contact]) {
            if contact.gap_after(&bodies.moved) < contact.allowance + contact.curving * h {
                let slack = &mut self.engine.footings_mut()[contact.jacobian.indices().0].slack;
                *slack = slack.max(CURVING_SLACK * contact.curving);
            }
        }
    }

    /// Moves the bodies through the sub-step, and says whether that could be afforded. If they are
    /// `heaped`, they pass through each other.
    pub fn fly(
        &mut self,
        bodies: &mut Bodies,
        pace: &Pace,
        heaped: bool,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        let (h, gravity) = (pace.h, state.settings.gravity);
        let watching = self.watch(bodies, pace, state) && !heaped;
        let angle = |index: usize, moved: &Delta, state: &State| {
            state.motions[index].angle + moved.angular.to_degrees()
        };
        let mut passed = h;
        if watching {
            self.engine.begin_substep(pace.now());
            for (index, figure) in bodies.figures.iter().enumerate() {
                let (body, moved) = (bodies.dynamics[index], &bodies.moved[index]);
                if body.moves() {
                    let (centroid, angle) =
                        (figure.position + moved.linear, angle(index, moved, state));
                    self.engine.launch(
                        index,
                        Launch { centroid, angle, body, falls: !bodies.loaded[index] },
                    );
                }
            }
            passed = self.engine.drift(&self.alert, self.work.1, state, observer);
        }
        for (index, figure) in bodies.figures.iter().enumerate() {
            let (body, moved) = (&mut bodies.dynamics[index], &mut bodies.moved[index]);
            if !body.moves() {
                continue;
            }
            let falls = !bodies.loaded[index];
            let landing =
                watching.then(|| self.engine.landing(index, angle(index, moved, state), passed));
            if let Some((centroid, turned, after)) = landing.flatten() {
                *moved =
                    Delta { linear: centroid - figure.position, angular: moved.angular + turned };
                (*body, self.jolted[index]) = (after, true);
            } else {
                integrate_position(body, moved, falls.then_some(gravity), passed);
            }
            bodies.followed[index] |=
                watching && (falls || self.jolted[index]) && !self.engine.footings()[index].tangled;
        }
        passed == h
    }

    /// Notes who is supported and who is fast. Says whether any body may have an impact.
    fn watch(&mut self, bodies: &Bodies, pace: &Pace, state: &State) -> bool {
        let (now, mut any) = (pace.now(), false);
        let footings = self.engine.footings_mut();
        for (index, (figure, body)) in bodies.figures.iter().zip(&bodies.dynamics).enumerate() {
            if !body.moves() {
                continue;
            }
            if bodies.loaded[index] {
                self.last_loaded[index] = now;
                let speed = body.velocity.abs().max_element() + corner_speed(figure, body);
                self.alert[index] |= speed * pace.h > ALERT_TRAVEL * figure.inner_radius()
                    && !footings[index].tangled;
            }
            footings[index].supported = now - self.last_loaded[index] < state.settings.dt;
            footings[index].stacked &= footings[index].supported;
            any |= self.alert[index] || !bodies.loaded[index];
        }
        any
    }

    pub fn bytes(&self) -> usize {
        self.engine.bytes()
            + size_of_val(&self.last_loaded[..])
            + self.jolted.len()
            + self.alert.len()
    }
}
