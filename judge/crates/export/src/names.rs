//! Names that the format allows.

use std::collections::BTreeSet;

/// The format allows 255 bytes, which leaves room for a number and an extension.
const LONGEST: usize = 200;

/// `name` with `_` for each character that the format does not allow in its place.
pub fn plain(name: &str) -> String {
    let allowed = |(at, c): (usize, char)| match c {
        '.' | '-' if at > 0 => c,
        _ if c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    let name = String::from_iter(name.chars().enumerate().map(allowed).take(LONGEST));
    if name.is_empty() { "_".to_owned() } else { name }
}

/// The names in one folder. No two are alike, even where a file system ignores letter case.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// It has no dot, which some tools would take for the start of the extension.
    pub fn take(&mut self, wanted: &str) -> String {
        let stem = plain(&wanted.replace('/', "-").replace('.', "_"));
        let others = (2..).map(|number| format!("{stem}-{number}"));
        let mut all = [stem.clone()].into_iter().chain(others);
        all.find(|name| {
            name != "test_group" && name != "testdata" && self.0.insert(name.to_lowercase())
        })
        .expect("the numbers do not run out")
    }
}

/// The format goes through a folder in the order of its bytes. If that is not the order of
/// `wanted`, each name gets a number in front.
pub fn in_order(wanted: &[&str]) -> Vec<String> {
    let mut taken = Names::default();
    let names = Vec::from_iter(wanted.iter().map(|name| taken.take(name)));
    // Some tools sort the names, and some the files.
    if names.is_sorted() && names.is_sorted_by_key(|name| format!("{name}.")) {
        return names;
    }
    let width = names.len().to_string().len();
    names.iter().zip(1..).map(|(name, number)| format!("{number:0width$}-{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_allowed_and_distinct() {
        let mut names = Names::default();
        let taken = ["-é x", "a/b", "A-B", "1.2", "test_group", ""].map(|it| names.take(it));
        assert_eq!(taken, ["___x", "a-b", "A-B-2", "1_2", "test_group-2", "_"]);
    }

    #[test]
    fn names_are_numbered_only_to_keep_their_order() {
        assert_eq!(in_order(&["a", "b"]), ["a", "b"]);
        assert_eq!(in_order(&["2", "10"]), ["1-2", "2-10"]);
        assert_eq!(in_order(&["a", "a-b"]), ["1-a", "2-a-b"]);
    }
}
