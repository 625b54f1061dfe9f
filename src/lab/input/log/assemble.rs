//! Makes a frame of a record's facts: finds the two positions, and gives each its size.

use super::bare::{PLACES, SIZES, spelled_out};
use super::doubt::Answers;
use super::facts::{Confidence, Fact};
use super::names::Quantity::*;
use super::names::ordinal;
use super::shape::{ShapeFacts, typed};
use super::vertices::{with_chains_joined, with_lists_joined};
use super::{Answer, Frame, LogError};
use crate::formula::Typed;
use crate::lab::Kind;

const HELP: &str =
    "log each shape's position and its radius or size, as in a=(0, 0) r=1 b=(3, 0) r=2";
/// A frame keeps this many of its other numbers.
const MOST_EXTRAS: usize = 32;

/// Why a record is no frame.
pub(super) enum Shortfall {
    /// It has nothing of a shape in it.
    Nothing,
    /// It has something of a shape, but may be about something else, or go on in the next line.
    Part(LogError),
    /// It sets out to be a pair.
    Fault(LogError),
}

impl From<LogError> for Shortfall {
    fn from(fault: LogError) -> Self {
        Self::Fault(fault)
    }
}

pub(super) fn assemble(
    facts: Vec<Fact>,
    line: usize,
    answers: &Answers,
) -> Result<Frame, Shortfall> {
    let facts = spelled_out(with_lists_joined(facts), answers)?;
    match of_two_places(&facts, line, answers) {
        // With more points than shapes, some may be the vertices or the corners of one shape.
        Err(Shortfall::Part(_) | Shortfall::Fault(_))
            if let Some(joined) = with_chains_joined(&facts, answers)? =>
        {
            of_two_places(&joined, line, answers).map_err(|shortfall| match shortfall {
                Shortfall::Part(fault) => Shortfall::Fault(fault),
                shortfall => shortfall,
            })
        }
        read => read,
    }
}

fn of_two_places(facts: &[Fact], line: usize, answers: &Answers) -> Result<Frame, Shortfall> {
    let is_place = |&at: &usize| facts[at].is(&PLACES) && !is_restated(facts, at);
    let places: Vec<_> = (0..facts.len()).filter(is_place).collect();
    let has_size = facts.iter().any(|fact| fact.is(&SIZES) || fact.is(&[Vertices]));
    let is_sure = |confidence| places.iter().filter(move |&&at| facts[at].confidence >= confidence);
    let chosen = [Confidence::Named, Confidence::Unnamed, Confidence::Unlikely]
        .map(|confidence| is_sure(confidence).copied().collect::<Vec<_>>())
        .into_iter()
        .find(|chosen| chosen.len() >= 2);
    let crowded = || {
        let names: Vec<_> = places.iter().take(4).map(|&at| facts[at].called()).collect();
        let problem =
            format!("there are more positions than two shapes have: {}", names.join(", "));
        LogError::new(format!("{problem}; {HELP}"))
    };
    let read = match chosen.as_deref() {
        None if places.is_empty() && !has_size => return Err(Shortfall::Nothing),
        None => {
            let problem = format!("it has less than two shapes; {HELP}");
            return Err(Shortfall::Part(LogError::new(problem)));
        }
        Some(&[first, second]) => {
            let others = is_sure(Confidence::Unnamed).any(|at| ![first, second].contains(at));
            Sorting::new(facts, [first, second]).and_then(|sorting| match sorting {
                Sorting { by_order: true, .. } if others => Err(crowded()),
                sorting => sorting.frame(line, answers),
            })
        }
        Some(_) => Err(crowded()),
    };
    read.map_err(|fault| if has_size { Shortfall::Fault(fault) } else { Shortfall::Part(fault) })
}

/// Whether a plain position stands beside something that places the same shape more exactly.
fn is_restated(facts: &[Fact], at: usize) -> bool {
    let fact = &facts[at];
    let same_shape = |other: &Fact| match fact.item.within.is_empty() {
        true => !fact.name.owner.is_empty() && other.name.owner == fact.name.owner,
        false => other.item.within == fact.item.within && other.name.owner == fact.name.owner,
    };
    let has = |quantity| facts.iter().any(|other| other.is(&[quantity]) && same_shape(other));
    fact.is(&[Position, Centre]) && (has(Vertices) || has(Min) && has(Max))
}

/// The facts of a record, as they are dealt out to its two shapes.
struct Sorting<'f, 'a> {
    facts: &'f [Fact<'a>],
    /// Where each shape's position is among the facts.
    places: [usize; 2],
    drafts: [ShapeFacts<'f, 'a>; 2],
    /// Whether a size went to a shape for no better reason than that its turn had come.
    by_order: bool,
}

impl<'f, 'a> Sorting<'f, 'a> {
    fn new(facts: &'f [Fact<'a>], mut places: [usize; 2]) -> Result<Self, LogError> {
        if let [Some(first), Some(second)] = places.map(|at| ordinal(&facts[at].owner))
            && first.0 == second.0
            && first.1 > second.1
            && places.iter().all(|&at| facts[at].owner.len() == 1)
        {
            places.reverse();
        }
        let drafts = places.map(|at| ShapeFacts { place: &facts[at], parts: Vec::new() });
        let mut sorting = Self { facts, places, drafts, by_order: false };
        let is_part = |&at: &usize| {
            let fact = &facts[at];
            let kinds = [Top, Bottom, Angle, Scale, Velocity];
            fact.is(&SIZES) || fact.is(&kinds) || fact.is(&PLACES) && is_restated(facts, at)
        };
        let mut loose = Vec::new();
        for at in (0..facts.len()).filter(is_part) {
            match sorting.owner_of(&facts[at]) {
                Some(shape) => sorting.give(shape, at)?,
                None => loose.push(at),
            }
        }
        for (turn, &at) in loose.iter().enumerate() {
            let is_alike = |other: &usize| facts[*other].quantity == facts[at].quantity;
            let is_last = !loose[turn + 1..].iter().any(is_alike);
            let sizes_left = loose[turn..].iter().filter(|&&it| facts[it].is(&SIZES)).count();
            let is_alone = if facts[at].is(&SIZES) { sizes_left == 1 } else { is_last };
            sorting.deal(at, is_alone)?;
        }
        Ok(sorting)
    }

    /// The shape that a fact's brackets or its name tie it to.
    fn owner_of(&self, fact: &Fact) -> Option<usize> {
        let places = self.drafts.each_ref().map(|draft| draft.place);
        let shared = places.map(|place| {
            place.item.within.iter().zip(&fact.item.within).take_while(|(a, b)| a == b).count()
        });
        let only = |matches: [bool; 2]| (matches[0] != matches[1]).then_some(matches[1].into());
        let numbered = places.map(|place| ordinal(&place.owner).map(|it| it.1));
        let number = ordinal(&fact.name.owner).map(|it| it.1);
        only([shared[0] > shared[1], shared[1] > shared[0]])
            .or_else(|| only(places.map(|it| !it.owner.is_empty() && it.owner == fact.owner)))
            .or_else(|| only(numbered.map(|place| place.is_some() && place == number)))
            .or_else(|| number?.checked_sub(1).filter(|_| numbered == [None; 2]))
    }

    /// Gives a fact to the first shape that can take it. The last of its kind goes to the shape
    /// that it follows, since the other may have none.
    fn deal(&mut self, at: usize, is_alone: bool) -> Result<(), LogError> {
        let fact = &self.facts[at];
        let sort = if fact.is(&[Radius, Diameter]) { Kind::Circle } else { Kind::Rect };
        let mut turns = if self.places[0] < self.places[1] { [0, 1] } else { [1, 0] };
        if is_alone && at > self.places[turns[1]] {
            turns.reverse();
        }
        if fact.is(&SIZES) {
            self.by_order = true;
            turns.sort_by_key(|&shape| self.drafts[shape].place.sort.is_some_and(|it| it != sort));
        }
        let shape = turns.into_iter().find(|&shape| self.drafts[shape].takes(fact));
        self.give(shape.unwrap_or(turns[0]), at)
    }

    fn give(&mut self, shape: usize, at: usize) -> Result<(), LogError> {
        let fact = &self.facts[at];
        if self.drafts[shape].takes(fact) {
            self.drafts[shape].parts.push(fact);
        } else if fact.is(&SIZES) {
            return Err(LogError::new(format!(
                "from {} on, there are more numbers than two shapes have; {HELP}",
                fact.called()
            )));
        }
        Ok(())
    }

    /// The axis that is the plane's second: y, or z in a game that is laid out on the ground.
    fn upright(&self, answers: &Answers) -> Result<usize, LogError> {
        let depths = self.drafts.each_ref().map(ShapeFacts::depth);
        let (choices, question) = (
            &[Answer::PlaneXy, Answer::PlaneXz],
            "The two shapes differ in z, and a pair lies in one plane. Which axes does the test use?",
        );
        let answer = match depths {
            [Some(first), Some(second)] if first != second => Some(answers.ask(question, choices)?),
            [Some(_), Some(_)] => answers.among(choices),
            _ => None,
        };
        Ok(if answer == Some(Answer::PlaneXz) { 2 } else { 1 })
    }

    fn frame(&self, line: usize, answers: &Answers) -> Result<Frame, LogError> {
        if self.drafts.iter().all(ShapeFacts::is_bare) {
            let [a, b] = self.drafts.each_ref().map(|draft| draft.place.called());
            return Err(LogError::new(format!("{a} and {b} have no radius or size; {HELP}")));
        }
        let upright = self.upright(answers)?;
        let [first, second] =
            [0, 1].map(|k| self.drafts[k].shape(&self.drafts[1 - k], upright, answers));
        let ((first, assumed), (second, also_assumed)) = (first?, second?);
        let named = |quantity| self.facts.iter().find(|fact| fact.is(&[quantity]));
        let epsilon = named(Epsilon).filter(|fact| !fact.numbers.is_empty());
        Ok(Frame {
            line,
            number: frame_number(&self.facts[..self.places[0].min(self.places[1])])
                .or_else(|| whole(named(Frame)?.numbers.first()?)),
            shapes: [first, second],
            epsilon: epsilon.map(|fact| typed(fact, 0)).transpose()?,
            verdict: verdict(self.facts),
            extras: self.extras(upright),
            assumed: assumed.or(also_assumed),
            is_swapped: false,
        })
    }

    fn extras(&self, upright: usize) -> Vec<(String, Typed)> {
        let mut extras = Vec::new();
        let mut keep = |name: String, fact: &Fact, axis: usize| {
            let is_new = extras.iter().all(|(taken, _)| *taken != name);
            if is_new && extras.len() < MOST_EXTRAS {
                extras.extend(typed(fact, axis).ok().map(|number| (name, number)));
            }
        };
        for (shape, draft) in self.drafts.iter().enumerate() {
            if let Some(velocity) = draft.part(&[Velocity]) {
                keep(format!("vx{}", shape + 1), velocity, 0);
                keep(format!("vy{}", shape + 1), velocity, upright);
            }
        }
        for (at, fact) in self.facts.iter().enumerate() {
            let is_spare = fact.quantity.is_none() || fact.is(&[Other, Position]);
            let is_named = fact.word.starts_with(char::is_alphabetic);
            if !is_spare || !is_named || self.places.contains(&at) || is_restated(self.facts, at) {
                continue;
            }
            let name = fact.name.parts.join("_");
            match fact.numbers.len() {
                1 if name == "delta" || name.ends_with("delta_time") => keep("dt".into(), fact, 0),
                1 => keep(name, fact, 0),
                2 | 3 => {
                    let stem = name.strip_suffix("_x").unwrap_or(&name);
                    keep(format!("{stem}_x"), fact, 0);
                    keep(format!("{stem}_y"), fact, upright);
                }
                _ => {}
            }
        }
        extras
    }
}

/// A count, which a spreadsheet may have saved as `812.0`.
fn whole(number: &str) -> Option<u64> {
    let (digits, fraction) = number.split_once('.').unwrap_or((number, ""));
    digits.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// The count of frames among what comes before the shapes: named, or else the one whole number.
pub(super) fn frame_number(lead: &[Fact]) -> Option<u64> {
    let count = |fact: &Fact| match fact.numbers[..] {
        [number] if fact.is(&[Frame]) => whole(number),
        [number] => number.parse().ok(),
        _ => None,
    };
    let mut bare = lead.iter().filter(|fact| ["", "f"].contains(&fact.word)).filter_map(count);
    let named = lead.iter().filter(|fact| fact.is(&[Frame])).find_map(count);
    named.or(bare.next().filter(|_| bare.next().is_none()))
}

/// What the test said, if the record has one answer that is named as such, or one with no name.
pub(super) fn verdict(facts: &[Fact]) -> Option<bool> {
    let said = |fact: &Fact| match fact.numbers[..] {
        [number] if fact.is(&[Verdict]) => whole(number).filter(|&it| it <= 1).map(|it| it == 1),
        _ => fact.item.truth,
    };
    let named: Vec<_> = facts.iter().filter(|fact| fact.is(&[Verdict])).filter_map(said).collect();
    let bare: Vec<_> = facts.iter().filter(|fact| fact.word.is_empty()).filter_map(said).collect();
    let all = if named.is_empty() { bare } else { named };
    all.first().copied().filter(|first| all.iter().all(|other| other == first))
}
