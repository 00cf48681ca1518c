//! Which Cargo package a Rust program is built with, and which packages share a cargo call.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_load::CargoPackage;
use judge_model::text::shown;
use judge_model::{Error, Files, Input, Inputs, Result, Source};
use judge_process::RealPath;

use super::builder::Builder;
use super::inputs::with_included;

impl Builder {
    /// The folder of the package whose crates `source` can use.
    pub fn package_of(&self, source: &Source) -> Option<PathBuf> {
        match source {
            Source::Binary { package, .. } => Some(package.clone()),
            Source::Files(files) => {
                let of_problem = files.path.ancestors().find_map(|it| self.crates_of.get(it));
                let solutions = || Some(self.workspace.as_ref()?.join("solutions"));
                let holder = || self.holder(files).map(|package| package.folder.clone());
                of_problem.cloned().or_else(holder).or_else(solutions)
            }
            Source::Command(_) => None,
        }
    }

    /// The package, other than the workspace's `solutions`, that has the file among its sources.
    fn holder(&self, files: &Files) -> Option<Arc<CargoPackage>> {
        let file = files.path.real_path().ok()?;
        let folder = file.ancestors().skip(1).find(|it| it.join("Cargo.toml").is_file())?;
        let package = self.package(folder).ok()?;
        let is_source = ["src", "examples"].iter().any(|name| file.starts_with(folder.join(name)))
            || package.binaries.iter().any(|(_, main)| *main == file);
        let is_ours = self.workspace.as_ref().is_some_and(|root| folder == root.join("solutions"));
        (is_source && !is_ours).then_some(package)
    }

    /// The binary that a file given by its path is the main file of. Cargo then builds it, in its
    /// package's edition and with its features.
    pub(super) fn as_binary(&self, source: &Source) -> Option<Source> {
        let Source::Files(files) = source else { return None };
        let is_plain = files.flags.is_empty() && files.beside.is_none() && self.is_rust(source);
        let package = is_plain.then(|| self.holder(files))??;
        let path = files.path.real_path().ok()?;
        let (name, _) = package.binaries.iter().find(|(_, main)| *main == path)?;
        Some(Source::Binary { name: name.clone(), path, package: package.folder.clone() })
    }

    pub(super) fn package(&self, folder: &Path) -> Result<Arc<CargoPackage>> {
        let read = || {
            CargoPackage::at(folder)?.map(Arc::new).ok_or_else(|| {
                let manifest = shown(&folder.join("Cargo.toml"));
                Error::new(format!("there is no {manifest} with a package to build this with"))
                    .help("restore it, or give the file with --solution")
            })
        };
        let mut known = self.packages.lock().expect("no holder panics");
        known.entry(folder.to_owned()).or_insert_with(read).clone()
    }

    /// The folder that the paths in the compiler's messages about `source` count from.
    pub fn root_of(&self, source: &Source) -> PathBuf {
        let package = self.package_of(source).and_then(|folder| self.package(&folder).ok());
        package.map_or(".".into(), |package| package.workspace_root().to_owned())
    }

    /// What every program of a package is made of: its library and those that it names by path.
    pub(super) fn package_inputs(&self, folder: &Path) -> Inputs {
        let find = || {
            let (mut folders, mut inputs, mut next) = (vec![folder.to_owned()], Inputs::new(), 0);
            while let Some(folder) = folders.get(next).cloned() {
                next += 1;
                let package = self.package(&folder).ok();
                let library = package.as_ref().and_then(|it| it.library());
                inputs
                    .extend(with_included(vec![library.unwrap_or(folder.join("src/lib.rs"))], &[]));
                // Not the lock file, which the first build may write.
                let root = package.as_ref().map_or(&*folder, |it| it.workspace_root());
                inputs.extend([root, &folder].map(|it| Input::File(it.join("Cargo.toml"))));
                for local in package.iter().flat_map(|it| it.local_dependencies()) {
                    folders.extend((!folders.contains(&local)).then_some(local));
                }
            }
            inputs
        };
        let mut known = self.library.lock().expect("no holder panics");
        known.entry(folder.to_owned()).or_insert_with(find).clone()
    }
}

/// Packages that one cargo call builds.
pub(super) type Call = Vec<Arc<CargoPackage>>;

/// Puts the members of a workspace that have one binary each into one call, since a call reads
/// every member's manifest. Binaries of one name would overwrite each other, so they stay apart.
pub(super) fn calls(packages: Vec<Arc<CargoPackage>>) -> Vec<Call> {
    let (mut alone, mut shared) = (Vec::new(), BTreeMap::<_, Call>::new());
    let mut counts = BTreeMap::<_, usize>::new();
    for package in packages {
        let [(name, _)] = &package.binaries[..] else {
            alone.push(vec![package]);
            continue;
        };
        let root = package.workspace_root().to_owned();
        let count = counts.entry((root.clone(), name.clone())).or_default();
        *count += 1;
        shared.entry((root, *count)).or_default().push(package);
    }
    alone.into_iter().chain(shared.into_values()).collect()
}
