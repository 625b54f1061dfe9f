//! What stands around a test's statements in each language.

use super::literal::opaque_helper;
use crate::lab::reader::Language::{self, *};

const PYTHON_BLANK: &str = "def blank(kind, **members):
    made = object.__new__(kind)
    for name, value in members.items():
        object.__setattr__(made, name, value)
    return made


";

pub(super) fn comment(language: Language) -> &'static str {
    match language {
        Python | GdScript => "#",
        Lua => "--",
        _ => "//",
    }
}

/// The lines that run some `statements` if a condition is as `holds` says.
pub(super) fn when(
    language: Language,
    condition: &str,
    holds: bool,
    statements: &str,
) -> Vec<String> {
    let not = if matches!(language, Python | GdScript | Lua) { "not " } else { "!" };
    let test = match (holds, condition.contains(' ')) {
        // Rust would take the brace of a struct's literal for that of the block.
        (true, _) if language == Rust && condition.contains('{') => format!("({condition})"),
        (true, _) => condition.into(),
        (false, false) => format!("{not}{condition}"),
        (false, true) => format!("{not}({condition})"),
    };
    let (opening, closing) = match language {
        Python | GdScript => (format!("if {test}:"), None),
        Lua => (format!("if {test} then"), Some("end")),
        Rust => (format!("if {test} {{"), Some("}")),
        _ => (format!("if ({test}) {{"), Some("}")),
    };
    let inner = statements.lines().map(|line| format!("    {line}"));
    [opening].into_iter().chain(inner).chain(closing.map(String::from)).collect()
}

/// The lines that fail a test unless a condition is as `wanted`. None is an `assert` that an
/// optimised build would leave out.
pub(super) fn check(
    language: Language,
    condition: &str,
    wanted: bool,
    complaint: &str,
) -> Vec<String> {
    let failure = match language {
        C | Cpp => format!("fputs(\"{complaint}\\n\", stderr);\nreturn 1;"),
        CSharp => format!("throw new System.Exception(\"{complaint}\");"),
        Java => format!("throw new AssertionError(\"{complaint}\");"),
        JavaScript => format!("throw new Error(\"{complaint}\");"),
        Python => format!("raise AssertionError(\"{complaint}\")"),
        GdScript => format!("push_error(\"{complaint}\")\nreturn false"),
        Lua => format!("error(\"{complaint}\")"),
        Rust => format!("panic!(\"{complaint}\");"),
    };
    when(language, condition, !wanted, &failure)
}

/// The imports and the helpers that some statements use.
pub(super) fn needs(language: Language, statements: &str) -> String {
    let all = [
        (statements.contains("fputs("), "#include <stdio.h>\n\n"),
        (statements.contains("SimpleNamespace("), "from types import SimpleNamespace\n\n\n"),
        (language == Python && statements.contains("blank("), PYTHON_BLANK),
        (statements.to_lowercase().contains("opaque"), &opaque_helper(language, statements)),
    ];
    all.into_iter().filter_map(|(is_needed, text)| is_needed.then_some(text)).collect()
}

/// The whole test: its notes, what it needs, and its statements.
pub(super) fn wrapped(language: Language, notes: &[String], lines: &[String]) -> String {
    let (opening, closing) = match language {
        C => ("int main(void) {", "    return 0;\n}\n"),
        Cpp => ("int main() {", "    return 0;\n}\n"),
        CSharp => ("public static void TangencyCase()\n{", "}\n"),
        Java => ("static void tangencyCase() {", "}\n"),
        JavaScript => ("function tangencyCase() {", "}\ntangencyCase();\n"),
        Python => (
            "def test_tangency_case():",
            "\n\nif __name__ == \"__main__\":\n    test_tangency_case()\n",
        ),
        GdScript => ("func test_tangency_case() -> bool:", "    return true\n"),
        Lua => ("do", "end\n"),
        Rust => ("#[test]\nfn tangency_case() {\n    use std::hint::black_box;", "}\n"),
    };
    let notes: String =
        notes.iter().map(|note| format!("{} {note}\n", comment(language))).collect();
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    let text = format!("{notes}{}{opening}\n{body}{closing}", needs(language, &body));
    if language == GdScript { text.replace("    ", "\t") } else { text }
}
