//! What a log can leave in doubt, and how its reader is told.

use std::fmt;

/// A line that starts so holds an answer. It travels with the log, so nothing is asked twice.
pub(in crate::lab::input) const DIRECTIVE: &str = "# read:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Centre,
    Corner,
    MinMax,
    Degrees,
    Radians,
    PlaneXy,
    PlaneXz,
    Radius,
    Point,
    CircleFirst,
    BoxFirst,
    DecimalComma,
    DecimalPoint,
    InOrder,
    Swapped,
    SameRadius,
    CountFirst,
    VerdictLast,
    TwoBoxes,
    Segment,
}

/// Each answer with its word in a directive and its label, in the order of [`Answer`].
const ANSWERS: [(Answer, &str, &str); 20] = [
    (Answer::Centre, "centre", "The centre"),
    (Answer::Corner, "corner", "The least corner"),
    (Answer::MinMax, "min-max", "Min, then max"),
    (Answer::Degrees, "degrees", "Degrees"),
    (Answer::Radians, "radians", "Radians"),
    (Answer::PlaneXy, "xy", "x and y"),
    (Answer::PlaneXz, "xz", "x and z"),
    (Answer::Radius, "radius", "It is the radius"),
    (Answer::Point, "point", "It is a point"),
    (Answer::CircleFirst, "circle-first", "A circle, then a box"),
    (Answer::BoxFirst, "box-first", "A box, then a circle"),
    (Answer::DecimalComma, "decimal-comma", "A decimal comma"),
    (Answer::DecimalPoint, "decimal-point", "A decimal point"),
    (Answer::InOrder, "in-order", "In order"),
    (Answer::Swapped, "swapped", "Swapped"),
    (Answer::SameRadius, "same-radius", "Both have that radius"),
    (Answer::CountFirst, "count-first", "A count, then two circles"),
    (Answer::VerdictLast, "verdict-last", "Two circles, then a verdict"),
    (Answer::TwoBoxes, "two-boxes", "Two boxes"),
    (Answer::Segment, "segment", "The ends of a segment"),
];

impl Answer {
    pub fn label(self) -> &'static str {
        ANSWERS[self as usize].2
    }

    fn directive(self) -> String {
        format!("{DIRECTIVE} {}", ANSWERS[self as usize].1)
    }

    /// The log with this answer at its end, where it moves no line.
    pub fn added_to(self, log: &str) -> String {
        format!("{}\n{}\n", log.trim_end(), self.directive())
    }
}

/// The answers in force. Of two that disagree, the later holds.
pub(super) struct Answers(Vec<Answer>);

impl Answers {
    pub fn new(given: &[Answer], log: &str) -> Self {
        let words = log.split(['\n', '\r']).filter_map(|line| line.trim().strip_prefix(DIRECTIVE));
        let written = words.filter_map(|word| ANSWERS.iter().find(|it| it.1 == word.trim()));
        let mut answers = Vec::new();
        for answer in written.map(|it| it.0).chain(given.iter().copied()) {
            answers.retain(|&earlier| earlier != answer);
            answers.push(answer);
        }
        Self(answers)
    }

    pub fn among(&self, choices: &[Answer]) -> Option<Answer> {
        self.0.iter().rev().copied().find(|answer| choices.contains(answer))
    }

    pub fn ask(&self, question: &str, choices: &[Answer]) -> Result<Answer, LogError> {
        self.among(choices)
            .ok_or_else(|| LogError { choices: choices.into(), ..LogError::new(question) })
    }
}

/// A refusal or, when it has choices, a question.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) struct LogError {
    pub line: Option<usize>,
    pub problem: String,
    pub choices: Vec<Answer>,
}

impl LogError {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { line: None, problem: problem.into(), choices: Vec::new() }
    }

    pub fn on(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for LogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.problem)?;
        for (index, choice) in self.choices.iter().enumerate() {
            let lead = if index == 0 { " To answer, add to the log the line" } else { " or" };
            write!(f, "{lead} `{}`", choice.directive())?;
        }
        Ok(())
    }
}
