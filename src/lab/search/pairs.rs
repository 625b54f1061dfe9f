//! The pairs that a search tries, phase by phase.

use glam::DVec2;

use super::Plan;
use crate::lab::draw::{CLEAR_SHARE, Draw, WorldScale, scale};
use crate::lab::pair::{Kind, Row};
use crate::lab::question::{Measure, Question};
use crate::lab::subject::Subject;
use crate::lab::truth::Gauge;

/// The smallest shapes that are tried, as a share of the largest.
const LEAST_SIZE: f64 = 1e-3;
/// A hair is down to 2 to minus this power: an `f32` near zero can be that fine, and a test may be in `f64`.
const FINEST_HAIR: f64 = 56.0;
/// A pair in one line is stored at up to so many places, and a formula runs about so many steps on them.
const MOST_PLACES: usize = 16;
const STEPS_IN_LINE: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SearchPhase {
    /// Small round numbers, with exact ties, shared centres and one shape inside the other.
    Round,
    /// Any numbers, in no special position.
    Scattered,
    /// Any numbers near the origin, with upright walls and shared coordinates.
    Aligned,
    /// The same, with edges and paths along one line.
    InLine,
    /// Plain hits, for what a test gives back.
    Hits,
    /// Round pairs in fifths, or moved by a hair, or slid to a tie. Their failures are the easiest to read.
    NearlyRound,
    /// Next to a boundary, at every scale.
    NearTies,
    /// Next to the test's own boundary, at every scale.
    Crossings,
}

impl SearchPhase {
    /// Each phase with its share of the pairs.
    pub fn shares(subject: &Subject, asks: Question) -> Vec<(Self, f64)> {
        use SearchPhase::*;
        let hits = if subject.test.outputs().is_empty() { 0.0 } else { 0.05 };
        // Two edges in one line go wrong only where several roundings fall together.
        let kinds = subject.layout.kinds;
        let in_line = match kinds.map(Kind::has_edges) {
            [false, false] => 0.0,
            [true, true] if !kinds.contains(&Kind::Rect) => 0.25,
            _ if kinds.contains(&Kind::Polygon) => 0.15,
            _ => 0.05,
        };
        // A path is one more edge.
        let along_a_path = if in_line > 0.0 { 0.25 } else { 0.05 };
        match asks {
            Question::AsExact if subject.code().is_some_and(|code| code.is_swept()) => {
                vec![(Scattered, 0.2), (Crossings, 0.8)]
            }
            Question::AsExact => {
                vec![(Scattered, 0.1), (NearlyRound, 0.1), (NearTies, 0.4), (Crossings, 0.4)]
            }
            Question::Responds => vec![(Round, 0.4), (Aligned, 0.3), (Hits, 0.3)],
            _ if asks.is_swept() => {
                vec![
                    (Round, 0.25),
                    (Aligned, 0.15),
                    (InLine, along_a_path),
                    (Hits, hits),
                    (Scattered, 0.15),
                    (NearTies, 0.45 - along_a_path - hits),
                ]
            }
            _ => vec![
                (Round, 0.15),
                (Aligned, 0.1),
                (InLine, in_line),
                (Hits, hits),
                (Scattered, 0.15),
                (NearlyRound, 0.1),
                (NearTies, 0.5 - in_line - hits),
            ],
        }
    }

    /// Whether its pairs leave rounding so little room that what a test gives back can be judged.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Round | Self::Aligned | Self::Hits)
    }
}

pub(super) struct Pairs<'a> {
    subject: &'a Subject<'a>,
    plan: &'a Plan,
    asks: Question,
    draw: Draw,
    boundaries: Vec<Measure>,
    /// The crossing in hand, and how many more pairs are to be taken beside it.
    crossing: Option<(Row, DVec2, usize)>,
}

impl<'a> Pairs<'a> {
    pub fn new(subject: &'a Subject<'a>, asks: Question, plan: &'a Plan) -> Self {
        let draw = subject.draw(plan.seed);
        let met = asks.boundaries().iter().copied().filter(|&boundary| draw.can_meet(boundary));
        let mut boundaries: Vec<_> = met.collect();
        if boundaries.is_empty() {
            boundaries.push(Measure::Gap);
        }
        Self { subject, plan, asks, draw, boundaries, crossing: None }
    }

    /// A pair, and how far it is from the test's own boundary if it was put beside that.
    pub fn next(&mut self, phase: SearchPhase) -> Option<(Row, f64)> {
        let (row, offset) = match phase {
            SearchPhase::Round => (self.round()?, 0.0),
            SearchPhase::Scattered => (self.scattered()?, 0.0),
            SearchPhase::Aligned => (self.aligned()?, 0.0),
            SearchPhase::InLine => (self.in_line()?, 0.0),
            SearchPhase::Hits => {
                let size = self.plain_size();
                (self.draw.plain_hit(self.asks, size)?, 0.0)
            }
            SearchPhase::NearlyRound if self.draw.pick(&[true, false, false]) => {
                (self.slid()?, 0.0)
            }
            SearchPhase::NearlyRound => (self.nearly_round()?, 0.0),
            SearchPhase::NearTies => (self.near_tie()?, 0.0),
            SearchPhase::Crossings => self.beside_a_crossing()?,
        };
        let is_sound = self.asks == Question::AsExact
            || self.subject.motion.is_sound(&row, self.asks.is_ray());
        Some((
            self.subject
                .admit(row)
                .filter(|row| is_sound && self.subject.layout.is_strictly_convex(row))?,
            offset,
        ))
    }

    fn round(&mut self) -> Option<Row> {
        let unit = match self.subject.takes_integers() {
            true => 2.0,
            // A slip such as a missing square shows only on one side of 1.
            false => self.plan.unit * self.draw.pick(&[1.0, 1.0, 1.0, 0.25]),
        };
        let mut row = self.draw.round(unit)?;
        if self.asks.is_swept() && self.draw.pick(&[true, true, true, false]) {
            let away = [(); 2].map(|()| self.draw.pick(&[-12.0, -6.0, 0.0, 0.0, 6.0, 12.0]) * unit);
            self.draw.shift(&mut row, self.subject.motion.mover, away.into());
        }
        self.draw.aim(&mut row, self.asks, Some(unit));
        Some(row)
    }

    /// A size that is neither so small nor so large that a constant in a test could matter.
    fn plain_size(&mut self) -> f64 {
        let least = if self.subject.takes_integers() { 8.0 } else { self.plan.unit };
        self.draw.any_scale(least, (8.0 * least).min(self.plan.world.sizes[0]).max(least))
    }

    fn world_at_the_origin(&mut self, size: f64) -> WorldScale {
        let extent = (size * self.draw.pick(&[0.5, 2.0, 2.0, 8.0])).min(self.plan.world.extent);
        WorldScale { least_size: 0.3, ..WorldScale::new(extent, [size; 2]) }
    }

    fn aligned(&mut self) -> Option<Row> {
        let size = self.plain_size();
        let world = self.world_at_the_origin(size);
        let mut row = self.draw.aligned(&world)?;
        self.draw.aim(&mut row, self.asks, None);
        Some(row)
    }

    /// Running a formula costs far less than finding the right verdict. So the pair is stored at
    /// several places, which changes only its rounding, and one with the rarer verdict is taken.
    fn in_line(&mut self) -> Option<Row> {
        // Rounding grows with the shapes, and among the largest it may get past a divisor's guard.
        let sizes = [self.plain_size(), self.plan.world.sizes[0]];
        let size = self.draw.pick(&sizes);
        let world = self.world_at_the_origin(size);
        let first = self.draw.in_line(&world, self.asks)?;
        let Some(code) = self.subject.code() else { return Some(first) };
        let mut rows =
            vec![first; (STEPS_IN_LINE / code.formula().steps.len()).clamp(1, MOST_PLACES)];
        for row in &mut rows[1..] {
            let by = self.draw.vector(0.1 * world.sizes[0]);
            (0..2).for_each(|shape| self.draw.shift(row, shape, by));
        }
        let verdicts = self.subject.verdicts(&rows).ok()?;
        let rarer = 2 * verdicts.iter().filter(|&&hit| hit).count() < rows.len();
        let row = rows[verdicts.iter().position(|&hit| hit == rarer).unwrap_or(0)];
        self.subject.layout.is_sound(&row).then_some(row)
    }

    /// A part of the plan's world, of any scale.
    fn world(&mut self) -> WorldScale {
        let (whole, draw) = (self.plan.world, &mut self.draw);
        let largest = whole.sizes[0].max(whole.sizes[1]);
        let least = match self.subject.takes_integers() {
            true => (4.0 / largest).min(1.0),
            // A swept test may take a speed whose square is tiny for none.
            false if self.asks.is_swept() => 10.0 * LEAST_SIZE,
            false => LEAST_SIZE,
        };
        let share = if draw.pick(&[true, false, false]) { 1.0 } else { draw.any_scale(least, 1.0) };
        let mut sizes = whole.sizes.map(|size| size * share);
        let (shape, ratio) = (draw.pick(&[0, 1]), draw.any_scale(0.02, 1.0));
        sizes[shape] *= draw.pick(&[1.0, ratio]);
        let near = (largest * share).min(whole.extent);
        let extent = match draw.pick(&[true, false, false]) || near == 0.0 {
            true => whole.extent,
            false => draw.any_scale(near, whole.extent),
        };
        WorldScale { least_size: draw.pick(&[0.1, 0.5]), ..WorldScale::new(extent, sizes) }
    }

    fn scattered(&mut self) -> Option<Row> {
        let world = self.world();
        // Across the whole world, a square can overflow.
        let across = world.extent / (world.sizes[0] + world.sizes[1]);
        let spread = self.draw.pick(&[0.2, 0.6, 1.0, 1.0, 1.0, 4.0, across.max(1.0)]);
        let mut row = self.draw.anywhere(&world, spread)?;
        self.draw.aim(&mut row, self.asks, None);
        Some(row)
    }

    fn nearly_round(&mut self) -> Option<Row> {
        let (Subject { layout, precision, .. }, unit) = (*self.subject, self.plan.unit);
        let mut row = self.draw.round(unit)?;
        if self.draw.pick(&[true, false]) {
            let power = self.draw.uniform(4.0, FINEST_HAIR).round();
            let hair = self.draw.sign() * unit * libm::exp2(-power);
            let direction = self.draw.pick(&DVec2::AXES);
            self.draw.shift(&mut row, 1, direction * hair);
        } else {
            let far = self.draw.pick(&[0.0, 0.0, 10.0, 100.0, 1000.0]);
            let far = if 2.0 * far <= self.plan.world.extent { far } else { 0.0 };
            for (input, _) in
                layout.coordinates(0).chain(layout.coordinates(1)).filter(|it| it.1 == 0)
            {
                row[input] += 5.0 * far;
            }
            scale(&layout, &mut row, |length| precision.round(length / 5.0));
        }
        layout.is_sound(&row).then_some(row)
    }

    /// The length at which the right verdict turns: zero, or either edge of the band.
    fn edge(&mut self) -> f64 {
        self.subject.held_to(&self.subject.base) * self.draw.pick(&[-1.0, 0.0, 1.0])
    }

    /// A round pair with one coordinate solved for a tie, so that only that one has many digits.
    fn slid(&mut self) -> Option<Row> {
        const NEWTON_STEPS: usize = 4;
        let (Subject { layout, precision, .. }, unit) = (*self.subject, self.plan.unit);
        let (mut row, boundary, edge) =
            (self.draw.round(unit)?, self.draw.pick(&self.boundaries), self.edge());
        let (axis, step) = (self.draw.pick(&DVec2::AXES), unit / 1024.0);
        for _ in 0..NEWTON_STEPS {
            let mut beside = row;
            self.draw.shift(&mut beside, 1, axis * step);
            let [here, there] =
                [&row, &beside].map(|row| Gauge::new(&layout, row).length(boundary));
            let distance =
                Some((edge - here) * step / (there - here)).filter(|it| it.abs() < 4.0 * unit)?;
            self.draw.shift(&mut row, 1, axis * distance);
        }
        let floats = self.draw.pick(&[-1.0, 0.0, 1.0])
            * precision.spacing(layout.position(&row, 1).dot(axis).abs().max(step));
        self.draw.shift(&mut row, 1, axis * floats);
        layout.is_sound(&row).then_some(row)
    }

    /// A distance between one that no float shows and one that is plain to see.
    fn any_offset(&mut self, world: &WorldScale) -> f64 {
        let least = self.subject.precision.spacing(world.sizes[0].min(world.sizes[1])) / 4.0;
        self.draw.sign() * self.draw.any_scale(least, (10.0 * world.clear_gap()).max(least))
    }

    fn near_tie(&mut self) -> Option<Row> {
        let (world, boundary) = (self.world(), self.draw.pick(&self.boundaries));
        let edge = self.edge();
        let offset = self.any_offset(&world) * self.draw.pick(&[0.0, 1.0, 1.0]);
        match self.asks.is_swept() {
            true => self.draw.grazing(&world, edge + offset, self.asks),
            false => self.draw.tangent(&world, boundary, edge + offset),
        }
    }

    fn beside_a_crossing(&mut self) -> Option<(Row, f64)> {
        const BESIDE_EACH: usize = 8;
        if self.crossing.is_none_or(|(.., left)| left == 0) {
            let (code, world) = (self.subject.code()?, self.world());
            // A swept test loses most of its bits on a long path.
            let longest = self.plan.world.extent / (world.sizes[0] + world.sizes[1]);
            let spread = self
                .draw
                .any_scale(1.0, if code.is_swept() { longest.clamp(2.0, 1e4) } else { 1.0 });
            let found = self.draw.crossing(code, self.asks, &world, spread);
            self.crossing = found.map(|(row, direction)| (row, direction, BESIDE_EACH));
        }
        let (mut row, direction, left) = self.crossing?;
        self.crossing = Some((row, direction, left - 1));
        let Subject { layout, precision, .. } = *self.subject;
        let size = layout.least_size(&row);
        let least = precision.spacing(layout.extent(&row).max(size)) / 2.0;
        let offset = self.draw.any_scale(least, (10.0 * CLEAR_SHARE * size).max(least));
        let side = self.draw.sign();
        self.draw.shift(&mut row, 1, direction * side * offset);
        layout.is_sound(&row).then_some((row, offset))
    }
}
