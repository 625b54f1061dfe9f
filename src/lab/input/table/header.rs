//! Finds the header, the delimiter, and what each column means.

use std::borrow::Cow;

use super::MOST_TITLES;
use super::records::{DELIMITERS, Records, after_line_end};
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
    /// The header is the first line that names both shapes. The rows after it are returned too.
    pub fn find(text: &str) -> Result<(Self, Records<'_>), String> {
        let (mut rest, mut cells, mut titles) = (text, Vec::new(), 0);
        let mut best: Option<(usize, Self, usize, Records)> = None;
        let mut first_fault = None;
        for line in 1.. {
            let (this, after) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
            let filled = this.contains(char::is_alphanumeric);
            for delimiter in DELIMITERS.into_iter().filter(|_| filled) {
                let mut records = Records::new(rest, delimiter, line);
                if let Err(fault) = records.next_into(&mut cells) {
                    first_fault.get_or_insert(fault);
                    continue;
                }
                let header =
                    Self::named(cells.iter().map(|cell| cell.trim().to_string()).collect());
                let known = header.columns.iter().chain(&header.vertices).flatten().count();
                // A sentence that mentions the columns is a title.
                let prose =
                    delimiter == ' ' && (this.contains([',', ';']) || 2 * known < cells.len());
                if !prose && known > best.as_ref().map_or(0, |best| best.0) {
                    best = Some((known, header, line, records));
                }
            }
            titles += usize::from(filled);
            let complete = best.as_ref().is_some_and(|best| best.1.kinds_are_possible().is_ok());
            if complete || after.is_empty() || titles > MOST_TITLES {
                break;
            }
            rest = after_line_end(after);
        }
        let Some((_, mut header, line, records)) = best else {
            return Err(first_fault.unwrap_or_else(|| match titles {
                0 => format!("the table is empty; it needs a header with {WANTED}"),
                1..=MOST_TITLES => format!("line 1: there is no header; a table needs {WANTED}"),
                _ => format!("there is no header within the limit of {MOST_TITLES} lines; a table needs {WANTED}"),
            }));
        };
        header.check().map_err(|fault| format!("line {line}: {fault}"))?;
        while header.names.last().is_some_and(String::is_empty) {
            header.names.pop();
        }
        Ok((header, records))
    }

    fn named(names: Vec<String>) -> Self {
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
    pub fn is_read(&self, column: usize) -> bool {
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

    /// Whether a row is this header again, as when two files were joined.
    pub fn is_repeated_by(&self, cells: &[impl AsRef<str>]) -> bool {
        let same = |(name, cell): (&String, &_)| name.eq_ignore_ascii_case(AsRef::as_ref(cell));
        cells.len() >= self.names.len() && self.names.iter().zip(cells).all(same)
    }
}
