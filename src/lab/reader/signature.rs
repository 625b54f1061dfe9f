//! Writes down what it takes to call a function, for an example, an exported test or an adapter.

use super::assemble::{Linear, RectLayout, linear};
use super::run::{Input, Returned, Run};
use super::syntax::{Expr, Header, Kind, Program, Purpose, Routine, Type};
use super::words::words;
use super::{Anchor, Argument, Function, Given, Measure, Name, Signature};
use crate::lab::PairLayout as Rows;

/// A struct or a class of the text's own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declared {
    pub name: String,
    /// In the order of the text. None has a value.
    pub fields: Vec<Argument>,
    /// The parameters of each constructor. One is named for the field that it is stored in
    /// unchanged, and otherwise has no name.
    pub constructors: Vec<Vec<Argument>>,
}

impl Function {
    /// Why a call of it cannot be written, if it cannot.
    pub fn why_no_call(&self) -> Option<&'static str> {
        if self.name == "fragment" && !self.signature.text.contains("fragment(") {
            return Some("it is bare statements, with no header");
        }
        let reason = "it takes the variants of an enum, and those cannot be built here";
        self.signature.takes_variants.then_some(reason)
    }

    /// How a number of a shape, as the function means it, comes from a row. `None` for an angle in
    /// radians.
    pub fn linear(&self, shape: usize, measure: Measure, rows: &Rows) -> Option<Linear> {
        let (anchor, y_down) = (self.anchors[shape].unwrap_or(Anchor::Centre), self.y_down);
        let layout = RectLayout { origin: rows.origin, anchor, y_down: y_down.unwrap_or(false) };
        linear(shape, measure, rows.kinds[shape], layout)
    }
}

fn spelt(ty: Type) -> String {
    let element = if ty.element.is_empty() { String::new() } else { format!("<{}>", ty.element) };
    format!("{}{element}{}", ty.name, if ty.list { "[]" } else { "" })
}

fn argument(inputs: &[Input], input: &Input, names: &[Name]) -> Argument {
    let members = input.children.iter().map(|&child| argument(inputs, &inputs[child], names));
    let members: Vec<_> = members.filter(|member| member.value != Given::Unused).collect();
    let value = match names
        .iter()
        .position(|name| name.path == input.path && name.span == input.span.range())
    {
        Some(name) => Given::Name(name),
        None if members.is_empty() => Given::Unused,
        None => Given::Members(members),
    };
    Argument {
        name: input.name.clone(),
        type_text: spelt(input.ty),
        passing: input.ty.passing,
        getter: input.getter,
        value,
    }
}

fn blank(name: &str, ty: Type) -> Argument {
    let (name, passing) = (name.into(), ty.passing);
    Argument { name, type_text: spelt(ty), passing, getter: false, value: Given::Unused }
}

/// Adds each `field = value` that a constructor always does, with the value's name if it is one.
fn stores<'a>(expr: &Expr<'a>, found: &mut Vec<(&'a str, Option<&'a str>)>) {
    let store = |target: &Expr<'a>, value: &Expr<'a>| {
        let is_field = match &target.kind {
            Kind::Member(owner, _) => matches!(owner.last_name(), Some("this" | "self")),
            _ => true,
        };
        let value = value.last_name().filter(|_| matches!(value.kind, Kind::Name(_)));
        Some((target.last_name().filter(|_| is_field)?, value))
    };
    match &expr.kind {
        Kind::Block(all) | Kind::Sequence(all) => all.iter().for_each(|it| stores(it, found)),
        Kind::Assign(None, target, value) => match (&target.kind, &value.kind) {
            (Kind::Record(_, targets), Kind::Record(_, values)) => {
                found.extend(targets.iter().zip(values).filter_map(|(a, b)| store(&a.1, &b.1)));
            }
            _ => found.extend(store(target, value)),
        },
        Kind::Assign(Some(_), target, _) => found.extend(store(target, expr)),
        _ => {}
    }
}

fn constructor(routine: &Routine) -> Vec<Argument> {
    let mut stored = Vec::new();
    routine.body.iter().for_each(|body| stores(body, &mut stored));
    let is_stored_once = |field: &str| stored.iter().filter(|it| it.0 == field).count() == 1;
    let parameters = routine.header.parameters.iter().map(|parameter| {
        let name = parameter.pattern.last_name();
        let field = stored.iter().find(|it| name.is_some() && it.1 == name && is_stored_once(it.0));
        blank(field.map_or("", |it| it.0), parameter.ty)
    });
    parameters.collect()
}

fn declared(program: &Program, name: &str) -> Declared {
    let fields = program.variables.iter().filter(|it| it.owner == Some(name));
    let constructors = program
        .routines
        .iter()
        .filter(|it| it.header.purpose == Purpose::Constructor && it.header.owner == Some(name));
    Declared {
        name: name.into(),
        fields: fields.map(|field| blank(field.name, field.ty)).collect(),
        constructors: constructors.map(constructor).collect(),
    }
}

/// The path of the output that says whether there is a hit.
fn flag(run: &Run) -> Option<String> {
    let Returned::Verdict(verdict) = run.returned else { return None };
    let varies = |output: &&(String, usize)| {
        run.graph.is_flag(output.1) && run.graph.known(output.1).is_none()
    };
    let says_hit = |path: &str| {
        let starts =
            ["hit", "collid", "collision", "intersect", "overlap", "touch", "found", "count", "0"];
        words(path).iter().any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    let flags = || run.outputs.iter().filter(varies);
    let found = flags().find(|it| it.0.is_empty()).or_else(|| flags().find(|it| it.1 == verdict));
    Some(found.or_else(|| flags().find(|it| says_hit(&it.0)))?.0.clone())
}

pub fn signature(program: &Program, header: &Header, run: &Run, names: &[Name]) -> Signature {
    let inputs = &run.inputs;
    let mut roots = inputs
        .iter()
        .filter(|input| input.parent.is_none())
        .map(|input| argument(inputs, input, names));
    let receiver =
        roots.next().filter(|this| this.value != Given::Unused || header.receiver.is_some());
    let is_method = header.receiver.is_some()
        || program.language.has_implicit_this()
        || program.language == super::Language::JavaScript;
    // A long text has many types, of which a call needs few.
    let is_handed = |name: &&str| inputs.iter().any(|input| input.ty.name == *name);
    let types = program.types.iter().map(|&(name, _)| name).filter(is_handed);
    Signature {
        owner: header.owner.map(String::from),
        is_static: header.is_static || header.owner.is_some() && !is_method,
        receiver,
        arguments: roots.collect(),
        has_self: inputs.first().is_some_and(|this| !this.path.is_empty()),
        declared_types: types.map(|name| declared(program, name)).collect(),
        outputs: run.outputs.iter().map(|output| output.0.clone()).collect(),
        flag: flag(run),
        implied_miss: run.implied_miss.clone(),
        miss: run.facts.miss.clone(),
        takes_variants: program.language == super::Language::Rust && !run.kinds.is_empty(),
        text: program.text.into(),
        returns: spelt(header.returns),
    }
}
