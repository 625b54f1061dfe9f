//! What stands around a test's statements in each language.

use super::literal::opaque_helper;
use crate::lab::reader::Language::{self, *};

const PYTHON_BLANK: &str = "def blank(kind, **members):
    made = object.__new__(kind)
    for name, value in members.items():
        object.__setattr__(made, name, value)
    return made


";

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
        (body.to_lowercase().contains("opaque"), &opaque_helper(language, &body)),
    ] {
        text.extend(is_needed.then_some(preamble));
    }
    let text = format!("{text}{opening}\n{body}{closing}");
    if language == GdScript { text.replace("    ", "\t") } else { text }
}
