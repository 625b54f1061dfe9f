//! Pairs of shapes from users' files: tables, and games' logs.

pub(crate) mod log;
pub(crate) mod table;
