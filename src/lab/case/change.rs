//! Every way in which a case can change.

use std::sync::Arc;

use super::Case;
use crate::formula::row::EPS;
use crate::formula::{LONGEST, Precision, Typed};
use crate::lab::pair::{CaseError, Field, Kind, LARGEST, Pair, PairLayout, Side, check};
use crate::lab::question::Question;
use crate::lab::reader::{Anchor, Choices, LONGEST_SOURCE, Language, Role, Sense, is_function};
use crate::lab::recipe::Recipe;
use crate::text::excerpt;

/// The most bytes of a log that a case keeps.
const LARGEST_LOG: usize = 10 << 20;

/// Shapes are numbered 0 and 1. `None` leaves a choice to the lab.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Pair(Box<Pair>),
    Kind(usize, Kind),
    Number(usize, Field, Typed),
    /// Moves a shape's x and y, or its first vertex and the others with it.
    Place(usize, Typed, Typed),
    /// Moves a number by so many floats. For a shape of vertices, x and y move all of them.
    Nudge(usize, Field, i32),
    /// Moves the second shape until the pair is tangent as typed.
    Tangent(Side),
    /// Scales the pair about the first shape's centre.
    Scale(Typed),
    /// Moves the pair so that both coordinates of the first shape's centre are this.
    Carry(Typed),
    Extra(String, Typed),
    Epsilon(Typed),
    Precision(Precision),
    /// A new test, which brings its own shapes, precision and ε.
    Paste(String),
    /// An edit of the test. The text may be half typed, so nothing else follows from it.
    Formula(String),
    /// Turns the pair into the shapes that the test is about.
    TakeShapes,
    Recipe(&'static Recipe),
    Asks(Option<Question>),
    Language(Option<Language>),
    Entry(Option<String>),
    HitWhen(Option<Sense>),
    Anchor(Option<Anchor>),
    YDown(Option<bool>),
    Fused(bool),
    /// Which of a function's tolerances ε takes the place of.
    Tolerance(usize),
    Role(String, Option<Role>),
    MeantToTouch(bool),
    Log(Option<Arc<str>>),
    Frame(usize),
}

impl Case {
    /// Makes the change, or says why not and leaves the case as it was.
    pub fn apply(&mut self, change: Change) -> Result<(), CaseError> {
        let (mut new, was_recipe) = (self.clone(), self.recipe());
        let keeps_the_test =
            !matches!(change, Change::Paste(_) | Change::Formula(_) | Change::Recipe(_));
        new.change(change)?;
        new.pair.check_outlines()?;
        // A recipe gives way to its like for the new shapes. Someone's own test stays.
        if let Some(old) =
            was_recipe.filter(|_| keeps_the_test && new.pair.layout() != self.pair.layout())
        {
            let fitting = Recipe::fitting(new.pair.kinds());
            match fitting.min_by_key(|&recipe| (recipe != old, recipe.asks != old.asks)) {
                Some(recipe) if recipe == old => {
                    new.text = recipe.text(new.pair.kinds(), new.pair.layout().origin).into()
                }
                Some(recipe) => new.follow(recipe),
                None => {}
            }
        }
        new.compile();
        new.heed_a_typed_tolerance(self);
        *self = new;
        Ok(())
    }

    fn change(&mut self, change: Change) -> Result<(), CaseError> {
        match change {
            Change::Pair(pair) => {
                let origin = self.pair.layout().origin;
                self.pair = *pair;
                self.pair.set_origin(origin)?;
            }
            Change::Kind(shape, kind) if kind == self.pair.kinds()[shape] => {}
            Change::Kind(shape, kind) => {
                let vertices = PairLayout::new([kind; 2], Default::default()).vertices[0];
                self.pair.set_kind(shape, kind, vertices)?;
            }
            Change::Number(shape, field, number) => self.pair.set(field.of(shape), number)?,
            Change::Place(shape, x, y) => {
                self.pair.move_handle(shape, 0, x)?;
                self.pair.move_handle(shape, 1, y)?;
            }
            Change::Nudge(shape, field, steps) => self.nudge(shape, field, steps)?,
            Change::Tangent(side) => self.pair.make_tangent(side)?,
            Change::Scale(factor) => self.pair.scale(factor.exact())?,
            Change::Carry(distance) => self.pair.carry(distance.exact())?,
            Change::Extra(name, number) if number.value().abs() > LARGEST => {
                return Err(CaseError::LargeExtra(excerpt(&name)));
            }
            Change::Extra(name, number) => self.pair.set_extra(&name, number),
            Change::Epsilon(epsilon) => {
                check(EPS, &epsilon)?;
                self.compile();
                match self.literal() {
                    Some(_) => self.tune(epsilon),
                    None => self.epsilon = epsilon,
                }
            }
            Change::Precision(precision) => self.precision = precision,
            Change::Paste(text) => {
                self.set_text(text)?;
                let chosen = std::mem::take(&mut self.choices).entry;
                (self.asks, self.tuned) = (None, None);
                self.adopt(chosen)?;
            }
            Change::Formula(text) => self.set_text(text)?,
            Change::TakeShapes => self.fit_the_pair()?,
            Change::Recipe(recipe) if recipe.fits(self.pair.kinds()) => self.follow(recipe),
            Change::Recipe(recipe) => return Err(CaseError::UnfitRecipe(recipe.name)),
            Change::Asks(question) => self.asks = question,
            Change::Language(language) => self.choose(|choices| choices.language = language)?,
            Change::Entry(entry) => {
                (self.choices.entry, self.choices.tolerance) = (entry, None);
                (self.asks, self.tuned) = (None, None);
                if self.log.is_none() { self.fit_the_pair()? } else { self.settle_origin()? }
            }
            Change::HitWhen(sense) => self.choices.hit_when = sense,
            Change::Anchor(anchor) => {
                self.choices.anchor = anchor;
                self.settle_origin()?;
            }
            Change::YDown(is_down) => self.choices.y_down = is_down,
            Change::Fused(is_fused) => self.choices.fused = is_fused,
            Change::Tolerance(index) => self.choices.tolerance = Some(index),
            Change::Role(path, role) => self.choose(|choices| {
                choices.roles.retain(|(known, _)| *known != path);
                choices.roles.extend(role.map(|role| (path, role)));
            })?,
            Change::MeantToTouch(is_meant) => self.meant_to_touch = is_meant,
            Change::Log(Some(log)) if log.len() > LARGEST_LOG => {
                return Err(CaseError::LargeLog(LARGEST_LOG));
            }
            Change::Log(None) => (self.log, self.frame) = (None, 0),
            Change::Log(log) => self.log = log,
            Change::Frame(frame) => self.frame = frame,
        }
        Ok(())
    }

    pub(super) fn set_text(&mut self, text: String) -> Result<(), CaseError> {
        let (what, limit) =
            if is_function(&text) { ("function", LONGEST_SOURCE) } else { ("formula", LONGEST) };
        if text.chars().nth(limit).is_some() {
            return Err(CaseError::TooLong { what, limit });
        }
        self.text = text.into();
        Ok(())
    }

    /// A function that turns out to be about other shapes gets them, unless they came from a log.
    fn choose(&mut self, change: impl FnOnce(&mut Choices)) -> Result<(), CaseError> {
        change(&mut self.choices);
        self.compile();
        if self.judge().is_err() && is_function(&self.text) && self.log.is_none() {
            self.take_shapes()?;
        }
        self.settle_origin()
    }

    fn nudge(&mut self, shape: usize, field: Field, steps: i32) -> Result<(), CaseError> {
        let axis = [Field::X, Field::Y].iter().position(|&own| own == field);
        let input = axis.map_or(field.of(shape), |axis| self.pair.layout().handle(shape)[axis]);
        let now = self.pair.number(input).stored(self.precision);
        let is_whole = self.judge().is_ok_and(|judge| judge.code.takes_integers());
        let moved = if is_whole { now + f64::from(steps) } else { self.precision.step(now, steps) };
        let number = Typed::of(self.precision.round(moved), self.precision)?;
        match axis {
            Some(axis) => self.pair.move_handle(shape, axis, number),
            None => self.pair.set(input, number),
        }
    }

    fn follow(&mut self, recipe: &Recipe) {
        self.text = recipe.text(self.pair.kinds(), self.pair.layout().origin).into();
        self.choices = Choices { y_down: self.choices.y_down, ..Choices::default() };
        (self.asks, self.tuned) = (None, None);
    }
}
