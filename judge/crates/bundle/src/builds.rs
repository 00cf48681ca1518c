//! What the bundler needs of whoever builds the workspace, and what it gives back.

use std::path::{Path, PathBuf};

use judge_model::{
    Access, Error, Inputs, Libraries, OnlineJudge, Program, Result, RustEdition, Source, Warnings,
};
use judge_process::{BuildFailure, Scratch};

pub trait Builds: Sync {
    /// The folder of the package whose library and crates `source` can use.
    fn package_of(&self, source: &Source) -> Option<PathBuf>;
    fn libraries(&self, package: &Path) -> Result<Libraries, BuildFailure>;
    fn build(&self, source: &Source) -> Result<Program, BuildFailure>;

    /// What cargo and rustc may read in the sandbox, for the package in `folder`.
    fn access(&self, folder: &Path) -> Access;

    /// Where a program in `language` finds the user's headers or modules, besides its own folder.
    fn search_path(&self, language: &str) -> Vec<PathBuf>;

    /// The cache's folder for `key`, which may be any text. If there is none, `fill` is given an
    /// empty folder, and says what it read.
    fn cached(&self, key: &str, fill: &mut dyn FnMut(&Path) -> Result<Inputs>) -> Result<PathBuf>;
}

/// What to bundle, and for whom.
pub struct Request<'a> {
    pub solution: &'a Source,
    /// The solution's file.
    pub path: &'a Path,
    /// Its row of the language table.
    pub language: &'a str,
    pub judge: &'a OnlineJudge,
    /// Whether to minify even a bundle that is within the source limit.
    pub minify: bool,
}

/// One file, within the online judge's source limit.
pub struct Bundle {
    pub content: Vec<u8>,
    /// Rust is compiled as it is bundled.
    pub built: Option<Built>,
    pub warnings: Warnings,
}

/// The very text of a bundle, built with the online judge's flags.
pub struct Built {
    pub edition: RustEdition,
    /// It can run for as long as this value lives.
    pub program: Program,
    pub(crate) _folder: Scratch,
}

/// Why there is no bundle.
pub enum Unbundled {
    /// The online judge would not take this solution either.
    Unfit(Error),
    Trouble(Error),
}

impl From<Error> for Unbundled {
    fn from(error: Error) -> Self {
        Self::Trouble(error)
    }
}
