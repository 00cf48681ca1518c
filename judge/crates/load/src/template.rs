//! What a new solution starts as: the built-in templates, and how any template is filled in.

/// What a template's `{id}`, `{title}` and `{url}` stand for.
#[derive(Clone, Copy, Default)]
pub struct Heading<'a> {
    pub id: &'a str,
    pub title: Option<&'a str>,
    pub url: Option<&'a str>,
}

impl<'a> From<&'a str> for Heading<'a> {
    fn from(id: &'a str) -> Self {
        Self { id, ..Self::default() }
    }
}

/// A language that the user added has an empty one. A workspace keeps the library that it was made
/// with, and an adopted one has none.
pub fn built_in(language: &str, is_adopted: bool, has_scan: bool) -> String {
    let (comment, code) = match language {
        "rust" if is_adopted => ("//", include_str!("../templates/solution-without-library.rs")),
        "rust" if has_scan => ("//", include_str!("../templates/solution.rs")),
        "rust" => ("//", include_str!("../templates/solution-without-scan.rs")),
        "c" => ("//", include_str!("../templates/solution.c")),
        "cpp" => ("//", include_str!("../templates/solution.cpp")),
        "python" | "pypy" | "python2" => ("#", include_str!("../templates/solution.py")),
        "java" => ("//", include_str!("../templates/solution.java")),
        "kotlin" => ("//", include_str!("../templates/solution.kt")),
        "go" => ("//", include_str!("../templates/solution.go")),
        "javascript" => ("//", include_str!("../templates/solution.js")),
        "csharp" => ("//", include_str!("../templates/solution.cs")),
        _ => return String::new(),
    };
    let encoding = if language == "python2" { "# coding: utf-8\n" } else { "" };
    format!("{encoding}{comment} {{title}}\n{comment} {{url}}\n\n{code}")
}

/// Only comments are filled in: in code, `{id}` is a format string or an initialiser.
pub fn fill(template: &str, heading: Heading) -> String {
    let values = [
        ("{id}", heading.id),
        ("{title}", heading.title.filter(|it| !it.trim().is_empty()).unwrap_or(heading.id)),
        ("{url}", heading.url.unwrap_or_default()),
    ];
    let mut filled = String::new();
    for (comment, code) in lines(template) {
        let is_only_url = LINE_COMMENTS
            .iter()
            .any(|mark| comment.trim().strip_prefix(mark).map(str::trim) == Some("{url}"));
        if is_only_url && heading.url.is_none_or(str::is_empty) {
            continue;
        }
        let mut rest = comment;
        while let Some(first) = rest.chars().next() {
            let Some((name, value)) = values.iter().find(|(name, _)| rest.starts_with(name)) else {
                filled.push(first);
                rest = &rest[first.len_utf8()..];
                continue;
            };
            rest = &rest[name.len()..];
            for character in value.chars() {
                push_inert(&mut filled, character);
            }
            // Nor may its end and the template's next character make a mark.
            filled.extend(rest.chars().next().filter(|&it| makes_mark(&filled, it)).map(|_| ' '));
        }
        filled += code;
    }
    filled
}

/// Whether `source` has the template's code and no more comments. What they say may have been
/// filled in, and white space at the ends of lines does not count.
pub fn is_unedited(template: &str, source: &str) -> bool {
    let code = |text| lines(text).map(|(_, code)| code.trim_end()).filter(|it| !it.is_empty());
    let comments = |text| lines(text).filter(|(comment, _)| !comment.trim().is_empty()).count();
    code(template).eq(code(source)) && comments(source) <= comments(template)
}

const LINE_COMMENTS: [&str; 5] = ["//", "# ", "-- ", "; ", "% "];

/// Each line, as the comment that it starts with and the rest. A docstring before all code counts.
fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut closer, mut is_top) = (None, true);
    text.split_inclusive('\n').map(move |line| {
        let (trimmed, mut from) = (line.trim_start(), 0);
        if closer.is_none() {
            if LINE_COMMENTS.iter().any(|mark| trimmed.starts_with(mark)) {
                return (line, "");
            }
            let blocks = [("/*", "*/"), ("\"\"\"", "\"\"\"")];
            let mut blocks = blocks.into_iter().take(if is_top { 2 } else { 1 });
            let Some((opener, end)) = blocks.find(|it| trimmed.starts_with(it.0)) else {
                is_top &= trimmed.is_empty() || trimmed.starts_with("#!");
                return ("", line);
            };
            (closer, from) = (Some(end), line.len() - trimmed.len() + opener.len());
        }
        let end = closer.and_then(|end| Some(from + line[from..].find(end)? + end.len()));
        closer = closer.filter(|_| end.is_none());
        line.split_at(end.unwrap_or(line.len()))
    })
}

/// Adds a character of the user's text so that no language takes it for the end of a comment.
fn push_inert(text: &mut String, character: char) {
    let character = match character {
        // C joins the next line after one, and Java reads `\u000a` as a line break.
        '\\' => '/',
        // Rust refuses the marks that change the direction of text.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => ' ',
        _ if character.is_control() => ' ',
        _ => character,
    };
    if makes_mark(text, character) {
        text.push(' ');
    }
    text.push(character);
}

/// `??/` is a backslash in C, and Python reads the name of an encoding after `coding:`.
fn makes_mark(text: &str, next: char) -> bool {
    const MARKS: [&str; 7] = ["*/", "/*", "\"\"", "??/", "?>", "coding:", "coding="];
    MARKS.iter().any(|mark| mark.strip_suffix(next).is_some_and(|start| text.ends_with(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_are_filled_in() {
        let template = "// {id}: {title}\n// {url}\n/* {id}\n {id} */ f({id});\nprint(\"{id}\")\n";
        let heading = Heading { id: "a", title: Some("{id}"), url: None };
        assert_eq!(fill(template, heading), "// a: {id}\n/* a\n a */ f({id});\nprint(\"{id}\")\n");
    }

    #[test]
    fn no_title_leaves_its_comment() {
        let pieces = ["*", "/", "\\", "\"", "\n", "\r", "?", "x", "coding", ":", "\u{2028}"];
        let mut random = fastrand::Rng::with_seed(1);
        for template in ["// {title}\nx\n", "/*{title}*/ x\n", "\"\"\"{title}\"\"\"\nx\n"] {
            for _ in 0..2000 {
                let title: String = (0..6).map(|_| pieces[random.usize(..pieces.len())]).collect();
                let filled = fill(template, Heading { title: Some(&title), .."a".into() });
                assert!(is_unedited(template, &filled), "{filled:?}");
                for mark in ["\\", "\r", "??/", "coding:", "/*", "*/", "\n"] {
                    let count = |text: &str| text.matches(mark).count();
                    assert_eq!(count(&filled), count(template), "{filled:?}");
                }
            }
        }
    }
}
