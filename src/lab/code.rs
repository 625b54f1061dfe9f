//! A test whose text the lab can read: a formula, or a function in a programming language.

use super::motion::Motion;
use super::outputs::outputs;
use super::pair::{INPUTS, Kind, PairLayout};
use super::shapes::Shapes;
use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{
    Formula, FormulaError, Inputs, Meaning, Op, Precision, Scope, Typed, feeding,
};
use crate::lab::reader::{Choices, Extra, ExtraKind, Function, Output, Tolerance};

/// A literal of a formula is taken for a tolerance up to this size where it is added or compared,
/// and below [`LARGEST_SHARE`] where it scales another number.
const LARGEST_TOLERANCE: f64 = 0.1;
const LARGEST_SHARE: f64 = 0.01;
const USUAL_EPSILON: &str = "1e-4";

#[derive(Clone, Debug)]
enum Text {
    Formula { formula: Formula, literal: Option<Box<Tolerance>>, extras: Vec<Extra> },
    Function(Box<Function>),
}

#[derive(Clone, Debug)]
pub(crate) struct Code {
    text: Text,
    /// The inputs that the verdict depends on.
    deciding: Vec<usize>,
    pub motion: Motion,
    /// What it gives back besides its verdict.
    pub outputs: Vec<Output>,
    /// The largest small number that it adds to another or takes from it.
    pub slop: f64,
}

/// Which names a formula may bring besides those that it is offered.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Others {
    None,
    /// Velocities, directions and times, by their usual names.
    Motion,
    Any,
}

/// Numbers a formula's extra inputs in the order in which it names them.
struct Names<'a> {
    /// Those of a row, and then the extra ones that are offered.
    offered: Vec<&'a str>,
    others: Others,
    extras: Vec<Extra>,
}

fn kind_of(name: &str) -> ExtraKind {
    let stem = name.trim_end_matches(['1', '2']).replace('_', "");
    let shape = name.ends_with(['1', '2']).then(|| usize::from(name.ends_with('2')));
    let axis = usize::from(stem.ends_with('y'));
    match &*stem {
        "vx" | "vy" | "velx" | "vely" => ExtraKind::Velocity { shape, axis },
        "dirx" | "diry" => ExtraKind::Direction { axis },
        "dt" => ExtraKind::Time,
        _ => ExtraKind::Other,
    }
}

impl Scope for Names<'_> {
    fn resolve(&mut self, name: &str, bound: &[&str]) -> Result<Meaning, String> {
        let (found, lower) = (Inputs(&self.offered).resolve(name, bound), name.to_lowercase());
        // The language's own constants are looked up only after the scope has failed.
        let is_taken = name == name.to_uppercase() || matches!(name, "true" | "false");
        let is_welcome = match self.others {
            Others::None => false,
            Others::Motion => kind_of(&lower) != ExtraKind::Other,
            Others::Any => !is_taken && !name.contains("::") && !INPUTS[..EPS].contains(&&*lower),
        };
        match found {
            Ok(Meaning::Input(index)) if index >= EXTRAS => {}
            Err(_) if is_welcome => {}
            _ => return found,
        }
        let place = self.extras.iter().position(|extra| extra.name == lower).unwrap_or_else(|| {
            self.extras.push(Extra { kind: kind_of(&lower), name: lower, default: None });
            self.extras.len() - 1
        });
        Ok(Meaning::Input(EXTRAS + place))
    }
}

/// Finds the first small literal that acts as a tolerance, and has ε take its place.
fn lift_tolerance(formula: &mut Formula) -> Option<Tolerance> {
    let number = |step: usize| match formula.steps[step].op {
        Op::Constant(index) => Some(&formula.constants[index]),
        _ => None,
    };
    let acting = formula.steps.iter().find_map(|step| {
        let fits = |value: f64| match step.op {
            Op::Multiply => value < LARGEST_SHARE,
            Op::Add | Op::Subtract | Op::Negate => value <= LARGEST_TOLERANCE,
            Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => {
                let is_of_abs = step.used().iter().any(|&at| formula.steps[at].op == Op::Abs);
                value <= LARGEST_TOLERANCE || (is_of_abs && value < 1.0)
            }
            _ => false,
        };
        step.used()
            .iter()
            .filter_map(|&at| number(at))
            .find(|it| it.value() > 0.0 && fits(it.value()))
    });
    let value = acting?.clone();
    let same = |at: &usize| number(*at).is_some_and(|it| it.value() == value.value());
    let places: Vec<usize> = (0..formula.steps.len()).filter(same).collect();
    let spans = places.iter().map(|&at| formula.steps[at].span.clone()).collect();
    places.iter().for_each(|&at| formula.steps[at].op = Op::Input(EPS));
    Some(Tolerance { text: value.text().into(), spans, value })
}

fn slop(formula: &Formula) -> f64 {
    let sums = formula.steps.iter().filter(|step| matches!(step.op, Op::Add | Op::Subtract));
    let terms = sums.flat_map(|sum| sum.used()).filter_map(|&at| match formula.steps[at].op {
        Op::Constant(at) => Some(formula.constants[at].value().abs()),
        _ => None,
    });
    terms.filter(|&term| term <= LARGEST_TOLERANCE).fold(0.0, f64::max)
}

/// Whether a function that was written for `form` can be given this kind of shape. One that ignores
/// an angle can, and is then wrong.
pub(super) fn takes(form: Kind, kind: Kind) -> bool {
    form == kind || (form.is_rect() && kind.is_rect())
}

/// Whether reading a function that was written for `form` as one for `kind` would take a side for
/// a radius, or the other way round.
fn clashes(form: Kind, kind: Kind) -> bool {
    (form.is_rect() && (kind.has_radius() || kind == Kind::Point))
        || (form.has_radius() && kind.is_rect())
}

impl Code {
    fn new(text: Text, kinds: [Kind; 2]) -> Self {
        let motion = Motion::default();
        let mut code = Self { text, deciding: Vec::new(), motion, outputs: Vec::new(), slop: 0.0 };
        code.motion = Motion::of(code.extras(), kinds);
        if let Text::Function(function) = &mut code.text {
            code.outputs = outputs(function, &code.motion);
        }
        let formula = code.formula();
        let is_needed = feeding(&formula.steps, [formula.result]);
        let needed = formula.steps.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed);
        let deciding = needed.filter_map(|(step, _)| step.input()).collect();
        (code.deciding, code.slop) = (deciding, slop(formula));
        code
    }

    /// A formula that may read the inputs for which `offers` holds, and the `named` numbers.
    pub fn of_formula(
        text: &str,
        offers: impl Fn(usize) -> bool,
        named: &[&str],
        others: Others,
    ) -> Result<Self, FormulaError> {
        // A table's own column, such as dx1, comes before a vertex of the same name.
        let own = |(input, name): (usize, &'static str)| {
            if offers(input) && (input <= EPS || !named.contains(&name)) { name } else { "" }
        };
        let offered =
            INPUTS.into_iter().enumerate().map(own).chain(named.iter().copied()).collect();
        let mut names = Names { offered, others, extras: Vec::new() };
        let mut formula = Formula::condition(text, &mut names)?;
        let has_epsilon = formula.inputs().any(|input| input == EPS);
        let literal = if has_epsilon { None } else { lift_tolerance(&mut formula).map(Box::new) };
        let kinds = Shapes::reading(&formula).kinds;
        Ok(Self::new(Text::Formula { formula, literal, extras: names.extras }, kinds))
    }

    /// A function, for the shapes of a layout.
    pub fn of_function(
        text: &str,
        choices: &Choices,
        layout: &PairLayout,
    ) -> Result<Self, FormulaError> {
        let mut choices = Choices { origin: layout.origin, ..choices.clone() };
        for shape in (0..2).filter(|&shape| layout.kinds[shape] == Kind::Polygon) {
            choices.vertices[shape] = layout.vertices[shape];
        }
        let fits = |function: &Function| {
            (0..2).all(|shape| takes(function.forms[shape], layout.kinds[shape]))
        };
        let natural = Function::read(text, &choices);
        let function = match natural {
            Ok(function) if fits(&function) => function,
            Ok(function)
                if (0..2).any(|shape| clashes(function.forms[shape], layout.kinds[shape])) =>
            {
                return Err(other_shapes(&function, layout));
            }
            _ => {
                let told = Function::read(text, &Choices { forms: Some(layout.kinds), ..choices });
                match told.ok().filter(|it| it.formula.inputs().all(|input| layout.offers(input))) {
                    Some(function) => function,
                    None => return Err(other_shapes(&natural?, layout)),
                }
            }
        };
        for shape in (0..2).filter(|&shape| layout.kinds[shape] == Kind::Polygon) {
            let has = layout.vertices[shape];
            if let Some(count) = function.vertices[shape].filter(|&count| count != has) {
                let message = format!(
                    "shape {} has {has} vertices, but the function takes {count}",
                    shape + 1
                );
                return Err(FormulaError::new(message, header(&function)));
            }
        }
        Ok(Self::new(Text::Function(function.into()), layout.kinds))
    }

    pub fn formula(&self) -> &Formula {
        match &self.text {
            Text::Formula { formula, .. } => formula,
            Text::Function(function) => &function.formula,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.text {
            Text::Formula { .. } => None,
            Text::Function(function) => Some(function),
        }
    }

    /// The tolerance that is written in the text, and whose place ε takes.
    pub fn literal(&self) -> Option<&Tolerance> {
        match &self.text {
            Text::Formula { literal, .. } => literal.as_deref(),
            Text::Function(function) => function.driven.map(|index| &function.tolerances[index]),
        }
    }

    /// The inputs from [`EXTRAS`] on.
    pub fn extras(&self) -> &[Extra] {
        match &self.text {
            Text::Formula { extras, .. } => extras,
            Text::Function(function) => &function.extras,
        }
    }

    /// The value of an extra input that nobody has given.
    pub fn usual(&self, extra: &Extra) -> f64 {
        let place = self.extras().iter().position(|own| own == extra).unwrap_or_default();
        self.motion.usual(EXTRAS + place, extra, self.is_swept())
    }

    /// The ε that it is run with: one that is `given`, or else the one that is written in it.
    pub fn epsilon(&self, given: Option<&Typed>) -> Typed {
        usual_epsilon(given.or(self.literal().map(|literal| &literal.value)))
    }

    /// ε as the row holds it. A function's literal has a type of its own, and is rounded to that.
    pub fn stored_epsilon(&self, epsilon: &Typed, precision: Precision) -> f64 {
        let is_typed = self.function().is_some() && self.literal().is_some();
        epsilon.stored(if is_typed { Precision::F64 } else { precision })
    }

    /// Whether the verdict depends on ε. One that does not is held to the truth with no tolerance.
    pub fn is_tolerant(&self) -> bool {
        self.deciding.contains(&EPS)
    }

    /// The extra inputs that the verdict depends on.
    pub fn deciding_extras(&self) -> impl Iterator<Item = &Extra> {
        let is_deciding = |(place, _): &(usize, _)| self.deciding.contains(&(EXTRAS + place));
        self.extras().iter().enumerate().filter(is_deciding).map(|(_, extra)| extra)
    }

    /// Whether the verdict depends on a velocity or a direction, and so is no relation of the pair.
    pub fn is_swept(&self) -> bool {
        self.deciding_extras()
            .any(|it| matches!(it.kind, ExtraKind::Velocity { .. } | ExtraKind::Direction { .. }))
    }

    /// Whether it throws on a row rather than answering. Its verdict then counts as false.
    pub fn throws(&self, row: &[f64], precision: Precision) -> bool {
        self.function().and_then(|function| function.raises).is_some_and(|step| {
            let mut values = Vec::new();
            self.formula().run(row, precision, &mut values);
            values[step] != 0.0
        })
    }

    pub fn takes_integers(&self) -> bool {
        self.function().is_some_and(|function| function.whole_numbers)
    }
}

impl Shapes {
    /// From the inputs that a formula reads.
    pub fn of_formula(text: &str) -> Result<Self, FormulaError> {
        Ok(Self::reading(Code::of_formula(text, |_| true, &[], Others::Any)?.formula()))
    }
}

pub(crate) fn usual_epsilon(given: Option<&Typed>) -> Typed {
    given.cloned().unwrap_or_else(|| USUAL_EPSILON.parse().unwrap_or_default())
}

fn header(function: &Function) -> std::ops::Range<usize> {
    function.names.first().map_or(0..0, |name| name.span.clone())
}

fn other_shapes(function: &Function, layout: &PairLayout) -> FormulaError {
    let [[a, b], [c, d]] = [function.forms, layout.kinds].map(|kinds| kinds.map(Kind::name));
    let message = format!("`{}` takes the shapes {a},{b}, but these are {c},{d}", function.name);
    FormulaError::new(message, header(function))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, others: Others) -> Result<Code, FormulaError> {
        Code::of_formula(text, |_| true, &[], others)
    }

    #[test]
    fn a_literal_tolerance_is_found_and_other_literals_are_left() {
        let literal = |text| {
            read(text, Others::None).unwrap().literal().map(|it| (it.value.value(), it.spans.len()))
        };
        assert_eq!(literal("abs(x1 - x2 - r1) < 1e-4f"), Some((1e-4, 1)));
        assert_eq!(literal("x1 - x2 < 0.001 && x1 - x2 > -0.001"), Some((0.001, 2)));
        assert_eq!(literal("abs(x1 - x2) <= r1 * 1e-6"), Some((1e-6, 1)));
        assert_eq!(literal("abs(x1 - x2) <= (w1 + w2) * 0.5 && x1 > 0"), None);
        assert_eq!(literal("abs(x1 - x2) < eps + 1e-4"), None);
    }

    #[test]
    fn a_velocity_is_an_input_but_a_slip_of_the_pen_is_not() {
        assert!(read("x1 + vx1*dt > x2", Others::Motion).unwrap().is_swept());
        assert!(!read("unused = vx; x1 > x2", Others::Motion).unwrap().is_swept());
        assert!(read("r1 + r3 > 0", Others::Motion).is_err());
        assert_eq!(read("x1 < range && true", Others::Any).unwrap().extras().len(), 1);
    }
}
