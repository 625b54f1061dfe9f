//! How a case's text is read as a test, and what follows from the text about the rest of the case.

use std::sync::{Arc, OnceLock};

use super::Case;
use crate::formula::row::MOST_EXTRAS;
use crate::formula::{FormulaError, Origin, Precision};
use crate::lab::code::{Code, Others};
use crate::lab::error::CaseError;
use crate::lab::fit::{Fit, fit};
use crate::lab::judge::Judge;
use crate::lab::pair::{Kind, Layout, Pair, Side};
use crate::lab::question::{Measure, Question};
use crate::lab::reader::{Anchor, Choices, Function, is_function};
use crate::lab::shapes::Shapes;
use crate::lab::subject::Subject;

/// Everything that the reading of a test depends on.
#[derive(Debug, PartialEq)]
struct Source {
    text: Arc<str>,
    choices: Choices,
    asks: Option<Question>,
    layout: Layout,
    /// The names of the pair's own extra numbers.
    named: Vec<String>,
}

/// A test is read again only when its [`Source`] changes, so moving a shape costs nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Compiled(
    Option<Arc<(Source, Result<Judge, FormulaError>, OnceLock<Option<[Kind; 2]>>)>>,
);

/// It follows from the rest of the case.
impl PartialEq for Compiled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Compiled {
    pub fn judge(&self) -> Result<&Judge, &FormulaError> {
        self.0.as_ref().expect("a case is compiled when it is made").1.as_ref()
    }
}

fn fitted(code: &Code, layout: Layout, precision: Precision) -> Option<Fit> {
    let epsilon = code.literal().map(|literal| literal.value.clone()).unwrap_or_default();
    fit(&Subject::of_code(code, layout, precision, &epsilon)).ok()
}

impl Source {
    fn code(&self) -> Result<Code, FormulaError> {
        let Self { text, choices, layout, .. } = self;
        let code = if is_function(text) {
            let code = Code::of_function(text, choices, layout)?;
            // No row is by its upper corner, so the function has to be told.
            match code.function().and_then(|function| function.suggested_anchor) {
                anchor @ Some(Anchor::UpperCorner) if choices.anchor.is_none() => {
                    Code::of_function(text, &Choices { anchor, ..choices.clone() }, layout)?
                }
                _ => code,
            }
        } else {
            let others =
                if self.asks == Some(Question::AsExact) { Others::Any } else { Others::Motion };
            let named: Vec<&str> = self.named.iter().map(String::as_str).collect();
            Code::of_formula(text, |input| layout.offers(input), &named, others)?
        };
        if code.extras().len() > MOST_EXTRAS {
            let message = format!("the test has more than the limit of {MOST_EXTRAS} extra inputs");
            return Err(FormulaError::new(message, 0..text.len()));
        }
        Ok(code)
    }
}

impl Case {
    fn source(&self) -> Source {
        Source {
            text: self.text.clone(),
            choices: Choices { precision: self.precision, ..self.choices.clone() },
            asks: self.asks,
            layout: self.pair.layout(),
            named: self.pair.extras().iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    pub(super) fn compile(&mut self) {
        let (source, precision) = (self.source(), self.precision);
        if self.compiled.0.as_ref().is_none_or(|compiled| compiled.0 != source) {
            let judge = source.code().map(|code| {
                let stated = self.asks.or_else(|| Some(self.recipe()?.asks));
                Judge::new(code, source.layout, precision, stated)
            });
            self.compiled = Compiled(Some(Arc::new((source, judge, OnceLock::new()))));
        }
        self.pair.store_by_corners(self.anchor() == Anchor::MinMax);
    }

    /// The text as a function, with no regard to the pair.
    fn function_alone(&self) -> Option<Function> {
        is_function(&self.text).then(|| Function::read(&self.text, &self.source().choices).ok())?
    }

    /// Turns the pair into the shapes that the text is about, and has them touch.
    pub(super) fn take_shapes(&mut self) -> Result<(), CaseError> {
        let shapes = match is_function(&self.text) {
            true => self.function_alone().as_ref().map(Shapes::of_function),
            false => Shapes::of_formula(&self.text).ok(),
        };
        let (old, Some(shapes)) = (self.pair.layout(), shapes) else { return Ok(()) };
        for (shape, (kind, vertices)) in shapes.kinds.into_iter().zip(shapes.vertices).enumerate() {
            let usual = Layout::new([kind; 2], old.origin).vertices[0];
            let count = vertices.unwrap_or(if old.kinds[shape] == kind {
                old.vertices[shape]
            } else {
                usual
            });
            self.pair.set_kind(shape, kind, count)?;
        }
        self.compile();
        if self.pair.layout() != old {
            let inside = !self.asks().boundaries().contains(&Measure::Gap);
            for side in [Side::Inside, Side::Outside].into_iter().skip(usize::from(!inside)) {
                let mut pair = self.pair.clone();
                if pair.make_tangent(side).is_ok() {
                    self.pair = pair;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Takes the precision, the shapes and the origin that a new text was written for.
    pub(super) fn adopt(&mut self) -> Result<(), CaseError> {
        let function = self.function_alone();
        self.precision =
            function.as_ref().and_then(|it| it.suggested_precision).unwrap_or(self.precision);
        self.fit_the_pair()
    }

    /// The shapes that a function is about, if the pair has others. Given those, it could be read as
    /// if it were about them, and would then be blamed for a mistake that it does not make.
    pub fn other_shapes(&self) -> Option<[Kind; 2]> {
        let compiled = self.compiled.0.as_ref()?;
        let forms = (*compiled.2.get_or_init(|| Some(self.function_alone()?.forms)))?;
        let kinds = self.pair.kinds();
        let fits = |k: usize| forms[k] == kinds[k] || forms[k].is_rect() && kinds[k].is_rect();
        (!fits(0) || !fits(1)).then_some(forms)
    }

    /// Gives the pair the shapes, the origin and the sort of numbers that the text is written for.
    pub(super) fn fit_the_pair(&mut self) -> Result<(), CaseError> {
        self.compile();
        if self.judge().is_err() || self.other_shapes().is_some() {
            self.take_shapes()?;
        }
        self.settle_origin()?;
        if let Some(subject) = self.subject().filter(|_| !self.is_taken_as_it_is())
            && let Some(row) = subject.admit(self.row())
        {
            let whole = Pair::of_row(self.pair.layout(), &row, |value| {
                crate::formula::Typed::of(value, Precision::F64)
            })?;
            self.pair = whole.with_extras(self.pair.extras().to_vec());
        }
        Ok(())
    }

    /// A function of integers cannot be given a pair that has fractions.
    pub(in crate::lab) fn is_taken_as_it_is(&self) -> bool {
        let function = self.judge().ok().and_then(|judge| judge.code.function());
        function.is_none_or(|it| !it.whole_numbers || it.holds(&self.row()))
    }

    /// The origin that the test behaves as if it had, if that is not the present one.
    fn better_origin(&self) -> Option<Origin> {
        let (judge, mut other) = (self.judge().ok()?, self.pair.layout());
        other.origin = if other.origin == Origin::Centre { Origin::Corner } else { Origin::Centre };
        if !other.has_boxes() || self.recipe().is_some() {
            return None;
        }
        let by_name = Some(self.anchor()).filter(|&anchor| anchor == Anchor::MinMax);
        if let Some(anchor) = judge.code.function().and_then(|it| it.suggested_anchor).or(by_name) {
            return (origin_of(anchor) == other.origin).then_some(other.origin);
        }
        let code = Source { layout: other, ..self.source() }.code().ok()?;
        let own = fitted(&judge.code, judge.layout, self.precision)?;
        fitted(&code, other, self.precision)?.beats(&own).then_some(other.origin)
    }

    /// Gives rectangles by the point that the test means.
    pub(super) fn settle_origin(&mut self) -> Result<(), CaseError> {
        self.compile();
        match self.choices.anchor.map(origin_of).or_else(|| self.better_origin()) {
            Some(origin) => self.pair.set_origin(origin),
            None => Ok(()),
        }
    }

    /// Guesses that the user should see.
    pub fn doubts(&self) -> Vec<String> {
        let Ok(Judge { code, asks, .. }) = self.judge() else { return Vec::new() };
        let doubts = code.function().into_iter().flat_map(|function| &function.doubts);
        let mut doubts: Vec<String> = doubts.map(|doubt| doubt.message.clone()).collect();
        if *asks == Question::OutlinesMeet && self.asks_is_inferred() {
            doubts.push("It says false when one shape lies inside the other. If it is a hit test, have it ask “not separate?”.".into());
        }
        if !self.is_taken_as_it_is() {
            doubts
                .push("The function takes integers, and this pair's numbers are not whole.".into());
        }
        doubts
    }
}

fn origin_of(anchor: Anchor) -> Origin {
    if anchor == Anchor::Centre { Origin::Centre } else { Origin::Corner }
}
