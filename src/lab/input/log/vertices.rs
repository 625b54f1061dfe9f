//! Points that make one shape together: a segment, a polygon, or a rectangle by two vectors.

use super::bare::PLACES;
use super::doubt::Answers;
use super::facts::{Confidence, Fact, Style};
use super::items::Separator;
use super::names::Quantity::*;
use super::{Answer, LogError};
use crate::lab::Kind;

fn is_hull(sort: Option<Kind>) -> bool {
    sort.is_some_and(Kind::has_vertices)
}

/// The points in the brackets of a segment, a capsule or a polygon become one fact.
pub(super) fn with_lists_joined(facts: Vec<Fact>) -> Vec<Fact> {
    let mut joined: Vec<Fact> = Vec::new();
    // The brackets that hold the list which is being joined.
    let mut list = None;
    for mut fact in facts {
        let is_point = fact.is(&[Position, Start, End, Vertices]) && fact.numbers.len() == 2;
        let is_listed = fact.is(&[Vertices]) || is_hull(fact.sort);
        let name = if fact.word.is_empty() { &fact.holder } else { &fact.name };
        if is_hull(name.sort) && name.quantity.is_none() && fact.numbers.len() >= 4 {
            if fact.numbers.len() == 5 && name.sort == Some(Kind::Capsule) {
                let numbers = fact.numbers.split_off(4);
                joined.push(Fact { quantity: Some(Radius), numbers, ..fact.clone() });
            }
            (fact.quantity, fact.confidence) = (Some(Vertices), Confidence::Named);
        } else if is_point
            && is_listed
            && (fact.name.quantity != Some(Position) || fact.name.has("p"))
        {
            // The brackets of `{x: 1, y: 2}` are the point's own, and not the list's.
            let is_own = fact.name.axis.is_some() && fact.name.parts.len() == 1;
            fact.item.within.truncate(fact.item.within.len().saturating_sub(is_own.into()));
            if let Some(last) =
                joined.last_mut().filter(|_| list.as_ref() == Some(&fact.item.within))
            {
                last.numbers.extend(fact.numbers);
                continue;
            }
            if !fact.item.within.is_empty() {
                list = Some(fact.item.within.clone());
                joined.push(Fact {
                    quantity: Some(Vertices),
                    confidence: Confidence::Named,
                    ..fact
                });
                continue;
            }
        }
        list = None;
        joined.push(fact);
    }
    joined
}

/// How closely a point is tied to the one just before it.
fn separator(before: &Fact, point: &Fact) -> Option<Separator> {
    let stem = |fact: &Fact| {
        let name = fact.word.trim_end_matches(|c: char| c.is_ascii_digit());
        (name.len() < fact.word.len()).then(|| name.to_owned())
    };
    let is_point = |fact: &Fact| fact.is(&[Position]) && fact.numbers.len() == 2;
    // The brackets of `{x: 1, y: 2}` are the point's own.
    let is_own = |fact: &Fact| fact.name.axis.is_some() && fact.name.parts.len() == 1;
    let [first, second] = [before, point]
        .map(|it| &it.item.within[..it.item.within.len().saturating_sub(is_own(it).into())]);
    match point.word {
        _ if !is_point(before) || !is_point(point) || first != second => None,
        "to" => Some(Separator::Arrow),
        _ if (&*before.owner, &*point.owner) == ("a", "b") => Some(Separator::Comma),
        word if word.is_empty() || is_own(point) && !first.is_empty() => Some(point.item.separator),
        word if word != before.word && stem(point).is_some() && stem(point) == stem(before) => {
            Some(Separator::Comma)
        }
        _ => None,
    }
}

/// What a run of points is, as the facts of one shape. `None` if it can be no shape.
fn shape_of<'a>(
    points: &[Fact<'a>],
    is_rounded: bool,
    answers: &Answers,
) -> Result<Option<Vec<Fact<'a>>>, LogError> {
    let first = Fact { confidence: Confidence::Named, ..points[0].clone() };
    let answer = match (points, first.sort) {
        ([_], _) => return Ok(Some(vec![first])),
        // These are the places of one shape at several times.
        (_, Some(Kind::Circle)) => return Ok(None),
        ([_, _], sort) if is_hull(sort) => Answer::Segment,
        ([_, second], sort) => {
            let (choices, separator) =
                ([Answer::Segment, Answer::Corner, Answer::MinMax], separator(&first, second));
            let choices = &choices[usize::from(sort == Some(Kind::Rect))..];
            match answers.among(choices) {
                // With a radius, an arrow may show where a ball went.
                None if sort.is_none() && separator == Some(Separator::Arrow) && !is_rounded => {
                    Answer::Segment
                }
                None if sort == Some(Kind::Rect)
                    && separator == Some(Separator::Comma)
                    && second.word.is_empty() =>
                {
                    Answer::Corner
                }
                _ => {
                    let question = format!(
                        "{} and {} may be the ends of a segment, a rectangle's least corner and its size, or its min and its max.",
                        first.called(),
                        second.called()
                    );
                    answers.ask(&question, choices)?
                }
            }
        }
        _ => Answer::Segment,
    };
    if answer == Answer::Segment {
        let numbers = points.iter().flat_map(|point| point.numbers.clone()).collect();
        return Ok(Some(vec![Fact { quantity: Some(Vertices), numbers, ..first }]));
    }
    let quantities = if answer == Answer::Corner { [Position, Size] } else { [Min, Max] };
    let part = |(point, quantity): (&Fact<'a>, _)| {
        let (numbers, style) = (point.numbers.clone(), Style::CornerFirst);
        Fact { quantity: Some(quantity), numbers, style, ..first.clone() }
    };
    Ok(Some(points.iter().zip(quantities).map(part).collect()))
}

/// Joins points that follow each other, as in `(0, 0) -> (4, 0)` and `p1=(0, 0) p2=(4, 0)`, if
/// there are more than two and that leaves exactly two shapes.
pub(super) fn with_chains_joined<'a>(
    facts: &[Fact<'a>],
    answers: &Answers,
) -> Result<Option<Vec<Fact<'a>>>, LogError> {
    let is_place = |fact: &Fact| fact.is(&PLACES) && fact.confidence > Confidence::Unlikely;
    if facts.iter().filter(|fact| is_place(fact)).count() < 3 {
        return Ok(None);
    }
    for weakest in [Separator::Space, Separator::Comma, Separator::Arrow] {
        let mut runs: Vec<_> = facts.chunk_by(|a, b| separator(a, b) >= Some(weakest)).collect();
        let places: Vec<_> = (0..runs.len()).filter(|&at| is_place(&runs[at][0])).collect();
        match places[..] {
            [_, _] => {}
            // Four points that are all tied alike are two and two, unless they are named a polygon.
            [only]
                if let [a, b, c, d] = runs[only]
                    && a.sort != Some(Kind::Polygon)
                    && separator(a, b) == separator(c, d)
                    && separator(b, c) <= separator(a, b) =>
            {
                let halves = runs[only].chunks(2);
                runs.splice(only..=only, halves);
            }
            _ => continue,
        }
        let mut joined = Vec::new();
        for (index, &run) in runs.iter().enumerate() {
            let is_rounded =
                runs.get(index + 1).is_some_and(|next| next[0].is(&[Radius, Diameter]));
            let is_loose = run.len() > 2 && run[0].item.within.is_empty() && !is_hull(run[0].sort);
            let shape = if is_place(&run[0]) {
                shape_of(run, is_rounded, answers)?
            } else {
                Some(run.into())
            };
            let Some(mut shape) = shape.filter(|_| !is_loose) else { return Ok(None) };
            if shape.len() == 2 {
                // Brackets of their own, which no others have, keep a rectangle's parts together.
                shape.iter_mut().for_each(|part| part.item.within.push(usize::MAX / 2 + index));
            }
            joined.extend(shape);
        }
        return Ok(Some(joined));
    }
    Ok(None)
}
