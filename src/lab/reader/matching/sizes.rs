//! Catches a shape that passes for a point only because its size was not recognised.

use super::clues::{Clue, Quantity};
use super::shape::Shape;
use super::{shares_tag, unclear};
use crate::formula::{Form, Op, Step, feeding};
use crate::lab::reader::graph::Site;
use crate::lab::reader::run::Run;
use crate::lab::reader::syntax::{Header, ReadResult, Span};
use crate::lab::reader::tolerance::PIXELS;
use crate::lab::reader::words::{is_among, noun, words};
use crate::lab::reader::{Doubt, Measure, Role, Scalar};
use crate::text::excerpt;

fn clues_of<'c>(clues: &'c [Clue], shape: &Shape) -> Vec<&'c Clue> {
    clues.iter().filter(|clue| shape.measures.iter().any(|it| it.0 == clue.input)).collect()
}

/// The first sum of a shape's coordinate and a number such as 32, with the shape.
pub fn written_out(run: &Run, shapes: &[Shape; 2]) -> Option<(usize, Span)> {
    let steps = &run.graph.formula.steps;
    let mut sums = steps.iter().filter(|step| matches!(step.op, Op::Add | Op::Subtract));
    sums.find_map(|sum| {
        let Op::Input(input) = steps[sum.operands[0]].op else { return None };
        run.graph.known(sum.operands[1]).filter(|&size| size >= 2.0)?;
        let has = |shape: &Shape| {
            shape.measures.iter().any(|&(own, measure)| {
                own == input && measure.is_some_and(|it| Quantity::Measure(it).is_place())
            })
        };
        Some((shapes.iter().position(has)?, Span::of(&sum.span)))
    })
}

/// The first comparison of a distance, or of its square, with a number that is too large for a margin.
fn written_reach(run: &Run) -> Option<Span> {
    let steps = &run.graph.formula.steps;
    let is_square = |&at: &usize| {
        let Step { op, operands: [a, b, _], .. } = steps[at];
        op == Op::Pow || op == Op::Multiply && a == b
    };
    let is_distance = |at: usize| match steps[at].op {
        Op::Add => steps[at].used().iter().all(is_square),
        op => matches!(op, Op::Sqrt | Op::Hypot),
    };
    let is_reach = |step: &&Step| {
        let [length, limit, _] = step.operands;
        matches!(step.op, Op::Less | Op::LessOrEqual)
            && is_distance(length)
            && run.graph.known(limit).is_some_and(|limit| limit > PIXELS * PIXELS)
    };
    steps.iter().find(is_reach).map(|step| Span::of(&step.span))
}

/// Whether the function doubles an input, or multiplies its square by 4.
fn doubles(run: &Run, &Clue { input, of_this, .. }: &Clue) -> bool {
    let steps = &run.graph.formula.steps;
    let is_of_it_alone = |at: usize| {
        let fed = steps.iter().zip(feeding(steps, [at])).filter(|(_, feeds)| *feeds);
        fed.filter_map(|(step, _)| step.input()).eq([input])
    };
    let is_factor = |at: usize| matches!(run.graph.known(at), Some(2.0 | 4.0));
    // Held against a sum of squares, a parameter's `radius * 2` is a slip for `radius * radius`.
    let is_meant_as_square = |at: usize| {
        let is_sum =
            |&other: &usize| other != at && matches!(steps[other].op, Op::Add | Op::Subtract);
        let mut tests = steps.iter().filter(|it| {
            matches!(it.op, Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual)
        });
        steps[at].used().iter().any(|&operand| steps[operand].input() == Some(input))
            && tests.any(|it| it.used().contains(&at) && it.used().iter().any(is_sum))
    };
    steps.iter().enumerate().any(|(at, &Step { op, operands: [a, b, _], .. })| match op {
        _ if !of_this && is_meant_as_square(at) => false,
        Op::Add => a == b && is_of_it_alone(a),
        Op::Multiply => is_factor(a) && is_of_it_alone(b) || is_factor(b) && is_of_it_alone(a),
        _ => false,
    })
}

/// Makes two circles of a point and a circle whose radius is neither's own, and is doubled, as in
/// `distance < 2 * RADIUS`. Says whether it did.
pub fn share_radius(run: &Run, clues: &[Clue], shapes: &mut [Shape; 2], header: &Header) -> bool {
    let of_form = |form| shapes.iter().find(|shape| shape.form == form);
    let (Some(point), Some(circle)) = (of_form(Form::Point), of_form(Form::Circle)) else {
        return false;
    };
    let clues_of = |shape| clues_of(clues, shape);
    let is_radius = |clue: &&Clue| clue.quantity == Quantity::Measure(Measure::Radius);
    let (radii, places): (Vec<&Clue>, Vec<_>) = clues_of(circle).into_iter().partition(is_radius);
    let [radius] = radii[..] else { return false };
    let is_tied = |clue: &&Clue| {
        clue.holder == radius.holder || clue.of_this && radius.of_this || shares_tag(clue, radius)
    };
    let is_own = places.iter().any(is_tied) && !clues_of(point).iter().any(is_tied);
    let says_point = |word: &String| word == "p" || noun(word) == Some(Form::Point);
    let is_point = clues_of(point).iter().any(|clue| {
        clue.noun == Some(Form::Point) || matches!(&clue.tags[..], [tag] if says_point(tag))
    }) || words(header.name).iter().any(says_point);
    let is_shared = !is_own && !is_point && doubles(run, radius);
    if is_shared {
        shapes.iter_mut().for_each(|shape| shape.form = Form::Circle);
    }
    is_shared
}

/// A doubt for an object that passes for a point. The function may have forgotten its size.
pub fn unread(run: &Run, clues: &[Clue], shapes: &[Shape; 2], header: &Header) -> Option<Doubt> {
    let names_point = words(header.name).iter().any(|word| noun(word) == Some(Form::Point));
    let point = shapes.iter().find(|shape| shape.form == Form::Point && !names_point)?;
    let clue = *clues_of(clues, point).first()?;
    let holder = &run.inputs[clue.holder];
    let is_body = clue.noun.map_or(is_among(&holder.name, "other that"), |it| it != Form::Point);
    (is_body && !holder.children.is_empty()).then(|| {
        holder.span.doubt(format!(
            "`{}` is taken for a point, since the function reads no size of it",
            excerpt(&holder.path)
        ))
    })
}

pub fn check(run: &Run, clues: &[Clue], shapes: &[Shape; 2], header: &Header) -> ReadResult<()> {
    let advice = "shapes of every size are tried, so make each size a parameter or a member";
    let is_point = shapes.each_ref().map(|shape| shape.form == Form::Point);
    let is_moving = clues.iter().any(|clue| matches!(clue.quantity, Quantity::Extra(_)));
    for shape in shapes.iter().filter(|shape| shape.form == Form::Point) {
        let own = clues_of(clues, shape);
        if own.iter().any(|clue| clue.noun == Some(Form::Point)) {
            continue;
        }
        let is_tied = |other: &Clue| {
            !is_moving && run.inputs[other.input].default.is_none()
                || own.iter().any(|clue| clue.holder == other.holder || shares_tag(clue, other))
        };
        if let Some(unknown) = clues.iter().find(|clue| {
            clue.quantity == Quantity::Unknown
                && is_tied(clue)
                && run.inputs[clue.input].number.is_some_and(|number| number.scalar != Scalar::Bool)
        }) {
            return Err(unclear(&run.inputs[unknown.input]));
        }
        let is_shared = |clue: &&Clue| {
            let name = &run.inputs[clue.input].name;
            clue.quantity.is_of_shape()
                && clue.of_this
                && name.len() > 1
                && !name.contains(char::is_lowercase)
        };
        if let Some(input) = clues.iter().find(is_shared).map(|clue| &run.inputs[clue.input]) {
            return Err(input.span.beyond(format!(
                "`{}` may be the size of either shape, or of both; {advice}",
                excerpt(&input.path)
            )));
        }
    }
    let summed = written_out(run, shapes).filter(|&(shape, _)| is_point[shape]).map(|it| it.1);
    let nouns = clues
        .iter()
        .map(|clue| clue.noun)
        .chain(words(header.name).into_iter().map(|it| noun(&it)));
    let may_be_body = is_point[0] != is_point[1]
        && !is_moving
        && nouns.into_iter().all(|it| it != Some(Form::Point));
    if let Some(span) = summed.or(written_reach(run).filter(|_| may_be_body)) {
        return Err(
            span.beyond(format!("this shape's size seems to be written as a number; {advice}"))
        );
    }
    let is_small = |site: &Site| {
        site.name.is_some() || run.graph.formula.constants[site.constant].value() < 0.5
    };
    let has_more = clues
        .iter()
        .any(|clue| matches!(clue.quantity, Quantity::Extra(_) | Quantity::Fixed(Role::Epsilon)));
    if is_point == [true; 2] && !has_more && !run.graph.sites.iter().any(is_small) {
        return Err(header
            .span
            .beyond(format!("the function reads the size of neither shape; {advice}")));
    }
    Ok(())
}
