//! What a test asserts of a time, a depth, a normal, a push or new velocities.
//!
//! Each check has to fail on the flaw that was found, and to pass on every right answer. So it allows
//! any of several equally short ways out, and the other sign of a vector, unless that is the flaw.

use glam::DVec2;

use super::ExportedTest;
use super::answer::{Answers, connectives};
use super::frame::check;
use super::statements::keep;
use crate::geometry::nearest;
use crate::lab::effect::{Conventions, EXCESS, SAME_NORMAL};
use crate::lab::reader::{Language, Meaning};
use crate::lab::{Amount, Effect, Flaw, Kind, Question, Row, Subject};
use crate::text::brief;

/// How many pairs are tried to see what a test gives back.
const PLAIN_HITS: usize = 100;
/// A share of the smaller shape's size that breaks a tie between two ways out.
const NUDGE: f64 = 1e-6;
/// The allowed error of a velocity, times this, is an approach that has not ended.
const APPROACH: f64 = 10.0;

/// A constant that no language takes for an integer, and that may follow any operator.
fn number(value: f64) -> String {
    let text = format!("{:?}", format!("{value:.6e}").parse::<f64>().unwrap_or(value) + 0.0);
    if value < 0.0 { format!("({text})") } else { text }
}

fn dot([x, y]: &[String; 2], along: DVec2) -> String {
    let terms = [(x, along.x), (y, along.y)].into_iter().filter(|it| it.1.abs() > 1e-12);
    terms
        .map(|(name, factor)| format!("{name} * {}", number(factor)))
        .collect::<Vec<_>>()
        .join(" + ")
}

fn squared([x, y]: &[String; 2]) -> String {
    format!("{x} * {x} + {y} * {y}")
}

/// What a test gives back for some plain hits.
pub(super) fn plain_effects(subject: &Subject, asks: Question) -> Option<Vec<(Row, Effect)>> {
    let (conventions, rows) =
        (Conventions::of(subject, asks).ok()?, subject.plain_hits(asks, PLAIN_HITS));
    let replies = subject.replies(&rows).ok()?;
    let effects = rows.iter().zip(&replies).flat_map(|(row, reply)| {
        subject.effects(asks, &conventions, row, reply).into_iter().map(|effect| (*row, effect))
    });
    Some(effects.collect())
}

/// Where a shape was, if the function returns its new place rather than the push.
pub(super) fn old_place(subject: &Subject, row: &Row, push: &Effect) -> Option<DVec2> {
    let code = subject.code()?;
    let is_move = matches!(code.outputs[push.output].meaning, Meaning::Place(_));
    let returned = code.reply(row, subject.precision).values[push.output];
    let start = returned - DVec2::from_slice(&push.numbers()[0]);
    (!is_move && start.length() > push.tolerance).then_some(start)
}

/// A vector that is just the opposite of the true one is right by the other convention, which the fix
/// may take. This finds a pair for which it is wrong by both.
pub(crate) fn wrong_by_either_sign(
    subject: &Subject,
    asks: Question,
    flawed: &Effect,
) -> Option<(Row, Effect)> {
    let is_opposite = |effect: &Effect| match effect.amount {
        Amount::Normal { given, truth } | Amount::Push { given, truth } => {
            (given + truth).length() < 0.25 * truth.length()
        }
        _ => false,
    };
    let is_move = matches!(subject.test.outputs()[flawed.output].meaning, Meaning::Place(_));
    let all = (is_opposite(flawed) && !is_move).then(|| plain_effects(subject, asks))??;
    all.into_iter()
        .find(|(_, it)| it.output == flawed.output && it.flaw.is_some() && !is_opposite(it))
}

pub(super) struct Checks<'a> {
    pub trial: &'a ExportedTest<'a>,
    pub answers: &'a Answers<'a>,
    pub language: Language,
    pub lines: &'a mut Vec<String>,
}

impl Checks<'_> {
    /// Keeps a value under a name that no argument has, and returns the name.
    fn keep(&mut self, name: &str, value: &str) -> String {
        let name = format!("got_{name}");
        let value = if self.language == Language::Rust {
            format!("({value}) as f64")
        } else {
            value.into()
        };
        self.lines.push(keep(&name, &value, self.language));
        name
    }

    fn keep_vector(&mut self, name: &str, [x, y]: [String; 2]) -> [String; 2] {
        [self.keep(&format!("{name}_x"), &x), self.keep(&format!("{name}_y"), &y)]
    }

    fn assert(&mut self, right: &str, complaint: &str) {
        self.lines.extend(check(self.language, right, true, complaint));
    }

    /// The normal from shape 1 to shape 2, and any others that part the shapes as soon. There are
    /// none for two circles with one centre, as any direction will do.
    fn normals(&self, normal: DVec2) -> Vec<DVec2> {
        let ExportedTest { subject, row, asks, .. } = *self.trial;
        let [a, b] = [0, 1].map(|shape| subject.layout.figure(row, shape));
        let (mut all, nudge) = (vec![normal], NUDGE * subject.layout.least_size(row));
        for turn in (0..16).filter(|_| !asks.is_swept() && !matches!(asks, Question::Not(_))) {
            let other =
                nearest(&a.moved(crate::geometry::axis_of(22.5 * f64::from(turn)) * nudge), &b)
                    .normal;
            all.extend(all.iter().all(|known| known.dot(other) < SAME_NORMAL).then_some(other));
        }
        if all.len() > 8 { Vec::new() } else { all }
    }

    /// That a vector reaches at least so far along one of some directions, which are in the lab's
    /// convention.
    fn reaches(
        &self,
        vector: &[String; 2],
        effect: &Effect,
        directions: &[DVec2],
        least: f64,
        is_signed: bool,
    ) -> String {
        let given = DVec2::from_slice(&effect.numbers()[0]);
        let signed = directions.iter().map(|&it| it * effect.scale);
        let opposite =
            signed.clone().map(|it| -it).filter(|it| !is_signed && given.dot(*it) < least);
        let mut tests: Vec<_> = signed
            .chain(opposite)
            .map(|it| format!("{} >= {}", dot(vector, it), number(least)))
            .collect();
        tests.sort();
        tests.dedup();
        match tests.is_empty() {
            true => format!("{} >= {}", squared(vector), number(least.max(0.0).powi(2))),
            false => tests.join(connectives(self.language)[1]),
        }
    }

    /// Adds the checks of one effect, unless its output cannot be read from outside the function.
    pub fn add(&mut self, effect: &Effect) -> Option<()> {
        let ExportedTest { subject, row, asks, .. } = *self.trial;
        let (noun, [given, truth]) = (effect.noun(), effect.numbers());
        let shown = truth.iter().map(|&it| brief(it, 6)).collect::<Vec<_>>().join(", ");
        match effect.amount {
            Amount::Time { .. } | Amount::Depth { .. } => {
                let is_time = matches!(effect.amount, Amount::Time { .. });
                let per_length = if is_time {
                    effect.scale / subject.path(asks, row).vector().length()
                } else {
                    1.0
                };
                let error = effect.tolerance * per_length;
                let value = self.keep(noun, &self.answers.output(effect.output)?[0]);
                let [and, or] = connectives(self.language);
                let near = |it: f64| {
                    format!(
                        "{value} >= {}{and}{value} <= {}",
                        number(it - error),
                        number(it + error)
                    )
                };
                let may_be_negative =
                    !is_time && effect.scale < 0.0 && (given[0] + truth[0]).abs() > error;
                let other = if may_be_negative {
                    format!("{or}{}", near(-truth[0]))
                } else {
                    String::new()
                };
                self.assert(&(near(truth[0]) + &other), &format!("the {noun} should be {shown}"));
            }
            Amount::Normal { truth, .. } => {
                let normal = self.keep_vector(noun, self.answers.output(effect.output)?);
                let longest = format!("{} <= {}", squared(&normal), number((1.0 + EXCESS).powi(2)));
                self.assert(&longest, "the normal should be finite, and of length 1");
                // Its length may be a little off too, unless that would let the flaw pass.
                let length = DVec2::from_slice(&given).length();
                let least = SAME_NORMAL
                    * if effect.flaw == Some(Flaw::Untrue) {
                        length.clamp(1.0 - EXCESS, 1.0)
                    } else {
                        1.0 - EXCESS / 2.0
                    };
                let right = self.reaches(&normal, effect, &self.normals(truth), least, false);
                self.assert(&right, &format!("the normal should be {shown}"));
            }
            Amount::Push { truth, .. } => {
                let code = subject.code()?;
                let is_move = matches!(code.outputs[effect.output].meaning, Meaning::Place(_));
                let mut push = self.answers.push(effect.output)?;
                if let Some(start) = old_place(subject, row, effect) {
                    push = [0, 1].map(|axis| format!("{} - {}", push[axis], number(start[axis])));
                }
                let (push, depth) = (self.keep_vector(noun, push), truth.length());
                if depth > 0.0 {
                    let ways: Vec<_> =
                        self.normals(-truth / depth).into_iter().map(|it| -it).collect();
                    let least =
                        if asks == Question::Responds { 0.0 } else { depth } - effect.tolerance;
                    let right = self.reaches(&push, effect, &ways, least, is_move);
                    self.assert(
                        &right,
                        &format!("the push should part the shapes, as {shown} does"),
                    );
                }
                if asks != Question::Responds {
                    let longest = number((depth * (1.0 + EXCESS) + effect.tolerance).powi(2));
                    let complaint =
                        format!("the push should be no longer than {}", brief(depth, 6));
                    self.assert(&format!("{} <= {longest}", squared(&push)), &complaint);
                }
            }
            Amount::Velocities { before, truth, .. } => self.response(effect, before, truth)?,
        }
        Some(())
    }

    fn response(&mut self, effect: &Effect, before: [DVec2; 2], truth: [DVec2; 2]) -> Option<()> {
        let (ExportedTest { subject, row, .. }, error) = (*self.trial, effect.tolerance);
        let outputs = &subject.code()?.outputs;
        let mut changes = [const { [String::new(), String::new()] }; 2];
        for shape in 0..2 {
            let change = match outputs.iter().position(|it| it.meaning == Meaning::Velocity(shape))
            {
                Some(output) => {
                    let after = self.answers.output(output)?;
                    [0, 1].map(|axis| format!("{} - {}", after[axis], number(before[shape][axis])))
                }
                None => [number(0.0), number(0.0)],
            };
            changes[shape] = self.keep_vector(&format!("change{}", shape + 1), change);
        }
        let [first, second] = &changes;
        if matches!(effect.flaw, Some(Flaw::Parting | Flaw::Apart)) {
            let right =
                format!("{} + {} <= {}", squared(first), squared(second), number(error * error));
            self.assert(&right, "a pair that is parting, or apart, should be left alone");
            return Some(());
        }
        let relative = before[0] - before[1];
        let after =
            [0, 1].map(|k| format!("{} + {} - {}", number(relative[k]), first[k], second[k]));
        let after = self.keep_vector("relative", after);
        let right =
            format!("{} <= {}", squared(&after), number((relative.length() + error).powi(2)));
        self.assert(&right, "the new velocities should be finite, and add no energy");
        // In the true response each shape's change is in inverse proportion to its mass.
        let lightness = [0, 1].map(|shape| truth[shape].distance(before[shape]));
        let masses = subject.motion.masses(row).unwrap_or(match lightness {
            [0.0, 0.0] => [1.0; 2],
            [first, second] => [second, first],
        });
        if subject.motion.masses(row).is_some() || effect.flaw == Some(Flaw::Momentum) {
            let [a, b] = masses.map(|mass| number(mass / (masses[0] + masses[1])));
            let drift = [0, 1].map(|k| format!("{} * {a} + {} * {b}", first[k], second[k]));
            let right = format!(
                "{} <= {}",
                squared(&self.keep_vector("drift", drift)),
                number(error * error)
            );
            self.assert(&right, "the new velocities should keep momentum");
        }
        let [a, b] = [0, 1].map(|shape| subject.layout.figure(row, shape));
        // Deep in a box, which side was hit is a matter of opinion.
        let is_round = |kind: &Kind| matches!(kind, Kind::Point | Kind::Circle);
        let is_plain =
            effect.flaw == Some(Flaw::Approach) || subject.layout.kinds.iter().all(is_round);
        if let ([normal], true) =
            (&self.normals(nearest(&a, &b).normal)[..], is_plain && lightness != [0.0; 2])
        {
            let right = format!("{} <= {}", dot(&after, *normal), number(APPROACH * error));
            self.assert(&right, "the new velocities should end the approach");
        }
        Some(())
    }
}
