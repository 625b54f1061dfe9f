//! A test, ready to run: its code, the question that it is held to, and its verdict map.

use glam::DVec2;

use super::code::Code;
use super::effect::{Effect, Habits};
use super::fit::fit;
use super::pair::{EMPTY_ROW, Layout, Row};
use super::question::Question;
use super::subject::Subject;
use super::truth::Outcome;
use crate::formula::{Precision, Typed};

/// The share of its margin over which one measurement is trusted; the rest covers rounding.
const TRUSTED_SHARE: f64 = 0.999;
/// `as-exact` has no margin to go by. It is worked out at cells this far apart, and between two of
/// them wherever there is a sign of a change.
const EXACT_STRIDE: usize = 32;

#[derive(Debug)]
pub(crate) struct Judge {
    pub code: Code,
    pub layout: Layout,
    pub precision: Precision,
    pub asks: Question,
    /// The value of each extra input that the pair does not give.
    pub(super) usual: Vec<Typed>,
    habits: Habits,
}

impl Judge {
    /// With no question `stated`, it takes the one that fits best.
    pub fn new(code: Code, layout: Layout, precision: Precision, stated: Option<Question>) -> Self {
        let subject = Subject::of_code(&code, layout, precision, &code.epsilon(None));
        let asks = stated.or_else(|| Some(fit(&subject).ok()?.asks)).unwrap_or(Question::AsExact);
        let habits = Habits::of(&subject, asks).unwrap_or_default();
        let usual = code.extras().iter().map(|extra| Typed::of(code.usual(extra), Precision::F64));
        let usual = usual.map(Result::unwrap_or_default).collect();
        Self { code, layout, precision, asks, usual, habits }
    }

    /// For asking what is right. The rows that it is given bring their own ε.
    pub fn subject(&self) -> Subject<'_> {
        Subject::of_code(&self.code, self.layout, self.precision, &Typed::default())
    }

    /// What the test gives back for a row besides its verdict, each beside the truth.
    pub fn effects(&self, row: &[f64]) -> Vec<Effect> {
        self.subject().effects(self.asks, &self.habits, row, &self.code.reply(row, self.precision))
    }

    /// The outcome with the second shape's handle at each x and y of the `axes`, row by row. Each
    /// verdict is held against the truth of the stored numbers.
    pub fn grid(&self, row: &Row, [xs, ys]: &[Vec<f64>; 2]) -> Vec<Outcome> {
        let (mut line, mut cells) = (vec![*row; xs.len()], Vec::with_capacity(xs.len() * ys.len()));
        let (mut verdicts, mut wanted) = (Vec::new(), Vec::new());
        let from = self.layout.position(row, 1);
        let coordinates: Vec<_> = self.layout.coordinates(1).collect();
        for &y in ys {
            for (moved, &x) in line.iter_mut().zip(xs) {
                for &(input, axis) in &coordinates {
                    moved[input] =
                        self.precision.round(DVec2::new(x, y)[axis] + (row[input] - from[axis]));
                }
            }
            self.code.formula().run_rows(
                line.as_flattened(),
                EMPTY_ROW.len(),
                self.precision,
                &mut verdicts,
            );
            match self.asks {
                Question::AsExact => self.exact_verdicts(&line, &verdicts, &mut wanted),
                Question::Responds => wanted.clone_from(&verdicts),
                _ => self.right_verdicts(&line, xs, &verdicts, &mut wanted),
            }
            cells.extend(
                verdicts
                    .iter()
                    .zip(&wanted)
                    .map(|(&verdict, &wanted)| Outcome::of(verdict, wanted)),
            );
        }
        cells
    }

    /// A gap changes no faster than a shape moves, so one measurement settles the truth for every
    /// cell of the line that is nearer to it than the nearest boundary.
    fn right_verdicts(&self, line: &[Row], xs: &[f64], verdicts: &[bool], wanted: &mut Vec<bool>) {
        let subject = self.subject();
        wanted.clear();
        while let Some(row) = line.get(wanted.len()) {
            let (right, margin) =
                subject.wanted_within(self.asks, row).unwrap_or((verdicts[wanted.len()], 0.0));
            // Vertices are rounded one by one, so such a shape changes a little as it moves.
            let wobble = match self.layout.kinds[1].has_vertices() {
                true => 2.0 * self.precision.spacing(self.layout.extent(row) + margin),
                false => 0.0,
            };
            let rest = &xs[wanted.len()..];
            let count = rest.partition_point(|x| x - rest[0] < TRUSTED_SHARE * margin - wobble);
            wanted.extend(std::iter::repeat_n(right, count.max(1)));
        }
    }

    fn exact_verdicts(&self, line: &[Row], verdicts: &[bool], wanted: &mut Vec<bool>) {
        let exact =
            |at: usize| self.code.formula().exact_verdict(&line[at]).unwrap_or(verdicts[at]);
        wanted.clear();
        let Some(last) = line.len().checked_sub(1) else { return };
        let marks: Vec<usize> = (0..last).step_by(EXACT_STRIDE).chain([last]).collect();
        wanted.resize(line.len(), false);
        marks.iter().for_each(|&at| wanted[at] = exact(at));
        let mut spans: Vec<_> = marks.windows(2).map(|two| (two[0], two[1])).collect();
        while let Some((start, end)) = spans.pop() {
            let (usual, inner) = (wanted[start], start + 1..end);
            let probe = match wanted[end] == usual {
                true => {
                    inner.clone().find(|&at| verdicts[at] != usual).filter(|&at| exact(at) != usual)
                }
                false => (!inner.is_empty()).then_some((start + end) / 2),
            };
            match probe {
                Some(at) => {
                    wanted[at] = exact(at);
                    spans.extend([(start, at), (at, end)]);
                }
                None => wanted[inner].fill(usual),
            }
        }
    }
}
