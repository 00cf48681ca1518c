//! Finds the problem packages in a folder or archive, and hands each to its format's loader.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use judge_model::text::{escape, shown};
use judge_model::{Case, Error, FileContext, Problem, Result, natural_order};
use walkdir::WalkDir;

use super::cache::{Cache, Tree};
use super::cases::{is_clutter, name_of};
use super::workspace::{file_name, list};
use super::{Warnings, archive, kattis, library_checker, polygon};
use crate::Digest;

/// Deep enough for `contest/problems/a` in an archive's own top folder.
const SEARCHED_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Kattis,
    Polygon,
    LibraryChecker,
}

impl Format {
    fn of(folder: &Path) -> Option<Self> {
        let has = |name: &str| folder.join(name).exists();
        if has("problem.xml") {
            Some(Self::Polygon)
        } else if has("info.toml") {
            Some(Self::LibraryChecker)
        } else {
            // Hydro has a problem.yaml too, and loose cases in `testdata/`.
            let described =
                (has("problem.yaml") && !has("testdata")) || has("domjudge-problem.ini");
            let laid_out = has("data") && (has("submissions") || has("problem_statement"));
            (described || laid_out).then_some(Self::Kattis)
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Kattis => "Kattis",
            Self::Polygon => "Polygon",
            Self::LibraryChecker => "Library Checker",
        })
    }
}

pub struct Package {
    /// An absolute path.
    pub root: PathBuf,
    pub format: Format,
}

impl Package {
    pub fn at(folder: &Path) -> Option<Self> {
        Some(Self { format: Format::of(folder)?, root: folder.canonicalize().ok()? })
    }

    pub fn require(folder: &Path) -> Result<Self> {
        Self::at(folder).ok_or_else(|| none_in(folder).help("give the folder that has one of them"))
    }

    /// The package that `folder` is, or else those that it holds, as a contest does.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let walk = WalkDir::new(folder).max_depth(SEARCHED_DEPTH).follow_links(true);
        let mut walk = walk.into_iter().filter_entry(|entry| {
            entry.depth() == 0 || (entry.file_type().is_dir() && !is_clutter(entry.file_name()))
        });
        let mut found = Vec::new();
        while let Some(entry) = walk.next() {
            if let Some(package) = entry.ok().and_then(|entry| Self::at(entry.path())) {
                found.push(package);
                walk.skip_current_dir();
            }
        }
        found.sort_by(|a, b| natural_order(&name_of(&a.root), &name_of(&b.root)));
        found
    }

    /// As [`Package::all_in`], for an archive too, which is unpacked in the cache. None is an error.
    pub fn find(path: &Path, cache: &Cache) -> Result<Vec<Self>> {
        let found = if path.metadata().on("read", path)?.is_dir() {
            Self::all_in(path)
        } else if archive::is_archive(path) {
            let name = Path::new(path.file_stem().unwrap_or_default());
            let mut key = Digest::default();
            key.part(name_of(name)).part(Digest::of_file(path).on("read", path)?);
            Self::all_in(
                &cache
                    .folder(&mut key, |into| archive::extract(path, &into.join(name)))?
                    .join(name),
            )
        } else {
            return Err(Error::new(format!(
                "{} is neither a folder nor a zip archive",
                shown(path)
            ))
            .help("unpack any other archive first; to judge a source file, give --solution FILE"));
        };
        if found.is_empty() {
            return Err(none_in(path).help("for a folder of loose cases, give --tests DIR"));
        }
        Ok(found)
    }

    pub fn name(&self) -> String {
        file_name(&self.root)
    }

    /// The problem with the package's own cases, some of which its recipe may have yet to make.
    pub fn load(&self, cache: &Cache, warnings: &mut Warnings) -> Result<Problem> {
        let problem = self.read(None, cache, warnings)?;
        let files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let leaves =
            |file: &&PathBuf| file.canonicalize().is_ok_and(|real| !real.starts_with(&self.root));
        let outside = files.into_iter().find(leaves).cloned();
        match outside {
            Some(link) => Err(Error::new(format!("{} leads outside the package", shown(&link)))
                .help("put a copy in place of the link")),
            None => Ok(problem),
        }
    }

    /// The problem with `cases` for its own, each under the package's rules for a case of its name.
    pub fn load_with(
        &self,
        cases: Vec<Case>,
        cache: &Cache,
        warnings: &mut Warnings,
    ) -> Result<Problem> {
        Ok(Problem { recipe: None, ..self.read(Some(cases), cache, warnings)? })
    }

    fn read(
        &self,
        cases: Option<Vec<Case>>,
        cache: &Cache,
        warnings: &mut Warnings,
    ) -> Result<Problem> {
        let mut problem = match self.format {
            Format::Kattis => kattis::load(&self.root, cases, cache, warnings)?,
            Format::Polygon => polygon::load(&self.root, cases, warnings)?,
            Format::LibraryChecker => library_checker::load(&self.root, cases, cache)?,
        };
        problem.package = Some(self.root.clone());
        if problem.id.is_empty() {
            problem.id = self.name();
        }
        Ok(problem)
    }

    /// The files that hold its rules and programs, and where each goes in a copy: all but `problem`'s
    /// cases, and what only the format's own tools build.
    pub fn rules(&self, problem: &Problem) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (skipped, headers): (&[&str], _) = match self.format {
            Format::Kattis => (&[], None),
            Format::Polygon => (&["tests"], None),
            Format::LibraryChecker => (&["in", "out"], library_checker::headers(&self.root)),
        };
        let is_case = |name: &Path| {
            let stem = name.strip_prefix("data").map(|name| name_of(&name.with_extension("")));
            name.extension()
                .is_some_and(|extension| ["in", "ans"].iter().any(|own| extension == *own))
                && stem.is_ok_and(|stem| problem.cases.iter().any(|case| case.name == stem))
        };
        let mut names = files_in(&self.root)?;
        names.retain(|name| {
            !skipped.iter().any(|folder| name.starts_with(folder))
                && !is_case(name)
                && name.extension().is_none_or(|extension| extension != "exe")
        });
        names.extend(Some(".timelimit".into()).filter(|name| self.root.join(name).exists()));
        let mut files: Vec<_> =
            names.into_iter().map(|name| (self.root.join(&name), name)).collect();
        if let Some(headers) = headers.filter(|headers| !headers.starts_with(&self.root)) {
            let names = files_in(&headers)?.into_iter();
            files.extend(names.map(|name| (headers.join(&name), Path::new("common").join(name))));
        }
        Ok(files)
    }
}

fn none_in(path: &Path) -> Error {
    Error::new(format!(
        "{} is not a problem package: it has no problem.yaml, problem.xml or info.toml",
        shown(path)
    ))
}

/// Refuses what would change verdicts, and is not supported.
pub(super) fn unsupported(feature: impl fmt::Display, place: &Path) -> Error {
    Error::new(format!("{feature} is not supported"))
        .help("verdicts could be wrong without it, so use the format's own tools for this package")
        .at(shown(place))
}

/// A path that a manifest gives, below `root`.
pub(super) fn below(root: &Path, path: &str) -> Result<PathBuf> {
    let inside = archive::inside(Path::new(&path.replace('\\', "/")));
    inside.map(|path| root.join(path)).ok_or_else(|| {
        Error::new(format!("`{}` leads outside the package", escape(path)))
            .help("give a path that counts from the package's folder")
    })
}

/// The paths, from `folder`, of the files at any depth in it. A broken link counts as a file.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(next) = folders.pop() {
        for (path, is_folder) in list(&next)? {
            if !is_folder {
                files.push(path.strip_prefix(folder).unwrap_or(&path).to_owned());
                continue;
            }
            let real = |path: &Path| path.canonicalize().ok();
            if path.is_symlink() && next.ancestors().any(|above| real(above) == real(&path)) {
                return Err(
                    Error::new(format!("{} is a link that loops", shown(&path))).help("remove it")
                );
            }
            folders.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The content of a program: one file, or a folder of them.
pub(super) fn read_tree(path: &Path) -> Result<Tree> {
    let (base, names) = match path.is_dir() {
        true => (path, files_in(path)?),
        false => (path.parent().unwrap_or(path), Vec::from_iter(path.file_name().map(Into::into))),
    };
    let read = |name: PathBuf| {
        let file = base.join(&name);
        Ok((name, fs::read(&file).on("read", &file)?))
    };
    names.into_iter().map(read).collect()
}
