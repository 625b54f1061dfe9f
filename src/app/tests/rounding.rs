//! Which numbers read as zero: all that are only rounding, and no others.

use egui::Key;

use super::bench::{Bench, NONE};
use crate::app::sandbox::Time;

/// A ball at `speed` toward another, with the table on show.
fn head_on(masses: [f64; 2], speed: f64, restitution: f64) -> Bench {
    let ball = |name: &str, x: f64, vx: f64, mass: f64| {
        format!(
            "[[body]]\nname = '{name}'\nshape = 'circle'\nradius = {speed:?}\n\
             position = [{x:?}, 0]\nvelocity = [{vx:?}, 0]\nmass = {mass:?}\n"
        )
    };
    let bodies =
        ball("small", -3.0 * speed, speed, masses[0]) + &ball("large", 0.0, 0.0, masses[1]);
    let mut bench =
        Bench::with_file(&format!("format = 1\n[world]\nrestitution = {restitution}\n{bodies}"));
    bench.measure();
    bench
}

/// The first `count` texts to the right of the first that is exactly `label`.
fn after(bench: &Bench, label: &str, count: usize) -> Vec<String> {
    let row = bench.texts.iter().find(|(text, _)| text == label).unwrap().1;
    let is_after = |(text, it): &&(String, egui::Rect)| {
        !text.is_empty() && it.left() > row.right() && (it.center().y - row.center().y).abs() < 3.0
    };
    let mut cells: Vec<_> = bench.texts.iter().filter(is_after).collect();
    cells.sort_by(|a, b| a.1.left().total_cmp(&b.1.left()));
    cells.into_iter().take(count).map(|(text, _)| text.clone()).collect()
}

#[test]
fn the_moon_keeps_the_momentum_that_an_asteroid_gives_it() {
    let mut bench = head_on([5e12, 7.5e22], 15_000.0, 0.0);
    bench.key(NONE, Key::N);
    bench.idle(0.1);
    bench.press("Working");
    assert_eq!(after(&bench, "small", 5), ["5e12", "−30000", "1e-6", "5000000", "2.5"]);
    assert_eq!(after(&bench, "large", 5), ["7.5e22", "0", "1e-6", "7.5e16", "3.75e10"]);
    assert_eq!(after(&bench, "total", 3), ["7.5e22", "7.5e16", "3.75e10"]);
    assert_eq!(after(&bench, "v₂, m/s", 2), ["0", "+1e-6"]);
    assert_eq!(after(&bench, "moving", 2), ["5.625e20", "3.75e10"]);
}

#[test]
fn a_ball_moves_the_earth() {
    let mut bench = head_on([0.05, 6e24], 2.0, 1.0);
    bench.run(Time::Seek(2.0));
    assert_eq!(after(&bench, "small", 4), ["0.05", "−6", "−2", "−0.1"]);
    assert_eq!(after(&bench, "large", 4), ["6e24", "0", "3.33e-26", "0.2"]);
    assert_eq!(after(&bench, "total", 2), ["6e24", "0.1"]);
    bench.assert_shows("total: 0.1");
    bench.select(&[1]);
    bench.assert_shows("3.333e-26 m/s");
}

#[test]
fn carts_that_stepped_has_brought_to_rest_read_zero_everywhere() {
    let cart = |x: f64, vx: f64, mass: f64| {
        format!(
            "[[body]]\nshape = 'rect'\nsize = [1, 1]\nposition = [{x}, 0.5]\nvelocity = [{vx}, 0]\nmass = {mass}\n"
        )
    };
    let world = "format = 1\n[world]\nwalls = [-16, 0, 16, 10]\nrotation = true\n\
                 gravity = [0, -9.81]\nfriction = 0.05\nrestitution = 0.5\n";
    let carts = [cart(-4.0, 7.0, 1000.0), cart(0.0, 0.0, 1.0), cart(4.0, 0.0, 1000.0)];
    let mut bench = Bench::with_file(&format!("{world}{}", carts.concat()));
    bench.measure();
    let mut residues = 0;
    for _ in 0..12 {
        bench.key(NONE, Key::N);
        bench.idle(0.1);
        if bench.find("Working").is_some() && bench.find("n is the direction").is_none() {
            bench.press("Working");
        }
        let impacts = bench.state().playback.impacts_on_show();
        let parts = impacts.iter().flat_map(|it| it.before.into_iter().chain(it.after));
        residues += parts
            .flat_map(|it| it.to_array())
            .filter(|it| (1e-12..1e-8).contains(&it.abs()))
            .count();
        let is_tiny =
            |text: &str| text.contains("e-1") || text.contains("e-2") || text.contains("e-9");
        let tiny: Vec<_> = bench.texts.iter().filter(|(text, _)| is_tiny(text)).collect();
        assert!(tiny.is_empty(), "{tiny:?}");
    }
    assert!(residues > 0, "the scene is to leave more than rounding behind");
}
