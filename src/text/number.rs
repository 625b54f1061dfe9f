//! Numbers for people to read.

/// A result this much smaller than the numbers that made it is only their rounding.
const ROUNDING: f64 = 1e-13;

/// Zero for a result that is only the rounding of numbers as large as `scale`.
pub(crate) fn without_rounding(result: f64, scale: f64) -> f64 {
    if result.abs() <= scale * ROUNDING { 0.0 } else { result }
}

/// The same for each part of a vector.
pub(crate) fn vector_without_rounding(result: glam::DVec2, scale: f64) -> glam::DVec2 {
    result.to_array().map(|part| without_rounding(part, scale)).into()
}

/// The shortest decimal that reads back as the same float.
pub(crate) fn full(value: f64) -> String {
    if value == 0.0 || (1e-4..1e16).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// A number to `digits` significant digits. Only zero prints as zero.
pub(crate) fn brief(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let rounded = format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value);
    if (1e-3..1e7).contains(&f64::abs(rounded)) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

/// A few digits, with a true minus sign.
pub(crate) fn short(value: f64, digits: usize) -> String {
    let text = brief(value, digits);
    text.strip_prefix('-').map_or_else(|| text.clone(), |size| format!("−{size}"))
}

/// A number and its unit, with a space between them unless the unit starts with a degree sign.
pub(crate) fn with_unit(number: String, unit: &str) -> String {
    let space = if unit.is_empty() || unit.starts_with('°') { "" } else { " " };
    format!("{number}{space}{unit}")
}

/// The largest of 1, 2 and 5 times a power of ten that is no more than `length`.
pub(crate) fn round_length(length: f64) -> f64 {
    let power = 10_f64.powf(length.log10().floor());
    power * [5.0, 2.0].into_iter().find(|factor| factor * power <= length).unwrap_or(1.0)
}

/// A count with its thousands grouped: 44,850.
pub(crate) fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// A limit on a size: in MiB if it is a whole number of those, and otherwise in bytes.
pub(crate) fn byte_size(bytes: u64) -> String {
    match bytes % (1 << 20) {
        0 => format!("{} MiB", bytes >> 20),
        _ => format!("{} bytes", grouped(bytes)),
    }
}

/// A count with its noun: `1 flip`, `2,400 frames`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tiny_value_never_prints_as_zero() {
        assert_eq!(brief(-2.7755575615628914e-17, 3), "-2.78e-17");
        assert_eq!(brief(5e-324, 3), "5e-324");
        assert_eq!(brief(1234.5678, 5), "1234.6");
        assert_eq!(full(1e-300), "1e-300");
        assert_eq!(grouped(1_044_050), "1,044,050");
    }
}
