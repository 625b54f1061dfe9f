//! Runs a formula in floats, rounding once a step, or without rounding at all.

use std::cmp::Ordering;

use super::{Formula, Op, Precision, exact};
use crate::geometry::number::{Exact, Number};

/// An unrounded value is given up once it needs more bits than this.
const HEAVIEST: i64 = 20_000;
/// Roots and quotients keep 160 bits. What cancels to less than this share of one is zero.
const NOISE: f64 = 1e-42;
/// Rows that are run side by side, so that choosing an operation costs little beside doing it.
const LANES: usize = 64;

type Lanes = [f64; LANES];

impl Op {
    /// An `f64` has more than twice the bits of an `f32`, so a sum, product, quotient or root
    /// that is rounded to one and then to the other is the same as one rounded once.
    #[inline(always)]
    pub fn in_floats(self, [a, b, c]: [f64; 3], precision: Precision) -> f64 {
        precision.round(match self {
            Self::Input(_) | Self::Constant(_) | Self::Convert => a,
            Self::Boolean(truth) => f64::from(truth),
            Self::Negate => -a,
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Sqrt => a.sqrt(),
            Self::Abs => a.abs(),
            Self::Min | Self::And => a.min(b),
            Self::Max | Self::Or => a.max(b),
            Self::Clamp => a.max(b).min(c),
            Self::Hypot => hypot(a, b),
            Self::Fma if precision == Precision::F64 => a.mul_add(b, c),
            Self::Fma => f64::from((a as f32).mul_add(b as f32, c as f32)),
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::GreaterOrEqual => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
            Self::Not => 1.0 - a,
            Self::Select if a == 0.0 => c,
            Self::Select => b,
            Self::Pi => std::f64::consts::PI,
            Self::Infinity => f64::INFINITY,
            // An integer has no negative zero.
            Self::Trunc => a.trunc() + 0.0,
            Self::Floor => a.floor(),
            Self::Wrap(width) => width.wrap(a),
            Self::Remainder => a % b,
            Self::Minimum | Self::Maximum if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Minimum => a.min(b),
            Self::Maximum => a.max(b),
            Self::Pow => libm::pow(a, b),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Tan => libm::tan(a),
            Self::Asin => libm::asin(a),
            Self::Acos => libm::acos(a),
            Self::Atan2 => libm::atan2(a, b),
        })
    }

    /// [`Self::in_floats`] for every lane. The common operations get loops of their own.
    fn in_lanes(self, [a, b, c]: [&Lanes; 3], precision: Precision, out: &mut Lanes) {
        macro_rules! each_lane {
            ($op:expr, $precision:expr) => {
                for lane in 0..LANES {
                    out[lane] = $op.in_floats([a[lane], b[lane], c[lane]], $precision);
                }
            };
        }
        macro_rules! own_loops {
            ($($op:ident)*) => {
                match (self, precision) {
                    $((Self::$op, Precision::F32) => each_lane!(Self::$op, Precision::F32),
                    (Self::$op, Precision::F64) => each_lane!(Self::$op, Precision::F64),)*
                    _ => each_lane!(self, precision),
                }
            };
        }
        own_loops!(Negate Add Subtract Multiply Divide Sqrt Abs Min Max Convert Less LessOrEqual
            Greater GreaterOrEqual Equal NotEqual Not And Or Select);
    }

    /// Whether even the unrounded result has only so many bits.
    pub fn is_inexact(self) -> bool {
        matches!(self, Self::Divide | Self::Sqrt | Self::Hypot | Self::Pow) || self.is_circular()
    }

    fn is_circular(self) -> bool {
        use Op::{Acos, Asin, Atan2, Cos, Pi, Sin, Tan};
        matches!(self, Pi | Sin | Cos | Tan | Asin | Acos | Atan2)
    }

    /// The unrounded result. `noisy` says that an operand came from a root or a quotient.
    pub fn exactly(self, [a, b, c]: [&Exact; 3], noisy: bool) -> Option<Exact> {
        let sum = |a: &Exact, b: &Exact| {
            let sum = a.add(b);
            let lost = noisy && sum.abs().compare(&a.abs().mul(&Exact::of(NOISE))).is_lt();
            if lost { Exact::zero() } else { sum }
        };
        let test = |holds: fn(Ordering) -> bool| {
            Exact::of(f64::from(sum(a, &b.neg()).sign().is_some_and(holds)))
        };
        let value = match self {
            Self::Input(_) | Self::Constant(_) | Self::Convert | Self::Wrap(_) => a.clone(),
            Self::Boolean(truth) => Exact::of(f64::from(truth)),
            Self::Negate => a.neg(),
            Self::Add => sum(a, b),
            Self::Subtract => sum(a, &b.neg()),
            Self::Multiply => a.mul(b),
            Self::Divide => (!b.is_zero()).then(|| a.over(b))?,
            Self::Sqrt => a.sign()?.is_ge().then(|| a.root())?,
            Self::Abs => a.abs(),
            Self::Min | Self::Minimum | Self::And => a.min(b),
            Self::Max | Self::Maximum | Self::Or => a.max(b),
            Self::Clamp => a.max(b).min(c),
            Self::Hypot => a.square().add(&b.square()).root(),
            Self::Fma => sum(&a.mul(b), c),
            Self::Less => test(Ordering::is_lt),
            Self::LessOrEqual => test(Ordering::is_le),
            Self::Greater => test(Ordering::is_gt),
            Self::GreaterOrEqual => test(Ordering::is_ge),
            Self::Equal => test(Ordering::is_eq),
            Self::NotEqual => test(Ordering::is_ne),
            Self::Not => Exact::of(f64::from(a.is_zero())),
            Self::Select => if a.is_zero() { c } else { b }.clone(),
            _ => exact::closely(self, [a, b, c])?,
        };
        (value.weight() < HEAVIEST).then_some(value)
    }
}

/// A library's `hypot` may be a float off. One Newton step on the exact residual mends that.
fn hypot(a: f64, b: f64) -> f64 {
    let rough = libm::hypot(a, b);
    if !rough.is_normal() {
        return rough;
    }
    let exponent = libm::frexp(rough).1;
    let [long, short, h] =
        [a.abs().max(b.abs()), a.abs().min(b.abs()), rough].map(|x| libm::scalbn(x, -exponent));
    let (hh, ll) = (h * h, long * long);
    let residual = (-short).mul_add(short, hh - ll) + h.mul_add(h, -hh) - long.mul_add(long, -ll);
    libm::scalbn(h - residual / (2.0 * h), exponent)
}

impl Formula {
    /// The verdict for inputs that are floats of `precision`. Leaves each step's value in `values`.
    #[inline]
    pub fn run(&self, inputs: &[f64], precision: Precision, values: &mut Vec<f64>) -> bool {
        values.resize(self.steps.len(), 0.0);
        for (index, step) in self.steps.iter().enumerate() {
            let ([a, b, c], precision) = (step.operands, step.precision.unwrap_or(precision));
            values[index] = match step.op {
                Op::Input(input) => inputs[input],
                Op::Constant(constant) => self.constants[constant].stored(precision),
                op => op.in_floats([values[a], values[b], values[c]], precision),
            };
        }
        values[self.result] != 0.0
    }

    /// [`Self::run`] for rows of `stride` inputs, laid end to end. Replaces `verdicts` by theirs.
    pub fn run_rows(
        &self,
        rows: &[f64],
        stride: usize,
        precision: Precision,
        verdicts: &mut Vec<bool>,
    ) {
        verdicts.clear();
        // Unused operands point at step 0, which has none before it; the spare first entry is for it.
        let mut values = vec![[0.0; LANES]; self.steps.len() + 1];
        for batch in rows.chunks(stride * LANES) {
            for (index, step) in self.steps.iter().enumerate() {
                let (earlier, later) = values.split_at_mut(index + 1);
                let (out, precision) = (&mut later[0], step.precision.unwrap_or(precision));
                match step.op {
                    Op::Input(input) => {
                        for (lane, row) in out.iter_mut().zip(batch.chunks_exact(stride)) {
                            *lane = row[input];
                        }
                    }
                    Op::Constant(constant) => out.fill(self.constants[constant].stored(precision)),
                    op => {
                        op.in_lanes(
                            step.operands.map(|at| &earlier[index.min(at + 1)]),
                            precision,
                            out,
                        );
                    }
                }
            }
            let results = &values[self.result + 1][..batch.len() / stride];
            verdicts.extend(results.iter().map(|&value| value != 0.0));
        }
    }

    /// Each step's value if nothing were rounded; `None` where there is no such number.
    pub fn unrounded(&self, inputs: &[Exact]) -> Vec<Option<Exact>> {
        let (mut values, mut noise) = (Vec::<Option<Exact>>::new(), Vec::new());
        let zero = Exact::zero();
        for step in &self.steps {
            let used = step.used();
            let noisy = used.iter().any(|&operand| noise[operand]);
            let operand = |k: usize| used.get(k).map_or(Some(&zero), |&at| values[at].as_ref());
            let value = match (step.op, operand(0), operand(1), operand(2)) {
                (Op::Input(input), ..) => Some(inputs[input].clone()),
                (Op::Constant(constant), ..) => Some(self.constants[constant].exact().clone()),
                // A branch that is not taken needs no value.
                (Op::Select, Some(test), b, c) => if test.is_zero() { c } else { b }.cloned(),
                (Op::And, Some(test), ..) if test.is_zero() => Some(test.clone()),
                (Op::Or, Some(test), ..) if !test.is_zero() => Some(test.clone()),
                (op, Some(a), Some(b), Some(c)) => op.exactly([a, b, c], noisy),
                _ => None,
            };
            values.push(value);
            noise.push(noisy || step.op.is_inexact());
        }
        values
    }
}
