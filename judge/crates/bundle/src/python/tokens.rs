//! Splits Python into statements of tokens, which is enough to find imports and comments.

use std::ops::Range;

/// What lies between two line ends or semicolons, outside brackets and strings.
#[derive(Default)]
pub struct Statement<'a> {
    /// A string has its quotes; its prefix is a token of its own.
    pub tokens: Vec<&'a str>,
    /// The byte after its line end or semicolon.
    pub end: usize,
}

/// The statements of `text`, and where its comments are.
pub fn split(text: &str) -> (Vec<Statement<'_>>, Vec<Range<usize>>) {
    let (mut statements, mut comments, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
    let (mut at, mut depth) = (0, 0usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let length = match first {
            '#' => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            '\\' if rest[1..].starts_with("\r\n") => 3,
            '\\' if rest[1..].starts_with('\n') => 2,
            '"' | '\'' => string(rest.as_bytes()),
            _ if is_word(first) => rest.find(|it| !is_word(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match first {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if first == '#' {
            comments.push(at..at + length);
        } else if !first.is_whitespace() && !matches!(first, '\\' | ';') {
            tokens.push(&rest[..length]);
        }
        at += length;
        let has_ended = depth == 0 && matches!(first, '\n' | ';') || at == text.len();
        if has_ended && !tokens.is_empty() {
            statements.push(Statement { tokens: std::mem::take(&mut tokens), end: at });
        }
    }
    (statements, comments)
}

fn string(text: &[u8]) -> usize {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while at < text.len() && !text[at..].starts_with(quote) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + quote.len())
}

/// The dotted names that `tokens` may import. A relative one keeps its leading dots.
pub fn imports(tokens: &[&str]) -> Vec<String> {
    let Some(import) = tokens.iter().position(|&it| it == "import") else { return Vec::new() };
    let from = tokens[..import].iter().rposition(|&it| it == "from");
    let mut prefix = from.map_or(String::new(), |from| tokens[from + 1..import].concat());
    if !prefix.is_empty() && !prefix.ends_with('.') {
        prefix.push('.');
    }
    let names = tokens[import + 1..].split(|&it| it == ",").map(|name| {
        let name = name.iter().take_while(|&&it| it != "as").filter(|it| !["(", ")"].contains(it));
        name.copied().collect::<String>()
    });
    names.filter(|name| !name.is_empty()).map(|name| format!("{prefix}{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_outside_strings_and_comments() {
        let text = "import a.b as c, d # import x\n'''\nimport y'''\nif 1: from ..e import (f,\n g,); from . import *";
        let found: Vec<_> = split(text).0.iter().flat_map(|it| imports(&it.tokens)).collect();
        assert_eq!(found, ["a.b", "d", "..e.f", "..e.g", ".*"]);
    }

    #[test]
    fn any_text_splits_into_statements_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "'\"\\#\r\n;()é→ a".chars().collect();
        for _ in 0..2000 {
            let text: String = (0..12).map(|_| random.choice(&alphabet).unwrap()).collect();
            let ends: Vec<_> = split(&text).0.iter().map(|it| it.end).collect();
            assert!(ends.is_sorted() && ends.iter().all(|&end| text.is_char_boundary(end)));
        }
    }
}
