//! Users' text inside XML and HTML.

use judge_model::text::escape;

/// One line that stays text, in an element or in a quoted attribute.
pub fn line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    // XML 1.0 has no way to write a control character, so those are spelled out first.
    for character in escape(text).chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            _ => safe.push(character),
        }
    }
    safe
}

/// As [`line`], but keeps line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
