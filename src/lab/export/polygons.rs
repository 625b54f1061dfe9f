//! A list of vertices in an adapter, whose length is known only when a pair is read.
//!
//! The function was read for a polygon of a few vertices. Its first is written for any index `k`, and
//! repeated by a loop.

use super::arguments::{Builder, is_list};
use super::unread::Handed;
use crate::formula::row::MOST_VERTICES;
use crate::lab::reader::Language::{self, *};
use crate::lab::reader::{Argument, Given, Measure, Role};

/// A coordinate of vertex `k`, in an adapter's flat list.
pub(super) fn coordinate(list: &str, axis: usize, language: Language) -> String {
    match axis + usize::from(language == Lua) {
        0 => format!("{list}[2 * k]"),
        offset => format!("{list}[2 * k + {offset}]"),
    }
}

/// How many vertices an adapter has read for a shape.
pub(super) fn count(prefix: &str, shape: usize, language: Language) -> String {
    let list = format!("{prefix}vertices{}", shape + 1);
    match language {
        C | Cpp => format!("{prefix}count{}", shape + 1),
        CSharp => format!("{list}.Length / 2"),
        Java | JavaScript => format!("{list}.length / 2"),
        Lua => format!("#{list} / 2"),
        Python | GdScript => format!("len({list}) // 2"),
        Rust => format!("{list}.len() / 2"),
    }
}

/// The shape and the vertex of the first number in a value.
fn vertex(handed: &Handed, value: &Given) -> Option<(usize, usize)> {
    match value {
        Given::Name(at) => match handed.numbers[*at].0 {
            Role::Shape(shape, Measure::Vertex(k, _)) => Some((shape, k)),
            _ => None,
        },
        Given::Members(all) => vertex(handed, &all.first()?.value),
        Given::Unused => None,
    }
}

/// The shape that a value lists the vertices of, one to an item, and the first of those.
fn listed<'a>(handed: &Handed, argument: &'a Argument) -> Option<(usize, &'a Argument)> {
    let Given::Members(items) = &argument.value else { return None };
    let (shape, _) =
        vertex(handed, &argument.value).filter(|_| is_list(items) && items.len() > 2)?;
    let is_its_own =
        |item: &Argument| vertex(handed, &item.value) == item.name.parse().ok().map(|k| (shape, k));
    items.iter().all(is_its_own).then_some((shape, &items[0]))
}

/// Whether each vertex of a shape is in a list that a loop can build.
pub(super) fn can_be_looped(handed: &Handed, shape: usize, language: Language) -> bool {
    let is_static = matches!(language, C | Cpp | Java | CSharp);
    let mut pending: Vec<_> =
        handed.receiver.iter().chain(&handed.arguments).map(|it| (it, true)).collect();
    while let Some((argument, is_parameter)) = pending.pop() {
        let kind = &argument.type_text;
        let is_array = matches!(language, C | Cpp) || kind.ends_with("[]");
        match &argument.value {
            _ if listed(handed, argument).is_some() && (!is_static || is_parameter && is_array) => {
            }
            Given::Members(all) => pending.extend(all.iter().map(|it| (it, false))),
            value if vertex(handed, value).is_some_and(|it| it.0 == shape) => return false,
            _ => {}
        }
    }
    true
}

impl Builder<'_> {
    /// The list as one expression, in the languages that can loop in one.
    pub fn looped(&self, argument: &Argument) -> Option<String> {
        let (shape, first) = listed(self.handed, argument)?;
        let (count, item) = (self.counts[shape].as_ref()?, self.expression(first)?);
        Some(match self.language() {
            Python => format!("[{item} for k in range({count})]"),
            JavaScript => format!("Array.from({{ length: {count} }}, (_, k) => ({item}))"),
            Lua => format!(
                "(function() local all = {{}} for k = 0, {count} - 1 do all[#all + 1] = {item} end return all end)()"
            ),
            Rust => format!("(0..{count}).map(|k| {item}).collect::<Vec<_>>()"),
            _ => return None,
        })
    }

    /// The statements that make a variable of the list, in the other languages.
    pub fn loop_into(&self, name: &str, argument: &Argument) -> Option<Vec<String>> {
        let (shape, first) = listed(self.handed, argument)?;
        let (count, kind) = (self.counts[shape].as_ref()?, self.spelt(&argument.type_text));
        let item = self.spelt(argument.type_text.trim_end_matches(['[', ']']));
        let declaration = match self.language() {
            Cpp if kind.contains('<') => format!("{kind} {name}({count});"),
            C | Cpp => format!("{item} {name}[{MOST_VERTICES}];"),
            Java | CSharp => format!("{kind} {name} = new {item}[{count}];"),
            _ => return None,
        };
        let mut sets = Vec::new();
        self.assign(name, std::slice::from_ref(first), &mut sets);
        let sets =
            sets.join(" ").replace(&format!("{name}[{}]", first.name), &format!("{name}[k]"));
        Some(vec![declaration, format!("for (int k = 0; k < {count}; k++) {{ {sets} }}")])
    }
}
