//! A case: a pair, a test, ε and a precision. Every change to one is a [`Change`].

mod arrange;
mod change;
mod diagnosis;
mod examples;
mod file;
mod log;
#[cfg(test)]
mod random;
mod reading;
mod survey;
#[cfg(test)]
mod tests;
mod timeline;
mod trace;
mod tuned;

use std::sync::Arc;

use super::draw::WorldScale;
use super::effect::Effect;
use super::pair::{Field, Kind, Pair, Reading, Row, Truth};
use super::question::{Measure, Question};
use super::recipe::Recipe;
use super::subject::Subject;
use super::truth::TestOutcome;
use super::wanted::Written;
use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{Precision, Typed};
use crate::geometry::Relation;
use crate::geometry::number::{Exact, Number};
use crate::lab::reader::{Anchor, Choices};
pub(crate) use change::Change;
use diagnosis::blame;
pub(crate) use diagnosis::{Blame, Diagnosis, Tone, diagnose};
pub(crate) use examples::{BUGS, EXAMPLES};
pub(crate) use file::LARGEST_CASE;
pub(crate) use log::Extremes;
#[cfg(test)]
pub(crate) use random::{random_cases, random_change};
use reading::Compiled;
pub(crate) use survey::Surveyed;
pub(crate) use timeline::{Moment, Timeline};
pub(crate) use trace::{Hazard, TraceLine, trace};
use tuned::Tuned;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    pair: Pair,
    /// A formula or a function, as typed, mistakes included.
    text: Arc<str>,
    choices: Choices,
    /// `None` takes the question that fits best.
    asks: Option<Question>,
    epsilon: Typed,
    tuned: Option<Tuned>,
    precision: Precision,
    meant_to_touch: bool,
    /// The text of the log that the pair is from, and which of its frames it is.
    log: Option<Arc<str>>,
    frame: usize,
    /// The pairs that the search and the advice cover, if they are more than this one.
    scope: Option<WorldScale>,
    compiled: Compiled,
}

impl Case {
    /// The pair under the usual test of tangency for its shapes, in f32, with ε = 1e-4.
    pub fn new(pair: Pair) -> Self {
        let usual = Recipe::fitting(pair.kinds()).next();
        let text = usual.map(|recipe| recipe.text(pair.kinds(), pair.layout().origin));
        let mut case = Self {
            pair,
            text: text.unwrap_or_default().into(),
            choices: Choices::default(),
            asks: None,
            epsilon: "1e-4".parse().unwrap_or_default(),
            tuned: None,
            precision: Precision::F32,
            meant_to_touch: false,
            log: None,
            frame: 0,
            scope: None,
            compiled: Compiled::default(),
        };
        case.compile();
        case
    }

    pub fn pair(&self) -> &Pair {
        &self.pair
    }

    /// A field of shape 0 or 1. One that the shape does not have is zero.
    pub fn number(&self, shape: usize, field: Field) -> &Typed {
        self.pair.number(field.of(shape))
    }

    /// A tolerance that is written in the text is ε until it is changed.
    pub fn epsilon(&self) -> &Typed {
        match self.literal() {
            Some(literal) => self.tuned.as_ref().map_or(&literal.value, |tuned| &tuned.value),
            None => &self.epsilon,
        }
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    pub fn asks(&self) -> Question {
        self.judge().map_or(self.asks.unwrap_or(Question::Touching), |judge| judge.asks)
    }

    pub fn asks_is_inferred(&self) -> bool {
        self.asks.is_none()
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// What the test means by a rectangle's x and y.
    pub fn anchor(&self) -> Anchor {
        let function = self.judge().ok().and_then(|judge| judge.code.function());
        let own = function.and_then(|it| it.anchors[0].or(it.anchors[1]));
        own.unwrap_or(Anchor::of(self.pair.layout().origin))
    }

    pub fn y_down(&self) -> bool {
        let found = self.judge().ok().and_then(|judge| judge.code.function()?.y_down);
        self.choices.y_down.or(found).unwrap_or(false)
    }

    pub fn formula_text(&self) -> &str {
        &self.text
    }

    pub fn meant_to_touch(&self) -> bool {
        self.meant_to_touch
    }

    pub fn log(&self) -> Option<&Arc<str>> {
        self.log.as_ref()
    }

    pub fn frame(&self) -> usize {
        self.frame
    }

    /// The recipe that the test is, if it is one.
    pub fn recipe(&self) -> Option<&'static Recipe> {
        let (kinds, origin) = (self.pair.kinds(), self.pair.layout().origin);
        Recipe::fitting(kinds).find(|recipe| recipe.text(kinds, origin) == *self.text)
    }

    /// Each of the test's extra inputs: its name, its value, and whether the pair gives that.
    pub fn extras(&self) -> Vec<(&str, &Typed, bool)> {
        let Ok(judge) = self.judge() else { return Vec::new() };
        let extras = judge.code.extras().iter().zip(&judge.usual).map(|(extra, usual)| {
            let given = self.pair.extra(&extra.name);
            (&*extra.name, given.unwrap_or(usual), given.is_some())
        });
        extras.collect()
    }

    /// The test's inputs, as stored.
    pub fn row(&self) -> Row {
        let (mut row, epsilon) = (self.pair.stored(self.precision), self.epsilon());
        row[EPS] = match self.judge() {
            Ok(judge) => judge.code.stored_epsilon(epsilon, self.precision),
            Err(_) => epsilon.stored(self.precision),
        };
        for (value, (_, number, _)) in row[EXTRAS..].iter_mut().zip(self.extras()) {
            *value = number.stored(self.precision);
        }
        row
    }

    pub(super) fn exact_inputs(&self, reading: Reading) -> Vec<Exact> {
        let mut inputs = self.pair.exact(reading);
        inputs[EPS] = match reading == Reading::Stored(self.precision) {
            true => Exact::of(self.row()[EPS]),
            false => reading.of(self.epsilon()),
        };
        inputs.extend(self.extras().into_iter().map(|(_, number, _)| reading.of(number)));
        inputs
    }

    pub(super) fn subject(&self) -> Option<Subject<'_>> {
        let code = &self.judge().ok()?.code;
        let mut layout = self.pair.layout();
        for (kind, form) in
            layout.kinds.iter_mut().zip(code.function().iter().flat_map(|it| it.forms))
        {
            if *kind == Kind::Rect && form == Kind::TurnedRect {
                *kind = form;
            }
        }
        Some(Subject {
            base: self.row(),
            ..Subject::of_code(code, layout, self.precision, self.epsilon())
        })
    }

    /// A world that just holds this pair, or all that [`Self::covering`] took in.
    pub(super) fn world(&self) -> WorldScale {
        self.scope.unwrap_or_else(|| WorldScale::new(self.pair.extent(), self.pair.sizes()))
    }

    /// The largest coordinate or size in that world.
    pub fn largest_number(&self) -> f64 {
        let WorldScale { extent, sizes: [a, b], .. } = self.world();
        extent.max(a).max(b)
    }

    /// What the test says, unless it cannot be run.
    pub fn verdict(&self) -> Option<bool> {
        Some(self.judge().ok()?.code.formula().run(&self.row(), self.precision, &mut Vec::new()))
    }

    pub fn truth(&self, reading: Reading) -> Truth {
        self.pair.truth(reading, self.epsilon())
    }

    /// Whether the verdict depends on ε. One that does not is held to the truth with no tolerance.
    pub fn is_tolerant(&self) -> bool {
        self.judge().is_ok_and(|judge| judge.code.is_tolerant())
    }

    /// The relation that the verdict is held against.
    pub fn judged_relation(&self, reading: Reading) -> Relation {
        let truth = self.truth(reading);
        if self.is_tolerant() { truth.within_epsilon } else { truth.exactly }.relation
    }

    /// The numbers that count. A log's decimals are only a way to write down floats.
    pub fn reading(&self) -> Reading {
        if self.log.is_some() { Reading::Stored(self.precision) } else { Reading::Typed }
    }

    /// Asks the one rule about the pair as one reading of its numbers has it.
    fn ask<T>(
        &self,
        reading: Reading,
        is_meant: bool,
        ask: impl Fn(&Subject, &Written) -> Option<T>,
    ) -> Option<T> {
        let (outlines, inputs) = (&self.pair.outlines(reading), &self.exact_inputs(reading));
        let meant_to_touch = is_meant.then(|| self.pair.last_place());
        ask(&self.subject()?, &Written { outlines, inputs, meant_to_touch })
    }

    fn answer(&self, reading: Reading, is_meant: bool) -> Option<bool> {
        self.ask(reading, is_meant, |subject, pair| {
            subject.wanted_of(self.asks(), &self.row(), pair)
        })
    }

    /// Whether the right verdict turns where the shapes touch, as that of a swept test does not.
    pub fn is_about_contact(&self) -> bool {
        self.subject().map_or(self.asks().is_of_places(), |it| it.turns_at_contact(self.asks()))
    }

    /// The way in which the shapes were meant to touch, if they were and are near enough to it.
    pub(super) fn meant_boundary(&self) -> Option<Measure> {
        let near = |it: &Subject, pair: &Written| it.meant_boundary(self.asks(), &self.row(), pair);
        self.meant_to_touch.then(|| self.ask(self.reading(), true, near))?
    }

    /// The right verdict, if there is one.
    pub(super) fn right_verdict(&self) -> Option<bool> {
        self.answer(self.reading(), self.meant_to_touch)
    }

    /// The right verdict. Where there is none, the test's own stands.
    pub fn wanted(&self) -> bool {
        self.right_verdict().or_else(|| self.verdict()).unwrap_or(false)
    }

    /// [`Self::wanted`] for one reading of the numbers, whatever they were meant to be.
    #[cfg(test)]
    pub fn wanted_of(&self, reading: Reading) -> bool {
        self.answer(reading, false).or_else(|| self.verdict()).unwrap_or(false)
    }

    /// A verdict is not wrong if it differs from the truth only because the test's ε is no length,
    /// as in `abs(d*d - r*r) < eps`.
    pub fn outcome(&self) -> Option<TestOutcome> {
        let verdict = self.verdict().filter(|_| self.why_not_given().is_none())?;
        // A question may leave a pair open, but a test that is held to itself needs an answer.
        let wanted =
            self.right_verdict().or((self.asks() != Question::AsExact).then_some(verdict))?;
        let is_excused = verdict != wanted
            && self.is_tolerant()
            && blame(self, self.judge().ok()?.code.formula(), wanted) == Blame::Tolerance;
        let outcome = TestOutcome::of(verdict, if is_excused { verdict } else { wanted });
        Some(if !outcome.is_wrong() && self.has_a_flaw() { TestOutcome::Flawed } else { outcome })
    }

    /// Something that the test gives back for the pair, such as a push, and that is wrong.
    pub fn flaw(&self) -> Option<Effect> {
        self.judge().ok()?.flaw(&self.row())
    }

    pub fn has_a_flaw(&self) -> bool {
        self.flaw().is_some()
    }

    /// The distance between neighbouring floats at the pair's largest coordinate.
    pub fn spacing(&self) -> f64 {
        self.precision.spacing(self.pair.extent())
    }
}
