//! Finds a verdict in what a function returns or does.

use super::{Cell, Input, Language, Machine, Number, ReadResult, Returned, Scalar, Value};
use crate::formula::{Op, feeding_through};
use crate::lab::reader::syntax::RESULTS;
use crate::lab::reader::words::{self, Word, is_among};
use crate::lab::reader::{ImpliedMiss, entry, is_a_choice};

/// The names of a field or a flag that says whether there is a hit.
const HITS: &str = "hit hits collided colliding collides collision collide intersects intersecting intersect \
                    intersected overlaps overlapping overlap touching result found";

fn says_hit(name: &str) -> bool {
    let all = words::words(name);
    all.iter().any(|word| is_among(word, HITS))
        && all.iter().all(|word| is_among(word, HITS) || is_among(word, "is has did are m b"))
}

impl<'a> Machine<'a> {
    /// For a function that returns nothing: the flag that it sets, or whether it does anything.
    pub(super) fn verdict_by_effect(&mut self, changed: &[(usize, usize)]) -> ReadResult<usize> {
        let is_flag = |&(&cell, &value): &(&usize, &Value<'a>)| {
            let (Value::Number(Number { scalar, step }), Some(input)) =
                (value, self.cells[cell].input)
            else {
                return false;
            };
            let Input { name, number, .. } = &self.inputs[input];
            let counts = number.is_none()
                && (says_hit(name) || words::says(name, |word| word == Word::Count));
            self.graph.known(step).is_none() && (scalar == Scalar::Bool || counts)
        };
        if let Some((_, &flag)) = self.writes.iter().find(is_flag) {
            self.doubt(
                "the function returns nothing, so the flag that it sets is taken for its answer",
            );
            return self.truthy(flag);
        }
        let mut acts = self.truthy(self.read(self.effect))?;
        if self.graph.known(acts).is_some() {
            acts = self.graph.boolean(false);
            for &(input, step) in changed {
                let before = self.leaf(input)?.step;
                let differs = self.graph.test(Op::NotEqual, step, before);
                acts = self.graph.or(acts, differs);
            }
        }
        if self.graph.known(acts).is_some() {
            return Err(self.graph.at.fault("this function returns nothing and moves nothing; make it return whether the shapes collide"));
        }
        if changed.is_empty() {
            self.doubt("the function returns nothing, so a hit is whenever it acts");
        }
        Ok(acts)
    }

    pub(super) fn returned(&mut self, value: Value<'a>, name: &str) -> ReadResult<Returned> {
        let exists = self.exists(value)?;
        let is_optional = self.graph.known(exists).is_none();
        if self.is_vector(value)
            && let Ok(numbers) = self.components(value)
            && numbers.iter().all(|number| number.scalar != Scalar::Bool)
            && self.is_numeric_pair(value)
        {
            return Ok(Returned::Vector { steps: [numbers[0].step, numbers[1].step], exists });
        }
        Ok(match self.pointee(value) {
            Value::Number(number)
                if !self.graph.is_flag(number.step) && number.scalar != Scalar::Bool =>
            {
                let is_code = is_a_choice(&self.graph.formula, number.step);
                let hit = if is_code { self.is_not_the_miss(number.step) } else { None };
                hit.map_or(Returned::Number(number.step), Returned::Verdict)
            }
            _ => {
                // A response that is asked for is taken to be for a hit.
                let verdict = self.verdict(value, is_optional || entry::responds(name))?;
                Returned::Verdict(self.truthy(verdict)?)
            }
        })
    }

    /// Notes a label that may be returned, and says whether it is the one that is taken for a miss.
    fn is_the_miss(&mut self, label: &str) -> bool {
        if !self.labels.iter().any(|known| known == label) {
            self.labels.push(label.into());
        }
        self.facts.miss.as_deref() == Some(label)
    }

    /// Notes the constants that a number is chosen from. If one of them is taken for a miss, this
    /// gives the test that the number is not that one.
    fn is_not_the_miss(&mut self, step: usize) -> Option<usize> {
        let steps = &self.graph.formula.steps[..=step];
        let is_chosen = feeding_through(steps, [step], |at| {
            steps[at].operands.into_iter().skip(1).filter(move |_| steps[at].op == Op::Select)
        });
        let mut miss = None;
        for at in (0..=step).rev().filter(|&at| is_chosen[at]) {
            if self.graph.known(at).is_some_and(|code| self.is_the_miss(&code.to_string())) {
                miss = Some(at);
            }
        }
        Some(self.graph.test(Op::NotEqual, step, miss?))
    }

    fn may_be_null(&self, cell: Cell) -> bool {
        match self.read(cell) {
            Value::Either(at) => [self.eithers[at].1, self.eithers[at].2].contains(&Value::Nothing),
            value => value == Value::Nothing,
        }
    }

    /// Whether every side of the value is null or a vector, and none is `false` or a flag with a vector.
    fn is_numeric_pair(&self, value: Value<'a>) -> bool {
        let (mut pending, mut seen) = (vec![value], std::collections::BTreeSet::new());
        while let Some(value) = pending.pop() {
            match value {
                Value::Either(at) if seen.insert(at) => {
                    pending.extend([self.eithers[at].1, self.eithers[at].2])
                }
                Value::Number(_) | Value::Text(_) | Value::Unknown(_) => return false,
                Value::Object(id)
                    if self.objects[id].fields.iter().any(|&(_, cell)| {
                        matches!(
                            self.read(cell),
                            Value::Number(Number { scalar: Scalar::Bool, .. })
                        ) || self.may_be_null(cell)
                    }) =>
                {
                    return false;
                }
                _ => {}
            }
        }
        true
    }

    /// Whether a returned value says that there is a hit.
    fn verdict(&mut self, value: Value<'a>, is_optional: bool) -> ReadResult<Value<'a>> {
        let truth = match self.pointee(value) {
            Value::Either(at) => {
                return self.on_both(at, |machine, value| machine.verdict(value, true));
            }
            Value::Number(number) if number.scalar == Scalar::Bool || !is_optional => {
                return Ok(Value::truth(self.graph.nonzero(number.step)));
            }
            Value::Number(number) if let Some(hit) = self.is_not_the_miss(number.step) => {
                return Ok(Value::truth(hit));
            }
            Value::Nothing | Value::Unset => false,
            unknown @ Value::Unknown(_) => return Ok(unknown),
            Value::Object(id) if let Some(unknown) = self.spoilt(id) => return Ok(unknown),
            Value::Text(text) | Value::Space(text) => {
                if self.facts.miss.is_none() {
                    self.doubt(
                        "every answer counts as a hit, except one such as `none`, `miss` or `outside`",
                    );
                }
                !(self.is_the_miss(text) || text.is_empty() || words::names_a_miss(text))
            }
            Value::Object(id)
                if let Some(input) = self.objects[id].input
                    && !self.is_structured(input)
                    && !is_optional =>
            {
                return Err(self.graph.at.fault("this function only hands back one of its inputs"));
            }
            Value::Object(id) => {
                let fields = self.objects[id].fields.clone();
                let is_truth = |machine: &Self, cell| match machine.read(cell) {
                    Value::Number(number) => {
                        number.scalar == Scalar::Bool
                            || machine.graph.is_flag(number.step) && !machine.is_vector(value)
                    }
                    Value::Unknown(_) | Value::Either(_) => true,
                    _ => false,
                };
                let is_first_flag = |machine: &Self, cell| {
                    matches!(
                        machine.read(cell),
                        Value::Unknown(_) | Value::Number(Number { scalar: Scalar::Bool, .. })
                    )
                };
                let flag = fields.iter().find(|(name, cell)| {
                    is_truth(self, *cell) && says_hit(name)
                        || name == "0" && is_first_flag(self, *cell)
                });
                // In a result such as `None, None`, the first item says whether there is any.
                let first = fields.first().filter(|&&(_, cell)| {
                    self.may_be_null(cell)
                        || self.objects[id].ty.name == RESULTS
                            && !matches!(self.read(cell), Value::Number(_))
                });
                match first {
                    _ if flag.is_some() => {}
                    Some((name, _)) if self.language != Language::Lua => {
                        self.implied_miss = Some(ImpliedMiss::NullItem(name.clone()));
                    }
                    None if fields.is_empty() && self.objects[id].input.is_none() => {
                        self.implied_miss = Some(ImpliedMiss::Empty);
                    }
                    _ => {}
                }
                match flag.or(first) {
                    Some(&(_, cell)) if let Value::Number(number) = self.read(cell) => return self.truthy(number.into()).map(Value::truth),
                    Some(&(_, cell)) => return self.deeper(|machine| machine.verdict(machine.read(cell), true)),
                    None if is_optional => !fields.is_empty() || self.objects[id].input.is_some(),
                    None => return Err(self.beyond("what this function returns has no field such as `hit` to say whether the shapes collide")),
                }
            }
            _ => true,
        };
        Ok(Value::truth(self.graph.boolean(truth)))
    }
}
