//! A first pair for a new test, on which what it does can be seen.

use glam::DVec2;

use super::diagnosis::{Blame, Tone, diagnose};
use super::{Case, Change};
use crate::geometry::nearest;
use crate::lab::pair::{Side, round_number};
use crate::lab::question::{Measure, Question};

/// In the pair's size: the gap that a sweep starts from, and the overlaps of a push and a response.
const SWEPT_GAP: f64 = 2.5;
const PUSHED_DEPTH: f64 = 0.6;
const RESPONSE_DEPTH: f64 = 0.15;
/// The grain of a position, and how far to the side of the other shape's middle a shape is aimed.
const GRAIN: f64 = 0.05;
const OFF_CENTRE: f64 = 0.35;
/// How far past the other shape's middle a sweep goes, as a share of the way there.
const OVERSHOOT: f64 = 0.5;

impl Case {
    /// Has the shapes touch in the way that the test asks about, if they can.
    pub(super) fn make_tangent(&mut self) {
        let is_inner = !self.asks().boundaries().contains(&Measure::Gap);
        for side in [Side::Inside, Side::Outside].into_iter().skip(usize::from(!is_inner)) {
            let mut pair = self.pair.clone();
            if pair.make_tangent(side).is_ok() {
                self.pair = pair;
                return;
            }
        }
    }

    /// Functions for which this is the same are seen well on the same pair.
    pub(super) fn sort_of_test(&self) -> Option<[bool; 3]> {
        let judge = self.judge().ok().filter(|judge| judge.code.function().is_some())?;
        Some([judge.asks.is_swept(), judge.asks.is_of_places(), judge.code.outputs.is_empty()])
    }

    /// Shapes that move are aimed at each other, and those that are pushed overlap. Others touch,
    /// unless rounding would then decide the verdict. A step that cannot be taken is left out.
    pub(super) fn arrange(&mut self) {
        let asks = self.asks();
        let gives_more = self.judge().is_ok_and(|judge| !judge.code.outputs.is_empty());
        let is_a_toss_up = || {
            let diagnosis = diagnose(self).filter(|it| it.tone != Tone::Good);
            diagnosis.is_some_and(|it| it.blame != Some(Blame::Formula))
        };
        let gap = match asks {
            Question::PushesOut => -PUSHED_DEPTH,
            Question::Responds => -RESPONSE_DEPTH,
            Question::NotSeparate | Question::Penetrating if gives_more || is_a_toss_up() => {
                -PUSHED_DEPTH
            }
            _ if asks.is_swept() => SWEPT_GAP,
            _ => return,
        };
        self.part_by(gap);
        if !asks.is_of_places() {
            self.aim();
        }
    }

    /// Moves the second shape until the gap is about so many times the pair's size.
    fn part_by(&mut self, gap: f64) {
        let ([a, b], sizes) = (self.pair.figures(self.precision), self.world().sizes);
        let size = if gap < 0.0 { sizes[0].min(sizes[1]) } else { sizes[0].max(sizes[1]) };
        let near = nearest(&a, &b);
        let place = self.position(1) + near.normal * (gap * size - near.gap);
        if let [Some(x), Some(y)] = place.to_array().map(|part| round_number(part, GRAIN * size)) {
            self.apply(Change::Place(1, x, y)).ok();
        }
    }

    fn aim(&mut self) {
        let Ok(mover) = self.judge().map(|judge| judge.code.motion.mover) else { return };
        let figures = self.pair.figures(self.precision);
        let toward = figures[1 - mover].centroid() - figures[mover].centroid();
        let aside = toward.perp().normalize_or_zero() * OFF_CENTRE * self.world().sizes[1 - mover];
        let path = self.subject().map(|subject| subject.path(Question::SweepHits, &self.row()));
        let velocity = (toward + aside) * (1.0 + OVERSHOOT) / path.map_or(1.0, |path| path.span);
        let other =
            if self.asks() == Question::Responds { toward.perp() / 2.0 } else { DVec2::ZERO };
        for change in [self.steer(1 - mover, other), self.steer(mover, velocity)].concat() {
            self.apply(change).ok();
        }
    }
}
