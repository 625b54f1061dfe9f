//! Matches a function's inputs to two shapes, by their names.
//!
//! Inputs that plainly belong together make a part, such as `cx` and `cy`, or all of `ball`. Every
//! way of dealing the parts to two shapes is scored. The best are handed on, for the function's
//! behaviour to choose among.

mod clues;
mod matched;
mod shape;
mod sizes;

use clues::{Clue, Context, Quantity};
pub use matched::Match;
use shape::{Member, Shape};

use super::graph::feeding;
use super::run::{Input, Returned, Run};
use super::syntax::{Header, Outcome};
use super::words::{self, Word, is_among};
use super::{Choices, ExtraKind, Measure, Role, Scalar};
use crate::formula::{Form, FormulaError, Op};
use crate::text::excerpt;

const ADVICE: &str = "give it a role such as x1, y1, radius1 or width2, or rename it";
const MOST_PARTS: usize = 10;
const MOST_MATCHES: usize = 12;
/// A match that scores this much below the best is not tried.
const SCORE_RANGE: f64 = 7.0;

type Part<'c> = Vec<&'c Clue>;

fn parts<'c>(clues: &'c [Clue], inputs: &[Input]) -> Vec<Part<'c>> {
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
    let mut parts: Vec<Part> = Vec::new();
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

fn is_placed(part: &Part) -> bool {
    part.iter().any(|clue| clue.quantity.is_place())
}

fn shares_tag(a: &Clue, b: &Clue) -> bool {
    a.tags.iter().any(|tag| b.tags.contains(tag))
}

/// How well dealing the parts so agrees with their order and their names.
fn dealing_score(parts: &[Part], sides: &[usize]) -> f64 {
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
        let is_bare_point = |part: &Part| {
            part.iter().all(|clue| matches!(clue.quantity, Quantity::Measure(Measure::Position(_))))
        };
        // `p1` and `p2` are the ends of one thing, and a plain `point` is a shape of its own.
        let is_lone =
            |part: &Part| matches!(&part[0].tags[..], [tag] if is_among(tag, "p point pt"));
        if let Some(other) =
            earlier().last().filter(|other| is_bare_point(other) && is_bare_point(part))
        {
            let is_paired =
                other[0].tags.len() == part[0].tags.len() && shares_tag(other[0], part[0]);
            score += 0.5 * f64::from(is_paired) - f64::from(is_lone(other) != is_lone(part));
        }
        score -= f64::from(!is_placed(part) && earlier().next().is_none());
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
fn form_score(form: Form, members: &[Member], named: &[Form]) -> f64 {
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
    by_parts + 2.0 * f64::from(named.iter().any(|&noun| is_like(noun, form))) - f64::from(is_rare)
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
fn pairings(
    parts: &[Part],
    name: &str,
    wanted: Option<[Form; 2]>,
    is_curved: bool,
) -> Vec<(f64, [Shape; 2])> {
    let named: Vec<_> = words::words(name).iter().filter_map(|word| words::noun(word)).collect();
    let side_of = |part: &Part| {
        if let Quantity::Chosen(shape, _) = part[0].quantity { Some(shape) } else { None }
    };
    let is_free = parts.iter().all(|part| side_of(part).is_none());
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
                .map(|shape| (form_score(shape.form, &members, &named), shape))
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

fn clues(run: &Run, choices: &Choices, context: Context) -> Vec<Clue> {
    let steps = &run.graph.formula.steps;
    let numbers = run.inputs.iter().enumerate().filter(|(_, input)| {
        input.number.is_some_and(|number| matches!(steps[number.step].op, Op::Input(_)))
    });
    let mut all: Vec<_> = numbers.map(|(at, _)| clues::clue(&run.inputs, at, context)).collect();
    let moves = run.changed.iter().filter(|(input, _)| {
        all.iter().any(|clue| clue.input == *input && clue.quantity.is_place())
    });
    let answers = match run.returned {
        Returned::Verdict(step) | Returned::Number(step) => vec![step],
        Returned::Vector { steps: [x, y], exists } => vec![x, y, exists],
    };
    let judged = super::outputs::judged_steps(run, |input| {
        let is_velocity =
            |it: &Clue| matches!(it.quantity, Quantity::Extra(ExtraKind::Velocity { .. }));
        all.iter().any(|clue| clue.input == input && is_velocity(clue))
    });
    let roots = moves.map(|&(_, step)| step).chain(answers).chain(judged);
    let matters = feeding(steps, roots.chain(run.raises));
    for clue in &mut all {
        let input = &run.inputs[clue.input];
        let Some(number) = input.number else { continue };
        let chosen = choices.roles.iter().rfind(|(path, _)| *path == input.path);
        clue.matters = matters[number.step];
        let is_stated = context.keeps_unused
            || input.parent.is_none()
            || clue.quantity.is_of_shape() && !clue.quantity.is_place();
        clue.quantity = match (chosen.map(|&(_, role)| role), clue.quantity) {
            (Some(Role::Shape(shape, measure)), _) => Quantity::Chosen(shape, measure),
            (Some(Role::Extra), quantity @ Quantity::Extra(_)) => quantity,
            (Some(Role::Extra), _) => Quantity::Extra(ExtraKind::Other),
            (Some(role), _) => Quantity::Fixed(role),
            (None, quantity) if matters[number.step] || is_stated && quantity.is_of_shape() => {
                quantity
            }
            (None, Quantity::Extra(ExtraKind::Mass | ExtraKind::Time)) => {
                Quantity::Fixed(Role::One)
            }
            (None, _) => Quantity::Fixed(Role::Zero),
        };
    }
    all
}

fn matched(run: &Run, clues: &[Clue], shapes: &[Shape; 2], header: &Header) -> Match {
    let mut found = Match {
        forms: shapes.each_ref().map(|shape| shape.form),
        squares: shapes.each_ref().map(|shape| shape.is_square),
        roles: Vec::new(),
        extras: Vec::new(),
        handicap: 0.0,
        doubts: Vec::new(),
    };
    let place = |input: usize| {
        (0..2)
            .find_map(|side| Some((side, shapes[side].measures.iter().find(|it| it.0 == input)?.1)))
    };
    let owner = |of: &Clue| {
        let ties: [&dyn Fn(&Clue) -> bool; 3] =
            [&|clue| clue.holder == of.holder, &|clue| shares_tag(clue, of), &|clue| {
                clue.of_this && of.of_this
            }];
        ties.iter()
            .find_map(|is_tied| {
                clues.iter().filter(|clue| is_tied(clue)).find_map(|clue| place(clue.input))
            })
            .map(|(side, _)| side)
    };
    for clue in clues {
        let input = &run.inputs[clue.input];
        let path = excerpt(&input.path);
        let role =
            match (place(clue.input), clue.quantity) {
                (Some((side, Some(measure))), _) => Role::Shape(side, measure),
                (_, Quantity::Scale(_)) => Role::One,
                (_, Quantity::Fixed(role)) => role,
                (_, Quantity::Extra(mut kind)) => {
                    if let ExtraKind::Velocity { shape, .. } = &mut kind {
                        *shape = owner(clue);
                    }
                    found.extras.push((clue.input, kind));
                    Role::Extra
                }
                (_, Quantity::Unknown)
                    if input.number.is_some_and(|number| number.scalar == Scalar::Bool) =>
                {
                    found.doubts.push(input.span.doubt(format!("`{path}` is taken to be false")));
                    Role::Zero
                }
                (_, Quantity::Unknown | Quantity::Angle) if clue.matters => {
                    found.doubts.push(input.span.doubt(format!(
                        "`{path}` is taken for an input that is no part of a shape"
                    )));
                    found.extras.push((clue.input, ExtraKind::Other));
                    Role::Extra
                }
                _ => Role::Zero,
            };
        found.roles.push((clue.input, role));
    }
    found.doubts.extend(sizes::written_out(run, shapes).map(|(_, span)| {
        span.doubt("this number looks like a size, but shapes of every size are tried")
    }));
    found.doubts.extend(sizes::unread(run, clues, shapes, header));
    for remark in shapes.iter().flat_map(|shape| shape.guess.remarks()) {
        found.doubts.push(header.span.doubt(remark));
    }
    found.doubts.dedup();
    found
}

/// Whether the function can draw a curve: it takes a root or a power, or multiplies two unknowns.
fn is_curved(run: &Run) -> bool {
    run.graph.formula.steps.iter().any(|step| match step.op {
        Op::Multiply => step.used().iter().all(|&at| run.graph.known(at).is_none()),
        op => matches!(op, Op::Sqrt | Op::Hypot | Op::Pow | Op::Fma),
    })
}

/// The likely matches, likeliest first.
pub fn matches(run: &Run, header: &Header, choices: &Choices) -> Outcome<Vec<Match>> {
    let names =
        run.inputs.iter().flat_map(|input| [&*input.name, input.ty.name]).chain([header.name]);
    let is_ray =
        names.flat_map(words::words).any(|word| is_among(&word, "ray raycast cast beam laser"));
    let reads = |axis| {
        run.inputs.iter().any(|input| {
            input.number.is_some() && words::says(&input.name, |word| word == Word::Axis(axis))
        })
    };
    let z_is_y = reads(2) && !reads(1);
    let contexts = [(0, false, false), (0, true, false), (1, false, false), (0, false, true)];
    let contexts = contexts.map(|(shared, v_is_vertex, keeps_unused)| Context {
        keeps_unused,
        shared,
        v_is_vertex,
        z_is_y,
        is_ray,
    });
    for wanted in [choices.forms, None] {
        for context in contexts {
            let clues = clues(run, choices, context);
            let parts = parts(&clues, &run.inputs);
            let is_one_holder = || {
                clues
                    .iter()
                    .filter_map(|clue| run.inputs[clue.holder].parent)
                    .collect::<std::collections::BTreeSet<_>>()
                    .len()
                    == 1
            };
            if parts.len() > MOST_PARTS || context.shared > 0 && !is_one_holder() {
                continue;
            }
            let pairings = pairings(&parts, header.name, wanted, is_curved(run));
            let Some((best, shapes)) = pairings.first() else { continue };
            if let (Some(asked), None) = (choices.forms, wanted) {
                let ([a, b], [c, d]) =
                    (shapes.each_ref().map(|shape| shape.form.name()), asked.map(Form::name));
                let name = excerpt(header.name);
                return Err(header.span.fault(format!("by its names, `{name}` takes a {a} and then a {b}, not a {c} and a {d}; change the shapes, or give a name its role")));
            }
            if choices.roles.is_empty() {
                sizes::check(run, &clues, shapes, header)
                    .map_err(|it| with_names(it, run, &clues))?;
            }
            let one = |(score, shapes): &(f64, [Shape; 2])| {
                let found = matched(run, &clues, shapes, header);
                let unusual: f64 = shapes.iter().map(|shape| shape.guess.handicap()).sum();
                Match {
                    forms: wanted.unwrap_or(found.forms),
                    handicap: 0.02 * (best - score) + unusual / 2.0,
                    ..found
                }
            };
            return Ok(pairings.iter().map(one).collect());
        }
    }
    let clues = clues(run, choices, contexts[0]);
    Err(with_names(unmatched(run, &clues, header), run, &clues))
}

fn with_names(fault: FormulaError, run: &Run, clues: &[Clue]) -> FormulaError {
    let names = clues.iter().map(|clue| run.inputs[clue.input].path.clone()).collect();
    FormulaError { names, ..fault }
}

fn unclear(input: &Input) -> FormulaError {
    let fault = input.span.beyond(format!(
        "the name `{}` does not say which number of which shape it is; {ADVICE}",
        excerpt(&input.path)
    ));
    FormulaError { names: vec![input.path.clone()], ..fault }
}

fn unmatched(run: &Run, clues: &[Clue], header: &Header) -> FormulaError {
    let unknown = clues
        .iter()
        .find(|clue| clue.quantity == Quantity::Unknown)
        .map(|clue| &run.inputs[clue.input]);
    let paths: Vec<_> =
        clues.iter().take(12).map(|clue| excerpt(&run.inputs[clue.input].path)).collect();
    match unknown {
        Some(input) => unclear(input),
        None if paths.is_empty() => header.span.beyond(format!("`{}` reads no number of any shape", excerpt(header.name))),
        None => header.span.beyond(format!(
            "the names {} do not make two shapes, each with an x and a y of its own; where a name is unclear, {ADVICE}",
            paths.join(", ")
        )),
    }
}
