//! Numbers that have no names of their own: `circle(0, 0, 1)`, `Rect2(0, 0, 4, 4)`, `0 0 1 3 0 2`.
//!
//! Each such run is rewritten as the facts that it stands for.

use super::doubt::Answers;
use super::facts::{Confidence, Fact, Style};
use super::names::Quantity::{self, *};
use super::{Answer, LogError};
use crate::lab::Kind;

/// The quantities of one shape, each with how many numbers it takes.
type NumberOrder = &'static [(Quantity, usize)];
const CIRCLE: NumberOrder = &[(Position, 2), (Radius, 1)];
const BOX: NumberOrder = &[(Position, 2), (Size, 2)];
const TURNED_BOX: NumberOrder = &[(Position, 2), (Size, 2), (Angle, 1)];
const BOUNDS: NumberOrder = &[(Min, 2), (Max, 2)];
const COUNT: NumberOrder = &[(Frame, 1)];
const VERDICT: NumberOrder = &[(Verdict, 1)];
pub(super) const BOX_POINTS: [Answer; 3] = [Answer::Corner, Answer::Centre, Answer::MinMax];

pub(super) const SIZES: [Quantity; 7] = [Radius, Radii, Diameter, Size, HalfSize, Max, End];
pub(super) const PLACES: [Quantity; 5] = [Position, Centre, Min, Start, Vertices];

pub(super) fn spelled_out<'a>(
    facts: Vec<Fact<'a>>,
    answers: &Answers,
) -> Result<Vec<Fact<'a>>, LogError> {
    let has_places = facts.iter().any(|fact| fact.is(&PLACES) && fact.numbers.len() > 1);
    let first_place = facts.iter().position(|fact| fact.is(&PLACES)).unwrap_or(facts.len());
    // After a position, a number with no name is a radius, and two are one for each shape.
    let is_radii = |fact: &Fact| {
        fact.word.is_empty() && fact.quantity.is_none() && matches!(fact.numbers.len(), 1 | 2)
    };
    let has_sizes =
        facts.iter().any(|fact| fact.is(&SIZES)) || facts[first_place..].iter().any(is_radii);
    let is_run = |fact: &&Fact| fact.quantity.is_none() && fact.numbers.len() > 2;
    let runs = facts.iter().filter(is_run).count();
    let places = facts.iter().filter(|fact| fact.is(&PLACES)).count();
    let longest = facts.iter().filter(is_run).map(|fact| fact.numbers.len()).max();
    let mut spelled = Vec::new();
    for (index, fact) in facts.iter().enumerate() {
        let count = fact.numbers.len();
        let is_whole = fact.is(&[Position]) && fact.name.axis.is_none() && places + runs > 1;
        let layouts = match count {
            6.. if is_run(&fact) && !has_places && Some(count) == longest => {
                of_pair(&fact.numbers, answers)?
            }
            6.. if is_whole || fact.is(&[Position]) && places == 1 => {
                of_pair(&fact.numbers, answers)?
            }
            3..=5 if is_run(&fact) && places + runs == 2 || is_whole => {
                Vec::from_iter(of_shape(fact, has_sizes, answers)?)
            }
            1 | 2 if index > first_place && is_radii(fact) || fact.is(&[Radii]) => {
                vec![&CIRCLE[1..]; count]
            }
            _ => Vec::new(),
        };
        if layouts.is_empty() {
            spelled.push(fact.clone());
        }
        // Java writes every float with a point, and libGDX puts no space after a comma.
        let is_gdx =
            fact.item.is_tight_list && count == 4 && fact.numbers.iter().all(|it| it.contains('.'));
        let (style, mut numbers) =
            (if is_gdx { Style::CornerFirst } else { Style::Run }, &fact.numbers[..]);
        for (shape, layout) in layouts.into_iter().enumerate() {
            for &(quantity, count) in layout {
                let mut part = Fact { quantity: Some(quantity), ..fact.clone() };
                part.numbers = numbers.split_off(..count).unwrap_or_default().into();
                if layout.len() > 1 {
                    // Brackets of their own, which no others have, keep a shape's parts together.
                    part.item.within.push(usize::MAX - 2 * index - shape);
                    (part.holder, part.style) = (fact.name.clone(), style);
                    part.confidence = Confidence::Named;
                }
                spelled.push(part);
            }
        }
    }
    Ok(spelled)
}

fn of_pair(numbers: &[&str], answers: &Answers) -> Result<Vec<NumberOrder>, LogError> {
    use Answer::*;
    let may_be_counted = numbers[0].parse::<u64>().is_ok();
    let may_be_judged = matches!(numbers.last(), Some(&("0" | "1")));
    Ok(match numbers.len() {
        6 => vec![CIRCLE; 2],
        7 => {
            let mut choices = vec![CircleFirst, BoxFirst];
            choices.extend(may_be_counted.then_some(CountFirst));
            choices.extend(may_be_judged.then_some(VerdictLast));
            match answers.ask("What are the seven bare numbers?", &choices)? {
                CircleFirst => vec![CIRCLE, of_box(answers)],
                BoxFirst => vec![of_box(answers), CIRCLE],
                CountFirst => vec![COUNT, CIRCLE, CIRCLE],
                _ => vec![CIRCLE, CIRCLE, VERDICT],
            }
        }
        8 if may_be_counted && may_be_judged && answers.among(&BOX_POINTS).is_none() => {
            let question =
                "Are the eight bare numbers two boxes, or a count, two circles and a verdict?";
            match answers.ask(question, &[TwoBoxes, CountFirst])? {
                TwoBoxes => vec![BOX; 2],
                _ => vec![COUNT, CIRCLE, CIRCLE, VERDICT],
            }
        }
        8 => vec![of_box(answers); 2],
        10 => vec![TURNED_BOX; 2],
        _ => Vec::new(),
    })
}

fn of_box(answers: &Answers) -> NumberOrder {
    let answer = answers.among(&BOX_POINTS);
    if answer == Some(Answer::MinMax) { BOUNDS } else { BOX }
}

/// `None` for a position in three dimensions.
fn of_shape(
    fact: &Fact,
    has_sizes: bool,
    answers: &Answers,
) -> Result<Option<NumberOrder>, LogError> {
    Ok(match fact.numbers[..] {
        // Android's is its left, top, right and bottom.
        [_, _, _, _] if fact.word == "RectF" => Some(BOUNDS),
        [_, _, _, _] if fact.name.sort == Some(Kind::Circle) => Some(&[(Position, 3), (Radius, 1)]),
        [_, _, _, _] if fact.name.quantity.is_none() => Some(of_box(answers)),
        [_, _, _, _, _] if fact.name.sort == Some(Kind::Rect) => Some(TURNED_BOX),
        [_, _, _] if has_sizes && fact.quantity.is_none() => Some(&[(Position, 3)]),
        [_, _, _] if has_sizes || fact.name.quantity.is_some() => None,
        [_, _, third] if third.parse() == Ok(0.0) && fact.item.is_tuple => None,
        [_, _, _] if !fact.item.is_tuple || fact.name.has("circle disc disk") => Some(CIRCLE),
        [_, _, _] => {
            let question = format!(
                "The third number of {} may be a z or a radius, and no other radius is logged.",
                fact.called()
            );
            answers.ask(&question, &[Answer::Radius])?;
            Some(CIRCLE)
        }
        _ => None,
    })
}
