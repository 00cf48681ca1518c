//! Tells whether a Python program is known to load nothing but the standard library, so that its
//! verdicts can be reused as a compiled program's are. In doubt, it is not.

use std::path::{Path, PathBuf};

use judge_model::{Input, Inputs};
use judge_process::RealPath;

use super::languages::Row;

/// Modules that load no code and no data of the user's, and the commoner ones that they import.
const MODULES: &str = "__future__ abc array bisect cmath collections copy dataclasses decimal enum \
    fractions functools gc graphlib heapq io itertools keyword math numbers operator os queue \
    random re reprlib resource statistics string struct sys threading time types typing warnings";

/// Words by which a program can reach other files.
const REACHING: &str = "__import__ __builtins__ __file__ __loader__ __spec__ eval exec getattr \
    modules open FileIO fdopen system popen";

/// The files that must stay absent for the program to load only the standard library. `None` if
/// it may load more.
pub fn shadows(row: &Row, files: &[PathBuf]) -> Option<Inputs> {
    let [main] = files else { return None };
    let is_plain = |word: &String| word == "{main}" || word.starts_with('-') && word.len() == 2;
    if !row.starts_python() || !row.run[1..].iter().all(is_plain) {
        return None;
    }
    let has_more_places = ["PYTHONPATH", "PYTHONHOME"].map(std::env::var_os) != [None, None];
    if has_more_places || !stands_alone(&std::fs::read_to_string(main).ok()?) {
        return None;
    }
    // Python looks beside the file that a link leads to.
    let folder = main.real_path().ok()?.parent().map(Path::to_owned)?;
    let names = MODULES.split(' ').flat_map(|it| [format!("{it}.py"), format!("{it}/__init__.py")]);
    let places = names.map(|name| folder.join(name));
    places.map(|place| (!place.exists()).then_some(Input::File(place))).collect()
}

fn stands_alone(source: &str) -> bool {
    // The usual way to read all of stdin, or to write to stdout.
    let streams = ["open(0)", "open(0,", "open(1,"];
    let source = streams.iter().fold(source.to_owned(), |text, it| text.replace(it, "("));
    let reaches = |word: &str| {
        REACHING.split(' ').any(|it| it == word)
            || ["execl", "execv", "spawn", "posix_spawn"].iter().any(|it| word.starts_with(it))
    };
    !words(&source).any(reaches) && source.split(['\n', '\r', ';']).all(imports_only_the_library)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// True of a statement that imports nothing, too.
fn imports_only_the_library(statement: &str) -> bool {
    let is_known = |module: &str| {
        let first = module.split_whitespace().next().and_then(|name| name.split('.').next());
        first.is_some_and(|first| MODULES.split(' ').any(|it| it == first))
    };
    match (words(statement).any(|word| word == "import"), statement.trim().split_once(' ')) {
        (false, _) => true,
        _ if statement.contains('\\') => false,
        (_, Some(("import", modules))) => modules.split(',').all(is_known),
        (_, Some(("from", rest))) => is_known(rest),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_stands_alone_only_if_it_plainly_does() {
        for source in [
            "print(sum(map(int, open(0))))",
            "import sys, os.path as p; from collections.abc import *\n  import math",
            "important = 1",
        ] {
            assert!(stands_alone(source), "{source}");
        }
        for source in [
            "import numpy",
            "import sys, mine",
            "import sys, \\\n mine",
            "from . import sys",
            "from mine import math",
            "if 1: import mine",
            "import\tmine",
            "__import__('mine')",
            "print(open('table').read())",
            "import os; os.execv('a', [])",
        ] {
            assert!(!stands_alone(source), "{source}");
        }
    }
}
