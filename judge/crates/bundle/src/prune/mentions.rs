//! The names that the kept code mentions, and what each might stand for.

use std::collections::HashMap;
use std::ops::Range;

use super::tree::{Node, Shape};
use crate::source::{Kind, Source, bytes};

/// The most that a mention can stand for. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// After a dot.
    Member,
    Item,
    /// Before `::`, in a `use`, or handed to a macro.
    Module,
}

pub struct Mentions(HashMap<String, Mention>);

impl Mentions {
    /// The names that are used without being written: `write!` calls any `write_fmt`.
    pub fn implicit() -> Self {
        let names = [("main", Mention::Item), ("write_fmt", Mention::Member)];
        Self(names.map(|(name, it)| (name.to_owned(), it)).into())
    }

    pub fn has(&self, name: &str, least: Mention) -> bool {
        self.0.get(name).is_some_and(|&mention| mention >= least)
    }

    /// Adds what `node` mentions, without what its children do.
    pub fn add(&mut self, source: &Source, node: &Node) {
        match &node.shape {
            Shape::Module => {}
            Shape::Import(_, import) => {
                for segment in &import.path {
                    self.note(segment, Mention::Module);
                }
            }
            Shape::InherentImpl(block) => {
                let body = block.brace_token.span.open().byte_range();
                self.scan(source, &(bytes(block).start..body.start));
            }
            Shape::Member(..) | Shape::Item(_) => self.scan(source, &node.bytes),
        }
    }

    fn scan(&mut self, source: &Source, bytes: &Range<usize>) {
        let mut in_use = false;
        let mut call_end = 0;
        for index in source.within(bytes) {
            let word = source.word(index);
            in_use = word == "use" || in_use && word != ";";
            if source.tokens[index].kind == Kind::Literal {
                self.scan_format(word);
            }
            let Some(name) = source.ident(index) else {
                continue;
            };
            let mention = if source.before(index, 1) == "." {
                Mention::Member
            } else if in_use || index < call_end || source.word(index + 1) == "::" {
                Mention::Module
            } else {
                Mention::Item
            };
            self.note(name, mention);
            call_end = call_end.max(source.call_end(index).unwrap_or(0));
        }
    }

    /// A format string names things too: `"{LIMIT:WIDTH$}"`.
    fn scan_format(&mut self, literal: &str) {
        for after_brace in literal.split('{').skip(1) {
            let placeholder = after_brace.split('}').next().unwrap_or_default();
            for word in placeholder.split(|it: char| !it.is_alphanumeric() && it != '_') {
                self.note(word.trim_start_matches('0'), Mention::Item);
            }
        }
    }

    fn note(&mut self, name: &str, mention: Mention) {
        if !self.has(name, mention) {
            self.0.insert(name.to_owned(), mention);
        }
    }
}
