//! Putting an island's hits to the law of impact.

use glam::DVec2;

use super::contacts::Contact;
use super::hits::{Hit, slowest_bounce};
use super::{Instant, Island};
use crate::geometry::query;
use crate::sim::impact::{Accuracy, Ending, GROUND, Member, TO_ROUNDING, Terms};
use crate::sim::model::WarningKind;
use crate::sim::tolerances::NEGLIGIBLE_APPROACH;

/// For hits that are early anyway. What it leaves approaching, the step stops.
const ROUGHLY: Accuracy = Accuracy { residual: [1e-4, 1.0], friction: [3e-2, 1.0] };
/// A share of an instant's fastest approach, for each unit of (1 − e)². What is left of a chain of lossy
/// bounces below this is lasting contact. It is for timed hits, and for early ones.
const SPENT: [f64; 2] = [0.01, 0.3];

impl Island {
    /// Bounces the hits that are due, or those that come `early` in a step of that length. They pass
    /// through all that touches.
    pub(super) fn bounce(
        &mut self,
        contacts: &mut [Contact],
        hits: &[Hit],
        early: Option<f64>,
        instant: &mut Instant,
    ) {
        let (cluster, settings) = (&mut *instant.cluster, instant.state.settings);
        cluster.clear(instant.state.bodies.len());
        let slots: Vec<u32> = (self.bodies.iter())
            .map(|body| {
                let (figure, index) = (&body.figure, body.index);
                let (radius, round) = (figure.outer_radius(), figure.circle_radius().is_some());
                let member = Member { index, centre: figure.position, radius, round };
                if body.motion.moves() { cluster.add_member(member, body.motion) } else { GROUND }
            })
            .collect();
        let (motions, fastest, mut hits) = (self.motions(), self.fastest(), hits.iter().peekable());
        for contact in &*contacts {
            let (pair, start) = (&self.pairs[contact.pair], &contact.start);
            while hits.next_if(|hit| hit.pair < contact.pair).is_some() {}
            let hit = hits.peek().filter(|hit| hit.pair == contact.pair);
            let jacobian = pair.row(start).jacobian;
            let pressing = contact.force.x * jacobian.inverse_effective_mass(&motions);
            let slowest = slowest_bounce(pair, pressing, fastest, settings.dt);
            let slowest = match (early, hit) {
                (Some(length), Some(hit)) if hit.bounces_early(length) => {
                    slowest.max((start.gap - pair.slop) / length)
                }
                (_, Some(_)) if start.gap <= pair.slop => slowest,
                // An approach that is not a hit is a graze, or is too weak to bounce.
                (_, None) if start.gap <= pair.slop => slowest.max(-2.0 * jacobian.speed(&motions)),
                _ => continue,
            };
            let spent =
                SPENT[usize::from(early.is_some())] * (1.0 - pair.material.restitution).powi(2);
            let terms = Terms {
                slots: pair.slots.map(|slot| slots[slot as usize]),
                second: pair.key.second(),
                material: pair.material,
                slowest,
                negligible: if hit.is_some() { 0.0 } else { spent }.max(NEGLIGIBLE_APPROACH),
            };
            let (gap, normal) = (start.gap, start.normal);
            let point = self.bodies[pair.slots[0] as usize].figure.position + start.arms[0];
            let point = point + normal * if pair.key.both_move { gap / 2.0 } else { 0.0 };
            cluster
                .link(query::Contact { gap, point, normal, corner: None, curvature: 0.0 }, terms);
        }

        let accuracy = if early.is_some() { ROUGHLY } else { TO_ROUNDING };
        if cluster.reflect(accuracy, instant.observer) == Ending::Wedged {
            instant.state.warn(instant.time, WarningKind::Wedged);
        }
        cluster.report(instant.time, instant.moment, instant.state, instant.observer);
        for (body, &slot) in self.bodies.iter_mut().zip(&slots) {
            if body.motion != cluster.bodies[slot as usize] {
                body.motion = cluster.bodies[slot as usize];
                body.stir();
            }
        }
        self.unload_what_parts(contacts, settings.gravity);
    }

    /// Takes the load off each contact that is now flying apart. A body with none left falls.
    fn unload_what_parts(&mut self, contacts: &mut [Contact], gravity: DVec2) {
        let (motions, mut is_loaded) = (self.motions(), vec![false; self.bodies.len()]);
        for contact in contacts.iter_mut().filter(|contact| contact.force.x > 0.0) {
            let pair = &self.pairs[contact.pair];
            let jacobian = pair.row(&contact.start).jacobian;
            let pressing = contact.force.x * jacobian.inverse_effective_mass(&motions);
            if jacobian.speed(&motions) > (2.0 * pressing * pair.slop).sqrt() {
                contact.force = DVec2::ZERO;
            } else {
                pair.slots.into_iter().for_each(|slot| is_loaded[slot as usize] = true);
            }
        }
        for (body, is_loaded) in self.bodies.iter_mut().zip(is_loaded) {
            if body.motion.moves() && !is_loaded {
                body.acceleration = (gravity, 0.0);
            }
        }
    }
}
