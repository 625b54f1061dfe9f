//! Tangency against itself: `cargo bench --bench physics [-- drift scaling cores cliffs starts shapes]`.

mod support;

use rand::RngExt;
use support::{DT, Setup, disc, median, peak_memory, rng, seconds, serve_as_child, wanted};
use tangency::DVec2;
use tangency::geometry::{Figure, Shape, proximity};
use tangency::sim::{Body, Kind, Settings, World};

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
    if wanted("cores") {
        cores("four piles of 500 discs", four_piles(), 600);
    }
    if wanted("heaps") {
        heaps();
    }
    if wanted("cliffs") {
        cliffs();
    }
    if wanted("starts") {
        starts();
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

/// Runs a world on for some time, and returns the seconds that took.
fn go_on(world: &mut World, span: f64) -> f64 {
    seconds(|| world.advance_to(world.time() + span).unwrap())
}

/// The sizes take turns, so that a busy moment of the machine hits them all.
fn scaling() {
    let counts = [1_000, 10_000, 100_000, 1_000_000];
    let mut worlds = counts.map(|count| gas(count).into_world());
    let mut turn = || {
        worlds.each_mut().map(|world| {
            let span = (1e5 / world.bodies().len() as f64).max(0.25);
            go_on(world, span) / span
        })
    };
    // The gas leaves its lattice in the first two.
    let turns: Vec<[f64; 4]> = (0..11).map(|_| turn()).collect();
    let mut last: Option<(f64, f64)> = None;
    for (k, count) in counts.into_iter().enumerate() {
        let cost = median(turns[2..].iter().map(|turn| turn[k]).collect());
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

/// One thread against two, in turns.
fn cores(title: &str, setup: Setup, steps: usize) {
    let settings = setup.settings();
    let world = |threads| World::new(settings.with_threads(threads), setup.bodies.clone()).unwrap();
    let (mut worlds, mut costs) = ([1, 2].map(world), [0.0; 2]);
    for _ in 0..steps / 10 {
        for (world, cost) in worlds.iter_mut().zip(&mut costs) {
            *cost += go_on(world, 10.0 * DT) * 1e3 / steps as f64;
        }
    }
    assert!(worlds[0].bodies().eq(worlds[1].bodies()), "the second core changed the result");
    let [one, two] = costs;
    println!("{title}: {one:.1} ms a step on one core, {two:.1} on two ({:.2}×)", one / two);
}

/// Piles with fixed partitions between them, so that each is an island.
fn four_piles() -> Setup {
    let (pile, mut bodies) = (Setup::pile(500), Vec::new());
    let pitch = pile.corner.x + 4.0;
    for left in [0.0, 1.0, 2.0, 3.0].map(|k| k * pitch) {
        bodies.extend(pile.bodies.iter().map(|it| disc(it.position() + DVec2::X * left, 0.5)));
        let partition =
            Body::new(Shape::rect(4.0, 100.0).unwrap(), DVec2::new(left + pitch - 2.0, 50.0));
        bodies.push(partition.with_kind(Kind::Fixed));
    }
    Setup { bodies, corner: DVec2::new(4.0 * pitch, 100.0), ..pile }
}

/// Long or sharp bodies that are dropped at random angles, bounce and settle.
fn heaps() {
    let triangle = [[-0.4, -0.2], [0.4, -0.2], [0.0, 0.45]].map(DVec2::from);
    let shapes = [
        ("sticks", Shape::capsule(DVec2::X * -0.7, DVec2::X * 0.7, 0.05), 1.55),
        ("planks", Shape::rect(2.0, 0.1), 2.05),
        ("triangles", Shape::polygon(&triangle), 1.0),
    ];
    for (name, shape, pitch) in shapes {
        let mut rng = rng();
        let body = |k: u32| {
            let place = (DVec2::new(f64::from(k % 20), f64::from(k / 20)) + 0.5) * pitch;
            Body::new(shape.unwrap(), place).with_angle(rng.random_range(0.0..360.0))
        };
        let (bodies, corner) = ((0..300).map(body).collect(), DVec2::splat(20.0 * pitch));
        let setup = Setup { bodies, corner, heavy: true, rotation: true };
        let mut world = World::new(setup.settings().with_restitution(0.3), setup.bodies).unwrap();
        let costs = [(); 6].map(|()| go_on(&mut world, 1.0));
        let (mean, worst) =
            (costs.iter().sum::<f64>() / 6.0, costs.into_iter().fold(0.0, f64::max));
        println!("300 {name:9} {mean:.2} s for a simulated second, and {worst:.2} for the worst");
    }
}

/// The gas of 10,000, with sizes from 0.8 down to a thousandth of that.
fn mixed_sizes() -> Setup {
    let (mut mixed, mut rng) = (gas(10_000), rng());
    for body in &mut mixed.bodies {
        *body = disc(body.position(), 0.8 * 1000_f64.powf(-rng.random::<f64>().powi(3)))
            .with_velocity(body.velocity());
    }
    mixed
}

/// What the window goes through when a scene begins badly: classifying it, moving the bodies apart,
/// and its first second.
fn starts() {
    for count in [10_000, 100_000] {
        let middle = gas(count).corner / 2.0;
        let (mut heaped, mut covered) = (gas(count), gas(count));
        for body in &mut heaped.bodies {
            *body = disc(middle, 0.5).with_velocity(body.velocity());
        }
        covered.bodies.push(disc(middle, middle.x / 2.0).with_mass(100.0));
        for (name, setup) in [
            ("the plain gas", gas(count)),
            ("heaped on one spot", heaped),
            ("a huge body drawn over it", covered),
        ] {
            let mut world = setup.into_world();
            let survey = seconds(|| drop(world.relations()));
            let [parting, running] = [1e-9, 1.0].map(|span| go_on(&mut world, span));
            println!(
                "{count:>7}, {name:26} classified in {:5.1} ms, started in {:6.1} ms, first second in {:6.1} ms under {}",
                survey * 1e3,
                parting * 1e3,
                running * 1e3,
                world.solver()
            );
        }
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
    let middle = gas(10_000).corner / 2.0;
    let flying = gas(10_000).bodies.into_iter().map(|body| {
        body.clone().with_velocity(body.velocity() + (body.position() - middle) * 0.05)
    });
    let worlds = [
        ("the plain gas", gas(10_000).into_world()),
        (
            "one huge body among small ones",
            gas_with(vec![disc(middle, 40.0).with_mass(100.0)]).into_world(),
        ),
        ("sizes a thousandfold apart", mixed_sizes().into_world()),
        (
            "everything in one corner",
            Setup { corner: DVec2::splat(1e6), ..gas(10_000) }.into_world(),
        ),
        (
            "no walls, flying far off",
            World::new(Settings::default().with_rotation(false), flying).unwrap(),
        ),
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
    let mut of_discs = None;
    for (name, shape) in shapes {
        let (setup, mut rng) = (gas(10_000), rng());
        let mut replace = |body: &Body| {
            Body::new(shape.unwrap(), body.position())
                .with_velocity(body.velocity())
                .with_angle(rng.random_range(0.0..360.0))
        };
        let bodies: Vec<Body> = setup.bodies.iter().map(&mut replace).collect();
        let settings = setup.settings();
        let [plain, spinning] = [settings, settings.with_rotation(true)].map(|settings| {
            let mut world = World::new(settings, bodies.clone()).unwrap();
            world.advance_to(0.5).unwrap();
            seconds(|| world.advance_to(1.5).unwrap()) / 60.0 * 1e3
        });
        let [a, b] = *of_discs.get_or_insert([plain, spinning]);
        println!(
            "10,000 {name:9} {plain:5.2} ms for 1/60 s ({:.1}×), {spinning:5.2} with rotation ({:.1}×)",
            plain / a,
            spinning / b
        );
    }
}
