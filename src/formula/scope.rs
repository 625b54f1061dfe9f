//! What the names in a formula stand for. The parser asks as it meets each one.

use crate::text::{excerpt, nearest_word};

/// A message lists at most this many inputs.
const MOST_LISTED: usize = 24;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// The value at this index of the inputs that the formula will be run with.
    Input(usize),
    Number(f64),
}

/// The names that a formula can read, besides its own bindings.
pub(crate) trait Scope {
    /// The length of the name that `text` begins with, if that is of a form that only this scope
    /// has. Other text is read as the language reads it.
    fn own_name(&self, _text: &str) -> Option<usize> {
        None
    }

    /// What a name stands for, or a message that says what could have been meant. `bound` is the
    /// formula's own names so far.
    fn resolve(&mut self, name: &str, bound: &[&str]) -> Result<Meaning, String>;
}

/// Inputs by their lower-case names. An empty name is never matched.
pub(crate) struct Inputs<'a>(pub &'a [&'a str]);

impl Scope for Inputs<'_> {
    fn resolve(&mut self, name: &str, bound: &[&str]) -> Result<Meaning, String> {
        let lower = name.to_lowercase();
        let lower = if matches!(&*lower, "epsilon" | "ε") { "eps" } else { &lower };
        self.0.iter().position(|known| *known == lower).map(Meaning::Input).ok_or_else(|| {
            let inputs: Vec<_> = self.0.iter().copied().filter(|name| !name.is_empty()).collect();
            let nearest = nearest_word(name, inputs.iter().chain(bound).copied()).unwrap_or("eps");
            let (name, inputs) =
                (excerpt(name), inputs[..inputs.len().min(MOST_LISTED)].join(", "));
            format!("`{name}` is not defined (the nearest is `{nearest}`); the inputs are {inputs}")
        })
    }
}
