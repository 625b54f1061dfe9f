//! Hands the tested function its inputs, and finds a verdict in what it returns or does.

use super::{
    Doubt, Expr, Graph, Input, Kind, Language, Machine, Number, Outcome, Scalar, Type, Value,
};
use crate::formula::{Form, Typed};
use crate::lab::reader::logic::settled;
use crate::lab::reader::syntax::{Header, Parameter, RESULTS, Span};
use crate::lab::reader::words::{self, Word, is_among};
use crate::lab::reader::{Passing, entry};
use crate::text::excerpt;

/// The names of a field or a flag that says whether there is a hit.
const HITS: &str = "hit hits collided colliding collides collision collide intersects intersecting intersect \
                    intersected overlaps overlapping overlap touching result found";
/// The words of a string or a variant that says there is none.
const MISSES: &str =
    "none no miss missed nothing outside separate separated apart disjoint false null empty";

/// How many of the things that were left out the user is told of.
const MOST_TOLD: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum Returned {
    Verdict(usize),
    Number(usize),
    /// A vector, and the test that there is one.
    Vector {
        steps: [usize; 2],
        exists: usize,
    },
}

/// What comes of running a function.
pub struct Run<'a> {
    pub graph: Graph,
    /// The first is `this`. The parameters are the others that have no parent.
    pub inputs: Vec<Input<'a>>,
    pub returned: Returned,
    /// The inputs that the caller will find changed, each with the step of its new value.
    pub changed: Vec<(usize, usize)>,
    /// The other numbers that it gives back, by their paths, such as `normal.x`.
    pub outputs: Vec<(String, usize)>,
    /// The test that the function throws, if it ever may.
    pub raises: Option<usize>,
    /// The kinds of shape that its tests of types were answered by.
    pub kinds: Vec<String>,
    pub lessons: super::Lessons,
    pub doubts: Vec<Doubt>,
}

pub struct Ending {
    returned: Returned,
    changed: Vec<(usize, usize)>,
    outputs: Vec<(String, usize)>,
}

fn says_hit(name: &str) -> bool {
    let all = words::words(name);
    all.iter().any(|word| is_among(word, HITS))
        && all.iter().all(|word| is_among(word, HITS) || is_among(word, "is has did are m b"))
}

impl<'a> Machine<'a> {
    pub(super) fn enter(&mut self, entry: usize) -> Outcome<Ending> {
        let routine = &self.program.routines[entry];
        let header = &routine.header;
        self.graph.at = header.span;
        let this = self.input(None, "", Type::named(header.owner.unwrap_or("")))?;
        self.inputs[this].path = header
            .receiver
            .unwrap_or(
                if self.program.text.contains("this.") && !self.language.has_implicit_this() {
                    "this"
                } else {
                    ""
                },
            )
            .into();
        self.receiver = self.input_value(this, false);
        for used in self.program.libraries.0.iter().filter(|used| !used.engine.note.is_empty()) {
            self.doubt(used.engine.note);
        }
        let mut given = Vec::new();
        for (at, parameter) in header.parameters.iter().enumerate() {
            given.push(self.at(parameter.pattern.span, |machine| {
                machine.parameter(at, parameter, header.owner)
            })?);
        }
        let value = self.run_routine(entry, Some(self.receiver), &given, 0)?;
        if !self.running {
            return Err(header.span.fault("this function always throws"));
        }
        self.read_forgotten_sizes(header);
        let mut changed = self.changes()?;
        let returned = match value {
            Value::Nothing | Value::Unset => {
                self.verdict_by_effect(&changed).map(Returned::Verdict)
            }
            _ => self.returned(value, header.name),
        };
        // If something was left out, that is most likely why there is no answer.
        let first_fault = self.graph.faults.first().cloned();
        let returned = match returned.map_err(|fault| first_fault.clone().unwrap_or(fault))? {
            Returned::Vector { steps, exists } => {
                let exists = settled(&mut self.graph, exists)?;
                match steps.into_iter().try_for_each(|step| self.known_step(step)) {
                    Ok(()) => Returned::Vector { steps, exists },
                    Err(fault)
                        if self.graph.known(exists).is_some() || entry::pushes(header.name) =>
                    {
                        return Err(fault);
                    }
                    Err(_) => Returned::Verdict(exists),
                }
            }
            Returned::Number(step) => self.known_step(step).map(|()| Returned::Number(step))?,
            Returned::Verdict(test) => Returned::Verdict(settled(&mut self.graph, test)?),
        };
        if let (Returned::Verdict(test), Some(fault)) = (returned, first_fault)
            && self.graph.known(test).is_some()
        {
            return Err(fault);
        }
        let changes = changed.iter().map(|change| change.1).chain(self.lost_change);
        if let Err(fault) = changes.into_iter().try_for_each(|step| self.known_step(step)) {
            if entry::pushes(header.name) || entry::responds(header.name) {
                return Err(fault);
            }
            changed.clear();
        }
        let mut outputs = self.outputs(value);
        outputs.retain(|output| self.graph.unknown(output.1).is_none());
        for fault in self.graph.faults.clone().into_iter().take(MOST_TOLD) {
            let text = excerpt(self.program.text[fault.span.clone()].trim());
            self.graph.at = Span::of(&fault.span);
            self.doubt(format!("the code at `{text}` cannot be run here, so it is left out, and what it gives or moves is not checked"));
        }
        Ok(Ending { returned, changed, outputs })
    }

    pub(super) fn finish(mut self, Ending { returned, changed, outputs }: Ending) -> Run<'a> {
        self.mark_corners();
        let raises = Some(self.raises).filter(|&raises| self.graph.known(raises).is_none());
        Run {
            graph: self.graph,
            inputs: self.inputs,
            returned,
            changed,
            outputs,
            raises,
            kinds: self
                .kinds
                .into_iter()
                .map(|it| it.1)
                .filter(|it| words::form_named(it).is_some())
                .collect(),
            lessons: self.lessons,
            doubts: self.doubts,
        }
    }

    /// A size that the function forgets is still part of its shape, if a parameter or a type has it.
    fn read_forgotten_sizes(&mut self, header: &Header) {
        let is_size = |name: &str| {
            words::says(name, |word| matches!(word, Word::Radius | Word::Diameter | Word::Side(_)))
                && !words::words(name).iter().any(|word| is_among(word, "range reach"))
        };
        let is_of_centre = words::words(header.name).iter().any(|word| {
            words::noun(word) == Some(Form::Point)
                || matches!(words::meaning(word), Some(Word::Centre | Word::Position))
        });
        let roots = 0..=header.parameters.len();
        for input in roots.clone() {
            let Input { name, ty, .. } = self.inputs[input].clone();
            if !self.is_structured(input) {
                if words::names_measure(&name)
                    && words::names_number(&name)
                    && ty.passing == Passing::Value
                {
                    self.leaf(input).ok();
                }
                continue;
            }
            let members = |at: usize| {
                self.inputs[at].children.iter().map(|&child| self.inputs[child].name.clone())
            };
            let is_bare = self.inputs[input].children.iter().all(|&child| {
                let name = &self.inputs[child].name;
                !is_size(name)
                    && words::says(name, |word| {
                        matches!(word, Word::Axis(_) | Word::Centre | Word::Position)
                    })
            });
            let form = words::form_named(ty.name);
            if is_of_centre || !is_bare || !matches!(form, Some(Form::Circle | Form::Rect)) {
                continue;
            }
            let twins = roots.clone().filter(|&other| self.inputs[other].ty.name == ty.name);
            let mut sizes: Vec<_> = twins.flat_map(members).filter(|name| is_size(name)).collect();
            if sizes.is_empty() {
                let fields = self
                    .program
                    .variables
                    .iter()
                    .filter(|it| it.owner == Some(ty.name) && !it.ty.constant);
                sizes.extend(fields.map(|it| it.name.to_string()).filter(|name| is_size(name)));
            }
            let object = self.input_value(input, true);
            for name in sizes {
                self.member(object, &name).and_then(|size| self.number(size)).ok();
            }
        }
    }

    fn parameter(
        &mut self,
        at: usize,
        parameter: &'a Parameter<'a>,
        owner: Option<&'a str>,
    ) -> Outcome<(Option<usize>, Value<'a>)> {
        let name =
            parameter.pattern.last_name().map_or_else(|| format!("shape{}", at + 1), String::from);
        let mut ty = parameter.ty;
        if ty.name == "Self" || ty.name.is_empty() && is_among(&name, "other that another") {
            ty.name = owner.unwrap_or("");
        } else if ty.name.is_empty() {
            let is_named = |class: &&str| words::words(&name).contains(&class.to_lowercase());
            ty.name =
                self.program.types.iter().map(|&(class, _)| class).find(is_named).unwrap_or("");
        }
        let input = self.input(None, &name, ty)?;
        match &parameter.default {
            Some(Expr { kind: Kind::Number(..) | Kind::Name(_) | Kind::Member(..), .. }) => {
                self.inputs[input].default =
                    parameter.default.as_ref().and_then(|default| self.default(default));
            }
            // An option such as `inclusive = true` is left as the text has it.
            Some(default @ Expr { kind: Kind::Truth(_) | Kind::Nothing | Kind::Text(_), .. })
                if !words::names_measure(&name) =>
            {
                return self.eval(default).map(|value| (None, value));
            }
            _ => {}
        }
        let value = self.input_value(input, false);
        if ty.passing == Passing::Value || ty.list {
            return Ok((None, value));
        }
        let cell = self.cell(value, Type { passing: Passing::Value, ..ty });
        self.cells[cell].input = Some(input);
        let is_pointer = ty.passing == Passing::Pointer && self.language.is_c_or_cpp()
            || self.language == Language::Rust;
        Ok(if is_pointer { (None, Value::Pointer(cell)) } else { (Some(cell), value) })
    }

    /// The constant that a parameter has by default.
    fn default(&mut self, expr: &'a Expr<'a>) -> Option<(Typed, Span)> {
        let Value::Number(number) = self.eval(expr).ok()? else { return None };
        let formula = &self.graph.formula;
        let crate::formula::Op::Constant(constant) = formula.steps[number.step].op else {
            return None;
        };
        let site = self.graph.sites.iter().find(|site| site.constant == constant);
        Some((formula.constants[constant].clone(), site.map_or(expr.span, |site| site.span)))
    }

    /// The numbers that were read from the inputs, and that now hold something else.
    fn changes(&mut self) -> Outcome<Vec<(usize, usize)>> {
        let written =
            self.writes.iter().filter_map(|(&cell, &value)| Some((self.cells[cell].input?, value)));
        let (mut pending, mut changed): (Vec<_>, _) = (written.collect(), Vec::new());
        while let Some((input, value)) = pending.pop() {
            if self.inputs[input].number.is_some() {
                changed.push((input, self.number(value)?.step));
            }
            for child in self.inputs[input].children.clone() {
                let name = self.inputs[child].name.clone();
                if let Ok(value) = self.member(value, &name) {
                    pending.push((child, value));
                }
            }
        }
        // What was written to a member itself counts for more than what its holder was given.
        changed.retain(|&(input, step)| {
            self.inputs[input].number.is_some_and(|number| number.step != step)
        });
        Ok(changed)
    }

    /// For a function that returns nothing: the flag that it sets, or whether it does anything.
    fn verdict_by_effect(&mut self, changed: &[(usize, usize)]) -> Outcome<usize> {
        let is_flag = |&(&cell, &value): &(&usize, &Value<'a>)| {
            let (Value::Number(Number { scalar, step }), Some(input)) =
                (value, self.cells[cell].input)
            else {
                return false;
            };
            let Input { name, number, .. } = &self.inputs[input];
            let counts = number.is_none()
                && (says_hit(name) || words::says(name, |word| word == Word::Count));
            self.graph.known(step).is_none() && (scalar == Scalar::Bool || counts)
        };
        if let Some((_, &flag)) = self.writes.iter().find(is_flag) {
            self.doubt(
                "the function returns nothing, so the flag that it sets is taken for its answer",
            );
            return self.truthy(flag);
        }
        let mut acts = self.truthy(self.read(self.effect))?;
        if self.graph.known(acts).is_some() {
            acts = self.graph.boolean(false);
            for &(input, step) in changed {
                let before = self.leaf(input)?.step;
                let differs = self.graph.test(crate::formula::Op::NotEqual, step, before);
                acts = self.graph.or(acts, differs);
            }
        }
        if self.graph.known(acts).is_some() {
            return Err(self.graph.at.fault("this function returns nothing and moves nothing; make it return whether the shapes collide"));
        }
        if changed.is_empty() {
            self.doubt("the function returns nothing, so a hit is whenever it acts");
        }
        Ok(acts)
    }

    fn returned(&mut self, value: Value<'a>, name: &str) -> Outcome<Returned> {
        let exists = self.exists(value)?;
        let is_optional = self.graph.known(exists).is_none();
        if self.is_vector(value)
            && let Ok(numbers) = self.components(value)
            && numbers.iter().all(|number| number.scalar != Scalar::Bool)
            && self.is_numeric_pair(value)
        {
            return Ok(Returned::Vector { steps: [numbers[0].step, numbers[1].step], exists });
        }
        Ok(match self.pointee(value) {
            Value::Number(number)
                if !self.graph.is_flag(number.step) && number.scalar != Scalar::Bool =>
            {
                Returned::Number(number.step)
            }
            _ => {
                // A response that is asked for is taken to be for a hit.
                let verdict = self.verdict(value, is_optional || entry::responds(name))?;
                Returned::Verdict(self.truthy(verdict)?)
            }
        })
    }

    /// Whether every side of the value is null or a vector, and none is `false` or a flag with a vector.
    fn is_numeric_pair(&self, value: Value<'a>) -> bool {
        let (mut pending, mut seen) = (vec![value], std::collections::BTreeSet::new());
        while let Some(value) = pending.pop() {
            match value {
                Value::Either(at) if seen.insert(at) => {
                    pending.extend([self.eithers[at].1, self.eithers[at].2])
                }
                Value::Number(_) | Value::Text(_) | Value::Unknown(_) => return false,
                Value::Object(id)
                    if self.objects[id].fields.iter().any(|&(_, cell)| {
                        matches!(
                            self.read(cell),
                            Value::Number(Number { scalar: Scalar::Bool, .. })
                        )
                    }) =>
                {
                    return false;
                }
                _ => {}
            }
        }
        true
    }

    /// Whether a returned value says that there is a hit.
    fn verdict(&mut self, value: Value<'a>, is_optional: bool) -> Outcome<Value<'a>> {
        let truth = match self.pointee(value) {
            Value::Either(at) => {
                return self.on_both(at, |machine, value| machine.verdict(value, true));
            }
            Value::Number(number) if number.scalar == Scalar::Bool || !is_optional => {
                return Ok(Value::truth(self.graph.nonzero(number.step)));
            }
            Value::Nothing | Value::Unset => false,
            unknown @ Value::Unknown(_) => return Ok(unknown),
            Value::Object(id) if let Some(unknown) = self.spoilt(id) => return Ok(unknown),
            Value::Text(text) | Value::Space(text) => {
                self.doubt(
                    "every answer counts as a hit, except one such as `none`, `miss` or `outside`",
                );
                !text.is_empty() && !words::words(text).iter().any(|word| is_among(word, MISSES))
            }
            Value::Object(id)
                if let Some(input) = self.objects[id].input
                    && !self.is_structured(input)
                    && !is_optional =>
            {
                return Err(self.graph.at.fault("this function only hands back one of its inputs"));
            }
            Value::Object(id) => {
                let fields = self.objects[id].fields.clone();
                let is_truth = |machine: &Self, cell| match machine.read(cell) {
                    Value::Number(number) => {
                        number.scalar == Scalar::Bool
                            || machine.graph.is_flag(number.step) && !machine.is_vector(value)
                    }
                    Value::Unknown(_) | Value::Either(_) => true,
                    _ => false,
                };
                let is_first_flag = |machine: &Self, cell| {
                    matches!(
                        machine.read(cell),
                        Value::Unknown(_) | Value::Number(Number { scalar: Scalar::Bool, .. })
                    )
                };
                let flag = fields.iter().find(|(name, cell)| {
                    is_truth(self, *cell) && says_hit(name)
                        || name == "0" && is_first_flag(self, *cell)
                });
                let first = fields.first().filter(|(_, cell)| {
                    self.objects[id].ty.name == RESULTS
                        && !matches!(self.read(*cell), Value::Number(_))
                });
                match flag.or(first) {
                    Some(&(_, cell)) if let Value::Number(number) = self.read(cell) => return self.truthy(number.into()).map(Value::truth),
                    Some(&(_, cell)) => return self.deeper(|machine| machine.verdict(machine.read(cell), true)),
                    None if is_optional => !fields.is_empty() || self.objects[id].input.is_some(),
                    None => return Err(self.beyond("what this function returns has no field such as `hit` to say whether the shapes collide")),
                }
            }
            _ => true,
        };
        Ok(Value::truth(self.graph.boolean(truth)))
    }
}
