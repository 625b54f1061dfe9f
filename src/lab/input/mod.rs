//! Pairs of shapes from users' files: tables, and games' logs.
//!
//! `sheet` finds the header and the rows of anything that has columns, and `decimal` settles the
//! decimal mark of any file. `log` makes frames of a game's output, and `table` relates the pairs of
//! either for `classify`.

mod cells;
mod decimal;
pub(crate) mod log;
mod sheet;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod table;

pub(crate) use decimal::DecimalMark;

use crate::formula::row::EXTRAS;
use crate::lab::Code;
use crate::lab::reader::ExtraKind;

/// For each of a test's extra inputs, which of a file's named numbers it is: the one of its own name,
/// or else one of `vx1` to `vy2`, `dirx`, `diry`, `dt`, `m1` and `m2`.
fn places_of_extras(code: &Code, names: &[impl AsRef<str>]) -> Vec<Option<usize>> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let find = |wanted: &str| names.iter().position(|name| plain(name.as_ref()) == wanted);
    let usual_names = |at: usize, kind| {
        let velocity = (0..4).find(|k| code.motion.velocity_inputs(k / 2)[k % 2] == Some(at));
        match (kind, velocity.map(|k| (["x", "y"][k % 2], k / 2)), code.motion.mass_at(at)) {
            (ExtraKind::Direction { .. }, Some((axis, _)), _) => {
                format!("dir{axis} direction{axis}")
            }
            (_, Some((axis, shape)), _) if shape == code.motion.mover => {
                format!("v{axis}{} v{axis}", shape + 1)
            }
            (_, Some((axis, shape)), _) => format!("v{axis}{}", shape + 1),
            (.., Some((shape, false))) => format!("m{0} mass{0}", shape + 1),
            (ExtraKind::Time, ..) => "dt".into(),
            _ => String::new(),
        }
    };
    let places = (EXTRAS..).zip(code.extras()).map(|(at, extra)| {
        let exact = names.iter().position(|name| name.as_ref().to_lowercase() == extra.name);
        let usual = || usual_names(at, extra.kind).split_whitespace().find_map(find);
        exact.or_else(|| find(&plain(&extra.name))).or_else(usual)
    });
    places.collect()
}
