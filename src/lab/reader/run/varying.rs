//! Lists whose length depends on the shapes, such as the roots that lie ahead of a ray.
//!
//! Such a list is a [`Value::Either`] of plain lists, and whatever is done to it is done to each.

use std::collections::BTreeSet;

use super::library::Call;
use super::{Expr, Language, Machine, ReadResult, Value};
use crate::lab::reader::words::is_among;

impl<'a> Machine<'a> {
    /// The lists that the function has made and that a value may be, unless it may be anything else.
    fn possible_lists(&self, value: Value<'a>) -> Option<BTreeSet<usize>> {
        let (mut pending, mut seen, mut lists) = (vec![value], BTreeSet::new(), BTreeSet::new());
        while let Some(value) = pending.pop() {
            match value {
                Value::Either(at) if seen.insert(at) => {
                    pending.extend([self.eithers[at].1, self.eithers[at].2]);
                }
                Value::Either(_) => {}
                Value::Object(id) if self.objects[id].input.is_none() && self.is_list(value) => {
                    lists.insert(id);
                }
                _ => return None,
            }
        }
        Some(lists)
    }

    /// The choice that a value is, if it is among lists of several lengths.
    pub(super) fn varying(&self, value: Value<'a>) -> Option<usize> {
        let Value::Either(at) = value else { return None };
        let lists = self.possible_lists(value)?;
        let lengths: BTreeSet<_> = lists.iter().map(|&id| self.objects[id].fields.len()).collect();
        (lengths.len() > 1).then_some(at)
    }

    /// Does work on each plain list that a value may be.
    pub(super) fn on_lists(
        &mut self,
        list: Value<'a>,
        work: &mut dyn FnMut(&mut Self, Value<'a>) -> ReadResult<Value<'a>>,
    ) -> ReadResult<Value<'a>> {
        match list {
            Value::Either(at) => self.on_both(at, |machine, list| machine.on_lists(list, work)),
            _ => work(self, list),
        }
    }

    /// The items of one list, and then those of another.
    pub(super) fn joined(&mut self, first: Value<'a>, second: Value<'a>) -> ReadResult<Value<'a>> {
        self.on_lists(first, &mut |machine, first| {
            machine.on_lists(second, &mut |machine, second| {
                let items = [machine.items(first)?, machine.items(second)?].concat();
                Ok(machine.list(items))
            })
        })
    }

    pub(super) fn filtered(&mut self, list: Value<'a>, test: Value<'a>) -> ReadResult<Value<'a>> {
        let mut kept = self.list(Vec::new());
        for (item, passes) in self.items(list)?.into_iter().zip(self.mapped(list, test)?) {
            let (passes, item) = (self.truthy(passes)?, self.list(vec![item]));
            let longer = self.joined(kept, item)?;
            kept = self.merge(passes, longer, kept);
        }
        Ok(kept)
    }

    /// Whether an item that is added to this list now is there for some shapes only.
    pub(super) fn grows_by_chance(&self, list: Value<'a>) -> bool {
        !matches!(self.pointee(list), Value::Object(id) if self.objects[id].depth == self.within.len())
            || self.may_have_skipped()
    }

    /// `name.append(item)` under a test, which gives the variable a longer list. That is the same only
    /// if nothing else holds the list, so this is false otherwise.
    pub(super) fn append(&mut self, name: &str, item: &'a Expr<'a>) -> ReadResult<bool> {
        let Some(cell) = self.local(name) else { return Ok(false) };
        let list = self.read(cell);
        let Some(own) = self.possible_lists(list).filter(|_| self.grows_by_chance(list)) else {
            return Ok(false);
        };
        self.spend(self.cells.len() / 8)?;
        let shares = |other: usize| match self.read(other) {
            Value::Object(id) => own.contains(&id),
            Value::Pointer(target) => target == cell,
            value => value == list,
        };
        if (0..self.cells.len()).any(|other| other != cell && shares(other)) {
            return Ok(false);
        }
        let item = self.eval(item)?;
        let item = self.list(vec![item]);
        let longer = self.joined(list, item)?;
        self.writes.insert(cell, longer);
        Ok(true)
    }

    /// What Python does on looking for an item that is not there.
    fn raise(&mut self) -> ReadResult<Value<'a>> {
        let always = self.graph.boolean(true);
        self.raise_if(always).map(|()| Value::Unset)
    }

    pub(super) fn varying_item(
        &mut self,
        list: Value<'a>,
        index: Value<'a>,
    ) -> ReadResult<Value<'a>> {
        let at = self.count(index)?;
        self.on_lists(list, &mut |machine, list| {
            let length = machine.items(list)?.len() as i64;
            if !(-length..length).contains(&at)
                && !matches!(machine.language, Language::JavaScript | Language::Lua)
            {
                return machine.raise();
            }
            let key = machine.key(list, index)?;
            machine.member(list, &key)
        })
    }

    /// A library's call whose first value is such a list.
    pub(super) fn varying_call(&mut self, call: Call<'_, 'a>) -> ReadResult<Value<'a>> {
        self.on_lists(call.values[0], &mut |machine, list| {
            let items = machine.items(list)?;
            if is_among(call.name, "min max") && call.values.len() == 1 && items.len() < 2 {
                return items.first().map_or_else(|| machine.raise(), |&only| Ok(only));
            }
            let values = [&[list], &call.values[1..]].concat();
            let found = machine.library_call(Call { values: &values, ..call })?;
            found.ok_or_else(|| machine.undefined(call.name))
        })
    }
}
