//! Many pairs of circles, through our `Batch` and `relate`, and through two of Parry's tests.

use std::hint::black_box;

use parry2d::math::{Pose, Vector};
use parry2d::query::details::intersection_test_ball_ball;
use parry2d::query::intersection_test;
use parry2d::shape::Ball;
use rand::RngExt;
use tangency::DVec2;
use tangency::geometry::{Batch, Epsilon, Figure, Relation, relate};

use crate::support::{median, rng, seconds};

/// A centre and a radius. They are `f32`s, so that both libraries have the same shapes.
type Circle = [f32; 3];

pub fn run() {
    let mut rng = rng();
    let mut circles = |count: usize, side: f32| -> Vec<Circle> {
        let mut circle = |_| [0.0..side, 0.0..side, 0.2..1.0].map(|range| rng.random_range(range));
        (0..count).map(&mut circle).collect()
    };
    race("one circle against 100,000", &[[600.0, 600.0, 20.0]], &circles(100_000, 1265.0));
    race("1,000 against 1,000", &circles(1_000, 126.0), &circles(1_000, 126.0));
    race("300 against 300, in a heap", &circles(300, 2.35), &circles(300, 2.35));
}

fn race(title: &str, bullets: &[Circle], targets: &[Circle]) {
    let ours =
        |&[x, y, r]: &Circle| Figure::circle(DVec2::new(x.into(), y.into()), r.into()).unwrap();
    let posed = |&[x, y, r]: &Circle| (Pose::translation(x, y), Ball::new(r));
    let centred = |&[x, y, r]: &Circle| (Vector::new(x, y), Ball::new(r));
    let [figures, poses, balls] = [[bullets, targets]; 3];
    let figures = figures.map(|list| list.iter().map(ours).collect::<Vec<_>>());
    let poses = poses.map(|list| list.iter().map(posed).collect::<Vec<_>>());
    let balls = balls.map(|list| list.iter().map(centred).collect::<Vec<_>>());

    let against = |batch: &Batch| {
        let mut hits = 0;
        for bullet in &figures[0] {
            black_box(batch).against(bullet, Epsilon::ZERO, |_, _| hits += 1);
        }
        hits
    };
    let packed: Batch = figures[1].iter().copied().collect();
    // A game would keep its batch, and fill it again in each frame.
    let mut kept = packed.clone();
    let ways: [(&str, &mut dyn FnMut() -> usize); 5] = [
        ("Batch, packed already", &mut || against(&packed)),
        ("Batch, with its packing", &mut || {
            kept.clear();
            black_box(&figures[1]).iter().for_each(|&figure| kept.push(figure));
            against(&kept)
        }),
        ("relate", &mut || {
            count(&figures, |a, b| relate(a, b, Epsilon::ZERO).relation != Relation::Separate)
        }),
        ("Parry, ball and ball", &mut || {
            count(&balls, |a, b| intersection_test_ball_ball(b.0 - a.0, &a.1, &b.1))
        }),
        ("Parry, any two shapes", &mut || {
            count(&poses, |a, b| intersection_test(&a.0, &a.1, &b.0, &b.1).unwrap().intersecting)
        }),
    ];

    println!("{title}");
    let (pairs, mut first) = ((bullets.len() * targets.len()) as f64, None);
    for (name, way) in ways {
        let cost = median((0..41).map(|_| seconds(|| _ = black_box(way()))).collect()) / pairs;
        let (ratio, hits) = (cost / *first.get_or_insert(cost), way());
        let share = 100.0 * hits as f64 / pairs;
        println!(
            "  {name:24} {:6.2} ns a pair, {ratio:5.2}× the first; {hits} hits, {share:.2}%",
            cost * 1e9
        );
    }
}

/// How many pairs meet, of one from each list.
fn count<T>([bullets, targets]: &[Vec<T>; 2], meet: impl Fn(&T, &T) -> bool) -> usize {
    let hits = |bullet| black_box(targets).iter().filter(|target| meet(bullet, target)).count();
    bullets.iter().map(hits).sum()
}
