//! The language table, as `judge.toml` changes it, and which of its rows a solution can be in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use judge_model::text::escape;
use judge_model::{Error, Language, Result, suggestion};

pub const RUST: &str = "rust";
/// It describes inputs, and can solve nothing.
const GRAMMAR: &str = "checktestdata";

/// Another compiler's DLLs may come first on PATH, and testlib would want CRLF in its input.
const ON_WINDOWS: &str = " -static -DFOR_LINUX";

static BUILT_IN: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    let mut table: BTreeMap<String, Language> =
        toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
    let of_c = table.iter_mut().filter(|(name, _)| ["c", "cpp"].contains(&name.as_str()));
    for build in of_c.filter(|_| cfg!(windows)).flat_map(|(_, row)| &mut row.build) {
        *build += ON_WINDOWS;
    }
    table
});

/// The rows that the user wrote come first, so that they take an extension from a built-in one.
pub fn language_table(changes: &BTreeMap<String, Language>) -> Vec<(String, Language)> {
    let mut table = BUILT_IN.clone();
    for (name, change) in changes {
        table.entry(name.clone()).or_default().overlay(change.clone());
    }
    let mut rows = Vec::from_iter(table);
    rows.sort_by_key(|(name, _)| !changes.contains_key(name));
    rows
}

/// Each extension that a solution can have, with its language, in the table's order.
pub struct Extensions(Vec<(String, String)>);

impl Extensions {
    pub fn new(changes: &BTreeMap<String, Language>) -> Self {
        let mut all = Vec::new();
        for (name, row) in language_table(changes).into_iter().filter(|row| row.0 != GRAMMAR) {
            let extensions = row.extensions.into_iter().flatten();
            all.extend(extensions.map(|it| (it.trim_start_matches('.').to_owned(), name.clone())));
        }
        Self(all)
    }

    /// `.C` is C++ and `.c` is C, so an exact match comes first.
    pub fn language_of(&self, file: &Path) -> Option<&str> {
        let extension = file.extension()?.to_str()?;
        let with = |extension: &str| self.0.iter().find(|(own, _)| own == extension);
        with(extension).or_else(|| with(&extension.to_lowercase())).map(|(_, name)| name.as_str())
    }

    /// The extension of a new file in `language`.
    pub fn of(&self, language: &str) -> Result<&str> {
        let first = self.0.iter().find(|(_, name)| name == language);
        first.map(|(extension, _)| extension.as_str()).ok_or_else(|| {
            let mut names = Vec::from_iter(self.0.iter().map(|(_, name)| name.as_str()));
            names.dedup();
            let help = match self.0.iter().find(|(extension, _)| extension == language) {
                Some((_, name)) => format!("did you mean `{name}`?"),
                None => suggestion(language, names),
            };
            Error::new(format!("there is no language `{}` for solutions", escape(language)))
                .help(help)
        })
    }
}
