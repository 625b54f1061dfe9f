//! A case as a Rust test, a C++ test or a CSV row.

use super::{Case, EPS, Formula, INPUTS, Precision, Reading};
use crate::formula::Op;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Rust,
    Cpp,
}

/// Words that a binding cannot be called in one of the two languages.
const RESERVED: &str = "_ abstract and as asm assert async auto await become bool box break case catch char class \
    compl const continue crate default delete do double dyn else enum explicit export extern false final float fn \
    for friend gen goto if impl in inline int let long loop macro match mod move mut namespace new not operator or \
    override priv private protected pub public ref register return self short signed sizeof static std struct super \
    switch template this throw trait true try type typedef typeof union unsafe unsigned unsized use using verdict \
    virtual void volatile where while xor yield";
/// The binding strength of a sign, and of what needs no brackets at all.
const PREFIX: u8 = 7;
const ATOM: u8 = 8;

/// Source text, and how tightly its outermost operator binds.
type Code = (String, u8);

fn bracketed((text, strength): &Code, needed: u8) -> String {
    if *strength < needed { format!("({text})") } else { text.clone() }
}

/// A float in C's hexadecimal form, which is exact.
fn hex_float(value: f64) -> String {
    let (sign, (fraction, exponent)) =
        (if value.is_sign_negative() { "-" } else { "" }, libm::frexp(value.abs()));
    if value == 0.0 {
        return format!("{sign}0x0p0");
    }
    let digits = format!("1.{:013x}", fraction.to_bits() & ((1 << 52) - 1));
    format!("{sign}0x{}p{}", digits.trim_end_matches('0').trim_end_matches('.'), exponent - 1)
}

struct Writer {
    language: Language,
    precision: Precision,
}

impl Writer {
    fn bits(&self, value: f64) -> String {
        match (self.language, self.precision) {
            (Language::Rust, Precision::F32) => {
                format!("f32::from_bits({:#010x})", (value as f32).to_bits())
            }
            (Language::Rust, Precision::F64) => {
                format!("f64::from_bits({:#018x})", value.to_bits())
            }
            (Language::Cpp, _) if value.is_infinite() => "INFINITY".into(),
            (Language::Cpp, Precision::F32) => hex_float(value) + "f",
            (Language::Cpp, Precision::F64) => hex_float(value),
        }
    }

    /// A decimal that reads back as the same float.
    fn constant(&self, value: f64) -> String {
        let text = self.precision.shortest(value);
        let point = if text.contains(['.', 'e']) { "" } else { ".0" };
        match (self.language, self.precision) {
            _ if value.is_infinite() => self.bits(value),
            (Language::Rust, precision) => format!("{text}{point}_{precision}"),
            (Language::Cpp, Precision::F32) => format!("{text}{point}f"),
            (Language::Cpp, Precision::F64) => format!("{text}{point}"),
        }
    }

    fn binding(&self, name: &str, code: &str, boolean: bool) -> String {
        let kind = if boolean { "bool" } else { ["float", "double"][self.precision as usize] };
        match self.language {
            Language::Rust => format!("    let {name} = {code};"),
            Language::Cpp => format!("    const {kind} {name} = {code};"),
        }
    }

    fn operation(&self, op: Op, operands: &[&Code]) -> Code {
        let text = |k: usize| &operands[k].0;
        if let Some((symbol, strength)) = op.infix() {
            // Rust does not chain comparisons.
            let (left, right) =
                if matches!(strength, 3 | 4) { (5, 5) } else { (strength, strength + 1) };
            return (
                format!(
                    "{} {symbol} {}",
                    bracketed(operands[0], left),
                    bracketed(operands[1], right)
                ),
                strength,
            );
        }
        let (rust, cpp) = match (op, self.language) {
            (Op::Negate, _) => return (format!("-{}", bracketed(operands[0], ATOM)), PREFIX),
            (Op::Not, _) => return (format!("!{}", bracketed(operands[0], ATOM)), PREFIX),
            (Op::Select, Language::Rust) => {
                return (
                    format!(
                        "if {} {{ {} }} else {{ {} }}",
                        bracketed(operands[0], 1),
                        text(1),
                        text(2)
                    ),
                    0,
                );
            }
            (Op::Select, Language::Cpp) => {
                return (format!("{} ? {} : {}", bracketed(operands[0], 1), text(1), text(2)), 0);
            }
            (Op::Clamp, _) => {
                return self
                    .operation(Op::Min, &[&self.operation(Op::Max, &operands[..2]), operands[2]]);
            }
            (Op::Sqrt, _) => ("sqrt", "sqrt"),
            (Op::Abs, _) => ("abs", "fabs"),
            (Op::Min, _) => ("min", "fmin"),
            (Op::Max, _) => ("max", "fmax"),
            (Op::Hypot, _) => ("hypot", "hypot"),
            _ => ("mul_add", "fma"),
        };
        let list = |from: usize| {
            (from..operands.len()).map(|k| text(k).as_str()).collect::<Vec<_>>().join(", ")
        };
        match self.language {
            Language::Rust => {
                (format!("{}.{rust}({})", bracketed(operands[0], ATOM), list(1)), ATOM)
            }
            Language::Cpp => (format!("std::{cpp}({})", list(0)), ATOM),
        }
    }

    /// The formula as statements, the last of which binds `verdict`.
    fn statements(&self, formula: &Formula) -> Vec<String> {
        let mut taken: Vec<String> = RESERVED.split(' ').chain(INPUTS).map(String::from).collect();
        let (mut lines, mut codes) = (Vec::new(), Vec::<Code>::new());
        for (index, step) in formula.steps.iter().enumerate() {
            let mut code = match step.op {
                Op::Input(input) => (INPUTS[input].into(), ATOM),
                Op::Constant(at) => {
                    (self.constant(formula.constants[at].stored(self.precision)), ATOM)
                }
                Op::Boolean(truth) => (truth.to_string(), ATOM),
                op => {
                    let operands: Vec<_> =
                        step.operands[..op.arity()].iter().map(|&at| &codes[at]).collect();
                    self.operation(op, &operands)
                }
            };
            for (name, _) in formula.bindings.iter().filter(|(_, bound)| *bound == index) {
                let stem = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                let mut names =
                    std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
                let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
                lines.push(self.binding(&name, &code.0, step.boolean));
                taken.push(name.clone());
                code = (name, ATOM);
            }
            codes.push(code);
        }
        lines.push(self.binding("verdict", &codes[formula.result].0, true));
        lines
    }
}

impl Case {
    /// A test that reproduces the formula's verdict bit for bit, and says whether that is right.
    pub fn to_test(&self, formula: &Formula, language: Language) -> String {
        let (writer, inputs) = (Writer { language, precision: self.precision() }, self.inputs());
        let verdict = formula.run(&inputs, self.precision(), &mut Vec::new());
        let mut read: Vec<_> = formula.inputs().collect();
        read.sort_unstable();
        let declared = read.into_iter().map(|input| {
            let typed = if input == EPS { self.epsilon() } else { self.pair().number(input) };
            format!(
                "{} // {typed}",
                writer.binding(INPUTS[input], &writer.bits(inputs[input]), false)
            )
        });
        let body = declared.chain(writer.statements(formula)).collect::<Vec<_>>().join("\n");
        let (relation, asks) = (self.judged_relation(Reading::Typed), self.asks().name());
        let judgement = match verdict == self.wanted() {
            true => "which is right".into(),
            false => format!(
                "which is wrong:\n    // once it is mended, assert {}verdict",
                if verdict { "!" } else { "" }
            ),
        };
        let note = format!(
            "    // As typed the pair is {relation}. Asked \"{asks}?\", the formula says {verdict}, {judgement}."
        );
        let not = if verdict { "" } else { "!" };
        match language {
            Language::Rust => format!(
                "#[test]\nfn tangency_case() {{\n{body}\n{note}\n    assert!({not}verdict);\n}}\n"
            ),
            Language::Cpp => format!(
                "// Build with -std=c++17 -ffp-contract=off, so that every operation rounds once.\n\
                 #include <cassert>\n#include <cmath>\n\nint main() {{\n{body}\n{note}\n    assert({not}verdict);\n}}\n"
            ),
        }
    }

    /// A header and a row, as `classify` reads them.
    pub fn to_csv(&self) -> String {
        let (names, cells): (Vec<_>, Vec<_>) = self
            .pair()
            .used()
            .map(|input| (INPUTS[input], self.pair().number(input).text()))
            .unzip();
        format!("{},epsilon\n{},{}\n", names.join(","), cells.join(","), self.epsilon())
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::lab::case::random_cases;
    use crate::lab::{Change, EXAMPLES, Typed, read_pasted};

    #[test]
    fn exported_rust_compiles_and_gives_the_same_verdicts() {
        let mut awkward = Case::default();
        let text = "type = -(-x1); type = type - (y1 - -2); é = fma(type, 0.1, clamp(r1, 1e39, 3));
            (é < 1 == !(r2 > 2) ? x1 : y1 / (x2 * y2)) + 1 > hypot(1, eps) || false";
        awkward.apply(Change::Formula(text.into())).unwrap();
        let cases = EXAMPLES
            .iter()
            .map(|example| example.case())
            .chain([awkward])
            .chain(random_cases(4).take(60));
        let tests: Vec<_> = cases
            .filter_map(|case| Some(case.to_test(&case.formula().ok()?, Language::Rust)))
            .collect();
        let source: String = tests
            .iter()
            .enumerate()
            .map(|(n, test)| format!("mod case{n} {{\n{test}}}\n"))
            .collect();

        let folder = tempfile::tempdir().unwrap();
        let (file, program) = (folder.path().join("cases.rs"), folder.path().join("cases.exe"));
        std::fs::write(&file, source).unwrap();
        let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
        let built =
            Command::new(rustc).arg("--test").arg(&file).arg("-o").arg(&program).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        let report = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
        assert!(report.contains(&format!("ok. {} passed", tests.len())), "{report}");
    }

    #[test]
    fn hex_floats_are_exact() {
        for value in [0.0, -0.0, 1.0, -0.1, 5e-324, f64::MAX, f64::from(10000.1_f32)] {
            assert_eq!(
                hex_float(value).parse::<Typed>().unwrap().value().to_bits(),
                value.to_bits()
            );
        }
        let case = Case::default();
        let code = case.to_test(&case.formula().unwrap(), Language::Cpp);
        assert!(code.contains("const float x1 = 0x1.3880ccp13f; // 10000.1"), "{code}");
    }

    #[test]
    fn a_csv_row_pastes_back() {
        for case in random_cases(5).take(200) {
            let pasted = read_pasted(&case.to_csv(), case.pair().kinds()).unwrap();
            assert_eq!(
                (&pasted.pair, pasted.epsilon.as_ref()),
                (case.pair(), Some(case.epsilon()))
            );
        }
    }
}
