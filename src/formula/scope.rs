//! What the names in a formula stand for. The parser asks as it meets each one.

use super::Literal;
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

/// The start of `text` that could be a name with dots in it, short of a method such as `.abs()`.
fn dotted(text: &str, with_spaces: bool) -> Option<&str> {
    let belongs = |c: char| c.is_alphanumeric() || "_.".contains(c) || (with_spaces && c == ' ');
    let (mut name, after) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
    if after.trim_start().starts_with('(') {
        name = name.rsplit_once('.')?.0;
    }
    let (owner, last) = name.trim_end().rsplit_once('.')?;
    let is_name = !owner.is_empty() && !owner.starts_with('.');
    (is_name && last.starts_with(char::is_alphabetic)).then(|| name.trim_end())
}

/// The length of the name with dots that `text` begins with: `cue.vx`, `8_ball.vx` or, if it `exists`,
/// one with spaces such as `8 ball.vx`.
pub(crate) fn dotted_name_length(text: &str, exists: impl Fn(&str) -> bool) -> Option<usize> {
    let spaced = dotted(text, true).filter(|name| name.contains(' ') && exists(name));
    // `2.f` is a number, and so is `1.e` when a sign and an exponent follow.
    let is_number =
        |name: &str| [name, &format!("{name}0")].iter().any(|it| Literal::parse(it).is_ok());
    spaced.or_else(|| dotted(text, false).filter(|name| !is_number(name))).map(str::len)
}

/// One spelling for such a name, which may be typed in any letter case and with `_` for a space.
pub(crate) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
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
