//! Pushing bodies by hand.

use glam::DVec2;

use super::crowd::{Crowd, Outcome, move_centroid};
use crate::geometry::nearest;
use crate::sim::model::State;
use crate::sim::segments::Segments;
use crate::sim::tolerances::{
    FINEST_PUSH_STRIDE, GRAZE, LEAST_PUSH_STRIDE, PUSH_ROUNDS, PUSH_STRIDE, PUSH_STRIDES, PUSH_WORK,
};

/// Moves a held body's position toward `to` in short strides, pushing others ahead of it. It stops
/// where it, or they, would have to pass through a wall or a fixed body.
pub(in crate::sim) fn push(state: &mut State, held: usize, to: DVec2, hand_velocity: DVec2) {
    let segments = Segments::of(state, Some(held));
    let mut crowd = Crowd::new(state, &segments, GRAZE);
    let to = to + state.bodies[held].centroid_offset(state.motions[held].angle);
    let goal = state.settings.confine(&crowd.figures[held].expand().at(to));
    let solids = state.solids().into_iter().map(|index| index as usize);
    let fixed: Vec<usize> = solids.filter(|&index| index != held && !state.moves(index)).collect();
    let mut stride = first_stride(&crowd, state, held);
    let finest = stride * FINEST_PUSH_STRIDE;

    for _ in 0..PUSH_STRIDES {
        let from = crowd.figures[held].position;
        if from == goal || stride < finest || crowd.work > PUSH_WORK {
            break;
        }
        let ahead = if from.distance(goal) <= stride {
            goal
        } else {
            from + (goal - from).normalize() * stride
        };
        // The hand slides along what it cannot push.
        let obstacles = || fixed.iter().map(|&index| crowd.figures[index].expand());
        let hand = obstacles().fold(crowd.figures[held].expand().at(ahead), |hand, obstacle| {
            let near = nearest(&obstacle, &hand);
            hand.moved(near.normal * -near.gap.min(0.0))
        });
        let mut trial = crowd.clone();
        trial.figures[held].position = hand.position();
        let allowance = trial.allowance(&trial.figures[held], &trial.figures[held]);
        if obstacles().all(|obstacle| nearest(&obstacle, &hand).gap >= -allowance)
            && segments.first_crossing(from, hand.position()).is_none()
            && !trial.keep_inside(held)
            && trial.settle(PUSH_ROUNDS) == Outcome::Separated
        {
            crowd = trial;
        } else {
            (crowd.work, stride) = (trial.work, stride / 2.0);
        }
    }

    for (index, figure) in crowd.figures.into_iter().enumerate() {
        let direction = move_centroid(state, index, figure.position).and_then(DVec2::try_normalize);
        if let Some(direction) = direction.filter(|_| index != held && hand_velocity != DVec2::ZERO)
        {
            let velocity = &mut state.motions[index].velocity;
            *velocity += direction * (hand_velocity - *velocity).dot(direction).max(0.0);
        }
    }
}

/// Short enough that neither the hand nor what it pushes is carried through anything.
fn first_stride(crowd: &Crowd, state: &State, held: usize) -> f64 {
    let hand = &crowd.figures[held];
    // A segment has no thickness to go by, so its length stands in.
    let own = if hand.inner_radius() > 0.0 { hand.inner_radius() } else { hand.outer_radius() };
    let moving = crowd.figures.iter().enumerate().filter(|&(index, _)| state.moves(index));
    let thinnest = moving.map(|(_, figure)| figure.inner_radius()).fold(own, f64::min);
    thinnest.max(hand.inner_radius() * LEAST_PUSH_STRIDE) * PUSH_STRIDE
}
