//! Tries the drafts of a bundle on the compiler, smallest first, and settles on the first that
//! compiles.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, thread};

use judge_model::text::{escape, shown};
use judge_model::{Error, FileContext, Libraries, Program, Result, Warnings};
use judge_process::{BuildFailure, Cancel, Scratch};

use super::draft::Draft;
use super::package::Packages;
use super::prune::Pruning;
use super::source::Source;
use super::toolchain::{Compiled, NewerItem, Toolchain};
use super::{depth, leftovers};
use crate::builds::{Builds, Built, Bundle, Request, Unbundled};
use crate::joined::{fitted, too_large};

const MOST_WARNINGS: usize = 5;

/// Bundles a binary of the workspace, or a loose Rust file.
pub fn bundle(
    request: &Request,
    builds: &dyn Builds,
    cancel: &Cancel,
) -> Result<Bundle, Unbundled> {
    let &Request { solution, path, judge, .. } = request;
    if !judge.has_rust {
        return Err(Error::new(format!("{} does not take Rust", judge.name))
            .help("send it a solution in another language, or name another online judge with --to")
            .into());
    }
    // A loose file is built with the workspace's library too.
    let packages = match builds.package_of(solution).filter(|it| it.join("Cargo.toml").is_file()) {
        Some(folder) => {
            if judge_process::is_confined() {
                // Only a build may bring the lock file up to date there. It fails again, if at all,
                // where that matters.
                _ = builds.libraries(&folder);
            }
            Packages::load(&folder, &mut Toolchain::new(cancel, builds.access(&folder))?, builds)?
        }
        None => Packages::none(path.parent().unwrap_or(path)),
    };
    depth::on_large_stack(|| {
        let draft =
            Draft::new(request, &packages, builds).map_err(|error| match cancel.check() {
                Ok(()) => Unbundled::Unfit(error),
                Err(interrupted) => Unbundled::Trouble(interrupted),
            })?;
        Trial { request, builds, cancel, packages: &packages, draft: &draft }.run()
    })?
}

struct Trial<'a> {
    request: &'a Request<'a>,
    builds: &'a dyn Builds,
    cancel: &'a Cancel,
    packages: &'a Packages,
    draft: &'a Draft<'a>,
}

impl Trial<'_> {
    fn run(&self) -> Result<Bundle, Unbundled> {
        let &Request { solution, path, judge, minify, .. } = self.request;
        let scratch = Scratch::new()?;
        let unfit = |error: Error| Unbundled::Unfit(error.at(shown(path)));

        let (mut rejection, mut last) = (None, None);
        for pruning in [Pruning::Items, Pruning::Modules, Pruning::Nothing] {
            let pruned = self.draft.pruned(pruning);
            let content =
                fitted(judge, minify, |minify| pruned.write(minify)).map_err(unfit)?.content;
            let oversize = || too_large(judge, "the bundle", &content, || pruned.parts());
            // A larger draft would fail these two checks too. An earlier failure is the better one
            // to report, since this one may lie in code that the solution never uses.
            match (pruned.leftover().or_else(oversize), &rejection) {
                (Some(error), None) => return Err(unfit(error)),
                (Some(_), Some(_)) => break,
                (None, _) if last.as_ref() == Some(&content) => continue,
                (None, _) => {}
            }
            let text = String::from_utf8_lossy(&content);
            let complaint = match self.compile(&text, scratch.path())? {
                Ok((program, warnings)) => {
                    let built = Built { edition: self.draft.edition, program, _folder: scratch };
                    return Ok(Bundle { content, built: Some(built), warnings });
                }
                Err(complaint) => complaint,
            };
            if rejection.is_none() {
                let error = pruned.procedural_macro(&text, &complaint, judge);
                rejection = error.or_else(|| Some(self.rejection(&text, &complaint)));
            }
            last = Some(content);
        }
        // A mistake in the source is better shown at its own file and line than at the bundle's.
        if let Err(failure @ BuildFailure::Rejected(_)) = self.builds.build(solution) {
            return Err(Unbundled::Unfit(failure.into_error("solution", solution)));
        }
        Err(unfit(rejection.expect("the first draft is always tried")))
    }

    fn compile(&self, text: &str, scratch: &Path) -> Result<Compiled<(Program, Warnings)>> {
        let (judge, cancel, folder) =
            (self.request.judge, self.cancel, &self.packages.own().folder);
        let file = scratch.join("main.rs");
        fs::write(&file, text).on("write", &file)?;
        let mut flags = vec![OsString::from(format!("--edition={}", self.draft.edition))];
        flags.extend(judge.flags.iter().map(OsString::from));
        flags.extend(judge_process::stack_link_flag().map(|it| format!("-Clink-arg={it}").into()));
        let crates = self.crates(text)?;
        flags.extend(crates.arguments());
        let mut access = self.builds.access(folder);
        access.readable.extend(crates.folders().into_iter().map(Into::into));
        access.writable.push(scratch.to_owned());
        let toolchain = || Toolchain::new(cancel, access.clone());

        let check = || {
            let version = judge.rust_version.as_ref()?;
            let newer = toolchain().ok()?.newer_than(version, &flags, scratch, folder);
            let warning = |NewerItem { line, since }| {
                format!("`{}` needs Rust {since}, and {} has {version}", escape(line), judge.name)
            };
            Some(newer.into_iter().take(MOST_WARNINGS).map(warning).collect())
        };
        thread::scope(|scope| {
            let checking = thread::Builder::new().spawn_scoped(scope, check);
            let compiled = toolchain()?.compile(&flags, scratch, folder)?;
            let warnings = checking.ok().and_then(|it| it.join().ok()?).unwrap_or_default();
            Ok(compiled.map(|program| (program, warnings)))
        })
    }

    /// Builds the online judge's crates that `text` names, to offer rustc those and no others.
    fn crates(&self, text: &str) -> Result<Libraries> {
        let named: Vec<_> =
            self.draft.staying.iter().filter(|it| text.contains(&it.name)).collect();
        if named.is_empty() {
            return Ok(Libraries::default());
        }
        let built = self.builds.libraries(&self.packages.own().folder);
        let built = built.map_err(|it| it.into_error("solution", self.request.solution))?;
        let mut offered = Libraries { packages: built.packages, ..Libraries::default() };
        for dependency in named {
            let package = &self.packages.0[dependency.package];
            let file = offered.packages.get(&package.id).ok_or_else(|| {
                Error::new(format!("cargo did not build the crate `{}`", package.name)).help(
                    "crates are built with a library or a binary: create src/lib.rs, even empty",
                )
            })?;
            offered.crates.insert(dependency.name.clone(), file.clone());
        }
        Ok(offered)
    }

    fn rejection(&self, text: &str, complaint: &str) -> Error {
        let (edition, written) = (self.draft.edition, &self.draft.written_for);
        let other = [written.end(), written.start()].into_iter().find(|it| **it != edition);
        let source = Source::reparse(text.to_owned());
        let remedy = match (source.ok().as_ref().and_then(leftovers::likely_cause), other) {
            (Some(cause), _) => cause.to_owned(),
            (None, Some(written)) => format!(
                "some of the code is written for edition {written}; avoid what {edition} does not \
                 allow, or choose another: by `edition` under [judges.NAME] in judge.toml, or \
                 `bundle --edition`"
            ),
            _ => "the lines above are the bundle's, in which each library is a module".to_owned(),
        };
        let complaint = complaint.trim_end();
        Error::new(format!("the bundle does not compile in edition {edition}:\n{complaint}"))
            .help(remedy)
    }
}
