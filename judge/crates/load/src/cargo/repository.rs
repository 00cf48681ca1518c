//! Finds the packages of an adopted repository, and makes a problem of each binary.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use judge_model::{Source, Warnings};

use super::package::CargoPackage;
use crate::files::{file_name, file_stem, list, name_of, relative};

/// No package lies below a folder of one of these names beside a manifest, or at the top.
const NOT_SEARCHED: [&str; 7] =
    ["target", "vendor", "node_modules", "test", "tests", "testcases", "testdata"];

#[derive(Default)]
pub struct Repository {
    /// Each with what the ids of its binaries start with, if their names are not enough.
    packages: Vec<(CargoPackage, Option<String>)>,
    pub problems: BTreeMap<String, Adopted>,
    /// Of manifests that cannot be read.
    pub warnings: Warnings,
}

/// A binary, and where other tools would keep its cases.
pub struct Adopted {
    pub source: Source,
    pub package: PathBuf,
    pub url: Option<String>,
    /// cargo-compete's file.
    pub suite: PathBuf,
    /// oj's folder.
    pub tests: PathBuf,
}

impl Repository {
    /// With the packages at any depth in `folders`, which count from `root`.
    pub fn find(root: &Path, folders: &[PathBuf]) -> Self {
        let mut found = Self::default();
        let mut unread: Vec<PathBuf> =
            folders.iter().rev().map(|it| root.join(it).components().collect()).collect();
        while let Some(folder) = unread.pop() {
            let mut entries = list(&folder).unwrap_or_default();
            let has_manifest = entries.iter().any(|(path, _)| path.ends_with("Cargo.toml"));
            if has_manifest
                && found.packages().all(|it| it.folder.as_os_str() != folder.as_os_str())
            {
                match CargoPackage::at(&folder) {
                    Ok(package) => found.packages.extend(package.map(|it| (it, None))),
                    Err(error) => found.warnings.push(format!("{}; it is skipped", error.message)),
                }
            }
            if has_manifest || folder == root {
                entries.retain(|(path, _)| !NOT_SEARCHED.iter().any(|name| path.ends_with(name)));
            }
            let inner = entries.into_iter().filter(|it| it.1 && !it.0.is_symlink());
            unread.extend(inner.map(|(path, _)| path).rev());
        }
        found.name_problems(root);
        found
    }

    /// A package that shares a binary's name with another puts its folder before all its ids.
    fn name_problems(&mut self, root: &Path) {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for (name, _) in self.packages().flat_map(|package| &package.binaries) {
            *counts.entry(name.clone()).or_default() += 1;
        }
        for (package, prefix) in &mut self.packages {
            let folder = relative(&package.folder, root);
            if folder != Path::new("") && package.binaries.iter().any(|it| counts[&it.0] > 1) {
                let path = name_of(folder);
                let words = path.split(|c: char| !c.is_alphanumeric() && c != '_');
                *prefix = Some(Vec::from_iter(words.filter(|it| !it.is_empty())).join("-"));
            }
            for (name, path) in &package.binaries {
                let plain = match prefix {
                    None => name.clone(),
                    Some(prefix) if package.binaries.len() == 1 && *name == package.name => {
                        prefix.clone()
                    }
                    Some(prefix) if name.starts_with(&format!("{prefix}-")) => name.clone(),
                    Some(prefix) => format!("{prefix}-{name}"),
                };
                let mut ids =
                    [plain.clone()].into_iter().chain((2..).map(|n| format!("{plain}-{n}")));
                let id =
                    ids.find(|id| !self.problems.contains_key(id)).expect("the ids have no end");
                self.problems.insert(id, Adopted::new(package, name, path));
            }
        }
    }

    pub fn packages(&self) -> impl Iterator<Item = &CargoPackage> {
        self.packages.iter().map(|(package, _)| package)
    }

    /// The problem whose main file or foreign test data `path` is, or lies in.
    pub fn owner(&self, path: &Path) -> Option<&str> {
        let owns = |it: &Adopted| {
            it.source.path() == Some(path) || it.suite == path || path.starts_with(&it.tests)
        };
        let extends = |it: &Adopted| path.starts_with(it.suite.with_extension(""));
        self.problems.iter().find(|(_, it)| owns(it) || extends(it)).map(|(id, _)| id.as_str())
    }

    /// A file that cargo would find with no manifest changed, and that would get this id.
    pub fn place_for(&self, id: &str, root: &Path) -> Option<PathBuf> {
        let open = || {
            let all = self.packages.iter().filter(|(it, _)| it.finds_binaries);
            all.filter(|(it, _)| it.folder == root || it.folder.join("src/bin").is_dir())
        };
        let after = |start: &str| id.strip_prefix(start)?.strip_prefix('-');
        let named = open().find_map(|(package, prefix)| match prefix {
            Some(prefix) => Some((package, after(prefix)?)),
            None => after(&package.name).map(|_| (package, id)),
        });
        let is_alone = open().count() == 1;
        let general =
            || open().find(|(it, prefix)| prefix.is_none() && (is_alone || it.folder == root));
        let (package, name) = named.or_else(|| Some((&general()?.0, id)))?;
        Some(package.folder.join(format!("src/bin/{name}.rs")))
    }
}

impl Adopted {
    fn new(package: &CargoPackage, name: &str, path: &Path) -> Self {
        let folder = &package.folder;
        let own_folder =
            path.parent().filter(|it| path.ends_with("main.rs") && !it.ends_with("src"));
        let short = own_folder.map_or_else(|| file_stem(path), file_name);
        let (alias, url) = package.compete_entry(name).unwrap_or((&short, None));
        let tests = match own_folder {
            Some(own) if package.binaries.len() > 1 || own.join("test").is_dir() => {
                own.join("test")
            }
            _ if package.binaries.len() == 1 || *path == folder.join("src/main.rs") => {
                folder.join("test")
            }
            _ => folder.join("test").join(&short),
        };
        Self {
            source: Source::Binary {
                name: name.to_owned(),
                path: path.to_owned(),
                package: folder.clone(),
            },
            package: folder.clone(),
            url: url.map(str::to_owned),
            suite: folder.join(format!("testcases/{alias}.yml")),
            tests,
        }
    }
}
