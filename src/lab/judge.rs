//! A test, ready to run: its code, the question that it is held to, and its verdict map.

use glam::DVec2;

use super::code::Code;
use super::effect::{Conventions, Effect};
use super::fit::fit;
use super::pair::{EMPTY_ROW, PairLayout, Row};
use super::question::Question;
use super::subject::Subject;
use super::truth::TestOutcome;
use crate::formula::{Precision, Typed};

/// The share of its margin over which one measurement is trusted; the rest covers rounding.
const TRUSTED_SHARE: f64 = 0.999;
/// `as-exact` and flaws have no margin to go by. Each is worked out at cells this far apart, and
/// between two of them wherever there is a sign of a change.
const EXACT_STRIDE: usize = 32;
const FLAW_STRIDE: usize = 6;

#[derive(Debug)]
pub(crate) struct Judge {
    pub code: Code,
    pub layout: PairLayout,
    pub precision: Precision,
    pub asks: Question,
    /// The value of each extra input that the pair does not give.
    pub(super) usual: Vec<Typed>,
    conventions: Conventions,
}

impl Judge {
    /// With no question `stated`, it takes the one that fits best.
    pub fn new(
        code: Code,
        layout: PairLayout,
        precision: Precision,
        stated: Option<Question>,
    ) -> Self {
        let subject = Subject::of_code(&code, layout, precision, &code.epsilon(None));
        let asks = stated.or_else(|| Some(fit(&subject).ok()?.asks)).unwrap_or(Question::AsExact);
        let conventions = Conventions::of(&subject, asks).unwrap_or_default();
        let usual = code.extras().iter().map(|extra| Typed::of(code.usual(extra), Precision::F64));
        let usual = usual.map(Result::unwrap_or_default).collect();
        Self { code, layout, precision, asks, usual, conventions }
    }

    /// For asking what is right. The rows that it is given bring their own ε.
    pub fn subject(&self) -> Subject<'_> {
        Subject::of_code(&self.code, self.layout, self.precision, &Typed::default())
    }

    /// What the test gives back for a row besides its verdict, each beside the truth.
    pub fn effects(&self, row: &[f64]) -> Vec<Effect> {
        if self.code.outputs.is_empty() {
            return Vec::new();
        }
        self.subject().effects(
            self.asks,
            &self.conventions,
            row,
            &self.code.reply(row, self.precision),
        )
    }

    /// The first of those that is wrong.
    pub fn flaw(&self, row: &[f64]) -> Option<Effect> {
        self.effects(row).into_iter().find(|effect| effect.flaw.is_some())
    }

    /// The outcome with the second shape's handle at each x and y of the `axes`, row by row. Each
    /// verdict, and what comes with a hit, is held against the truth of the stored numbers.
    pub fn grid(&self, row: &Row, [xs, ys]: &[Vec<f64>; 2]) -> Vec<TestOutcome> {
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
                Question::AsExact => {
                    let exact = |at: usize| self.code.formula().exact_verdict(&line[at]);
                    wanted =
                        sampled(&verdicts, EXACT_STRIDE, |at| exact(at).unwrap_or(verdicts[at]));
                }
                Question::Responds => wanted.clone_from(&verdicts),
                _ => self.right_verdicts(&line, xs, &verdicts, &mut wanted),
            }
            let start = cells.len();
            cells.extend(
                verdicts.iter().zip(&wanted).map(|(&said, &right)| TestOutcome::of(said, right)),
            );
            if !self.code.outputs.is_empty() {
                self.mark_flaws(&line, &mut cells[start..]);
            }
        }
        cells
    }

    fn mark_flaws(&self, mut line: &[Row], cells: &mut [TestOutcome]) {
        for run in cells.chunk_by_mut(|a, b| a == b) {
            let rows = line.split_off(..run.len()).unwrap_or_default();
            if run[0] == TestOutcome::Accepted {
                let flawed = sampled(&vec![false; run.len()], FLAW_STRIDE, |at| {
                    self.flaw(&rows[at]).is_some()
                });
                run.iter_mut()
                    .zip(flawed)
                    .filter(|it| it.1)
                    .for_each(|it| *it.0 = TestOutcome::Flawed);
            }
        }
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
}

/// `find` for each cell of a line, from every `stride`th and a bisection between two that differ.
/// Between two that agree, the first cell whose `hint` says otherwise is looked at too.
fn sampled(hints: &[bool], stride: usize, find: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut found = vec![false; hints.len()];
    let Some(last) = hints.len().checked_sub(1) else { return found };
    let marks: Vec<usize> = (0..last).step_by(stride).chain([last]).collect();
    marks.iter().for_each(|&at| found[at] = find(at));
    let mut spans: Vec<_> = marks.windows(2).map(|two| (two[0], two[1])).collect();
    while let Some((start, end)) = spans.pop() {
        let (usual, inner) = (found[start], start + 1..end);
        let probe = match found[end] == usual {
            true => inner.clone().find(|&at| hints[at] != usual).filter(|&at| find(at) != usual),
            false => (!inner.is_empty()).then_some((start + end) / 2),
        };
        match probe {
            Some(at) => {
                found[at] = find(at);
                spans.extend([(start, at), (at, end)]);
            }
            None => found[inner].fill(usual),
        }
    }
    found
}
