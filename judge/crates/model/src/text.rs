//! Users' bytes as text: decoded on the way in; escaped and cut short on the way out.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use crate::{FileContext, Result, windows};

pub use crate::escape::{escape, shown, slashed, typed};
pub use crate::line_ends::LineEnds;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";
/// How many characters of a line an excerpt keeps.
pub const WIDTH: usize = 100;

/// Whitespace as C's `isspace` has it. Rust's `is_ascii_whitespace` leaves out the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// What a web page shows as a space, and a program does not read as one.
pub fn has_no_break_space(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().any(|it| it.valid().contains('\u{a0}') || it.valid().contains("&nbsp;"))
}

pub fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// Turns UTF-16 that starts with its BOM into UTF-8 without one, in constant memory.
pub fn decode_utf16(from: impl Read, to: impl Write) -> io::Result<()> {
    let damaged = || {
        let cause = "it starts with a UTF-16 BOM but is not valid UTF-16; save it again as UTF-8";
        io::Error::new(io::ErrorKind::InvalidData, cause)
    };
    let (mut from, mut to) = (BufReader::new(from), BufWriter::new(to));
    let mut pair = [0; 2];
    from.read_exact(&mut pair)?;
    let unit = if pair[0] == 0xFF { u16::from_le_bytes } else { u16::from_be_bytes };
    let mut failure = None;
    let units = std::iter::from_fn(|| {
        let next = match from.fill_buf() {
            Ok([]) => return None,
            Ok(_) => from.read_exact(&mut pair).map_err(|_| damaged()),
            Err(cause) => Err(cause),
        };
        failure = next.err();
        failure.is_none().then(|| unit(pair))
    });
    for character in char::decode_utf16(units) {
        // A NUL means UTF-32, whose BOM starts like UTF-16's.
        let character = character.ok().filter(|&c| c != '\0').ok_or_else(damaged)?;
        to.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())?;
    }
    failure.map_or_else(|| to.flush(), Err)
}

/// A file's bytes with UTF-16 decoded and no BOM.
pub fn decoded(bytes: &[u8]) -> io::Result<Cow<'_, [u8]>> {
    if !is_utf16(bytes) {
        return Ok(Cow::Borrowed(bytes.strip_prefix(BOM).unwrap_or(bytes)));
    }
    let mut text = Vec::new();
    decode_utf16(bytes, &mut text)?;
    Ok(Cow::Owned(text))
}

/// An input file's bytes as a program gets them: [`decoded`], and on Windows with LF for CRLF.
pub fn as_input(bytes: &[u8]) -> io::Result<Cow<'_, [u8]>> {
    let text = decoded(bytes)?;
    if cfg!(unix) {
        return Ok(text);
    }
    let (mut ends, mut plain) = (LineEnds::default(), Vec::new());
    ends.push(&text, &mut plain);
    ends.finish(&mut plain);
    Ok(Cow::Owned(plain))
}

/// The text of the config or source file at `path`, however the editor saved it.
pub fn of_file(path: &Path, bytes: &[u8]) -> Result<String> {
    String::from_utf8(decoded(bytes).on("read", path)?.into_owned()).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        crate::Error::new(format!("{}:{line}: this is not UTF-8", shown(path)))
            .help("save the file as UTF-8")
    })
}

/// As [`escape`], but keeps line breaks and indentation, for a compiler's message.
pub fn escape_lines(text: &str) -> String {
    text.lines().map(|line| escape(line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// Escapes `bytes`, and cuts them to `width` characters.
pub fn clip(bytes: &[u8], width: usize) -> String {
    let start = &bytes[..bytes.len().min(width * 4 + 4)];
    let mut text = escape(start);
    if let Some((end, _)) = text.char_indices().nth(width) {
        text.truncate(end);
        text.push('…');
    }
    text
}

/// The lines of `bytes`, without their LF or CRLF.
pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    })
}

/// Every line ends in LF, with no whitespace before that.
pub fn plain_lines(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(bytes.len() + 1);
    for line in lines(bytes) {
        plain.extend_from_slice(line.trim_ascii_end());
        plain.push(b'\n');
    }
    plain
}

/// The first `count` lines of a text of `size` bytes that begins with `start`.
pub fn excerpt(start: &[u8], size: u64, count: usize) -> Vec<String> {
    let mut all = lines(start);
    let mut kept: Vec<String> = all.by_ref().take(count).map(|line| clip(line, WIDTH)).collect();
    if all.next().is_some() || size > start.len() as u64 {
        kept.push(format!("… ({} in all)", crate::Bytes(size)));
    }
    kept
}

/// The words of a command that runs with no shell. `None` if a quote is left open.
pub fn words(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { windows::words(command) } else { shlex::split(command) }
}

/// One word of a shell command.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    if cfg!(windows) {
        return windows::quote(&escape(bytes));
    }
    let plain = |c: char| c.is_alphanumeric() || "-_./=+:@,".contains(c);
    match str::from_utf8(bytes) {
        Ok(word) if !word.is_empty() && word.chars().all(plain) => word.to_owned(),
        Ok(word) if escape(word) == word => shlex::try_quote(word).unwrap_or_default().into(),
        // What cannot be shown cannot be pasted either, so its bytes are spelled out.
        _ => {
            let spell = |&byte: &u8| match char::from(byte) {
                c if c.is_ascii() && plain(c) => c.to_string(),
                _ => format!("\\x{byte:02x}"),
            };
            format!("$'{}'", String::from_iter(bytes.iter().map(spell)))
        }
    }
}

/// A space, and a flag with its value, for a shell command.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> String {
    let joint = if value.as_ref().as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!(" {name}{joint}{}", quote(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_of_either_byte_order_decodes_to_the_same_text() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let text: String = (0..rng.usize(0..40)).map(|_| rng.char('\u{1}'..)).collect();
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> =
                    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
                assert_eq!(decoded(&bytes).unwrap(), text.as_bytes());
                assert!(decoded(&[&bytes[..], b"1"].concat()).is_err());
            }
        }
    }

    #[test]
    fn no_control_character_survives_escaping() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..rng.usize(0..20)).map(|_| rng.u8(..)).collect();
            assert!(!escape(&bytes).chars().any(char::is_control), "{bytes:?}");
        }
        assert_eq!(escape(b"\x1b[2J\xff\t\xc3\xa9"), r"\x1b[2J\xff\té");
    }
}
