//! Finding a ball that sticks on a slope because it may not turn.

use glam::DVec2;

use crate::app::sandbox::parts;
use crate::app::sandbox::stage::Stage;
use crate::geometry::{Relation, nearest, nearest_to_boundary};
use crate::sim::Kind;

/// Only scenes of up to so many bodies are searched, and only their first few balls at rest.
const MOST_BODIES: usize = 500;
const MOST_BALLS: usize = 8;
/// The sine of the least slope that counts.
const SLOPE: f64 = 0.02;
/// Seconds. By then a free ball has gathered more speed than one at rest has.
const SETTLING_TIME: f64 = 0.5;
/// As shares of a ball's radius: the speed in a second that counts as rest, and a gap as contact.
const AT_REST: f64 = 1e-4;
const IN_CONTACT: f64 = 0.02;

/// A ball at rest whose supports all push it to one side, so that only friction holds it.
pub fn stuck_ball(stage: Stage) -> Option<usize> {
    let (world, sight) = (stage.world(), stage.sight);
    let settings = world.settings();
    let across = settings.gravity.try_normalize()?.perp();
    let has_run = world.time() > stage.document.start.set_up_at + SETTLING_TIME;
    if settings.rotation || world.count() > MOST_BODIES || !has_run || world.held().is_some() {
        return None;
    }
    let resting = (0..world.count()).filter_map(|index| {
        let radius = sight.figures[index].circle_radius()?;
        let is_still = world.motions()[index].velocity.length() < radius * AT_REST;
        let is_held_up = sight.survey.relations[index] != Relation::Separate;
        // The hint would be wrong for a ball that has its own say on turning, or that something holds.
        let body = &world.initial_bodies()[index];
        let is_free = || parts::live(world).all(|part| !part.bodies().contains(&Some(index)));
        (is_still
            && is_held_up
            && body.kind == Kind::Dynamic
            && body.rotation.is_none()
            && is_free())
        .then_some((index, radius))
    });
    let is_stuck = |&(index, radius): &(usize, f64)| {
        let (ball, reach) = (sight.figure(index), radius * IN_CONTACT);
        let solid =
            |&other: &usize| other != index && world.initial_bodies()[other].kind != Kind::Sensor;
        let others =
            sight.near(ball.position(), radius + reach).map(|(other, _)| other).filter(solid);
        let contacts = others.map(|other| nearest(&ball, &sight.figure(other)));
        let contacts =
            contacts.chain(settings.boundaries().map(|wall| nearest_to_boundary(&ball, &wall)));
        let normals: Vec<DVec2> =
            contacts.filter(|near| near.gap <= reach).map(|near| near.normal).collect();
        let all_lean = |side: f64| normals.iter().all(|normal| normal.dot(across) * side > SLOPE);
        !normals.is_empty() && (all_lean(1.0) || all_lean(-1.0))
    };
    resting.take(MOST_BALLS).find(is_stuck).map(|(index, _)| index)
}
