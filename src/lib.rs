//! Exact relations and exact collisions of circles and rectangles.

#![warn(missing_docs)]
#![deny(unsafe_code)]

#[cfg(feature = "window")]
mod app;
mod cli;
mod export;
pub mod geometry;
mod lab;
mod launch;
mod lesson;
pub mod scene;
pub mod sim;
mod table;
mod text;

pub use glam::DVec2;

/// The entry point of the `tangency` binary. It is not part of the library's interface.
#[doc(hidden)]
pub use cli::main;
