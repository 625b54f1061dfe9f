//! Reads one row: its two shapes, its ε, and the verdict of the test.

use std::borrow::Cow;

use super::answers::TableRow;
use super::header::{Header, VERTICES, column_name};
use super::operand::{Numbers, Operand};
use super::verdict::{ParsedRow, Tester};
use super::{Fault, Options};
use crate::formula::{FormulaError, Literal, Typed};
use crate::geometry::number::{Exact, Number};
use crate::lab::input::decimal::Decimals;
use crate::lab::{EPS, Field, INPUTS, Kind, usual_epsilon};
use crate::text::excerpt;

pub(super) struct RowReader<'a> {
    options: &'a Options,
    header: Header,
    /// For rows that have none.
    epsilon: Typed,
    pub tester: Option<Tester<'a>>,
    /// The numbers of the row in hand, in the order of [`INPUTS`] up to ε.
    inputs: Numbers,
    /// The stored coordinates of each of its shapes that has vertices.
    coordinates: [Vec<f64>; 2],
}

/// Adds a number to `numbers`, and gives it as it is to be written out.
fn read_number<'t>(
    text: &'t str,
    signed: bool,
    options: &Options,
    numbers: &mut Numbers,
) -> Result<Cow<'t, str>, Box<dyn std::error::Error>> {
    let literal = Literal::parse(text)?;
    if !signed && literal.is_negative() {
        return Err(format!("it must be zero or more, not {}", excerpt(text)).into());
    }
    let typed = options.as_typed.then(|| literal.exact()).transpose()?;
    numbers.push(literal.stored(options.precision)?, typed);
    Ok(literal.into_text())
}

impl<'a> RowReader<'a> {
    pub fn new(options: &'a Options, header: Header) -> Result<Self, FormulaError> {
        Ok(Self {
            options,
            tester: options
                .test
                .as_ref()
                .map(|test| Tester::new(options, test, &header))
                .transpose()?,
            epsilon: usual_epsilon(options.epsilon.as_ref()),
            inputs: Numbers::default(),
            coordinates: Default::default(),
            header,
        })
    }

    /// The row's shapes and verdict. Its numbers are left in `cells` as they are to be written out.
    pub fn read(
        &mut self,
        line: usize,
        cells: &mut [Cow<str>],
        decimals: &mut Decimals,
    ) -> Result<TableRow, Fault> {
        let filled = |column: Option<usize>| column.filter(|&at| !cells[at].trim().is_empty());
        let (given, listed) = (self.header.columns.map(filled), self.header.vertices.map(filled));
        // `None` for a shape that is given by its vertices.
        let kind = |shape: usize| {
            let has = |input: usize| given[input].is_some();
            let side = [Field::Width, Field::Height].into_iter().find(|side| has(side.of(shape)));
            let vertices = VERTICES[shape];
            match (listed[shape], side) {
                (Some(_), None) => Ok(None),
                (Some(_), Some(side)) => Err(format!(
                    "line {line}: {} is given beside {vertices}; leave one of them empty",
                    INPUTS[side.of(shape)]
                )),
                (None, _) => Kind::given(shape, has).map(Some).map_err(|fault| {
                    let or =
                        self.header.vertices[shape].map(|_| format!(", or fill in {vertices}"));
                    format!("line {line}: {fault}{}", or.unwrap_or_default())
                }),
            }
        };
        let kinds = [kind(0)?, kind(1)?];
        self.read_inputs(line, given, cells)?;
        let origin = self.options.origin;
        let mut operand = |shape: usize| {
            self.coordinates[shape].clear();
            if let Some(column) = listed[shape] {
                return self.read_vertices(line, shape, &mut cells[column], decimals);
            }
            Ok(Operand::plain(&self.inputs, shape, kinds[shape].unwrap_or_default(), origin))
        };
        let shapes = [operand(0)?, operand(1)?];
        let given = ParsedRow {
            line,
            cells,
            inputs: &self.inputs,
            kinds,
            coordinates: &self.coordinates,
            shapes: &shapes,
        };
        let verdict = self.tester.as_mut().map(|it| it.judge(&given, &self.header, decimals));
        let epsilon = (self.inputs.stored[EPS], self.inputs.typed.get(EPS).cloned());
        Ok(TableRow { line, shapes, epsilon, verdict: verdict.transpose()?.unwrap_or_default() })
    }

    /// The number in each of the header's columns, in the row that was last read. An empty cell has zero.
    pub fn numbers(&self, cells: &[Cow<str>]) -> impl Iterator<Item = f64> {
        let numbers = self.header.columns.iter().zip(&self.inputs.stored);
        numbers.filter_map(|(&column, &it)| Some(if cells[column?].is_empty() { 0.0 } else { it }))
    }

    fn read_inputs(
        &mut self,
        line: usize,
        given: [Option<usize>; EPS + 1],
        cells: &mut [Cow<str>],
    ) -> Result<(), String> {
        self.inputs.clear();
        for (input, column) in given.into_iter().enumerate() {
            let place = || format!("line {line}, column {}", column_name(input));
            let signed = Field::at(input).is_some_and(|(_, field)| !field.is_size());
            let options = self.options;
            let text = match column {
                Some(column) => &*cells[column],
                None if input == EPS => {
                    let typed = options.as_typed.then(|| self.epsilon.exact().clone());
                    self.inputs.push(self.epsilon.stored(options.precision), typed);
                    continue;
                }
                None => {
                    self.inputs.push(0.0, options.as_typed.then(Exact::zero));
                    continue;
                }
            };
            let text = read_number(text, signed, options, &mut self.inputs)
                .map_err(|fault| format!("{}: {fault}", place()))?;
            if let Some(column) = column.filter(|&column| !std::ptr::eq(&*text, &*cells[column])) {
                cells[column] = text.into_owned().into();
            }
        }
        Ok(())
    }

    fn read_vertices(
        &mut self,
        line: usize,
        shape: usize,
        cell: &mut Cow<str>,
        decimals: &mut Decimals,
    ) -> Result<Operand, String> {
        let place = || format!("line {line}, column {}", VERTICES[shape]);
        let (words, mut coordinates) = (decimals.plain_list(cell, place), Numbers::default());
        let mut written = Vec::new();
        for word in &words {
            let text =
                read_number(word, true, self.options, &mut coordinates).map_err(|fault| {
                    format!("{}: {fault}; the cell holds x y x y …, parted by spaces", place())
                })?;
            written.push(text);
        }
        let operand =
            Operand::with_vertices(&self.inputs, shape, &coordinates).map_err(|fault| {
                let typed = words.iter().map_while(|word| Literal::parse(word).ok()?.exact().ok());
                let fault =
                    fault.blaming_rounding(&typed.collect::<Vec<_>>(), self.options.precision);
                format!("{}: {fault}", place())
            })?;
        *cell = written.join(" ").into();
        self.coordinates[shape] = coordinates.stored;
        Ok(operand)
    }
}
