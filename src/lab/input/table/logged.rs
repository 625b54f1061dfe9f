//! A log's frames as the rows of a table. They are held until the last frame has named its columns.

use std::borrow::Cow;

use super::answers::ADDED;
use crate::formula::Typed;
use crate::geometry::number::{Exact, Number};
use crate::lab::input::log::{self, Answer, Digits, Frame, LogError};
use crate::lab::{Origin, TypedShape};

/// Each shape's columns. A frame's and then the log's other numbers follow them.
const SHAPE: [&str; 7] = ["x", "y", "r", "w", "h", "angle", "vertices"];
const FRAME: [&str; 4] = ["epsilon", "line", "frame", "logged"];
/// A log whose names differ from line to line gets no more columns than this.
const MOST_COLUMNS: u8 = 64;

type Cells<'a> = Vec<Cow<'a, str>>;

#[derive(Default)]
pub(super) struct Logged {
    pub digits: Digits,
    pub notes: Vec<String>,
    /// Each column's name, and whether any frame fills it.
    columns: Vec<(String, bool)>,
    /// The cells that are filled, and the column of each. A rectangle's x and y are its centre. Its
    /// corner is kept too, under those columns plus [`MOST_COLUMNS`].
    cells: csv::StringRecord,
    places: Vec<u8>,
    /// The line of each frame, and how many cells it has.
    frames: Vec<(usize, usize)>,
}

impl Logged {
    pub fn read(text: &str, answers: &[Answer]) -> Result<Self, LogError> {
        let shapes =
            [1, 2].into_iter().flat_map(|shape| SHAPE.map(|name| format!("{name}{shape}")));
        let columns = shapes.chain(FRAME.map(String::from)).map(|name| (name, false)).collect();
        let (mut log, mut assumed) = (Self { columns, ..Self::default() }, None);
        log.notes = log::read(text, answers, &mut |frame| {
            assumed = assumed.or(frame.assumed.filter(|it| *it == Answer::Corner));
            log.add(frame)
        })?;
        if assumed.is_some() && !answers.contains(&Answer::Corner) && !text.contains(log::DIRECTIVE)
        {
            let note = "A rectangle's x and y are taken for its least corner; --rect-origin says otherwise.";
            log.notes.push(note.into());
        }
        Ok(log)
    }

    fn put(&mut self, column: usize, cell: &str) {
        self.cells.push_field(cell);
        self.places.push(column as u8);
        self.columns.get_mut(column).into_iter().for_each(|column| column.1 = true);
    }

    fn add_shape(&mut self, first: usize, shape: &TypedShape) -> Result<(), LogError> {
        match shape {
            TypedShape::Circle { centre: [x, y], radius } => {
                (first..).zip([x, y, radius]).for_each(|(at, it)| self.put(at, it.text()));
            }
            TypedShape::Rect { position, origin, size, angle } => {
                for k in 0..2 {
                    let (given, half) = (position[k].clone(), size[k].exact().halved());
                    let moved =
                        |by: fn(&Exact, &Exact) -> Exact| log::written(&by(given.exact(), &half));
                    let (centre, corner) = match origin {
                        Origin::Centre => (given.clone(), moved(Exact::sub)?),
                        Origin::Corner => (moved(Exact::add)?, given.clone()),
                    };
                    self.put(first + k, centre.text());
                    self.put(first + k + usize::from(MOST_COLUMNS), corner.text());
                    self.put(first + 3 + k, size[k].text());
                }
                if !angle.exact().is_zero() {
                    self.put(first + 5, angle.text());
                }
            }
            TypedShape::Hull { vertices, radius } => {
                radius.iter().for_each(|radius| self.put(first + 2, radius.text()));
                let numbers: Vec<_> = vertices.iter().flatten().map(Typed::text).collect();
                self.put(first + 6, &numbers.join(" "));
            }
        }
        Ok(())
    }

    fn add(&mut self, frame: Frame) -> Result<(), LogError> {
        let (before, own) = (self.places.len(), 2 * SHAPE.len() + FRAME.len());
        self.digits.note(&frame);
        for (first, shape) in [0, SHAPE.len()].into_iter().zip(&frame.shapes) {
            self.add_shape(first, shape).map_err(|fault| fault.on(frame.line))?;
        }
        let cells = [
            frame.epsilon.map(|it| it.to_string()),
            Some(frame.line.to_string()),
            frame.number.map(|it| it.to_string()),
            frame.verdict.map(|it| it.to_string()),
        ];
        for (column, cell) in (2 * SHAPE.len()..).zip(cells) {
            cell.into_iter().for_each(|cell| self.put(column, &cell));
        }
        for (mut name, number) in frame.extras {
            let (plain, taken) = (name.replace('_', ""), self.columns[..own].iter());
            if taken.map(|it| &*it.0).chain(ADDED).any(|taken| taken == plain) {
                name.insert_str(0, "logged_");
            }
            let known = self.columns.iter().position(|it| it.0 == name);
            let column = known.unwrap_or(self.columns.len());
            if column < usize::from(MOST_COLUMNS) {
                self.columns.extend(known.is_none().then_some((name, false)));
                self.put(column, number.text());
            }
        }
        self.frames.push((frame.line, self.places.len() - before));
        Ok(())
    }

    /// Of the columns that some frame fills.
    pub fn names(&self) -> Vec<String> {
        self.columns.iter().filter(|it| it.1).map(|it| it.0.clone()).collect()
    }

    /// Each frame's line, its cells as they are shown, and its cells with rectangles by `origin`.
    pub fn rows(&self, origin: Origin) -> impl Iterator<Item = (usize, Cells<'_>, Cells<'_>)> {
        let mut filled = self.places.iter().map(|&place| usize::from(place)).zip(&self.cells);
        self.frames.iter().map(move |&(line, count)| {
            let mut all = [""; 2 * MOST_COLUMNS as usize];
            filled.by_ref().take(count).for_each(|(place, cell)| all[place] = cell);
            let (centres, corners) = all.split_at(MOST_COLUMNS.into());
            let cells = |origin| {
                let used = (0..self.columns.len()).filter(|&at| self.columns[at].1);
                let is_corner = |at: usize| origin == Origin::Corner && !corners[at].is_empty();
                used.map(|at| if is_corner(at) { corners[at] } else { centres[at] }.into())
                    .collect()
            };
            (line, cells(Origin::Centre), cells(origin))
        })
    }
}
