//! Changes to a parsed text, by byte range. Whatever is not changed stays as it was written.

use std::ops::Range;

use super::source::{Kind, Source, line_start, margin_at};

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
        let text = &self.source.text;
        let earlier = self.source.within(&(0..bytes.start)).end.checked_sub(1);
        let gap_start = earlier.map_or(0, |index| self.source.tokens[index].range.end);
        let is_comment = |line: &str| line.trim_start().starts_with("//") && !line.contains("*/");

        let Range { mut start, mut end } = bytes;
        while let Some(newline) = line_start(text, start).checked_sub(1) {
            let above = line_start(text, newline);
            if above < gap_start || !is_comment(&text[above..newline]) {
                break;
            }
            start = above;
        }
        let rest = text[end..].lines().next().unwrap_or_default();
        let next = self.source.tokens.get(self.source.within(&(0..end)).end);
        if is_comment(rest) && next.is_none_or(|token| token.range.start > end + rest.len()) {
            end += rest.len();
        }
        self.remove(start..end);
    }

    /// Removes `bytes`, and the lines that this leaves empty.
    pub fn remove(&mut self, bytes: Range<usize>) {
        self.removals.push(bytes);
    }

    /// Removes the comments and the indentation within `bytes`.
    pub fn compact(&mut self, bytes: &Range<usize>) {
        let tokens = &self.source.tokens[self.source.within(bytes)];
        let code: Vec<_> = tokens.iter().filter(|it| it.kind != Kind::Doc).collect();
        for pair in code.windows(2) {
            let gap = pair[0].range.end..pair[1].range.start;
            if self.source.text[gap.clone()].contains('\n') {
                self.replace(gap, "\n");
            } else if !gap.is_empty() {
                self.replace(gap, " ");
            }
        }
    }

    pub fn apply(mut self) -> String {
        let text = &self.source.text;
        for removal in merged(text, self.removals) {
            let lines = whole_lines(text, removal.clone());
            // Spare lines are not worth the loss of an insertion that falls among them.
            let swallows = |(other, _): &(Range<usize>, String)| {
                other.is_empty() && lines.start < other.start && other.start < lines.end
            };
            let spared = self.replacements.iter().any(swallows);
            let bytes = if spared { removal } else { lines };
            self.replacements.push((bytes, String::new()));
        }
        // At one position insertions come first, then the widest change, which hides the rest.
        self.replacements.sort_by_key(|(bytes, _)| {
            (bytes.start, !bytes.is_empty(), std::cmp::Reverse(bytes.end))
        });

        let mut result = String::new();
        let mut done = 0;
        for (bytes, replacement) in &self.replacements {
            if bytes.start >= done {
                result.push_str(&text[done..bytes.start]);
                result.push_str(replacement);
                done = bytes.end;
            }
        }
        result + &text[done..]
    }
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
