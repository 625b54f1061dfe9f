//! Precedence climbing, with names and types checked on the way.

use std::ops::Range;

use super::lexer::{Kind, Token, tokens};
use super::{Formula, FormulaError, INFIX, LONGEST, Meaning, Op, Scope, Step, Typed};
use crate::text::{excerpt, full};

/// How deeply brackets, signs and `?:` may nest.
const DEEPEST: usize = 200;
const DECLARATIONS: [&str; 7] = ["float", "double", "let", "const", "auto", "bool", "mut"];
/// Each function with its spellings in C and Rust. The first is its name here.
const FUNCTIONS: [(Op, &[&str]); 7] = [
    (Op::Sqrt, &["sqrt", "sqrtf"]),
    (Op::Abs, &["abs", "fabs", "fabsf", "absf"]),
    (Op::Min, &["min", "fmin", "fminf", "minf"]),
    (Op::Max, &["max", "fmax", "fmaxf", "maxf"]),
    (Op::Clamp, &["clamp", "clampf"]),
    (Op::Hypot, &["hypot", "hypotf"]),
    (Op::Fma, &["fma", "fmaf", "mul_add"]),
];
const CONSTANTS: [(&str, &str); 4] = [
    ("FLT_EPSILON", "0x1p-23"),
    ("f32::EPSILON", "0x1p-23"),
    ("DBL_EPSILON", "0x1p-52"),
    ("f64::EPSILON", "0x1p-52"),
];

/// A step, and the text that refers to it in this place.
#[derive(Clone)]
struct ParsedStep {
    step: usize,
    span: Range<usize>,
}

type Parsed = Result<ParsedStep, FormulaError>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    scope: &'a mut dyn Scope,
    formula: Formula,
}

/// The formula, and the text of its last expression.
pub(super) fn parse(
    source: &str,
    scope: &mut dyn Scope,
) -> Result<(Formula, Range<usize>), FormulaError> {
    if let Some((past, _)) = source.char_indices().nth(LONGEST) {
        let message = format!("the formula is longer than the limit of {LONGEST} characters");
        return Err(FormulaError::new(message, past..source.len()));
    }
    let tokens = tokens(source, scope)?;
    let mut parser = Parser { tokens, next: 0, depth: 0, scope, formula: Formula::default() };
    while parser.binding()? {}
    parser.accept("return");
    let result = parser.expression()?;
    parser.accept(";");
    if parser.peek(0).kind != Kind::End {
        return Err(parser.unexpected("an operator, or the end of the formula"));
    }
    Ok((Formula { result: result.step, ..parser.formula }, result.span))
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next += 1;
        token
    }

    fn accept(&mut self, text: &str) -> bool {
        let found = self.peek(0).text == text;
        self.next += usize::from(found);
        found
    }

    /// Takes a symbol that has to come next, and returns where it ends.
    fn expect(&mut self, text: &str) -> Result<usize, FormulaError> {
        let end = self.peek(0).span().end;
        if self.accept(text) { Ok(end) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> FormulaError {
        let token = self.peek(0);
        if token.kind == Kind::End {
            let last = self.tokens[self.tokens.len().saturating_sub(2)];
            return FormulaError::new(
                format!("the formula ends where {wanted} is expected"),
                last.span(),
            );
        }
        let hint = if token.text == "=" { "; write == to compare" } else { "" };
        FormulaError::new(
            format!("expected {wanted}, not `{}`{hint}", excerpt(token.text)),
            token.span(),
        )
    }

    fn is_boolean(&self, value: &ParsedStep) -> bool {
        self.formula.steps[value.step].boolean
    }

    /// Reads `float a = …, b = …;` if that comes next.
    fn binding(&mut self) -> Result<bool, FormulaError> {
        let start = self.next;
        while DECLARATIONS.contains(&self.peek(0).text) && self.peek(1).kind == Kind::Name {
            self.next += 1;
        }
        if self.next == start && (self.peek(0).kind != Kind::Name || self.peek(1).text != "=") {
            return Ok(false);
        }
        loop {
            if self.peek(0).kind != Kind::Name {
                return Err(self.unexpected("a name"));
            }
            let name = self.take().text;
            if self.peek(0).text == ":" && self.peek(1).kind == Kind::Name {
                self.next += 2;
            }
            self.expect("=")?;
            let value = self.expression()?;
            self.formula.bindings.push((name.into(), value.step));
            if !self.accept(",") {
                return self.expect(";").map(|_| true);
            }
        }
    }

    /// Adds a step, once its operands are seen to be of the right types.
    fn push(&mut self, op: Op, values: &[ParsedStep], span: Range<usize>) -> Parsed {
        let mut operands = [0; 3];
        for (place, value) in values.iter().enumerate() {
            let wants_boolean = match op {
                Op::Not | Op::And | Op::Or => true,
                Op::Equal | Op::NotEqual => self.is_boolean(&values[0]),
                Op::Select => place == 0 || self.is_boolean(&values[1]),
                _ => false,
            };
            if self.is_boolean(value) != wants_boolean {
                let message = match wants_boolean {
                    true => "this is a number, where a comparison is needed",
                    false => "this is true or false, where a number is needed; join tests with &&",
                };
                return Err(FormulaError::new(message, value.span.clone()));
            }
            operands[place] = value.step;
        }
        let boolean = match op {
            Op::Select => self.is_boolean(&values[1]),
            _ => op.is_test(),
        };
        self.formula.steps.push(Step {
            op,
            operands,
            span: span.clone(),
            boolean,
            precision: None,
        });
        Ok(ParsedStep { step: self.formula.steps.len() - 1, span })
    }

    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth > DEEPEST {
            let message = format!("the formula is nested deeper than the limit of {DEEPEST}");
            return Err(FormulaError::new(message, self.peek(0).span()));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            let test = parser.infix(1)?;
            if !parser.accept("?") {
                return Ok(test);
            }
            let then = parser.expression()?;
            parser.expect(":")?;
            let otherwise = parser.expression()?;
            let span = test.span.start..otherwise.span.end;
            parser.push(Op::Select, &[test, then, otherwise], span)
        })
    }

    fn infix(&mut self, weakest: u8) -> Parsed {
        let mut left = self.prefix()?;
        while let Some(&(_, op, strength)) =
            INFIX.iter().find(|entry| entry.0 == self.peek(0).text && entry.2 >= weakest)
        {
            self.next += 1;
            let right = self.infix(strength + 1)?;
            let span = left.span.start..right.span.end;
            left = self.push(op, &[left, right], span)?;
        }
        Ok(left)
    }

    fn prefix(&mut self) -> Parsed {
        let first = self.peek(0);
        if !matches!(first.text, "-" | "+" | "!") {
            let mut value = self.atom()?;
            while self.accept(".") {
                let name = self.peek(0);
                if name.kind != Kind::Name || self.peek(1).text != "(" {
                    return Err(self.unexpected("a method such as `sqrt()`"));
                }
                self.next += 1;
                value = self.call(name, Some(value))?;
            }
            return Ok(value);
        }
        self.next += 1;
        let operand = self.nested(Self::prefix)?;
        let span = first.start..operand.span.end;
        match first.text {
            "-" => self.push(Op::Negate, &[operand], span),
            "!" => self.push(Op::Not, &[operand], span),
            _ => Ok(ParsedStep { span, ..operand }),
        }
    }

    fn atom(&mut self) -> Parsed {
        let token = self.peek(0);
        if self.accept("(") {
            let inner = self.expression()?;
            return Ok(ParsedStep { span: token.start..self.expect(")")?, ..inner });
        }
        if !matches!(token.kind, Kind::Name | Kind::Number) {
            return Err(self.unexpected("a name, a number or `(`"));
        }
        self.next += 1;
        match token.kind {
            Kind::Number => self.constant(token.text, token.span()),
            _ if self.peek(0).text == "(" => self.call(token, None),
            _ => self.variable(token),
        }
    }

    fn constant(&mut self, text: &str, span: Range<usize>) -> Parsed {
        let number = text.parse::<Typed>();
        let number = number.map_err(|fault| FormulaError::new(fault.to_string(), span.clone()))?;
        self.formula.constants.push(number);
        self.push(Op::Constant(self.formula.constants.len() - 1), &[], span)
    }

    fn variable(&mut self, token: Token) -> Parsed {
        let (name, span) = (token.text, token.span());
        if let Some(&(_, step)) = self.formula.bindings.iter().rfind(|(bound, _)| bound == name) {
            return Ok(ParsedStep { step, span });
        }
        let bound: Vec<_> = self.formula.bindings.iter().map(|(bound, _)| bound.as_str()).collect();
        let unknown = match self.scope.resolve(name, &bound) {
            Ok(Meaning::Input(index)) => return self.input(index, span),
            Ok(Meaning::Number(number)) => return self.constant(&full(number), span),
            Err(message) => message,
        };
        if let Some((_, text)) = CONSTANTS.iter().find(|(known, _)| *known == name) {
            return self.constant(text, span);
        }
        match name.parse() {
            Ok(truth) => self.push(Op::Boolean(truth), &[], span),
            Err(_) => Err(FormulaError::new(unknown, span)),
        }
    }

    /// An input has one step, however often it is named.
    fn input(&mut self, index: usize, span: Range<usize>) -> Parsed {
        match self.formula.steps.iter().position(|step| step.op == Op::Input(index)) {
            Some(step) => Ok(ParsedStep { step, span }),
            None => self.push(Op::Input(index), &[], span),
        }
    }

    fn call(&mut self, name: Token, receiver: Option<ParsedStep>) -> Parsed {
        let plain = name.text.rsplit("::").next().unwrap_or_default();
        let Some(&(op, _)) = FUNCTIONS.iter().find(|(_, names)| names.contains(&plain)) else {
            let known = FUNCTIONS.map(|(_, names)| names[0]).join(", ");
            let hint = if plain.starts_with("pow") { "; write a square as a*a" } else { "" };
            let message = format!("`{}` is not one of the functions {known}{hint}", excerpt(plain));
            return Err(FormulaError::new(message, name.span()));
        };
        let start = receiver.as_ref().map_or(name.start, |value| value.span.start);
        let mut values = Vec::from_iter(receiver);
        self.expect("(")?;
        let mut more = self.peek(0).text != ")";
        while more {
            values.push(self.expression()?);
            more = self.accept(",");
        }
        let span = start..self.expect(")")?;
        if values.len() != op.arity() {
            let wanted = ["one number", "two numbers", "three numbers"][op.arity() - 1];
            let message = format!("`{plain}` takes {wanted}, not {}", values.len());
            return Err(FormulaError::new(message, span));
        }
        self.push(op, &values, span)
    }
}
