//! The call of a user's function on one pair, in that function's language.

use super::arguments::{Builder, is_list};
use super::literal::literal;
use super::unread::Handed;
use crate::formula::Precision;
use crate::formula::row::{EPS, angle};
use crate::lab::reader::Language::{self, *};
use crate::lab::reader::{Argument, Function, Given, Passing, Role, Scalar};
use crate::lab::{Code, PairLayout};

/// What the object is called when the function is its method.
pub(super) const RECEIVER: &str = "subject";
/// Stands for the class of a method that was pasted without it.
const UNKNOWN_CLASS: &str = "YourClass";

/// One expression that calls a function on the pair in a row. A formula has none.
pub(crate) fn call(
    code: &Code,
    layout: &PairLayout,
    precision: Precision,
    row: &[f64],
) -> Option<String> {
    let function = code.function().filter(|function| function.why_no_call().is_none())?;
    let handed = Handed::of(function);
    let numbers = numbers(function, &handed, (layout, precision, row), literal);
    Some(
        Builder { function, handed: &handed, numbers, stands_alone: true, counts: [None, None] }
            .inline(),
    )
}

/// Each number that the function is handed for a row, as `write` has it.
pub(super) fn numbers(
    function: &Function,
    handed: &Handed,
    (layout, precision, row): (&PairLayout, Precision, &[f64]),
    write: fn(f64, Scalar, Language) -> String,
) -> Vec<String> {
    let mut steps = Vec::new();
    function.formula.run(row, precision, &mut steps);
    let unread = |role| match role {
        Role::Shape(shape, measure) => match function.linear(shape, measure, layout) {
            Some(it) => it.base.map_or(0.0, |base| row[base]) + it.factor * row[it.size],
            None => row[angle(shape)].to_radians(),
        },
        Role::Epsilon => row[EPS],
        role => f64::from(role == Role::One),
    };
    let number = |(at, &(role, scalar)): (usize, &(Role, Scalar))| {
        let value = function.names.get(at).map_or_else(|| unread(role), |name| steps[name.step]);
        write(value, scalar, function.language)
    };
    handed.numbers.iter().enumerate().map(number).collect()
}

/// Whether each member that is read from an argument is read from the receiver too.
fn is_alike(receiver: &Argument, argument: &Argument) -> bool {
    match (&receiver.value, &argument.value) {
        (Given::Members(own), Given::Members(its)) => {
            its.iter().all(|it| own.iter().any(|own| own.name == it.name))
        }
        _ => false,
    }
}

impl Builder<'_> {
    /// What stands before an argument that is not passed by value.
    fn prefix(&self, argument: &Argument) -> &'static str {
        let is_array = matches!(&argument.value, Given::Members(all) if is_list(all));
        match (self.language(), argument.passing) {
            (C | Cpp, Passing::Pointer) if !is_array => "&",
            (Rust, Passing::Reference) => "&",
            (Rust, Passing::MutableReference) => "&mut ",
            (CSharp, Passing::Pointer) => "out ",
            (CSharp, Passing::MutableReference) => "ref ",
            _ => "",
        }
    }

    /// The global variables that the function reads, which the reader holds as a receiver.
    fn globals(&self) -> Option<&[Argument]> {
        let (signature, receiver) = (&self.function.signature, self.handed.receiver.as_ref()?);
        let Given::Members(members) = &receiver.value else { return None };
        let has_globals = match self.language() {
            C | GdScript | JavaScript | Python | Lua => true,
            // A method that was pasted without its class may take one of its own kind.
            Cpp => !self.handed.arguments.iter().any(|it| is_alike(receiver, it)),
            Java | CSharp | Rust => false,
        };
        (has_globals && signature.owner.is_none() && !signature.has_self).then_some(members)
    }

    /// The object whose method the function is, with its type.
    fn receiver(&self) -> Option<Argument> {
        let receiver = self.handed.receiver.as_ref().filter(|_| self.globals().is_none())?;
        // A method that reads nothing of its object still needs one to be called on.
        let is_blank = receiver.value == Given::Unused && self.function.signature.owner.is_some();
        let value = match self.language() {
            Python if is_blank => return None,
            Rust | Lua if is_blank => Given::Members(Vec::new()),
            _ => receiver.value.clone(),
        };
        let other = self.handed.arguments.iter().find(|it| is_alike(receiver, it));
        let guess = match self.language() {
            JavaScript | Python | Lua => "",
            GdScript => "get_script()",
            _ => other.map_or(UNKNOWN_CLASS, |other| &other.type_text),
        };
        let type_text = self.function.signature.owner.clone().unwrap_or(guess.into());
        let passing = match self.function.moved.iter().any(Option::is_some)
            || self.source().contains("&mut self")
        {
            true => Passing::MutableReference,
            false => Passing::Value,
        };
        Some(Argument { name: RECEIVER.into(), type_text, passing, value, ..receiver.clone() })
    }

    /// A parameter that is untyped or cast, and has the receiver's members, is of the receiver's class.
    fn arguments(&self) -> Vec<Argument> {
        let typed = |argument: &Argument| {
            let is_own = self.handed.receiver.as_ref().is_some_and(|it| is_alike(it, argument));
            let is_cast =
                ["dynamic_cast", "instanceof"].iter().any(|it| self.source().contains(it));
            let is_vague = argument.type_text.is_empty() || argument.type_text == "Self" || is_cast;
            let class = self.function.signature.owner.clone().filter(|_| is_own && is_vague);
            Argument { type_text: class.unwrap_or(argument.type_text.clone()), ..argument.clone() }
        };
        self.handed.arguments.iter().map(typed).collect()
    }

    fn applied(&self, receiver: Option<String>, mut arguments: Vec<String>) -> String {
        let (language, Function { name, signature, .. }) = (self.language(), self.function);
        let callee = match (receiver, &signature.owner) {
            (Some(receiver), owner)
                if language == Lua
                    || owner.is_none() && matches!(language, Python | JavaScript) =>
            {
                arguments.insert(0, receiver);
                match owner {
                    Some(owner) => format!("{owner}.{name}"),
                    None if language == JavaScript => format!("{name}.call"),
                    None => name.clone(),
                }
            }
            (Some(receiver), _) if receiver.starts_with('{') => format!("({receiver}).{name}"),
            (Some(receiver), _) => format!("{receiver}.{name}"),
            (None, Some(owner)) => match language {
                Cpp | Rust if signature.is_static => format!("{owner}::{name}"),
                Cpp => format!("{owner}{{}}.{name}"),
                _ if signature.is_static || language == Lua => format!("{owner}.{name}"),
                Python => format!("object.__new__({owner}).{name}"),
                Rust | GdScript => name.clone(),
                _ => format!("new {owner}().{name}"),
            },
            (None, None) => name.clone(),
        };
        format!("{callee}({})", arguments.join(", "))
    }

    /// The statements that build the arguments under their own names, and the call.
    pub fn spelt_out(&self) -> (Vec<String>, String) {
        let (mut lines, receiver, arguments) = (Vec::new(), self.receiver(), self.arguments());
        self.assign("", self.globals().unwrap_or_default(), &mut lines);
        lines
            .extend(receiver.iter().chain(&arguments).flat_map(|it| self.statements(&it.name, it)));
        let passed = arguments.iter().map(|it| format!("{}{}", self.prefix(it), it.name));
        (lines, self.applied(receiver.map(|it| it.name), passed.collect()))
    }

    /// Where one of the numbers is, once [`Self::spelt_out`] has built the arguments.
    pub fn path_of(&self, number: usize) -> Option<String> {
        let receiver = self.receiver();
        let mut roots =
            self.globals().into_iter().flatten().chain(&receiver).chain(&self.handed.arguments);
        roots.find_map(|root| self.path_within(root.name.clone(), root, number))
    }

    fn path_within(&self, path: String, argument: &Argument, number: usize) -> Option<String> {
        let path = if argument.getter { path + "()" } else { path };
        match &argument.value {
            Given::Members(all) => {
                all.iter().find_map(|it| self.path_within(self.member(&path, it), it, number))
            }
            value => (*value == Given::Name(number)).then_some(path),
        }
    }

    /// An argument in the call's own brackets, unless it needs a variable.
    fn passed(&self, argument: &Argument) -> Option<String> {
        let (prefix, value) = (self.prefix(argument), self.expression(argument)?);
        match (self.language(), argument.passing) {
            (Cpp, Passing::Pointer | Passing::MutableReference) => None,
            (C, Passing::Pointer) if matches!(argument.value, Given::Name(_)) => None,
            (CSharp, Passing::Pointer) => Some("out _".into()),
            (CSharp, Passing::MutableReference) => Some(format!("ref (new[] {{ {value} }})[0]")),
            _ => Some(format!("{prefix}{value}")),
        }
    }

    /// The call as one expression.
    fn inline(&self) -> String {
        let whole = || {
            let receiver = match self.receiver() {
                Some(receiver) => Some(self.expression(&receiver)?),
                None => None,
            };
            let arguments =
                self.arguments().iter().map(|it| self.passed(it)).collect::<Option<_>>()?;
            let mut lines = Vec::new();
            self.assign("", self.globals().unwrap_or_default(), &mut lines);
            Some((lines, self.applied(receiver, arguments)))
        };
        let (lines, call) = whole().unwrap_or_else(|| self.spelt_out());
        let before =
            lines.join(if super::statements::end(self.language()).is_empty() { "; " } else { " " });
        let returns = &self.function.signature.returns;
        match self.language() {
            _ if lines.is_empty() => call,
            C => format!("({{ {before} {call}; }})"),
            Cpp => format!("[&] {{ {before} return {call}; }}()"),
            Java | CSharp if returns == "void" => format!("{{ {before} {call}; }}"),
            Java => format!("switch (0) {{ default -> {{ {before} yield {call}; }} }}"),
            CSharp => format!("new System.Func<{returns}>(() => {{ {before} return {call}; }})()"),
            JavaScript => format!("(() => {{ {before} return {call}; }})()"),
            Python => format!("({}, {call})[-1]", lines.join(", ")),
            GdScript => format!("(func(): {before}; return {call}).call()"),
            Lua => format!("(function() {before}; return {call} end)()"),
            Rust => format!("{{ {before} {call} }}"),
        }
    }
}
