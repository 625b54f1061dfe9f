//! Relates every row of a table, and writes the table out again with the answers.

use std::borrow::Cow;
use std::io::{self, Write};

use super::MOST_ROWS;
use super::decimal::{Decimals, Mark};
use super::header::{Header, column_name};
use crate::formula::{Formula, FormulaError, Literal, Precision};
use crate::geometry::number::{Exact, Number};
use crate::geometry::{Batch, Classification, Epsilon, Figure, gap};
use crate::lab::{EPS, Field, INPUTS, Kind, Origin, Question, Recipe, figure, outline};
use crate::text::{excerpt, full, grouped, spreadsheet_text};

/// How many rows go to the vector kernel at a time.
const BATCH_ROWS: usize = 512;

pub(crate) enum Test {
    Formula(String),
    Recipe(&'static Recipe),
}

pub(crate) struct Options {
    /// The ε of rows that have none, as typed.
    pub epsilon: String,
    pub precision: Precision,
    pub as_typed: bool,
    pub origin: Origin,
    pub decimal: Option<Mark>,
    pub test: Option<Test>,
    pub asks: Question,
}

#[derive(Debug)]
pub(crate) enum Fault {
    Table(String),
    Formula(FormulaError),
    Output(io::Error),
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Table(message)
    }
}

impl From<csv::Error> for Fault {
    fn from(fault: csv::Error) -> Self {
        Self::Output(fault.into())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    /// How many rows are in each relation.
    pub relations: [u64; 4],
    /// How many verdicts were wrongly false, and the line of the first.
    pub misses: (u64, usize),
    /// The same for verdicts that were wrongly true.
    pub false_hits: (u64, usize),
}

/// A row that has been read, and waits for its batch.
struct Row<'a> {
    line: usize,
    cells: Vec<Cow<'a, str>>,
    found: Classification,
    gap: f64,
    verdict: Option<bool>,
}

/// Rows of one ε whose relations are still to be found.
#[derive(Default)]
struct Waiting {
    shapes: [Batch; 2],
    rows: Vec<usize>,
    epsilon: f64,
}

struct Judge<'a, W: Write> {
    options: &'a Options,
    header: Header,
    decimals: Decimals,
    /// The formula for rows that start with a circle, and for those that start with a rectangle.
    formulas: Option<[Formula; 2]>,
    /// The stored numbers of the row in hand: [`INPUTS`], then one for each column.
    inputs: Vec<f64>,
    scratch: Vec<f64>,
    rows: Vec<Row<'a>>,
    waiting: Waiting,
    output: csv::Writer<W>,
    summary: Summary,
}

/// Writes the judged table to `output`. After a fault, what was written is to be thrown away.
pub(crate) fn classify(
    text: &str,
    options: &Options,
    output: impl Write,
) -> Result<Summary, Fault> {
    let lines = text.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r'));
    if lines.filter(|line| !line.is_empty()).nth(MOST_ROWS + 1).is_some() {
        return Err(format!("has more than the limit of {} rows", grouped(MOST_ROWS as u64)).into());
    }
    let (header, mut records) = Header::find(text)?;
    let mut judge = Judge {
        options,
        formulas: compile(options, &header).map_err(Fault::Formula)?,
        inputs: vec![0.0; INPUTS.len() + header.names.len()],
        header,
        decimals: Decimals::new(options.decimal),
        scratch: Vec::new(),
        rows: Vec::new(),
        waiting: Waiting::default(),
        output: csv::Writer::from_writer(output),
        summary: Summary::default(),
    };
    let added = &["relation", "inner", "gap", "verdict"][..3 + usize::from(options.test.is_some())];
    for name in &judge.header.names {
        judge.output.write_field(&*spreadsheet_text(name))?;
    }
    judge.output.write_record(added)?;
    let mut cells = Vec::new();
    while let Some(line) = records.next_into(&mut cells)? {
        if !judge.skips(&cells) {
            judge.read(line, cells.clone(), records.delimiter)?;
        }
        if judge.rows.len() == BATCH_ROWS {
            judge.write()?;
        }
    }
    judge.write()?;
    judge.decimals.finish()?;
    judge.output.flush().map_err(Fault::Output)?;
    Ok(judge.summary)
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
            let others =
                lower.iter().map(|name| if INPUTS.contains(&name.as_str()) { "" } else { name });
            Formula::parse(text, &own.chain(others).collect::<Vec<_>>()).map(Some)
        }
    };
    let (circle_first, rect_first) = ([Kind::Circle, Kind::Rect], [Kind::Rect, Kind::Circle]);
    Ok(for_kinds(circle_first)?.zip(for_kinds(rect_first)?).map(Into::into))
}

/// The figure about its centre, if that is a pair of floats.
fn centred(figure: Figure, origin: Origin) -> Option<Figure> {
    let (corner, size) = (figure.position(), figure.shape().size().unwrap_or_default());
    let half = size * 0.5;
    let centre = corner + half;
    match origin {
        Origin::Centre => Some(figure),
        Origin::Corner => {
            (centre - corner == half && centre - half == corner && half + half == size)
                .then(|| figure.at(centre))
        }
    }
}

/// A cell that a spreadsheet reads as a number stays one; any other stays text.
fn harmless(cell: &str) -> Cow<'_, str> {
    let numeric = || cell.bytes().all(|byte| b"0123456789+-.,eE".contains(&byte));
    let number = || cell.parse::<f64>().is_ok() || cell.replace(',', ".").parse::<f64>().is_ok();
    match spreadsheet_text(cell) {
        Cow::Owned(_) if numeric() && number() => cell.into(),
        safe => safe,
    }
}

impl<'a, W: Write> Judge<'a, W> {
    /// Whether a row is empty, a comment, or the header again.
    fn skips(&self, cells: &[Cow<str>]) -> bool {
        let alone = cells[1..].iter().all(|cell| cell.trim().is_empty());
        let first = &cells[0];
        // A spreadsheet's error values start with a hash too.
        let comment = first.starts_with('#') && !first.ends_with(['!', '?']) && first != "#N/A";
        (alone && (comment || first.trim_matches([' ', '\u{1a}']).is_empty()))
            || (first.starts_with("# ") && self.header.columns.contains(&Some(0)))
            || self.header.is_repeated_by(cells)
    }

    fn read(
        &mut self,
        line: usize,
        mut cells: Vec<Cow<'a, str>>,
        delimiter: char,
    ) -> Result<(), String> {
        let width = self.header.names.len();
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let hint = if delimiter == ',' {
                "; put quotes around a cell that holds a comma, or a decimal comma"
            } else {
                ""
            };
            return Err(format!(
                "line {line}: the row has {} cells and the header {width}{hint}",
                cells.len()
            ));
        }
        cells.resize(width, "".into());
        let columns = self.header.columns;
        let has = |input: usize| columns[input].is_some_and(|at| !cells[at].trim().is_empty());
        let given: [bool; INPUTS.len()] = std::array::from_fn(has);
        let kind = |shape| Kind::given(shape, has).map_err(|fault| format!("line {line}: {fault}"));
        let kinds = [kind(0)?, kind(1)?];

        let mut exact = Vec::new();
        for input in 0..INPUTS.len() {
            let place = || format!("line {line}, column {}", column_name(input));
            let (stored, typed) = match columns[input].filter(|_| given[input]) {
                Some(column) => {
                    let cell = self.decimals.plain(&cells[column], place);
                    let read =
                        self.number(input, &cell).map_err(|fault| format!("{}: {fault}", place()));
                    let (stored, typed, text) = read?;
                    if text != cells[column] {
                        cells[column] = text.into_owned().into();
                    }
                    (stored, typed)
                }
                None if input == EPS => {
                    let (stored, typed, _) = self.number(input, &self.options.epsilon)?;
                    (stored, typed)
                }
                None => (0.0, self.options.as_typed.then(Exact::zero)),
            };
            self.inputs[input] = stored;
            exact.extend(typed);
        }
        let verdict = self.verdict(line, kinds, &cells)?;
        let (found, gap) = self.relate(exact);
        self.rows.push(Row { line, cells, found, gap, verdict });
        Ok(())
    }

    /// A number as stored, as typed if that is wanted, and as it is to be written out.
    fn number<'t>(
        &self,
        input: usize,
        text: &'t str,
    ) -> Result<(f64, Option<Exact>, Cow<'t, str>), String> {
        let Options { precision, as_typed, .. } = *self.options;
        let literal = Literal::parse(text).map_err(|fault| fault.to_string())?;
        if Field::at(input).is_none_or(|(_, field)| field.is_size()) && literal.is_negative() {
            return Err(format!("it must be zero or more, not {}", excerpt(text)));
        }
        let typed =
            as_typed.then(|| literal.exact()).transpose().map_err(|fault| fault.to_string())?;
        let stored = literal.stored(precision).map_err(|fault| fault.to_string())?;
        Ok((stored, typed, literal.into_text()))
    }

    fn verdict(
        &mut self,
        line: usize,
        kinds: [Kind; 2],
        cells: &[Cow<str>],
    ) -> Result<Option<bool>, String> {
        let Some(formulas) = &self.formulas else { return Ok(None) };
        let (formula, precision) = (&formulas[kinds[0] as usize], self.options.precision);
        for input in formula.inputs() {
            if let Some(column) = input.checked_sub(INPUTS.len()) {
                let place =
                    || format!("line {line}, column {}", excerpt(&self.header.names[column]));
                let cell = self.decimals.plain(&cells[column], place);
                let stored = Literal::parse(&cell).and_then(|literal| literal.stored(precision));
                self.inputs[input] = stored.map_err(|fault| format!("{}: {fault}", place()))?;
            } else if let Some((shape, field)) = Field::at(input)
                && field.is_size()
                && !kinds[shape].fields().contains(&field)
            {
                let (name, kind) = (INPUTS[input], ["circle", "rectangle"][kinds[shape] as usize]);
                let fitting: Vec<_> = Recipe::fitting(kinds).map(|recipe| recipe.name).collect();
                return Err(format!(
                    "line {line}: the formula reads {name}, but shape {} is a {kind}; the recipes for this row are {}",
                    shape + 1,
                    fitting.join(", ")
                ));
            }
        }
        Ok(Some(formula.run(&self.inputs, precision, &mut self.scratch)))
    }

    /// The relation and gap of the row in hand. A row that joins a batch is separate until the
    /// batch says otherwise.
    fn relate(&mut self, mut exact: Vec<Exact>) -> (Classification, f64) {
        let origin = self.options.origin;
        if exact.is_empty() {
            if let [Some(a), Some(b)] =
                [0, 1].map(|shape| centred(figure(&self.inputs, shape), origin))
            {
                if self.waiting.epsilon != self.inputs[EPS] {
                    self.settle();
                    self.waiting.epsilon = self.inputs[EPS];
                }
                self.waiting.shapes[0].push(a);
                self.waiting.shapes[1].push(b);
                self.waiting.rows.push(self.rows.len());
                return (Classification::SEPARATE, gap(&a, &b));
            }
            exact = self.inputs[..=EPS].iter().copied().map(Exact::of).collect();
        }
        let [a, b] = [0, 1].map(|shape| outline(&exact, shape, origin));
        (a.relate(&b, &exact[EPS].clone().into()), a.gap(&b).to_f64())
    }

    fn settle(&mut self) {
        let Waiting { shapes: [firsts, seconds], rows, epsilon } = &mut self.waiting;
        let epsilon = Epsilon::new(*epsilon).expect("a row's ε is checked when it is read");
        firsts.pairwise(seconds, epsilon, |index, found| self.rows[rows[index]].found = found);
        firsts.clear();
        seconds.clear();
        rows.clear();
    }

    fn write(&mut self) -> Result<(), csv::Error> {
        self.settle();
        for Row { line, cells, found, gap, verdict } in self.rows.drain(..) {
            for cell in &cells {
                self.output.write_field(&*harmless(cell))?;
            }
            let answers =
                [found.relation.name(), found.inner.map_or("", |inner| inner.name()), &full(gap)];
            let word = verdict.map(|verdict| if verdict { "true" } else { "false" });
            self.output.write_record(answers.into_iter().chain(word))?;

            self.summary.relations[found.relation as usize] += 1;
            let tally = match (verdict, self.options.asks.answer(found.relation)) {
                (Some(false), true) => &mut self.summary.misses,
                (Some(true), false) => &mut self.summary.false_hits,
                _ => continue,
            };
            *tally = (tally.0 + 1, if tally.0 == 0 { line } else { tally.1 });
        }
        Ok(())
    }
}
