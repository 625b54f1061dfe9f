//! The window: a sandbox, a lab and a classroom under one menu bar.
//!
//! From the top down: `start` opens it; `shell` runs a frame; `menu`, `files`, `exports`, `address`
//! and `gallery` stand around the `workspace`; that holds the `classroom`, the `sandbox` and the
//! `lab`; and all are made of `ui`, on `platform`. Imports point only downward.

mod actions;
mod address;
#[cfg(feature = "bench")]
pub mod bench;
mod classroom;
mod desk;
mod disk;
mod exports;
mod files;
mod gallery;
mod key_sheet;
mod lab;
mod link;
mod menu;
mod platform;
mod recovery;
mod sandbox;
mod shell;
mod shot;
mod start;
mod stray_lesson;
mod studio;
#[cfg(test)]
mod tests;
mod ui;
mod undo;
mod visit;
mod worker;
mod workspace;

pub(crate) use start::open;
pub use start::open_page;
pub(crate) use studio::take;
