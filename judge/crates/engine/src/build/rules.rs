//! Reads the Makefile rules in which a compiler says what it read.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_model::{Input, Inputs};

/// Files here go by their stamps: there are too many to read on every run.
const SYSTEM_FOLDERS: [&str; 5] = ["/usr", "/lib", "/Library", "/Applications", "/opt/homebrew"];
/// On Windows a compiler lies anywhere, in a folder that has one of these names.
const MINGW_FOLDERS: [&str; 6] = ["mingw", "mingw32", "mingw64", "ucrt64", "clang64", "w64devkit"];

/// What a compiler `printed` that it read: rules, and the linker's files, one on each line.
pub fn inputs(printed: &str, searched: &[PathBuf]) -> Inputs {
    let mut files = prerequisites(printed);
    if files.is_empty() || files.iter().any(|file| file.is_relative() || !file.exists()) {
        return vec![Input::Unknown];
    }
    files.retain(|file| file.is_file());
    let mut inputs = rivals(&files, searched);
    let mut own = files.iter().filter(|file| !is_system(file)).flat_map(std::fs::read);
    if own.any(|text| reads_unreported(&String::from_utf8_lossy(&text))) {
        inputs.insert(Input::Unknown);
    }
    let input =
        |file: PathBuf| if is_system(&file) { Input::Stamp(file) } else { Input::File(file) };
    inputs.extend(files.into_iter().map(input));
    for line in printed.lines() {
        if let Some(name) = line.strip_prefix("# env-dep:").and_then(|it| it.split('=').next()) {
            inputs.insert(Input::Variable(name.to_owned()));
        }
        // Some linkers name the member too: `libm.a(sin.o)`.
        let archive = line.strip_suffix(')').and_then(|it| it.rsplit_once('('));
        let linked = Path::new(archive.map_or(line, |it| it.0));
        inputs.extend(
            (linked.is_absolute() && linked.is_file()).then(|| Input::Stamp(linked.into())),
        );
    }
    inputs.into_iter().collect()
}

/// A compiler reports neither what its assembler reads, nor a header that it asked for in vain.
/// The name of that header can be read from the source, unless a macro makes it.
fn reads_unreported(source: &str) -> bool {
    let after = |word| source.split(word).skip(1);
    let mut asked = after("__has_include").filter_map(|rest| rest.trim_start().strip_prefix('('));
    source.contains(".incbin")
        || after(".include").any(|rest| rest.trim_start().starts_with(['"', '\\']))
        || asked.any(|name| !name.trim_start().starts_with(['"', '<']))
}

fn is_system(file: &Path) -> bool {
    let is_of_mingw = |part: &OsStr| MINGW_FOLDERS.iter().any(|it| part.eq_ignore_ascii_case(it));
    SYSTEM_FOLDERS.iter().any(|folder| file.starts_with(folder))
        || (cfg!(windows) && file.iter().any(is_of_mingw))
}

/// The places in which a new header would be found before one of `files`.
fn rivals(files: &BTreeSet<PathBuf>, searched: &[PathBuf]) -> BTreeSet<Input> {
    let beside = files.iter().filter(|file| !is_system(file)).filter_map(|file| file.parent());
    let folders: BTreeSet<&Path> = searched.iter().map(PathBuf::as_path).chain(beside).collect();
    let mut places = BTreeSet::new();
    for file in files {
        for name in searched.iter().flat_map(|folder| file.strip_prefix(folder)) {
            places.extend(folders.iter().map(|folder| folder.join(name)));
        }
        // By which name the compiler found it in a folder of its own is not reported.
        for name in file.ancestors().skip(1).take(3).flat_map(|it| file.strip_prefix(it)) {
            places.extend(searched.iter().map(|folder| folder.join(name)));
        }
    }
    let rival = |place: &PathBuf| match place.ancestors().take_while(|it| !it.exists()).last() {
        // One missing folder stands for all that could be in it.
        Some(missing) => Input::Stamp(missing.into()),
        None => Input::File(place.clone()),
    };
    let local = (!searched.is_empty()).then(|| Input::Stamp("/usr/local/include".into()));
    places.difference(files).map(rival).chain(local).collect()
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
    #[cfg(unix)]
    fn a_file_of_the_system_counts_by_its_stamp_and_a_lost_one_is_unknown() {
        assert_eq!(inputs("a.o: /usr/bin/env", &[]), [Input::Stamp("/usr/bin/env".into())]);
        for printed in ["a.o: /usr/bin/env /usr/include/no/such.h", ""] {
            assert_eq!(inputs(printed, &[]), [Input::Unknown]);
        }
    }

    #[test]
    fn rules_give_their_prerequisites_with_spaces_restored() {
        let rules = "a.o: my\\ dir/a.c \\\n b\\#1.h\n\nb.h:\n# env-dep:X=a: b\n";
        assert_eq!(prerequisites(rules), ["b#1.h", "my dir/a.c"].map(PathBuf::from).into());
    }
}
