//! One scene in all three engines. They take turns, so that a busy moment of the machine hits them
//! all.

use tangency::DVec2;
use tangency::sim::Body;

use crate::engines::{self, Engine, NAMES, State};
use crate::support::{DT, Setup, median, seconds};

/// Steps that are not timed, while a gas leaves its lattice.
const WARM_UP: usize = 30;
/// The steps of a turn in a gas. Its first ones are not timed, as the others have emptied the caches.
const UNTIMED: usize = 5;
const TIMED: usize = 10;
/// The steps of a turn in a stack.
const STACK_TURN: usize = 30;

fn take(steps: usize, engine: &mut Box<dyn Engine>) -> f64 {
    seconds(|| (0..steps).for_each(|_| engine.step()))
}

/// A gas is the same all along, so its median turn counts.
pub fn gas(title: &str, setup: impl Fn() -> Setup, steps: usize) {
    let mut engines = NAMES.map(|name| engines::build(name, setup(), 1));
    let start = engines[0].states();
    engines.iter_mut().for_each(|engine| _ = take(WARM_UP, engine));
    let turn = |engine: &mut Box<dyn Engine>| {
        take(UNTIMED, engine);
        take(TIMED, engine) / TIMED as f64
    };
    let turns: Vec<[f64; 3]> =
        (0..(steps - WARM_UP) / (UNTIMED + TIMED)).map(|_| engines.each_mut().map(turn)).collect();
    let costs = [0, 1, 2].map(|k| median(turns.iter().map(|turn| turn[k]).collect()));

    // A unit mass as a square, or as a disc of unit width.
    let inertia = |body: &Body| body.shape().size().map_or(1.0 / 8.0, |size| size.x * size.x / 6.0);
    let inertias: Vec<f64> = setup().bodies.iter().map(inertia).collect();
    let energy = |states: &[State]| {
        let twice = |(state, inertia): (&State, &f64)| {
            state.velocity.length_squared() + inertia * state.spin * state.spin
        };
        states.iter().zip(&inertias).map(twice).sum::<f64>() / 2.0
    };
    report(title, steps, &NAMES.map(|name| (name, 1)), &costs, |k| {
        format!("energy error {:+.1e}", energy(&engines[k].states()) / energy(&start) - 1.0)
    });
}

/// A stack changes as it settles, so every step counts, the first included.
/// Each peer runs as it ships, and also as much `stiffer` as is asked for.
pub fn stack(title: &str, setup: impl Fn() -> Setup, steps: usize, stiffer: &[u8]) {
    let peers = [1].iter().chain(stiffer).flat_map(|&by| [(NAMES[1], by), (NAMES[2], by)]);
    let entrants: Vec<_> = [(NAMES[0], 1)].into_iter().chain(peers).collect();
    let mut engines: Vec<_> =
        entrants.iter().map(|&(name, by)| engines::build(name, setup(), by)).collect();
    let (start, mut costs) = (engines[0].states(), vec![0.0; engines.len()]);
    for _ in 0..steps / STACK_TURN {
        for (cost, engine) in costs.iter_mut().zip(&mut engines) {
            *cost += take(STACK_TURN, engine) / steps as f64;
        }
    }
    let is_round = setup().bodies[0].shape().radius().is_some();
    let top = |states: &[State]| states.iter().map(|state| state.position.y).fold(0.0, f64::max);
    report(title, steps, &entrants, &costs, |k| {
        let end = engines[k].states();
        let speed = end.iter().map(|state| state.velocity.length()).sum::<f64>() / end.len() as f64;
        if is_round {
            format!("mean speed {speed:.1e}, deepest overlap {:.1e}", deepest_overlap(&end))
        } else {
            format!("mean speed {speed:.1e}, the top sank {:.1e}", top(&start) - top(&end))
        }
    });
}

/// Among discs of unit width.
fn deepest_overlap(states: &[State]) -> f64 {
    let centres: Vec<DVec2> = states.iter().map(|state| state.position).collect();
    let overlaps = |k: usize| {
        centres[..k].iter().map(|other| 1.0 - other.distance(centres[k])).fold(0.0, f64::max)
    };
    (0..centres.len()).map(overlaps).fold(0.0, f64::max)
}

fn report(
    title: &str,
    steps: usize,
    entrants: &[(&str, u8)],
    costs: &[f64],
    mut quality: impl FnMut(usize) -> String,
) {
    println!("{title}, for {:.2} s", steps as f64 * DT);
    for (k, ((name, stiffer), cost)) in entrants.iter().zip(costs).enumerate() {
        let (time, ratio) = (cost * 1e3, cost / costs[0]);
        println!(
            "  {name:9} ×{stiffer:<2} {time:8.2} ms a step, {ratio:5.2}× ours; {}",
            quality(k)
        );
    }
}
