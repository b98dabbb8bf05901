//! The one place where bytes become text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

pub const MEGABYTE: u64 = 1 << 20;

/// UTF-8, or whatever a byte order mark says, with `\n` line ends.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(Error::new("not UTF-8 text", "save it as UTF-8"));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() })
}

/// Reads a whole text file, and refuses one of more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    let file = File::open(path).map_err(|e| Error::io(path, &e))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len().min(limit));
    read_into(Vec::with_capacity(size as usize), file, path, limit)
}

/// As [`read`], for a file that was found and not named. It could be a pipe or a link to a device,
/// on which a reader would wait for ever.
pub fn read_regular(path: &Path, limit: u64) -> Result<String> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::new("is not a regular file", "remove it").at(path.display()));
    }
    read(path, limit)
}

/// As [`read`], from any source; errors call it `name`.
pub fn read_from(source: impl Read, name: &Path, limit: u64) -> Result<String> {
    read_into(Vec::new(), source, name, limit)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read, name: &Path, limit: u64) -> Result<String> {
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|e| Error::io(name, &e))?;
    if bytes.len() as u64 > limit {
        let cause = format!("larger than the limit of {} MB", limit.div_ceil(MEGABYTE));
        return Err(Error::new(cause, "use a smaller file").at(name.display()));
    }
    decode(&bytes).map_err(|e| e.at(name.display()))
}

/// At most `max_chars` characters of `text`, with an ellipsis where it was cut.
pub fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let utf16: Vec<u8> = "\u{feff}café\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["café\n".as_bytes(), "\u{feff}café\r\n".as_bytes(), &utf16] {
            assert_eq!(decode(bytes).unwrap(), "café\n");
        }
    }

    #[test]
    fn another_encoding_is_refused_and_not_guessed() {
        assert!(decode(b"caf\xe9").is_err());
        assert!(decode(b"c\0a\0f\0").is_err());
    }

    #[test]
    fn a_source_past_the_limit_is_refused_by_name() {
        let error = read_from(std::io::repeat(b'a'), Path::new("big.txt"), MEGABYTE).unwrap_err();
        assert!(error.to_string().starts_with("big.txt: larger than the limit of 1 MB"));
    }
}
