//! Reads what a function answers, in its own language.

use super::call::RECEIVER;
use super::statements::keep;
use crate::lab::reader::Language::*;
use crate::lab::reader::{Answer, Function, Measure, Role, Sense};

/// Adds the call to `lines`, and returns the condition that says it found a hit.
pub(super) fn hit(function: &Function, call: &str, lines: &mut Vec<String>) -> String {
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
