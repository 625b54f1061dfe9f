//! Parsers for the values of flags that several commands share.

use crate::formula::{Literal, Origin, Precision, Typed};
use crate::lab::SCALES;
use crate::launch::SIDES;
use crate::sim::{Solver, limits};

pub const SCENE_HELP: &str = "A scene file, or the name of a built-in scene";

fn seconds(text: &str, range: &std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let value = text.trim().parse().map_err(|_| "it must be a number of seconds, such as 2.5")?;
    limits::in_range(value, range).map_err(|problem| format!("it {problem}"))?;
    Ok(value + 0.0)
}

pub fn time(text: &str) -> Result<f64, String> {
    seconds(text, &limits::TIME)
}

pub fn interval(text: &str) -> Result<f64, String> {
    seconds(text, &(1e-12..=*limits::TIME.end()))
}

pub fn solver(text: &str) -> Result<Solver, String> {
    let named = Solver::NAMED.iter().find(|(_, name)| text.trim().eq_ignore_ascii_case(name));
    named.map(|&(solver, _)| solver).ok_or_else(|| "it must be exact, stepped or textbook".into())
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        format!(
            "it must be a width and a height such as 1280x800, each within the limits {} to {}",
            SIDES.start(),
            SIDES.end()
        )
    })
}

pub fn origin_name(origin: Origin) -> &'static str {
    ["centre", "corner"][origin as usize]
}

pub fn origin(name: &str) -> Result<Origin, &'static str> {
    match &*name.to_lowercase() {
        "centre" | "center" => Ok(Origin::Centre),
        "corner" => Ok(Origin::Corner),
        _ => Err("the origin is centre or corner"),
    }
}

pub fn magnitude(text: &str) -> Result<f64, String> {
    let literal = Literal::parse(text).map_err(|fault| fault.to_string())?;
    if literal.is_negative() {
        return Err("it must be zero or more".into());
    }
    literal.stored(Precision::F64).map(f64::abs).map_err(|fault| fault.to_string())
}

pub fn in_scale(length: f64) -> Result<f64, String> {
    let limits =
        || format!("it must be within the limits {:e} to {:e}", SCALES.start(), SCALES.end());
    SCALES.contains(&length).then_some(length).ok_or_else(limits)
}

/// An extent or a radius to search.
pub fn scale(text: &str) -> Result<f64, String> {
    in_scale(magnitude(text)?)
}

pub fn tolerance(text: &str) -> Result<Typed, String> {
    if magnitude(text)? > *SCALES.end() {
        return Err(format!("it is past the limit of {:e}", SCALES.end()));
    }
    text.parse::<Typed>().map_err(|fault| fault.to_string())
}

/// `name=value`.
pub fn named<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.rsplit_once('=').ok_or("it must be a name, then =, then a value")?;
    Ok((name.trim().into(), value.trim().parse().map_err(|fault: T::Err| fault.to_string())?))
}
