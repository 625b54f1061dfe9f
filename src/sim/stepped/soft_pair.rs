//! A pair in a soft hit, and the point at which it presses.

use glam::DVec2;

use super::Pair;
use super::bundle::ConstraintRow;
use crate::geometry::CompactFigure;
use crate::geometry::query::{Manifold, ManifoldPoint, NEVER};
use crate::sim::model::{Phase, Settings, SoftHit, Squash};

/// A share of the squeeze. The ends of a side share the force while their depths differ by less.
const BLEND: f64 = 0.2;
/// Below this restitution, unloading would take no distance that can be measured, and is left to the
/// law of impact.
const LEAST_RESTITUTION: f64 = 1e-3;

/// A pair in a soft hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct SoftPair {
    pub pair: Pair,
    pub hit: SoftHit,
    pub point: DVec2,
    pub normal: DVec2,
    /// The depth of the deepest point.
    pub depth: f64,
}

impl SoftPair {
    pub fn squash(&self) -> Squash {
        let Self { pair, hit, point, normal, depth } = *self;
        Squash { key: pair.key, point, normal, depth, phase: Phase::Hit(hit) }
    }

    pub fn row(&self, figures: &[CompactFigure]) -> ConstraintRow {
        let arms = self.pair.ends(figures).map(|figure| self.point - figure.position);
        ConstraintRow::between(self.pair.slots, arms, self.normal)
    }

    /// The one or two deepest points, in order along the tangent.
    pub(super) fn points(
        &self,
        figures: &[CompactFigure],
        settings: &Settings,
    ) -> Option<[ManifoldPoint; 2]> {
        let (figures, mut found) = (self.pair.ends(figures), Manifold::new());
        // The features that face each other are those that would if the pair only touched.
        let dented = Pair { dent: (self.normal, self.depth.max(0.0)), ..self.pair };
        dented.face(figures, None, NEVER, settings, &mut found);
        let mut points: Vec<ManifoldPoint> = found.iter().map(|it| it.measure(figures)).collect();
        points.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let (a, b) = (*points.first()?, *points.get(1).or(points.first())?);
        Some(if self.normal.perp_dot(b.arms[0] - a.arms[0]) < 0.0 { [b, a] } else { [a, b] })
    }

    /// Finds where the pair presses now, at about this squeeze.
    pub(super) fn locate(&mut self, figures: &[CompactFigure], squeeze: f64, settings: &Settings) {
        let Some([a, b]) = self.points(figures, settings) else { return };
        let tilt = (a.gap - b.gap - self.hit.lean) / (BLEND * squeeze).max(f64::MIN_POSITIVE);
        let share = (1.0 + tilt.clamp(-1.0, 1.0)) / 2.0;
        let sunk = if self.pair.key.both_move { 0.5 } else { 1.0 };
        let place = |it: &ManifoldPoint| it.arms[0] + it.normal * (it.gap * sunk);
        self.point = self.pair.ends(figures)[0].position + place(&a).lerp(place(&b), share);
        self.normal = a.normal.lerp(b.normal, share).normalize();
        self.depth = -a.gap.min(b.gap);
    }

    pub(super) fn unloads(&self) -> bool {
        self.hit.restitution >= LEAST_RESTITUTION
    }
}
