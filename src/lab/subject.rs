//! The one interface to a test: pairs in, verdicts out.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::code::Code;
use super::draw::{Draw, WorldScale};
use super::motion::{Motion, Path};
use super::pair::{EMPTY_ROW, Kind, PairLayout, Row};
use super::question::{Measure, Question};
use super::reader::{Anchor, EqualSizes, Extra, MOST_OUTPUTS, Meaning, Output};
use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{Precision, Typed};
use crate::geometry::number::{Exact, Number};

/// How many pairs show whether a test that cannot be read has a tolerance.
const PROBES: usize = 60;
/// An ε that is plain to see between shapes of size 1.
const PLAIN_EPSILON: f64 = 0.25;

/// What a test says of a pair.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reply {
    pub hit: bool,
    /// One for each of its [outputs](Test::outputs) that it gave. A number is in x.
    pub values: ArrayVec<DVec2, MOST_OUTPUTS>,
}

impl From<bool> for Reply {
    fn from(hit: bool) -> Self {
        Self { hit, ..Self::default() }
    }
}

/// Why work on a test ended early.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Halt {
    #[error("the work was cancelled")]
    Cancelled,
    /// What the user's program did instead of answering.
    #[error("{0}")]
    Program(String),
}

pub(crate) trait Test {
    /// One verdict for each row.
    fn verdicts(
        &self,
        layout: &PairLayout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<bool>, Halt>;

    /// The verdicts, each with the values of the [outputs](Self::outputs).
    fn replies(
        &self,
        layout: &PairLayout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<Reply>, Halt> {
        Ok(self.verdicts(layout, precision, rows)?.into_iter().map(Reply::from).collect())
    }

    /// What it reads besides the shapes and ε.
    fn extras(&self) -> &[Extra] {
        self.code().map_or(&[], Code::extras)
    }

    /// What it gives back besides its verdict.
    fn outputs(&self) -> &[Output] {
        self.code().map_or(&[], |code| &code.outputs)
    }

    /// The steps of a test that can be read, and so can be run in exact arithmetic too.
    fn code(&self) -> Option<&Code> {
        None
    }

    /// Whether each call is dear, as starting a program is.
    fn is_slow(&self) -> bool {
        false
    }
}

impl Test for Code {
    fn verdicts(
        &self,
        _: &PairLayout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<bool>, Halt> {
        let mut verdicts = Vec::new();
        self.formula().run_rows(rows.as_flattened(), EMPTY_ROW.len(), precision, &mut verdicts);
        Ok(verdicts)
    }

    fn replies(
        &self,
        layout: &PairLayout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<Reply>, Halt> {
        Ok(match self.outputs.is_empty() {
            true => self.verdicts(layout, precision, rows)?.into_iter().map(Reply::from).collect(),
            false => rows.iter().map(|row| self.reply(row, precision)).collect(),
        })
    }

    fn code(&self) -> Option<&Code> {
        Some(self)
    }
}

impl Code {
    pub fn reply(&self, row: &[f64], precision: Precision) -> Reply {
        let mut steps = Vec::new();
        let hit = self.formula().run(row, precision, &mut steps);
        let value = |output: &Output| output.steps.map(|step| steps[step]).into();
        Reply { hit, values: self.outputs.iter().map(value).collect() }
    }

    /// The reply if no step were rounded. A number that does not exist is NaN.
    pub(super) fn unrounded_reply(&self, row: &[f64]) -> Reply {
        let steps = self.formula().unrounded(&Vec::from_iter(row.iter().map(|&it| Exact::of(it))));
        let number = |step: usize| steps[step].as_ref().map_or(f64::NAN, Exact::to_f64);
        let values = self.outputs.iter().map(|output| output.steps.map(number).into()).collect();
        Reply { hit: number(self.formula().result) != 0.0, values }
    }
}

/// A test, and how pairs are given to it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub test: &'a dyn Test,
    pub layout: PairLayout,
    pub precision: Precision,
    /// The ε and the extra inputs that every row starts with.
    pub base: Row,
    /// Whether the test is held to ε. If not, it is held to the truth with no tolerance.
    pub is_tolerant: bool,
    pub motion: Motion,
    /// What a rectangle's x and y were taken for, if only the test's behaviour said so.
    pub guessed_anchor: Option<Anchor>,
    pub cancel: Option<&'a dyn Fn() -> bool>,
}

impl<'a> Subject<'a> {
    /// With the usual values for its extra inputs.
    pub fn of_code(
        code: &'a Code,
        layout: PairLayout,
        precision: Precision,
        epsilon: &Typed,
    ) -> Self {
        let mut base = EMPTY_ROW;
        base[EPS] = code.stored_epsilon(epsilon, precision);
        for (value, extra) in base[EXTRAS..].iter_mut().zip(code.extras()) {
            *value = precision.round(code.usual(extra));
        }
        let (is_tolerant, motion) = (code.is_tolerant(), code.motion);
        let (guessed_anchor, cancel) = (None, None);
        Self { test: code, layout, precision, base, is_tolerant, motion, guessed_anchor, cancel }
    }

    /// A test that cannot be read. It is tried, to see whether it has a tolerance.
    pub fn of_closed(
        test: &'a dyn Test,
        layout: PairLayout,
        precision: Precision,
        epsilon: f64,
    ) -> Result<Self, Halt> {
        let mut base = EMPTY_ROW;
        base[EPS] = precision.round(epsilon);
        // Whatever the shapes are, it is the first that is aimed.
        let motion = Motion::of(test.extras(), [Kind::Point; 2]);
        for (at, extra) in (EXTRAS..).zip(test.extras()) {
            base[at] = motion.usual(at, extra, true);
        }
        let (is_tolerant, guessed_anchor, cancel) = (false, None, None);
        let subject =
            Self { test, layout, precision, base, is_tolerant, motion, guessed_anchor, cancel };
        // A test of motion does not turn where the shapes touch, so it cannot be tried in this way.
        Ok(Self {
            is_tolerant: test.extras().is_empty() && subject.shows_a_tolerance()?,
            ..subject
        })
    }

    /// A test has a tolerance if its verdicts change with the ε that it is sent, or if its
    /// verdict turns between half of ε and twice ε, as one that is built in would make it.
    fn shows_a_tolerance(&self) -> Result<bool, Halt> {
        let (epsilon, mut draw) = (self.base[EPS], self.draw(0));
        let (unit, mut sent, mut built_in) =
            (WorldScale::new(0.0, [1.0; 2]), Vec::new(), Vec::new());
        let roomy = WorldScale::new(0.0, [(16.0 * epsilon).max(1.0); 2]);
        let is_resolved = epsilon > 8.0 * self.precision.spacing(roomy.sizes[0]);
        for (boundary, side) in Measure::ALL.into_iter().flat_map(|at| [(at, -1.0), (at, 1.0)]) {
            for _ in 0..PROBES / 2 {
                if let Some(mut row) = draw.tangent(&unit, boundary, side * PLAIN_EPSILON / 16.0) {
                    for epsilon in [0.0, PLAIN_EPSILON] {
                        row[EPS] = epsilon;
                        sent.push(row);
                    }
                }
                let gaps = [epsilon / 2.0, 2.0 * epsilon].map(|gap| side * gap);
                if let [Some(near), Some(far)] =
                    gaps.map(|gap| draw.clone().tangent(&roomy, boundary, gap))
                {
                    built_in.extend([near, far]);
                }
            }
        }
        let verdicts = self.verdicts(&[&sent[..], &built_in].concat())?;
        let turns = |verdicts: &[bool]| verdicts.chunks(2).filter(|two| two[0] != two[1]).count();
        let (of_sent, of_built_in) = verdicts.split_at(sent.len());
        Ok(turns(of_sent) > 0 || (is_resolved && turns(of_built_in) >= PROBES / 4))
    }

    pub fn code(&self) -> Option<&'a Code> {
        self.test.code()
    }

    /// Starts on some rows, unless there are none or the work has been cancelled.
    fn run<T>(
        &self,
        rows: &[Row],
        work: impl FnOnce() -> Result<Vec<T>, Halt>,
    ) -> Result<Vec<T>, Halt> {
        match self.cancel {
            Some(cancel) if cancel() => Err(Halt::Cancelled),
            _ if rows.is_empty() => Ok(Vec::new()),
            _ => work(),
        }
    }

    pub fn verdicts(&self, rows: &[Row]) -> Result<Vec<bool>, Halt> {
        self.run(rows, || self.test.verdicts(&self.layout, self.precision, rows))
    }

    pub fn replies(&self, rows: &[Row]) -> Result<Vec<Reply>, Halt> {
        self.run(rows, || self.test.replies(&self.layout, self.precision, rows))
    }

    /// Up to `count` pairs near the origin that mostly hit, and not deeply. They are always the same.
    pub fn plain_hits(&self, asks: Question, count: usize) -> Vec<Row> {
        let (mut draw, size) = (self.draw(0), if self.takes_integers() { 16.0 } else { 4.0 });
        (0..count).filter_map(|_| self.admit(draw.plain_hit(asks, size)?)).collect()
    }

    pub fn equal_sizes(&self) -> EqualSizes {
        self.code().and_then(Code::function).map(|it| it.equal_sizes).unwrap_or_default()
    }

    pub fn draw(&self, seed: u64) -> Draw {
        let draw = Draw::new(self.layout, self.precision, self.base, seed);
        draw.moving(self.motion).with_equal(self.equal_sizes())
    }

    /// The way that shape 1 goes under a question, as shape 2 sees it.
    pub fn path(&self, asks: Question, row: &[f64]) -> Path {
        self.motion.path(&self.layout, row, asks.is_ray())
    }

    /// How far a push or a depth may be off: by ε, by a small number in the text, or by a whole one's rounding.
    pub fn slop(&self, row: &[f64]) -> f64 {
        let Some(code) = self.code() else { return row[EPS] };
        2.0 * code.slop.max(row[EPS]) + if code.takes_integers() { 1.5 } else { 0.0 }
    }

    /// The tolerance that a row's verdict is held to.
    pub fn held_to(&self, row: &[f64]) -> f64 {
        if self.is_tolerant { row[EPS] } else { 0.0 }
    }

    /// Whether a test that is held to itself looks for a contact, within a tolerance, all the same.
    pub fn is_about_contact(&self) -> bool {
        self.is_tolerant && self.code().is_some_and(|code| !code.is_swept())
    }

    /// Whether it parts the shapes, or says how to.
    pub fn pushes(&self) -> bool {
        let mut meanings = self.test.outputs().iter().map(|output| output.meaning);
        meanings.any(|it| matches!(it, Meaning::Place(_) | Meaning::Push | Meaning::Move))
    }

    pub fn takes_integers(&self) -> bool {
        self.code().is_some_and(Code::takes_integers)
    }

    /// Brings a row to numbers that a function's own can stand for: whole ones, or ones whose
    /// corners are floats too. Otherwise it would be judged on a pair that it never saw.
    pub fn admit(&self, mut row: Row) -> Option<Row> {
        let Some(function) = self.code().and_then(Code::function) else { return Some(row) };
        function.equal_sizes.inputs().for_each(|[first, second]| row[second] = row[first]);
        if function.holds(&row) {
            return Some(row);
        }
        let [a, b] = self.layout.sizes(&row);
        let spacing = self.precision.spacing(self.layout.extent(&row) + 2.0 * a.max(b));
        let grain = if function.whole_numbers { spacing.max(1.0) } else { spacing };
        for grain in [grain, 2.0 * grain] {
            super::draw::scale(&self.layout, &mut row, |length| (length / grain).round() * grain);
            if function.holds(&row) {
                break;
            }
        }
        // An unsigned coordinate cannot be below zero.
        if function.whole_numbers && !function.holds(&row) {
            let shift = 2.0 * (self.layout.scale(&row) / 2.0).ceil();
            let coordinates = self.layout.coordinates(0).chain(self.layout.coordinates(1));
            coordinates.for_each(|(input, _)| row[input] += shift);
        }
        let is_held = !function.whole_numbers || function.holds(&row);
        (is_held && self.layout.is_sound(&row)).then_some(row)
    }
}
