//! Tries a function on plain pairs, to see which reading of its names makes it a collision test.

use std::f64::consts::TAU;

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::matching::Match;
use super::{ExtraKind, likely_mover};
use crate::formula::{Form, Formula, Origin, Precision, row};
use crate::geometry::{Epsilon, Figure, Inner, Relation, gap, relate, time_of_impact};
use crate::lab::PairLayout;

const PAIRS: usize = 384;
const QUESTIONS: usize = 5;
/// How far a ray is followed, which is past every shape.
const RAY_LENGTH: f64 = 200.0;
/// The share of pairs that stands for all of them, as whole numbers make a few ties.
const NEARLY_ALL: f64 = 0.9;
/// The share by which a depth may be off, and the same as a length.
const DEPTH_ERROR: f64 = 0.05;
pub const STRIDE: usize = row::EXTRAS + row::MOST_EXTRAS;

/// Pairs that are clear of any tie, with the answers to the questions that a function may ask.
pub struct Probe {
    pub rows: Vec<f64>,
    /// Whether the shapes meet, now or as they move; whether they come to meet; whether either lies
    /// in the other; and whether their outlines meet.
    truths: Vec<[bool; QUESTIONS]>,
    gaps: Vec<f64>,
}

/// Writes a shape with whole even sizes into a row.
fn scatter(
    row: &mut [f64],
    shape: usize,
    found: &Match,
    layout: &PairLayout,
    rng: &mut Xoshiro256PlusPlus,
) {
    let mut whole = |least: i32, most: i32| f64::from(rng.random_range(least..=most));
    let (vertices, origin) = (layout.vertices[shape], layout.origin);
    let centre = DVec2::new(whole(10, 60), whole(10, 60));
    let (radius, size) = (whole(2, 30), 2.0 * DVec2::new(whole(2, 30), whole(2, 30)));
    let radius = if shape == 1 && found.equal_sizes.radii { row[row::radius(0)] } else { radius };
    let (form, size) = (
        found.forms[shape],
        if found.equal_sizes.squares[shape] { DVec2::splat(size.x) } else { size },
    );
    let (turn, degrees) =
        (whole(0, 359).to_radians(), if form == Form::TurnedRect { whole(0, 179) } else { 0.0 });
    let corner = |k: usize| {
        centre
            + ((radius + 8.0) * DVec2::from_angle(turn + TAU * k as f64 / vertices as f64)).round()
    };
    let corners: Vec<_> = (0..vertices).map(corner).collect();
    let thickness = if form == Form::Capsule { size.x / 4.0 } else { 0.0 };
    let place =
        if form.is_rect() && origin == Origin::Corner { centre - size / 2.0 } else { centre };
    for axis in 0..2 {
        (row[row::position(shape, axis)], row[row::size(shape, axis)]) = (place[axis], size[axis]);
        corners
            .iter()
            .enumerate()
            .for_each(|(k, corner)| row[row::vertex(shape, k, axis)] = corner[axis]);
    }
    row[row::radius(shape)] = if form == Form::Circle { radius } else { thickness };
    row[row::angle(shape)] = degrees;
}

/// The phi coefficient of pairs of answers.
fn correlation(answers: impl Iterator<Item = [bool; 2]>) -> f64 {
    let mut counts = [[0.0_f64; 2]; 2];
    answers.for_each(|[said, truth]| counts[usize::from(said)][usize::from(truth)] += 1.0);
    let [[a, b], [c, d]] = counts;
    (a * d - b * c) / ((a + b) * (c + d) * (a + c) * (b + d)).sqrt().max(1.0)
}

fn meet_on_the_way(a: &Figure, motion: DVec2, b: &Figure) -> bool {
    matches!(time_of_impact(a, motion, b, DVec2::ZERO), Ok(Some(hit)) if hit.time <= 1.0)
}

impl Probe {
    pub fn new(found: &Match, origin: Origin, is_still: bool) -> Self {
        let mut layout = PairLayout::new(found.forms, origin);
        for shape in (0..2).filter(|&shape| found.forms[shape] == Form::Polygon) {
            layout.vertices[shape] = found.vertex_count(shape);
        }
        let mut probe = Self { rows: Vec::new(), truths: Vec::new(), gaps: Vec::new() };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..PAIRS {
            let mut row = [0.0; STRIDE];
            (0..2).for_each(|shape| scatter(&mut row, shape, found, &layout, &mut rng));
            if !layout.is_sound(&row) {
                continue;
            }
            let [a, b] = [0, 1].map(|shape| layout.figure(&row, shape));
            // How the first shape moves, as the second sees it.
            let (mut motion, heading) =
                (DVec2::ZERO, DVec2::from_angle(rng.random_range(0.0..TAU)));
            let ray_sign = [1.0, -1.0][likely_mover(found.forms)];
            for (slot, &(_, kind)) in row[row::EXTRAS..].iter_mut().zip(&found.extras) {
                *slot = 1.0;
                if let ExtraKind::Velocity { shape, axis } = kind {
                    *slot = if is_still { 0.0 } else { rng.random_range(-60.0..60.0) };
                    motion[axis] += if shape == Some(1) { -*slot } else { *slot };
                } else if let ExtraKind::Direction { axis } = kind {
                    *slot = heading[axis];
                    motion[axis] += ray_sign * RAY_LENGTH * *slot;
                }
            }
            let related = relate(&a, &b, Epsilon::ZERO);
            let is_inside =
                |inner| related.relation == Relation::Contained && related.inner == Some(inner);
            let meets = related.relation != Relation::Separate;
            let comes_to_meet = !meets && motion != DVec2::ZERO && meet_on_the_way(&a, motion, &b);
            if related.relation != Relation::Touching {
                probe.rows.extend(row);
                probe.gaps.push(gap(&a, &b));
                probe.truths.push([
                    meets || comes_to_meet,
                    comes_to_meet,
                    is_inside(Inner::First),
                    is_inside(Inner::Second),
                    related.relation == Relation::Overlapping,
                ]);
            }
        }
        probe
    }

    /// The correlation of the verdicts with the answers to one question, from -1 to 1.
    fn correlation(&self, verdicts: &[bool], question: usize) -> f64 {
        correlation(verdicts.iter().zip(&self.truths).map(|(&said, all)| [said, all[question]]))
    }

    /// How nearly the verdicts say whether shapes that start apart come to meet.
    pub fn says_enters(&self, verdicts: &[bool]) -> f64 {
        let apart = (0..verdicts.len()).filter(|&at| self.gaps[at] > 0.0);
        correlation(apart.map(|at| [verdicts[at], self.truths[at][1]]))
    }

    /// Whether a formula, which gave these verdicts, also finds hits between shapes that are far apart.
    pub fn is_always_a_hit(&self, formula: &Formula, verdicts: &[bool]) -> bool {
        let are_hits = |verdicts: &[bool]| {
            verdicts.iter().filter(|&&hit| hit).count() as f64 > NEARLY_ALL * verdicts.len() as f64
        };
        let (mut rows, mut far) = (self.rows.clone(), Vec::new());
        for (at, row) in rows.chunks_mut(STRIDE).enumerate() {
            let away = (RAY_LENGTH * DVec2::from_angle(TAU * at as f64 / 8.0)).round();
            for axis in 0..2 {
                row[row::position(0, axis)] += away[axis];
                (0..row::MOST_VERTICES).for_each(|k| row[row::vertex(0, k, axis)] += away[axis]);
            }
        }
        are_hits(verdicts) && {
            formula.run_rows(&rows, STRIDE, Precision::F64, &mut far);
            are_hits(&far)
        }
    }

    /// The share of the overlapping pairs for which a step is the depth.
    pub fn share_of_true_depths(&self, formula: &Formula, step: usize) -> f64 {
        let (mut steps, mut counts) = (Vec::new(), [0.0_f64; 2]);
        for (row, gap) in self.rows.chunks(STRIDE).zip(&self.gaps).filter(|it| *it.1 < 0.0) {
            formula.run(row, Precision::F64, &mut steps);
            counts[usize::from((steps[step] + gap).abs() < DEPTH_ERROR * (1.0 - gap))] += 1.0;
        }
        counts[1] / (counts[0] + counts[1]).max(1.0)
    }

    /// How nearly the verdicts say whether the shapes meet.
    pub fn says_meet(&self, verdicts: &[bool]) -> f64 {
        self.correlation(verdicts, 0).max(self.correlation(verdicts, 1))
    }

    /// How nearly the verdicts answer some question, or its opposite, from 0 to 1.
    pub fn fit(&self, verdicts: &[bool]) -> f64 {
        (0..QUESTIONS)
            .map(|question| self.correlation(verdicts, question).abs())
            .fold(0.0, f64::max)
    }
}
