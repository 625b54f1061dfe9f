//! Moving the bodies through a sub-step, with the impacts on their way.

use glam::DVec2;

use super::Impacts;
use crate::sim::exact::{Footings, Launch};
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
        let Footings { supported, stacked, tangled, .. } = self.engine.footings_mut();
        let (now, dt) = (pace.now(), state.settings.dt);
        for (last, &loaded) in self.last_loaded.iter_mut().zip(&bodies.loaded) {
            *last = if loaded { now } else { *last };
        }
        for ((supported, stacked), last) in supported.iter_mut().zip(stacked).zip(&self.last_loaded)
        {
            *supported = now - last < dt;
            *stacked &= *supported;
        }

        let Bodies { dynamics, sizes, loaded, followed, moves, .. } = bodies;
        let lists = (&mut self.alert[..], (&dynamics[..], &sizes[..]), (&loaded[..], &tangled[..]));
        processor.by_halves(lists, |_, (alert, (dynamics, sizes), flags)| {
            alert_the_fast(alert, dynamics, sizes, flags, pace.h);
        });
        let (flags, distrusts) = (loaded.iter().zip(followed).zip(moves), !pace.trusts_contacts);
        for (alert, ((&loaded, &followed), &moves)) in self.alert.iter_mut().zip(flags) {
            *alert |= moves & !loaded & (followed | distrusts);
        }
        self.alert.contains(&true)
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
        let mut is_stale = false;
        for &index in if watched { self.engine.struck() } else { &[] } {
            let (moved, size) = (&mut moved[index], &sizes[index]);
            let (centroid, turned, after) =
                self.engine.landing(index, angle(index, moved, size, state), passed);
            (dynamics[index], self.jolted[index]) = (after, true);
            moved.set(centroid - figures[index].position, moved.angular() + turned);
            is_stale |= size.is_exceeded(moved, pace.staleness);
        }
        if watched {
            let flags = loaded.iter().zip(&self.alert).zip(&self.jolted);
            let all = followed.iter_mut().zip(flags).zip(&self.engine.footings().tangled);
            for ((followed, ((&loaded, &alert), &jolted)), &tangled) in all {
                *followed |= (!loaded & alert | jolted) & !tangled;
            }
        }

        let coast =
            Coast { time: passed, gravity: state.settings.gravity, staleness: pace.staleness };
        let lists =
            ((&mut dynamics[..], &mut moved[..]), &sizes[..], (&loaded[..], &self.jolted[..]));
        let found = processor.by_halves(lists, |_, ((dynamics, moved), sizes, flags)| {
            coast.take(dynamics, moved, sizes, flags)
        });
        is_stale || found.contains(&true)
    }
}

/// A fast body could outrun its contacts.
#[inline(never)]
fn alert_the_fast(
    alert: &mut [bool],
    dynamics: &[SolverBody],
    sizes: &[Size],
    (loaded, tangled): (&[bool], &[bool]),
    h: f64,
) {
    for (index, (body, size)) in dynamics.iter().zip(sizes).enumerate() {
        if size.travel(body.velocity, body.spin) * h > ALERT_TRAVEL * size.inner_radius {
            alert[index] |= !(loaded[index] & tangled[index]);
        }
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

/// The flight of the bodies that meet nothing: straight if they bear a load, and otherwise along a
/// parabola.
#[derive(Clone, Copy)]
struct Coast {
    time: f64,
    gravity: DVec2,
    /// See [`Pace::staleness`].
    staleness: f64,
}

impl Coast {
    /// Says whether any has gone too far for its contacts.
    #[inline(never)]
    fn take(
        self,
        dynamics: &mut [SolverBody],
        moved: &mut [Delta],
        sizes: &[Size],
        (loaded, struck): (&[bool], &[bool]),
    ) -> bool {
        let (gained, mut is_stale) = (self.gravity * self.time, false);
        let all = dynamics.iter_mut().zip(moved).zip(sizes).zip(loaded).zip(struck);
        all.for_each(|((((body, moved), size), &loaded), &struck)| {
            let mut mean = body.velocity;
            if struck || !loaded && !body.moves() {
                return;
            } else if !loaded {
                (mean, body.velocity) = (mean + gained / 2.0, mean + gained);
            }
            let linear = moved.linear() + mean * self.time;
            let angular = moved.angular() + body.spin * self.time;
            // Reading back what has just been stored in pieces would stall the processor.
            is_stale |= size.travel(linear, angular) > self.staleness * size.inner_radius;
            moved.set(linear, angular);
        });
        is_stale
    }
}
