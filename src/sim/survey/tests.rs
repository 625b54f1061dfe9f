//! The search gives what all pairs give, for little work.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::{Figure, Shape, relate};

fn searched(figures: &[CompactFigure], epsilon: Epsilon) -> (Vec<Relation>, search::Work) {
    let mut relations = vec![Relation::Separate; figures.len()];
    let work = Tree::new(figures, epsilon).strengthen(&mut relations, &|| false);
    (relations, work)
}

#[test]
fn the_search_agrees_with_all_pairs_even_at_exact_ties() {
    let mut rng = Rng::seed_from_u64(7);
    let mut seen = [0; 4];
    for scene in 0..400 {
        // Halves and quarters make ties, and few kinds of shape make copies.
        let mut shape = || {
            let [a, b] = [(); 2].map(|()| f64::from(rng.random_range(1..6)) / 2.0);
            match rng.random_range(0..5) {
                0 | 1 => Shape::circle(a),
                2 => Shape::rect(a, b),
                3 => Shape::capsule(DVec2::X * 3.0, DVec2::new(3.0 + a, b), 0.25),
                _ => Shape::polygon(&[DVec2::ZERO, DVec2::X * a, DVec2::Y * b]),
            }
        };
        let shapes: Vec<Shape> = (0..1 + scene % 4).map(|_| shape().unwrap()).collect();
        let (places, far) = ([1, 2, 6, 60][scene / 4 % 4], [0.0, 0.0, 1e9][scene % 3]);
        let figures: Vec<Figure> = (0..rng.random_range(1..30))
            .map(|_| {
                let at = [(); 2].map(|()| far + f64::from(rng.random_range(0..places)) / 4.0);
                let angle = [0.0, 0.0, 90.0, 30.0][rng.random_range(0..4)];
                Figure::new(shapes[rng.random_range(0..shapes.len())], at.into(), angle).unwrap()
            })
            .collect();
        let epsilon = Epsilon::new([0.0, 1e-4, 0.25, 0.5, 1.0, 100.0, 1e30][scene % 7]).unwrap();
        let strongest = |(index, figure)| {
            let others = figures.iter().enumerate().filter(|&(other, _)| other != index);
            let relations = others.map(|(_, other)| relate(figure, other, epsilon).relation);
            relations.max().unwrap_or_default()
        };
        let expected: Vec<Relation> = figures.iter().enumerate().map(strongest).collect();
        expected.iter().for_each(|&relation| seen[relation as usize] += 1);
        let compact: Vec<CompactFigure> = figures.into_iter().map(Into::into).collect();
        assert_eq!(searched(&compact, epsilon).0, expected, "scene {scene}");
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn no_crowd_takes_more_than_a_few_pairs_a_body() {
    const COUNT: u32 = 10_000;
    /// Gives each figure of a crowd from its number.
    type Crowd<'a> = &'a dyn Fn(u32) -> Figure;
    let disc = |at, radius| Figure::circle(at, radius).unwrap();
    let rect = |at, size: [f64; 2], angle| Figure::rect(at, size.into(), angle).unwrap();
    let gas = |k: u32| DVec2::new(f64::from(k % 100), f64::from(k / 100)) * 1.5;
    let spot = DVec2::splat(3.0);
    let crowds: [(&str, f64, Relation, Crowd); 9] = [
        ("a huge ε", 100.0, Relation::Touching, &|k| disc(gas(k), 0.5)),
        ("the largest ε", 1e30, Relation::Touching, &|k| disc(gas(k), 0.5)),
        ("one spot", 0.0, Relation::Touching, &|_| disc(spot, 0.5)),
        ("within ε of one spot", 1e-4, Relation::Touching, &|k| disc(gas(k) * 1e-7, 0.5)),
        ("discs in squares on one spot", 1e-4, Relation::Touching, &|k| match k % 2 {
            0 => disc(spot, 0.5),
            _ => rect(spot, [1.0, 1.0], 0.0),
        }),
        ("one line", 1e-4, Relation::Overlapping, &|k| disc(DVec2::Y * f64::from(k) / 1e3, 0.5)),
        ("huge radii", 1e-4, Relation::Overlapping, &|k| disc(gas(k), 1000.0)),
        ("turned rods", 0.0, Relation::Overlapping, &|k| rect(gas(k), [500.0, 2.0], k.into())),
        ("every radius", 1e-4, Relation::Contained, &|k| disc(spot, f64::from(k + 1))),
    ];
    for (name, epsilon, expected, figure) in crowds {
        let figures: Vec<CompactFigure> = (0..COUNT).map(|k| figure(k).into()).collect();
        let (mut survey, epsilon) = (Survey::default(), Epsilon::new(epsilon).unwrap());
        survey.take(&figures, &Settings::default().with_epsilon(epsilon));
        assert_eq!(survey.counts()[expected as usize], figures.len(), "{name}");
        let (work, count) = (searched(&figures, epsilon).1, u64::from(COUNT));
        assert_eq!(survey.tested, work.pairs, "{name}");
        assert!(work.pairs <= 30 * count && work.nodes <= 200 * count, "{name}: {work:?}");
    }
}
