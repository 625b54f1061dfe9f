//! Which of a student's experiments count as attempts, and how the record words them.

use super::attempt::LastTry;
use super::lesson::Classroom;
use super::record::Verdict;
use crate::lesson::Situation;
use crate::sim::Body;
use crate::text::short;

impl Classroom {
    /// What stands for the last try before any attempt.
    pub(super) fn no_try_yet(&self) -> LastTry {
        LastTry { values: self.settable_values(), ..LastTry::default() }
    }

    /// The bodies that may be dragged, as they start.
    fn draggable(&self) -> impl Iterator<Item = &Body> {
        let (step, bodies) = (self.current(), self.situation().start.initial_bodies());
        let present = |&index: &usize| index - step.without.partition_point(|&it| it < index);
        step.drag.iter().map(present).filter_map(|index| bodies.get(index))
    }

    fn settable_values(&self) -> Vec<f64> {
        let controls = self.current().controls.iter().map(|it| self.starting_value(it));
        controls.chain(self.draggable().flat_map(|body| body.position().to_array())).collect()
    }

    /// The experiment, by the values of its controls or else the places of its bodies.
    fn experiment_in_words(&self) -> String {
        let (step, situation) = (self.current(), self.situation());
        let start = Situation { world: situation.start, ..situation };
        let place = |body: &Body| {
            let [x, y] = body.position().to_array().map(|it| short(it, 4));
            format!("{} at ({x}, {y})", body.name().unwrap_or_default())
        };
        let facts: Vec<_> = match step.controls.is_empty() {
            true => self.draggable().map(place).collect(),
            false => step.controls.iter().map(|it| it.in_words(&start)).collect(),
        };
        let plain = if step.needs_time() { "played" } else { "changed by hand" };
        if facts.is_empty() { plain.into() } else { facts.join(", ") }
    }

    /// Enters the experiment in the record, in place of any earlier verdict on it.
    ///
    /// Playing a step just as it was set up is only looking, unless that meets the goal. And where
    /// changes are judged as they are made, setting x and then y is one attempt: a new one begins
    /// when a number is changed for the second time.
    pub(super) fn count_attempt(&mut self, verdict: Verdict) {
        let (needs_time, earlier) = (self.current().needs_time(), self.attempt.verdict);
        let is_an_attempt = self.attempt.is_their_own || (needs_time && verdict == Verdict::Right);
        if !is_an_attempt || self.round().was_shown || earlier >= Some(verdict) {
            return;
        }
        self.attempt.verdict = Some(verdict);
        let (values, last) = (self.settable_values(), std::mem::take(&mut self.last_try));
        let differs = |(new, old): (&f64, &f64)| new.to_bits() != old.to_bits();
        let mut changed: Vec<bool> = values.iter().zip(&last.values).map(differs).collect();
        let is_repeated = changed.iter().zip(&last.changed).any(|(&new, &old)| new && old);
        let goes_on = !needs_time && changed.contains(&true) && !is_repeated;
        if let Some((words, verdict)) = last.entry.filter(|_| goes_on || earlier.is_some()) {
            self.step_record().withdraw_attempt(&words, verdict);
            changed.iter_mut().zip(last.changed).for_each(|(new, old)| *new |= old);
        }
        let words = self.experiment_in_words();
        self.step_record().note_attempt(&words, verdict);
        self.last_try = LastTry { values, changed, entry: Some((words, verdict)) };
    }
}
