//! Which files a verdict can depend on, and whose verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use judge_load::Workspace;
use judge_load::ignored::{is_clutter, is_document};
use judge_model::Input;
use judge_process::RealPath;

use crate::build::Builder;
use crate::plan::Job;

/// What lies directly in a workspace and counts. `Cargo.lock` does not: the build writes it.
const FOLDERS: [&str; 4] = ["solutions", "problems", "testdata", ".cargo"];
const CONFIGS: [&str; 4] = ["judge.toml", "Cargo.toml", "rust-toolchain.toml", "rust-toolchain"];

#[derive(Debug, PartialEq, Eq)]
pub enum Concern {
    Everything,
    Problems(BTreeSet<String>),
}

/// Every path is absolute.
#[derive(Default)]
pub struct Scope {
    root: Option<PathBuf>,
    /// Folders in which all counts, at any depth.
    trees: BTreeSet<PathBuf>,
    /// Those of adopted packages.
    manifests: BTreeSet<PathBuf>,
    /// The inputs of the programs that were judged or did the judging, and whose they are.
    users: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Scope {
    /// Adds a workspace, with the folders that its `judge.toml` names.
    pub fn add_workspace(&mut self, workspace: &Workspace) {
        let root = self.root.insert(workspace.root.clone());
        self.trees.extend(FOLDERS.map(|name| root.join(name)));
        // Not a package's whole folder, which may hold builds.
        for package in workspace.repository.packages() {
            let parts = ["src", "test", "testcases"];
            self.trees.extend(
                parts.map(|name| package.folder.join(name)).into_iter().filter(|it| it.is_dir()),
            );
            self.manifests.insert(package.folder.join("Cargo.toml"));
        }
        let tests = workspace.repository.problems.values().map(|it| &it.tests);
        self.trees.extend(tests.filter(|it| it.is_dir()).cloned());
        let includes = workspace.config.include.iter().map(|folder| plain(&root.join(folder)));
        // `include = ["."]` would bring in the judge's own builds.
        self.trees.extend(includes.filter(|folder| !root.starts_with(folder)));
    }

    pub fn add_tests(&mut self, folder: &Path) {
        self.trees.insert(plain(folder));
    }

    pub fn add_programs(&mut self, job: &Job, builder: &Builder) {
        let (judging, solutions) = (&job.problem.judging, job.solutions.iter());
        let tools = judging.checkers.iter().chain(&judging.interactor);
        for source in tools.chain(solutions.map(|it| &it.solution.source)) {
            let (inputs, folder) =
                (builder.inputs_of(source), source.path().filter(|it| it.is_dir()));
            self.trees.extend(folder.map(plain));
            for path in
                inputs.iter().filter_map(Input::path).filter(|it| !it.is_dir()).chain(folder)
            {
                self.users.entry(plain(path)).or_default().insert(job.problem.id.clone());
            }
        }
    }

    /// The folders to watch, and for each whether its subfolders count. A file is watched through
    /// its folder, because an editor may put another file in its place.
    pub fn folders(&self) -> BTreeMap<PathBuf, bool> {
        let parents = self
            .trees
            .iter()
            .chain(self.users.keys())
            .chain(&self.manifests)
            .filter_map(|it| it.parent());
        let flat = parents.filter(|folder| folder.is_dir() && self.below_tree(folder).is_none());
        let flat = flat.map(|folder| (folder.to_owned(), false));
        flat.chain(self.trees.iter().map(|tree| (tree.clone(), true))).collect()
    }

    /// Whether `path` is a file that counts, or a folder that may hold one.
    pub fn holds(&self, path: &Path) -> bool {
        let is_config = |root: &PathBuf| CONFIGS.iter().any(|name| root.join(name) == path);
        match self.below_tree(path) {
            _ if self.users.contains_key(path) || self.manifests.contains(path) => true,
            Some(rest) => {
                !rest.iter().any(is_clutter) && !is_document(rest) && !self.is_build_folder(path)
            }
            None => self.root.as_ref().is_some_and(is_config),
        }
    }

    /// Whose verdicts may change with `path`, which the scope holds.
    pub fn concern(&self, path: &Path, workspace: Option<&Workspace>) -> Concern {
        let mut ids: BTreeSet<String> =
            path.ancestors().filter_map(|it| self.users.get(it)).flatten().cloned().collect();
        let inside = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        let parts: Vec<&str> = inside.into_iter().flatten().filter_map(OsStr::to_str).collect();
        let is_problem = |id: &str| workspace.is_some_and(|workspace| workspace.has(id));
        let adopted = workspace.and_then(|workspace| workspace.repository.owner(path));
        let owner = match parts[..] {
            _ if adopted.is_some() => adopted,
            ["problems" | "testdata", id, _, ..] => Some(id),
            ["testdata", file] => {
                let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
                workspace.and_then(|workspace| workspace.flat_owner(stem))
            }
            ["solutions", "src", "bin", file] => file.strip_suffix(".rs").or_else(|| {
                let (id, _) = file.rsplit_once('.')?;
                workspace?.solution_files(id).any(|own| own == path).then_some(id)
            }),
            ["solutions", "src", "bin", id, ..] if is_problem(id) => Some(id),
            ["solutions", ..] => return Concern::Everything,
            _ if ids.is_empty() => return Concern::Everything,
            _ => None,
        };
        ids.extend(owner.map(str::to_owned));
        Concern::Problems(ids)
    }

    /// The part of `path` below the nearest tree that holds it.
    fn below_tree<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(path.ancestors().find(|folder| self.trees.contains(*folder))?).ok()
    }

    /// Cargo's, in `solutions/` or, under `--tests .`, in the workspace.
    fn is_build_folder(&self, path: &Path) -> bool {
        let builds = |root: &PathBuf| [root.join("target"), root.join("solutions/target")];
        self.root.iter().flat_map(builds).any(|folder| path.starts_with(folder))
    }
}

/// The path by which the system will report a file: absolute, and not itself a link.
fn plain(path: &Path) -> PathBuf {
    let indirect = path.is_symlink() || path.components().any(|part| part == Component::ParentDir);
    let real = indirect.then(|| path.real_path().ok()).flatten();
    real.or_else(|| std::path::absolute(path).ok()).unwrap_or_else(|| path.to_owned())
}
