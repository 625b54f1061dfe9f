//! Code for the user to take away: a call of their function, a test of it, an adapter around it, and
//! their own code with its ε mended.
//!
//! `unread`, `arguments` and `statements` build what a function is handed, `call` calls it, and
//! `answer` reads what it gives back. A test adds `checks` and a `frame`, and an adapter is `filled`.

mod adapter;
mod answer;
mod arguments;
mod call;
mod checks;
mod filled;
mod formula;
mod frame;
mod literal;
mod polygons;
mod statements;
#[cfg(test)]
mod tests;
mod unread;

pub(crate) use adapter::{Adapter, Protocol};
pub(crate) use call::call;
pub(crate) use checks::wrong_by_either_sign;

use super::{
    Amount, Case, Effect, Field, INPUTS, Kind, Origin, PairLayout, Question, Row, Subject, Typed,
};
use crate::geometry::number::Number;
use crate::lab::reader::{Language, Meaning};

/// One pair under a test, and what is right for it.
#[derive(Clone, Copy)]
pub(crate) struct ExportedTest<'a> {
    pub subject: &'a Subject<'a>,
    pub asks: Question,
    pub row: &'a Row,
    /// The right verdict, if the pair has one.
    pub wanted: Option<bool>,
    /// What else is to be asserted.
    pub effects: &'a [Effect],
    /// Whether a second call, on the shapes as the first has left them, is to find no hit.
    pub asserts_parting: bool,
}

impl ExportedTest<'_> {
    /// Whether a function that parts the shapes still finds a hit where it has put them.
    fn sticks(&self) -> bool {
        let (Subject { layout, precision, .. }, mut moved) = (self.subject, *self.row);
        let Some(code) = self.subject.code().filter(|_| self.wanted == Some(true)) else {
            return false;
        };
        for (output, place) in code.outputs.iter().zip(code.reply(self.row, *precision).values) {
            if let Meaning::Place(shape) = output.meaning {
                layout.place(&mut moved, shape, place, *precision);
            }
        }
        let says_overlap = matches!(self.asks, Question::PushesOut | Question::Penetrating);
        says_overlap
            && code.function().is_some_and(|it| it.signature.flag.as_deref() == Some(""))
            && code.outputs.iter().any(|it| matches!(it.meaning, Meaning::Place(_)))
            && code.reply(&moved, *precision).hit
    }

    /// A test that calls the code on this pair, bit for bit, and asserts the right answer. A formula
    /// is written out in `language`. There is no test of a function whose answer cannot be seen.
    pub fn test(&self, language: Language, mut notes: Vec<String>) -> Option<String> {
        let (code, Subject { layout, precision, .. }) = (self.subject.code()?, self.subject);
        let Some(function) = code.function() else { return formula::test(self, language, &notes) };
        function.why_no_call().is_none().then_some(())?;
        let (language, name, handed) =
            (function.language, &function.name, unread::Handed::of(function));
        let numbers =
            call::numbers(function, &handed, (layout, *precision, self.row), literal::opaque);
        let builder = arguments::Builder {
            function,
            handed: &handed,
            numbers,
            stands_alone: false,
            counts: [None, None],
        };
        let (mut lines, answers) = answer::Answers::of(&builder, code);
        let unchecked = lines.len();
        // Where a change is the only sign of a hit, the check of that change says more.
        let wanted = self.wanted.filter(|_| self.effects.is_empty() || !answers.is_by_change());
        if let Some((wanted, hit)) = wanted.zip(answers.hit()) {
            let complaint =
                format!("{name} should find {} hit here", if wanted { "a" } else { "no" });
            lines.extend(frame::check(language, &hit, wanted, &complaint));
        }
        let mut checks =
            checks::Checks { trial: self, answers: &answers, language, lines: &mut lines };
        for effect in self.effects {
            if checks.add(effect).is_none() && effect.flaw.is_some() {
                return None;
            }
        }
        if let Some([call, hit]) = answers.again().filter(|_| self.asserts_parting) {
            lines.push(call);
            lines.extend(frame::check(
                language,
                &hit,
                false,
                &format!("after its push, {name} should find no hit"),
            ));
        }
        let is_in_class = matches!(language, Language::Java | Language::CSharp);
        notes.push(format!(
            "Put this {} {name}.",
            if is_in_class { "in the class of" } else { "after" }
        ));
        (lines.len() > unchecked).then(|| frame::wrapped(language, &notes, &lines))
    }
}

impl Case {
    /// An expression that calls the function on a row. A formula has none.
    pub fn call(&self, layout: PairLayout, row: &Row) -> Option<String> {
        call(&self.judge().ok()?.code, &layout, self.precision(), row)
    }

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
        let (judge, row, wanted) = (self.judge().ok()?, &self.row(), self.wanted());
        // Of a pair that is answered rightly, a push or a response is still worth asserting.
        let is_the_point = matches!(judge.asks, Question::PushesOut | Question::Responds);
        let mut effects = judge.effects(row);
        let is_flawed = effects.iter().any(|effect| effect.flaw.is_some());
        // Where rounding may be the cause, a push that is off is no flaw, and is not asserted either.
        let is_true = |effect: &Effect| match effect.amount {
            Amount::Push { given, truth } => given.distance(truth) <= effect.tolerance,
            Amount::Velocities { given, .. } => given.iter().all(|velocity| velocity.is_finite()),
            _ => false,
        };
        effects.retain(|it| it.flaw.is_some() || is_the_point && !is_flawed && is_true(it));
        let mut notes = vec![match self.asks() {
            Question::AsExact => format!("In exact arithmetic the answer is {wanted}."),
            Question::Responds => "The new velocities are held to the laws of a collision.".into(),
            asks => format!(
                "The shapes {}. Asked \"{}?\", the right answer is {wanted}.",
                match self.meant_boundary() {
                    Some(_) => "were meant to touch".into(),
                    None => format!("are {}", self.judged_relation(self.reading())),
                },
                asks.name()
            ),
        }];
        let flaws = effects.iter().filter(|effect| effect.flaw.is_some());
        notes.extend(flaws.map(|effect| format!("As it stands, {}.", effect.describe())));
        let (subject, asks) = (&judge.subject(), judge.asks);
        let is_wrong = asks != Question::Responds && self.verdict() != Some(wanted);
        let wanted = (asks != Question::Responds).then_some(wanted);
        let mut trial =
            ExportedTest { subject, asks, row, wanted, effects: &effects, asserts_parting: false };
        trial.asserts_parting = !is_flawed && trial.sticks();
        if is_wrong || is_flawed || trial.asserts_parting {
            notes.push("This test fails until the code is mended.".into());
        } else if self.mended_text().is_some() && judge.code.function().is_some() {
            notes.push(format!("It needs the tolerance {}.", self.epsilon()));
        }
        trial.test(language, notes)
    }

    /// What a program for this case is sent, and asked.
    pub fn protocol(&self) -> Protocol {
        let is_told = !self.asks_is_inferred()
            || !self.asks().is_of_places()
            || self.asks() == Question::PushesOut;
        let asks = is_told.then(|| self.asks());
        Protocol { layout: self.pair().layout(), precision: self.precision(), asks }
    }

    /// An adapter that calls the case's function if it can, and otherwise one to fill in.
    pub fn to_adapter(&self, adapter: Adapter) -> String {
        let filled = self.judge().ok().and_then(|judge| adapter.calling(judge).ok());
        filled.unwrap_or_else(|| adapter.text(&self.protocol()))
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
