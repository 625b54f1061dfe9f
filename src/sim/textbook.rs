//! The method of beginners' tutorials, with its faults kept.
//!
//! It moves everything, and then looks for overlaps. So it sees a hit up to a step late, leaves
//! the overlap in place, misses whatever a body jumps over, and pushes rectangles and polygons
//! along the line of their centres rather than off their sides.

use glam::DVec2;

use super::audit::Audit;
use super::broad::HierarchicalGrid;
use super::impact::bounce;
use super::model::{Encounter, FixedStep, Observer, Party, SolverBody, State, WarningKind};
use super::tolerances::most_pairs;
use crate::geometry::{
    Boundary, Classification, Epsilon, Figure, HalfPlane, Relation, ShapeKind, nearest,
    nearest_to_boundary, relate,
};

/// Takes steps until the multiple of `dt` that is nearest to `target`, and says whether it got there
/// before `observer` had had enough. After an edit, the first step makes up the difference.
pub(super) fn run_until(state: &mut State, target: f64, observer: &mut dyn Observer) -> bool {
    let (dt, mut audit) = (state.settings.dt, Audit::default());
    let last = (target / dt).round();
    loop {
        let done = (state.time / dt).round();
        let end = (done + 1.0) * dt;
        if done >= last || end <= state.time {
            return true;
        }
        let on_the_grid = (done * dt..=(done * dt).next_up()).contains(&state.time);
        let length = if on_the_grid { dt } else { end - state.time };
        let work = step(state, FixedStep { length, end }, observer);
        state.time = end;
        // What is ignored must not happen late, if another solver takes over.
        state.rig.advance(end);
        audit.check(state);
        if observer.should_stop(work.max(1)) {
            return done + 1.0 >= last;
        }
    }
}

/// Takes one step, and returns a rough count of the work.
fn step(state: &mut State, step: FixedStep, observer: &mut dyn Observer) -> u64 {
    let moving: Vec<usize> = (0..state.bodies.len()).filter(|&index| state.moves(index)).collect();
    for &index in &moving {
        let motion = &mut state.motions[index];
        motion.velocity += state.settings.gravity * step.length;
        motion.position += motion.velocity * step.length;
    }

    let solids = state.solids();
    let boxes = solids.iter().map(|&index| state.figure(index as usize).bounds(0.0));
    let found =
        HierarchicalGrid::new(&boxes.collect::<Vec<_>>()).pairs_up_to(most_pairs(solids.len()));
    let mut pairs = found.unwrap_or_else(|| {
        state.warn(state.time, WarningKind::Heaped);
        Vec::new()
    });
    pairs.sort_unstable();
    for &(a, b) in &pairs {
        let (a, b) = (solids[a as usize] as usize, solids[b as usize] as usize);
        let (first, second) = (state.figure(a), state.figure(b));
        if (state.moves(a) || state.moves(b)) && overlap(relate(&first, &second, Epsilon::ZERO)) {
            let near = nearest(&first, &second);
            let normal = if pushes_from_centre(&first) && pushes_from_centre(&second) {
                (second.centroid() - first.centroid()).try_normalize().unwrap_or(DVec2::X)
            } else {
                near.normal
            };
            hit(state, (a, Party::Body(b)), (near.on_first, normal), step, observer);
        }
    }

    let settings = state.settings;
    for &index in &moving {
        let figure = state.figure(index);
        for (_, boundary) in settings.boundaries_meeting(&figure.bounds(0.0)) {
            let near = nearest_to_boundary(&figure, &boundary);
            if near.gap < 0.0 {
                let point = match boundary {
                    Boundary::Wall(HalfPlane { normal, offset }) => {
                        figure.centroid() + normal * (offset - normal.dot(figure.centroid()))
                    }
                    Boundary::Arena(_) => near.on_second,
                };
                hit(state, (index, Party::Wall), (point, near.normal), step, observer);
            }
        }
    }
    (1 + state.bodies.len() + pairs.len()) as u64
}

/// Tutorials treat every shape as a circle about its centre, except that for a segment or a capsule
/// they find the nearest point.
fn pushes_from_centre(figure: &Figure) -> bool {
    match figure.shape().kind() {
        ShapeKind::Circle { .. } | ShapeKind::Rect { .. } | ShapeKind::Polygon(_) => true,
        ShapeKind::Segment { .. } | ShapeKind::Capsule { .. } => false,
    }
}

fn overlap(found: Classification) -> bool {
    found.relation > Relation::Touching || found.inner.is_some()
}

/// Applies j = −(1 + e)·vn / (1/m₁ + 1/m₂), unless the pair is separating.
fn hit(
    state: &mut State,
    (first, second): (usize, Party),
    (point, normal): (DVec2, DVec2),
    step: FixedStep,
    observer: &mut dyn Observer,
) {
    let before = [
        state.solver_body(first),
        second.index().map_or(SolverBody::default(), |index| state.solver_body(index)),
    ];
    let speed = normal.dot(before[1].velocity - before[0].velocity);
    if speed >= 0.0 {
        return;
    }
    let response = bounce(before, normal, 1.0, state.restitution(first, second.index()));
    for (index, body) in [Some(first), second.index()].into_iter().zip(response.after) {
        if let Some(index) = index.filter(|_| body.moves()) {
            state.motions[index].velocity = body.velocity;
        }
    }
    let encounter = Encounter { time: step.end, moment: step.end, first, second, point };
    state.record_impact(encounter, &response, observer);
}
