//! Tries a function on plain pairs, to see which reading of its names makes it a collision test.

use std::f64::consts::TAU;

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::ExtraKind;
use super::matching::Match;
use crate::formula::{Form, Origin, row};
use crate::geometry::{Epsilon, Figure, Inner, Relation, Shape, relate};

const PAIRS: usize = 384;
pub const STRIDE: usize = row::EXTRAS + row::MOST_EXTRAS;

/// Pairs that are clear of any tie, with the answers to the questions that a function may ask.
pub struct Probe {
    pub rows: Vec<f64>,
    /// Whether the shapes meet, whether either lies in the other, and whether their outlines meet.
    truths: Vec<[bool; 4]>,
}

/// Writes a shape with whole even sizes into a row.
fn scatter(
    row: &mut [f64],
    shape: usize,
    (form, vertices): (Form, usize),
    origin: Origin,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<Figure> {
    let mut whole = |least: i32, most: i32| f64::from(rng.random_range(least..=most));
    let centre = DVec2::new(whole(10, 60), whole(10, 60));
    let (radius, size) = (whole(2, 30), 2.0 * DVec2::new(whole(2, 30), whole(2, 30)));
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
    match form {
        Form::Point | Form::Circle => Figure::circle(centre, row[row::radius(shape)]),
        Form::Rect | Form::TurnedRect => Figure::rect(centre, size, degrees),
        Form::Segment | Form::Capsule => Shape::capsule(corners[0], corners[1], thickness)
            .and_then(|shape| Figure::new(shape, DVec2::ZERO, 0.0)),
        Form::Polygon => {
            Shape::polygon(&corners).and_then(|shape| Figure::new(shape, DVec2::ZERO, 0.0))
        }
    }
    .ok()
}

impl Probe {
    pub fn new(found: &Match, vertices: [usize; 2], origin: Origin) -> Self {
        let mut probe = Self { rows: Vec::new(), truths: Vec::new() };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..PAIRS {
            let mut row = [0.0; STRIDE];
            let [Some(a), Some(b)] = [0, 1].map(|shape| {
                scatter(
                    &mut row,
                    shape,
                    (found.forms[shape], vertices[shape].max(2)),
                    origin,
                    &mut rng,
                )
            }) else {
                continue;
            };
            for (slot, &(_, kind)) in row[row::EXTRAS..].iter_mut().zip(&found.extras) {
                *slot = match kind {
                    // Slow enough for a swept test to be a test of overlap.
                    ExtraKind::Velocity { .. } => rng.random_range(-0.1..0.1),
                    ExtraKind::Direction { axis } => [0.6, 0.8][axis],
                    _ => 1.0,
                };
            }
            let related = relate(&a, &b, Epsilon::ZERO);
            let is_inside =
                |inner| related.relation == Relation::Contained && related.inner == Some(inner);
            if related.relation != Relation::Touching {
                probe.rows.extend(row);
                probe.truths.push([
                    related.relation != Relation::Separate,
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
        let mut counts = [[0.0_f64; 2]; 2];
        for (&verdict, truth) in verdicts.iter().zip(&self.truths) {
            counts[usize::from(verdict)][usize::from(truth[question])] += 1.0;
        }
        let [[a, b], [c, d]] = counts;
        (a * d - b * c) / ((a + b) * (c + d) * (a + c) * (b + d)).sqrt().max(1.0)
    }

    /// How nearly the verdicts say whether the shapes meet.
    pub fn says_meet(&self, verdicts: &[bool]) -> f64 {
        self.correlation(verdicts, 0)
    }

    /// How nearly the verdicts answer some question, or its opposite, from 0 to 1.
    pub fn fit(&self, verdicts: &[bool]) -> f64 {
        (0..4).map(|question| self.correlation(verdicts, question).abs()).fold(0.0, f64::max)
    }
}
