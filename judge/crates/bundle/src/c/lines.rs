//! Splits C or C++ into lines as the preprocessor sees them. A source need not be UTF-8.

use std::ops::Range;

/// Goes on past a backslash, and through a block comment or a raw string.
pub struct Line {
    /// With the line end.
    pub bytes: Range<usize>,
    /// Without comments, and without the blanks at either end.
    pub code: Vec<u8>,
}

impl Line {
    /// The `include` and the `"a.h"` of `#include "a.h"`.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = str::from_utf8(self.code.strip_prefix(b"#")?).ok()?.trim_start();
        let (name, rest) = rest.split_at(rest.bytes().take_while(is_word).count());
        Some((name, rest.trim()))
    }
}

pub fn lines(text: &[u8]) -> Vec<Line> {
    let (mut lines, mut code) = (Vec::new(), Vec::new());
    let (mut start, mut at) = (0, 0);
    while at < text.len() {
        let rest = &text[at..];
        let (length, stand_in): (_, Option<&[u8]>) = match rest {
            [b'\\', b'\n', ..] => (2, Some(b"")),
            [b'\\', b'\r', b'\n', ..] => (3, Some(b"")),
            [b'/', b'/', ..] => (line_comment(rest), Some(b"")),
            [b'/', b'*', body @ ..] => (2 + through(body, b"*/"), Some(b" ")),
            [b'"' | b'\'', ..] => (quoted(rest), None),
            [first, ..] if is_word(first) => (word(rest), None),
            _ => (1, None),
        };
        code.extend(stand_in.unwrap_or(&rest[..length]));
        at += length;
        if rest[0] == b'\n' || at == text.len() {
            lines.push(Line { bytes: start..at, code: code.trim_ascii().to_vec() });
            code.clear();
            start = at;
        }
    }
    lines
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// The length up to and with the first `end`.
fn through(text: &[u8], end: &[u8]) -> usize {
    text.windows(end.len()).position(|it| it == end).map_or(text.len(), |at| at + end.len())
}

fn line_comment(text: &[u8]) -> usize {
    let goes_on = |at: usize| text[..at].ends_with(b"\\") || text[..at].ends_with(b"\\\r");
    (0..text.len()).find(|&at| text[at] == b'\n' && !goes_on(at)).unwrap_or(text.len())
}

/// A quote that is never closed, as in `#error don't`, ends with its line.
fn quoted(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\n' => return at,
            b'\\' => at += 2 + usize::from(text[at + 1..].starts_with(b"\r\n")),
            _ if byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

/// A name, a number such as `1'000`, or a raw string.
fn word(text: &[u8]) -> usize {
    let is_part = |byte: &&u8| is_word(byte) || **byte == b'\'' && text[0].is_ascii_digit();
    let length = text.iter().take_while(is_part).count();
    match text.split_at(length) {
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', rest @ ..]) => {
            let delimiter = rest.split(|&byte| byte == b'(').next().unwrap_or_default();
            length
                + 1
                + through(rest, &[b")", &delimiter[..delimiter.len().min(16)], b"\""].concat())
        }
        _ => length,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_literals_stay() {
        let text = b"a /* x\n#b */ 1'0; // c \\\n#d\n  '\"' \"//\" R\"x(\n#e)\")x\"\n#f \\\ng";
        let codes: Vec<_> = lines(text).into_iter().map(|line| line.code).collect();
        assert_eq!(codes, [&b"a   1'0;"[..], b"'\"' \"//\" R\"x(\n#e)\")x\"", b"#f g"]);
    }

    #[test]
    fn the_lines_of_any_text_cover_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let pick = |_| *random.choice(b"R\"'()\\/*\r\n1#\xff").unwrap();
            let text: Vec<u8> = (0..12).map(pick).collect();
            let joined: Vec<u8> =
                lines(&text).into_iter().flat_map(|line| text[line.bytes].to_vec()).collect();
            assert_eq!(joined, text);
        }
    }
}
