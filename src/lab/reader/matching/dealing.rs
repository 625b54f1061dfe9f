//! Groups inputs into parts, and scores every way of dealing the parts to two shapes.

use super::clues::{Clue, Quantity};
use super::shape::{self, Member, Shape};
use crate::formula::Form;
use crate::lab::reader::Measure;
use crate::lab::reader::run::Input;
use crate::lab::reader::words::{self, is_among};

const MOST_MATCHES: usize = 12;
/// A match that scores this much below the best is not tried.
const SCORE_RANGE: f64 = 7.0;

type InputPart<'c> = Vec<&'c Clue>;

pub fn parts<'c>(clues: &'c [Clue], inputs: &[Input]) -> Vec<InputPart<'c>> {
    let class = |clue: &Clue| match clue.quantity {
        Quantity::Chosen(shape, _) => 10 + shape,
        _ if clue.in_object => 100 + clue.holder,
        _ if !clue.tags.is_empty() => 0,
        Quantity::Measure(Measure::Position(_)) => 1,
        Quantity::Measure(Measure::Centre(_)) => 2,
        Quantity::Measure(Measure::Radius | Measure::Diameter) => 3,
        Quantity::Angle | Quantity::Measure(Measure::Radians | Measure::Degrees) => 4,
        quantity => 5 + usize::from(quantity.is_place()),
    };
    let is_with = |a: &Clue, b: &Clue| {
        class(a) == class(b) && (class(a) >= 10 || (&a.tags, a.of_this) == (&b.tags, b.of_this))
    };
    let mut parts: Vec<InputPart> = Vec::new();
    for clue in clues.iter().filter(|clue| clue.quantity.is_of_shape()) {
        // Two parameters, such as `radius` and `r`, are never one number.
        let is_rival = |other: &&Clue| {
            other.quantity == clue.quantity
                && other.holder != clue.holder
                && !clue.of_this
                && class(clue) < 10
        };
        match parts.iter_mut().find(|part| is_with(part[0], clue) && !part.iter().any(is_rival)) {
            Some(part) => part.push(clue),
            None => parts.push(vec![clue]),
        }
    }
    // `this` comes first, then the parameters, then the constants.
    let is_constant = |clue: &Clue| {
        !inputs[clue.holder].name.contains(char::is_lowercase) && inputs[clue.holder].name.len() > 1
    };
    parts.sort_by_key(|part| {
        (if part[0].of_this { 2 * u8::from(is_constant(part[0])) } else { 1 }, part[0].holder)
    });
    parts
}

fn is_placed(part: &InputPart) -> bool {
    part.iter().any(|clue| clue.quantity.is_place())
}

pub fn shares_tag(a: &Clue, b: &Clue) -> bool {
    a.tags.iter().any(|tag| b.tags.contains(tag))
}

/// How well dealing the parts so agrees with their order and their names.
fn dealing_score(parts: &[InputPart], sides: &[usize]) -> f64 {
    let has_other = parts.iter().any(|part| !part[0].of_this && is_placed(part));
    let mut score = -1.5 * sides.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64;
    for (at, part) in parts.iter().enumerate() {
        let earlier = || {
            parts[..at]
                .iter()
                .zip(sides)
                .filter(|(_, side)| **side == sides[at])
                .map(|(part, _)| part)
        };
        let is_bare_point = |part: &InputPart| {
            part.iter().all(|clue| matches!(clue.quantity, Quantity::Measure(Measure::Position(_))))
        };
        // `p1` and `p2` are the ends of one thing, and a plain `point` is a shape of its own.
        let is_lone =
            |part: &InputPart| matches!(&part[0].tags[..], [tag] if is_among(tag, "p point pt"));
        if let Some(other) =
            earlier().next_back().filter(|other| is_bare_point(other) && is_bare_point(part))
        {
            let is_paired =
                other[0].tags.len() == part[0].tags.len() && shares_tag(other[0], part[0]);
            score += 0.5 * f64::from(is_paired) - f64::from(is_lone(other) != is_lone(part));
            // An object with more than an x and a y, such as a ray, is no end of a segment.
            score -= 3.0 * f64::from(other[0].in_object != part[0].in_object);
        }
        score -= f64::from(!is_placed(part) && earlier().next().is_none());
        // A width and the height that follows it belong to one shape.
        if let ([.., last], [first, ..]) = (&parts[at.saturating_sub(1)][..], &part[..]) {
            let is_a_size = [last.quantity, first.quantity]
                == [0, 1].map(|axis| Quantity::Measure(Measure::Size(axis)));
            score -= 5.0
                * f64::from(
                    at > 0 && is_a_size && last.tags == first.tags && sides[at - 1] != sides[at],
                );
        }
        score += 5.0
            * f64::from(
                earlier().any(|other| {
                    is_placed(other) != is_placed(part) && shares_tag(other[0], part[0])
                }),
            );
        score -= 6.0
            * f64::from(
                is_placed(part)
                    && earlier().any(|other| {
                        is_placed(other)
                            && !(is_bare_point(other) && is_bare_point(part))
                            && !(other[0].of_this && part[0].of_this)
                            && other[0].tags != part[0].tags
                    }),
            );
        score -= 8.0
            * f64::from(has_other && part[0].of_this && is_placed(part) && sides[at] != sides[0]);
        score -= 4.0
            * f64::from(
                part[0].tags.is_empty()
                    && earlier().any(|other| other[0].of_this != part[0].of_this),
            );
    }
    score
}

fn is_like(a: Form, b: Form) -> bool {
    a == b || a.is_rect() && b.is_rect()
}

/// How well a form agrees with the names of the shape's parts, and with the function's name.
fn form_score(shape: &Shape, members: &[Member], named: &[Form]) -> f64 {
    let form = shape.form;
    let mut nouns: Vec<_> = members.iter().filter_map(|(_, clue)| clue.noun).collect();
    nouns.dedup();
    let agrees = |noun: Form| {
        is_like(noun, form)
            || noun == Form::Point
                && nouns.len() == 1
                && members.iter().any(|member| member.0 != members[0].0)
                && form.has_vertices()
    };
    let by_parts = nouns.iter().map(|&noun| if agrees(noun) { 2.0 } else { -1.0 }).sum::<f64>();
    let is_rare = matches!(form, Form::Capsule | Form::Polygon);
    let is_named = named.iter().any(|&noun| is_like(noun, form));
    by_parts + 2.0 * f64::from(is_named)
        - f64::from(is_rare)
        - 4.0 * f64::from(shape.is_only_a_corner())
}

/// Whether a function of one form can be asked about another.
fn takes(shape: &Shape, members: &[Member], wanted: Form) -> bool {
    let is_named = members.iter().any(|(_, clue)| clue.noun == Some(wanted) && clue.in_object);
    is_like(shape.form, wanted)
        || matches!(
            (shape.form, wanted),
            (Form::Circle, Form::Point) | (Form::Capsule, Form::Segment)
        )
        || shape.form == Form::Point && !wanted.has_vertices() && is_named
}

/// The two shapes of each way to deal the parts, with its score, best first.
pub fn pairings(
    parts: &[InputPart],
    name: &str,
    wanted: Option<[Form; 2]>,
    is_curved: bool,
) -> Vec<(f64, [Shape; 2])> {
    let named: Vec<_> = words::words(name).iter().filter_map(|word| words::noun(word)).collect();
    let side_of = |part: &InputPart| {
        if let Quantity::Chosen(shape, _) = part[0].quantity { Some(shape) } else { None }
    };
    let is_free = parts.iter().all(|part| side_of(part).is_none());
    let nouns = parts.iter().flatten().filter_map(|clue| clue.noun).chain(named.iter().copied());
    // Two pairs of points are of one form, unless the names speak of both a segment and a box.
    let names_both = [Form::Segment, Form::Rect]
        .into_iter()
        .all(|form| nouns.clone().any(|noun| is_like(noun, form)));
    let mut found = Vec::new();
    for bits in 0..1_usize << parts.len() {
        let sides: Vec<_> = (0..parts.len()).map(|at| bits >> at & 1).collect();
        let is_allowed = parts
            .iter()
            .zip(&sides)
            .all(|(part, &side)| side_of(part).is_none_or(|own| own == side));
        let first = parts.iter().position(is_placed).map_or(0, |at| sides[at]);
        if !is_allowed || is_free && first == 1 {
            continue;
        }
        let [firsts, seconds] = [0, 1].map(|side| {
            let own = parts.iter().enumerate().filter(|&(at, _)| sides[at] == side);
            let members: Vec<Member> =
                own.flat_map(|(at, part)| part.iter().map(move |&clue| (at, clue))).collect();
            let mut shapes = shape::shapes(&members);
            shapes.retain(|shape| wanted.is_none_or(|forms| takes(shape, &members, forms[side])));
            // A test with only straight edges is about a circle only if something says so.
            let may_be_round = is_curved
                || named.contains(&Form::Circle)
                || wanted.is_some_and(|forms| forms[side] == Form::Circle)
                || members.iter().any(|(_, clue)| clue.noun == Some(Form::Circle));
            shapes.retain(|shape| may_be_round || !shape.guess.round);
            // And it is about squares with a radius only if something says that.
            let nouns = members.iter().filter_map(|(_, clue)| clue.noun);
            let says_box = nouns.chain(named.iter().copied()).any(Form::is_rect);
            shapes.retain(|shape| says_box && !may_be_round || !shape.guess.square);
            shapes
                .into_iter()
                .map(|shape| (form_score(&shape, &members, &named), shape))
                .collect::<Vec<_>>()
        });
        let dealt = dealing_score(parts, &sides) - first as f64;
        for ((a_score, a), (b_score, b)) in
            firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b)))
        {
            // Against a true box, such a square is more likely a circle whose corners were forgotten.
            if a.guess.square != b.guess.square {
                continue;
            }
            let is_uneven = a.form == b.form && a.guess != b.guess
                || a.guess.corners != b.guess.corners
                    && !names_both
                    && [a, b]
                        .iter()
                        .all(|shape| shape.guess.corners || shape.form == Form::Segment);
            let unusual = 10.0 * (a.guess.handicap() + b.guess.handicap());
            found.push((
                dealt + a_score + b_score - unusual - 5.0 * f64::from(is_uneven),
                [a.clone(), b.clone()],
            ));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = found.first().map_or(0.0, |best| best.0 - SCORE_RANGE);
    found.retain(|pairing| pairing.0 >= least);
    found.truncate(MOST_MATCHES);
    found
}
