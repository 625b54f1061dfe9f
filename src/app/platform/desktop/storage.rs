//! What the program keeps for itself between runs, as files in the user's data folder.
//! `text::read_file` reads them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use crate::text;

pub fn folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("tangency"))
}

/// Writes a text, and makes its folder if need be.
pub fn keep(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    text::write_file(path, text.as_bytes())
}

pub fn forget(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// A name that nothing else has, in this run of the program or another. A later one sorts later.
pub fn fresh_name() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    static MADE: AtomicU32 = AtomicU32::new(0);
    format!("{now}-{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed))
}

/// Only one run of the program can hold it, and the system lets go however that run ends.
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn claim(path: &Path) -> io::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        // Windows refuses to lock a file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(path)?;
        file.try_lock()?;
        Ok(Self { _file: file })
    }
}
