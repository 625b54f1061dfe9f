//! The one interface to a test: pairs in, verdicts out.

use super::code::Code;
use super::draw::{Draw, World};
use super::effect::Reply;
use super::motion::{Motion, Path};
use super::pair::{EMPTY_ROW, Kind, Layout, Row};
use super::question::{Measure, Question};
use super::reader::{Anchor, Extra, Output};
use crate::formula::row::{EPS, EXTRAS, size};
use crate::formula::{Op, Precision, Typed};

/// How many pairs show whether a test that cannot be read has a tolerance.
const PROBES: usize = 60;
/// An ε that is plain to see between shapes of size 1.
const PLAIN_EPSILON: f64 = 0.25;

/// A number that is added to another is taken for a slop up to this size.
const LARGEST_SLOP: f64 = 0.1;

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
        layout: &Layout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<bool>, Halt>;

    /// The verdicts, each with the values of the [outputs](Self::outputs).
    fn replies(
        &self,
        layout: &Layout,
        precision: Precision,
        rows: &[Row],
    ) -> Result<Vec<Reply>, Halt> {
        let verdicts = self.verdicts(layout, precision, rows)?.into_iter();
        Ok(verdicts.map(|hit| Reply { hit, ..Reply::default() }).collect())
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
    fn verdicts(&self, _: &Layout, precision: Precision, rows: &[Row]) -> Result<Vec<bool>, Halt> {
        let mut verdicts = Vec::new();
        self.formula().run_rows(rows.as_flattened(), EMPTY_ROW.len(), precision, &mut verdicts);
        Ok(verdicts)
    }

    fn replies(&self, _: &Layout, precision: Precision, rows: &[Row]) -> Result<Vec<Reply>, Halt> {
        Ok(rows.iter().map(|row| self.reply(row, precision)).collect())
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
}

/// A test, and how pairs are given to it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub test: &'a dyn Test,
    pub layout: Layout,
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
    pub fn of_code(code: &'a Code, layout: Layout, precision: Precision, epsilon: &Typed) -> Self {
        let mut base = EMPTY_ROW;
        base[EPS] = code.stored_epsilon(epsilon, precision);
        for (value, extra) in base[EXTRAS..].iter_mut().zip(code.extras()) {
            *value = precision.round(code.usual(extra));
        }
        let (is_tolerant, motion) = (code.is_tolerant(), code.motion);
        Self {
            test: code,
            layout,
            precision,
            base,
            is_tolerant,
            motion,
            guessed_anchor: None,
            cancel: None,
        }
    }

    /// A test that cannot be read. It is tried, to see whether it has a tolerance.
    pub fn of_closed(
        test: &'a dyn Test,
        layout: Layout,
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
        let subject = Self {
            test,
            layout,
            precision,
            base,
            is_tolerant: false,
            motion,
            guessed_anchor: None,
            cancel: None,
        };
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
        let (unit, mut sent, mut built_in) = (World::new(0.0, [1.0; 2]), Vec::new(), Vec::new());
        let roomy = World::new(0.0, [(16.0 * epsilon).max(1.0); 2]);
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

    pub fn verdicts(&self, rows: &[Row]) -> Result<Vec<bool>, Halt> {
        if self.cancel.is_some_and(|cancel| cancel()) {
            return Err(Halt::Cancelled);
        }
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        self.test.verdicts(&self.layout, self.precision, rows)
    }

    pub fn replies(&self, rows: &[Row]) -> Result<Vec<Reply>, Halt> {
        if rows.is_empty() || self.test.outputs().is_empty() {
            let verdicts = self.verdicts(rows)?.into_iter();
            return Ok(verdicts.map(|hit| Reply { hit, ..Reply::default() }).collect());
        }
        self.verdicts(&[])?;
        self.test.replies(&self.layout, self.precision, rows)
    }

    pub fn draw(&self, seed: u64) -> Draw {
        Draw::new(self.layout, self.precision, self.base, seed).moving(self.motion)
    }

    /// The way that shape 1 goes under a question, as shape 2 sees it.
    pub fn path(&self, asks: Question, row: &[f64]) -> Path {
        self.motion.path(&self.layout, row, asks.is_ray())
    }

    /// How far a push or a depth may be off: by ε, by a small number in the text, or by a whole one's rounding.
    pub fn slop(&self, row: &[f64]) -> f64 {
        let Some(formula) = self.code().map(Code::formula) else { return row[EPS] };
        let sums = formula.steps.iter().filter(|step| matches!(step.op, Op::Add | Op::Subtract));
        let terms = sums.flat_map(|sum| sum.used()).filter_map(|&at| match formula.steps[at].op {
            Op::Constant(at) => Some(formula.constants[at].value().abs()),
            _ => None,
        });
        let small = terms.filter(|&term| term <= LARGEST_SLOP).fold(row[EPS], f64::max);
        2.0 * small + if self.takes_integers() { 1.5 } else { 0.0 }
    }

    /// The tolerance that a row's verdict is held to.
    pub fn held_to(&self, row: &[f64]) -> f64 {
        if self.is_tolerant { row[EPS] } else { 0.0 }
    }

    /// Whether a test that is held to itself looks for a contact, within a tolerance, all the same.
    pub fn is_about_contact(&self) -> bool {
        self.is_tolerant && self.code().is_some_and(|code| !code.is_swept())
    }

    pub fn takes_integers(&self) -> bool {
        self.code().is_some_and(Code::takes_integers)
    }

    /// Brings a row to numbers that a function's own can stand for: whole ones, or ones whose
    /// corners are floats too. Otherwise it would be judged on a pair that it never saw.
    pub fn admit(&self, mut row: Row) -> Option<Row> {
        let Some(function) = self.code().and_then(Code::function) else { return Some(row) };
        for shape in (0..2).filter(|&shape| function.squares[shape]) {
            row[size(shape, 1)] = row[size(shape, 0)];
        }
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
