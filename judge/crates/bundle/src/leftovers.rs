//! Finds what a bundle still needs from outside itself. Some of it would compile here, where the
//! files and variables exist, and fail only on the online judge.

use judge_model::{Error, OnlineJudge};

use super::macros;
use super::package::Dependency;
use super::source::Source;

/// The first use of a file or an environment variable.
pub fn local_reference(source: &Source) -> Option<Error> {
    let definitions = macros::definitions(source);
    source.idents(&source.all()).find_map(|(index, word)| {
        let at = source.tokens[index].range.start;
        let is_call = source.call_end(index).is_some() && source.before(index, 1) != "$";
        let (cause, remedy) = match word {
            _ if macros::in_scope(&definitions, word, at).is_some() => return None,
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
        Some(Error::new(format!("`{}` {cause}", source.line_at(at))).help(remedy))
    })
}

/// The first use of one of the crates that the online judge is `lacking`.
pub fn missing_crate(source: &Source, lacking: &[&Dependency], to: &OnlineJudge) -> Option<Error> {
    source.idents(&source.all()).find_map(|(index, word)| {
        let dependency = lacking.iter().find(|it| it.name == word)?;
        let starts_path = source.word(index + 1) == "::" && !source.continues_path(index);
        if !starts_path && !matches!(source.before(index, 1), "use" | "crate") {
            return None;
        }
        let line = source.line_at(source.tokens[index].range.start);
        let (package, judge) = (&dependency.package, &to.name);
        let mut cause = format!("`{line}` needs the crate `{package}`, which ");
        let mut remedy = "do without it, or ".to_owned();
        if to.offers(package) {
            cause += &format!("{judge} does not know as `{word}`");
            remedy += "give it its own name in Cargo.toml";
        } else if to.is_plain() {
            cause += "a plain bundle cannot use";
            remedy += "name an online judge that has it with --to";
        } else {
            cause += &format!("{judge} does not have");
            remedy += &format!("if {judge} has it now, list it in `crates` under ");
            remedy += &format!("[judges.{judge}] in judge.toml");
        }
        if dependency.is_procedural && !to.offers(package) {
            cause += "; procedural macros cannot be inlined";
        }
        Some(Error::new(cause).help(remedy))
    })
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
