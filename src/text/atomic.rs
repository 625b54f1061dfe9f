//! Writing a file so that a failure loses nothing: to a draft beside it, which then takes its place.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::file::{STAND_IN, StandIn, resolved};

/// Windows's `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
const IN_USE: [i32; 2] = [32, 33];

/// The drafts that are on disk just now.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program at once, as for Ctrl+C, and leaves no draft behind.
pub(crate) fn exit_without_drafts(status: i32) -> ! {
    // The lock is held to the end, so that no other thread begins a draft.
    let drafts = drafts();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::process::exit(status)
}

/// A hidden file that is removed unless it has become its target.
pub(crate) struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    fn beside(target: PathBuf) -> io::Result<(File, Self)> {
        let (mut drafts, folder) = (drafts(), target.parent().unwrap_or(&target));
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(".tangency-").make_in(folder, |draft| File::create_new(draft));
        let (file, path) = made?.keep()?;
        drafts.push(path.clone());
        Ok((file, Self { path, target }))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
        drafts().retain(|draft| *draft != self.path);
    }
}

/// Says why a file that exists could not be replaced, before any work is spent on a new one.
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    let Some(found) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else { return Ok(()) };
    let refuse = |why| Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
    if found.permissions().readonly() {
        return refuse("the file is read-only");
    }
    let is_in_use = |fault: io::Error| fault.raw_os_error().is_some_and(|it| IN_USE.contains(&it));
    if cfg!(windows) && File::options().write(true).open(path).is_err_and(is_in_use) {
        return refuse("another program has the file open; close it there, or choose another name");
    }
    Ok(())
}

/// A file that replaces its target only when [`AtomicFile::commit`] succeeds.
pub(crate) enum AtomicFile {
    /// A device or a pipe cannot be replaced, so it has no draft and is written directly.
    OnDisk(BufWriter<File>, Option<Draft>),
    InMemory(Vec<u8>, PathBuf, &'static StandIn),
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        if let Some(stand_in) = STAND_IN.get() {
            return Ok(Self::InMemory(Vec::new(), path.into(), stand_in));
        }
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(Self::OnDisk(BufWriter::new(File::create(path)?), None));
        }
        check_replaceable(path)?;
        // Following a link first means that the file is replaced, not the link.
        let (file, draft) = Draft::beside(resolved(path)?)?;
        if let Some(found) = existing {
            file.set_permissions(found.permissions())?;
        }
        Ok(Self::OnDisk(BufWriter::new(file), Some(draft)))
    }

    pub fn commit(self) -> io::Result<()> {
        let (file, draft) = match self {
            Self::OnDisk(writer, draft) => (writer.into_inner()?, draft),
            Self::InMemory(bytes, path, stand_in) => return (stand_in.write)(&path, &bytes),
        };
        let Some(draft) = draft else { return Ok(()) };
        file.sync_all()?;
        #[allow(clippy::drop_non_drop, reason = "only in a browser is there nothing to close")]
        drop(file);
        // Another program may have opened the target meanwhile.
        check_replaceable(&draft.target)?;
        fs::rename(&draft.path, &draft.target)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::OnDisk(writer, _) => writer,
            Self::InMemory(bytes, ..) => bytes,
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Replaces a file with `bytes`, or leaves it as it was.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        write_file(&path, b"old").unwrap();
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"half of the new").unwrap();
        file.flush().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        drop(file);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
