//! Which files a verdict can depend on, and whose verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use judge_load::Workspace;
use judge_load::ignored::{is_clutter, is_document};
use judge_model::Source;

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
    /// The programs that were judged or did the judging, each with the problems that use it.
    programs: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Scope {
    /// Adds a workspace, with the folders that its `judge.toml` names.
    pub fn add_workspace(&mut self, workspace: &Workspace) {
        let root = self.root.insert(workspace.root.clone());
        self.trees.extend(FOLDERS.map(|name| root.join(name)));
        let includes = workspace.config.include.iter().map(|folder| plain(&root.join(folder)));
        // `include = ["."]` would bring in the judge's own builds.
        self.trees.extend(includes.filter(|folder| !root.starts_with(folder)));
    }

    pub fn add_tests(&mut self, folder: &Path) {
        self.trees.insert(plain(folder));
    }

    pub fn add_programs(&mut self, job: &Job) {
        let judging = &job.problem.judging;
        let sources = judging.checkers.iter().chain(&judging.interactor);
        for path in
            sources.chain(job.solutions.iter().map(|it| &it.solution.source)).filter_map(file_of)
        {
            let path = plain(&path);
            if path.is_dir() {
                self.trees.insert(path.clone());
            }
            self.programs.entry(path).or_default().insert(job.problem.id.clone());
        }
    }

    /// The folders to watch, and for each whether its subfolders count. A file is watched through
    /// its folder, because an editor may put another file in its place.
    pub fn folders(&self) -> BTreeMap<PathBuf, bool> {
        let parents = self.trees.iter().chain(self.programs.keys()).filter_map(|it| it.parent());
        let flat = parents.filter(|folder| self.below_tree(folder).is_none());
        let flat = flat.map(|folder| (folder.to_owned(), false));
        flat.chain(self.trees.iter().map(|tree| (tree.clone(), true))).collect()
    }

    /// Whether `path` is a file that counts, or a folder that may hold one.
    pub fn holds(&self, path: &Path) -> bool {
        let is_config = |root: &PathBuf| CONFIGS.iter().any(|name| root.join(name) == path);
        match self.below_tree(path) {
            _ if self.programs.contains_key(path) => true,
            Some(rest) => {
                !rest.iter().any(is_clutter) && !is_document(rest) && !self.is_build_folder(path)
            }
            None => self.root.as_ref().is_some_and(is_config) || self.users(path).next().is_some(),
        }
    }

    /// Whose verdicts may change with `path`, which the scope holds.
    pub fn concern(&self, path: &Path, workspace: Option<&Workspace>) -> Concern {
        let mut ids: BTreeSet<String> = self.users(path).cloned().collect();
        let inside = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        let parts: Vec<&str> = inside.into_iter().flatten().filter_map(OsStr::to_str).collect();
        let is_problem = |id: &str| workspace.is_some_and(|workspace| workspace.has(id));
        let owner = match parts[..] {
            ["problems" | "testdata", id, _, ..] => Some(id),
            ["testdata", file] => {
                let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
                workspace.and_then(|workspace| workspace.flat_owner(stem))
            }
            ["solutions", "src", "bin", file] => file.strip_suffix(".rs"),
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

    /// The problems with a program that is `path`, holds it, or may include it from next door.
    fn users<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a String> {
        let is_header = path.extension().is_some_and(|end| end == "h" || end == "hpp");
        let may_include = move |program: &Path| {
            // Each file in `src/bin` is a program of its own.
            program
                .parent()
                .is_some_and(|own| Some(own) == path.parent() && !own.ends_with("src/bin"))
                && path.file_name().is_some_and(|name| !is_clutter(name))
                && (is_header
                    || path.extension().is_some_and(|end| program.extension() == Some(end)))
        };
        let uses =
            move |(program, _): &(&PathBuf, _)| path.starts_with(program) || may_include(program);
        self.programs.iter().filter(uses).flat_map(|(_, ids)| ids)
    }
}

/// For a command, the user's program or else the script that an interpreter is given. Any other
/// argument may be a file that the command writes.
fn file_of(source: &Source) -> Option<PathBuf> {
    match source {
        Source::Command(words) if words.first()?.contains('/') => Some(words[0].as_str().into()),
        Source::Command(words) => words.iter().skip(1).map(PathBuf::from).find(|it| it.is_file()),
        _ => source.path().map(Path::to_owned),
    }
}

/// The path by which the system will report a file: absolute, and not itself a link.
fn plain(path: &Path) -> PathBuf {
    let indirect = path.is_symlink() || path.components().any(|part| part == Component::ParentDir);
    let real = indirect.then(|| path.canonicalize().ok()).flatten();
    real.or_else(|| std::path::absolute(path).ok()).unwrap_or_else(|| path.to_owned())
}
