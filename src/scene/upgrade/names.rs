//! The names in the formulas of a format 1 lesson, two of which have changed their meaning.
//!
//! | written | meant | is now written |
//! | --- | --- | --- |
//! | `energy` | kinetic energy, plus potential energy from the origin | `energy_from_origin` |
//! | `cue.kinetic` | a body's kinetic energy without that of its spin | `cue.moving_energy` |

use std::ops::Range;

use crate::formula::{Formula, Meaning, Scope, dotted_name_length, plain_name};

/// Names that stand for values, and not for quantities.
const WORDS: [&str; 8] =
    ["separate", "touching", "overlapping", "contained", "yes", "no", "f32", "f64"];
/// What may come before any quantity.
const PREFIXES: [&str; 2] = ["start", "ghost"];

/// The plain names of a file's bodies.
pub(super) struct Bodies(pub Vec<String>);

/// Takes every name for a quantity. Whether there is such a one is left to the reader of lessons.
struct AnyName<'a> {
    bodies: &'a Bodies,
    count: usize,
}

impl Scope for AnyName<'_> {
    fn own_name(&self, text: &str) -> Option<usize> {
        dotted_name_length(text, |name| {
            let (owners, field) = name.rsplit_once('.').unwrap_or_default();
            let is_owner = |owner| PREFIXES.contains(&owner) || self.bodies.have(owner);
            !field.contains(' ') && owners.split('.').all(is_owner)
        })
    }

    fn resolve(&mut self, name: &str, _bound: &[&str]) -> Result<Meaning, String> {
        if name.parse::<bool>().is_ok() {
            return Err(String::new());
        } else if WORDS.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            return Ok(Meaning::Number(0.0));
        }
        self.count += 1;
        Ok(Meaning::Input(self.count - 1))
    }
}

/// The last part of a name, in lower case.
pub(super) fn field_of(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().trim().to_lowercase()
}

impl Bodies {
    fn have(&self, name: &str) -> bool {
        self.0.contains(&plain_name(name))
    }

    /// Where a formula names a quantity, in order. One with a mistake in it names none.
    pub fn quantities_in(&self, formula: &str) -> Vec<Range<usize>> {
        let parsed = Formula::value(formula, &mut AnyName { bodies: self, count: 0 });
        let steps = parsed.map(|formula| formula.steps).unwrap_or_default();
        steps.into_iter().filter(|step| step.input().is_some()).map(|step| step.span).collect()
    }

    fn is_of_the_world(&self, name: &str) -> bool {
        match name.rsplit_once('.') {
            None | Some(("ghost", _)) => true,
            Some(("start", _)) => !self.have("start"),
            Some(_) => false,
        }
    }

    /// The formula that means now what this one did.
    pub fn converted(&self, formula: &str) -> String {
        let mut converted = formula.to_owned();
        for span in self.quantities_in(formula).into_iter().rev() {
            let (name, field) = (&formula[span.clone()], field_of(&formula[span.clone()]));
            let new = match (&*field, self.is_of_the_world(name)) {
                ("energy", true) => "energy_from_origin",
                ("kinetic", false) => "moving_energy",
                _ => continue,
            };
            let start = span.start + name.rfind('.').map_or(0, |dot| dot + 1);
            converted.replace_range(start..span.end, new);
        }
        converted
    }

    /// The same for each formula between braces in a text.
    pub fn converted_in_braces(&self, text: &str) -> String {
        let (mut converted, mut rest) = (String::new(), text);
        while let Some(brace) = rest.find('{') {
            let is_plain = rest[brace + 1..].starts_with('{');
            let (before, after) = rest.split_at(brace + 1 + usize::from(is_plain));
            let end = after.find('}').filter(|_| !is_plain).unwrap_or(0);
            converted += before;
            converted += &self.converted(&after[..end]);
            rest = &after[end..];
        }
        converted + rest
    }
}
