//! What a package asks beyond the common rules: how its tests are made, and what it does to a
//! solution before that is built.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::{Bytes, Case, Source};

/// How to generate a package's tests. Planning does that, so every file of a plan exists.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    /// By case. Any other input is in the package.
    pub inputs: BTreeMap<String, Generation>,
    /// Gives the answer of each case that has none.
    pub solution: Option<Source>,
    /// By case, in place of `solution`.
    pub solutions: BTreeMap<String, Source>,
    /// The file that lists them, and the SHA-256 of each `CASE.in` and `CASE.out`.
    pub hashes: Option<(PathBuf, BTreeMap<String, String>)>,
    /// Test files may have been written on Windows, and are judged with LF for CRLF.
    pub from_windows: bool,
}

impl Recipe {
    pub fn solution_of(&self, case: &str) -> Option<&Source> {
        self.solutions.get(case).or(self.solution.as_ref())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Generation {
    /// Each reads what the one before it printed.
    pub pipeline: Vec<Invocation>,
    /// The names under which the last may write the input, if it does not print it.
    pub files: Vec<String>,
    /// Set if it may write other files of the case too: the name before their `.ans` and `.yaml`.
    pub stem: Option<String>,
    /// What `{seed}` in an argument stands for, modulo 2^31. Each is tried until a run ends well.
    pub seeds: Option<Range<u32>>,
}

#[derive(Debug, Clone)]
pub struct Invocation {
    pub generator: Source,
    pub args: Vec<String>,
}

/// BAPCtools' `answer_validators/`.
#[derive(Debug, Clone, Default)]
pub struct AnswerValidation {
    /// Every one must accept an answer.
    pub validators: Vec<Source>,
    /// Cases whose answer one of them must refuse.
    pub invalid: Vec<Case>,
}

/// The terms on which a package takes a solution. The default takes any as it is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    /// Kattis's codes. Empty allows all.
    pub languages: Vec<String>,
    pub code_limit: Option<Bytes>,
    /// Python 3 means PyPy, as it does on Kattis.
    pub wants_pypy: bool,
    /// C++ means C++23.
    pub wants_cpp23: bool,
    /// A solution is not a whole program, so one in a language with nothing `included` is refused.
    pub needs_grader: bool,
    /// Folders that are laid over a solution, by language code or `default`.
    pub included: BTreeMap<String, PathBuf>,
}
