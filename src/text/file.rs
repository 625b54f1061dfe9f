//! Reading text however it was saved, and writing it so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::NamedTempFile;

/// Why text could not be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("line {0}: this is not text in UTF-8 or UTF-16; save the file as UTF-8")]
    Encoding(usize),
}

/// What takes the place of the disk where there is none, as in a browser.
pub(crate) struct StandIn {
    pub read: fn(&Path) -> io::Result<Vec<u8>>,
    pub write: fn(&Path, &[u8]) -> io::Result<()>,
}

static STAND_IN: OnceLock<StandIn> = OnceLock::new();

pub(crate) fn stand_in_for_the_disk(stand_in: StandIn) {
    STAND_IN.get_or_init(|| stand_in);
}

/// Reads a file of at most `limit` bytes, as [`read`] does.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<String, ReadError> {
    if let Some(stand_in) = STAND_IN.get() {
        return read(&(stand_in.read)(path)?[..], limit);
    }
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(ReadError::TooLarge(limit));
    }
    read(file, limit)
}

/// Reads at most `limit` bytes of UTF-8 or UTF-16, with or without a byte-order mark.
pub(crate) fn read(source: impl Read, limit: u64) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge(limit));
    }
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|fault| {
            bad_text_after(&fault.as_bytes()[..fault.utf8_error().valid_up_to()])
        })?,
    };
    if let Some(null) = text.find('\0') {
        return Err(bad_text_after(&text.as_bytes()[..null]));
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

fn bad_text_after(good: &[u8]) -> ReadError {
    ReadError::Encoding(1 + good.iter().filter(|&&byte| byte == b'\n').count())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ReadError> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(c.map_err(|_| bad_text_after(text.as_bytes()))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(bad_text_after(text.as_bytes())) }
}

/// A file that replaces its target only when [`AtomicFile::commit`] succeeds.
pub(crate) enum AtomicFile {
    /// With the draft and its target. A device or a pipe cannot be replaced, and is written directly.
    OnDisk(BufWriter<File>, Option<(tempfile::TempPath, PathBuf)>),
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
        if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Following a link first means that the file is replaced, not the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let draft: NamedTempFile = tempfile::Builder::new()
            .prefix(".tangency-")
            .make_in(folder, |draft| File::create_new(draft))?;
        if let Some(found) = existing {
            draft.as_file().set_permissions(found.permissions())?;
        }
        let (file, draft) = draft.into_parts();
        Ok(Self::OnDisk(BufWriter::new(file), Some((draft, target))))
    }

    pub fn commit(self) -> io::Result<()> {
        let (file, rename) = match self {
            Self::OnDisk(writer, rename) => (writer.into_inner()?, rename),
            Self::InMemory(bytes, path, stand_in) => return (stand_in.write)(&path, &bytes),
        };
        let Some((draft, target)) = rename else { return Ok(()) };
        file.sync_all()?;
        #[allow(clippy::drop_non_drop, reason = "only in a browser is there nothing to close")]
        drop(file);
        draft.persist(target).map_err(|fault| fault.error)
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
    fn every_common_encoding_reads_the_same() {
        let text = "a = \"Größe 圆\"\n";
        let marked = format!("\u{feff}{text}");
        for source in [text, &marked] {
            let little: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = source.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [source.as_bytes(), &little, &big] {
                assert_eq!(read(bytes, 100).unwrap(), text);
            }
        }
    }

    #[test]
    fn other_encodings_and_endless_input_are_refused() {
        assert!(matches!(read(&b"ok\nGr\xf6\xdfe"[..], 100), Err(ReadError::Encoding(2))));
        assert!(matches!(read(io::repeat(b'a'), 100), Err(ReadError::TooLarge(100))));
    }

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
