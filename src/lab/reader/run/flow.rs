//! Branches, loops and early exits. Both sides of a test are run, and what they did is merged.

use std::collections::BTreeMap;
use std::mem::replace;

use super::{Cell, Expr, Kind, Machine, ReadResult, Value};
use crate::formula::Op;
use crate::lab::reader::Language;
use crate::lab::reader::logic::settled;

/// The most rounds of one loop, and items of one list.
pub const MOST_ROUNDS: usize = 256;

/// The cells that have been written, with what they now hold.
pub type Writes<'a> = BTreeMap<Cell, Value<'a>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Return,
    Break,
    Continue,
}

/// A way out that is taken when its test holds and no earlier one of its kind was taken.
pub struct Exit<'a> {
    jump: Jump,
    test: usize,
    value: Value<'a>,
    writes: Writes<'a>,
}

impl<'a> Machine<'a> {
    /// Runs `arm` where the test holds and where it fails.
    pub(super) fn branch(
        &mut self,
        test: usize,
        mut arm: impl FnMut(&mut Self, bool) -> ReadResult<Value<'a>>,
    ) -> ReadResult<Value<'a>> {
        if let Some(known) = self.graph.known(test) {
            return arm(self, known != 0.0);
        }
        self.spend(self.writes.len() / 8)?;
        let (before, was_running) = (self.writes.clone(), self.running);
        let mut side = |machine: &mut Self, holds| {
            machine.within.push((test, holds));
            let value = arm(machine, holds);
            machine.within.pop();
            value
        };
        let then = side(self, true)?;
        let writes = replace(&mut self.writes, before);
        let then_runs = replace(&mut self.running, was_running);
        let otherwise = side(self, false)?;
        Ok(if then_runs { self.meet(test, then, writes, otherwise) } else { otherwise })
    }

    /// Joins a path on which `test` holds to the present one.
    fn meet(
        &mut self,
        test: usize,
        value: Value<'a>,
        mut writes: Writes<'a>,
        own: Value<'a>,
    ) -> Value<'a> {
        if !replace(&mut self.running, true) {
            self.writes = writes;
            return value;
        }
        for &cell in self.writes.keys() {
            writes.entry(cell).or_insert(self.cells[cell].initial);
        }
        for (cell, theirs) in writes {
            let merged = self.merge(test, theirs, self.read(cell));
            self.writes.insert(cell, merged);
        }
        self.merge(test, value, own)
    }

    /// The test that the code gets here: the tests around it hold, and no open exit was taken.
    fn reached(&mut self, tests_from: usize, exits: Vec<usize>) -> usize {
        let around = self.within[tests_from..].to_vec();
        let all = exits.into_iter().map(|test| (test, false)).chain(around);
        all.fold(self.graph.boolean(true), |reached, (test, holds)| {
            let test = if holds { test } else { self.graph.not(test) };
            self.graph.and(reached, test)
        })
    }

    pub(super) fn jump(&mut self, jump: Jump, value: Value<'a>) -> ReadResult<Value<'a>> {
        self.spend(self.writes.len() / 8 + self.exits.len() + self.within.len())?;
        if self.running {
            let open = self.exits[self.frame.exits_from..].iter();
            let open = open.filter(|exit| exit.jump != Jump::Return).map(|exit| exit.test);
            let test = self.reached(self.frame.tests_from, open.collect());
            self.exits.push(Exit { jump, test, value, writes: self.writes.clone() });
        }
        self.running = false;
        Ok(Value::Unset)
    }

    /// Brings back the paths that left by this kind of jump since there were `from` exits.
    pub(super) fn land(&mut self, jump: Jump, from: usize, value: Value<'a>) -> Value<'a> {
        let landing: Vec<_> = self.exits.extract_if(from.., |exit| exit.jump == jump).collect();
        landing.into_iter().rev().fold(value, |later, exit| {
            let span = super::Span::of(&self.graph.formula.steps[exit.test].span);
            let at = replace(&mut self.graph.at, span);
            let value = self.meet(exit.test, exit.value, exit.writes, later);
            self.graph.at = at;
            value
        })
    }

    /// Notes that the function throws if it gets here and the test holds.
    pub(super) fn raise_if(&mut self, test: usize) -> ReadResult<()> {
        if self.running && self.graph.known(test) != Some(0.0) && self.graph.unknown(test).is_none()
        {
            self.spend(self.exits.len() + self.within.len())?;
            let reached = self.reached(0, self.exits.iter().map(|exit| exit.test).collect());
            let raises = self.graph.and(reached, test);
            // A throw that only an unknown leads to is taken not to happen.
            if let Ok(raises) = settled(&mut self.graph, raises) {
                self.raises = self.graph.or(self.raises, raises);
            }
        }
        Ok(())
    }

    /// `try`, whose handler runs where its body throws.
    pub(super) fn run_try(
        &mut self,
        body: &'a Expr<'a>,
        handler: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        let (no, exits) = (self.graph.boolean(false), self.exits.len());
        let outer = replace(&mut self.raises, no);
        let outcome = self.eval(body);
        let throws = replace(&mut self.raises, outer);
        outcome?;
        if throws == no {
            return Ok(Value::Nothing);
        }
        // Where the body throws, it does not get to its own returns.
        let goes_on = self.graph.not(throws);
        for at in exits..self.exits.len() {
            self.exits[at].test = self.graph.and(goes_on, self.exits[at].test);
        }
        let was_running = replace(&mut self.running, true);
        self.branch(throws, |machine, holds| {
            machine.running = holds || was_running;
            if holds { machine.eval(handler) } else { Ok(Value::Nothing) }
        })
    }

    /// Runs `round` until it says that it was the last.
    fn repeat(
        &mut self,
        mut round: impl FnMut(&mut Self, usize) -> ReadResult<bool>,
    ) -> ReadResult<Value<'a>> {
        let from = self.exits.len();
        for count in 0..=MOST_ROUNDS {
            if !self.running || !round(self, count)? {
                return Ok(self.land(Jump::Break, from, Value::Nothing));
            }
        }
        Err(self.beyond(format!(
            "this loop is not sure to end within {MOST_ROUNDS} rounds, whatever the shapes"
        )))
    }

    fn run_round(&mut self, body: &'a Expr<'a>) -> ReadResult<()> {
        let from = self.exits.len();
        self.eval(body)?;
        self.land(Jump::Continue, from, Value::Nothing);
        Ok(())
    }

    pub(super) fn run_while(
        &mut self,
        test: &'a Expr<'a>,
        advance: Option<&'a Expr<'a>>,
        body: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        self.repeat(|machine, _| {
            let holds = machine.condition(test)?;
            machine.known_step(holds)?;
            if machine.graph.known(holds) == Some(0.0) {
                return Ok(false);
            }
            machine.branch(holds, |machine, holds| {
                if holds { Ok(Value::Nothing) } else { machine.jump(Jump::Break, Value::Nothing) }
            })?;
            machine.run_round(body)?;
            if let Some(advance) = advance.filter(|_| machine.running) {
                machine.eval(advance)?;
            }
            Ok(true)
        })
    }

    pub(super) fn run_each(
        &mut self,
        pattern: &'a Expr<'a>,
        over: &'a Expr<'a>,
        body: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        let list = self.eval(over)?;
        if self.varying(list).is_some() {
            return self
                .on_lists(list, &mut |machine, list| machine.loop_over(pattern, list, body));
        }
        self.loop_over(pattern, list, body)
    }

    fn loop_over(
        &mut self,
        pattern: &'a Expr<'a>,
        list: Value<'a>,
        body: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        let items = match list {
            Value::Number(count) if self.language == Language::GdScript => {
                let (from, step) = (self.whole(0).into(), self.whole(1).into());
                self.range(from, count.into(), step)?
            }
            _ => self.items(list)?,
        };
        self.repeat(|machine, count| {
            let Some(&item) = items.get(count) else { return Ok(false) };
            let work = |machine: &mut Self| {
                machine.declare(
                    pattern,
                    <_>::default(),
                    item,
                    machine.language == Language::Python,
                )?;
                machine.run_round(body)
            };
            if machine.language == Language::Python {
                work(machine)
            } else {
                machine.scoped(work)
            }?;
            Ok(true)
        })
    }

    /// A whole number that does not depend on the shapes.
    pub(super) fn count(&mut self, value: Value<'a>) -> ReadResult<i64> {
        let number = self.number(value)?;
        self.known_step(number.step)?;
        let known = self.graph.known(number.step).map(|known| known as i64);
        known.ok_or_else(|| {
            self.beyond("an index or a count that depends on the inputs cannot be run here")
        })
    }

    /// The whole numbers from `from` up to, but without, `to`.
    pub(super) fn range(
        &mut self,
        from: Value<'a>,
        to: Value<'a>,
        step: Value<'a>,
    ) -> ReadResult<Vec<Value<'a>>> {
        let (from, to, step) = (self.count(from)?, self.count(to)?, self.count(step)?);
        let all = (0..=MOST_ROUNDS as i64).map(|k| from + k * step);
        let all: Vec<_> = all.take_while(|&at| if step < 0 { at > to } else { at < to }).collect();
        if all.len() > MOST_ROUNDS {
            return Err(
                self.beyond(format!("this range is longer than the limit of {MOST_ROUNDS}"))
            );
        }
        Ok(all.into_iter().map(|at| self.whole(at).into()).collect())
    }

    pub(super) fn run_range(
        &mut self,
        from: &'a Expr<'a>,
        to: &'a Expr<'a>,
        inclusive: bool,
    ) -> ReadResult<Value<'a>> {
        let (from, to, one) = (self.eval(from)?, self.eval(to)?, self.whole(1));
        let mut to = self.number(to)?;
        if inclusive {
            to = self.arithmetic(Op::Add, to, one);
        }
        let items = self.range(from, to.into(), one.into())?;
        Ok(self.list(items))
    }

    /// `&&`, `||` and `??`, which run their right side only if they need it.
    pub(super) fn run_logic(
        &mut self,
        op: &str,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        let first = self.eval(left)?;
        let test = if op == "??" { self.exists(first) } else { self.truthy(first) }?;
        // In these languages the result is one of the operands.
        let keeps = op == "??" || self.language.has_only_doubles();
        self.branch(test, |machine, holds| match holds == (op == "&&") {
            true if keeps => machine.eval(right),
            true => machine.condition(right).map(Value::truth),
            false
                if keeps
                    && first != Value::truth(test)
                    && (holds || machine.input_of(first).is_none()) =>
            {
                Ok(machine.narrowed(first, holds))
            }
            false => Ok(Value::truth(machine.graph.boolean(holds))),
        })
    }

    /// What `a and b` is, once it is seen to be true: `b`.
    fn narrowed(&self, value: Value<'a>, holds: bool) -> Value<'a> {
        let Value::Either(at) = value else { return value };
        match self.eithers[at] {
            (_, then, Value::Number(no))
                if holds
                    && no.scalar == super::Scalar::Bool
                    && self.graph.known(no.step) == Some(0.0) =>
            {
                then
            }
            _ => value,
        }
    }

    pub(super) fn run_sequence(&mut self, statements: &'a [Expr<'a>]) -> ReadResult<Value<'a>> {
        let mut value = Value::Nothing;
        for (at, statement) in statements.iter().enumerate() {
            let is_discarded =
                at + 1 < statements.len() && matches!(statement.kind, Kind::Call(..));
            let outer = replace(&mut self.discarded, is_discarded.then_some(statement.span));
            value = self.eval(statement)?;
            self.discarded = outer;
            if !self.running {
                return Ok(Value::Unset);
            }
        }
        Ok(value)
    }

    /// Whether some shapes have left a loop's round that others are still in.
    pub(super) fn may_have_skipped(&self) -> bool {
        self.exits.iter().any(|exit| exit.jump != Jump::Return)
    }
}
