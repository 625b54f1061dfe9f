//! A case: a pair, a formula, ε and a precision. Every change to one is a [`Change`].

use super::pair::check;
use super::{
    Advice, CaseError, EPS, Field, Formula, FormulaError, INPUTS, Kind, Origin, Pair, Precision,
    Question, Reading, Recipe, Side, Truth, Typed, advise,
};
use crate::formula::LONGEST;
use crate::geometry::Relation;
use crate::geometry::number::Exact;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    pair: Pair,
    /// As typed, mistakes included.
    formula: String,
    asks: Question,
    epsilon: Typed,
    precision: Precision,
}

/// Shapes are numbered 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Pair(Box<Pair>),
    Kind(usize, Kind),
    Number(usize, Field, Typed),
    /// Moves a shape's centre.
    Place(usize, Typed, Typed),
    /// Moves a number by so many floats of the case's precision.
    Nudge(usize, Field, i32),
    /// Moves the second shape until the pair is tangent as typed.
    Tangent(Side),
    /// Scales the pair about the first shape's centre.
    Scale(Typed),
    /// Moves the pair so that both coordinates of the first shape's centre are this.
    Carry(Typed),
    Epsilon(Typed),
    Precision(Precision),
    Formula(String),
    Recipe(&'static Recipe),
    Asks(Question),
}

impl Case {
    /// The pair under the usual test of tangency for its shapes, in f32, with ε = 1e-4.
    pub fn new(pair: Pair) -> Self {
        let usual = Recipe::fitting(pair.kinds()).next();
        Self {
            formula: usual
                .map(|recipe| recipe.text(pair.kinds(), Origin::Centre))
                .unwrap_or_default(),
            pair,
            asks: Question::Touching,
            epsilon: "1e-4".parse().unwrap_or_default(),
            precision: Precision::F32,
        }
    }

    /// Makes the change, or says why not and leaves the case as it was.
    pub fn apply(&mut self, change: Change) -> Result<(), CaseError> {
        let mut pair = self.pair.clone();
        match change {
            Change::Pair(new) => pair = *new,
            Change::Kind(shape, kind) => pair.set_kind(shape, kind)?,
            Change::Number(shape, field, number) => pair.set(field.of(shape), number)?,
            Change::Place(shape, x, y) => {
                pair.set(Field::X.of(shape), x)?;
                pair.set(Field::Y.of(shape), y)?;
            }
            Change::Nudge(shape, field, steps) => {
                let moved =
                    self.precision.step(self.number(shape, field).stored(self.precision), steps);
                let number = Typed::of(moved, self.precision)?;
                pair.set(field.of(shape), number)?;
            }
            Change::Tangent(side) => pair.make_tangent(side)?,
            Change::Scale(factor) => pair.scale(factor.exact())?,
            Change::Carry(distance) => pair.carry(distance.exact())?,
            Change::Epsilon(epsilon) => {
                check(EPS, &epsilon)?;
                self.epsilon = epsilon;
            }
            Change::Precision(precision) => self.precision = precision,
            Change::Formula(text) if text.chars().nth(LONGEST).is_some() => {
                return Err(CaseError::LongFormula);
            }
            Change::Formula(text) => self.formula = text,
            Change::Recipe(recipe) if recipe.fits(pair.kinds()) => self.follow(recipe),
            Change::Recipe(recipe) => {
                return Err(CaseError::UnfitRecipe(recipe.name));
            }
            Change::Asks(question) => self.asks = question,
        }
        let (was_recipe, old) = (self.recipe().is_some(), std::mem::replace(&mut self.pair, pair));
        // A recipe gives way to its like for the new shapes. Someone's own formula stays.
        if was_recipe && old.kinds() != self.pair.kinds() {
            let fitting = Recipe::fitting(self.pair.kinds());
            if let Some(recipe) = fitting.min_by_key(|recipe| recipe.asks != self.asks) {
                self.follow(recipe);
            }
        }
        Ok(())
    }

    fn follow(&mut self, recipe: &Recipe) {
        (self.formula, self.asks) = (recipe.text(self.pair.kinds(), Origin::Centre), recipe.asks);
    }

    pub fn pair(&self) -> &Pair {
        &self.pair
    }

    /// A field of shape 0 or 1. One that the shape does not have is zero.
    pub fn number(&self, shape: usize, field: Field) -> &Typed {
        self.pair.number(field.of(shape))
    }

    pub fn epsilon(&self) -> &Typed {
        &self.epsilon
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    pub fn asks(&self) -> Question {
        self.asks
    }

    pub fn formula_text(&self) -> &str {
        &self.formula
    }

    /// The recipe that the formula is, if it is one.
    pub fn recipe(&self) -> Option<&'static Recipe> {
        let kinds = self.pair.kinds();
        Recipe::fitting(kinds).find(|recipe| recipe.text(kinds, Origin::Centre) == self.formula)
    }

    pub fn formula(&self) -> Result<Formula, FormulaError> {
        let mut names = [""; INPUTS.len()];
        self.pair.used().chain([EPS]).for_each(|input| names[input] = INPUTS[input]);
        Formula::parse(&self.formula, &names)
    }

    /// The formula's inputs, as stored.
    pub(super) fn inputs(&self) -> Vec<f64> {
        let epsilon = self.epsilon.stored(self.precision);
        self.pair.stored(self.precision).into_iter().chain([epsilon]).collect()
    }

    pub(super) fn exact_inputs(&self, reading: Reading) -> Vec<Exact> {
        self.pair.exact(reading).into_iter().chain([reading.of(&self.epsilon)]).collect()
    }

    /// What the formula says, unless it has a mistake.
    pub fn verdict(&self) -> Option<bool> {
        Some(self.formula().ok()?.run(&self.inputs(), self.precision, &mut Vec::new()))
    }

    pub fn truth(&self, reading: Reading) -> Truth {
        self.pair.truth(reading, &self.epsilon)
    }

    /// Whether the formula reads ε. One that does not is held to the truth with no tolerance.
    pub fn is_tolerant(&self) -> bool {
        self.formula().is_ok_and(|formula| formula.inputs().any(|input| input == EPS))
    }

    /// The relation that the verdict is held against.
    pub fn judged_relation(&self, reading: Reading) -> Relation {
        let truth = self.truth(reading);
        if self.is_tolerant() { truth.within_epsilon } else { truth.exactly }.relation
    }

    /// The right verdict for the pair as typed.
    pub fn wanted(&self) -> bool {
        self.asks.answer(self.judged_relation(Reading::Typed))
    }

    /// The distance between neighbouring floats at the pair's largest coordinate.
    pub fn spacing(&self) -> f64 {
        self.precision.spacing(self.pair.extent())
    }

    /// The ε for a world that just holds this pair.
    pub fn advice(&self) -> Result<Advice, String> {
        advise(self.pair.extent(), self.pair.largest_radius(), self.precision)
    }
}

/// Any change, sensible or not.
#[cfg(test)]
pub(crate) fn random_change(rng: &mut impl rand::Rng) -> Change {
    use rand::RngExt;

    let [a, b]: [Typed; 2] = [(); 2].map(|()| {
        let decades = [0, 0, 0, 2, 6, 40, 330][rng.random_range(0..7)];
        let (digits, tens) =
            (rng.random_range(-30..100), rng.random_range(-decades..=decades.min(40)));
        format!("{digits}e{}", tens - 1).parse().unwrap()
    });
    let (shape, field) = (rng.random_range(0..2), Field::ALL[rng.random_range(0..6)]);
    let formulas =
        ["", "x1 <", "x1 / y1 < sqrt(x2) + eps", "hypot(x1 - x2, y1 - y2) <= r1 + r2", "true"];
    let examples = &super::EXAMPLES;
    match rng.random_range(0..15) {
        0 => Change::Pair(examples[rng.random_range(0..examples.len())].case().pair.into()),
        1 => Change::Kind(shape, [Kind::Circle, Kind::Rect][rng.random_range(0..2)]),
        2 | 3 => Change::Number(shape, field, a),
        4 => Change::Place(shape, a, b),
        5 => Change::Nudge(shape, field, rng.random_range(-3..4)),
        6 | 7 => Change::Tangent([Side::Outside, Side::Inside][shape]),
        8 => Change::Scale(a),
        9 => Change::Carry(a),
        10 => Change::Epsilon(a),
        11 => Change::Precision(Precision::ALL[shape]),
        12 => Change::Formula(formulas[rng.random_range(0..formulas.len())].into()),
        13 => Change::Recipe(
            &super::recipe::RECIPES[rng.random_range(0..super::recipe::RECIPES.len())],
        ),
        _ => Change::Asks(Question::ALL[rng.random_range(0..3)]),
    }
}

/// A seeded walk through cases, for tests.
#[cfg(test)]
pub(super) fn random_cases(seed: u64) -> impl Iterator<Item = Case> {
    use rand::SeedableRng;

    let (mut rng, mut case) =
        (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed), Case::default());
    std::iter::repeat_with(move || {
        let before = case.clone();
        if case.apply(random_change(&mut rng)).is_err() {
            assert_eq!(case, before, "a refused change changes nothing");
        }
        case.clone()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nudge_is_one_float() {
        let mut case = Case::default();
        let before = case.number(1, Field::X).stored(Precision::F32) as f32;
        case.apply(Change::Nudge(1, Field::X, 1)).unwrap();
        assert_eq!(case.number(1, Field::X).stored(Precision::F32) as f32, before.next_up());
    }

    #[test]
    fn every_recipe_is_right_about_clear_cases() {
        for kinds in [
            [Kind::Circle; 2],
            [Kind::Circle, Kind::Rect],
            [Kind::Rect, Kind::Circle],
            [Kind::Rect; 2],
        ] {
            for (recipe, x2) in
                Recipe::fitting(kinds).flat_map(|r| ["0.5", "2", "4", "5"].map(|x| (r, x)))
            {
                let text = format!("[pair]\nx1 = 0\ny1 = 0\nr1 = 3\nx2 = {x2}\ny2 = 0\nr2 = 1");
                let mut case = Case::parse(&format!("format = 1\n{text}")).unwrap();
                for change in
                    [Change::Kind(0, kinds[0]), Change::Kind(1, kinds[1]), Change::Recipe(recipe)]
                {
                    case.apply(change).unwrap();
                }
                // Each test of tangency knows one side, and the window leaves out tangency itself.
                let blind = match recipe.name {
                    "inner-distance" => x2 == "4",
                    "squared-window" => x2 == "4" || x2 == "2",
                    _ => x2 == "2" && recipe.asks == Question::Touching,
                };
                assert_eq!(case.recipe(), Some(recipe));
                assert_eq!(
                    case.verdict(),
                    Some(case.wanted() && !blind),
                    "{} at {x2}",
                    recipe.name
                );
            }
        }
    }
}
