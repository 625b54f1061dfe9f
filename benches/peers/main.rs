//! Tangency against Box2D, Rapier and Parry, on the same scenes in one run. Start it with `run`.

mod engines;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;

use engines::{Engine, NAMES};
use parry2d::math::Pose;
use parry2d::query::intersection_test;
use parry2d::shape::Ball;
use rand::RngExt;
use support::{Setup, median, peak_memory, rng, seconds, serve_as_child, wanted};
use tangency::DVec2;
use tangency::geometry::{Batch, Epsilon, Figure, Relation, relate};

/// The engines take turns, so that a busy moment of the machine hits them all. A turn's first steps
/// are not timed, as the others have emptied the caches.
const TURN: (usize, usize) = (5, 10);

fn main() {
    serve_as_child(|name| {
        let mut engine = engines::build(name, Setup::gas(100_000, 0.3, 0.0));
        (0..30).for_each(|_| engine.step());
    });
    if wanted("gas") {
        race("gas of 10,000 discs", || Setup::gas(10_000, 0.3, 0.0), 30, 300);
        race("gas of 10,000, half rectangles", || Setup::gas(10_000, 0.3, 0.5), 30, 300);
    }
    if wanted("large") {
        race("gas of 100,000 discs", || Setup::gas(100_000, 0.3, 0.0), 20, 75);
    }
    if wanted("stacks") {
        race("pile of 10,000 discs", || Setup::pile(10_000), 300, 120);
        race("pyramid of base 100", || Setup::pyramid(100), 120, 180);
    }
    if wanted("batches") {
        batch("one circle against 100,000", 1, 100_000);
        batch("1,000 bullets against 1,000 targets", 1_000, 1_000);
    }
    if wanted("memory") {
        println!("peak memory at 100,000 discs");
        NAMES.iter().for_each(|name| {
            println!("  {name:9} {:6.1} MiB", peak_memory(name).unwrap_or(f64::NAN))
        });
    }
}

fn race(title: &str, setup: fn() -> Setup, warm_up: usize, steps: usize) {
    println!("{title}, after {} steps", warm_up + steps);
    let mut engines = NAMES.map(|name| engines::build(name, setup()));
    let (start, heavy) = (engines[0].states(), setup().heavy);
    engines.iter_mut().for_each(|engine| (0..warm_up).for_each(|_| engine.step()));
    let turn = |engine: &mut Box<dyn Engine>| {
        (0..TURN.0).for_each(|_| engine.step());
        seconds(|| (0..TURN.1).for_each(|_| engine.step())) / TURN.1 as f64
    };
    let turns: Vec<[f64; 3]> =
        (0..steps / (TURN.0 + TURN.1)).map(|_| engines.each_mut().map(turn)).collect();
    let costs = [0, 1, 2].map(|k| median(turns.iter().map(|turn| turn[k]).collect()));

    let kinetic = |states: &[(DVec2, DVec2)]| {
        states.iter().map(|state| state.1.length_squared() / 2.0).sum::<f64>()
    };
    let top = |states: &[(DVec2, DVec2)]| states.iter().map(|state| state.0.y).fold(0.0, f64::max);
    for ((name, engine), cost) in NAMES.iter().zip(&mut engines).zip(costs) {
        let end = engine.states();
        let quality = if heavy {
            format!(
                "top fell {:.2}, mean speed {:.3}",
                top(&start) - top(&end),
                end.iter().map(|state| state.1.length()).sum::<f64>() / end.len() as f64
            )
        } else {
            format!("energy error {:+.1e}", kinetic(&end) / kinetic(&start) - 1.0)
        };
        println!(
            "  {name:9} {:8.2} ms a step, {:5.2}× ours; {quality}",
            cost * 1e3,
            cost / costs[0]
        );
    }
}

fn batch(title: &str, bullets: usize, targets: usize) {
    let (mut rng, side) = (rng(), (targets as f64).sqrt() * 4.0);
    // Numbers that an f32 holds exactly, so that every engine has the same shapes.
    let mut circles = |count| -> Vec<[f32; 3]> {
        (0..count)
            .map(|_| {
                [
                    rng.random_range(0.0..side as f32),
                    rng.random_range(0.0..side as f32),
                    rng.random_range(0.2..1.0),
                ]
            })
            .collect()
    };
    let (mut bullets, targets) = (circles(bullets), circles(targets));
    // A lone circle is large, so that it has some hits.
    if let [only] = &mut bullets[..] {
        only[2] = 20.0;
    }
    let ours = |circles: &[[f32; 3]]| -> Vec<Figure> {
        circles
            .iter()
            .map(|&[x, y, r]| Figure::circle(DVec2::new(x.into(), y.into()), r.into()).unwrap())
            .collect()
    };
    let theirs = |circles: &[[f32; 3]]| -> Vec<(Pose, Ball)> {
        circles.iter().map(|&[x, y, r]| (Pose::translation(x, y), Ball::new(r))).collect()
    };
    let (our_bullets, our_targets, their_bullets, their_targets) =
        (ours(&bullets), ours(&targets), theirs(&bullets), theirs(&targets));
    let packed: Batch = our_targets.iter().copied().collect();

    let batched = || {
        let mut hits = 0;
        our_bullets
            .iter()
            .for_each(|bullet| black_box(&packed).against(bullet, Epsilon::ZERO, |_, _| hits += 1));
        hits
    };
    let hits_of = |bullet| {
        black_box(&our_targets)
            .iter()
            .filter(|target| relate(bullet, target, Epsilon::ZERO).relation != Relation::Separate)
            .count()
    };
    let scalar = || our_bullets.iter().map(hits_of).sum::<usize>();
    let their_hits_of = |(at, ball): &(Pose, Ball)| {
        black_box(&their_targets)
            .iter()
            .filter(|target| {
                intersection_test(at, ball, &target.0, &target.1).unwrap().intersecting
            })
            .count()
    };
    let parry = || their_bullets.iter().map(their_hits_of).sum::<usize>();
    assert_eq!(batched(), scalar());

    println!("{title}");
    let ways: [(&str, &dyn Fn() -> usize); 3] =
        [("batch", &batched), ("our scalar", &scalar), ("parry2d", &parry)];
    let pairs = (bullets.len() * targets.len()) as f64;
    let costs = ways.map(|(_, way)| {
        median((0..41).map(|_| seconds(|| _ = black_box(way()))).collect()) / pairs
    });
    for ((name, way), cost) in ways.iter().zip(costs) {
        println!(
            "  {name:10} {:6.2} ns a pair, {:5.1}× the batch; {} hits",
            cost * 1e9,
            cost / costs[0],
            way()
        );
    }
}
