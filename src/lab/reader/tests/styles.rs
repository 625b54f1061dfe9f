//! Correct functions in many styles must give the right answers.
//!
//! A sample's heading has its language, its shapes, its question, and `corner` if a rectangle's x
//! and y are its least corner.

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Choices, ROW, read_with, samples};
use crate::formula::{Form, Origin, Precision, row};
use crate::geometry::{Epsilon, Figure, Inner, Relation, Shape, proximity, relate};
use crate::lab::reader::{Anchor, Language, is_function};

/// Writes a shape of whole numbers into the row, by its centre.
fn random_shape(
    row: &mut [f64],
    shape: usize,
    form: Form,
    vertices: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Figure {
    let mut whole = |least: i32, most: i32| f64::from(rng.random_range(least..=most));
    let (centre, half) =
        (DVec2::new(whole(-5, 5), whole(-5, 5)), DVec2::new(whole(1, 5), whole(1, 5)));
    let radius = if matches!(form, Form::Circle | Form::Capsule) { whole(1, 7) } else { 0.0 };
    let degrees = if form == Form::TurnedRect { whole(1, 89) } else { 0.0 };
    let spokes = [(1.0, 0.0), (0.0, 1.0), (-1.0, -0.5), (0.0, -1.0), (0.75, -0.5)];
    let corners: Vec<_> =
        spokes[..vertices].iter().map(|&spoke| centre + half * DVec2::from(spoke)).collect();
    for axis in 0..2 {
        (row[row::position(shape, axis)], row[row::size(shape, axis)]) =
            (centre[axis], 2.0 * half[axis]);
        corners
            .iter()
            .enumerate()
            .for_each(|(k, corner)| row[row::vertex(shape, k, axis)] = corner[axis]);
    }
    (row[row::radius(shape)], row[row::angle(shape)]) = (radius, degrees);
    match form {
        Form::Point | Form::Circle => Figure::circle(centre, radius),
        Form::Rect | Form::TurnedRect => Figure::rect(centre, 2.0 * half, degrees),
        Form::Segment | Form::Capsule => {
            Figure::new(Shape::capsule(corners[0], corners[1], radius).unwrap(), DVec2::ZERO, 0.0)
        }
        Form::Polygon => Figure::new(Shape::polygon(&corners).unwrap(), DVec2::ZERO, 0.0),
    }
    .unwrap()
}

fn check(heading: &str, text: &str, origin: Origin, vertices: usize) {
    let words: Vec<_> = heading.split_whitespace().collect();
    let anchor = if words.contains(&"corner") { Anchor::Corner } else { Anchor::Centre };
    let choices = Choices {
        precision: Precision::F32,
        origin,
        anchor: Some(anchor),
        vertices: [vertices; 2],
        ..Choices::default()
    };
    let function = read_with(text, &choices);
    let (language, shapes) = (function.language.name(), function.forms.map(Form::name).join(","));
    assert_eq!([language, &shapes], words[..2], "{text}");
    assert!(is_function(text) && function.suggested_anchor.is_none_or(|it| it == anchor), "{text}");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..400 {
        let mut row = [0.0; ROW];
        let [a, b] = [0, 1].map(|shape| {
            random_shape(
                &mut row,
                shape,
                function.forms[shape],
                function.vertices[shape].unwrap_or(vertices),
                &mut rng,
            )
        });
        for shape in
            (0..2).filter(|&shape| origin == Origin::Corner && function.forms[shape].is_rect())
        {
            (0..2).for_each(|axis| {
                row[row::position(shape, axis)] -= row[row::size(shape, axis)] / 2.0
            });
        }
        let related = relate(&a, &b, Epsilon::ZERO);
        let is_inside = |inner| related.inner.is_some_and(|it| it == inner || it == Inner::Both);
        let wanted = match words[2] {
            "meet" => related.relation != Relation::Separate,
            "penetrate" => proximity(&a, &b).gap < 0.0,
            "inside" => is_inside(Inner::First),
            _ => is_inside(Inner::Second),
        };
        // A function that divides, or turns, may round a tie either way.
        let rounds =
            function.forms.iter().any(|form| form.has_vertices() || *form == Form::TurnedRect);
        let verdict = function.formula.run(&row, Precision::F32, &mut Vec::new());
        assert!(
            verdict == wanted || rounds && related.relation == Relation::Touching,
            "{a:?} and {b:?} in\n{text}"
        );
        assert!(function.holds(&row));
    }
}

#[test]
fn every_sample_answers_its_question() {
    for (heading, text) in samples() {
        check(heading, text, Origin::Centre, 4);
        check(heading, text, Origin::Corner, 5);
    }
    for language in Language::ALL {
        assert!(
            samples()
                .filter(|(heading, _)| heading.split(' ').next() == Some(language.name()))
                .count()
                >= 4
        );
    }
}

#[test]
fn a_sample_reads_the_same_however_it_was_copied() {
    for (heading, text) in samples() {
        let indented: String = text.lines().map(|line| format!("    {line}  \r\n")).collect();
        check(heading, &format!("\u{feff}{indented}"), Origin::Centre, 3);
        check(
            heading,
            &format!("```\n{}```", text.replace("  ", "\u{a0}\u{a0}")),
            Origin::Centre,
            3,
        );
    }
}

#[test]
fn formulas_and_logs_are_not_functions() {
    for text in [
        "dx = x1 - x2; abs(sqrt(dx*dx) - (r1 + r2)) < eps",
        "float d = hypot(x1 - x2, y1 - y2); return d <= r1 + r2;",
        "a = Ball { pos: Vec2(1.0, 2.0), radius: 0.5 } b = Ball { pos: Vec2(2.0, 2.0), radius: 0.5 }",
        "[12:00:03] hit(3) posA=(1.00, 2.00, 0.00) {X:1 Y:2}",
    ] {
        assert!(!is_function(text), "{text}");
    }
}
