//! Changes to a parsed text, by byte range. Whatever is not changed stays as it was written.

use crate::notice::is_notice;
use std::ops::Range;

use super::source::{Lexed, Source, line_start, margin_at};

pub struct Edits<'a> {
    source: &'a Source,
    replacements: Vec<(Range<usize>, String)>,
    removals: Vec<Range<usize>>,
}

impl<'a> Edits<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, replacements: Vec::new(), removals: Vec::new() }
    }

    /// Replaces `bytes`, and with them any smaller change inside.
    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.replacements.push((bytes, text.into()));
    }

    pub fn replace_token(&mut self, index: usize, text: impl Into<String>) {
        self.replace(self.source.tokens[index].range.clone(), text);
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Adds a line at the end of a module's `body`, where it cannot displace an inner attribute.
    pub fn append(&mut self, body: &Range<usize>, line: &str) {
        let text = &self.source.text;
        if body.end == text.len() {
            return self.insert(body.end, format!("\n{line}\n"));
        }
        let margin = margin_at(text, body.end);
        self.insert(body.end, format!("    {line}\n{margin}"));
    }

    /// Adds an attribute of the whole crate, after those that the text opens with.
    pub fn add_crate_attribute(&mut self, attribute: &str) {
        match self.source.file.attrs.last() {
            Some(last) => self.insert(super::source::bytes(last).end, format!("\n{attribute}")),
            None => self.insert(0, format!("{attribute}\n")),
        }
    }

    /// Removes an item, with the comments that belong to it and the lines that it leaves empty.
    pub fn remove_item(&mut self, bytes: Range<usize>) {
        self.remove(with_comments(self.source, bytes));
    }

    /// Removes `bytes`, and the lines that this leaves empty.
    pub fn remove(&mut self, bytes: Range<usize>) {
        self.removals.push(bytes);
    }

    pub fn apply(self) -> String {
        splice(&self.source.text, self.replacements, self.removals)
    }
}

/// The `bytes` of an item, with the comments that belong to it. A licence notice belongs to its file.
pub fn with_comments(source: &Lexed, bytes: Range<usize>) -> Range<usize> {
    let text = &source.text;
    let earlier = source.within(&(0..bytes.start)).end.checked_sub(1);
    let gap_start = earlier.map_or(0, |index| source.tokens[index].range.end);
    let is_comment = |line: &str| line.trim_start().starts_with("//") && !line.contains("*/");

    let Range { mut start, mut end } = bytes;
    while let Some(newline) = line_start(text, start).checked_sub(1) {
        let above = line_start(text, newline);
        if above < gap_start || !is_comment(&text[above..newline]) {
            break;
        }
        start = above;
    }
    if is_notice(&text[start..bytes.start]) {
        start = bytes.start;
    }
    let rest = text[end..].lines().next().unwrap_or_default();
    let next = source.tokens.get(source.within(&(0..end)).end);
    if is_comment(rest) && next.is_none_or(|token| token.range.start > end + rest.len()) {
        end += rest.len();
    }
    start..end
}

/// `text` after the replacements, and without the removals and the lines that they leave empty.
pub fn splice(
    text: &str,
    mut replacements: Vec<(Range<usize>, String)>,
    removals: Vec<Range<usize>>,
) -> String {
    let insertions = replacements.iter().filter(|(bytes, _)| bytes.is_empty());
    let insertions: Vec<_> = insertions.map(|(bytes, _)| bytes.start).collect();
    for removal in merged(text, removals) {
        let lines = whole_lines(text, removal.clone());
        // Spare lines are not worth the loss of an insertion that falls among them.
        let spared = insertions.iter().any(|&at| lines.start < at && at < lines.end);
        replacements.push((if spared { removal } else { lines }, String::new()));
    }
    // At one position insertions come first, then the widest change, which hides the rest.
    replacements
        .sort_by_key(|(bytes, _)| (bytes.start, !bytes.is_empty(), std::cmp::Reverse(bytes.end)));

    let mut result = String::new();
    let mut done = 0;
    for (bytes, replacement) in &replacements {
        if bytes.start >= done {
            result.push_str(&text[done..bytes.start]);
            result.push_str(replacement);
            done = bytes.end;
        }
    }
    result + &text[done..]
}

/// Joins the removals that overlap or have only blanks between them.
fn merged(text: &str, mut removals: Vec<Range<usize>>) -> Vec<Range<usize>> {
    removals.sort_by_key(|bytes| bytes.start);
    let mut result: Vec<Range<usize>> = Vec::new();
    for bytes in removals {
        match result.last_mut() {
            Some(last) if text[last.end.min(bytes.start)..bytes.start].trim().is_empty() => {
                last.end = last.end.max(bytes.end);
            }
            _ => result.push(bytes),
        }
    }
    result
}

/// Widens a removal that has its lines to itself to those lines, and to a blank one that would
/// be left over.
fn whole_lines(text: &str, bytes: Range<usize>) -> Range<usize> {
    let mut start = line_start(text, bytes.start);
    let rest = text[bytes.end..].split_inclusive('\n').next();
    let mut end = bytes.end + rest.map_or(0, str::len);
    if !text[start..bytes.start].trim().is_empty() || !text[bytes.end..end].trim().is_empty() {
        return bytes;
    }
    let (above, below) = (&text[..start], &text[end..]);
    let blank_above = above.ends_with("\n\n");
    if below.starts_with('\n') && (blank_above || above.is_empty() || above.ends_with("{\n")) {
        end += 1;
    } else if blank_above && (below.is_empty() || below.trim_start().starts_with('}')) {
        start -= 1;
    }
    start..end
}
