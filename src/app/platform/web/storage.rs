//! What the program keeps for itself between visits, in the browser's local storage. A path is a
//! key there, and `text::read_file` reads it.

use std::io;
use std::path::{Path, PathBuf};

use super::{files, host};

pub fn folder() -> Option<PathBuf> {
    Some(files::STORAGE_FOLDER.into())
}

pub fn keep(path: &Path, text: &str) -> io::Result<()> {
    files::write(path, text.as_bytes())
}

pub fn forget(path: &Path) -> io::Result<()> {
    host::call("forget", &path.to_string_lossy(), &[]).map(drop)
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    let keys: Vec<PathBuf> = serde_json::from_str(&host::ask("keys", "")).unwrap_or_default();
    keys.into_iter().filter(|key| key.parent() == Some(folder)).collect()
}

/// A name that no other page uses. A later one sorts later.
pub fn fresh_name() -> String {
    host::ask("freshName", "")
}

/// Only one page can hold it, and the browser lets go however that page ends.
pub struct Lock {
    name: String,
}

impl Lock {
    pub fn claim(path: &Path) -> io::Result<Self> {
        let name = path.to_string_lossy().into_owned();
        host::call("claim", &name, &[]).map(|_| Self { name })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        host::tell("release", &self.name);
    }
}
