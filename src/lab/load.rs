//! The one loader. `check`, `classify`, `advise` and the window all turn a text into a test here, and
//! take from here whatever the user has left open.

use std::sync::Arc;

use super::code::{Code, Others};
use super::fit::fit;
use super::judge::Judge;
use super::pair::PairLayout;
use super::question::Question;
use super::reader::{Anchor, Choices, Function};
use super::recipe::Recipe;
use super::shapes::Shapes;
use super::subject::Subject;
use crate::formula::row::MOST_EXTRAS;
use crate::formula::{FormulaError, Origin, Precision};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Text {
    Formula(Arc<str>),
    Recipe(&'static Recipe),
    Function(Arc<str>),
}

/// A test as the user gives it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    pub text: Text,
    /// For a function. Its precision, origin and shapes are set by the loader.
    pub choices: Choices,
    /// `None` takes a recipe's own question, or the one that fits best.
    pub asks: Option<Question>,
    /// The other numbers that a formula may read, in lower case.
    pub named: Vec<String>,
}

/// What a text says of itself, with no regard to any pair.
pub(crate) struct Defaults {
    pub shapes: Shapes,
    pub precision: Option<Precision>,
    /// For a function of rectangles, the point that it gives them by.
    pub origin: Option<Origin>,
}

impl Source {
    pub fn new(text: Text) -> Self {
        Self { text, choices: Choices::default(), asks: None, named: Vec::new() }
    }

    /// The text as a function, with no regard to any pair. `None` for a formula.
    pub fn function(&self) -> Option<Result<Function, FormulaError>> {
        let Text::Function(text) = &self.text else { return None };
        Some(Function::read(text, &Choices { precision: Precision::F64, ..self.choices.clone() }))
    }

    pub fn declared(&self) -> Result<Defaults, FormulaError> {
        if let Some(function) = self.function().transpose()? {
            let has_boxes = function.forms.iter().any(|form| form.is_rect());
            return Ok(Defaults {
                shapes: Shapes::of_function(&function),
                precision: function.suggested_precision,
                origin: has_boxes.then(|| self.origin_in(&function).unwrap_or_default()),
            });
        }
        let shapes = match &self.text {
            Text::Recipe(recipe) => Shapes::any(recipe.kinds()),
            Text::Formula(text) | Text::Function(text) => Shapes::of_formula(text)?,
        };
        Ok(Defaults { shapes, precision: None, origin: None })
    }

    fn origin_in(&self, function: &Function) -> Option<Origin> {
        let by_name = function.anchors.into_iter().flatten().find(|&it| it == Anchor::MinMax);
        Some(self.choices.anchor.or(function.suggested_anchor).or(by_name)?.origin())
    }

    /// The point of a rectangle that it takes x and y for, if that can be told. The layout's own
    /// origin stands unless the other is clearly better.
    pub fn origin(&self, layout: PairLayout, precision: Precision) -> Option<Origin> {
        let code = layout.has_boxes().then(|| self.code(layout, precision))?.ok()?;
        if let Some(function) = code.function() {
            return self.origin_in(function);
        }
        let (other, Text::Formula(_)) = (layout.by_other_origin(), &self.text) else { return None };
        let fitted = |layout| fit(&Subject::of_code(&code, layout, precision, &code.epsilon(None)));
        Some(if fitted(other).ok()?.beats(&fitted(layout).ok()?) { other } else { layout }.origin)
    }

    /// What its `code` is taken to mean by a rectangle's x and y, if neither a type nor a name says so.
    pub fn guessed_anchor(&self, code: &Code, layout: PairLayout) -> Option<Anchor> {
        match &self.text {
            _ if !layout.has_boxes() || self.choices.anchor.is_some() => None,
            Text::Recipe(_) => None,
            Text::Formula(_) => Some(Anchor::of(layout.origin)),
            Text::Function(_) => code.function()?.guessed_anchor,
        }
    }

    /// The test for the shapes of a layout.
    pub fn code(&self, layout: PairLayout, precision: Precision) -> Result<Code, FormulaError> {
        self.code_offering(layout, precision, &|input| layout.offers(input))
    }

    /// The same, where a formula may read the inputs for which `offers` holds.
    pub fn code_offering(
        &self,
        layout: PairLayout,
        precision: Precision,
        offers: &dyn Fn(usize) -> bool,
    ) -> Result<Code, FormulaError> {
        let named: Vec<&str> = self.named.iter().map(String::as_str).collect();
        let others =
            if self.asks == Some(Question::AsExact) { Others::Any } else { Others::Motion };
        let mut code = match &self.text {
            Text::Formula(text) => Code::of_formula(text, offers, &named, others)?,
            Text::Recipe(recipe) => {
                Code::of_formula(&recipe.text(layout.kinds, layout.origin), offers, &[], others)?
            }
            Text::Function(text) => {
                let choices = Choices { precision, ..self.choices.clone() };
                let code = Code::of_function(text, &choices, &layout)?;
                // No row is by its upper corner, so the function has to be told.
                match code.function().and_then(|function| function.suggested_anchor) {
                    anchor @ Some(Anchor::UpperCorner) if choices.anchor.is_none() => {
                        Code::of_function(text, &Choices { anchor, ..choices }, &layout)?
                    }
                    _ => code,
                }
            }
        };
        if code.extras().len() > MOST_EXTRAS {
            let message = format!("the test has more than the limit of {MOST_EXTRAS} extra inputs");
            return Err(FormulaError::new(message, 0..0));
        }
        if code.function().is_some() && code.is_swept() && code.motion.is_ownerless {
            let own = Subject::of_code(&code, layout, precision, &code.epsilon(None));
            let other = Subject { motion: own.motion.swapped(), ..own };
            if let [Ok(own), Ok(other)] = [&own, &other].map(fit)
                && other.error(other.asks) == Some(0.0)
                && other.beats(&own)
            {
                code.motion = code.motion.swapped();
            }
        }
        Ok(code)
    }

    /// The question that the user or a recipe states.
    pub fn stated(&self) -> Option<Question> {
        self.asks.or(if let Text::Recipe(recipe) = self.text { Some(recipe.asks) } else { None })
    }

    /// The test with its question.
    pub fn judge(&self, layout: PairLayout, precision: Precision) -> Result<Judge, FormulaError> {
        Ok(Judge::new(self.code(layout, precision)?, layout, precision, self.stated()))
    }
}
