//! Moving the bodies through a sub-step, with the impacts on their way.

use glam::DVec2;

use super::Impacts;
use crate::sim::exact::Launch;
use crate::sim::model::{Observer, SolverBody, State};
use crate::sim::stepped::bodies::{Bodies, Delta, Size};
use crate::sim::stepped::pace::Pace;
use crate::sim::stepped::processor::Processor;
use crate::sim::tolerances::ALERT_TRAVEL;

/// How the moves of a sub-step ended.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim::stepped) enum Flight {
    Done,
    /// The bodies have gone too far for the slice's contacts.
    Stale,
    /// Its impacts could not be afforded.
    Unfinished,
}

impl Impacts {
    /// Moves the bodies through the sub-step. If they are `heaped`, they pass through each other.
    pub fn fly(
        &mut self,
        processor: &mut Processor,
        bodies: &mut Bodies,
        pace: &Pace,
        heaped: bool,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Flight {
        let watching = self.watch(processor, bodies, pace, state) && !heaped;
        let mut passed = pace.h;
        if watching {
            self.launch(bodies, pace, state);
            passed = self.engine.drift(&self.alert, self.work.1, state, observer);
        }
        let is_stale = self.land(processor, bodies, (watching, passed), pace, state);
        match (passed == pace.h, is_stale) {
            (false, _) => Flight::Unfinished,
            (true, true) => Flight::Stale,
            (true, false) => Flight::Done,
        }
    }

    /// Notes who is supported, and puts on alert those whose contacts may not foresee their impacts.
    /// Says whether any body is on alert.
    fn watch(
        &mut self,
        processor: &mut Processor,
        bodies: &Bodies,
        pace: &Pace,
        state: &State,
    ) -> bool {
        let (now, dt, &Pace { h, trusts_contacts, .. }) = (pace.now(), state.settings.dt, pace);
        let lists = (self.engine.footings_mut(), &mut self.last_loaded[..], &mut self.alert[..]);
        let found = processor.by_halves(lists, |start, (footings, last_loaded, alert)| {
            let own = footings.iter_mut().zip(last_loaded).zip(alert);
            let all = own.zip(&bodies.dynamics[start..]).zip(&bodies.sizes[start..]);
            let mut any = false;
            for (index, ((((footing, last_loaded), alert), body), size)) in (start..).zip(all) {
                if !body.moves() {
                    continue;
                }
                let is_fast =
                    size.travel(body.velocity, body.spin) * h > ALERT_TRAVEL * size.inner_radius;
                if bodies.loaded[index] {
                    *last_loaded = now;
                    *alert |= is_fast & !footing.tangled;
                } else {
                    *alert |= is_fast | bodies.followed[index] | !trusts_contacts;
                }
                footing.supported = now - *last_loaded < dt;
                footing.stacked &= footing.supported;
                any |= *alert;
            }
            any
        });
        found.contains(&true)
    }

    fn launch(&mut self, bodies: &Bodies, pace: &Pace, state: &State) {
        self.engine.begin_substep(pace.now());
        for (index, figure) in bodies.figures.iter().enumerate() {
            let (body, moved) = (bodies.dynamics[index], &bodies.moved[index]);
            if body.moves() {
                let centroid = figure.position + moved.linear();
                let angle = angle(index, moved, &bodies.sizes[index], state);
                let falls = !bodies.loaded[index];
                self.engine.launch(index, Launch { centroid, angle, body, falls });
            }
        }
    }

    /// Puts each body where it is when so much time has `passed`. Only if they were `watched` can any
    /// have been struck. Says whether the slice's contacts are stale.
    fn land(
        &mut self,
        processor: &mut Processor,
        bodies: &mut Bodies,
        (watched, passed): (bool, f64),
        pace: &Pace,
        state: &State,
    ) -> bool {
        let Bodies { figures, sizes, dynamics, moved, loaded, followed, .. } = bodies;
        let (engine, alert) = (&self.engine, &self.alert[..]);
        let lists = (&mut dynamics[..], &mut moved[..], (&mut followed[..], &mut self.jolted[..]));
        let found = processor.by_halves(lists, |start, (dynamics, moved, (followed, jolted))| {
            let (gravity, staleness, mut is_stale) =
                (state.settings.gravity, pace.staleness, false);
            let own = dynamics.iter_mut().zip(moved).zip(followed.iter_mut().zip(jolted));
            let all = own.zip(sizes[start..].iter().zip(&loaded[start..]));
            for (index, (((body, moved), (followed, jolted)), (size, &loaded))) in
                (start..).zip(all)
            {
                if !body.moves() {
                    continue;
                }
                let (linear, angular) = if watched && engine.was_struck(index) {
                    let (centroid, turned, after) =
                        engine.landing(index, angle(index, moved, size, state), passed);
                    (*body, *jolted) = (after, true);
                    (centroid - figures[index].position, moved.angular() + turned)
                } else {
                    let (linear, angular) = coast(body, (!loaded).then_some(gravity), passed);
                    (moved.linear() + linear, moved.angular() + angular)
                };
                // Reading back what has just been stored in pieces would stall the processor.
                is_stale |= size.travel(linear, angular) > staleness * size.inner_radius;
                moved.set(linear, angular);
                if watched && (!loaded & alert[index] | *jolted) {
                    *followed |= !engine.footings()[index].tangled;
                }
            }
            is_stale
        });
        found.contains(&true)
    }
}

/// In degrees. A circle's angle plays no part.
#[inline(always)]
fn angle(index: usize, moved: &Delta, size: &Size, state: &State) -> f64 {
    match size.corner_radius > 0.0 {
        true => state.motions[index].angle + moved.angular().to_degrees(),
        false => 0.0,
    }
}

/// The move and the turn of a body that meets nothing: along a parabola if it falls, and otherwise
/// straight.
#[inline(always)]
fn coast(body: &mut SolverBody, gravity: Option<DVec2>, h: f64) -> (DVec2, f64) {
    let (velocity, gained) = (body.velocity, gravity.unwrap_or_default() * h);
    body.velocity = velocity + gained;
    ((velocity + gained / 2.0) * h, body.spin * h)
}
