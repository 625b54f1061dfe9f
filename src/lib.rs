//! Exact relations and exact collisions of convex shapes in the plane.
//!
//! - [`geometry`] says whether two shapes are separate, touching, overlapping or contained, and is
//!   never wrong.
//! - [`sim`] moves bodies, and keeps energy and momentum to rounding.
//! - [`check`] searches for pairs that your own test of two shapes gets wrong.
//! - [`scene`] reads the files that the `tangency` program opens.
//!
//! The default feature, `window`, is only for that program. A game's tests can leave it off.

#![warn(missing_docs)]
#![deny(unsafe_code)]
// Editing, history and lessons are reached only from the window, and tables only from the command line.
#![cfg_attr(any(not(feature = "window"), target_arch = "wasm32"), allow(dead_code, unused_imports))]

#[cfg(feature = "window")]
mod app;
pub mod check;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod document;
mod export;
mod formula;
pub mod geometry;
mod lab;
mod launch;
mod lesson;
mod measure;
pub mod scene;
pub mod sim;
mod text;

pub use glam::DVec2;

/// The entry point of the `tangency` binary. It is not part of the library's interface.
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main;

/// The same in a browser, where the page's address stands for the command line.
#[cfg(feature = "window")]
#[doc(hidden)]
pub use app::open_page;

/// What `benches/window.rs` measures. It is not part of the library's interface.
#[cfg(feature = "bench")]
#[doc(hidden)]
pub use app::bench;

/// What `benches/check.rs` measures. It is not part of the library's interface.
#[cfg(feature = "bench")]
#[doc(hidden)]
pub use lab::bench as lab_bench;
