//! The true contact of a pair, and how a time, a depth, a normal or a push compares with it.

use glam::{BVec2, DVec2};

use super::usage::{Unit, Usage};
use super::{Amount, Effect, Flaw};
use crate::geometry::{Figure, gap, nearest, reach, time_of_impact};
use crate::lab::motion::Path;
use crate::lab::pair::Kind;
use crate::lab::question::{Measure, Question};
use crate::lab::subject::Subject;

/// In the smaller shape's size: how far out a pair leaves the test's rounding no room, and how far
/// out our own.
const NEAR: f64 = 32.0;
const FURTHEST: f64 = 1e9;
/// In the same unit: how far from a tie a pair must be, and by how much a length may be off.
const CLEAR: f64 = 0.04;
const ERROR: f64 = 5e-3;
/// A share by which a push may be too long, and a normal longer or shorter than 1.
pub(in crate::lab) const EXCESS: f64 = 0.02;
/// The cosine of the angle within which two normals agree.
pub(in crate::lab) const SAME_NORMAL: f64 = 0.999;

pub(super) struct TrueContact {
    pub asks: Question,
    /// The shapes as they are, or as they first meet.
    figures: [Figure; 2],
    /// At the start.
    pub gap: f64,
    pub normal: DVec2,
    /// The path, and the share of it at which shapes that start apart meet.
    sweep: Option<(Path, f64)>,
    /// Where each shape's x and y are.
    places: [DVec2; 2],
    pub size: f64,
    tolerance: f64,
    /// Whether the pair is so far from a tie that there is one truth to hold the test to.
    pub is_clear: bool,
    /// Whether its numbers are so small that a flaw can only be one of logic.
    pub is_near: bool,
}

impl TrueContact {
    pub fn of(subject: &Subject, asks: Question, row: &[f64]) -> Self {
        let layout = &subject.layout;
        let mut figures = [0, 1].map(|shape| layout.figure(row, shape));
        let near = nearest(&figures[0], &figures[1]);
        let (mut normal, mut sweep) = (near.normal, None);
        let path = asks.is_swept().then(|| subject.path(asks, row));
        if let Some(path) = path
            && let Ok(Some(hit)) =
                time_of_impact(&figures[0], path.vector(), &figures[1], DVec2::ZERO)
            && hit.time > 0.0
            && hit.time <= 1.0
        {
            figures[0] = figures[0].moved(path.vector() * hit.time);
            (normal, sweep) = (hit.normal, Some((path, hit.time)));
        }
        let are_points = layout.kinds == [Kind::Point; 2];
        let size = if are_points { near.gap.max(1.0) } else { layout.least_size(row) };
        let tolerance = ERROR * size + subject.slop(row);
        let clearance = near.gap.abs().min(subject.distance(asks, row));
        Self {
            asks,
            figures,
            gap: near.gap,
            normal,
            sweep,
            places: [0, 1].map(|shape| layout.position(row, shape)),
            size,
            tolerance,
            is_clear: (are_points || clearance > CLEAR * size + tolerance)
                && layout.scale(row) <= FURTHEST * size,
            is_near: layout.scale(row) <= NEAR * size,
        }
    }

    /// Whether the shapes of a sweep or a ray overlap from the start, and so have no first contact.
    pub fn starts_inside(&self) -> bool {
        self.asks.is_swept() && self.gap <= 0.0
    }

    /// The gap after shape 1 has moved.
    fn gap_after(&self, moved: DVec2) -> f64 {
        gap(&self.figures[0].moved(moved), &self.figures[1])
    }

    /// Whether the normal would be much the same if a shape lay a little to either side.
    pub fn has_one_normal(&self) -> bool {
        let (step, [a, b]) = (CLEAR * self.size, &self.figures);
        let back = if self.sweep.is_some() { self.normal * -step } else { DVec2::ZERO };
        [-step, step].into_iter().all(|side| {
            let moved = a.moved(back + self.normal.perp() * side);
            nearest(&moved, b).normal.dot(self.normal) > 0.99
        })
    }

    fn effect(
        &self,
        amount: Amount,
        scale: f64,
        is_finite: bool,
        flaw: impl FnOnce() -> Option<Flaw>,
    ) -> Effect {
        let flaw = if is_finite { flaw() } else { Some(Flaw::NotFinite) };
        Effect { output: 0, amount, scale, tolerance: self.tolerance, is_judged: true, flaw }
    }

    /// What a test gives back with a hit, unless the pair has no truth for that.
    pub fn judge(&self, usage: Usage, value: DVec2) -> Option<Effect> {
        let (is_finite, depth) = (is_moderate(value), -self.gap);
        let overlaps = depth > 0.0 && !self.asks.is_swept();
        let untrue = |error: f64| (error.abs() > self.tolerance).then_some(Flaw::Untrue);
        Some(match usage {
            Usage::Time(unit) => {
                let (path, truth) = self.sweep?;
                let length = path.vector().length();
                let scale = match unit {
                    Unit::Share => 1.0,
                    Unit::Time => path.span,
                    Unit::Length => length,
                };
                let given = value.x / scale;
                // A tolerance may be taken off the time itself.
                let error =
                    ((given - truth).abs() - (self.tolerance - ERROR * self.size) / scale).max(0.0);
                self.effect(Amount::Time { given, truth }, scale, is_finite, || {
                    untrue(error * length)
                })
            }
            Usage::Depth(sign) if overlaps => {
                let amount = Amount::Depth { given: sign * value.x, truth: depth };
                self.effect(amount, sign, is_finite, || untrue(sign * value.x - depth))
            }
            Usage::Normal(sign) if overlaps || (self.sweep.is_some() && self.has_one_normal()) => {
                let amount = Amount::Normal { given: sign * value, truth: self.normal };
                self.effect(amount, sign, is_finite, || self.flaw_of_normal(sign * value))
            }
            Usage::Push(sign) if overlaps => {
                Effect { scale: sign, ..self.judge_move(sign * value)? }
            }
            Usage::Place(shape) if overlaps => {
                let sign = [1.0, -1.0][shape];
                Effect { scale: sign, ..self.judge_move(sign * (value - self.places[shape]))? }
            }
            _ => return None,
        })
    }

    /// Where several ways out are equally short, each is a true normal.
    fn flaw_of_normal(&self, given: DVec2) -> Option<Flaw> {
        if (given.length() - 1.0).abs() > EXCESS {
            return Some(Flaw::NotUnit);
        }
        let parts = || self.gap_after(given.normalize() * self.gap) > -ERROR * ERROR * self.size;
        let is_true =
            given.normalize().dot(self.normal) > SAME_NORMAL || (self.sweep.is_none() && parts());
        (!is_true).then_some(Flaw::Untrue)
    }

    /// Whether a vector is a point of the contact, or the place where a shape stops.
    pub fn is_at(&self, point: DVec2) -> bool {
        let holds = |figure: &Figure| gap(&Figure::point(point), figure) < self.tolerance;
        let stops = self.sweep.is_some_and(|(path, share)| {
            (0..2).any(|shape| {
                let moved = path.velocities[shape] * path.span * share;
                (self.places[shape] + moved).distance(point) < self.tolerance
            })
        });
        // The figures are where shape 2 sees them, and it may be moving too.
        let seen =
            self.sweep.map_or(DVec2::ZERO, |(path, share)| path.velocities[1] * path.span * share);
        is_moderate(point) && (stops || self.figures.iter().all(|it| holds(&it.moved(seen))))
    }

    /// Whether a vector leads from either shape's x and y to the other's, or a number is its length.
    pub fn is_offset(&self, value: DVec2, is_vector: bool) -> bool {
        let offset = self.places[1] - self.places[0];
        let truth = if is_vector { offset } else { DVec2::splat(offset.length()) };
        value.distance(truth).min(value.distance(-truth)) < self.tolerance
    }

    /// For each axis, whether a length says how far the boxes around the shapes overlap along it.
    pub fn overlaps_by(&self, lengths: DVec2) -> BVec2 {
        let [a, b] = self.figures.each_ref().map(|figure| figure.bounds(0.0));
        let (shared, way_out) =
            (a.max.min(b.max) - a.min.max(b.min), (a.max - b.min).min(b.max - a.min));
        let is_close = |it: DVec2| (it - lengths.abs()).abs().cmplt(DVec2::splat(self.tolerance));
        is_close(shared) | is_close(way_out)
    }

    /// A move of shape 1, as shape 2 sees it.
    pub fn judge_move(&self, given: DVec2) -> Option<Effect> {
        let (depth, tolerance) = ((-self.gap).max(0.0), self.tolerance);
        let mut truth = self.normal * -depth;
        let flaw: Box<dyn FnOnce() -> Option<Flaw>> = match (self.asks, self.asks.boundaries()) {
            (Question::Not(_), &[Measure::Reach(inner)]) => {
                truth = self.way_back_in(inner)?;
                Box::new(move || match self.reach_after(inner, given) {
                    reach if reach > tolerance => Some(Flaw::TooShort),
                    _ => (given.length() > truth.length() * (1.0 + EXCESS) + tolerance)
                        .then_some(Flaw::TooLong),
                })
            }
            // A response may correct only a share of an overlap, and may be called only for a hit.
            (Question::Responds, _) => Box::new(move || {
                (depth > 0.0 && self.gap_after(given) < -depth - tolerance).then_some(Flaw::Deeper)
            }),
            (Question::PushesOut | Question::Penetrating | Question::NotSeparate, _) => {
                Box::new(move || match self.gap_after(given) {
                    _ if depth == 0.0 => (given.length() > tolerance).then_some(Flaw::Apart),
                    gap if gap < -depth - tolerance => Some(Flaw::Deeper),
                    gap if gap < -tolerance => Some(Flaw::TooShort),
                    _ => (given.length() > depth * (1.0 + EXCESS) + tolerance)
                        .then_some(Flaw::TooLong),
                })
            }
            _ => return None,
        };
        Some(self.effect(Amount::Push { given, truth }, 1.0, is_moderate(given), flaw))
    }

    fn reach_after(&self, inner: usize, moved: DVec2) -> f64 {
        let figures = [self.figures[0].moved(moved), self.figures[1]];
        reach(&figures[inner], &figures[1 - inner])
    }

    /// The shortest move that puts a shape back inside a circle or an upright box, if it fits there.
    fn way_back_in(&self, inner: usize) -> Option<DVec2> {
        let (own, outer) = (&self.figures[inner], &self.figures[1 - inner]);
        let (bounds, room) = (own.bounds(0.0), outer.bounds(0.0));
        let offset = own.position() - outer.position();
        let back = match (own.shape().radius(), outer.shape().radius()) {
            (Some(own), Some(outer)) if own < outer => {
                offset.clamp_length_max(outer - own) - offset
            }
            (_, Some(_)) => return None,
            _ => {
                (room.min - bounds.min).max(DVec2::ZERO) + (room.max - bounds.max).min(DVec2::ZERO)
            }
        };
        let moved = if inner == 0 { back } else { -back };
        (self.reach_after(inner, moved) < ERROR * self.size).then_some(moved)
    }
}

/// Whether a vector is finite, and not so long that geometry would overflow on it.
fn is_moderate(vector: DVec2) -> bool {
    vector.abs().element_sum() < 1e60
}
