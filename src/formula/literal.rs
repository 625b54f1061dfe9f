//! Numbers as programmers write them: `0.1`, `25E-1`, `1.5f`, `2_000.0_f32`, `0x1.8p3`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Precision;
use crate::geometry::number::{Exact, Number};
use crate::text::{self, excerpt};

/// Enough to write out any `f64` in full.
const LONGEST: usize = 1200;
/// A number taken as typed is zero, or at least 10 to the minus this.
const LEAST_TENS: i64 = 1000;
/// Longest first, so that `f32` is not taken for digits.
const SUFFIXES: [&str; 8] = ["f32", "f64", "f", "F", "d", "D", "l", "L"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum LiteralError {
    #[error("`{0}` is not a finite number; write one such as 1.5, -2e-3, 1.5f or 0x1.8p3")]
    Malformed(String),
    #[error("the number is longer than the limit of {LONGEST} characters")]
    TooLong,
    #[error("`{text}` is past the limit of {precision}, about {}", text::brief(.precision.largest(), 2))]
    TooLarge { text: String, precision: Precision },
    #[error("`{0}` is past the limit for a number taken as typed, 1e-{LEAST_TENS}")]
    TooSmall(String),
}

/// The text of a number, checked but not yet converted. A type suffix changes nothing.
pub(crate) struct Literal<'a> {
    /// Without suffix or digit separators.
    text: Cow<'a, str>,
    hex: bool,
}

/// A literal taken apart. The exponent is of ten, or of two for a hex float.
struct Parts<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// It looks at eight bytes at a time, as a fraction often has sixteen digits.
fn are_digits(bytes: &[u8]) -> bool {
    let (chunks, rest) = bytes.as_chunks::<8>();
    let are_all = |chunk: &[u8]| chunk.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
    chunks.iter().all(|chunk| are_all(chunk))
        && are_all(bytes.last_chunk::<8>().map_or(rest, |last| last))
}

/// The quick test for the commonest form: a sign, digits, and at most one point.
pub(crate) fn is_plain(text: &str) -> bool {
    let bytes = unsigned(text).as_bytes();
    let whole = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match &bytes[whole..] {
        [] => whole > 0,
        [b'.', fraction @ ..] => bytes.len() > 1 && are_digits(fraction),
        _ => false,
    }
}

impl<'a> Literal<'a> {
    pub fn parse(source: &'a str) -> Result<Self, LiteralError> {
        let source = source.trim();
        if source.len() > LONGEST {
            return Err(LiteralError::TooLong);
        }
        if is_plain(source) {
            return Ok(Self { text: source.into(), hex: false });
        }
        let hex = matches!(unsigned(source).as_bytes(), [b'0', b'x' | b'X', ..]);
        let mut body = source;
        // Before a hex float's exponent, an `f` is a digit.
        if !hex || body.contains(['p', 'P']) {
            body = SUFFIXES.iter().find_map(|suffix| body.strip_suffix(suffix)).unwrap_or(body);
        }
        let mut text = Cow::from(body);
        if body.contains(['_', '−']) && !body.starts_with('_') {
            text = body.replace('_', "").replace('−', "-").into();
        }
        let literal = Self { text, hex };
        match literal.parts() {
            Some(_) => Ok(literal),
            None => Err(LiteralError::Malformed(excerpt(source))),
        }
    }

    pub fn into_text(self) -> Cow<'a, str> {
        self.text
    }

    fn radix(&self) -> u32 {
        if self.hex { 16 } else { 10 }
    }

    fn parts(&self) -> Option<Parts<'_>> {
        let body = unsigned(&self.text).get(if self.hex { 2.. } else { 0.. })?;
        let marks = if self.hex { ['p', 'P'] } else { ['e', 'E'] };
        let (significand, exponent) = body.split_once(marks).unwrap_or((body, "0"));
        let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
        let digits = |part: &str, radix| part.bytes().all(|byte| char::from(byte).is_digit(radix));
        let sound = whole.len() + fraction.len() > 0
            && digits(whole, self.radix())
            && digits(fraction, self.radix())
            && !unsigned(exponent).is_empty()
            && digits(unsigned(exponent), 10);
        let size = i64::from(unsigned(exponent).parse().unwrap_or(u32::MAX));
        let exponent = if exponent.starts_with('-') { -size } else { size };
        sound.then_some(Parts { whole, fraction, exponent })
    }

    /// All the digits as one integer, and the exponent that goes with it.
    fn significand(&self) -> (UBig, i64) {
        let Some(Parts { whole, fraction, exponent }) = self.parts() else {
            return (UBig::ZERO, 0);
        };
        let digits = UBig::from_str_radix(&format!("{whole}{fraction}"), self.radix());
        (
            digits.unwrap_or_default(),
            exponent - fraction.len() as i64 * if self.hex { 4 } else { 1 },
        )
    }

    /// Whether the number is below zero, however it rounds.
    pub fn is_negative(&self) -> bool {
        self.text.starts_with('-') && !self.significand().0.is_zero()
    }

    /// The nearest float, rounded once. It may be infinite.
    fn nearest(&self, precision: Precision) -> f64 {
        if self.hex {
            let (digits, twos) = self.significand();
            let size = round_binary(digits, twos, precision);
            return if self.text.starts_with('-') { -size } else { size };
        }
        match precision {
            Precision::F32 => self.text.parse::<f32>().map(f64::from),
            Precision::F64 => self.text.parse(),
        }
        .unwrap_or(f64::INFINITY)
    }

    pub fn stored(&self, precision: Precision) -> Result<f64, LiteralError> {
        Some(self.nearest(precision))
            .filter(|value| value.is_finite())
            .ok_or_else(|| LiteralError::TooLarge { text: excerpt(&self.text), precision })
    }

    pub fn exact(&self) -> Result<Exact, LiteralError> {
        self.stored(Precision::F64)?;
        let (digits, exponent) = self.significand();
        if digits.is_zero() {
            return Ok(Exact::new(IBig::ZERO, 0, 0));
        }
        let fives = if self.hex { 0 } else { exponent };
        let tens = (digits.bit_len() as i64 + exponent) as f64 * 2_f64.log10()
            + fives as f64 * 5_f64.log10();
        if tens < -LEAST_TENS as f64 {
            return Err(LiteralError::TooSmall(excerpt(&self.text)));
        }
        let digits = if self.text.starts_with('-') { -IBig::from(digits) } else { digits.into() };
        Ok(Exact::new(digits, exponent, fives))
    }
}

/// `digits · 2^twos`, rounded to nearest with ties to even.
fn round_binary(digits: UBig, twos: i64, precision: Precision) -> f64 {
    let length = digits.bit_len() as i64;
    let surplus =
        (length - i64::from(precision.bits())).max(i64::from(precision.least_exponent()) - twos);
    let dropped = surplus.clamp(0, length + 1) as usize;
    let mut kept = (&digits >> dropped).to_f64().value();
    if dropped > 0 && digits.bit(dropped - 1) {
        let tie = digits.trailing_zeros() == Some(dropped - 1);
        kept += f64::from(!tie || digits.bit(dropped));
    }
    precision.round(libm::scalbn(kept, (twos + dropped as i64).clamp(-5000, 5000) as i32))
}

/// A number as someone typed it, with its exact value and the floats it is stored as.
#[derive(Clone, Debug)]
pub(crate) struct Typed {
    text: String,
    exact: Exact,
    stored: [f64; 2],
    is_float: bool,
}

impl Typed {
    /// The shortest decimal that is stored as `value`.
    pub fn of(value: f64, precision: Precision) -> Result<Self, LiteralError> {
        precision.shortest(value).parse()
    }

    /// Every digit of `value`.
    pub fn exactly(value: &Exact) -> Result<Self, LiteralError> {
        let (digits, tens) = value.decimal();
        if digits.is_zero() {
            return "0".parse();
        }
        let sign = if digits < IBig::ZERO { "-" } else { "" };
        let all = digits.unsigned_abs().to_string();
        let point = all.len() as i64 + tens;
        let digits = all.trim_end_matches('0');
        let body = match point {
            -3..=0 => format!("0.{}{digits}", "0".repeat(-point as usize)),
            1..=16 if digits.len() <= point as usize => format!("{digits:0<0$}", point as usize),
            1..=16 => format!("{}.{}", &digits[..point as usize], &digits[point as usize..]),
            _ if digits.len() == 1 => format!("{digits}e{}", point - 1),
            _ => format!("{}.{}e{}", &digits[..1], &digits[1..], point - 1),
        };
        format!("{sign}{body}").parse()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn exact(&self) -> &Exact {
        &self.exact
    }

    /// The value of the stored float, to 24 digits.
    pub fn spelled_out(&self, precision: Precision) -> String {
        let value = self.stored(precision);
        let digits = format!("{value:.23e}").parse::<Self>();
        let plain = digits.and_then(|digits| Self::exactly(digits.exact()));
        plain.map_or_else(|_| value.to_string(), |plain| plain.text)
    }

    /// The nearest `f64`.
    pub fn value(&self) -> f64 {
        self.stored(Precision::F64)
    }

    /// Whether an `f64` holds the number with no rounding.
    pub fn is_float(&self) -> bool {
        self.is_float
    }

    /// The nearest float, which in `f32` may be infinite.
    #[inline]
    pub fn stored(&self, precision: Precision) -> f64 {
        self.stored[precision as usize]
    }
}

impl Default for Typed {
    fn default() -> Self {
        Self {
            text: "0".into(),
            exact: Exact::new(IBig::ZERO, 0, 0),
            stored: [0.0; 2],
            is_float: true,
        }
    }
}

impl FromStr for Typed {
    type Err = LiteralError;

    fn from_str(source: &str) -> Result<Self, LiteralError> {
        let literal = Literal::parse(source)?;
        let stored = Precision::ALL.map(|precision| literal.nearest(precision));
        let exact = literal.exact()?;
        let is_float = exact.compare(&Exact::of(stored[Precision::F64 as usize])).is_eq();
        Ok(Self { exact, stored, is_float, text: literal.text.into() })
    }
}

impl PartialEq for Typed {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> Typed {
        text.parse().unwrap()
    }

    #[test]
    fn every_spelling_has_the_same_value() {
        for text in ["1.5", "+1.5f", "15E-1", "1.5_f32", ".15e1F", "0x1.8p0", "0X3P-1f", "0x1.8"] {
            assert_eq!(typed(text).stored, [1.5, 1.5], "{text}");
            assert_eq!(typed(text).exact.to_f64(), 1.5, "{text}");
        }
        assert_eq!(typed("−2").value(), -2.0);
    }

    #[test]
    fn a_stray_sign_is_seen_anywhere_in_a_fraction_of_any_length() {
        for length in 1..26 {
            let plain = format!("0.{}", "7".repeat(length));
            assert!(is_plain(&plain));
            for (place, stray) in (2..plain.len()).flat_map(|k| ["/", ":", "."].map(|it| (k, it))) {
                assert!(!is_plain(&[&plain[..place], stray, &plain[place + 1..]].concat()));
            }
        }
    }

    #[test]
    fn a_number_is_rounded_once() {
        // Just above a tie in f32, and rounded onto the tie in f64.
        let above_tie = f64::from(1_f32.next_up());
        assert_eq!(typed("1.0000000596046447753906250001").stored(Precision::F32), above_tie);
        assert_eq!(typed("0x1.00000100000000001p0").stored(Precision::F32), above_tie);
        assert_eq!(typed("0x1.000001p0").stored(Precision::F32), 1.0);
        assert_eq!(typed("0x1.8p-1074").value(), 1e-323);
        assert_eq!(typed("0x1p-1075").value(), 0.0);
    }

    #[test]
    fn what_is_no_number_or_past_a_limit_is_refused() {
        for text in ["", ".", "-", "e5", "1e", "nan", "inf", "0x", "1.2.3", "--1", "1 2", "_1", "é"]
        {
            assert!(matches!(text.parse::<Typed>(), Err(LiteralError::Malformed(_))), "{text}");
        }
        for text in ["1e-999999999", "1e-99999999999999999999", "0x1p-99999", "1e999999999"] {
            assert!(text.parse::<Typed>().unwrap_err().to_string().contains("limit"), "{text}");
        }
        assert!(typed("0e-999999999").exact.is_zero());
    }

    #[test]
    fn an_exact_value_is_written_in_full() {
        for text in ["0", "-0.001", "1200", "12.5", "1e-7", "-1.25e30", "0.30000000000000000001"] {
            assert_eq!(Typed::exactly(typed(text).exact()).unwrap().text(), text);
        }
    }
}
