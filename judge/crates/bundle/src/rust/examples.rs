//! Drops the examples from a library's doc comments. They are tests, and often of pruned code.

use super::edit::Edits;
use super::source::{Kind, Source};

/// Removes the fenced blocks of `///` and `//!` comments.
pub fn remove_examples(source: &Source, edits: &mut Edits) {
    // The text of a line of documentation, if token `index` is one.
    let line = |index: usize| {
        let is_doc = source.tokens.get(index)?.kind == Kind::Doc;
        let word = source.word(index);
        (is_doc && word.starts_with("//")).then(|| word[3..].trim())
    };
    let mut opening = None;
    for index in 0..source.tokens.len() {
        match (line(index), opening) {
            (None, _) => opening = None,
            (Some(text), None) if text.starts_with("```") => opening = Some(index),
            (Some("```"), Some(mut first)) => {
                let introduces = |text: &str| text.is_empty() || text.starts_with("# Example");
                while first.checked_sub(1).and_then(line).is_some_and(introduces) {
                    first -= 1;
                }
                edits.remove(source.tokens[first].range.start..source.tokens[index].range.end);
                opening = None;
            }
            _ => {}
        }
    }
}
