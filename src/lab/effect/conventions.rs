//! What each output of a test is, and in which convention, told from what it gives for plain pairs.

use super::contact::TrueContact;
use super::usage::{Unit, Usage};
use super::{Amount, Effect, Flaw};
use crate::lab::question::Question;
use crate::lab::reader::{Meaning, Output};
use crate::lab::subject::{Halt, Reply, Subject};

const PAIRS: usize = 300;
/// An output whose name does not tell is taken for what it is in this share of the pairs. That is far
/// more than chance, and less than a slip of one sign or axis leaves.
const TELLING: f64 = 0.22;
/// A point of contact has no one true place, so it is known only by nearly always lying in both shapes.
const NEARLY_ALWAYS: f64 = 0.9;
/// A push that has only the right direction, or only the right length, counts for this little:
/// enough to tell its sign, and to tell it from a new place.
const HALF_RIGHT: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Conventions {
    /// For each output. `None` for one that could not be held to any truth.
    usages: Vec<Option<Usage>>,
    /// A flaw that shows even on plain pairs.
    pub plain_flaw: Option<Effect>,
}

/// The ways in which an output may be meant, the most usual first, and whether it must be one of them.
fn usages(output: &Output, asks: Question) -> (Vec<Usage>, bool) {
    use Usage::*;
    let times = vec![Time(Unit::Time), Time(Unit::Share), Time(Unit::Length)];
    let (depths, normals) = (vec![Depth(1.0), Depth(-1.0)], vec![Normal(1.0), Normal(-1.0)]);
    let pushes = vec![Push(1.0), Push(-1.0), Place(0), Place(1)];
    let is_hit_test =
        matches!(asks, Question::NotSeparate | Question::Penetrating | Question::PushesOut);
    let name = output.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_a_time = name.is_empty() || (asks.is_ray() && name.contains("dist"));
    let is_a_side = ["w", "h", "width", "height"].contains(&&*name);
    let is_an_offset = name.contains("dist")
        || ["d", "delta", "diff", "offset"].contains(&&*name)
        || name.parse::<u8>().is_ok();
    match (output.meaning, output.is_vector) {
        (Meaning::Velocity(_), _) if asks == Question::Responds => (vec![Change], true),
        (Meaning::Place(_), _) if asks.has_a_true_push() => (vec![Change], true),
        (Meaning::Velocity(_) | Meaning::Place(_), _) => (Vec::new(), false),
        (Meaning::Move, _) => (vec![Push(1.0)], true),
        (Meaning::Normal, _) if is_hit_test || asks.is_swept() => (normals, true),
        (meaning, false) if asks.is_swept() => (times, meaning == Meaning::Time || is_a_time),
        (_, true) if asks.is_swept() => ([normals, vec![Point]].concat(), false),
        (_, false) if is_a_side => (vec![Point], false),
        (Meaning::Unknown, false) if is_hit_test && is_an_offset => {
            ([depths, vec![Offset]].concat(), false)
        }
        (Meaning::Unknown, true) if is_hit_test && is_an_offset => {
            ([pushes, normals, vec![Point, Offset]].concat(), false)
        }
        (meaning, false) if is_hit_test => (depths, meaning == Meaning::Depth),
        (Meaning::Push, _) if is_hit_test => (pushes, true),
        (_, true) if is_hit_test => ([pushes, normals, vec![Point]].concat(), false),
        (_, true) => (vec![Point], false),
        (_, false) => (Vec::new(), false),
    }
}

impl Conventions {
    pub fn of(subject: &Subject, asks: Question) -> Result<Self, Halt> {
        let outputs = subject.test.outputs();
        if outputs.is_empty() || asks == Question::AsExact {
            return Ok(Self { usages: vec![None; outputs.len()], plain_flaw: None });
        }
        let rows = subject.plain_hits(asks, PAIRS);
        let replies = subject.replies(&rows)?;
        let all = rows
            .iter()
            .zip(&replies)
            .map(|(row, reply)| (TrueContact::of(subject, asks, row), reply));
        let hits: Vec<_> = all
            .filter(|(contact, reply)| contact.is_clear && contact.is_near && reply.hit)
            .collect();
        let usage = |(at, output): (usize, &Output)| {
            let (usages, must) = usages(output, asks);
            let shares =
                usages.iter().map(|&usage| (usage, share_right(&hits, (at, output), usage)));
            let least = |usage| match usage {
                Usage::Point | Usage::Offset => NEARLY_ALWAYS,
                Usage::Push(_) | Usage::Place(_) if must => HALF_RIGHT / 2.0,
                _ => TELLING,
            };
            let telling = shares.filter(|&(usage, share)| share >= least(usage));
            let best = telling.reduce(|best, next| if next.1 > best.1 { next } else { best });
            best.map(|best| best.0).or(usages.first().copied().filter(|_| must))
        };
        // A program need not print the time.
        let given = replies.iter().map(|reply| reply.values.len()).max().unwrap_or(0);
        let outputs = if given == 0 && subject.code().is_none() { &[] } else { outputs };
        let conventions =
            Self { usages: outputs.iter().enumerate().map(usage).collect(), plain_flaw: None };
        let effects = rows
            .iter()
            .zip(&replies)
            .flat_map(|(row, reply)| subject.effects(asks, &conventions, row, reply));
        Ok(Self {
            plain_flaw: effects.into_iter().find(|effect| effect.flaw.is_some()),
            ..conventions
        })
    }

    pub(super) fn usages(&self) -> impl Iterator<Item = (usize, Usage)> {
        self.usages.iter().enumerate().filter_map(|(output, usage)| Some((output, (*usage)?)))
    }

    /// What is held to the truth, besides what the question itself is about.
    pub fn nouns(&self, asks: Question) -> Vec<&'static str> {
        let noun = |(_, usage)| match usage {
            Usage::Time(_) => Some("time"),
            Usage::Depth(_) => Some("depth"),
            Usage::Normal(_) => Some("normal"),
            Usage::Push(_) | Usage::Place(_) if asks != Question::PushesOut => Some("push"),
            Usage::Change if matches!(asks, Question::Not(_)) => Some("push"),
            _ => None,
        };
        let mut nouns: Vec<_> = self.usages().filter_map(noun).collect();
        nouns.sort_unstable();
        nouns.dedup();
        nouns
    }

    /// Whether any output is to be held to a truth, pair by pair.
    pub fn judges_any(&self) -> bool {
        self.usages().any(|(_, usage)| !matches!(usage, Usage::Point | Usage::Offset))
    }

    /// The outputs that are held to no truth.
    pub fn unchecked(&self) -> impl Iterator<Item = usize> {
        (0..self.usages.len()).filter(|&output| self.usages[output].is_none())
    }
}

fn share_right(
    hits: &[(TrueContact, &Reply)],
    (at, output): (usize, &Output),
    usage: Usage,
) -> f64 {
    let score = |(contact, reply): &(TrueContact, &Reply)| {
        let value = *reply.values.get(at)?;
        Some(match usage {
            Usage::Point if contact.starts_inside() => return None,
            Usage::Point if !output.is_vector => contact.overlaps_by(value).any().into(),
            Usage::Point => (contact.is_at(value) || contact.overlaps_by(value).all()).into(),
            Usage::Offset => contact.is_offset(value, output.is_vector).into(),
            _ => match contact.judge(usage, value)? {
                Effect { flaw: None, .. } => 1.0,
                Effect { flaw: Some(Flaw::TooLong), .. } => HALF_RIGHT,
                Effect { amount: Amount::Push { given, truth }, tolerance, .. }
                    if (given.length() - truth.length()).abs() <= tolerance =>
                {
                    HALF_RIGHT
                }
                _ => 0.0,
            },
        })
    };
    let scores: Vec<f64> = hits.iter().filter_map(score).collect();
    scores.iter().sum::<f64>() / scores.len().max(1) as f64
}
