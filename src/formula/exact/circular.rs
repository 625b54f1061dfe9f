//! π, sine and cosine in fixed point: an integer n stands for n / 2^bits.

use dashu_int::IBig;

/// Extra bits that absorb the rounding of each term of a series, and of taking whole turns off an
/// angle below 2^[`LARGEST_ANGLE`].
const GUARD: usize = 96;
pub(super) const LARGEST_ANGLE: usize = 64;
/// How far a result may be from the true value, in units of its last place.
pub(super) const ERROR: u8 = 2;

/// By Machin's formula, π = 16·atan(1/5) − 4·atan(1/239).
pub(super) fn pi(bits: usize) -> IBig {
    let arctangent = |inverse: i32| {
        let (mut power, mut sum) = ((IBig::ONE << (bits + GUARD)) / inverse, IBig::ZERO);
        for odd in (1_i32..).step_by(2) {
            if power.is_zero() {
                break;
            }
            sum += &power / odd;
            power /= -inverse * inverse;
        }
        sum
    };
    (arctangent(5) * 16 - arctangent(239) * 4) >> GUARD
}

/// By Taylor's series.
pub(super) fn sin_cos(angle: &IBig, bits: usize) -> [IBig; 2] {
    let working = bits + GUARD;
    let angle = (angle << GUARD) % (pi(working) << 1);
    let (mut term, mut sums) = (IBig::ONE << working, [IBig::ZERO, IBig::ZERO]);
    for n in 0_usize.. {
        if term.is_zero() {
            break;
        }
        sums[1 - n % 2] += if n % 4 < 2 { term.clone() } else { -&term };
        term = ((term * &angle) >> working) / (n + 1);
    }
    sums.map(|sum| sum >> GUARD)
}
