//! What a package asks beyond the common rules: how its tests are made, and what it does to a
//! solution before that is built.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Bytes, Source};

/// How to generate a package's tests. Planning does that, so every file of a plan exists.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    /// By case. Any other input is in the package.
    pub inputs: BTreeMap<String, Generation>,
    /// Gives the answer of each case that has none.
    pub solution: Option<Source>,
    /// The file that lists them, and the SHA-256 of each `CASE.in` and `CASE.out`.
    pub hashes: Option<(PathBuf, BTreeMap<String, String>)>,
    /// Test files may have been written on Windows, and are judged with LF for CRLF.
    pub from_windows: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Generation {
    pub generator: Source,
    pub args: Vec<String>,
    /// The names under which it may write the input, if it does not print it.
    pub files: Vec<String>,
}

/// The terms on which a Kattis package takes a solution. The default takes any as it is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    /// Kattis's codes. Empty allows all.
    pub languages: Vec<String>,
    pub code_limit: Option<Bytes>,
    /// Python 3 means PyPy, as it does on Kattis.
    pub wants_pypy: bool,
    /// Folders that are laid over a solution, by language code or `default`.
    pub included: BTreeMap<String, PathBuf>,
}
