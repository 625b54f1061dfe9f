//! Goals and live numbers: the lab's formula language, over a lesson's quantities.

use super::quantity::{Quantity, Situation, Style, word_value};
use crate::lab::{Formula, Precision};
use crate::text::excerpt;

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    formula: Formula,
    quantities: Vec<Quantity>,
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

impl Expression {
    /// Reads a condition, such as `abs(cue.vx) < 0.01 && collisions > 0`.
    pub(super) fn condition(source: &str, start: &Situation) -> Result<Self, String> {
        Self::compile(source, start, |text| text)
    }

    fn compile(
        source: &str,
        start: &Situation,
        wrap: impl Fn(String) -> String,
    ) -> Result<Self, String> {
        // The formula language has no dotted names, so each quantity is given a plain one.
        let (mut plain, mut quantities, mut rest) = (String::new(), Vec::new(), source);
        while let Some(from) = rest.find(in_name) {
            let (word, after) = rest[from..]
                .split_at(rest[from..].find(|c| !in_name(c)).unwrap_or(rest.len() - from));
            plain += &rest[..from];
            if word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
                || after.trim_start().starts_with('(')
            {
                plain += word;
            } else if let Some(value) = word_value(word) {
                plain += &value.to_string();
            } else {
                plain += &format!("q{}", quantities.len());
                quantities.push(
                    Quantity::parse(word, start)
                        .map_err(|fault| format!("names `{}`, but {fault}", excerpt(word)))?,
                );
            }
            rest = after;
        }
        let names: Vec<String> = (0..quantities.len()).map(|k| format!("q{k}")).collect();
        let formula = Formula::parse(
            &wrap(plain + rest),
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
        )
        .map_err(|fault| format!("has a mistake in `{}`: {fault}", excerpt(source)))?;
        Ok(Self { formula, quantities })
    }

    fn run(&self, situation: &Situation, values: &mut Vec<f64>) -> bool {
        let inputs: Vec<f64> =
            self.quantities.iter().map(|quantity| quantity.value(situation)).collect();
        self.formula.run(&inputs, Precision::F64, values)
            && inputs.iter().all(|input| !input.is_nan())
    }

    pub fn holds(&self, situation: &Situation) -> bool {
        self.run(situation, &mut Vec::new())
    }
}

#[derive(Clone, Debug)]
enum Piece {
    Words(String),
    /// An expression whose last binding is the number to show.
    Live(Expression, Style),
}

/// Text in which `{cue.vx}` is replaced by a number. `{{` and `}}` are plain braces.
#[derive(Clone, Debug)]
pub(crate) struct LiveText(Vec<Piece>);

impl LiveText {
    pub(super) fn parse(source: &str, start: &Situation) -> Result<Self, String> {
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
            let (inside, after) =
                after.split_once('}').ok_or("has a { with no }; write {{ for a plain brace")?;
            let expression =
                Expression::compile(inside, start, |text| format!("shown = {text}; true"))?;
            let style = match &expression.quantities[..] {
                [only] if inside.trim().chars().all(in_name) => only.style,
                _ => Style::Number,
            };
            pieces.push(Piece::Live(expression, style));
            rest = after;
        }
        pieces.push(words(rest));
        Ok(Self(pieces))
    }

    pub fn fill(&self, situation: &Situation) -> String {
        let mut values = Vec::new();
        let mut fill = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Live(expression, style) => {
                expression.run(situation, &mut values);
                style.show(
                    expression.formula.bindings.last().map_or(f64::NAN, |&(_, step)| values[step]),
                )
            }
        };
        self.0.iter().map(&mut fill).collect()
    }
}
