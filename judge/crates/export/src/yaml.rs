//! The little YAML that a package needs.

/// Always in quotes, since `no`, `1e3` and `2025-09-01` are not text without them.
pub fn text(text: &str) -> String {
    let spell = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => escaped(c),
        _ if c.is_control() => escaped(c),
        _ => c.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(spell)))
}

fn escaped(c: char) -> String {
    format!("\\u{:04x}", u32::from(c))
}

pub fn list(items: &[String]) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(|item| text(item))).join(", "))
}
