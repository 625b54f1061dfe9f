//! Writes down what it takes to call a function, for an exported test.

use super::run::Input;
use super::syntax::{Header, Program, Type};
use super::{Argument, Given, Name, Signature};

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

pub fn signature(
    program: &Program,
    header: &Header,
    inputs: &[Input],
    names: &[Name],
) -> Signature {
    let mut roots = inputs
        .iter()
        .filter(|input| input.parent.is_none())
        .map(|input| argument(inputs, input, names));
    let receiver =
        roots.next().filter(|this| this.value != Given::Unused || header.receiver.is_some());
    let is_method = header.receiver.is_some()
        || program.language.has_implicit_this()
        || program.language == super::Language::JavaScript;
    let declared = program.types.iter().map(|&(name, _)| name);
    Signature {
        owner: header.owner.map(String::from),
        is_static: header.is_static || header.owner.is_some() && !is_method,
        receiver,
        arguments: roots.collect(),
        declared_types: declared.map(String::from).collect(),
        returns: spelt(header.returns),
    }
}
