//! What cannot be run gives an unknown value, which is refused only if the answer depends on it.
//!
//! Code that is left out may also have changed things. So each variable that it may have written
//! becomes unknown, and so do the members of each object that it may have reached.

use super::{Expr, Jump, Kind, Language, Machine, ReadResult, Span, Type, Value};
use crate::formula::FormulaError;
use crate::lab::reader::syntax::{Class, Token, tokens};
use crate::lab::reader::words::is_among;

/// How much code that is left out is feared to have changed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum SkippedCode {
    /// A call whose value is used is taken to leave the shapes alone.
    Call,
    Statement,
    /// Text that cannot be parsed may change whatever it names.
    Unparsed,
}

/// Whether the name at `at` is given a new value, or is handed on so that it can be.
fn is_written(tokens: &[Token], at: usize) -> bool {
    let before = at.checked_sub(1).map_or("", |at| tokens[at].text);
    is_among(tokens[at + 1].text, "= := += -= *= /= %= |= &= **= //= ++ --")
        || is_among(before, "& mut ref out ++ --")
}

impl<'a> Machine<'a> {
    /// Does work, and if that fails leaves the code out. Only a limit still ends the run.
    pub(super) fn or_unknown(
        &mut self,
        expr: &'a Expr<'a>,
        is_statement: bool,
        work: impl FnOnce(&mut Self) -> ReadResult<Value<'a>>,
    ) -> ReadResult<Value<'a>> {
        let before = (self.frame, self.running, self.discarded);
        let (active, exits) = (self.active.len(), self.exits.len());
        let fault = match work(self) {
            Err(fault) if !self.is_exhausted => fault,
            outcome => return outcome,
        };
        (self.frame, self.running, self.discarded) = before;
        self.active.truncate(active);
        self.exits.truncate(exits);
        let reach = match expr.kind {
            Kind::Unparsed(_) => Some(SkippedCode::Unparsed),
            _ if is_statement || self.discarded == Some(expr.span) => Some(SkippedCode::Statement),
            Kind::Call(..) => Some(SkippedCode::Call),
            _ => None,
        };
        let unknown = self.unknown(fault);
        reach.map_or(Ok(()), |reach| self.leave_out(expr.span, reach, unknown))?;
        Ok(unknown)
    }

    pub(super) fn unknown(&mut self, fault: FormulaError) -> Value<'a> {
        Value::Unknown(self.graph.opaque(fault))
    }

    /// Fails if a step is worked out from an unknown, with the reason for that.
    pub(super) fn known_step(&self, step: usize) -> ReadResult<()> {
        self.graph.unknown(step).map_or(Ok(()), |fault| Err(fault.clone()))
    }

    fn leave_out(&mut self, span: Span, reach: SkippedCode, unknown: Value<'a>) -> ReadResult<()> {
        let all = tokens(&self.program.text[span.range()], Some(self.language));
        self.spend(all.len())?;
        for (at, token) in all.iter().enumerate().filter(|(_, token)| token.class == Class::Name) {
            if at == 0 || !is_among(all[at - 1].text, ". -> ::") {
                self.fear_for(token.text, &all, at, reach, unknown)?;
            }
        }
        if reach == SkippedCode::Call {
            return Ok(());
        }
        self.note_effect();
        let has = |words| all.iter().any(|token| is_among(token.text, words));
        let may_leave = has("return goto") || self.language == Language::Rust && has("?");
        let is_loop = is_among(all[0].text, "for foreach while do loop repeat switch");
        if may_leave || has("break continue") && !is_loop {
            let test = self.truthy(unknown)?;
            self.branch(test, |machine, leaves| match leaves {
                true => machine.jump(Jump::Return, unknown),
                false => Ok(Value::Nothing),
            })?;
        }
        Ok(())
    }

    /// Makes unknown whatever the code may have done through one of its names.
    fn fear_for(
        &mut self,
        name: &'a str,
        all: &[Token],
        at: usize,
        reach: SkippedCode,
        unknown: Value<'a>,
    ) -> ReadResult<()> {
        let Some(cell) = self.local(name) else {
            let is_followed = is_among(all[at + 1].text, ". -> [");
            let is_unpacked = all[at + 1].text == "," && all.iter().any(|token| token.text == "=");
            if is_written(all, at) || reach > SkippedCode::Call && is_unpacked {
                let cell = self.cell(Value::Unset, Type::default());
                self.bind(name, cell, true);
                self.writes.insert(cell, unknown);
            } else if reach > SkippedCode::Call
                && is_followed
                && let Value::Object(id) = self.holder(name)
                && let Some(cell) = self.field(id, name)
            {
                self.spoil(self.read(cell), unknown);
            }
            return Ok(());
        };
        let value = self.read(cell);
        let is_object = match self.input_of(value) {
            Some(input) => !self.is_number_input(input),
            None => matches!(value, Value::Object(_) | Value::Pointer(_) | Value::Either(_)),
        };
        // C++ shows no sign of a reference where it is handed over.
        let is_handed = self.language == Language::Cpp && is_among(all[at + 1].text, ", )");
        let is_blank = value == Value::Unset;
        if is_written(all, at)
            || !is_object
                && (reach == SkippedCode::Unparsed
                    || is_handed && (is_blank || reach > SkippedCode::Call))
        {
            self.writes.insert(cell, unknown);
        } else if is_object {
            let is_receiver = is_among(all[at + 1].text, ". ->")
                && all.get(at + 3).is_some_and(|token| token.text == "(")
                && self.language != Language::GdScript;
            let is_shared = self.language.has_only_doubles() || self.language == Language::Java;
            let is_whole = !is_among(all[at + 1].text, ". -> [");
            let is_own = self.input_of(value).is_none();
            if reach > SkippedCode::Call || is_own && (is_receiver || is_shared && is_whole) {
                self.spoil(value, unknown);
                if let Value::Either(_) = value {
                    self.writes.insert(cell, unknown);
                }
            }
        }
        Ok(())
    }

    /// Makes the members of an object unknown from here on.
    fn spoil(&mut self, value: Value<'a>, unknown: Value<'a>) {
        match (value, self.pointee(value)) {
            (_, Value::Object(id)) => {
                let Value::Unknown(step) = unknown else { return };
                let object = &self.objects[id];
                if object.input.is_some_and(|input| !object.is_copy && !self.is_number_input(input))
                {
                    self.lost_change.get_or_insert(step);
                }
                let cell = self.objects[id]
                    .spoilt
                    .unwrap_or_else(|| self.cell(Value::Unset, Type::default()));
                self.objects[id].spoilt = Some(cell);
                self.writes.insert(cell, unknown);
                if let Value::Pointer(cell) = value {
                    self.writes.insert(cell, unknown);
                }
            }
            (Value::Pointer(cell), _) => drop(self.writes.insert(cell, unknown)),
            _ => {}
        }
    }

    /// The unknown that an object's members are, if code that was left out may have changed them.
    pub(super) fn spoilt(&self, object: usize) -> Option<Value<'a>> {
        let value = self.read(self.objects[object].spoilt?);
        (value != Value::Unset).then_some(value)
    }
}
