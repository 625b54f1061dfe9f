//! The two float formats. An `f32` is carried in an `f64`, which holds it exactly.

use std::fmt;

use crate::text;

/// How numbers are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// As `f32`.
    F32,
    /// As `f64`.
    #[default]
    F64,
}

impl Precision {
    pub(crate) const ALL: [Self; 2] = [Self::F32, Self::F64];

    pub(crate) fn name(self) -> &'static str {
        ["f32", "f64"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|p| p.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| "a precision is f32 or f64".into())
    }

    /// The bits of a significand, the hidden one included.
    pub(crate) fn bits(self) -> i32 {
        [24, 53][self as usize]
    }

    /// The least positive float is 2 to this power.
    pub(crate) fn least_exponent(self) -> i32 {
        [-149, -1074][self as usize]
    }

    pub(crate) fn largest(self) -> f64 {
        [f64::from(f32::MAX), f64::MAX][self as usize]
    }

    #[inline]
    pub(crate) fn round(self, value: f64) -> f64 {
        match self {
            Self::F32 => f64::from(value as f32),
            Self::F64 => value,
        }
    }

    /// The distance between neighbouring floats at this magnitude.
    pub(crate) fn spacing(self, value: f64) -> f64 {
        let exponent = if value == 0.0 { i32::MIN } else { libm::frexp(value).1 - self.bits() };
        libm::scalbn(1.0, exponent.max(self.least_exponent()))
    }

    /// The float `steps` above a float, or below it for a negative count.
    pub(crate) fn step(self, value: f64, steps: i32) -> f64 {
        (0..steps.unsigned_abs()).fold(value, |value, _| match (self, steps > 0) {
            (Self::F32, true) => f64::from((value as f32).next_up()),
            (Self::F32, false) => f64::from((value as f32).next_down()),
            (Self::F64, true) => value.next_up(),
            (Self::F64, false) => value.next_down(),
        })
    }

    /// The shortest decimal that is stored as this float.
    pub(crate) fn shortest(self, value: f64) -> String {
        match self {
            Self::F32 => text::full(format!("{:e}", value as f32).parse().unwrap_or(value)),
            Self::F64 => text::full(value),
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_is_the_step_to_the_next_float() {
        for precision in Precision::ALL {
            for value in [0.0, 1e-42, 0.3, 1.0, 10_000.0].map(|value| precision.round(value)) {
                assert_eq!(precision.spacing(value), precision.step(value, 1) - value);
            }
        }
        assert_eq!(Precision::F32.shortest(f64::from(0.1_f32)), "0.1");
    }
}
