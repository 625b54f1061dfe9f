//! Runs a function on unknown shapes, and writes down each operation as a step.
//!
//! Helpers are inlined and loops unrolled, so the steps run straight through. The function's inputs
//! are found as it reads them. What they stand for is decided afterwards.

mod answer;
mod arithmetic;
mod assignment;
mod calls;
mod constants;
mod construction;
mod flow;
mod hits;
mod inlining;
mod inputs;
mod kinds;
mod library;
mod lists;
mod maths;
mod methods;
mod names;
mod operators;
mod outputs;
mod rectangles;
mod rows;
mod truthiness;
mod unknown;
mod values;
mod varying;
mod vectors;

pub use answer::{Returned, Run};
use flow::{Exit, Jump, Writes};
pub use inputs::{Input, InputFacts};
use values::{Cell, Object, Slot, Value};

use super::engines::Libraries;
use super::graph::{Graph, Number};
use super::syntax::{Expr, Kind, Program, ReadResult, Span, Type};
use super::{Choices, Doubt, Language, Scalar};
use crate::formula::FormulaError;
use crate::text::excerpt;

/// Bounds the time of a run: each expression costs one, and each branch a little more.
const MOST_WORK: usize = 400_000;
const MOST_STEPS: usize = 20_000;
/// How deeply expressions and calls may nest together.
const DEEPEST: usize = 240;
/// How often a run may start again with what it has learnt about its inputs.
const MOST_TRIES: usize = 24;

#[derive(Default)]
struct Scope<'a> {
    names: Vec<(&'a str, Cell)>,
    parent: Option<usize>,
}

/// The call that is being run.
#[derive(Clone, Copy, Default)]
struct Frame<'a> {
    scope: usize,
    /// The scope of the function's whole body.
    outermost: usize,
    owner: Option<&'a str>,
    returns: Type<'a>,
    /// How many tests and exits belong to its callers.
    tests_from: usize,
    exits_from: usize,
}

struct Machine<'a> {
    program: &'a Program<'a>,
    libraries: &'a Libraries,
    language: Language,
    choices: &'a Choices,
    facts: InputFacts,
    graph: Graph,
    inputs: Vec<Input<'a>>,
    cells: Vec<Slot<'a>>,
    objects: Vec<Object<'a>>,
    eithers: Vec<(usize, Value<'a>, Value<'a>)>,
    scopes: Vec<Scope<'a>>,
    frame: Frame<'a>,
    /// The routines that are being run, outermost first.
    active: Vec<usize>,
    /// The values of the text's constants, by where they are defined.
    constants: Vec<(Span, Cell)>,
    /// `this`, which also has the global variables.
    receiver: Value<'a>,
    writes: Writes<'a>,
    /// False once the present path has left by a jump.
    running: bool,
    /// The tests around the present code, and whether each holds there.
    within: Vec<(usize, bool)>,
    exits: Vec<Exit<'a>>,
    /// The test that the function throws.
    raises: usize,
    /// Holds whether the function has changed an input, or called something with an effect.
    effect: Cell,
    /// The statement that is being run, if it is a call whose value is not used.
    discarded: Option<Span>,
    /// Each input whose type is tested, by its path, with the kind that it is taken to be.
    kinds: Vec<(String, String)>,
    /// The first unknown that code which may have changed a shape was left out for.
    lost_change: Option<usize>,
    /// Whether a limit has been passed, which ends the run whatever it was met in.
    is_exhausted: bool,
    /// As in [`Run`].
    implied_miss: Option<super::ImpliedMiss>,
    labels: Vec<String>,
    doubts: Vec<Doubt>,
    work: usize,
    depth: usize,
}

/// Runs the routine at `entry`.
pub fn run<'a>(
    program: &'a Program<'a>,
    libraries: &'a Libraries,
    entry: usize,
    choices: &'a Choices,
    mut facts: InputFacts,
) -> ReadResult<Run<'a>> {
    let (mut work, mut tries) = (0, 0);
    loop {
        let mut machine = Machine::new(program, libraries, choices, facts.clone(), work);
        let outcome = machine.enter(entry);
        tries += 1;
        if machine.facts == facts || tries == MOST_TRIES {
            return outcome.map(|ending| machine.finish(ending));
        }
        (facts, work) = (machine.facts, machine.work);
    }
}

impl<'a> Machine<'a> {
    fn new(
        program: &'a Program<'a>,
        libraries: &'a Libraries,
        choices: &'a Choices,
        facts: InputFacts,
        work: usize,
    ) -> Self {
        let mut graph = Graph::default();
        let no = graph.boolean(false);
        Self {
            program,
            libraries,
            language: program.language,
            choices,
            facts,
            graph,
            inputs: Vec::new(),
            cells: vec![Slot { initial: Value::truth(no), ty: Type::default(), input: None }],
            objects: Vec::new(),
            eithers: Vec::new(),
            scopes: vec![Scope::default()],
            frame: Frame::default(),
            active: Vec::new(),
            constants: Vec::new(),
            receiver: Value::Nothing,
            writes: Writes::new(),
            running: true,
            within: Vec::new(),
            exits: Vec::new(),
            raises: no,
            effect: 0,
            discarded: None,
            kinds: Vec::new(),
            lost_change: None,
            is_exhausted: false,
            implied_miss: None,
            labels: Vec::new(),
            doubts: Vec::new(),
            work,
            depth: 0,
        }
    }

    fn beyond(&self, reason: impl AsRef<str>) -> FormulaError {
        self.graph.at.beyond(reason)
    }

    fn undefined(&self, name: &str) -> FormulaError {
        let name = excerpt(name);
        self.beyond(format!("`{name}` is not defined in this text, and as it is used here it is no known maths or vector call; paste its definition too"))
    }

    fn doubt(&mut self, message: impl Into<String>) {
        let doubt = self.graph.at.doubt(message);
        if self.doubts.iter().all(|known| known.message != doubt.message) {
            self.doubts.push(doubt);
        }
    }

    fn spend(&mut self, work: usize) -> ReadResult<()> {
        self.work += work;
        if self.work > MOST_WORK || self.graph.formula.steps.len() > MOST_STEPS {
            self.is_exhausted = true;
            let limits = format!("{MOST_STEPS} operations or {MOST_WORK} expressions");
            return Err(self.beyond(format!(
                "with its helpers and loops written out, the function passes the limit of {limits}"
            )));
        }
        Ok(())
    }

    /// Does work that may recur.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> ReadResult<T>) -> ReadResult<T> {
        // Looking a name up takes longer in a longer text.
        self.spend(1 + self.program.text.len() / 8000)?;
        if self.depth == DEEPEST {
            self.is_exhausted = true;
            return Err(self.beyond(format!(
                "calls and brackets nest deeper here than the limit of {DEEPEST}"
            )));
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    /// Does work whose steps and faults belong to this text.
    fn at<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> ReadResult<T>,
    ) -> ReadResult<T> {
        let outer = std::mem::replace(&mut self.graph.at, span);
        let outcome = self.deeper(work);
        self.graph.at = outer;
        outcome
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> ReadResult<T>) -> ReadResult<T> {
        let outer = self.frame.scope;
        self.scopes.push(Scope { names: Vec::new(), parent: Some(outer) });
        self.frame.scope = self.scopes.len() - 1;
        let outcome = work(self);
        self.frame.scope = outer;
        outcome
    }

    fn eval(&mut self, expr: &'a Expr<'a>) -> ReadResult<Value<'a>> {
        let is_statement = matches!(
            expr.kind,
            Kind::Assign(..)
                | Kind::Declare { .. }
                | Kind::While { .. }
                | Kind::Each { .. }
                | Kind::If(..)
                | Kind::Return(_)
                | Kind::Try(..)
        );
        self.at(expr.span, |machine| {
            machine.or_unknown(expr, is_statement, |it| it.eval_kind(expr))
        })
    }

    fn condition(&mut self, expr: &'a Expr<'a>) -> ReadResult<usize> {
        let value = self.eval(expr)?;
        self.at(expr.span, |machine| machine.truthy(value))
    }

    fn eval_kind(&mut self, expr: &'a Expr<'a>) -> ReadResult<Value<'a>> {
        match &expr.kind {
            Kind::Number(text, home) => self.number_literal(text, *home).map(Into::into),
            Kind::Truth(truth) => Ok(Value::truth(self.graph.boolean(*truth))),
            Kind::Nothing => Ok(Value::Nothing),
            Kind::Text(text) => Ok(Value::Text(text)),
            Kind::Name(name) => self.name(name),
            Kind::Member(object, name) => {
                let object = self.eval(object)?;
                self.member(object, name)
            }
            Kind::Scoped(space, name) => self.static_member(self.space(space), name),
            Kind::Generic(inner, _) => self.eval(inner),
            Kind::Index(list, index) => {
                let (list, index) = (self.eval(list)?, self.eval(index)?);
                if let Value::Unknown(_) = list {
                    return Ok(list);
                } else if self.varying(list).is_some() {
                    return self.varying_item(list, index);
                }
                let key = self.key(list, index)?;
                self.member(list, &key)
            }
            Kind::Call(callee, arguments) => self.run_call(callee, arguments),
            Kind::Unary(op, operand) => self.run_unary(op, operand),
            Kind::Binary(op @ ("&&" | "||" | "??"), left, right) => self.run_logic(op, left, right),
            Kind::Binary(op, left, right) => self.run_binary(op, left, right),
            Kind::Cast(ty, operand) => self.run_written_cast(*ty, operand),
            Kind::IsA(operand, ty, name) => {
                let (value, holds) = self.is_a(operand, ty.name)?;
                if let Some(name) = name {
                    self.declare(name, Type::default(), value, true)?;
                }
                Ok(Value::truth(self.graph.boolean(holds)))
            }
            Kind::Unparsed(fault) => Err((**fault).clone()),
            Kind::Try(body, handler) => self.run_try(body, handler),
            Kind::Record(ty, items) => self.run_record(*ty, items),
            Kind::New(ty, items) => {
                let arguments = self.arguments(items)?;
                self.construct(*ty, &arguments)
            }
            Kind::Range { from, to, inclusive } => self.run_range(from, to, *inclusive),
            Kind::Lambda(routine) => Ok(Value::Closure(*routine, self.frame.scope)),
            Kind::Assign(op, target, value) => self.run_assignment(*op, target, value),
            Kind::Before(value, change) => {
                let before = self.eval(value)?;
                self.eval(change).map(|_| before)
            }
            Kind::Declare { pattern, ty, value, hoisted } => self
                .run_declaration(pattern, *ty, value.as_deref(), *hoisted)
                .map(|()| Value::Nothing),
            Kind::Sequence(statements) => self.run_sequence(statements),
            Kind::Block(statements) => self.scoped(|machine| machine.run_sequence(statements)),
            Kind::If(test, then, otherwise) => {
                let test = self.condition(test)?;
                self.branch(test, |machine, holds| {
                    match if holds { Some(then) } else { otherwise.as_ref() } {
                        Some(arm) => machine.eval(arm),
                        None => Ok(Value::Nothing),
                    }
                })
            }
            Kind::While { test, advance, body } => self.run_while(test, advance.as_deref(), body),
            Kind::Each { pattern, over, body } => self.run_each(pattern, over, body),
            Kind::Return(value) => {
                let value = value.as_ref().map_or(Ok(Value::Nothing), |value| self.eval(value))?;
                let value = self.coerce(value, self.frame.returns)?;
                self.jump(Jump::Return, value)
            }
            Kind::Throw => {
                let always = self.graph.boolean(true);
                self.raise_if(always)?;
                self.running = false;
                Ok(Value::Unset)
            }
            Kind::Break => self.jump(Jump::Break, Value::Nothing),
            Kind::Continue => self.jump(Jump::Continue, Value::Nothing),
        }
    }
}
