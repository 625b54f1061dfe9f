//! Pairs of shapes from users' files: tables, and games' logs.
//!
//! `sheet` finds the header and the rows of anything that has columns, and `decimal` settles the
//! decimal mark of any file. `log` makes frames of a game's output, and `table` relates the pairs of
//! either for `classify`.

mod cells;
mod decimal;
pub(crate) mod log;
mod sheet;
pub(crate) mod table;

pub(crate) use decimal::Mark;

use crate::lab::reader::{Extra, ExtraKind};

/// Which of a file's named numbers a test's extra input stands for.
fn place_of(extra: &Extra, names: &[impl AsRef<str>]) -> Option<usize> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let find = |wanted: &str| names.iter().position(|name| plain(name.as_ref()) == wanted);
    let along =
        |stem: &str, axis: usize, end: &str| find(&format!("{stem}{}{end}", ["x", "y"].get(axis)?));
    let exact = names.iter().position(|name| name.as_ref().to_lowercase() == extra.name);
    exact.or_else(|| find(&plain(&extra.name))).or_else(|| match extra.kind {
        ExtraKind::Velocity { shape: Some(1), axis } => along("v", axis, "2"),
        ExtraKind::Velocity { shape: Some(_), axis } => {
            along("v", axis, "1").or(along("v", axis, ""))
        }
        // A velocity that is no shape's in the test is the first that the file has.
        ExtraKind::Velocity { shape: None, axis } => {
            ["1", "", "2"].into_iter().find_map(|end| along("v", axis, end))
        }
        ExtraKind::Direction { axis } => along("dir", axis, "").or(along("direction", axis, "")),
        ExtraKind::Time => find("dt"),
        _ => None,
    })
}
