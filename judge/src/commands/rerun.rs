//! Commands that the user is told to run.

use judge_model::text::quote;

/// How the user starts the judge.
pub fn own_name() -> &'static str {
    let under_cargo =
        std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    if under_cargo { "cargo run -p judge --" } else { "judge" }
}

/// The judge with `words`, as a shell takes it.
pub fn command(words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().fold(own_name().to_owned(), |line, word| line + " " + &quote(&word))
}

/// The flags that have a value, each followed by it.
pub fn flags<const N: usize>(flags: [(&str, Option<String>); N]) -> Vec<String> {
    let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    given.flatten().collect()
}
