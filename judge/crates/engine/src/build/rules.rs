//! Reads the Makefile rules in which a compiler says what it read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_model::{Input, Inputs};

/// Headers here change only with the compiler, and are too many to hash on every run.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/include", "/usr/lib", "/Library", "/Applications"];

/// The files and variables that `rules` name, and each place in which a new header would be found
/// before one of those in the `searched` folders.
pub fn inputs(rules: &str, searched: &[PathBuf]) -> Inputs {
    let mut files = prerequisites(rules);
    files.retain(|file| !SYSTEM_FOLDERS.iter().any(|folder| file.starts_with(folder)));
    let beside = files.iter().filter_map(|file| file.parent());
    let folders: BTreeSet<&Path> = searched.iter().map(PathBuf::as_path).chain(beside).collect();
    let names = files.iter().flat_map(|file| searched.iter().flat_map(|it| file.strip_prefix(it)));
    let rivals = names.flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let places: BTreeSet<PathBuf> = rivals.chain(files.iter().cloned()).collect();

    let variables = rules.lines().filter_map(|it| it.strip_prefix("# env-dep:")?.split('=').next());
    let variables = variables.map(|name| Input::Variable(name.to_owned()));
    let lost = files.iter().any(|file| !file.exists()).then_some(Input::Unknown);
    places.into_iter().map(Input::File).chain(variables).chain(lost).collect()
}

/// The files that Makefile rules, as compilers write them, depend on.
pub fn prerequisites(rules: &str) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for rule in rules.replace("\\\n", " ").lines().filter(|line| !line.starts_with('#')) {
        let Some((_, list)) = rule.split_once(": ") else { continue };
        let list = list.replace("\\ ", "\0").replace("\\#", "#");
        for name in list.split(' ').filter(|name| !name.is_empty()) {
            let name = name.replace('\0', " ");
            // gcc doubles a dollar sign, and rustc does not.
            let plain = !name.contains("$$") || Path::new(&name).exists();
            files.insert(PathBuf::from(if plain { name } else { name.replace("$$", "$") }));
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_give_their_prerequisites_with_spaces_restored() {
        let rules = "a.o: my\\ dir/a.c \\\n b\\#1.h\n\nb.h:\n# env-dep:X=a: b\n";
        assert_eq!(prerequisites(rules), ["b#1.h", "my dir/a.c"].map(PathBuf::from).into());
    }
}
