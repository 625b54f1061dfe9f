//! Makes the final formula: puts a row's numbers in the place of the function's inputs, drops the
//! steps that nothing needs, and fuses multiply-adds.

use super::graph::{Graph, Number};
use super::matching::{Derived, Match};
use super::run::Run;
use super::syntax::Span;
use super::{Anchor, Measure, Role, Scalar};
use crate::formula::{Form, Formula, Op, Origin, Precision, Step, feeding, row};

/// How rectangles are laid out in the rows, and in the function.
#[derive(Clone, Copy, Debug)]
pub struct RectLayout {
    pub origin: Origin,
    pub anchor: Anchor,
    pub y_down: bool,
}

/// A number of a shape, as one of the row's numbers plus a multiple of another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Linear {
    pub base: Option<usize>,
    pub size: usize,
    pub factor: f64,
}

impl Linear {
    fn of(input: usize) -> Self {
        Self { base: Some(input), size: input, factor: 0.0 }
    }

    /// Its value, if an `f64` holds that with no rounding.
    pub fn exactly(self, row: &[f64]) -> Option<f64> {
        let (a, b) = (self.base.map_or(0.0, |base| row[base]), self.factor * row[self.size]);
        let sum = a + b;
        (sum - a == b && sum - b == a).then_some(sum)
    }
}

/// `None` for an angle in radians, which is no multiple that a float can hold.
pub fn linear(shape: usize, measure: Measure, form: Form, layout: RectLayout) -> Option<Linear> {
    let side = |axis, factor: f64| match form.is_rect() {
        true => Linear { base: None, size: row::size(shape, axis), factor },
        false if form == Form::Point => Linear::default(),
        false => Linear { base: None, size: row::radius(shape), factor: 2.0 * factor },
    };
    // The point that lies this share of the way across the shape.
    let across = |axis, share: f64| {
        let own = if form.is_rect() && layout.origin == Origin::Corner { 0.0 } else { 0.5 };
        Linear { base: Some(row::position(shape, axis)), ..side(axis, share - own) }
    };
    Some(match measure {
        Measure::Position(axis) if form.is_rect() => match layout.anchor {
            Anchor::Centre => across(axis, 0.5),
            Anchor::UpperCorner => across(axis, axis as f64),
            Anchor::Corner | Anchor::MinMax => across(axis, 0.0),
        },
        Measure::Position(axis) | Measure::Centre(axis) => across(axis, 0.5),
        Measure::Min(axis) => across(axis, 0.0),
        Measure::Max(axis) => across(axis, 1.0),
        Measure::Top => across(1, f64::from(!layout.y_down)),
        Measure::Bottom => across(1, f64::from(layout.y_down)),
        Measure::Size(axis) | Measure::Half(axis) => {
            side(axis, if measure == Measure::Size(axis) { 1.0 } else { 0.5 })
        }
        Measure::Radius | Measure::Diameter if form == Form::Segment => Linear::default(),
        Measure::Radius => side(0, 0.5),
        Measure::Diameter => side(0, 1.0),
        Measure::Degrees | Measure::Radians if form != Form::TurnedRect => Linear::default(),
        Measure::Degrees => Linear::of(row::angle(shape)),
        Measure::Radians => return None,
        Measure::Vertex(k, axis) => Linear::of(row::vertex(shape, k, axis)),
        Measure::Span(axis) => {
            let [start, end] = [0, 1].map(|k| row::vertex(shape, k, axis));
            Linear { base: Some(end), size: start, factor: -1.0 }
        }
    })
}

/// The final formula while it is built.
pub struct Assembly {
    pub graph: Graph,
    /// For each step of the run that is needed, the step that it became.
    pub steps: Vec<usize>,
    stored: Precision,
}

impl Assembly {
    fn input(&mut self, index: usize) -> usize {
        self.graph.push(
            Op::Input(index),
            &[],
            if index == row::EPS { Precision::F64 } else { self.stored },
        )
    }

    fn multiple(&mut self, Linear { size, factor, .. }: Linear) -> usize {
        let size = self.input(size);
        if factor.abs() == 1.0 {
            return size;
        }
        let factor = if factor.abs() == 2.0 {
            self.graph.whole(2)
        } else {
            self.graph.constant("0.5", Precision::F64)
        };
        self.graph.push(Op::Multiply, &[size, factor], Precision::F64)
    }

    /// `step` plus or minus the multiple.
    pub fn shifted(&mut self, step: usize, linear: Linear, sign: f64) -> usize {
        if linear.factor == 0.0 {
            return step;
        }
        let (op, multiple) = (
            if linear.factor * sign > 0.0 { Op::Add } else { Op::Subtract },
            self.multiple(linear),
        );
        self.graph.push(op, &[step, multiple], Precision::F64)
    }

    fn measure(&mut self, shape: usize, linear: Option<Linear>) -> usize {
        match linear {
            Some(linear @ Linear { base: Some(base), .. }) => {
                let base = self.input(base);
                self.shifted(base, linear, 1.0)
            }
            Some(linear) if linear.factor == 0.0 => self.graph.whole(0),
            Some(linear) => self.multiple(linear),
            None => {
                let degrees = self.input(row::angle(shape));
                self.converted_angle(degrees, true)
            }
        }
    }

    /// The value that the function is handed for an input.
    fn handed(&mut self, run: &Run, found: &Match, layout: RectLayout, input: usize) -> usize {
        let role = found.role(input).unwrap_or(Role::Zero);
        let extra = row::EXTRAS + found.extras.iter().position(|it| it.0 == input).unwrap_or(0);
        let value = match (role, found.derivation(input)) {
            (_, Some(Derived::End { start })) => {
                let both = [self.handed(run, found, layout, start), self.input(extra)];
                self.graph.push(Op::Add, &both, Precision::F64)
            }
            (_, Some(Derived::Angle { in_degrees, compass })) => {
                let mut direction = [self.input(extra), self.input(extra + 1)];
                if compass.negates_y {
                    direction[1] = self.graph.push(Op::Negate, &direction[1..], Precision::F64);
                }
                direction.rotate_left(1 - compass.cosine_axis);
                let angle = self.graph.push(Op::Atan2, &direction, Precision::F64);
                if in_degrees { self.converted_angle(angle, false) } else { angle }
            }
            (Role::Shape(shape, measure), _) => {
                self.measure(shape, linear(shape, measure, found.forms[shape], layout))
            }
            (Role::Epsilon, _) => self.input(row::EPS),
            (Role::Extra, _) => self.input(extra),
            (Role::Zero | Role::One, _) => self.graph.whole((role == Role::One).into()),
        };
        let scalar = run.inputs[input].number.map_or(Scalar::F64, |number| number.scalar);
        self.held(value, scalar, role != Role::Epsilon)
    }

    fn converted_angle(&mut self, angle: usize, to_radians: bool) -> usize {
        let (degrees, pi) = (self.graph.whole(180), self.graph.push(Op::Pi, &[], Precision::F64));
        let [from, to] = if to_radians { [degrees, pi] } else { [pi, degrees] };
        let half_turns = self.graph.push(Op::Divide, &[angle, from], Precision::F64);
        self.graph.push(Op::Multiply, &[half_turns, to], Precision::F64)
    }

    /// The step as a variable of this type holds it, after it was stored with the shapes.
    fn held(&mut self, step: usize, scalar: Scalar, is_stored: bool) -> usize {
        let own = self.graph.formula.steps[step].precision.unwrap_or_default();
        let scalar =
            if is_stored && scalar == Scalar::F64 { Scalar::of(self.stored) } else { scalar };
        self.graph.convert(Number { step, scalar: Scalar::of(own) }, scalar).step
    }
}

/// Rebuilds the steps that the `roots` need. ε takes the place of the `driven` constants.
pub fn assemble(
    run: &Run,
    found: &Match,
    layout: RectLayout,
    stored: Precision,
    driven: &[usize],
    roots: &[usize],
) -> Assembly {
    let old = &run.graph.formula;
    let mut made = Assembly { graph: Graph::default(), steps: vec![0; old.steps.len()], stored };
    made.graph.formula.constants = old.constants.clone();
    for (index, _) in
        feeding(&old.steps, roots.iter().copied()).into_iter().enumerate().filter(|step| step.1)
    {
        let step = &old.steps[index];
        let precision = step.precision.unwrap_or_default();
        made.graph.at = Span::of(&step.span);
        made.steps[index] = match step.op {
            Op::Input(input) => made.handed(run, found, layout, input),
            Op::Constant(constant) if driven.contains(&constant) => {
                let epsilon = made.input(row::EPS);
                made.held(epsilon, Scalar::of(precision), false)
            }
            op => {
                let used: Vec<_> = step.used().iter().map(|&at| made.steps[at]).collect();
                let new = made.graph.push(op, &used, precision);
                let names =
                    old.bindings.iter().find(|binding| binding.1 == index && op.arity() > 0);
                made.graph.formula.bindings.extend(names.map(|(name, _)| (name.clone(), new)));
                new
            }
        };
    }
    made
}

/// Fuses as GCC does: a product whose every use is a sum goes into each, if no earlier product has.
/// `own` says which steps are the function's own, and `kept` which are read from outside.
pub fn fuse(formula: &mut Formula, own: &[usize], kept: &mut [&mut usize]) {
    let old = std::mem::take(&mut formula.steps);
    let mut users = vec![Vec::new(); old.len()];
    for (index, step) in old.iter().enumerate() {
        step.used().iter().for_each(|&operand| users[operand].push(index));
    }
    let mut fused = vec![None; old.len()];
    for &product in
        own.iter().filter(|&&at| old[at].op == Op::Multiply && kept.iter().all(|kept| **kept != at))
    {
        let takes = |&user: &usize| {
            let Step { op, operands, precision, .. } = old[user];
            matches!(op, Op::Add | Op::Subtract)
                && precision == old[product].precision
                && operands[0] != operands[1]
                && fused[user].is_none()
        };
        if users[product].iter().all(takes) {
            users[product].iter().for_each(|&user| fused[user] = Some(product));
        }
    }
    let mut moved = vec![0; old.len()];
    for (index, step) in old.iter().enumerate() {
        let mut new = Step { operands: step.operands.map(|at| moved[at]), ..step.clone() };
        if let Some(product) = fused[index] {
            let is_first = step.operands[0] == product;
            let [a, b, _] = old[product].operands.map(|at| moved[at]);
            new =
                Step { op: Op::Fma, operands: [a, b, new.operands[usize::from(is_first)]], ..new };
            if step.op == Op::Subtract {
                let negated = &mut new.operands[if is_first { 2 } else { 0 }];
                let span = formula.steps[*negated].span.clone();
                formula.steps.push(Step {
                    op: Op::Negate,
                    operands: [*negated, 0, 0],
                    span,
                    ..step.clone()
                });
                *negated = formula.steps.len() - 1;
            }
        }
        if users[index].first().is_none_or(|&user| fused[user] != Some(index)) {
            moved[index] = formula.steps.len();
            formula.steps.push(new);
        } else {
            formula.bindings.retain(|binding| binding.1 != index);
        }
    }
    let bound = formula.bindings.iter_mut().map(|binding| &mut binding.1);
    bound.chain(kept.iter_mut().map(|kept| &mut **kept)).for_each(|step| *step = moved[*step]);
}
