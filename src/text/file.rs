//! Reading text however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

use super::number::byte_size;

/// Why text could not be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("is larger than the limit of {}", byte_size(*.0))]
    TooLarge(u64),
    #[error("line {0}: this is not text; save the file as plain text, such as CSV in UTF-8")]
    NotText(usize),
}

/// What takes the place of the disk where there is none, as in a browser.
pub(crate) struct StandIn {
    pub read: fn(&Path) -> io::Result<Vec<u8>>,
    pub write: fn(&Path, &[u8]) -> io::Result<()>,
}

pub(super) static STAND_IN: OnceLock<StandIn> = OnceLock::new();

pub(crate) fn stand_in_for_the_disk(stand_in: StandIn) {
    STAND_IN.get_or_init(|| stand_in);
}

/// The one spelling of a path, with no links and no `..` in it. The file need not exist yet.
pub(crate) fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // A link to a file that is yet to be written stands for that file.
    let path = path.read_link().map(|target| path.with_file_name("").join(target)).unwrap_or(path);
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    Ok(path.canonicalize().ok().or_else(in_its_folder).unwrap_or(path))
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

/// Reads at most `limit` bytes of text, in Unicode or in any of Windows's code pages.
pub(crate) fn read(source: impl Read, limit: u64) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge(limit));
    }
    let (text, is_damaged) = decode(bytes);
    let damage = is_damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    if let Some(at) = text.find('\0').into_iter().chain(damage).min() {
        return Err(ReadError::NotText(1 + text[..at].matches('\n').count()));
    }
    Ok(if text.starts_with('\u{feff}') { text.trim_start_matches('\u{feff}').into() } else { text })
}

/// The text, and whether some bytes stood for no character. A byte-order mark has the last word.
fn decode(mut bytes: Vec<u8>) -> (String, bool) {
    let encoding = match bytes[..] {
        [1..=0xff, 0, ..] => UTF_16LE,
        [0, 1..=0xff, ..] => UTF_16BE,
        _ => match String::from_utf8(bytes) {
            Ok(text) => return (text, false),
            Err(fault) => {
                bytes = fault.into_bytes();
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(&bytes, true);
                detector.guess(None, Utf8Detection::Deny)
            }
        },
    };
    let (text, _, is_damaged) = encoding.decode(&bytes);
    (text.into_owned(), is_damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_reads_the_same_in_every_form() {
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
    fn the_code_pages_of_windows_are_read() {
        for (encoding, text) in [
            (encoding_rs::WINDOWS_1252, "name;r1\r\nGröße der Bälle, berührend;1,5\r\n"),
            (encoding_rs::WINDOWS_1252, "// distance au carré\nint hit();\n"),
            (encoding_rs::WINDOWS_1251, "name;r1\r\nдва шара касаются;1,5\r\n"),
            (encoding_rs::GBK, "name,r1\r\n两个小球相切的情况,1.5\r\n"),
            (encoding_rs::SHIFT_JIS, "// 円と円の当たり判定\nint hit();\n"),
        ] {
            assert_eq!(read(&encoding.encode(text).0[..], 100).unwrap(), text);
        }
    }

    #[test]
    fn what_is_not_text_or_has_no_end_is_refused() {
        for (bytes, line) in
            [(&b"PK\x03\x04\x14\0\xff"[..], 1), (b"\xef\xbb\xbfok\nGr\xf6\xdfe", 2)]
        {
            assert!(matches!(read(bytes, 100), Err(ReadError::NotText(at)) if at == line));
        }
        let endless = read(io::repeat(b'a'), 200_000).unwrap_err();
        assert_eq!(endless.to_string(), "is larger than the limit of 200,000 bytes");
    }
}
