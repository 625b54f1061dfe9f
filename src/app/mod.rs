//! The window: a sandbox, a lab and a classroom under one menu bar.
//!
//! From the top down: `shell` runs a frame; `menu`, `files`, `exports` and `gallery` stand
//! around the `workspace`; that holds the `classroom`, the `sandbox` and the `lab`; and all are made of `ui`,
//! on `platform`. Imports point only downward.

mod actions;
#[cfg(feature = "bench")]
pub mod bench;
mod classroom;
mod disk;
mod exports;
mod files;
mod gallery;
mod key_sheet;
mod lab;
mod menu;
mod platform;
mod recovery;
mod sandbox;
mod shell;
mod shot;
mod studio;
#[cfg(test)]
mod tests;
mod ui;
mod undo;
mod worker;
mod workspace;

pub(crate) use shell::open;
pub(crate) use studio::take;
