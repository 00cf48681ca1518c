//! Makes bytes and paths safe to print. Errors need this, and the rest of `text` needs errors.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// One line that is safe on a terminal, and in which invisible characters can be seen.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' | '\n' | '\r' => text.extend(character.escape_default()),
                '\0'..='\x1f' | '\x7f' => _ = write!(text, "\\x{:02x}", character as u32),
                '\u{80}'..='\u{a0}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'..='\u{ffff}' => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// A path as the user would type it: relative to the current folder, if it lies below.
pub fn typed(path: &Path) -> &Path {
    static CURRENT: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    let rest = path.strip_prefix(&*CURRENT).unwrap_or(path);
    if rest.as_os_str().is_empty() { Path::new(".") } else { rest }
}

/// As [`typed`], and safe on a terminal.
pub fn shown(path: &Path) -> String {
    escape(slashed(typed(path)))
}

/// A path with `/` between its parts, as the names of cases have it. Windows takes that too.
pub fn slashed(path: &Path) -> Vec<u8> {
    let slash = |&byte: &u8| if cfg!(windows) && byte == b'\\' { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(slash).collect()
}
