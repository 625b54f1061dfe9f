//! The user's files. One is read when it has been chosen or dropped, and written as a download.

use std::io;
use std::path::{Path, PathBuf};

use super::host;
use crate::text::StandIn;

/// Whether the program can list folders, and come back to a file that it has opened.
pub const ARE_ON_DISK: bool = false;
pub const STAND_IN: Option<StandIn> = Some(StandIn { read, write });
/// A path under this folder is a key of local storage, and no file of the user's.
pub(super) const STORAGE_FOLDER: &str = "/tangency";

/// A browser says nothing of a file without its being read.
#[derive(Clone, Copy, PartialEq)]
pub enum Stamp {}

pub fn stamp(_path: &Path) -> Option<Stamp> {
    None
}

pub fn exists(path: &Path) -> bool {
    read(path).is_ok()
}

pub fn home() -> Option<PathBuf> {
    None
}

pub fn drives() -> Vec<PathBuf> {
    Vec::new()
}

/// Shows the system's own dialog for opening a file, if it has one, and says so. The file that is
/// chosen there is an [`Arrival`](crate::app::platform::Arrival).
pub fn browse() -> bool {
    host::tell("browse", "");
    true
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source = if path.starts_with(STORAGE_FOLDER) { "recall" } else { "chosen" };
    host::call(source, &path.to_string_lossy(), &[])
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let way = if path.starts_with(STORAGE_FOLDER) { "keep" } else { "download" };
    host::call(way, &path.to_string_lossy(), bytes).map(drop)
}
