//! A case as a test of the user's own code, as that code with its ε mended, and as a CSV row.

mod answer;
mod arguments;
mod call;
mod formula;
mod frame;
mod literal;
mod statements;
#[cfg(test)]
mod tests;
mod unread;

pub(crate) use call::call;

use super::{Case, Field, INPUTS, Kind, Origin, Question, Typed};
use crate::geometry::number::Number;
use crate::lab::reader::{Function, Language};

fn test(case: &Case, function: &Function, notes: &[String]) -> String {
    let (language, wanted, handed) =
        (function.language, case.wanted(), unread::Handed::of(function));
    let pair = (&case.pair().layout(), case.precision(), &case.row()[..]);
    let numbers = call::numbers(function, &handed, pair, literal::opaque);
    let builder = arguments::Builder { function, handed: &handed, numbers, stands_alone: false };
    let (mut lines, call) = builder.spelt_out();
    let hit = answer::hit(function, &call, &mut lines);
    let complaint =
        format!("{} should find {} here", function.name, if wanted { "a hit" } else { "no hit" });
    let place = format!(
        "Put this {} {}.",
        if matches!(language, Language::Java | Language::CSharp) {
            "in the class of"
        } else {
            "after"
        },
        function.name
    );
    let frame = frame::frame(language, &hit, wanted, &complaint);
    frame::wrapped(language, &[notes, &[place]].concat(), &lines, frame)
}

impl Case {
    /// The function's own language. A formula has none, and is written out in either of two.
    pub fn test_languages(&self) -> Vec<Language> {
        match self.judge().map(|judge| judge.code.function()) {
            Ok(Some(function)) => vec![function.language],
            Ok(None) => vec![Language::Rust, Language::Cpp],
            Err(_) => Vec::new(),
        }
    }

    /// A test that calls the function on this pair, bit for bit, and asserts the right answer.
    pub fn to_test(&self, language: Language) -> Option<String> {
        let (code, wanted) = (&self.judge().ok()?.code, self.wanted());
        let mut notes = vec![match self.asks() {
            Question::AsExact => format!("In exact arithmetic the answer is {wanted}."),
            asks => format!(
                "The shapes {}. Asked \"{}?\", the right answer is {wanted}.",
                match self.meant_boundary() {
                    Some(_) => "were meant to touch".into(),
                    None => format!("are {}", self.judged_relation(self.reading())),
                },
                asks.name()
            ),
        }];
        if self.verdict() != Some(wanted) {
            notes.push("This test fails until the code is mended.".into());
        } else if self.mended_text().is_some() && code.function().is_some() {
            notes.push(format!("It needs the tolerance {}.", self.epsilon()));
        }
        Some(match code.function() {
            Some(function) => test(self, function, &notes),
            None => formula::test(self, code.formula(), language, &notes),
        })
    }

    /// The text with ε in the place of its own tolerance, if the two differ.
    pub fn mended_text(&self) -> Option<String> {
        let literal = self.judge().ok()?.code.literal()?;
        if literal.value.exact().compare(self.epsilon().exact()).is_eq() || literal.spans.is_empty()
        {
            return None;
        }
        let (mut text, mut spans) = (self.formula_text().to_owned(), literal.spans.clone());
        spans.sort_by_key(|span| std::cmp::Reverse(span.start));
        spans.dedup();
        let language = self.judge().ok()?.code.function().map(|function| function.language);
        for span in spans {
            let mended =
                literal::in_place_of(&text[span.clone()], self.epsilon().value(), language);
            text.replace_range(span, &mended);
        }
        Some(text)
    }

    /// A header and a row, as `classify` reads them, with each rectangle by its centre.
    pub fn to_csv(&self) -> String {
        let (pair, mut cells) = (self.pair(), Vec::new());
        let layout = pair.layout();
        for shape in 0..2 {
            let (mut vertices, kind) = (Vec::new(), layout.kinds[shape]);
            for field in layout.fields(shape) {
                let number = pair.number(field.of(shape));
                match field {
                    Field::Vertex(..) => vertices.push(number.text()),
                    _ if kind == Kind::Point => vertices.push(number.text()),
                    Field::X | Field::Y if kind.is_rect() && layout.origin == Origin::Corner => {
                        let side = if field == Field::X { Field::Width } else { Field::Height };
                        let centre =
                            number.exact().add(&pair.number(side.of(shape)).exact().halved());
                        let centre = Typed::exactly(&centre)
                            .map_or_else(|_| centre.to_f64().to_string(), |it| it.text().into());
                        cells.push((INPUTS[field.of(shape)].to_owned(), centre));
                    }
                    _ => cells.push((INPUTS[field.of(shape)].to_owned(), number.text().into())),
                }
            }
            cells.extend(
                (!vertices.is_empty())
                    .then(|| (format!("vertices{}", shape + 1), vertices.join(" "))),
            );
        }
        cells.push(("epsilon".into(), self.epsilon().text().into()));
        let plain = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "_");
        cells.extend(
            self.extras().into_iter().map(|(name, number, _)| (plain(name), number.text().into())),
        );
        let (names, cells): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        format!("{}\n{}\n", names.join(","), cells.join(","))
    }
}
