//! What a call that cannot be expanded might write, judged by its arguments and by the macros that
//! it can reach.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::rust::macros::STANDARD;
use crate::rust::source::{Lexed, name};

/// Attributes by which an item has an effect although nothing names it.
pub const LINKED: [&str; 5] =
    ["export_name", "global_allocator", "link_section", "no_mangle", "used"];

/// The words by which a macro can declare something that has a name.
const DECLARING: [&str; 11] =
    ["const", "enum", "extern", "fn", "mod", "static", "struct", "trait", "type", "union", "use"];

#[derive(Default)]
pub struct Expansion {
    /// Those of the call and of the bodies of those macros.
    pub words: BTreeSet<String>,
    pub has_impl: bool,
    /// Whether it calls a macro of another text, which could write anything.
    pub is_foreign: bool,
    /// Whether it might declare something that has a name, outside any `impl`.
    pub declares: bool,
    /// Whether it might declare a macro or a symbol, which no module confines.
    pub reaches_everywhere: bool,
}

impl Expansion {
    pub fn of(
        source: &Lexed,
        call: &syn::Macro,
        bodies_of: impl Fn(&str) -> Vec<Range<usize>>,
    ) -> Self {
        let mut expansion = Self::default();
        let called = call.path.segments.last().map(|it| name(&it.ident)).unwrap_or_default();
        let Ok(call) = Lexed::new(format!("{called}!({})", call.tokens)) else {
            return Self { reaches_everywhere: true, ..expansion };
        };
        let mut unread = vec![(&call, call.all())];
        while let Some((text, bytes)) = unread.pop() {
            let mut impl_end = 0;
            for (index, word) in text.idents(&bytes) {
                let is_linked = LINKED.contains(&word)
                    && (text.before(index, 2) == "#" || text.before(index, 2) == "unsafe");
                expansion.reaches_everywhere |= is_linked || word == "macro_rules";
                // A macro that is handed to another has no `!` after it, so any word counts.
                let is_new = expansion.words.insert(word.to_owned());
                let is_call = text.call_end(index).is_some() && text.before(index, 1) != "$";
                let bodies = if is_new || is_call { bodies_of(word) } else { Vec::new() };
                if index >= impl_end {
                    if word == "impl" {
                        let mut rest = index..text.within(&bytes).end;
                        let body = rest.find(|&it| text.word(it) == "{");
                        impl_end = body.and_then(|it| text.closer(it)).unwrap_or(0);
                        expansion.has_impl = true;
                    }
                    expansion.is_foreign |=
                        is_call && bodies.is_empty() && !STANDARD.contains(&word);
                    expansion.declares |= DECLARING.contains(&word);
                }
                unread.extend(bodies.into_iter().filter(|_| is_new).map(|body| (source, body)));
            }
        }
        expansion
    }
}
