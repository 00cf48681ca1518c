//! Finds the `macro_rules!` definitions of a text, and which of them a bare name means where.

use std::ops::Range;

use syn::visit::{self, Visit};

use super::outline::find_attribute;
use super::source::{Source, bytes, name};

/// Macros of `std` that take expressions and declare nothing.
pub const STANDARD: [&str; 22] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

pub struct Definition {
    pub name: String,
    /// Where its `macro_rules!` starts.
    pub start: usize,
    pub name_bytes: Range<usize>,
    pub body: Range<usize>,
    /// Where its bare name reaches: to the end of its block, or beyond through `#[macro_use]`.
    pub scope: Range<usize>,
    /// Its `#[macro_export]`.
    pub export: Option<Range<usize>>,
    /// Whether it is exported with `local_inner_macros`.
    pub calls_at_root: bool,
    pub has_condition: bool,
}

/// The definitions, in the order of the text. Those that another macro writes are not seen.
pub fn definitions(source: &Source) -> Vec<Definition> {
    let mut finder = Finder { source, scope_end: source.text.len(), found: Vec::new() };
    finder.visit_file(&source.file);
    finder.found
}

/// The definition that the bare `name` means at byte `at`.
pub fn in_scope<'a>(all: &'a [Definition], name: &str, at: usize) -> Option<&'a Definition> {
    all.iter().rfind(|it| it.name == name && it.scope.contains(&at))
}

/// The definition whose body holds byte `at`.
pub fn around(all: &[Definition], at: usize) -> Option<&Definition> {
    all.iter().find(|it| it.body.contains(&at))
}

struct Finder<'a> {
    source: &'a Source,
    scope_end: usize,
    found: Vec<Definition>,
}

impl Visit<'_> for Finder<'_> {
    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        let Some(ident) = &item.ident else { return };
        let export = find_attribute(&item.attrs, "macro_export").map(bytes);
        let mut export_words = export.iter().flat_map(|it| self.source.idents(it));
        let calls_at_root = export_words.any(|(_, word)| word == "local_inner_macros");
        self.found.push(Definition {
            name: name(ident),
            start: bytes(&item.mac.path).start,
            name_bytes: bytes(ident),
            body: item.mac.delimiter.span().join().byte_range(),
            scope: bytes(ident).end..self.scope_end,
            export,
            calls_at_root,
            has_condition: find_attribute(&item.attrs, "cfg").is_some(),
        });
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let outer = self.scope_end;
        if find_attribute(&module.attrs, "macro_use").is_none() {
            let close = module.content.as_ref().map(|(braces, _)| braces.span.close());
            self.scope_end = close.map_or(outer, |it| it.byte_range().end);
        }
        visit::visit_item_mod(self, module);
        self.scope_end = outer;
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let end = block.brace_token.span.close().byte_range().end;
        let outer = std::mem::replace(&mut self.scope_end, end);
        visit::visit_block(self, block);
        self.scope_end = outer;
    }
}
