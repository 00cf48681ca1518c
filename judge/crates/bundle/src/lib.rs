//! Makes one file of a solution, its modules and the part of the library that it uses.
//!
//! Each pass parses a text and edits it by byte range, so what it leaves alone stays as written:
//! `inline` makes one text of each crate, `join` one of both, `prune` drops what is unused and
//! `edition` adapts the rest. `draft` tries the results on the compiler, smallest first.

mod cfg;
mod depth;
mod draft;
mod edit;
mod edition;
mod examples;
mod inline;
mod join;
mod leftovers;
mod macros;
mod outline;
mod package;
mod prune;
mod source;
mod toolchain;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use draft::Draft;

pub use draft::Unbundled;
use judge_model::{Error, Libraries, OnlineJudge, Program, Result, RustEdition, Source};
use judge_process::{BuildFailure, Cancel, Scratch};
use package::{CargoPackage, Dependency};
use toolchain::Toolchain;

/// What the bundler needs of whoever builds the workspace.
pub trait Builds: Sync {
    /// The folder of the package whose library and crates `source` can use.
    fn package_of(&self, source: &Source) -> Option<PathBuf>;
    fn libraries(&self, package: &Path) -> Result<Libraries, BuildFailure>;
    fn build(&self, source: &Source) -> Result<Program, BuildFailure>;
}

/// A file that has just compiled alone.
pub struct Bundle {
    pub text: String,
    pub edition: RustEdition,
    /// That very text, built with the online judge's flags. It can run for as long as the bundle lives.
    pub program: Program,
    _folder: Scratch,
}

/// Bundles `solution`, a binary of the workspace or a loose Rust file, for `judge`.
pub fn bundle(
    solution: &Source,
    judge: &OnlineJudge,
    workspace: &dyn Builds,
    cancel: &Cancel,
) -> Result<Bundle, Unbundled> {
    depth::on_large_stack(|| make(solution, judge, workspace, cancel))?
}

fn make(
    solution: &Source,
    judge: &OnlineJudge,
    workspace: &dyn Builds,
    cancel: &Cancel,
) -> Result<Bundle, Unbundled> {
    if !judge.has_rust {
        return Err(Error::new(format!("{} does not take Rust", judge.name))
            .help("send it a solution in another language, or name another online judge with --to")
            .into());
    }
    let path = solution.path().filter(|path| path.is_file()).ok_or_else(|| {
        Error::new(format!("{solution}: only a source file can be bundled"))
            .help("give the file that holds `main`")
    })?;

    let mut toolchain = Toolchain::new(cancel)?;
    // A loose file is built with the workspace's library too.
    let package = match workspace.package_of(solution).filter(|it| it.join("Cargo.toml").is_file())
    {
        Some(folder) => CargoPackage::load(&folder, &mut toolchain)?,
        None => CargoPackage::none(path.parent().unwrap_or(path)),
    };
    let draft = Draft::new(path, &package).map_err(Unbundled::Unfit)?;
    let edition = judge.edition.unwrap_or(package.edition);
    let (offered, _) = draft.crates(judge);
    let mut flags = vec![OsString::from(format!("--edition={edition}"))];
    flags.extend(judge.flags.iter().map(OsString::from));
    flags.extend(extern_flags(&offered, solution, &package.folder, workspace)?);

    let scratch = Scratch::new()?;
    let mut was_rejected = false;
    let finished = draft.finish(judge, edition, |text| {
        let compiled = toolchain.compile(text, &flags, scratch.path(), &package.folder)?;
        was_rejected |= compiled.is_err();
        Ok(compiled)
    });
    // A mistake in the source is better shown at its own file and line than at the bundle's.
    if matches!(finished, Err(Unbundled::Unfit(_)))
        && was_rejected
        && let Err(failure @ BuildFailure::Rejected(_)) = workspace.build(solution)
    {
        return Err(Unbundled::Unfit(failure.into_error("solution", solution)));
    }
    let (text, program) = finished?;
    Ok(Bundle { text, edition, program, _folder: scratch })
}

/// Builds `crates`, and gives the flags that offer rustc those and no others.
fn extern_flags(
    crates: &[&Dependency],
    solution: &Source,
    package: &Path,
    workspace: &dyn Builds,
) -> Result<Vec<OsString>> {
    if crates.is_empty() {
        return Ok(Vec::new());
    }
    let built = workspace.libraries(package).map_err(|it| it.into_error("solution", solution))?;
    let mut offered = Libraries::default();
    for dependency in crates {
        let file = built.packages.get(&dependency.id).ok_or_else(|| {
            Error::new(format!("cargo did not build the crate `{}`", dependency.package))
                .help("crates are built with a library or a binary: create src/lib.rs, even empty")
        })?;
        offered.crates.insert(dependency.name.clone(), file.clone());
    }
    Ok(offered.arguments())
}
