//! Hands the tested function its inputs, runs it, and gathers what comes of that.

use super::{Doubt, Expr, Graph, Input, Kind, Language, Machine, ReadResult, Type, Value};
use crate::formula::{Form, Typed};
use crate::lab::reader::logic::settled;
use crate::lab::reader::syntax::{Header, Parameter, Span};
use crate::lab::reader::words::{self, Word, is_among};
use crate::lab::reader::{ImpliedMiss, Passing, entry};
use crate::text::excerpt;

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
    /// As in [`Signature`](crate::lab::reader::Signature).
    pub implied_miss: Option<ImpliedMiss>,
    /// Whether it returns nothing, and sets no flag.
    pub is_verdict_by_change: bool,
    /// The strings, variants and codes that it may return.
    pub labels: Vec<String>,
    /// The inputs that the caller will find changed, each with the step of its new value.
    pub changed: Vec<(usize, usize)>,
    /// The other numbers that it gives back, by their paths, such as `normal.x`.
    pub outputs: Vec<(String, usize)>,
    /// The test that the function throws, if it ever may.
    pub raises: Option<usize>,
    /// The kinds of shape that its tests of types were answered by.
    pub kinds: Vec<String>,
    pub facts: super::InputFacts,
    pub doubts: Vec<Doubt>,
}

pub struct Ending {
    is_verdict_by_change: bool,
    returned: Returned,
    changed: Vec<(usize, usize)>,
    outputs: Vec<(String, usize)>,
}

impl<'a> Machine<'a> {
    pub(super) fn enter(&mut self, entry: usize) -> ReadResult<Ending> {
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
        for used in self.libraries.0.iter().filter(|used| !used.engine.note.is_empty()) {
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
        let is_verdict_by_change = matches!(value, Value::Nothing | Value::Unset)
            && !changed.is_empty()
            && outputs.iter().all(|output| !self.graph.is_flag(output.1));
        Ok(Ending { is_verdict_by_change, returned, changed, outputs })
    }

    pub(super) fn finish(mut self, ending: Ending) -> Run<'a> {
        let Ending { is_verdict_by_change, returned, changed, outputs } = ending;
        self.mark_corners();
        let raises = Some(self.raises).filter(|&raises| self.graph.known(raises).is_none());
        Run {
            graph: self.graph,
            inputs: self.inputs,
            implied_miss: self.implied_miss,
            labels: self.labels,
            is_verdict_by_change,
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
            facts: self.facts,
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
    ) -> ReadResult<(Option<usize>, Value<'a>)> {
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
    fn changes(&mut self) -> ReadResult<Vec<(usize, usize)>> {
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
}
