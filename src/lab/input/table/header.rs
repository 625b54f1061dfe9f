//! What each of a table's columns means.

use std::borrow::Cow;

use crate::lab::input::DecimalMark;
use crate::lab::input::sheet::{Likeness, MOST_TITLES, NoHeader, Sheet};
use crate::lab::{EPS, Field, INPUTS, Kind, KindError};
use crate::text::{excerpt, nearest_word};

const WANTED: &str =
    "the columns x1, y1 and either r1 or w1, h1, or else vertices1, and the same with 2";
pub(super) const VERTICES: [&str; 2] = ["vertices1", "vertices2"];
/// Only this much of a name is compared.
const LONGEST_NAME: usize = 64;

pub(super) struct Header {
    /// The columns' names as written.
    pub names: Vec<String>,
    /// For each of [`INPUTS`] up to ε, the column that holds it.
    pub columns: [Option<usize>; EPS + 1],
    /// For each shape, the column that holds its vertices.
    pub vertices: [Option<usize>; 2],
}

/// A name without its case, spaces and underscores.
fn plain(name: &str) -> String {
    name.chars()
        .filter(|c| !c.is_whitespace() && *c != '_')
        .take(LONGEST_NAME)
        .collect::<String>()
        .to_lowercase()
}

/// The name of an input as a column.
pub(super) fn column_name(input: usize) -> &'static str {
    if input == EPS { "epsilon" } else { INPUTS[input] }
}

/// The name that stands for an input when no column has its own.
fn other_name(input: usize) -> Option<String> {
    match Field::at(input) {
        None => Some("eps".into()),
        Some((shape, Field::Radius)) => Some(format!("radius{}", shape + 1)),
        Some((shape, Field::Width)) => Some(format!("width{}", shape + 1)),
        Some((shape, Field::Height)) => Some(format!("height{}", shape + 1)),
        Some(_) => None,
    }
}

impl Header {
    /// The header is the first line that names both shapes.
    pub fn find(text: &str, mark: Option<DecimalMark>) -> Result<(Self, Sheet<'_>), String> {
        let rate = |names: &[String], is_spaced: bool| {
            let header = Self::named(names.into());
            match header.columns.iter().chain(&header.vertices).flatten().count() {
                known if is_spaced && 2 * known < names.len() => Likeness::Partly(0),
                _ if header.kinds_are_possible().is_ok() => Likeness::Wholly,
                known => Likeness::Partly(known),
            }
        };
        let mut sheet = Sheet::find(text, mark, rate).map_err(|fault| match fault {
            NoHeader::Fault(fault) => fault,
            NoHeader::Among(0) => format!("the table is empty; it needs a header with {WANTED}"),
            NoHeader::Among(1..=MOST_TITLES) => {
                format!("line 1: there is no header; a table needs {WANTED}")
            }
            _ => format!(
                "there is no header within the limit of {MOST_TITLES} lines; a table needs {WANTED}"
            ),
        })?;
        let header = Self::named(sheet.names.clone());
        header.check().map_err(|fault| format!("line {}: {fault}", sheet.line))?;
        sheet.measure(header.columns.into_iter().flatten());
        Ok((header, sheet))
    }

    pub fn named(names: Vec<String>) -> Self {
        let plain: Vec<_> = names.iter().map(|name| plain(name.trim_start_matches('#'))).collect();
        let find = |wanted: &str| plain.iter().position(|name| name == wanted);
        let columns = std::array::from_fn(|input| {
            find(column_name(input)).or_else(|| find(&other_name(input)?))
        });
        Self { columns, vertices: VERTICES.map(find), names }
    }

    /// The coordinates in a row, as they are written.
    pub fn coordinates<'c>(&self, cells: &'c [Cow<str>]) -> impl Iterator<Item = &'c str> {
        let positions =
            (0..2).flat_map(|shape| [Field::X, Field::Y].map(|it| self.columns[it.of(shape)]));
        positions.chain(self.vertices).flatten().flat_map(|at| cells[at].split_whitespace())
    }

    pub fn holds_vertices(&self, column: usize) -> bool {
        self.vertices.contains(&Some(column))
    }

    /// Whether a column describes the pair, rather than passing through.
    fn is_read(&self, column: usize) -> bool {
        self.columns.contains(&Some(column)) || self.holds_vertices(column)
    }

    fn kinds_are_possible(&self) -> Result<(), KindError> {
        (0..2).filter(|&shape| self.vertices[shape].is_none()).try_for_each(|shape| {
            let has = |input: usize| self.columns[input].is_some();
            // A table may have the columns of both kinds, for rows of either.
            let sides = has(Field::Width.of(shape)) && has(Field::Height.of(shape));
            let round = has(Field::Radius.of(shape)) && !sides;
            let counts = |input| match Field::at(input) {
                Some((_, Field::Radius)) => round,
                Some((_, Field::Width | Field::Height)) => has(input) && !round,
                _ => has(input),
            };
            Kind::given(shape, counts).map(drop)
        })
    }

    /// The names of the columns that only pass through.
    fn others(&self) -> impl Iterator<Item = &str> {
        let passes = |(column, _): &(usize, &String)| !self.is_read(*column);
        self.names.iter().enumerate().filter(passes).map(|(_, name)| name.as_str())
    }

    fn check(&self) -> Result<(), String> {
        // Passing a misspelt optional column through would quietly change the answers.
        let misspelt = |other: &str, real: &str| {
            Err(format!(
                "the column `{}` looks like `{real}`; call it that to have it read, or something else to pass it through",
                excerpt(other)
            ))
        };
        for other in self.others() {
            let name = plain(other);
            for shape in (0..2).filter(|&shape| self.vertices[shape].is_none()) {
                let (real, number) = (VERTICES[shape], ['1', '2'][shape]);
                if name.ends_with(number) && strsim::damerau_levenshtein(&name, real) == 1 {
                    return misspelt(other, real);
                }
            }
        }
        if let Err(fault) = self.kinds_are_possible() {
            let missing = INPUTS[match fault {
                KindError::Missing { shape, field } => field.of(shape),
                KindError::Both { shape } => Field::Radius.of(shape),
            }];
            let nearest = nearest_word(missing, self.others().filter(|name| !name.is_empty()));
            let hint = nearest.map(|name| format!(" (the nearest is `{}`)", excerpt(name)));
            return Err(format!(
                "there is no column {missing}{}; a table needs {WANTED}",
                hint.unwrap_or_default()
            ));
        }
        for other in self.others() {
            let (name, shown) = (plain(other), excerpt(other));
            if (0..=EPS).map(column_name).chain(VERTICES).any(|real| real == name) {
                return Err(format!("the column {shown} appears twice; keep one"));
            }
            for input in [Field::Angle.of(0), Field::Angle.of(1), EPS] {
                let real = column_name(input);
                let matters = Field::at(input).is_none_or(|(shape, _)| {
                    self.columns[Field::Width.of(shape)].or(self.vertices[shape]).is_some()
                });
                let alike = strsim::damerau_levenshtein(&name, real) == 1
                    && name.ends_with(|c: char| !c.is_ascii_digit() || real.ends_with(c));
                let with_unit = name.strip_prefix(real).is_some_and(|unit| {
                    unit.starts_with(['(', '[']) || matches!(unit, "deg" | "rad")
                });
                if matters && self.columns[input].is_none() && (alike || with_unit) {
                    return misspelt(other, real);
                }
            }
        }
        Ok(())
    }
}
