//! `tangency scenes`

use std::io::{self, Write};

use super::Failure;
use crate::scene::catalogue;

pub fn run() -> Result<(), Failure> {
    let width = catalogue::all().map(|scene| scene.name.len()).max().unwrap_or_default();
    let mut out = io::stdout().lock();
    for scene in catalogue::all() {
        writeln!(out, "{:width$}  {}", scene.name, scene.summary())?;
    }
    Ok(())
}
