//! Reads one row: its two shapes, its ε, and the verdict of the formula.

use std::borrow::Cow;

use super::decimal::Decimals;
use super::header::{Header, VERTICES, column_name};
use super::operand::{Numbers, Operand};
use super::{Options, Test};
use crate::formula::{Formula, FormulaError, Literal};
use crate::geometry::number::{Exact, Number};
use crate::lab::{EPS, Field, INPUTS, Kind, Recipe};
use crate::text::excerpt;

pub(super) struct RowReader<'a> {
    options: &'a Options,
    pub header: Header,
    pub decimals: Decimals,
    /// The formula for rows that start with a circle, and for those that start with a rectangle.
    formulas: Option<[Formula; 2]>,
    /// The numbers of the row in hand, in the order of [`INPUTS`].
    pub inputs: Numbers,
    /// What the formula reads: the stored inputs, then a number for each column.
    visible: Vec<f64>,
    scratch: Vec<f64>,
}

fn compile(options: &Options, header: &Header) -> Result<Option<[Formula; 2]>, FormulaError> {
    let for_kinds = |kinds| match &options.test {
        None => Ok(None),
        Some(Test::Recipe(recipe)) => {
            Formula::parse(&recipe.text(kinds, options.origin), &INPUTS).map(Some)
        }
        Some(Test::Formula(text)) => {
            let lower: Vec<_> = header.names.iter().map(|name| name.to_lowercase()).collect();
            let own = INPUTS
                .iter()
                .zip(header.columns)
                .map(|(&name, column)| if column.is_some() || name == "eps" { name } else { "" });
            let others = lower.iter().enumerate().map(|(column, name)| {
                let taken = INPUTS.contains(&name.as_str()) || header.holds_vertices(column);
                if taken { "" } else { name }
            });
            Formula::parse(text, &own.chain(others).collect::<Vec<_>>()).map(Some)
        }
    };
    let (circle_first, rect_first) = ([Kind::Circle, Kind::Rect], [Kind::Rect, Kind::Circle]);
    Ok(for_kinds(circle_first)?.zip(for_kinds(rect_first)?).map(Into::into))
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
            formulas: compile(options, &header)?,
            decimals: Decimals::new(options.decimal),
            inputs: Numbers::default(),
            visible: vec![0.0; INPUTS.len() + header.names.len()],
            scratch: Vec::new(),
            header,
        })
    }

    /// The row's shapes and verdict. Its numbers are left in `cells` as they are to be written out.
    pub fn read(
        &mut self,
        line: usize,
        cells: &mut [Cow<str>],
    ) -> Result<([Operand; 2], Option<bool>), String> {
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
        let mut operand = |shape: usize| match listed[shape] {
            None => Ok(Operand::plain(&self.inputs, shape, self.options.origin)),
            Some(column) => self.read_vertices(line, shape, &mut cells[column]),
        };
        Ok(([operand(0)?, operand(1)?], self.verdict(line, kinds, cells)?))
    }

    fn read_inputs(
        &mut self,
        line: usize,
        given: [Option<usize>; INPUTS.len()],
        cells: &mut [Cow<str>],
    ) -> Result<(), String> {
        self.inputs.clear();
        for (input, column) in given.into_iter().enumerate() {
            let place = || format!("line {line}, column {}", column_name(input));
            let signed = Field::at(input).is_some_and(|(_, field)| !field.is_size());
            let options = self.options;
            let text = match column {
                Some(column) => self.decimals.plain(&cells[column], place),
                None if input == EPS => options.epsilon.as_str().into(),
                None => {
                    self.inputs.push(0.0, options.as_typed.then(Exact::zero));
                    continue;
                }
            };
            let text = read_number(&text, signed, options, &mut self.inputs)
                .map_err(|fault| format!("{}: {fault}", place()))?;
            if let Some(column) = column.filter(|&column| text != cells[column]) {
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
    ) -> Result<Operand, String> {
        let place = || format!("line {line}, column {}", VERTICES[shape]);
        let (words, mut coordinates) = (self.decimals.plain_list(cell, place), Numbers::default());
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
        Ok(operand)
    }

    fn verdict(
        &mut self,
        line: usize,
        kinds: [Option<Kind>; 2],
        cells: &[Cow<str>],
    ) -> Result<Option<bool>, String> {
        let Some(formulas) = &self.formulas else { return Ok(None) };
        let formula = &formulas[usize::from(kinds[0] == Some(Kind::Rect))];
        check_sight(formula, kinds).map_err(|fault| format!("line {line}: {fault}"))?;
        let precision = self.options.precision;
        self.visible[..INPUTS.len()].copy_from_slice(&self.inputs.stored);
        for column in formula.inputs().filter_map(|input| input.checked_sub(INPUTS.len())) {
            let place = || format!("line {line}, column {}", excerpt(&self.header.names[column]));
            let cell = self.decimals.plain(&cells[column], place);
            let stored = Literal::parse(&cell).and_then(|literal| literal.stored(precision));
            self.visible[INPUTS.len() + column] =
                stored.map_err(|fault| format!("{}: {fault}", place()))?;
        }
        Ok(Some(formula.run(&self.visible, precision, &mut self.scratch)))
    }
}

/// Refuses a formula that would take a row's shapes for something that they are not.
///
/// A formula cannot read vertices. It can speak of a shape that has them only through columns of
/// the table's own, and then must not take that shape's x, y and r for a circle's.
fn check_sight(formula: &Formula, kinds: [Option<Kind>; 2]) -> Result<(), String> {
    let fields = || formula.inputs().filter_map(Field::at);
    for shape in (0..2).filter(|&shape| kinds[shape].is_none()) {
        let has_own_columns = formula.inputs().any(|input| input >= INPUTS.len());
        if fields().any(|(of, _)| of == shape) || !has_own_columns {
            return Err(format!(
                "shape {} is given by {}, which no recipe or formula can read; leave out the test or this row",
                shape + 1,
                VERTICES[shape]
            ));
        }
    }
    for (shape, field) in fields().filter(|(_, field)| field.is_size()) {
        let Some(kind) = kinds[shape].filter(|kind| !kind.fields().contains(&field)) else {
            continue;
        };
        let (name, kind) = (INPUTS[field.of(shape)], ["circle", "rectangle"][kind as usize]);
        let advice = kinds[0].zip(kinds[1]).map(|kinds| {
            let fitting: Vec<_> = Recipe::fitting(kinds.into()).map(|recipe| recipe.name).collect();
            format!("; the recipes for this row are {}", fitting.join(", "))
        });
        let advice = advice.unwrap_or_default();
        return Err(format!(
            "the formula reads {name}, but shape {} is a {kind}{advice}",
            shape + 1
        ));
    }
    Ok(())
}
