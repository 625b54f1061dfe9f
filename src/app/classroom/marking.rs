//! Judging a step: the prediction, each attempt at the goal, and the number that is asked for.

use glam::DVec2;

use super::attempt::{Attempt, Reached};
use super::lesson::Classroom;
use super::record::{Given, LONGEST_SENTENCE, Mark, Outcome, Prediction, Verdict};
use crate::app::sandbox::{Request, Time};
use crate::app::ui::fonts;
use crate::geometry::Figure;
use crate::lesson::{NumberQuestion, Situation, read_number};
use crate::text::{full, short, with_unit};

/// A run that lasts so many times as long as the solution, and so many seconds more, has failed.
const PATIENCE: f64 = 1.25;
const GRACE: f64 = 1.0;
/// Points: how near to the edge of the canvas a body counts as leaving it.
const EDGE: f32 = 50.0;

impl Classroom {
    /// Whether the goal is met, and the step waits for its number.
    pub fn awaits_reading(&self) -> bool {
        self.attempt.reached.is_some() && self.round().outcome.is_none()
    }

    /// Whether the step is done but for its sentence. The explanation waits for that.
    pub fn awaits_sentence(&self) -> bool {
        let is_unwritten = self.record.steps[self.step].sentence.is_none();
        self.current().write.is_some() && self.round().outcome.is_some() && is_unwritten
    }

    pub fn predict(&mut self, choice: usize) {
        if let Some(text) = self.wording.choices.get(choice) {
            let is_right = Some(self.current().answer == Some(choice));
            self.commit(
                Prediction::Choice(choice),
                Given { text: fonts::unmarked(text), is_right },
            );
        }
    }

    /// A prediction stands once it is made, as the task that follows may give the answer away.
    fn commit(&mut self, prediction: Prediction, given: Given) {
        if self.awaits_prediction() {
            let record = self.step_record();
            record.round.prediction = Some(prediction);
            record.first_prediction.get_or_insert(given);
            self.attempt.feedback = None;
            self.enforce();
        }
    }

    /// Takes what was typed for the step's number, as a prediction or as a reading, or for its sentence.
    pub fn answer(&mut self, typed: &str) {
        if self.awaits_sentence() {
            return self.take_sentence(typed);
        }
        let Some(question) = self.current().number.clone() else { return };
        match read_number(typed, &question.unit) {
            Err(fault) => self.attempt.feedback = Some(fault.to_string()),
            Ok(given) if question.is_prediction => {
                self.commit(Prediction::Number(given), Given { text: full(given), is_right: None })
            }
            Ok(given) if self.awaits_reading() => self.mark_reading(&question, given),
            Ok(_) => {}
        }
    }

    fn take_sentence(&mut self, typed: &str) {
        let words = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        if words.is_empty() {
            return self
                .sandbox
                .state
                .requests
                .push(Request::News("Write a sentence first.".into()));
        }
        let record = self.step_record();
        record.sentence = Some(words.chars().take(LONGEST_SENTENCE).collect());
        record.first_mark.get_or_insert(Mark::Written);
    }

    fn mark_reading(&mut self, question: &NumberQuestion, given: f64) {
        let right = self.attempt.reached.as_ref().map_or(f64::NAN, |reached| reached.number);
        let (is_right, record) = (question.tolerance.accepts(given, right), self.step_record());
        record.first_answer.get_or_insert(Given { text: full(given), is_right: Some(is_right) });
        let verdict = if is_right { Verdict::Right } else { Verdict::Wrong };
        record.note_attempt(&format!("answered {}", full(given)), verdict);
        if is_right {
            return self.conclude();
        }
        let said = with_unit(short(given, 6), &question.unit);
        let situation = Situation { answer: Some(given), ..self.situation() };
        self.attempt.feedback = self.foreseen_miss(&situation).or(Some(match right {
            _ if question.tolerance.accepts(-given, right) => {
                format!("{said} has the right size, but the wrong sign.")
            }
            _ if (given / right - 1.0).abs() < 0.1 => {
                format!("{said} is near, but not near enough. Check your digits.")
            }
            _ => format!("It is not {said}. Try again, or ask for a hint."),
        }));
    }

    /// The step's own word on what has happened, or on the number in `situation` if it has one.
    fn foreseen_miss(&self, situation: &Situation) -> Option<String> {
        let mut misses = self.current().misses.iter();
        let miss = misses.find(|miss| {
            miss.when.reads_the_answer() == situation.answer.is_some() && miss.when.holds(situation)
        });
        miss.map(|miss| miss.say.fill(situation))
    }

    /// What the goal's quantities came to, once an attempt is plainly over.
    fn unforeseen_miss(&self) -> Option<String> {
        let (step, situation) = (self.current(), self.situation());
        // A step that names its misses will usually have something better to say in a moment.
        let patience = if step.misses.is_empty() { PATIENCE } else { 4.0 * PATIENCE };
        let is_over = match step.playing_time() {
            Some(seconds) => situation.world.time() > seconds * patience + GRACE,
            None => !step.needs_time() || self.is_leaving_the_view(),
        };
        let facts = step.goal.quantities().map(|quantity| quantity.in_words(&situation));
        is_over.then(|| format!("That did not do it: {}.", facts.collect::<Vec<_>>().join(", ")))
    }

    /// Whether a body is about to go out of sight for good.
    fn is_leaving_the_view(&self) -> bool {
        let (world, camera) = (self.sandbox.state.world(), self.sandbox.state.view.camera());
        let view = camera.visible().grown(DVec2::splat(-camera.length(EDGE)));
        let is_leaving = |(velocity, figure): (DVec2, Figure)| {
            let bounds = figure.bounds(0.0);
            let below = bounds.min.cmplt(view.min) & velocity.cmplt(DVec2::ZERO);
            (below | (bounds.max.cmpgt(view.max) & velocity.cmpgt(DVec2::ZERO))).any()
        };
        // What hangs from a fixed point swings back.
        let is_tethered = world.joints().any(|(_, joint)| joint.bodies().count() == 1);
        world.settings().enclosure().is_none()
            && !is_tethered
            && world.motions().iter().map(|it| it.velocity).zip(world.figures()).any(is_leaving)
    }

    fn conclude(&mut self) {
        let Some(Reached { mut explanation, number }) = self.attempt.reached.take() else { return };
        let (step, round, record) = (self.current(), self.round(), &self.record.steps[self.step]);
        let accepts =
            |given| step.number.as_ref().is_some_and(|it| it.tolerance.accepts(given, number));
        let was_predicted = match round.prediction {
            Some(Prediction::Choice(choice)) => step.answer == Some(choice),
            Some(Prediction::Number(given)) => accepts(given),
            None => false,
        };
        if let (Some(Prediction::Number(given)), false) = (round.prediction, was_predicted)
            && let Some(word) =
                self.foreseen_miss(&Situation { answer: Some(given), ..self.situation() })
        {
            explanation = format!("{word}\n\n{explanation}");
        }
        let mark = match round.prediction {
            _ if step.is_only_written() => Mark::Written,
            _ if round.was_shown => Mark::Shown,
            Some(_) if !was_predicted => Mark::Mispredicted,
            _ if record.slips() > 0 => Mark::PassedLater,
            _ => Mark::Passed,
        };
        // The first prediction may be from an earlier go at the step.
        let first = record.first_prediction.as_ref();
        let first_is_right = first.and_then(|it| it.is_right.or(it.text.parse().ok().map(accepts)));
        let number = step.number.as_ref().map(|it| with_unit(short(number, 4), &it.unit));
        self.attempt.feedback = None;
        let record = self.step_record();
        record.first_prediction.iter_mut().for_each(|it| it.is_right = first_is_right);
        // A step that is only a sentence gets its mark with that.
        if mark != Mark::Written {
            record.first_mark = record.first_mark.or(Some(mark.max(record.best_mark_left())));
        }
        record.round.outcome = Some(Outcome { mark, explanation, number, was_predicted });
    }

    /// The moment as it is now, if it meets the goal and has an answer to the step's number.
    fn reached(&self) -> Option<Reached> {
        let (step, situation) = (self.current(), self.situation());
        step.goal.holds(&situation).then_some(())?;
        let number = step.number.as_ref().map_or(0.0, |question| question.value.value(&situation));
        let explanation = step.explain.as_ref().map(|it| it.fill(&situation)).unwrap_or_default();
        number.is_finite().then_some(Reached { explanation, number })
    }

    pub(super) fn mark(&mut self, is_pressing: bool) {
        if self.attempt.experiment != self.experiment() {
            self.attempt = Attempt { is_their_own: true, ..self.experiment().into() };
        }
        self.stop_at_the_edge();
        if self.awaits_prediction() || self.round().outcome.is_some() {
            return;
        }
        let (world, needs_time) = (self.sandbox.state.world(), self.current().needs_time());
        let (now, is_held) = (world.timestamp(), world.held().is_some());
        // Sweeping a body or a slider through the right place is not finding it.
        if (is_held || (is_pressing && !needs_time)) && !self.sandbox.state.rules.are_free() {
            return;
        }
        if self.attempt.failed_at.take_if(|failed_at| now < *failed_at).is_some() {
            self.attempt.feedback = None;
        }
        if self.attempt.reached.is_none()
            && self.attempt.failed_at.is_none()
            && let Some(reached) = self.reached()
        {
            (self.attempt.reached, self.attempt.feedback) = (Some(reached), None);
            let asks = self.current().reading().is_some();
            if !asks || self.attempt.is_their_own {
                self.count_attempt(Verdict::Right);
            }
            if asks && self.sandbox.state.playback.is_playing() && !self.is_showing_solution() {
                self.sandbox.state.run(Time::Play(false));
            }
        }
        let has_begun =
            if needs_time { now > 0.0 } else { self.attempt.is_their_own && !is_pressing };
        if self.awaits_reading() {
            if self.current().reading().is_none() || self.round().was_shown {
                self.conclude();
            }
        } else if has_begun && self.attempt.feedback.is_none() && !self.is_showing_solution() {
            let foreseen = self.foreseen_miss(&self.situation());
            self.attempt.failed_at = (foreseen.is_some() && needs_time).then_some(now);
            self.attempt.feedback = foreseen.or_else(|| self.unforeseen_miss());
            if self.attempt.feedback.is_some() {
                self.count_attempt(Verdict::Wrong);
            } else if self.sandbox.state.world().collisions() > 0 {
                self.count_attempt(Verdict::Unfinished);
            }
        }
    }

    /// Once there is something to read, pauses when a body first leaves the view, so that the words
    /// stand beside what they are about.
    fn stop_at_the_edge(&mut self) {
        let has_words = self.round().outcome.is_some() || self.attempt.feedback.is_some();
        let may_stop = has_words && self.sandbox.state.playback.is_playing();
        if self.sandbox.state.world().time() == 0.0 {
            self.attempt.has_stopped = false;
        } else if may_stop && !self.attempt.has_stopped && self.is_leaving_the_view() {
            self.attempt.has_stopped = true;
            self.sandbox.state.run(Time::Play(false));
        }
    }
}
