//! The names that a piece of code mentions, and what each might stand for.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::rust::source::{Kind, Lexed};

/// A set of the things that a mention can stand for.
pub type Roles = u8;

/// A method, or a constant of a type.
pub const MEMBER: Roles = 1;
pub const ITEM: Roles = 2;
pub const MODULE: Roles = 4;
pub const MACRO: Roles = 8;
pub const ANY: Roles = MEMBER | ITEM | MODULE | MACRO;
/// A module whose traits may all be imported, by a `*` here or after a new name.
pub const GLOB: Roles = 16;

#[derive(Default)]
pub struct Mentions<'a>(pub BTreeMap<&'a str, Roles>);

impl<'a> Mentions<'a> {
    /// Adds those within `bytes`. A macro may make anything of its arguments, unless it `is_plain`.
    pub fn scan(
        &mut self,
        source: &'a Lexed,
        bytes: &Range<usize>,
        is_plain: &dyn Fn(&str) -> bool,
    ) {
        let (mut in_use, mut call_end, mut attribute_end) = (false, 0, 0);
        for index in source.within(bytes) {
            let word = source.word(index);
            in_use = word == "use" || in_use && word != ";";
            if source.tokens[index].kind == Kind::Literal {
                self.scan_format(word);
            }
            if word == "#" {
                attribute_end = source.closer(index + 1).unwrap_or(attribute_end);
            }
            let Some(name) = source.ident(index) else { continue };
            let after = source.word(index + 1);
            let module = if after == "::" { MODULE } else { 0 };
            let roles = match source.before(index, 1) {
                _ if in_use || index < call_end => ANY | GLOB,
                _ if after == "!" && source.word(index + 2) != "=" => MACRO,
                "." if matches!(after, "(" | "::" | "$") => MEMBER,
                "." | "$" => 0,
                // An `impl` of a trait needs the member of the trait that it defines.
                "fn" => MEMBER,
                "const" if after == ":" => MEMBER,
                "::" => MEMBER | ITEM | module,
                _ => ITEM | module,
            };
            self.note(name, if index < attribute_end { roles | MACRO } else { roles });
            if let Some(end) = source.call_end(index).filter(|_| !is_plain(name)) {
                call_end = call_end.max(end);
            }
        }
    }

    /// A format string names things too: `"{LIMIT:WIDTH$}"`.
    fn scan_format(&mut self, literal: &'a str) {
        for after_brace in literal.split('{').skip(1) {
            let placeholder = after_brace.split('}').next().unwrap_or_default();
            for word in placeholder.split(|it: char| !it.is_alphanumeric() && it != '_') {
                self.note(word.trim_start_matches('0'), ITEM);
            }
        }
    }

    pub fn note(&mut self, name: &'a str, roles: Roles) {
        if roles != 0 && !name.is_empty() {
            *self.0.entry(name).or_default() |= roles;
        }
    }
}
