//! Goals and live numbers: formulas over a lesson's quantities.

use super::LessonError;
use super::quantity::{Quantity, word_value};
use super::readings::{NUMBER, Situation, Style};
use crate::formula::{Formula, FormulaError, Meaning, Precision, Scope, dotted_name_length};
use crate::text::{excerpt, without_rounding};

/// A lesson's quantities, as the inputs of one formula.
struct Quantities<'a> {
    start: &'a Situation<'a>,
    /// Those that the formula has named so far.
    named: Vec<Quantity>,
}

impl Scope for Quantities<'_> {
    fn own_name(&self, text: &str) -> Option<usize> {
        dotted_name_length(text, |name| Quantity::parse(name, self.start).is_ok())
    }

    fn resolve(&mut self, name: &str, _bound: &[&str]) -> Result<Meaning, String> {
        if let Some(value) = word_value(name) {
            return Ok(Meaning::Number(value));
        }
        self.named.push(Quantity::parse(name, self.start).map_err(|fault| fault.to_string())?);
        Ok(Meaning::Input(self.named.len() - 1))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    formula: Formula,
    /// The formula's inputs.
    quantities: Vec<Quantity>,
}

impl Expression {
    /// Reads a condition, such as `abs(cue.vx) < 0.01 && collisions > 0`.
    pub(super) fn condition(source: &str, start: &Situation) -> Result<Self, LessonError> {
        Self::compile(source, start, Formula::condition)
    }

    /// Reads a number, such as `2 * cue.px`.
    pub(super) fn number(source: &str, start: &Situation) -> Result<Self, LessonError> {
        Self::compile(source, start, Formula::value)
    }

    fn compile(
        source: &str,
        start: &Situation,
        parse: fn(&str, &mut dyn Scope) -> Result<Formula, FormulaError>,
    ) -> Result<Self, LessonError> {
        let mut scope = Quantities { start, named: Vec::new() };
        let formula = parse(source, &mut scope)
            .map_err(|fault| LessonError::Formula { source_text: excerpt(source), fault })?;
        Ok(Self { formula, quantities: scope.named })
    }

    /// False also when a quantity has no value.
    fn run(&self, situation: &Situation, values: &mut Vec<f64>) -> bool {
        let inputs: Vec<f64> =
            self.quantities.iter().map(|quantity| quantity.value(situation)).collect();
        self.formula.run(&inputs, Precision::F64, values)
            && inputs.iter().all(|input| !input.is_nan())
    }

    pub fn holds(&self, situation: &Situation) -> bool {
        self.run(situation, &mut Vec::new())
    }

    /// A result that is only rounding is zero.
    pub fn value(&self, situation: &Situation) -> f64 {
        let mut values = Vec::new();
        self.run(situation, &mut values);
        let scales = self.quantities.iter().map(|quantity| quantity.scale(situation));
        // The least, as a formula may multiply a large quantity by a small one.
        without_rounding(values[self.formula.result], scales.reduce(f64::min).unwrap_or(0.0))
    }

    /// Each quantity that it names, once.
    pub fn quantities(&self) -> impl Iterator<Item = &Quantity> {
        let all = self.quantities.iter().enumerate();
        all.filter(|&(k, it)| !self.quantities[..k].contains(it)).map(|(_, it)| it)
    }

    pub(super) fn reads_motion(&self) -> bool {
        self.quantities.iter().any(Quantity::is_of_motion)
    }

    /// Whether it is about the number that the student gave.
    pub fn reads_the_answer(&self) -> bool {
        self.reads("answer")
    }

    pub(super) fn reads(&self, field: &str) -> bool {
        self.quantities.iter().any(|quantity| quantity.field() == field)
    }
}

#[derive(Clone, Debug)]
enum Piece {
    Words(String),
    Live(Expression, Style),
}

/// Text in which `{cue.vx}` is replaced by a number. `{{` and `}}` are plain braces.
#[derive(Clone, Debug)]
pub(crate) struct LiveText(Vec<Piece>);

impl LiveText {
    pub(super) fn parse(source: &str, start: &Situation) -> Result<Self, LessonError> {
        let source = source.replace("\r\n", "\n");
        let (mut pieces, mut rest) = (Vec::new(), source.trim());
        let words = |text: &str| Piece::Words(text.replace("}}", "}"));
        while let Some((before, after)) = rest.split_once('{') {
            pieces.push(words(before));
            if let Some(after) = after.strip_prefix('{') {
                pieces.push(words("{"));
                rest = after;
                continue;
            }
            let (inside, after) = after.split_once('}').ok_or(LessonError::UnclosedBrace)?;
            let expression = Expression::number(inside, start)?;
            // A name on its own is shown as its quantity is: as a count, say, or as a word.
            let style = match (&expression.quantities[..], &expression.formula.steps[..]) {
                ([only], [step]) if step.span.len() == inside.trim().len() => only.style,
                _ => NUMBER,
            };
            pieces.push(Piece::Live(expression, style));
            rest = after;
        }
        pieces.push(words(rest));
        Ok(Self(pieces))
    }

    pub fn fill(&self, situation: &Situation) -> String {
        let fill = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Live(expression, style) => style.show(expression.value(situation)),
        };
        self.0.iter().map(fill).collect()
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::geometry::Shape;
    use crate::sim::{Body, Settings, World};

    fn with_situation(check: impl Fn(&Situation)) {
        let (ball, bar) = (Shape::circle(1.0), Shape::capsule(DVec2::ZERO, DVec2::Y, 0.5));
        let wedge = Shape::polygon(&[DVec2::ZERO, DVec2::ONE, DVec2::X]);
        let named =
            [("8 ball", ball, -3.0), ("2", ball, 0.0), ("wedge", wedge, 5.0), ("1", bar, 9.0)];
        let bodies = named.map(|(name, shape, x)| {
            let body = Body::new(shape.unwrap(), DVec2::new(x, 0.0));
            body.with_name(name).with_velocity(DVec2::new(x, 0.0))
        });
        let world = World::new(Settings::default(), bodies).unwrap();
        check(&Situation::at_the_start(&world));
    }

    #[test]
    fn a_goal_takes_every_form_of_name_and_number() {
        with_situation(|now| {
            for goal in [
                "true",
                "8_ball.vx == -3",
                "8 Ball.vx == -3 && 2*8 ball.vx == -6",
                "8_ball.vx.abs() == 3 && (8 ball.vx).abs() == abs(8 ball.x)",
                "2.8 ball.gap == 1 && 2.1.gap == 7.5 && 1.x == 9",
                "2.f + 1.e1 + 1.e-1 + .5 + 0x1.ap0 + 4.0.sqrt() > 16.2",
                "let speed = 8 ball.speed; return speed == 3 /* as typed */",
                "8_ball.2.relation == separate && epsilon == 1e-4",
                "2.wedge.corner == yes && wedge.1.corner == no && 1.radius == 0.5",
                "2.wedge.axes == 3 && 8_ball.2.axes == 1",
            ] {
                let read = Expression::condition(goal, now);
                assert!(read.as_ref().is_ok_and(|read| read.holds(now)), "{goal}: {read:?}");
            }
            assert!(!Expression::condition("false", now).unwrap().holds(now));
        });
    }

    #[test]
    fn a_mistake_is_quoted_in_the_authors_own_words() {
        with_situation(|now| {
            for (goal, words) in [
                ("9_ball.vx > 0", "no body is named `9_ball`; did you mean `8 ball`?"),
                ("time time > 0", "not `time`"),
                ("wedge.vx", "this is a number"),
                ("tiem > 0", "the world has no `tiem`"),
            ] {
                let message = Expression::condition(goal, now).unwrap_err().to_string();
                assert!(message.contains(words), "{message}");
            }
        });
    }

    #[test]
    fn live_text_shows_words_numbers_and_comparisons() {
        with_situation(|now| {
            let text = "{ 8 ball.2.relation } {(2.1.relation)} {8_ball.x / 2} {1.x > 0} {{x}}";
            assert_eq!(LiveText::parse(text, now).unwrap().fill(now), "separate 0 −1.5 1 {x}");
            let text = "{1.x / 90 * 3 - 0.3 + 1e-16} {epsilon * 1e-14} {start.1.x}";
            assert_eq!(LiveText::parse(text, now).unwrap().fill(now), "0 1e-18 9");
        });
    }
}
