//! Typed values out of one TOML table, with refusals that name the line and the field.

use std::fmt::Display;
use std::ops::Range;

use toml_edit::{Item, TableLike, Value};

use super::{Refusal, Section, same_word, slips};
use crate::text::{excerpt, nearest_word};

/// Up to here, a float holds every whole number.
const LARGEST_WHOLE_FLOAT: f64 = 9e15;

fn list(words: impl Iterator<Item = impl AsRef<str>>) -> String {
    words.map(|word| word.as_ref().to_owned()).collect::<Vec<_>>().join(", ")
}

fn whole_of(value: &Value) -> Option<u64> {
    match value.as_float() {
        Some(float) => (float.fract() == 0.0 && (0.0..=LARGEST_WHOLE_FLOAT).contains(&float))
            .then_some(float as u64),
        None => value.as_integer()?.try_into().ok(),
    }
}

/// One of a list of things, as a file names it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reference<'a> {
    Name(&'a str),
    /// From 1.
    Number(u64),
}

impl Section<'_> {
    /// The section's top-level keys and tables.
    pub fn root(&self, known: &[&'static str]) -> Result<Fields<'_>, Refusal> {
        Fields::new(self, self.document.as_table(), 0, "the file", known)
    }

    /// Checks the `format` line of the first section. That comes before any other check, as a
    /// newer file's keys mean nothing to this release. `kind` is what the file is: "a scene".
    pub fn check_format(
        &self,
        kind: &str,
        format: i64,
        known: &[&'static str],
    ) -> Result<(), Refusal> {
        let Some(item) = self.peek("format") else {
            self.root(known)?;
            let message =
                format!("format is missing; {kind} begins with the line format = {format}");
            return Err(self.fault(None, message));
        };
        let message = match item.as_integer() {
            Some(same) if same == format => return Ok(()),
            Some(newer) if newer > format => format!(
                "format {newer} is newer than this release, which reads format {format}; upgrade Tangency"
            ),
            Some(other) => format!("format {other} does not exist; write format = {format}"),
            None => format!("format must be a whole number; write format = {format}"),
        };
        Err(self.fault(item.span(), message))
    }
}

/// A table whose keys are all known.
pub(crate) struct Fields<'a> {
    section: &'a Section<'a>,
    items: Vec<(&'static str, &'a Item)>,
    start: usize,
    title: &'static str,
}

impl<'a> Fields<'a> {
    fn new(
        section: &'a Section<'a>,
        table: &'a dyn TableLike,
        start: usize,
        title: &'static str,
        known: &[&'static str],
    ) -> Result<Self, Refusal> {
        let mut items = Vec::with_capacity(table.len());
        for (key, item) in table.iter() {
            let fault = |message| {
                section.fault(
                    table.key(key).and_then(toml_edit::Key::span).or(Some(start..start)),
                    message,
                )
            };
            let Some(&name) = known.iter().find(|name| same_word(key, name)) else {
                let nearest = nearest_word(key, known.iter().copied()).unwrap_or_default();
                let all = list(known.iter());
                return Err(fault(format!(
                    "{title} has no key `{}`; did you mean `{nearest}`? Its keys are {all}",
                    excerpt(key)
                )));
            };
            if items.iter().any(|&(other, _)| other == name) {
                return Err(fault(format!("{name} is given twice; keep one")));
            }
            items.push((name, item));
        }
        Ok(Self { section, items, start, title })
    }

    fn item(&self, name: &str) -> Option<&'a Item> {
        self.items.iter().find(|&&(key, _)| key == name).map(|&(_, item)| item)
    }

    pub fn has(&self, name: &str) -> bool {
        self.item(name).is_some()
    }

    /// A refusal at the field's line, or at the table's if it is absent.
    pub fn fault(&self, name: &str, problem: impl Display) -> Refusal {
        let span = self.item(name).and_then(Item::span).unwrap_or(self.start..self.start);
        self.section.fault(Some(span), format!("{name} {problem}"))
    }

    /// Turns an absent field into a refusal that shows an example of it.
    pub fn required<T>(&self, name: &str, value: Option<T>, example: &str) -> Result<T, Refusal> {
        value.ok_or_else(|| {
            self.fault(
                name,
                format!("is missing from {}; add a line such as {name} = {example}", self.title),
            )
        })
    }

    fn read<T>(
        &self,
        name: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let Some(item) = self.item(name) else { return Ok(None) };
        item.as_value().and_then(convert).map(Some).ok_or_else(|| {
            let typed = self.section.source(item.span()).unwrap_or("a table");
            // In a list, a decimal comma is valid TOML: it parts one number into two.
            let hint = if slips::has_decimal_comma(typed) && typed.contains(", ") {
                "; a number takes a decimal point, never a decimal comma"
            } else {
                ""
            };
            self.fault(name, format!("must be {wanted}, not {}{hint}", excerpt(typed)))
        })
    }

    fn number_of(&self, value: &Value) -> Option<f64> {
        match value {
            // As an integer, `-0` has lost its sign.
            Value::Integer(zero) if *zero.value() == 0 => {
                self.section.source(value.span())?.parse().ok().or(Some(0.0))
            }
            Value::Integer(integer) => Some(*integer.value() as f64),
            _ => value.as_float(),
        }
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Refusal> {
        self.read(name, "a number", |value| self.number_of(value))
    }

    fn numbers_of<const N: usize>(&self, value: &Value) -> Option<[f64; N]> {
        let array = value.as_array().filter(|array| array.len() == N)?;
        let numbers: Option<Vec<f64>> = array.iter().map(|value| self.number_of(value)).collect();
        numbers?.try_into().ok()
    }

    /// A list of exactly `N` numbers. `form` shows what they are, as in `[x, y]`.
    pub fn numbers<const N: usize>(
        &self,
        name: &str,
        form: &str,
    ) -> Result<Option<[f64; N]>, Refusal> {
        self.read(name, form, |value| self.numbers_of(value))
    }

    /// A list of points, each `[x, y]`.
    pub fn points(&self, name: &str) -> Result<Option<Vec<[f64; 2]>>, Refusal> {
        self.read(name, "a list of points, [[x, y], [x, y], …]", |value| {
            value.as_array()?.iter().map(|point| self.numbers_of(point)).collect()
        })
    }

    /// A list of names in quotes and whole numbers. One alone counts as a list of one.
    pub fn references(&self, name: &str) -> Result<Option<Vec<Reference<'a>>>, Refusal> {
        let one = |value: &'a Value| match value.as_str() {
            Some(name) => Some(Reference::Name(name)),
            None => whole_of(value).map(Reference::Number),
        };
        self.read(name, "names in quotes, or numbers from 1", |value| match value.as_array() {
            Some(array) => array.iter().map(one).collect(),
            None => Some(vec![one(value)?]),
        })
    }

    pub fn whole(&self, name: &str) -> Result<Option<u64>, Refusal> {
        self.read(name, "a whole number, zero or more", whole_of)
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, Refusal> {
        self.read(name, "true or false", Value::as_bool)
    }

    pub fn text(&self, name: &str) -> Result<Option<&'a str>, Refusal> {
        self.read(name, "text in quotes", Value::as_str)
    }

    /// A string's content, or any other value as it is written, so that no digit is lost.
    pub fn verbatim(&self, name: &str) -> Option<&'a str> {
        let item = self.item(name)?;
        Some(item.as_str().or_else(|| self.section.source(item.span())).unwrap_or_default())
    }

    /// A list of texts. One text alone counts as a list of one.
    pub fn texts(&self, name: &str) -> Result<Vec<&'a str>, Refusal> {
        let texts = self.read(name, "a list of texts in quotes", |value| match value.as_array() {
            Some(array) => array.iter().map(Value::as_str).collect(),
            None => Some(vec![value.as_str()?]),
        });
        Ok(texts?.unwrap_or_default())
    }

    pub fn choice<T: Copy>(
        &self,
        name: &str,
        options: &[(T, &'static str)],
    ) -> Result<Option<T>, Refusal> {
        let all = || list(options.iter().map(|(_, word)| format!("\"{word}\"")));
        let Some(typed) =
            self.text(name).map_err(|_| self.fault(name, format!("must be one of {}", all())))?
        else {
            return Ok(None);
        };
        options
            .iter()
            .find(|(_, word)| same_word(typed, word))
            .map(|&(option, _)| Some(option))
            .ok_or_else(|| {
                let nearest =
                    nearest_word(typed, options.iter().map(|&(_, word)| word)).unwrap_or_default();
                self.fault(
                    name,
                    format!(
                        "must be one of {}, not \"{}\"; did you mean \"{nearest}\"?",
                        all(),
                        excerpt(typed)
                    ),
                )
            })
    }

    /// The table under a key, written as `[name]` or inline.
    pub fn table(
        &self,
        name: &str,
        title: &'static str,
        known: &[&'static str],
    ) -> Result<Option<Self>, Refusal> {
        let Some(item) = self.item(name) else { return Ok(None) };
        let table = item
            .as_table_like()
            .ok_or_else(|| self.fault(name, format!("must be one table, headed [{name}]")))?;
        Self::new(self.section, table, item.span().map_or(0, |span| span.start), title, known)
            .map(Some)
    }

    /// The tables under a key, written as `[[name]]` or as a list of inline tables.
    pub fn tables(
        &self,
        name: &str,
        title: &'static str,
        known: &[&'static str],
    ) -> Result<Vec<Self>, Refusal> {
        let wrong = || {
            self.fault(name, format!("must be headed [[{name}]], with two brackets on each side"))
        };
        let open = |table: &'a dyn TableLike, span: Option<Range<usize>>| {
            Self::new(self.section, table, span.map_or(0, |span| span.start), title, known)
        };
        match self.item(name) {
            None => Ok(Vec::new()),
            Some(Item::ArrayOfTables(tables)) => {
                tables.iter().map(|table| open(table, table.span())).collect()
            }
            Some(Item::Value(Value::Array(values))) => values
                .iter()
                .map(|value| open(value.as_inline_table().ok_or_else(wrong)?, value.span()))
                .collect(),
            Some(_) => Err(wrong()),
        }
    }
}
