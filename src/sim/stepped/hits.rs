//! Foreseeing the impacts of a step.
//!
//! A hit that loses nothing, or that holds a good share of the island's energy, is *timed*: the step
//! ends at it. A crowd has too many lesser hits for that, so they are all taken at the start of the
//! step in which they would come. That is early by less than a step, and makes no error of energy.

use glam::DVec2;

use super::contacts::{Contact, SAME_DIRECTION, heading, resolution};
use super::tolerances::TIMED_SHARE;
use super::{Island, Pair};
use crate::geometry::query::{Manifold, ManifoldPoint, NEVER, time_to_fall};
use crate::sim::impact::Jacobian;
use crate::sim::model::{Settings, SolverBody};

/// Slops in a step. A contact that opens faster than this may hop higher than the slop and be back
/// within the step.
pub(super) const HOP: f64 = 8.0;
/// The steps of Newton's method in which a meeting is found, or else is taken for a graze.
const MOST_REFINEMENTS: usize = 10;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub pair: usize,
    /// From the start of the step.
    pub time: f64,
    pub is_timed: bool,
}

impl Hit {
    pub fn is_due(&self) -> bool {
        self.is_timed && self.time == 0.0
    }

    pub fn bounces_early(&self, length: f64) -> bool {
        !self.is_timed && self.time < length
    }
}

/// Whether a hit of some `energy` is timed, in an island that has the kinetic energy `of_island`. One
/// that would `sink` in far within a step changes which way its bodies are pushed, so their energy counts.
pub(super) fn is_timed(
    pair: &Pair,
    energy: f64,
    sink: f64,
    motions: &[SolverBody],
    of_island: f64,
) -> bool {
    let [first, second] = pair.ends(motions);
    let steered = if sink > HOP * pair.slop { first.energy() + second.energy() } else { 0.0 };
    pair.material.is_lossless() || !pair.bounces() || energy + steered > TIMED_SHARE * of_island
}

/// The approach up to which a contact does not bounce: the solver cannot tell it from none, or the
/// contact's load would keep the bounce within the slop.
#[inline(always)]
pub(super) fn slowest_bounce(pair: &Pair, pressing: f64, fastest: f64, dt: f64) -> f64 {
    (4.0 * resolution(pair, fastest, dt)).max((2.0 * pressing * pair.slop).sqrt())
}

impl Island {
    /// The hits within `horizon`, leaving out those that are neither timed nor bouncy.
    pub(super) fn foresee(
        &mut self,
        contacts: &[Contact],
        horizon: f64,
        settings: &Settings,
    ) -> Vec<Hit> {
        let (motions, rates) = (self.motions(), self.accelerations());
        let (energy, fastest, mut hits) =
            (self.kinetic_energy(), self.fastest(), Vec::<Hit>::new());
        for contact in contacts {
            let pair = &self.pairs[contact.pair];
            let jacobian = pair.row(&contact.start).jacobian;
            let (gap, speed) = (contact.start.gap, jacobian.speed(&motions));
            let is_touching = gap <= pair.slop && speed * horizon <= HOP * pair.slop;
            if is_touching && speed >= 0.0 {
                continue;
            }
            let rate = if is_touching { 0.0 } else { jacobian.speed(&rates) };
            let time = if is_touching { 0.0 } else { time_to_fall(gap.max(0.0), speed, rate) };
            if time > horizon {
                continue;
            }
            let (approach, response) =
                (-(speed + rate * time), jacobian.inverse_effective_mass(&motions));
            let slowest = slowest_bounce(pair, contact.force.x * response, fastest, settings.dt);
            if approach <= slowest {
                continue;
            }
            if pair.key.both_move && !pair.material.is_lossless() {
                self.kick = self.kick.max(approach);
            }
            let (own, rebound) =
                (approach * approach / (2.0 * response), pair.material.restitution * approach);
            let is_timed = is_timed(pair, own, approach * horizon, &motions, energy);
            if !is_timed && rebound * settings.dt < HOP * pair.slop {
                continue;
            }
            // A pair that bears a load may pivot on it, and that point must not be taken for this one.
            let bears = self.loads.binary_search_by_key(&pair.key, |load| load.key).is_ok();
            let least = if bears { approach / 4.0 } else { slowest };
            let Some((time, normal)) = self.meeting(pair, time, least, horizon, settings) else {
                continue;
            };
            // An early bounce is along the normal that the pair has now.
            if is_timed || normal.dot(contact.start.normal) > SAME_DIRECTION {
                hits.push(Hit { pair: contact.pair, time, is_timed });
            }
        }
        hits
    }

    /// When a pair meets at more than the speed `least`, and along which normal, by Newton's method from a first guess. A pair
    /// that would sink in by less than the slop misses, so a ball rolls over a seam undeflected.
    fn meeting(
        &self,
        pair: &Pair,
        mut time: f64,
        least: f64,
        horizon: f64,
        settings: &Settings,
    ) -> Option<(f64, DVec2)> {
        for _ in 0..MOST_REFINEMENTS {
            let (ManifoldPoint { gap, normal, .. }, speed) =
                self.first_to_close(pair, time, least, settings)?;
            let sooner = time + gap / speed;
            if gap.abs() <= pair.slop || (gap < 0.0 && time == 0.0) {
                let past = sooner.max(time) + 3.0 * pair.slop / speed;
                let (sunk, _) = self.first_to_close(pair, past, speed / 4.0, settings)?;
                let is_now = sooner * speed < pair.slop / 16.0;
                return (sunk.gap < gap.min(0.0) - pair.slop)
                    .then_some((if is_now { 0.0 } else { sooner.max(0.0) }, normal));
            }
            time = Some(sooner.max(0.0)).filter(|&time| time < 2.0 * horizon)?;
        }
        None
    }

    /// The gap and the approach of the point of a pair that will close first after `time`, of those
    /// that approach faster than `least`.
    fn first_to_close(
        &self,
        pair: &Pair,
        time: f64,
        least: f64,
        settings: &Settings,
    ) -> Option<(ManifoldPoint, f64)> {
        let [(first, a), (second, b)] = pair.ends(&self.bodies).map(|body| body.foreseen(time));
        let (mut found, motions): (_, [SolverBody; 2]) = (Manifold::new(), [a, b]);
        let heading = heading(pair, [&a, &b], settings.dt);
        pair.face([&first, &second], heading, NEVER, settings, &mut found);
        let points = found.iter().map(|feature| {
            let point = pair.measure(feature, [&first, &second]);
            let jacobian = Jacobian { bodies: [0, 1], ..pair.row(&point).jacobian };
            (point, -jacobian.speed(&motions))
        });
        points
            .filter(|&(_, speed)| speed > least)
            .min_by(|a, b| (a.0.gap / a.1).total_cmp(&(b.0.gap / b.1)))
    }
}
