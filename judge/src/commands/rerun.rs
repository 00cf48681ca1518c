//! Commands that the user is told to run.

use std::ffi::OsStr;

use judge_model::text::{flag, quote};

/// How the user starts the judge.
pub fn own_name() -> &'static str {
    let under_cargo =
        std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    if under_cargo { "cargo run -p judge --" } else { "judge" }
}

/// The judge with `command` and the argument that names a problem, as a shell takes it.
pub fn command(command: Option<&str>, problem: Option<&str>) -> String {
    // With a dash first, it would be a flag.
    let problem =
        problem.map(|it| quote(if it.starts_with('-') { format!("./{it}") } else { it.into() }));
    let words = [own_name()].into_iter().chain(command).chain(problem.as_deref());
    Vec::from_iter(words).join(" ") + super::sandbox::suffix()
}

/// The flags that have a value, each with a space before it.
pub fn flags<'a>(flags: impl IntoIterator<Item = (&'a str, Option<impl AsRef<OsStr>>)>) -> String {
    flags.into_iter().filter_map(|(name, value)| Some(flag(name, value?))).collect()
}
