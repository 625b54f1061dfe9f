//! Real roots of polynomials of low degree.

/// When the height `h + v·t + a·t²/2` passes zero on its way down, or infinity if it never does.
/// The time is negative if that was in the past. Neither form subtracts like quantities.
#[inline]
pub fn time_to_fall(h: f64, v: f64, a: f64) -> f64 {
    if a == 0.0 {
        return if v < 0.0 { h / -v } else { f64::INFINITY };
    }
    let landing_speed = (v * v - 2.0 * a * h).sqrt();
    let time = if v < 0.0 {
        2.0 * h / (landing_speed - v)
    } else if a < 0.0 {
        (v + landing_speed) / -a
    } else {
        f64::NAN
    };
    if time.is_nan() { f64::INFINITY } else { time }
}

/// The point between `low` and `high` where `f` changes sign, given that it does so once.
///
/// This is the Illinois form of false position, which keeps the root bracketed. Every fourth
/// guess halves the range of bit patterns instead, so that it ends within 256 guesses at any
/// scale. Both ends must be zero or more.
pub fn crossing(f: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    let (mut at_low, mut at_high) = (f(low), f(high));
    let falling = at_low > at_high;
    let mut moved_low = None;
    for guess in 1_u32.. {
        let middle = f64::from_bits(low.to_bits().midpoint(high.to_bits()));
        if middle <= low || at_low == 0.0 {
            break;
        }
        let secant = low + (high - low) * (at_low / (at_low - at_high));
        let t = if guess % 4 != 0 && low < secant && secant < high { secant } else { middle };
        let value = f(t);
        let moves_low = value == 0.0 || (value > 0.0) == falling;
        let stale = if moved_low.replace(moves_low) == Some(moves_low) { 0.5 } else { 1.0 };
        if moves_low {
            (low, at_low, at_high) = (t, value, at_high * stale);
        } else {
            (high, at_high, at_low) = (t, value, at_low * stale);
        }
    }
    low
}

/// The points in `(0, end)` where the cubic `c[0] + c[1]·t + c[2]·t² + c[3]·t³` changes sign, in
/// order. `c[3]` must be above zero.
pub fn cubic_crossings(c: [f64; 4], end: f64) -> impl Iterator<Item = f64> {
    let f = move |t: f64| c[0] + t * (c[1] + t * (c[2] + t * c[3]));
    // The cubic is monotonic between the roots of its derivative.
    let peak = time_to_fall(c[1], 2.0 * c[2], 6.0 * c[3]);
    let trough = time_to_fall(-c[1], -2.0 * c[2], -6.0 * c[3]);
    let knot = |t: f64| if t.is_finite() { t.clamp(0.0, end) } else { 0.0 };
    let knots = [0.0, knot(peak), knot(trough).max(knot(peak)), end];
    (0..3)
        .map(move |k| (knots[k].abs(), knots[k + 1].abs()))
        .filter(move |&(low, high)| (f(low) < 0.0) != (f(high) < 0.0))
        .map(move |(low, high)| crossing(f, low, high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fall_keeps_its_digits_when_the_height_is_tiny() {
        assert_eq!(time_to_fall(5.0, 0.0, -10.0), 1.0);
        assert_eq!(time_to_fall(0.0, 10.0, -10.0), 2.0);
        assert_eq!(time_to_fall(1e-20, -1.0, -10.0), 1e-20);
        assert_eq!(time_to_fall(1.0, -1.0, 10.0), f64::INFINITY);
    }

    #[test]
    fn a_cubic_gives_its_three_roots() {
        let roots: Vec<f64> = cubic_crossings([-8.0, 14.0, -7.0, 1.0], 100.0).collect();
        assert_eq!(roots.len(), 3);
        assert!(
            roots.iter().zip([1.0, 2.0, 4.0]).all(|(got, want)| (got - want).abs() < 1e-14),
            "{roots:?}"
        );
    }
}
