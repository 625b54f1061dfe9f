//! The same bits with any vector instructions, and on any number of cores.

use fearless_simd::Level;

use super::*;

/// Every set of vector instructions that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline(), best].into_iter().chain(between.into_iter().flatten()).collect()
}

/// Balls, boxes and triangles that all but touch, and a few that are fixed.
fn crowd(across: u32, up: u32) -> Vec<Body> {
    let corners = [[-0.4, -0.3], [0.4, -0.3], [0.0, 0.45]].map(DVec2::from);
    let shapes = [Shape::circle(0.5), Shape::rect(0.7, 0.7), Shape::polygon(&corners)];
    let body = |k: u32| {
        let place = (DVec2::new(f64::from(k % across), f64::from(k / across)) + 0.5) * 1.001;
        let body = Body::new(shapes[[0, 1, 0, 0, 1, 0, 2][k as usize % 7]].unwrap(), place);
        match k % 97 {
            0 => body.with_kind(Kind::Fixed),
            _ => {
                body.with_velocity(DVec2::from_angle(f64::from(k * k))).with_spin(f64::from(k % 50))
            }
        }
    };
    (0..across * up).map(body).collect()
}

fn ending(settings: Settings, bodies: &[Body], level: Level, time: f64) -> String {
    let mut world = World::new(settings, bodies.to_vec()).unwrap();
    world.change(false, |state| state.level = level);
    world.advance_to(time).unwrap();
    assert!(world.collisions() > 100);
    // The text tells −0 from 0.
    format!("{:?}", (world.motions(), world.collisions(), world.accounts(&world.totals())))
}

fn heavy() -> Settings {
    let settings = Settings::default().with_solver(Solver::Stepped).with_rotation(true);
    settings.with_gravity(DVec2::new(0.0, -10.0)).with_friction(0.5).with_restitution(0.1)
}

#[test]
fn every_width_of_vector_gives_the_same_bits() {
    let (bodies, elastic) = (crowd(20, 15), Settings::default());
    for settings in [elastic, elastic.with_rotation(true), heavy()] {
        let settings = settings.with_walls(DVec2::ZERO, DVec2::splat(20.1));
        let end = |level| ending(settings, &bodies, level, 1.0);
        let endings: Vec<String> = levels().into_iter().map(end).collect();
        assert!(endings.iter().all(|ending| *ending == endings[0]), "{settings:?}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let heap = |k: u32| {
        let shift = DVec2::X * 40.0 * f64::from(k);
        crowd(12, 10).into_iter().map(move |body| {
            Body::new(body.shape(), body.position() + shift)
                .with_velocity(body.velocity())
                .with_kind(body.kind())
        })
    };
    let bodies: Vec<Body> = (0..5).flat_map(heap).collect();
    let settings = heavy().with_walls(DVec2::ZERO, DVec2::new(200.0, 11.0));
    let end = |threads| ending(settings.with_threads(threads), &bodies, Level::new(), 0.5);
    let alone = end(1);
    assert!(end(2) == alone && end(7) == alone);
}
