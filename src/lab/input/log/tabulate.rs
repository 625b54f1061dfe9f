//! A log as the table that `classify` reads.

use super::shape::written;
use super::{Answer, Frame, LogError, read};
use crate::formula::Typed;
use crate::geometry::number::Number;
use crate::lab::{Origin, Part};

/// Those that no frame fills are left out, and the log's other numbers follow.
const COLUMNS: [&str; 18] = [
    "x1",
    "y1",
    "r1",
    "w1",
    "h1",
    "angle1",
    "vertices1",
    "x2",
    "y2",
    "r2",
    "w2",
    "h2",
    "angle2",
    "vertices2",
    "epsilon",
    "line",
    "frame",
    "logged",
];
/// The columns that `classify` adds. A logged number of the same name is told apart from them.
const ADDED: [&str; 5] = ["relation", "inner", "gap", "verdict", "wanted"];
/// A log whose names differ from line to line gets no more columns than this.
const MOST_COLUMNS: usize = 64;

pub(crate) struct Table {
    /// With every rectangle by its centre.
    pub table: String,
    pub notes: Vec<String>,
}

/// The cells from x to the vertices.
fn cells(shape: Part) -> Result<[String; 7], LogError> {
    let mut cells = [const { String::new() }; 7];
    let mut put = |from: usize, numbers: &[Typed]| {
        cells[from..].iter_mut().zip(numbers).for_each(|(cell, it)| *cell = it.text().into());
    };
    match shape {
        Part::Circle { centre: [x, y], radius } => put(0, &[x, y, radius]),
        Part::Rect { mut position, origin, size, angle } => {
            for k in (0..2).filter(|_| origin == Origin::Corner) {
                position[k] = written(&position[k].exact().add(&size[k].exact().halved()))?;
            }
            put(0, &position);
            put(3, &size);
            put(5, Some(angle).filter(|angle| !angle.exact().is_zero()).as_slice());
        }
        Part::Hull { vertices, radius } => {
            put(2, radius.as_slice());
            cells[6] = vertices.iter().flatten().map(Typed::text).collect::<Vec<_>>().join(" ");
        }
    }
    Ok(cells)
}

pub(crate) fn to_table(log: &str, answers: &[Answer]) -> Result<Table, LogError> {
    let mut names = COLUMNS.map(String::from).to_vec();
    let (mut is_used, mut rows) = ([false; MOST_COLUMNS], String::new());
    let notes = read(log, answers, &mut |frame| {
        let Frame { line, number, shapes: [first, second], epsilon, verdict, extras, .. } = frame;
        let mut row = [cells(first)?, cells(second)?].concat();
        let epsilon = epsilon.map(|epsilon| epsilon.text().into());
        let [number, verdict] = [number.map(|it| it.to_string()), verdict.map(|it| it.to_string())];
        row.extend(
            [epsilon, Some(line.to_string()), number, verdict].map(Option::unwrap_or_default),
        );
        for (mut name, number) in extras {
            if COLUMNS.iter().chain(&ADDED).any(|taken| *taken == name.replace('_', "")) {
                name.insert_str(0, "logged_");
            }
            if !names.contains(&name) && names.len() < MOST_COLUMNS {
                names.push(name.clone());
            }
            if let Some(column) = names.iter().position(|known| *known == name) {
                row.resize(row.len().max(column + 1), String::new());
                row[column] = number.text().into();
            }
        }
        is_used.iter_mut().zip(&row).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        rows += &(row.join(",") + "\n");
        Ok(())
    })?;
    let mut table = String::new();
    for row in std::iter::once(names.join(",").as_str()).chain(rows.lines()) {
        let cells = row.split(',').chain(std::iter::repeat("")).zip(is_used);
        table += &cells.filter(|cell| cell.1).map(|cell| cell.0).collect::<Vec<_>>().join(",");
        table.push('\n');
    }
    Ok(Table { table, notes })
}
