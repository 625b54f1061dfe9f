//! The real window on X11, driven by a pointer and keys. It needs Xvfb, xdotool, setxkbmap, xclip
//! and OpenGL: `cargo test --test window -- --ignored`.
#![cfg(all(feature = "window", target_os = "linux"))]

mod desktop;
mod drawing;
mod neighbour;
mod using;
mod x11;

use std::path::Path;
use std::process::Command;

use desktop::Desktop;

/// How the program is started here. `tests/wine` has another.
pub struct System;

impl System {
    fn new() -> Self {
        Self
    }

    fn expect_layout(&mut self, _layout: &str, _folder: &Path) {}

    fn tangency(&self, desktop: &Desktop, line: &str) -> Command {
        desktop.command(env!("CARGO_BIN_EXE_tangency"), line)
    }
}
