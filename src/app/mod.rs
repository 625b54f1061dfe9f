//! The window: a sandbox, a lab and a classroom under one menu bar.
//!
//! From the top down: `shell` runs a frame; `menu`, `files` and `gallery` stand around the
//! `workspace`; that holds the `classroom`, the `sandbox` and the `lab`; and all are made of `ui`,
//! on `platform`. Imports point only downward.

mod actions;
#[cfg(feature = "bench")]
pub mod bench;
mod classroom;
mod disk;
mod files;
mod gallery;
mod key_sheet;
mod lab;
mod menu;
mod picture;
mod platform;
mod recovery;
mod sandbox;
mod shell;
#[cfg(test)]
mod tests;
mod ui;
mod undo;
mod worker;
mod workspace;

pub(crate) use shell::open;
