//! A test that calls the user's function, in that function's language.

use super::arguments::Builder;
use super::literal::opaque_helper;
use crate::lab::Case;
use crate::lab::reader::Language::{self, *};
use crate::lab::reader::{Answer, Argument, Function, Given, Measure, Passing, Role, Sense};

/// What the object is called when the function is its method.
const RECEIVER: &str = "subject";
/// Stands for the class of a method that was pasted without it.
const UNKNOWN_CLASS: &str = "YourClass";
const PYTHON_BLANK: &str = "def blank(kind, **members):
    made = object.__new__(kind)
    for name, value in members.items():
        object.__setattr__(made, name, value)
    return made


";

fn passed(argument: &Argument, language: Language) -> String {
    let is_array =
        matches!(&argument.value, Given::Members(all) if all.iter().any(|it| it.name == "0"));
    let prefix = match (language, argument.passing) {
        (C | Cpp, Passing::Pointer) if !is_array => "&",
        (Rust, Passing::Reference) => "&",
        (Rust, Passing::MutableReference) => "&mut ",
        (CSharp, Passing::Pointer) => "out ",
        (CSharp, Passing::MutableReference) => "ref ",
        _ => "",
    };
    format!("{prefix}{}", argument.name)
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

/// The statements that build the arguments, and the call.
fn call(builder: &Builder) -> (Vec<String>, String) {
    let Function { language, name, signature, .. } = builder.function;
    let (language, mut lines) = (*language, Vec::new());
    // An untyped parameter that the receiver's members are read from is of the receiver's class.
    let typed = |argument: &Argument| {
        let is_own =
            signature.receiver.as_ref().is_some_and(|receiver| is_alike(receiver, argument));
        let class = signature.owner.clone().filter(|_| is_own);
        let is_vague = argument.type_text.is_empty() || argument.type_text == "Self";
        Argument {
            type_text: class.filter(|_| is_vague).unwrap_or(argument.type_text.clone()),
            ..argument.clone()
        }
    };
    let mut arguments: Vec<_> = signature.arguments.iter().map(|it| passed(it, language)).collect();
    let callee = match (&signature.receiver, &signature.owner) {
        // What C calls a receiver are the global variables that the function reads.
        (Some(Argument { value: Given::Members(globals), .. }), None) if language == C => {
            builder.assign("", globals, &mut lines);
            name.clone()
        }
        (Some(receiver), owner) => {
            // A method that was pasted without its class may take one of its own kind.
            let other = signature.arguments.iter().find(|it| is_alike(receiver, it));
            let guess = match language {
                JavaScript | Python | Lua => "",
                GdScript => "get_script()",
                _ => other.map_or(UNKNOWN_CLASS, |other| &other.type_text),
            };
            let type_text = owner.clone().unwrap_or(guess.into());
            lines.extend(builder.statements(RECEIVER, &Argument { type_text, ..receiver.clone() }));
            match (language, owner) {
                (Lua, Some(owner)) => {
                    arguments.insert(0, RECEIVER.into());
                    format!("{owner}.{name}")
                }
                (Python | Lua, None) => {
                    arguments.insert(0, RECEIVER.into());
                    name.clone()
                }
                _ => format!("{RECEIVER}.{name}"),
            }
        }
        (None, Some(owner)) if matches!(language, Cpp | Rust) && signature.is_static => {
            format!("{owner}::{name}")
        }
        (None, Some(owner)) if language == Cpp => format!("{owner}{{}}.{name}"),
        (None, Some(owner)) if signature.is_static || language == Lua => format!("{owner}.{name}"),
        (None, Some(owner)) if language == Python => format!("blank({owner}).{name}"),
        (None, Some(owner)) if language != Rust && language != GdScript => {
            format!("new {owner}().{name}")
        }
        (None, _) => name.clone(),
    };
    for argument in &signature.arguments {
        lines.extend(builder.statements(&argument.name, &typed(argument)));
    }
    (lines, format!("{callee}({})", arguments.join(", ")))
}

/// The statement that keeps a value under a name.
fn keep(name: &str, value: &str, language: Language) -> String {
    match language {
        C => format!("__typeof__({value}) {name} = {value};"),
        Cpp => format!("const auto {name} = {value};"),
        CSharp | Java => format!("var {name} = {value};"),
        JavaScript => format!("const {name} = {value};"),
        Python => format!("{name} = {value}"),
        GdScript => format!("var {name} = {value}"),
        Lua => format!("local {name} = {value}"),
        Rust => format!("let {name} = {value};"),
    }
}

/// Adds the call to `lines`, and returns the condition that says it found a hit.
fn hit(function: &Function, call: &str, lines: &mut Vec<String>) -> String {
    let Function { language, signature, .. } = function;
    let (language, returns) = (*language, signature.returns.as_str());
    let is_worded = matches!(language, Python | GdScript | Lua);
    let (or, differs) =
        (if is_worded { " or " } else { " || " }, if language == Lua { "~=" } else { "!=" });
    let zero = if language == Rust && !returns.starts_with(['i', 'u']) { "0.0" } else { "0" };
    let moves = function.moved.iter().any(Option::is_some);
    if moves && function.answer == Answer::Verdict && !builds_a_result(function) {
        let is_place = |role| matches!(role, Role::Shape(shape, Measure::Position(_) | Measure::Centre(_) | Measure::Min(_)) if function.moved[shape].is_some());
        let mut moved = Vec::new();
        for (index, name) in function.names.iter().filter(|name| is_place(name.role)).enumerate() {
            let path = ["self.", "this."].iter().find_map(|own| name.path.strip_prefix(own));
            let is_own =
                signature.arguments.iter().all(|it| name.path.split('.').next() != Some(&it.name));
            let path = if is_own {
                format!("{RECEIVER}.{}", path.unwrap_or(&name.path))
            } else {
                name.path.clone()
            };
            lines.push(keep(&format!("before{index}"), &path, language));
            moved.push(format!("{path} {differs} before{index}"));
        }
        lines.push(format!("{call}{}", if is_worded { "" } else { ";" }));
        return moved.join(or);
    }
    let is_optional = language == Rust && returns.starts_with("Option");
    match function.answer {
        _ if is_optional => format!("{call}.is_some()"),
        Answer::Verdict
            if matches!(language, Java | CSharp)
                && !returns.eq_ignore_ascii_case("bool")
                && !returns.eq_ignore_ascii_case("boolean") =>
        {
            format!("{call} != null")
        }
        Answer::Verdict => call.into(),
        Answer::Number { hit_when, .. } => match hit_when {
            Sense::Positive => format!("{call} > {zero}"),
            Sense::NotNegative => format!("{call} >= {zero}"),
            Sense::Negative => format!("{call} < {zero}"),
            Sense::NotPositive => format!("{call} <= {zero}"),
            Sense::NonZero => format!("{call} {differs} {zero}"),
            Sense::BelowOne => format!("{call} < {}", zero.replacen('0', "1", 1)),
            // Only a finite number gives zero when it is multiplied by zero.
            Sense::Finite => format!("{call} * {zero} == {zero}"),
        },
        Answer::Push { .. } => {
            lines.push(keep("push", call, language));
            let is_upper = function.names.iter().any(|name| name.path.ends_with(".X"));
            let axes = if is_upper { ["X", "Y"] } else { ["x", "y"] };
            let pushes = axes.map(|axis| format!("push.{axis} {differs} {zero}")).join(or);
            match language {
                JavaScript => format!("push && ({pushes})"),
                Python => {
                    "push is not None and any((push.x, push.y) if hasattr(push, \"x\") else push)"
                        .into()
                }
                GdScript | Lua => format!("push and ({pushes})"),
                _ => pushes,
            }
        }
    }
}

/// Whether a function that moves its shapes returns something as well.
fn builds_a_result(function: &Function) -> bool {
    !["", "void", "None", "()"].contains(&function.signature.returns.as_str())
}

pub(super) fn test(case: &Case, function: &Function, notes: &[String]) -> String {
    let (language, wanted, mut values) = (function.language, case.wanted(), Vec::new());
    function.formula.run(&case.row(), case.precision(), &mut values);
    let (mut lines, call) = call(&Builder { function, source: case.formula_text(), values });
    let hit = hit(function, &call, &mut lines);
    let complaint =
        format!("{} should find {} here", function.name, if wanted { "a hit" } else { "no hit" });
    let place = format!(
        "Put this {} {}.",
        if matches!(language, Java | CSharp) { "in the class of" } else { "after" },
        function.name
    );
    wrapped(
        language,
        &[notes, &[place]].concat(),
        &lines,
        frame(language, &hit, wanted, &complaint),
    )
}

/// The lines that open a test, that check its answer, and that close it. None is an `assert` that an
/// optimised build would leave out.
pub(super) fn frame(language: Language, hit: &str, wanted: bool, complaint: &str) -> [String; 3] {
    let is_simple = hit.ends_with(')')
        && !hit.contains(['<', '>', '='])
        && !hit.contains(" && ")
        && !hit.contains(" and ")
        || !hit.contains(' ');
    let negated =
        |not: &str| if is_simple { format!("{not}{hit}") } else { format!("{not}({hit})") };
    let not = if matches!(language, Python | GdScript | Lua) { "not " } else { "!" };
    let (right, wrong) =
        if wanted { (hit.into(), negated(not)) } else { (negated(not), hit.into()) };
    let (opening, check, closing) = match language {
        C | Cpp => (
            if language == C { "int main(void) {" } else { "int main() {" },
            format!(
                "if ({wrong}) {{\n    fputs(\"{complaint}\\n\", stderr);\n    return 1;\n}}\nreturn 0;"
            ),
            "}\n",
        ),
        CSharp => (
            "public static void TangencyCase()\n{",
            format!("if ({wrong})\n    throw new System.Exception(\"{complaint}\");"),
            "}\n",
        ),
        Java => (
            "static void tangencyCase() {",
            format!("if ({wrong})\n    throw new AssertionError(\"{complaint}\");"),
            "}\n",
        ),
        JavaScript => (
            "function tangencyCase() {",
            format!("if ({wrong})\n    throw new Error(\"{complaint}\");"),
            "}\ntangencyCase();\n",
        ),
        Python => (
            "def test_tangency_case():",
            format!("if {wrong}:\n    raise AssertionError(\"{complaint}\")"),
            "\n\nif __name__ == \"__main__\":\n    test_tangency_case()\n",
        ),
        GdScript => (
            "func test_tangency_case() -> bool:",
            format!("if {wrong}:\n    push_error(\"{complaint}\")\n    return false\nreturn true"),
            "",
        ),
        Lua => ("do", format!("assert({right}, \"{complaint}\")"), "end\n"),
        Rust => (
            "#[test]\nfn tangency_case() {\n    use std::hint::black_box;",
            format!("assert!({right}, \"{complaint}\");"),
            "}\n",
        ),
    };
    [opening.into(), check, closing.into()]
}

/// The whole test: its notes, what it needs, and its statements within their frame.
pub(super) fn wrapped(
    language: Language,
    notes: &[String],
    lines: &[String],
    [opening, check, closing]: [String; 3],
) -> String {
    let comment = match language {
        Python | GdScript => "#",
        Lua => "--",
        _ => "//",
    };
    let mut text = String::new();
    for note in notes {
        text += &format!("{comment} {note}\n");
    }
    let body: String = lines
        .iter()
        .map(String::as_str)
        .chain(check.lines())
        .map(|line| format!("    {line}\n"))
        .collect();
    for (is_needed, preamble) in [
        (matches!(language, C | Cpp), "#include <stdio.h>\n\n"),
        (body.contains("SimpleNamespace("), "from types import SimpleNamespace\n\n\n"),
        (language == Python && body.contains("blank("), PYTHON_BLANK),
        (true, &opaque_helper(language, &body)),
    ] {
        text.extend(is_needed.then_some(preamble));
    }
    let text = format!("{text}{opening}\n{body}{closing}");
    if language == GdScript { text.replace("    ", "\t") } else { text }
}
