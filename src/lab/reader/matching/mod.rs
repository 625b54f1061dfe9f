//! Matches a function's inputs to two shapes, by their names.
//!
//! Inputs that plainly belong together make a part, such as `cx` and `cy`, or all of `ball`. Every
//! way of dealing the parts to two shapes is scored. The best are handed on, for the function's
//! behaviour to choose among.

mod clues;
mod dealing;
mod derived;
mod matched;
mod motion;
mod shape;
mod sizes;
mod vectors;

use clues::{Clue, Context, Quantity};
use dealing::{pairings, parts, shares_tag};
pub use derived::Derived;
pub use matched::Match;
use shape::Shape;

use super::run::{Input, Returned, Run};
use super::syntax::{Header, ReadResult};
use super::words::{self, Word, is_among};
use super::{Choices, EqualSizes, ExtraKind, Role, Scalar};
use crate::formula::{Form, FormulaError, Op, feeding, feeding_through};
use crate::text::excerpt;

const ADVICE: &str = "give it a role such as x1, y1, radius1 or width2, or rename it";
const MOST_PARTS: usize = 10;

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
        equal_sizes: EqualSizes { squares: shapes.each_ref().map(|it| it.is_square), radii: false },
        roles: Vec::new(),
        extras: Vec::new(),
        derived: Vec::new(),
        convention: None,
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

/// Whether the function goes by z and not by y. Vectors are read whole, so a y may be read and yet
/// be dropped or multiplied by zero before it reaches the verdict.
fn is_on_the_ground(run: &Run) -> bool {
    let steps = &run.graph.formula.steps;
    let answer = match run.returned {
        Returned::Verdict(step) | Returned::Number(step) => Some(step),
        Returned::Vector { .. } => None,
    };
    let decides = feeding_through(steps, answer, |at| {
        let is_zero = |&operand: &usize| run.graph.known(operand) == Some(0.0);
        let is_lost = steps[at].op == Op::Multiply && steps[at].used().iter().any(is_zero);
        steps[at].used().iter().copied().filter(move |_| !is_lost)
    });
    let reads = |axis, must_decide: bool| {
        run.inputs.iter().any(|input| {
            input.number.is_some_and(|number| !must_decide || decides[number.step])
                && words::says(&input.name, |word| word == Word::Axis(axis))
        })
    };
    [false, true].into_iter().any(|must_decide| reads(2, must_decide) && !reads(1, must_decide))
}

/// The likely matches, likeliest first.
pub fn matches(run: &Run, header: &Header, choices: &Choices) -> ReadResult<Vec<Match>> {
    let names =
        run.inputs.iter().flat_map(|input| [&*input.name, input.ty.name]).chain([header.name]);
    let is_ray = names
        .flat_map(words::words)
        .any(|word| is_among(&word, "ray raycast cast beam laser hitscan"));
    let names_sweep = super::entry::motion_hint(header.name) == Some("sweep-hits");
    let z_is_y = is_on_the_ground(run);
    let usual = Context { z_is_y, is_ray, ..Context::default() };
    let contexts = [
        Context { is_aimed: is_ray, ..usual },
        usual,
        Context { v_is_vertex: true, ..usual },
        Context { shared: 1, ..usual },
        Context { keeps_unused: true, ..usual },
    ];
    for wanted in [choices.forms, None] {
        for context in contexts {
            let mut clues = clues(run, choices, context);
            let angle = context.is_aimed.then(|| motion::take_angle(run, &mut clues)).flatten();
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
            let mut pairings = pairings(&parts, header.name, wanted, is_curved(run));
            pairings.retain(|it| angle.is_none() || it.1.iter().any(|it| it.form == Form::Point));
            // With the shapes' parts dealt the other way round, a ray that hits backwards would be right.
            if let Some([a, b]) = pairings.first().map(|it| it.1.each_ref().map(|shape| shape.form))
                && a != b
                && motion::is_given(&clues)
            {
                pairings.retain(|it| it.1[0].form != b || it.1[1].form != a);
            }
            let is_one_radius = wanted.is_none()
                && pairings
                    .first_mut()
                    .is_some_and(|it| sizes::share_radius(run, &clues, &mut it.1, header));
            if is_one_radius {
                pairings.truncate(1);
            }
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
                    equal_sizes: EqualSizes { radii: is_one_radius, ..found.equal_sizes },
                    convention: is_one_radius
                        .then_some("both circles have the one radius that it reads"),
                    handicap: 0.02 * (best - score) + unusual / 2.0,
                    ..found
                }
            };
            let all =
                pairings.iter().map(one).flat_map(|it| motion::cast(run, it, is_ray, names_sweep));
            let all = all.flat_map(|it| vectors::readings(run, &clues, header, it));
            let all: Vec<_> = all.collect();
            if let Some(angle) = angle {
                return Ok(all.iter().flat_map(|found| motion::aimed(run, found, angle)).collect());
            }
            // A last position may only tell which side was hit, so a sweep needs a sign or a good fit.
            let swept = all.iter().filter_map(|it| motion::between_positions(run, &clues, it));
            let (swept, subtracts): (Vec<_>, Vec<_>) = swept.unzip();
            let is_sweep = subtracts.first().is_some_and(|&subtracts| subtracts || names_sweep);
            return Ok(if is_sweep { swept } else { [all, swept].concat() });
        }
    }
    let clues = clues(run, choices, usual);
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
