//! What a macro call might expand to, judged by its arguments and the macros that it can reach.

use std::collections::HashSet;
use std::ops::Range;

use crate::source::Source;

/// Attributes by which an item has an effect although nothing names it.
pub const LINKED: [&str; 5] =
    ["export_name", "global_allocator", "link_section", "no_mangle", "used"];

/// The words by which a macro can declare something that has a name.
const DECLARING: [&str; 11] =
    ["const", "enum", "extern", "fn", "mod", "static", "struct", "trait", "type", "union", "use"];

#[derive(Default)]
pub struct Expansion {
    /// The call and the bodies of those macros.
    pub texts: Vec<Range<usize>>,
    pub has_impl: bool,
    /// Whether it might declare something that has a name, outside any `impl`.
    pub declares: bool,
    /// Whether it might declare a macro or a symbol, which no module confines.
    pub reaches_everywhere: bool,
}

impl Expansion {
    pub fn of(
        source: &Source,
        call: Range<usize>,
        bodies_of: impl Fn(&str) -> Vec<Range<usize>>,
    ) -> Self {
        let mut expansion = Self::default();
        let mut unread = vec![call];
        let mut seen = HashSet::new();
        while let Some(text) = unread.pop() {
            let mut impl_end = 0;
            for (index, word) in source.idents(&text) {
                let is_linked = LINKED.contains(&word)
                    && (source.before(index, 2) == "#" || source.before(index, 2) == "unsafe");
                expansion.reaches_everywhere |= is_linked || word == "macro_rules";
                if index < impl_end {
                    continue;
                }
                if word == "impl" {
                    let mut rest = index..source.within(&text).end;
                    let body = rest.find(|&it| source.word(it) == "{");
                    impl_end = body.and_then(|it| source.closer(it)).unwrap_or(0);
                    expansion.has_impl = true;
                }
                // A macro that is handed to another has no `!` after it, so any word counts.
                let bodies = bodies_of(word);
                let is_foreign = bodies.is_empty() && source.call_end(index).is_some();
                expansion.declares |= is_foreign || DECLARING.contains(&word);
                if seen.insert(word) {
                    unread.extend(bodies);
                }
            }
            expansion.texts.push(text);
        }
        expansion
    }
}
