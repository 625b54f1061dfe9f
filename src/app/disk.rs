//! Noticing that another program has changed an open file; and names and words for files.

use std::path::{Path, PathBuf};

use super::platform::files::{self, Stamp};
use super::platform::page;
use crate::scene::FILE_BYTES;
use crate::text;
pub(crate) use crate::text::fingerprint;

/// Words as a name that every system takes for a file.
pub fn file_stem(words: &str) -> String {
    let words = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(8).collect::<Vec<_>>().join("-").to_lowercase()
}

/// What is said once a file has been written. A browser never tells whether a download arrived.
pub fn news_of_saving(path: &Path) -> String {
    let path = path.display();
    match (files::ARE_ON_DISK, page::is_in_a_frame()) {
        (true, _) => format!("Saved {path}"),
        (false, false) => format!("Sent {path} to the browser's downloads"),
        (false, true) => format!(
            "Sent {path} to the browser's downloads. If it is not there, the page around this one \
             blocks them: copy a link, or your answers, instead."
        ),
    }
}

pub struct Watch {
    path: PathBuf,
    /// Of the text that the window last read from the file or wrote to it, if that is known.
    pub known: Option<u64>,
    /// The file at the last look, and when its text was last fetched.
    seen: Option<Option<Stamp>>,
    fetched: Option<Option<Stamp>>,
    is_due: bool,
    /// Whether the file was missing when it was last fetched.
    pub is_gone: bool,
}

impl Watch {
    pub fn new(path: &Path, known: Option<u64>) -> Self {
        Self { path: path.into(), known, seen: None, fetched: None, is_due: false, is_gone: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Says whether the file may have a new text. An editor saves in several steps, so the file
    /// must first be the same at two looks in a row.
    pub fn look(&mut self) -> bool {
        let now = files::ARE_ON_DISK.then(|| files::stamp(&self.path));
        self.is_due = std::mem::replace(&mut self.seen, now) == now && now != self.fetched;
        self.is_due
    }

    /// The file's text, once for each time that a look has found it touched.
    pub fn fetch(&mut self) -> Option<Result<String, String>> {
        std::mem::take(&mut self.is_due).then(|| {
            (self.fetched, self.is_gone) = (self.seen, self.seen == Some(None));
            self.read()
        })
    }

    pub fn read(&self) -> Result<String, String> {
        text::read_file(&self.path, FILE_BYTES)
            .map_err(|fault| format!("{}: {fault}", self.path.display()))
    }

    pub fn knows(&self, text: &str) -> bool {
        self.known == Some(fingerprint(text))
    }

    /// Whether writing the file would replace something that the window has never shown.
    pub fn has_changed(&self) -> bool {
        files::stamp(&self.path).is_some() && !self.read().is_ok_and(|text| self.knows(&text))
    }
}
