//! How a case's text is loaded as a test, and what a new text brings to the rest of the case.

use std::sync::{Arc, OnceLock};

use super::Case;
use crate::formula::{FormulaError, Precision, Typed};
use crate::lab::code::takes;
use crate::lab::judge::Judge;
use crate::lab::load::{Defaults, Source, Text};
use crate::lab::pair::{CaseError, Kind, Pair, PairLayout};
use crate::lab::question::Question;
use crate::lab::reader::{Anchor, is_function, tests_in};

#[derive(Debug)]
struct Loaded {
    /// Everything that the rest depends on.
    from: (Source, PairLayout, Precision),
    judge: Result<Judge, FormulaError>,
    /// The shapes that a function is about, whatever the pair has.
    forms: OnceLock<Option<[Kind; 2]>>,
}

/// A test is loaded again only when what it depends on changes, so moving a shape costs nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Compiled(Option<Arc<Loaded>>);

/// It follows from the rest of the case.
impl PartialEq for Compiled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Case {
    fn loaded(&self) -> &Loaded {
        self.compiled.0.as_ref().expect("a case is compiled when it is made")
    }

    /// The test, or what keeps it from being run.
    pub fn judge(&self) -> Result<&Judge, &FormulaError> {
        self.loaded().judge.as_ref()
    }

    pub(super) fn source(&self) -> Source {
        // Telling a function takes a pass over its text, and a log asks for each of its frames.
        let known = self.compiled.0.as_ref().map(|loaded| &loaded.from.0.text);
        let is_known = matches!(known, Some(Text::Function(text)) if Arc::ptr_eq(text, &self.text));
        let text = match self.recipe() {
            Some(recipe) => Text::Recipe(recipe),
            None if is_known || is_function(&self.text) => Text::Function(self.text.clone()),
            None => Text::Formula(self.text.clone()),
        };
        // Only a formula reads the pair's other numbers by their names.
        let named = self.pair.extras().iter().filter(|_| matches!(text, Text::Formula(_)));
        let named = named.map(|(name, _)| name.clone()).collect();
        Source { text, choices: self.choices.clone(), asks: self.asks, named }
    }

    pub(super) fn compile(&mut self) {
        let from = (self.source(), self.pair.layout(), self.precision);
        if self.compiled.0.as_ref().is_none_or(|loaded| loaded.from != from) {
            let judge = from.0.judge(from.1, from.2);
            self.compiled =
                Compiled(Some(Arc::new(Loaded { from, judge, forms: OnceLock::new() })));
        }
        self.pair.store_by_corners(self.anchor() == Anchor::MinMax);
    }

    /// The shapes that a function is about, if the pair has others. Given those, it could be read as
    /// if it were about them, and would then be blamed for a mistake that it does not make.
    pub fn other_shapes(&self) -> Option<[Kind; 2]> {
        let (Loaded { from, forms, .. }, kinds) = (self.loaded(), self.pair.kinds());
        let forms = (*forms.get_or_init(|| Some(from.0.function()?.ok()?.forms)))?;
        (0..2).any(|shape| !takes(forms[shape], kinds[shape])).then_some(forms)
    }

    /// Turns the pair into the shapes that the text is about, and has them touch.
    pub(super) fn take_shapes(&mut self) -> Result<(), CaseError> {
        let (old, Ok(Defaults { shapes, .. })) = (self.pair.layout(), self.source().declared())
        else {
            return Ok(());
        };
        for (shape, (kind, vertices)) in shapes.kinds.into_iter().zip(shapes.vertices).enumerate() {
            let like =
                if old.kinds[shape] == kind { old } else { PairLayout::new([kind; 2], old.origin) };
            self.pair.set_kind(shape, kind, vertices.unwrap_or(like.vertices[shape]))?;
        }
        self.compile();
        if self.pair.layout() != old {
            self.make_tangent();
        }
        Ok(())
    }

    /// Takes the precision of a new text, and fits the pair to it. Of several tests, it stays with
    /// the one that was `chosen` before, or else takes the likeliest.
    pub(super) fn adopt(&mut self, chosen: Option<String>) -> Result<(), CaseError> {
        let names = tests_in(&self.text, &self.choices).unwrap_or_default();
        if names.len() > 1 {
            self.choices.entry =
                chosen.filter(|it| names.contains(it)).or(names.into_iter().next());
        }
        self.precision =
            self.source().declared().ok().and_then(|it| it.precision).unwrap_or(self.precision);
        self.fit_the_pair()
    }

    /// Gives the pair the shapes, the origin and the sort of numbers that the text is written for.
    /// A pair that was made for another sort of test is set up anew.
    pub(super) fn fit_the_pair(&mut self) -> Result<(), CaseError> {
        let (kinds, sort) = (self.pair.kinds(), self.sort_of_test());
        self.compile();
        if self.judge().is_err() || self.other_shapes().is_some() {
            self.take_shapes()?;
        }
        self.settle_origin()?;
        self.compile();
        let is_for_another = sort.is_some() && sort != self.sort_of_test();
        if self.log.is_none() && is_for_another {
            self.make_tangent();
        }
        if self.log.is_none() && (is_for_another || kinds != self.pair.kinds() || self.is_plain()) {
            self.arrange();
        }
        if let Some(subject) = self.subject().filter(|_| self.why_not_given().is_some())
            && let Some(row) = subject.admit(self.row())
        {
            let whole =
                Pair::of_row(self.pair.layout(), &row, |value| Typed::of(value, Precision::F64))?;
            self.pair = whole.with_extras(self.pair.extras().to_vec());
        }
        Ok(())
    }

    /// Why the function cannot be given this pair, if it cannot.
    pub fn why_not_given(&self) -> Option<&'static str> {
        self.judge().ok()?.code.function()?.why_not_given(&self.row())
    }

    /// Gives rectangles by the point that the test means.
    pub(super) fn settle_origin(&mut self) -> Result<(), CaseError> {
        let chosen = self.choices.anchor.map(Anchor::origin);
        match chosen.or_else(|| self.source().origin(self.pair.layout(), self.precision)) {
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
        doubts.extend(self.why_not_given().map(|why| format!("The function {why}.")));
        doubts
    }
}
