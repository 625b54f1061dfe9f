//! Parsers for the values of flags that several commands share.

use crate::sim::{Solver, limits};

pub const SCENE_HELP: &str = "A scene file, or the name of a built-in scene";
const WINDOW_SIDES: std::ops::RangeInclusive<u32> = 200..=8192;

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
    let side = |text: &str| text.trim().parse().ok().filter(|side| WINDOW_SIDES.contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        format!(
            "it must be a width and a height such as 1280x800, each within the limits {} to {}",
            WINDOW_SIDES.start(),
            WINDOW_SIDES.end()
        )
    })
}
