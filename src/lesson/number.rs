//! A step's request for a number, and the reading of what a student types.

use super::Expression;
use super::unit::same_unit;
use crate::text::{DoubtfulComma, excerpt, narrowed, with_decimal_point};

/// What rounding may leave of an answer that is zero.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tolerance {
    Absolute(f64),
    /// Of the right number.
    Share(f64),
}

impl Tolerance {
    pub(super) const USUAL: Self = Self::Share(0.02);

    /// Reads `0.05` or `2%`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let size = |text: &str| text.trim().parse().ok().filter(|x| (0.0..f64::MAX).contains(x));
        match text.trim().strip_suffix('%') {
            Some(percent) => size(percent).map(|percent| Self::Share(percent / 100.0)),
            None => size(text).map(Self::Absolute),
        }
    }

    pub fn accepts(self, given: f64, right: f64) -> bool {
        let allowed = match self {
            Self::Absolute(allowed) => allowed,
            Self::Share(_) if given == 0.0 => ROUNDING,
            Self::Share(share) => share * right.abs(),
        };
        // So that 1.05 is within 0.05 of 1, as it is on paper.
        (given - right).abs() <= allowed + ROUNDING * right.abs()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NumberQuestion {
    /// The right number, worked out at the moment that the goal is met.
    pub value: Expression,
    pub unit: String,
    pub tolerance: Tolerance,
    /// Whether it is asked before the experiment, and not after.
    pub is_prediction: bool,
}

/// Why typed text is not taken as an answer. It does not count as an attempt.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum NotANumber {
    #[error("Type a number, such as 1.5 or −2/3.")]
    Missing,
    #[error("{0}.")]
    Comma(#[from] DoubtfulComma),
    #[error("Give the number in {0}, not in “{1}”.")]
    OtherUnit(String, String),
    #[error("Type the number alone, without “{0}”.")]
    Extra(String),
}

fn decimal(text: &str) -> Result<f64, NotANumber> {
    with_decimal_point(text)?.parse().map_err(|_| NotANumber::Missing)
}

/// Reads a decimal with a point or a comma, or a fraction. The `unit` may follow it.
pub(crate) fn read_number(typed: &str, unit: &str) -> Result<f64, NotANumber> {
    let typed = narrowed(typed);
    let is_numeric = |c: char| c.is_ascii_digit() || "+-.,/eE ".contains(c);
    let head = &typed[..typed.find(|c| !is_numeric(c)).unwrap_or(typed.len())];
    let end = head.rfind(|c: char| c.is_ascii_digit()).ok_or(NotANumber::Missing)? + 1;
    let (number, rest) = typed.split_at(end);
    let value = match number.split_once('/') {
        Some((over, under)) => decimal(over)? / decimal(under)?,
        None => decimal(number)?,
    };
    match () {
        _ if !value.is_finite() => Err(NotANumber::Missing),
        _ if rest.trim_matches([' ', '.']).is_empty() || same_unit(rest, unit) => Ok(value),
        _ if unit.is_empty() => Err(NotANumber::Extra(excerpt(rest.trim()))),
        _ => Err(NotANumber::OtherUnit(unit.into(), excerpt(rest.trim()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_students_type_it_or_else_refused() {
        for typed in [
            "-1.5",
            " −1,5 ",
            "-3/2",
            "-1.5 kg·m/s",
            "-1.5kg m/s",
            "-15e-1 KG*m/s",
            "-1.50.",
            "−1.5 N·s",
            "－１，５ ｋｇ m/s",
        ] {
            assert_eq!(read_number(typed, "kg·m/s"), Ok(-1.5), "{typed}");
        }
        for (typed, value) in [("0,125", 0.125), ("1,000,000", 1e6), ("1,200.5", 1200.5)] {
            assert_eq!(read_number(typed, ""), Ok(value));
        }
        assert_eq!(read_number("90 degrees", "°"), Ok(90.0));
        for (typed, words) in [
            ("1,500", "1,500 could be 1500 or 1.500"),
            ("150 cm", "in m, not in “cm”"),
            ("1.000,5", "Type a number"),
            ("1,5,2", "Type a number"),
            ("1 2", "Type a number"),
            ("1/0", "Type a number"),
            ("1e999", "Type a number"),
            ("NaN", "Type a number"),
            ("", "Type a number"),
        ] {
            let message = read_number(typed, "m").unwrap_err().to_string();
            assert!(message.contains(words), "{typed}: {message}");
        }
    }

    #[test]
    fn a_tolerance_is_a_size_or_a_share_and_includes_its_edge() {
        let [size, share] = ["0.05", " 2 %"].map(|text| Tolerance::parse(text).unwrap());
        assert!(size.accepts(1.05, 1.0) && !size.accepts(1.051, 1.0));
        assert!(share.accepts(-102.0, -100.0) && !share.accepts(102.0, -100.0));
        assert!(share.accepts(0.0, 1e-16) && !share.accepts(0.0, 0.001));
        assert!(!share.accepts(1.0, f64::NAN));
        assert_eq!(["-1", "nan", "inf%", "much"].map(Tolerance::parse), [None; 4]);
    }
}
