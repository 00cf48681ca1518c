//! What a build, and the program that it makes, may read in the sandbox. Outside it, all is empty.
//!
//! No folder of the user's is opened whole, since cases and answers may lie in any. Files are
//! opened one by one, by their real names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_load::ignored::{has_extension, is_hidden};
use judge_load::{is_code, is_header};
use judge_model::{Access, Files, Input};
use judge_process::{RealPath, is_confined, tool_home};
use walkdir::WalkDir;

use super::builder::Builder;
use super::inputs::with_included;
use super::languages::Row;
use super::scripts::first_line;
use super::sources::{SourceFiles, list};
use super::toolchains::{self, LIBRARIES, installation};
use super::{flags, java};

/// What tools look for in their working folder and in those above it.
const PROJECT_FILES: &str = "
    Cargo.toml .cargo/config .cargo/config.toml rust-toolchain rust-toolchain.toml
    go.mod go.sum go.work package.json";
/// Not `credentials.toml`.
const OF_CARGO: [&str; 4] = ["config", "config.toml", "registry", "git"];
const OF_CRATES: [&str; 4] = ["Cargo.toml", "Cargo.lock", "README.md", ".cargo-checksum.json"];

impl Builder {
    /// Every compiler and runtime, for what may start any of them.
    pub(super) fn toolchains(&self) -> &[PathBuf] {
        if !is_confined() {
            return &[];
        }
        self.toolchains.get_or_init(|| {
            let names = BTreeSet::from_iter(self.languages.programs().chain(toolchains::USUAL));
            let all = names.into_iter().flat_map(installation).chain(LIBRARIES.iter().cloned());
            Vec::from_iter(BTreeSet::from_iter(all))
        })
    }

    /// A program's own files, and the code that they bring in. `named` is what its flags lead to.
    pub(super) fn sources_access(
        &self,
        program: &Files,
        row: &Row,
        files: &SourceFiles,
        named: &[PathBuf],
    ) -> Access {
        if !is_confined() {
            return Access::default();
        }
        let root = if row.name == "java" { java::source_root(files) } else { files.base.clone() };
        let mut folders = vec![files.base.clone(), root.clone()];
        if row.is_c() {
            folders.extend(program.include.iter().chain(&self.include).chain(named).cloned());
        }
        let mut starts = files.files.clone();
        starts.extend(named.iter().filter(|it| is_header(it)).cloned());
        let mut readable = brought_in(starts, &folders);
        let is_alone = readable.len() <= 1 && row.is_python();
        readable.extend(files.files.iter().cloned().chain(project_files(&files.base)));
        readable.extend(libraries(named));
        Access {
            readable,
            listable: Vec::from_iter((!is_alone).then_some(root)),
            ..Access::default()
        }
    }

    /// For the program that `row` has built into `out`, from `sources`.
    pub(super) fn run_access(
        &self,
        row: &Row,
        out: &Path,
        sources: Access,
        named: &[PathBuf],
    ) -> Access {
        if !is_confined() {
            return Access::default();
        }
        let mut access = if row.is_interpreted() { sources } else { Access::default() };
        access.readable.push(out.to_owned());
        access.readable.extend(libraries(named));
        access.readable.extend(libraries(&flags::named(row.run.iter(), None)));
        if !row.run[0].contains('{') {
            access.readable.extend(installation(&row.run[0]));
            access.readable.extend(LIBRARIES.iter().cloned());
        } else if let Some(compiler) = row.build.first().filter(|_| row.name != "rust") {
            // It may have its own shared libraries.
            access.readable.extend(installation(compiler));
        }
        access
    }

    /// For a script or an executable, which is or lies in `path`.
    pub(super) fn script_access(&self, path: &Path) -> Access {
        let mut readable = self.toolchains().to_vec();
        if is_confined() {
            let line = first_line(&if path.is_dir() { path.join("run") } else { path.into() });
            let words = line.strip_prefix("#!").unwrap_or_default().split_whitespace();
            readable.extend(words.flat_map(installation).chain([path.to_owned()]));
        }
        Access { readable, ..Access::default() }
    }

    /// For a command in the current folder: the code that it names, and the programs that lie there.
    pub(super) fn command_access(&self, words: &[String]) -> Access {
        let here = std::env::current_dir().ok().filter(|_| is_confined());
        let Some(here) = here else { return Access::default() };
        let named = Vec::from_iter(words.iter().filter_map(|word| real_file(&here.join(word))));
        let is_here = |file: &&PathBuf| {
            file.strip_prefix(&here).is_ok_and(|below| !below.iter().any(is_hidden))
        };
        let mut readable = Vec::from_iter(named.iter().filter(is_here).cloned());
        let code = Vec::from_iter(named.into_iter().filter(|it| is_code(it) || is_built(it)));
        let mut folders = Vec::from_iter(code.iter().filter_map(|it| Some(it.parent()?.into())));
        folders.push(here.clone());
        readable.extend(brought_in(code.clone(), &folders).into_iter().chain(code));
        readable.extend(list(&here).filter(|it| !it.is_symlink() && is_built(it)));
        readable.extend(installation(&words[0]).into_iter().chain(project_files(&here)));
        readable.extend_from_slice(self.toolchains());
        Access { readable, listable: folders, ..Access::default() }
    }

    /// For cargo or rustc on the package in `folder`, but for what they write.
    pub fn cargo_access(&self, folder: &Path) -> Access {
        if !is_confined() {
            return Access::default();
        }
        let root = self.package(folder).map_or(folder.into(), |it| it.workspace_root().to_owned());
        let home = tool_home("CARGO_HOME", ".cargo");
        let mut access = Access { readable: self.toolchains().to_vec(), ..Access::default() };
        access.readable.extend(home.iter().flat_map(|home| OF_CARGO.map(|it| home.join(it))));
        let (mut folders, mut next) = (vec![root.clone(), folder.to_owned()], 0);
        while let Some(folder) = folders.get(next).cloned() {
            next += 1;
            access.readable.extend(project_files(&folder));
            if next > 1 && folder.starts_with(&root) {
                continue;
            }
            // A manifest may be a stranger's, and name any folder as the root of its workspace.
            let is_own = self.root.as_ref().is_some_and(|own| folder.starts_with(own));
            let files = crate_files(&folder, is_own);
            let manifests = files.iter().filter(|file| file.ends_with("Cargo.toml"));
            let packages = manifests.filter_map(|file| self.package(file.parent()?).ok());
            for local in packages.flat_map(|package| package.local_dependencies()) {
                folders.extend((!folders.contains(&local)).then_some(local));
            }
            access.readable.extend(files);
            access.listable.push(folder);
        }
        access
    }
}

/// The project files that hold in `folder`. A link could pass any file off as one.
pub fn project_files(folder: &Path) -> Vec<PathBuf> {
    let real = is_confined().then(|| folder.real_path().ok()).flatten().unwrap_or_default();
    let places = real.ancestors().filter(|it| it.is_absolute());
    let files = places.flat_map(|it| PROJECT_FILES.split_whitespace().map(|name| it.join(name)));
    files.filter(|file| file.exists() && real_file(file).as_ref() == Some(file)).collect()
}

/// The code that `files` name: headers anywhere, and other files only below `folders`.
fn brought_in(files: Vec<PathBuf>, folders: &[PathBuf]) -> Vec<PathBuf> {
    let homes = Vec::from_iter(folders.iter().filter_map(|it| it.real_path().ok()));
    let is_near = |file: &Path| homes.iter().any(|home| file.starts_with(home));
    let places = with_included(files, folders);
    let found = places.iter().filter_map(Input::path).filter_map(|place| {
        let real = real_file(place)?;
        // A link among the program's files stands for the file, but `..` leaves them.
        let is_linked =
            place.is_symlink() && place.parent()?.real_path().is_ok_and(|it| is_near(&it));
        (is_header(&real) || (is_code(&real) && (is_near(&real) || is_linked))).then_some(real)
    });
    Vec::from_iter(BTreeSet::from_iter(found))
}

/// What cargo may read below `folder`: manifests and code and, if `with_data`, what else lies in
/// `src` and is not named like a case.
fn crate_files(folder: &Path, with_data: bool) -> Vec<PathBuf> {
    let is_entered = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        let is_skipped = is_hidden(name) || name == "target" || name == "testdata";
        entry.depth() == 0 || !is_skipped || OF_CRATES.iter().any(|it| name == *it)
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        let (path, is_link) = (entry.path(), entry.path_is_symlink());
        let is_named = OF_CRATES.iter().any(|it| path.ends_with(it));
        let is_in_src = path.strip_prefix(folder).is_ok_and(|it| it.iter().any(|it| it == "src"));
        match is_link {
            true => real_file(path).is_some_and(|real| is_code(&real)),
            false if !entry.file_type().is_file() => false,
            false if with_data && is_in_src => !has_extension(path, &["in", "out", "ans", "a"]),
            false => is_named || has_extension(path, &["rs", "c", "h"]),
        }
    };
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_entered).flatten();
    entries.filter(is_wanted).map(walkdir::DirEntry::into_path).collect()
}

/// What a linker or a runtime may take from the `named` files and folders.
fn libraries(named: &[PathBuf]) -> Vec<PathBuf> {
    let stamps = if named.is_empty() { Vec::new() } else { flags::inputs(named) };
    stamps.iter().filter_map(Input::path).filter_map(real_file).filter(|it| is_built(it)).collect()
}

/// Whether it starts as an executable, a script, a library or a class does.
fn is_built(file: &Path) -> bool {
    let starts = |marks: &[&str]| {
        let line = first_line(file);
        marks.iter().any(|mark| line.starts_with(mark))
    };
    file.is_file()
        && (has_extension(file, &["class", "jar", "exe", "dll"])
            || starts(&["\x7fELF", "!<arch>"])
            || (judge_process::is_executable(file) && starts(&["#!"])))
}

fn real_file(path: &Path) -> Option<PathBuf> {
    path.real_path().ok().filter(|real| real.is_file())
}
