//! A formula as a function in Rust or C++, with a test that calls it.

use super::ExportedTest;
use super::frame::{check, wrapped};
use super::literal::{literal, opaque};
use crate::formula::{Formula, Op, Precision};
use crate::lab::reader::{Language, Scalar};

/// Words that a binding cannot be called in one of the two languages.
const RESERVED: &str = "_ abstract and as asm assert async auto await become bool box break case catch char class \
    compl const continue crate default delete do double dyn else enum explicit export extern false final float fn \
    for friend gen goto if impl in inline int let long loop macro match mod move mut namespace new not operator or \
    override priv private protected pub public ref register return self short signed sizeof static std struct super \
    switch template this throw trait true try type typedef typeof union unsafe unsigned unsized use using collides opaque \
    virtual void volatile where while xor yield";
/// The binding strength of a sign, and of what needs no brackets at all.
const PREFIX: u8 = 7;
const ATOM: u8 = 8;

/// Source text, and how tightly its outermost operator binds.
type Code = (String, u8);

fn bracketed((text, strength): &Code, needed: u8) -> String {
    if *strength < needed { format!("({text})") } else { text.clone() }
}

struct Writer {
    language: Language,
    precision: Precision,
    /// What each input is called.
    names: Vec<(usize, String)>,
}

/// A name that both languages accept, and that is not `taken`.
fn fresh(name: &str, taken: &mut Vec<String>) -> String {
    let stem = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
    let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
    taken.push(name.clone());
    name
}

impl Writer {
    fn is_rust(&self) -> bool {
        self.language == Language::Rust
    }

    fn scalar(&self) -> Scalar {
        [Scalar::F32, Scalar::F64][self.precision as usize]
    }

    fn constant(&self, value: f64) -> String {
        match value.is_finite() {
            true => literal(value, self.scalar(), self.language),
            false if self.is_rust() => format!("{}::INFINITY", self.precision),
            false => "INFINITY".into(),
        }
    }

    fn binding(&self, name: &str, code: &str, boolean: bool) -> String {
        let kind = if boolean { "bool" } else { ["float", "double"][self.precision as usize] };
        if self.is_rust() {
            format!("let {name} = {code};")
        } else {
            format!("const {kind} {name} = {code};")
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
            (Op::Select, _) => {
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
            _ => (format!("std::{cpp}({})", list(0)), ATOM),
        }
    }

    /// The formula as statements, the last of which returns the verdict.
    fn statements(&self, formula: &Formula, taken: &mut Vec<String>) -> Vec<String> {
        let (mut lines, mut codes) = (Vec::new(), Vec::<Code>::new());
        for (index, step) in formula.steps.iter().enumerate() {
            let mut code = match step.op {
                Op::Input(input) => {
                    let name = self.names.iter().find(|name| name.0 == input);
                    (name.map(|name| name.1.clone()).unwrap_or_default(), ATOM)
                }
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
                let name = fresh(name, taken);
                lines.push(self.binding(&name, &code.0, step.boolean));
                code = (name, ATOM);
            }
            codes.push(code);
        }
        let verdict = &codes[formula.result].0;
        lines.push(if self.is_rust() { verdict.clone() } else { format!("return {verdict};") });
        lines
    }
}

pub(super) fn test(trial: &ExportedTest, language: Language, notes: &[String]) -> Option<String> {
    let (code, precision, row) = (trial.subject.code()?, trial.subject.precision, trial.row);
    let (formula, extras) = (code.formula(), code.extras());
    let (mut inputs, mut taken) =
        (Vec::from_iter(formula.inputs()), RESERVED.split(' ').map(String::from).collect());
    inputs.sort_unstable();
    inputs.dedup();
    let name = |input: usize| {
        crate::lab::INPUTS
            .get(input)
            .copied()
            .unwrap_or_else(|| &extras[input - crate::lab::INPUTS.len()].name)
    };
    let names = inputs.into_iter().map(|input| (input, fresh(name(input), &mut taken))).collect();
    let writer = Writer { language, precision, names };
    let list = |write: &dyn Fn(&str) -> String| {
        writer.names.iter().map(|it| write(&it.1)).collect::<Vec<_>>().join(", ")
    };
    let header = match language {
        Language::Rust => {
            format!("fn collides({}) -> bool {{", list(&|name| format!("{name}: {precision}")))
        }
        _ => format!(
            "// Build with -ffp-contract=off, so that every operation rounds once.\n#include <cmath>\n\nstatic bool collides({}) {{",
            list(&|name| format!("{} {name}", ["float", "double"][precision as usize]))
        ),
    };
    let body = writer.statements(formula, &mut taken).join("\n    ");
    let declare = |(input, name): &(usize, String)| {
        writer.binding(
            name,
            &opaque(precision.round(row[*input]), writer.scalar(), language),
            false,
        )
    };
    let (mut lines, wanted) = (Vec::from_iter(writer.names.iter().map(declare)), trial.wanted?);
    let call = format!("collides({})", list(&str::to_owned));
    lines.extend(check(language, &call, wanted, &format!("collides should be {wanted} here")));
    Some(format!("{header}\n    {body}\n}}\n\n{}", wrapped(language, notes, &lines)))
}
