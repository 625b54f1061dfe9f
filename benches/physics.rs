//! Tangency against itself: `cargo bench --bench physics [-- drift scaling cliffs shapes]`.

mod support;

use rand::RngExt;
use support::{Setup, disc, peak_memory, rng, seconds, serve_as_child, wanted};
use tangency::DVec2;
use tangency::geometry::{Figure, Shape, proximity};
use tangency::sim::{Body, Settings, Solver, World};

fn gas(count: usize) -> Setup {
    Setup::gas(count, 0.3, 0.0)
}

fn main() {
    serve_as_child(|count| gas(count.parse().unwrap()).into_world().advance_to(0.2).unwrap());
    if wanted("drift") {
        drift();
    }
    if wanted("scaling") {
        scaling();
    }
    if wanted("cliffs") {
        cliffs();
    }
    if wanted("shapes") {
        shapes();
    }
}

fn drift() {
    let mut world = gas(10_000).into_world();
    let (start, mut worst) = (world.energy(), 0.0_f64);
    while world.collisions() < 10_000_000 {
        world.advance_to(world.time() + 1.0).unwrap();
        worst = worst.max((world.energy() / start - 1.0).abs());
    }
    println!(
        "energy drift of 10,000 discs over {} impacts: at most {worst:.1e}",
        world.collisions()
    );
}

fn scaling() {
    let mut last: Option<(f64, f64)> = None;
    for count in [1_000, 10_000, 100_000, 1_000_000] {
        let (mut world, span) = (gas(count).into_world(), (2e5 / count as f64).max(0.5));
        world.advance_to(0.5).unwrap();
        let cost = seconds(|| world.advance_to(0.5 + span).unwrap()) / span;
        let memory = peak_memory(&count.to_string()).unwrap_or(f64::NAN);
        let growth = last.replace((cost, memory)).map(|last| {
            format!("  ({:.1}× the time, {:.1}× the memory)", cost / last.0, memory / last.1)
        });
        println!(
            "{count:>9} discs: {:8.1} ms a simulated second, {memory:6.1} MiB{}",
            cost * 1e3,
            growth.unwrap_or_default()
        );
    }
}

/// The gas, with `others` in place of whatever they would overlap.
fn gas_with(others: Vec<Body>) -> Setup {
    let figure = |body: &Body| Figure::new(body.shape(), body.position(), 0.0).unwrap();
    let mut setup = gas(10_000);
    for other in others {
        setup.bodies.retain(|body| proximity(&figure(body), &figure(&other)).gap > 0.0);
        setup.bodies.push(other);
    }
    setup
}

fn cliffs() {
    let (middle, mut rng) = (gas(10_000).corner / 2.0, rng());
    let mut mixed = gas(10_000);
    for body in &mut mixed.bodies {
        *body = disc(body.position(), 0.8 * 1000_f64.powf(-rng.random::<f64>().powi(3)))
            .with_velocity(body.velocity());
    }
    let flying = gas(10_000).bodies.into_iter().map(|body| {
        body.clone().with_velocity(body.velocity() + (body.position() - middle) * 0.05)
    });
    let worlds = [
        ("the plain gas", gas(10_000).into_world()),
        (
            "one huge body among small ones",
            gas_with(vec![disc(middle, 40.0).with_mass(100.0)]).into_world(),
        ),
        ("sizes a thousandfold apart", mixed.into_world()),
        (
            "everything in one corner",
            Setup { corner: DVec2::splat(1e6), ..gas(10_000) }.into_world(),
        ),
        ("no walls, flying far off", World::new(Settings::default(), flying).unwrap()),
        ("a dense packing, 0.75", Setup::gas(10_000, 0.75, 0.0).into_world()),
    ];
    let mut plain = None;
    for (name, mut world) in worlds {
        let span = if name.starts_with("no walls") {
            1e6
        } else if name.contains("dense") {
            0.5
        } else {
            5.0
        };
        let cost = seconds(|| world.advance_to(span).unwrap());
        let (each, survey) =
            (cost / world.collisions() as f64, seconds(|| drop(world.relations())));
        let ratio = each / *plain.get_or_insert(each);
        println!(
            "{name:32} {span:>7} s in {cost:5.2} s, {:5.0} ns an impact ({ratio:.1}×); classified in {:.1} ms",
            each * 1e9,
            survey * 1e3
        );
    }
}

/// The gas with every body of one shape, which fits in the disc that it replaces.
fn shapes() {
    let hexagon = [0.0, 60.0, 120.0, 180.0, 240.0, 300.0]
        .map(|degrees: f64| DVec2::from_angle(degrees.to_radians()) * 0.5);
    let shapes = [
        ("discs", Shape::circle(0.5)),
        ("squares", Shape::rect(0.7, 0.7)),
        ("capsules", Shape::capsule(DVec2::X * -0.2, DVec2::X * 0.2, 0.3)),
        ("hexagons", Shape::polygon(&hexagon)),
    ];
    for (name, shape) in shapes {
        let (setup, mut rng) = (gas(10_000), rng());
        let mut replace = |body: &Body| {
            Body::new(shape.unwrap(), body.position())
                .with_velocity(body.velocity())
                .with_angle(rng.random_range(0.0..360.0))
        };
        let bodies: Vec<Body> = setup.bodies.iter().map(&mut replace).collect();
        let settings = Settings::default().with_walls(DVec2::ZERO, setup.corner);
        let [exact, stepped] =
            [settings, settings.with_solver(Solver::Stepped).with_rotation(true)].map(|settings| {
                let mut world = World::new(settings, bodies.clone()).unwrap();
                world.advance_to(0.5).unwrap();
                seconds(|| world.advance_to(1.5).unwrap()) / 60.0 * 1e3
            });
        println!(
            "10,000 {name:9} {exact:5.2} ms for 1/60 s under exact, {stepped:5.1} under stepped with rotation"
        );
    }
}
