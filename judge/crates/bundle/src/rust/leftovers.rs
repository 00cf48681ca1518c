//! Finds what a bundle still needs from outside itself. Some of it would compile here, where the
//! files and variables exist, and fail only on the online judge.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use judge_model::Error;
use serde::{Deserialize, Serialize};

use super::macros;
use super::source::Source;

const COMPILERS_CONDITIONS: [&str; 13] = [
    "all",
    "any",
    "debug_assertions",
    "doc",
    "docsrs",
    "doctest",
    "feature",
    "miri",
    "not",
    "panic",
    "test",
    "unix",
    "windows",
];

/// Code that stops the bundle, unless it is pruned.
#[derive(Serialize, Deserialize)]
pub struct Leftover {
    /// A byte of it.
    pub at: usize,
    pub cause: String,
    pub remedy: String,
}

impl Leftover {
    pub fn error(&self) -> Error {
        Error::new(&self.cause).help(&self.remedy)
    }
}

/// The uses of files and environment variables within `bytes`. `scripted` is the name of their
/// package, if that has a build script.
pub fn local_references(
    source: &Source,
    bytes: &Range<usize>,
    scripted: Option<&str>,
) -> Vec<Leftover> {
    let definitions = LazyCell::new(|| macros::definitions(source));
    let words = source.idents(bytes);
    let suspects =
        words.filter(|(_, it)| it.starts_with("include") || matches!(*it, "env" | "mod"));
    let found = suspects.filter_map(|(index, word)| {
        let at = source.tokens[index].range.start;
        let is_call = source.call_end(index).is_some() && source.before(index, 1) != "$";
        let has_variable = |end| (index..end).any(|it| source.word(it) == "env");
        if let Some(package) = scripted
            && source.call_end(index).is_some_and(has_variable)
        {
            return Some(needs_script(source, at, package));
        }
        let (cause, remedy) = match word {
            _ if is_call && macros::in_scope(&definitions, word, at).is_some() => return None,
            "include" | "include_str" | "include_bytes" if is_call => (
                "reads a file that the online judge does not have",
                "name an existing file by a string literal, outside any `macro_rules!`",
            ),
            "env" if is_call => (
                "reads a variable that the online judge does not set",
                "write the value out, or use `option_env!`",
            ),
            "mod" if source.word(index + 2) == ";" && source.is_name(index + 1) => (
                "declares a module's file inside a macro, where it cannot be followed",
                "declare the module outside the macro",
            ),
            _ => return None,
        };
        let cause = format!("`{}` {cause}", source.line_at(at));
        Some(Leftover { at, cause, remedy: remedy.to_owned() })
    });
    found.collect()
}

/// The uses within `bytes` of a condition that `script`, the build script of `package`, may set.
pub fn script_conditions(
    source: &Source,
    bytes: &Range<usize>,
    script: &str,
    package: &str,
) -> Vec<Leftover> {
    let mut found = Vec::new();
    let words: HashSet<_> = script.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    for (index, word) in source.idents(bytes) {
        let open = index + 1 + usize::from(source.word(index + 1) == "!");
        let (Some(close), "cfg" | "cfg_attr") = (source.closer(open), word) else { continue };
        // What follows the first condition is an attribute.
        let mut end = open + 1;
        while end < close && source.word(end) != "," {
            end = source.closer(end).unwrap_or(end) + 1;
        }
        for at in open..end {
            let Some(name) = source.ident(at).filter(|it| words.contains(it)) else { continue };
            if !name.starts_with("target_") && !COMPILERS_CONDITIONS.contains(&name) {
                found.push(needs_script(source, source.tokens[at].range.start, package));
            }
        }
    }
    found
}

fn needs_script(source: &Source, at: usize, package: &str) -> Leftover {
    let line = source.line_at(at);
    Leftover {
        at,
        cause: format!(
            "`{line}` needs the build script of the crate `{package}`, which cannot be inlined"
        ),
        remedy: "do without that part of the crate, or write out what the script makes".to_owned(),
    }
}

/// Why a bundle may have failed to compile, if its text suggests a reason.
pub fn likely_cause(source: &Source) -> Option<&'static str> {
    let definitions = macros::definitions(source);
    let mut words = source.idents(&source.all());
    let exports_in_macro = words.any(|(index, word)| {
        let at = source.tokens[index].range.start;
        word == "macro_export" && macros::around(&definitions, at).is_some()
    });
    exports_in_macro.then_some(
        "an exported macro that another macro defines has no path within its own crate: \
         define it with a `macro_rules!` of its own",
    )
}
