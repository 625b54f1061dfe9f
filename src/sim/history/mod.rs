//! Edits as values, and the timeline that replays them.

mod edit;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use edit::{Edit, remove_each};
pub(crate) use timeline::{DEFAULT_BOUND, Timeline};
