//! A flaw in words.

use glam::DVec2;

use super::{Amount, Effect, Flaw};
use crate::text::brief;

fn pair(vector: DVec2) -> String {
    format!("({}, {})", brief(vector.x + 0.0, 3), brief(vector.y + 0.0, 3))
}

impl Effect {
    /// What it is: `time`, `depth`, `normal`, `push` or `response`.
    pub fn noun(&self) -> &'static str {
        match self.amount {
            Amount::Time { .. } => "time",
            Amount::Depth { .. } => "depth",
            Amount::Normal { .. } => "normal",
            Amount::Push { .. } => "push",
            Amount::Velocities { .. } => "response",
        }
    }

    /// What the test gives and what is true, as numbers in its own convention.
    pub fn numbers(&self) -> [Vec<f64>; 2] {
        let all = match self.amount {
            Amount::Time { given, truth } | Amount::Depth { given, truth } => {
                [vec![given], vec![truth]]
            }
            Amount::Normal { given, truth } | Amount::Push { given, truth } => {
                [given, truth].map(|vector| vector.to_array().into())
            }
            Amount::Velocities { given, truth, .. } => {
                [given, truth].map(|both| both.iter().flat_map(DVec2::to_array).collect())
            }
        };
        all.map(|numbers| numbers.into_iter().map(|number| number * self.scale + 0.0).collect())
    }

    /// What is wrong, as a clause. With no flaw, it says what is given.
    pub fn describe(&self) -> String {
        let [given, truth] = self.numbers().map(|numbers| match numbers[..] {
            [number] => brief(number, 3),
            _ => {
                let vectors = numbers.chunks(2).map(|two| pair(DVec2::from_slice(two)));
                vectors.collect::<Vec<_>>().join(" and ")
            }
        });
        let (noun, is_response) = (self.noun(), matches!(self.amount, Amount::Velocities { .. }));
        match self.flaw {
            None => format!("the {noun} is {given}"),
            Some(Flaw::NotFinite) => format!("the {noun} is not finite"),
            Some(Flaw::Untrue) => format!("the {noun} is {given}, where the true one is {truth}"),
            Some(Flaw::NotUnit) => format!("the normal {given} is not of length 1"),
            Some(Flaw::Deeper) => format!(
                "the push {given} drives the shapes further together, where {truth} parts them"
            ),
            Some(Flaw::TooShort) => {
                format!("the push {given} leaves an overlap, where {truth} would not")
            }
            Some(Flaw::TooLong) => {
                format!("the push {given} is longer than it need be, as {truth} would do")
            }
            Some(Flaw::Momentum) => format!("the new velocities {given} do not keep momentum"),
            Some(Flaw::Energy) => format!("the new velocities {given} add energy"),
            Some(Flaw::Approach) => format!("the new velocities {given} do not end the approach"),
            Some(Flaw::Parting) => "a pair that is already parting is bounced".into(),
            Some(Flaw::Apart) if is_response => "a pair that is not in contact is bounced".into(),
            Some(Flaw::Apart) => format!("a pair that is not in contact is pushed by {given}"),
        }
    }

    /// A way of using the test under which this flaw would be none.
    pub fn excuse(&self) -> Option<&'static str> {
        match self.flaw? {
            Flaw::Apart => Some("it is only ever called for pairs that overlap"),
            Flaw::TooShort => Some("it is meant to part the shapes over several frames"),
            _ => None,
        }
    }
}
