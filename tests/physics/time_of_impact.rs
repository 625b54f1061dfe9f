//! The library's time of impact, against the exact gap.

use rand::RngExt;
use tangency::geometry::{GeometryError, Hit, proximity, time_of_impact};

use super::every_shape::any_shape;
use super::*;

fn hit(first: &Body, second: &Body) -> Option<Hit> {
    time_of_impact(&figure(first), first.velocity(), &figure(second), second.velocity()).unwrap()
}

/// The least gap within 100 s. The gap of two convex shapes is a convex function of time.
pub(super) fn least_gap(gap_at: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 100.0);
    for _ in 0..60 {
        let (left, right) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        (low, high) = if gap_at(left) < gap_at(right) { (low, right) } else { (left, high) };
    }
    gap_at(low)
}

#[test]
fn a_hit_is_when_the_gap_first_closes_and_a_miss_is_a_gap_that_never_does() {
    let mut counts = [0; 2];
    for (seed, mut rng) in seeds(1500) {
        let [first, second] = [-4.0, 4.0].map(|x| {
            let (shape, middle) = match rng.random_range(0..6) {
                0 => (Shape::segment(v(-1.0, 0.0), v(2.0, 1.0)).unwrap(), DVec2::ZERO),
                1 => (Shape::circle(0.0).unwrap(), DVec2::ZERO),
                _ => any_shape(&mut rng, 1.5),
            };
            let body = carried(&Body::new(shape, -middle), rng.random_range(0.0..360.0), v(x, 0.0));
            body.with_velocity(v(rng.random_range(0.1..0.5) * -x, rng.random_range(-0.8..0.8)))
        });
        let at = |body: &Body, time: f64| figure(&carried(body, 0.0, body.velocity() * time));
        let near = |time: f64| proximity(&at(&first, time), &at(&second, time));
        let found = hit(&first, &second);
        counts[usize::from(found.is_some())] += 1;
        let Some(Hit { time, point, normal, .. }) = found else {
            assert!(least_gap(|time| near(time).gap) > 1e-7, "seed {seed}");
            continue;
        };
        let before = near(time - 1e-6);
        assert!(near(time).gap.abs() < 1e-13 && before.gap > 1e-9, "seed {seed}");
        assert!(
            normal.distance(before.normal) < 1e-4 && point.distance(before.on_first) < 1e-4,
            "seed {seed}"
        );
        assert!((hit(&second, &first).unwrap().time - time).abs() < 1e-12, "seed {seed}");
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn a_graze_is_a_hit_and_a_near_miss_is_not() {
    let right = v(1.0, 0.0);
    let point = |y: f64| circle(-5.0, y, 0.0).with_velocity(right);
    for (first, second, time) in [
        (circle(-5.0, 2.0, 1.0).with_velocity(right), circle(0.0, 0.0, 1.0), 5.0),
        (rect(-5.0, 1.0, 1.0, 1.0).with_velocity(right), rect(0.0, 0.0, 1.0, 1.0), 4.0),
        (point(0.0), segment([-1.0, 0.0], [1.0, 0.0]), 4.0),
        (point(0.0), polygon(&[[0.0, 0.0], [1.0, -1.0], [-1.0, -1.0]]), 5.0),
        (point(0.0), circle(0.0, 0.0, 0.0), 5.0),
    ] {
        assert_eq!(hit(&first, &second).map(|hit| hit.time), Some(time), "{second:?}");
        assert_eq!(hit(&carried(&first, 0.0, v(0.0, 1e-12)), &second), None, "{second:?}");
    }
}

#[test]
fn figures_that_meet_already_hit_at_once_and_those_that_part_never_do() {
    let leaving = |x: f64| circle(x, 0.0, 1.0).with_velocity(v(1.0, 0.0));
    let time = |x: f64| hit(&circle(0.0, 0.0, 1.0), &leaving(x)).map(|hit| hit.time);
    assert_eq!([0.5, 2.0, 2.0_f64.next_up()].map(time), [Some(0.0), Some(0.0), None]);
    assert_eq!(hit(&leaving(0.0), &leaving(5.0)), None);
}

#[test]
fn the_time_is_the_same_at_any_scale() {
    for (length, speed) in [(1e-300, 1e-300), (1e300, 1e300), (1e-100, 1e100), (1e100, 1e-100)] {
        let ball = circle(-5.0 * length, 0.6 * length, length).with_velocity(v(speed, 0.0));
        let found = hit(&ball, &segment([0.0, 0.0], [0.0, -3.0 * length])).unwrap();
        assert!((found.time / (length / speed) - 4.2).abs() < 1e-14);
        assert_near(&[found.normal, found.point / length], &[v(0.8, -0.6), DVec2::ZERO], 1e-14);
    }
}

#[test]
fn a_velocity_that_is_not_finite_is_refused() {
    let ball = figure(&circle(0.0, 0.0, 1.0));
    let refused = time_of_impact(&ball, DVec2::ZERO, &ball, v(0.0, f64::INFINITY));
    assert_eq!(refused, Err(GeometryError::Velocity(f64::INFINITY)));
}
