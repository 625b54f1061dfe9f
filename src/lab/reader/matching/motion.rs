//! Reads motion that a function is not handed as a vector: a ray's angle, a shape's previous
//! position, or a segment that is cast from one end to the other.
//!
//! A row holds a position and a velocity or a direction. The function's own inputs are worked out
//! from those, so the rest of the lab sees an ordinary sweep or ray.

use super::Match;
use super::clues::{Clue, Quantity};
use super::derived::{Compass, Derived};
use crate::formula::{Form, Op, feeding};
use crate::lab::reader::outputs::outputs;
use crate::lab::reader::run::{Input, Run};
use crate::lab::reader::words::{self, Word, is_among};
use crate::lab::reader::{ExtraKind, Meaning, Measure, Role};
use crate::text::excerpt;

const COMPASSES: [Compass; 4] = [
    Compass { cosine_axis: 0, negates_y: false, words: "its angle turns from x toward y" },
    Compass { cosine_axis: 0, negates_y: true, words: "its angle turns from x toward −y" },
    Compass { cosine_axis: 1, negates_y: false, words: "its angle turns from y toward x" },
    Compass { cosine_axis: 1, negates_y: true, words: "its angle turns from −y toward x" },
];

/// How much better another compass must fit than the first, so that chance does not choose it.
const UNUSUAL_COMPASS: f64 = 0.1;

/// The operations between an input and the first sine that is taken of it.
fn way_to_sine(run: &Run, input: usize) -> Option<Vec<Op>> {
    let (steps, own) = (&run.graph.formula.steps, run.inputs[input].number?.step);
    let mut sines = (0..steps.len()).filter(|&at| steps[at].op == Op::Sin);
    let feeds = sines.find_map(|sine| Some(feeding(steps, [sine])).filter(|feeds| feeds[own]))?;
    Some(steps.iter().zip(feeds).filter(|(_, feeds)| *feeds).map(|(step, _)| step.op).collect())
}

/// Whether the function is handed a velocity or a direction.
pub fn is_given(clues: &[Clue]) -> bool {
    use ExtraKind::{Direction, Velocity};
    clues
        .iter()
        .any(|it| matches!(it.quantity, Quantity::Extra(Velocity { .. } | Direction { .. })))
}

/// Takes the angle of a ray out of the shapes' numbers, and gives its input.
pub fn take_angle(run: &Run, clues: &mut [Clue]) -> Option<usize> {
    if is_given(clues) {
        return None;
    }
    let is_free = |clue: &Clue| {
        let is_size = |other: &Clue| {
            other.holder == clue.holder
                && matches!(other.quantity, Quantity::Measure(Measure::Size(_) | Measure::Half(_)))
        };
        !matches!(clue.quantity, Quantity::Fixed(_) | Quantity::Chosen(..))
            && !clue.quantity.is_place()
            && !clues.iter().any(is_size)
            && way_to_sine(run, clue.input).is_some()
    };
    let angles: Vec<_> = (0..clues.len()).filter(|&at| is_free(&clues[at])).collect();
    let [at] = angles[..] else { return None };
    clues[at].quantity = Quantity::Extra(ExtraKind::Direction { axis: 0 });
    Some(clues[at].input)
}

/// The match under each convention for a ray's angle, the usual one first.
pub fn aimed(run: &Run, found: &Match, angle: usize) -> Vec<Match> {
    let scales = |op: &Op| matches!(op, Op::Multiply | Op::Divide);
    let in_degrees = words::says(&run.inputs[angle].name, |word| word == Word::Degrees)
        || way_to_sine(run, angle).is_some_and(|way| way.iter().any(scales));
    let with = |compass: Compass| {
        let mut found = found.clone();
        found.extras.retain(|extra| extra.0 != angle);
        found.extras.extend([0, 1].map(|axis| (angle, ExtraKind::Direction { axis })));
        found.derived.push((angle, Derived::Angle { in_degrees, compass }));
        found.convention = Some(compass.words);
        found.handicap += UNUSUAL_COMPASS * f64::from(compass != COMPASSES[0]);
        let (input, unit) = (&run.inputs[angle], if in_degrees { "degrees" } else { "radians" });
        let (path, turns) = (excerpt(&input.path), compass.words);
        found.doubts.push(input.span.doubt(format!("`{path}` aims the ray, in {unit}; {turns}")));
        found
    };
    COMPASSES.map(with).into()
}

impl Match {
    /// Has `start` take the place of a shape's coordinate, and `end` lie one velocity further on.
    fn sweep(&mut self, shape: usize, axis: usize, measure: Measure, [start, end]: [usize; 2]) {
        for (input, role) in &mut self.roles {
            if *input == start {
                *role = Role::Shape(shape, measure);
            } else if *input == end {
                *role = Role::Extra;
            }
        }
        self.extras.retain(|extra| extra.0 != start && extra.0 != end);
        self.extras.push((end, ExtraKind::Velocity { shape: Some(shape), axis }));
        self.derived.push((end, Derived::End { start }));
    }

    /// Whether it is a ray that is given by an angle.
    pub fn is_aimed(&self) -> bool {
        self.derived.iter().any(|it| matches!(it.1, Derived::Angle { .. }))
    }

    pub fn has_velocity(&self) -> bool {
        self.extras.iter().any(|extra| matches!(extra.1, ExtraKind::Velocity { .. }))
    }
}

/// The axis of a coordinate such as `prevX` or `next[1]`, and whether it is the earlier position.
fn other_position(input: &Input) -> Option<(usize, bool)> {
    let all = words::words(&input.path);
    let is_earlier = all.iter().any(|word| is_among(word, "prev previous last old"));
    let is_rate = words::says(&input.path, |word| matches!(word, Word::Velocity | Word::Direction));
    let axis = [0, 1].into_iter().find(|&axis| {
        input.name == axis.to_string() || words::says(&input.name, |word| word == Word::Axis(axis))
    });
    axis.zip((!is_rate && (is_earlier || all.iter().any(|it| it == "next"))).then_some(is_earlier))
}

/// The match as a sweep between two positions of a shape, if the function is handed both, and
/// whether it subtracts one from the other, as a sweep does.
pub fn between_positions(run: &Run, clues: &[Clue], found: &Match) -> Option<(Match, bool)> {
    let (mut swept, steps) = (found.clone(), &run.graph.formula.steps);
    let holder = |input: usize| clues.iter().find(|clue| clue.input == input).map(|it| it.holder);
    let mut subtracts = true;
    for &(other, _) in found.extras.iter().filter(|_| !found.has_velocity()) {
        let Some((axis, is_earlier)) = other_position(&run.inputs[other]) else { continue };
        // Its twin is in the same object, or else is the nearest parameter.
        let places = (0..2).filter_map(|shape| Some((shape, found.place(shape, axis)?)));
        let (shape, (own, measure)) = places.min_by_key(|&(_, (own, _))| {
            holder(own).zip(holder(other)).map(|(own, other)| own.abs_diff(other))
        })?;
        let both = if is_earlier { [other, own] } else { [own, other] };
        if run.changed.iter().any(|change| both.contains(&change.0)) {
            return None;
        }
        let reads = |at: usize| both.iter().any(|&input| steps[at].op == Op::Input(input));
        subtracts &=
            steps.iter().any(|it| it.op == Op::Subtract && it.used().iter().all(|&at| reads(at)));
        swept.sweep(shape, axis, measure, both);
    }
    let moves = |shape, axis| {
        let velocity = ExtraKind::Velocity { shape: Some(shape), axis };
        swept.extras.iter().filter(|extra| extra.1 == velocity).count()
    };
    let is_whole = (0..2).all(|shape| moves(shape, 0) == moves(shape, 1) && moves(shape, 0) < 2);
    let (end, Derived::End { start }) = *swept.derived.first().filter(|_| is_whole)? else {
        return None;
    };
    let [from, to] = [start, end].map(|input| excerpt(&run.inputs[input].path));
    let message = format!("it is taken for a sweep from `{from}` to `{to}`");
    swept.doubts.push(run.inputs[start].span.doubt(message));
    Some((swept, subtracts))
}

/// The match with a segment or a capsule read as a point or a circle that goes from end to end.
fn along(found: &Match, shape: usize) -> Option<Match> {
    let mut swept = found.clone();
    swept.forms[shape] = match found.forms[shape] {
        Form::Segment => Form::Point,
        Form::Capsule => Form::Circle,
        _ => return None,
    };
    for axis in 0..2 {
        let end = |k| Some(found.measures(shape).find(|it| it.1 == Measure::Vertex(k, axis))?.0);
        swept.sweep(shape, axis, Measure::Position(axis), [end(0)?, end(1)?]);
    }
    Some(swept)
}

/// The ways to read a match whose segments may be paths, the likeliest first. They are paths in a
/// function that is named for a sweep, and in one that gives a segment's normal but no depth.
pub fn cast(run: &Run, found: Match, is_ray: bool, is_sweep: bool) -> Vec<Match> {
    let given = outputs(run, "");
    let gives = |meaning| given.iter().any(|output| output.meaning == meaning);
    let ends = found.forms.map(|form| matches!(form, Form::Segment | Form::Capsule));
    let shape = usize::from(!ends[0] || found.forms == [Form::Segment, Form::Capsule]);
    let other = found.forms[1 - shape];
    // A ball against a wall may give a `t` too: how far along the wall they touch.
    let is_cast = gives(Meaning::Normal)
        && !ends[1 - shape]
        && (is_ray || gives(Meaning::Time) && other != Form::Circle);
    let is_still = gives(Meaning::Depth) || gives(Meaning::Push) || !run.changed.is_empty();
    let is_path = (is_cast || is_sweep) && !is_still && !found.has_velocity();
    match along(&found, shape).filter(|_| is_path) {
        Some(one) => {
            let both = along(&one, 1 - shape);
            [Some(one), both, Some(found).filter(|_| ends == [true; 2])]
                .into_iter()
                .flatten()
                .collect()
        }
        None => vec![found],
    }
}
