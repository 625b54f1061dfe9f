//! Builds a function's arguments in its own language, from the members that it reads.

use super::literal::{opaque, type_name};
use crate::lab::reader::Language::{self, *};
use crate::lab::reader::{Argument, Function, Given, Passing};

/// Types whose constructor takes x, y and perhaps z, in the languages that have no literal for them.
const VECTORS: [&str; 5] = ["Vector2", "Vector3", "Vec2", "Vec3", "DVec2"];

pub(super) struct Builder<'a> {
    pub function: &'a Function,
    pub source: &'a str,
    /// The value of each step of the function's formula.
    pub values: Vec<f64>,
}

fn is_list(members: &[Argument]) -> bool {
    members.first().is_some_and(|first| first.name.parse::<usize>().is_ok())
}

fn in_order(members: &[Argument]) -> Vec<&Argument> {
    let mut items: Vec<_> = members.iter().collect();
    items.sort_by_key(|item| item.name.parse::<usize>().ok());
    items
}

/// The setter that goes with a getter: `getX` has `setX`, and `radius` has `set_radius`.
fn setter(getter: &str, language: Language) -> String {
    match (getter.strip_prefix("get"), getter.strip_prefix("Get")) {
        (Some(rest), _) => format!("set{rest}"),
        (_, Some(rest)) => format!("Set{rest}"),
        _ if language == Java => getter.into(),
        _ => format!("set_{getter}"),
    }
}

impl Builder<'_> {
    fn language(&self) -> Language {
        self.function.language
    }

    fn is_declared(&self, kind: &str) -> bool {
        self.function.signature.declared_types.iter().any(|declared| declared == kind)
    }

    /// Whether a Rust value whose members are numbered is a tuple, and no array.
    fn is_tuple(&self, path: &str) -> bool {
        let name = path.rsplit('.').next().unwrap_or(path);
        let has = |after: &str| self.source.contains(&format!("{name}{after}"));
        has(".0") || !has("[") && self.source.contains(": (")
    }

    /// A C++ type with the namespace that the text gives it, and with its numbers' type for `T`.
    fn qualified(&self, kind: &str) -> String {
        let bare = kind.split('<').next().unwrap_or(kind);
        let before = self.source.split_once(&format!("::{bare}")).filter(|_| !bare.is_empty());
        let space = before.and_then(|(before, _)| {
            before.rsplit(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next()
        });
        let scalar = self.function.names.first().map_or("float", |it| type_name(it.scalar, Cpp));
        let kind = kind.replace("<T>", &format!("<{scalar}>"));
        space.map_or(kind.clone(), |space| format!("{space}::{kind}"))
    }

    /// How to make a vector whose type the text does not give, if there is a sign of it.
    fn vector_maker(&self) -> Option<&'static str> {
        let makers: &[_] = match self.language() {
            CSharp => return Some("new"),
            Python => &[
                ("pygame.", "pygame.Vector2"),
                ("Vector2(", "Vector2"),
                (".distance_to(", "pygame.Vector2"),
            ],
            JavaScript => &[("p5.Vector", "new p5.Vector"), ("THREE.", "new THREE.Vector2")],
            _ => &[],
        };
        makers.iter().find(|(sign, _)| self.source.contains(sign)).map(|(_, maker)| *maker)
    }

    fn number(&self, name: usize) -> String {
        let name = &self.function.names[name];
        opaque(self.values[name.step], name.scalar, self.language())
    }

    fn placeholder(&self) -> &'static str {
        match self.language() {
            C | Java => "0",
            Cpp => "{}",
            CSharp => "default",
            JavaScript => "undefined",
            Python => "None",
            GdScript => "null",
            Lua => "nil",
            Rust => "Default::default()",
        }
    }

    /// The statements that make a variable of this name.
    pub fn statements(&self, name: &str, argument: &Argument) -> Vec<String> {
        let (language, qualified) = (self.language(), self.qualified(&argument.type_text));
        let kind = if language == Cpp { &qualified } else { argument.type_text.as_str() };
        let is_changed = matches!(argument.passing, Passing::MutableReference | Passing::Pointer);
        let let_ = if is_changed { "let mut" } else { "let" };
        let whole = |value: String| match (language, &argument.value) {
            (C | Cpp | Java | CSharp, Given::Name(at)) if kind.is_empty() => {
                format!(
                    "{} {name} = {value};",
                    type_name(self.function.names[*at].scalar, language)
                )
            }
            (C | Cpp | Java | CSharp, _) => format!("{kind} {name} = {value};"),
            (JavaScript, _) => format!("const {name} = {value};"),
            (Python, _) => format!("{name} = {value}"),
            (GdScript, _) => format!("var {name} = {value}"),
            (Lua, _) => format!("local {name} = {value}"),
            (Rust, _) => format!("{let_} {name} = {value};"),
        };
        let members = match &argument.value {
            Given::Members(members) => members,
            Given::Unused if language == C => &Vec::new(),
            Given::Unused if language == Java && kind.starts_with(char::is_uppercase) => {
                return vec![whole("null".into())];
            }
            _ => return vec![whole(self.expression(argument))],
        };
        let count = members.len();
        let blank = match language {
            C | Cpp if is_list(members) && !kind.contains('<') => {
                format!(
                    "{} {name}[{count}] = {{}};",
                    self.tagged(kind.trim_end_matches(['[', ']']))
                )
            }
            Cpp if is_list(members) && kind.contains("vector") => {
                format!("{kind} {name}({count});")
            }
            C => format!("{} {name} = {{0}};", self.tagged(kind)),
            Cpp => format!("{kind} {name}{{}};"),
            Java => whole(self.blank(argument)),
            GdScript if !VECTORS.contains(&kind) && !is_list(members) => {
                let is_value = ["Rect2", "Rect2i", "AABB", "Transform2D"].contains(&kind);
                whole(match kind {
                    "" => return vec![whole(self.expression(argument))],
                    _ if is_value => format!("{kind}()"),
                    _ => format!("{kind}.new()"),
                })
            }
            Rust if !self.is_declared(kind)
                && !VECTORS.contains(&kind)
                && kind.starts_with(char::is_uppercase) =>
            {
                format!("let mut {name} = <{kind}>::default();")
            }
            _ => return vec![whole(self.expression(argument))],
        };
        let mut lines = vec![blank];
        self.assign(name, members, &mut lines);
        lines
    }

    /// In C, a struct that has no typedef goes by its tag.
    fn tagged(&self, kind: &str) -> String {
        let is_tagged = self.source.contains(&format!("struct {kind} *"))
            || self.source.contains(&format!("struct {kind}*"));
        let has_typedef = self.source.contains("typedef");
        let is_tagged =
            is_tagged || self.source.contains(&format!("struct {kind} ")) && !has_typedef;
        if self.language() == C && is_tagged { format!("struct {kind}") } else { kind.into() }
    }

    /// A new Java object or array, with nothing set.
    fn blank(&self, argument: &Argument) -> String {
        match (&argument.value, argument.type_text.strip_suffix("[]")) {
            (Given::Members(items), Some(item)) => format!("new {item}[{}]", items.len()),
            _ => format!("new {}()", argument.type_text),
        }
    }

    /// Sets each member of `owner`, or with none, each variable.
    pub fn assign(&self, owner: &str, members: &[Argument], lines: &mut Vec<String>) {
        let (language, end) = (self.language(), if self.language() == GdScript { "" } else { ";" });
        for member in members {
            let path = match member.name.parse::<usize>() {
                Ok(index) if language != Rust || !self.is_tuple(owner) => {
                    format!("{owner}[{index}]")
                }
                _ if owner.is_empty() => member.name.clone(),
                _ => format!("{owner}.{}", member.name),
            };
            match &member.value {
                Given::Unused => {}
                Given::Name(name) if member.getter => {
                    lines.push(format!(
                        "{owner}.{}({}){end}",
                        setter(&member.name, language),
                        self.number(*name)
                    ));
                }
                Given::Name(name) => lines.push(format!("{path} = {}{end}", self.number(*name))),
                Given::Members(inner) if member.getter && language != Java => {
                    let values: Vec<_> = inner.iter().map(|it| self.expression(it)).collect();
                    let setter = setter(&member.name, language);
                    lines.push(format!("{owner}.{setter}({{{}}}){end}", values.join(", ")));
                }
                Given::Members(inner) if member.getter => {
                    self.assign(&format!("{path}()"), inner, lines)
                }
                Given::Members(inner) => {
                    if language == Java && !member.type_text.is_empty() {
                        lines.push(format!("{path} = {};", self.blank(member)));
                    }
                    self.assign(&path, inner, lines);
                }
            }
        }
    }

    /// The names of a Rust struct's fields, from its declaration in the text.
    fn declared_fields(&self, kind: &str) -> Vec<&str> {
        let body = self
            .source
            .split("struct ")
            .skip(1)
            .find_map(|rest| rest.strip_prefix(kind)?.trim_start().strip_prefix('{'));
        let lines = body.and_then(|body| body.split('}').next()).unwrap_or_default().lines();
        let fields = lines.flat_map(|line| line.split("//").next().unwrap_or_default().split(','));
        fields.filter_map(|field| field.split_once(": ")?.0.split_whitespace().last()).collect()
    }

    /// The whole value at once, in the languages that can write it so.
    fn expression(&self, argument: &Argument) -> String {
        let (language, kind) = (self.language(), argument.type_text.as_str());
        let members = match &argument.value {
            Given::Name(name) => return self.number(*name),
            Given::Unused => return self.placeholder().into(),
            Given::Members(members) => members,
        };
        if is_list(members) {
            let items: Vec<_> =
                in_order(members).into_iter().map(|it| self.expression(it)).collect();
            let items = items.join(", ");
            return match language {
                Lua | C | Cpp => format!("{{{items}}}"),
                CSharp => format!("new {kind} {{ {items} }}"),
                Rust if self.is_tuple(&argument.name) => {
                    format!("({items})")
                }
                Rust if kind.starts_with("Vec<") => format!("vec![{items}]"),
                _ => format!("[{items}]"),
            };
        }
        let axis =
            |name: &str| members.iter().find(|member| member.name.eq_ignore_ascii_case(name));
        let is_vector =
            members.iter().all(|it| ["x", "y", "z"].contains(&it.name.as_str()) && !it.getter);
        if is_vector && VECTORS.contains(&kind) && !self.is_declared(kind) {
            let axes = ["x", "y", "z"].into_iter().take(if kind.ends_with('3') { 3 } else { 2 });
            let zero = if language == CSharp { "0" } else { "0.0" };
            let axes: Vec<_> =
                axes.map(|it| axis(it).map_or(zero.into(), |it| self.expression(it))).collect();
            let axes = axes.join(", ");
            return match language {
                Rust => format!("{kind}::new({axes})"),
                CSharp | JavaScript => format!("new {kind}({axes})"),
                _ => format!("{kind}({axes})"),
            };
        }
        if let (Some(maker), Some(x), Some(y)) = (self.vector_maker(), axis("x"), axis("y"))
            && kind.is_empty()
            && members.len() == 2
        {
            return format!("{maker}({}, {})", self.expression(x), self.expression(y));
        }
        let is_keyed = |member: &Argument| {
            ["\"", "'"]
                .iter()
                .any(|quote| self.source.contains(&format!("[{quote}{}{quote}]", member.name)))
        };
        if language == Python && members.iter().all(is_keyed) {
            let items: Vec<_> = members
                .iter()
                .map(|it| format!("\"{}\": {}", it.name, self.expression(it)))
                .collect();
            return format!("{{{}}}", items.join(", "));
        }
        let field = |member: &Argument| {
            let (name, value) = (&member.name, self.expression(member));
            match (language, member.getter) {
                (JavaScript, true) => format!("{name}: () => ({value})"),
                (Python, true) => format!("{name}=lambda: {value}"),
                (Lua, true) => format!("{name} = function() return {value} end"),
                (Python, false) => format!("{name}={value}"),
                (JavaScript | Rust, _) => format!("{name}: {value}"),
                _ => format!("{name} = {value}"),
            }
        };
        let mut fields: Vec<_> = members.iter().map(field).collect();
        if language == Rust {
            let unread = self
                .declared_fields(kind)
                .into_iter()
                .filter(|name| members.iter().all(|it| it.name != *name));
            fields.extend(unread.map(|name| format!("{name}: Default::default()")));
        }
        // An object of a class in the text has that class's methods, without running its constructor.
        let has_prototype = !kind.is_empty() && self.source.contains(&format!("{kind}.prototype"));
        let (fields, has_class) = (fields.join(", "), self.is_declared(kind) || has_prototype);
        match language {
            Rust => format!("{kind} {{ {fields} }}"),
            CSharp if kind.is_empty() => format!("new() {{ {fields} }}"),
            CSharp => format!("new {kind} {{ {fields} }}"),
            JavaScript if has_class => {
                format!("Object.assign(Object.create({kind}.prototype), {{ {fields} }})")
            }
            Python if has_class => format!("blank({kind}, {fields})"),
            Python => format!("SimpleNamespace({fields})"),
            Lua if has_class => format!("setmetatable({{ {fields} }}, {{ __index = {kind} }})"),
            _ => format!("{{ {fields} }}"),
        }
    }
}
