//! The user's files, which are on disk. `text::read_file` and `text::AtomicFile` reach them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use super::native::drives;
use crate::text::StandIn;

/// Whether the program can list folders, and come back to a file that it has opened.
pub const ARE_ON_DISK: bool = true;
pub const STAND_IN: Option<StandIn> = None;

/// What the system says of a file without its being read.
pub type Stamp = (Option<SystemTime>, u64);

pub fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| (file.modified().ok(), file.len()))
}

pub fn exists(path: &Path) -> bool {
    path.is_file()
}

pub fn home() -> Option<PathBuf> {
    dirs::home_dir()
}

/// Shows the system's own dialog for opening a file, if it has one, and says so. The file that is
/// chosen there is an [`Arrival`](crate::app::platform::Arrival).
pub fn browse() -> bool {
    false
}
