//! Whether two spellings are of one unit, as `N·s` and `kg m/s` are.

/// The powers of the kilogram, the metre and the second.
type Dimension = [i32; 3];

/// Units with no prefix, so that two of one dimension are also of one size.
const UNITS: [(&str, Dimension); 6] = [
    ("kg", [1, 0, 0]),
    ("m", [0, 1, 0]),
    ("s", [0, 0, 1]),
    ("n", [1, 1, -2]),
    ("j", [1, 2, -2]),
    ("w", [1, 2, -3]),
];

/// A unit in lower case, without the signs that a keyboard lacks or that only join its parts.
fn plain(unit: &str) -> String {
    let unit = unit.to_lowercase().replace("degrees", "°").replace("deg", "°");
    let lowered = |c| match c {
        '⁻' | '−' => '-',
        '¹' => '1',
        '²' => '2',
        '³' => '3',
        c => c,
    };
    unit.chars().filter(|c| !" ·⋅×*.^()".contains(*c)).map(lowered).collect()
}

/// That of a plain unit. All that follows a slash divides.
fn dimension(unit: &str) -> Option<Dimension> {
    let mut total = [0; 3];
    for (place, mut rest) in unit.split('/').enumerate() {
        let sign = if place == 0 { 1 } else { -1 };
        loop {
            let known = |&(name, own): &(&str, Dimension)| Some((rest.strip_prefix(name)?, own));
            let (after, own) = UNITS.iter().find_map(known)?;
            rest = after.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
            let power = &after[..after.len() - rest.len()];
            let power = if power.is_empty() { 1 } else { power.parse::<i8>().ok()?.into() };
            total.iter_mut().zip(own).for_each(|(total, own)| *total += sign * power * own);
            if rest.is_empty() {
                break;
            }
        }
    }
    Some(total)
}

pub(super) fn same_unit(typed: &str, wanted: &str) -> bool {
    let [typed, wanted] = [typed, wanted].map(plain);
    typed == wanted || dimension(&typed).is_some_and(|own| Some(own) == dimension(&wanted))
}

#[cfg(test)]
mod tests {
    use super::same_unit;

    #[test]
    fn a_unit_may_be_spelt_in_any_way_that_keeps_its_size() {
        for (wanted, same, other) in [
            ("kg·m/s", "N·s,Ns,n s,kg m s⁻¹,kgms-1,kg*m*s^-1,(kg m)/s", "N,N/s,kg m/s²,g m/s,kN s"),
            ("J", "N m,kg m²/s²,W s,j", "kJ,mJ,N,J/,/"),
            ("m/s²", "m/s/s,m s^-2,N/kg", "m/s,km/s2,m s-999,m s--2"),
            ("°", "deg, degrees", "rad"),
            ("rad/s", "rad / s", "°/s,1/s"),
        ] {
            same.split(',').for_each(|typed| assert!(same_unit(typed, wanted), "{typed}"));
            other.split(',').for_each(|typed| assert!(!same_unit(typed, wanted), "{typed}"));
        }
    }
}
